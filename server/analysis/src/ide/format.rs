//! Indents as MLIR prints. Only white space at the start and end of lines changes.

use super::Edit;
use super::sketch::{Role, Sketch};
use ir::Span;
use ir::parse::{Tok, Token, split_chunks};

const STEP: usize = 2;
const TAB_WIDTH: usize = 4;

/// `text` after [`format_edits`].
pub fn format(text: &str) -> String {
    super::apply_edits(text, format_edits(text))
}

/// The edits that format `text`, in order. A chunk whose brackets or quotes do not balance gets none.
pub fn format_edits(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for chunk in split_chunks(text) {
        let found = format_chunk(&text[chunk.clone()]);
        edits.extend(found.into_iter().map(|(span, text)| (span.shifted(chunk.start), text)));
    }
    edits
}

/// A line that starts with a token, and its indentation before and after.
struct Line {
    start: u32,
    old: usize,
    new: usize,
}

fn format_chunk(text: &str) -> Vec<Edit> {
    let sketch = Sketch::of(text);
    let mut edits = Vec::new();
    if sketch.is_broken || sketch.depth_exceeds(ir::limits::NESTING as usize) {
        return edits;
    }
    let mut replace = |start: usize, end: usize, width: usize| {
        if end - start != width || text[start..end].contains('\t') {
            edits.push((Span::new(start, end), " ".repeat(width)));
        }
    };
    let mut placed: Vec<Line> = Vec::with_capacity(sketch.lines.len());
    let mut upcoming = sketch.lines.iter().peekable();
    let mut start = if text.starts_with('\u{feff}') { 3 } else { 0 };
    for line in text[start..].split(['\n', '\r']) {
        let content = line.trim_start_matches([' ', '\t']);
        let (first, end) = (start + line.len() - content.len(), start + line.len());
        let old =
            line[..first - start].bytes().map(|b| if b == b'\t' { TAB_WIDTH } else { 1 }).sum();
        let here = upcoming.next_if(|(token, _)| (token.span.start as usize) < end);
        let next = upcoming.peek().copied();
        let is_verbatim = |line: Option<&(Token, Role)>| matches!(line, Some((_, Role::Verbatim)));
        let width = match (here, next) {
            _ if is_verbatim(here.or(next)) => old,
            (Some(&(token, role)), _) => width_of(&sketch, text, &placed, token, role, old),
            _ if content.is_empty() => 0,
            // A comment stands with the ops around it.
            (None, Some(&(_, Role::Label(region) | Role::RegionEnd(region)))) => {
                line_at(&placed, sketch.regions[region].anchor).new + STEP
            }
            (None, Some(&(token, role))) => width_of(&sketch, text, &placed, token, role, old),
            (None, None) => 0,
        };
        if here.is_some() {
            placed.push(Line { start: start as u32, old, new: width });
        }
        if !is_verbatim(here.or(next)) {
            replace(start, first, width);
        }
        // White space that ends a comment may be part of a CHECK pattern.
        if !content.contains("//") && !is_verbatim(next) {
            replace(first + content.trim_end_matches([' ', '\t']).len(), end, 0);
        }
        start = end + 1;
    }
    edits
}

fn line_at(placed: &[Line], offset: u32) -> &Line {
    let after = placed.partition_point(|line| line.start <= offset);
    placed[..after].last().unwrap_or(&Line { start: 0, old: 0, new: 0 })
}

fn width_of(
    sketch: &Sketch,
    text: &str,
    placed: &[Line],
    first: Token,
    role: Role,
    old: usize,
) -> usize {
    let base = |region: usize| line_at(placed, sketch.regions[region].anchor).new;
    match role {
        Role::Op(region) => region.map_or(0, |region| base(region) + STEP),
        Role::Label(region) | Role::RegionEnd(region) => base(region),
        Role::Verbatim => old,
        Role::Continuation { head, bracket } => {
            let head = line_at(placed, head);
            // How an op is spread over lines is its author's choice, so those lines move with it.
            if old > head.old {
                return head.new + old - head.old;
            }
            let closes =
                matches!(first.kind, Tok::RParen | Tok::RSquare | Tok::RBrace | Tok::TrailerClose);
            match (bracket, first.kind) {
                (Some(open), _) => line_at(placed, open).new + if closes { 0 } else { STEP },
                (None, Tok::At) => head.new + 2 * STEP,
                (None, Tok::LParen | Tok::Colon | Tok::Arrow) => head.new + STEP,
                _ if matches!(&text[first.span.range()], "ins" | "outs") => head.new + STEP,
                _ => head.new,
            }
        }
    }
}
