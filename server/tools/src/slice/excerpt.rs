//! The text of a slice, and the way back from its lines to the document.

use ir::{Registry, Span};
use ir_driver::Source;

use super::{Chunk, ItemId, tokens};
use crate::tool::stderr::Position;

/// Some items of a chunk as a file that stands alone.
#[derive(Default)]
pub(crate) struct Slice {
    pub text: String,
    /// Those that it holds in full.
    pub items: Vec<ItemId>,
    /// Where each run of copied text starts in the slice, and in the document.
    runs: Vec<(usize, usize)>,
}

const NO_FUNCTION: &str = "there is no function here";

/// The unit that holds a cursor, or that starts later on its line.
pub(crate) fn unit_at<'a>(
    text: &'a str,
    offset: usize,
    registry: &Registry,
) -> Result<(Chunk<'a>, ItemId), String> {
    let chunk = Chunk::at(text, offset, registry);
    let unit = chunk.unit_near(offset).ok_or(NO_FUNCTION)?;
    Ok((chunk, unit))
}

/// A file that stands alone: the functions at `offsets`, with the aliases and symbols that they need.
pub fn extract(text: &str, offsets: &[usize], registry: &Registry) -> Result<String, String> {
    let chunk = Chunk::at(text, offsets.first().copied().unwrap_or(0), registry);
    let units: Option<Vec<ItemId>> =
        offsets.iter().map(|offset| chunk.unit_near(*offset)).collect();
    Ok(chunk.cut(&units.ok_or(NO_FUNCTION)?, true).text)
}

/// The offset of the first function with a body and this name, with or without its `@`.
pub fn function_named(text: &str, name: &str, registry: &Registry) -> Result<usize, String> {
    let name = name.strip_prefix('@').unwrap_or(name);
    let chunks = Chunk::all(text, registry);
    let named = chunks.iter().flat_map(|chunk| {
        chunk.units().filter_map(|unit| Some((chunk.name(unit)?, chunk.anchor(unit))))
    });
    let named: Vec<(&str, Span)> = named.collect();
    named
        .iter()
        .find(|(other, _)| *other == name)
        .map(|(_, anchor)| anchor.start as usize)
        .ok_or_else(|| {
            let nearest = ir::diagnostic::nearest(name, named.iter().map(|(name, _)| *name));
            let advice = nearest.map(|nearest| format!("; did you mean '@{nearest}'?"));
            format!("there is no function '@{name}' with a body{}", advice.unwrap_or_default())
        })
}

impl Chunk<'_> {
    fn unit_near(&self, offset: usize) -> Option<ItemId> {
        let code = self.document.get(offset..)?.trim_start_matches([' ', '\t', '\u{feff}']);
        self.unit_at(offset).or_else(|| self.unit_at(self.document.len() - code.len()))
    }

    /// Without comment lines, so that editing those leaves cached results valid.
    pub fn slice(&self, units: &[ItemId]) -> Slice {
        self.cut(units, false)
    }

    pub fn whole(&self) -> Slice {
        let mut slice = Slice { items: (0..self.items.len()).collect(), ..Slice::default() };
        slice.copy(self.document, Span::new(self.range.start, self.range.end), false);
        slice
    }

    fn cut(&self, units: &[ItemId], keeps_comments: bool) -> Slice {
        let (full, declared) = self.closure(units);
        let whole_parts =
            full.iter().flat_map(|id| self.items[*id].parts.iter().map(|part| (*part, *id)));
        let mut parts: Vec<(Span, ItemId)> =
            whole_parts.chain(declared.iter().map(|id| (self.items[*id].parts[0], *id))).collect();
        parts.sort();
        let mut slice = Slice::default();
        for (part, id) in parts {
            let item = &self.items[id];
            match item.body_start.filter(|_| declared.contains(&id)) {
                Some(end) => {
                    slice.text += "func.func private ";
                    slice.copy(self.document, Span { start: item.anchor.start, end }, false);
                }
                None => slice.copy(
                    self.document,
                    part,
                    keeps_comments && item.role == super::Role::Unit,
                ),
            }
        }
        Slice { items: full.into_iter().collect(), ..slice }
    }
}

impl Slice {
    fn copy(&mut self, document: &str, part: Span, keeps_comments: bool) {
        let before = document[..part.start as usize].trim_end_matches([' ', '\t']);
        let mut at = if before.ends_with('\n') { before.len() } else { part.start as usize };
        for line in document[at..part.end as usize].split_inclusive('\n') {
            let start = at + line.len() - line.trim_start_matches('\u{feff}').len();
            at += line.len();
            let code = document[start..at].trim_end();
            let is_empty = code.is_empty() || code.trim_start().starts_with("//");
            if keeps_comments || !is_empty {
                if self
                    .runs
                    .last()
                    .is_none_or(|(from, source)| source + (self.text.len() - from) != start)
                {
                    self.runs.push((self.text.len(), start));
                }
                self.text += code;
                self.text.push('\n');
            }
        }
    }

    /// The place in the document of a place in the slice.
    pub fn to_document(&self, span: Span) -> Option<Span> {
        let start = span.start as usize;
        let (from, source) =
            self.runs[..self.runs.partition_point(|(from, _)| *from <= start)].last()?;
        let line_rest = self.text.get(start..)?.lines().next().unwrap_or("");
        let start = source + (start - from);
        Some(Span::new(start, start + span.range().len().min(line_rest.len())))
    }

    pub fn positions(&self) -> Positions<'_> {
        Positions { slice: self, source: Source::new("", &self.text) }
    }
}

/// Leads from the positions that a tool gives in a slice to the document.
pub(crate) struct Positions<'a> {
    slice: &'a Slice,
    source: Source<'a>,
}

impl Positions<'_> {
    pub fn span(&self, position: &Position) -> Option<Span> {
        let span = span_at(&self.source, position.line, position.column);
        self.slice.to_document(span.filter(|_| position.is_in_input())?)
    }
}

/// The token at a line and a column in bytes, both from 1.
pub(crate) fn span_at(source: &Source, line: u32, column: u32) -> Option<Span> {
    let line = source.line(line as usize)?;
    let start = source
        .text
        .floor_char_boundary(line.end.min(line.start + column.saturating_sub(1) as usize));
    let token = tokens(source.text, start..line.end)
        .next()
        .filter(|token| token.span.start as usize == start);
    Some(token.map_or(Span::new(start, start), |token| token.span))
}
