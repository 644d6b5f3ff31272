//! A `loopschedule.pipeline` as a flat list of timed operators.

use crate::operators::Operator;
use dialects_hardware::region_ops;
use ir::{FxHashMap, OpRef, ValueId};

pub(crate) struct Timed<'a> {
    pub operator: Operator<'a>,
    pub start: i64,
    /// The `when` of its stage.
    pub when: Option<ValueId>,
}

pub(crate) struct Stages<'a> {
    pub interval: i64,
    /// Those of the condition come first, in cycle 0.
    pub operators: Vec<Timed<'a>>,
    pub condition: ValueId,
    pub arguments: &'a [ValueId],
    /// The next value of each argument, as the terminator writes it.
    pub next: &'a [ValueId],
    pub results: &'a [ValueId],
    sources: FxHashMap<ValueId, ValueId>,
}

impl<'a> Stages<'a> {
    /// Fails with the first op that is no operator.
    pub fn of(pipeline: OpRef<'a>) -> Result<Self, OpRef<'a>> {
        let end = pipeline.region_terminator(1).filter(|end| end.is("loopschedule.terminator"));
        let (end, test) = end.zip(pipeline.region_terminator(0)).ok_or(pipeline)?;
        let arguments = pipeline.region_arguments(1);
        let mut stages = Stages {
            interval: pipeline.int("II").unwrap_or_default(),
            operators: Vec::new(),
            condition: *test.operands().first().ok_or(test)?,
            arguments,
            next: end.operand_group(0),
            results: end.operand_group(1),
            sources: pipeline
                .region_arguments(0)
                .iter()
                .copied()
                .zip(arguments.iter().copied())
                .collect(),
        };
        stages.add(pipeline, 0, None)?;
        for stage in region_ops(pipeline, 1).filter(|stage| stage.id != end.id) {
            stages.add(
                stage,
                stage.int("start").unwrap_or_default(),
                stage.operands().first().copied(),
            )?;
            let kept = stage.region_terminator(0).ok_or(stage)?.operands();
            for (&result, &value) in stage.results().iter().zip(kept) {
                stages.sources.insert(result, stages.source(value));
            }
        }
        Ok(stages)
    }

    fn add(
        &mut self,
        holder: OpRef<'a>,
        start: i64,
        when: Option<ValueId>,
    ) -> Result<(), OpRef<'a>> {
        for op in region_ops(holder, 0).filter(|op| !op.is("loopschedule.register")) {
            self.operators.push(Timed { operator: Operator::of(op).ok_or(op)?, start, when });
        }
        Ok(())
    }

    /// The result, argument or outer value that stages have handed on as `value`.
    pub fn source(&self, value: ValueId) -> ValueId {
        self.sources.get(&value).copied().unwrap_or(value)
    }
}
