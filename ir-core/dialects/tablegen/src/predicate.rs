//! Translates predicates, which are trees of C++ fragments, by a table of the shapes that MLIR's own
//! constraint classes give them. Any other shape is `unknown`.

use crate::Converter;
use crate::cpp::{hole, normalized, sigil_name};
use crate::records::Record;

const UNKNOWN: &str = "unknown";
const MAX_DEPTH: usize = 24;
const MAX_LENGTH: usize = 1 << 15;
/// A dialect's type may implement an interface, such as that of shaped types, in C++.
const FOREIGN: &str = "dialect_type & unknown";

/// The constraint for a C++ class of MLIR's builtin types and attributes.
pub(crate) fn builtin_class(class: &str) -> Option<String> {
    let exact = match class {
        "Type" | "Attribute" => "any",
        "IntegerType" => "integer",
        "IndexType" => "index",
        "NoneType" => "`none`",
        "ComplexType" => "complex",
        "TupleType" => "tuple",
        "FunctionType" => "function",
        "VectorType" => "vector",
        "FixedVectorType" => "vector & ~scalable",
        "ScalableVectorType" => "vector & scalable",
        "TensorType" => "tensor",
        "RankedTensorType" => "ranked_tensor",
        "UnrankedTensorType" => "unranked_tensor",
        "MemRefType" => "memref",
        "UnrankedMemRefType" => "unranked_memref",
        "BaseMemRefType" => "any_memref",
        "BFloat16Type" => "bf16",
        "FloatTF32Type" => "tf32",
        "FloatType" => "float",
        "ShapedType" => return Some(format!("shaped | {FOREIGN}")),
        "UnitAttr" => "unit",
        "BoolAttr" => "bool",
        "StringAttr" => "string",
        "IntegerAttr" => "int_attr(any)",
        "FloatAttr" => "float_attr(any)",
        "TypeAttr" => "type",
        "ArrayAttr" => "array",
        "DictionaryAttr" => "dict",
        "SymbolRefAttr" => "symbol",
        "FlatSymbolRefAttr" => "flat_symbol",
        "AffineMapAttr" => "affine_map",
        "IntegerSetAttr" => "integer_set",
        "DenseBoolArrayAttr" => "dense_array(i1)",
        "ElementsAttr" => "elements | unknown & typed",
        "DenseElementsAttr" | "DenseIntElementsAttr" | "DenseFPElementsAttr" => {
            "elements & unknown"
        }
        "TypedAttr" | "LocationAttr" | "DistinctAttr" => UNKNOWN,
        _ => {
            let array = hole(class, "Dense@ArrayAttr")
                .map(|element| format!("dense_array({})", element.to_lowercase()));
            let float = || hole(class, "Float@Type").map(|format| format!("f{format}"));
            let is_real = |text: &String| {
                let ty = hole(text, "dense_array(@)").unwrap_or(text);
                ir::parse::parse_type(ty, &ir::Registry::new()).is_ok()
            };
            return array.or_else(float).filter(is_real);
        }
    };
    Some(exact.to_owned())
}

fn fixed_shape(code: &str) -> Option<String> {
    let exact = match code {
        "true" => "any",
        "false" => "~any",
        "$_self.isSignlessInteger()" => "signless",
        "$_self.isSignedInteger()" => "signed",
        "$_self.isUnsignedInteger()" => "unsigned",
        "$_self.isInteger()" => "integer",
        "$_self.isIndex()" => "index",
        "$_self.isIntOrIndex()" => "integer | index",
        "$_self.isSignlessIntOrIndex()" => "signless | index",
        "$_self.isBF16()" => "bf16",
        "$_self.isTF32()" => "tf32",
        "cast<VectorType>($_self).getRank()>0" => "~rank(0)",
        "cast<VectorType>($_self).isScalable()" => "scalable",
        "!cast<VectorType>($_self).isScalable()" => "~scalable",
        "!cast<IntegerAttr>($_self).getValue().isNegative()" => "min(0)",
        "cast<IntegerAttr>($_self).getValue().isStrictlyPositive()" => "min(1)",
        "cast<ShapedType>($_self).hasRank()" => return Some(format!("ranked | {FOREIGN}")),
        "cast<ShapedType>($_self).hasStaticShape()" => return Some(format!("static | {FOREIGN}")),
        "$_self.hasTrait<ValueSemantics>()" => return Some(format!("vector | tensor | {FOREIGN}")),
        _ => return None,
    };
    Some(exact.to_owned())
}

const NUMBERED_SHAPES: [(&str, &str); 20] = [
    ("$_self.isSignlessInteger(@)", "i@"),
    ("$_self.isSignedInteger(@)", "si@"),
    ("$_self.isUnsignedInteger(@)", "ui@"),
    ("$_self.isInteger(@)", "integer & width(@)"),
    ("$_self.isF@()", "f@"),
    ("cast<ShapedType>($_self).getRank()==@", "rank(@) | dialect_type & unknown"),
    ("cast<VectorType>($_self).getRank()==@", "rank(@)"),
    ("cast<VectorType>($_self).getNumElements()==@", "count(@)"),
    ("cast<IntegerAttr>($_self).getType().isSignlessInteger(@)", "int_attr(i@)"),
    ("cast<IntegerAttr>($_self).getType().isSignedInteger(@)", "int_attr(si@)"),
    ("cast<IntegerAttr>($_self).getType().isUnsignedInteger(@)", "int_attr(ui@)"),
    ("cast<FloatAttr>($_self).getType().isF@()", "float_attr(f@)"),
    ("cast<IntegerAttr>($_self).getInt()>=@", "min(@)"),
    ("cast<IntegerAttr>($_self).getInt()<=@", "max(@)"),
    ("cast<DenseArrayAttr>($_self).size()==@", "count(@)"),
    ("cast<DenseArrayAttr>($_self).size()>=@", "min_count(@)"),
    ("cast<DenseArrayAttr>($_self).size()<=@", "max_count(@)"),
    ("cast<ArrayAttr>($_self).size()==@", "count(@)"),
    ("cast<ArrayAttr>($_self).size()>=@", "min_count(@)"),
    ("cast<ArrayAttr>($_self).size()<=@", "max_count(@)"),
];

impl<'a> Converter<'a> {
    pub(crate) fn predicate(&mut self, predicate: Option<Record<'a>>) -> String {
        predicate.map_or(UNKNOWN.to_owned(), |predicate| self.translated(predicate, 0))
    }

    fn translated(&mut self, predicate: Record<'a>, depth: usize) -> String {
        if let Some(known) = self.predicates.get(predicate.name()) {
            return known.clone();
        }
        let text = match depth < MAX_DEPTH {
            true if predicate.is("CPred") => self.leaf(&normalized(predicate.text("predExpr"))),
            true => self.combination(predicate, depth + 1),
            false => None,
        };
        let text =
            text.filter(|text| text.len() < MAX_LENGTH).unwrap_or_else(|| UNKNOWN.to_owned());
        self.predicates.insert(predicate.name(), text.clone());
        text
    }

    fn combination(&mut self, predicate: Record<'a>, depth: usize) -> Option<String> {
        let children = predicate.records("children");
        let mut joined = |mark: &str, empty: &str| {
            let parts: Vec<String> =
                children.iter().map(|&child| self.translated(child, depth)).collect();
            match &parts[..] {
                [] => empty.to_owned(),
                [only] => only.clone(),
                _ => parts.iter().map(|part| format!("({part})")).collect::<Vec<_>>().join(mark),
            }
        };
        match predicate.record("kind")?.name() {
            "PredCombinerAnd" => Some(joined(" & ", "any")),
            "PredCombinerOr" => Some(joined(" | ", "~any")),
            "PredCombinerNot" => Some(format!("~({})", joined(" & ", "any"))),
            "PredCombinerSubstLeaves" if predicate.text("pattern") == "$_self" => {
                let inner = joined(" & ", "any");
                match normalized(predicate.text("replacement")).as_str() {
                    "cast<TypeAttr>($_self).getValue()" => Some(format!("type({inner})")),
                    "cast<ComplexType>($_self).getElementType()"
                    | "cast<ShapedType>($_self).getElementType()" => {
                        Some(format!("element({inner}) | {FOREIGN}"))
                    }
                    _ => None,
                }
            }
            "PredCombinerConcat" => {
                let substitution =
                    children.first().filter(|child| child.text("pattern") == "$_self")?;
                let inner = self.translated(*substitution.records("children").first()?, depth);
                let (prefix, suffix) =
                    (normalized(predicate.text("prefix")), normalized(predicate.text("suffix")));
                let is_element = prefix == "[](TypeelementType){return"
                    && suffix == ";}(cast<ShapedType>($_self).getElementType())";
                let is_each =
                    prefix.starts_with("all_of(cast<ArrayAttr>($_self),[&](Attributeattr){return");
                (is_element.then(|| format!("element({inner}) | {FOREIGN}")))
                    .or(is_each.then(|| format!("array({inner})")))
            }
            _ => None,
        }
    }

    fn leaf(&self, code: &str) -> Option<String> {
        let numbered = |(pattern, constraint): &(&str, &str)| {
            Some(constraint.replace('@', &hole(code, pattern)?.parse::<i32>().ok()?.to_string()))
        };
        let of_type_attr = || {
            Some(format!(
                "type({})",
                self.class(hole(code, "isa<@>(cast<TypeAttr>($_self).getValue())")?)?
            ))
        };
        let of_int_attr = || {
            Some(format!(
                "int_attr({})",
                self.class(hole(code, "isa<@>(cast<IntegerAttr>($_self).getType())")?)?
            ))
        };
        let is_a = || self.class(hole(code, "isa<@>($_self)").or(hole(code, "$_self.isa<@>()"))?);
        fixed_shape(code)
            .or_else(|| NUMBERED_SHAPES.iter().find_map(numbered))
            .or_else(is_a)
            .or_else(of_type_attr)
            .or_else(of_int_attr)
    }

    /// The constraint that holds for the instances of a C++ class.
    fn class(&self, class: &str) -> Option<String> {
        builtin_class(class).or_else(|| sigil_name(self.classes.definitions.get(class)?))
    }
}
