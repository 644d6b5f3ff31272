//! Rewrites one op from custom syntax to generic, or back.

use super::Edit;
use super::cursor::{Cursor, extent};
use super::sketch::{Sketch, indentation};
use crate::Document;
use ir::Cancel;
use ir::print::{PrintOptions, print_ops};

/// The edits that write the op at `offset` in its other form, and whether that is the generic one.
pub fn other_form(
    document: &Document,
    offset: usize,
    cancel: &Cancel,
) -> Option<(bool, Vec<Edit>)> {
    let cursor = Cursor::new(document, offset).filter(|cursor| cursor.unit.is_lowerable())?;
    let (unit, body, op) = (cursor.unit, cursor.unit.body(), cursor.op()?);
    let generic = !cursor.text(op.span()).starts_with('"');
    let has_custom_form = !op.spec.syntax.is_empty() || op.spec.hooks.parse.is_some();
    if !has_custom_form || body.find_op(op.id, |inner| inner.is_unparsed()).is_some() {
        return None;
    }
    let (top, mut options): (Vec<_>, _) =
        (body.top_level().collect(), PrintOptions { generic, ..unit.print_options() });
    // The whole unit is printed, so that the op's operands have their names. No alias is added.
    let mut printed = print_ops(body, &top, &options);
    if printed.ops.len() < printed.text.len() {
        options.local_scope = true;
        printed = print_ops(body, &top, &options);
    }
    if top == [op.id] {
        return Some((generic, unit.replacement(body, &top, unit.start, options)));
    }
    let old = extent(unit, op).filter(|&old| !cursor.text(old).contains("//"))?;
    let mark = printed.marks.iter().find(|mark| mark.op == op.id)?.offset;
    let start = printed.text.len() - printed.text[mark..].trim_start().len();
    let sketch = Sketch::of(&printed.text);
    let new = sketch.ops.iter().find(|op| op.span.start as usize == start)?.span;
    let line_break = format!("{}{}", unit.newline(), indentation(unit.text(), old.start as usize));
    let text = printed.text[new.range()]
        .replace(&format!("\n{}", indentation(&printed.text, start)), &line_break);
    let edits = vec![(cursor.placed(old), text)];
    super::breaks_nothing(document, &edits, cancel).then_some((generic, edits))
}
