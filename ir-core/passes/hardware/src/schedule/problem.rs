//! Modulo scheduling: the least initiation interval, and a start time for each operator.
//!
//! Start times are longest paths in the dependence graph, where an edge that spans `d` iterations is
//! `d * II` shorter. Accesses that want one memory's port in the same cycle modulo II are then delayed,
//! earliest first, and the paths are lengthened again, until nothing moves.

use crate::operators::{Kind, Operator};
use crate::value_name;
use ir::{Body, Budget, FxHashMap, FxHashSet, Spent, ValueId};

/// `to`, `distance` iterations later, starts at least `latency` cycles after `from`.
#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    latency: i64,
    distance: i64,
    /// The carried value, or the memory, that the edge stands for.
    through: Option<ValueId>,
}

/// Its nodes are the operators, and then the carried values.
pub(crate) struct Problem<'a> {
    body: &'a Body,
    operators: Vec<Operator<'a>>,
    nodes: usize,
    edges: Vec<Edge>,
}

pub(crate) struct Schedule {
    pub interval: i64,
    pub starts: Vec<i64>,
    /// The cycles that one iteration takes.
    pub latency: i64,
    /// Why the interval is no smaller.
    pub limits: Vec<String>,
}

/// So many intervals are tried one by one; after that, the steps grow.
const EXACT_TRIES: i64 = 16;

impl<'a> Problem<'a> {
    /// `carried` pairs each argument of the loop with its next value; `source` sees through copies.
    pub fn new(
        body: &'a Body,
        operators: Vec<Operator<'a>>,
        carried: &[(ValueId, ValueId)],
        source: impl Fn(ValueId) -> ValueId,
    ) -> Self {
        let count = operators.len();
        let results = operators
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((it.result()?, (at, it.latency()))));
        let arguments = carried.iter().enumerate().map(|(at, pair)| (pair.0, (count + at, 0)));
        let producers: FxHashMap<ValueId, (usize, i64)> = results.chain(arguments).collect();
        let edge = |value: ValueId, to: usize, distance: i64, through: Option<ValueId>| {
            let &(from, latency) = producers.get(&source(value))?;
            Some(Edge { from, to, latency, distance, through })
        };
        let mut edges = Vec::new();
        for (to, operator) in operators.iter().enumerate() {
            edges.extend(operator.inputs().filter_map(|input| edge(input, to, 0, None)));
        }
        for (at, &(argument, next)) in carried.iter().enumerate() {
            edges.extend(edge(next, count + at, 1, Some(argument)));
        }
        Problem { body, operators, nodes: count + carried.len(), edges }
    }

    /// Keeps two accesses in order. With distance 0, `from` comes first in the loop.
    pub fn order(&mut self, from: usize, to: usize, distance: u64) {
        let (distance, through) =
            (distance.min(u64::from(u16::MAX)) as i64, self.operators[from].memory());
        self.edges.push(Edge { from, to, latency: 1, distance, through });
    }

    /// Raises `starts` until all edges hold, or else gives the edges of a cycle that prevents it.
    fn lengthen(
        &self,
        starts: &mut [i64],
        interval: i64,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Edge>>, Spent> {
        let mut causes: Vec<Option<Edge>> = vec![None; self.nodes];
        loop {
            budget.charge(1 + self.edges.len() as u64 / 8)?;
            let mut has_moved = false;
            for &edge in &self.edges {
                let least = starts[edge.from] + edge.latency - edge.distance * interval;
                if least > starts[edge.to] {
                    (starts[edge.to], causes[edge.to], has_moved) = (least, Some(edge), true);
                }
            }
            if !has_moved {
                return Ok(None);
            }
            if let Some(cycle) = cycle_among(&causes) {
                return Ok(Some(cycle));
            }
        }
    }

    fn recurrence(&self, interval: i64, budget: &mut Budget) -> Result<Option<Vec<Edge>>, Spent> {
        self.lengthen(&mut vec![0; self.nodes], interval, budget)
    }

    fn place(&self, interval: i64, budget: &mut Budget) -> Result<Option<Vec<i64>>, Spent> {
        let memories = self.operators.iter().enumerate();
        let mut accesses: Vec<(usize, ValueId)> =
            memories.filter_map(|(at, it)| Some((at, it.memory()?))).collect();
        let mut starts = vec![0; self.nodes];
        for _ in 0..2 * accesses.len() + 2 {
            if self.lengthen(&mut starts, interval, budget)?.is_some() {
                break;
            }
            accesses.sort_by_key(|&(at, _)| (starts[at], at));
            let (mut taken, mut delay) = (FxHashSet::default(), 0);
            for &(at, memory) in &accesses {
                while !taken.insert((memory, starts[at] % interval)) {
                    starts[at] += 1;
                    delay += 1;
                }
            }
            if delay == 0 {
                return Ok(Some(starts));
            }
            budget.charge(delay / 8)?;
        }
        Ok(None)
    }

    /// What each memory and divider demands of the interval.
    fn resource_bounds(&self) -> Vec<(i64, String)> {
        let mut counts: FxHashMap<ValueId, i64> = FxHashMap::default();
        let memories = || self.operators.iter().filter_map(|it| it.memory());
        memories().for_each(|memory| *counts.entry(memory).or_default() += 1);
        let ports = memories().filter_map(|memory| {
            let (count, name) =
                (counts.remove(&memory)?, value_name(self.body, memory, "a memory"));
            Some((count, format!("{name} has one port, and each iteration uses it {count} times")))
        });
        let dividers = self.operators.iter().filter(|it| it.kind == Kind::Divide).map(|it| {
            (
                it.occupancy(),
                format!("'{}' keeps its divider busy for {} cycles", it.op.name(), it.occupancy()),
            )
        });
        ports.chain(dividers).collect()
    }

    fn describe(&self, cycle: &[Edge]) -> String {
        let latency: i64 = cycle.iter().map(|edge| edge.latency).sum();
        let distance: i64 = cycle.iter().map(|edge| edge.distance).sum();
        let through = cycle.iter().filter(|edge| edge.distance > 0).find_map(|edge| edge.through);
        let name =
            through.map_or_else(String::new, |value| value_name(self.body, value, "a value"));
        let mut nodes: Vec<usize> = cycle.iter().map(|edge| edge.from).collect();
        nodes.sort_unstable();
        let slow =
            nodes.iter().filter_map(|&at| self.operators.get(at)).filter(|it| it.latency() > 0);
        let ops = ir::quoted(slow.map(|it| it.op.name()).take(8));
        let later = if distance == 1 {
            "the next iteration".into()
        } else {
            format!("{distance} iterations later")
        };
        format!(
            "the recurrence through {name} takes {latency} cycles ({ops}), and is needed by {later}"
        )
    }

    /// Moves logic that depends only on the counter to its first use, if that is more than a cycle away.
    /// Then the counter alone travels down the pipeline, rather than every subscript.
    fn postpone_subscripts(&self, starts: &mut [i64]) {
        let mut is_free: Vec<bool> =
            self.operators.iter().map(|it| it.kind == Kind::Combinational).collect();
        is_free.resize(self.nodes, false);
        // The edges are sorted by their ends, and those that carry values come last.
        for edge in &self.edges {
            if edge.distance == 0 {
                is_free[edge.to] &= is_free[edge.from];
            } else {
                is_free[edge.from] = false;
            }
        }
        let mut users = vec![Vec::new(); self.nodes];
        self.edges.iter().for_each(|edge| users[edge.from].push(edge.to));
        for at in (0..self.nodes).rev().filter(|&at| is_free[at]) {
            let first_use = users[at].iter().map(|&user| starts[user]).min();
            starts[at] = first_use.filter(|&first| first > starts[at] + 1).unwrap_or(starts[at]);
        }
    }

    pub fn solve(mut self, budget: &mut Budget) -> Result<Schedule, Spent> {
        self.edges.sort_by_key(|edge| (edge.distance > 0, edge.to));
        let resources = self.resource_bounds();
        let least = resources.iter().map(|bound| bound.0).max().unwrap_or(1);
        // No cycle is longer than all operators together.
        let (mut low, mut high) =
            (least, least + self.operators.iter().map(|it| it.latency()).sum::<i64>());
        while low < high {
            let middle = low + (high - low) / 2;
            match self.recurrence(middle, budget)? {
                Some(_) => low = middle + 1,
                None => high = middle,
            }
        }
        let mut limits = Vec::new();
        if low > 1 {
            limits
                .extend(resources.into_iter().filter(|bound| bound.0 == low).map(|bound| bound.1));
            limits.extend(self.recurrence(low - 1, budget)?.map(|cycle| self.describe(&cycle)));
        }
        let mut interval = low;
        let mut starts = loop {
            match self.place(interval, budget)? {
                Some(starts) => break starts,
                None if interval - low < EXACT_TRIES => interval += 1,
                None => interval += interval / 4,
            }
        };
        if interval > low {
            limits.push(format!("no schedule with interval {low} was found that meets ports and dependences together"));
        }
        self.postpone_subscripts(&mut starts);
        starts.truncate(self.operators.len());
        let ends = starts.iter().zip(&self.operators).map(|(start, it)| start + it.latency());
        Ok(Schedule { interval, latency: ends.max().unwrap_or(0).max(1), starts, limits })
    }
}

/// A cycle among the edges that last raised each node. Such a cycle has positive length.
fn cycle_among(causes: &[Option<Edge>]) -> Option<Vec<Edge>> {
    let mut walks = vec![usize::MAX; causes.len()];
    for first in 0..causes.len() {
        let mut node = first;
        while let (usize::MAX, Some(edge)) = (walks[node], causes[node]) {
            walks[node] = first;
            node = edge.from;
        }
        if walks[node] == first {
            let before = |edge: &Edge| causes[edge.from].filter(|_| edge.from != node);
            return Some(std::iter::successors(causes[node], before).collect());
        }
    }
    None
}
