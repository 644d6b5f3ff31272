//! `fmt`: indents files in place. Each keeps its encoding, and is replaced whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use ir_driver::terminal::wants_colour;
use ir_driver::{FAILURE, input};

use crate::arguments::Fmt;
use crate::diff::{self, BOLD, Palette};
use crate::documents::{self, Refusal};

pub fn run(arguments: &Fmt) -> Result<u8, Refusal> {
    let status_of = |path: &Path| {
        format_file(path, arguments.check)
            .unwrap_or_else(|reason| Refusal::of_file(path, reason).report())
    };
    Ok(documents::files(&arguments.paths)?.iter().map(|path| status_of(path)).max().unwrap_or(0))
}

fn format_file(path: &Path, only_checks: bool) -> Result<u8, String> {
    let bytes = input::read_bytes(path)?;
    let start: Vec<u8> = bytes.iter().copied().take(3).collect();
    let old = input::decode(bytes)?;
    let new = analysis::ide::format(&old);
    if only_checks && new != old {
        let palette = Palette(wants_colour(&io::stdout()));
        let mut shown = palette.paint(BOLD, &documents::name_of(path)) + "\n";
        diff::write(&old, &new, palette, &mut shown);
        ir_driver::write_stdout(&shown);
        return Ok(FAILURE);
    }
    let written = match (only_checks, documents::is_stdin(path)) {
        (false, true) => {
            io::stdout().write_all(&encode(&new, &start)).and_then(|()| io::stdout().flush())
        }
        (false, false) if new != old => replace(path, &encode(&new, &start)),
        _ => Ok(()),
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the result: {error}"))
        }
        _ => Ok(0),
    }
}

/// In the encoding of a file that began with `start`.
fn encode(text: &str, start: &[u8]) -> Vec<u8> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(bytes).collect()
    };
    match start {
        [0xFF, 0xFE, ..] => utf16(u16::to_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::to_be_bytes),
        [0xEF, 0xBB, 0xBF] => [start, text.as_bytes()].concat(),
        _ => text.into(),
    }
}

/// Replaces the file that `path` leads to, and keeps its permissions.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|error| error.error)
}
