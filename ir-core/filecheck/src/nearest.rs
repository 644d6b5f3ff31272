//! Chooses the line of the input to show with a failure.

use std::collections::HashSet;
use std::ops::Range;

use crate::InputLine;
use crate::directive::Kind;
use crate::search::Element;

const MAX_LINE_BYTES: usize = 300;
const MAX_SEARCHED_BYTES: usize = 1 << 18;

pub(crate) fn line_at(input: &[u8], at: usize, role: &'static str) -> InputLine {
    let start = memchr::memrchr(b'\n', &input[..at]).map_or(0, |found| found + 1);
    let end = memchr::memchr(b'\n', &input[at..]).map_or(input.len(), |found| at + found);
    let shown = &input[start..end.min(start + MAX_LINE_BYTES)];
    let mut text = String::from_utf8_lossy(shown).trim().to_string();
    if shown.len() < end - start {
        text.push_str("...");
    }
    InputLine { role, number: memchr::memchr_iter(b'\n', &input[..start]).count() + 1, text }
}

/// The line of `region` that the pattern was most likely meant for.
pub(crate) fn line_like(
    elements: &[Element],
    kind: Kind,
    input: &[u8],
    region: Range<usize>,
) -> Option<InputLine> {
    let wanted: HashSet<&[u8]> = elements
        .iter()
        .flat_map(|element| match element {
            Element::Text(text) => text.windows(3),
            _ => b"".windows(3),
        })
        .collect();
    let end = region.end.min(region.start + MAX_SEARCHED_BYTES);
    let mut at = region.start;
    let mut lines = input[at..end].split(|&byte| byte == b'\n').map(|line| {
        at += line.len() + 1;
        (at - line.len() - 1, line)
    });
    let shared = |line: &[u8]| {
        line.windows(3).filter(|part| wanted.contains(part)).collect::<HashSet<_>>().len()
    };
    let (start, _) = match kind {
        Kind::Same => lines.next()?,
        Kind::Next | Kind::Empty => lines.nth(1)?,
        _ => lines
            .filter(|(_, line)| !line.trim_ascii().is_empty())
            .min_by_key(|(_, line)| std::cmp::Reverse(shared(line)))?,
    };
    Some(line_at(input, start, "nearest output"))
}
