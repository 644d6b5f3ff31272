//! The offsets, sizes and strides that choose a part of a buffer or tensor.

use super::mixed::{self, Mixed};
use super::shape;
use ir::rewrite::OpBuilder;
use ir::{Body, Checked, DYNAMIC, OpRef, Rewriter, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub offsets: Vec<Mixed>,
    pub sizes: Vec<Mixed>,
    pub strides: Vec<Mixed>,
}

impl Slice {
    /// Of an op built on the `Window` template.
    pub fn of(op: OpRef<'_>) -> Slice {
        Slice {
            offsets: mixed::of(op, "static_offsets", "offsets"),
            sizes: mixed::of(op, "static_sizes", "sizes"),
            strides: mixed::of(op, "static_strides", "strides"),
        }
    }

    /// Adds the three lists to an op that has its leading operand groups.
    pub fn add_to<'r, 'a>(&self, op: OpBuilder<'r, 'a>) -> OpBuilder<'r, 'a> {
        op.group(mixed::values(&self.offsets))
            .group(mixed::values(&self.sizes))
            .group(mixed::values(&self.strides))
            .attr("static_offsets", mixed::attr(&self.offsets))
            .attr("static_sizes", mixed::attr(&self.sizes))
            .attr("static_strides", mixed::attr(&self.strides))
    }

    /// Turns constant operands into numbers where that is valid, and answers whether any was.
    pub fn fold_constants(&mut self, body: &Body) -> bool {
        // MLIR leaves a stride of zero as a value.
        let strides = self.strides.iter_mut().filter(|stride| stride.constant(body) != Some(0));
        strides.fold(false, |any, stride| {
            any | mixed::fold_constants(body, std::slice::from_mut(stride), i64::MIN)
        }) | mixed::fold_constants(body, &mut self.offsets, 0)
            | mixed::fold_constants(body, &mut self.sizes, 0)
    }

    /// Turns computed numbers that would not verify into values: negative offsets and sizes, and the offsets
    /// of a slice that leaves `shape`. As values they are a fault only if the program gets there.
    pub fn unfold_faults(&mut self, rw: &mut Rewriter<'_>, shape: &[i64]) {
        let leaves_shape = self.bounds_fault(shape).is_some();
        let offsets = self.offsets.iter_mut().map(|offset| (offset, leaves_shape));
        for (entry, is_faulty) in offsets.chain(self.sizes.iter_mut().map(|size| (size, false))) {
            if is_faulty || matches!(entry, Mixed::Static(..0)) {
                *entry = Mixed::Dynamic(entry.materialize(rw));
            }
        }
    }

    /// Whether it starts at the origin and skips nothing.
    pub fn is_dense_from_origin(&self, body: &Body) -> bool {
        self.offsets.iter().all(|offset| offset.constant(body) == Some(0))
            && self.strides.iter().all(|stride| stride.constant(body) == Some(1))
    }

    /// Whether it takes all of a static `shape`.
    pub fn is_whole(&self, body: &Body, shape: &[i64]) -> bool {
        self.is_dense_from_origin(body)
            && self.sizes.iter().map(|size| size.constant(body)).eq(shape.iter().copied().map(Some))
    }

    /// How the slice certainly leaves `shape`, if it does.
    pub fn bounds_fault(&self, shape: &[i64]) -> Option<String> {
        let lists = self.offsets.iter().zip(&self.sizes).zip(&self.strides);
        lists.zip(shape).enumerate().find_map(|(dim, (((offset, size), stride), &bound))| {
            let (offset, size, stride) = (offset.entry(), size.entry(), stride.entry());
            if bound == DYNAMIC || offset == DYNAMIC {
                return None;
            }
            if offset >= bound {
                return Some(format!("offset {dim} is out-of-bounds: {offset} >= {bound}"));
            }
            let last = i128::from(offset) + (i128::from(size) - 1) * i128::from(stride);
            (size != DYNAMIC && stride != DYNAMIC && last >= i128::from(bound)).then(|| {
                format!("slice along dimension {dim} runs out-of-bounds: {last} >= {bound}")
            })
        })
    }
}

/// Checks the three lists of `op`, which must have `offset_count` offsets and `rank` of the others.
pub fn verify_lists(op: OpRef<'_>, offset_count: usize, rank: usize) -> Checked {
    let [offsets, sizes, strides] =
        ["static_offsets", "static_sizes", "static_strides"].map(|it| op.ints(it));
    for (name, entries) in [("sizes", sizes), ("strides", strides), ("offsets", offsets)] {
        let (found, wanted) = (op.group(name).len(), mixed::dynamic_count(entries));
        if found != wanted {
            return Err(op.plain_error(format!(
                "expected the number of '{name}' to match the number of dynamic entries in 'static_{name}' ({found} vs {wanted})"
            )));
        }
    }
    let same_length = |first: &str, a: usize, second: &str, b: usize| {
        match a == b {
        true => Ok(()),
        false => Err(op.plain_error(format!(
            "expected mixed {first} rank to match mixed {second} rank ({a} vs {b}) so the rank of the result type is well-formed."
        ))),
    }
    };
    if offsets.len() != 1 || offset_count != 1 {
        same_length("offsets", offsets.len(), "sizes", sizes.len())?;
    }
    same_length("sizes", sizes.len(), "strides", strides.len())?;
    for (name, count, entries) in
        [("offset", offset_count, offsets), ("size", rank, sizes), ("stride", rank, strides)]
    {
        mixed::verify(op, name, count, entries, mixed::dynamic_count(entries))?;
    }
    for (name, entries) in [("offsets", offsets), ("sizes", sizes)] {
        if let Some(entry) = entries.iter().find(|&&entry| entry < 0 && entry != DYNAMIC) {
            return Err(
                op.plain_error(format!("expected {name} to be non-negative, but got {entry}"))
            );
        }
    }
    Ok(())
}

/// Checks that the slice of `op` may lie inside `whole`.
pub fn verify_bounds(op: OpRef<'_>, whole: &Type) -> Checked {
    Slice::of(op)
        .bounds_fault(shape::sizes(whole))
        .map_or(Ok(()), |fault| Err(op.plain_error(fault)))
}

/// Which dimensions of size 1 to leave out of `full` to get `reduced`. The earliest are kept.
pub fn dropped_dims(full: &[i64], reduced: &[i64]) -> Option<Vec<bool>> {
    let mut rest = reduced.iter().peekable();
    let is_dropped = |size: &i64| match rest.next_if_eq(&size) {
        Some(_) => Some(false),
        None => (*size == 1).then_some(true),
    };
    let dropped = full.iter().map(is_dropped).collect::<Option<Vec<bool>>>()?;
    rest.next().is_none().then_some(dropped)
}

/// The items of the dimensions that are not dropped.
pub fn kept<T: Copy>(items: &[T], dropped: &[bool]) -> Vec<T> {
    items
        .iter()
        .zip(dropped)
        .filter(|(_, is_dropped)| !**is_dropped)
        .map(|(&item, _)| item)
        .collect()
}

/// Why a type is not a slice's full type less some dimensions of size 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Rank,
    Sizes,
    Element,
}

pub fn reduction_mismatch(full: &Type, reduced: &Type) -> Option<Mismatch> {
    let (full_sizes, reduced_sizes) = (shape::sizes(full), shape::sizes(reduced));
    if reduced_sizes.len() > full_sizes.len() {
        Some(Mismatch::Rank)
    } else if dropped_dims(full_sizes, reduced_sizes).is_none() {
        Some(Mismatch::Sizes)
    } else {
        (full.element() != reduced.element()).then_some(Mismatch::Element)
    }
}

/// For each of `rank` dimensions, whether it is among `dims`.
pub fn listed(rank: usize, dims: &[i64]) -> Vec<bool> {
    let mut is_listed = vec![false; rank];
    for &dim in dims {
        if let Some(flag) = is_listed.get_mut(dim as usize) {
            *flag = true;
        }
    }
    is_listed
}
