//! The children and temporary folders that exist, so that none outlives the program.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::system;

/// What `end_children` has to clean up.
pub(super) struct Live {
    pub children: BTreeSet<u32>,
    folders: BTreeSet<PathBuf>,
    pub ended: bool,
}

pub(super) fn live() -> MutexGuard<'static, Live> {
    static LIVE: Mutex<Live> =
        Mutex::new(Live { children: BTreeSet::new(), folders: BTreeSet::new(), ended: false });
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child process, removes their temporary folders, and starts no more. For use at exit.
pub fn end_children() {
    let mut live = live();
    live.ended = true;
    live.children.iter().copied().for_each(system::kill_group);
    for folder in &live.folders {
        let _ = std::fs::remove_dir_all(folder);
    }
}

/// Makes an interrupt, a hang-up or a request to terminate call [`end_children`] before it takes effect.
pub fn end_children_on_signal() {
    system::before_termination(end_children);
}

/// A temporary folder, removed on drop or by [`end_children`].
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> io::Result<Folder> {
        let mut live = live();
        if live.ended {
            return Err(io::Error::other("the server is exiting"));
        }
        let folder = tempfile::Builder::new().prefix("mlir-analyzer-").tempdir()?;
        live.folders.insert(folder.path().to_path_buf());
        Ok(Folder(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(self.path());
        live().folders.remove(self.path());
    }
}
