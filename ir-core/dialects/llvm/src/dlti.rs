//! The `dlti` dialect: attributes that describe the data layout and the devices of a target.

use ir::FxHashSet;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::spec::{Dialect, Hooks};
use ir::{Attr, Checked, Instance, OpRef, Type};

use crate::attrs::{count, is};
use crate::types;

pub static DIALECT: Dialect =
    Dialect::new("dlti", &[include_str!("declarations/dlti.decl")], &[], bind);

/// `#dlti.dl_spec<...>`. A key is a string or a type attribute.
pub fn layout_spec(entries: impl IntoIterator<Item = (Attr, Attr)>) -> Attr {
    let entries = entries.into_iter().map(|(key, value)| entry(key, value));
    DIALECT.make_attr("dl_spec", vec![Attr::array(entries.collect())])
}

/// `#dlti.function_pointer_alignment<...>`
pub fn function_pointer_alignment(bits: u64, is_function_dependent: bool) -> Attr {
    let params = vec![count(bits), Attr::bool(is_function_dependent)];
    DIALECT.make_attr("function_pointer_alignment", params)
}

/// The value for `key` in the nearest `dlti.dl_spec` at or around `op` that has one.
pub fn lookup<'a>(op: OpRef<'a>, key: &Attr) -> Option<&'a Attr> {
    let specs =
        [op].into_iter().chain(op.ancestors()).filter_map(|it| it.attr("dlti.dl_spec")?.instance());
    specs.flat_map(entries).find(|entry| entry.0 == key).map(|entry| entry.1)
}

fn entry(key: Attr, value: Attr) -> Attr {
    DIALECT.make_attr("dl_entry", vec![key, value])
}

fn entries(list: &Instance) -> impl Iterator<Item = (&Attr, &Attr)> {
    let entries = list.params.first().and_then(Attr::as_array).unwrap_or_default();
    entries.iter().filter_map(Attr::instance).map(|entry| (&entry.params[0], &entry.params[1]))
}

fn parse_key(p: &mut Parser) -> Checked<Attr> {
    if p.at_type() {
        return p.ty().map(Attr::of_type);
    }
    match p.optional_string() {
        Some(name) => Ok(Attr::string(&name)),
        None => Err(p.error(p.span(), "expected a type or a quoted string")),
    }
}

fn parse_entry(p: &mut Parser) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let key = parse_key(p)?;
    p.expect(Tok::Comma)?;
    let value = p.attr()?;
    p.expect(Tok::Greater)?;
    Ok(vec![key, value])
}

fn print_entry(p: &mut Printer, entry: &Instance) {
    p.write("<");
    p.list(&entry.params, Printer::attr);
    p.write(">");
}

/// Each entry is `key = value` or a `#dlti.dl_entry`.
fn parse_entries(p: &mut Parser) -> Checked<Vec<Attr>> {
    let entries = p.list(Delimiter::Angle, |p| {
        let start = p.span();
        if p.at_type() || p.at(Tok::String) {
            let key = parse_key(p)?;
            p.expect(Tok::Equal)?;
            return Ok(entry(key, p.attr()?));
        }
        match p.attr()? {
            given if is(&given, "dlti.dl_entry") => Ok(given),
            _ => Err(p.error(start, "failed to parse DLTI entry")),
        }
    })?;
    Ok(vec![Attr::array(entries)])
}

fn print_entries(p: &mut Printer, list: &Instance) {
    p.write("<");
    p.list(entries(list), |p, (key, value)| {
        p.attr(key);
        p.write(" = ");
        p.attr(value);
    });
    p.write(">");
}

fn verify_entries(list: &Instance) -> Result<(), String> {
    let mut seen = FxHashSet::default();
    for (key, value) in entries(list) {
        let shown = || key.as_type().map_or_else(|| key.to_string(), |ty| format!("'{ty}'"));
        return Err(match (list.def.mnemonic(), key.as_bytes()) {
            (_, Some([])) => "empty string as DLTI key is not allowed".into(),
            ("target_device_spec", None) => "type as DLTI key is not allowed".into(),
            ("target_system_spec", None) => "non-string key of DLTI system spec".into(),
            ("target_system_spec", _) if !is(value, "dlti.target_device_spec") => {
                format!("value associated with key {key} is not a DLTI device spec")
            }
            _ if seen.insert(key) => continue,
            ("target_system_spec", _) => {
                format!("repeated device ID in dlti.target_system_spec: {key}")
            }
            _ => format!("repeated DLTI key: {}", shown()),
        });
    }
    Ok(())
}

const LAYOUT_KEYS: [&str; 9] = [
    "alloca_memory_space",
    "default_memory_space",
    "endianness",
    "function_pointer_alignment",
    "global_memory_space",
    "legal_int_widths",
    "mangling_mode",
    "program_memory_space",
    "stack_alignment",
];

/// What is wrong with one entry of a module's data layout.
fn layout_problem(key: &Attr, value: &Attr) -> Option<String> {
    if let Some(ty) = key.as_type() {
        return alignment_problem(ty, value);
    }
    match key.as_str()?.strip_prefix("dlti.")? {
        "endianness" if !matches!(value.as_str(), Some("big" | "little")) => Some(
            "'dlti.endianness' data layout entry is expected to be either 'big' or 'little'".into(),
        ),
        name if LAYOUT_KEYS.contains(&name) => None,
        name => Some(format!("unknown data layout entry name: dlti.{name}")),
    }
}

fn alignment_problem(ty: &Type, value: &Attr) -> Option<String> {
    if ty.is_index() {
        let message = "expected integer attribute in the data layout entry for 'index'";
        return value.as_int().is_none().then(|| message.into());
    }
    // The numbers of values that are allowed, and where the required alignment is among them.
    let (lengths, required) = match ty.bit_width() {
        Some(_) => (1..=2, 0),
        None if types::as_struct(ty).is_some() => (1..=2, 0),
        None if types::is_pointer(ty) => (3..=4, 1),
        None => return None,
    };
    let dense =
        value.as_dense().filter(|it| it.element_type().is_int(64) && lengths.contains(&it.len()));
    let Some(bits) = dense.and_then(|it| it.ints()).map(Vec::from_iter) else {
        let (least, most) = lengths.into_inner();
        return Some(format!(
            "expected {least} or {most} i64 parameters for '{ty}' in the data layout"
        ));
    };
    let is_weaker = bits.get(required + 1).is_some_and(|&preferred| preferred < bits[required]);
    is_weaker
        .then(|| "preferred alignment is expected to be at least as large as ABI alignment".into())
}

fn verify_attribute(op: OpRef, name: &str, value: &Attr) -> Checked {
    if !matches!(name, "dlti.dl_spec" | "dlti.target_system_spec" | "dlti.map") {
        return Err(op.plain_error(format!("attribute '{name}' not supported by dialect")));
    }
    let Some(spec) = value.instance().filter(|it| it.name() == name) else {
        return Err(op.plain_error(format!("'{name}' is expected to be a #{name} attribute")));
    };
    if name != "dlti.dl_spec" || !op.is("builtin.module") {
        return Ok(());
    }
    let problem = entries(spec).find_map(|(key, value)| layout_problem(key, value));
    problem.map_or(Ok(()), |problem| Err(op.plain_error(problem)))
}

fn bind(hooks: &mut Hooks) {
    hooks.attr("dl_entry").parse(parse_entry).print(print_entry);
    for list in ["dl_spec", "map", "target_device_spec", "target_system_spec"] {
        hooks.attr(list).parse(parse_entries).print(print_entries).verify(verify_entries);
    }
    hooks.dialect.verify_attribute = Some(verify_attribute);
}
