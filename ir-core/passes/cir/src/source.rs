//! Leads from an op to the line of C that it came from.

use ir::advice::{Advice, AdviceContext, Advisor, Target};
use ir::attr::{Location, Part};
use ir::{Name, Place};

pub(crate) struct SourceLines;

/// The first position in the location of the op whose name is under the cursor.
fn position(context: &AdviceContext<'_>, target: Target) -> Option<(Name, u32, u32)> {
    let op = context.body.op(target.op.filter(|_| target.is_on_op_name)?);
    let mut first = None;
    op.origin().location.as_ref().filter(|_| op.dialect_name() == "cir")?.walk(|part| {
        if let (None, Part::Attr(attr)) = (&first, part)
            && let Some(Location::File { file, line, column, .. }) = attr.as_location()
        {
            first = Some((file.clone(), *line, *column));
        }
    });
    first
}

impl Advisor for SourceLines {
    fn hover(&self, context: &AdviceContext<'_>, target: Target) -> Option<Advice> {
        let (file, line, column) = position(context, target)?;
        Some(Advice { lines: vec![format!("From {file}:{line}:{column}")], ..Advice::default() })
    }

    fn definition(&self, context: &AdviceContext<'_>, target: Target) -> Option<Place> {
        let (file, line, column) = position(context, target)?;
        Some(Place::File { path: file.as_str().into(), line, column })
    }
}
