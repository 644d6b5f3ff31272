//! Reads the custom syntax of structured ops.

use super::named::{NAMED, Named};
use super::payload::Payload;
use super::structure::{self, MEMOIZED_MAPS, argument_type, default_maps, maps_attr};
use ir::parse::{Delimiter, Operand, Parser, Tok};
use ir::spec::Hooks;
use ir::{Attr, Attrs, Checked, Foreign, OpState, Rewriter, Span, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Named").parse(named);
    hooks.op("contract").parse(contract);
    hooks.op("elementwise").parse(elementwise);
    hooks.op("generic").parse(generic);
    hooks.op("map").parse(|parser, state| with_body(parser, state, None));
    hooks.op("reduce").parse(|parser, state| with_body(parser, state, Some("dimensions")));
    hooks.op("transpose").parse(|parser, state| rearranging(parser, state, "permutation"));
    hooks.op("broadcast").parse(|parser, state| rearranging(parser, state, "dimensions"));
    hooks.op("yield").parse(yield_op);
}

/// The types of the operands, as they are written.
struct Operands {
    types: Vec<Type>,
    inputs: usize,
}

impl Operands {
    fn segments(&self) -> [usize; 2] {
        [self.inputs, self.types.len() - self.inputs]
    }
}

/// `<{...}> {...} ins(%a : t) outs(%b : t)`, each part of which may be missing.
fn operands(parser: &mut Parser<'_>, state: &mut OpState) -> Checked<Operands> {
    if parser.eat(Tok::Less) {
        parser.attr_dict(&mut state.attrs)?;
        parser.expect(Tok::Greater)?;
    }
    parser.attr_dict(&mut state.attrs)?;
    let lists = [typed_list(parser, "ins")?, typed_list(parser, "outs")?];
    for (span, operands, types) in &lists {
        parser.add_typed_operands(state, operands, types, *span)?;
    }
    let [(_, _, inputs), (_, _, outputs)] = lists;
    Ok(Operands { inputs: inputs.len(), types: [inputs, outputs].concat() })
}

fn typed_list(parser: &mut Parser<'_>, keyword: &str) -> Checked<(Span, Vec<Operand>, Vec<Type>)> {
    if !parser.eat_keyword(keyword) {
        return Ok((parser.span(), Vec::new(), Vec::new()));
    }
    parser.expect(Tok::LParen)?;
    let list = (parser.span(), parser.operands(Delimiter::None)?, parser.colon_types()?);
    parser.expect(Tok::RParen)?;
    Ok(list)
}

/// Adds a body with an argument for each operand, which yields what `build` gives.
fn implicit_body(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    operands: &[Type],
    build: impl FnOnce(&mut Rewriter<'_>, &[ValueId]) -> Result<ValueId, String>,
) -> Result<(), String> {
    let mut rw = Rewriter::new(&mut parser.body, parser.registry);
    rw.origin = state.origin.clone();
    let (region, block) =
        rw.region_with_block(&operands.iter().map(argument_type).collect::<Vec<_>>());
    state.regions.push(region);
    rw.at_end(block);
    let arguments = rw.arguments(block).to_vec();
    let element = build(&mut rw, &arguments)?;
    rw.create("linalg.yield").operand(element).build();
    Ok(())
}

fn optional_maps(parser: &mut Parser<'_>, state: &mut OpState) -> Checked<bool> {
    if !parser.eat_keyword("indexing_maps") {
        return Ok(false);
    }
    parser.expect(Tok::Equal)?;
    let start = parser.span();
    let maps = parser.attr()?;
    match maps.as_array() {
        None => return Err(parser.error(start, "invalid kind of attribute specified")),
        Some(maps) if maps.iter().any(|map| map.as_affine_map().is_none()) => {
            return Err(
                parser.error(parser.span(), "element of indexing_maps array is not an affine_map")
            );
        }
        Some(_) => state.attrs.set("indexing_maps", maps),
    }
    Ok(true)
}

/// The operands, results and implicit body of a named op.
fn named_parts(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    payload: Payload,
) -> Checked<Vec<Type>> {
    let start = parser.span();
    let operands = operands(parser, state)?;
    parser.check_inherent_attrs(state.spec, &state.attrs, start)?;
    state.set_segments(&operands.segments());
    parser.attr_dict(&mut state.attrs)?;
    state.result_types = parser.optional_arrow_types()?.into();
    let (wanted, found) = (payload.arity(), operands.types.len());
    if wanted != found {
        let message = format!(
            "[parseNamedStructuredOpRegion] ods-gen generated region expects {wanted} args, got {found}"
        );
        return Err(parser.error(parser.span(), message));
    }
    let cast = state.attrs.get("cast").filter(|_| state.spec.is_inherent("cast"));
    let is_unsigned = cast.and_then(|cast| cast.instance()?.params.first()?.as_i64()) == Some(1);
    implicit_body(parser, state, &operands.types, |rw, arguments| {
        payload.build(rw, arguments, is_unsigned)
    })
    .map_err(|message| parser.error(start, message))?;
    Ok(operands.types)
}

fn named(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let mnemonic = state.spec.name.strip_prefix("linalg.");
    let named: &Named =
        NAMED.iter().find(|named| Some(named.name) == mnemonic).expect("each named op is listed");
    let has_own_maps = state.spec.is_inherent("indexing_maps");
    if has_own_maps {
        optional_maps(parser, state)?;
    }
    let types = named_parts(parser, state, named.payload)?;
    let slot = if has_own_maps { "indexing_maps" } else { MEMOIZED_MAPS };
    if !named.is_pointwise() && !state.attrs.contains(slot) {
        state.attrs.set(slot, maps_attr(&default_maps(Some(named), &types, &state.attrs)));
    }
    Ok(())
}

fn contract(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    if !optional_maps(parser, state)? {
        return Err(parser.error(parser.span(), "expected 'indexing_maps' attribute"));
    }
    named_parts(parser, state, Payload::MultiplyAdd).map(drop)
}

fn elementwise(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    parser.expect_keyword("kind")?;
    parser.expect(Tok::Equal)?;
    let kind = parser.attr()?;
    let Some(function) = function_of(&kind) else {
        return Err(parser.error(parser.span(), "expected ElementwiseKind attribute"));
    };
    state.attrs.set("kind", kind);
    optional_maps(parser, state)?;
    let types = named_parts(parser, state, Payload::Function(function))?;
    if !state.attrs.contains("indexing_maps") {
        state.attrs.set("indexing_maps", maps_attr(&default_maps(None, &types, &state.attrs)));
    }
    Ok(())
}

fn function_of(kind: &Attr) -> Option<&'static str> {
    let kind = kind.instance().filter(|kind| kind.name() == "linalg.elementwise_kind")?;
    super::DIALECT.enumeration("ElementwiseKind").keyword(kind.params.first()?.as_i64()? as u64)
}

fn generic(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let start = parser.span();
    let Some(attrs) = parser.attr()?.as_dict().cloned() else {
        return Err(parser.error(start, "invalid kind of attribute specified"));
    };
    state.attrs = attrs;
    let Some(written) = state.attrs.get("iterator_types").and_then(Attr::as_array) else {
        return Err(parser.error(start, "expected \"iterator_types\" array attribute"));
    };
    let iterator = |written: &Attr| match written.as_str() {
        Some(kind @ ("parallel" | "reduction")) => Ok(structure::iterator(kind == "reduction")),
        other => {
            let found = other.map_or(written.to_string(), str::to_owned);
            Err(parser.error(parser.span(), format!("unexpected iterator_type ({found})")))
        }
    };
    let iterators = written.iter().map(iterator).collect::<Checked<_>>()?;
    state.attrs.set("iterator_types", Attr::array(iterators));
    let operands = operands(parser, state)?;
    state.set_segments(&operands.segments());
    if parser.eat_keyword("attrs") {
        parser.expect(Tok::Equal)?;
        parser.attr_dict(&mut state.attrs)?;
    }
    state.regions.push(parser.region(&[])?);
    state.result_types = parser.optional_arrow_types()?.into();
    Ok(())
}

/// The operands, then `dims = [...]` and attributes. Each tensor output has a result.
fn destination_parts(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    dims: Option<&str>,
) -> Checked<Vec<Type>> {
    let operands = operands(parser, state)?;
    let outputs = operands.types[operands.inputs..].iter();
    state.result_types.extend(outputs.filter(|ty| ty.is_tensor() && ty.rank().is_some()).cloned());
    if let Some(name) = dims {
        parser.expect_keyword(name)?;
        parser.expect(Tok::Equal)?;
        state.attrs.set(name, Attr::i64_array(&parser.list(Delimiter::Square, Parser::i64)?));
    }
    parser.attr_dict(&mut state.attrs)?;
    Ok(operands.types)
}

fn rearranging(parser: &mut Parser<'_>, state: &mut OpState, dims: &str) -> Checked {
    let types = destination_parts(parser, state, Some(dims))?;
    implicit_body(parser, state, &types, |_, arguments| {
        arguments.first().copied().ok_or_else(|| "expected 2 operands, but found 0".into())
    })
    .map_err(|message| parser.error(parser.name_span(), message))
}

/// `linalg.map`, or with `dims` `linalg.reduce`. The body is written out, or as `{ arith.addf }`.
fn with_body(parser: &mut Parser<'_>, state: &mut OpState, dims: Option<&str>) -> Checked {
    let short = short_body(parser)?;
    let types = destination_parts(parser, state, dims)?;
    let Some((span, name, attrs)) = short else {
        let arguments = parser
            .list_in(Delimiter::Paren, " in argument list", |parser| parser.argument(true, true))?;
        state.regions.push(parser.region(&arguments)?);
        return Ok(());
    };
    let spec = parser.registry.op(name);
    parser.check_unregistered(name, parser.name_span());
    let foreign =
        spec.is_none().then(|| Box::new(Foreign { name: name.into(), ..Foreign::default() }));
    implicit_body(parser, state, &types, |rw, arguments| {
        let (&output, inputs) =
            arguments.split_last().ok_or("expected 1 or more operands, but found 0")?;
        let mut payload =
            OpState::new(spec.unwrap_or_else(ir::builtin::unknown_spec), rw.origin.clone());
        payload.operands.extend(dims.map(|_| output).into_iter().chain(inputs.iter().copied()));
        payload.result_types.push(rw.ty(output).clone());
        (payload.attrs, payload.foreign) = (attrs, foreign);
        let payload = rw.insert(payload);
        Ok(rw.op(payload).result(0))
    })
    .map_err(|message| parser.error(span, message))
}

fn short_body<'a>(parser: &mut Parser<'a>) -> Checked<Option<(Span, &'a str, Attrs)>> {
    if !parser.eat(Tok::LBrace) {
        return Ok(None);
    }
    let (span, name, mut attrs) = (parser.span(), parser.keyword()?, Attrs::new());
    parser.attr_dict(&mut attrs)?;
    parser.expect(Tok::RBrace)?;
    Ok(Some((span, name, attrs)))
}

fn yield_op(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let start = parser.span();
    let values = parser.operands(Delimiter::None)?;
    parser.attr_dict(&mut state.attrs)?;
    let types = if values.is_empty() { Vec::new() } else { parser.colon_types()? };
    parser.add_typed_operands(state, &values, &types, start)
}
