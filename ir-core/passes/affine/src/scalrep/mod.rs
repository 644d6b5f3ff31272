//! `affine-scalrep`: forwards stores to loads and reuses loads, then erases the stores that are
//! overwritten unread and the buffers that are left unread.
//!
//! Each step is one walk in program order, with a table of the accesses that still hold.

mod table;

use crate::alias::allocates;
use crate::legalize::legalize_applies;
use crate::trips::trip_count;
use dialects_scalar::affine::{Access, For};
use ir::effects::EffectKind;
use ir::interfaces::{LoopLike, RegionBranch};
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::{BlockId, Body, FxHashSet, OpId, OpRef, Rewriter, Trait, ValueId};
use table::{Memory, Table};

pub(crate) fn info() -> PassInfo {
    let summary =
        "Forwards stores to loads, and erases redundant loads, unused stores and dead buffers.";
    PassInfo::new("affine-scalrep", summary, run).on("func.func")
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut forwarding = Forwarding {
        memory: Memory::new(&cx.rw),
        scopes: Vec::new(),
        found: Vec::new(),
        visits: 0,
    };
    forwarding.regions(cx.rw.op(cx.root));
    let (found, visits) = (forwarding.found, forwarding.visits);
    cx.charge(visits)?;
    let (mut buffers, mut seen, mut forwards_index) = (Vec::new(), FxHashSet::default(), false);
    for (load, source) in found {
        // The source is never an erased load, but what a store writes may have been replaced by now.
        let Some(source) = Access::of(cx.rw.op(source)) else { continue };
        let value = source.value;
        forwards_index |= source.value_type().is_index();
        buffers.extend((source.is_write && seen.insert(source.memref)).then_some(source.op.id));
        cx.rw.replace_op(load, &[value]);
    }
    let buffers: Vec<ValueId> =
        buffers.into_iter().map(|store| cx.rw.op(store).operand(1)).collect();
    for store in unused_stores(&cx.rw, cx.root) {
        cx.rw.erase_op(store);
    }
    buffers.into_iter().for_each(|buffer| erase_if_unread(&mut cx.rw, buffer));
    if forwards_index { legalize_applies(cx) } else { Ok(()) }
}

/// The blocks of `op`, if their ops are known to run in order.
fn ordered_blocks<'a>(op: OpRef<'a>) -> impl Iterator<Item = BlockId> + 'a {
    let regions = if op.might_have(Trait::GraphRegion) { &[] } else { op.regions() };
    regions.iter().flat_map(move |&region| op.body.blocks(region))
}

/// How a block relates to the one around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    /// It runs at most once, straight away.
    Once,
    /// It may run many times. What it writes is forgotten before it is entered.
    Repeated,
    /// Nothing that holds outside is known to hold inside.
    Detached,
}

struct Scope<'a> {
    table: Table<'a>,
    entry: Entry,
    is_affine: bool,
}

struct Forwarding<'a> {
    memory: Memory<'a>,
    scopes: Vec<Scope<'a>>,
    /// Each redundant load with the access that has its value, in program order.
    found: Vec<(OpId, OpId)>,
    visits: usize,
}

impl<'a> Forwarding<'a> {
    fn regions(&mut self, op: OpRef<'a>) {
        let is_structured =
            op.interface::<RegionBranch>().is_some() || op.interface::<LoopLike>().is_some();
        let entry = match op.name() {
            "affine.if" | "scf.if" => Entry::Once,
            _ if is_structured && op.has(Trait::RecursiveEffects) && !op.has(Trait::Isolated) => {
                Entry::Repeated
            }
            _ => Entry::Detached,
        };
        if entry != Entry::Once {
            op.body.walk_while(op.id, &mut |inner| {
                let matters = self.exposed().any(|scope| !scope.table.is_empty());
                if matters {
                    self.forget_writes(inner);
                }
                matters
            });
        }
        if For::of(op).and_then(trip_count) == Some(0) {
            return;
        }
        for block in ordered_blocks(op) {
            self.scopes.push(Scope {
                table: Table::default(),
                entry,
                is_affine: op.dialect_name() == "affine",
            });
            op.body.ops(block).for_each(|inner| self.op(op.body.op(inner)));
            self.scopes.pop();
        }
    }

    /// The scopes that a write here can still disturb: those further out have been told already.
    fn exposed(&self) -> std::slice::Iter<'_, Scope<'a>> {
        let first = self.scopes.iter().rposition(|scope| scope.entry != Entry::Once).unwrap_or(0);
        self.scopes[first..].iter()
    }

    fn forget_writes(&mut self, op: OpRef<'a>) {
        self.visits += 1;
        for write in self.memory.disturbances(op, true) {
            for scope in self.scopes.iter_mut().rev() {
                scope.table.forget(&write, &mut self.memory);
                if scope.entry != Entry::Once {
                    break;
                }
            }
        }
    }

    fn op(&mut self, op: OpRef<'a>) {
        self.forget_writes(op);
        if !op.regions().is_empty() {
            return self.regions(op);
        }
        let Some(access) = Access::of(op) else { return };
        let address = self.memory.address(access);
        // As in MLIR, a stored value is not forwarded into the regions of other dialects.
        let mut takes_stores = true;
        for scope in self.scopes.iter().rev().filter(|_| !access.is_write) {
            if let Some(source) =
                scope.table.get(&address).filter(|source| takes_stores || !source.is_write)
            {
                return self.found.push((op.id, source.op.id));
            }
            takes_stores &= scope.is_affine;
            if scope.entry == Entry::Detached {
                break;
            }
        }
        self.scopes.last_mut().and_then(|scope| scope.table.insert(address, access));
    }
}

/// The stores that a later store of the same block overwrites before anything can read them.
fn unused_stores(body: &Body, root: OpId) -> Vec<OpId> {
    let (mut memory, mut unused) = (Memory::new(body), Vec::new());
    body.walk(root, &mut |holder| {
        for block in ordered_blocks(holder) {
            let mut unread = Table::default();
            for op in body.ops(block) {
                body.walk_while(op, &mut |inner| {
                    if !unread.is_empty() {
                        memory
                            .disturbances(inner, false)
                            .iter()
                            .for_each(|read| unread.forget(read, &mut memory));
                    }
                    !unread.is_empty()
                });
                if let Some(store) = Access::of(body.op(op)).filter(|access| access.is_write) {
                    unused.extend(
                        unread.insert(memory.address(store), store).map(|earlier| earlier.op.id),
                    );
                }
            }
        }
    });
    unused
}

fn erase_if_unread(rw: &mut Rewriter<'_>, buffer: ValueId) {
    let has_one_effect = |op: OpRef<'_>, kind| {
        op.own_effects().is_some_and(|effects| matches!(effects[..], [only] if only.kind == kind))
    };
    let maker = rw.is_live_value(buffer).then(|| rw.defining_op(buffer)).flatten();
    let maker = maker.filter(|&op| {
        op.results().len() == 1 && allocates(op, buffer) && has_one_effect(op, EffectKind::Allocate)
    });
    let Some(maker) = maker.map(|op| op.id) else { return };
    let is_unseen = |user: OpRef<'_>| match Access::of(user) {
        Some(access) => access.is_write && access.value != buffer,
        None => {
            user.results().is_empty()
                && user.operands() == [buffer]
                && has_one_effect(user, EffectKind::Free)
        }
    };
    let users: Vec<OpId> = rw.users(buffer).collect();
    if users.iter().all(|&user| is_unseen(rw.op(user))) {
        users.into_iter().chain([maker]).for_each(|op| rw.erase_op(op));
    }
}
