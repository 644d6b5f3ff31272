//! Functions and globals, and the ops that name them.

use super::values::constant;
use crate::types::{self, Function, as_function};
use ir::interfaces::differ;
use ir::{Checked, FxHashMap, Hooks, Lookup, OpRef, Place, Symbols, Trait, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("func").verify(function).verify_regions(labels);
    hooks.op("global").verify(|op| op.attr("initial_value").map_or(Ok(()), |it| constant(op, it)));
    hooks.op("get_global").verify_symbols(global_address);
    hooks.op("call").verify(indirect_call).verify_symbols(direct_call);
}

fn function(op: OpRef<'_>) -> Checked {
    let signature = op.type_attr("function_type").and_then(as_function);
    let (Some(signature), Some(entry)) = (signature, op.entry_block(0)) else { return Ok(()) };
    require!(op, op.attr("aliasee").is_none(), "a function alias shall not have a body");
    let arguments = op.body.types(op.body.arguments(entry));
    require!(
        op,
        arguments.len() == signature.inputs.len()
            && !arguments.iter().zip(&signature.inputs).any(|(a, b)| differ(a, b)),
        "entry block must have the {} arguments of the function signature",
        signature.inputs.len()
    );
    Ok(())
}

fn labels(function: OpRef<'_>) -> Checked {
    let (mut labels, mut gotos, mut twice) = (FxHashMap::default(), Vec::new(), None);
    let mut may_hide_label = false;
    function.body.walk(function.id, &mut |op| match op.name() {
        "cir.label" if op.is_unparsed() => may_hide_label = true,
        "cir.label" => {
            twice = twice.or(labels.insert(op.string("label"), op).map(|first| (first, op)))
        }
        "cir.goto" if !op.has(Trait::Unknown) => gotos.push(op),
        _ => {}
    });
    if let Some((first, second)) = twice {
        let error = second.error("repeats a label of its function");
        return Err(error.help_at(Place::Span(first.span()), "the first one is here"));
    }
    match gotos.iter().find(|goto| !may_hide_label && !labels.contains_key(&goto.string("label"))) {
        Some(goto) => {
            let help =
                format!("there is no label \"{}\"", goto.string("label").unwrap_or_default());
            Err(function.error("goto/label mismatch").help_at(Place::Span(goto.span()), help))
        }
        None => Ok(()),
    }
}

fn global_address(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let name = op.attr("name").and_then(ir::Attr::as_flat_symbol).unwrap_or_default();
    let invalid =
        || op.error(format!("'{name}' does not reference a valid cir.global or cir.func"));
    let symbol = match symbols.lookup_attr(op, "name") {
        Lookup::Found(symbol) => symbol,
        Lookup::Missing => return Err(invalid()),
        Lookup::Unknown => return Ok(()),
    };
    let is_shared = symbol.is("cir.global")
        && ["tls_model", "leading_words"].iter().all(|it| symbol.attr(it).is_none());
    require!(
        op,
        op.attr("tls").is_none() || !is_shared,
        "access to global not marked thread local"
    );
    let declared = symbol.type_attr("sym_type").or(symbol.type_attr("function_type"));
    let declared = declared.filter(|_| symbol.is("cir.global") || symbol.is("cir.func"));
    let (Some(declared), Some(pointee)) = (declared, types::pointee(op.result_type(0))) else {
        return Ok(());
    };
    require!(
        op,
        !differ(declared, pointee),
        "result type pointee type ''{pointee}'' does not match type '{declared}' of the global @{name}"
    );
    Ok(())
}

fn indirect_call(op: OpRef<'_>) -> Checked {
    if op.attr("callee").is_some() {
        return Ok(());
    }
    require!(op, !op.operands().is_empty(), "indirect call requires a callee operand");
    let callee = op.operand_type(0);
    let Some(signature) = types::pointee(callee).and_then(as_function) else {
        return Err(op.error(format!(
            "indirect callee must be a pointer to a function, but has type '{callee}'"
        )));
    };
    if crate::generations::has_loose_indirect_calls(op.body) {
        return Ok(());
    }
    arguments(op, &signature, 1)?;
    results(op, &signature)
}

fn direct_call(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let Some(name) = op.attr("callee").and_then(ir::Attr::as_flat_symbol) else { return Ok(()) };
    let invalid = || op.error(format!("'{name}' does not reference a valid function"));
    let callee = match symbols.lookup_attr(op, "callee") {
        Lookup::Found(symbol) if symbol.is("cir.global") => return Err(invalid()),
        Lookup::Found(symbol) => symbol,
        Lookup::Missing => return Err(invalid()),
        Lookup::Unknown => return Ok(()),
    };
    let Some(signature) = callee.type_attr("function_type").and_then(as_function) else {
        return Ok(());
    };
    let is_prototyped = callee.attr("no_proto").is_none();
    let checked = if is_prototyped { arguments(op, &signature, 0) } else { Ok(()) };
    let checked = checked.and_then(|()| results(op, &signature));
    checked.map_err(|error| error.help_at(callee.place(), "the callee is declared here"))
}

fn arguments(op: OpRef<'_>, signature: &Function, first: usize) -> Checked {
    let (given, count) = (&op.operands()[first..], signature.inputs.len());
    require!(
        op,
        signature.is_variadic || given.len() == count,
        "incorrect number of operands for callee"
    );
    require!(op, given.len() >= count, "too few operands for callee");
    for (index, (&value, expected)) in given.iter().zip(&signature.inputs).enumerate() {
        let found = op.body.ty(value);
        require!(
            op,
            !differ(found, expected),
            "operand type mismatch: expected operand type '{expected}', but provided '{found}' for operand number {index}"
        );
    }
    Ok(())
}

fn results(op: OpRef<'_>, signature: &Function) -> Checked {
    let Some(expected) = &signature.result else {
        require!(op, op.results().is_empty(), "callee returns void but call has results");
        return Ok(());
    };
    require!(op, op.results().len() == 1, "incorrect number of results for callee");
    let found = op.result_type(0);
    require!(
        op,
        !differ(found, expected),
        "result type mismatch: expected '{expected}', but provided '{found}'"
    );
    Ok(())
}
