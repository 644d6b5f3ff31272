//! Where the elements of a memref lie, as numbers and values.

use super::METADATA;
use dialects_scalar::affine;
use dialects_scalar::memref::mixed::{self, Mixed};
use dialects_scalar::memref::slice::{self, Slice};
use dialects_scalar::memref::{layout, metadata_types, reshape};
use ir::affine::{AffineExpr, AffineMap};
use ir::{DYNAMIC, OpId, Rewriter, Type, ValueId};

/// Views of more dimensions would need affine expressions past their limit.
const MAX_RANK: usize = 128;

pub(super) struct Layout {
    pub base: ValueId,
    pub offset: Mixed,
    pub sizes: Vec<Mixed>,
    pub strides: Vec<Mixed>,
}

/// `formula` of the inputs, as a number or an `affine.apply`.
fn compute(
    rw: &mut Rewriter<'_>,
    inputs: &[Mixed],
    formula: impl FnOnce(&[AffineExpr]) -> AffineExpr,
) -> Mixed {
    let mut operands = Vec::new();
    let term = |input: &Mixed| match *input {
        Mixed::Static(number) => AffineExpr::constant(number),
        Mixed::Dynamic(value) => {
            operands.push(value);
            AffineExpr::symbol(operands.len() as u32 - 1)
        }
    };
    let expr = formula(&inputs.iter().map(term).collect::<Vec<_>>());
    if let Some(number) = expr.as_constant().filter(|&number| number != DYNAMIC) {
        return Mixed::Static(number);
    }
    let map = AffineMap::new(0, operands.len() as u32, vec![expr]);
    Mixed::Dynamic(affine::apply(rw, map, &operands)).folded(rw)
}

fn product(rw: &mut Rewriter<'_>, factors: &[Mixed]) -> Mixed {
    compute(rw, factors, |terms| terms.iter().fold(AffineExpr::constant(1), |all, it| all * it))
}

impl Layout {
    pub fn scalar(base: ValueId) -> Layout {
        Layout { base, offset: Mixed::Static(0), sizes: Vec::new(), strides: Vec::new() }
    }

    /// From the results of `memref.extract_strided_metadata`.
    pub fn from_results(results: &[ValueId]) -> Layout {
        let mut sizes: Vec<Mixed> = results[2..].iter().copied().map(Mixed::Dynamic).collect();
        let strides = sizes.split_off(sizes.len() / 2);
        Layout { base: results[0], offset: Mixed::Dynamic(results[1]), sizes, strides }
    }

    /// In the order of those results, after the base.
    pub fn entries(&self) -> impl Iterator<Item = Mixed> + '_ {
        [&self.offset].into_iter().chain(&self.sizes).chain(&self.strides).copied()
    }

    /// With the numbers that the type `memref` has.
    pub fn sharpened(mut self, memref: &Type) -> Layout {
        let (Some(shape), Some((strides, offset))) = (memref.shape(), memref.strides_and_offset())
        else {
            return self;
        };
        let entries =
            [&mut self.offset].into_iter().chain(&mut self.sizes).chain(&mut self.strides);
        for (entry, &number) in entries.zip([&offset].into_iter().chain(shape).chain(&strides)) {
            if number != DYNAMIC {
                *entry = Mixed::Static(number);
            }
        }
        self
    }

    /// Asks a strided memref.
    pub fn of(rw: &mut Rewriter<'_>, memref: ValueId) -> Option<Layout> {
        let ty = rw.ty(memref).clone();
        ty.strides_and_offset()?;
        let results = rw.create(METADATA).operand(memref).results(metadata_types(&ty)).values();
        Some(Layout::from_results(&results).sharpened(&ty))
    }

    /// Of the buffer that an allocation or a global gives, which is its own base.
    pub fn of_new(rw: &mut Rewriter<'_>, op: OpId) -> Option<Layout> {
        let op = rw.op(op);
        let shape = op.result_type(0).shape().filter(|_| op.result_type(0).layout().is_none())?;
        let (base, sizes) = (op.result(0), mixed::join(shape, op.operands()));
        if sizes.len() > MAX_RANK {
            return None;
        }
        let mut strides = vec![Mixed::Static(1); sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = product(rw, &sizes[dim..]);
        }
        Some(Layout { base, offset: Mixed::Static(0), sizes, strides })
    }

    /// Of a subview, an expansion or a collapse.
    pub fn of_view(rw: &mut Rewriter<'_>, op: OpId) -> Option<Layout> {
        let view = rw.op(op);
        let build = match view.name() {
            "memref.subview" => Layout::subview,
            "memref.expand_shape" => Layout::expansion,
            "memref.collapse_shape" => Layout::collapse,
            _ => return None,
        };
        let rank = view.operand_type(0).rank()?.max(view.result_type(0).rank()?);
        if rank > MAX_RANK || view.operand(0) == view.result(0) {
            return None;
        }
        build(rw, op)
    }

    fn subview(rw: &mut Rewriter<'_>, op: OpId) -> Option<Layout> {
        let view = rw.op(op);
        let (window, source) = (Slice::of(view), view.operand(0));
        let full = layout::subview(view.operand_type(0), &window)?;
        let dropped_from = |ty| layout::dropped_dims(ty, view.result_type(0), &window.sizes);
        let dropped = dropped_from(view.operand_type(0)).or_else(|| dropped_from(&full))?;
        let source = Layout::of(rw, source)?;
        let (mut strides, mut terms) = (Vec::new(), vec![source.offset]);
        for (dim, &stride) in source.strides.iter().enumerate() {
            strides.push(product(rw, &[window.strides[dim], stride]));
            terms.extend([window.offsets[dim], stride]);
        }
        let offset = compute(rw, &terms, |terms| {
            terms[1..].chunks(2).fold(terms[0].clone(), |sum, pair| sum + &pair[0] * &pair[1])
        });
        let (sizes, strides) =
            (slice::kept(&window.sizes, &dropped), slice::kept(&strides, &dropped));
        Some(Layout { base: source.base, offset, sizes, strides })
    }

    fn expansion(rw: &mut Rewriter<'_>, op: OpId) -> Option<Layout> {
        let view = rw.op(op);
        let (groups, source) = (reshape::groups(view), view.operand(0));
        let shape = view.result_type(0).shape()?.to_vec();
        let mut sizes = mixed::of(view, "static_output_shape", "output_shape");
        let source = Layout::of(rw, source)?;
        let mut strides = vec![Mixed::Static(1); sizes.len()];
        for (group, (&whole, &stride)) in
            groups.iter().zip(source.sizes.iter().zip(&source.strides))
        {
            let static_product = |dims: &[usize]| {
                let mut sizes = dims.iter().map(|&dim| shape[dim]).filter(|&size| size != DYNAMIC);
                sizes.try_fold(1i64, i64::checked_mul)
            };
            let dynamic: Vec<usize> =
                group.iter().copied().filter(|&dim| shape[dim] == DYNAMIC).collect();
            // One dynamic size follows from the source; several must be taken from the op.
            let all = static_product(group).filter(|&all| all > 0 && dynamic.len() == 1);
            if let Some(all) = all {
                sizes[dynamic[0]] = compute(rw, &[whole], |it| it[0].floor_div(all));
            }
            for (index, &dim) in group.iter().enumerate() {
                let inner = &group[index + 1..];
                strides[dim] = match all.zip(static_product(inner)) {
                    Some((all, part)) if dim < dynamic[0] => {
                        compute(rw, &[whole, stride], |it| (&it[0] * part).floor_div(all) * &it[1])
                    }
                    _ => product(rw, &[&[stride], &reshape::members(&sizes, inner)[..]].concat()),
                };
            }
        }
        Some(Layout { sizes, strides, ..source })
    }

    fn collapse(rw: &mut Rewriter<'_>, op: OpId) -> Option<Layout> {
        let view = rw.op(op);
        let (groups, source, ty) =
            (reshape::groups(view), view.operand(0), view.result_type(0).clone());
        let source = Layout::of(rw, source)?;
        let (mut sizes, mut strides) = (Vec::new(), Vec::new());
        for group in groups.iter() {
            sizes.push(product(rw, &reshape::members(&source.sizes, group)));
            // The stride of a dimension of size 1 means nothing.
            let innermost = group.iter().rfind(|&&dim| source.sizes[dim] != Mixed::Static(1));
            let first_dynamic =
                || group.iter().find(|&&dim| source.strides[dim].as_value().is_some());
            strides.push(source.strides[*innermost.or_else(first_dynamic).or(group.last())?]);
        }
        Some(Layout { sizes, strides, ..source }.sharpened(&ty))
    }
}
