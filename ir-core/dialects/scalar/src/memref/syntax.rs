//! The syntax that a format cannot express, and the names of results.

use super::prefetch;
use crate::syntax::{print_results, ranked_memref_type};
use ir::affine::AffineMap;
use ir::parse::{Delimiter, Operand, Parser, Tok};
use ir::print::{Printer, RegionStyle};
use ir::spec::{Hooks, ParsedArg, PrintedArg};
use ir::{Attr, Checked, OpRef, OpState, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.directive("GlobalMemrefOpTypeAndInitialValue", parse_initializer, print_initializer);
    hooks.op("alloca_scope").parse(parse_scope).print(print_scope);
    hooks.op("dma_start").parse(parse_dma_start).print(print_dma_start);
    hooks.op("generic_atomic_rmw").parse(parse_atomic).print(print_atomic);
    hooks.op("prefetch").parse(parse_prefetch).print(print_prefetch);
    hooks.op("transpose").parse(parse_transpose).print(print_transpose);
    hooks.op("distinct_objects").infer(|body, state| Some(body.types(&state.operands)));
    for op in [
        "alloc",
        "alloca",
        "cast",
        "collapse_shape",
        "dim",
        "expand_shape",
        "reinterpret_cast",
        "reshape",
        "subview",
        "transpose",
        "view",
    ] {
        hooks.op(op).names(name_after_op);
    }
    hooks.op("assume_alignment").names(|op, name| name(op.result(0), "assume_align"));
    hooks.op("memory_space_cast").names(|op, name| name(op.result(0), "memspacecast"));
    hooks.op("extract_aligned_pointer_as_index").names(|op, name| name(op.result(0), "intptr"));
    hooks.op("extract_strided_metadata").names(|op, name| {
        for slot in ["base_buffer", "offset", "sizes", "strides"] {
            if let Some(&first) = op.group(slot).first() {
                name(first, slot);
            }
        }
    });
}

/// Calls the result of `memref.view` `%view`, and so on.
pub fn name_after_op(op: OpRef<'_>, name: &mut dyn FnMut(ValueId, &str)) {
    if let (Some(&result), Some((_, mnemonic))) = (op.results().first(), op.name().split_once('.'))
    {
        name(result, mnemonic);
    }
}

fn parse_initializer(parser: &mut Parser<'_>, args: &mut [ParsedArg]) -> Checked {
    let ty = parser.ty()?;
    if !ty.is_memref() || !ty.has_static_shape() {
        let message = format!("type should be static shaped memref, but got '{ty}'");
        return Err(parser.error(parser.name_span(), message));
    }
    args[0].attr = Some(Attr::of_type(ty.clone()));
    if !parser.eat(Tok::Equal) {
        return Ok(());
    }
    if parser.eat_keyword("uninitialized") {
        args[1].attr = Some(Attr::unit());
        return Ok(());
    }
    let value = parser.attr_of(Some(&super::shape::tensor_of(&ty)))?;
    if !value.is_elements() && !value.has_opaque() {
        return Err(parser
            .error(parser.name_span(), "initial value should be a unit or elements attribute"));
    }
    args[1].attr = Some(value);
    Ok(())
}

fn print_initializer(printer: &mut Printer<'_>, args: &[PrintedArg<'_>]) {
    printer.types(args[0].attr.as_ref().and_then(Attr::as_type));
    match &args[1].attr {
        Some(value) if value.is_unit() => printer.write(" = uninitialized"),
        Some(value) => {
            printer.write(" = ");
            printer.attr_without_type(value);
        }
        None => {}
    }
}

fn parse_scope(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    state.result_types = parser.optional_arrow_types()?.into();
    let body = parser.region(&[])?;
    parser.ensure_terminator(body, state);
    state.regions.push(body);
    parser.attr_dict(&mut state.attrs)
}

fn print_scope(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    print_results(printer, op);
    printer.write(" ");
    printer.region(op.region(0), RegionStyle::new(false, !op.results().is_empty()));
    printer.attr_dict(op.attrs(), &[]);
}

/// `%buffer[%i, %j]`
struct Access {
    buffer: Operand,
    indices: Vec<Operand>,
}

impl Access {
    fn parse(parser: &mut Parser<'_>) -> Checked<Access> {
        Ok(Access { buffer: parser.operand()?, indices: parser.operands(Delimiter::Square)? })
    }

    fn add_to(&self, parser: &mut Parser<'_>, state: &mut OpState, ty: &Type) {
        parser.add_operands(state, &[self.buffer], ty);
        parser.add_operands(state, &self.indices, &Type::index());
    }
}

fn print_access(printer: &mut Printer<'_>, operands: &[ValueId]) {
    let Some((&buffer, indices)) = operands.split_first() else { return };
    printer.value(buffer);
    printer.write("[");
    printer.values(indices);
    printer.write("]");
}

fn parse_dma_start(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let source = Access::parse(parser)?;
    parser.expect(Tok::Comma)?;
    let target = Access::parse(parser)?;
    parser.expect(Tok::Comma)?;
    let count = parser.operand()?;
    parser.expect(Tok::Comma)?;
    let tag = Access::parse(parser)?;
    let strides =
        if parser.eat(Tok::Comma) { parser.operands(Delimiter::None)? } else { Vec::new() };
    if !matches!(strides.len(), 0 | 2) {
        return Err(parser.error(parser.name_span(), "expected two stride related operands"));
    }
    let [source_type, target_type, tag_type] = &parser.colon_types()?[..] else {
        return Err(parser.error(parser.name_span(), "fewer/more types expected"));
    };
    source.add_to(parser, state, source_type);
    target.add_to(parser, state, target_type);
    parser.add_operands(state, &[count], &Type::index());
    tag.add_to(parser, state, tag_type);
    parser.add_operands(state, &strides, &Type::index());
    Ok(())
}

fn print_dma_start(printer: &mut Printer<'_>, op: OpRef<'_>) {
    let mut rest = op.operands();
    let mut buffers = Vec::new();
    for (separator, is_buffer) in [(" ", true), (", ", true), (", ", false), (", ", true)] {
        let Some(&first) = rest.first() else { break };
        let length = rest.len().min(1 + op.body.ty(first).rank().unwrap_or(0));
        printer.write(separator);
        if is_buffer {
            print_access(printer, &rest[..length]);
            buffers.push(first);
        } else {
            printer.value(first);
        }
        rest = &rest[length..];
    }
    if !rest.is_empty() {
        printer.write(", ");
        printer.values(rest);
    }
    printer.attr_dict(op.attrs(), &[]);
    printer.write(" : ");
    printer.value_types(&buffers);
}

fn parse_atomic(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let access = Access::parse(parser)?;
    parser.expect(Tok::Colon)?;
    let ty = ranked_memref_type(parser, parser.span())?;
    access.add_to(parser, state, &ty);
    state.regions.push(parser.region(&[])?);
    state.result_types.push(ty.element_or_self().clone());
    parser.attr_dict(&mut state.attrs)
}

fn print_atomic(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    print_access(printer, op.operands());
    printer.write(" : ");
    printer.ty(op.operand_type(0));
    printer.write(" ");
    printer.region(op.region(0), RegionStyle::FULL);
    printer.attr_dict(op.attrs(), &[]);
}

fn parse_prefetch(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let access = Access::parse(parser)?;
    prefetch::parse_hints(parser, state)?;
    parser.expect(Tok::Colon)?;
    let ty = ranked_memref_type(parser, parser.span())?;
    access.add_to(parser, state, &ty);
    Ok(())
}

fn print_prefetch(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    print_access(printer, op.operands());
    prefetch::print_hints(printer, op, &[]);
}

fn parse_transpose(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let source = parser.operand()?;
    let permutation: AffineMap = parser.affine_map_literal()?;
    parser.attr_dict(&mut state.attrs)?;
    parser.expect(Tok::Colon)?;
    let source_type = ranked_memref_type(parser, parser.span())?;
    parser.add_operands(state, &[source], &source_type);
    parser.expect_keyword("to")?;
    state.result_types.push(parser.ty()?);
    state.attrs.set("permutation", Attr::affine_map(permutation));
    Ok(())
}

fn print_transpose(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.value(op.operand(0));
    if let Some(permutation) = op.attr("permutation").and_then(Attr::as_affine_map) {
        write!(printer, " {permutation}");
    }
    printer.attr_dict(op.attrs(), &["permutation"]);
    printer.write(" : ");
    printer.ty(op.operand_type(0));
    printer.write(" to ");
    printer.ty(op.result_type(0));
}
