//! POSIX extended regular expressions, which match as much as they can, on a lazy DFA.

use std::fmt::Write;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};

const MAX_REPETITION: u32 = 255;
const MAX_AUTOMATON_BYTES: usize = 1 << 20;

pub(crate) struct Regex {
    dfa: DFA,
    cache: Cache,
    /// Whether a match can hold a line break.
    pub spans_lines: bool,
    pub groups: usize,
}

impl Regex {
    pub fn new(source: &str, ignore_case: bool) -> Result<Regex, String> {
        let invalid = |reason: &str| format!("invalid regex '{source}': {reason}");
        let translated = translate(source.as_bytes()).map_err(invalid)?;
        let syntax = syntax::Config::new().unicode(false).utf8(false).multi_line(true);
        let dfa = DFA::builder()
            .configure(DFA::config().match_kind(MatchKind::All))
            .syntax(syntax.case_insensitive(ignore_case))
            .thompson(thompson::Config::new().utf8(false).nfa_size_limit(Some(MAX_AUTOMATON_BYTES)))
            .build(&translated.text)
            .map_err(|_| invalid("it is too large"))?;
        let Translation { spans_lines, groups, .. } = translated;
        Ok(Regex { cache: dfa.create_cache(), dfa, spans_lines, groups })
    }

    /// The ends of all matches that start at `start`, ascending, and the number of bytes read.
    pub fn ends(&mut self, text: &[u8], start: usize) -> (Vec<usize>, usize) {
        let mut ends = Vec::new();
        let input = Input::new(text).range(start..).anchored(Anchored::Yes);
        let Ok(mut state) = self.dfa.start_state_forward(&mut self.cache, &input) else {
            return (ends, 0);
        };
        // The automaton reports a match one byte late.
        for (at, &byte) in text.iter().enumerate().skip(start) {
            match self.dfa.next_state(&mut self.cache, state, byte) {
                Ok(next) if !next.is_dead() => state = next,
                _ => return (ends, at - start),
            }
            if state.is_match() {
                ends.push(at);
            }
        }
        if self.dfa.next_eoi_state(&mut self.cache, state).is_ok_and(|last| last.is_match()) {
            ends.push(text.len());
        }
        (ends, text.len() - start)
    }
}

#[derive(Default)]
struct Translation {
    text: String,
    spans_lines: bool,
    groups: usize,
}

impl Translation {
    fn push_byte(&mut self, byte: u8) {
        self.spans_lines |= byte == b'\n';
        let _ = write!(self.text, "\\x{byte:02x}");
    }
}

/// Rewrites POSIX syntax in that of the `regex` crates.
fn translate(mut rest: &[u8]) -> Result<Translation, &'static str> {
    const EMPTY: &str = "empty (sub)expression";
    let mut out = Translation::default();
    let (mut depth, mut repeatable, mut previous) = (0, false, None);
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        let is_bound = byte == b'{' && rest.first().is_some_and(u8::is_ascii_digit);
        let repeats = is_bound || matches!(byte, b'*' | b'+' | b'?');
        if repeats && !repeatable {
            return Err("repetition-operator operand invalid");
        }
        match byte {
            b'{' if is_bound => rest = translate_bound(rest, &mut out)?,
            b'[' => rest = translate_bracket(rest, &mut out)?,
            b'|' if matches!(previous, None | Some(b'|' | b'(')) => return Err(EMPTY),
            b')' if previous == Some(b'|') => return Err(EMPTY),
            b')' if depth == 0 => return Err("parentheses not balanced"),
            b'(' => {
                depth += 1;
                out.groups += 1;
                out.text.push_str("(?:");
            }
            b')' => {
                depth -= 1;
                out.text.push(')');
            }
            b'*' | b'+' | b'?' | b'|' | b'^' | b'$' | b'.' => out.text.push(char::from(byte)),
            b'\\' => {
                let (&escaped, after) = rest.split_first().ok_or("trailing backslash (\\)")?;
                if matches!(escaped, b'1'..=b'9') {
                    return Err("numbered back-references are not supported; use a [[VARIABLE]]");
                }
                rest = after;
                out.push_byte(escaped);
            }
            _ => out.push_byte(byte),
        }
        repeatable = !repeats && !matches!(byte, b'(' | b'|' | b'^');
        previous = Some(byte);
    }
    match previous {
        _ if depth > 0 => Err("parentheses not balanced"),
        None | Some(b'|') => Err(EMPTY),
        Some(_) => Ok(out),
    }
}

fn translate_bound<'a>(rest: &'a [u8], out: &mut Translation) -> Result<&'a [u8], &'static str> {
    const INVALID: &str = "invalid repetition count(s)";
    let end = memchr::memchr(b'}', rest).ok_or("braces not balanced")?;
    let bound = std::str::from_utf8(&rest[..end]).map_err(|_| INVALID)?;
    let (low, high) = bound.split_once(',').unwrap_or((bound, bound));
    let low: u32 = low.parse().map_err(|_| INVALID)?;
    let high = if high.is_empty() { low } else { high.parse().map_err(|_| INVALID)? };
    if low > high || high > MAX_REPETITION {
        return Err(INVALID);
    }
    let _ = write!(out.text, "{{{bound}}}");
    Ok(&rest[end + 1..])
}

fn translate_bracket<'a>(rest: &'a [u8], out: &mut Translation) -> Result<&'a [u8], &'static str> {
    const UNBALANCED: &str = "brackets ([ ]) not balanced";
    for (spelling, boundary) in [(b"[:<:]]", r"\b{start}"), (b"[:>:]]", r"\b{end}")] {
        if let Some(after) = rest.strip_prefix(spelling) {
            out.text.push_str(boundary);
            return Ok(after);
        }
    }
    let negated = rest.first() == Some(&b'^');
    let items = &rest[usize::from(negated)..];
    let mut members = [false; 256];
    let mut rest = items;
    loop {
        let is_first = rest.len() == items.len();
        match *rest {
            [] => return Err(UNBALANCED),
            [b']', ..] if !is_first => break,
            [b'[', b':', ..] => {
                let end = memchr::memmem::find(&rest[2..], b":]").ok_or(UNBALANCED)? + 2;
                let belongs = named_class(&rest[2..end]).ok_or("invalid character class")?;
                (0..=255).filter(belongs).for_each(|byte| members[usize::from(byte)] = true);
                rest = &rest[end + 2..];
            }
            [b'-', next, ..] if !is_first && next != b']' => return Err("invalid character range"),
            [low, b'-', high, ..] if high != b']' => {
                if low > high {
                    return Err("invalid character range");
                }
                members[usize::from(low)..=usize::from(high)].fill(true);
                rest = &rest[3..];
            }
            [single, ..] => {
                members[usize::from(single)] = true;
                rest = &rest[1..];
            }
        }
    }
    out.spans_lines |= !negated && members[usize::from(b'\n')];
    out.text.push_str(if negated { "[^\\n" } else { "[" });
    for byte in (0..256).filter(|&byte| members[byte]) {
        let _ = write!(out.text, "\\x{byte:02x}");
    }
    out.text.push(']');
    Ok(&rest[1..])
}

fn named_class(name: &[u8]) -> Option<fn(&u8) -> bool> {
    Some(match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| matches!(byte, b' ' | b'\t'),
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| matches!(byte, b' '..=b'~'),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    })
}
