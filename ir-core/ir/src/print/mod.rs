//! IR to text, exactly as `mlir-opt` prints it.
//! This file holds the state and the plain output; the rules are in its siblings.

mod aliases;
mod attrs;
mod dense;
mod instance;
mod members;
mod names;
mod op;
mod signature;
mod trailer;
mod types;

pub use members::{Member, print_with_members};
pub use op::RegionStyle;

use crate::parse::is_bare_identifier;
use crate::{Attr, Body, Name, OpId, Scratch};
use std::fmt::{Display, Write};

#[derive(Clone, Debug, Default)]
pub struct PrintOptions {
    pub generic: bool,
    pub debug_info: bool,
    /// Prints attributes and types in place, with no aliases and no trailer.
    pub local_scope: bool,
    /// Values and blocks keep the names that the source gave them.
    pub keep_names: bool,
    /// Constants of more elements than this are left out.
    pub elide_above: Option<usize>,
    /// Fills [`Printed::marks`].
    pub trace: bool,
    /// Aliases that the surrounding text defines: used under these names (no sigil), and not defined
    /// again. A type is wrapped in an attribute. With these given, new aliases avoid `taken_aliases`.
    pub known_aliases: Vec<(Name, Attr)>,
    pub taken_aliases: Vec<Name>,
    /// With debug info, the file and line starts that locate an op without a `loc` of its own.
    pub source: Option<SourceLines>,
}

#[derive(Clone, Debug, Default)]
pub struct SourceLines {
    pub path: String,
    /// The number, from 1, of the line on which the parsed text starts.
    pub first_line: u32,
    pub starts: std::sync::Arc<[u32]>,
}

impl SourceLines {
    /// Where a span of the parsed text starts.
    pub fn locate(&self, span: crate::Span) -> crate::attr::Location {
        if span.end == 0 {
            return crate::attr::Location::point(self.path.as_str(), 0, 0);
        }
        let line = self.starts.partition_point(|&start| start <= span.start).saturating_sub(1);
        let column = span.start - self.starts.get(line).copied().unwrap_or(0) + 1;
        crate::attr::Location::point(self.path.as_str(), self.first_line + line as u32, column)
    }
}

/// From `offset` in the output until the next mark, the text belongs to `op`.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub offset: usize,
    pub op: OpId,
}

#[derive(Clone, Debug, Default)]
pub struct Printed {
    pub text: String,
    /// The bytes of `text` between the alias definitions above and whatever follows the ops.
    pub ops: std::ops::Range<usize>,
    pub marks: Vec<Mark>,
}

pub struct Printer<'a> {
    out: String,
    options: &'a PrintOptions,
    /// Absent when a type or attribute is printed alone.
    body: Option<&'a Body>,
    /// State that a dialect keeps while one text is printed, such as the records being expanded.
    pub scratch: Scratch,
    aliases: aliases::AliasState,
    marks: Vec<Mark>,
    names: names::Names,
    indent: usize,
    current: Option<OpId>,
    default_dialect: &'a str,
}

/// One level of indentation.
const STEP: &str = "  ";
/// More than most ops take when printed.
const BYTES_PER_OP: usize = 128;

/// Prints `op` and everything in it. Custom syntax is safe only on IR that verifies.
pub fn print(body: &Body, op: OpId, options: &PrintOptions) -> Printed {
    print_ops(body, &[op], options)
}

/// Prints ops of one block one after another, without the op that holds them.
pub fn print_ops(body: &Body, ops: &[OpId], options: &PrintOptions) -> Printed {
    let mut printer = Printer::detached(options);
    printer.body = Some(body);
    if ops == [body.root()] {
        // Room that stays unused costs no memory, while each doubling leaves a copy behind.
        printer.out.reserve(body.op_count() * BYTES_PER_OP);
    }
    printer.names = names::Names::of(body, ops, options);
    for &op in ops {
        if options.generic {
            printer.mention_generic(body, op);
        }
    }
    for &op in ops {
        printer.op(op);
        printer.write("\n");
    }
    printer.finish()
}

/// One op in generic form, as MLIR quotes it in a message.
pub(crate) fn quote(body: &Body, op: OpId) -> String {
    let options = PrintOptions {
        generic: true,
        local_scope: true,
        elide_above: Some(16),
        ..Default::default()
    };
    let scope = body.op(op).ancestors().find(|op| op.has(crate::Trait::Isolated));
    let mut printer = Printer::detached(&options);
    printer.body = Some(body);
    printer.names = names::Names::of(body, &[scope.map_or(op, |scope| scope.id)], &options);
    printer.op(op);
    printer.finish().text
}

impl<'a> Printer<'a> {
    fn detached(options: &'a PrintOptions) -> Printer<'a> {
        Printer {
            out: String::new(),
            options,
            body: None,
            scratch: Scratch::default(),
            aliases: Default::default(),
            marks: Vec::new(),
            names: Default::default(),
            indent: 0,
            current: None,
            default_dialect: "builtin",
        }
    }

    pub fn options(&self) -> &'a PrintOptions {
        self.options
    }

    /// A choice between spellings that the parser saw, from [`Body::spellings`].
    pub fn spelling(&self, key: &str) -> Option<&'a Attr> {
        self.body?.spellings.get(key)
    }

    #[inline]
    pub fn write(&mut self, text: &str) {
        self.out.push_str(text);
    }

    pub fn display(&mut self, value: impl Display) {
        self.write_fmt(format_args!("{value}"));
    }

    /// As [`Self::display`], but quicker.
    #[inline]
    fn integer(&mut self, value: impl itoa::Integer) {
        self.write(itoa::Buffer::new().format(value));
    }

    /// Lets `write!(printer, ...)` be used with no result to handle.
    pub fn write_fmt(&mut self, arguments: std::fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = self.out.write_fmt(arguments);
    }

    /// Items with `, ` between them.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T),
    ) {
        for (index, value) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(", ");
            }
            item(self, value);
        }
    }

    /// A quoted string.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) {
        self.out.push('"');
        for &byte in bytes.as_ref() {
            match byte {
                b'\\' => self.write("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(char::from(byte)),
                _ => write!(self, "\\{byte:02X}"),
            }
        }
        self.out.push('"');
    }

    pub fn keyword_or_string(&mut self, text: &str) {
        if is_bare_identifier(text.as_bytes()) { self.write(text) } else { self.string(text) }
    }

    pub fn symbol_name(&mut self, name: &str) {
        self.write("@");
        self.keyword_or_string(name);
    }

    pub fn newline(&mut self) {
        self.out.push('\n');
        (0..self.indent / STEP.len()).for_each(|_| self.write(STEP));
    }

    /// Lines that `print` starts are indented one step further.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += STEP.len();
        print(self);
        self.indent -= STEP.len();
    }
}
