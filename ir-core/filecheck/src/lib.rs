//! Matches text against the `CHECK` lines of a test file, with the verdicts of LLVM's FileCheck.
//!
//! `directive` finds the lines, `pattern` reads each one, `search` finds a pattern in the text, and
//! `order` holds the rules on where a match may lie.

mod directive;
mod nearest;
mod numeric;
mod options;
mod order;
mod pattern;
mod regex;
mod search;

use std::ops::Range;

pub use options::Options;

/// A directive that does not hold, or that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The directive's bytes in the check file. `None` if the fault lies with the call as a whole.
    pub directive: Option<Range<usize>>,
    /// What is wrong.
    pub message: String,
    /// Whether the fault lies with the directive itself, whatever the input.
    pub malformed: bool,
    /// The line of the input that best explains the failure.
    pub input: Option<InputLine>,
}

/// A line of the checked text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputLine {
    /// Why it is shown, such as "nearest output".
    pub role: &'static str,
    /// Counted from 1.
    pub number: usize,
    /// Its text, cut short if it is long.
    pub text: String,
}

impl Failure {
    fn malformed(directive: Option<Range<usize>>, message: String) -> Failure {
        Failure { directive, message, malformed: true, input: None }
    }
}

/// Checks `input` against the directives in `check_file`. No failures means that it passes.
pub fn check(check_file: &str, input: &str, options: &Options) -> Vec<Failure> {
    let run = || {
        let mut searcher = search::Searcher::new(options)?;
        let steps = directive::read(check_file, options, &mut searcher)?;
        if input.is_empty() && !options.allow_empty {
            let message = "the output to check is empty".to_string();
            return Err(Failure { directive: None, message, malformed: false, input: None });
        }
        Ok(order::check(&steps, &canonical(input, options), &mut searcher, options))
    };
    run().unwrap_or_else(|failure| vec![failure])
}

/// Where the directives with the prefixes of `options` stand, from prefix to end of line.
pub fn directives(check_file: &str, options: &Options) -> Vec<Range<usize>> {
    directive::scan(check_file, options).map(|line| line.span).collect()
}

/// Drops the `\r` of line ends and, unless whitespace is strict, makes each run of blanks one space.
fn canonical(text: &str, options: &Options) -> String {
    let mut out = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(char) = chars.next() {
        match char {
            '\r' if chars.peek() == Some(&'\n') => {}
            ' ' | '\t' if !options.strict_whitespace => {
                while chars.next_if(|next| matches!(next, ' ' | '\t')).is_some() {}
                out.push(' ');
            }
            _ => out.push(char),
        }
    }
    out
}
