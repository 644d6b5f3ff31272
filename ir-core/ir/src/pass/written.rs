//! The syntax of pipelines: `builtin.module(func.func(cse))` and `cse,inline{max-iterations=2}`.
//! Nothing here knows which passes exist, so it serves for those of other programs too.

use crate::Span;
use std::fmt;

pub(super) const MODULE: &str = "builtin.module";
/// Stands for every op that is isolated from above.
pub(super) const ANY: &str = "any";
const NESTING_LIMIT: usize = 64;

/// A pipeline whose names have not been looked up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WrittenPipeline {
    /// The op that is written around everything. Without one, each pass nests itself.
    pub root: Option<String>,
    pub steps: Vec<WrittenStep>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenStep {
    /// The ops that it is nested under, within the root, outermost first.
    pub anchors: Vec<String>,
    pub name: String,
    /// Without their braces.
    pub options: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineError {
    /// In the pipeline's text.
    pub span: Span,
    pub message: String,
}

impl fmt::Display for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for PipelineError {}

pub(super) type Read<T = ()> = Result<T, PipelineError>;

pub(super) fn error(span: Span, message: impl Into<String>) -> PipelineError {
    PipelineError { span, message: message.into() }
}

/// Hears each name as it is read, and may refuse it.
pub(super) trait Meaning {
    fn anchor(&mut self, _name: &str, _span: Span) -> Read {
        Ok(())
    }

    fn pass(&mut self, _name: &str, _span: Span, _anchor: Option<&str>) -> Read {
        Ok(())
    }

    /// An option of the last pass. `value` starts at the offset `at`.
    fn option(&mut self, _name: &str, _span: Span, _value: &str, _at: usize) -> Read {
        Ok(())
    }
}

impl Meaning for () {}

impl WrittenPipeline {
    pub fn parse(text: &str) -> Result<WrittenPipeline, PipelineError> {
        read(text, 0, &mut ())
    }
}

/// `depth` is the number of pipelines that hold this one in an option.
pub(super) fn read(text: &str, depth: usize, meaning: &mut dyn Meaning) -> Read<WrittenPipeline> {
    let mut reader = Reader::new(text, depth, meaning);
    reader.list()?;
    reader.end()?;
    let mut steps = reader.steps;
    let root = steps.first().and_then(|step| step.anchors.first()).cloned().filter(|root| {
        (root == MODULE || root == ANY)
            && steps.iter().all(|step| step.anchors.first() == Some(root))
    });
    if root.is_some() {
        steps.iter_mut().for_each(|step| drop(step.anchors.remove(0)));
    }
    Ok(WrittenPipeline { root, steps })
}

/// Reads options that stand without their braces.
pub(super) fn read_options(text: &str, meaning: &mut dyn Meaning) -> Read {
    let mut reader = Reader::new(text, 0, meaning);
    reader.options()?;
    reader.end()
}

/// An option's value as it has to be written. There are no escapes, so one that holds both kinds of quote
/// takes the form that reads back as itself.
pub(super) fn quoted(value: &str) -> String {
    let is_plain = |c: char| !c.is_whitespace() && !"{}()[]'\"".contains(c);
    if !value.is_empty() && value.chars().all(is_plain) {
        return value.into();
    }
    let reads_back = |form: &String| {
        let meaning = &mut ();
        let mut reader = Reader::new(form, 0, meaning);
        reader.value().is_ok_and(|(read, _)| read == value) && reader.at == form.len()
    };
    let forms = [format!("\"{value}\""), format!("'{value}'"), format!("{{{value}}}")];
    forms.into_iter().find(reads_back).unwrap_or_else(|| value.into())
}

/// The pass with its options, without the ops around it.
impl fmt::Display for WrittenStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.options.as_str() {
            "" => f.write_str(&self.name),
            options => write!(f, "{}{{{options}}}", self.name),
        }
    }
}

impl fmt::Display for WrittenPipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = self.root.as_deref().filter(|_| !self.steps.is_empty());
        let steps = self.steps.iter();
        write_nested(
            f,
            root,
            steps.map(|step| (step.anchors.iter().map(String::as_str).collect(), step)),
        )
    }
}

/// Writes each step inside its anchors, which neighbours share.
pub(super) fn write_nested<'a>(
    f: &mut fmt::Formatter<'_>,
    root: Option<&str>,
    steps: impl Iterator<Item = (Vec<&'a str>, impl fmt::Display)>,
) -> fmt::Result {
    root.iter().try_for_each(|root| write!(f, "{root}("))?;
    let mut open: Vec<&str> = Vec::new();
    for (index, (anchors, step)) in steps.enumerate() {
        let shared = open.iter().zip(&anchors).take_while(|(a, b)| a == b).count();
        write!(f, "{}{}", ")".repeat(open.len() - shared), if index > 0 { "," } else { "" })?;
        anchors[shared..].iter().try_for_each(|name| write!(f, "{name}("))?;
        write!(f, "{step}")?;
        open = anchors;
    }
    f.write_str(&")".repeat(open.len() + usize::from(root.is_some())))
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    meaning: &'a mut dyn Meaning,
    anchors: Vec<String>,
    steps: Vec<WrittenStep>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, depth: usize, meaning: &'a mut dyn Meaning) -> Reader<'a> {
        Reader { text, at: 0, depth, meaning, anchors: Vec::new(), steps: Vec::new() }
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
        if self.anchors.len() + self.depth >= NESTING_LIMIT {
            let message = format!("the pipeline nests deeper than the limit of {NESTING_LIMIT}");
            return Err(error(span, message));
        }
        if self.eat('(') {
            self.meaning.anchor(name, span)?;
            self.anchors.push(name.into());
            self.list()?;
            self.anchors.pop();
            return if self.eat(')') { Ok(()) } else { Err(self.expected("',' or ')'")) };
        }
        self.meaning.pass(name, span, self.anchors.last().map(String::as_str))?;
        let mut options = String::new();
        if self.eat('{') {
            let start = self.at;
            self.options()?;
            options += self.text[start..self.at].trim();
            if !self.eat('}') {
                return Err(self.expected("'}'"));
            }
        }
        self.steps.push(WrittenStep { anchors: self.anchors.clone(), name: name.into(), options });
        Ok(())
    }

    fn options(&mut self) -> Read {
        while !matches!(self.peek(), None | Some('}')) {
            let (name, span) = self.word("the name of an option")?;
            let (value, at) = if self.eat('=') { self.value()? } else { ("", self.at) };
            self.meaning.option(name, span, value, at)?;
        }
        Ok(())
    }

    /// Up to the next blank or closing brace that is not inside quotes or brackets. Gives the
    /// value without its own quotes or braces, and its offset.
    fn value(&mut self) -> Read<(&'a str, usize)> {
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
        Ok((inside.unwrap_or(value), self.at - length + usize::from(inside.is_some())))
    }
}
