//! A pipeline whose passes are known: what its names mean, and which ops each pass runs on.

use super::written::{self, ANY, MODULE, Meaning, PipelineError, Read, error};
use super::{Anchor, Options, PassInfo, Scope};
use crate::diagnostic::nearest;
use crate::spec::Trait;
use crate::{Body, OpId, OpRef, Registry, Span};
use std::fmt;

/// Passes in the order in which they run.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub pass: PassInfo,
    pub options: Options,
    /// The names of the ops that lead from the outermost module to those that the pass runs on.
    pub path: Vec<String>,
}

impl Pipeline {
    pub fn parse(text: &str, registry: &Registry) -> Result<Pipeline, PipelineError> {
        Resolver::new(registry, 0).pipeline(text)
    }

    /// Whether some pass needs more than one function at a time.
    pub fn needs_module(&self) -> bool {
        self.steps.iter().any(|step| step.pass.scope == Scope::Module)
    }
}

impl Step {
    /// A pass named at the top level, with its default options.
    pub fn new(pass: &PassInfo) -> Step {
        let options = Options::defaults(&pass.options);
        Step { pass: pass.clone(), options, path: Vec::new() }
    }

    /// A pass named at the top level, with options as they are written after `--pass=`.
    pub fn parse(name: &str, options: &str, registry: &Registry) -> Result<Step, PipelineError> {
        let mut resolver = Resolver::new(registry, 0);
        resolver.pass(name, Span::new(0, name.len()), None)?;
        let options = options.trim();
        let inside = options.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        written::read_options(inside.unwrap_or(options), &mut resolver)?;
        Ok(resolver.steps.remove(0))
    }

    /// The ops that the pass runs on.
    pub fn targets(&self, body: &Body, root: OpId) -> Vec<OpId> {
        let mut targets = vec![root];
        for name in &self.path {
            let is_named = |op: OpRef<'_>| op.is(name) || (name == ANY && op.has(Trait::Isolated));
            let children = targets.iter().flat_map(|&op| body.children(op));
            targets = children.filter(|&op| is_named(body.op(op))).collect();
        }
        let fits = |op: &OpId| match self.pass.anchor {
            Anchor::Any => true,
            Anchor::Function => body.op(*op).has(Trait::Function),
            Anchor::Op(name) => body.op(*op).is(name),
        };
        let mut fitting = Vec::new();
        for op in targets {
            match fits(&op) {
                true => fitting.push(op),
                false => fitting.extend(body.children(op).filter(fits)),
            }
        }
        fitting
    }
}

/// The pass with its options, without the ops around it.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.pass.name, self.options)
    }
}

/// A plain list if nothing is nested. With `{:#}` it is always MLIR's form, with the nesting that
/// passes would do by themselves written out.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (is_explicit, steps) = (f.alternate(), self.steps.iter());
        let is_wrapped = is_explicit || self.steps.iter().any(|step| !step.path.is_empty());
        let nested = steps.map(|step| {
            let mut path: Vec<&str> = step.path.iter().map(String::as_str).collect();
            match (step.pass.anchor, path.last().copied().unwrap_or(MODULE)) {
                (Anchor::Op(name), MODULE) if is_explicit && name != MODULE => path.push(name),
                (Anchor::Function, MODULE) if is_explicit => path.push(ANY),
                _ => {}
            }
            (path, step)
        });
        written::write_nested(f, is_wrapped.then_some(MODULE), nested)
    }
}

/// Looks names up as they are read, so that the first fault in the text is the one reported.
struct Resolver<'a> {
    registry: &'a Registry,
    /// How many pipelines hold this one in an option.
    depth: usize,
    steps: Vec<Step>,
}

impl Resolver<'_> {
    fn new(registry: &Registry, depth: usize) -> Resolver<'_> {
        Resolver { registry, depth, steps: Vec::new() }
    }

    fn pipeline(mut self, text: &str) -> Read<Pipeline> {
        let written = written::read(text, self.depth, &mut self)?;
        for (step, written) in self.steps.iter_mut().zip(written.steps) {
            step.path = written.anchors;
        }
        Ok(Pipeline { steps: self.steps })
    }
}

impl Meaning for Resolver<'_> {
    fn anchor(&mut self, name: &str, span: Span) -> Read {
        let fault = match self.registry.op(name) {
            Some(spec) if !spec.has(Trait::Isolated) => "it is not isolated from above",
            None if name != ANY && !name.contains('.') => {
                "it is not the full name of an op, such as 'func.func'"
            }
            _ => return Ok(()),
        };
        Err(error(span, format!("passes cannot run on '{name}': {fault}")))
    }

    fn pass(&mut self, name: &str, span: Span, anchor: Option<&str>) -> Read {
        let Some(pass) = self.registry.pass(name) else {
            let mut names = Vec::new();
            for pass in self.registry.passes() {
                names.push(pass.name);
                names.extend(pass.aliases);
            }
            let advice = nearest(name, names).map(|near| format!("; did you mean '{near}'?"));
            return Err(error(
                span,
                format!("unknown pass '{name}'{}", advice.unwrap_or_default()),
            ));
        };
        if let (Anchor::Op(wanted), Some(given)) = (pass.anchor, anchor)
            && ![wanted, ANY, MODULE].contains(&given)
            && self.registry.op(given).is_some_and(|spec| spec.has(Trait::Function))
        {
            return Err(error(span, format!("pass '{name}' runs on '{wanted}', not on '{given}'")));
        }
        self.steps.push(Step::new(pass));
        Ok(())
    }

    fn option(&mut self, name: &str, span: Span, value: &str, at: usize) -> Read {
        let Some(step) = self.steps.last_mut() else { return Ok(()) };
        let option = step.options.set(step.pass.name, name, value).map_err(|it| error(span, it))?;
        if option.is_pipeline() {
            let inner = Resolver::new(self.registry, self.depth + 1).pipeline(value);
            inner.map_err(|inner| error(inner.span.shifted(at), inner.message))?;
        }
        Ok(())
    }
}
