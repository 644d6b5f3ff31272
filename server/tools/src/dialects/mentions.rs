//! Finds the dialects that a text may use, without parsing it.

use std::collections::BTreeSet;

const LONGEST_NAME: usize = 64;
const MOST_NAMES: usize = 256;

/// The prefix of each word like `toy.add`, `!toy.ptr` or `"toy.add"` outside comments.
pub fn mentioned_dialects(text: &str) -> BTreeSet<String> {
    let bytes = text.as_bytes();
    let (mut names, mut comment_end) = (ir::FxHashSet::default(), 0);
    for at in memchr::memchr2_iter(b'.', b'/', bytes) {
        let next = bytes.get(at + 1).copied().unwrap_or(0);
        if at < comment_end || names.len() >= MOST_NAMES {
            continue;
        }
        if bytes[at] == b'/' {
            if next == b'/' && (at == 0 || bytes[at - 1].is_ascii_whitespace()) {
                comment_end =
                    memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |end| at + end);
            }
        } else if next.is_ascii_alphabetic() {
            let word = bytes[..at]
                .iter()
                .rev()
                .take(LONGEST_NAME)
                .take_while(|it| it.is_ascii_alphanumeric() || **it == b'_');
            let start = at - word.count();
            let is_inside_a_name =
                start > 0 && matches!(bytes[start - 1], b'.' | b'%' | b'@' | b'^' | b'/');
            if bytes[start].is_ascii_alphabetic() && !is_inside_a_name {
                names.insert(&text[start..at]);
            }
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn ops_types_and_attributes_count_but_names_and_comments_do_not() {
        let text = "%a.b = toy.add.wide @f.g, 1.e3 : !hw.bit {x = #é.y, y = #sv.at} // see.also\n\"gen.op\"()";
        assert_eq!(Vec::from_iter(super::mentioned_dialects(text)), ["gen", "hw", "sv", "toy"]);
    }
}
