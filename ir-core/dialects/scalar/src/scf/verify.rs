//! The checks of `scf` ops that their declarations do not state.

use super::bounds::FORALL_BOUNDS;
use super::forall_patterns::shared_position;
use crate::memref::mixed;
use ir::interfaces::{differ, verify_carried, verify_region_branch};
use ir::spec::Trait;
use ir::{Attr, Checked, OpRef, require};

pub(super) fn execute_region(op: OpRef<'_>) -> Checked {
    require!(op, op.entry_block(0).is_some(), "region needs to have at least one block");
    require!(op, op.region_arguments(0).is_empty(), "region cannot have any arguments");
    Ok(())
}

pub(super) fn for_loop(op: OpRef<'_>) -> Checked {
    let carried = op.group("initArgs").len();
    require!(
        op,
        carried == op.results().len(),
        "mismatch in number of loop-carried values and defined values"
    );
    Ok(())
}

/// The operands of the terminator of a region, unless that op is not understood.
fn known_yield<'a>(op: OpRef<'a>, region: usize) -> Option<&'a [ir::ValueId]> {
    op.region_terminator(region).filter(|end| !end.has(Trait::Unknown)).map(OpRef::operands)
}

pub(super) fn for_regions(op: OpRef<'_>) -> Checked {
    let Some((&variable, arguments)) = op.region_arguments(0).split_first() else {
        return Err(op.error("expected body to have an argument for the induction variable"));
    };
    verify_carried(op, op.group("initArgs"), arguments, known_yield(op, 0), Some(op.results()))?;
    verify_region_branch(op)?;
    let is_same = !differ(op.body.ty(variable), op.operand_type(0));
    require!(op, is_same, "expected induction variable to be same type as bounds and step");
    Ok(())
}

pub(super) fn forall(op: OpRef<'_>) -> Checked {
    let (rank, outputs, arguments) =
        (op.ints("staticLowerBound").len(), op.group("outputs"), op.region_arguments(0));
    let (results, count) = (op.results().len(), outputs.len());
    require!(op, results == count, "produces {results} results, but has only {count} outputs");
    require!(op, arguments.len() == rank + count, "region expects {rank} arguments");
    for (index, &variable) in arguments[..rank].iter().enumerate() {
        require!(
            op,
            op.body.ty(variable).is_index(),
            "expects {index}-th block argument to be an index"
        );
    }
    for (index, (&argument, &output)) in arguments[rank..].iter().zip(outputs).enumerate() {
        let is_same = !differ(op.body.ty(argument), op.body.ty(output));
        require!(
            op,
            is_same,
            "type mismatch between {index}-th output and corresponding block argument"
        );
    }
    if let Some(mapping) = op.attr("mapping").and_then(Attr::as_array).filter(|it| !it.is_empty()) {
        // A mask may stand among the mappings, and another dialect's attribute does not say what it is.
        let fits = mapping.len() == rank
            || (mapping.len() == rank + 1
                && mapping.iter().any(|it| it.to_string().contains("mask")));
        require!(op, fits, "mapping attribute size must match op rank");
    }
    for (name, (attr, slot)) in
        ["lower bound", "upper bound", "step"].into_iter().zip(FORALL_BOUNDS)
    {
        mixed::verify(op, name, rank, op.ints(attr), op.group(slot).len())?;
    }
    Ok(())
}

pub(super) fn forall_regions(op: OpRef<'_>) -> Checked {
    let outputs = op.group("outputs");
    for (index, (&output, &result)) in outputs.iter().zip(op.results()).enumerate() {
        let (operand, output, result) =
            (op.operands().len() - outputs.len() + index, op.body.ty(output), op.body.ty(result));
        require!(
            op,
            !differ(output, result),
            "expected type of operand #{operand} ('{output}') to match type of corresponding result ('{result}')"
        );
    }
    Ok(())
}

pub(super) fn in_parallel(op: OpRef<'_>) -> Checked {
    let Some(parent) = op.parent().filter(|parent| parent.is("scf.forall")) else { return Ok(()) };
    for update in op.body.children(op.id).map(|update| op.body.op(update)) {
        if update.is("tensor.parallel_insert_slice") {
            let is_shared =
                update.operands().get(1).is_none_or(|&it| shared_position(parent, it).is_some());
            require!(update, is_shared, "may only insert into an output block argument");
        } else {
            let may_combine = update.has(Trait::Unknown) || update.spec.dialect.is_imported();
            require!(op, may_combine, "expected only ParallelCombiningOpInterface");
        }
    }
    Ok(())
}

pub(super) fn if_op(op: OpRef<'_>) -> Checked {
    require!(
        op,
        op.results().is_empty() || op.entry_block(1).is_some(),
        "must have an else block if defining values"
    );
    Ok(())
}

pub(super) fn parallel(op: OpRef<'_>) -> Checked {
    let (steps, arguments) = (op.group("step"), op.region_arguments(0));
    require!(
        op,
        !steps.is_empty(),
        "needs at least one tuple element for lowerBound, upperBound and step"
    );
    let are_positive =
        steps.iter().all(|&step| op.body.constant_int(step).is_none_or(|step| step > 0));
    require!(op, are_positive, "constant step operand must be positive");
    let (variables, rank) = (arguments.len(), steps.len());
    require!(
        op,
        variables == rank,
        "expects the same number of induction variables: {variables} as bound and step values: {rank}"
    );
    let are_indices = arguments.iter().all(|&argument| op.body.ty(argument).is_index());
    require!(op, are_indices, "expects arguments for the induction variable to be of index type");
    let has_bounds = (0..2).all(|slot| op.operand_group(slot).len() == rank);
    require!(
        op,
        has_bounds,
        "expects a lower bound and an upper bound for each of its {rank} steps"
    );
    if !ends_with(op, 0, "scf.reduce", "expects body to terminate with 'scf.reduce'")? {
        return Ok(());
    }
    let Some(reduce) = op.region_terminator(0) else { return Ok(()) };
    let (results, reductions, inits) =
        (op.results().len(), reduce.regions().len(), op.group("initVals").len());
    require!(
        op,
        results == reductions,
        "expects number of results: {results} to be the same as number of reductions: {reductions}"
    );
    require!(
        op,
        results == inits,
        "expects number of results: {results} to be the same as number of initial values: {inits}"
    );
    for (index, (&value, &result)) in reduce.operands().iter().zip(op.results()).enumerate() {
        let (value, result) = (op.body.ty(value), op.body.ty(result));
        require!(
            reduce,
            !differ(value, result),
            "expects type of {index}-th reduction operand: '{value}' to be the same as the {index}-th result type: '{result}'"
        );
    }
    Ok(())
}

/// False if the terminator is not understood.
fn ends_with(op: OpRef<'_>, region: usize, name: &str, message: &str) -> Checked<bool> {
    match op.region_terminator(region) {
        Some(end) if end.is(name) || end.is_unparsed() => Ok(end.is(name)),
        Some(end) => Err(op.error(message).note(end.span(), "terminator here")),
        None => Err(op.error(message)),
    }
}

pub(super) fn reduce(op: OpRef<'_>) -> Checked {
    let (regions, operands) = (op.regions().len(), op.operands().len());
    require!(
        op,
        regions == operands,
        "expects number of reduction regions: {regions} to be the same as number of reduction operands: {operands}"
    );
    for index in 0..regions {
        let (ty, arguments) = (op.operand_type(index), op.region_arguments(index));
        let Some(end) = op.region_terminator(index) else {
            return Err(op.error(format!("{index}-th reduction has an empty body")));
        };
        let fits = arguments.len() == 2 && arguments.iter().all(|&it| !differ(op.body.ty(it), ty));
        require!(
            op,
            fits,
            "expected two block arguments with type '{ty}' in the {index}-th reduction region"
        );
        let returns = end.is("scf.reduce.return") || end.is_unparsed();
        require!(op, returns, "reduction bodies must be terminated with an 'scf.reduce.return' op");
    }
    Ok(())
}

pub(super) fn reduce_return(op: OpRef<'_>) -> Checked {
    let Some(&input) = op.block().and_then(|block| op.body.arguments(block).first()) else {
        return Ok(());
    };
    let ty = op.body.ty(input);
    require!(
        op,
        !differ(ty, op.operand_type(0)),
        "must have type '{ty}' (the type of the reduction inputs)"
    );
    Ok(())
}

pub(super) fn while_loop(op: OpRef<'_>) -> Checked {
    ends_with(
        op,
        0,
        "scf.condition",
        "expects the 'before' region to terminate with 'scf.condition'",
    )?;
    ends_with(op, 1, "scf.yield", "expects the 'after' region to terminate with 'scf.yield'")
        .map(drop)
}

pub(super) fn index_switch(op: OpRef<'_>) -> Checked {
    let (cases, regions) = (op.ints("cases"), op.regions().len() - 1);
    require!(
        op,
        cases.len() == regions,
        "has {regions} case regions but {} case values",
        cases.len()
    );
    let mut seen = std::collections::HashSet::new();
    for case in cases {
        require!(op, seen.insert(case), "has duplicate case value: {case}");
    }
    for region in 0..=regions {
        let Some(end) = op.region_terminator(region).filter(|end| !end.is_unparsed()) else {
            continue;
        };
        require!(
            op,
            end.is("scf.yield"),
            "expected region to end with scf.yield, but got {}",
            end.name()
        );
        let name = || {
            region
                .checked_sub(1)
                .map_or("default region".into(), |case| format!("case region #{case}"))
        };
        let (wanted, found) = (op.results().len(), end.operands().len());
        if wanted != found {
            let error = op.error(format!(
                "expected each region to return {wanted} values, but {} returns {found}",
                name()
            ));
            return Err(error.note(end.span(), "see yield operation here"));
        }
        if let Some(index) =
            (0..wanted).find(|&index| differ(op.result_type(index), end.operand_type(index)))
        {
            let error = op.error(format!(
                "expected result #{index} of each region to be '{}'",
                op.result_type(index)
            ));
            return Err(error.note(
                end.span(),
                format!("{} returns '{}' here", name(), end.operand_type(index)),
            ));
        }
    }
    Ok(())
}
