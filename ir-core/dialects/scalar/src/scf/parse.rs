//! Reads the custom syntax of `scf` ops.

use super::bounds::FORALL_BOUNDS;
use crate::memref::mixed;
use ir::parse::{Argument, Delimiter, Operand, Parser, Tok};
use ir::{Attr, Checked, OpState, RegionId, Type};

/// A region whose terminator may be left out.
fn body(parser: &mut Parser<'_>, state: &OpState, arguments: &[Argument]) -> Checked<RegionId> {
    let region = parser.region(arguments)?;
    parser.ensure_terminator(region, state);
    Ok(region)
}

fn arrow_types(parser: &mut Parser<'_>) -> Checked<Vec<Type>> {
    parser.expect(Tok::Arrow)?;
    parser.result_types()
}

fn give_types<'t>(arguments: &mut [Argument], types: impl IntoIterator<Item = &'t Type>) {
    arguments.iter_mut().zip(types).for_each(|(argument, ty)| argument.ty = ty.clone());
}

fn induction_variables(parser: &mut Parser<'_>) -> Checked<Vec<Argument>> {
    let mut variables = parser.arguments(Delimiter::Paren, false)?;
    give_types(&mut variables, std::iter::repeat(&Type::index()));
    Ok(variables)
}

pub(super) fn execute_region(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    state.result_types = parser.optional_arrow_types()?.into();
    if parser.eat_keyword("no_inline") {
        state.attrs.set("no_inline", Attr::unit());
    }
    state.regions.push(parser.region(&[])?);
    parser.attr_dict(&mut state.attrs)
}

pub(super) fn for_loop(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    if parser.eat_keyword("unsigned") {
        state.attrs.set("unsignedCmp", Attr::unit());
    }
    let mut arguments = vec![parser.argument(false, false)?];
    parser.expect(Tok::Equal)?;
    let lower = parser.operand()?;
    parser.expect_keyword("to")?;
    let upper = parser.operand()?;
    parser.expect_keyword("step")?;
    let (step, mut inits, mut types) = (parser.operand()?, Vec::new(), Vec::new());
    if parser.eat_keyword("iter_args") {
        let (carried, operands) = parser.assignments()?;
        arguments.extend(carried);
        (inits, types) = (operands, arrow_types(parser)?);
    }
    if inits.len() != types.len() {
        return Err(parser.error(
            parser.name_span(),
            "mismatch in number of loop-carried values and defined values",
        ));
    }
    let ty = if parser.eat(Tok::Colon) { parser.ty()? } else { Type::index() };
    give_types(&mut arguments, std::iter::once(&ty).chain(&types));
    // As in MLIR, a fault in the body is met before one in the operands.
    let region = body(parser, state, &arguments)?;
    state.regions.push(region);
    parser.add_operands(state, &[lower, upper, step], &ty);
    parser.add_typed_operands(state, &inits, &types, parser.name_span())?;
    state.result_types = types.into();
    parser.attr_dict(&mut state.attrs)
}

pub(super) fn forall(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let mut arguments = induction_variables(parser)?;
    let (mut bounds, mut sizes) = ([0, 0, 1].map(|number| vec![number; arguments.len()]), [0; 4]);
    let is_normalized = parser.eat_keyword("in");
    for (part, keyword) in ["", "to", "step"].into_iter().enumerate() {
        match (is_normalized, part) {
            (true, 1) => {}
            (true, _) => continue,
            (false, 0) => parser.expect(Tok::Equal)?,
            (false, _) => parser.expect_keyword(keyword)?,
        }
        let (entries, operands) = mixed::parse(parser, Delimiter::Paren)?;
        parser.add_operands(state, &operands, &Type::index());
        (bounds[part], sizes[part]) = (entries, operands.len());
    }
    let start = parser.span();
    if parser.eat_keyword("shared_outs") {
        let ((mut shared, outputs), types) =
            (parser.assignments()?, parser.optional_arrow_types()?);
        parser.add_typed_operands(state, &outputs, &types, start)?;
        give_types(&mut shared, &types);
        arguments.extend(shared);
        (sizes[3], state.result_types) = (outputs.len(), types.into());
    }
    let region = body(parser, state, &arguments)?;
    state.regions.push(region);
    add_terminator_region(parser, region);
    parser.attr_dict(&mut state.attrs)?;
    for ((name, _), numbers) in FORALL_BOUNDS.into_iter().zip(bounds) {
        state.attrs.set(name, Attr::i64_array(&numbers));
    }
    state.set_segments(&sizes);
    Ok(())
}

/// An `scf.forall.in_parallel` that was left out has a region too.
fn add_terminator_region(parser: &mut Parser<'_>, region: RegionId) {
    let body = &mut parser.body;
    let Some(end) = body.last_block(region).and_then(|block| body.last_op(block)) else { return };
    if body.op(end).is("scf.forall.in_parallel") && body.op(end).regions().is_empty() {
        let (mut state, point) = (body.op(end).state(), body.point_after(end));
        state.regions.push(body.new_region());
        body.append_block(state.regions[0]);
        body.erase_op(end);
        let end = body.create_op(state);
        body.insert_op(end, point);
    }
}

pub(super) fn in_parallel(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let region = parser.region(&[])?;
    if parser.body.entry_block(region).is_none() {
        parser.body.append_block(region);
    }
    state.regions.push(region);
    parser.attr_dict(&mut state.attrs)
}

pub(super) fn if_op(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let condition = parser.operand()?;
    parser.add_operands(state, &[condition], &Type::i1());
    state.result_types = parser.optional_arrow_types()?.into();
    let chosen = body(parser, state, &[])?;
    let other = if parser.eat_keyword("else") {
        body(parser, state, &[])?
    } else {
        parser.body.new_region()
    };
    state.regions.extend([chosen, other]);
    parser.attr_dict(&mut state.attrs)
}

fn bound_list(parser: &mut Parser<'_>, state: &mut OpState, count: usize) -> Checked {
    let (start, operands): (_, Vec<Operand>) = (parser.span(), parser.operands(Delimiter::Paren)?);
    if operands.len() != count {
        return Err(parser.error(start, format!("expected {count} operands")));
    }
    parser.add_operands(state, &operands, &Type::index());
    Ok(())
}

pub(super) fn parallel(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let variables = induction_variables(parser)?;
    let rank = variables.len();
    parser.expect(Tok::Equal)?;
    bound_list(parser, state, rank)?;
    for keyword in ["to", "step"] {
        parser.expect_keyword(keyword)?;
        bound_list(parser, state, rank)?;
    }
    let inits =
        if parser.eat_keyword("init") { parser.operands(Delimiter::Paren)? } else { Vec::new() };
    let types = parser.optional_arrow_types()?;
    let region = body(parser, state, &variables)?;
    state.regions.push(region);
    state.set_segments(&[rank, rank, rank, inits.len()]);
    parser.attr_dict(&mut state.attrs)?;
    parser.add_typed_operands(state, &inits, &types, parser.name_span())?;
    state.result_types = types.into();
    Ok(())
}

pub(super) fn while_loop(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let (mut arguments, inits) =
        if parser.at(Tok::LParen) { parser.assignments()? } else { Default::default() };
    let (start, ty) = (parser.span(), parser.colon_type()?);
    let (inputs, results) =
        ty.as_function().ok_or_else(|| parser.error(start, "invalid kind of type specified"))?;
    if inputs.len() != inits.len() {
        let (wanted, found) = (inits.len(), inputs.len());
        let message =
            format!("expected as many input types as operands (expected {wanted} got {found})");
        return Err(parser.error(start, message));
    }
    state.result_types = results.into();
    parser.add_typed_operands(state, &inits, inputs, start)?;
    give_types(&mut arguments, inputs);
    state.regions.push(parser.region(&arguments)?);
    parser.expect_keyword("do")?;
    state.regions.push(parser.region(&[])?);
    parser.attr_dict_with_keyword(&mut state.attrs)
}

pub(super) fn index_switch(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let selector = parser.operand()?;
    parser.attr_dict(&mut state.attrs)?;
    if parser.eat(Tok::Arrow) {
        state.result_types = parser.types()?.into();
    }
    let mut cases = Vec::new();
    while parser.eat_keyword("case") {
        cases.push(parser.i64()?);
        state.regions.push(parser.region(&[])?);
    }
    parser.expect_keyword("default")?;
    let default = body(parser, state, &[])?;
    state.regions.insert(0, default);
    state.attrs.set("cases", Attr::i64_array(&cases));
    parser.add_operands(state, &[selector], &Type::index());
    Ok(())
}
