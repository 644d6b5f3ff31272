//! The Rust functions that a dialect binds to its declarations, by name.

use crate::effects::Effects;
use crate::parse::{Operand, Parser};
use crate::print::Printer;
use crate::rewrite::Pattern;
use crate::{
    Attr, BlockId, Body, Checked, Fold, Instance, Name, OpId, OpRef, OpState, RegionId, Rewriter,
    Symbols, Type, ValueId,
};
use rustc_hash::FxHashMap;
use std::any::Any;

/// Computes one slot's type from another's; `None` if the source has no such counterpart.
pub type Transform = fn(&Type) -> Option<Type>;

/// Declares a set of optional hooks, and the builder that sets them.
macro_rules! hook_set {
    ($set:ident, $binding:ident, { $($(#[$doc:meta])* $hook:ident: $signature:ty,)* }, { $($list:ident: $item:ty,)* }) => {
        #[derive(Clone, Default)]
        #[allow(clippy::type_complexity)]
        pub struct $set {
            $($(#[$doc])* pub $hook: Option<$signature>,)*
            $(pub $list: Vec<$item>,)*
        }

        pub struct $binding<'a>(&'a mut $set);

        #[allow(clippy::type_complexity)]
        impl $binding<'_> {
            $($(#[$doc])* pub fn $hook(self, hook: $signature) -> Self {
                self.0.$hook = Some(hook);
                self
            })*
        }

        impl $set {
            /// Takes over every hook that `other` sets.
            pub(super) fn overlay(&mut self, other: &$set) {
                $(self.$hook = other.$hook.or(self.$hook);)*
                $(self.$list.extend_from_slice(&other.$list);)*
            }
        }
    };
}

hook_set!(OpHooks, OpBinding, {
    /// Reads the custom syntax that follows the op's name.
    parse: fn(&mut Parser<'_>, &mut OpState) -> Checked,
    /// Prints what follows the op's name, starting with a space.
    print: fn(&mut Printer<'_>, OpRef<'_>),
    /// False prints the op in generic form, where its custom syntax would lose something.
    fits_syntax: fn(OpRef<'_>) -> bool,
    /// Conditions on the op's own types and attributes alone, checked before the traits like a `PredOpTrait`.
    predicates: fn(OpRef<'_>) -> Checked,
    /// Runs after the declared checks, before the ops inside are verified.
    verify: fn(OpRef<'_>) -> Checked,
    /// A further error to report when `verify` has failed.
    second_error: fn(OpRef<'_>) -> Option<Box<crate::Diagnostic>>,
    /// Runs after the ops inside are verified.
    verify_regions: fn(OpRef<'_>) -> Checked,
    /// Checks the symbols that the op names. Runs last.
    verify_symbols: fn(OpRef<'_>, &Symbols<'_>) -> Checked,
    /// Whether the operand types can be cast to the result types.
    cast_compatible: fn(&[Type], &[Type]) -> bool,
    /// The result types, where neither the syntax nor a relation gives them.
    infer: fn(&Body, &OpState) -> Option<Vec<Type>>,
    /// Gets the constant value of each operand.
    fold: fn(OpRef<'_>, &[Option<Attr>]) -> Option<Fold>,
    /// Suggests printed names, such as `c0`, for results and for arguments of the op's blocks.
    names: fn(OpRef<'_>, &mut dyn FnMut(ValueId, &str)),
    /// Replaces the `effects` clause; `None` means unknown.
    effects: fn(OpRef<'_>) -> Option<Effects>,
    speculatable: fn(OpRef<'_>) -> bool,
}, {
    patterns: Pattern,
    interfaces: &'static (dyn Any + Send + Sync),
});

impl OpBinding<'_> {
    /// Adds a canonicalization pattern. They are tried in the order of binding.
    pub fn pattern(self, pattern: Pattern) -> Self {
        self.0.patterns.push(pattern);
        self
    }

    /// Attaches a value that `op.interface::<T>()` finds by its type.
    pub fn interface<T: Any + Send + Sync>(self, interface: T) -> Self {
        self.0.interfaces.push(Box::leak(Box::new(interface)));
        self
    }
}

hook_set!(ParamHooks, ParamBinding, {
    /// Reads what follows the mnemonic, and gives the parameters.
    parse: fn(&mut Parser<'_>) -> Checked<Vec<Attr>>,
    print: fn(&mut Printer<'_>, &Instance),
    /// The mnemonic to print, where it depends on [`Printer::spelling`].
    mnemonic: fn(&Printer<'_>, &Instance) -> &'static str,
    verify: fn(&Instance) -> Result<(), String>,
    /// The name of the alias that the printer defines for an instance.
    alias: fn(&Instance) -> Option<String>,
}, {});

/// One argument of a `custom<Name>(...)` directive while parsing. The hook fills the field that suits
/// the argument; for `ref(...)`, and for `attr-dict` as a dictionary in `attr`, it comes filled.
#[derive(Clone, Debug, Default)]
pub struct ParsedArg {
    pub attr: Option<Attr>,
    pub operands: Vec<Operand>,
    /// The length of each inner list of a nested operand slot.
    pub segments: Vec<usize>,
    pub types: Vec<Type>,
    pub regions: Vec<RegionId>,
    pub blocks: Vec<BlockId>,
}

/// One argument of a `custom<Name>(...)` directive while printing.
#[derive(Clone, Debug, Default)]
pub struct PrintedArg<'a> {
    pub attr: Option<Attr>,
    pub values: &'a [ValueId],
    pub segments: &'a [i64],
    pub types: Vec<Type>,
    pub regions: &'a [RegionId],
    pub blocks: &'a [BlockId],
}

#[derive(Clone, Copy)]
pub struct Directive {
    pub parse: fn(&mut Parser<'_>, &mut [ParsedArg]) -> Checked,
    pub print: fn(&mut Printer<'_>, &[PrintedArg<'_>]),
}

#[derive(Clone, Copy, Default)]
#[allow(clippy::type_complexity)]
pub struct DialectHooks {
    /// Builds the constant op for a value that a fold of this dialect gave.
    pub materialize: Option<fn(&mut Rewriter<'_>, &Attr, &Type) -> Option<OpId>>,
    /// Checks an attribute that bears this dialect's prefix, on any op.
    pub verify_attribute: Option<fn(OpRef<'_>, &str, &Attr) -> Checked>,
    /// Reads a type (`true`) or attribute whose mnemonic may be another spelling of a declared one.
    /// It is asked first, and answers `None` for the mnemonics that it leaves to their declarations.
    pub respelled: Option<fn(&mut Parser<'_>, bool, &str) -> Checked<Option<Instance>>>,
}

/// What a dialect's `bind` function fills.
#[derive(Default)]
pub struct Hooks {
    pub dialect: DialectHooks,
    pub(super) ops: FxHashMap<Name, OpHooks>,
    pub(super) params: FxHashMap<(bool, Name), ParamHooks>,
    pub(super) directives: FxHashMap<&'static str, Directive>,
    pub(super) transforms: FxHashMap<&'static str, Transform>,
    pub(super) type_tests: FxHashMap<&'static str, fn(&Type) -> bool>,
    pub(super) attr_tests: FxHashMap<&'static str, fn(&Attr) -> bool>,
}

impl Hooks {
    /// The hooks of an op, named without its dialect, or of a template and so of all its ops.
    pub fn op(&mut self, name: &str) -> OpBinding<'_> {
        OpBinding(self.ops.entry(name.into()).or_default())
    }

    pub fn ty(&mut self, mnemonic: &str) -> ParamBinding<'_> {
        ParamBinding(self.params.entry((true, mnemonic.into())).or_default())
    }

    pub fn attr(&mut self, mnemonic: &str) -> ParamBinding<'_> {
        ParamBinding(self.params.entry((false, mnemonic.into())).or_default())
    }

    /// Serves `custom<name>(...)`.
    pub fn directive(
        &mut self,
        name: &'static str,
        parse: fn(&mut Parser<'_>, &mut [ParsedArg]) -> Checked,
        print: fn(&mut Printer<'_>, &[PrintedArg<'_>]),
    ) {
        self.directives.insert(name, Directive { parse, print });
    }

    /// Serves `derive target = name(source)`.
    pub fn transform(&mut self, name: &'static str, transform: Transform) {
        self.transforms.insert(name, transform);
    }

    /// Makes `name` a constraint on types.
    pub fn type_test(&mut self, name: &'static str, test: fn(&Type) -> bool) {
        self.type_tests.insert(name, test);
    }

    /// Makes `name` a constraint on attributes.
    pub fn attr_test(&mut self, name: &'static str, test: fn(&Attr) -> bool) {
        self.attr_tests.insert(name, test);
    }
}
