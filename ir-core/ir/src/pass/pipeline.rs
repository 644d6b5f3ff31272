//! Reads `builtin.module(func.func(cse))` and `cse,inline{max-iterations=2}`.

use super::{Anchor, Options, PassInfo, Scope};
use crate::diagnostic::nearest;
use crate::spec::Trait;
use crate::{Body, OpId, OpRef, Registry, Span};
use std::fmt;

const MODULE: &str = "builtin.module";
/// Stands for every op that is isolated from above.
const ANY: &str = "any";
const NESTING_LIMIT: usize = 64;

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
    /// The pass's name in the pipeline's text.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineError {
    /// In the pipeline's text.
    pub span: Span,
    pub message: String,
    /// The name at `span`, if the fault is that no such pass is built in.
    pub unknown_pass: Option<String>,
    /// The pass that was most likely meant.
    pub suggestion: Option<&'static str>,
}

impl fmt::Display for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for PipelineError {}

impl Pipeline {
    pub fn parse(text: &str, registry: &Registry) -> Result<Pipeline, PipelineError> {
        Reader::new(text, registry, 0).pipeline()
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
        Step { pass: pass.clone(), options, path: Vec::new(), span: Span::default() }
    }

    /// A pass named at the top level, with options as they are written after `--pass=`.
    pub fn parse(name: &str, options: &str, registry: &Registry) -> Result<Step, PipelineError> {
        let mut step = Reader::new(name, registry, 0).named_pass(name, Span::new(0, name.len()))?;
        let options = options.trim();
        let inside = options.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let mut reader = Reader::new(inside.unwrap_or(options), registry, 0);
        reader.options(&mut step)?;
        reader.end().map(|()| step)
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
        let is_wrapped = f.alternate() || self.steps.iter().any(|step| !step.path.is_empty());
        if is_wrapped {
            write!(f, "{MODULE}(")?;
        }
        let mut open: Vec<&str> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let mut path: Vec<&str> = step.path.iter().map(String::as_str).collect();
            match (step.pass.anchor, path.last().copied().unwrap_or(MODULE)) {
                (Anchor::Op(name), MODULE) if f.alternate() && name != MODULE => path.push(name),
                (Anchor::Function, MODULE) if f.alternate() => path.push(ANY),
                _ => {}
            }
            let shared = open.iter().zip(&path).take_while(|(a, b)| a == b).count();
            write!(f, "{}{}", ")".repeat(open.len() - shared), if index > 0 { "," } else { "" })?;
            path[shared..].iter().try_for_each(|name| write!(f, "{name}("))?;
            write!(f, "{step}")?;
            open = path;
        }
        f.write_str(&")".repeat(open.len() + usize::from(is_wrapped)))
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    registry: &'a Registry,
    /// How many pipelines hold this one in an option.
    depth: usize,
    path: Vec<String>,
    steps: Vec<Step>,
}

type Read<T = ()> = Result<T, PipelineError>;

fn error(span: Span, message: impl Into<String>) -> PipelineError {
    PipelineError { span, message: message.into(), unknown_pass: None, suggestion: None }
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, registry: &'a Registry, depth: usize) -> Reader<'a> {
        Reader { text, at: 0, registry, depth, path: Vec::new(), steps: Vec::new() }
    }

    fn pipeline(mut self) -> Read<Pipeline> {
        self.list()?;
        self.end()?;
        let mut steps = self.steps;
        let outermost = steps.first().and_then(|step| step.path.first()).cloned();
        if outermost.as_deref().is_some_and(|name| name == MODULE || name == ANY)
            && steps.iter().all(|step| step.path.first() == outermost.as_ref())
        {
            steps.iter_mut().for_each(|step| drop(step.path.remove(0)));
        }
        Ok(Pipeline { steps })
    }

    fn peek(&mut self) -> Option<char> {
        self.at = self.text.len() - self.text[self.at..].trim_start().len();
        self.text[self.at..].chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    fn expected(&mut self, what: &str) -> PipelineError {
        let found = self.peek();
        let span = Span::new(self.at, self.at + found.map_or(0, char::len_utf8));
        let found = found.map_or("its end".into(), |found| format!("'{found}'"));
        error(span, format!("expected {what} in the pipeline, but found {found}"))
    }

    fn end(&mut self) -> Read {
        self.peek().map_or(Ok(()), |_| Err(self.expected("','")))
    }

    fn word(&mut self, what: &str) -> Read<(&'a str, Span)> {
        self.peek();
        let rest = &self.text[self.at..];
        let length =
            rest.find(|c: char| c.is_whitespace() || ",(){}=".contains(c)).unwrap_or(rest.len());
        if length == 0 {
            return Err(self.expected(what));
        }
        self.at += length;
        Ok((&rest[..length], Span::new(self.at - length, self.at)))
    }

    fn list(&mut self) -> Read {
        while !matches!(self.peek(), None | Some(')')) {
            self.element()?;
            if !self.eat(',') {
                break;
            }
        }
        Ok(())
    }

    fn element(&mut self) -> Read {
        let (name, span) = self.word("the name of a pass")?;
        if self.path.len() + self.depth >= NESTING_LIMIT {
            return Err(error(
                span,
                format!("the pipeline nests deeper than the limit of {NESTING_LIMIT}"),
            ));
        }
        if self.eat('(') {
            self.check_anchor(name, span)?;
            self.path.push(name.into());
            self.list()?;
            self.path.pop();
            return if self.eat(')') { Ok(()) } else { Err(self.expected("',' or ')'")) };
        }
        let mut step = self.named_pass(name, span)?;
        if self.eat('{') {
            self.options(&mut step)?;
            if !self.eat('}') {
                return Err(self.expected("'}'"));
            }
        }
        self.steps.push(step);
        Ok(())
    }

    fn check_anchor(&self, name: &str, span: Span) -> Read {
        let fault = match self.registry.op(name) {
            Some(spec) if !spec.has(Trait::Isolated) => "it is not isolated from above",
            None if name != ANY && !name.contains('.') => {
                "it is not the full name of an op, such as 'func.func'"
            }
            _ => return Ok(()),
        };
        Err(error(span, format!("passes cannot run on '{name}': {fault}")))
    }

    fn named_pass(&self, name: &str, span: Span) -> Read<Step> {
        let Some(pass) = self.registry.pass(name) else {
            let mut names = Vec::new();
            for pass in self.registry.passes() {
                names.push(pass.name);
                names.extend(pass.aliases);
            }
            let suggestion = nearest(name, names);
            let advice =
                suggestion.map(|near| format!("; did you mean '{near}'?")).unwrap_or_default();
            let message = format!("unknown pass '{name}'{advice}");
            return Err(PipelineError {
                span,
                message,
                unknown_pass: Some(name.into()),
                suggestion,
            });
        };
        if let (Anchor::Op(wanted), Some(given)) = (pass.anchor, self.path.last())
            && ![wanted, ANY, MODULE].contains(&given.as_str())
            && self.registry.op(given).is_some_and(|spec| spec.has(Trait::Function))
        {
            return Err(error(span, format!("pass '{name}' runs on '{wanted}', not on '{given}'")));
        }
        Ok(Step { path: self.path.clone(), span, ..Step::new(pass) })
    }

    fn options(&mut self, step: &mut Step) -> Read {
        while !matches!(self.peek(), None | Some('}')) {
            let (name, span) = self.word("the name of an option")?;
            let value = if self.eat('=') { self.value()? } else { "" };
            let option =
                step.options.set(step.pass.name, name, value).map_err(|it| error(span, it))?;
            if option.is_pipeline() {
                let inner = Reader::new(value, self.registry, self.depth + 1).pipeline();
                let start = value.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
                inner
                    .map_err(|inner| PipelineError { span: inner.span.shifted(start), ..inner })?;
            }
        }
        Ok(())
    }

    /// Up to the next blank or closing brace that is not inside quotes or brackets.
    fn value(&mut self) -> Read<&'a str> {
        let rest = &self.text[self.at..];
        let (mut depth, mut quote, mut length) = (0_usize, None, rest.len());
        for (at, c) in rest.char_indices() {
            match c {
                _ if quote.is_some() => quote = quote.filter(|&open| open != c),
                '"' | '\'' => quote = Some(c),
                '{' | '(' | '[' => depth += 1,
                '}' | ')' | ']' if depth > 0 => depth -= 1,
                _ if depth == 0 && (c == '}' || c.is_whitespace()) => {
                    length = at;
                    break;
                }
                _ => {}
            }
        }
        self.at += length;
        if quote.is_some() || depth > 0 {
            let span = Span::new(self.at - length, self.at);
            return Err(error(span, "a quote or bracket in this option's value is never closed"));
        }
        let value = &rest[..length];
        let mut pairs = [('"', '"'), ('\'', '\''), ('{', '}')].into_iter();
        let inside = pairs.find_map(|(open, close)| value.strip_prefix(open)?.strip_suffix(close));
        Ok(inside.unwrap_or(value))
    }
}
