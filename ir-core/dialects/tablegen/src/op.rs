//! Ops.

use crate::Converter;
use crate::cpp::{hole, is_word, last_segment, normalized, quoted};
use crate::param::usable_format;
use crate::records::Record;

const MAX_TRAITS: usize = 1024;

/// Traits whose whole meaning is known, by their C++ names.
const TRAITS: [(&str, &str); 26] = [
    ("AlwaysSpeculatableImplTrait", "speculatable"),
    ("AffineScope", "affine_scope"),
    ("AttrSizedOperandSegments", "operand_segments"),
    ("AttrSizedResultSegments", "result_segments"),
    ("AutomaticAllocationScope", "allocation_scope"),
    ("Elementwise", "elementwise"),
    ("FunctionOpInterface", "optional_symbol"),
    ("HasOnlyGraphRegion", "graph_region"),
    ("IsCommutative", "commutative"),
    ("IsIsolatedFromAbove", "isolated"),
    ("IsTerminator", "terminator"),
    ("NoRegionArguments", "no_region_arguments"),
    ("NoTerminator", "no_terminator"),
    ("RecursivelySpeculatableImplTrait", "recursively_speculatable"),
    ("RegionKindInterface", "may_have_graph_region"),
    ("ReturnLike", "return_like"),
    ("SameOperandsAndResultElementType", "same_operands_and_result_element_type"),
    ("SameOperandsAndResultShape", "same_operands_and_result_shape"),
    ("SameOperandsAndResultType", "same_operands_and_result_type"),
    ("SameOperandsElementType", "same_operands_element_type"),
    ("SameOperandsShape", "same_operands_shape"),
    ("SameTypeOperands", "same_type_operands"),
    ("SingleBlock", "single_block"),
    ("SymbolOpInterface", "optional_symbol"),
    ("SymbolTable", "symbol_table"),
    ("HasRecursiveMemoryEffects", "recursive_effects"),
];

const RELATIONS: [(&str, &str); 4] = [
    ("AllTypesMatch", "same"),
    ("AllElementTypesMatch", "same_element"),
    ("AllShapesMatch", "same_shape"),
    ("AllRanksMatch", "same_rank"),
];

/// An op's declaration in the making.
struct Draft<'a> {
    op: Record<'a>,
    clauses: Vec<String>,
    /// The names of its operands, results and attributes.
    slots: Vec<&'a str>,
    /// `None` if its custom syntax is not known.
    format: Option<String>,
    has_slot_effects: bool,
}

impl Draft<'_> {
    /// Gives up the format if it writes `variable` in a way that is not known.
    fn require_qualified(&mut self, variable: &str) {
        let compact: String =
            self.format.iter().flat_map(|format| format.split_whitespace()).collect();
        let spaced = self.format.as_deref().unwrap_or("");
        let is_whole = |&(at, _): &(usize, &str)| {
            !spaced[at + variable.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
                || variable.ends_with(')')
        };
        let mentions = spaced.match_indices(variable).filter(is_whole).count();
        if mentions > compact.matches(&format!("qualified({variable})")).count() {
            self.format = None;
        }
    }
}

fn flattened_traits(op: Record<'_>) -> Vec<Record<'_>> {
    let (mut waiting, mut traits) = (op.records("traits"), Vec::new());
    waiting.reverse();
    for _ in 0..MAX_TRAITS {
        match waiting.pop() {
            Some(list) if list.is("TraitList") => {
                waiting.extend(list.records("traits").into_iter().rev())
            }
            Some(single) => traits.push(single),
            None => break,
        }
    }
    traits
}

fn transform(code: &str) -> Option<&'static str> {
    let container = hole(code, "cast<@>($_self).getElementType()");
    match (code, container) {
        ("$_self", _) => Some("same"),
        ("getElementTypeOrSelf($_self)", _) => Some("element_or_self"),
        ("getI1SameShape($_self)", _) => Some("i1_like"),
        (
            _,
            Some(
                "ShapedType" | "TensorType" | "RankedTensorType" | "MemRefType" | "VectorType"
                | "ComplexType",
            ),
        ) => Some("element"),
        _ => None,
    }
}

/// The string that `getDefaultDialect` plainly returns.
fn default_dialect<'a>(op: Record<'a>) -> Option<&'a str> {
    ["extraClassDeclaration", "extraClassDefinition"].iter().find_map(|field| {
        let body =
            op.text(field).split_once("getDefaultDialect()")?.1.trim_start().strip_prefix('{')?;
        body.split_once('}')?.0.split('"').nth(1).filter(|name| is_word(name))
    })
}

impl<'a> Converter<'a> {
    pub(crate) fn op(&mut self, op: Record<'a>) {
        let name = op.text("opName");
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c == ':') {
            return;
        }
        let mut draft = Draft {
            op,
            clauses: Vec::new(),
            slots: Vec::new(),
            format: usable_format(op),
            has_slot_effects: false,
        };
        for (field, keyword) in [("arguments", "in"), ("results", "out")] {
            for (position, argument) in op.arguments(field).into_iter().enumerate() {
                let name = argument
                    .name
                    .filter(|name| is_word(name))
                    .inspect(|name| draft.slots.push(name));
                let name = name.map_or_else(|| format!("_{keyword}{position}"), str::to_owned);
                if let Some(record) = argument.record {
                    draft.has_slot_effects |= !record.records("decorators").is_empty();
                    self.slot(
                        &mut draft,
                        keyword,
                        &name,
                        record.record("constraint").unwrap_or(record),
                    );
                }
            }
        }
        regions_and_successors(&mut draft);
        flattened_traits(op).into_iter().for_each(|record| self.op_trait(&mut draft, record));
        draft
            .clauses
            .extend(default_dialect(op).map(|dialect| format!("default_dialect {dialect}")));
        match draft.format.take() {
            None => draft.clauses.push("traits opaque_syntax".into()),
            Some(format) => {
                draft.clauses.extend((!format.is_empty()).then(|| format!("syntax {format}")))
            }
        }
        let clauses: String = draft.clauses.iter().flat_map(|clause| ["\n  ", clause]).collect();
        self.items.insert(
            format!("op {name}"),
            quoted(op.text("summary").trim()) + &clauses + &self.documentation(op),
        );
    }

    fn slot(&mut self, draft: &mut Draft<'a>, keyword: &str, name: &str, record: Record<'a>) {
        let clause = if record.is("Attr") {
            let constraint = self.attr_constraint(record);
            if !constraint.is_readable_stripped {
                draft.require_qualified(&format!("${name}"));
            }
            let default = self.default_value(record, &normalized(record.text("storageType")));
            let is_optional = record.flag("isOptional")
                || (default.is_none() && !record.text("defaultValue").is_empty());
            let default = default.map_or(String::new(), |default| format!(" = `{default}`"));
            format!(
                "attr {name}: {}{}{default}",
                constraint.text,
                if is_optional { "?" } else { "" }
            )
        } else if record.is("Property") {
            let is_unit = record.text("summary") == "unit property";
            draft.format = draft.format.take().filter(|_| is_unit);
            format!("attr {name}: {}?", if is_unit { "unit" } else { "unknown" })
        } else {
            let suffix = match (record.is("Variadic"), record.is("Optional")) {
                (true, _) => "*",
                (_, true) => "?",
                _ => "",
            };
            draft.format = draft.format.take().filter(|_| !record.is("VariadicOfVariadic"));
            let base = record.record("baseType").filter(|_| !suffix.is_empty());
            let constraint = self.type_constraint(base.unwrap_or(record));
            if !constraint.is_readable_stripped && suffix.is_empty() {
                draft.require_qualified(&format!("type(${name})"));
            }
            format!("{keyword} {name}: {}{suffix}", constraint.text)
        };
        draft.clauses.push(clause);
    }

    fn op_trait(&self, draft: &mut Draft<'a>, record: Record<'a>) {
        let class = normalized(record.text("trait"));
        let class =
            class.strip_suffix("::Trait").or(class.strip_suffix("::Impl")).unwrap_or(&class);
        let is_mlir =
            matches!(normalized(record.text("cppNamespace")).as_str(), "" | "mlir" | "OpTrait");
        let are_slots = |names: &[&str]| {
            !names.is_empty() && names.iter().all(|name| draft.slots.contains(name))
        };
        let clause = if let Some((_, keyword)) =
            RELATIONS.iter().find(|(class, _)| record.is(class))
        {
            let names = record.texts("values");
            are_slots(&names).then(|| format!("{keyword} {}", names.join(", ")))
        } else if record.is("TypesMatchWith") {
            let (source, target) = (record.text("lhs"), record.text("rhs"));
            let known = transform(&normalized(record.text("transformer")))
                .filter(|_| are_slots(&[source, target]));
            known.map(|it| {
                format!("derive {target} = {it}({source}) {}", quoted(record.text("summary")))
            })
        } else if let Some(terminator) = hole(class, "SingleBlockImplicitTerminator<@>") {
            let name = self.classes.op_name(terminator, draft.op).filter(|name| is_word(name));
            draft.format = draft.format.take().filter(|_| name.is_some());
            name.map(|name| format!("terminator {name}"))
        } else if let Some(parents) = hole(class, "HasParent<@>") {
            let names: Option<Vec<String>> =
                parents.split(',').map(|it| self.classes.op_name(it, draft.op)).collect();
            names.map(|names| format!("parent {}", names.join(", ")))
        } else if class == "MemoryEffectOpInterface" {
            let is_none = record.has("effects")
                && record.records("effects").is_empty()
                && !draft.has_slot_effects;
            // Effects that are not all known must not be taken from the ops inside alone.
            Some(if is_none { "traits no_effects" } else { "traits unknown_effects" }.to_owned())
        } else {
            let known = TRAITS.iter().find(|(name, _)| is_mlir && *name == last_segment(class));
            known.map(|(_, word)| format!("traits {word}"))
        };
        draft.clauses.extend(clause);
        if draft.has_slot_effects && class == "HasRecursiveMemoryEffects" {
            draft.clauses.push("traits unknown_effects".into());
        }
    }
}

fn regions_and_successors(draft: &mut Draft<'_>) {
    for (field, variadic) in [("regions", "VariadicRegion"), ("successors", "VariadicSuccessor")] {
        for (position, argument) in draft.op.arguments(field).into_iter().enumerate() {
            let name = argument
                .name
                .filter(|name| is_word(name))
                .map_or_else(|| format!("_{field}{position}"), str::to_owned);
            let blocks = match argument.record.map(|record| record.text("summary")) {
                Some("region with 1 blocks") => ": one",
                Some("region with at most 1 blocks") => ": at_most_one",
                Some("region with at least 1 blocks") => ": at_least_one",
                _ => "",
            };
            let many =
                if argument.record.is_some_and(|record| record.is(variadic)) { "*" } else { "" };
            draft.clauses.push(format!("{field} {name}{blocks}{many}"));
        }
    }
}
