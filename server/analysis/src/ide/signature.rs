//! The operands that the op or call under the cursor takes.

use super::cursor::{Cursor, Statement};
use super::elided;
use super::hover::describe_slot;
use super::names::Entity;
use super::template::Template;
use crate::Document;
use ir::parse::Tok;
use ir::spec::Arity;
use ir::{OpRef, Type};
use std::ops::Range;

#[derive(Debug)]
pub struct Signature {
    pub label: String,
    pub summary: String,
    /// Bytes of the label, with a description.
    pub parameters: Vec<(Range<usize>, String)>,
    pub active: Option<usize>,
}

pub fn signature(document: &Document, offset: usize) -> Option<Signature> {
    let cursor = Cursor::new(document, offset)?;
    let statement = cursor.statement()?;
    call_at(cursor, &statement)
        .and_then(|(callee, argument)| of_call(callee, argument))
        .or_else(|| of_op(cursor, &statement))
}

/// The function whose arguments are being typed, and which of them.
pub(super) fn call_at<'a>(
    cursor: Cursor<'a>,
    statement: &Statement<'_>,
) -> Option<(OpRef<'a>, usize)> {
    let open = statement
        .before
        .iter()
        .rposition(|token| matches!(token.kind, Tok::LParen | Tok::RParen))?;
    let name =
        statement.before[..open].last().filter(|_| statement.before[open].kind == Tok::LParen)?;
    let (span, entity @ Entity::Symbol(unit, op)) =
        Entity::at(Cursor { at: name.span.start, ..cursor })?
    else {
        return None;
    };
    let commas = statement.before[open..].iter().filter(|token| token.kind == Tok::Comma).count();
    (entity.definition() != Some(span)).then(|| (unit.body().op(op), commas))
}

/// The inputs and results of a function.
pub(super) fn function_types(function: OpRef<'_>) -> Option<(Vec<Type>, Vec<Type>)> {
    match function.type_attr("function_type")?.as_function() {
        Some((inputs, results)) => Some((inputs.to_vec(), results.to_vec())),
        None => Some((function.body.types(function.region_arguments(0)), Vec::new())),
    }
}

fn of_call(callee: OpRef<'_>, argument: usize) -> Option<Signature> {
    let (inputs, results) = function_types(callee)?;
    let (mut label, mut parameters) = (format!("@{}(", callee.symbol_name()?), Vec::new());
    for (index, ty) in inputs.iter().enumerate() {
        label += if index == 0 { "" } else { ", " };
        let name =
            callee.region_arguments(0).get(index).and_then(|&value| callee.body.value_name(value));
        let text = elided(&name.map_or_else(|| ty.to_string(), |name| format!("%{name}: {ty}")));
        parameters.push((label.len()..label.len() + text.len(), String::new()));
        label += &text;
    }
    label += &match &results[..] {
        [] => ")".into(),
        [only] => elided(&format!(") -> {only}")),
        several => elided(&format!(") -> ({})", ir::joined(several))),
    };
    Some(Signature {
        label,
        summary: String::new(),
        active: (argument < inputs.len()).then_some(argument),
        parameters,
    })
}

fn of_op(cursor: Cursor<'_>, statement: &Statement<'_>) -> Option<Signature> {
    let spec = statement.spec?;
    let template = Template::of_syntax(spec).unwrap_or_else(|| Template::of_operands(spec));
    let (label, slots) = template.label(&spec.name);
    let is_operand = |index: &usize| spec.operand_index(&slots[*index].1.name).is_some();
    let operands: Vec<usize> = (0..slots.len()).filter(is_operand).collect();
    let typed = statement.operands_before(cursor.at);
    let variadic = operands.iter().position(|&index| slots[index].1.arity == Arity::Many);
    let is_at_start =
        statement.before.iter().all(|token| token.kind == Tok::Bare && token.span.end >= cursor.at);
    let active = match statement.before.iter().any(|token| token.kind == Tok::Colon) {
        true => None,
        false if is_at_start && !slots.is_empty() => Some(0),
        false => operands.get(variadic.map_or(typed, |first| typed.min(first))).copied(),
    };
    let parameters: Vec<_> =
        slots.into_iter().map(|(range, slot)| (range, describe_slot(slot))).collect();
    (!parameters.is_empty()).then(|| Signature {
        label,
        summary: spec.docs.summary.to_string(),
        parameters,
        active,
    })
}
