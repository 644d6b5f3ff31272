//! The copy of the IR that a pipeline runs on.

use crate::{UnitKind, UnitRef};
use ir::attr::Part;
use ir::parse::{ParseOptions, parse};
use ir::{Body, Cancel, InsertPoint, Mapping, Name, OpId, OpRef, Outline, Span};
use std::collections::BTreeMap;
use std::ops::Range;

/// A function that calls more than this is shown only as part of its whole module.
const MAX_CALLEES: usize = 2000;

pub(crate) struct Subject {
    pub body: Body,
    pub frame: Frame,
}

/// How a subject's body relates to the document.
#[derive(Clone)]
pub(crate) struct Frame {
    /// The offset in the document from which the body's spans count.
    pub start: usize,
    /// The body holds other units too; this is the text of the one that is to be shown.
    pub focus: Option<Range<usize>>,
    /// The root is a module of the unit's own, not a stand-in for its table.
    pub is_own_module: bool,
}

impl Subject {
    pub fn of_unit(unit: UnitRef<'_>) -> Subject {
        let mut body = unit.body().clone();
        let ops: Vec<OpId> = body.top_level().take(2).collect();
        let is_own_module = matches!(ops[..], [only] if body.op(only).is("builtin.module"));
        if is_own_module {
            body.promote_to_root(ops[0]);
        } else if let Some(attrs) = unit.table_attrs() {
            *body.attrs_mut(body.root()) = attrs.clone();
        }
        Subject { body, frame: Frame { start: unit.start, focus: None, is_own_module } }
    }

    /// The unit's whole chunk, unless that has an error.
    pub fn of_chunk(unit: UnitRef<'_>, cancel: &Cancel) -> Option<Subject> {
        if !unit.chunk_units().all(UnitRef::is_sound) {
            return None;
        }
        let (range, document) = (unit.chunk_range(), unit.document);
        let options = ParseOptions { cancel: cancel.clone(), ..ParseOptions::default() };
        let parsed = parse(&document.text(range.clone()), &document.registry, &options);
        let focus = Some(unit.range()).filter(|_| {
            unit.kind() != UnitKind::Merged
                || unit.chunk_units().filter(|it| it.is_lowerable()).nth(1).is_some()
        });
        let is_own_module = focus.is_none() && parsed.body.op(parsed.body.root()).span().end > 0;
        let subject = Subject {
            body: parsed.body,
            frame: Frame { start: range.start, focus, is_own_module },
        };
        Some(subject)
            .filter(|_| parsed.is_whole && parsed.diagnostics.iter().all(|it| !it.is_error()))
    }

    /// The unit with all that it refers to, directly or not, unless any of that has an error.
    pub fn with_callees(unit: UnitRef<'_>) -> Option<Subject> {
        let (mut members, mut waiting) = (BTreeMap::from([(unit.index, unit)]), vec![unit]);
        while let Some(member) = waiting.pop() {
            if !member.is_lowerable() || members.len() > MAX_CALLEES {
                return None;
            }
            for name in referenced_symbols(member.body()) {
                let callee = unit.resolve_symbol(&[name]).map(|(callee, _)| callee);
                waiting.extend(
                    callee.filter(|callee| members.insert(callee.index, *callee).is_none()),
                );
            }
        }
        let mut body = Body::module();
        body.is_excerpt = true;
        let (root, block) = (body.root(), body.op(body.root()).entry_block(0)?);
        *body.attrs_mut(root) = unit.table_attrs().cloned().unwrap_or_default();
        for member in members.into_values() {
            let (source, mut mapping) = (member.body(), Mapping::default());
            body.spellings.extend(source.spellings.clone());
            for op in source.top_level() {
                let copy = body.import_op(source, op, &mut mapping);
                body.insert_op(copy, InsertPoint::end(block));
                for inner in body.pre_order(copy) {
                    let origin = body.origin_mut(inner);
                    origin.span = origin.span.shifted(member.start);
                }
            }
        }
        Some(Subject {
            body,
            frame: Frame { start: 0, focus: Some(unit.range()), is_own_module: false },
        })
    }
}

impl Frame {
    pub fn placed(&self, span: Span) -> Option<Span> {
        (span.end > 0).then(|| span.shifted(self.start))
    }

    /// The ops of `body`, a later state of the subject's, that stand for the unit. Declarations
    /// that a pass made up for symbols of the outline do not.
    pub fn shown(&self, body: &Body, outline: Option<&dyn Outline>) -> Vec<OpId> {
        let Some(focus) = &self.focus else {
            if self.is_own_module {
                return vec![body.root()];
            }
            let is_stand_in = |op: OpRef<'_>| {
                let name = op.symbol_name().filter(|_| self.placed(op.span()).is_none());
                name.and_then(|name| outline?.lookup(&[name.into()]).found()).is_some()
            };
            return body.top_level().filter(|&op| !is_stand_in(body.op(op))).collect();
        };
        let mut ops = Vec::new();
        body.walk_while(body.root(), &mut |op| {
            let is_own =
                self.placed(op.span()).is_some_and(|span| focus.contains(&(span.start as usize)));
            if is_own && op.id != body.root() {
                ops.push(op.id);
            }
            op.id == body.root() || (!is_own && op.is("builtin.module"))
        });
        ops
    }
}

/// The first name of each symbol reference in the body.
fn referenced_symbols(body: &Body) -> Vec<Name> {
    let (mut names, mut walker) = (Vec::new(), ir::attr::Walker::default());
    body.walk(body.root(), &mut |op| {
        for (_, attr) in op.attrs().iter() {
            walker.walk(Part::Attr(attr), &mut |part| {
                if let Part::Attr(attr) = part {
                    names.extend(attr.as_symbol().and_then(<[Name]>::first).cloned());
                }
                true
            });
        }
    });
    names
}
