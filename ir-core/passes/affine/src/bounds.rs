//! Whether accesses stay inside their buffers.

use crate::constraints::{Linear, Solution, System, Work};
use crate::space::Space;
use dialects_scalar::affine::Access;
use ir::{OpRef, ValueId};

/// A run of an access that leaves its buffer.
pub(crate) struct Violation {
    pub(crate) dimension: usize,
    pub(crate) index: i128,
    pub(crate) size: i128,
    /// The induction variables, outermost first, and then the other values that matter.
    pub(crate) values: Vec<(ValueId, i128)>,
}

/// One end of one dimension. The access is past it where `excess >= 0`.
struct Edge {
    dimension: usize,
    index: Linear,
    size: Linear,
    excess: Linear,
}

fn edges(space: &mut Space<'_>, access: Access<'_>) -> Option<Vec<Edge>> {
    let indices = space.results(&access.indices());
    let lanes = access.value_type().shape().filter(|_| access.is_vector()).unwrap_or(&[]);
    let leading = indices.len().checked_sub(lanes.len())?;
    let mut edges = Vec::new();
    for (dimension, first) in indices.into_iter().enumerate() {
        let size = space.size(access.memref, dimension)?;
        let count = dimension.checked_sub(leading).map_or(1, |lane| lanes[lane]);
        let last = first.offset(i128::from(count) - 1)?;
        edges.push(Edge {
            dimension,
            excess: first.scaled(-1)?.offset(-1)?,
            index: first,
            size: size.clone(),
        });
        edges.push(Edge { dimension, excess: last.minus(&size)?, index: last, size });
    }
    edges.retain(|edge| edge.excess.as_constant().is_none_or(|excess| excess >= 0));
    Some(edges)
}

/// Whether each subscript is a constant below a static size, so that no analysis is needed.
pub(crate) fn is_plainly_inside(access: Access<'_>) -> bool {
    let fits = |(index, size): (&ir::affine::AffineExpr, &i64)| {
        index.as_constant().is_some_and(|it| (0..*size).contains(&it))
    };
    let shape = access.op.body.ty(access.memref).shape().filter(|_| !access.is_vector());
    shape.is_some_and(|shape| access.map().results.iter().zip(shape).all(fits))
}

/// Whether the access would certainly be inside its buffer if it ran in `space`.
pub(crate) fn is_inside(mut space: Space<'_>, access: Access<'_>) -> bool {
    let work = &mut Work::for_one_query();
    !access.value_type().is_scalable()
        && edges(&mut space, access)
            .is_some_and(|edges| edges.iter().all(|edge| space.system.excludes(&edge.excess, work)))
}

/// Whether a condition that the domain does not know may depend on an induction variable.
fn is_guarded(op: OpRef<'_>) -> bool {
    let mut outside = op.ancestors().skip_while(|op| op.dialect_name() == "affine");
    outside.any(|op| op.is("affine.for") || op.is("affine.parallel"))
}

/// Keeps only the first or last iteration of each loop, whichever takes the access nearer to the edge.
fn worst_iterations(space: &Space<'_>, excess: &Linear) -> System {
    let (mut system, mut excess) = (space.system.clone(), excess.clone());
    for counter in space.counters.iter().rev() {
        let slope = excess.slope(&counter.var);
        let bound = match (slope.signum(), &counter.lower[..], &counter.upper[..]) {
            (-1, [start], _) => {
                system.require_equal(&counter.var, start);
                start
            }
            (1, _, [end]) => {
                counter
                    .var
                    .offset(counter.step.into())
                    .into_iter()
                    .for_each(|next| system.require_at_most(end, &next));
                end
            }
            _ => continue,
        };
        // Outer loops matter through the bound that this one has reached.
        excess = excess.plus_scaled(slope, bound).unwrap_or(excess);
    }
    system
}

/// A violation that does not depend on what the function is given: either all is constant, or
/// the worst iteration is outside whenever it runs.
pub(crate) fn violation(access: Access<'_>, work: &mut Work) -> Option<Violation> {
    if is_plainly_inside(access) {
        return None;
    }
    let mut space = Space::around(access.op);
    let edges = edges(&mut space, access)?;
    if !space.system.is_exact() {
        return None;
    }
    let is_guarded = is_guarded(access.op);
    let is_constant = space.parameters.is_empty() && !space.has_unknown_size && !is_guarded;
    edges.into_iter().find_map(|edge| {
        let Solution::Point(mut point) = space.system.solve_with(Some(&edge.excess), work) else {
            return None;
        };
        if !is_constant {
            let worst = if is_guarded {
                space.system.clone()
            } else {
                worst_iterations(&space, &edge.excess)
            };
            let inside = edge.excess.scaled(-1)?.offset(-1)?;
            (worst.is_exact() && worst.excludes(&inside, work)).then_some(())?;
            let Solution::Point(example) = worst.solve(work) else { return None };
            point = example;
        }
        let counters = space.counters.iter().map(|counter| (counter.value, &counter.var));
        let named = counters.chain(space.parameters.iter().map(|(value, var)| (*value, var)));
        Some(Violation {
            dimension: edge.dimension,
            index: edge.index.at(&point)?,
            size: edge.size.at(&point)?,
            values: named
                .map(|(value, var)| Some((value, var.at(&point)?)))
                .collect::<Option<_>>()?,
        })
    })
}
