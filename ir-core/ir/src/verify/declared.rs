//! Checks an op against its slots: what hooks may then take for granted.

use crate::diagnostic::joined;
use crate::spec::{Arity, OPERAND_SEGMENTS, RESULT_SEGMENTS, Slot, Verdict};
use crate::{Checked, OpRef, Trait, Type, ValueId, require};

pub(super) fn check(op: OpRef<'_>) -> Checked {
    counts(op)?;
    if op.has(Trait::OperandSegments) {
        segments(
            op,
            OPERAND_SEGMENTS,
            "operand",
            Some(op.spec.operands.len()),
            op.operands().len(),
        )?;
    }
    if op.has(Trait::ResultSegments) {
        segments(op, RESULT_SEGMENTS, "result", Some(op.spec.results.len()), op.results().len())?;
    }
    parent(op)?;
    if op.has(Trait::SingleBlock) {
        single_block(op)?;
    }
    attributes(op)?;
    values(op, "operand", &op.spec.operands, op.operands().len(), |slot| op.operand_group(slot))?;
    values(op, "result", &op.spec.results, op.results().len(), |slot| op.result_group(slot))?;
    regions(op)
}

/// The least number that the slots take, and whether that is also the most.
fn bounds(is_variable: impl ExactSizeIterator<Item = bool>) -> (usize, bool) {
    let all = is_variable.len();
    let fixed = is_variable.filter(|is_variable| !is_variable).count();
    (fixed, fixed == all)
}

fn counts(op: OpRef<'_>) -> Checked {
    let value_bounds = |slots: &[Slot]| bounds(slots.iter().map(|slot| slot.arity != Arity::One));
    let lists = [
        ("region", op.regions().len(), bounds(op.spec.regions.iter().map(|slot| slot.is_many))),
        ("result", op.results().len(), value_bounds(&op.spec.results)),
        (
            "successor",
            op.successors().len(),
            bounds(op.spec.successors.iter().map(|slot| slot.is_many)),
        ),
        ("operand", op.operands().len(), value_bounds(&op.spec.operands)),
    ];
    let is_wrong = |&(_, found, (least, is_exact)): &(&str, usize, (usize, bool))| {
        found < least || (is_exact && found > least)
    };
    let Some((noun, found, (least, is_exact))) = lists.into_iter().find(is_wrong) else {
        return Ok(());
    };
    let or_more = if is_exact { "" } else { " or more" };
    Err(op.error(match (noun, least, is_exact) {
        ("successor", 1, true) => format!("requires 1 successor but found {found}"),
        ("successor", _, true) => format!("requires {least} successors but found {found}"),
        ("successor", _, false) => {
            format!("requires at least {least} successors but found {found}")
        }
        (_, 0, _) => format!("requires zero {noun}s"),
        ("operand", 1, true) => "requires a single operand".to_owned(),
        (_, 1, true) => format!("requires one {noun}"),
        ("operand", ..) => format!("expected {least}{or_more} operands, but found {found}"),
        _ => format!("expected {least}{or_more} {noun}s"),
    }))
}

fn segments(op: OpRef<'_>, name: &str, noun: &str, slots: Option<usize>, count: usize) -> Checked {
    let array = op
        .attr(name)
        .and_then(|attr| attr.as_dense_array())
        .filter(|it| it.element_type().is_int(32));
    require!(op, array.is_some(), "requires dense i32 array attribute '{name}'");
    let sizes = op.ints(name);
    require!(
        op,
        sizes.iter().all(|&size| size >= 0),
        "'{name}' attribute cannot have negative elements"
    );
    let total: i64 = sizes.iter().sum();
    require!(
        op,
        total == count as i64,
        "{noun} count ({count}) does not match with the total size ({total}) specified in attribute '{name}'"
    );
    let wanted = slots.unwrap_or(sizes.len());
    require!(
        op,
        sizes.len() == wanted,
        "'{name}' attribute for specifying {noun} segments must have {wanted} elements, but got {}",
        sizes.len()
    );
    Ok(())
}

#[inline(always)]
pub(super) fn parent(op: OpRef<'_>) -> Checked {
    if op.spec.parents.is_empty() { Ok(()) } else { listed_parent(op) }
}

#[inline(never)]
fn listed_parent(op: OpRef<'_>) -> Checked {
    let allowed = &op.spec.parents;
    let fits = |parent: OpRef<'_>| {
        let is_guessed =
            parent.is_unparsed() && parent.foreign().is_some_and(|it| it.declared.is_none());
        allowed.iter().any(|name| name == parent.name()) || is_guessed
    };
    if op.parent().is_some_and(fits) {
        return Ok(());
    }
    let one_of = if allowed.len() > 1 { "to be one of " } else { "" };
    Err(op.error(format!("expects parent op {one_of}'{}'", joined(allowed))))
}

fn single_block(op: OpRef<'_>) -> Checked {
    for (index, &region) in op.regions().iter().enumerate() {
        let Some(entry) = op.body.entry_block(region) else { continue };
        require!(
            op,
            op.body.only_block(region).is_some(),
            "expects region #{index} to have 0 or 1 blocks"
        );
        require!(
            op,
            op.has(Trait::NoTerminator) || op.body.first_op(entry).is_some(),
            "expects a non-empty block"
        );
    }
    Ok(())
}

fn attributes(op: OpRef<'_>) -> Checked {
    // MLIR looks for missing attributes by name, and checks the others as they are declared.
    let is_missing = |slot: &&Slot| !slot.may_be_omitted() && op.attr(&slot.name).is_none();
    let missing = op.spec.attrs.iter().filter(is_missing).min_by_key(|slot| &slot.name);
    let unmet = op.spec.unmet_attrs(op.attrs()).next();
    match (missing, unmet) {
        (Some(slot), _) => Err(op.error(format!("requires attribute '{}'", slot.name))),
        (_, Some(Slot { name, constraint, .. })) => Err(op.error(format!(
            "attribute '{name}' failed to satisfy constraint: {}",
            constraint.description
        ))),
        (None, None) => Ok(()),
    }
}

fn values<'a>(
    op: OpRef<'a>,
    noun: &str,
    slots: &[Slot],
    count: usize,
    group: impl Fn(usize) -> &'a [ValueId],
) -> Checked {
    let mut index = 0;
    for (at, slot) in slots.iter().enumerate() {
        let members = group(at);
        let found = members.len();
        match &slot.arity {
            Arity::One => require!(
                op,
                found == 1,
                "{noun} group starting at #{index} requires 1 element, but found {found}"
            ),
            Arity::Optional => {
                require!(
                    op,
                    found <= 1,
                    "{noun} group starting at #{index} requires 0 or 1 element, but found {found}"
                );
            }
            Arity::Nested(sizes) => segments(op, sizes, noun, None, found)?,
            Arity::Many => {}
        }
        for &value in members {
            let ty: &Type = op.body.ty(value);
            if slot.constraint.check_type(ty) == Verdict::Fails {
                let variadic = if matches!(slot.arity, Arity::One | Arity::Optional) {
                    ""
                } else {
                    "variadic of "
                };
                let wanted = &slot.constraint.description;
                return Err(
                    op.error(format!("{noun} #{index} must be {variadic}{wanted}, but got '{ty}'"))
                );
            }
            index += 1;
        }
    }
    require!(op, index == count, "expects its variadic {noun} groups to have the same size");
    Ok(())
}

fn regions(op: OpRef<'_>) -> Checked {
    for (index, &region) in op.regions().iter().enumerate() {
        let Some(slot) = op.spec.regions.get(index).or(op.spec.regions.last()) else { break };
        let wanted = match (slot.min_blocks, slot.max_blocks) {
            (0, usize::MAX) => continue,
            (0, _) => "at most ",
            (_, usize::MAX) => "at least ",
            _ => "",
        };
        let blocks = op.body.blocks(region).take(2).count();
        require!(
            op,
            (slot.min_blocks..=slot.max_blocks).contains(&blocks),
            "region #{index} ('{}') failed to verify constraint: region with {wanted}1 blocks",
            slot.name
        );
    }
    Ok(())
}
