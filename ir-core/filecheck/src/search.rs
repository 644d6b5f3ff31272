//! Finds a pattern in text, and keeps the values of variables.
//!
//! The match is POSIX's: the leftmost, then the longest, with earlier pieces taking all they can.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use memchr::memmem;

use crate::numeric::{self, Declarations};
use crate::pattern::{Matcher, Pattern};
use crate::regex::Regex;
use crate::{Failure, Options};

/// Bytes that the regexes of one search may read, beyond a few times the input.
const WORK_LIMIT: usize = 200_000_000;

pub(crate) type RegexId = usize;

#[derive(Default)]
pub(crate) struct Searcher {
    pub full_lines: bool,
    pub strict: bool,
    pub string_names: HashSet<String>,
    pub numeric_names: Declarations,
    ignore_case: bool,
    strings: HashMap<String, Vec<u8>>,
    numbers: HashMap<String, i128>,
    regex_ids: HashMap<String, RegexId>,
    regexes: Vec<Regex>,
}

/// A piece of a pattern, with the values of variables filled in.
pub(crate) enum Element {
    Text(Vec<u8>),
    Regex(RegexId),
    BackReference(usize),
}

impl Searcher {
    pub fn new(options: &Options) -> Result<Searcher, Failure> {
        let mut searcher = Searcher {
            full_lines: options.full_lines,
            strict: options.strict_whitespace,
            ignore_case: options.ignore_case,
            ..Searcher::default()
        };
        for definition in &options.definitions {
            searcher
                .define(definition)
                .map_err(|reason| Failure::malformed(None, format!("-D{definition}: {reason}")))?;
        }
        Ok(searcher)
    }

    fn define(&mut self, definition: &str) -> Result<(), String> {
        let (name, value) = definition.split_once('=').ok_or("missing equal sign")?;
        let Some(name) = name.strip_prefix('#') else {
            self.string_names.insert(name.to_string());
            self.strings.insert(name.to_string(), value.into());
            return Ok(());
        };
        let block =
            numeric::parse_block(&format!("{name}:{value}"), None, &mut self.numeric_names)?;
        let (name, expression) = block.defines.zip(block.expression).ok_or("missing value")?;
        self.numbers.insert(name, expression.evaluate(&self.numbers)?);
        Ok(())
    }

    /// Also returns the number of groups in the regex.
    pub fn compile(&mut self, source: &str) -> Result<(RegexId, usize), String> {
        let id = match self.regex_ids.get(source) {
            Some(&id) => id,
            None => {
                self.regexes.push(Regex::new(source, self.ignore_case)?);
                self.regex_ids.insert(source.to_string(), self.regexes.len() - 1);
                self.regexes.len() - 1
            }
        };
        Ok((id, self.regexes[id].groups))
    }

    pub fn forget_local_variables(&mut self) {
        self.strings.retain(|name, _| name.starts_with('$'));
        self.numbers.retain(|name, _| name.starts_with('$'));
    }

    pub fn fill_in(&self, pattern: &Pattern) -> Result<Vec<Element>, String> {
        let element = |matcher: &Matcher| {
            Ok(match matcher {
                Matcher::Text(text) => Element::Text(text.clone().into_bytes()),
                Matcher::Regex(id) => Element::Regex(*id),
                Matcher::BackReference(piece) => Element::BackReference(*piece),
                Matcher::Variable(name) => match self.strings.get(name) {
                    Some(value) => Element::Text(value.clone()),
                    None => return Err(format!("undefined variable: {name}")),
                },
                Matcher::Number(expression, format) => {
                    Element::Text(format.show(expression.evaluate(&self.numbers)?)?.into_bytes())
                }
            })
        };
        pattern.pieces.iter().map(|piece| element(&piece.matcher)).collect()
    }

    /// The first match in `text`. The pattern's variables take their values from it.
    pub fn find(&mut self, pattern: &Pattern, text: &[u8]) -> Result<Option<Range<usize>>, String> {
        let elements = self.fill_in(pattern)?;
        let mut search = Search {
            remembers: !elements.iter().any(|e| matches!(e, Element::BackReference(_))),
            elements: &elements,
            regexes: &mut self.regexes,
            text,
            ignore_case: self.ignore_case,
            known: HashMap::new(),
            path: Vec::new(),
            work_left: WORK_LIMIT + 4 * text.len(),
        };
        let Some(bounds) = search.first() else {
            return match search.work_left {
                0 => Err("the pattern takes too long to match".into()),
                _ => Ok(None),
            };
        };
        for (piece, ends) in pattern.pieces.iter().zip(bounds.windows(2)) {
            let matched = &text[ends[0]..ends[1]];
            match &piece.defines {
                Some((name, None)) => drop(self.strings.insert(name.clone(), matched.to_vec())),
                Some((name, Some(format))) => {
                    let value = format.read(&String::from_utf8_lossy(matched));
                    self.numbers.insert(name.clone(), value.ok_or("the number is too large")?);
                }
                None => {}
            }
        }
        Ok(Some(bounds[0]..bounds[bounds.len() - 1]))
    }
}

struct Search<'a> {
    elements: &'a [Element],
    regexes: &'a mut [Regex],
    text: &'a [u8],
    ignore_case: bool,
    /// Without back-references, what follows a position does not depend on the way there.
    remembers: bool,
    known: HashMap<(usize, usize), Option<Vec<usize>>>,
    /// Where the elements before the current one start.
    path: Vec<usize>,
    work_left: usize,
}

impl Search<'_> {
    /// The bounds of the elements in the leftmost match.
    fn first(&mut self) -> Option<Vec<usize>> {
        let one_line = self.elements.iter().all(|element| match element {
            Element::Text(text) => !text.contains(&b'\n'),
            Element::Regex(id) => !self.regexes[*id].spans_lines,
            Element::BackReference(_) => true,
        });
        if !one_line || self.ignore_case {
            return self.first_within(0..self.text.len());
        }
        let literals = self.elements.iter().filter_map(|element| match element {
            Element::Text(text) => Some(text.as_slice()),
            _ => None,
        });
        let longest = memmem::Finder::new(literals.clone().max_by_key(|t| t.len()).unwrap_or(b""));
        let mut from = 0;
        while self.work_left > 0 {
            let found = from + longest.find(self.text.get(from..)?)?;
            if self.elements.len() == 1 && !longest.needle().is_empty() {
                return Some(vec![found, found + longest.needle().len()]);
            }
            let start = memchr::memrchr(b'\n', &self.text[..found]).map_or(0, |at| at + 1);
            let end =
                memchr::memchr(b'\n', &self.text[found..]).map_or(self.text.len(), |n| found + n);
            let in_order = literals.clone().try_fold(&self.text[start..end], |rest, literal| {
                Some(&rest[memmem::find(rest, literal)? + literal.len()..])
            });
            if let Some(bounds) = in_order.and_then(|_| self.first_within(start..end)) {
                return Some(bounds);
            }
            from = end + 1;
        }
        None
    }

    fn first_within(&mut self, starts: Range<usize>) -> Option<Vec<usize>> {
        for start in starts.start..=starts.end {
            if let Some(mut bounds) = self.longest(0, start) {
                bounds.reverse();
                return Some(bounds);
            }
            if self.text.get(start) == Some(&b'\n') {
                self.known.clear();
            }
        }
        None
    }

    /// The bounds, last first, of the longest match of the elements from `index` on that starts `at`.
    fn longest(&mut self, index: usize, at: usize) -> Option<Vec<usize>> {
        self.work_left = self.work_left.checked_sub(1)?;
        self.path.truncate(index);
        self.path.push(at);
        let expected = match self.elements.get(index) {
            None => return Some(vec![at]),
            Some(Element::Regex(id)) => return self.longest_after_regex(*id, index, at),
            Some(Element::Text(text)) => text.as_slice(),
            Some(&Element::BackReference(piece)) => {
                &self.text[self.path[piece]..self.path[piece + 1]]
            }
        };
        let found = self.text.get(at..at + expected.len())?;
        if !(found == expected || (self.ignore_case && found.eq_ignore_ascii_case(expected))) {
            return None;
        }
        let mut bounds = self.longest(index + 1, at + expected.len())?;
        bounds.push(at);
        Some(bounds)
    }

    fn longest_after_regex(&mut self, id: RegexId, index: usize, at: usize) -> Option<Vec<usize>> {
        if let Some(known) = self.known.get(&(index, at)) {
            return known.clone();
        }
        let (ends, read) = self.regexes[id].ends(self.text, at);
        self.work_left = self.work_left.saturating_sub(read);
        let mut best: Option<Vec<usize>> = None;
        for end in ends.into_iter().rev() {
            let Some(bounds) = self.longest(index + 1, end) else { continue };
            if best.as_ref().is_none_or(|best| bounds[0] > best[0]) {
                best = Some(bounds);
            }
            if index + 1 == self.elements.len() {
                break;
            }
        }
        if let Some(bounds) = &mut best {
            bounds.push(at);
        }
        if self.remembers && index > 0 {
            self.known.insert((index, at), best.clone());
        }
        best
    }
}
