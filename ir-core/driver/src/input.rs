//! Reads text files as people save them, and says what is wrong with those that are not text.

use std::io::Read;
use std::path::Path;

use ir::limits::FILE_BYTES;

/// What diagnostics call standard input.
pub const STDIN_NAME: &str = "<stdin>";

/// The text of a file, or of standard input for `-`, without a byte order mark.
pub fn read(path: &Path) -> Result<String, String> {
    let text = decode(read_bytes(path)?)?;
    // Lines that end in a bare carriage return; the offsets stay the same.
    Ok(if !text.contains('\n') && text.contains('\r') { text.replace('\r', "\n") } else { text })
}

/// The bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let too_large = || format!("the file is larger than the limit of {} GiB", FILE_BYTES >> 30);
    let failed = |error: std::io::Error| format!("cannot read the file: {error}");
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin().lock())
    } else {
        let file = std::fs::File::open(path).map_err(failed)?;
        match file.metadata().map_err(failed)?.len() {
            size if size > FILE_BYTES as u64 => return Err(too_large()),
            size => bytes.reserve_exact(size as usize + 1),
        }
        Box::new(file)
    };
    source.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// UTF-8, or UTF-16 with a byte order mark, which is what Windows PowerShell's `>` writes.
pub fn decode(mut bytes: Vec<u8>) -> Result<String, String> {
    let utf16 = |pairs: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = pairs.as_chunks();
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>();
        text.ok().filter(|_| rest.is_empty()).ok_or("the file is not valid UTF-16".to_string())
    };
    match bytes.as_slice() {
        [b'M', b'L', 0xEF, b'R', ..] => {
            return Err(
                "this is MLIR bytecode; convert it to text with `mlir-opt FILE -o FILE.mlir`"
                    .into(),
            );
        }
        [b'B', b'C', 0xC0, 0xDE, ..] => {
            return Err("this is LLVM bitcode; convert it to text with `llvm-dis FILE`".into());
        }
        [0xFF, 0xFE, rest @ ..] => return utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).map_err(|error| {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        format!(
            "the file is not UTF-8: line {line} holds the byte {:#04x}; save it as UTF-8",
            rest[0]
        )
    })
}
