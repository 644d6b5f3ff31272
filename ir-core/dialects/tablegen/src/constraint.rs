//! Named constraints, enums and defaults.

use crate::Converter;
use crate::cpp::{hole, is_word, last_segment, normalized, quoted, sigil_name};
use crate::predicate::builtin_class;
use crate::records::Record;
use std::hash::{Hash, Hasher};

/// A constraint, and whether a format can be trusted to read and write what meets it.
pub(crate) struct Converted {
    pub text: String,
    /// It is known how the value is written without `qualified(...)`.
    pub is_readable_stripped: bool,
}

impl<'a> Converter<'a> {
    /// Declares a constraint under a name that depends on its content, so that files can be merged.
    fn declared(&mut self, summary: &str, expression: &str) -> String {
        let item = format!("{} = {expression}", quoted(summary));
        let mut hasher = std::hash::DefaultHasher::new();
        item.hash(&mut hasher);
        let name = format!("C{:x}", hasher.finish());
        self.items.insert(format!("constraint {name}"), item);
        name
    }

    pub(crate) fn enumeration(&mut self, info: Record<'a>) -> Option<String> {
        let name = Some(info.text("className")).filter(|name| is_word(name))?;
        let width = info
            .number("bitwidth")
            .or_else(|| info.record("baseAttrClass")?.record("valueType")?.number("bitwidth"))?;
        let cases: Vec<String> = info
            .records("enumerants")
            .iter()
            .map(|case| {
                format!(
                    "{} = {}",
                    quoted(case.text("str")),
                    case.number("value").unwrap_or(0) as u64
                        & (u64::MAX >> (64 - width.clamp(1, 64)))
                )
            })
            .collect();
        let mut item = format!("{} : i{width}", quoted(info.text("summary")));
        if info.has("separator") {
            item += &format!(" separator {}", quoted(info.text("separator")));
            item += if info.flag("printBitEnumPrimaryGroups") { " grouped" } else { "" };
        }
        self.items.insert(format!("enum {name}"), format!("{item} = {}", cases.join(", ")));
        Some(name.to_owned()).filter(|_| !cases.is_empty())
    }

    pub(crate) fn type_constraint(&mut self, constraint: Record<'a>) -> Converted {
        let class = normalized(if constraint.has("cppType") {
            constraint.text("cppType")
        } else {
            constraint.text("cppClassName")
        });
        let def =
            if constraint.is("TypeDef") { Some(constraint) } else { self.definition_of(&class) };
        let mut expression = format!("({})", self.predicate(constraint.record("predicate")));
        if let Some((def, name)) = def.and_then(|def| Some((def, sigil_name(def)?))) {
            let is_alone =
                def.arguments("parameters").is_empty() && !def.flag("hasCustomAssemblyFormat");
            expression = if is_alone {
                format!("{name} & `{name}`")
            } else {
                format!("{name} & {expression}")
            };
        }
        let is_readable_stripped = def.is_none_or(|def| self.is_readable(def, 0));
        Converted {
            text: self.declared(constraint.text("summary"), &expression),
            is_readable_stripped,
        }
    }

    pub(crate) fn definition_of(&self, class: &str) -> Option<Record<'a>> {
        builtin_class(class).is_none().then(|| self.classes.definitions.get(class)).flatten()
    }

    pub(crate) fn attr_constraint(&mut self, attr: Record<'a>) -> Converted {
        let class = normalized(attr.text("storageType"));
        let def = attr
            .chain("baseAttr")
            .find(|base| base.is("AttrDef"))
            .or_else(|| self.definition_of(&class));
        let info = attr.chain("baseAttr").find(|base| base.has("enumerants"));
        let mut predicate = self.predicate(attr.record("predicate"));
        let form = match (info, def) {
            (Some(info), _) => self.enumeration(info).inspect(|_| predicate = "any".into()),
            (_, Some(def)) => sigil_name(def),
            _ if attr.chain("baseAttr").any(|base| base.name() == "SymbolNameAttr") => {
                Some("symbol_name".into())
            }
            _ => self.builtin_form(attr, &class),
        };
        let is_readable_stripped =
            form.is_some() && (info.is_some() || def.is_none_or(|def| self.is_readable(def, 0)));
        let expression = format!("({}) & ({predicate})", form.as_deref().unwrap_or("any"));
        Converted { text: self.declared(attr.text("summary"), &expression), is_readable_stripped }
    }

    /// The constraint that says how an attribute of a builtin class is written.
    fn builtin_form(&mut self, attr: Record<'a>, class: &str) -> Option<String> {
        let value_type = attr.record("valueType").filter(|ty| !ty.text("builderCall").is_empty());
        match (class, value_type) {
            ("IntegerAttr" | "FloatAttr", Some(ty)) => {
                let ty = self.predicate(ty.record("predicate"));
                let kind = if class == "IntegerAttr" { "int_attr" } else { "float_attr" };
                (is_word(&ty) && ty != "unknown").then(|| format!("{kind}({ty})"))
            }
            (
                "ElementsAttr"
                | "DenseElementsAttr"
                | "DenseIntElementsAttr"
                | "DenseFPElementsAttr",
                Some(_),
            ) => None,
            // An interface has no syntax of its own.
            _ if attr.chain("baseAttr").any(|base| base.is("AttrInterface")) => Some("any".into()),
            _ => builtin_class(class),
        }
    }

    /// The default of an attribute or parameter, in the form that a format would write it.
    pub(crate) fn default_value(&self, record: Record<'a>, class: &str) -> Option<String> {
        let code = normalized(record.text("defaultValue"));
        let wrapped = record.chain("baseAttr").find(|base| base.has("enum"));
        let plain = record.chain("baseAttr").find(|base| base.has("enumerants"));
        if let Some(info) =
            plain.or(wrapped.and_then(|def| def.record("enum"))).or(self.classes.enums.get(class))
        {
            let case = info
                .records("enumerants")
                .into_iter()
                .find(|case| case.text("symbol") == last_segment(&code))?;
            let keyword = quoted(case.text("str"));
            let Some(def) = wrapped else { return Some(keyword) };
            let format: String = def.text("assemblyFormat").split_whitespace().collect();
            return match format.as_str() {
                "$value" => Some(keyword),
                "`<`$value`>`" => Some(format!("<{keyword}>")),
                _ => None,
            };
        }
        let is_number = code.parse::<i64>().is_ok()
            || hole(&code, "0x@").is_some_and(|it| u64::from_str_radix(it, 16).is_ok());
        let is_integer =
            matches!(class, "IntegerAttr" | "unsigned" | "int") || class.ends_with("_t");
        match (class, code.as_str()) {
            ("BoolAttr" | "bool", "true" | "false") => Some(code),
            ("ArrayAttr", "{}") => Some("[]".into()),
            (_, "{}") if hole(class, "Dense@ArrayAttr").is_some() => Some("[]".into()),
            ("StringAttr" | "StringRef", _) => {
                let text = hole(record.text("defaultValue").trim(), "\"@\"")
                    .filter(|it| !it.contains(['\\', '"', '`']))?;
                Some(quoted(text))
            }
            _ => Some(code).filter(|_| is_number && is_integer),
        }
    }
}
