//! Strongly connected components, by Tarjan's method without recursion.

use ir::FxHashMap;
use std::hash::Hash;

/// The components, each after all that it reaches. Nodes without an entry in `edges` are left out.
pub(super) fn components<N: Copy + Eq + Hash>(
    nodes: &[N],
    edges: &FxHashMap<N, Vec<N>>,
) -> Vec<Vec<N>> {
    const DONE: usize = usize::MAX;
    let (mut numbers, mut open, mut found) =
        (FxHashMap::<N, usize>::default(), Vec::new(), Vec::new());
    // A node, how many of its edges were followed, and the lowest number that it reaches.
    let mut path: Vec<(N, usize, usize)> = Vec::new();
    let mut roots = nodes.iter();
    loop {
        let next = match path.last_mut() {
            Some((node, followed, _)) => {
                edges[node].get(std::mem::replace(followed, *followed + 1))
            }
            None => roots.next(),
        };
        let lowest = match next {
            Some(next) if !edges.contains_key(next) => continue,
            Some(&next) => *numbers.entry(next).or_insert_with(|| {
                path.push((next, 0, open.len()));
                open.push(next);
                open.len() - 1
            }),
            None => {
                let Some((node, _, lowest)) = path.pop() else { return found };
                if lowest == numbers[&node] {
                    let component = Vec::from_iter(open.drain(lowest..).rev());
                    numbers.extend(component.iter().map(|&member| (member, DONE)));
                    found.push(component);
                }
                lowest
            }
        };
        if let Some((_, _, own)) = path.last_mut() {
            *own = lowest.min(*own);
        }
    }
}
