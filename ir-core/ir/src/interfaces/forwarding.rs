//! Simplifies the values that a [`super::RegionBranch`] op passes between its regions.

use crate::rewrite::Values;
use crate::{BlockId, Body, Def, OpId, Rewriter, Use, ValueId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// For each region argument or result that receives values, the operands that feed it.
type Feeds = IndexMap<ValueId, SmallVec<[Use; 2]>, FxBuildHasher>;

/// A canonicalization pattern. It bypasses inputs that always get one value, shares those that always
/// get the same values, and erases those that nothing reads. The op must have no segment sizes.
pub fn simplify_forwarded_values(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let mut feeds = Feeds::default();
    for (source, edge) in rw.op(op).region_edges() {
        for (index, &input) in edge.operands.clone().zip(edge.inputs(rw.op(op))) {
            feeds.entry(input).or_default().push(Use { op: source.id, index });
        }
    }
    !feeds.is_empty()
        && (bypass(rw, op, &feeds) || share(rw, &feeds) || erase_unread(rw, op, &feeds))
}

fn fed(body: &Body, feed: &Use) -> ValueId {
    body.op(feed.op).operand(feed.index)
}

/// The value that `input` always holds, if tracing back through other inputs finds only one.
fn only_source(body: &Body, feeds: &Feeds, input: ValueId) -> Option<ValueId> {
    const LONGEST_TRACE: usize = 64;
    let (mut seen, mut visited, mut source) = (Values::from_slice(&[input]), 0, None);
    while let Some(&value) = seen.get(visited) {
        visited += 1;
        for next in feeds[&value].iter().map(|feed| fed(body, feed)) {
            if !feeds.contains_key(&next) {
                if source.replace(next).is_some_and(|other| other != next) {
                    return None;
                }
            } else if seen.len() == LONGEST_TRACE {
                return None;
            } else if !seen.contains(&next) {
                seen.push(next);
            }
        }
    }
    source
}

fn bypass(rw: &mut Rewriter<'_>, op: OpId, feeds: &Feeds) -> bool {
    let before = rw.changes();
    for &input in feeds.keys() {
        let source = rw.is_used(input).then(|| only_source(rw, feeds, input)).flatten();
        // A value from inside the op belongs to one visit of its region, and is stale in the next.
        if let Some(source) = source.filter(|&source| !rw.is_defined_inside(source, op)) {
            rw.replace_all_uses(input, source);
        }
    }
    rw.changes() != before
}

fn share(rw: &mut Rewriter<'_>, feeds: &Feeds) -> bool {
    if feeds.len() < 2 {
        return false;
    }
    let before = rw.changes();
    let mut firsts = FxHashMap::<(Option<BlockId>, Values), ValueId>::default();
    for (&input, operands) in feeds {
        let values = operands.iter().map(|feed| fed(rw, feed)).collect();
        let first = *firsts.entry((rw.defining_block(input), values)).or_insert(input);
        if first != input && rw.is_used(input) {
            rw.replace_all_uses(input, first);
        }
    }
    rw.changes() != before
}

/// Inputs that one operand feeds can only go together.
fn erase_unread(rw: &mut Rewriter<'_>, op: OpId, feeds: &Feeds) -> bool {
    if feeds.keys().all(|&input| rw.is_used(input)) {
        return false;
    }
    let mut fed_by = FxHashMap::<Use, Values>::default();
    for (&input, operands) in feeds {
        operands.iter().for_each(|&feed| fed_by.entry(feed).or_default().push(input));
    }
    let mut pending: Vec<ValueId> =
        feeds.keys().copied().filter(|&input| rw.is_used(input)).collect();
    let mut kept: FxHashSet<ValueId> = pending.iter().copied().collect();
    while let Some(input) = pending.pop() {
        let tied = feeds[&input].iter().filter_map(|feed| fed_by.remove(feed)).flatten();
        pending.extend(tied.filter(|&other| kept.insert(other)));
    }
    if kept.len() == feeds.len() {
        return false;
    }
    let is_doomed = |value: &ValueId| feeds.contains_key(value) && !kept.contains(value);
    let (mut sources, mut blocks) =
        (indexmap::IndexSet::<OpId, FxBuildHasher>::default(), Vec::new());
    for (input, operands) in feeds.iter().filter(|(input, _)| is_doomed(input)) {
        sources.extend(operands.iter().map(|feed| feed.op));
        if let Def::Argument(block, _) = rw.def(*input) {
            blocks.push(block);
        }
    }
    for source in sources {
        let operands = rw.op(source).operands().iter().enumerate();
        let stays =
            |&(index, _): &(usize, &ValueId)| !fed_by.contains_key(&Use { op: source, index });
        let operands: Values = operands.filter(stays).map(|(_, &value)| value).collect();
        rw.set_operands(source, &operands);
    }
    blocks.dedup();
    for block in blocks {
        let doomed: Vec<bool> = rw.arguments(block).iter().map(is_doomed).collect();
        rw.erase_arguments(block, |index| doomed[index]);
    }
    rw.touch(op);
    let results: Values = rw.op(op).results().iter().copied().filter(|it| !is_doomed(it)).collect();
    if results.len() < rw.op(op).results().len() {
        let new = rw.remake(op, &rw.types(&results));
        for (index, &result) in results.iter().enumerate() {
            rw.replace_all_uses(result, rw.op(new).result(index));
        }
        rw.erase_op(op);
    }
    true
}
