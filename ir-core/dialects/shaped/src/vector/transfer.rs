//! The syntax, verifiers and effects of `vector.transfer_read` and `vector.transfer_write`.

use super::memory::has_indices;
use super::shape::{Dim, bits, dims, rank, row_bits, vector_of};
use crate::destination;
use ir::affine::AffineMap;
use ir::effects::{Effect, EffectKind, Effects};
use ir::parse::{Delimiter, Operand, Parser, Tok};
use ir::print::Printer;
use ir::spec::{Hooks, OPERAND_SEGMENTS};
use ir::{Attr, Checked, OpRef, OpState, Span, Type, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Transfer").print(print).effects(effects);
    hooks.op("Transfer").speculatable(|op| op.type_of("base").is_tensor());
    hooks.op("transfer_read").parse(parse_read).verify(verify_read);
    hooks.op("transfer_write").parse(parse_write).verify(verify_write);
}

pub(super) fn is_read(op: OpRef<'_>) -> bool {
    op.is("vector.transfer_read")
}

pub(super) fn vector_type(op: OpRef<'_>) -> &Type {
    if is_read(op) { op.result_type(0) } else { op.operand_type(0) }
}

pub(super) fn permutation(op: OpRef<'_>) -> Option<&AffineMap> {
    op.attr("permutation_map")?.as_affine_map()
}

pub(super) fn in_bounds(op: OpRef<'_>) -> Vec<bool> {
    let flags = op.attr("in_bounds").and_then(Attr::as_array).unwrap_or(&[]);
    flags.iter().map(|flag| flag.as_bool() == Some(true)).collect()
}

/// A mask has the dimensions that are not broadcast, in the order that the base has them.
pub(super) fn mask_type(vector: &Type, map: &AffineMap) -> Type {
    let pairs = map.results.iter().zip(dims(vector));
    let mut kept: Vec<(u32, Dim)> =
        pairs.filter_map(|(expr, dim)| Some((expr.as_dim()?, dim))).collect();
    kept.sort_by_key(|&(position, _)| position);
    kept.dedup_by_key(|&mut (position, _)| position);
    let kept: Vec<Dim> = kept.into_iter().map(|(_, dim)| dim).collect();
    vector_of(if kept.is_empty() { &[Dim::UNIT] } else { &kept }, &Type::i1())
}

fn effects(op: OpRef<'_>) -> Option<Effects> {
    let kind = if is_read(op) { EffectKind::Read } else { EffectKind::Write };
    let base = *op.operands().get(usize::from(!is_read(op)))?;
    let touches_memory = !op.body.ty(base).is_tensor();
    Some(touches_memory.then_some(Effect { kind, on: Some(base) }).into_iter().collect())
}

/// What both ops end with: an optional mask, attributes and two types.
struct Ending {
    mask: Option<(Span, Operand)>,
    types_span: Span,
    base: Type,
    vector: Type,
    map: AffineMap,
}

impl Ending {
    fn parse(parser: &mut Parser<'_>, state: &mut OpState, is_read: bool) -> Checked<Ending> {
        let has_mask = parser.eat(Tok::Comma);
        let mask = if has_mask { Some((parser.span(), parser.operand()?)) } else { None };
        parser.attr_dict(&mut state.attrs)?;
        let (types_span, types) = (parser.span(), parser.colon_types()?);
        let fail = |message: &str| Err(parser.error(types_span, message));
        let Ok([first, second]) = <[Type; 2]>::try_from(types) else {
            return fail("requires two types");
        };
        let (base, vector) = if is_read { (first, second) } else { (second, first) };
        let is_storage = base.rank().is_some() && !base.is_vector();
        if !vector.is_vector() && (is_storage || !is_read) {
            return fail("requires vector type");
        }
        if !is_storage {
            return fail("requires memref or ranked tensor type");
        }
        let moved = rank(&vector).saturating_sub(rank(base.element_or_self()));
        let map = match state.attrs.get("permutation_map").map(Attr::as_affine_map) {
            Some(Some(map)) => map.clone(),
            Some(None) => return fail("expected permutation_map to be an affine map"),
            None if rank(&base) < moved => {
                return fail(
                    "expected a custom permutation_map when rank(source) != rank(destination)",
                );
            }
            None => AffineMap::minor_identity(rank(&base) as u32, moved as u32),
        };
        state.attrs.set("permutation_map", Attr::affine_map(map.clone()));
        if !state.attrs.contains("in_bounds") {
            state.attrs.set("in_bounds", Attr::array(vec![Attr::bool(false); map.results.len()]));
        }
        Ok(Ending { mask, types_span, base, vector, map })
    }

    /// Gives the number of operands added.
    fn add_mask(&self, parser: &mut Parser<'_>, state: &mut OpState) -> Checked<usize> {
        let Some((span, mask)) = self.mask else { return Ok(0) };
        if self.base.element_or_self().is_vector() {
            return Err(parser.error(span, "does not support masks with vector element type"));
        }
        if rank(&self.vector) != self.map.results.len() {
            let message =
                "expected the same rank for the vector and the results of the permutation map";
            return Err(parser.error(self.types_span, message));
        }
        parser.add_operands(state, &[mask], &mask_type(&self.vector, &self.map));
        Ok(1)
    }
}

fn parse_read(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let (base, indices) = (parser.operand()?, parser.operands(Delimiter::Square)?);
    parser.expect(Tok::Comma)?;
    let padding = parser.operand()?;
    let ending = Ending::parse(parser, state, true)?;
    parser.add_operands(state, &[base], &ending.base);
    parser.add_operands(state, &indices, &Type::index());
    parser.add_operands(state, &[padding], ending.base.element_or_self());
    let masks = ending.add_mask(parser, state)?;
    state.set_segments(&[1, indices.len(), 1, masks]);
    state.result_types.push(ending.vector);
    Ok(())
}

fn parse_write(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let vector = parser.operand()?;
    parser.expect(Tok::Comma)?;
    let (base, indices) = (parser.operand()?, parser.operands(Delimiter::Square)?);
    let ending = Ending::parse(parser, state, false)?;
    parser.add_operands(state, &[vector], &ending.vector);
    parser.add_operands(state, &[base], &ending.base);
    parser.add_operands(state, &indices, &Type::index());
    let masks = ending.add_mask(parser, state)?;
    state.set_segments(&[1, 1, indices.len(), masks]);
    if ending.base.is_tensor() {
        state.result_types.push(ending.base);
    }
    Ok(())
}

fn print(printer: &mut Printer<'_>, op: OpRef<'_>) {
    let (leading, rest) = op.operands().split_at(if is_read(op) { 1 } else { 2 });
    let (indices, trailing) = rest.split_at(op.group("indices").len());
    printer.write(" ");
    printer.values(leading);
    printer.write("[");
    printer.values(indices);
    printer.write(if trailing.is_empty() { "]" } else { "], " });
    printer.values(trailing);
    let mut elided = vec![OPERAND_SEGMENTS];
    if permutation(op).is_some_and(AffineMap::is_minor_identity) {
        elided.push("permutation_map");
    }
    if !in_bounds(op).contains(&true) {
        elided.push("in_bounds");
    }
    printer.attr_dict(op.attrs(), &elided);
    printer.write(" : ");
    let second = if is_read(op) { op.result_type(0) } else { op.operand_type(1) };
    printer.types([op.operand_type(0), second]);
}

fn verify_types(op: OpRef<'_>, map: &AffineMap) -> Checked {
    let (base, vector) = (op.type_of("base"), vector_type(op));
    let stored = base.element_or_self();
    require!(
        op,
        op.attr("masked").is_none(),
        "masked attribute has been removed. Use in_bounds instead."
    );
    require!(
        op,
        base.rank().is_some() && !base.is_vector(),
        "requires source to be a memref or ranked tensor type"
    );
    let (unit, what) = match stored.is_vector() {
        true => (row_bits(stored), "minor 1-D vector of the source"),
        false => (bits(stored), "source element type"),
    };
    require!(
        op,
        row_bits(vector).zip(unit).and_then(|(row, unit)| row.checked_rem(unit)).unwrap_or(0) == 0,
        "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the {what}"
    );
    require!(
        op,
        rank(stored) <= rank(vector),
        "requires source vector element and vector result ranks to match."
    );
    require!(
        op,
        map.results.len() == rank(vector) - rank(stored),
        "requires a permutation_map with result dims of the same rank as the vector type"
    );
    let mask = op.optional_value("mask").map(|mask| op.body.ty(mask));
    require!(
        op,
        mask.is_none() || !stored.is_vector(),
        "does not support masks with vector element type"
    );
    require!(op, map.symbols == 0, "requires permutation_map without symbols");
    require!(
        op,
        map.dims as usize == rank(base),
        "requires a permutation_map with input dims of the same rank as the source type"
    );
    if let Some(mask) = mask {
        let inferred = mask_type(vector, map);
        require!(
            op,
            *mask == inferred,
            "inferred mask type ('{inferred}') and mask operand type ('{mask}') don't match"
        );
    }
    let flags = in_bounds(op).len();
    require!(
        op,
        flags == map.results.len(),
        "expects the in_bounds attr of same rank as permutation_map results: {} vs inBounds of size: {flags}",
        Attr::affine_map(map.clone())
    );
    Ok(())
}

fn verify_permutation(op: OpRef<'_>, map: &AffineMap) -> Checked {
    let mut is_seen = vec![false; map.dims as usize];
    for expr in map.results.iter().filter(|expr| expr.as_constant() != Some(0)) {
        let Some(is_seen) = expr.as_dim().and_then(|dim| is_seen.get_mut(dim as usize)) else {
            return Err(op.error(
                "requires a projected permutation_map (at most one dim or the zero constant can appear in each result)",
            ));
        };
        require!(
            op,
            !std::mem::replace(is_seen, true),
            "requires a permutation_map that is a permutation (found one dim used more than once)"
        );
    }
    Ok(())
}

fn verify_read(op: OpRef<'_>) -> Checked {
    let Some(map) = permutation(op) else { return Ok(()) };
    has_indices(op, "indices")?;
    verify_types(op, map)?;
    let (stored, padding) = (op.type_of("base").element_or_self(), op.type_of("padding"));
    if stored.is_vector() {
        require!(op, stored == padding, "requires source element type and padding type to match.");
    } else {
        require!(
            op,
            !padding.is_shaped() && padding.as_complex().is_none(),
            "requires valid padding vector elemental type"
        );
        require!(
            op,
            stored == padding,
            "requires formal padding and source of the same elemental type"
        );
    }
    verify_permutation(op, map)
}

fn verify_write(op: OpRef<'_>) -> Checked {
    let Some(map) = permutation(op) else { return Ok(()) };
    has_indices(op, "indices")?;
    require!(
        op,
        map.results.iter().all(|expr| expr.as_constant() != Some(0)),
        "should not have broadcast dimensions"
    );
    verify_types(op, map)?;
    verify_permutation(op, map)?;
    destination::verify(op, 1..2)
}
