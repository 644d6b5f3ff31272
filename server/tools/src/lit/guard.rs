//! What a `RUN:` line may not do unless the user asks to run it: load code, or reach files other than
//! the test's own and those in our temporary folder, where its programs start.

use crate::passes::split_flag;

/// Flags that load or start code, or that take more flags from elsewhere.
const RUNS_CODE: [&str; 4] = ["plugin", "shared-libs", "run-reproducer", "debugger"];
/// Options that choose programs for a pass to start.
const STARTS_PROGRAMS: [&str; 3] = ["toolkit", "ptxas", "opts"];
/// Flags and options whose value is a file that is only read.
const READS: [&str; 4] = ["transform-library-paths", "transform-library", "irdl-file", "model"];

/// `arguments` still hold `%S`, and `%s` and `%t`, which both lie in the temporary folder.
pub(crate) fn refusal(arguments: &[String]) -> Option<String> {
    arguments.iter().find_map(|argument| {
        let runs_code = split_flag(argument).is_some_and(|(flag, _)| {
            flag == "load" || RUNS_CODE.iter().any(|word| flag.contains(word))
        });
        let reason = match runs_code || argument.starts_with('@') {
            true => "loads code or more flags",
            false => path_refusal(argument)?,
        };
        Some(format!("'{argument}' {reason}, which only running the test allows"))
    })
}

fn path_refusal(argument: &str) -> Option<&'static str> {
    let is_separator = |char: char| char.is_whitespace() || "=,{}()'\"".contains(char);
    let mut key = "";
    for part in argument.split_inclusive(is_separator) {
        let word = part.trim_end_matches(is_separator);
        let climbs = word.split(['/', '\\']).any(|component| component.ends_with(".."));
        let local = ["%s", "%t", "%T"].iter().find_map(|ours| word.strip_prefix(ours));
        let is_rooted = word.starts_with(['/', '\\', '~']) || word.get(1..2) == Some(":");
        let leaves = climbs || local.unwrap_or(word).contains('%') || is_rooted;
        if leaves && word != "/dev/null" && !READS.contains(&key) {
            return Some("names a file outside the temporary folder");
        }
        if part.ends_with('=') {
            key = word.trim_start_matches('-');
            if STARTS_PROGRAMS.contains(&key) {
                return Some("can start other programs");
            }
        } else if part.ends_with(|char: char| char.is_whitespace() || char == '}') {
            key = "";
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lit::script::words;

    #[test]
    fn refuses_plugins_and_outside_files() {
        for line in [
            "--load-pass-plugin=a.so",
            "-load-dialect-plugin a.so",
            "-load a.so",
            "@flags.txt",
            "--run-reproducer",
            "-o /tmp/x",
            "-o=../x",
            "-o %S/x",
            "-o %t/../../x",
            "--mlir-print-ir-tree-dir=/tmp",
            "--pass-pipeline=\"builtin.module(snapshot-op-locations{filename='/tmp/x'})\"",
            "--export='model=a dir=%S'",
            "--gpu-module-to-binary=toolkit=cuda",
        ] {
            assert!(refusal(&words(line).unwrap()).is_some(), "{line}");
        }
    }

    #[test]
    fn allows_what_tests_usually_do() {
        for line in [
            "--split-input-file %s --cse -o /dev/null",
            "%s -o %t.mlir --test-load-store",
            "--transform-preload-library='transform-library-paths=%p/../td/a.mlir,%p/b.mlir' %s",
        ] {
            assert_eq!(refusal(&words(line).unwrap()), None, "{line}");
        }
    }
}
