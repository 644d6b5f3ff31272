//! The symbols of the workspace's files, which are read only when the user searches for one.

use crate::types::Range;
use crate::{lock, positions};
use analysis::ide::{self, Item};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

/// A search looks at no more files and folders than this, the shallow ones first.
const MAX_ENTRIES: usize = 200_000;
const MAX_FILE_BYTES: u64 = 16 << 20;

pub(crate) struct File {
    pub path: PathBuf,
    modified: Option<SystemTime>,
    /// Each with the range of its name.
    pub items: Vec<(Item, Range)>,
}

/// Remembers each file until it changes.
#[derive(Default)]
pub(crate) struct FilesOnDisk(Mutex<HashMap<PathBuf, Arc<File>>>);

impl FilesOnDisk {
    /// Sorted by path. Hidden folders, and links, are not followed.
    pub fn below(&self, root: &Path) -> Vec<Arc<File>> {
        let mut known = lock(&self.0);
        let (mut folders, mut files, mut seen) =
            (std::collections::VecDeque::from([root.to_owned()]), Vec::new(), 0);
        while let Some(folder) = folders.pop_front() {
            for entry in folder.read_dir().into_iter().flatten().flatten().take(MAX_ENTRIES - seen)
            {
                seen += 1;
                let path = entry.path();
                match entry.file_type() {
                    _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                    Ok(kind) if kind.is_dir() => folders.push_back(path),
                    Ok(kind) if kind.is_file() && tools::is_mlir_file(&path) => {
                        files.extend(read(known.get(&path), path))
                    }
                    _ => {}
                }
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        *known = files.iter().map(|file| (file.path.clone(), file.clone())).collect();
        files
    }
}

fn read(known: Option<&Arc<File>>, path: PathBuf) -> Option<Arc<File>> {
    let modified = path.metadata().ok().filter(|it| it.len() <= MAX_FILE_BYTES)?.modified().ok();
    if let Some(known) = known.filter(|known| known.modified == modified) {
        return Some(known.clone());
    }
    let text = ir_driver::input::read(&path).ok()?;
    let rope = text.as_str().into();
    let items = ide::evident_symbols(&text)
        .into_iter()
        .map(|item| (positions::range(&rope, item.name_span), item));
    Some(Arc::new(File {
        path,
        modified,
        items: items.map(|(range, item)| (item, range)).collect(),
    }))
}
