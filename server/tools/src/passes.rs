//! A pipeline as text, for passes that only the user's tool may know: it can be cut short, thinned
//! out, and written as that tool's flags.

use ir::pass::WrittenPipeline;
pub(crate) use ir::pass::WrittenStep as Step;

use crate::lit::script;

const MODULE: &str = "builtin.module";

/// Flags of `mlir-opt` that name no pass. So are all that start with `mlir-`.
const SWITCHES: [&str; 17] = [
    "allow-unregistered-dialect",
    "color",
    "debug",
    "debug-only",
    "dump-pass-pipeline",
    "elide-resource-data-from-bytecode",
    "emit-bytecode",
    "emit-bytecode-version",
    "irdl-file",
    "load-dialect-plugin",
    "load-pass-plugin",
    "no-implicit-module",
    "output-split-marker",
    "split-input-file",
    "verify-diagnostics",
    "verify-each",
    "verify-roundtrip",
];
/// Flags whose value may be the next word.
const TAKE_A_VALUE: [&str; 6] =
    ["o", "p", "pass-pipeline", "irdl-file", "load-dialect-plugin", "load-pass-plugin"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Passes(WrittenPipeline);

impl std::ops::Deref for Passes {
    type Target = WrittenPipeline;

    fn deref(&self) -> &WrittenPipeline {
        &self.0
    }
}

impl std::ops::DerefMut for Passes {
    fn deref_mut(&mut self) -> &mut WrittenPipeline {
        &mut self.0
    }
}

/// The arguments of an `opt`-like program, without its files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct OptFlags {
    pub passes: Passes,
    /// The flags that name no pass.
    pub switches: Vec<String>,
}

impl OptFlags {
    pub fn read(arguments: &[String]) -> Result<OptFlags, String> {
        let mut flags = OptFlags::default();
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let Some((name, mut value)) = split_flag(argument) else { continue };
            if value.is_none() && TAKE_A_VALUE.contains(&name) {
                value = arguments.next().map(String::as_str);
            }
            let is_switch = SWITCHES.contains(&name)
                || ["mlir-", "remark-", "remarks-"].iter().any(|start| name.starts_with(start));
            if matches!(name, "p" | "pass-pipeline") {
                flags.passes = Passes::parse_text(value.unwrap_or(""))?;
            } else if is_switch {
                flags.switches.push(value.map_or(format!("--{name}"), |v| format!("--{name}={v}")));
            } else if name != "o" {
                let options = value.unwrap_or("").to_string();
                flags.passes.steps.push(Step { anchors: Vec::new(), name: name.into(), options });
            }
        }
        Ok(flags)
    }
}

/// The name and value of `-name`, `--name` or `--name=value`.
pub(crate) fn split_flag(argument: &str) -> Option<(&str, Option<&str>)> {
    let flag = argument.strip_prefix('-')?.trim_start_matches('-');
    let parts = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
    (!flag.is_empty()).then_some(parts)
}

impl Passes {
    /// Reads MLIR's textual form, a plain list, or flags.
    pub fn parse(text: &str) -> Result<Passes, String> {
        if text.trim_start().starts_with('-') {
            return Ok(OptFlags::read(&script::words(text)?)?.passes);
        }
        Passes::parse_text(text)
    }

    fn parse_text(text: &str) -> Result<Passes, String> {
        WrittenPipeline::parse(text).map(Passes).map_err(|error| error.message)
    }

    pub fn with_steps(&self, steps: Vec<Step>) -> Passes {
        Passes(WrittenPipeline { steps, root: self.root.clone() })
    }

    /// Adds `more`, unless one nests itself and the other does not, which no one call can express.
    pub fn append(&mut self, more: Passes) {
        if self.steps.is_empty() {
            *self = more;
        } else if self.root == more.root {
            self.steps.extend(more.0.steps);
        }
    }

    pub fn prefix(&self, length: usize) -> Passes {
        self.with_steps(self.steps[..length].to_vec())
    }

    /// In the form that `--pipeline` takes.
    pub fn text(&self) -> String {
        self.0.to_string()
    }

    /// As arguments of an `opt`-like program.
    pub fn flags(&self) -> Vec<String> {
        if self.steps.iter().any(|step| self.root.is_some() || !step.anchors.is_empty()) {
            let mut rooted = self.0.clone();
            rooted.root.get_or_insert(MODULE.into());
            return vec![format!("--pass-pipeline={rooted}")];
        }
        let flag = |step: &Step| match step.options.as_str() {
            "" => format!("--{}", step.name),
            options => format!("--{}={options}", step.name),
        };
        self.steps.iter().map(flag).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_pipeline_is_cut_inside_its_anchors() {
        let passes = Passes::parse("builtin.module(func.func(a, b{x={1,2}}), c)").unwrap();
        assert_eq!(passes.text(), "builtin.module(func.func(a,b{x={1,2}}),c)");
        assert_eq!(passes.prefix(1).flags(), ["--pass-pipeline=builtin.module(func.func(a))"]);
        assert!(passes.prefix(0).flags().is_empty());
    }

    #[test]
    fn lists_and_flags_are_the_same_passes() {
        let list = Passes::parse("a,b{x=1 y=2}").unwrap();
        assert_eq!(list.flags(), ["--a", "--b=x=1 y=2"]);
        assert_eq!(Passes::parse("-a %s -o out --mlir-timing --b='x=1 y=2'").unwrap(), list);
    }

    #[test]
    fn a_quoted_brace_belongs_to_its_value() {
        assert_eq!(Passes::parse("a{x='}'},b").unwrap().flags(), ["--a=x='}'", "--b"]);
    }

    #[test]
    fn malformed_pipelines_are_refused() {
        for text in
            ["a(", "a)", "a{", "a b", "(a)", "a{}é", &"a(".repeat(100), &"-p=".repeat(100_000)]
        {
            assert!(Passes::parse(text).is_err(), "{text}");
        }
    }
}
