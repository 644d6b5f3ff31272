//! Loads dialects from TableGen files: those that the settings name, those of the user's CMake build,
//! and those of an installed MLIR, in that order of preference.

mod discover;
mod mentions;
mod store;
mod tablegen;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use dialects_tablegen::Dialects;
use ir::{Cancel, Diagnostic, Dialect, Place, Registry, Severity, Span};

use crate::cache::key;
use crate::programs::{Program, Unavailable};
use crate::project::{Problems, Project};
use discover::Catalogue;
pub use mentions::mentioned_dialects;
use tablegen::Fault;

/// A TableGen file, and where its includes are found.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Source {
    file: PathBuf,
    includes: Vec<PathBuf>,
}

/// Loaded dialects are never freed, so each version, and each set of them, is made once.
pub(crate) struct Loaded {
    built_in: Arc<Registry>,
    dialects: Mutex<BTreeMap<u128, Vec<&'static Dialect>>>,
    registries: Mutex<BTreeMap<Vec<usize>, Arc<Registry>>>,
}

impl Loaded {
    pub fn new(built_in: Arc<Registry>) -> Loaded {
        Loaded { built_in, dialects: Mutex::default(), registries: Mutex::default() }
    }

    fn dialects(&self, declarations: &Dialects) -> Vec<&'static Dialect> {
        let mut known = self.dialects.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry(key(declarations))
            .or_insert_with(|| dialects_tablegen::load(declarations, &self.built_in))
            .clone()
    }

    fn registry(&self, dialects: &[&'static Dialect]) -> Arc<Registry> {
        let identity = dialects.iter().map(|&dialect| std::ptr::from_ref(dialect).addr()).collect();
        let mut known = self.registries.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || {
            let mut registry = Registry::clone(&self.built_in);
            dialects.iter().for_each(|dialect| registry.add_dialect(dialect));
            Arc::new(registry)
        };
        if dialects.is_empty() {
            self.built_in.clone()
        } else {
            known.entry(identity).or_insert_with(make).clone()
        }
    }
}

struct Loader<'a> {
    project: &'a Project,
    cancel: &'a Cancel,
    program: Result<Program, String>,
    /// The include folder of the MLIR that `program` belongs to.
    installed: Option<PathBuf>,
    dialects: Vec<&'static Dialect>,
    files: BTreeSet<PathBuf>,
    problems: Vec<Problems>,
}

impl Project {
    /// The project with the dialects of its settings, and those that `names` asks for and that can be
    /// found. It may run `llvm-tblgen` for seconds, so keep it off the typing path. While no file has
    /// changed, the same names give the same registry.
    pub fn with_dialects(&self, names: &BTreeSet<String>, cancel: &Cancel) -> Project {
        let mut wanted: Vec<&String> =
            names.iter().filter(|name| self.loaded.built_in.dialect(name).is_none()).collect();
        if wanted.is_empty() && self.file.dialects.is_empty() {
            return self.with_loaded(self.loaded.built_in.clone(), Vec::new(), Vec::new());
        }
        let program = self.tablegen();
        let installed = discover::installed_includes(program.as_ref().ok());
        let (dialects, files, problems) = Default::default();
        let mut loader =
            Loader { project: self, cancel, program, installed, dialects, files, problems };
        loader.load_configured();
        let finders: [fn(&Loader<'_>) -> Option<Catalogue>; 2] = [
            |it| Catalogue::of_build(it.project.folder()),
            |it| it.installed.as_deref().map(Catalogue::installed),
        ];
        for find in finders {
            wanted.retain(|name| loader.dialects.iter().all(|dialect| dialect.name != **name));
            if let Some(catalogue) = (!wanted.is_empty()).then(|| find(&loader)).flatten() {
                wanted.iter().for_each(|name| loader.load_found(&catalogue, name));
            }
        }
        self.with_loaded(
            self.loaded.registry(&loader.dialects),
            loader.files.into_iter().collect(),
            loader.problems,
        )
    }

    fn tablegen(&self) -> Result<Program, String> {
        const NAME: &str = "llvm-tblgen";
        let found =
            || Program::newest_version(NAME).or_else(|| Program::locate(NAME, Path::new("")).ok());
        match self.tool_named(NAME) {
            Some(Ok(program)) => Ok(program),
            Some(Err(Unavailable::Broken(reason))) => Err(reason),
            Some(Err(Unavailable::Unset(reason))) => found().ok_or(reason),
            None => found().ok_or_else(|| {
                format!("{NAME} is not on PATH; install LLVM, or set it in [tools]")
            }),
        }
    }
}

impl Loader<'_> {
    fn read(&mut self, source: &Source) -> Result<Dialects, Fault> {
        let program = self.program.as_ref().map_err(|reason| Fault::new(reason.clone()))?;
        let mut source = source.clone();
        source.includes.extend(source.file.parent().map(Path::to_path_buf));
        source.includes.extend(self.installed.clone());
        self.files.insert(source.file.clone());
        let outcome =
            store::cached(program, &source, || tablegen::read(program, &source, self.cancel));
        let (dialects, files) =
            outcome.inspect_err(|fault| self.files.extend(fault.file().map(Path::to_path_buf)))?;
        self.files.extend(files);
        Ok(dialects)
    }

    fn load_configured(&mut self) {
        let settings = self.project.file.clone();
        let (mut all, mut diagnostics) = (Dialects::new(), Vec::<Diagnostic>::new());
        for dialect in &settings.dialects {
            let source =
                Source { file: dialect.tablegen.clone(), includes: dialect.include.clone() };
            let outcome = self.read(&source).and_then(|read| match read.is_empty() {
                true => Err(Fault::new("it defines no dialect".into())),
                false => Ok(read),
            });
            match outcome {
                Ok(read) => merge(&mut all, &read),
                Err(_) if self.program.is_err() && !diagnostics.is_empty() => {}
                Err(fault) => {
                    diagnostics.push(fault.diagnostic(Severity::Error, dialect.span, &source.file))
                }
            }
        }
        if !diagnostics.is_empty() {
            self.problems.push(Problems {
                path: settings.path.clone(),
                text: settings.text.clone(),
                diagnostics,
            });
            // The file that failed may hold further ops.
            all.values_mut().for_each(|dialect| dialect.is_extensible = true);
        }
        self.dialects = self.project.loaded.dialects(&all);
    }

    fn load_found(&mut self, catalogue: &Catalogue, name: &str) {
        let (mut all, mut is_whole) = (Dialects::new(), true);
        for source in catalogue.sources_of(name) {
            match self.read(source) {
                Ok(read) => merge(&mut all, &read),
                Err(_) if catalogue.is_installed || !is_whole => is_whole = false,
                Err(fault) => {
                    is_whole = false;
                    let text = ir_driver::input::read(&source.file).unwrap_or_default();
                    let diagnostics =
                        vec![fault.diagnostic(Severity::Warning, Span::default(), &source.file)];
                    self.problems.push(Problems { path: source.file.clone(), text, diagnostics });
                }
            }
        }
        // Other dialects only lend their types here; each gets its own search when it is wanted.
        for (other, declarations) in &mut all {
            declarations.is_extensible |= !is_whole;
            declarations.items.retain(|key, _| other == name || !key.starts_with("op "));
        }
        self.dialects.extend(self.project.loaded.dialects(&all));
    }
}

fn merge(all: &mut Dialects, more: &Dialects) {
    more.iter()
        .for_each(|(name, declarations)| all.entry(name.clone()).or_default().merge(declarations));
}

impl Fault {
    fn diagnostic(self, severity: Severity, span: Span, file: &Path) -> Diagnostic {
        let name = file.file_name().unwrap_or_default().display();
        let diagnostic =
            Diagnostic::new(severity, span, format!("cannot load '{name}': {}", self.message));
        *match self.place {
            Some(place @ Place::File { .. }) => {
                diagnostic.help_at(place, "TableGen reports it here")
            }
            _ => diagnostic,
        }
    }
}
