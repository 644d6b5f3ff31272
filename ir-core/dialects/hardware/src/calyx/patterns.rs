//! Canonicalization of control statements.

use super::{assignments, component_of, group_name, section};
use crate::{children, region_ops};
use ir::{FxHashMap, FxHashSet, Hooks, Name, OpId, OpRef, Rewriter};
use std::cell::LazyCell;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("List").pattern(flatten_list);
    hooks.op("invoke").pattern(list_references);
    hooks.op("Repeat").pattern(erase_empty);
    hooks.op("while").pattern(erase_empty);
    hooks.op("Branch").pattern(share_common_part).pattern(erase_empty).pattern(erase_empty_else);
}

fn ids<'a>(ops: impl Iterator<Item = OpRef<'a>>) -> Vec<OpId> {
    ops.map(|op| op.id).collect()
}

/// Whether a list is empty, lies in a list of its own kind, or is one enable in a list.
fn is_needless(list: OpRef<'_>, parent: OpRef<'_>) -> bool {
    let mut inner = children(list);
    let Some(first) = inner.next() else { return true };
    let is_lone_enable = first.is("calyx.enable") && inner.next().is_none();
    parent.is(list.name()) || (is_lone_enable && parent.spec.has_tag("list"))
}

/// Dissolves a needless list. In a `par`, whose groups have to be gathered, it dissolves all of them.
fn flatten_list(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let list = rw.op(op);
    let Some(parent) = list.parent().filter(|&parent| is_needless(list, parent)) else {
        return false;
    };
    let mut lists = vec![op];
    if parent.name().ends_with("par") {
        // A `par` may not enable one group twice.
        let mut groups: FxHashSet<&str> = children(parent).filter_map(enabled).collect();
        lists = ids(children(parent).filter(|&list| {
            let own = || children(list).filter_map(enabled);
            let can_go = list.spec.has_tag("list")
                && is_needless(list, parent)
                && own().all(|group| !groups.contains(group));
            if can_go {
                groups.extend(own());
            }
            can_go
        }));
    }
    for &list in &lists {
        ids(children(rw.op(list)))
            .into_iter()
            .for_each(|statement| rw.move_before(statement, list));
        erase(rw, list);
    }
    !lists.is_empty()
}

/// CIRCT's form of an invoke always has a list of references, as one that was parsed does.
fn list_references(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let is_missing = rw.op(op).attr("refCellsMap").is_none();
    if is_missing {
        rw.set_attr(op, "refCellsMap", ir::Attr::array(Vec::new()));
    }
    is_missing
}

fn enabled(op: OpRef<'_>) -> Option<&str> {
    group_name(op).filter(|_| op.is("calyx.enable"))
}

/// Erases a statement, and has the one around it looked at again.
fn erase(rw: &mut Rewriter<'_>, op: OpId) {
    let parent = rw.op(op).parent().map(|parent| parent.id);
    rw.erase_op(op);
    parent.into_iter().for_each(|parent| rw.touch(parent));
}

/// For each component, the statements that name each group, and under `None` the invokes. No pattern
/// makes such a statement, so they are listed once.
#[derive(Default)]
struct Statements(FxHashMap<OpId, FxHashMap<Option<Name>, Vec<OpId>>>);

/// Whether a statement that names the group is left, or with `None` an invoke.
fn is_any_left(rw: &mut Rewriter<'_>, component: OpId, group: Option<Name>) -> bool {
    let mut known = std::mem::take(rw.scratch.get::<Statements>());
    let lists = known.0.entry(component).or_insert_with(|| {
        let mut lists: FxHashMap<_, Vec<OpId>> = FxHashMap::default();
        for op in rw.pre_order(component).into_iter().map(|op| rw.op(op)) {
            let keys = group_name(op).map(|name| Some(name.into())).into_iter();
            for key in keys.chain(op.is("calyx.invoke").then_some(None)) {
                lists.entry(key).or_default().push(op.id);
            }
        }
        lists
    });
    let list = lists.entry(group).or_default();
    while list.pop_if(|op| !rw.is_live(*op)).is_some() {}
    let is_any_left = !list.is_empty();
    *rw.scratch.get() = known;
    is_any_left
}

/// Erases a loop or branch that does nothing, with the group and cell of its condition if nothing else needs them.
fn erase_empty(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let statement = rw.op(op);
    let Some(component) = component_of(statement).filter(|_| children(statement).next().is_none())
    else {
        return false;
    };
    let group = group_of(statement).map(|group| (group.id, group.symbol_name().map(Name::from)));
    let source = statement.operands().first().and_then(|&condition| rw.defining_op(condition));
    let cell = source
        .filter(|it| it.spec.has_tag("combinational") || it.is("calyx.register"))
        .map(|it| it.id);
    let component = component.id;
    erase(rw, op);
    if let Some((group, name)) = group
        && !is_any_left(rw, component, name)
    {
        rw.erase_op(group);
    }
    if let Some(cell) =
        cell.filter(|&cell| !rw.op(cell).is_used() && !is_any_left(rw, component, None))
    {
        rw.erase_op(cell);
    }
    true
}

/// As [`super::named_group`], in a component that is changing.
fn group_of(statement: OpRef<'_>) -> Option<OpRef<'_>> {
    let wires = section(component_of(statement)?, "calyx.wires")?;
    statement.body.symbol_in(wires.id, group_name(statement)?)
}

fn erase_empty_else(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let block = rw.op(op).entry_block(1).filter(|&block| rw.first_op(block).is_none());
    block.map(|block| rw.erase_block(block)).is_some()
}

/// The cells that the condition of a branch is computed from.
fn condition_cells(branch: OpRef<'_>) -> FxHashSet<OpId> {
    let computing = group_of(branch).into_iter().flat_map(assignments);
    let read = computing.flat_map(OpRef::operands).chain(branch.operands());
    read.filter_map(|&port| Some(branch.body.defining_op(port)?.id)).collect()
}

/// Moves out of a branch the enables that end both of its `seq`s, or that both of its `par`s hold.
fn share_common_part(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let branch = rw.op(op);
    let (Some(first), Some(second)) = (region_ops(branch, 0).next(), region_ops(branch, 1).next())
    else {
        return false;
    };
    let kind = first.spec.name.as_str();
    let is_static = |op: OpRef<'_>| op.name().starts_with("calyx.static_");
    if !first.spec.has_tag("list") || !second.is(kind) || is_static(first) != is_static(branch) {
        return false;
    }
    let (left, right): (Vec<_>, Vec<_>) = (children(first).collect(), children(second).collect());
    let is_same = |a: OpRef<'_>, b: OpRef<'_>| enabled(a).is_some() && enabled(a) == enabled(b);
    let mut pairs: Vec<(OpId, OpId)> = Vec::new();
    if kind.ends_with("seq") {
        let tails =
            left.iter().rev().zip(right.iter().rev()).take_while(|(a, b)| is_same(**a, **b));
        pairs.extend(tails.map(|(a, b)| (a.id, b.id)));
        pairs.reverse();
    } else {
        let twins: FxHashMap<&str, OpId> =
            right.iter().filter_map(|&b| Some((enabled(b)?, b.id))).collect();
        pairs.extend(left.iter().filter_map(|&a| Some((a.id, *twins.get(enabled(a)?)?))));
        // A group that runs beside the branch must not change its condition.
        let cells = LazyCell::new(|| condition_cells(branch));
        pairs.retain(|&(enable, _)| {
            let mut driven = group_of(rw.op(enable)).into_iter().flat_map(assignments);
            !driven.any(|it| {
                rw.defining_op(it.operand(0)).is_some_and(|cell| cells.contains(&cell.id))
            })
        });
    }
    if pairs.is_empty() {
        return false;
    }
    let (first, second) = (first.id, second.id);
    rw.at(op);
    let list = rw.create(kind).block_region(&[]).build();
    let Some(end) = rw.op(list).entry_block(0).map(ir::InsertPoint::end) else { return true };
    rw.insert_op(op, end);
    for (kept, twin) in pairs {
        rw.insert_op(kept, end);
        rw.erase_op(twin);
    }
    rw.touch(first);
    rw.touch(second);
    true
}
