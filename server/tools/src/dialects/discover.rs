//! Finds the TableGen files of a dialect that no setting names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Source;
use crate::programs::Program;

const BUILD_FILE: &str = "tablegen_compile_commands.yml";
const MAX_FOLDER_DEPTH: usize = 5;

/// The files that a build gives to TableGen, and the text of all `.td` files beside them.
pub(super) struct Catalogue {
    sources: Vec<Source>,
    texts: BTreeMap<PathBuf, String>,
    pub is_installed: bool,
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn is_tablegen(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "td")
}

/// The include folder of the installation that `program` lies in, if MLIR's dialects are there.
pub(super) fn installed_includes(program: Option<&Program>) -> Option<PathBuf> {
    let folder = program?.path.canonicalize().ok()?.parent()?.parent()?.join("include");
    folder.join("mlir/IR/OpBase.td").is_file().then_some(folder)
}

/// CMake writes each value on one line, in double quotes, with nothing escaped.
fn build_sources(text: &str) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    for (key, value) in text.lines().filter_map(|line| line.split_once(':')) {
        let value = value.trim().trim_matches('"');
        match (key.trim(), sources.last_mut()) {
            ("filepath", _) => sources.push(Source { file: value.into(), includes: Vec::new() }),
            ("includes", Some(last)) => {
                last.includes =
                    value.split(';').filter(|it| !it.is_empty()).map(PathBuf::from).collect()
            }
            _ => {}
        }
    }
    sources.retain(|source| source.file.is_absolute());
    sources.sort();
    sources.dedup_by(|a, b| a.file == b.file);
    sources
}

fn collect_tablegen_files(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    for path in entries(folder) {
        if is_tablegen(&path) {
            files.push(path);
        } else if path.extension().is_none() && depth < MAX_FOLDER_DEPTH {
            collect_tablegen_files(&path, depth + 1, files);
        }
    }
}

/// Whether the text has `let name = "<dialect>"` in a record of the class `Dialect`.
fn defines(text: &str, dialect: &str) -> bool {
    let quoted = format!("\"{dialect}\"");
    memchr::memmem::find_iter(text.as_bytes(), &quoted).any(|at| {
        let setting = text[..at]
            .trim_end()
            .strip_suffix('=')
            .map(str::trim_end)
            .and_then(|it| it.strip_suffix(" name"));
        let header = setting.and_then(|it| it.rsplit_once("def ")?.1.split('{').next());
        header.is_some_and(|header| header.contains("Dialect"))
    })
}

impl Catalogue {
    fn new(sources: Vec<Source>, files: Vec<PathBuf>, is_installed: bool) -> Catalogue {
        let read = |file: PathBuf| {
            Some((file.clone(), String::from_utf8_lossy(&std::fs::read(file).ok()?).into_owned()))
        };
        Catalogue { sources, texts: files.into_iter().filter_map(read).collect(), is_installed }
    }

    /// From the nearest folder above the document that is a build folder, or holds one named `build*`.
    pub fn of_build(folder: &Path) -> Option<Catalogue> {
        let is_build = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().contains("build"))
        };
        let builds = folder.ancestors().flat_map(|it| {
            std::iter::once(it.to_path_buf()).chain(entries(it).into_iter().filter(is_build))
        });
        let text = builds
            .filter_map(|build| ir_driver::input::read(&build.join(BUILD_FILE)).ok())
            .next()?;
        let sources = build_sources(&text);
        let mut folders: Vec<&Path> =
            sources.iter().filter_map(|source| source.file.parent()).collect();
        folders.sort();
        folders.dedup();
        let files =
            folders.into_iter().flat_map(entries).filter(|path| is_tablegen(path)).collect();
        Some(Catalogue::new(sources, files, false))
    }

    /// A file that the build gave to TableGen for its ops has a generated header beside it.
    pub fn installed(includes: &Path) -> Catalogue {
        let mut files = Vec::new();
        collect_tablegen_files(&includes.join("mlir/Dialect"), 0, &mut files);
        let generated = files.iter().filter(|file| file.with_extension("h.inc").is_file());
        let sources =
            generated.map(|file| Source { file: file.clone(), includes: Vec::new() }).collect();
        Catalogue::new(sources, files, true)
    }

    /// The sources that define the dialect or include its definition, in the folder of that definition.
    pub fn sources_of(&self, dialect: &str) -> Vec<&Source> {
        let mut related: Vec<&PathBuf> = self
            .texts
            .iter()
            .filter(|(_, text)| defines(text, dialect))
            .map(|(file, _)| file)
            .collect();
        let mut next = 0;
        while let Some(&file) = related.get(next) {
            let name = file.file_name().unwrap_or_default().display();
            let spellings = [format!("/{name}\""), format!("\"{name}\"")];
            for (other, text) in
                self.texts.iter().filter(|(other, _)| other.parent() == file.parent())
            {
                if spellings.iter().any(|it| text.contains(it)) && !related.contains(&other) {
                    related.push(other);
                }
            }
            next += 1;
        }
        self.sources.iter().filter(|source| related.contains(&&source.file)).collect()
    }
}
