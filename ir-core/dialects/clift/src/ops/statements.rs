//! The verifiers of functions, globals and statements.

use ir::spec::{Hooks, Trait};
use ir::{Attr, Checked, FxHashSet, OpRef, Type, require};

use super::ensure;
use crate::types::shape::{self, equivalent};
use crate::types::{DefinedKind, check_return_type};

/// What a region may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Statements,
    Expression,
    OptionalExpression,
}

use Holds::{Expression, OptionalExpression, Statements};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("func").verify(function);
    hooks.op("global").verify(|op| initializer(op, op.type_attr("type")));
    hooks.op("local").verify(|op| {
        region_argument(op, 0, Some(op.result_type(0)), "the local variable type")?;
        initializer(op, Some(op.result_type(0)))
    });
    hooks.op("expr").verify(|op| regions(op, &[OptionalExpression]));
    hooks.op("block").verify(|op| regions(op, &[Statements]));
    hooks.op("require").verify(|op| {
        let is_local = op
            .body
            .defining_op(op.operand(0))
            .is_some_and(|it| it.is("clift.local") || it.has(Trait::Unknown));
        ensure(op, is_local, "operand must be defined by clift.local.")
    });
    hooks.op("return").verify(return_statement);
    hooks.op("if").verify(|op| conditional(op, &[Expression, Statements], 0));
    hooks
        .op("while")
        .verify(|op| loop_labels(op).and(conditional(op, &[Expression, Statements], 0)));
    hooks
        .op("do_while")
        .verify(|op| loop_labels(op).and(conditional(op, &[Statements, Expression], 1)));
    hooks.op("for").verify(for_loop);
    hooks.op("switch").verify(switch);
}

fn region_name(op: OpRef<'_>, index: usize) -> &str {
    op.spec.regions.get(index).or(op.spec.regions.last()).map_or("", |slot| &slot.name)
}

/// The last of `kinds` stands for all further regions.
fn regions(op: OpRef<'_>, kinds: &[Holds]) -> Checked {
    for (index, &region) in op.regions().iter().enumerate() {
        let kind = kinds[index.min(kinds.len() - 1)];
        let (tag, description) = match kind {
            Statements => ("statement", "Region containing statements"),
            Expression => ("expression", "Region representing an expression"),
            OptionalExpression => ("expression", "Optional region representing an expression"),
        };
        let fault = |cause: &str| {
            let name = region_name(op, index);
            op.error(format!(
                "region #{index} ('{name}') failed to verify constraint: {description}"
            ))
            .help(cause)
        };
        let Some(block) = op.body.entry_block(region) else {
            if kind == Expression {
                return Err(fault("the region is empty"));
            }
            continue;
        };
        if op.body.next_block(block).is_some() {
            return Err(fault("the region has more than one block"));
        }
        let mut inside = op.body.ops(block).map(|inner| op.body.op(inner));
        if let Some(stray) =
            inside.find(|inner| !inner.has(Trait::Unknown) && !inner.spec.has_tag(tag))
        {
            return Err(fault(&format!("'{}' is no {tag}", stray.name())));
        }
        let yields = |last: OpRef<'_>| last.is("clift.yield") || last.has(Trait::Unknown);
        if kind != Statements && !op.region_terminator(index).is_some_and(yields) {
            return Err(fault("the region must end in 'clift.yield'"));
        }
    }
    Ok(())
}

/// The type that an expression region yields, if it yields one that is understood.
fn yielded(op: OpRef<'_>, region: usize) -> Option<&Type> {
    let last = op.region_terminator(region).filter(|last| last.is("clift.yield"))?;
    Some(op.body.ty(*last.operands().first()?)).filter(|ty| !ty.has_opaque())
}

fn function(op: OpRef<'_>) -> Checked {
    regions(op, &[Statements])?;
    let ty = op.type_attr("function_type").filter(|ty| !ty.has_opaque());
    let Some(ty) = ty.and_then(|ty| shape::defined(ty, DefinedKind::Function)) else {
        return Ok(());
    };
    let count = ty.type_count();
    for (name, what, count) in [("arg_attrs", "argument", count), ("res_attrs", "result", 1)] {
        let fits =
            |list: &[Attr]| list.len() == count && list.iter().all(|item| item.as_dict().is_some());
        let holds = op.attr(name).is_none_or(|list| list.as_array().is_some_and(fits));
        require!(
            op,
            holds,
            "expects '{name}' to hold a dictionary for each function {what}, of which there are {count}"
        );
    }
    if op.entry_block(0).is_none() {
        return Ok(());
    }
    let arguments = op.region_arguments(0);
    require!(
        op,
        arguments.len() == count,
        "entry block must have {count} arguments to match function signature"
    );
    for (index, (&argument, wanted)) in arguments.iter().zip(ty.types()).enumerate() {
        let found = op.body.ty(argument);
        require!(
            op,
            found == wanted || found.has_opaque(),
            "type of entry block argument #{index}('{found}') must match the type of the corresponding \
             argument in function signature('{wanted}')"
        );
    }
    Ok(())
}

fn initializer(op: OpRef<'_>, variable: Option<&Type>) -> Checked {
    regions(op, &[OptionalExpression])?;
    let fits = yielded(op, 0)
        .zip(variable)
        .is_none_or(|(value, ty)| ty.has_opaque() || equivalent(value, ty));
    ensure(op, fits, "initializer type must match the variable type")
}

fn return_statement(op: OpRef<'_>) -> Checked {
    regions(op, &[OptionalExpression])?;
    let value = yielded(op, 0);
    if let Some(Err(rule)) = value.map(check_return_type) {
        return ensure(op, false, format_args!("type {rule}"));
    }
    let function = op.ancestors().find(|outer| outer.is("clift.func"));
    let ty =
        function.and_then(|function| shape::callee(function.type_attr("function_type")?)?.base());
    let Some(wanted) = ty.filter(|ty| !ty.has_opaque()) else { return Ok(()) };
    match (shape::is_void(wanted), op.entry_block(0)) {
        (true, Some(_)) => {
            ensure(op, false, "cannot return expression in function returning void.")
        }
        (false, None) => ensure(op, false, "must return a value in function not returning void."),
        _ => ensure(
            op,
            value.is_none_or(|value| equivalent(value, wanted)),
            "type does not match the function return type",
        ),
    }
}

fn conditional(op: OpRef<'_>, kinds: &[Holds], condition: usize) -> Checked {
    regions(op, kinds)?;
    ensure(
        op,
        yielded(op, condition).is_none_or(shape::is_scalar),
        "condition requires a scalar type.",
    )
}

fn loop_labels(op: OpRef<'_>) -> Checked {
    let mask = super::labels::mask(op).filter(|mask| *mask < 4);
    let fits = mask.is_some_and(|mask| mask.count_ones() as usize == op.operands().len());
    ensure(op, fits, "must have one label operand for each bit of its 'label_mask'.")
}

fn region_argument(op: OpRef<'_>, region: usize, variable: Option<&Type>, wanted: &str) -> Checked {
    let name = region_name(op, region);
    match op.region_arguments(region) {
        [] => Ok(()),
        &[argument] => {
            let ty = op.body.ty(argument);
            let fits = ty.has_opaque()
                || variable.is_some_and(|variable| variable == ty || variable.has_opaque());
            ensure(op, fits, format_args!("{name} region argument type must match {wanted}."))
        }
        _ => ensure(op, false, format_args!("{name} region may have no more than one argument.")),
    }
}

fn for_loop(op: OpRef<'_>) -> Checked {
    loop_labels(op)?;
    conditional(op, &[Statements, OptionalExpression, OptionalExpression, Statements], 1)?;
    let mut variable = None;
    if let Some(block) = op.entry_block(0) {
        if op.body.ops(block).any(|inner| op.body.op(inner).has(Trait::Unknown)) {
            return Ok(());
        }
        let only = op.region_terminator(0).filter(|last| op.body.first_op(block) == Some(last.id));
        let only = only.filter(|only| only.is("clift.expr") || only.is("clift.local"));
        let message = "initializer region must be empty or contain exactly one expression statement or \
                       local variable declaration.";
        ensure(op, only.is_some(), message)?;
        variable = only.and_then(|only| only.results().first()).map(|&local| op.body.ty(local));
    }
    let wanted = "the type of the local variable declaration contained in the init region";
    (1..4).try_for_each(|region| region_argument(op, region, variable, wanted))
}

fn switch(op: OpRef<'_>) -> Checked {
    regions(op, &[Expression, Statements])?;
    let is_integer = yielded(op, 0).is_none_or(|ty| shape::integer(ty).is_some());
    ensure(op, is_integer, "condition requires an integer type.")?;
    let values = op.ints("case_values");
    ensure(
        op,
        op.regions().len() == values.len() + 2,
        "must have a case value for each case region.",
    )?;
    let distinct: FxHashSet<&i64> = values.iter().collect();
    ensure(op, distinct.len() == values.len(), "case values must be unique.")
}
