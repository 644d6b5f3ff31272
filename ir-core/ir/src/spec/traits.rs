//! The traits that the core acts on. A dialect's own are tags.

macro_rules! traits {
    ($($(#[$doc:meta])* $variant:ident $word:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Trait {
            $($(#[$doc])* $variant,)*
        }

        impl Trait {
            pub(super) fn named(word: &str) -> Option<Trait> {
                match word {
                    $($word => Some(Trait::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

traits! {
    /// Nothing is known: the op has no declaration, or its syntax was not understood.
    Unknown "unknown",
    /// Its custom syntax exists but is not known.
    OpaqueSyntax "opaque_syntax",
    /// The `effects` clause, even if missing, lists all that the op does to memory.
    KnownEffects "no_effects",
    /// It also has the effects of the ops inside it.
    RecursiveEffects "recursive_effects",
    /// It has effects of its own that are not declared, whatever other traits say.
    UnknownEffects "unknown_effects",
    Speculatable "speculatable",
    /// Speculatable if all ops inside it are.
    RecursivelySpeculatable "recursively_speculatable",
    Terminator "terminator",
    ReturnLike "return_like",
    /// The `successors` clause says which operands go to which block.
    Branch "branch",
    /// A label or the like: the blocks around it stay even if no branch reaches them.
    PinsBlock "pins_block",
    NoTerminator "no_terminator",
    SingleBlock "single_block",
    NoRegionArguments "no_region_arguments",
    /// Its regions are graphs, in which a use may precede its definition.
    GraphRegion "graph_region",
    /// Only C++ says which of its regions are graphs.
    MayHaveGraphRegion "may_have_graph_region",
    Isolated "isolated",
    Symbol "symbol",
    /// A symbol only when it has a name.
    OptionalSymbol "optional_symbol",
    SymbolTable "symbol_table",
    /// Has a `function_type`, and a body in region 0.
    Function "function",
    /// Calls the symbol in its `callee` attribute, or else its first operand.
    Call "call",
    AffineScope "affine_scope",
    AllocationScope "allocation_scope",
    Constant "constant",
    Commutative "commutative",
    Idempotent "idempotent",
    Involution "involution",
    /// Folds to its operands when the result types equal theirs.
    Cast "cast",
    Elementwise "elementwise",
    SameTypeOperands "same_type_operands",
    SameOperandsAndResultType "same_operands_and_result_type",
    SameOperandsShape "same_operands_shape",
    SameOperandsAndResultShape "same_operands_and_result_shape",
    SameOperandsElementType "same_operands_element_type",
    SameOperandsAndResultElementType "same_operands_and_result_element_type",
    OperandSegments "operand_segments",
    ResultSegments "result_segments",
}

impl Trait {
    #[inline]
    pub(super) const fn bit(self) -> u64 {
        1 << self as u32
    }
}
