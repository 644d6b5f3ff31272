//! How often an `affine.for` runs.

use crate::constraints::Work;
use crate::space::Space;
use dialects_scalar::affine::{Applied, For};

/// The loop runs as often as the least of these results says, or never if that is negative.
pub(crate) fn trip_counts(counter: For<'_>) -> Option<Applied> {
    let (body, step) = (counter.0.body, Some(counter.step()).filter(|&step| step > 0)?);
    let both = counter.lower().joined(&counter.upper()).composed(body);
    let (lower, upper) = both.map.results.split_at(counter.lower_map().results.len());
    let start = match lower {
        [only] => only.clone(),
        _ => lower
            .iter()
            .map(|expr| expr.as_constant())
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max()?
            .into(),
    };
    let span =
        |end: &ir::affine::AffineExpr| (end - &start).simplified(both.map.dims, both.map.symbols);
    Some(both.with_results(upper.iter().map(|end| span(end).ceil_div(step))))
}

/// The number of iterations of the loop, if it is always the same.
pub fn trip_count(counter: For<'_>) -> Option<u64> {
    counter.literal_trip_count().or_else(|| {
        let least = trip_counts(counter)?.map.as_constants()?.into_iter().min()?;
        Some(least.max(0).unsigned_abs())
    })
}

/// Whether each upper bound is certain to be at least `gap` above each lower bound.
pub(crate) fn spans_at_least(counter: For<'_>, gap: i128) -> bool {
    if let (Some(lower), Some(upper)) =
        (counter.lower_map().as_single_constant(), counter.upper_map().as_single_constant())
    {
        return i128::from(upper) - i128::from(lower) >= gap;
    }
    let (mut space, work) = (Space::around(counter.0), &mut Work::for_one_query());
    let (lower, upper) = (space.results(&counter.lower()), space.results(&counter.upper()));
    lower.iter().all(|lower| {
        upper.iter().all(|upper| {
            let shortfall = lower.minus(upper).and_then(|excess| excess.offset(gap - 1));
            shortfall.is_some_and(|shortfall| space.system.excludes(&shortfall, work))
        })
    })
}
