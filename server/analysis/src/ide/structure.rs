//! Folding and growing selections.

use super::cursor::Cursor;
use super::sketch::Sketch;
use crate::Document;
use ir::Span;
use ir::parse::{Tok, split_chunks};

/// Text that can be hidden, but for its first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fold {
    pub span: Span,
    pub is_comment: bool,
}

pub fn folds(text: &str) -> Vec<Fold> {
    let mut folds = Vec::new();
    let mut add = |span: Span, is_comment| {
        if text[span.range()].contains(['\n', '\r']) {
            folds.push(Fold { span, is_comment });
        }
    };
    for chunk in split_chunks(text) {
        let (start, code) = (chunk.start, &text[chunk]);
        let sketch = Sketch::of(code);
        if sketch.depth_exceeds(ir::limits::NESTING as usize) {
            continue;
        }
        for region in &sketch.regions {
            // The closing brace stays in sight.
            let inner =
                code[region.span.range()].strip_suffix('}').unwrap_or(&code[region.span.range()]);
            add(
                Span::new(0, inner.trim_end().len()).shifted(start + region.span.start as usize),
                false,
            );
        }
        for block in sketch.blocks.iter().filter(|block| block.label.is_some()) {
            add(block.span.shifted(start), false);
        }
    }
    let (mut run, mut start) = (None::<Span>, 0);
    for line in text.split_inclusive('\n').chain([""]) {
        let span = Span::new(start, start + line.trim_end().len());
        if line.trim_start().starts_with("//") {
            run = Some(run.unwrap_or(span).to(span));
        } else if let Some(comments) = run.take() {
            add(comments, true);
        }
        start += line.len();
    }
    folds.sort();
    folds
}

/// Ever larger spans around `offset`: the word, brackets, then ops, blocks and regions.
pub fn selection(document: &Document, offset: usize) -> Vec<Span> {
    let Some(cursor) = Cursor::new(document, offset) else { return Vec::new() };
    let sketch = Sketch::of(cursor.unit.text());
    let mut spans: Vec<Span> =
        cursor.tokens_to_word().last().map(|word| word.span).into_iter().collect();
    let innermost = sketch.op_at(cursor.at);
    let mut open = Vec::new();
    for token in super::cursor::tokens(
        cursor.unit.text(),
        innermost.map_or(cursor.line(), |op| sketch.ops[op].span),
    ) {
        match token.kind {
            Tok::LParen | Tok::LSquare | Tok::Less | Tok::LBrace => open.push(token.span),
            Tok::RParen | Tok::RSquare | Tok::Greater | Tok::RBrace => {
                spans.extend(open.pop().map(|it| it.to(token.span)))
            }
            _ => {}
        }
    }
    for op in innermost.into_iter().flat_map(|op| sketch.ancestry(op)).map(|op| &sketch.ops[op]) {
        spans.push(op.span);
        if let Some(block) = op.block.map(|block| &sketch.blocks[block]) {
            spans.extend([block.span, sketch.regions[block.region].span]);
        }
    }
    spans.retain(|span| span.touches(cursor.at));
    let chunk = cursor.unit.chunk_range();
    let mut spans: Vec<Span> = spans.into_iter().map(|span| cursor.placed(span)).collect();
    spans.push(Span::new(chunk.start, chunk.end));
    spans.dedup_by(|outer, inner| {
        outer == inner || outer.start > inner.start || outer.end < inner.end
    });
    spans
}
