//! What applies to a document because of where it lies: settings, dialects, and files that passes read.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use ir::{Diagnostic, Input, Inputs, Registry};

use crate::cache::Cache;
use crate::dialects::Loaded;
use crate::settings::FileSettings;
use crate::tool::Run;
use crate::user::UserSettings;

/// The files that are taken from a folder.
pub const EXTENSIONS: [&str; 4] = ["mlir", "cir", "ttir", "ttgir"];

pub fn is_mlir_file(path: &Path) -> bool {
    path.extension().is_some_and(|end| EXTENSIONS.iter().any(|known| end == *known))
}

/// What all documents share: the built-in dialects and passes, and the results of child processes.
pub struct Workspace {
    registry: Arc<Registry>,
    runs: Arc<Cache<Run>>,
    /// The inputs in use, so that each is parsed once for as long as its text stays the same.
    inputs: Mutex<Vec<Weak<Input>>>,
    loaded: Arc<Loaded>,
}

/// The surroundings of one document, as they were on disk when it was made. Cheap to clone.
#[derive(Clone)]
pub struct Project {
    /// Absolute.
    pub(crate) path: Option<Arc<Path>>,
    pub(crate) user: Arc<UserSettings>,
    pub(crate) file: Arc<FileSettings>,
    pub(crate) runs: Arc<Cache<Run>>,
    registry: Arc<Registry>,
    inputs: Arc<Inputs>,
    pub(crate) loaded: Arc<Loaded>,
    dialect_files: Arc<[PathBuf]>,
    dialect_problems: Arc<[Problems]>,
}

/// The diagnostics of a file that a project reads.
#[derive(Clone, Debug)]
pub struct Problems {
    pub path: PathBuf,
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Workspace {
    pub fn new(registry: Arc<Registry>) -> Workspace {
        Workspace {
            loaded: Arc::new(Loaded::new(registry.clone())),
            registry,
            runs: Arc::default(),
            inputs: Mutex::default(),
        }
    }

    /// Reads the settings for the document at `path`. One without a path takes those of `user.root`.
    pub fn project(&self, path: Option<&Path>, user: &UserSettings) -> Project {
        let path = path.map(normalized);
        let folder = path
            .as_deref()
            .and_then(Path::parent)
            .map(Path::to_path_buf)
            .or(user.root.as_deref().map(normalized));
        let file = folder.as_deref().and_then(|folder| FileSettings::find(folder, &self.registry));
        let mut project = Project {
            path: path.map(Arc::from),
            user: Arc::new(user.clone()),
            file: Arc::new(file.unwrap_or_default()),
            runs: self.runs.clone(),
            registry: self.registry.clone(),
            inputs: Arc::default(),
            loaded: self.loaded.clone(),
            dialect_files: Arc::default(),
            dialect_problems: Arc::default(),
        };
        let inputs = project.read_inputs().into_iter();
        project.inputs = Arc::new(inputs.map(|(key, input)| (key, self.shared(input))).collect());
        project
    }

    fn shared(&self, input: Arc<Input>) -> Arc<Input> {
        let mut in_use = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|known| known.strong_count() > 0);
        let is_same = |known: &Arc<Input>| known.path == input.path && known.text == input.text;
        in_use.iter().filter_map(Weak::upgrade).find(is_same).unwrap_or_else(|| {
            in_use.push(Arc::downgrade(&input));
            input
        })
    }

    /// The mistakes in the text of a settings file.
    pub fn settings_diagnostics(&self, path: &Path, text: &str) -> Vec<Diagnostic> {
        FileSettings::parse(path, text, &self.registry).mistakes
    }
}

/// Absolute, and with no `..`, so that its ancestors are the folders above it.
fn normalized(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_path_buf());
    match absolute.components().any(|part| part == std::path::Component::ParentDir) {
        true => absolute.canonicalize().unwrap_or(absolute),
        false => absolute,
    }
}

impl Project {
    /// The dialects and passes for the document.
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// The TableGen files behind [`Project::with_dialects`]. When one changes, call that again.
    pub fn dialect_files(&self) -> &[PathBuf] {
        &self.dialect_files
    }

    pub(crate) fn with_loaded(
        &self,
        registry: Arc<Registry>,
        files: Vec<PathBuf>,
        problems: Vec<Problems>,
    ) -> Project {
        Project {
            registry,
            dialect_files: files.into(),
            dialect_problems: problems.into(),
            ..self.clone()
        }
    }

    /// The files that passes and advisors read, such as a model.
    pub fn inputs(&self) -> &Arc<Inputs> {
        &self.inputs
    }

    /// What is wrong with the settings file, and with the inputs of the dialects that `text` uses.
    pub fn problems(&self, text: &str) -> Vec<Problems> {
        let of = |path: &Path, text: &str, diagnostics: Vec<Diagnostic>| {
            (!diagnostics.is_empty()).then(|| Problems {
                path: path.into(),
                text: text.into(),
                diagnostics,
            })
        };
        let used = self.registry.inputs.iter().filter(|info| {
            self.inputs.contains_key(info.key) && text.contains(&format!("{}.", info.dialect))
        });
        let of_inputs = used.filter_map(|info| {
            let input = self.inputs.get(info.key)?;
            of(&input.path, &input.text, (info.check)(input))
        });
        let (in_settings, elsewhere): (Vec<_>, Vec<_>) =
            self.dialect_problems.iter().cloned().partition(|it| it.path == self.file.path);
        let mistakes = self
            .file
            .mistakes
            .iter()
            .cloned()
            .chain(in_settings.into_iter().flat_map(|it| it.diagnostics));
        of(&self.file.path, &self.file.text, mistakes.collect())
            .into_iter()
            .chain(elsewhere)
            .chain(of_inputs)
            .collect()
    }

    /// The document's folder.
    pub(crate) fn folder(&self) -> &Path {
        self.path
            .as_deref()
            .and_then(Path::parent)
            .or(self.user.root.as_deref())
            .unwrap_or(Path::new("."))
    }

    fn read_inputs(&self) -> Inputs {
        let read = |info: &ir::advice::InputInfo| {
            let beside = || self.path.as_deref().map(|path| path.with_file_name(info.default_file));
            let path = self
                .file
                .inputs
                .get(info.key)
                .cloned()
                .or_else(beside)
                .filter(|path| path.is_file())?;
            let bytes = ir_driver::input::read_bytes(&path).ok()?;
            Some((info.key.into(), Input::decode(path, bytes)))
        };
        self.registry.inputs.iter().filter_map(read).collect()
    }
}
