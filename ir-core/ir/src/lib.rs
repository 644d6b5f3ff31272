//! The IR with its parser, printer, verifier, rewriter and pass runner. It knows only the `builtin`
//! dialect; docs/extending.md tells how the others are declared.

pub mod advice;
pub mod affine;
pub mod attr;
mod body;
mod budget;
pub mod builtin;
pub mod diagnostic;
pub mod dominance;
pub mod effects;
mod format;
pub mod interfaces;
pub mod interpret;
pub mod limits;
pub mod num;
pub mod parallel;
pub mod parse;
pub mod pass;
pub mod print;
pub mod registry;
pub mod rewrite;
mod scratch;
mod span;
pub mod spec;
mod symbols;
pub mod types;
mod verify;

pub use advice::{Input, Inputs};
pub use attr::{Attr, AttrKind, Attrs, Instance};
pub use body::{
    BlockId, Body, Def, Definition, Definitions, Foreign, InsertPoint, Mapping, OpId, OpRef,
    OpState, Origin, Piece, RegionId, Use, ValueId,
};
pub use budget::{Budget, Cancel, Spent};
pub use diagnostic::{Checked, Diagnostic, Note, Place, Severity, joined, quoted};
pub use num::{ApFloat, ApInt, FloatKind};
pub use registry::Registry;
pub use rewrite::{Fold, Rewriter};
pub use scratch::Scratch;
pub use span::Span;
pub use spec::{Dialect, Hooks, Trait};
pub use symbols::{Lookup, Outline, Symbol, Symbols};
pub use types::{DYNAMIC, Type, TypeKind};
pub use verify::{LocallyVerified, VerifyOptions, verify, verify_attributes, verify_locally};

pub use rustc_hash::{FxHashMap, FxHashSet};
pub use slotmap::SecondaryMap;
pub use smallvec::{SmallVec, smallvec};

/// A string that is cheap to clone.
pub type Name = smol_str::SmolStr;
