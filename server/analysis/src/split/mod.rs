//! Cuts a document into units, which are whole lines and together cover its text.
//!
//! Where a chunk's braces balance, they alone say where an op ends. Where they do not, indentation
//! counts too, so that a missing or extra brace stays in its function. A module is entered unless its
//! own ops share values; it, or else the chunk, is then a single unit.

mod line;

use line::{Line, Lines, Start, lines};

/// Enough to make a file of many location aliases cheap, and few enough to read again on each edit.
const ALIASES_PER_UNIT: u32 = 64;
/// Deeper modules are not entered.
const MAX_TABLE_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    /// The start of a chunk: its `// -----` line, if it has one, and the comments below.
    ChunkStart,
    Aliases,
    /// One op without results, such as a function, or the `{-# #-}` trailer.
    Op,
    /// A module, or all of a chunk, that cannot be cut further.
    Merged,
    /// A module's header, up to its opening brace.
    ModuleOpen,
    ModuleClose,
}

/// All that the cuts around a unit depend on. While it stays the same, so do they.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub kind: UnitKind,
    start: Start,
    indent: u32,
    delta: i64,
    lowest: i64,
    ends_open: bool,
    aliases: u32,
    is_by_layout: bool,
    table: Option<Table>,
    /// For a module's header and end, whether it is in generic form.
    pub is_generic: bool,
    /// A module's header whose end is missing.
    pub is_unclosed: bool,
}

impl Shape {
    /// Whether the lines so far leave a brace of this unit's own open.
    fn is_inside(&self) -> bool {
        self.delta > 0 && self.kind != UnitKind::ModuleOpen
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Table {
    indent: u32,
    is_generic: bool,
    depth: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub offset: usize,
    pub shape: Shape,
}

struct OpenTable {
    table: Table,
    header: usize,
    must_merge: bool,
}

#[derive(Default)]
struct Splitter {
    segments: Vec<Segment>,
    is_by_layout: bool,
    tables: Vec<OpenTable>,
    /// The index of the chunk's first segment.
    chunk: usize,
    must_merge_chunk: bool,
}

pub(crate) fn split(text: &str) -> Vec<Segment> {
    let (mut splitter, mut start) = (Splitter::default(), 0);
    loop {
        start = splitter.balanced_chunk(text, start).unwrap_or_else(|| {
            splitter.segments.truncate(splitter.chunk);
            splitter.tables.clear();
            splitter.unbalanced_chunk(text, start)
        });
        splitter.end_chunk();
        if start == text.len() {
            return splitter.segments;
        }
    }
}

/// Whether `text`, in place of a unit of this shape, leaves every cut in the document where it is.
pub(crate) fn keeps_shape(text: &str, shape: &Shape, is_first: bool, is_last: bool) -> bool {
    let is_chunk_start = shape.kind == UnitKind::ChunkStart;
    let has_right_start = match lines(text, 0).next() {
        Some(line) if line.is_separator() => is_chunk_start,
        _ => !is_chunk_start || is_first,
    };
    // Without text above it, a separator would itself start the first chunk.
    if shape.kind == UnitKind::Merged || !has_right_start || (text.is_empty() && !is_last) {
        return false;
    }
    let mut splitter = Splitter::default();
    splitter.start_chunk(0, shape.is_by_layout);
    splitter.tables.extend(shape.table.map(|table| OpenTable {
        table,
        header: 0,
        must_merge: false,
    }));
    let mut rest = lines(text, 0);
    while let Some(line) = rest.next() {
        if line.offset > 0 && line.is_separator() {
            return false;
        }
        splitter.line(&line);
        if !shape.is_by_layout {
            splitter.skip_inside(&mut rest);
        }
    }
    if !is_last && !rest.is_at_line_start() {
        return false;
    }
    let must_merge =
        splitter.must_merge_chunk || splitter.tables.iter().any(|open| open.must_merge);
    match splitter.segments[..] {
        [only] => is_chunk_start && only.shape == *shape,
        [_, only] => {
            !must_merge && only.offset == 0 && only.shape == Shape { is_unclosed: false, ..*shape }
        }
        _ => false,
    }
}

impl Splitter {
    /// Cuts the chunk at `start` and gives its end, unless its braces do not balance.
    fn balanced_chunk(&mut self, text: &str, start: usize) -> Option<usize> {
        self.start_chunk(start, false);
        let (mut lines, mut depth) = (lines(text, start), 0);
        while let Some(line) = lines.next() {
            if line.offset > start && line.is_separator() {
                return (depth == 0).then_some(line.offset);
            }
            depth = (depth + line.lowest >= 0).then_some(depth + line.delta)?;
            self.line(&line);
            depth += self.skip_inside(&mut lines);
        }
        (depth == 0).then_some(text.len())
    }

    /// Passes over lines that leave the current unit open, and gives how they change the depth.
    fn skip_inside(&mut self, lines: &mut Lines<'_>) -> i64 {
        let shape = self.current();
        // A module's header may end on any line.
        if !shape.is_inside() || shape.start == Start::Module {
            return 0;
        }
        let skipped = lines.skip_inside(shape.delta);
        shape.delta += skipped;
        skipped
    }

    fn unbalanced_chunk(&mut self, text: &str, start: usize) -> usize {
        self.start_chunk(start, true);
        for line in lines(text, start) {
            if line.offset > start && line.is_separator() {
                return line.offset;
            }
            self.line(&line);
        }
        text.len()
    }

    fn start_chunk(&mut self, offset: usize, is_by_layout: bool) {
        (self.chunk, self.is_by_layout, self.must_merge_chunk) =
            (self.segments.len(), is_by_layout, false);
        self.push(offset, UnitKind::ChunkStart, Start::Blank, 0, false);
    }

    fn push(&mut self, offset: usize, kind: UnitKind, start: Start, indent: u32, is_generic: bool) {
        let shape = Shape {
            kind,
            start,
            indent,
            delta: 0,
            lowest: 0,
            ends_open: false,
            aliases: 0,
            is_by_layout: self.is_by_layout,
            table: self.tables.last().map(|open| open.table),
            is_generic,
            is_unclosed: false,
        };
        self.segments.push(Segment { offset, shape });
    }

    fn current(&mut self) -> &mut Shape {
        let last = self.segments.len() - 1;
        &mut self.segments[last].shape
    }

    /// Makes one unit of the segment at `first` and all after it.
    fn merge_from(&mut self, first: usize) {
        let delta = self.segments.iter().skip(first).map(|segment| segment.shape.delta).sum();
        self.segments.truncate(first + 1);
        let shape = self.current();
        (shape.kind, shape.delta) = (UnitKind::Merged, delta);
    }

    fn end_chunk(&mut self) {
        while let Some(open) = self.tables.pop() {
            self.segments[open.header].shape.is_unclosed = true;
            if open.must_merge {
                self.merge_from(open.header);
            }
        }
        if self.must_merge_chunk {
            self.merge_from(self.chunk + 1);
        }
    }

    fn line(&mut self, line: &Line<'_>) {
        if line.is_blank() {
            return;
        }
        let shape = *self.current();
        let is_inside = shape.is_inside();
        if !is_inside || (self.is_by_layout && line.indent <= shape.indent) {
            self.consider_cut(line, shape, is_inside);
        }
        // One line may close a function and its module; they cannot be parted then.
        while !self.is_by_layout && self.escapes_table(line) {
            let Some(open) = self.tables.pop() else { break };
            self.merge_from(open.header);
        }
        let shape = self.current();
        shape.lowest = shape.lowest.min(shape.delta + line.lowest);
        (shape.delta, shape.ends_open) = (shape.delta + line.delta, line.ends_open());
        let depth = shape.table.map_or(0, |table| table.depth + 1);
        let is_header = (shape.kind, shape.start, shape.delta) == (UnitKind::Op, Start::Module, 1);
        if is_header && shape.lowest == 0 && depth < MAX_TABLE_DEPTH && line.ends_module_header() {
            shape.kind = UnitKind::ModuleOpen;
            let table = Table { indent: shape.indent, is_generic: shape.is_generic, depth };
            self.tables.push(OpenTable {
                table,
                header: self.segments.len() - 1,
                must_merge: false,
            });
        }
    }

    fn escapes_table(&mut self, line: &Line<'_>) -> bool {
        let shape = self.current();
        shape.delta + line.lowest < -i64::from(shape.kind == UnitKind::ModuleClose)
    }

    fn consider_cut(&mut self, line: &Line<'_>, shape: Shape, is_inside: bool) {
        let (start, is_deeper) = (line.start(), line.indent > shape.indent);
        let is_between_ops = matches!(shape.kind, UnitKind::ChunkStart | UnitKind::ModuleOpen);
        if start == Start::CloseBrace && self.closes_table(line, shape, is_inside, is_between_ops) {
            return self.close_table(line);
        }
        let is_left_over =
            self.is_by_layout && is_deeper && matches!(shape.kind, UnitKind::Op | UnitKind::Merged);
        let continues =
            !is_between_ops && (is_inside || is_left_over || (shape.ends_open && is_deeper));
        let kind = match start {
            Start::Alias if self.tables.is_empty() && !(is_inside && is_deeper) => {
                UnitKind::Aliases
            }
            Start::Header | Start::Module | Start::Trailer if !is_deeper => UnitKind::Op,
            _ if continues => return,
            Start::Value => {
                let must_merge = self.tables.last_mut().map(|open| &mut open.must_merge);
                *must_merge.unwrap_or(&mut self.must_merge_chunk) = true;
                UnitKind::Op
            }
            Start::Header | Start::Module | Start::Trailer | Start::Op => UnitKind::Op,
            _ if is_between_ops => UnitKind::Op,
            _ => return,
        };
        let joins =
            kind == UnitKind::Aliases && shape.kind == kind && shape.aliases < ALIASES_PER_UNIT;
        if !joins || is_inside {
            self.push(line.offset, kind, start, line.indent, line.is_generic());
        }
        self.current().aliases += u32::from(kind == UnitKind::Aliases);
    }

    fn closes_table(
        &self,
        line: &Line<'_>,
        shape: Shape,
        is_inside: bool,
        is_between_ops: bool,
    ) -> bool {
        self.tables.last().is_some_and(|open| match self.is_by_layout {
            true => {
                line.indent <= open.table.indent
                    && (line.indent < shape.indent || !is_inside || is_between_ops)
            }
            false => line.lowest == -1,
        })
    }

    fn close_table(&mut self, line: &Line<'_>) {
        let is_generic = self.tables.last().is_some_and(|open| open.table.is_generic);
        self.push(line.offset, UnitKind::ModuleClose, Start::CloseBrace, line.indent, is_generic);
        if let Some(open) = self.tables.pop().filter(|open| open.must_merge) {
            self.merge_from(open.header);
            self.current().delta = 1;
        }
    }
}
