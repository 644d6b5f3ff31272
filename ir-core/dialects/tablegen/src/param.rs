//! Types and attributes.

use crate::Converter;
use crate::cpp::{hole, is_word, last_segment, normalized, quoted, sigil_name};
use crate::predicate::builtin_class;
use crate::records::{Argument, Record};

/// Definitions that nest deeper than this, or in a circle, are taken to be readable.
const MAX_DEPTH: usize = 3;

/// What a parameter holds, as far as its syntax goes.
enum Holds<'a> {
    Plain(String),
    Enum(Record<'a>),
    Instance(Record<'a>),
}

fn class_of(parameter: &Argument<'_>) -> String {
    normalized(parameter.record.map_or(parameter.text, |record| record.text("cppType")))
}

fn list_element(class: &str) -> Option<&str> {
    ["ArrayRef<@>", "SmallVector<@>", "std::vector<@>"]
        .iter()
        .find_map(|pattern| hole(class, pattern))
}

/// The format on one line, if it calls no C++ but the directives that are known.
pub(crate) fn usable_format(record: Record<'_>) -> Option<String> {
    let format = record.text("assemblyFormat").replace(['\n', '\r', '\t'], " ");
    let is_known = |call: &str| call.starts_with("DynamicIndexList>") && !format.contains('"');
    let calls_cpp =
        record.flag("hasCustomAssemblyFormat") || !format.split("custom<").skip(1).all(is_known);
    (!calls_cpp).then(|| format.trim().to_owned())
}

impl<'a> Converter<'a> {
    fn holds(&self, parameter: &Argument<'a>) -> Option<Holds<'a>> {
        let is_standard =
            |record: Record<'_>| record.is("EnumParameter") || record.is("StringRefParameter");
        if parameter
            .record
            .is_some_and(|it| (it.has("parser") || it.has("printer")) && !is_standard(it))
        {
            return None;
        }
        let whole = class_of(parameter);
        let class = list_element(&whole).or(hole(&whole, "std::optional<@>")).unwrap_or(&whole);
        let plain = match class {
            "bool" => "bool".to_owned(),
            "int" => "int_attr(i32)".to_owned(),
            "unsigned" | "unsignedint" => "int_attr(ui32)".to_owned(),
            "size_t" => "int_attr(ui64)".to_owned(),
            "StringRef" | "std::string" => "string".to_owned(),
            "Attribute" => "any_attr".to_owned(),
            _ => {
                let width = |pattern: &str| hole(class, pattern)?.parse::<u8>().ok();
                let builtin = builtin_class(class)
                    .map(|it| if class.ends_with("Type") { format!("type({it})") } else { it });
                let number = width("int@_t")
                    .map(|it| format!("int_attr(i{it})"))
                    .or(width("uint@_t").map(|it| format!("int_attr(ui{it})")));
                let declared = self
                    .classes
                    .enums
                    .get(class)
                    .map(Holds::Enum)
                    .or(self.definition_of(class).map(Holds::Instance));
                let is_interface = last_segment(class).ends_with("TypeInterface");
                return builtin
                    .or(number)
                    .or(is_interface.then(|| "type".to_owned()))
                    .map(Holds::Plain)
                    .or(declared);
            }
        };
        Some(Holds::Plain(plain))
    }

    /// Whether the whole syntax of a type or attribute is known.
    pub(crate) fn is_readable(&self, def: Record<'a>, depth: usize) -> bool {
        let is_readable = |parameter: &Argument<'a>| match self.holds(parameter) {
            _ if parameter.record.is_some_and(|it| it.is("AttributeSelfTypeParameter")) => true,
            Some(Holds::Instance(inner)) => {
                depth >= MAX_DEPTH || self.is_readable(inner, depth + 1)
            }
            other => other.is_some() && parameter.name.is_some_and(is_word),
        };
        let parameters = def.arguments("parameters");
        usable_format(def).is_some_and(|format| parameters.is_empty() || !format.is_empty())
            && sigil_name(def).is_some()
            && parameters.iter().all(is_readable)
    }

    fn parameter(&mut self, parameter: &Argument<'a>) -> Option<String> {
        let name = parameter.name?;
        if parameter.record.is_some_and(|it| it.is("AttributeSelfTypeParameter")) {
            return Some(format!("\n  param {name}: type?\n  self_type {name}"));
        }
        let constraint = match self.holds(parameter)? {
            Holds::Plain(constraint) => constraint,
            Holds::Enum(info) => self.enumeration(info)?,
            Holds::Instance(def) if def.is("TypeDef") => format!("type({})", sigil_name(def)?),
            Holds::Instance(def) => sigil_name(def)?,
        };
        let class = class_of(parameter);
        let optional = parameter.record.filter(|record| !record.text("defaultValue").is_empty());
        let is_zeroed =
            |record: Record<'_>| normalized(record.text("defaultValue")) == format!("{class}()");
        let zero = if class == "bool" { "false" } else { "0" };
        let is_number = class == "bool"
            || (constraint.starts_with("int_attr(") && !class.ends_with(['>', 'r']));
        let default = optional.and_then(|it| {
            self.default_value(it, &class).or((is_number && is_zeroed(it)).then(|| zero.into()))
        });
        let suffix = match (list_element(&class), default, optional) {
            (Some(_), ..) => "*".to_owned(),
            (_, Some(default), _) => format!(" = `{default}`"),
            (.., Some(_)) => "?".to_owned(),
            _ => String::new(),
        };
        Some(format!("\n  param {name}: ({constraint}){suffix}"))
    }

    pub(crate) fn definition(&mut self, def: Record<'a>) {
        if sigil_name(def).is_none() {
            return;
        }
        let parameters: Option<String> =
            def.arguments("parameters").iter().map(|it| self.parameter(it)).collect();
        let clauses = match (parameters, usable_format(def)) {
            (Some(parameters), Some(format)) if self.is_readable(def, 0) => {
                format!("{parameters}\n  syntax {format}")
            }
            _ => "\n  opaque_syntax".to_owned(),
        };
        let key =
            format!("{} {}", if def.is("TypeDef") { "type" } else { "attr" }, def.text("mnemonic"));
        self.items.insert(key, quoted(def.text("summary")) + &clauses + &self.documentation(def));
    }
}
