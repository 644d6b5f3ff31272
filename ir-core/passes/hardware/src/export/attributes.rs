//! The attributes that mean something to the Calyx compiler. All others are left out.

use ir::Attrs;

const FLAGS: [&str; 12] = [
    "clk",
    "data",
    "done",
    "generated",
    "go",
    "inline",
    "nointerface",
    "precious",
    "reset",
    "stable",
    "state_share",
    "toplevel",
];
const NUMBERS: [&str; 9] = [
    "bound",
    "external",
    "interval",
    "pos",
    "promotable",
    "read_together",
    "share",
    "static",
    "write_together",
];

/// Each name, with its number unless it is a unit attribute.
fn known(attrs: &Attrs) -> impl Iterator<Item = (&str, Option<u64>)> {
    attrs.iter().filter_map(|(name, value)| {
        let name = name.strip_prefix("calyx.").unwrap_or(name);
        let number = if value.is_unit() { None } else { Some(value.as_int()?.to_u64()?) };
        (FLAGS.contains(&name) || NUMBERS.contains(&name)).then_some((name, number))
    })
}

/// `@go @static(2) `
pub(super) fn prefixed(attrs: &Attrs) -> String {
    let text = |(name, number): (&str, Option<u64>)| match number {
        Some(number) if number != 1 || NUMBERS.contains(&name) => format!("@{name}({number}) "),
        _ => format!("@{name} "),
    };
    known(attrs).map(text).collect()
}

/// `<"static"=1, "toplevel"=1,>`
pub(super) fn angled(attrs: &Attrs) -> String {
    let entries: Vec<String> =
        known(attrs).map(|(name, number)| format!("\"{name}\"={},", number.unwrap_or(1))).collect();
    if entries.is_empty() { String::new() } else { format!("<{}>", entries.join(" ")) }
}
