//! Quick fixes. Candidates are guessed freely from an error, and each is tried on a copy of the document:
//! only those that cure the error are offered.

use super::complete::{spelled_symbol, values_in_scope, visit_symbols};
use super::cursor::{Cursor, declaration, extent};
use super::hints::{spellings, units_in};
use super::names::{for_each_symbol, occurrences_in};
use super::signature::function_types;
use super::sketch::{indentation, line_end};
use super::{Edit, elided};
use crate::Document;
use ir::diagnostic::nearest;
use ir::parse::{Named, parse_type, symbol_of};
use ir::{BlockId, Cancel, Diagnostic, OpRef, Span, Trait, Type};

/// Each trial parses a unit again.
const MAX_TRIALS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edit: Edit,
    /// The span of the error that it cures.
    pub cures: Span,
}

/// Fixes for the errors on the lines of `span`.
pub fn quick_fixes(document: &Document, span: Span, cancel: &Cancel) -> Vec<Fix> {
    let (mut fixes, mut trials) = (Vec::<Fix>::new(), 0);
    for (unit, _) in units_in(document, span) {
        let errors: Vec<Diagnostic> =
            unit.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
        for error in &errors {
            let Some(cursor) = Cursor::new(document, error.span.start as usize) else { continue };
            let line = cursor.placed(cursor.line());
            if line.start > span.end || line.end < span.start || trials >= MAX_TRIALS {
                continue;
            }
            let guesses = [
                misspellings(cursor, error),
                wrong_types(cursor, error),
                terminators(cursor, error),
            ];
            for (title, (span, text)) in guesses.concat().into_iter().take(MAX_TRIALS) {
                let edit = (cursor.placed(span), text);
                trials += 1;
                if !fixes.iter().any(|fix| fix.edit == edit)
                    && cures(document, &edit, error, errors.len(), cancel)
                {
                    fixes.push(Fix { title, edit, cures: error.span });
                }
            }
        }
    }
    fixes
}

/// A copy of the document after edits that do not overlap, unless that was cancelled.
fn tried(document: &Document, edits: &[Edit], cancel: &Cancel) -> Option<Document> {
    let (mut trial, mut edits) = (document.clone(), edits.iter().collect::<Vec<_>>());
    edits.sort_by_key(|(span, _)| *span);
    edits.into_iter().rev().for_each(|(span, text)| trial.edit(span.range(), text));
    trial.refresh(cancel).then_some(trial)
}

/// Whether no more units have an error after the edits than before. Erasing a function may break another.
pub fn breaks_nothing(document: &Document, edits: &[Edit], cancel: &Cancel) -> bool {
    let broken = |document: &Document| document.units().filter(|unit| unit.has_errors()).count();
    tried(document, edits, cancel).is_some_and(|trial| broken(&trial) <= broken(document))
}

/// Curing one error may uncover another elsewhere, but not on the text that was changed.
fn cures(
    document: &Document,
    edit: &Edit,
    error: &Diagnostic,
    before: usize,
    cancel: &Cancel,
) -> bool {
    let trial = tried(document, std::slice::from_ref(edit), cancel);
    let Some(unit) = trial.as_ref().and_then(|trial| trial.unit_at(edit.0.start as usize)) else {
        return false;
    };
    let after: Vec<Diagnostic> =
        unit.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
    let row =
        |span: Span| document.rope().byte_to_line((span.start as usize).min(document.len_bytes()));
    let is_elsewhere =
        |other: &Diagnostic| ![row(error.span), row(edit.0)].contains(&row(other.span));
    let is_name = !edit.1.contains(' ') && edit.0.start == error.span.start;
    after.len() < before
        || (after.len() == before
            && after
                .iter()
                .all(|other| other.message != error.message && (is_name || is_elsewhere(other))))
}

type Guess = (String, Edit);

fn misspellings(cursor: Cursor<'_>, error: &Diagnostic) -> Vec<Guess> {
    let (unit, body) = (cursor.unit, cursor.unit.body());
    let mut found: Vec<(Span, String)> = Vec::new();
    let own = Span::new(0, error.span.range().len()).shifted(cursor.at as usize);
    let suggested = error
        .notes
        .iter()
        .filter_map(|note| note.message.strip_prefix("did you mean '")?.strip_suffix("'?"));
    let quote = if cursor.text(own).starts_with('"') { "\"" } else { "" };
    found.extend(suggested.map(|name| (own, format!("{quote}{name}{quote}"))));

    let text = cursor
        .op()
        .filter(|op| op.regions().len() <= 1)
        .and_then(|op| extent(unit, op))
        .unwrap_or(cursor.line());
    for_each_symbol(unit, text, &|_| true, &mut |span, definition| {
        if definition.is_none() {
            let mut names = Vec::new();
            visit_symbols(cursor, &mut |name, _| {
                names.push(name);
                true
            });
            found.extend(
                nearest(&symbol_of(cursor.text(span)), names)
                    .map(|name| (span, spelled_symbol(name))),
            );
        }
    });
    for mention in occurrences_in(unit, own) {
        let names: Vec<&str> = match &mention.named {
            Named::Alias(_) => unit.chunk_aliases().map(|(name, ..)| name.as_str()).collect(),
            Named::Block(_) => {
                let is_label = |it: &&ir::parse::Occurrence| matches!(it.named, Named::Block(block) if it.is_definition && body.is_live_block(block));
                unit.names()
                    .occurrences
                    .iter()
                    .filter(is_label)
                    .map(|it| cursor.text(it.span))
                    .collect()
            }
            _ => continue,
        };
        found.extend(
            nearest(cursor.text(mention.span), names).map(|name| (mention.span, name.to_owned())),
        );
    }
    found.into_iter().map(|(span, name)| (format!("Change to {name}"), (span, name))).collect()
}

/// Puts each type that the error or the op's surroundings name in place of each other one.
fn wrong_types(cursor: Cursor<'_>, error: &Diagnostic) -> Vec<Guess> {
    let (unit, registry) = (cursor.unit, cursor.unit.document.registry());
    let messages =
        std::iter::once(&error.message).chain(error.notes.iter().map(|note| &note.message));
    let quoted = messages
        .flat_map(|message| message.split('\''))
        .filter_map(|text| parse_type(text, registry).ok());
    let Some(op) = cursor.op() else { return Vec::new() };
    let user_types = op
        .results()
        .iter()
        .flat_map(|&result| unit.body().users(result))
        .flat_map(|user| unit.body().op(user).result_types());
    let returned =
        op.ancestors().find_map(function_types).map(|(_, results)| results).unwrap_or_default();
    let mut types: Vec<Type> = Vec::new();
    for ty in quoted.chain(op.operand_types()).chain(user_types).chain(returned).take(MAX_TRIALS) {
        if !ty.is_unknown() && !types.contains(&ty) {
            types.push(ty);
        }
    }
    let whole = extent(unit, op).unwrap_or(cursor.line());
    let mut places = vec![if op.regions().len() > usize::from(op.is_unparsed()) {
        cursor.line()
    } else {
        whole
    }];
    // A value of the wrong type may as well be blamed on the function's signature.
    if let Some(function) = op.parent().filter(|_| op.has(Trait::ReturnLike)) {
        places.push(Cursor { at: function.span().start, ..cursor }.line());
    }
    let mut guesses = Vec::new();
    for (place, title) in places.into_iter().zip(["Change type", "In the signature, change"]) {
        for (wrong, right) in
            types.iter().flat_map(|a| types.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            let title = elided(&format!("{title} {wrong} to {right}"));
            guesses.extend(
                spellings(unit, place, wrong)
                    .into_iter()
                    .map(|span| (title.clone(), (span, right.to_string()))),
            );
        }
    }
    guesses
}

fn terminators(cursor: Cursor<'_>, error: &Diagnostic) -> Vec<Guess> {
    let body = cursor.unit.body();
    let mentions = |text: &str| {
        ["terminator", "yield", "non-empty block"].iter().any(|word| text.contains(word))
    };
    let Some(op) = cursor
        .op()
        .filter(|_| mentions(&error.message) || error.notes.iter().any(|it| mentions(&it.message)))
    else {
        return Vec::new();
    };
    let inner = op.regions().iter().flat_map(|&region| body.blocks(region));
    let guess = |block: BlockId| terminator(cursor, body.op(body.block_parent(block)?), block);
    op.block().into_iter().chain(inner).take(MAX_TRIALS).filter_map(guess).collect()
}

fn terminator(cursor: Cursor<'_>, holder: OpRef<'_>, block: BlockId) -> Option<Guess> {
    let (unit, body, spec) = (cursor.unit, cursor.unit.body(), declaration(holder)?);
    let last =
        body.ops(block).map(|op| body.op(op)).filter(|&op| extent(unit, op).is_some()).last();
    if last.is_some_and(|last| last.has(Trait::Terminator)) {
        return None;
    }
    let usual = || {
        spec.dialect
            .op(if spec.has(Trait::Function) { "return" } else { "yield" })
            .map(|it| &it.name)
    };
    let name = spec.implicit_terminator.as_ref().or_else(usual)?;
    let name = name.strip_prefix(&format!("{}.", spec.default_dialect)).unwrap_or(name);

    let text = unit.text();
    let whole = extent(unit, holder)?;
    let label = super::names::defining(unit, &Named::Block(block))
        .map(|label| line_end(text, label.end as usize) as u32);
    let brace = || {
        unit.names()
            .regions
            .iter()
            .map(|it| it.start + 1)
            .filter(|&start| start > whole.start)
            .min()
    };
    let (end, margin) = match last.and_then(|last| extent(unit, last)) {
        Some(last) => (last.end, indentation(text, last.start as usize).to_owned()),
        None => (label.or_else(brace)?, format!("{}  ", indentation(text, whole.start as usize))),
    };
    let rest = &text[end as usize..line_end(text, end as usize)];
    let at = end + if rest.trim_start().starts_with("//") { rest.len() as u32 } else { 0 };

    let types =
        function_types(holder).map_or_else(|| holder.result_types(), |(_, results)| results);
    let scope = values_in_scope(Cursor { at, ..cursor }, at + 1);
    let latest =
        |ty: &Type| scope.iter().find(|(value, _)| body.ty(*value) == ty).map(|(_, name)| name);
    let operands: Vec<&String> = types.iter().map(latest).collect::<Option<_>>()?;
    let op = if types.is_empty() {
        name.to_owned()
    } else {
        format!("{name} {} : {}", ir::joined(operands), ir::joined(&types))
    };
    Some((
        elided(&format!("Add {op}")),
        (Span { start: at, end: at }, format!("{}{margin}{op}", unit.newline())),
    ))
}
