//! Reads textual LLVM IR into a [`tree::Module`].
//!
//! Names are resolved and operand types are checked while reading, and constants are brought to
//! the canonical form that LLVM gives them, because the imported text depends on that form.

mod attributes;
mod call;
mod constants;
mod fold;
mod function;
mod globals;
mod instruction;
mod lexer;
mod metadata;
mod module;
mod numbers;
mod parser;
pub(crate) mod tree;
pub(crate) mod types;
mod typing;

pub(crate) use attributes::keyword_rank;
pub(crate) use lexer::unescape;
use tree::{Module, Span};

/// How deep types, constants and inline metadata may nest.
pub(crate) const MAX_NESTING: u32 = 200;

/// Something to tell the user about a part of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub span: Span,
    pub message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Box<Problem>>;

#[cold]
pub(crate) fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Problem { span, message: message.into() }))
}

/// Reads a whole module, or stops at its first error.
pub(crate) fn read(text: &str) -> Result<Module<'_>> {
    if is_bitcode(text) {
        let message = "this is LLVM bitcode, not text: convert it with `llvm-dis` first";
        return fail(Span::default(), message);
    }
    if u32::try_from(text.len()).is_err() {
        return fail(Span::default(), "the file is larger than the limit of 4 GiB");
    }
    parser::Parser::new(text).module()
}

/// Recognizes plain and wrapped bitcode, whose invalid bytes have become replacement characters.
fn is_bitcode(text: &str) -> bool {
    text.starts_with("BC\u{fffd}") || text.starts_with("\u{fffd}\u{fffd}\u{17}\u{b}")
}
