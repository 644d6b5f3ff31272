//! Loops whose ops have been given start times.

use crate::{generic_line, region_ops};
use ir::parse::{Parser, Tok};
use ir::print::{Printer, RegionStyle};
use ir::{Attr, Checked, Dialect, Hooks, OpRef, OpState, Trait, Type, ValueId, quoted, require};

pub(crate) static DIALECT: Dialect =
    Dialect::new("loopschedule", &[include_str!("ops.decl")], &[], bind);

const STAGE: &str = "loopschedule.pipeline.stage";

/// The `arith` ops that a condition may hold.
const COMBINATIONAL: [&str; 23] = [
    "addi",
    "andi",
    "bitcast",
    "cmpi",
    "constant",
    "divsi",
    "divui",
    "extsi",
    "extui",
    "index_cast",
    "maxsi",
    "maxui",
    "minsi",
    "minui",
    "muli",
    "ori",
    "select",
    "shli",
    "shrsi",
    "shrui",
    "subi",
    "trunci",
    "xori",
];

fn bind(hooks: &mut Hooks) {
    hooks.op("pipeline").parse(parse_pipeline).print(print_pipeline).verify(verify_pipeline);
    hooks.op("pipeline.stage").verify(verify_stage);
    hooks.op("register").verify(verify_register);
    hooks.op("terminator").verify(verify_terminator);
}

fn parse_pipeline(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    parser.expect_keyword("II")?;
    parser.expect(Tok::Equal)?;
    state.attrs.set("II", parser.attr()?);
    if parser.eat_keyword("trip_count") {
        parser.expect(Tok::Equal)?;
        state.attrs.set("tripCount", parser.attr()?);
    }
    parser.expect_keyword("iter_args")?;
    let (mut arguments, operands) = parser.assignments()?;
    let (start, ty) = (parser.span(), parser.colon_type()?);
    let Some((inputs, results)) = ty.as_function() else {
        return Err(parser.error(start, "expected a function type"));
    };
    parser.add_typed_operands(state, &operands, inputs, start)?;
    state.result_types.extend(results.iter().cloned());
    arguments.iter_mut().zip(inputs).for_each(|(argument, ty)| argument.ty = ty.clone());
    state.regions.push(parser.region(&arguments)?);
    parser.expect_keyword("do")?;
    state.regions.push(parser.region(&arguments)?);
    parser.attr_dict(&mut state.attrs)
}

fn print_pipeline(printer: &mut Printer<'_>, op: OpRef<'_>) {
    write!(printer, " II = {}", op.int("II").unwrap_or_default());
    if let Some(count) = op.int("tripCount") {
        write!(printer, " trip_count = {count}");
    }
    printer.write(" iter_args(");
    printer.list(op.region_arguments(1).iter().zip(op.operands()), |printer, (&name, &init)| {
        printer.value(name);
        printer.write(" = ");
        printer.value(init);
    });
    printer.write(") : ");
    printer.function_type(&op.operand_types(), &op.result_types());
    printer.write(" ");
    printer.region(op.region(0), RegionStyle::new(false, true));
    printer.write(" do ");
    printer.region(op.region(1), RegionStyle::new(false, true));
    printer.attr_dict(op.attrs(), &["II", "tripCount"]);
}

/// Ops whose text was not understood might be anything.
fn understood<'a>(op: OpRef<'a>, region: usize) -> impl Iterator<Item = OpRef<'a>> {
    region_ops(op, region).filter(|it| !it.foreign().is_some_and(|it| it.is_doubtful()))
}

fn verify_pipeline(op: OpRef<'_>) -> Checked {
    for region in 0..2 {
        let types = op.body.types(op.region_arguments(region));
        require!(op, types == op.operand_types(), "region arguments must match the 'iter_args'");
    }
    for inner in understood(op, 0).filter(|it| it.dialect_name() != "loopschedule") {
        let is_allowed =
            inner.name().strip_prefix("arith.").is_some_and(|it| COMBINATIONAL.contains(&it));
        require!(
            op,
            is_allowed,
            "condition must have a combinational body, found {}",
            generic_line(inner)
        );
    }
    if let Some(end) = op.region_terminator(0).filter(|end| !end.has(Trait::Unknown)) {
        let types = end.operand_types();
        require!(
            op,
            types.len() == 1,
            "condition must terminate with a single result, found {}",
            quoted(&types)
        );
        require!(
            op,
            types[0].is_int(1) || types[0].is_unknown(),
            "condition must terminate with an i1 result, found '{}'",
            types[0]
        );
    }
    require!(op, region_ops(op, 1).nth(1).is_some(), "stages must contain at least one stage");
    let mut previous = None;
    for inner in understood(op, 1) {
        require!(
            op,
            inner.is(STAGE) || inner.is("loopschedule.terminator"),
            "stages may only contain '{STAGE}' or 'loopschedule.terminator' ops, found {}",
            generic_line(inner)
        );
        let Some(start) = inner.attr("start").and_then(Attr::as_i64) else { continue };
        if let Some(previous) = previous.replace(start) {
            require!(
                inner,
                start > previous,
                "'start' must be after previous 'start' ({previous})"
            );
        }
    }
    Ok(())
}

fn verify_stage(op: OpRef<'_>) -> Checked {
    require!(op, op.int("start") >= Some(0), "'start' must be non-negative");
    Ok(())
}

fn verify_register(op: OpRef<'_>) -> Checked {
    let Some(stage) = op.parent().filter(|parent| parent.is(STAGE)) else { return Ok(()) };
    let (given, wanted) = (op.operand_types(), stage.result_types());
    require!(
        op,
        given == wanted,
        "operand types ({}) must match result types ({})",
        quoted(&given),
        quoted(&wanted)
    );
    Ok(())
}

fn verify_terminator(op: OpRef<'_>) -> Checked {
    let Some(pipeline) = op.parent().filter(|it| it.is("loopschedule.pipeline")) else {
        return Ok(());
    };
    let check = |slot: &str, values: &[ValueId], role: &str, wanted: Vec<Type>| {
        let given = op.body.types(values);
        require!(
            op,
            given == wanted,
            "'{slot}' types ({}) must match pipeline {role} types ({})",
            quoted(&given),
            quoted(&wanted)
        );
        let is_staged = |&value: &ValueId| {
            op.body.defining_op(value).is_some_and(|it| it.is(STAGE) || it.has(Trait::Unknown))
        };
        require!(op, values.iter().all(is_staged), "'{slot}' must be defined by a '{STAGE}'");
        Ok(())
    };
    check("iter_args", op.operand_group(0), "'iter_args'", pipeline.operand_types())?;
    check("results", op.operand_group(1), "result", pipeline.result_types())
}
