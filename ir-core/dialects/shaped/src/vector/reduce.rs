//! The syntax and verifiers of the ops that multiply and combine elements.

use super::DIALECT;
use super::shape::{Dim, dims, keeps_element, rank, vector_of, vector_or_scalar};
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::memref::slice::listed;
use ir::affine::AffineMap;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::spec::Hooks;
use ir::{Attr, Attrs, Checked, OpRef, OpState, Type, require};

const ITERATORS: [&str; 2] = ["parallel", "reduction"];
/// The attributes that stand before the operands of a contraction.
const LEADING: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("contract").parse(parse_contract).print(print_contract).verify(contract).predicates(
        |op| {
            require!(
                op,
                op.operand_type(0).element() == op.operand_type(1).element(),
                "failed to verify that lhs and rhs have same element type"
            );
            keeps_element(op, 2, "third operand acc")
        },
    );
    hooks.op("outerproduct").parse(parse_outer).print(print_outer).verify(outer).predicates(|op| {
        keeps_element(op, 0, "lhs operand")?;
        keeps_element(op, 1, "rhs operand")
    });
    hooks.op("reduction").predicates(|op| keeps_element(op, 0, "source operand")).verify(reduction);
    hooks
        .op("multi_reduction")
        .predicates(|op| keeps_element(op, 0, "source operand"))
        .verify(multi_reduction);
    hooks.op("scan").verify(scan);
}

pub(super) fn kind(op: OpRef<'_>) -> &'static str {
    op.enum_case("kind").unwrap_or("add")
}

fn can_combine(op: OpRef<'_>, element: &Type) -> bool {
    match kind(op) {
        "add" | "mul" => element.is_int_or_index() || element.is_float(),
        "minnumf" | "maxnumf" | "minimumf" | "maximumf" => element.is_float(),
        _ => element.is_int_or_index(),
    }
}

fn iterator(number: usize) -> Attr {
    DIALECT.make_attr("iterator_type", vec![Attr::i32(number as i32)])
}

/// For each iterator of a contraction, whether it is reduced.
fn reduced_iterators(op: OpRef<'_>) -> Vec<bool> {
    let items = op.attr("iterator_types").and_then(Attr::as_array).unwrap_or(&[]);
    let reduction = iterator(1);
    items.iter().map(|item| *item == reduction).collect()
}

fn parse_contract(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let start = parser.span();
    let Some(leading) = parser.attr()?.as_dict().cloned() else {
        return Err(parser.error(start, "invalid kind of attribute specified"));
    };
    let lhs = parser.operand()?;
    parser.expect(Tok::Comma)?;
    let rhs = parser.operand()?;
    parser.expect(Tok::Comma)?;
    let acc = parser.operand()?;
    if parser.at(Tok::Comma) {
        let message = "expected zero or exactly 2 vector mask operands";
        return Err(parser.error(parser.name_span(), message));
    }
    parser.attr_dict(&mut state.attrs)?;
    let (types_start, types) = (parser.span(), parser.colon_types()?);
    parser.expect_keyword("into")?;
    let result = parser.ty()?;
    let [lhs_type, rhs_type, ..] = &types[..] else {
        return Err(parser.error(types_start, "requires two types"));
    };
    for (operand, ty) in [(lhs, lhs_type), (rhs, rhs_type), (acc, &result)] {
        parser.add_operands(state, &[operand], ty);
    }
    state.result_types.push(result);
    state.attrs.extend(leading);
    let Some(words) = state.attrs.get("iterator_types").and_then(Attr::as_array) else {
        return Err(parser.error(start, "expected \"iterator_types\" array attribute"));
    };
    let read = |word: &Attr| {
        let number = ITERATORS.iter().position(|&it| word.as_str() == Some(it));
        number.map(iterator).ok_or_else(|| {
            let text = word.as_str().map_or_else(|| word.to_string(), str::to_owned);
            parser.error(start, format!("unexpected iterator_type ({text})"))
        })
    };
    let iterators = words.iter().map(read).collect::<Checked<_>>()?;
    state.attrs.set("iterator_types", Attr::array(iterators));
    Ok(())
}

fn print_contract(printer: &mut Printer<'_>, op: OpRef<'_>) {
    let word = |is_reduced| Attr::string(ITERATORS[usize::from(is_reduced)]);
    let words = Attr::array(reduced_iterators(op).into_iter().map(word).collect());
    let mut leading: Attrs = op.attrs().clone().with("iterator_types", words);
    leading.retain(|name, _| LEADING.contains(&name.as_str()));
    printer.write(" ");
    printer.attr(&Attr::dict(leading));
    printer.write(" ");
    printer.values(op.operands());
    printer.attr_dict(op.attrs(), &LEADING);
    printer.write(" : ");
    printer.value_types(&op.operands()[..2]);
    printer.write(" into ");
    printer.ty(op.result_type(0));
}

fn indexing_maps(op: OpRef<'_>) -> Option<[&AffineMap; 3]> {
    let maps = op.attr("indexing_maps")?.as_array()?.iter().map(Attr::as_affine_map);
    maps.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// For each iterator of a contraction, the dimension of an operand that it runs over.
fn extents(op: OpRef<'_>, map: &AffineMap, operand: usize) -> Vec<Option<Dim>> {
    let mut extents = vec![None; map.dims as usize];
    for (expr, dim) in map.results.iter().zip(dims(op.operand_type(operand))) {
        if let Some(extent) = expr.as_dim().and_then(|it| extents.get_mut(it as usize)) {
            *extent = Some(dim);
        }
    }
    extents
}

/// The extent of each iterator of a contraction.
pub(super) fn iteration_space(op: OpRef<'_>) -> Option<Vec<Dim>> {
    let maps = indexing_maps(op)?;
    let pairs = extents(op, maps[0], 0).into_iter().zip(extents(op, maps[1], 1));
    pairs.map(|(lhs, rhs)| rhs.or(lhs)).collect()
}

fn verify_map(op: OpRef<'_>, index: usize, map: &AffineMap, iterators: usize) -> Checked {
    let rank = dims(op.operand_type(index)).len();
    require!(op, map.symbols == 0, "expected indexing map {index} to have no symbols");
    require!(
        op,
        map.dims as usize == iterators,
        "expected indexing map {index} to have {iterators} number of inputs"
    );
    require!(
        op,
        map.results.len() == rank,
        "expected indexing map {index} to have {rank} number of outputs"
    );
    require!(
        op,
        map.is_projected_permutation(false),
        "expected indexing map {index} to be a projected permutation of its inputs"
    );
    Ok(())
}

fn contract(op: OpRef<'_>) -> Checked {
    let element = op.operand_type(0).element_or_self();
    require!(
        op,
        !element.is_integer() || element.is_signless(),
        "only supports signless integer types"
    );
    let Some(maps) = indexing_maps(op) else {
        return Err(op.error("expected an indexing map for each vector operand"));
    };
    let is_reduced = reduced_iterators(op);
    for (index, map) in maps.iter().enumerate() {
        verify_map(op, index, map, is_reduced.len())?;
    }
    let (lhs, rhs) = (extents(op, maps[0], 0), extents(op, maps[1], 1));
    let shared = |reduced: bool| -> Vec<(Dim, Dim)> {
        let iterators = (0..is_reduced.len()).filter(|&it| is_reduced[it] == reduced);
        iterators.filter_map(|it| lhs[it].zip(rhs[it])).collect()
    };
    let agree = |pairs: &[(Dim, Dim)]| pairs.iter().all(|(a, b)| a.size == b.size);
    let contracted = shared(true);
    require!(op, !contracted.is_empty(), "expected at least one contracting dimension pair");
    require!(op, agree(&contracted), "invalid contracting dimension map");
    require!(op, agree(&shared(false)), "invalid batch dimension map");
    let (acc, result) = (op.operand_type(2), op.result_type(0));
    let keeps_dims = (0..2).any(|operand| rank(op.operand_type(operand)) > contracted.len());
    require!(
        op,
        acc.is_vector() == keeps_dims && result.is_vector() == keeps_dims,
        "invalid accumulator/result vector shape"
    );
    if keeps_dims {
        let Some(space) = iteration_space(op) else {
            return Err(op.error("expected all dimensions to be either a LHS or a RHS dimension"));
        };
        let kept = maps[2].permute(&space).unwrap_or_default();
        let expected = result.with_shape(kept.iter().map(|dim| dim.size).collect());
        require!(
            op,
            *result == expected && *acc == expected,
            "invalid accumulator/result vector shape, expected: '{expected}'"
        );
    }
    require!(op, can_combine(op, result.element_or_self()), "unsupported contraction type");
    Ok(())
}

fn parse_outer(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let operands = parser.operands(Delimiter::None)?;
    parser.attr_dict(&mut state.attrs)?;
    let lhs = parser.colon_type()?;
    parser.expect(Tok::Comma)?;
    let rhs = parser.ty()?;
    if operands.len() < 2 {
        return Err(parser.error(parser.name_span(), "expected at least 2 operands"));
    }
    if !lhs.is_vector() {
        return Err(parser.error(parser.name_span(), "expected vector type for operand #1"));
    }
    let outer: Vec<Dim> = [&lhs, &rhs].iter().filter_map(|ty| dims(ty).first().copied()).collect();
    let result = vector_of(&outer, lhs.element_or_self());
    parser.add_operands(state, &operands[..1], &lhs);
    parser.add_operands(state, &operands[1..2], &rhs);
    parser.add_operands(state, &operands[2..], &result);
    state.result_types.push(result);
    Ok(())
}

fn print_outer(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.values(op.operands());
    if op.operands().len() > 2 {
        printer.attr_dict(op.attrs(), &[]);
    }
    printer.write(" : ");
    printer.value_types(&op.operands()[..2]);
}

fn outer(op: OpRef<'_>) -> Checked {
    let (lhs, rhs) = (dims(op.operand_type(0)), dims(op.operand_type(1)));
    let (ty, result) = (op.result_type(0), sizes(op.result_type(0)));
    let is_scaling = !op.operand_type(1).is_vector();
    require!(op, lhs.len() == 1, "expected 1-d vector for operand #1");
    require!(op, is_scaling || rhs.len() == 1, "expected 1-d vector for operand #2");
    require!(op, result.len() == 1 + rhs.len(), "expected {}-d vector result", 1 + rhs.len());
    for (number, (dim, &size)) in (1..).zip(lhs.iter().chain(&rhs).zip(result)) {
        require!(
            op,
            dim.size == size,
            "expected #{number} operand dim to match result dim #{number}"
        );
    }
    require!(
        op,
        is_scaling || !lhs[0].is_scalable || rhs[0].is_scalable,
        "expected either both or only #2 operand dim to be scalable"
    );
    require!(
        op,
        op.optional_value("acc").is_none_or(|acc| op.body.ty(acc) == ty),
        "expected operand #3 of same type as result type"
    );
    require!(op, can_combine(op, ty.element_or_self()), "unsupported outerproduct type");
    Ok(())
}

fn reduction(op: OpRef<'_>) -> Checked {
    let (rank, ty) = (rank(op.operand_type(0)), op.result_type(0));
    require!(op, rank <= 1, "unsupported reduction rank: {rank}");
    require!(
        op,
        can_combine(op, ty),
        "unsupported reduction type ''{ty}'' for kind '{}'",
        kind(op)
    );
    Ok(())
}

/// For each dimension of the source of a `vector.multi_reduction`, whether it is reduced.
pub(super) fn reduced_dims(op: OpRef<'_>) -> Vec<bool> {
    listed(rank(op.operand_type(0)), op.ints("reduction_dims"))
}

fn multi_reduction(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let pairs = dims(source).into_iter().zip(reduced_dims(op));
    let kept: Vec<Dim> = pairs.filter(|(_, is_reduced)| !is_reduced).map(|(dim, _)| dim).collect();
    require!(
        op,
        *result == vector_or_scalar(&kept, source.element_or_self()),
        "destination type '{result}' is incompatible with source type '{source}'"
    );
    Ok(())
}

fn scan(op: OpRef<'_>) -> Checked {
    let (source, initial) = (sizes(op.operand_type(0)), sizes(op.operand_type(1)));
    let (dim, rank) = (op.int("reduction_dim").unwrap_or(0), source.len());
    require!(op, dim < rank as i64, "reduction dimension {dim} has to be less than {rank}");
    require!(
        op,
        initial.len() + 1 == rank,
        "initial value rank {} has to be equal to {}",
        initial.len(),
        rank - 1
    );
    let others = (0..).zip(source).filter(|&(at, _)| at != dim).map(|(_, size)| size);
    require!(op, others.eq(initial), "incompatible input/initial value shapes");
    let element = op.result_type(0).element_or_self();
    require!(
        op,
        can_combine(op, element),
        "unsupported reduction type '{element}' for kind '{}'",
        kind(op)
    );
    Ok(())
}
