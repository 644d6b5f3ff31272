//! Reads `RUN:` lines into commands. No shell is involved: the syntax that is understood is quoting,
//! pipes, redirections, `&&`, `;` and `not`, and a line that uses more is refused.

use std::iter::Peekable;
use std::str::Chars;

use ir::Span;

/// One `RUN:` line with its continuations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RunLine {
    pub span: Span,
    /// Pipelines that run one after the other, or why the line cannot be run.
    pub pipelines: Result<Vec<Vec<Invocation>>, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Expect {
    #[default]
    Success,
    Failure,
    Crash,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sink {
    /// The pipe for standard output, the log for standard error.
    #[default]
    Usual,
    /// Standard error goes where standard output went at that point.
    Pipe,
    File {
        path: String,
        append: bool,
    },
}

/// A program with its arguments, in which `%s` and the like still stand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Invocation {
    pub expect: Expect,
    pub program: String,
    pub arguments: Vec<String>,
    pub stdin: Option<String>,
    pub stdout: Sink,
    pub stderr: Sink,
}

impl RunLine {
    pub fn invocations(&self) -> impl Iterator<Item = &Invocation> {
        self.pipelines.iter().flatten().flatten()
    }
}

/// The text after `keyword` on each comment line that has it, with its span from the keyword on.
pub(crate) fn directives<'a>(
    text: &'a str,
    keyword: &'a str,
) -> impl Iterator<Item = (Span, &'a str)> {
    let mut line_end = 0;
    memchr::memmem::find_iter(text.as_bytes(), keyword).filter_map(move |at| {
        if at < line_end {
            return None;
        }
        let before = &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..at];
        line_end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        let rest = text[at + keyword.len()..line_end].trim_end();
        let opening = before.trim_start_matches('\u{feff}').trim();
        let is_directive = !opening.is_empty() && opening.chars().all(|char| "/;#".contains(char));
        is_directive.then(|| (Span::new(at, at + keyword.len() + rest.len()), rest.trim_start()))
    })
}

pub(crate) fn run_lines(text: &str) -> Vec<RunLine> {
    const MAX_LINE_BYTES: usize = 1 << 16;
    let mut definitions = joined(text, "DEFINE:");
    definitions.extend(joined(text, "REDEFINE:"));
    definitions.sort();
    let (mut waiting, mut seen) = (definitions.iter().peekable(), Vec::<(&str, &str)>::new());
    let read = |(span, mut line): (Span, String)| {
        let earlier = std::iter::from_fn(|| waiting.next_if(|(at, _)| *at < span));
        for (name, value) in earlier.filter_map(|(_, text)| text.split_once('=')) {
            match seen.iter_mut().find(|(old, _)| *old == name.trim()) {
                Some(old) => old.1 = value.trim(),
                None => seen.push((name.trim(), value.trim())),
            }
        }
        // A definition may use earlier ones, so the latest is expanded first.
        for (name, value) in seen.iter().rev().filter(|(name, _)| name.starts_with("%{")) {
            if line.len() + line.matches(name).count() * value.len() > MAX_LINE_BYTES {
                let reason = format!("it is longer than the limit of {MAX_LINE_BYTES} bytes");
                return RunLine { span, pipelines: Err(reason) };
            }
            line = line.replace(name, value);
        }
        RunLine { span, pipelines: tokens(&line).and_then(pipelines) }
    };
    joined(text, "RUN:").into_iter().map(read).collect()
}

/// Joins each line that ends in a backslash to the next.
fn joined(text: &str, keyword: &str) -> Vec<(Span, String)> {
    let mut lines: Vec<(Span, String)> = Vec::new();
    for (span, rest) in directives(text, keyword) {
        match lines.last_mut().filter(|(_, line)| line.ends_with('\\')) {
            Some((whole, line)) => {
                line.pop();
                line.push(' ');
                line.push_str(rest);
                *whole = whole.to(span);
            }
            None => lines.push((span, rest.to_string())),
        }
    }
    lines
}

#[derive(Debug, PartialEq)]
enum Token {
    Word(String),
    Operator(&'static str),
}

/// Longest first.
const OPERATORS: [&str; 14] =
    ["2>&1", "2>>", "1>>", "2>", "1>", "&>", ">>", "&&", "||", "|&", "|", ">", "<", ";"];

/// Splits a command line into words, as a shell would.
pub(crate) fn words(line: &str) -> Result<Vec<String>, String> {
    let word = |token| match token {
        Token::Word(word) => Ok(word),
        Token::Operator(operator) => Err(format!("unexpected '{operator}'")),
    };
    tokens(line)?.into_iter().map(word).collect()
}

fn tokens(line: &str) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut chars = line.chars().peekable();
    loop {
        while chars.next_if(|char| char.is_whitespace()).is_some() {}
        let ahead: String = chars.clone().take(4).collect();
        if ahead.is_empty() {
            return Ok(tokens);
        } else if let Some(operator) = OPERATORS.iter().find(|op| ahead.starts_with(**op)) {
            chars.nth(operator.len() - 1);
            tokens.push(Token::Operator(operator));
        } else if ahead.starts_with('&') {
            return Err("'&' needs a shell".into());
        } else {
            tokens.push(Token::Word(word(&mut chars)?));
        }
    }
}

fn word(chars: &mut Peekable<Chars>) -> Result<String, String> {
    let mut word = String::new();
    let mut quote = None;
    let goes_on = |char: &char| !char.is_whitespace() && !"|&;<>".contains(*char);
    while let Some(char) = chars.next_if(|char| quote.is_some() || goes_on(char)) {
        match (quote, char) {
            (None, '\'' | '"') => quote = Some(char),
            (Some(open), _) if open == char => quote = None,
            (None, '\\') => word.extend(chars.next()),
            (Some('"'), '\\') => word.push(chars.next_if(|c| "\"\\".contains(*c)).unwrap_or('\\')),
            (None, '`') => return Err("'`' needs a shell".into()),
            (None, '$') if chars.peek() == Some(&'(') => return Err("'$(' needs a shell".into()),
            _ => word.push(char),
        }
    }
    if quote.is_some() { Err("a quotation is not closed".into()) } else { Ok(word) }
}

fn pipelines(tokens: Vec<Token>) -> Result<Vec<Vec<Invocation>>, String> {
    let is_any = |token: &Token, operators: &[&str]| matches!(token, Token::Operator(operator) if operators.contains(operator));
    let pipeline = |tokens: &[Token]| {
        let stages = tokens.split_inclusive(|token| is_any(token, &["|", "|&"]));
        match tokens.last() {
            Some(last) if is_any(last, &["|", "|&"]) => Err("a command is missing".to_string()),
            _ => stages.map(invocation).collect(),
        }
    };
    let parts = tokens.split(|token| is_any(token, &["&&", ";"]));
    parts.filter(|part| !part.is_empty()).map(pipeline).collect()
}

fn invocation(tokens: &[Token]) -> Result<Invocation, String> {
    let mut call = Invocation::default();
    let mut tokens = tokens.iter();
    while let Some(token) = tokens.next() {
        match *token {
            Token::Word(ref word) if !call.program.is_empty() => call.arguments.push(word.clone()),
            Token::Word(ref word) => match (word.as_str(), call.expect) {
                ("not", Expect::Success) => call.expect = Expect::Failure,
                ("not", _) => call.expect = Expect::Success,
                ("--crash", Expect::Failure) => call.expect = Expect::Crash,
                _ => call.program = word.clone(),
            },
            Token::Operator("|") => {}
            Token::Operator("||") => return Err("'||' needs a shell".into()),
            Token::Operator("2>&1" | "|&") => {
                call.stderr = match &call.stdout {
                    Sink::File { path, .. } => Sink::File { path: path.clone(), append: true },
                    _ => Sink::Pipe,
                };
            }
            Token::Operator(operator) => {
                let Some(Token::Word(path)) = tokens.next() else {
                    return Err(format!("'{operator}' needs a file"));
                };
                let file = |append| Sink::File { path: path.clone(), append };
                match operator {
                    "<" => call.stdin = Some(path.clone()),
                    "&>" => (call.stdout, call.stderr) = (file(false), file(true)),
                    "2>" | "2>>" => call.stderr = file(operator.ends_with(">>")),
                    _ => call.stdout = file(operator.ends_with(">>")),
                }
            }
        }
    }
    if call.program.is_empty() { Err("a command is missing".into()) } else { Ok(call) }
}

/// A command line that a shell splits into these words again.
pub(crate) fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain = |char: char| char.is_ascii_alphanumeric() || "-_=./,:+%@".contains(char);
    let quote = |word: &str| match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_string(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(text: &str) -> Result<Vec<Vec<Invocation>>, String> {
        let [line] = <[RunLine; 1]>::try_from(run_lines(text)).unwrap();
        line.pipelines
    }

    #[test]
    fn reads_continuations_quotes_and_redirections() {
        let text = "\u{feff}// RUN: not toy-opt %s --p='a b|c' \\\r\n// RUN:  2>&1 >%t|FileCheck \"%s\" && b <%t\r\n";
        let pipelines = only(text).unwrap();
        let tool = Invocation {
            expect: Expect::Failure,
            program: "toy-opt".into(),
            arguments: vec!["%s".into(), "--p=a b|c".into()],
            stdin: None,
            stdout: Sink::File { path: "%t".into(), append: false },
            stderr: Sink::Pipe,
        };
        assert_eq!(pipelines[0][0], tool);
        assert_eq!(pipelines[0][1].arguments, ["%s"]);
        assert_eq!(pipelines[1][0].stdin.as_deref(), Some("%t"));
    }

    #[test]
    fn expands_definitions() {
        let text = "// DEFINE: %{a} = -x\n// DEFINE: %{b} = opt %{a}\n// REDEFINE: %{a} = -y\n// RUN: %{b}";
        assert_eq!(only(text).unwrap()[0][0].arguments, ["-y"]);
    }

    #[test]
    fn refuses_what_needs_a_shell() {
        for line in ["a $(b)", "a `b`", "a &", "a || b", "a 'b", "a |", "| a", "a >"] {
            assert!(only(&format!("// RUN: {line}")).is_err(), "{line}");
        }
    }

    #[test]
    fn ignores_the_word_in_prose_and_strings() {
        assert_eq!(run_lines("// see the RUN: line\n\"x.y\"() {a = \"RUN: b\"}\n// NORUN: a"), []);
    }

    #[test]
    fn quoting_is_undone_by_splitting() {
        let original = ["a", "", "it's $(x)", "--p=f(g{h=\"1 2\"})"];
        assert_eq!(words(&quoted(original)).unwrap(), original);
    }
}
