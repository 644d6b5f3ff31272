//! Finds the types that an op's syntax leaves out.

use super::{Item, Values};
use crate::spec::{Aspect, OpSpec, Relation, Transform, Typed};
use crate::{Trait, Type};

pub(super) struct Step {
    pub target: Typed,
    pub source: Source,
}

pub(super) enum Source {
    Fixed(Type),
    Slot(Typed, Option<Transform>),
    /// The `infer` hook, which gives all results.
    Hook,
}

/// Orders the steps so that each source is known before it is used.
pub(super) fn plan(spec: &OpSpec, items: &[Item]) -> Result<Vec<Step>, String> {
    let operands = (0..spec.operands.len()).map(Typed::Operand);
    let values: Vec<Typed> =
        operands.clone().chain((0..spec.results.len()).map(Typed::Result)).collect();
    let is_written = |typed: &Typed| {
        let (own, all) = match *typed {
            Typed::Operand(slot) => (Values::Operand(Some(slot)), Values::Operand(None)),
            Typed::Result(slot) => (Values::Result(Some(slot)), Values::Result(None)),
            Typed::Attr(_) => return true,
        };
        items.contains(&Item::Types(own)) || items.contains(&Item::Types(all))
    };
    let mut relations = spec.relations.clone();
    if spec.has(Trait::SameOperandsAndResultType) {
        relations.push(Relation::Same(Aspect::Type, values.clone()));
    }
    if spec.has(Trait::SameTypeOperands) {
        relations.push(Relation::Same(Aspect::Type, operands.collect()));
    }
    let (mut steps, mut open) = (Vec::new(), values);
    open.retain(|typed| !is_written(typed));
    let is_uncounted = |typed: &Typed| {
        matches!(typed, Typed::Result(_)) && spec.slot(*typed).arity != crate::spec::Arity::One
    };
    if spec.dialect.is_imported() && open.iter().any(is_uncounted) {
        return Err("only C++ knows the number of results".into());
    }
    // Only the hook can tell how many results there are, even if their type is fixed.
    let is_for_hook = |typed: &Typed| spec.hooks.infer.is_some() && is_uncounted(typed);
    while let Some(step) = open
        .iter()
        .filter(|typed| !is_for_hook(typed))
        .find_map(|&target| next_step(spec, &relations, &open, target))
    {
        open.retain(|&typed| typed != step.target);
        steps.push(step);
    }
    for target in open {
        let source = match target {
            Typed::Result(_) if spec.hooks.infer.is_some() => Source::Hook,
            _ if spec.dialect.is_imported() => Source::Fixed(Type::unknown()),
            _ => return Err(format!("nothing gives the type of `{}`", spec.slot(target).name)),
        };
        steps.push(Step { target, source });
    }
    Ok(steps)
}

fn next_step(spec: &OpSpec, relations: &[Relation], open: &[Typed], target: Typed) -> Option<Step> {
    let fixed = spec.slot(target).constraint.only_type().cloned().map(Source::Fixed);
    let related = || {
        relations.iter().find_map(|relation| match relation {
            Relation::Same(Aspect::Type, members) if members.contains(&target) => {
                let known = members.iter().filter(|member| !open.contains(member));
                let source = known
                    .min_by_key(|&&member| spec.slot(member).arity != crate::spec::Arity::One)?;
                Some(Source::Slot(*source, None))
            }
            Relation::Derived { target: derived, source, transform, .. } => (*derived == target
                && !open.contains(source))
            .then_some(Source::Slot(*source, Some(*transform))),
            Relation::Same(..) => None,
        })
    };
    Some(Step { target, source: fixed.or_else(related)? })
}
