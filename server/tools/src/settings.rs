//! `mlir-analyzer.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ir::pass::Pipeline;
use ir::{Diagnostic, Registry, Severity, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::passes::Passes;
use crate::process::Limits;

/// The name of the settings file. The nearest one above a document applies to it.
pub const SETTINGS_FILE: &str = "mlir-analyzer.toml";
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A `[[dialect]]` table. Paths are absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct DialectSource {
    pub tablegen: PathBuf,
    pub include: Vec<PathBuf>,
    /// Where `tablegen` is given in the settings file.
    pub span: Span,
}

/// The content of a settings file. What is mistaken is left out, and the rest applies.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileSettings {
    pub path: PathBuf,
    pub text: String,
    pub pipeline: Option<Spanned<String>>,
    pub tool: Option<String>,
    pub tools: BTreeMap<String, String>,
    pub dialects: Vec<DialectSource>,
    /// The files that passes read, by `table.key`.
    pub inputs: BTreeMap<&'static str, PathBuf>,
    pub limits: Limits,
    pub mistakes: Vec<Diagnostic>,
}

type Value<'a> = Spanned<DeValue<'a>>;

impl FileSettings {
    /// The settings of the nearest file in `folder` or above it.
    pub fn find(folder: &Path, registry: &Registry) -> Option<FileSettings> {
        let path = folder.ancestors().map(|f| f.join(SETTINGS_FILE)).find(|path| path.is_file())?;
        let too_large = path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES);
        let text = if too_large {
            Err(format!("the file is larger than the limit of {} MB", MAX_FILE_BYTES >> 20))
        } else {
            ir_driver::input::read(&path)
        };
        Some(match text {
            Ok(text) => FileSettings::parse(&path, &text, registry),
            Err(reason) => {
                let mistakes = vec![*Diagnostic::error(Span::default(), reason)];
                FileSettings { path, mistakes, ..FileSettings::default() }
            }
        })
    }

    pub fn parse(path: &Path, text: &str, registry: &Registry) -> FileSettings {
        let mut settings =
            FileSettings { path: path.into(), text: text.into(), ..FileSettings::default() };
        let (table, errors) = DeTable::parse_recoverable(text);
        // Later syntax errors mostly follow from the first, and what was recovered may be wrong.
        match errors.first() {
            Some(error) => settings.mistake(error.span().unwrap_or(0..0), error.message()),
            None => settings.read_top(table.get_ref(), registry),
        }
        settings.check_pipeline(registry);
        settings.mistakes.sort_by_key(|mistake| mistake.span);
        settings
    }

    /// The passes may be those of a tool that the user sets elsewhere, so a name is only warned about.
    fn check_pipeline(&mut self, registry: &Registry) {
        let Some(pipeline) = self.pipeline.clone() else { return };
        let has_tool = self.tool.is_some() || !self.tools.is_empty();
        match Passes::parse(pipeline.get_ref())
            .map(|passes| Pipeline::parse(&passes.text(), registry))
        {
            Err(reason) => self.mistake(pipeline.span(), &reason),
            Ok(Err(error)) if !has_tool => {
                let span = Span::new(pipeline.span().start, pipeline.span().end);
                self.mistakes.push(*Diagnostic::new(Severity::Warning, span, error.message));
            }
            Ok(_) => {}
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn read_top(&mut self, table: &DeTable, registry: &Registry) {
        for (key, value) in table {
            match key.get_ref().as_ref() {
                "pipeline" => {
                    self.pipeline = self.text(value).map(|text| Spanned::new(value.span(), text));
                }
                "tool" => self.tool = self.text(value),
                "dialect" => match value.get_ref() {
                    DeValue::Array(items) => items.iter().for_each(|item| self.read_dialect(item)),
                    _ => self.read_dialect(value),
                },
                "tools" => {
                    for (name, program) in self.table(value) {
                        let program = self.text(program);
                        self.tools.extend(program.map(|p| (name.get_ref().to_string(), p)));
                    }
                }
                "limits" => self.read_limits(value),
                name => {
                    let keys = registry.inputs.iter().map(|input| input.key);
                    let inputs: Vec<_> =
                        keys.filter_map(|key| Some((key, key.split_once('.')?))).collect();
                    if inputs.iter().all(|(_, (table, _))| *table != name) {
                        let mut known = vec!["pipeline", "tool", "dialect", "tools", "limits"];
                        known.extend(inputs.iter().map(|(_, (table, _))| *table));
                        self.unknown(key, &known);
                        continue;
                    }
                    let here = inputs.iter().filter(|(_, (table, _))| *table == name);
                    self.read_inputs(
                        value,
                        &here.map(|(whole, (_, key))| (*key, *whole)).collect(),
                    );
                }
            }
        }
    }

    /// `known` gives the whole key of each that the table may have.
    fn read_inputs(&mut self, table: &Value, known: &BTreeMap<&str, &'static str>) {
        for (key, value) in self.table(table) {
            match known.get(key.get_ref().as_ref()) {
                Some(whole) => {
                    let path = self.existing_path(value);
                    self.inputs.extend(path.map(|path| (*whole, path)));
                }
                None => self.unknown(key, &known.keys().copied().collect::<Vec<_>>()),
            }
        }
    }

    fn read_dialect(&mut self, table: &Value) {
        let mut dialect = DialectSource::default();
        for (key, value) in self.table(table) {
            match (key.get_ref().as_ref(), value.get_ref()) {
                ("tablegen", _) => {
                    dialect.tablegen = self.existing_path(value).unwrap_or_default();
                    dialect.span = Span::new(value.span().start, value.span().end);
                }
                ("include", DeValue::Array(items)) => {
                    dialect.include.extend(items.iter().filter_map(|item| self.path(item)));
                }
                ("include", _) => dialect.include.extend(self.path(value)),
                _ => self.unknown(key, &["tablegen", "include"]),
            }
        }
        if dialect.span == Span::default() {
            self.mistake(table.span(), "a [[dialect]] needs `tablegen = \"FILE.td\"`");
        } else if dialect.tablegen != Path::new("") {
            self.dialects.push(dialect);
        }
    }

    fn read_limits(&mut self, table: &Value) {
        const LARGEST: f64 = 1e6;
        for (key, value) in self.table(table) {
            let amount = match value.get_ref() {
                DeValue::Integer(n) => {
                    i64::from_str_radix(n.as_str(), n.radix()).ok().map(|n| n as f64)
                }
                DeValue::Float(number) => number.as_str().parse().ok(),
                _ => None,
            };
            let set: fn(&mut Limits, f64) = match key.get_ref().as_ref() {
                "seconds" => |limits, amount| limits.time = Duration::from_secs_f64(amount),
                "memory-mb" => |limits, amount| limits.memory_bytes = (amount.ceil() as u64) << 20,
                "output-mb" => {
                    |limits, amount| limits.output_bytes = (amount.ceil() as usize) << 20
                }
                _ => {
                    self.unknown(key, &["seconds", "memory-mb", "output-mb"]);
                    continue;
                }
            };
            match amount.filter(|amount| *amount > 0.0 && *amount <= LARGEST) {
                Some(amount) => set(&mut self.limits, amount),
                None => self.mistake(value.span(), "expected a number above 0 and at most 1000000"),
            }
        }
    }

    fn table<'a, 'i>(
        &mut self,
        value: &'a Value<'i>,
    ) -> Vec<(&'a Spanned<std::borrow::Cow<'i, str>>, &'a Value<'i>)> {
        let table = value.get_ref().as_table();
        if table.is_none() {
            self.wrong_type(value, "a table");
        }
        table.into_iter().flatten().collect()
    }

    fn text(&mut self, value: &Value) -> Option<String> {
        let text = value.get_ref().as_str();
        if text.is_none() {
            self.wrong_type(value, "a string");
        }
        text.map(|text| text.trim().to_string()).filter(|text| !text.is_empty())
    }

    fn path(&mut self, value: &Value) -> Option<PathBuf> {
        self.text(value).map(|text| resolve(self.folder(), &text))
    }

    fn existing_path(&mut self, value: &Value) -> Option<PathBuf> {
        let path = self.path(value)?;
        if !path.exists() {
            self.mistake(value.span(), &format!("'{}' does not exist", path.display()));
            return None;
        }
        Some(path)
    }

    fn wrong_type(&mut self, value: &Value, wanted: &str) {
        let found = value.get_ref().type_str();
        self.mistake(value.span(), &format!("expected {wanted}, but found: {found}"));
    }

    /// Only a warning, so that a file written for a later release still opens.
    fn unknown(&mut self, key: &Spanned<std::borrow::Cow<str>>, known: &[&str]) {
        let name = key.get_ref();
        let advice = match ir::diagnostic::nearest(name, known.iter().copied()) {
            Some(nearest) => format!("did you mean '{nearest}'?"),
            None if name.starts_with("trust") => {
                "a workspace cannot trust itself: use --trust, or trust it in the editor".into()
            }
            None => format!("the settings here are {}", known.join(", ")),
        };
        let span = Span::new(key.span().start, key.span().end);
        let message = format!("unknown setting '{name}'; {advice}");
        self.mistakes.push(*Diagnostic::new(Severity::Warning, span, message));
    }

    fn mistake(&mut self, range: std::ops::Range<usize>, message: &str) {
        let error = Diagnostic::error(Span::new(range.start, range.end), message);
        self.mistakes.push(*error.naming_stray(self.text.get(range.start..).unwrap_or_default()));
    }
}

/// `path` as seen from `folder`, with `~/` for the user's home.
pub(crate) fn resolve(folder: &Path, path: &str) -> PathBuf {
    match path.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(path),
    }
}
