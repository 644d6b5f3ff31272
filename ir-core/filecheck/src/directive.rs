//! Finds the directives of a check file, and groups them into steps.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use crate::options::is_word_byte;
use crate::pattern::Pattern;
use crate::search::Searcher;
use crate::{Failure, Options, canonical};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// So many matches, one after the other.
    Plain(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("LABEL", Kind::Label),
    ("EMPTY", Kind::Empty),
];

pub(crate) struct Directive {
    pub kind: Kind,
    /// As written, such as `CHECK-NEXT`.
    pub name: String,
    pub span: Option<Range<usize>>,
    pub pattern: Pattern,
}

/// A directive that moves the match forward, with the `-DAG` and `-NOT` lines before it.
pub(crate) struct Step {
    pub before: Vec<Rc<Directive>>,
    /// `None` stands for the end of the input.
    pub directive: Option<Directive>,
}

/// A directive whose pattern has not been read.
pub(crate) struct Line<'a> {
    prefix: &'a str,
    name: &'a str,
    kind: Result<Kind, &'static str>,
    literal: bool,
    pattern: &'a str,
    number: usize,
    pub span: Range<usize>,
}

pub(crate) fn scan<'a>(text: &'a str, options: &'a Options) -> impl Iterator<Item = Line<'a>> {
    let checks = options.check_prefixes().into_iter().map(|prefix| (prefix, false));
    let comments = options.comment_prefixes().into_iter().map(|prefix| (prefix, true));
    let mut prefixes: Vec<(&str, bool)> = checks.chain(comments).collect();
    prefixes.sort_by_key(|(prefix, _)| Reverse(prefix.len()));
    let mut offset = 0;
    text.split_inclusive('\n').enumerate().filter_map(move |(index, line)| {
        let start = offset;
        offset += line.len();
        scan_line(line.trim_end_matches(['\n', '\r']), start, index + 1, &prefixes)
    })
}

fn scan_line<'a>(
    line: &'a str,
    offset: usize,
    number: usize,
    prefixes: &[(&'a str, bool)],
) -> Option<Line<'a>> {
    let bytes = line.as_bytes();
    let word_starts = (0..bytes.len())
        .filter(|&at| is_word_byte(bytes[at]) && (at == 0 || !is_word_byte(bytes[at - 1])));
    for at in word_starts {
        let word = &line[at..];
        let Some(&(prefix, is_comment)) = prefixes.iter().find(|(p, _)| word.starts_with(p)) else {
            continue;
        };
        let rest = &word[prefix.len()..];
        if is_comment {
            if rest.starts_with(':') {
                return None;
            }
        } else if let Some((kind, literal, pattern)) = read_suffix(rest) {
            let name = word[..word.len() - pattern.len()].trim_end_matches(':');
            let span = offset + at..offset + line.trim_end().len();
            return Some(Line { prefix, name, kind, literal, pattern, number, span });
        }
    }
    None
}

/// What follows a prefix: the kind, whether it is `{LITERAL}`, and the pattern.
fn read_suffix(text: &str) -> Option<(Result<Kind, &'static str>, bool, &str)> {
    if let Some((literal, pattern)) = read_modifiers(text) {
        return Some((Ok(Kind::Plain(1)), literal, pattern));
    }
    let suffix = text.strip_prefix(['-', '_'])?;
    let (kind, rest) = if let Some(count) = suffix.strip_prefix("COUNT-") {
        let rest = count.trim_start_matches(|char: char| char.is_ascii_digit());
        match count[..count.len() - rest.len()].parse::<i32>() {
            Ok(times @ 1..) if rest.starts_with([':', '{']) => (Kind::Plain(times as u32), rest),
            _ => return Some((Err("invalid count in -COUNT specification"), false, rest)),
        }
    } else {
        for other in ["DAG", "NEXT", "SAME", "EMPTY"] {
            for combination in [format!("{other}-NOT:"), format!("NOT-{other}:")] {
                if let Some(rest) = suffix.strip_prefix(&combination) {
                    return Some((Err("unsupported -NOT combo"), false, rest));
                }
            }
        }
        SUFFIXES.iter().find_map(|(name, kind)| Some((*kind, suffix.strip_prefix(name)?)))?
    };
    let (literal, pattern) = read_modifiers(rest)?;
    let kind = if text.starts_with('_') { Err("misspelled directive") } else { Ok(kind) };
    Some((kind, literal, pattern))
}

fn read_modifiers(text: &str) -> Option<(bool, &str)> {
    if let Some(pattern) = text.strip_prefix(':') {
        return Some((false, pattern));
    }
    let (modifiers, pattern) = text.strip_prefix('{')?.split_once("}:")?;
    modifiers.split(',').all(|modifier| modifier.trim() == "LITERAL").then_some((true, pattern))
}

pub(crate) fn read(
    text: &str,
    options: &Options,
    searcher: &mut Searcher,
) -> Result<Vec<Step>, Failure> {
    let mut implicit = Vec::new();
    for source in &options.implicit_not {
        let name = "--implicit-check-not".to_string();
        let pattern = Pattern::parse(source.trim_end(), Kind::Not, false, None, searcher)
            .map_err(|reason| Failure::malformed(None, format!("{name}: {reason}")))?;
        implicit.push(Rc::new(Directive { kind: Kind::Not, name, span: None, pattern }));
    }
    let mut unused = options.check_prefixes();
    let mut steps: Vec<Step> = Vec::new();
    let mut before = implicit.clone();
    for line in scan(text, options) {
        unused.retain(|prefix| *prefix != line.prefix);
        let directive =
            read_directive(&line, steps.is_empty(), options, searcher).map_err(|reason| {
                Failure::malformed(Some(line.span.clone()), format!("{}: {reason}", line.name))
            })?;
        if matches!(directive.kind, Kind::Dag | Kind::Not) {
            before.push(Rc::new(directive));
        } else {
            let before = std::mem::replace(&mut before, implicit.clone());
            steps.push(Step { before, directive: Some(directive) });
        }
    }
    let none_used = unused.len() == options.check_prefixes().len();
    let only_implicit = !implicit.is_empty() && options.prefixes.is_empty();
    if (none_used || !(unused.is_empty() || options.allow_unused_prefixes)) && !only_implicit {
        let message = format!("no check strings found with prefix '{}:'", unused.join(":', '"));
        return Err(Failure::malformed(None, message));
    }
    if !before.is_empty() {
        steps.push(Step { before, directive: None });
    }
    Ok(steps)
}

fn read_directive(
    line: &Line,
    is_first: bool,
    options: &Options,
    searcher: &mut Searcher,
) -> Result<Directive, String> {
    let kind = line.kind?;
    let source = canonical(line.pattern, options);
    let keeps_blanks = options.strict_whitespace && options.full_lines;
    let source = if keeps_blanks { &source } else { source.trim_matches([' ', '\t']) };
    let pattern = Pattern::parse(source, kind, line.literal, Some(line.number), searcher)?;
    if kind == Kind::Label && pattern.has_variable() {
        return Err("a label cannot define or use a variable".into());
    }
    if is_first && matches!(kind, Kind::Next | Kind::Same | Kind::Empty) {
        return Err(format!("there is no previous '{}:' line", line.prefix));
    }
    Ok(Directive { kind, name: line.name.to_string(), span: Some(line.span.clone()), pattern })
}
