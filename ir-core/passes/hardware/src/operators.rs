//! The ops that take a fixed number of cycles, and so can be part of a pipeline.

use dialects_hardware::region_ops;
use ir::{OpRef, Type, ValueId};

/// The bits of an `index` in hardware.
pub(crate) const INDEX_BITS: u32 = 32;

/// The number of wires that carry a value of this type.
pub(crate) fn bit_width(ty: &Type) -> Option<u32> {
    if ty.is_index() { Some(INDEX_BITS) } else { ty.bit_width().filter(|&width| width > 0) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Combinational,
    Multiply,
    Divide,
    Load,
    Store,
}

#[derive(Clone, Copy)]
pub(crate) struct Operator<'a> {
    pub kind: Kind,
    /// The op that does the work.
    pub op: OpRef<'a>,
    /// An `scf.if` that holds nothing but `op`, and gives its result.
    pub guard: Option<OpRef<'a>>,
}

pub(crate) fn kind(op: OpRef<'_>) -> Option<Kind> {
    let kind = match op.name() {
        "memref.load" => Kind::Load,
        "memref.store" => Kind::Store,
        "math.absf" => Kind::Combinational,
        name => match name.strip_prefix("arith.")? {
            "muli" => Kind::Multiply,
            "divsi" | "divui" | "remsi" | "remui" => Kind::Divide,
            "addi" | "subi" | "andi" | "ori" | "xori" | "shli" | "shrsi" | "shrui" | "cmpi"
            | "select" | "minsi" | "minui" | "maxsi" | "maxui" | "extsi" | "extui" | "trunci"
            | "index_cast" | "index_castui" | "bitcast" | "negf" | "constant" => {
                Kind::Combinational
            }
            _ => return None,
        },
    };
    op.results().iter().all(|&result| bit_width(op.body.ty(result)).is_some()).then_some(kind)
}

impl<'a> Operator<'a> {
    pub fn of(outer: OpRef<'a>) -> Option<Self> {
        if !outer.is("scf.if") {
            return Some(Operator { kind: kind(outer)?, op: outer, guard: None });
        }
        let [op, end] = region_ops(outer, 0).take(3).collect::<Vec<_>>()[..] else { return None };
        let is_lone = end.operands() == op.results() && region_ops(outer, 1).nth(1).is_none();
        Some(Operator { kind: kind(op).filter(|_| is_lone)?, op, guard: Some(outer) })
    }

    /// What the ops around it see as its result.
    pub fn result(self) -> Option<ValueId> {
        self.guard.unwrap_or(self.op).results().first().copied()
    }

    pub fn condition(self) -> Option<ValueId> {
        self.guard.map(|guard| guard.operand(0))
    }

    /// The result when the condition is false.
    pub fn otherwise(self) -> Option<ValueId> {
        self.guard?.region_terminator(1)?.operands().first().copied()
    }

    pub fn inputs(self) -> impl Iterator<Item = ValueId> {
        self.op.operands().iter().copied().chain(self.condition()).chain(self.otherwise())
    }

    pub fn memory(self) -> Option<ValueId> {
        match self.kind {
            Kind::Load => Some(self.op.operand(0)),
            Kind::Store => Some(self.op.operand(1)),
            _ => None,
        }
    }

    /// The cycles until the same unit can start again. A divider finds one bit a cycle.
    pub fn occupancy(self) -> i64 {
        match self.kind {
            Kind::Divide => i64::from(bit_width(self.op.result_type(0)).unwrap_or_default()) + 2,
            _ => 1,
        }
    }

    /// The cycles that a schedule leaves between it and what depends on it.
    pub fn latency(self) -> i64 {
        match self.kind {
            Kind::Combinational => 0,
            Kind::Load | Kind::Store => 1,
            Kind::Multiply => 3,
            Kind::Divide => self.occupancy() + 1,
        }
    }
}
