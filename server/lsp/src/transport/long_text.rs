//! Decodes the `"text"` of a long message while it arrives. `serde_json` would start at its end and copy it
//! twice, which for a large file takes a fifth of the time until its first diagnostics.

use serde_json::Value;
use std::io::{Read, Take};
use wide::u8x64;

/// A shorter message is left alone, and a longer one is read in pieces of this size.
pub(super) const PIECE_BYTES: usize = 64 << 10;
/// The key is looked for only among the short fields at the start.
const HEAD_BYTES: usize = 4 << 10;
/// The header may promise more than comes.
const MAX_RESERVED_BYTES: u64 = 64 << 20;
/// That of a surrogate pair.
const LONGEST_ESCAPE: usize = 12;
const STAND_IN: &str = "mlir-analyzer: the long text";

pub(super) struct LongText(String);

impl LongText {
    /// Completes the message that its envelope decodes to.
    pub fn put_into(self, mut message: Value) -> Value {
        let mut parts = vec![&mut message];
        while let Some(part) = parts.pop() {
            match part {
                Value::String(text) if text == STAND_IN => {
                    *text = self.0;
                    break;
                }
                Value::Array(items) => parts.extend(items),
                Value::Object(fields) => parts.extend(fields.values_mut()),
                _ => {}
            }
        }
        message
    }
}

/// Where the string after the first `text":` starts. In valid JSON that quote can only end a key.
fn text_start(piece: &[u8]) -> Option<usize> {
    const KEY: &[u8] = b"\"text\":";
    let after = memchr::memmem::find(&piece[..HEAD_BYTES], KEY)? + KEY.len();
    let rest = piece[after..].trim_ascii_start().strip_prefix(b"\"")?;
    Some(piece.len() - rest.len())
}

/// The character of the escape at the start of `rest`, and the escape's length. Half of a surrogate
/// pair becomes U+FFFD.
fn escape(rest: &[u8]) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = rest.get(at..at + 6)?.strip_prefix(b"\\u")?;
        let digit = |unit: u16, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16);
        digits.iter().try_fold(0, digit)
    };
    let plain = match *rest.strip_prefix(b"\\")?.first()? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        same @ (b'"' | b'\\' | b'/') => same.into(),
        _ => {
            let units = [unit(0)?].into_iter().chain(unit(6));
            let decoded = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((decoded, 6 * decoded.len_utf16()));
        }
    };
    Some((plain, 2))
}

/// Adds to `text` what comes before the next quote or backslash, and gives the rest.
#[inline(always)]
fn copy_plain<'a>(mut rest: &'a [u8], text: &mut Vec<u8>) -> &'a [u8] {
    // Most lines fit one block, and copying all of it needs neither a call nor a branch.
    while let Some(block) = rest.first_chunk::<64>() {
        let is = |wanted: u8| u8x64::from(*block).simd_eq(u8x64::splat(wanted));
        let run = (is(b'"') | is(b'\\')).to_bitmask().trailing_zeros() as usize;
        text.extend_from_slice(block);
        rest = &rest[run..];
        if run < block.len() {
            text.truncate(text.len() - block.len() + run);
            return rest;
        }
    }
    let (plain, rest) = rest.split_at(memchr::memchr2(b'"', b'\\', rest).unwrap_or(rest.len()));
    text.extend_from_slice(plain);
    rest
}

/// Adds to `text` what `rest` spells, up to a quote, a faulty escape, or an escape that may be cut short
/// because `has_more` bytes follow. Gives the bytes that are left.
#[inline(never)]
fn unescape<'a>(mut rest: &'a [u8], has_more: bool, text: &mut Vec<u8>) -> &'a [u8] {
    loop {
        rest = copy_plain(rest, text);
        if let Some(after) = rest.strip_prefix(b"\\n") {
            text.push(b'\n');
            rest = after;
            continue;
        }
        match escape(rest).filter(|_| rest.len() >= LONGEST_ESCAPE || !has_more) {
            Some((decoded, escape_length)) => {
                match u8::try_from(decoded) {
                    Ok(byte @ ..0x80) => text.push(byte),
                    _ => text.extend_from_slice(decoded.encode_utf8(&mut [0; 4]).as_bytes()),
                }
                rest = &rest[escape_length..];
            }
            None => return rest,
        }
    }
}

/// Answers `None` if the input ends before the body does.
fn read_more(body: &mut Take<impl Read>, most: u64, bytes: &mut Vec<u8>) -> Option<()> {
    let wanted = body.limit().min(most);
    bytes.reserve(wanted.min(MAX_RESERVED_BYTES) as usize);
    (body.take(wanted).read_to_end(bytes).ok()? as u64 == wanted).then_some(())
}

/// Reads a message's body. A long one is parted into its text, and an envelope with a stand-in for that.
pub(super) fn read(mut body: Take<impl Read>) -> Option<(Vec<u8>, Option<LongText>)> {
    let mut piece = Vec::new();
    read_more(&mut body, PIECE_BYTES as u64, &mut piece)?;
    let Some(start) = (body.limit() > 0).then(|| text_start(&piece)).flatten() else {
        read_more(&mut body, u64::MAX, &mut piece)?;
        return Some((piece, None));
    };
    let mut envelope: Vec<u8> = piece.drain(..start).chain(STAND_IN.bytes()).collect();
    let mut text = Vec::with_capacity(PIECE_BYTES + body.limit().min(MAX_RESERVED_BYTES) as usize);
    loop {
        let left = unescape(&piece, body.limit() > 0, &mut text).len();
        piece.drain(..piece.len() - left);
        if left >= LONGEST_ESCAPE || body.limit() == 0 {
            break;
        }
        read_more(&mut body, PIECE_BYTES as u64, &mut piece)?;
    }
    // At a faulty escape too the rest joins the envelope, whose decoder then names the fault.
    envelope.append(&mut piece);
    read_more(&mut body, u64::MAX, &mut envelope)?;
    let text = String::from_utf8(text)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    Some((envelope, Some(LongText(text))))
}
