//! Reads what an MLIR tool writes to standard error: diagnostics, assertions and stack dumps.

use std::sync::LazyLock;

use ir::{Place, Severity};
use regex::Regex;

const MAX_MESSAGES: usize = 1000;
const MAX_MESSAGE_CHARS: usize = 2000;

/// A place in a file; both numbers count from 1, and 0 means none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub fn place(&self) -> Place {
        Place::File { path: self.file.clone().into(), line: self.line, column: self.column.max(1) }
    }

    /// Whether it lies in what the tool got on its standard input.
    pub fn is_in_input(&self) -> bool {
        matches!(self.file.as_str(), "<stdin>" | "-")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Message {
    pub severity: Severity,
    pub position: Option<Position>,
    pub text: String,
    pub notes: Vec<(Option<Position>, String)>,
}

/// What a crash says about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crash {
    /// The failed assertion, or the text of a fatal error.
    pub statement: Option<String>,
    /// Where in the C++ sources the statement stands.
    pub position: Option<Position>,
    /// The innermost functions of the stack, with their lines if the build has debug information.
    pub frames: Vec<(String, Option<Position>)>,
}

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns of this file are valid")
}

/// Without control characters, which a terminal would obey, and of a length fit to show.
pub(crate) fn printable(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| compiled(r"\x1b\[[0-9;]*[a-zA-Z]"));
    let plain = ESCAPE.replace_all(text, "");
    let mut shown = plain.trim().chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t'));
    let mut out: String = shown.by_ref().take(MAX_MESSAGE_CHARS).collect();
    if shown.next().is_some() {
        out.push_str("...");
    }
    out
}

pub(crate) fn first_line(text: &str) -> String {
    text.lines().map(printable).find(|line| !line.is_empty()).unwrap_or_default()
}

fn position(found: &regex::Captures) -> Option<Position> {
    let number = |name| found.name(name).and_then(|digits| digits.as_str().parse().ok());
    let file = found.name("file")?.as_str().to_string();
    Some(Position { file, line: number("line")?, column: number("column").unwrap_or(0) })
}

pub(crate) fn messages(stderr: &str) -> Vec<Message> {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        compiled(
            r"^(?:(?<file>\S.*?):(?<line>[0-9]+)(?::(?<column>[0-9]+))?: |loc\(.*?\): )?(?<kind>error|warning|remark|note): (?<text>.*)$",
        )
    });
    let mut messages: Vec<Message> = Vec::new();
    for line in stderr.lines().map(printable_header) {
        let Some(found) = HEADER.captures(&line) else { continue };
        let (position, text) = (position(&found), found["text"].trim().to_string());
        let severity = match &found["kind"] {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            "remark" => Severity::Remark,
            _ => {
                let last = messages.last_mut().filter(|last| last.notes.len() < MAX_MESSAGES);
                if let Some(last) = last.filter(|_| !text.starts_with("see current operation")) {
                    last.notes.push((position, text));
                }
                continue;
            }
        };
        if messages.len() == MAX_MESSAGES {
            break;
        }
        messages.push(Message { severity, position, text, notes: Vec::new() });
    }
    messages
}

/// Echoed source lines are indented or are comments, and may hold text that looks like a header.
fn printable_header(line: &str) -> String {
    let is_echo = line.starts_with([' ', '\t']) || line.starts_with("//") || !line.contains(": ");
    if is_echo { String::new() } else { printable(line) }
}

impl Crash {
    const FRAMES_KEPT: usize = 4;

    pub fn read(stderr: &str) -> Crash {
        static STATEMENTS: LazyLock<[Regex; 7]> = LazyLock::new(|| {
            [
                // The C libraries of Linux, macOS and Windows.
                r"(?m)^(?:\S+: )?(?<file>.+?):(?<line>[0-9]+): .*?(?<text>Assertion [`'].*' failed)",
                r"(?m)^(?<text>Assertion failed: .*?),(?: function .*,)? file (?<file>.+), line (?<line>[0-9]+)",
                r"(?m)^(?:(?<reason>.+)\n)?(?<text>UNREACHABLE executed)(?: at (?<file>.+):(?<line>[0-9]+))?",
                r"(?m)^(?<text>LLVM ERROR: .*)",
                r"(?m)^SUMMARY: (?<text>\w+Sanitizer: \S+)(?: (?<file>[^(\s]\S*?):(?<line>[0-9]+))?",
                r"(?m)^(?<text>terminate called .*(?:\n  what\(\):.*)?)",
                r"(?m)^(?<text>(?:double free|free\(\)|malloc\(\)|corrupted ).*)",
            ]
            .map(compiled)
        });
        let mut crash = Crash { frames: frames(stderr), ..Crash::default() };
        if let Some(found) = STATEMENTS.iter().find_map(|statement| statement.captures(stderr)) {
            let reason = found.name("reason").map(|reason| format!(": {}", reason.as_str()));
            let text = format!("{}{}", &found["text"], reason.unwrap_or_default());
            crash.statement = Some(printable(&text).replace("\n ", ""));
            crash.position = position(&found);
        }
        crash
    }
}

fn frames(stderr: &str) -> Vec<(String, Option<Position>)> {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        compiled(
            r"(?m)^ *#[0-9]+ 0x[0-9a-f]+ (?:in )?(?<name>(?:\(anonymous|[^(\s]).*?)(?: (?<file>\S+?):(?<line>[0-9]+)(?::(?<column>[0-9]+))?| \(\S+\+0x[0-9a-f]+\))?\r?$",
        )
    });
    static MACHINERY: LazyLock<Regex> = LazyLock::new(|| {
        compiled(
            r"^(llvm::(sys::|report_fatal|llvm_unreachable)|_|\w*SignalHandler|pthread_kill|g?raise|gsignal|abort|get_sysdep)",
        )
    });
    let named = FRAME.captures_iter(stderr).filter(|found| !MACHINERY.is_match(&found["name"]));
    let frame = |found: regex::Captures| {
        let name = found["name"].replace("(anonymous namespace)::", "");
        let name = printable(name.split('(').next().unwrap_or(&name));
        (name, position(&found).filter(|position| position.line > 0))
    };
    named.take(Crash::FRAMES_KEPT).map(frame).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(file: &str, line: u32, column: u32) -> Option<Position> {
        Some(Position { file: file.into(), line, column })
    }

    #[test]
    fn reads_messages_and_skips_echoed_source() {
        let found = messages(
            "\x1b[1m<stdin>:3:5: \x1b[0merror: bad op\n  x // a:1:1: error: no\n  ^\n\
             <stdin>:3:5: note: see current operation: x\nC:\\a b.mlir:1:2: note: here\n\
             loc(\"name\"): warning: odd\n",
        );
        assert_eq!(found.len(), 2);
        assert_eq!((&found[0].position, found[0].text.as_str()), (&at("<stdin>", 3, 5), "bad op"));
        assert_eq!(found[0].notes, [(at("C:\\a b.mlir", 1, 2), "here".to_string())]);
        assert_eq!((found[1].severity, &found[1].position), (Severity::Warning, &None));
    }

    #[test]
    fn reads_assertions_of_each_system() {
        for (stderr, statement) in [
            (
                "toy-opt: /s/P.cpp:7: int a::f(): Assertion `x && \"y\"' failed.",
                "Assertion `x && \"y\"' failed",
            ),
            ("Assertion failed: (x), function f, file /s/P.cpp, line 7.", "Assertion failed: (x)"),
            ("Assertion failed: x, file /s/P.cpp, line 7", "Assertion failed: x"),
            ("bad kind\nUNREACHABLE executed at /s/P.cpp:7!", "UNREACHABLE executed: bad kind"),
            ("SUMMARY: AddressSanitizer: SEGV /s/P.cpp:7:3 in f", "AddressSanitizer: SEGV"),
        ] {
            let crash = Crash::read(stderr);
            assert_eq!(crash.statement.as_deref(), Some(statement));
            assert_eq!(crash.position, at("/s/P.cpp", 7, 0));
        }
    }

    #[test]
    fn keeps_the_frames_below_the_signal_handler() {
        let crash = Crash::read(
            " #0 0x01 llvm::sys::PrintStackTrace(int) (/l/a.so+0x1)\n #1 0x02 (/l/libc.so.6+0x3c)\n \
             #2 0x03 toy::width(mlir::Type) (/l/a.so+0x2)\n\
             #10 0x04 (anonymous namespace)::Lower::run() const /s/P.cpp:12:3\n",
        );
        let expected = [("toy::width".into(), None), ("Lower::run".into(), at("/s/P.cpp", 12, 3))];
        assert_eq!(crash.frames, expected);
    }
}
