//! The options of a pass, checked when the pipeline is read.

use super::written::quoted;
use crate::diagnostic::{joined, nearest};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Flag,
    Int,
    Ints,
    Text,
    Choice(&'static [&'static str]),
    Pipeline,
}

/// The declaration of one option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassOption {
    pub name: &'static str,
    pub doc: &'static str,
    /// As it would be written; empty if there is none.
    pub default: String,
    kind: Kind,
}

impl PassOption {
    pub fn flag(name: &'static str, default: bool, doc: &'static str) -> PassOption {
        PassOption { name, doc, default: default.to_string(), kind: Kind::Flag }
    }

    pub fn int(name: &'static str, default: i64, doc: &'static str) -> PassOption {
        PassOption { name, doc, default: default.to_string(), kind: Kind::Int }
    }

    /// Integers between commas.
    pub fn ints(name: &'static str, doc: &'static str) -> PassOption {
        PassOption { name, doc, default: String::new(), kind: Kind::Ints }
    }

    pub fn text(name: &'static str, default: &str, doc: &'static str) -> PassOption {
        PassOption { name, doc, default: default.into(), kind: Kind::Text }
    }

    /// One of `choices`, by default the first.
    pub fn choice(
        name: &'static str,
        choices: &'static [&'static str],
        doc: &'static str,
    ) -> PassOption {
        let default = choices.first().copied().unwrap_or_default().into();
        PassOption { name, doc, default, kind: Kind::Choice(choices) }
    }

    /// The text of a pipeline.
    pub fn pipeline(name: &'static str, default: &str, doc: &'static str) -> PassOption {
        PassOption { name, doc, default: default.into(), kind: Kind::Pipeline }
    }

    pub(super) fn is_pipeline(&self) -> bool {
        self.kind == Kind::Pipeline
    }

    /// What the option takes, in words.
    pub fn expects(&self) -> String {
        match self.kind {
            Kind::Flag => "true or false".into(),
            Kind::Int => "an integer".into(),
            Kind::Ints => "integers between commas".into(),
            Kind::Text => "text".into(),
            Kind::Choice(choices) => format!("one of {}", joined(choices)),
            Kind::Pipeline => "a pipeline".into(),
        }
    }

    fn accepts(&self, value: &str) -> bool {
        match self.kind {
            Kind::Flag => parse_flag(value).is_some(),
            Kind::Int => value.parse::<i64>().is_ok(),
            Kind::Ints => items(value).all(|item| item.parse::<i64>().is_ok()),
            Kind::Choice(choices) => choices.contains(&value),
            Kind::Text | Kind::Pipeline => true,
        }
    }
}

fn parse_flag(value: &str) -> Option<bool> {
    match value {
        "" | "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn items(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// A value for each declared option: the one given, or else its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(Vec<(PassOption, Option<String>)>);

impl Options {
    pub(super) fn defaults(declared: &[PassOption]) -> Options {
        Options(declared.iter().map(|option| (option.clone(), None)).collect())
    }

    pub(super) fn set(
        &mut self,
        pass: &str,
        name: &str,
        value: &str,
    ) -> Result<&PassOption, String> {
        let names = || self.0.iter().map(|(option, _)| option.name);
        let Some(index) = names().position(|known| known == name) else {
            let advice = match nearest(name, names()) {
                Some(near) => format!("did you mean '{near}'?"),
                None if self.0.is_empty() => "it takes none".into(),
                None => format!("it takes {}", joined(names())),
            };
            return Err(format!("pass '{pass}' has no option '{name}'; {advice}"));
        };
        let (option, given) = &mut self.0[index];
        if !option.accepts(value) {
            let expects = option.expects();
            return Err(format!("option '{name}' of pass '{pass}' takes {expects}, not '{value}'"));
        }
        *given =
            Some(if option.kind == Kind::Flag && value.is_empty() { "true" } else { value }.into());
        Ok(option)
    }

    fn entry(&self, name: &str) -> &(PassOption, Option<String>) {
        let found = self.0.iter().find(|(option, _)| option.name == name);
        found.unwrap_or_else(|| panic!("the pass declares no option '{name}'"))
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.entry(name).1.is_some()
    }

    pub fn text(&self, name: &str) -> &str {
        let (option, given) = self.entry(name);
        given.as_ref().unwrap_or(&option.default)
    }

    pub fn flag(&self, name: &str) -> bool {
        parse_flag(self.text(name)) == Some(true)
    }

    pub fn int(&self, name: &str) -> i64 {
        self.text(name).parse().unwrap_or_default()
    }

    pub fn ints(&self, name: &str) -> Vec<i64> {
        self.list(name).filter_map(|item| item.parse().ok()).collect()
    }

    /// The parts of a text between its commas.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        items(self.text(name))
    }
}

/// `{name=value ...}` for the options that were given, or nothing.
impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut opener = "{";
        for (option, given) in &self.0 {
            let Some(value) = given else { continue };
            write!(f, "{}{}=", std::mem::replace(&mut opener, " "), option.name)?;
            f.write_str(&quoted(value))?;
        }
        f.write_str(if opener == "{" { "" } else { "}" })
    }
}
