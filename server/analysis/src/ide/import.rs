//! Shows what an importing translation makes of one function or global.

use super::sketch::{line_end, line_start};
use super::stages::{Staged, text_stage};
use crate::{Moment, PreviewStage};
use ir::{Body, OpId, Span};

/// The definition at `offset` of `text`, then its import. `body` is the import of the whole text.
pub fn import_preview(text: &str, body: &Body, translation: &str, offset: usize) -> Option<Staged> {
    let start_of =
        |op: OpId| line_start(text, text.floor_char_boundary(body.op(op).span().start as usize));
    let symbols = || {
        body.top_level()
            .filter(|&op| body.op(op).symbol_name().is_some() && body.op(op).span().end > 0)
    };
    let above = symbols().filter(|&op| start_of(op) <= offset).max_by_key(|&op| start_of(op));
    let op = above.or_else(|| symbols().min_by_key(|&op| start_of(op)))?;

    let start = start_of(op);
    let header_end = line_end(text, start);
    let has_body = text[start..header_end]
        .split(';')
        .next()
        .is_some_and(|code| code.trim_end().ends_with('{'));
    let closing = has_body.then(|| text[start..].find("\n}")).flatten();
    let span = Span::new(start, closing.map_or(header_end, |at| start + at + 2));

    let stage = Moment::of(body, &[op], 0).stage(None);
    let imported = PreviewStage { pass: translation.into(), changed: true, ..stage };
    let mut input = text_stage("input".into(), text, 0, span);
    input.op_count = input.text.lines().filter(|line| line.starts_with([' ', '\t'])).count() + 1;
    Some(Staged {
        name: format!("@{}", body.op(op).symbol_name()?),
        span,
        stages: vec![input, imported],
    })
}
