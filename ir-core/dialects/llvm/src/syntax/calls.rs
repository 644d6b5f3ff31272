//! The syntax of calls and of their operand bundles.

use ir::parse::{Delimiter, Operand, Parser, Tok};
use ir::print::Printer;
use ir::spec::{Hooks, OPERAND_SEGMENTS};
use ir::{Attr, Checked, OpRef, OpState, Span, Type, ValueId};

use super::instructions::parse_typed_operands;
use super::{parse_case, print_case, print_other_attrs};
use crate::types;

const SHOWN: [&str; 10] = [
    "callee",
    "intrin",
    "CConv",
    "TailCallKind",
    "var_callee_type",
    "op_bundle_sizes",
    "op_bundle_tags",
    "arg_attrs",
    "res_attrs",
    OPERAND_SEGMENTS,
];

/// `["tag"(%a : i32), "other"()]`, if that is next. Gives the operands of all the bundles.
fn parse_bundles(p: &mut Parser, state: &mut OpState) -> Checked<Vec<ValueId>> {
    let (mut values, mut sizes) = (Vec::new(), Vec::new());
    if p.at(Tok::LSquare) {
        let tags = p.list(Delimiter::Square, |p| {
            let tag = p
                .optional_string()
                .ok_or_else(|| p.error(p.span(), "expect operand bundle tag"))?;
            let (operands, types) = parse_typed_operands(p)?;
            sizes.push(operands.len() as i32);
            values.extend(
                operands.into_iter().zip(&types).map(|(operand, ty)| p.resolve(operand, ty)),
            );
            Ok(Attr::string(&tag))
        })?;
        if !tags.is_empty() {
            state.attrs.set("op_bundle_tags", Attr::array(tags));
        }
    }
    state.attrs.set("op_bundle_sizes", Attr::i32_array(&sizes));
    Ok(values)
}

fn print_bundles(p: &mut Printer, op: OpRef) {
    let Some(tags @ [_, ..]) = op.attr("op_bundle_tags").and_then(Attr::as_array) else { return };
    let mut rest = op.group("op_bundle_operands");
    p.write(" [");
    p.list(tags.iter().zip(op.ints("op_bundle_sizes")), |p, (tag, &size)| {
        let (values, later) = rest.split_at_checked(size as usize).unwrap_or((rest, &[]));
        rest = later;
        p.attr(tag);
        p.write("(");
        if !values.is_empty() {
            p.values(values);
            p.write(" : ");
            p.value_types(values);
        }
        p.write(")");
    });
    p.write("]");
}

/// The operands of a call, with the pointer first if it is indirect.
struct Arguments {
    operands: Vec<Operand>,
    is_indirect: bool,
    span: Span,
}

/// `@callee(%a, %b)` or `%pointer(%a, %b)`.
fn parse_target(p: &mut Parser, state: &mut OpState) -> Checked<Arguments> {
    let span = p.span();
    let mut operands = Vec::from_iter(p.optional_operand()?);
    let is_indirect = !operands.is_empty();
    if !is_indirect {
        state.attrs.set("callee", p.symbol_ref()?);
    }
    operands.extend(p.operands(Delimiter::Paren)?);
    Ok(Arguments { operands, is_indirect, span })
}

fn print_target(p: &mut Printer, op: OpRef) {
    let mut operands = op.operand_group(0);
    p.write(" ");
    match (op.attr("callee").or(op.attr("intrin")), operands) {
        (Some(name), _) => p.attr(name),
        (None, [pointer, arguments @ ..]) => {
            p.value(*pointer);
            operands = arguments;
        }
        _ => {}
    }
    p.write("(");
    p.values(operands);
    p.write(")");
}

/// Reads from `vararg(...)` to the end, and adds the arguments. Gives the operands of the bundles.
fn parse_rest(p: &mut Parser, state: &mut OpState, arguments: Arguments) -> Checked<Vec<ValueId>> {
    if p.eat_keyword("vararg") {
        p.expect(Tok::LParen)?;
        state.attrs.set("var_callee_type", Attr::of_type(p.ty()?));
        p.expect(Tok::RParen)?;
    }
    let bundled = parse_bundles(p, state)?;
    p.attr_dict(&mut state.attrs)?;
    p.expect(Tok::Colon)?;
    let (span, mut inputs) = (p.span(), Vec::new());
    if arguments.is_indirect {
        inputs.push(p.ty()?);
        if !p.eat(Tok::Comma) {
            return Err(p.error(span, "expected indirect call to have 2 trailing types"));
        }
    }
    if !p.at(Tok::LParen) {
        return Err(p.error(span, "expected trailing function type"));
    }
    let signature = p.signature(false)?;
    match &signature.results[..] {
        [_, _, ..] => return Err(p.error(span, "expected function with 0 or 1 result")),
        [result] if types::is_void(result) => {
            return Err(p.error(span, "expected a non-void result type"));
        }
        _ => {}
    }
    inputs.extend(signature.inputs());
    signature.add_attrs_to(&mut state.attrs);
    state.result_types.extend(signature.results);
    p.add_typed_operands(state, &arguments.operands, &inputs, arguments.span)?;
    Ok(bundled)
}

fn print_rest(p: &mut Printer, op: OpRef) {
    if let Some(ty) = op.type_attr("var_callee_type") {
        p.write(" vararg(");
        p.ty(ty);
        p.write(")");
    }
    print_bundles(p, op);
    print_other_attrs(p, op, &SHOWN);
    p.write(" : ");
    let mut operands = op.operand_group(0);
    if let (None, [pointer, arguments @ ..]) = (op.attr("callee").or(op.attr("intrin")), operands) {
        p.ty(op.body.ty(*pointer));
        p.write(", ");
        operands = arguments;
    }
    let results: Vec<Type> = op.result_types();
    p.signature(op, None, (&op.body.types(operands), false, &results));
    if results.is_empty() {
        p.write(" -> ()");
    }
}

/// Appends the operands of the slots that follow the arguments.
fn add_groups(state: &mut OpState, groups: &[Vec<ValueId>]) {
    let sizes: Vec<usize> =
        [state.operands.len()].into_iter().chain(groups.iter().map(Vec::len)).collect();
    state.operands.extend(groups.iter().flatten().copied());
    state.set_segments(&sizes);
}

fn parse_call(p: &mut Parser, state: &mut OpState) -> Checked {
    parse_case(p, state, "CConv");
    parse_case(p, state, "TailCallKind");
    let arguments = parse_target(p, state)?;
    let bundled = parse_rest(p, state, arguments)?;
    add_groups(state, &[bundled]);
    Ok(())
}

fn print_call(p: &mut Printer, op: OpRef) {
    print_case(p, op, "CConv");
    print_case(p, op, "TailCallKind");
    print_target(p, op);
    print_rest(p, op);
}

fn parse_invoke(p: &mut Parser, state: &mut OpState) -> Checked {
    parse_case(p, state, "CConv");
    let arguments = parse_target(p, state)?;
    let mut groups = Vec::new();
    for keyword in ["to", "unwind"] {
        p.expect_keyword(keyword)?;
        let (block, operands) = p.successor_and_operands()?;
        state.successors.push(block);
        groups.push(operands);
    }
    groups.push(parse_rest(p, state, arguments)?);
    add_groups(state, &groups);
    Ok(())
}

fn print_invoke(p: &mut Printer, op: OpRef) {
    print_case(p, op, "CConv");
    print_target(p, op);
    for (index, keyword) in [" to ", " unwind "].into_iter().enumerate() {
        p.write(keyword);
        p.successor_and_operands(op.successors()[index], op.operand_group(index + 1));
    }
    print_rest(p, op);
}

fn parse_intrinsic_call(p: &mut Parser, state: &mut OpState) -> Checked {
    state.attrs.set("intrin", Attr::string(&p.string()?));
    let (span, operands) = (p.span(), p.operands(Delimiter::Paren)?);
    let bundled = parse_rest(p, state, Arguments { operands, is_indirect: false, span })?;
    add_groups(state, &[bundled]);
    Ok(())
}

fn parse_assume(p: &mut Parser, state: &mut OpState) -> Checked {
    let condition = p.operand()?;
    let bundled = parse_bundles(p, state)?;
    let ty = p.colon_type()?;
    p.add_operands(state, &[condition], &ty);
    state.operands.extend(bundled);
    p.attr_dict(&mut state.attrs)
}

fn print_assume(p: &mut Printer, op: OpRef) {
    p.write(" ");
    p.value(op.operand(0));
    print_bundles(p, op);
    let has_empty_tags = op.attr("op_bundle_tags").and_then(Attr::as_array) == Some(&[]);
    p.write(if has_empty_tags { "  : " } else { " : " });
    p.ty(op.operand_type(0));
    p.attr_dict(op.attrs(), &["op_bundle_sizes", "op_bundle_tags"]);
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("call").parse(parse_call).print(print_call);
    hooks.op("invoke").parse(parse_invoke).print(print_invoke);
    hooks.op("call_intrinsic").parse(parse_intrinsic_call).print(print_call);
    hooks.op("intr.assume").parse(parse_assume).print(print_assume);
}
