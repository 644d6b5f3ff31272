//! Decodes the `"text"` of a long message where it lies. `serde_json` would copy it twice, which for a
//! large file takes a fifth of the time until its first diagnostics.

use serde_json::Value;

const LONG_BYTES: usize = 64 << 10;
/// The key is looked for only among the short fields at the start.
const HEAD_BYTES: usize = 4 << 10;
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
fn text_start(body: &[u8]) -> Option<usize> {
    const KEY: &[u8] = b"\"text\":";
    let after = memchr::memmem::find(&body[..HEAD_BYTES], KEY)? + KEY.len();
    let rest = body[after..].trim_ascii_start().strip_prefix(b"\"")?;
    Some(body.len() - rest.len())
}

/// The character of the escape at the start of `rest`, and the escape's length. Half of a surrogate
/// pair becomes U+FFFD.
fn escape(rest: &[u8]) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = rest.get(at..at + 6)?.strip_prefix(b"\\u")?;
        let digit = |unit: u16, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16);
        digits.iter().try_fold(0, digit)
    };
    let plain = match *rest.get(1)? {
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

/// Moves the bytes from `from` up to a quote or a backslash back to `to`, and gives their number.
fn move_run(body: &mut [u8], from: usize, to: usize) -> usize {
    /// Most lines are shorter, and a copy of a fixed size needs no call.
    const LINE: usize = 128;
    let run = memchr::memchr2(b'"', b'\\', &body[from..]).unwrap_or(body.len() - from);
    let (head, rest) = body.split_at_mut(from);
    match (head[to..].first_chunk_mut::<LINE>(), rest.first_chunk()) {
        (Some(target), Some(source)) if run <= LINE => *target = *source,
        _ => body.copy_within(from..from + run, to),
    }
    run
}

/// Parts a long message into its text, and an envelope with a stand-in for that. Any other comes back whole.
pub(super) fn split_off(mut body: Vec<u8>) -> Result<(Vec<u8>, LongText), Vec<u8>> {
    let Some(mut at) = (body.len() >= LONG_BYTES).then(|| text_start(&body)).flatten() else {
        return Err(body);
    };
    let mut envelope = [&body[..at], STAND_IN.as_bytes()].concat();
    let mut length = 0;
    loop {
        let run = move_run(&mut body, at, length);
        (at, length) = (at + run, length + run);
        // At a faulty escape the rest joins the envelope, whose decoder then names the fault.
        let escaped = body.get(at).filter(|&&byte| byte == b'\\').and_then(|_| escape(&body[at..]));
        let Some((decoded, escape_length)) = escaped else { break };
        length += decoded.encode_utf8(&mut body[length..]).len();
        at += escape_length;
    }
    envelope.extend_from_slice(&body[at..]);
    body.truncate(length);
    let text = String::from_utf8(body)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    Ok((envelope, LongText(text)))
}
