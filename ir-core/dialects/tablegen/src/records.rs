//! TableGen's records as JSON. A field that is missing or of another kind reads as empty.

use serde_json::{Map, Value};

pub(crate) struct Records(Map<String, Value>);

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    records: &'a Records,
    fields: &'a Value,
}

/// One argument of a `dag`.
pub(crate) struct Argument<'a> {
    pub name: Option<&'a str>,
    pub record: Option<Record<'a>>,
    /// A C++ type given as a string instead of a record.
    pub text: &'a str,
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl Records {
    pub fn read(json: &[u8]) -> Result<Records, String> {
        let records: Map<String, Value> = serde_json::from_slice(json)
            .map_err(|error| format!("the output is not TableGen's JSON: {error}"))?;
        if !records.contains_key("!instanceof") {
            return Err("the output is JSON, but holds no TableGen records".into());
        }
        Ok(Records(records))
    }

    fn named(&self, name: &Value) -> Option<Record<'_>> {
        Some(Record { records: self, fields: self.0.get(name.as_str()?)? })
    }

    pub fn instances(&self, class: &str) -> impl Iterator<Item = Record<'_>> {
        self.0
            .get("!instanceof")
            .into_iter()
            .flat_map(move |all| items(&all[class]))
            .filter_map(|name| self.named(name))
    }
}

impl<'a> Record<'a> {
    pub fn name(self) -> &'a str {
        self.text("!name")
    }

    pub fn is(self, class: &str) -> bool {
        items(&self.fields["!superclasses"]).any(|own| own == class)
    }

    pub fn has(self, field: &str) -> bool {
        !self.fields[field].is_null()
    }

    pub fn text(self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or("")
    }

    pub fn texts(self, field: &str) -> Vec<&'a str> {
        items(&self.fields[field]).filter_map(Value::as_str).collect()
    }

    pub fn number(self, field: &str) -> Option<i64> {
        self.fields[field].as_i64()
    }

    pub fn flag(self, field: &str) -> bool {
        self.number(field) == Some(1)
    }

    pub fn record(self, field: &str) -> Option<Record<'a>> {
        self.records.named(&self.fields[field]["def"])
    }

    pub fn records(self, field: &str) -> Vec<Record<'a>> {
        items(&self.fields[field]).filter_map(|item| self.records.named(&item["def"])).collect()
    }

    pub fn arguments(self, field: &str) -> Vec<Argument<'a>> {
        let argument = |pair: &'a Value| Argument {
            name: pair[1].as_str(),
            record: self.records.named(&pair[0]["def"]),
            text: pair[0].as_str().unwrap_or(""),
        };
        items(&self.fields[field]["args"]).map(argument).collect()
    }

    /// The file name and line of the definition.
    pub fn place(self) -> Option<(&'a str, u32)> {
        let (file, line) = self.texts("!locs").last()?.rsplit_once(':')?;
        Some((file, line.parse().ok()?))
    }

    /// This record, then the chain of those that `field` names.
    pub fn chain(self, field: &'static str) -> impl Iterator<Item = Record<'a>> {
        const LONGEST: usize = 32;
        std::iter::successors(Some(self), move |record| record.record(field)).take(LONGEST)
    }
}
