//! Globals, aliases, comdats, and the ops that name them.

use ir::interfaces::differ;
use ir::spec::{Hooks, Trait};
use ir::{Attr, Checked, OpRef, Symbols, Type, require};
use ir::{Body, FxHashMap, FxHashSet, Lookup, OpId, Symbol};

use super::constants::holds_string;
use super::linkage_keyword;
use crate::{attrs, types};

fn at_module_level(op: OpRef) -> Checked {
    let is_module =
        |parent: OpRef| parent.might_have(Trait::SymbolTable) && parent.might_have(Trait::Isolated);
    require!(op, op.parent().is_none_or(is_module), "must appear at the module level");
    Ok(())
}

fn can_be_stored(ty: &Type) -> bool {
    match ty.instance().map(|instance| instance.name()) {
        Some("llvm.void" | "llvm.token" | "llvm.metadata" | "llvm.label") => false,
        Some(_) => true,
        None => ty.is_opaque() || types::is_compatible_outside(ty),
    }
}

fn is_zero(value: &Attr) -> bool {
    match (value.as_dense(), value.as_array()) {
        (Some(dense), _) => dense.bytes().iter().all(|&byte| byte == 0),
        (_, Some(items)) => items.iter().all(is_zero),
        _ => {
            value.to_bits().is_some_and(|bits| bits.is_zero())
                || value.as_float().is_some_and(|it| it.is_zero())
        }
    }
}

fn global(op: OpRef) -> Checked {
    let (Some(ty), value) = (op.type_attr("global_type"), op.attr("value")) else { return Ok(()) };
    require!(op, can_be_stored(ty), "expects type to be a valid element type for an LLVM global");
    at_module_level(op)?;
    let fits = value
        .and_then(Attr::as_bytes)
        .is_none_or(|bytes| holds_string(ty, bytes) || ty.has_opaque());
    require!(
        op,
        fits,
        "requires an i8 array type of the length equal to that of the string attribute"
    );
    if let Some(name) = types::target_name(ty) {
        require!(
            op,
            name.starts_with("spirv."),
            "this target extension type cannot be used in a global"
        );
        require!(
            op,
            value.is_none(),
            "global with target extension type can only be initialized with zero-initializer"
        );
    }
    match linkage_keyword(op.attr("linkage")) {
        "common" => {
            require!(op, value.is_none_or(is_zero), "expected zero value for 'common' linkage")
        }
        "appending" => require!(
            op,
            types::as_array(ty).is_some() || ty.is_opaque(),
            "expected array type for 'appending' linkage"
        ),
        _ => {}
    }
    if op.int("alignment").is_some_and(|alignment| !(alignment as u64).is_power_of_two()) {
        return Err(op.plain_error("alignment attribute is not a power of 2"));
    }
    Ok(())
}

/// The type that the initializer returns, if there is one.
fn initializer(op: OpRef<'_>) -> Option<Option<&Type>> {
    let last = op.body.terminator(op.entry_block(0)?)?;
    last.is("llvm.return").then(|| last.operands().first().map(|&value| op.body.ty(value)))
}

fn has_no_effects(op: OpRef, message: &str) -> Checked {
    let mut inside = op.body.children(op.id).map(|child| op.body.op(child));
    match inside.find(|child| !child.has(Trait::Unknown) && !child.is_effect_free()) {
        Some(child) => Err(child.plain_error(message)),
        None => Ok(()),
    }
}

fn global_initializer(op: OpRef) -> Checked {
    let (Some(returned), Some(ty)) = (initializer(op), op.type_attr("global_type")) else {
        return Ok(());
    };
    let Some(returned) = returned else {
        return Err(op.error("initializer region cannot return void"));
    };
    require!(
        op,
        !differ(returned, ty),
        "initializer region type '{returned}' does not match global type '{ty}'"
    );
    has_no_effects(op, "ops with side effects not allowed in global initializers")?;
    require!(op, op.attr("value").is_none(), "cannot have both initializer value and region");
    Ok(())
}

pub(super) fn comdat_use(op: OpRef, symbols: &Symbols) -> Checked {
    match symbols.lookup_attr(op, "comdat") {
        Lookup::Unknown => Ok(()),
        Lookup::Found(selector) if selector.is("llvm.comdat_selector") => Ok(()),
        _ => Err(op.plain_error("expected comdat symbol")),
    }
}

fn comdat(op: OpRef) -> Checked {
    let mut inside = op.body.children(op.id).map(|child| op.body.op(child));
    match inside.find(|child| child.name() != "llvm.comdat_selector") {
        Some(child) => {
            Err(child.plain_error("only comdat selector symbols can appear in a comdat region"))
        }
        None => Ok(()),
    }
}

fn alias(op: OpRef) -> Checked {
    let is_valid = op.type_attr("alias_type").is_none_or(can_be_stored);
    require!(op, is_valid, "expects type to be a valid element type for an LLVM global alias");
    let linkage = linkage_keyword(op.attr("linkage"));
    require!(
        op,
        !matches!(linkage, "appending" | "extern_weak" | "common"),
        "'{linkage}' linkage not supported in aliases, available options: private, internal, linkonce, weak, linkonce_odr, weak_odr, external or available_externally"
    );
    Ok(())
}

fn alias_initializer(op: OpRef) -> Checked {
    let is_address = initializer(op)
        .is_none_or(|ty| ty.is_some_and(|ty| types::is_pointer(ty) || ty.is_opaque()));
    require!(op, is_address, "initializer region must always return a pointer");
    has_no_effects(op, "ops with side effects are not allowed in alias initializers")
}

fn ifunc(op: OpRef) -> Checked {
    let linkage = linkage_keyword(op.attr("linkage"));
    require!(
        op,
        !matches!(linkage, "appending" | "extern_weak" | "common" | "available_externally"),
        "'{linkage}' linkage not supported in ifuncs, available options: private, internal, linkonce, weak, linkonce_odr, weak_odr, or external linkage"
    );
    Ok(())
}

/// The symbol that `reference` names, which must be one of `kinds`. Nothing, if it is not understood.
fn referenced(
    op: OpRef,
    symbols: &Symbols,
    reference: Option<&Attr>,
    kinds: &[&str],
    otherwise: &str,
) -> Checked<Option<Symbol>> {
    match reference.and_then(Attr::as_symbol).map(|path| symbols.lookup(op.id, path)) {
        None | Some(Lookup::Unknown) => Ok(None),
        Some(Lookup::Found(symbol)) if kinds.iter().any(|kind| symbol.is(kind)) => Ok(Some(symbol)),
        _ => Err(op.error(otherwise)),
    }
}

const FUNCTION_OR_ALIAS: [&str; 2] = ["llvm.func", "llvm.mlir.alias"];

fn resolver(op: OpRef, symbols: &Symbols) -> Checked {
    let resolver = referenced(
        op,
        symbols,
        op.attr("resolver"),
        &FUNCTION_OR_ALIAS,
        "must have a function resolver",
    )?;
    let Some(resolver) = resolver.filter(|it| it.is("llvm.func")) else { return Ok(()) };
    let is_defined =
        resolver.has_body && linkage_keyword(resolver.attr("linkage")) != "available_externally";
    require!(op, is_defined, "resolver must be a definition");
    let function = resolver.type_attr("function_type").and_then(types::as_function);
    require!(
        op,
        function.is_none_or(|it| types::is_pointer(it.result)),
        "resolver must return a pointer"
    );
    let space = op.type_attr("resolver_type").and_then(types::address_space).map(i64::from);
    require!(op, space == op.int("address_space"), "resolver has incorrect type");
    Ok(())
}

fn address_of(op: OpRef, symbols: &Symbols) -> Checked {
    let kinds = ["llvm.mlir.global", "llvm.func", "llvm.mlir.alias", "llvm.mlir.ifunc"];
    let otherwise = "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'";
    let symbol = referenced(op, symbols, op.attr("global_name"), &kinds, otherwise)?;
    let declared = symbol
        .filter(|it| it.is("llvm.mlir.global"))
        .and_then(|it| it.attr("addr_space")?.as_i64());
    let spaces = declared.zip(types::address_space(op.result_type(0)));
    require!(
        op,
        spaces.is_none_or(|(declared, used)| declared == i64::from(used)),
        "pointer address space must match address space of the referenced global or alias"
    );
    Ok(())
}

fn local_equivalent(op: OpRef, symbols: &Symbols) -> Checked {
    let otherwise = "must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'";
    let symbol = referenced(op, symbols, op.attr("function_name"), &FUNCTION_OR_ALIAS, otherwise)?;
    let is_weak = symbol.is_some_and(|it| linkage_keyword(it.attr("linkage")) == "extern_weak");
    require!(op, !is_weak, "target function with 'extern_weak' linkage not allowed");
    Ok(())
}

/// The tags in each function whose labels have been asked for.
#[derive(Default)]
struct BlockTags(FxHashMap<OpId, FxHashSet<Option<Attr>>>);

/// `None` stands for a tag that could not be read.
fn block_tags(body: &Body, function: OpId) -> FxHashSet<Option<Attr>> {
    let mut tags = FxHashSet::default();
    body.walk(function, &mut |op| {
        if op.name() == "llvm.blocktag" {
            tags.insert(op.attr("tag").cloned());
        }
    });
    tags
}

fn block_address(op: OpRef, symbols: &Symbols) -> Checked {
    let Some(address) = op.attr("block_addr").and_then(Attr::instance) else { return Ok(()) };
    let otherwise = "must reference a function defined by 'llvm.func'";
    let function = referenced(op, symbols, address.param("function"), &["llvm.func"], otherwise)?;
    // The tags of a function in another unit cannot be seen.
    if let Some((function, _)) = function.and_then(|it| it.local) {
        let mut scratch = symbols.scratch.borrow_mut();
        let tags = scratch
            .get::<BlockTags>()
            .0
            .entry(function)
            .or_insert_with(|| block_tags(op.body, function));
        require!(
            op,
            tags.contains(&None) || tags.contains(&address.param("tag").cloned()),
            "expects an existing block label target in the referenced function"
        );
    }
    Ok(())
}

fn list<'a>(op: OpRef<'a>, slot: &str) -> &'a [Attr] {
    op.attr(slot).and_then(Attr::as_array).unwrap_or_default()
}

fn structors(op: OpRef, symbols: &Symbols) -> Checked {
    let slot = &op.name()["llvm.mlir.global_".len()..];
    let (functions, data) = (list(op, slot), list(op, "data"));
    if functions.len() != data.len() || list(op, "priorities").len() != data.len() {
        return Err(op.plain_error(format!(
            "{slot}, priorities, and data must have the same number of elements"
        )));
    }
    if !data.iter().all(|it| it.as_flat_symbol().is_some() || attrs::is(it, "llvm.zero")) {
        return Err(op.plain_error("data element must be symbol or #llvm.zero"));
    }
    for function in functions {
        let name = function.as_flat_symbol().unwrap_or_default();
        let otherwise = format!("'{name}' does not reference a valid LLVM function");
        let symbol = referenced(op, symbols, Some(function), &["llvm.func"], &otherwise)?;
        require!(op, symbol.is_none_or(|it| it.has_body), "'{name}' does not have a definition");
    }
    Ok(())
}

fn module_flags(op: OpRef) -> Checked {
    at_module_level(op)?;
    require!(
        op,
        list(op, "flags").iter().all(|it| attrs::is(it, "llvm.mlir.module_flag")),
        "expected a module flag attribute"
    );
    Ok(())
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("mlir.global")
        .verify(global)
        .verify_regions(global_initializer)
        .verify_symbols(comdat_use);
    hooks.op("mlir.alias").verify(alias).verify_regions(alias_initializer);
    hooks.op("mlir.ifunc").verify(ifunc).verify_symbols(resolver);
    hooks.op("comdat").verify_regions(comdat);
    hooks.op("mlir.addressof").verify_symbols(address_of);
    hooks.op("dso_local_equivalent").verify_symbols(local_equivalent);
    hooks.op("blockaddress").verify_symbols(block_address);
    hooks.op("structors").verify_symbols(structors);
    hooks.op("linker_options").verify(at_module_level);
    hooks.op("module_flags").verify(module_flags);
    hooks.dialect.verify_attribute = Some(|op, name, value| {
        let is_text = name != "llvm.data_layout" || value.as_bytes().is_some();
        require!(op, is_text, "expected 'llvm.data_layout' to be a string attributes");
        Ok(())
    });
}
