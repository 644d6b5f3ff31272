//! IR to text, exactly as `mlir-opt` prints it.
//!
//! This file holds the state and the plain output. Provided elsewhere, as `impl Printer`:
//!
//! - `types`: `ty(&Type)`, `types(impl IntoIterator<Item = &Type>)` (with commas),
//!   `result_types(&[Type])` (parentheses where needed), `function_type(&[Type], &[Type])`,
//!   `dimensions(&[i64])`, and `Display` and `Debug` for `Type` and `Attr`, by `Printer::detached`
//! - `attrs`: `attr(&Attr)`, `attr_without_type(&Attr)`, `named_attr(&str, &Attr)` (a dictionary's
//!   entry), `bare_dense_array(&Attr)` (`[1, 2]`), `location(&Attr)` (`loc(...)`)
//! - `aliases`: the type `AliasState` (`Default`), `alias_for_type(&Type) -> bool` and
//!   `alias_for_attr(&Attr) -> bool` (print the alias if there is one), and `finish() -> Printed`,
//!   which adds alias definitions and the trailer. The ops are printed once: an alias leaves a splice
//!   point that `finish` fills with its final name, moving each of `self.marks` along. Builtin
//!   names are `#map`, `#set`, `#loc`, `#distinct` and `!tuple`; a dialect's come from
//!   `instance.def.alias(instance) -> Option<String>`. Aliases are numbered in the order of first
//!   mention, and ops call `mention_attr(&Attr)` where MLIR meets one earlier than it prints it.
//!
//! They may call `instance(&Instance)`, which prints `!d.name<...>` or `#d.name<...>` in full.

mod aliases;
mod attrs;
mod dense;
mod names;
mod op;
mod signature;
mod trailer;
mod types;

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

/// Prints `op` and everything in it. Custom syntax is safe only on IR that verifies.
pub fn print(body: &Body, op: OpId, options: &PrintOptions) -> Printed {
    print_ops(body, &[op], options)
}

/// Prints ops of one block one after another, without the op that holds them.
pub fn print_ops(body: &Body, ops: &[OpId], options: &PrintOptions) -> Printed {
    let mut printer = Printer::detached(options);
    printer.body = Some(body);
    printer.names = names::Names::of(body, ops, options);
    for &op in ops {
        printer.op(op);
        printer.write("\n");
    }
    printer.finish()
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
        self.out.extend(std::iter::repeat_n(' ', self.indent));
    }

    /// Lines that `print` starts are indented one step further.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += 2;
        print(self);
        self.indent -= 2;
    }
}
