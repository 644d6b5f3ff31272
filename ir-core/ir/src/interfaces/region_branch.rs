//! Control flow into, between and out of the regions of one op.

use super::differ;
use crate::spec::Trait;
use crate::{Attr, Checked, OpRef, ValueId};
use smallvec::SmallVec;
use std::ops::Range;

/// One way for control to go on from the op, or from a terminator in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The number of the region that is entered; `None` for leaving the op.
    pub region: Option<usize>,
    /// Which operands of the edge's source are passed along.
    pub operands: Range<usize>,
    /// They go to the region's arguments, or the op's results, from this one on.
    pub first_input: usize,
}

pub type Edges = SmallVec<[Edge; 2]>;

impl Edge {
    pub fn to_region(region: usize, operands: Range<usize>, first_argument: usize) -> Edge {
        Edge { region: Some(region), operands, first_input: first_argument }
    }

    pub fn to_results(operands: Range<usize>) -> Edge {
        Edge { region: None, operands, first_input: 0 }
    }

    pub fn passed<'a>(&self, source: OpRef<'a>) -> &'a [ValueId] {
        source.operands().get(self.operands.clone()).unwrap_or(&[])
    }

    /// The values that receive what is passed.
    pub fn inputs<'a>(&self, op: OpRef<'a>) -> &'a [ValueId] {
        let all = self.region.map_or(op.results(), |region| op.region_arguments(region));
        all.get(self.first_input..).unwrap_or(&[])
    }
}

pub struct RegionBranch {
    /// The edges from the second op, which is the first or one of its terminators, given those of
    /// its operands that are constant. That list is empty when none is known.
    pub edges: fn(OpRef<'_>, OpRef<'_>, &[Option<Attr>]) -> Edges,
}

impl<'a> OpRef<'a> {
    /// Whether this terminator hands control back to the op around it.
    pub fn leaves_region(self) -> bool {
        self.has(Trait::ReturnLike)
            || (self.has(Trait::Terminator) && self.spec.has_tag("leaves_region"))
    }

    /// Every edge of a [`RegionBranch`] op, with its source.
    pub fn region_edges(self) -> impl Iterator<Item = (OpRef<'a>, Edge)> {
        let body = self.body;
        let blocks = self.regions().iter().flat_map(move |&region| body.blocks(region));
        let exits =
            blocks.filter_map(move |block| body.terminator(block)).filter(|op| op.leaves_region());
        let interface = self.interface::<RegionBranch>();
        std::iter::once(self).chain(exits).flat_map(move |source| {
            let edges = interface.map(|interface| (interface.edges)(self, source, &[]));
            edges.unwrap_or_default().into_iter().map(move |edge| (source, edge))
        })
    }
}

/// Checks that what is passed along each edge fits what receives it.
pub fn verify_region_branch(op: OpRef<'_>) -> Checked {
    op.region_edges().try_for_each(|(source, edge)| {
        let (passed, inputs) = (edge.passed(source), edge.inputs(op));
        let fault = if passed.len() == inputs.len() {
            let mut types = passed
                .iter()
                .zip(inputs)
                .map(|(&a, &b)| (op.body.ty(a), op.body.ty(b)))
                .enumerate();
            let Some((index, (passed, input))) = types.find(|(_, (a, b))| differ(a, b)) else {
                return Ok(());
            };
            format!(
                "successor operand type #{index} '{passed}' should match successor input type #{index} '{input}'"
            )
        } else {
            let (passed, inputs) = (passed.len(), inputs.len());
            format!(
                "region branch point has {passed} operands, but region successor needs {inputs} inputs"
            )
        };
        let from = if source.id == op.id {
            "parent".into()
        } else {
            format!("Operation {}", source.name())
        };
        let to = edge.region.map_or("parent".into(), |region| format!("Region #{region}"));
        let error = op.error(format!("along control flow edge from {from} to {to}: {fault}"));
        Err(error.note(source.span(), "region branch point"))
    })
}
