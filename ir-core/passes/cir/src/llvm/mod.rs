//! `cir-to-llvm`: hoists allocas, flattens, solves gotos, and converts each op.
//!
//! New ops are built on the old values, which keep their C types until every op has been read.
//! Only then are the values exchanged, so the order of the blocks does not matter.

mod aggregates;
mod arithmetic;
mod builtins;
mod casts;
mod constants;
mod control;
mod emit;
mod memory;
mod symbols;
mod types;

use ir::attr::{Part, Walker};
use ir::pass::{PassContext, PassResult};
use ir::{
    Attr, Attrs, BlockId, FxHashMap, FxHashSet, Name, OpId, OpRef, Rewriter, Symbol, Type, ValueId,
};

/// The error is the reason why an op cannot be lowered.
type Lowered<T = ValueId> = Result<T, String>;

/// A copy of the op being lowered, which leaves the rewriter free.
struct Source {
    id: OpId,
    /// Without `cir.`.
    name: &'static str,
    operands: Vec<ValueId>,
    types: Vec<Type>,
    /// `none` if it has no result.
    result: Type,
    attrs: Attrs,
    successors: Vec<BlockId>,
}

impl Source {
    fn of(op: OpRef<'_>) -> Source {
        Source {
            id: op.id,
            name: op.spec.name.as_str().trim_start_matches("cir."),
            operands: op.operands().to_vec(),
            types: op.operand_types(),
            result: op.result_types().pop().unwrap_or_else(Type::none),
            attrs: op.attrs().clone(),
            successors: op.successors().to_vec(),
        }
    }

    fn has(&self, attr: &str) -> bool {
        self.attrs.contains(attr)
    }

    fn attr(&self, name: &str) -> Option<Attr> {
        self.attrs.get(name).cloned()
    }

    fn string(&self, name: &str) -> Option<&str> {
        self.attrs.get(name)?.as_str()
    }
}

struct Lowering<'r, 'a> {
    rw: &'r mut Rewriter<'a>,
    types: types::Converter,
    /// The symbols that are named, as they were before any was lowered, by the module around the name.
    symbols: FxHashMap<(Option<OpId>, Name), Symbol>,
    module: Option<OpId>,
    /// The tag of each function's addressed labels.
    tags: FxHashMap<(Name, Name), i64>,
    /// The labels that exist, likewise with their functions.
    labels: FxHashSet<(Name, Name)>,
}

/// The names of a `cir.label`'s function and of itself.
fn label_names(label: OpRef<'_>) -> (Name, Name) {
    let function = label.parent().and_then(OpRef::symbol_name);
    (function.unwrap_or_default().into(), label.string("label").unwrap_or_default().into())
}

pub(crate) fn run(cx: &mut PassContext<'_>) -> PassResult {
    crate::allocas::run(cx)?;
    crate::flatten::run(cx)?;
    crate::gotos::run(cx)?;
    let mut ops = cx.rw.pre_order(cx.root);
    cx.charge(ops.len())?;
    let (symbols, modules) = (named_symbols(cx, &ops), crate::ops_named(cx, &["builtin.module"]));
    ops.retain(|&op| cx.rw.op(op).dialect_name() == "cir");
    cx.require(cx.root, !ops.contains(&cx.root), "a module around the function")?;
    let types = types::Converter::new(cx.rw.definitions.clone());
    let labels = ops.iter().map(|&op| cx.rw.op(op)).filter(|op| op.is("cir.label"));
    let (labels, tags) = (labels.map(label_names).collect(), FxHashMap::default());
    let mut lowering = Lowering { rw: &mut cx.rw, types, symbols, module: None, tags, labels };
    lowering.declare_outsiders().map_err(|reason| lowering.refusal(cx.root, &reason))?;
    let mut replacements = Vec::new();
    for &op in &ops {
        let value = lowering.op(op).map_err(|reason| lowering.refusal(op, &reason))?;
        replacements.extend(lowering.rw.op(op).results().first().copied().zip(value));
    }
    lowering.exchange(&ops, replacements)?;
    modules.into_iter().for_each(|module| lowering.module_attributes(module));
    ops.into_iter().rev().for_each(|op| cx.rw.erase_op(op));
    Ok(())
}

fn module_of(op: OpRef<'_>) -> Option<OpId> {
    op.ancestors().find(|outer| outer.has(ir::Trait::SymbolTable)).map(|module| module.id)
}

fn named_symbols(cx: &PassContext<'_>, ops: &[OpId]) -> FxHashMap<(Option<OpId>, Name), Symbol> {
    let (mut found, symbols) = (FxHashMap::default(), cx.symbols());
    for op in ops.iter().map(|&op| cx.body().op(op)) {
        let naming = ["callee", "name", "value", "initial_value"];
        for attr in naming.iter().filter_map(|name| op.attr(name)) {
            Walker::default().walk(Part::Attr(attr), &mut |part| {
                let Part::Attr(attr) = part else { return false };
                if let Some(path @ [name]) = attr.as_symbol() {
                    let symbol = symbols.lookup(op.id, path).found();
                    found.extend(symbol.map(|symbol| ((module_of(op), name.clone()), symbol)));
                }
                true
            });
        }
    }
    found
}

impl Lowering<'_, '_> {
    fn refusal(&self, op: OpId, reason: &str) -> Box<ir::Diagnostic> {
        let op = self.rw.op(op);
        op.plain_error(format!("failed to legalize operation '{}': {reason}", op.name()))
    }

    /// Builds what stands for the op, and gives the value for its result.
    fn op(&mut self, id: OpId) -> Lowered<Option<ValueId>> {
        let view = self.rw.op(id);
        if view.has(ir::Trait::Unknown) {
            return Err("the op is not modelled".into());
        }
        let (op, kind) = (Source::of(view), view.enum_case("kind").unwrap_or_default());
        if op.has("leading_words") || op.has("trailing_words") {
            return Err("it has a keyword that is not modelled".into());
        }
        let (binary, unary) =
            (dialects_cir::arithmetic::binary(view), dialects_cir::arithmetic::unary(view));
        let (is_math, is_terminator) = (view.spec.has_tag("math"), view.has(ir::Trait::Terminator));
        let is_builtin = view.spec.has_tag("builtin");
        self.module = module_of(view);
        self.rw.at(id);
        let value = match (op.name, binary, unary) {
            _ if is_terminator => return self.terminator(&op).map(|()| None),
            ("func", ..) => return self.function(&op).map(|()| None),
            ("global", ..) => return self.global(&op).map(|()| None),
            ("label", ..) => return self.label(&op).map(|()| None),
            ("call", ..) => return self.call(&op),
            _ if is_builtin => return self.builtin(&op),
            ("store" | "copy" | "stackrestore" | "stack_restore", ..) => {
                return self.write(&op).map(|()| None);
            }
            (_, Some(kind), _) => self.binary(kind, &op),
            (_, _, Some(kind)) => self.unary(kind, &op),
            _ if is_math => {
                Ok(self.same(&format!("intr.{}", op.name), &op.operands, &op.result)?)
            }
            ("const", ..) => self.constant(&op.attr("value").unwrap_or_else(Attr::absent)),
            ("block_address", ..) => self.label_address(op.attrs.get("block_addr_info"), 0),
            ("cast", ..) => self.cast(kind, op.operands[0], &op.types[0], &op.result),
            ("cmp", ..) => self.compare(kind, op.operands[0], op.operands[1], &op.types[0]),
            ("select", ..) => self.same("select", &op.operands, &op.result),
            ("shift", ..) => self.shift(&op),
            (name, ..) if name.starts_with("vec.") => self.vector(kind, &op),
            (name, ..) if name.starts_with("complex.") => self.complex(&op),
            ("extract_member" | "insert_member", ..) => self.member(&op),
            ("get_bitfield" | "set_bitfield", ..) => self.bitfield(&op),
            ("alloca" | "load" | "stacksave" | "stack_save", ..) => self.read(&op),
            ("get_global" | "get_member" | "get_element" | "ptr_stride" | "ptr_diff", ..) => {
                self.address(&op)
            }
            _ => self.bits(&op),
        };
        value.map(Some)
    }

    /// Puts the new values in the place of the old, and gives block arguments their new types.
    fn exchange(&mut self, ops: &[OpId], replacements: Vec<(ValueId, ValueId)>) -> PassResult {
        let mut replaced = FxHashMap::default();
        for (old, mut new) in replacements {
            let foreign = self
                .rw
                .users(old)
                .find(|&user| !matches!(self.rw.op(user).dialect_name(), "cir" | "llvm"));
            if let Some(user) = foreign {
                return Err(self.refusal(user, "it uses a value of ClangIR").into());
            }
            while let Some(&later) = replaced.get(&new) {
                new = later;
            }
            if new == old {
                // Unreachable code may define a value by itself.
                let op = self.rw.defining_op(old).expect("it is a result").id;
                let ty = self.types.value(&self.rw.ty(old).clone());
                let ty = ty.map_err(|reason| self.refusal(op, &reason))?;
                self.rw.at(op);
                new = self.emit("mlir.poison", &[], &ty);
            }
            self.rw.replace_all_uses(old, new);
            replaced.insert(old, new);
        }
        for &op in ops {
            let is_last = self.rw.op(op).has(ir::Trait::Terminator);
            let Some(block) = self.rw.op(op).block().filter(|_| is_last) else { continue };
            for argument in self.rw.arguments(block).to_vec() {
                let ty = self.types.value(&self.rw.ty(argument).clone());
                let ty = ty.map_err(|reason| self.refusal(op, &reason))?;
                self.rw.set_type(argument, ty);
            }
        }
        Ok(())
    }
}
