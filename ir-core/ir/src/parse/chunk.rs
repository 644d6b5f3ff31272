//! The entry points of the parser, and the top level of a text.

use super::{AliasDefinition, Aliases, Index, Parser, Tok};
use crate::{Attr, Body, Cancel, Checked, Diagnostic, OpId, Registry, Span, Type, limits};
use std::ops::Range;

#[derive(Clone, Default)]
pub struct ParseOptions<'a> {
    /// Stops at the first error, as `mlir-opt` does.
    pub first_error_only: bool,
    /// Fills [`Parsed::index`], which otherwise holds only the mentions of symbols, and their ops.
    pub index: bool,
    /// The text is part of a module's body, so a `module` that stands alone in it is not the root.
    pub is_fragment: bool,
    pub aliases: Option<&'a dyn Aliases>,
    pub cancel: Cancel,
}

#[derive(Clone, Debug)]
pub struct Parsed {
    pub body: Body,
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
    pub aliases: Vec<AliasDefinition>,
    /// False if reading was cut short or braces do not match, so that verifying would mislead.
    pub is_whole: bool,
    /// For [`crate::VerifyOptions::proven`], as long as `body` is not changed.
    pub proven: Vec<OpId>,
}

impl Parsed {
    /// The result of a reader that records no names.
    pub fn new(body: Body, diagnostics: Vec<Diagnostic>) -> Parsed {
        let is_whole = !diagnostics.iter().any(Diagnostic::is_error);
        let (index, aliases, proven) = Default::default();
        Parsed { body, diagnostics, index, aliases, is_whole, proven }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Reads one chunk, or one unit of it. The result is not verified.
pub fn parse(text: &str, registry: &Registry, options: &ParseOptions<'_>) -> Parsed {
    if text.len() > limits::FILE_BYTES {
        let message = format!("the file exceeds the limit of {} bytes", limits::FILE_BYTES);
        return Parsed::new(Body::module(), vec![*Diagnostic::error(Span::default(), message)]);
    }
    let mut parser = Parser::new(text, registry, options);
    parser.reserve();
    parser.top_level();
    let Parser { mut body, mut diagnostics, mut index, aliases, halted, scopes, proven, .. } =
        parser;
    let mut ops = body.top_level();
    let only = ops.next().filter(|&op| ops.next().is_none() && body.op(op).is("builtin.module"));
    drop(ops);
    if let Some(module) = only.filter(|_| !options.is_fragment) {
        body.promote_to_root(module);
    }
    if options.first_error_only && halted {
        diagnostics.truncate(1);
    }
    index.finish();
    body.definitions.is_whole = options.aliases.is_none();
    let is_whole = !halted && !scopes.is_unbalanced;
    Parsed { body, diagnostics, index, aliases: aliases.definitions, is_whole, proven }
}

pub(crate) fn parse_alone<T>(
    text: &str,
    registry: &Registry,
    rule: impl FnOnce(&mut Parser<'_>) -> Checked<T>,
) -> Checked<T> {
    let options = ParseOptions::default();
    let mut parser = Parser::without_body(text, registry, &options);
    let value = rule(&mut parser)?;
    parser.expect_or(Tok::End, "found trailing characters")?;
    Ok(value)
}

pub fn parse_type(text: &str, registry: &Registry) -> Checked<Type> {
    parse_alone(text, registry, |parser| parser.ty())
}

pub fn parse_attr(text: &str, registry: &Registry) -> Checked<Attr> {
    parse_alone(text, registry, |parser| parser.attr())
}

/// Whether a line, without its ending, cuts a file into chunks: `// -----`, or the header that
/// `--mlir-print-ir-after-all` writes. A longer rule of dashes is an ordinary comment.
pub fn is_separator(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '\u{feff}']);
    line.strip_prefix("// -----").is_some_and(|rest| !rest.starts_with('-'))
}

/// The bytes of each chunk. Every chunk but the first starts with its separator line.
pub fn split_chunks(text: &str) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    for at in memchr::memmem::find_iter(text.as_bytes(), "// -----") {
        let before = text[..at].trim_end_matches([' ', '\t']);
        if before.ends_with(['\n', '\r']) && is_separator(&text[at..]) {
            starts.push(before.len());
        }
    }
    starts.push(text.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

impl Parser<'_> {
    /// Most lines hold one op and define one name, which is near enough to spare the arenas from growing.
    fn reserve(&mut self) {
        let count = |byte: u8| memchr::memchr_iter(byte, self.text.as_bytes()).count();
        // Like sizes let one unit's memory, which is still in the processor's cache, serve the next.
        let lines = count(b'\n').min(self.text.len() / 16);
        let ops = if lines < 1024 { lines.next_power_of_two() } else { lines };
        self.body.reserve(ops, 2 * ops);
        self.body.reserve_regions(ops / 4);
        self.proven.reserve(ops);
        if self.options.index {
            self.index.occurrences.reserve_exact(count(b'%').min(self.text.len() / 4) + 4);
            self.index.extents.set_capacity(ops + 1);
        }
    }

    fn top_level(&mut self) {
        let root = self.body.op(self.body.root());
        let Some(block) = root.entry_block(0) else { return };
        self.frame.spec = Some(root.spec);
        let scope = self.open_scope();
        while !self.halted {
            match self.token().kind {
                Tok::End => break,
                Tok::Hash | Tok::Bang => self.alias_definition(),
                Tok::TrailerOpen => self.resources(),
                Tok::RBrace => {
                    let error = self.wrong_token("expected operation name in quotes");
                    let brace = self.bump().span;
                    self.report(
                        error.help_at(crate::Place::Span(brace), "this '}' closes nothing"),
                    );
                    self.scopes.is_unbalanced = true;
                }
                _ => self.operation(block),
            }
        }
        self.report_undefined_values();
        self.resolve_awaited_locations();
        self.close_scope(scope);
    }

    fn resources(&mut self) {
        let mut resources = std::mem::take(&mut self.body.resources);
        if let Err(error) = self.trailer(&mut resources) {
            self.report(error);
            while !matches!(self.bump().kind, Tok::TrailerClose | Tok::End) {}
        }
        self.body.resources = resources;
    }
}
