//! A document that the client has open.

use crate::positions;
use crate::types::{Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, Url};
use analysis::Document;
use ir::parse::Parsed;
use ir::pass::Pipeline;
use ir::registry::Direction;
use ir::{Cancel, Diagnostic, Registry, Span};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use tools::{Plan, Project};

const EXPECTATION: &str = "expected-";

#[derive(Clone)]
pub(crate) enum Language {
    Mlir,
    /// `mlir-analyzer.toml`.
    Settings,
    /// What a translation reads, such as LLVM IR, with its import once that is known.
    Imported {
        translation: &'static str,
        read: fn(&[u8], &Registry) -> Parsed,
        import: Arc<OnceLock<Parsed>>,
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
    /// The pipeline that the user picked.
    pub chosen: Option<String>,
    /// An offset in the function in view.
    pub focus: Option<usize>,
    pub may_have_expectations: bool,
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
        let imported = project.registry().translations.iter().find_map(|translation| {
            match translation.direction {
                Direction::Import { extension, read }
                    if name.rsplit_once('.')?.1 == extension.trim_start_matches('.') =>
                {
                    Some(Language::Imported {
                        translation: translation.name,
                        read,
                        import: Arc::default(),
                    })
                }
                _ => None,
            }
        });
        let language = imported.unwrap_or(if name == tools::SETTINGS_FILE {
            Language::Settings
        } else {
            Language::Mlir
        });
        let (plan, may_have_expectations) = (
            project.plan(&item.text, None),
            memchr::memmem::find(item.text.as_bytes(), EXPECTATION.as_bytes()).is_some(),
        );
        let mut open = Open {
            uri: item.uri,
            version: item.version,
            language,
            document: Document::new(item.text, project.registry().clone()),
            project,
            sought_dialects: None,
            chosen: None,
            focus: None,
            may_have_expectations,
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
        let around =
            old.start.saturating_sub(EXPECTATION.len())..old.start + new.len() + EXPECTATION.len();
        self.may_have_expectations =
            self.may_have_expectations || self.document.text(around).contains(EXPECTATION);
        is_sound
    }

    /// The document keeps its dialects until [`Self::load_dialects`] has found the new ones.
    pub fn set_project(&mut self, project: Project) {
        self.document.set_inputs((**project.inputs()).clone());
        (self.project, self.sought_dialects) = (project, None);
    }

    /// Loads the dialects that `text`, this snapshot's, mentions. That may take seconds. Tells whether
    /// anything had to be looked for.
    pub fn load_dialects(&mut self, text: &str, cancel: &Cancel) -> bool {
        let names = tools::mentioned_dialects(text);
        if self.sought_dialects.as_deref() == Some(&names) {
            return false;
        }
        self.project = self.project.with_dialects(&names, cancel);
        self.sought_dialects = Some(names.into());
        self.document.set_registry(self.project.registry().clone());
        self.document.refresh(cancel);
        true
    }

    /// `text` is this snapshot's.
    pub fn plan(&self, text: &str, requested: Option<&str>) -> Plan {
        self.project.plan(text, requested.or(self.chosen.as_deref()))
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
        let Language::Imported { read, import, .. } = &self.language else { return None };
        Some(import.get_or_init(|| read(self.text().as_bytes(), self.document.registry())))
    }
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
