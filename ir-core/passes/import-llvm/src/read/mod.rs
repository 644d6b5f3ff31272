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

use std::borrow::Cow;

pub(crate) use attributes::keyword_rank;
pub(crate) use lexer::unescape;
use tree::{Bodies, Module, Span};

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

/// The text of a file. Outside comments it must be UTF-8, since LLVM escapes all other bytes.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let refuse = |message: &str| fail(Span::default(), message);
    match bytes {
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
            return refuse("this is LLVM bitcode, not text: convert it with `llvm-dis` first");
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            return refuse("the file is UTF-16: save it as UTF-8");
        }
        _ if bytes.len() > ir::limits::FILE_BYTES => {
            return refuse("the file is larger than the limit of 2 GiB");
        }
        _ => {}
    }
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Ok(Cow::Borrowed(text));
    }
    // Each stray byte becomes one `?`, which keeps the offsets and is an error outside a string.
    let (mut text, mut strays) = (String::new(), Vec::new());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        strays.push(text.len() as u32);
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    let mut token = lexer::token_at(&text, 0);
    for stray in strays {
        while token.span.end <= stray && token.kind != lexer::Kind::End {
            token = lexer::token_at(&text, token.span.end as usize);
        }
        if (token.span.start..token.span.end).contains(&stray) {
            let message = "this byte is not valid UTF-8: write it as an escape such as \\E9";
            return fail(Span { start: stray, end: stray + 1 }, message);
        }
    }
    Ok(Cow::Owned(text))
}

/// Reads a whole module, or stops at its first error.
pub(crate) fn read(text: &str) -> Result<(Module<'_>, Bodies<'_>)> {
    parser::Parser::new(text).module()
}
