//! Which program a name stands for, and whether it may run.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Project;
use crate::settings::resolve;

/// The tools of MLIR and of the best-known projects built on it. A `RUN:` line may name these
/// without a setting.
const USUAL: [&str; 20] = [
    "mlir-opt",
    "mlir-translate",
    "mlir-transform-opt",
    "mlir-runner",
    "mlir-cpu-runner",
    "circt-opt",
    "circt-translate",
    "firtool",
    "cir-opt",
    "cir-translate",
    "fir-opt",
    "triton-opt",
    "iree-opt",
    "torch-mlir-opt",
    "stablehlo-opt",
    "stablehlo-translate",
    "mlir-hlo-opt",
    "onnx-mlir-opt",
    "heir-opt",
    "polygeist-opt",
];

/// A program file as it is now. A rebuild gives an unequal value, and so refreshes cached results.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub path: PathBuf,
    modified: Option<SystemTime>,
    size: u64,
}

impl Program {
    /// A bare name is looked up on `PATH`; anything else is a path from `folder`.
    pub fn locate(written: &str, folder: &Path) -> Result<Program, String> {
        if written.contains(['/', std::path::MAIN_SEPARATOR]) {
            let path = resolve(folder, written);
            let missing = || format!("the program '{}' does not exist", path.display());
            return Program::at(&path).ok_or_else(missing);
        }
        Program::on_path(written).ok_or_else(|| format!("the program '{written}' is not on PATH"))
    }

    fn at(path: &Path) -> Option<Program> {
        let mut with_suffix = path.as_os_str().to_owned();
        with_suffix.push(std::env::consts::EXE_SUFFIX);
        [path, Path::new(&with_suffix)].into_iter().find_map(|path| {
            let file = path.metadata().ok().filter(|file| file.is_file())?;
            let path = std::path::absolute(path).ok()?;
            Some(Program { path, modified: file.modified().ok(), size: file.len() })
        })
    }

    fn on_path(name: &str) -> Option<Program> {
        search_path().find_map(|folder| Program::at(&folder.join(name)))
    }

    /// The highest `name-N` on `PATH`, as Debian names the tools of LLVM.
    pub fn newest_version(name: &str) -> Option<Program> {
        let files = search_path().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let versions = files.filter_map(|file| {
            let version =
                file.file_name().to_str()?.strip_prefix(name)?.strip_prefix('-')?.parse::<u32>();
            Some((version.ok()?, file.path()))
        });
        Program::at(&versions.min_by_key(|(version, _)| std::cmp::Reverse(*version))?.1)
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// How a command line names it: by its name alone where `PATH` leads to it.
    pub fn spelling(&self) -> String {
        match Program::on_path(&self.name()) {
            Some(found) if found.path == self.path => self.name(),
            _ => self.path.to_string_lossy().into_owned(),
        }
    }
}

/// How a command line names this program.
pub(crate) fn own_spelling() -> String {
    let own = std::env::current_exe().ok().and_then(|path| Program::at(&path));
    own.map_or("mlir-analyzer".into(), |own| own.spelling())
}

/// Relative entries are left out, since they would find programs in the workspace.
fn search_path() -> impl Iterator<Item = PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .collect::<Vec<_>>()
        .into_iter()
}

/// What does the work of a program that a `RUN:` line names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Runner {
    /// This command of our own.
    BuiltIn(&'static str),
    Program(Program),
}

/// Why nothing does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unavailable {
    /// Nothing is set, or it is not trusted. That is no error.
    Unset(String),
    /// What is set does not exist.
    Broken(String),
}

/// The command of ours that is like the program `name`.
pub(crate) fn counterpart(name: &str) -> Option<&'static str> {
    let name = name.rsplit('/').next().unwrap_or(name);
    let name = name.trim_end_matches(|char: char| char.is_ascii_digit()).trim_end_matches('-');
    ["opt", "translate"].into_iter().find(|command| name.ends_with(command) && name != *command)
}

fn is_usual(name: &str) -> bool {
    let unversioned = name.rsplit_once('-').filter(|(_, version)| version.parse::<u32>().is_ok());
    USUAL.contains(&unversioned.map_or(name, |(name, _)| name))
}

impl Project {
    /// The program that is set to run passes where no `RUN:` line names one.
    pub(crate) fn default_tool(&self) -> Option<Result<Program, Unavailable>> {
        let user = &self.user;
        let from_user = Some(user.tool.as_str()).filter(|tool| !tool.is_empty());
        self.requested_tool().or_else(|| self.configured(self.file.tool.as_deref(), from_user))
    }

    /// The program that a setting gives for `name`.
    pub(crate) fn tool_named(&self, name: &str) -> Option<Result<Program, Unavailable>> {
        let keys = [name, name.trim_start_matches('%')];
        let [from_file, from_user] = [&self.file.tools, &self.user.tools]
            .map(|tools| keys.iter().find_map(|key| tools.get(*key)).map(String::as_str));
        self.configured(from_file, from_user)
    }

    fn requested_tool(&self) -> Option<Result<Program, Unavailable>> {
        let written = self.user.requested_tool.as_ref()?;
        Some(Program::locate(written, Path::new("")).map_err(Unavailable::Broken))
    }

    fn configured(
        &self,
        from_file: Option<&str>,
        from_user: Option<&str>,
    ) -> Option<Result<Program, Unavailable>> {
        let user_folder = self.user.root.as_deref().unwrap_or(self.folder());
        let from_file = from_file.map(|written| (written, self.file.folder()));
        let (written, folder) = from_file.or(from_user.map(|written| (written, user_folder)))?;
        Some(match self.user.trusted {
            true => Program::locate(written, folder).map_err(Unavailable::Broken),
            false => {
                Err(Unavailable::Unset(format!("'{written}' runs only in a trusted workspace")))
            }
        })
    }

    /// In order: `--tool`, a setting, a usual tool on `PATH`, our own passes if `lacking` finds that
    /// they have all that the line asks for, and a usual tool with a version in its name.
    pub(crate) fn runner(
        &self,
        name: &str,
        lacking: impl Fn(&'static str) -> Option<String>,
    ) -> Result<Runner, Unavailable> {
        let is_opt = counterpart(name) == Some("opt");
        let set = (self.requested_tool().filter(|_| is_opt))
            .or_else(|| self.tool_named(name))
            .or_else(|| self.default_tool().filter(|_| is_opt));
        let may_search = self.user.trusted && is_usual(name);
        let advice = match set {
            Some(Err(Unavailable::Unset(reason))) => reason,
            Some(found) => return found.map(Runner::Program),
            None if is_usual(name) && !may_search => {
                format!("'{name}' runs only in a trusted workspace")
            }
            None => format!("set '{name}' under [tools] in {}", crate::SETTINGS_FILE),
        };
        if let Some(program) = may_search.then(|| Program::on_path(name)).flatten() {
            return Ok(Runner::Program(program));
        }
        let reason = match counterpart(name).map(|command| (command, lacking(command))) {
            Some((command, None)) => return Ok(Runner::BuiltIn(command)),
            Some((_, Some(lack))) => format!("{lack}; {advice}"),
            None => advice,
        };
        let versioned = may_search.then(|| Program::newest_version(name)).flatten();
        versioned.map(Runner::Program).ok_or(Unavailable::Unset(reason))
    }
}
