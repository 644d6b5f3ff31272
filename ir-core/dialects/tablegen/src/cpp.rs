//! The C++ text inside records: class names and small expressions.

use crate::records::{Record, Records};
use ir::FxHashMap;

/// Without white space, outer parentheses, or the namespaces of MLIR and LLVM.
pub(crate) fn normalized(code: &str) -> String {
    let mut text: String = code.split_whitespace().collect();
    for namespace in ["::mlir::", "::llvm::", "mlir::", "llvm::"] {
        text = text.replace(namespace, "");
    }
    let mut rest = text.trim_start_matches("::");
    while let Some(inner) =
        rest.strip_prefix('(').and_then(|it| it.strip_suffix(')')).filter(|it| is_balanced(it))
    {
        rest = inner;
    }
    rest.replace("<::", "<")
}

fn is_balanced(text: &str) -> bool {
    let step = |depth: u32, c: char| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    text.chars().try_fold(0, step) == Some(0)
}

/// What stands in `text` where `pattern` has its one `@`.
pub(crate) fn hole<'t>(text: &'t str, pattern: &str) -> Option<&'t str> {
    let (before, after) = pattern.split_once('@')?;
    text.strip_prefix(before)?.strip_suffix(after).filter(|inner| is_balanced(inner))
}

pub(crate) fn last_segment(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

/// Whether the declaration language reads `text` as one name.
pub(crate) fn is_word(text: &str) -> bool {
    ir::parse::is_bare_identifier(text.as_bytes())
}

/// A string of the declaration language.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' | '\0'..='\x1f' => format!("\\{:02X}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

pub(crate) fn dedented(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin =
        text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    text.lines()
        .map(|line| &line[indent(line).min(margin)..])
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .to_owned()
}

/// Records by the C++ class that is generated for them.
#[derive(Default)]
pub(crate) struct Index<'a> {
    qualified: FxHashMap<String, Record<'a>>,
    /// `None` where several have the same last segment.
    unqualified: FxHashMap<String, Option<Record<'a>>>,
}

impl<'a> Index<'a> {
    fn add(&mut self, class: &str, record: Record<'a>) {
        let class = normalized(class);
        if !self.qualified.contains_key(&class) {
            self.unqualified
                .entry(last_segment(&class).to_owned())
                .and_modify(|it| *it = None)
                .or_insert(Some(record));
            self.qualified.insert(class, record);
        }
    }

    /// `class` is normalized.
    pub fn get(&self, class: &str) -> Option<Record<'a>> {
        self.qualified.get(class).copied().or_else(|| *self.unqualified.get(class)?)
    }
}

#[derive(Default)]
pub(crate) struct Classes<'a> {
    pub definitions: Index<'a>,
    pub enums: Index<'a>,
    pub ops: Index<'a>,
}

impl<'a> Classes<'a> {
    pub fn of(records: &'a Records) -> Classes<'a> {
        let mut classes = Classes::default();
        for def in records.instances("AttrOrTypeDef") {
            if let Some(dialect) =
                def.record("dialect").filter(|dialect| dialect.text("name") != "builtin")
            {
                classes.definitions.add(
                    &format!("{}::{}", dialect.text("cppNamespace"), def.text("cppClassName")),
                    def,
                );
            }
        }
        for info in records.instances("EnumInfo").chain(records.instances("EnumAttrInfo")) {
            classes
                .enums
                .add(&format!("{}::{}", info.text("cppNamespace"), info.text("className")), info);
        }
        for op in records.instances("Op") {
            let class = op.name().split_once('_').map_or(op.name(), |(_, class)| class);
            classes.ops.add(&format!("{}::{class}", op.text("cppNamespace")), op);
        }
        classes
    }

    /// The name of the op that `class` means inside the class of `user`.
    pub fn op_name(&self, class: &str, user: Record<'_>) -> Option<String> {
        let nested = normalized(&format!("{}::{class}", user.text("cppNamespace")));
        let inner = normalized(&format!("{}::{}", user.text("cppNamespace"), last_segment(class)));
        let op = self.ops.qualified.get(&nested).or(self.ops.qualified.get(class)).copied();
        let op = op
            .or_else(|| self.ops.qualified.get(&inner).copied().filter(|_| inner.ends_with(class)));
        match op {
            Some(op) => {
                Some(format!("{}.{}", op.record("opDialect")?.text("name"), op.text("opName")))
            }
            None => (class == "ModuleOp").then(|| "builtin.module".to_owned()),
        }
    }
}

/// `!dialect.name` or `#dialect.name`.
pub(crate) fn sigil_name(def: Record<'_>) -> Option<String> {
    let mnemonic = Some(def.text("mnemonic")).filter(|mnemonic| is_word(mnemonic))?;
    let sigil = if def.is("TypeDef") { '!' } else { '#' };
    Some(format!("{sigil}{}.{mnemonic}", def.record("dialect")?.text("name")))
}
