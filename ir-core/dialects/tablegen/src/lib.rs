//! Turns the records of `llvm-tblgen --dump-json` into the declarations that built-in dialects are
//! written in. Whatever exists only as C++ becomes an unknown constraint or an opaque syntax.

mod constraint;
mod cpp;
mod op;
mod param;
mod predicate;
mod records;

use ir::{Dialect, Registry};
use records::{Record, Records};
use std::collections::BTreeMap;

/// The declarations of one dialect.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Declarations {
    /// The text of each item, by its keyword and name.
    pub items: BTreeMap<String, String>,
    /// It may have ops that no TableGen file lists.
    pub is_extensible: bool,
}

impl Declarations {
    pub fn has_ops(&self) -> bool {
        self.items.keys().any(|key| key.starts_with("op "))
    }

    pub fn merge(&mut self, other: &Declarations) {
        self.items.extend(other.items.clone());
        self.is_extensible |= other.is_extensible;
    }

    fn text(&self) -> String {
        let openness = if self.is_extensible { "open\n" } else { "open_params\n" };
        self.items
            .iter()
            .fold(openness.to_owned(), |text, (key, item)| text + key + " " + item + "\n")
    }
}

/// Dialects by name. One without ops only lends its types and attributes to the others.
pub type Dialects = BTreeMap<String, Declarations>;

struct Converter<'a> {
    classes: cpp::Classes<'a>,
    /// The paths of the TableGen files, to complete the bare file names of the records.
    files: &'a [String],
    predicates: ir::FxHashMap<&'a str, String>,
    /// The items of the dialect at hand.
    items: BTreeMap<String, String>,
}

/// Reads the output of `llvm-tblgen --dump-json`. `files` are the paths of all files that it read.
pub fn convert(json: &[u8], files: &[String]) -> Result<Dialects, String> {
    let records = Records::read(json)?;
    let classes = cpp::Classes::of(&records);
    let mut converter =
        Converter { classes, files, predicates: Default::default(), items: BTreeMap::new() };
    let mut dialects = Dialects::new();
    for dialect in records.instances("Dialect") {
        let name = dialect.text("name");
        if name == "builtin" || !cpp::is_word(name) || name.contains('.') {
            continue;
        }
        let is_own = |field: &'static str| {
            move |it: &Record<'_>| it.record(field).is_some_and(|it| it.name() == dialect.name())
        };
        records
            .instances("AttrOrTypeDef")
            .filter(is_own("dialect"))
            .for_each(|def| converter.definition(def));
        records.instances("Op").filter(is_own("opDialect")).for_each(|op| converter.op(op));
        let is_extensible = dialect.flag("isExtensible")
            || dialect.text("extraClassDeclaration").contains("Extension");
        let items = std::mem::take(&mut converter.items);
        dialects.entry(name.to_owned()).or_default().merge(&Declarations { items, is_extensible });
    }
    Ok(dialects)
}

/// Makes the dialects that have ops. `known` lends the types, attributes and directives of others.
/// The result is never freed, so load each version once.
pub fn load(dialects: &Dialects, known: &Registry) -> Vec<&'static Dialect> {
    let mut imports = known.dialects();
    let (with_ops, lenders): (Vec<_>, Vec<_>) = dialects.iter().partition(|(_, it)| it.has_ops());
    let make = |name: &str, declarations: &Declarations, imports: &[&'static Dialect]| {
        Dialect::imported(name.to_owned(), declarations.text(), imports.to_vec(), |_| {})
    };
    // Dialects with ops may lend to each other too, so each first gets a copy that only lends.
    let mutual = with_ops.iter().filter(|_| with_ops.len() > 1);
    for (name, declarations) in
        lenders.iter().chain(mutual).filter(|(name, _)| known.dialect(name).is_none())
    {
        imports.push(make(name, declarations, &imports));
    }
    with_ops.iter().map(|(name, declarations)| make(name, declarations, &imports)).collect()
}

impl Converter<'_> {
    /// The `doc` and `source` clauses.
    fn documentation(&self, record: Record<'_>) -> String {
        let mut clauses = String::new();
        let description = cpp::dedented(record.text("description"));
        if !description.is_empty() {
            clauses += &format!("\n  doc {}", cpp::quoted(&description));
        }
        let is_file = |name: &str, path: &&String| std::path::Path::new(path).ends_with(name);
        if let Some((name, line)) = record.place()
            && let Some(path) = self.files.iter().find(|path| is_file(name, path))
        {
            clauses += &format!("\n  source {} {line}", cpp::quoted(path));
        }
        clauses
    }
}
