//! The custom syntax of the ops without regions, and the parts that all affine ops share.

use super::view::map_attr;
use crate::memref::prefetch;
use crate::syntax::{attr_of_kind, ranked_memref_type, type_of_kind};
use ir::affine::{AffineExpr, AffineId, AffineMap};
use ir::parse::{Delimiter, Operand, Parser, Tok};
use ir::print::Printer;
use ir::{Attr, Checked, Hooks, OpRef, OpState, Type, ValueId};
use std::fmt;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Mapped").print(print_mapped);
    hooks.op("apply").parse(parse_apply);
    hooks.op("Extreme").parse(parse_extreme);
    hooks
        .op("Read")
        .parse(|p, state| parse_access(p, state, None))
        .print(|p, op| print_access(p, op, 0));
    hooks.op("Write").parse(parse_store).print(|p, op| print_access(p, op, 1));
    hooks.op("prefetch").parse(parse_prefetch).print(print_prefetch);
    hooks.op("dma_start").parse(parse_dma_start).print(|p, op| print_dma(p, op, &DMA_MAPS));
    hooks.op("dma_wait").parse(parse_dma_wait).print(|p, op| print_dma(p, op, &DMA_MAPS[2..]));
    hooks.op("dma_start").fits_syntax(|op| counts_in_indices(op, DMA_MAPS.len()));
    hooks.op("dma_wait").fits_syntax(|op| counts_in_indices(op, 1));
}

/// The maps of `affine.dma_start`, in the order of its operands. `affine.dma_wait` has the last.
pub(super) const DMA_MAPS: [&str; 3] = ["src_map", "dst_map", "tag_map"];

/// `(%dims)[%symbols]`; gives the number of each.
pub(super) fn parse_inputs(p: &mut Parser<'_>, state: &mut OpState) -> Checked<(usize, usize)> {
    let dims = p.operands(Delimiter::Paren)?;
    let symbols = if p.at(Tok::LSquare) { p.operands(Delimiter::Square)? } else { Vec::new() };
    p.add_operands(state, &dims, &Type::index());
    p.add_operands(state, &symbols, &Type::index());
    Ok((dims.len(), symbols.len()))
}

pub(super) fn print_inputs(p: &mut Printer<'_>, operands: &[ValueId], dims: u32) {
    let (dims, symbols) = operands.split_at(operands.len().min(dims as usize));
    p.write("(");
    p.values(dims);
    p.write(")");
    if !symbols.is_empty() {
        p.write("[");
        p.values(symbols);
        p.write("]");
    }
}

struct Output<'p, 'a>(&'p mut Printer<'a>);

impl fmt::Write for Output<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text);
        Ok(())
    }
}

/// `%i + 1, symbol(%n)`
pub(super) fn print_expressions(
    p: &mut Printer<'_>,
    results: &[AffineExpr],
    dims: u32,
    operands: &[ValueId],
) {
    p.list(results, |p, expr| {
        // Writing to the printer cannot fail.
        let _ = expr.write_with(&mut Output(p), &mut |Output(p), id| {
            let is_symbol = matches!(id, AffineId::Symbol(_));
            p.write(if is_symbol { "symbol(" } else { "" });
            p.values(operands.get(id.operand_index(dims)).map_or(&[], std::slice::from_ref));
            p.write(if is_symbol { ")" } else { "" });
            Ok(())
        });
    });
}

/// Gives the counts of dimensions and symbols that were written, and the map.
fn parse_mapped(p: &mut Parser<'_>, state: &mut OpState) -> Checked<((usize, usize), Attr)> {
    let map = attr_of_kind(p, None, |attr| attr.as_affine_map().is_some())?;
    let counts = parse_inputs(p, state)?;
    p.attr_dict(&mut state.attrs)?;
    state.attrs.set("map", map.clone());
    Ok((counts, map))
}

fn parse_apply(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let (counts, map) = parse_mapped(p, state)?;
    let Some(map) = map.as_affine_map() else { return Ok(()) };
    if counts != (map.dims as usize, map.symbols as usize) {
        let error = p.error(p.name_span(), "dimension or symbol index mismatch");
        return Err(error.help(inputs_needed(map.dims, map.symbols, counts)));
    }
    state.result_types.extend(map.results.iter().map(|_| Type::index()));
    Ok(())
}

pub(super) fn inputs_needed(dims: u32, symbols: u32, found: (usize, usize)) -> String {
    format!(
        "it takes {dims} in '(...)' and {symbols} in '[...]', but is given {} and {}",
        found.0, found.1
    )
}

fn parse_extreme(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    state.result_types.push(Type::index());
    parse_mapped(p, state).map(drop)
}

fn print_mapped(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.write(" ");
    op.attr("map").into_iter().for_each(|map| p.attr(map));
    print_inputs(p, op.operands(), map_attr(op, "map").dims);
    p.attr_dict(op.attrs(), &["map"]);
}

/// `%buffer[%i + 1]`, whose operands wait for the buffer's type.
struct Subscripted {
    memref: Operand,
    map: AffineMap,
    indices: Vec<Operand>,
}

impl Subscripted {
    fn parse(p: &mut Parser<'_>) -> Checked<Self> {
        let memref = p.operand()?;
        let (map, indices) = p.affine_map_of_operands(Delimiter::Square)?;
        Ok(Self { memref, map, indices })
    }

    fn add_to(self, p: &mut Parser<'_>, state: &mut OpState, name: &str, ty: &Type) {
        p.add_operands(state, &[self.memref], ty);
        p.add_operands(state, &self.indices, &Type::index());
        state.attrs.set(name, Attr::affine_map(self.map));
    }
}

/// Prints the buffer and subscripts at the start of `operands`, and gives the operands after them.
fn print_subscripted<'a>(
    p: &mut Printer<'_>,
    map: &AffineMap,
    operands: &'a [ValueId],
) -> &'a [ValueId] {
    let Some((&memref, rest)) = operands.split_first() else { return operands };
    p.value(memref);
    p.write("[");
    print_expressions(p, &map.results, map.dims, rest);
    p.write("]");
    rest.get(map.inputs()..).unwrap_or(&[])
}

fn parse_memref_type(p: &mut Parser<'_>) -> Checked<Type> {
    let colon = p.span();
    p.expect(Tok::Colon)?;
    ranked_memref_type(p, colon)
}

fn parse_store(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let stored = p.operand()?;
    p.expect(Tok::Comma)?;
    parse_access(p, state, Some(stored))
}

fn parse_access(p: &mut Parser<'_>, state: &mut OpState, stored: Option<Operand>) -> Checked {
    let place = Subscripted::parse(p)?;
    p.attr_dict(&mut state.attrs)?;
    let memref = parse_memref_type(p)?;
    let ty = match state.spec.name.starts_with("affine.vector") {
        true => {
            p.expect(Tok::Comma)?;
            type_of_kind(p, p.span(), "vector", Type::is_vector)?
        }
        false => memref.element_or_self().clone(),
    };
    match stored {
        Some(stored) => p.add_operands(state, &[stored], &ty),
        None => state.result_types.push(ty),
    }
    place.add_to(p, state, "map", &memref);
    Ok(())
}

fn print_access(p: &mut Printer<'_>, op: OpRef<'_>, memref: usize) {
    p.write(" ");
    if memref == 1 {
        p.value(op.operand(0));
        p.write(", ");
    }
    print_subscripted(p, map_attr(op, "map"), &op.operands()[memref..]);
    p.attr_dict(op.attrs(), &["map"]);
    p.write(" : ");
    p.ty(op.operand_type(memref));
    if op.name().starts_with("affine.vector") {
        p.write(", ");
        p.ty(if memref == 1 { op.operand_type(0) } else { op.result_type(0) });
    }
}

fn parse_prefetch(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let place = Subscripted::parse(p)?;
    prefetch::parse_hints(p, state)?;
    let ty = parse_memref_type(p)?;
    place.add_to(p, state, "map", &ty);
    Ok(())
}

fn print_prefetch(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.write(" ");
    print_subscripted(p, map_attr(op, "map"), op.operands());
    prefetch::print_hints(p, op, &["map"]);
}

fn parse_dma_start(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let mut places = Vec::new();
    for _ in DMA_MAPS {
        places.push(Subscripted::parse(p)?);
        p.expect(Tok::Comma)?;
    }
    let mut counts = vec![p.operand()?];
    if p.eat(Tok::Comma) {
        counts.extend(p.operands(Delimiter::None)?);
    }
    if !matches!(counts.len(), 1 | 3) {
        return Err(p.error(p.name_span(), "expected two stride related operands"));
    }
    let types = p.colon_types()?;
    if types.len() != DMA_MAPS.len() {
        return Err(p.error(p.name_span(), "expected three types"));
    }
    for ((place, name), ty) in places.into_iter().zip(DMA_MAPS).zip(&types) {
        place.add_to(p, state, name, ty);
    }
    p.add_operands(state, &counts, &Type::index());
    Ok(())
}

fn parse_dma_wait(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let tag = Subscripted::parse(p)?;
    p.expect(Tok::Comma)?;
    let count = p.operand()?;
    let ty = p.colon_type()?;
    tag.add_to(p, state, "tag_map", &ty);
    p.add_operands(state, &[count], &Type::index());
    if ty.is_memref() {
        Ok(())
    } else {
        Err(p.error(p.name_span(), "expected tag to be of memref type"))
    }
}

/// The syntax states the types of the buffers alone, and the verifier leaves the counts' types open.
fn counts_in_indices(op: OpRef<'_>, buffers: usize) -> bool {
    op.operand_types().iter().filter(|ty| !ty.is_index()).count() <= buffers
}

fn print_dma(p: &mut Printer<'_>, op: OpRef<'_>, maps: &[&str]) {
    let (mut rest, mut buffers) = (op.operands(), Vec::new());
    p.write(" ");
    for name in maps {
        buffers.extend(rest.first());
        rest = print_subscripted(p, map_attr(op, name), rest);
        p.write(", ");
    }
    p.values(rest);
    p.write(" : ");
    p.value_types(&buffers);
}
