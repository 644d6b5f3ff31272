//! Writes hovers and documentation. The user's text never becomes markup.

use crate::types::{MarkupContent, MarkupKind};
use analysis::ide::HoverPart;

pub(super) fn render(parts: &[HoverPart]) -> MarkupContent {
    let paragraph = |part: &HoverPart| match part {
        HoverPart::Text(text) => escaped(text),
        HoverPart::Markdown(markdown) => markdown.clone(),
        HoverPart::Code(language, code) => {
            let longest_run =
                code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("{fence}{language}\n{code}\n{fence}")
        }
    };
    MarkupContent {
        kind: MarkupKind::Markdown,
        value: parts.iter().map(paragraph).collect::<Vec<_>>().join("\n\n"),
    }
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        let is_inside_word = previous.is_alphanumeric()
            && text[at + character.len_utf8()..].starts_with(char::is_alphanumeric);
        let is_markup = match character {
            '_' => !is_inside_word,
            '-' | '+' | '#' | '>' => at == 0,
            '<' => !text[at + 1..].starts_with([' ', '=']),
            _ => "\\`*[]&~|$".contains(character),
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(if character.is_control() { ' ' } else { character });
        previous = character;
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let parts = [
            HoverPart::Text("# [a](b) <i> _c_ d_e\nf".into()),
            HoverPart::Code("mlir", "\"```\"".into()),
        ];
        assert_eq!(
            render(&parts).value,
            "\\# \\[a\\](b) \\<i> \\_c\\_ d_e f\n\n````mlir\n\"```\"\n````"
        );
    }
}
