//! A document that the client has open.

use crate::positions;
use crate::types::{Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, Url};
use analysis::Document;
use ir::parse::Parsed;
use ir::pass::Pipeline;
use ir::registry::Translation;
use ir::{Cancel, Diagnostic, Span};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use tools::{Plan, Project};

/// A text without these has no `RUN:` lines and no expected diagnostics.
const TEST_MARKS: [&str; 2] = ["RUN:", "expected-"];
/// How far around an edit its line is searched for such marks and for dialects.
const SEARCHED_BYTES: usize = 4 << 10;

#[derive(Clone)]
pub(crate) enum Language {
    Mlir,
    /// `mlir-analyzer.toml`.
    Settings,
    /// What a translation reads, such as LLVM IR, with its import once that is known.
    Imported {
        translation: Translation,
        import: Arc<OnceLock<Option<Parsed>>>,
    },
}

/// A clone is a cheap snapshot.
#[derive(Clone)]
pub(crate) struct Open {
    pub uri: Url,
    pub version: i32,
    pub language: Language,
    /// Of another language than MLIR, it holds only the text.
    pub document: Document,
    pub project: Project,
    /// The names for which `project` has loaded dialects.
    pub sought_dialects: Option<Arc<BTreeSet<String>>>,
    /// The text may mention a dialect that is not among those.
    may_mention_more: bool,
    /// The pipeline that the user picked.
    pub chosen: Option<String>,
    /// An offset in the function in view.
    pub focus: Option<usize>,
    /// While this is false, no work that follows an edit has to read the whole text.
    pub may_be_test: bool,
    /// What validation found in this text.
    pub validated: Vec<Diagnostic>,
    /// The messages of ours that the user's tool last overruled. They wait for its next verdict.
    pub overruled: Arc<std::collections::HashSet<String>>,
    /// Raised once the text or its settings have changed, which outdates the work on this snapshot.
    pub outdated: Cancel,
}

pub(crate) fn path_of(uri: &Url) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok()).flatten()
}

impl Open {
    pub fn new(item: TextDocumentItem, project: Project) -> Open {
        let name = item.uri.path().rsplit('/').next().unwrap_or_default();
        let importer = project.registry().importer(name);
        let imported =
            importer.map(|translation| Language::Imported { translation, import: Arc::default() });
        let language = imported.unwrap_or(if name == tools::SETTINGS_FILE {
            Language::Settings
        } else {
            Language::Mlir
        });
        let may_be_test = has_test_mark(&item.text);
        let plan = project.plan(if may_be_test { &item.text } else { "" }, None);
        let mut open = Open {
            uri: item.uri,
            version: item.version,
            language,
            document: Document::new(item.text, project.registry().clone()),
            project,
            sought_dialects: None,
            may_mention_more: true,
            chosen: None,
            focus: None,
            may_be_test,
            validated: Vec::new(),
            overruled: Arc::default(),
            outdated: Cancel::default(),
        };
        open.document.set_inputs((**open.project.inputs()).clone());
        open.follow_plan(&plan);
        open
    }

    pub fn is_mlir(&self) -> bool {
        matches!(self.language, Language::Mlir)
    }

    pub fn text(&self) -> String {
        self.document.rope().into()
    }

    pub fn offset(&self, position: Position) -> usize {
        positions::offset(self.document.rope(), position)
    }

    pub fn span(&self, range: Range) -> Span {
        positions::span(self.document.rope(), range)
    }

    pub fn range(&self, span: Span) -> Range {
        positions::range(self.document.rope(), span)
    }

    /// Stops the work on earlier snapshots.
    pub fn outdate(&mut self) {
        std::mem::take(&mut self.outdated).cancel();
        self.validated.clear();
        if let Language::Imported { import, .. } = &mut self.language {
            *import = Arc::default();
        }
    }

    /// Answers false if the range makes no sense. The new text is kept even then.
    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent) -> bool {
        let (old, new, is_sound) = match change.range {
            Some(Range { start, end }) => {
                let first = self.offset(start);
                let is_sound =
                    start <= end && start.line as usize <= self.document.rope().len_lines();
                (first..self.offset(end).max(first), change.text.as_str(), is_sound)
            }
            None => {
                let (old, new) = difference(&self.text(), &change.text);
                (old, &change.text[new], true)
            }
        };
        self.document.edit(old.clone(), new);
        self.focus = Some(old.start);
        self.notice(old.start..old.start + new.len());
        is_sound
    }

    /// Looks at the lines that hold bytes that were just written.
    fn notice(&mut self, written: std::ops::Range<usize>) {
        let rope = self.document.rope();
        let line_start = |offset: usize, below: usize| {
            rope.line_to_byte(rope.byte_to_line(offset.min(rope.len_bytes())) + below)
        };
        let lines = line_start(written.start, 0)..line_start(written.end, 1);
        let near = written.start.saturating_sub(SEARCHED_BYTES)..written.end + SEARCHED_BYTES;
        let text = self.document.text(lines.start.max(near.start)..lines.end.min(near.end));
        self.may_be_test |= has_test_mark(&text);
        let is_sought = |sought: &Arc<BTreeSet<String>>| {
            text.len() == lines.len() && tools::mentioned_dialects(&text).is_subset(sought)
        };
        self.may_mention_more |= !self.sought_dialects.as_ref().is_some_and(is_sought);
    }

    /// The document keeps its dialects until [`Self::load_dialects`] has found the new ones.
    pub fn set_project(&mut self, project: Project) {
        self.document.set_inputs((**project.inputs()).clone());
        (self.project, self.sought_dialects, self.may_mention_more) = (project, None, true);
    }

    /// Loads the dialects that the text mentions. That may take seconds. Tells whether it had to look.
    pub fn load_dialects(&mut self, cancel: &Cancel) -> bool {
        if !std::mem::take(&mut self.may_mention_more) {
            return false;
        }
        let names = tools::mentioned_dialects(&self.text());
        if self.sought_dialects.as_deref() == Some(&names) {
            return true;
        }
        self.project = self.project.with_dialects(&names, cancel);
        self.sought_dialects = Some(names.into());
        self.document.set_registry(self.project.registry().clone());
        self.document.refresh(cancel);
        true
    }

    pub fn plan(&self, requested: Option<&str>) -> Plan {
        let text = if self.may_be_test { self.text() } else { String::new() };
        self.project.plan(&text, requested.or(self.chosen.as_deref()))
    }

    /// Gives the document the plan's pipeline, and tells whether it had another.
    pub fn follow_plan(&mut self, plan: &Plan) -> bool {
        let pipeline = plan.native_pipeline();
        let spelled = |pipeline: &Pipeline| format!("{pipeline:#}");
        let differs = pipeline.as_ref().map(spelled) != self.document.pipeline().map(spelled);
        self.document.set_pipeline(pipeline);
        differs
    }

    /// What the importing translation makes of the text.
    pub fn import(&self) -> Option<&Parsed> {
        let Language::Imported { translation, import } = &self.language else { return None };
        import.get_or_init(|| translation.import(&self.text(), self.document.registry())).as_ref()
    }
}

fn has_test_mark(text: &str) -> bool {
    TEST_MARKS.iter().any(|mark| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some())
}

/// The bytes of each text between their common start and their common end.
fn difference(old: &str, new: &str) -> (std::ops::Range<usize>, std::ops::Range<usize>) {
    let start =
        old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    let tail = old[start..]
        .bytes()
        .rev()
        .zip(new[start..].bytes().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let tail = old.len() - old.ceil_char_boundary(old.len() - tail);
    (start..old.len() - tail, start..new.len() - tail)
}
