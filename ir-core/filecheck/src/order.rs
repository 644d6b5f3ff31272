//! Where matches may lie: labels, adjacency, unordered groups and exclusions.

use std::ops::Range;

use crate::directive::{Directive, Kind, Step};
use crate::search::Searcher;
use crate::{Failure, Options, nearest};

/// Labels cut the input into regions, and each region reports its first failure.
pub(crate) fn check(
    steps: &[Step],
    input: &str,
    searcher: &mut Searcher,
    options: &Options,
) -> Vec<Failure> {
    let mut run = Run { input: input.as_bytes(), searcher, options };
    let mut failures = Vec::new();
    let mut start = 0;
    for (index, group) in steps.split_inclusive(|step| label(step).is_some()).enumerate() {
        let mut end = input.len();
        if let Some(label) = group.last().and_then(label) {
            match run.require(label, start..end) {
                Ok(found) => end = found.end,
                Err(failure) => {
                    failures.push(failure);
                    break;
                }
            }
        }
        if index > 0 && options.variable_scope {
            run.searcher.forget_local_variables();
        }
        failures.extend(group.iter().try_fold(start, |at, step| run.step(step, at..end)).err());
        start = end;
    }
    failures
}

fn label(step: &Step) -> Option<&Directive> {
    step.directive.as_ref().filter(|directive| directive.kind == Kind::Label)
}

struct Run<'a> {
    input: &'a [u8],
    searcher: &'a mut Searcher,
    options: &'a Options,
}

impl Run<'_> {
    fn failure(&self, directive: &Directive, reason: &str) -> Failure {
        let message = format!("{}: {reason}", directive.name);
        Failure { directive: directive.span.clone(), message, malformed: false, input: None }
    }

    fn misplaced(&self, directive: &Directive, reason: &str, at: usize) -> Failure {
        let input = Some(nearest::line_at(self.input, at, "found in output"));
        Failure { input, ..self.failure(directive, reason) }
    }

    fn find(
        &mut self,
        directive: &Directive,
        region: Range<usize>,
    ) -> Result<Option<Range<usize>>, Failure> {
        let found = self.searcher.find(&directive.pattern, &self.input[region.clone()]);
        let found = found.map_err(|reason| self.failure(directive, &reason))?;
        // An empty line is found by the line break before it, which is not part of the match.
        let skip = usize::from(directive.kind == Kind::Empty);
        Ok(found.map(|found| region.start + found.start + skip..region.start + found.end))
    }

    fn require(
        &mut self,
        directive: &Directive,
        region: Range<usize>,
    ) -> Result<Range<usize>, Failure> {
        self.find(directive, region.clone())?.ok_or_else(|| {
            let elements = self.searcher.fill_in(&directive.pattern).unwrap_or_default();
            let input = nearest::line_like(&elements, directive.kind, self.input, region);
            Failure { input, ..self.failure(directive, "expected string not found in input") }
        })
    }

    /// Returns where the step's match ends.
    fn step(&mut self, step: &Step, region: Range<usize>) -> Result<usize, Failure> {
        let (previous, excluded) = self.unordered(step, region.clone())?;
        let Some(directive) = &step.directive else {
            return self.exclude(&excluded, previous..region.end).map(|()| region.end);
        };
        let first = self.require(directive, previous..region.end)?;
        let mut end = first.end;
        if let Kind::Plain(count) = directive.kind {
            for done in 1..count {
                let next = self.require(directive, end..region.end).map_err(|mut failure| {
                    failure.message += &format!(" ({} out of {count})", done + 1);
                    failure
                })?;
                if std::mem::replace(&mut end, next.end) == next.end {
                    break;
                }
            }
        }
        let skipped = &self.input[previous..first.start];
        match (directive.kind, memchr::memchr_iter(b'\n', skipped).take(2).count()) {
            (Kind::Next | Kind::Empty, 0) => {
                Err(self.misplaced(directive, "is on the same line as previous match", first.start))
            }
            (Kind::Next | Kind::Empty, 2) => {
                let next = previous + memchr::memchr(b'\n', skipped).map_or(0, |at| at + 1);
                let input = Some(nearest::line_at(self.input, next, "next in output"));
                let reason = "is not on the line after the previous match";
                Err(Failure { input, ..self.failure(directive, reason) })
            }
            (Kind::Same, 1..) => {
                let reason = "is not on the same line as the previous match";
                Err(self.misplaced(directive, reason, first.start))
            }
            _ => self.exclude(&excluded, previous..first.start).map(|()| end),
        }
    }

    /// Matches the `-DAG` groups. Returns their end, and the `-NOT` lines after the last group.
    fn unordered<'s>(
        &mut self,
        step: &'s Step,
        region: Range<usize>,
    ) -> Result<(usize, Vec<&'s Directive>), Failure> {
        let mut start = region.start;
        let mut excluded = Vec::new();
        for group in step.before.chunk_by(|a, b| a.kind == b.kind) {
            if group[0].kind == Kind::Not {
                excluded.extend(group.iter().map(|directive| &**directive));
                continue;
            }
            let mut taken: Vec<Range<usize>> = Vec::new();
            for directive in group {
                let mut from = start;
                loop {
                    let found = self.require(directive, from..region.end)?;
                    let place = taken.partition_point(|other| other.end <= found.start);
                    match taken.get(place) {
                        Some(other)
                            if other.start < found.end && !self.options.allow_dag_overlap =>
                        {
                            from = other.end;
                        }
                        _ => break taken.insert(place, found),
                    }
                }
            }
            let first = taken.iter().map(|found| found.start).min().unwrap_or(start);
            self.exclude(&std::mem::take(&mut excluded), start..first)?;
            start = taken.iter().map(|found| found.end).max().unwrap_or(start);
        }
        Ok((start, excluded))
    }

    fn exclude(&mut self, excluded: &[&Directive], region: Range<usize>) -> Result<(), Failure> {
        for directive in excluded {
            if let Some(found) = self.find(directive, region.clone())? {
                return Err(self.misplaced(
                    directive,
                    "excluded string found in input",
                    found.start,
                ));
            }
        }
        Ok(())
    }
}
