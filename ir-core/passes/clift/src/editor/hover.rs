//! Hovers on handles and types, and the way from a handle to its entry.

use dialects_clift::{Defined, DefinedKind, Shape, size_with};
use ir::advice::{Advice, AdviceContext, Target};
use ir::parse::Tok;
use ir::{Place, Span, Type};

use super::{Units, tokens};
use crate::handle::Handle;
use crate::import::{Module, location_of_users};
use crate::model::{Found, Model};
use crate::ops::handle_of;
use crate::source;

const MAX_LINES: usize = 40;
const MAX_LINE_LENGTH: usize = 200;

fn handle_at(context: &AdviceContext<'_>, target: Target) -> Option<(String, Span)> {
    let token =
        tokens::at(context.text, target.offset).filter(|token| token.kind == Tok::String)?;
    Some((token.value(), token.span))
}

/// Unlike [`Model::find`], this leads somewhere from handles inside a function too.
fn entry<'m>(context: &AdviceContext<'_>, model: &'m Model, text: &str) -> Option<Found<'m>> {
    let handle = Handle::parse(text)?;
    let (Handle::LocalVariable(address) | Handle::GotoLabel(address)) = &handle else {
        return model.find(&handle);
    };
    let function = model.function(&Handle::Function(address.clone()))?;
    let entries =
        if matches!(handle, Handle::GotoLabel(_)) { &function.labels } else { &function.locals };
    let body = context.body;
    let owner = body
        .pre_order(body.root())
        .into_iter()
        .map(|op| body.op(op))
        .find(|op| handle_of(*op) == text)?;
    entries.get(&location_of_users(owner)?).map(|entry| Found { entry, name: entry.name.clone() })
}

pub(super) fn definition(context: &AdviceContext<'_>, target: Target) -> Option<Place> {
    let (input, model) = source::of_document(context.inputs)?;
    let (handle, _) = handle_at(context, target)?;
    Some(source::place(input, entry(context, model, &handle)?.entry.range.start))
}

pub(super) fn of_handle(context: &AdviceContext<'_>, target: Target) -> Option<Advice> {
    let (input, model) = source::of_document(context.inputs)?;
    let (handle, span) = handle_at(context, target)?;
    let file = input.path.file_name().unwrap_or_default().to_string_lossy();
    let mut advice = Advice { span: Some(span), ..Advice::default() };
    let Some(found) = entry(context, model, &handle) else {
        advice.lines.push(match Handle::parse(&handle)? {
            Handle::HelperFunction(_) | Handle::HelperStructType(_) => {
                "A helper of rev.ng's own, which the model does not list.".into()
            }
            Handle::OpaqueType(_) => "An opaque type, which is named from its size.".into(),
            Handle::Instruction(address) => format!("The instruction at {address}."),
            _ => format!("{file} has no entry for this handle."),
        });
        return Some(advice);
    };
    advice.lines.push(format!("{}, from {file}", found.name));
    advice.code = Some(("yaml", excerpt(&input.text, found.entry.range.clone())));
    Some(advice)
}

/// The text of an entry, moved to the left margin and cut to a size that fits a hover.
fn excerpt(text: &str, range: std::ops::Range<usize>) -> String {
    let before = text.get(..range.start).unwrap_or_default();
    let margin = before.bytes().rev().take_while(|byte| matches!(byte, b' ' | b'-')).count();
    let lines =
        text.get(range).unwrap_or_default().trim_end().lines().flat_map(|line| line.split('\r'));
    clipped(lines.map(|line| {
        let indent = line.bytes().take(margin).take_while(|byte| *byte == b' ').count();
        format!("{:.MAX_LINE_LENGTH$}", &line[indent..])
    }))
}

fn clipped(mut lines: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<String> = lines.by_ref().take(MAX_LINES).collect();
    shown.extend(lines.next().map(|_| "...".to_owned()));
    shown.join("\n")
}

pub(super) fn of_type(context: &AdviceContext<'_>, target: Target) -> Option<Advice> {
    let token = tokens::at(context.text, target.offset).filter(|token| token.kind == Tok::Bang)?;
    let written = || {
        context
            .body
            .definitions
            .iter()
            .find(|it| it.span.start == token.span.end)
            .map(|it| it.ty.clone())
    };
    let units = Units(context.neighbours);
    let definition = |ty: &Type| units.definition(ty);
    let referenced = || {
        let [handle] = tokens::items(context.text, token.span.end + 1, u32::MAX)[..] else {
            return None;
        };
        let reference = ir::parse::parse_type(
            &format!("{}<{}>", token.text(), handle.text()),
            context.registry,
        )
        .ok()?;
        definition(&reference)
    };
    let ty =
        written().or_else(|| context.neighbours.alias(&token.text()[1..])).or_else(referenced)?;
    let size = |ty: &Type| size_with(ty, &definition);
    let complete = match Shape::resolved(&ty) {
        Shape::Foreign | Shape::Label => return None,
        Shape::Defined(class) if class.is_reference() => definition(&ty),
        _ => None,
    };
    let mut advice = Advice { span: Some(token.span), ..Advice::default() };
    let name = c_name(&ty, 0);
    advice.lines.push(match size(&ty) {
        Some(1) => format!("{name}: 1 byte"),
        Some(bytes) => format!("{name}: {bytes} bytes"),
        None => name,
    });
    if let Shape::Defined(defined) = Shape::resolved(complete.as_ref().unwrap_or(&ty)) {
        advice
            .lines
            .extend(Some(defined.comment().to_owned()).filter(|comment| !comment.is_empty()));
        advice.code = layout(defined, &size).map(|table| ("text", table));
    }
    Some(advice)
}

/// A table of a type's members, with the gaps between a struct's fields.
fn layout(defined: Defined<'_>, size: &dyn Fn(&Type) -> Option<u64>) -> Option<String> {
    let members = defined.members().take(MAX_LINES + 1);
    let is_struct = match defined.kind {
        DefinedKind::Enum => {
            return Some(clipped(
                members.map(|entry| format!("{:>6}  {}", entry.number, entry.name)),
            ));
        }
        DefinedKind::Struct | DefinedKind::Union if !defined.is_reference() => {
            defined.kind == DefinedKind::Struct
        }
        _ => return None,
    };
    let row = |offset: u64, size: Option<u64>, what: &str| {
        format!("{offset:>6}  {:>4}  {what}", size.map_or("?".into(), |size| size.to_string()))
            .trim_end()
            .to_owned()
    };
    let gap = |from: Option<u64>, to: u64| {
        from.filter(|from| *from < to).map(|from| row(from, Some(to - from), "(padding)"))
    };
    let mut rows = vec!["offset  size  field".to_owned()];
    let mut end = Some(0);
    for field in members {
        let (ty, offset) = (field.ty?, if is_struct { field.number } else { 0 });
        rows.extend(gap(end, offset));
        rows.push(row(offset, size(ty), &format!("{} {}", c_name(ty, 0), field.name)));
        end = size(ty).and_then(|size| offset.checked_add(size));
    }
    rows.extend(defined.class_size().filter(|_| is_struct).and_then(|total| gap(end, total)));
    Some(clipped(rows.into_iter()))
}

/// A short name for a type, in the manner of C.
fn c_name(ty: &Type, depth: usize) -> String {
    const MAX_DEPTH: usize = 8;
    match Shape::of(ty) {
        _ if depth == MAX_DEPTH => "...".into(),
        Shape::Primitive(primitive) => primitive.c_name(),
        Shape::Pointer { pointee, .. } => format!("{}*", c_name(pointee, depth + 1)),
        Shape::Array { count, element } => format!("{}[{count}]", c_name(element, depth + 1)),
        Shape::Const(inner) => format!("{} const", c_name(inner, depth + 1)),
        Shape::Defined(defined) if defined.name().is_empty() => {
            format!("{} \"{}\"", defined.kind.keyword(), defined.handle())
        }
        Shape::Defined(defined) => format!("{} {}", defined.kind.keyword(), defined.name()),
        Shape::Label | Shape::Foreign => "?".into(),
    }
}
