//! Ways to make IR smaller. They need not keep its meaning, and their results are verified afterwards.

use ir::{Attr, BlockId, Body, FxHashSet, OpId, OpRef, OpState, Registry, Trait, Type, ValueId};

/// One kind of change, which is tried on as many of its candidates as it can.
pub(super) struct Step {
    applies_to: fn(OpRef) -> bool,
    /// `None` if it cannot be done, after which the body is of no use.
    pub apply: fn(&mut Body, OpId, &Registry) -> Option<()>,
}

pub(super) const STEPS: [Step; 9] = [
    Step { applies_to: returns_values, apply: |body, op, _| drop_results(body, op) },
    Step { applies_to: is_removable, apply: |body, op, _| erase_with_users(body, op) },
    Step { applies_to: chooses, apply: |body, op, registry| jump(body, op, 0, registry) },
    Step { applies_to: chooses, apply: |body, op, registry| jump(body, op, 1, registry) },
    Step { applies_to: is_replaceable, apply: |body, op, _| bypass(body, op) },
    Step { applies_to: is_replaceable, apply: |body, op, _| cut(body, op) },
    Step { applies_to: is_wrapper, apply: |body, op, _| unwrap(body, op) },
    Step { applies_to: has_unused_arguments, apply: |body, op, _| drop_arguments(body, op) },
    Step { applies_to: has_extra_attributes, apply: |body, op, _| drop_attributes(body, op) },
];

impl Step {
    /// In the order of the text.
    pub fn candidates(&self, body: &Body) -> Vec<OpId> {
        let inside_root = body.pre_order(body.root()).into_iter().skip(1);
        inside_root.filter(|&op| (self.applies_to)(body.op(op))).collect()
    }
}

fn is_replaceable(op: OpRef) -> bool {
    is_removable(op) && op.is_used()
}

fn is_removable(op: OpRef) -> bool {
    !op.has(Trait::Terminator)
}

fn chooses(op: OpRef) -> bool {
    op.successors().len() > 1
}

fn is_wrapper(op: OpRef) -> bool {
    !op.has(Trait::Function) && !op.is_unparsed() && op.body.children(op.id).next().is_some()
}

/// The results of a function with a body.
fn results_of(op: OpRef<'_>) -> Option<&[Type]> {
    let has_body = op.has(Trait::Function) && op.entry_block(0).is_some();
    Some(op.type_attr("function_type").filter(|_| has_body)?.as_function()?.1)
}

fn returns_values(op: OpRef) -> bool {
    results_of(op).is_some_and(|results| !results.is_empty())
}

fn has_unused_arguments(op: OpRef) -> bool {
    results_of(op).is_some()
        && op.region_arguments(0).iter().any(|argument| !op.body.is_used(*argument))
}

fn has_extra_attributes(op: OpRef) -> bool {
    op.foreign().is_none() && op.attrs().iter().any(|(name, _)| !op.spec.is_inherent(name))
}

/// Makes a function's type that of its arguments and of `results`.
fn retype(body: &mut Body, function: OpId, results: Vec<Type>) {
    let inputs = body.types(body.op(function).region_arguments(0));
    let attrs = body.attrs_mut(function);
    attrs.set("function_type", Attr::of_type(Type::function(inputs, results)));
    attrs.retain(|name, _| name != "arg_attrs" && name != "res_attrs");
}

fn drop_results(body: &mut Body, function: OpId) -> Option<()> {
    let is_return =
        |op: &OpId| body.op(*op).has(Trait::Terminator) && body.op(*op).successors().is_empty();
    for exit in body.children(function).filter(is_return).collect::<Vec<_>>() {
        body.set_operands(exit, &[]);
    }
    retype(body, function, Vec::new());
    Some(())
}

fn drop_arguments(body: &mut Body, function: OpId) -> Option<()> {
    let op = body.op(function);
    let (entry, results) = (op.entry_block(0)?, results_of(op)?.to_vec());
    let unused: Vec<bool> =
        body.arguments(entry).iter().map(|argument| !body.is_used(*argument)).collect();
    body.erase_arguments(entry, |index| unused[index]);
    retype(body, function, results);
    Some(())
}

fn drop_attributes(body: &mut Body, op: OpId) -> Option<()> {
    let spec = body.op(op).spec;
    body.attrs_mut(op).retain(|name, _| spec.is_inherent(name));
    Some(())
}

fn erase_with_users(body: &mut Body, first: OpId) -> Option<()> {
    let (mut doomed, mut seen) = (vec![first], FxHashSet::from_iter([first]));
    let mut next = 0;
    while let Some(&op) = doomed.get(next) {
        is_removable(body.op(op)).then_some(())?;
        let users = body.op(op).results().iter().flat_map(|result| body.users(*result));
        doomed.extend(users.filter(|user| seen.insert(*user)));
        next += 1;
    }
    doomed.iter().for_each(|op| body.drop_references(*op));
    for op in doomed {
        if body.is_live(op) {
            body.erase_op(op);
        }
    }
    Some(())
}

/// Gives the users of `value` a new argument of the function around `op`.
fn take_from_outside(body: &mut Body, op: OpId, value: ValueId) -> Option<()> {
    if !body.is_used(value) {
        return Some(());
    }
    let function = body.op(op).ancestors().find(|outer| outer.might_have(Trait::Isolated))?;
    let (function, entry, results) =
        (function.id, function.entry_block(0)?, results_of(function)?.to_vec());
    let ty = Some(body.ty(value).clone()).filter(|ty| !ty.is_unknown())?;
    let argument = body.add_argument(entry, ty);
    body.copy_value_name(value, argument);
    body.replace_all_uses(value, argument);
    retype(body, function, results);
    Some(())
}

fn cut(body: &mut Body, op: OpId) -> Option<()> {
    for result in body.op(op).results().to_vec() {
        take_from_outside(body, op, result)?;
    }
    body.erase_op(op);
    Some(())
}

/// Replaces each result by an operand of its type.
fn bypass(body: &mut Body, op: OpId) -> Option<()> {
    for result in body.op(op).results().to_vec() {
        let is_alike = |operand: &ValueId| {
            *operand != result
                && body.ty(*operand) == body.ty(result)
                && !body.ty(result).is_unknown()
        };
        let operand = body.op(op).operands().iter().copied().find(is_alike)?;
        body.replace_all_uses(result, operand);
    }
    body.erase_op(op);
    Some(())
}

/// Replaces an op by the contents of its regions.
fn unwrap(body: &mut Body, op: OpId) -> Option<()> {
    let mut yielded: Vec<ValueId> = Vec::new();
    for region in body
        .op(op)
        .regions()
        .to_vec()
        .into_iter()
        .filter(|region| body.entry_block(*region).is_some())
        .collect::<Vec<_>>()
    {
        let block = body.only_block(region)?;
        for argument in body.arguments(block).to_vec() {
            take_from_outside(body, op, argument)?;
        }
        for inner in body.ops(block).collect::<Vec<_>>() {
            if is_removable(body.op(inner)) {
                body.detach_op(inner);
                body.insert_op(inner, body.point_before(op));
            } else if yielded.is_empty() {
                yielded = body.op(inner).operands().to_vec();
            }
        }
    }
    if body.types(&yielded) == body.op(op).result_types() {
        for (result, value) in body.op(op).results().to_vec().into_iter().zip(yielded) {
            body.replace_all_uses(result, value);
        }
    }
    cut(body, op)
}

/// Makes a branch always go to one of its successors, and erases the blocks that are then out of reach.
fn jump(body: &mut Body, op: OpId, successor: usize, registry: &Registry) -> Option<()> {
    let branch = body.op(op);
    let region = branch.parent_region()?;
    let mut state = OpState::new(registry.op("cf.br")?, branch.origin().clone());
    state.operands.extend_from_slice(branch.successor_operands(successor)?);
    state.successors.push(branch.successors()[successor]);
    let jump = body.create_op(state);
    body.insert_op(jump, body.point_before(op));
    body.erase_op(op);
    let mut reached: FxHashSet<BlockId> = FxHashSet::default();
    let mut open = vec![body.entry_block(region)?];
    while let Some(block) = open.pop() {
        if reached.insert(block) {
            open.extend(body.block_successors(block));
        }
    }
    let dead: Vec<BlockId> = body.blocks(region).filter(|block| !reached.contains(block)).collect();
    for op in dead.iter().flat_map(|block| body.ops(*block)).collect::<Vec<_>>() {
        body.drop_references(op);
    }
    dead.into_iter().for_each(|block| body.erase_block(block));
    Some(())
}
