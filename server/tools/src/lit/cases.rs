//! The cases of a test file, which `// -----` lines part, and their results.

use ir::parse::{Lexer, Tok};
use ir::{Cancel, Diagnostic, Severity, Span};

use super::execute::{Miss, Purpose, Session, is_filecheck};
use super::script::{self, RunLine};
use crate::Project;
use crate::passes::split_flag;

const OWN_OUTPUT: &str =
    "the output is that of the built-in passes, which may differ from your tool's";

/// A part of a test file that holds some IR.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestCase {
    /// Its first symbol, or its line.
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestOutcome {
    Passed,
    Failed(Vec<Diagnostic>),
    /// Why it cannot be run.
    Skipped(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestResult {
    pub case: TestCase,
    pub outcome: TestOutcome,
}

/// Empty for a file without `RUN:` lines.
pub fn test_cases(text: &str) -> Vec<TestCase> {
    if script::directives(text, "RUN:").next().is_none() {
        return Vec::new();
    }
    let source = ir_driver::Source::new("", text);
    let case = |chunk: std::ops::Range<usize>| {
        let mut lexer = Lexer::starting_at(&text[..chunk.end], chunk.start);
        let mut tokens =
            std::iter::from_fn(|| Some(lexer.next_token()).filter(|token| token.kind != Tok::End))
                .peekable();
        let (line, _) = source.position(tokens.peek()?.span.start as usize);
        let symbol = tokens
            .find(|token| token.kind == Tok::At)
            .map(|token| text[token.span.range()].to_string());
        Some(TestCase {
            name: symbol.unwrap_or(format!("line {line}")),
            span: Span::new(chunk.start, chunk.end),
        })
    };
    let cases: Vec<TestCase> = ir::parse::split_chunks(text).into_iter().filter_map(case).collect();
    if cases.is_empty() {
        vec![TestCase { name: "line 1".into(), span: Span::new(0, text.len()) }]
    } else {
        cases
    }
}

fn splits(line: &RunLine) -> bool {
    let arguments = line.invocations().flat_map(|invocation| &invocation.arguments);
    arguments
        .filter_map(|argument| split_flag(argument))
        .any(|(flag, _)| flag == "split-input-file")
}

fn holds_everywhere(text: &str, keyword: &str) -> Option<Span> {
    let always = |(_, list): &(Span, &str)| {
        list.split(',').any(|feature| matches!(feature.trim(), "*" | "true"))
    };
    script::directives(text, keyword).find(always).map(|(span, _)| span)
}

impl Project {
    /// Runs a file's `RUN:` lines because the user asked for it, with the programs that trust allows.
    pub fn run_tests(&self, text: &str, cancel: &Cancel) -> Vec<TestResult> {
        let (cases, lines) = (test_cases(text), script::run_lines(text));
        let is_unsupported = holds_everywhere(text, "UNSUPPORTED:").is_some();
        let whole = match is_unsupported {
            true => TestOutcome::Skipped("it is marked UNSUPPORTED".into()),
            false => self.run_lines(text, &lines, false, cancel),
        };
        let by_case = cases.len() > 1 && lines.iter().all(splits) && !is_unsupported;
        let outcomes = match (whole, holds_everywhere(text, "XFAIL:")) {
            (TestOutcome::Failed(_), Some(_)) => vec![TestOutcome::Passed; cases.len()],
            (TestOutcome::Passed, Some(span)) => {
                let error = Diagnostic::error(span, "the test passes, but is marked XFAIL");
                vec![TestOutcome::Failed(vec![*error]); cases.len()]
            }
            (TestOutcome::Failed(failures), None) => {
                self.blame_cases(text, &lines, &cases, failures, by_case, cancel)
            }
            // A dialect that one case needs and we lack does not hold up the others.
            (TestOutcome::Skipped(_), None) if by_case => {
                cases.iter().map(|case| self.run_alone(text, &lines, case, cancel)).collect()
            }
            (whole, _) => vec![whole; cases.len()],
        };
        cases
            .into_iter()
            .zip(outcomes)
            .map(|(case, outcome)| TestResult { case, outcome })
            .collect()
    }

    /// A failure of the whole file hides what comes after it, so the other cases run alone if they can.
    fn blame_cases(
        &self,
        text: &str,
        lines: &[RunLine],
        cases: &[TestCase],
        failures: Vec<Diagnostic>,
        by_case: bool,
        cancel: &Cancel,
    ) -> Vec<TestOutcome> {
        let is_general = |failure: &Diagnostic| lines.iter().any(|line| line.span == failure.span);
        let owner = |failure: &Diagnostic| {
            cases
                .iter()
                .position(|case| failure.span.start < case.span.end)
                .unwrap_or(cases.len() - 1)
        };
        let outcome = |(index, case): (usize, &TestCase)| {
            let own: Vec<Diagnostic> =
                failures.iter().filter(|f| !is_general(f) && owner(f) == index).cloned().collect();
            match (own.is_empty(), by_case) {
                (false, _) => TestOutcome::Failed(own),
                (true, true) => self.run_alone(text, lines, case, cancel),
                (true, false) => TestOutcome::Skipped("another case of the file failed".into()),
            }
        };
        let outcomes: Vec<TestOutcome> = cases.iter().enumerate().map(outcome).collect();
        match outcomes.iter().any(|outcome| matches!(outcome, TestOutcome::Failed(_))) {
            true => outcomes,
            false => vec![TestOutcome::Failed(failures); cases.len()],
        }
    }

    /// What precedes the case is blanked, so that lines and offsets stay as they are.
    fn run_alone(
        &self,
        text: &str,
        lines: &[RunLine],
        case: &TestCase,
        cancel: &Cancel,
    ) -> TestOutcome {
        let blank = text[..case.span.start as usize]
            .bytes()
            .map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        self.run_lines(&(blank.collect::<String>() + &text[case.span.range()]), lines, true, cancel)
    }

    fn run_lines(
        &self,
        text: &str,
        lines: &[RunLine],
        is_part: bool,
        cancel: &Cancel,
    ) -> TestOutcome {
        let mut session = match Session::new(self, text, Purpose::Requested, cancel) {
            Ok(session) => session,
            Err(reason) => return TestOutcome::Skipped(reason),
        };
        session.is_part = is_part;
        for line in lines {
            // Later lines may read what this one writes, so none runs after one that is skipped.
            match session.run(line) {
                Ok(()) => {}
                Err(Miss::Skipped(reason)) => return TestOutcome::Skipped(reason),
                Err(Miss::Failed(failures) | Miss::Mismatch { failures, .. }) => {
                    return TestOutcome::Failed(failures);
                }
            }
        }
        TestOutcome::Passed
    }

    /// The `CHECK` lines that do not match, while editing. Errors of the programs are reported elsewhere.
    pub(crate) fn live_checks(
        &self,
        text: &str,
        lines: &[RunLine],
        cancel: &Cancel,
    ) -> Vec<Diagnostic> {
        let Some(last) = lines.iter().rposition(|line| line.invocations().any(is_filecheck)) else {
            return Vec::new();
        };
        let Ok(session) = Session::new(self, text, Purpose::Editing, cancel) else {
            return Vec::new();
        };
        let mut found: Vec<Diagnostic> = Vec::new();
        for line in &lines[..=last] {
            let writes_files = text[line.span.range()].contains("%t");
            if !writes_files && !line.invocations().any(is_filecheck) {
                continue;
            }
            match session.run(line) {
                Err(Miss::Mismatch { failures, is_native }) => {
                    for mut failure in failures {
                        if is_native {
                            failure.severity = Severity::Remark;
                            failure = *Box::new(failure).help(OWN_OUTPUT);
                        }
                        if found.iter().all(|earlier| earlier.span != failure.span) {
                            found.push(failure);
                        }
                    }
                }
                Err(_) if writes_files => break,
                _ => {}
            }
        }
        found
    }
}
