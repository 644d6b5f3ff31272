//! The flags of `opt` and `translate`, spelt as `mlir-opt` takes them: with one dash or two.

use std::fmt::Write;

use ir::Registry;
use ir::pass::{Pipeline, Step};
use ir::print::PrintOptions;
use ir::registry::Translation;

/// Each flag with the form of its value, and what it does.
const FLAGS: &[(&str, &str, &str)] = &[
    ("o", " FILE", "Write the output to this file"),
    ("pass-pipeline", "=PIPELINE", "Run this pipeline, in MLIR's form or as a plain list"),
    ("split-input-file", "[=MARKER]", "Treat each part between `// -----` lines by itself"),
    ("output-split-marker", "=MARKER", "Put this between the outputs of the parts"),
    ("verify-diagnostics", "[=only-expected]", "Match diagnostics with `expected-*` comments"),
    ("verify-roundtrip", "", "Check that the input reads the same after being printed"),
    ("verify-each", "=false", "Do not verify after each pass"),
    ("allow-unregistered-dialect", "", "Accept ops, types and attributes of unknown dialects"),
    ("no-implicit-module", "", "Do not put a module around the one top-level op"),
    ("mlir-print-op-generic", "", "Print all ops in generic form"),
    ("mlir-print-debuginfo", "", "Print locations"),
    ("mlir-print-local-scope", "", "Print attributes and types in place of aliases"),
    ("mlir-use-nameloc-as-prefix", "", "Keep the names of values and blocks"),
    ("mlir-elide-elementsattrs-if-larger", "=COUNT", "Leave out constants with more elements"),
    ("mlir-print-ir-after-all", "", "Print the IR to standard error after each pass"),
    ("mlir-print-ir-after", "=PASSES", "Print the IR after these passes"),
    ("mlir-print-ir-after-change", "", "Print the IR only after passes that changed it"),
    ("mlir-print-ir-before-all", "", "Print the IR to standard error before each pass"),
    ("mlir-print-ir-before", "=PASSES", "Print the IR before these passes"),
    ("mlir-print-ir-module-scope", "", "Print the whole module before or after a nested pass"),
    ("mlir-timing", "", "Print the time that each pass took"),
    ("dump-pass-pipeline", "", "Print the pipeline before running it"),
    ("show-dialects", "", "List the dialects"),
    ("list-passes", "", "List the passes"),
    ("help", "", "Print this text"),
];

/// Flags of `mlir-opt` that make no difference here.
const IGNORED: [&str; 5] = [
    "mlir-disable-threading",
    "mlir-print-op-on-diagnostic",
    "mlir-print-stacktrace-on-diagnostic",
    "mlir-print-assume-verified",
    "color",
];

/// The passes around which the IR is printed.
#[derive(Default)]
pub(crate) struct Dumps {
    pub all: bool,
    pub passes: Vec<&'static str>,
}

impl Dumps {
    pub fn includes(&self, step: &Step) -> bool {
        self.all || self.passes.contains(&step.pass.name)
    }
}

#[derive(Default)]
pub(crate) struct Flags {
    pub help: bool,
    /// What to print in place of running.
    pub listing: Option<String>,
    pub input: Option<String>,
    pub output: Option<String>,
    pub pipeline: Pipeline,
    pub translation: Option<Translation>,
    pub split: bool,
    pub split_marker: Option<String>,
    pub output_marker: Option<String>,
    pub verify_diagnostics: bool,
    pub only_expected: bool,
    pub verify_roundtrip: bool,
    pub skip_verify_each: bool,
    pub allow_unregistered: bool,
    pub no_implicit_module: bool,
    pub print: PrintOptions,
    pub before: Dumps,
    pub after: Dumps,
    pub only_changes: bool,
    pub module_scope: bool,
    pub timing: bool,
    pub dump_pipeline: bool,
}

impl Flags {
    /// `arguments` start with the command's name.
    pub fn parse(registry: &Registry, arguments: &[String]) -> Result<Flags, String> {
        let mut flags = Flags::default();
        let mut arguments = arguments.iter().map(String::as_str);
        let translates = arguments.next() == Some("translate");
        let mut only_files = false;
        while let Some(argument) = arguments.next() {
            let flag = argument.strip_prefix("--").or(argument.strip_prefix('-'));
            match flag.filter(|_| argument != "-" && !only_files) {
                Some("") => only_files = true,
                Some(flag) => flags.read(registry, flag, translates, &mut arguments)?,
                None => {
                    if let Some(first) = flags.input.replace(argument.into()) {
                        return Err(format!(
                            "expected one input file, but got '{first}' and '{argument}'"
                        ));
                    }
                }
            }
        }
        if translates && flags.translation.is_none() && !flags.help {
            let names: Vec<_> =
                registry.translations.iter().map(|t| format!("--{}", t.name)).collect();
            return Err(format!("name a translation: {}", names.join(", ")));
        }
        Ok(flags)
    }

    fn read<'a>(
        &mut self,
        registry: &Registry,
        flag: &'a str,
        translates: bool,
        rest: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), String> {
        let (name, given) = flag.split_once('=').map_or((flag, None), |(n, v)| (n, Some(v)));
        let mut value = || given.or_else(|| rest.next()).ok_or(format!("--{name} needs a value"));
        let on = || match given {
            None | Some("true" | "True" | "TRUE" | "1") => Ok(true),
            Some("false" | "False" | "FALSE" | "0") => Ok(false),
            Some(other) => Err(format!("--{name} takes true or false, not '{other}'")),
        };
        let passes = |list: &str| -> Result<Vec<&'static str>, String> {
            let step = |name| Step::parse(name, "", registry).map_err(|error| error.message);
            list.split(',').map(|name| Ok(step(name)?.pass.name)).collect()
        };
        match name {
            "o" => self.output = Some(value()?.into()),
            "p" | "pass-pipeline" => {
                let pipeline =
                    Pipeline::parse(value()?, registry).map_err(|error| error.message)?;
                self.pipeline.steps.extend(pipeline.steps);
            }
            "split-input-file" => {
                self.split = true;
                self.split_marker = given.filter(|marker| !marker.is_empty()).map(str::to_string);
            }
            "output-split-marker" => self.output_marker = Some(value()?.into()),
            "verify-diagnostics" => {
                self.only_expected = given == Some("only-expected");
                self.verify_diagnostics = self.only_expected || given == Some("all") || on()?;
            }
            "verify-roundtrip" => self.verify_roundtrip = on()?,
            "verify-each" => self.skip_verify_each = !on()?,
            "allow-unregistered-dialect" => self.allow_unregistered = on()?,
            "no-implicit-module" => self.no_implicit_module = on()?,
            "mlir-print-op-generic" => self.print.generic = on()?,
            "mlir-print-debuginfo" => self.print.debug_info = on()?,
            "mlir-print-local-scope" => self.print.local_scope = on()?,
            "mlir-use-nameloc-as-prefix" => self.print.keep_names = on()?,
            "mlir-elide-elementsattrs-if-larger" => {
                let count = value()?.parse().map_err(|_| format!("--{name} takes a number"))?;
                self.print.elide_above = Some(count);
            }
            "mlir-print-ir-after-all" => self.after.all = on()?,
            "mlir-print-ir-after" => self.after.passes.extend(passes(value()?)?),
            "mlir-print-ir-after-change" => self.only_changes = on()?,
            "mlir-print-ir-before-all" => self.before.all = on()?,
            "mlir-print-ir-before" => self.before.passes.extend(passes(value()?)?),
            "mlir-print-ir-module-scope" => self.module_scope = on()?,
            "mlir-timing" => self.timing = on()?,
            "dump-pass-pipeline" => self.dump_pipeline = on()?,
            "show-dialects" => {
                let names: Vec<_> =
                    registry.dialects().iter().map(|dialect| dialect.name).collect();
                self.listing = Some(format!("Available Dialects: {}\n", names.join(",")));
            }
            "list-passes" => self.listing = Some(pass_list(registry)),
            "h" | "help" => self.help = true,
            _ if IGNORED.contains(&name) => {}
            _ => return self.read_extension(registry, name, given, translates),
        }
        Ok(())
    }

    /// A pass or a translation.
    fn read_extension(
        &mut self,
        registry: &Registry,
        name: &str,
        options: Option<&str>,
        translates: bool,
    ) -> Result<(), String> {
        match registry.translations.iter().find(|translation| translation.name == name) {
            Some(_) if !translates => return Err(format!("--{name} is a flag of `translate`")),
            Some(translation) => {
                return match self.translation.replace(*translation) {
                    Some(first) => Err(format!("--{} and --{name} exclude each other", first.name)),
                    None => Ok(()),
                };
            }
            None => {}
        }
        if registry.pass(name).is_none() {
            let known = (FLAGS.iter().map(|(name, ..)| *name))
                .chain(registry.passes().map(|pass| pass.name))
                .chain(registry.translations.iter().map(|translation| translation.name));
            let advice = ir::diagnostic::nearest(name, known)
                .map(|near| format!("; did you mean '--{near}'?"));
            return Err(format!("unknown pass or flag '--{name}'{}", advice.unwrap_or_default()));
        }
        let step = Step::parse(name, options.unwrap_or(""), registry);
        self.pipeline.steps.push(step.map_err(|error| error.message)?);
        Ok(())
    }
}

fn help_line(out: &mut String, flag: &str, summary: &str) {
    let _ = writeln!(out, "  {flag:<44} {summary}");
}

fn pass_list(registry: &Registry) -> String {
    let mut passes: Vec<_> = registry.passes().collect();
    passes.sort_by_key(|pass| pass.name);
    let mut out = String::new();
    for pass in passes {
        help_line(&mut out, &format!("--{}", pass.name), pass.summary);
        for option in &pass.options {
            help_line(&mut out, &format!("    {}={}", option.name, option.default), option.doc);
        }
    }
    out
}

pub(crate) fn help(registry: &Registry, command: &str) -> String {
    let mut out = format!("Usage: mlir-analyzer {command} [FLAGS] [FILE]\n\n");
    out += "Flags take one dash or two. Without a file, or with `-`, the input is standard input.\n\nFlags:\n";
    for (name, value, summary) in FLAGS {
        let dashes = if name.len() == 1 { "-" } else { "--" };
        help_line(&mut out, &format!("{dashes}{name}{value}"), summary);
    }
    if command == "translate" {
        out += "\nTranslations:\n";
        for translation in &registry.translations {
            help_line(&mut out, &format!("--{}", translation.name), translation.summary);
        }
    } else {
        out += "\nPasses, with their options as --pass='name=value name=value':\n";
        out += &pass_list(registry);
    }
    out
}
