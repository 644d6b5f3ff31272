//! Changes whole words and lines, so that most inputs get past the lexer, and many past the verifier.

use fastrand::Rng;

const NUMBERS: &str = "0 1 2 3 -1 7 64 65 4294967296 2147483648 9223372036854775807 \
    -9223372036854775808 18446744073709551615 ?";
const TYPES: &str = "i0 i1 i8 i64 i65 i128 si32 ui8 index f16 f64 f80 none complex<f32> vector<4xi32> \
    vector<f32> vector<[2]xf32> tensor<0xi32> tensor<?xf32> tensor<*xf32> memref<f32> memref<*xf32> \
    tuple<> !llvm.ptr !other.type";

pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let changed = str::from_utf8(&data[..size]).ok().and_then(|text| match rng.u8(..10) {
        0..=5 => change_word(text, &mut rng),
        6..=7 => change_line(text, &mut rng),
        _ => None,
    });
    match changed.filter(|text| text.len() <= most) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}

/// Words, and the single characters between them.
fn pieces(text: &str) -> Vec<&str> {
    let in_word = |char: char| char.is_alphanumeric() || "_.%@^#!$-".contains(char);
    let (mut rest, mut pieces) = (text, Vec::new());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '0'..='9' => rest.find(|char: char| !char.is_ascii_digit()),
            'x' if rest[1..].starts_with(|char: char| char.is_ascii_digit()) => Some(1),
            _ => rest.find(|char| !in_word(char)),
        };
        let (piece, after) = rest.split_at(length.unwrap_or(rest.len()).max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

fn change_word(text: &str, rng: &mut Rng) -> Option<String> {
    let mut pieces = pieces(text);
    let is_word = |piece: &str| piece.contains(char::is_alphanumeric);
    let words: Vec<usize> = (0..pieces.len()).filter(|&at| is_word(pieces[at])).collect();
    let at = rng.choice(words)?;
    let old = pieces[at];
    let is_number = |word: &str| word.parse::<i128>().is_ok();
    let is_type = old == "index" || old.strip_prefix(['i', 'f']).is_some_and(is_number);
    let choices: Vec<&str> = match rng.u8(..8) {
        0 => vec![""],
        _ if is_number(old) => NUMBERS.split(' ').collect(),
        _ if is_type => TYPES.split(' ').collect(),
        1 => pieces.clone(),
        _ => pieces.iter().copied().filter(|it| it.get(..1) == old.get(..1)).collect(),
    };
    let new = rng.choice(choices)?;
    // A type that changes everywhere at once often leaves the text valid.
    if (is_type || is_number(old)) && rng.bool() {
        pieces.iter_mut().filter(|piece| **piece == old).for_each(|piece| *piece = new);
    }
    pieces[at] = new;
    Some(pieces.concat())
}

fn change_line(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    let (from, to) = (rng.choice(0..lines.len())?, rng.choice(0..lines.len())?);
    match rng.u8(..3) {
        0 => drop(lines.remove(from)),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    Some(lines.join("\n"))
}
