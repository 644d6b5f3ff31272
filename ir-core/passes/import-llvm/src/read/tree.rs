//! The syntax tree of a module: flat tables with small handles, borrowing from the text.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexSet;
pub(crate) use ir::Span;
use num_bigint::{BigInt, BigUint};
use rustc_hash::FxBuildHasher;

use super::types::{TypeId, Types};

/// A run of entries in one of the flat tables.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    start: u32,
    end: u32,
}

impl Run {
    pub fn new(start: usize, end: usize) -> Run {
        Run { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

macro_rules! handles {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

handles!(ConstId, SymbolId, LocalId, NodeId, AttributesId);

/// What follows `%` or `@`. The number `0` and the quoted name `"0"` differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, str>),
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text) => text.fmt(f),
        }
    }
}

pub(crate) type Bytes<'a> = Cow<'a, [u8]>;

#[derive(Default)]
pub(crate) struct Module<'a> {
    pub text: &'a str,
    pub source_filename: Option<Bytes<'a>>,
    pub data_layout: Option<(Span, Cow<'a, str>)>,
    pub triple: Bytes<'a>,
    pub assembly: Vec<Bytes<'a>>,
    pub types: Types<'a>,
    pub constants: IndexSet<Constant<'a>, FxBuildHasher>,
    pub symbols: Vec<Symbol<'a>>,
    pub comdats: Vec<Comdat<'a>>,
    pub variables: Vec<Variable<'a>>,
    /// Aliases and indirect functions.
    pub aliases: Vec<Alias<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Set 0 is the empty one.
    pub attribute_sets: Vec<Vec<Attribute<'a>>>,
    pub attribute_groups: rustc_hash::FxHashMap<u32, AttributesId>,
    pub nodes: Vec<Node<'a>>,
    pub fields: Vec<Field>,
    pub named_metadata: Vec<NamedMetadata<'a>>,
    pub attachments: Vec<Attachment>,
    /// Syntax that was read and has no counterpart in MLIR.
    pub ignored: Vec<(Span, &'static str)>,
}

impl<'a> Module<'a> {
    pub fn constant(&self, id: ConstId) -> &Constant<'a> {
        &self.constants[id.index()]
    }

    pub fn node_fields(&self, id: NodeId) -> &[Field] {
        &self.fields[self.nodes[id.index()].fields.range()]
    }

    /// The attributes of a set, with those of the groups that it names.
    pub fn attributes(&self, id: AttributesId) -> impl Iterator<Item = &Attribute<'a>> {
        self.attribute_sets[id.index()].iter().flat_map(|attribute| match attribute {
            Attribute::Group(number) => {
                let group = self.attribute_groups.get(number).copied().unwrap_or_default();
                self.attribute_sets[group.index()].as_slice()
            }
            _ => std::slice::from_ref(attribute),
        })
    }
}

pub(crate) struct Symbol<'a> {
    pub name: Name<'a>,
    pub first_mention: Span,
    pub address_space: Option<u32>,
    pub definition: Option<Definition>,
}

/// An index into one of the module's lists of globals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Definition {
    Variable(usize),
    Alias(usize),
    Function(usize),
}

pub(crate) struct Comdat<'a> {
    pub name: Cow<'a, str>,
    pub span: Span,
    /// Missing until the definition is read.
    pub selection: Option<&'a str>,
}

/// What variables, aliases and functions have in common.
#[derive(Default)]
pub(crate) struct Global<'a> {
    pub span: Span,
    pub symbol: SymbolId,
    pub linkage: Option<&'a str>,
    pub visibility: Option<&'a str>,
    pub unnamed_addr: Option<&'a str>,
    pub dso_local: bool,
    pub thread_local: bool,
    pub address_space: u32,
    pub section: Option<Bytes<'a>>,
    pub comdat: Option<usize>,
    pub alignment: Option<u64>,
    pub attributes: AttributesId,
    pub attachments: Run,
}

pub(crate) struct Variable<'a> {
    pub global: Global<'a>,
    pub ty: TypeId,
    pub is_constant: bool,
    pub externally_initialized: bool,
    pub initializer: Option<ConstId>,
}

pub(crate) struct Alias<'a> {
    pub global: Global<'a>,
    pub is_ifunc: bool,
    pub ty: TypeId,
    pub target: ConstId,
}

pub(crate) struct Function<'a> {
    pub global: Global<'a>,
    /// From `define` or `declare` to the end of the signature.
    pub header: Span,
    pub ty: TypeId,
    pub convention: u32,
    pub result_attributes: AttributesId,
    pub parameter_attributes: Vec<AttributesId>,
    pub collector: Option<Bytes<'a>>,
    pub personality: Option<ConstId>,
}

/// The body of each function, in the module's order. They are kept apart from the module, so that
/// each can be freed as soon as it is converted.
pub(crate) type Bodies<'a> = Vec<Option<Box<FunctionBody<'a>>>>;

/// The first locals are the parameters.
#[derive(Default)]
pub(crate) struct FunctionBody<'a> {
    pub locals: Vec<Local>,
    pub blocks: Vec<Block<'a>>,
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Value>,
    pub calls: Vec<Call<'a>>,
    pub argument_attributes: Vec<AttributesId>,
    pub metadata: Vec<Metadata>,
}

#[derive(Clone, Copy)]
pub(crate) struct Local {
    pub ty: TypeId,
    /// The definition's name, or the first use until the definition is read.
    pub span: Span,
    /// The index of the block, for a label.
    pub block: u32,
    pub is_defined: bool,
}

pub(crate) struct Block<'a> {
    pub name: Name<'a>,
    pub span: Span,
    pub instructions: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// A parameter, a result or a label.
    Local(LocalId),
    Constant(ConstId),
    /// An index into the function's metadata.
    Metadata(u32),
    /// An index of `extractvalue` or `insertvalue`.
    Index(u32),
}

/// Operands are in the order of the text, except that a callee follows the arguments and bundles.
#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    pub span: Span,
    pub opcode: Opcode,
    pub flags: Flags,
    pub ty: TypeId,
    pub result: Option<LocalId>,
    pub operands: Run,
    pub attachments: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Opcode {
    /// An arithmetic, cast or vector instruction whose op has the same name and only operands.
    Plain(Plain),
    /// A position in `INT_PREDICATES`.
    ICmp(u8),
    /// A position in `FLOAT_PREDICATES`.
    FCmp(u8),
    GetElementPtr(TypeId),
    ShuffleVector,
    ExtractValue,
    InsertValue,
    Alloca(TypeId, Alignment),
    Load(Access),
    Store(Access),
    /// With a position in `ATOMIC_OPERATIONS`.
    AtomicRmw(u8, Access),
    /// With the ordering on failure.
    CmpXchg(u8, Access),
    Fence(Access),
    Phi,
    LandingPad,
    /// An index into the function's calls.
    Call(u32),
    /// Ends with the normal and the unwind label.
    Invoke(u32),
    Ret,
    Br,
    Switch,
    IndirectBr,
    Resume,
    Unreachable,
    /// Debug records. The operands are metadata, and the last of them is the location.
    DebugValue,
    DebugAssign,
    DebugDeclare,
    DebugLabel,
}

impl Opcode {
    pub fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(self, Invoke(_) | Ret | Br | Switch | IndirectBr | Resume | Unreachable)
    }
}

macro_rules! plain_instructions {
    ($($variant:ident $word:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Plain { $($variant),* }

        impl Plain {
            pub fn from_word(word: &str) -> Option<Plain> {
                match word { $($word => Some(Plain::$variant),)* _ => None }
            }

            pub fn op_name(self) -> &'static str {
                match self { $(Plain::$variant => concat!("llvm.", $word)),* }
            }
        }
    };
}

plain_instructions! {
    Add "add" Sub "sub" Mul "mul" UDiv "udiv" SDiv "sdiv" URem "urem" SRem "srem" Shl "shl"
    LShr "lshr" AShr "ashr" And "and" Or "or" Xor "xor" FAdd "fadd" FSub "fsub" FMul "fmul"
    FDiv "fdiv" FRem "frem" FNeg "fneg" Freeze "freeze" Trunc "trunc" ZExt "zext" SExt "sext"
    FPTrunc "fptrunc" FPExt "fpext" FPToUI "fptoui" FPToSI "fptosi" UIToFP "uitofp"
    SIToFP "sitofp" PtrToInt "ptrtoint" IntToPtr "inttoptr" BitCast "bitcast"
    AddrSpaceCast "addrspacecast" Select "select" ExtractElement "extractelement"
    InsertElement "insertelement" VaArg "va_arg"
}

pub(crate) const INT_PREDICATES: [&str; 10] =
    ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
pub(crate) const FLOAT_PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
    "une", "uno", "true",
];
pub(crate) const ATOMIC_OPERATIONS: [&str; 21] = [
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "fadd",
    "fsub",
    "fmax",
    "fmin",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
    "fmaximum",
    "fminimum",
];

/// The base-two logarithm of a stated alignment.
pub(crate) type Alignment = Option<u8>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub alignment: Alignment,
    /// Numbered as in the llvm dialect; zero when not atomic.
    pub ordering: u8,
    /// The quoted name of the synchronization scope; empty for the default one.
    pub scope: Span,
}

/// The keywords that modify an instruction. The low seven bits are the fast-math flags, numbered
/// as in the llvm dialect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Flags(pub u32);

impl Flags {
    pub const FAST_MATH: Flags = Flags(127);
    pub const NSW: Flags = Flags(1 << 7);
    pub const NUW: Flags = Flags(1 << 8);
    pub const EXACT: Flags = Flags(1 << 9);
    pub const DISJOINT: Flags = Flags(1 << 10);
    pub const NNEG: Flags = Flags(1 << 11);
    pub const SAMESIGN: Flags = Flags(1 << 12);
    pub const INBOUNDS: Flags = Flags(1 << 13);
    pub const NUSW: Flags = Flags(1 << 14);
    pub const VOLATILE: Flags = Flags(1 << 15);
    pub const WEAK: Flags = Flags(1 << 16);
    pub const CLEANUP: Flags = Flags(1 << 17);
    pub const INALLOCA: Flags = Flags(1 << 18);
    pub const ATOMIC: Flags = Flags(1 << 19);
    pub const SWIFTERROR: Flags = Flags(1 << 20);

    pub fn has(self, flag: Flags) -> bool {
        self.0 & flag.0 != 0
    }
}

impl std::ops::BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

pub(crate) struct Call<'a> {
    pub ty: TypeId,
    /// `tail`, `musttail` or `notail`, numbered as in the llvm dialect.
    pub tail: u8,
    pub convention: u32,
    pub result_attributes: AttributesId,
    pub attributes: AttributesId,
    /// One set for each argument, in the function's `argument_attributes`.
    pub arguments: Run,
    /// Tags, each with its number of operands.
    pub bundles: Box<[(Bytes<'a>, usize)]>,
    /// When present, there is no callee operand.
    pub assembly: Option<Box<InlineAssembly<'a>>>,
}

pub(crate) struct InlineAssembly<'a> {
    pub text: Bytes<'a>,
    pub constraints: Bytes<'a>,
    pub has_side_effects: bool,
    pub aligns_stack: bool,
    pub is_intel: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant<'a> {
    pub ty: TypeId,
    pub kind: ConstantKind<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstantKind<'a> {
    /// The bits of an integer or float of at most 64 bits.
    Bits(u64),
    /// The bits of a wider one.
    WideBits(BigUint),
    /// A null pointer, `none`, or an aggregate of zeros.
    Zero,
    Undef,
    Poison,
    Symbol(SymbolId),
    /// An array of `i8` that are all plain numbers.
    String(Bytes<'a>),
    /// A fixed vector whose elements are all the same.
    Splat(ConstId),
    Aggregate(Box<[ConstId]>),
    Expression(Box<Expression>),
    BlockAddress(SymbolId, Box<Name<'a>>),
    DsoLocalEquivalent(SymbolId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Expression {
    pub opcode: Opcode,
    pub flags: Flags,
    pub operands: Box<[ConstId]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Attribute<'a> {
    Keyword(&'a str, AttributeValue<'a>),
    String(Bytes<'a>, Bytes<'a>),
    Group(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AttributeValue<'a> {
    None,
    /// A number, or arguments packed into one as LLVM packs them.
    Number(u64),
    Type(TypeId),
    Range(u32, Box<[BigInt; 2]>),
    /// The text between the parentheses.
    Text(&'a str),
    /// Access to other, argument, inaccessible, errno and two kinds of target memory: read is 1,
    /// write is 2.
    Memory([u8; 6]),
}

#[derive(Default)]
pub(crate) struct Node<'a> {
    /// Such as `DILocation`; empty for a tuple.
    pub kind: &'a str,
    pub span: Span,
    pub fields: Run,
    pub is_distinct: bool,
    pub is_defined: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// Empty for an operand without a name.
    pub key: Span,
    pub value: Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metadata {
    Null,
    Node(NodeId),
    /// The text between the quotes, with its escapes.
    String(Span),
    Constant(ConstId),
    Local(LocalId),
    /// A number, a keyword, or several of them joined by `|`.
    Words(Span),
}

pub(crate) struct NamedMetadata<'a> {
    pub name: &'a str,
    pub span: Span,
    pub nodes: Vec<NodeId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Attachment {
    /// The name without its `!`.
    pub kind: Span,
    pub node: NodeId,
}
