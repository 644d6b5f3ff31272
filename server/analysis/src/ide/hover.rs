//! What is known about the name or op under the cursor.

use super::cursor::{Cursor, declaration, extent};
use super::elided;
use super::names::{Entity, defining};
use super::sketch::{indentation, line_end};
use crate::lowering::Lowered;
use crate::{Document, Moment, UnitRef};
use ir::parse::{Named, Tok};
use ir::rewrite::{Folded, fold_with};
use ir::spec::{Arity, Docs, OpSpec, Slot};
use ir::{Attr, BlockId, Body, Cancel, Def, Fold, FxHashMap, OpRef, Span, Trait, ValueId};

const MAX_LINES: usize = 8;
/// A larger unit, or under a module pass a larger chunk, is not lowered just for a hover.
const MAX_LOWERED_BYTES: usize = 64 << 10;
/// How many ops deep a constant is looked for.
const MAX_FOLD_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HoverPart {
    /// A language, and text in it.
    Code(&'static str, String),
    /// Never read as markup.
    Text(String),
    /// From a dialect's documentation.
    Markdown(String),
}

#[derive(Clone, Debug)]
pub struct Hover {
    pub span: Span,
    pub parts: Vec<HoverPart>,
}

pub fn hover(document: &Document, offset: usize, cancel: &Cancel) -> Option<Hover> {
    let cursor = Cursor::new(document, offset)?;
    let mut found = own_hover(cursor, cancel);
    for advice in cursor.unit.advised_hover(offset) {
        let span = advice.span.unwrap_or(Span::new(offset, offset));
        let parts = &mut found.get_or_insert(Hover { span, parts: Vec::new() }).parts;
        parts.extend(advice.lines.into_iter().map(HoverPart::Text));
        parts.extend(advice.code.map(|(language, code)| HoverPart::Code(language, code)));
    }
    found
}

fn own_hover(cursor: Cursor<'_>, cancel: &Cancel) -> Option<Hover> {
    let document = cursor.unit.document;
    if let Some((span, entity)) = Entity::at(cursor) {
        let parts = match entity {
            Entity::Value(unit, value) => of_value(unit, value, cancel),
            Entity::Block(unit, block) => of_block(unit, block),
            Entity::Symbol(unit, op) => {
                let op = unit.body().op(op);
                vec![
                    mlir(header(unit, op)),
                    HoverPart::Text(counted(entity.references().len().saturating_sub(1), "use")),
                ]
            }
            Entity::Alias(unit, alias) => vec![mlir(excerpt(unit, alias.extent))],
        };
        return Some(Hover { span, parts });
    }
    let Some(word) = cursor.tokens_to_word().pop() else { return super::run_line::hover(cursor) };
    let parts = match word.kind {
        Tok::Hash | Tok::Bang => {
            let name = cursor.text(word.span);
            [vec![mlir(name.into())], documentation(&document.registry().param(name)?.docs)]
                .concat()
        }
        _ => of_op(cursor.unit, cursor.op().filter(|op| op.span() == word.span)?, cancel),
    };
    Some(Hover { span: cursor.placed(word.span), parts })
}

fn mlir(text: String) -> HoverPart {
    HoverPart::Code("mlir", text)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn shortened<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut kept: Vec<String> = lines.take(MAX_LINES + 1).map(elided).collect();
    if let Some(last) = kept.get_mut(MAX_LINES) {
        *last = "…".into();
    }
    kept.join("\n")
}

fn excerpt(unit: UnitRef<'_>, span: Span) -> String {
    let margin = indentation(unit.text(), span.start as usize);
    let lines = unit.text().get(span.range()).unwrap_or_default().lines();
    shortened(lines.map(|line| line.strip_prefix(margin).unwrap_or(line)))
}

/// The op as the user wrote it, up to its first region.
fn header(unit: UnitRef<'_>, op: OpRef<'_>) -> String {
    let whole = extent(unit, op).unwrap_or(op.span());
    let inner = unit
        .names()
        .regions
        .iter()
        .map(|region| region.start)
        .filter(|&start| whole.start < start && start < whole.end);
    let end = inner.min().unwrap_or(whole.end);
    excerpt(unit, Span { end, ..whole }).trim_end_matches([' ', '(']).to_owned()
}

fn of_value(unit: UnitRef<'_>, value: ValueId, cancel: &Cancel) -> Vec<HoverPart> {
    let body = unit.body();
    let name = body.value_name(value).unwrap_or("");
    let ty = body.ty(value);
    let mut parts = vec![mlir(if ty.is_unknown() {
        format!("%{name}")
    } else {
        elided(&format!("%{name} : {ty}"))
    })];
    let uses = counted(body.uses(value).count(), "use");
    let (role, op) = match body.def(value) {
        Def::Result(op, _) if body.op(op).results().len() == 1 => ("Result".to_owned(), Some(op)),
        Def::Result(op, number) => (format!("Result {number}"), Some(op)),
        Def::Argument(block, number) => match body.block_name(block) {
            Some(label) => {
                (format!("Argument {number} of ^{label} in a region"), body.block_parent(block))
            }
            None => (format!("Argument {number}"), body.block_parent(block)),
        },
        Def::Pending => return parts,
    };
    if unit.is_sound()
        && let Some(constant) = constant_of(body, value, MAX_FOLD_DEPTH, &mut FxHashMap::default())
    {
        parts.push(HoverPart::Text(format!("Constant {}", shown_constant(&constant))));
    }
    let Some(op) = op.map(|op| body.op(op)) else { return parts };
    parts.extend([
        HoverPart::Text(format!("{role} of {}, with {uses}:", op.name())),
        mlir(header(unit, op)),
    ]);
    match body.def(value) {
        Def::Result(..) => parts.extend(lowered_op(unit, op, cancel)),
        _ => parts.extend(lowered_argument(unit, value, cancel)),
    }
    parts
}

pub(super) fn shown_constant(constant: &Attr) -> String {
    match constant.ty().filter(|ty| ty.element_count().is_some_and(|count| count > 64)) {
        Some(ty) if constant.splat_value().is_none() => format!("of type {ty}"),
        _ => elided(&constant.to_string()),
    }
}

/// The value of a constant op, or of ops that fold on constants.
fn constant_of(
    body: &Body,
    value: ValueId,
    depth: usize,
    known: &mut FxHashMap<ValueId, Option<Attr>>,
) -> Option<Attr> {
    if let Some(answer) = known.get(&value) {
        return answer.clone();
    }
    let Def::Result(op, number) = body.def(value) else { return None };
    let op = body.op(op);
    known.insert(value, None);
    // Folds rely on the verifier, which passes over an op whose types it does not know.
    let is_unsure = |&value: &ValueId| body.ty(value).is_unknown() || body.ty(value).has_opaque();
    if op.has(Trait::Unknown) || depth == 0 || op.operands().iter().any(is_unsure) {
        return None;
    }
    let mut operand = |value: ValueId| constant_of(body, value, depth - 1, known);
    let answer = body.constant(value).or_else(|| {
        let constants: Vec<Option<Attr>> =
            op.operands().iter().map(|&value| operand(value)).collect();
        let Fold::Results(results) = ir::pass::catch_panic(|| fold_with(op, &constants)).ok()??
        else {
            return None;
        };
        match results.into_iter().nth(number as usize)? {
            Folded::Constant(constant) => Some(constant),
            Folded::Value(same) => operand(same),
        }
    });
    known.insert(value, answer.clone());
    answer
}

fn of_block(unit: UnitRef<'_>, block: BlockId) -> Vec<HoverPart> {
    let (body, text) = (unit.body(), unit.text());
    let Some(label) = defining(unit, &Named::Block(block)) else { return Vec::new() };
    let line = &text[label.start as usize..line_end(text, label.end as usize)];
    let listed = |title: &str, blocks: Vec<BlockId>| {
        let name = |block: BlockId| {
            body.block_name(block).map_or("the entry block".into(), |name| format!("^{name}"))
        };
        let names = if blocks.is_empty() {
            "none".into()
        } else {
            ir::joined(blocks.into_iter().map(name))
        };
        HoverPart::Text(elided(&format!("{title}: {names}")))
    };
    vec![
        mlir(elided(line.split("//").next().unwrap_or(line).trim_end())),
        listed("Predecessors", body.predecessors(block).collect()),
        listed("Successors", body.block_successors(block).to_vec()),
    ]
}

fn of_op(unit: UnitRef<'_>, op: OpRef<'_>, cancel: &Cancel) -> Vec<HoverPart> {
    let mut parts = vec![mlir(op.name().into())];
    match declaration(op) {
        Some(spec) => parts.extend(op_documentation(spec)),
        None => parts
            .push(HoverPart::Text("This op has no declaration here, so it is not checked.".into())),
    }
    parts.extend(lowered_op(unit, op, cancel));
    parts
}

pub(super) fn documentation(docs: &Docs) -> Vec<HoverPart> {
    let summary = (!docs.summary.is_empty()).then(|| HoverPart::Text(docs.summary.to_string()));
    let description =
        (!docs.description.is_empty()).then(|| HoverPart::Markdown(docs.description.to_string()));
    summary.into_iter().chain(description).collect()
}

pub(super) fn describe_slot(slot: &Slot) -> String {
    let arity = match slot.arity {
        Arity::One => "",
        Arity::Optional => " (optional)",
        Arity::Many | Arity::Nested(_) => " (any number)",
    };
    let cases = slot
        .constraint
        .enumeration()
        .map(|it| ir::joined(it.cases.iter().map(|(keyword, _)| keyword)));
    elided(&format!(
        "{}{arity}: {}",
        slot.name,
        cases.as_deref().unwrap_or(&slot.constraint.description)
    ))
}

fn op_documentation(spec: &OpSpec) -> Vec<HoverPart> {
    let mut parts = documentation(&spec.docs);
    parts.extend(
        super::template::Template::of_syntax(spec)
            .map(|template| mlir(template.label(&spec.name).0)),
    );
    let kinds =
        [("operand  ", &spec.operands), ("attribute", &spec.attrs), ("result   ", &spec.results)];
    let slots = kinds.into_iter().flat_map(|(kind, slots)| {
        slots.iter().map(move |slot| format!("{kind} {}", describe_slot(slot)))
    });
    parts.extend(
        Some(slots.collect::<Vec<_>>().join("\n"))
            .filter(|all| !all.is_empty())
            .map(|all| HoverPart::Code("text", all)),
    );
    parts
}

fn lower(unit: UnitRef<'_>, cancel: &Cancel) -> Option<Lowered> {
    let needs_module = unit.document.pipeline().is_some_and(|pipeline| pipeline.needs_module());
    if (if needs_module { unit.chunk_range() } else { unit.range() }).len() > MAX_LOWERED_BYTES {
        return None;
    }
    unit.lowered(None, cancel).0
}

fn lowered_op(unit: UnitRef<'_>, op: OpRef<'_>, cancel: &Cancel) -> Vec<HoverPart> {
    let Some(Lowered { pass, body, ops, start }) = lower(unit, cancel) else { return Vec::new() };
    let stage = Moment::of(&body, &ops, start).stage(None);
    let own = Some(op.span().shifted(unit.start));
    let lines = stage.text.lines().zip(stage.sources).filter(|(_, source)| *source == own);
    match shortened(lines.map(|(line, _)| line.trim())) {
        none if none.is_empty() => {
            vec![HoverPart::Text(format!("By the end of {pass}, no op of its own is left."))]
        }
        lines => vec![HoverPart::Text(format!("After {pass}:")), mlir(lines)],
    }
}

fn lowered_argument(unit: UnitRef<'_>, value: ValueId, cancel: &Cancel) -> Option<HoverPart> {
    let Lowered { pass, body, start, .. } = lower(unit, cancel)?;
    let own = unit.body().value_origin(value).span.shifted(unit.start);
    let blocks = body
        .pre_order(body.root())
        .into_iter()
        .flat_map(|op| body.op(op).regions())
        .flat_map(|&it| body.blocks(it));
    let heirs = blocks
        .flat_map(|block| body.arguments(block))
        .filter(|&&it| body.value_origin(it).span.shifted(start) == own);
    let types: Vec<&ir::Type> = heirs.map(|&heir| body.ty(heir)).collect();
    let is_news = types.iter().any(|&ty| ty != unit.body().ty(value));
    is_news.then(|| HoverPart::Text(elided(&format!("After {pass}: {}", ir::joined(types)))))
}
