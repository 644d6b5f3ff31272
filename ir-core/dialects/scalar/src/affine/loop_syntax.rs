//! The custom syntax of `affine.for`, `affine.if` and `affine.parallel`.

use super::applied::Inputs;
use super::syntax::{inputs_needed, parse_inputs, print_expressions, print_inputs};
use super::view::map_attr;
use super::{Applied, For, Parallel, condition};
use crate::syntax::{attr_of_kind, print_assignments, print_results};
use ir::affine::AffineMap;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::{Printer, RegionStyle};
use ir::spec::OPERAND_SEGMENTS;
use ir::{Attr, Attrs, Checked, FxHashMap, Hooks, OpRef, OpState, Type, ValueId};
use std::cell::RefCell;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("for").parse(parse_for).print(print_for);
    hooks.op("if").parse(parse_if).print(print_if);
    hooks.op("parallel").parse(parse_parallel).print(print_parallel);
}

/// Reads the operands of a map or set, which is `what` in messages.
fn parse_matching_inputs(
    p: &mut Parser<'_>,
    state: &mut OpState,
    what: &str,
    dims: u32,
    symbols: u32,
) -> Checked {
    let found = parse_inputs(p, state)?;
    let kind = match found {
        (count, _) if count != dims as usize => "dim",
        (_, count) if count != symbols as usize => "symbol",
        _ => return Ok(()),
    };
    let message = format!("{kind} operand count and {what} {kind} count must match");
    Err(p.error(p.name_span(), message).help(inputs_needed(dims, symbols, found)))
}

enum Bound {
    Constant(i64),
    Map(Attr),
}

impl Bound {
    fn into_map(self) -> Attr {
        match self {
            Bound::Constant(constant) => Attr::affine_map(AffineMap::constant(constant)),
            Bound::Map(map) => map,
        }
    }
}

/// The bound's operands are added to the op.
fn parse_bound(
    p: &mut Parser<'_>,
    state: &mut OpState,
    side: &str,
    prefix: &str,
) -> Checked<Bound> {
    let has_prefix = p.eat_keyword(prefix);
    if p.at(Tok::Percent) {
        let operands = p.operands(Delimiter::None)?;
        if operands.len() > 1 {
            return Err(p.error(p.name_span(), "expected only one loop bound operand"));
        }
        p.add_operands(state, &operands, &Type::index());
        return Ok(Bound::Map(Attr::affine_map(AffineMap::symbol_identity())));
    }
    if let Ok(constant) = p.spelling().parse() {
        p.bump();
        return Ok(Bound::Constant(constant));
    }
    let span = p.span();
    let bound = p.attr_of(Some(&Type::index()))?;
    if let Some(constant) = bound.as_i64() {
        return Ok(Bound::Constant(constant));
    }
    let Some(map) = bound.as_affine_map() else {
        return Err(
            p.error(p.name_span(), "expected valid affine map representation for loop bounds")
        );
    };
    parse_matching_inputs(p, state, "affine map", map.dims, map.symbols)?;
    if map.results.len() > 1 && !has_prefix {
        let message = format!(
            "{side} loop bound affine map with multiple results requires '{prefix}' prefix"
        );
        return Err(p.error(span, message));
    }
    Ok(Bound::Map(bound))
}

fn parse_step(p: &mut Parser<'_>) -> Checked<i64> {
    if let Ok(step @ 0..) = p.spelling().parse() {
        p.bump();
        return Ok(step);
    }
    let span = p.span();
    let step = attr_of_kind(p, Some(&Type::index()), |attr| attr.as_int().is_some())?;
    let message = "expected step to be representable as a positive signed integer";
    step.as_i64().filter(|&step| step >= 0).ok_or_else(|| p.error(span, message))
}

fn parse_for(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let mut arguments = vec![p.argument(false, false)?];
    arguments[0].ty = Type::index();
    p.expect(Tok::Equal)?;
    let lower = parse_bound(p, state, "lower", "max")?;
    let lower_count = state.operands.len();
    if !p.eat_keyword("to") {
        return Err(p.error(p.span(), "expected 'to' between bounds"));
    }
    let upper = parse_bound(p, state, "upper", "min")?;
    let upper_count = state.operands.len() - lower_count;
    let step = if p.eat_keyword("step") { parse_step(p)? } else { 1 };
    if p.eat_keyword("iter_args") {
        let (mut carried, inits) = p.assignments()?;
        p.expect(Tok::Arrow)?;
        let types = p.result_types()?;
        for ((argument, &init), ty) in carried.iter_mut().zip(&inits).zip(&types) {
            argument.ty = ty.clone();
            p.add_operands(state, &[init], ty);
        }
        if carried.len() != types.len() {
            let message = "mismatch between the number of loop-carried values and results";
            return Err(p.error(p.name_span(), message));
        }
        arguments.extend(carried);
        state.result_types.extend(types);
    }
    let region = p.region(&arguments)?;
    state.regions.push(region);
    p.ensure_terminator(region, state);
    p.attr_dict(&mut state.attrs)?;
    set_range(state, [lower, upper], step, [lower_count, upper_count, arguments.len() - 1]);
    Ok(())
}

/// Loops with the same constant range share their attributes, which cost more than the rest of them.
fn set_range(state: &mut OpState, bounds: [Bound; 2], step: i64, segments: [usize; 3]) {
    const MAX_KEPT: usize = 512;
    thread_local!(static KEPT: RefCell<FxHashMap<([i64; 3], usize), Attrs>> = RefCell::default());
    let key = match bounds {
        [Bound::Constant(lower), Bound::Constant(upper)] if state.attrs.is_empty() => {
            Some(([lower, upper, step], segments[2]))
        }
        _ => None,
    };
    if let Some(attrs) = key.and_then(|key| KEPT.with_borrow(|kept| kept.get(&key).cloned())) {
        state.attrs = attrs;
        return;
    }
    let [lower, upper] = bounds.map(Bound::into_map);
    state.set_segments(&segments);
    state.attrs.set("lowerBoundMap", lower);
    state.attrs.set("upperBoundMap", upper);
    state.attrs.set("step", Attr::index(step));
    let Some(key) = key else { return };
    KEPT.with_borrow_mut(|kept| {
        if kept.len() == MAX_KEPT {
            kept.clear();
        }
        kept.insert(key, state.attrs.clone());
    });
}

fn print_bound(p: &mut Printer<'_>, op: OpRef<'_>, name: &str, operands: &[ValueId], prefix: &str) {
    let map = map_attr(op, name);
    match (map.results.as_slice(), operands) {
        ([only], [])
            if map.inputs() == 0
                && let Some(constant) = only.as_constant() =>
        {
            return p.display(constant);
        }
        ([only], &[symbol]) if map.dims == 0 && only.as_symbol().is_some() => {
            return p.value(symbol);
        }
        ([_], _) => {}
        _ => p.write(prefix),
    }
    op.attr(name).into_iter().for_each(|map| p.attr(map));
    print_inputs(p, operands, map.dims);
}

fn print_for(p: &mut Printer<'_>, op: OpRef<'_>) {
    let counter = For(op);
    p.write(" ");
    p.argument(counter.induction_variable(), false, None);
    p.write(" = ");
    print_bound(p, op, "lowerBoundMap", op.operand_group(0), "max ");
    p.write(" to ");
    print_bound(p, op, "upperBoundMap", op.operand_group(1), "min ");
    if counter.step() != 1 {
        write!(p, " step {}", counter.step());
    }
    print_assignments(p, " iter_args(", counter.carried(), counter.inits());
    print_results(p, op);
    p.write(" ");
    p.region(op.region(0), RegionStyle::new(false, !op.results().is_empty()));
    p.attr_dict(op.attrs(), &["lowerBoundMap", "upperBoundMap", "step", OPERAND_SEGMENTS]);
}

fn parse_if(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let condition = attr_of_kind(p, None, |attr| attr.as_integer_set().is_some())?;
    if let Some(set) = condition.as_integer_set() {
        parse_matching_inputs(p, state, "integer set", set.dims, set.symbols)?;
    }
    state.result_types.extend(p.optional_arrow_types()?);
    for is_else in [false, true] {
        let is_written = !is_else || p.eat_keyword("else");
        let region = if is_written { p.region(&[])? } else { p.body.new_region() };
        state.regions.push(region);
        if is_written {
            p.ensure_terminator(region, state);
        }
    }
    p.attr_dict(&mut state.attrs)?;
    state.attrs.set("condition", condition);
    Ok(())
}

fn print_if(p: &mut Printer<'_>, op: OpRef<'_>) {
    let style = RegionStyle::new(false, !op.results().is_empty());
    p.write(" ");
    op.attr("condition").into_iter().for_each(|set| p.attr(set));
    print_inputs(p, op.operands(), condition(op).map_or(0, |set| set.dims));
    p.optional_arrow_types(&op.result_types());
    p.write(" ");
    p.region(op.region(0), style);
    if op.entry_block(1).is_some() {
        p.write(" else ");
        p.region(op.region(1), style);
    }
    p.attr_dict(op.attrs(), &["condition"]);
}

/// `(0, max(%i, 4))`, as the attributes `<side>BoundsMap` and `<side>BoundsGroups`.
fn parse_bound_groups(
    p: &mut Parser<'_>,
    state: &mut OpState,
    side: &str,
    prefix: &str,
) -> Checked {
    let (mut inputs, mut results) = (Inputs::default(), Vec::new());
    let sizes = p.list(Delimiter::Paren, |p| {
        let (map, operands) = match p.eat_keyword(prefix) {
            true => p.affine_map_of_operands(Delimiter::Paren)?,
            false => p.affine_expr_of_operands()?,
        };
        let operands =
            operands.into_iter().map(|operand| p.resolve(operand, &Type::index())).collect();
        let size = map.results.len() as i64;
        results.extend(inputs.merge(&Applied { map, operands }));
        Ok(size)
    })?;
    let bounds = inputs.finish(results);
    state.operands.extend(bounds.operands);
    state.attrs.set(format!("{side}BoundsMap"), Attr::affine_map(bounds.map));
    if let Some(groups) =
        Attr::dense_ints(Type::tensor(vec![sizes.len() as i64], Type::i32()), &sizes)
    {
        state.attrs.set(format!("{side}BoundsGroups"), groups);
    }
    Ok(())
}

fn parse_reduction(p: &mut Parser<'_>) -> Checked<Attr> {
    let span = p.span();
    let name = attr_of_kind(p, Some(&Type::none()), |attr| attr.as_str().is_some())?;
    let kinds = crate::arith::DIALECT.enumeration("AtomicRMWKind");
    match name.as_str().and_then(|name| kinds.value(name)) {
        Some(kind) => Ok(kinds.attr(kind)),
        None => Err(p.error(span, format!("invalid reduction value: {name}"))),
    }
}

fn parse_parallel(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let mut arguments = p.arguments(Delimiter::Paren, false)?;
    arguments.iter_mut().for_each(|argument| argument.ty = Type::index());
    p.expect(Tok::Equal)?;
    parse_bound_groups(p, state, "lower", "max")?;
    p.expect_keyword("to")?;
    parse_bound_groups(p, state, "upper", "min")?;
    let mut steps = vec![1; arguments.len()];
    if p.eat_keyword("step") {
        let constants = p.affine_map_of_operands(Delimiter::Paren)?.0.as_constants();
        steps =
            constants.ok_or_else(|| p.error(p.name_span(), "steps must be constant integers"))?;
    }
    state.attrs.set("steps", Attr::array(steps.into_iter().map(Attr::i64).collect()));
    let is_reducing = p.eat_keyword("reduce");
    let reductions =
        if is_reducing { p.list(Delimiter::Paren, parse_reduction)? } else { Vec::new() };
    state.attrs.set("reductions", Attr::array(reductions));
    state.result_types.extend(p.optional_arrow_types()?);
    let region = p.region(&arguments)?;
    state.regions.push(region);
    p.ensure_terminator(region, state);
    p.attr_dict(&mut state.attrs)
}

fn print_bound_group(p: &mut Printer<'_>, bound: &Applied, prefix: &str) {
    let is_single = bound.map.results.len() == 1;
    p.write(if is_single { "" } else { prefix });
    print_expressions(p, &bound.map.results, bound.map.dims, &bound.operands);
    p.write(if is_single { "" } else { ")" });
}

fn print_parallel(p: &mut Printer<'_>, op: OpRef<'_>) {
    let dimensions = Parallel(op).dimensions();
    p.write(" (");
    p.values(op.region_arguments(0));
    p.write(") = (");
    p.list(&dimensions, |p, (lower, ..)| print_bound_group(p, lower, "max("));
    p.write(") to (");
    p.list(&dimensions, |p, (_, upper, _)| print_bound_group(p, upper, "min("));
    p.write(")");
    if dimensions.iter().any(|&(.., step)| step != 1) {
        write!(p, " step ({})", ir::joined(Parallel(op).steps()));
    }
    let has_results = !op.results().is_empty();
    if has_results {
        p.write(" reduce (");
        p.list(Parallel(op).reductions(), |p, kind| p.string(kind));
        p.write(")");
        print_results(p, op);
    }
    p.write(" ");
    p.region(op.region(0), RegionStyle::new(false, has_results));
    let bounds = ["lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups"];
    p.attr_dict(op.attrs(), &[&bounds[..], &["reductions", "steps"]].concat());
}
