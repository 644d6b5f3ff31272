//! What a dialect or an analysis adds to the editor, beyond syntax and the verifier.

use crate::{Body, Cancel, Diagnostic, Name, OpId, Place, Registry, Span, Symbol, Symbols};
use crate::{Type, ValueId};
use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// A file beside the IR that passes and advisors read, such as a model.
pub struct Input {
    pub path: PathBuf,
    pub text: String,
    /// Where in `text` the file first had bytes that are no character.
    pub undecodable: Option<usize>,
    parsed: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Input {
    pub fn new(path: PathBuf, text: String) -> Arc<Input> {
        Arc::new(Input { path, text, undecodable: None, parsed: OnceLock::new() })
    }

    /// Reads UTF-8, or UTF-16 after its byte order mark.
    pub fn decode(path: PathBuf, bytes: Vec<u8>) -> Arc<Input> {
        let utf16 = |units: &[u8], read: fn([u8; 2]) -> u16| {
            String::from_utf16(&units.as_chunks().0.iter().copied().map(read).collect::<Vec<_>>())
                .ok()
        };
        let wide = match &bytes[..] {
            [0xFF, 0xFE, units @ ..] => utf16(units, u16::from_le_bytes),
            [0xFE, 0xFF, units @ ..] => utf16(units, u16::from_be_bytes),
            _ => None,
        };
        match wide.map_or_else(|| String::from_utf8(bytes), Ok) {
            Ok(text) => Input::new(path, text),
            Err(error) => {
                let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
                let undecodable = Some(error.utf8_error().valid_up_to());
                Arc::new(Input { path, text, undecodable, parsed: OnceLock::new() })
            }
        }
    }

    /// What `parse` makes of the text, computed once. Every reader must ask for the same type.
    pub fn parsed<T: Any + Send + Sync>(&self, parse: impl FnOnce(&str) -> T) -> Option<&T> {
        self.parsed.get_or_init(|| Box::new(parse(&self.text))).downcast_ref()
    }
}

/// Inputs by their key in the settings, such as `clift.model`.
pub type Inputs = BTreeMap<Name, Arc<Input>>;

/// An input that the front end should look for, read and watch.
#[derive(Clone, Copy)]
pub struct InputInfo {
    /// `table.key` in `mlir-analyzer.toml`.
    pub key: &'static str,
    /// It matters to documents that use this dialect.
    pub dialect: &'static str,
    /// Taken from beside the document when the settings name no file.
    pub default_file: &'static str,
    /// The faults in the file itself, with spans in its text.
    pub check: fn(&Input) -> Vec<Diagnostic>,
}

/// A unit of a document.
#[derive(Clone, Copy)]
pub struct UnitView<'a> {
    /// Where `text` starts in the document. The body's spans count from there.
    pub start: usize,
    pub text: &'a str,
    pub body: &'a Body,
    pub has_errors: bool,
}

/// The other units, as one unit sees them. Symbols are those of its own table, and types those of its chunk.
pub trait Neighbours {
    fn symbol(&self, name: &str) -> Option<UnitView<'_>>;
    /// The units whose symbols `wanted` selects.
    fn symbols(&self, wanted: fn(&Symbol) -> bool) -> Vec<UnitView<'_>>;
    /// The units that refer to a symbol.
    fn users(&self, name: &str) -> Vec<UnitView<'_>>;
    /// What the type alias `name`, given without its `!`, stands for.
    fn alias(&self, name: &str) -> Option<Type>;
    /// The units, aliases among them, whose `definitions` hold a type equal to `ty`.
    fn definers(&self, ty: &Type) -> Vec<UnitView<'_>>;
}

/// A change to the document that an advisor offers. Its edits are computed only when it is chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    /// What follows "Apply" or "Preview" in the title. It also identifies the action.
    pub title: String,
}

/// Replacements of spans of the document. They do not overlap.
pub type Edits = Vec<(Span, String)>;

/// One unit that has verified.
pub struct AdviceContext<'a> {
    pub body: &'a Body,
    /// The text that the body's spans refer to.
    pub text: &'a str,
    pub symbols: &'a Symbols<'a>,
    pub neighbours: &'a dyn Neighbours,
    pub registry: &'a Registry,
    pub inputs: &'a Inputs,
    pub cancel: &'a Cancel,
}

/// What is under the cursor.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub offset: u32,
    /// The innermost op whose text holds the cursor.
    pub op: Option<OpId>,
    pub is_on_op_name: bool,
    pub value: Option<ValueId>,
}

/// Lines to add to a hover. They are plain text, which the front end escapes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice {
    pub lines: Vec<String>,
    /// A code block and its language.
    pub code: Option<(&'static str, String)>,
    /// The text that the advice is about, if it is not a name that the parser recorded.
    pub span: Option<Span>,
}

pub trait Advisor: Send + Sync {
    /// Runs beside the pipeline, after an edit has been verified.
    fn diagnostics(&self, _context: &AdviceContext<'_>) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// For a dialect that verifies an attribute of modules by looking at their ops: a hash of all that this
    /// reads of the unit, or 0 if the unit is none of its concern. The check runs again when a key changes.
    fn module_key(&self, _context: &AdviceContext<'_>) -> u64 {
        0
    }

    fn hover(&self, _context: &AdviceContext<'_>, _target: Target) -> Option<Advice> {
        None
    }

    fn definition(&self, _context: &AdviceContext<'_>, _target: Target) -> Option<Place> {
        None
    }

    fn actions(&self, _context: &AdviceContext<'_>) -> Vec<Action> {
        Vec::new()
    }

    /// The edits of one of this advisor's actions, or the faults, with spans in the document, that prevent it.
    fn edits(
        &self,
        _context: &AdviceContext<'_>,
        _action: &Action,
    ) -> Result<Edits, Vec<Diagnostic>> {
        Ok(Vec::new())
    }
}
