//! Checks relations between slots, and traits.

use crate::diagnostic::{joined, quoted};
use crate::spec::{Aspect, Relation, Typed};
use crate::{Checked, DYNAMIC, OpRef, SmallVec, Trait, Type, TypeKind, ValueId, require};

pub(super) fn check(op: OpRef<'_>) -> Checked {
    op.spec.relations.iter().try_for_each(|relation| related(op, relation))?;
    op.spec.hooks.predicates.map_or(Ok(()), |check| check(op))?;
    position(op)?;
    if op.has(Trait::Symbol) || (op.has(Trait::OptionalSymbol) && op.attr("sym_name").is_some()) {
        symbol(op)?;
    }
    for (index, &region) in op.regions().iter().enumerate() {
        if op.has(Trait::NoRegionArguments) && !op.region_arguments(index).is_empty() {
            let which = if op.regions().len() > 1 { format!(" #{index}") } else { String::new() };
            return Err(op.error(format!("region{which} should have no arguments")));
        }
        let is_single = op.body.blocks(region).nth(1).is_none();
        require!(
            op,
            is_single || !op.has(Trait::GraphRegion),
            "expects graph region #{index} to have 0 or 1 blocks"
        );
    }
    uniform(op)?;
    if let Some(is_compatible) = op.spec.hooks.cast_compatible {
        cast(op, is_compatible)?;
    }
    if op.has(Trait::Elementwise) {
        elementwise(op)?;
    }
    Ok(())
}

/// The checks that read the op's surroundings.
#[inline(always)]
pub(super) fn position(op: OpRef<'_>) -> Checked {
    if op.has(Trait::Terminator) || op.has(Trait::Branch) { end_of_block(op) } else { Ok(()) }
}

fn end_of_block(op: OpRef<'_>) -> Checked {
    let is_misplaced = op.has(Trait::Terminator) && op.body.next_op(op.id).is_some();
    require!(op, !is_misplaced, "must be the last operation in the parent block");
    if op.has(Trait::Branch) {
        (0..op.successors().len()).try_for_each(|successor| branch(op, successor))?;
    }
    Ok(())
}

/// The checks that follow those of the ops inside.
pub(super) fn check_regions(op: OpRef<'_>) -> Checked {
    let Some(wanted) = &op.spec.implicit_terminator else { return Ok(()) };
    let mut terminators = (0..op.regions().len()).filter_map(|region| op.region_terminator(region));
    let Some(found) = terminators.find(|last| last.name() != wanted) else { return Ok(()) };
    let error =
        op.error(format!("expects regions to end with '{wanted}', found '{}'", found.name()));
    Err(error.note(
        op.span(),
        format!("in custom textual format, the absence of terminator implies '{wanted}'"),
    ))
}

fn types_of<'a>(op: OpRef<'a>, typed: Typed) -> impl Iterator<Item = &'a Type> {
    let (values, attr): (&[ValueId], _) = match typed {
        Typed::Operand(slot) => (op.operand_group(slot), None),
        Typed::Result(slot) => (op.result_group(slot), None),
        Typed::Attr(slot) => (&[], op.attr(&op.spec.attrs[slot].name)),
    };
    values
        .iter()
        .map(move |&value| op.body.ty(value))
        .chain(attr.and_then(|it| it.as_type().or(it.ty())))
}

fn related(op: OpRef<'_>, relation: &Relation) -> Checked {
    match relation {
        Relation::Same(aspect, members) => {
            let mut types = members.iter().flat_map(|&member| types_of(op, member));
            let Some(first) = types.next() else { return Ok(()) };
            let (holds, noun) = match aspect {
                Aspect::Type => (types.all(|ty| ty == first), "type"),
                Aspect::Element => (
                    types.all(|ty| ty.element_or_self() == first.element_or_self()),
                    "element type",
                ),
                Aspect::Shape => (types.all(|ty| ty.shape() == first.shape()), "shape"),
                Aspect::Rank => (types.all(|ty| ty.rank() == first.rank()), "rank"),
            };
            let names = || joined(members.iter().map(|&member| &op.spec.slot(member).name));
            require!(op, holds, "failed to verify that all of {{{}}} have same {noun}", names());
        }
        Relation::Derived { target, source, transform, summary } => {
            let Some(wanted) = types_of(op, *source).next().and_then(transform) else {
                return Ok(());
            };
            if let Some(found) = types_of(op, *target).find(|&ty| *ty != wanted) {
                let error = op.error(format!("failed to verify that {summary}"));
                return Err(error.help(format!(
                    "'{}' should be '{wanted}', but is '{found}'",
                    op.spec.slot(*target).name
                )));
            }
        }
    }
    Ok(())
}

fn branch(op: OpRef<'_>, successor: usize) -> Checked {
    let passed = op.successor_operands(successor).unwrap_or(&[]);
    let arguments = op.body.arguments(op.successors()[successor]);
    if passed.len() != arguments.len() {
        return Err(op.plain_error(format!(
            "branch has {} operands for successor #{successor}, but target block has {}",
            passed.len(),
            arguments.len()
        )));
    }
    let types = passed
        .iter()
        .zip(arguments)
        .map(|(&value, &argument)| (op.body.ty(value), op.body.ty(argument)));
    let Some((index, (given, wanted))) =
        types.enumerate().find(|(_, (given, wanted))| given != wanted)
    else {
        return Ok(());
    };
    let error =
        op.plain_error(format!("type mismatch for bb argument #{index} of successor #{successor}"));
    Err(error.help(format!("the block takes '{wanted}', but is given '{given}'")))
}

fn symbol(op: OpRef<'_>) -> Checked {
    require!(op, op.string("sym_name").is_some(), "requires string attribute 'sym_name'");
    if let Some(visibility) = op.attr("sym_visibility") {
        let word = visibility.as_str();
        require!(
            op,
            word.is_some(),
            "requires visibility attribute 'sym_visibility' to be a string attribute, but got {visibility}"
        );
        require!(
            op,
            matches!(word, Some("public" | "private" | "nested")),
            "visibility expected to be one of [\"public\", \"private\", \"nested\"], but got {visibility}"
        );
    }
    let is_placed = op.parent().is_none_or(|parent| parent.might_have(Trait::SymbolTable));
    require!(op, is_placed, "symbol's parent must have the SymbolTable trait");
    Ok(())
}

/// Whether the types are all unshaped, or all shaped with sizes that could be equal.
fn have_compatible_shapes(types: &[&Type]) -> bool {
    let shaped = types.iter().filter(|ty| ty.is_shaped()).count();
    if shaped == 0 || shaped < types.len() {
        return shaped == 0;
    }
    let shapes: SmallVec<[&[i64]; 4]> = types.iter().filter_map(|ty| ty.shape()).collect();
    let agree = |dimension: usize| {
        let mut sizes = shapes.iter().map(|shape| shape[dimension]).filter(|&size| size != DYNAMIC);
        sizes.next().is_none_or(|first| sizes.all(|size| size == first))
    };
    types.iter().all(|ty| ty.is_scalable() == types[0].is_scalable())
        && shapes.first().is_none_or(|first| {
            shapes.iter().all(|shape| shape.len() == first.len()) && (0..first.len()).all(agree)
        })
}

fn elementwise(op: OpRef<'_>) -> Checked {
    let mappable = |values: &[ValueId]| -> SmallVec<[&Type; 4]> {
        values
            .iter()
            .map(|&value| op.body.ty(value))
            .filter(|ty| ty.is_vector() || ty.is_tensor())
            .collect()
    };
    let (mut types, results) = (mappable(op.operands()), mappable(op.results()));
    if types.is_empty() && results.is_empty() {
        return Ok(());
    }
    require!(
        op,
        !types.is_empty(),
        "if a result is non-scalar, then at least one operand must be non-scalar"
    );
    require!(
        op,
        !results.is_empty(),
        "if an operand is non-scalar, then there must be at least one non-scalar result"
    );
    require!(
        op,
        results.len() == op.results().len(),
        "if an operand is non-scalar, then all results must be non-scalar"
    );
    types.extend(results);
    let kind = |ty: &Type| (matches!(ty.kind(), TypeKind::Vector { .. }), ty.rank().is_some());
    require!(
        op,
        types.iter().all(|ty| kind(ty) == kind(types[0])) && have_compatible_shapes(&types),
        "all non-scalar operands/results must have the same shape and base type"
    );
    Ok(())
}

/// The traits that ask for one type, element type or shape throughout.
fn uniform(op: OpRef<'_>) -> Checked {
    let all: SmallVec<[&Type; 4]> =
        op.operands().iter().chain(op.results()).map(|&it| op.body.ty(it)).collect();
    if all.iter().all(|&ty| ty == all[0]) {
        return Ok(());
    }
    let operands = &all[..op.operands().len()];
    let same_element =
        |types: &[&Type]| types.iter().all(|ty| ty.element_or_self() == types[0].element_or_self());
    if op.has(Trait::SameOperandsAndResultType) {
        let holds =
            same_element(&all) && all.iter().all(|ty| have_compatible_shapes(&[ty, all[0]]));
        require!(op, holds, "requires the same type for all operands and results");
        let holds = all.iter().all(|ty| ty.encoding() == all[0].encoding());
        require!(op, holds, "requires the same encoding for all operands and results");
    }
    let rules: [(Trait, &dyn Fn() -> bool, &str); 5] = [
        (
            Trait::SameTypeOperands,
            &|| operands.iter().all(|&ty| ty == all[0]),
            "all operands to have the same type",
        ),
        (
            Trait::SameOperandsShape,
            &|| have_compatible_shapes(operands),
            "the same shape for all operands",
        ),
        (
            Trait::SameOperandsAndResultShape,
            &|| have_compatible_shapes(&all),
            "the same shape for all operands and results",
        ),
        (
            Trait::SameOperandsElementType,
            &|| same_element(operands),
            "the same element type for all operands",
        ),
        (
            Trait::SameOperandsAndResultElementType,
            &|| same_element(&all),
            "the same element type for all operands and results",
        ),
    ];
    for (rule, holds, words) in rules {
        require!(op, !op.has(rule) || holds(), "requires {words}");
    }
    Ok(())
}

fn cast(op: OpRef<'_>, is_compatible: fn(&[Type], &[Type]) -> bool) -> Checked {
    let (operands, results) = (op.operand_types(), op.result_types());
    let listed = |types: &[Type]| match types {
        [] => "s []".to_owned(),
        [only] => format!(" '{only}'"),
        _ => format!("s {}", quoted(types)),
    };
    require!(
        op,
        is_compatible(&operands, &results),
        "operand type{} and result type{} are cast incompatible",
        listed(&operands),
        listed(&results)
    );
    Ok(())
}
