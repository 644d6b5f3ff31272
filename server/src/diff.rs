//! Differences between texts, in colour on a terminal.

use std::fmt::Write;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

pub const BOLD: &str = "1";
pub const DIM: &str = "2";
const RED: &str = "31";
const GREEN: &str = "32";
const CONTEXT_LINES: usize = 3;
/// After this, the diff is still right but may be longer than it need be.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// Whether to use colour.
#[derive(Clone, Copy)]
pub struct Palette(pub bool);

impl Palette {
    /// Control characters in `text`, which a terminal would obey, are replaced.
    pub fn paint(self, style: &str, text: &str) -> String {
        let text = text.replace(|char: char| char.is_control() && char != '\t', "\u{fffd}");
        if self.0 && !style.is_empty() { format!("\x1b[{style}m{text}\x1b[0m") } else { text }
    }
}

pub fn write_line(sign: char, line: &str, palette: Palette, out: &mut String) {
    let style = match sign {
        '-' => RED,
        '+' => GREEN,
        _ => "",
    };
    let line = format!("{sign} {}", line.trim_end_matches(['\r', '\n']));
    let _ = writeln!(out, "{}", palette.paint(style, &line));
}

pub fn write(old: &str, new: &str, palette: Palette, out: &mut String) {
    let diff = TextDiff::configure().timeout(TIME_LIMIT).diff_lines(old, new);
    for group in diff.grouped_ops(CONTEXT_LINES) {
        if let Some(line) =
            group.first().map(|first| first.old_range().start).filter(|line| *line > 0)
        {
            let _ = writeln!(out, "{}", palette.paint(DIM, &format!("@@ line {}", line + 1)));
        }
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let sign = match change.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            write_line(sign, change.value(), palette, out);
        }
    }
}
