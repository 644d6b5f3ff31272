//! The loop nest that a structured op stands for.

use super::named::Named;
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::memref::slice::listed;
use ir::affine::AffineMap;
use ir::effects::{Effect, EffectKind, Effects};
use ir::{Attr, Attrs, OpRef, Type, ValueId};

/// Where generic form shows the maps of an op that has no attribute of its own for them.
pub(super) const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

pub struct Structure {
    /// For each operand, from the loop indices to its subscripts.
    pub maps: Vec<AffineMap>,
    /// For each loop, whether it is a reduction.
    pub reductions: Vec<bool>,
}

pub fn is_structured(op: OpRef<'_>) -> bool {
    op.spec.has_tag("structured") && op.dialect_name() == "linalg"
}

/// The operands that a structured op only reads, and those that it computes into.
pub fn inputs_and_outputs<'a>(op: OpRef<'a>) -> (&'a [ValueId], &'a [ValueId]) {
    op.operands().split_at(op.operand_group(0).len())
}

/// The sizes that a structured op loops over in an operand. A vector is one element.
pub fn operand_sizes(ty: &Type) -> &[i64] {
    if ty.is_vector() { &[] } else { sizes(ty) }
}

/// The type of the body's argument for an operand.
pub(super) fn argument_type(operand: &Type) -> Type {
    let is_container = !operand.is_vector() && operand.rank().is_some();
    if is_container { operand.element_or_self() } else { operand }.clone()
}

/// Whether it has a tensor operand and no memref.
pub(super) fn is_on_tensors(op: OpRef<'_>) -> bool {
    has_operand(op, Type::is_tensor) && !has_operand(op, Type::is_memref)
}

/// Whether it has a memref operand and no tensor.
pub fn is_on_buffers(op: OpRef<'_>) -> bool {
    has_operand(op, Type::is_memref) && !has_operand(op, Type::is_tensor)
}

fn has_operand(op: OpRef<'_>, test: fn(&Type) -> bool) -> bool {
    op.operands().iter().any(|&operand| test(op.body.ty(operand)))
}

pub(super) fn maps_attr(maps: &[AffineMap]) -> Attr {
    Attr::array(maps.iter().cloned().map(Attr::affine_map).collect())
}

/// The maps that a named op, or `linalg.elementwise` without one, has unless it names others.
pub(super) fn default_maps(
    named: Option<&Named>,
    operands: &[Type],
    attrs: &Attrs,
) -> Vec<AffineMap> {
    if let Some(named) = named.filter(|named| !named.is_pointwise()) {
        return named.maps(attrs);
    }
    let rank = operands.last().map_or(0, |output| operand_sizes(output).len()) as u32;
    let map = |operand: &Type| match named.is_some() && operand_sizes(operand).is_empty() {
        true => AffineMap::new(rank, 0, Vec::new()),
        false => AffineMap::identity(rank),
    };
    operands.iter().map(map).collect()
}

impl Structure {
    /// Of a structured op that has passed its declared checks. Only the verifier of its regions makes
    /// sure that the maps fit the operands.
    pub fn of(op: OpRef<'_>) -> Structure {
        let rank_of = |operand: Option<&ValueId>| {
            operand.map_or(0, |&it| operand_sizes(op.body.ty(it)).len())
        };
        let (input_rank, rank) = (rank_of(op.operands().first()), rank_of(op.operands().last()));
        let parallel = |maps| Structure { maps, reductions: vec![false; rank] };
        let from_input = |input| parallel(vec![input, AffineMap::identity(rank as u32)]);
        let named = op.interface::<Named>();
        let maps =
            || match op.attr("indexing_maps").filter(|_| op.spec.is_inherent("indexing_maps")) {
                Some(maps) => maps
                    .as_array()
                    .unwrap_or(&[])
                    .iter()
                    .filter_map(|it| it.as_affine_map().cloned())
                    .collect(),
                None => default_maps(named, &op.operand_types(), op.attrs()),
            };
        match op.name() {
            "linalg.generic" => {
                let iterators = op.attr("iterator_types").and_then(Attr::as_array).unwrap_or(&[]);
                Structure { maps: maps(), reductions: iterators.iter().map(is_reduction).collect() }
            }
            "linalg.contract" => {
                let maps: Vec<AffineMap> = maps();
                let unused = |output: &AffineMap| {
                    output.used_inputs()[..output.dims as usize]
                        .iter()
                        .map(|is_used| !is_used)
                        .collect()
                };
                Structure { reductions: maps.last().map(unused).unwrap_or_default(), maps }
            }
            "linalg.reduce" => {
                let (inputs, outputs) = inputs_and_outputs(op);
                let reductions = listed(input_rank, op.ints("dimensions"));
                let mut maps = vec![AffineMap::identity(input_rank as u32); inputs.len()];
                maps.extend(outputs.iter().map(|_| without(&reductions)));
                Structure { maps, reductions }
            }
            "linalg.broadcast" => from_input(without(&listed(rank, op.ints("dimensions")))),
            "linalg.transpose" => {
                let order = op.ints("permutation").iter().map(|&dim| dim as u32);
                from_input(AffineMap::projection(rank as u32, order).inverse_with_broadcast())
            }
            _ => match named.filter(|named| !named.is_pointwise()) {
                Some(named) => Structure { maps: maps(), reductions: named.reductions() },
                None => parallel(maps()),
            },
        }
    }

    /// For each loop, the operand and the dimension of it whose size is the loop's; `None` if some loop
    /// is no operand's plain subscript.
    pub fn loop_sources(&self) -> Option<Vec<(usize, usize)>> {
        let mut sources = vec![None; self.maps.first().map_or(0, |map| map.dims as usize)];
        for (operand, map) in self.maps.iter().enumerate() {
            for (position, subscript) in map.results.iter().enumerate() {
                if let Some(source) =
                    subscript.as_dim().and_then(|dim| sources.get_mut(dim as usize))
                {
                    source.get_or_insert((operand, position));
                }
            }
        }
        sources.into_iter().collect()
    }

    /// The attributes of the `linalg.generic` that has this structure.
    pub fn generic_attrs(&self) -> Attrs {
        let iterators =
            self.reductions.iter().map(|&is_reduction| iterator(is_reduction)).collect();
        Attrs::new()
            .with("indexing_maps", maps_attr(&self.maps))
            .with("iterator_types", Attr::array(iterators))
    }
}

/// The number of loops. Like [`loop_size`], it does not build the maps of a `linalg.generic`, which may
/// have many, since each `linalg.index` asks.
pub(super) fn loop_count(op: OpRef<'_>) -> usize {
    let listed =
        op.attr("iterator_types").and_then(Attr::as_array).filter(|_| op.is("linalg.generic"));
    listed.map_or_else(|| Structure::of(op).reductions.len(), <[Attr]>::len)
}

/// The size of the first dimension of an operand that loop number `dim` runs along.
pub(super) fn loop_size(op: OpRef<'_>, dim: u32) -> Option<i64> {
    let size = |(operand, map): (usize, &AffineMap)| {
        operand_sizes(op.operand_type(operand)).get(map.result_of_dim(dim)?).copied()
    };
    match op.attr("indexing_maps").and_then(Attr::as_array).filter(|_| op.is("linalg.generic")) {
        Some(maps) => maps.iter().filter_map(Attr::as_affine_map).enumerate().find_map(size),
        None => Structure::of(op).maps.iter().enumerate().find_map(size),
    }
}

pub(super) fn iterator(is_reduction: bool) -> Attr {
    super::DIALECT.make_attr("iterator_type", vec![Attr::i32(is_reduction.into())])
}

pub(super) fn is_reduction(iterator: &Attr) -> bool {
    iterator.instance().and_then(|it| it.params.first()?.as_i64()) == Some(1)
}

fn without(dropped: &[bool]) -> AffineMap {
    let dims = dropped.len() as u32;
    AffineMap::projection(dims, (0..dims).filter(|&dim| !dropped[dim as usize]))
}

pub(super) fn effects(op: OpRef<'_>) -> Option<Effects> {
    let (inputs, arguments) = (op.operand_group(0).len(), op.region_arguments(0));
    let mut effects = Effects::new();
    for (index, &operand) in
        op.operands().iter().enumerate().filter(|(_, it)| op.body.ty(**it).is_memref())
    {
        if index < inputs || arguments.get(index).is_none_or(|&argument| op.body.is_used(argument))
        {
            effects.push(Effect { kind: EffectKind::Read, on: Some(operand) });
        }
        if index >= inputs {
            effects.push(Effect { kind: EffectKind::Write, on: Some(operand) });
        }
    }
    Some(effects)
}
