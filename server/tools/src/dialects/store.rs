//! Keeps converted TableGen files on disk. An entry that is stale, damaged or of another format is
//! made again, so the folder may be deleted at any time.

use std::io::Write;
use std::path::{Path, PathBuf};

use dialects_tablegen::Dialects;

use super::Source;
use super::tablegen::Fault;
use crate::cache::key;
use crate::programs::Program;

const FORMAT_VERSION: u32 = 1;

#[derive(serde::Serialize, serde::Deserialize)]
struct Entry {
    files: Vec<PathBuf>,
    dialects: Dialects,
    /// Of the format, both programs, the contents of all files, and the dialects.
    checksum: String,
}

fn folder() -> Option<PathBuf> {
    let set =
        |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = set("XDG_CACHE_HOME")
        .or_else(|| set("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))?;
    Some(base.join("mlir-analyzer").join("dialects"))
}

fn checksum(program: &Program, files: &[PathBuf], dialects: &Dialects) -> String {
    let own = std::env::current_exe()
        .ok()
        .and_then(|path| Program::locate(path.to_str()?, Path::new("")).ok());
    let contents: Vec<Option<Vec<u8>>> =
        files.iter().map(|file| std::fs::read(file).ok()).collect();
    format!("{:x}", key((FORMAT_VERSION, own, program, files, contents, dialects)))
}

fn write(path: &Path, entry: &Entry) -> Option<()> {
    std::fs::create_dir_all(path.parent()?).ok()?;
    let mut draft = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
    draft.write_all(&serde_json::to_vec(entry).ok()?).ok()?;
    draft.persist(path).ok().map(drop)
}

/// What `read` gives, unless a current entry has it.
pub(super) fn cached(
    program: &Program,
    source: &Source,
    read: impl FnOnce() -> Result<(Dialects, Vec<PathBuf>), Fault>,
) -> Result<(Dialects, Vec<PathBuf>), Fault> {
    let path = folder().map(|folder| folder.join(format!("{:x}.json", key(source))));
    let stored = path
        .as_ref()
        .and_then(|path| serde_json::from_slice::<Entry>(&std::fs::read(path).ok()?).ok());
    if let Some(entry) =
        stored.filter(|it| it.checksum == checksum(program, &it.files, &it.dialects))
    {
        return Ok((entry.dialects, entry.files));
    }
    let started = std::time::SystemTime::now();
    let (dialects, files) = read()?;
    let entry = Entry { checksum: checksum(program, &files, &dialects), files, dialects };
    // A file that was saved meanwhile would be recorded with records that are not its own.
    let is_settled = |file: &PathBuf| {
        file.metadata().and_then(|it| it.modified()).is_ok_and(|time| time < started)
    };
    if let Some(path) = path.filter(|_| entry.files.iter().all(is_settled)) {
        write(&path, &entry);
    }
    Ok((entry.dialects, entry.files))
}
