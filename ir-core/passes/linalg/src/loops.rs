//! `convert-linalg-to-loops` and its affine and parallel variants. Ops on tensors stay as they are.

use dialects_scalar::affine::{self, Applied, Role};
use dialects_scalar::memref::mixed::Mixed;
use dialects_scalar::{memref, scf};
use dialects_shaped::linalg::{
    Structure, inputs_and_outputs, is_on_buffers, is_structured, operand_sizes,
};
use dialects_shaped::tensor;
use ir::affine::AffineMap;
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::rewrite::{Greedy, Patterns};
use ir::{Attr, DYNAMIC, Mapping, OpId, Rewriter, Type, ValueId, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Loops {
    Sequential,
    Affine,
    /// `scf.parallel` for each run of loops that are not reductions.
    Parallel,
}

pub(crate) fn infos() -> [PassInfo; 3] {
    [
        PassInfo::new("convert-linalg-to-loops", "Lowers linalg ops on buffers to scf.for", |cx| {
            run(cx, Loops::Sequential)
        }),
        PassInfo::new(
            "convert-linalg-to-affine-loops",
            "Lowers linalg ops on buffers to affine.for",
            |cx| run(cx, Loops::Affine),
        ),
        PassInfo::new(
            "convert-linalg-to-parallel-loops",
            "Lowers linalg ops on buffers to scf.parallel, and their reductions to scf.for",
            |cx| run(cx, Loops::Parallel),
        ),
    ]
}

fn run(cx: &mut PassContext<'_>, loops: Loops) -> PassResult {
    let rewrite = |rw: &mut Rewriter<'_>, op: OpId| {
        let view = rw.op(op);
        if view.is("tensor.dim") {
            return tensor::measure_earlier(rw, op);
        } else if view.is("memref.dim") || view.is("affine.apply") {
            let spec = view.spec;
            return spec.hooks.patterns.iter().any(|pattern| pattern(rw, op));
        }
        is_structured(view) && is_on_buffers(view) && lower(rw, op, loops)
    };
    let top_down = cx.rw.has_long_chain(cx.root, |op| op.is("affine.apply"));
    cx.rewrite(&Greedy { top_down, ..Greedy::new(Patterns::Custom(&rewrite)) }).map(drop)
}

fn lower(rw: &mut Rewriter<'_>, op: OpId, loops: Loops) -> bool {
    let view = rw.op(op);
    let (structure, operands) = (Structure::of(view), rw.operands_of(op));
    let is_too_deep =
        view.ancestors().count() + structure.reductions.len() >= limits::NESTING as usize;
    let is_unranked =
        |&operand: &ValueId| rw.ty(operand).is_memref() && rw.ty(operand).rank().is_none();
    let Some(sources) =
        structure.loop_sources().filter(|_| !is_too_deep && !operands.iter().any(is_unranked))
    else {
        return false;
    };
    let sizes: Vec<Vec<Mixed>> = operands.iter().map(|&operand| measure(rw, operand)).collect();
    let bounds: Vec<[ValueId; 3]> = sources
        .iter()
        .map(|&(operand, dim)| {
            [Mixed::Static(0), sizes[operand][dim], Mixed::Static(1)].map(|it| it.materialize(rw))
        })
        .collect();
    // An affine loop cannot end at the size of a buffer that was made in a loop or branch around it.
    let is_affine = |bound: &[ValueId; 3]| affine::role(rw, bound[1]) != Role::Neither;
    let loops = if loops == Loops::Affine && !bounds.iter().all(is_affine) {
        Loops::Sequential
    } else {
        loops
    };
    let mut indices = Vec::new();
    while indices.len() < bounds.len() {
        let rest = &bounds[indices.len()..];
        let independent =
            structure.reductions[indices.len()..].iter().take_while(|&&it| !it).count();
        let (new, terminator) = match loops {
            Loops::Affine => (affine_for(rw, rest[0]), "affine.yield"),
            Loops::Parallel if independent > 0 => {
                (parallel(rw, &rest[..independent]), "scf.reduce")
            }
            _ => (scf::for_loop(rw, rest[0], &[]), "scf.yield"),
        };
        let block = scf::block_of(rw.op(new), 0);
        indices.extend_from_slice(rw.arguments(block));
        rw.at_end(block);
        let end = rw.create(terminator).build();
        rw.before(end);
    }
    one_iteration(rw, op, &structure, &indices, loops);
    rw.erase_op(op);
    true
}

fn measure(rw: &mut Rewriter<'_>, operand: ValueId) -> Vec<Mixed> {
    let sizes = operand_sizes(rw.ty(operand)).to_vec();
    let size = |(dim, size)| match size {
        DYNAMIC => Mixed::Dynamic(memref::dim(rw, operand, dim)),
        _ => Mixed::Static(size),
    };
    sizes.into_iter().enumerate().map(size).collect()
}

fn affine_for(rw: &mut Rewriter<'_>, [lower, upper, _]: [ValueId; 3]) -> OpId {
    let is_constant = rw.constant_int(upper).is_some();
    let [lower, upper] =
        [lower, upper].map(|bound| match rw.constant_int(bound).filter(|_| is_constant) {
            Some(number) => Applied::new(AffineMap::constant(number), &[]),
            None => Applied::new(AffineMap::identity(1), &[bound]),
        });
    rw.create("affine.for")
        .group(lower.operands)
        .group(upper.operands)
        .attr("lowerBoundMap", Attr::affine_map(lower.map))
        .attr("upperBoundMap", Attr::affine_map(upper.map))
        .attr("step", Attr::index(1))
        .block_region(&[Type::index()])
        .build()
}

fn parallel(rw: &mut Rewriter<'_>, bounds: &[[ValueId; 3]]) -> OpId {
    let [lower, upper, steps] =
        [0, 1, 2].map(|part| bounds.iter().map(|it| it[part]).collect::<Vec<_>>());
    scf::parallel(rw, [&lower, &upper, &steps], &[])
}

/// Loads the elements at `indices`, runs the body of `op` on them, and stores what it yields.
fn one_iteration(
    rw: &mut Rewriter<'_>,
    op: OpId,
    structure: &Structure,
    indices: &[ValueId],
    loops: Loops,
) {
    let (operands, inputs) = (rw.operands_of(op), inputs_and_outputs(rw.op(op)).0.len());
    let (block, end) = (scf::block_of(rw.op(op), 0), scf::terminator_of(rw.op(op), 0));
    let (load, store) = if loops == Loops::Affine {
        ("affine.load", "affine.store")
    } else {
        ("memref.load", "memref.store")
    };
    let map_of = |rank: usize| {
        (loops == Loops::Affine).then(|| Attr::affine_map(AffineMap::identity(rank as u32)))
    };
    let mut mapping = Mapping::default();
    for (index, (&operand, map)) in operands.iter().zip(&structure.maps).enumerate() {
        let (argument, mut element) = (rw.arguments(block)[index], operand);
        if rw.ty(operand).is_memref() {
            let (at, ty) = (subscripts(rw, map, indices), rw.ty(argument).clone());
            element = rw
                .create(load)
                .operand(operand)
                .operands(&at)
                .optional_attr("map", map_of(at.len()))
                .result(ty)
                .value();
        }
        mapping.map(&[argument], &[element]);
    }
    let targets: Vec<_> =
        structure.maps[inputs..].iter().map(|map| subscripts(rw, map, indices)).collect();
    for inner in rw.ops(block).filter(|&inner| inner != end).collect::<Vec<_>>() {
        let view = rw.op(inner);
        match view.int("dim").filter(|_| view.is("linalg.index")) {
            Some(dim) => mapping.map(view.results(), &[indices[dim as usize]]),
            None => _ = rw.insert_clone(inner, &mut mapping),
        }
    }
    for ((element, &output), at) in
        rw.operands_of(end).into_iter().zip(&operands[inputs..]).zip(targets)
    {
        let write = rw.create(store).operands([mapping.get(element), output]).operands(&at);
        write.optional_attr("map", map_of(at.len())).build();
    }
}

fn subscripts(rw: &mut Rewriter<'_>, map: &AffineMap, indices: &[ValueId]) -> Vec<ValueId> {
    let subscript = |expr: &ir::affine::AffineExpr| {
        Applied::new(map.with_results([expr.clone()]), indices)
            .canonical(rw)
            .build(rw, "affine.apply")
    };
    map.results.iter().map(subscript).collect()
}
