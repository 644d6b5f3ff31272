//! What our own parser and verifier make of a text that goes to or comes from a tool.

use ir::parse::{ParseOptions, parse};
use ir::{Body, Diagnostic, Registry, VerifyOptions};

pub(crate) fn first_error(body: &Body, registry: &Registry) -> Option<Diagnostic> {
    let options = VerifyOptions { registry: Some(registry), ..VerifyOptions::default() };
    ir::verify(body, body.root(), &options).into_iter().find(Diagnostic::is_error)
}

/// The verified body of a text, or its first error.
pub(crate) fn read(text: &str, registry: &Registry) -> Result<Body, Diagnostic> {
    let parsed = parse(text, registry, &ParseOptions::default());
    let error = parsed.diagnostics.into_iter().find(Diagnostic::is_error);
    error.or_else(|| first_error(&parsed.body, registry)).map_or(Ok(parsed.body), Err)
}

/// The errors up to where `mlir-opt` would stop.
pub(crate) fn errors_of_mlir_opt(text: &str, registry: &Registry) -> Vec<Diagnostic> {
    let parsed =
        parse(text, registry, &ParseOptions { first_error_only: true, ..ParseOptions::default() });
    let options = VerifyOptions {
        registry: Some(registry),
        first_error_only: true,
        ..VerifyOptions::default()
    };
    if parsed.has_errors() {
        parsed.diagnostics
    } else {
        ir::verify(&parsed.body, parsed.body.root(), &options)
    }
}

/// Whether the text is a module, written out as such.
pub(crate) fn is_valid_module(text: &str, registry: &Registry) -> bool {
    text.contains("module")
        && read(text, registry).is_ok_and(|body| body.op(body.root()).span() != ir::Span::default())
}

/// Whether we know all of its ops and find no fault, so that the tool need not be asked.
pub(crate) fn is_known_and_valid(text: &str, registry: &Registry) -> bool {
    read(text, registry)
        .is_ok_and(|body| body.find_op(body.root(), |op| op.foreign().is_some()).is_none())
}

/// A fault that no version of any dialect could excuse: its braces do not match.
pub(crate) fn syntax_error(text: &str) -> Option<String> {
    let depth = |token: ir::parse::Token| match token.kind {
        ir::parse::Tok::LBrace => 1_i64,
        ir::parse::Tok::RBrace => -1,
        _ => 0,
    };
    (crate::slice::tokens(text, 0..text.len()).map(depth).sum::<i64>() != 0)
        .then(|| "its braces do not match".into())
}

/// How well a dialect has to be known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// Ops in generic form may be of any dialect.
    Syntax,
    Declarations,
    /// A dialect from TableGen lacks the checks that it has in C++, also those of its attributes.
    Verifiers,
}

/// The first dialect of the text that we do not know as well as that.
pub(crate) fn unknown_dialect(text: &str, registry: &Registry, need: Need) -> Option<String> {
    let lacks = |name: &&str| {
        registry.dialect(name).is_none_or(|known| need == Need::Verifiers && known.is_imported())
    };
    let lacking = |op: ir::OpRef| {
        let own = Some(op.name()).filter(|_| need != Need::Syntax || op.is_unparsed());
        let attributes =
            op.attrs().iter().map(|(name, _)| name.as_str()).filter(|_| need == Need::Verifiers);
        let mut dialects =
            own.into_iter().chain(attributes).filter_map(|name| Some(name.split_once('.')?.0));
        dialects.find(lacks).map(str::to_string)
    };
    ir::parse::split_chunks(text).into_iter().find_map(|chunk| {
        let body = parse(&text[chunk], registry, &ParseOptions::default()).body;
        lacking(body.find_op(body.root(), |op| lacking(op).is_some())?)
    })
}
