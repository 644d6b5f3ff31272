//! Cuts the input into JSON messages. A faulty one is reported, and reading goes on.

use super::long_text;
use serde_json::Value;
use std::io::{BufRead, Read};

const LENGTH_HEADER: &str = "content-length:";
/// Room for the largest file, once it is escaped.
const MAX_MESSAGE_BYTES: u64 = 2 * ir::limits::FILE_BYTES as u64;

/// A message, or what is wrong with it.
pub(crate) type Frame = Result<Value, String>;

/// The next message with LSP's headers; `None` at the end of the input.
pub(crate) fn read_framed(input: &mut impl BufRead) -> Option<Frame> {
    let mut length = None;
    let mut is_started = false;
    loop {
        let line = read_line(input)?.to_ascii_lowercase();
        // After a wrong length, the rest of that message stands before the next header.
        if let Some(at) = line.rfind(LENGTH_HEADER) {
            length = line[at + LENGTH_HEADER.len()..].trim().parse::<u64>().ok();
        }
        if !line.trim().is_empty() {
            is_started = true;
        } else if is_started {
            break;
        }
    }
    let Some(length) = length else {
        return Some(Err("the message has no valid Content-Length header".into()));
    };
    if length > MAX_MESSAGE_BYTES {
        return Some(Err(format!("the message exceeds the limit of {MAX_MESSAGE_BYTES} bytes")));
    }
    let (body, long_text) = long_text::read(input.take(length))?;
    Some(decode(&body).map(|message| match long_text {
        Some(text) => text.put_into(message),
        None => message,
    }))
}

/// The next message in the style of lit tests: `// -----` ends it, and other `//` lines are comments.
pub(crate) fn read_delimited(input: &mut impl BufRead) -> Option<Frame> {
    let mut body = String::new();
    while let Some(line) = read_line(input) {
        match line.trim() {
            "// -----" if !body.trim().is_empty() => break,
            comment if comment.starts_with("//") => {}
            _ => body.push_str(&line),
        }
    }
    (!body.trim().is_empty()).then(|| decode(body.as_bytes()))
}

fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).ok()?;
    (!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned())
}

/// Dropping an edit would leave the server with other text than the editor has, so bytes that are
/// not UTF-8 and halves of surrogate pairs become U+FFFD.
fn decode(body: &[u8]) -> Frame {
    serde_json::from_slice(body)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(body))))
        .map_err(|error| format!("the message is not JSON: {error}"))
}

fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, is_lone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, false),
            (Some(0xD800..=0xDFFF), _) => (6, true),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        mended.push_str(if is_lone { "\\ufffd" } else { &rest[..length] });
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn frames(mut input: &[u8]) -> Vec<Option<Value>> {
        std::iter::from_fn(|| read_framed(&mut input)).map(Result::ok).collect()
    }

    #[test]
    fn takes_any_headers_in_any_case() {
        let input = b"X: y\r\ncontent-length: 1\r\nContent-Type: z\r\n\r\n1Content-Length:1\n\n2";
        assert_eq!(frames(input), [Some(json!(1)), Some(json!(2))]);
    }

    #[test]
    fn reads_on_after_a_faulty_frame() {
        for fault in ["Content-Length: 2\r\n\r\n[1,2]", "Content-Length: x\r\n\r\n{}", "hi\r\n\r\n"]
        {
            let input = format!("{fault}Content-Length: 1\r\n\r\n7");
            assert_eq!(frames(input.as_bytes()), [None, Some(json!(7))], "{fault}");
        }
    }

    #[test]
    fn a_long_text_decodes_as_a_short_one_does() {
        let texts: [&[u8]; 8] = [
            br#"a\n\r\t\b\f\"\\\/\\n"#,
            r#"é😀\u00e9\ud83d\ude00\u0000"#.as_bytes(),
            br#"\ud83d \ude00\ud83d\u0041\ud83d"#,
            b"a\xffb",
            br#"\x"#,
            br#"\u12"#,
            br#"\u+123"#,
            br#"a\"#,
        ];
        for (text, key) in texts.iter().zip(["\"text\":", "\"text\": "].iter().cycle()) {
            // The first piece ends at each place in the text, and just around it.
            for before_end in 0..=text.len() + 4 {
                let mut head = format!(r#"{{"a":"\"text\":","b":[{{{key}""#).into_bytes();
                head.resize(long_text::PIECE_BYTES + 1 - before_end, b'x');
                let body = [&head, *text, br#"","c":"d"}]}"#].concat();
                assert!(long_text::read(body.take(body.len() as u64)).unwrap().1.is_some());
                let header = format!("Content-Length: {}\r\n\r\n", body.len());
                let frame = [header.as_bytes(), &body].concat();
                assert_eq!(frames(&frame), [decode(&body).ok()]);
                assert_eq!(frames(&frame[..frame.len() - 1]), []);
            }
        }
    }

    #[test]
    fn mends_text_that_is_not_unicode() {
        assert_eq!(decode(br#""\ud83d \ud83d\ude00 \\ud83d""#), Ok(json!("\u{fffd} 😀 \\ud83d")));
        assert_eq!(decode(b"\"a\xffb\""), Ok(json!("a\u{fffd}b")));
    }
}
