//! Writes the `CHECK` lines of a function from what the pipeline makes of it.

use std::collections::HashSet;
use std::ops::Range;

use ir::parse::{Named, ParseOptions, Tok};
use ir::{Cancel, Registry, Span};

use super::execute::{Miss, Purpose, Session, is_filecheck};
use super::script::{self, RunLine};
use crate::Plan;
use crate::slice::{Chunk, ItemId, tokens, unit_at};

/// The usual pattern for a name, and one for lines on which that takes too much.
const NAME_PATTERNS: [&str; 2] = [".*", "[a-zA-Z0-9_$.-]+"];

impl Plan {
    /// The edits that give the function at `offset` fresh `CHECK` lines, and the file a `RUN:` line
    /// if it has none that checks anything.
    pub fn write_checks(
        &self,
        text: &str,
        offset: usize,
        cancel: &Cancel,
    ) -> Result<Vec<(Span, String)>, String> {
        let registry = self.project.registry();
        let (chunk, unit) = unit_at(text, offset, registry)?;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let has_checks = |line: &&RunLine| line.invocations().any(is_filecheck);
        let new_line = self.run_line_for(text);
        let new_lines = script::run_lines(&new_line);
        let existing = self.run_lines.iter().find(has_checks);
        let line = existing.or(new_lines.first()).ok_or("there is no RUN line")?;
        let (output, options) = self.checked_output(text, line, cancel)?;
        let prefix = options.check_prefixes().last().map_or("CHECK".into(), ToString::to_string);

        let printed = self.printed_function(&chunk, unit, text, &output)?;
        let holds = |lines: &Vec<String>| {
            filecheck::check(&lines.join("\n"), printed, &options.clone().lenient()).is_empty()
        };
        let mut candidates =
            NAME_PATTERNS.iter().map(|pattern| check_lines(printed, &prefix, pattern, registry));
        let lines = candidates.find(holds).ok_or("the output cannot be written as CHECK lines")?;

        let old = own_directives(text, &chunk, unit, &prefix);
        let extent = chunk.extent(unit).range();
        let first = old.first().filter(|first| !extent.contains(&first.start));
        let at = line_start(text, first.map_or(extent.start, |first| first.start));
        let indent = &text[at..text.len() - text[at..].trim_start_matches([' ', '\t']).len()];
        let mut inserted: String =
            lines.iter().map(|line| format!("{indent}{line}{newline}")).collect();
        let mut edits = Vec::new();
        match existing {
            None if at == line_start(text, 0) => {
                inserted.insert_str(0, &format!("{new_line}{newline}{newline}"))
            }
            None => edits.push((
                Span::new(line_start(text, 0), line_start(text, 0)),
                format!("{new_line}{newline}{newline}"),
            )),
            Some(_) => {}
        }
        let mut removals: Vec<Span> =
            old.into_iter().map(|directive| comment_around(text, directive)).collect();
        let replaced = removals
            .first()
            .filter(|first| first.start as usize == at)
            .is_some()
            .then(|| removals.remove(0));
        edits.push((replaced.unwrap_or(Span::new(at, at)), inserted));
        edits.extend(removals.into_iter().map(|span| (span, String::new())));
        edits.sort();
        Ok(edits)
    }

    fn run_line_for(&self, text: &str) -> String {
        let program = self.tool.as_ref().map_or("mlir-opt".into(), |tool| tool.program.name());
        let program = if crate::programs::counterpart(&program) == Some("opt") {
            program
        } else {
            "mlir-opt".into()
        };
        let mut words = vec![program, "%s".into()];
        words
            .extend((ir::parse::split_chunks(text).len() > 1).then(|| "--split-input-file".into()));
        let has_unknown_ops = crate::native::unknown_dialect(
            text,
            self.project.registry(),
            crate::native::Need::Declarations,
        )
        .is_some();
        words.extend(
            (has_unknown_ops && self.tool.is_none()).then(|| "--allow-unregistered-dialect".into()),
        );
        words.extend(self.passes.flags());
        format!("// RUN: {} | FileCheck %s", script::quoted(words.iter().map(String::as_str)))
    }

    /// What `line` gives to FileCheck, and with which options.
    fn checked_output(
        &self,
        text: &str,
        line: &RunLine,
        cancel: &Cancel,
    ) -> Result<(String, filecheck::Options), String> {
        let mut pipelines = line.pipelines.as_ref().map_err(Clone::clone)?.iter();
        let (stages, checker) = pipelines
            .find_map(|stages| {
                stages
                    .split_last()
                    .filter(|(last, before)| is_filecheck(last) && !before.is_empty())
            })
            .map(|(last, before)| (before, last))
            .ok_or("no RUN line pipes a program's output into FileCheck")?;
        let session = Session::new(&self.project, text, Purpose::Editing, cancel)?;
        match session.flow(stages, line.span) {
            Ok(output) => Ok((
                String::from_utf8_lossy(&output).into_owned(),
                filecheck::Options::parse(&checker.arguments)?,
            )),
            Err(Miss::Skipped(reason)) => Err(format!("the RUN line cannot run: {reason}")),
            Err(Miss::Failed(failures) | Miss::Mismatch { failures, .. }) => Err(format!(
                "the RUN line fails: {}",
                failures.first().map_or("", |first| &first.message)
            )),
        }
    }

    fn printed_function<'o>(
        &self,
        chunk: &Chunk,
        unit: ItemId,
        text: &str,
        output: &'o str,
    ) -> Result<&'o str, String> {
        let index = ir::parse::split_chunks(text)
            .iter()
            .position(|range| *range == chunk.range)
            .unwrap_or(0);
        let parts = ir::parse::split_chunks(output);
        let part = parts.get(index).or(parts.first()).cloned().unwrap_or(0..0);
        let printed = Chunk::new(output, part, self.project.registry());
        let found = printed.unit_with_path(&chunk.path(unit));
        let found = found.ok_or_else(|| format!("the output holds no {}", chunk.title(unit)))?;
        let extent = printed.extent(found).range();
        Ok(&output[line_start(output, extent.start)..extent.end])
    }
}

/// After a byte order mark, on the first line.
fn line_start(text: &str, offset: usize) -> usize {
    text[..offset]
        .rfind('\n')
        .map_or(text.len() - text.trim_start_matches('\u{feff}').len(), |newline| newline + 1)
}

/// The whole line of a directive, or only its comment if code stands before it.
fn comment_around(text: &str, directive: Range<usize>) -> Span {
    let start = line_start(text, directive.start);
    let before = &text[start..directive.start];
    let code = before[..before.rfind("//").unwrap_or(0)].trim_end();
    let end =
        text[directive.end..].find('\n').map_or(text.len(), |length| directive.end + length + 1);
    if code.is_empty() {
        Span::new(start, end)
    } else {
        Span::new(start + code.len(), directive.end)
    }
}

/// From the directive that names the function to the one that names another; else those inside it.
fn own_directives(text: &str, chunk: &Chunk, unit: ItemId, prefix: &str) -> Vec<Range<usize>> {
    let options =
        filecheck::Options::parse(&[format!("--check-prefix={prefix}")]).unwrap_or_default();
    let in_chunk = filecheck::directives(chunk.text(), &options).into_iter();
    let all: Vec<Range<usize>> =
        in_chunk.map(|at| at.start + chunk.range.start..at.end + chunk.range.start).collect();
    let is_heading = |at: &Range<usize>| {
        let line = &text[at.clone()];
        line[prefix.len()..].starts_with("-LABEL")
            || line
                .split_once('@')
                .is_some_and(|(before, _)| before.contains("func ") && !before.contains("call"))
    };
    let names_it = |at: &Range<usize>| {
        let mut words =
            text[at.clone()].split(|char: char| !(char.is_alphanumeric() || "_$.".contains(char)));
        words.any(|word| Some(word) == chunk.name(unit))
    };
    let extent = chunk.extent(unit).range();
    let Some(first) = all.iter().position(|at| is_heading(at) && names_it(at)) else {
        return all.into_iter().filter(|at| extent.contains(&at.start)).collect();
    };
    let mut own: Vec<Range<usize>> =
        all[first + 1..].iter().take_while(|at| !is_heading(at)).cloned().collect();
    own.retain(|at| chunk.unit_at(at.start).is_none_or(|holder| holder == unit));
    // What captures aliases for the next function stays.
    while own
        .pop_if(|last| {
            last.start > extent.end
                && text[last.clone()].contains("]] = ")
                && !text[last.clone()].contains('%')
        })
        .is_some()
    {}
    own.insert(0, all[first].clone());
    own
}

fn check_lines(
    printed: &str,
    prefix: &str,
    name_pattern: &str,
    registry: &Registry,
) -> Vec<String> {
    let pattern = with_variables(printed, name_pattern, registry);
    let indent = pattern.len() - pattern.trim_start().len();
    let width = prefix.len() + "-LABEL:".len();
    let directive = |suffix: &str, text: &str| {
        format!("// {:width$} {text}", format!("{prefix}{suffix}:")).trim_end().to_string()
    };
    let mut lines = Vec::new();
    for line in pattern
        .lines()
        .map(|line| line.get(indent.min(line.len() - line.trim_start().len())..).unwrap_or(line))
    {
        match line.find("%[[").filter(|_| lines.is_empty()) {
            Some(0) => lines.push(directive("", line)),
            Some(at) => lines.extend([
                directive("-LABEL", &line[..at]),
                directive("-SAME", &format!("    {}", &line[at..])),
            ]),
            None if lines.is_empty() => lines.push(directive("-LABEL", line)),
            None if line.trim().is_empty() => lines.push(directive("-EMPTY", "")),
            None => lines.push(directive("-NEXT", line)),
        }
    }
    lines
}

/// Values become variables, and numbered aliases lose their numbers.
fn with_variables(printed: &str, name_pattern: &str, registry: &Registry) -> String {
    let index = ir::parse::parse(
        printed,
        registry,
        &ParseOptions { index: true, ..ParseOptions::default() },
    )
    .index;
    let (mut values, mut names) = (HashSet::new(), HashSet::new());
    let escaped = |text: &str| text.replace("{{", r"{{\{\{}}").replace("[[", r"{{\[\[}}");
    let (mut out, mut copied) = (String::new(), 0);
    for token in tokens(printed, 0..printed.len()) {
        let word = &printed[token.span.range()];
        let stem = word.trim_end_matches(|char: char| char.is_ascii_digit());
        let replacement = match token.kind {
            Tok::Percent => {
                let first =
                    index.occurrences.partition_point(|found| found.span.start < token.span.start);
                let here = index.occurrences[first..]
                    .iter()
                    .take_while(|found| found.span.start == token.span.start);
                // A name can be used again for another value, once the first is out of scope.
                let new_values = here.filter(|found| {
                    matches!(found.named, Named::Value(_))
                        && values.insert(&found.named)
                        && found.is_definition
                });
                let variable = variable_name(&word[1..]);
                match (new_values.count() > 0) | names.insert(word) {
                    true => format!("%[[{variable}:{name_pattern}]]"),
                    false => format!("%[[{variable}]]"),
                }
            }
            Tok::Hash if matches!(stem, "#map" | "#set" | "#loc") => {
                format!("{stem}{{{{[0-9]*}}}}")
            }
            _ => continue,
        };
        out += &escaped(&printed[copied..token.span.start as usize]);
        out += &replacement;
        copied = token.span.end as usize;
    }
    out + &escaped(&printed[copied..])
}

fn variable_name(value: &str) -> String {
    let plain = value
        .chars()
        .map(|char| if char.is_ascii_alphanumeric() { char.to_ascii_uppercase() } else { '_' });
    value
        .starts_with(|char: char| char.is_ascii_digit())
        .then_some('V')
        .into_iter()
        .chain(plain)
        .collect()
}
