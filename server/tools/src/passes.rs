//! A pipeline as text, for passes that only the user's tool may know: it can be cut short, thinned
//! out, and written as that tool's flags.

use crate::lit::script;

const MAX_NESTING: usize = 64;
const MODULE: &str = "builtin.module";

/// Flags of `mlir-opt` that name no pass. So are all that start with `mlir-`.
const SWITCHES: [&str; 16] = [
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
];
/// Flags whose value may be the next word.
const TAKE_A_VALUE: [&str; 6] =
    ["o", "p", "pass-pipeline", "irdl-file", "load-dialect-plugin", "load-pass-plugin"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    /// The ops that it is nested under, within the module, outermost first.
    pub anchors: Vec<String>,
    pub name: String,
    pub options: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Passes {
    pub steps: Vec<Step>,
    /// The op at the root of a textual pipeline. Without one, each pass nests itself.
    root: Option<String>,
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
            let is_switch = SWITCHES.contains(&name) || name == "verify-roundtrip";
            if matches!(name, "p" | "pass-pipeline") {
                flags.passes = Passes::parse(value.unwrap_or(""))?;
            } else if is_switch
                || ["mlir-", "remark-", "remarks-"].iter().any(|start| name.starts_with(start))
            {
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

impl Step {
    fn text(&self) -> String {
        match self.options.as_str() {
            "" => self.name.clone(),
            options => format!("{}{{{options}}}", self.name),
        }
    }
}

impl Passes {
    /// Reads MLIR's textual form, a plain list, or flags.
    pub fn parse(text: &str) -> Result<Passes, String> {
        if text.trim_start().starts_with('-') {
            return Ok(OptFlags::read(&script::words(text)?)?.passes);
        }
        let mut passes = Passes::default();
        let mut anchors: Vec<String> = Vec::new();
        let mut rest = text.trim();
        let mut top_level_items = 0;
        while !rest.is_empty() {
            let (name, after) =
                rest.split_at(rest.find([',', '(', ')', '{']).unwrap_or(rest.len()));
            let (options, after) = take_options(after)?;
            let name = name.trim();
            if name.contains(|char: char| char.is_whitespace() || char == '}') {
                return Err(format!("expected ',' between the passes in '{name}'"));
            }
            let after = after.trim_start();
            top_level_items += usize::from(anchors.is_empty() && !name.is_empty());
            if !name.is_empty() && !after.starts_with('(') {
                let (name, options) = (name.to_string(), options.trim().to_string());
                passes.steps.push(Step { anchors: anchors.clone(), name, options });
            }
            match after.chars().next() {
                Some('(') if name.is_empty() => {
                    return Err("expected an op's name before '('".into());
                }
                Some('(') if anchors.len() == MAX_NESTING => {
                    return Err(format!(
                        "the pipeline nests deeper than the limit of {MAX_NESTING}"
                    ));
                }
                Some('(') => anchors.push(name.to_string()),
                Some(')') => drop(anchors.pop().ok_or("the pipeline has a ')' too many")?),
                Some(',') | None => {}
                Some(other) => {
                    return Err(format!("unexpected '{other}' after the options of '{name}'"));
                }
            }
            rest = after.get(1..).unwrap_or("");
        }
        if !anchors.is_empty() {
            return Err("the pipeline lacks a ')'".into());
        }
        let first = passes.steps.first().and_then(|step| step.anchors.first()).cloned();
        if let Some(root) =
            first.filter(|root| top_level_items == 1 && (root == MODULE || root == "any"))
        {
            passes.steps.iter_mut().for_each(|step| drop(step.anchors.remove(0)));
            passes.root = Some(root);
        }
        Ok(passes)
    }

    pub fn with_steps(&self, steps: Vec<Step>) -> Passes {
        Passes { steps, root: self.root.clone() }
    }

    /// Adds `more`, unless one nests itself and the other does not, which no one call can express.
    pub fn append(&mut self, more: Passes) {
        if self.steps.is_empty() {
            *self = more;
        } else if self.root == more.root {
            self.steps.extend(more.steps);
        }
    }

    pub fn prefix(&self, length: usize) -> Passes {
        self.with_steps(self.steps[..length].to_vec())
    }

    /// In the form that `--pipeline` takes.
    pub fn text(&self) -> String {
        match &self.root {
            Some(root) if !self.steps.is_empty() => format!("{root}({})", list(&self.steps, 0)),
            _ => list(&self.steps, 0),
        }
    }

    /// As arguments of an `opt`-like program.
    pub fn flags(&self) -> Vec<String> {
        if self.steps.iter().any(|step| self.root.is_some() || !step.anchors.is_empty()) {
            let root = self.root.as_deref().unwrap_or(MODULE);
            return vec![format!("--pass-pipeline={root}({})", list(&self.steps, 0))];
        }
        let flag = |step: &Step| match step.options.as_str() {
            "" => format!("--{}", step.name),
            options => format!("--{}={options}", step.name),
        };
        self.steps.iter().map(flag).collect()
    }
}

fn list(steps: &[Step], depth: usize) -> String {
    let groups = steps.chunk_by(|a, b| {
        a.anchors.get(depth).is_some_and(|anchor| b.anchors.get(depth) == Some(anchor))
    });
    let item = |group: &[Step]| match group[0].anchors.get(depth) {
        Some(anchor) => format!("{anchor}({})", list(group, depth + 1)),
        None => group[0].text(),
    };
    groups.map(item).collect::<Vec<_>>().join(",")
}

/// Splits `{options}` off the start of `text`, if it is there.
fn take_options(text: &str) -> Result<(&str, &str), String> {
    if !text.starts_with('{') {
        return Ok(("", text));
    }
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        if depth == 0 {
            return Ok((&text[1..at], &text[at + 1..]));
        }
    }
    Err("the pipeline lacks a '}'".into())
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
    fn malformed_pipelines_are_refused() {
        for text in ["a(", "a)", "a{", "a b", "(a)", "a{}é", &"a(".repeat(100)] {
            assert!(Passes::parse(text).is_err(), "{text}");
        }
    }
}
