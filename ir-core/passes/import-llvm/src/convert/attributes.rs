//! Converts the attributes of parameters, functions and calls.

use dialects_llvm::attrs;
use ir::{ApInt, Attr, Attrs};
use rustc_hash::FxHashMap;

use super::{Importer, number, set_flag, string};
use crate::read::tree::{Attribute, AttributeValue, AttributesId};
use crate::read::{Result, keyword_rank};

const PARAMETER_KEYWORDS: [&str; 26] = [
    "align",
    "alignstack",
    "allocalign",
    "allocptr",
    "byref",
    "byval",
    "dereferenceable",
    "dereferenceable_or_null",
    "elementtype",
    "inalloca",
    "inreg",
    "nest",
    "noalias",
    "nocapture",
    "nofree",
    "nonnull",
    "noundef",
    "preallocated",
    "range",
    "readnone",
    "readonly",
    "returned",
    "signext",
    "sret",
    "writeonly",
    "zeroext",
];

/// Keywords that become unit attributes of a call or a function.
const CALL_FLAGS: [(&str, &str); 6] = [
    ("alwaysinline", "always_inline"),
    ("convergent", "convergent"),
    ("inlinehint", "inline_hint"),
    ("noinline", "no_inline"),
    ("nounwind", "no_unwind"),
    ("willreturn", "will_return"),
];

#[derive(Clone, Copy)]
enum Form {
    Unit,
    Bool,
    Text,
}

/// String attributes that `llvm.func` has a slot for.
const FUNCTION_STRINGS: [(&str, &str, Form); 20] = [
    ("aarch64_in_za", "arm_in_za", Form::Unit),
    ("aarch64_inout_za", "arm_inout_za", Form::Unit),
    ("aarch64_new_za", "arm_new_za", Form::Unit),
    ("aarch64_out_za", "arm_out_za", Form::Unit),
    ("aarch64_preserves_za", "arm_preserves_za", Form::Unit),
    ("aarch64_pstate_sm_body", "arm_locally_streaming", Form::Unit),
    ("aarch64_pstate_sm_compatible", "arm_streaming_compatible", Form::Unit),
    ("aarch64_pstate_sm_enabled", "arm_streaming", Form::Unit),
    ("denormal-fp-math", "denormal_fp_math", Form::Text),
    ("denormal-fp-math-f32", "denormal_fp_math_f32", Form::Text),
    ("fp-contract", "fp_contract", Form::Text),
    ("instrument-function-entry", "instrument_function_entry", Form::Text),
    ("instrument-function-exit", "instrument_function_exit", Form::Text),
    ("no-infs-fp-math", "no_infs_fp_math", Form::Bool),
    ("no-nans-fp-math", "no_nans_fp_math", Form::Bool),
    ("no-signed-zeros-fp-math", "no_signed_zeros_fp_math", Form::Bool),
    ("prefer-vector-width", "prefer_vector_width", Form::Text),
    ("reciprocal-estimates", "reciprocal_estimates", Form::Text),
    ("target-cpu", "target_cpu", Form::Text),
    ("tune-cpu", "tune_cpu", Form::Text),
];

/// Strings that `mlir-translate` also leaves in `passthrough`.
const REPEATED_STRINGS: [&[u8]; 3] =
    [b"prefer-vector-width", b"reciprocal-estimates", b"target-cpu"];

const ANY_ACCESS: [u8; 6] = [3; 6];

#[derive(Default)]
pub(super) struct Cache {
    parameters: FxHashMap<AttributesId, Attr>,
    lists: FxHashMap<Vec<AttributesId>, Option<Attr>>,
    functions: FxHashMap<(AttributesId, bool), Attrs>,
    calls: FxHashMap<(AttributesId, AttributesId), Attrs>,
}

/// The access that one attribute allows; the older keywords count as `memory(...)`.
fn allowed_access(attribute: &Attribute) -> Option<[u8; 6]> {
    match attribute {
        Attribute::Keyword(_, AttributeValue::Memory(effects)) => Some(*effects),
        Attribute::Keyword("readnone", _) => Some([0; 6]),
        Attribute::Keyword("readonly", _) => Some([1; 6]),
        Attribute::Keyword("writeonly", _) => Some([2; 6]),
        Attribute::Keyword("argmemonly", _) => Some([0, 3, 0, 0, 0, 0]),
        Attribute::Keyword("inaccessiblememonly", _) => Some([0, 0, 3, 0, 3, 3]),
        Attribute::Keyword("inaccessiblemem_or_argmemonly", _) => Some([0, 3, 3, 0, 3, 3]),
        _ => None,
    }
}

fn call_flag(keyword: &str) -> Option<&'static str> {
    CALL_FLAGS.iter().find(|flag| flag.0 == keyword).map(|flag| flag.1)
}

/// The slot of `llvm.func` that takes the attribute, and its value there.
fn function_slot(attribute: &Attribute) -> Option<(&'static str, Attr)> {
    match attribute {
        Attribute::Keyword("align", AttributeValue::Number(bytes)) => {
            Some(("alignment", number(*bytes)))
        }
        Attribute::Keyword("optnone", _) => Some(("optimize_none", Attr::unit())),
        Attribute::Keyword("uwtable", AttributeValue::Number(kind)) => {
            Some(("uwtable_kind", attrs::record("uwtableKind", &[("uwtableKind", number(*kind))])))
        }
        Attribute::Keyword("vscale_range", AttributeValue::Number(packed)) => {
            let bounds = [
                ("minRange", Attr::i32((packed >> 32) as i32)),
                ("maxRange", Attr::i32(*packed as i32)),
            ];
            Some(("vscale_range", attrs::record("vscale_range", &bounds)))
        }
        Attribute::Keyword(keyword, _) => Some((call_flag(keyword)?, Attr::unit())),
        Attribute::String(key, value) => match &**key {
            b"frame-pointer" => {
                let kind =
                    attrs::case_number("FramePointerKind", std::str::from_utf8(value).ok()?)?;
                Some((
                    "frame_pointer",
                    attrs::record("framePointerKind", &[("framePointerKind", number(kind))]),
                ))
            }
            b"target-features" => {
                let features = value.split(|&byte| byte == b',').filter(|it| !it.is_empty());
                let features = Attr::array(features.map(string).collect());
                Some((
                    "target_features",
                    attrs::checked_record("target_features", &[("features", features)])?,
                ))
            }
            key => {
                let &(_, slot, form) = FUNCTION_STRINGS.iter().find(|it| it.0.as_bytes() == key)?;
                let value = match form {
                    Form::Unit => Attr::unit(),
                    Form::Bool => Attr::bool(**value == *b"true"),
                    Form::Text => string(value),
                };
                Some((slot, value))
            }
        },
        Attribute::Group(_) => None,
    }
}

impl Importer<'_> {
    fn drop_attribute(&mut self, attribute: &Attribute, owner: &str) {
        let name = match attribute {
            Attribute::Keyword(keyword, _) => (*keyword).into(),
            Attribute::String(key, _) => String::from_utf8_lossy(key),
            Attribute::Group(_) => return,
        };
        self.drop_here(&format!("the {owner} attribute '{name}'"));
    }

    /// The dictionary for one parameter or result.
    fn parameter_attributes(&mut self, set: AttributesId) -> Result<Attr> {
        if let Some(known) = self.attributes.parameters.get(&set) {
            return Ok(known.clone());
        }
        let mut all = Attrs::new();
        for attribute in self.module.attributes(set) {
            match attribute {
                Attribute::Keyword("captures", AttributeValue::Text("none")) => {
                    all.set("llvm.nocapture", Attr::unit());
                }
                Attribute::Keyword(keyword, value) if PARAMETER_KEYWORDS.contains(keyword) => {
                    let value = match value {
                        AttributeValue::Number(value) => number(*value),
                        AttributeValue::Type(ty) => Attr::of_type(self.ty(*ty)?),
                        AttributeValue::Range(width, bounds) => {
                            let [lower, upper] =
                                (**bounds).clone().map(|it| ApInt::from_bigint(*width, it));
                            attrs::constant_range(lower, upper)
                        }
                        _ => Attr::unit(),
                    };
                    all.set(format!("llvm.{keyword}"), value);
                }
                // It only says that a constant must stand there.
                Attribute::Keyword("immarg", _) => {}
                _ => self.drop_attribute(attribute, "parameter"),
            }
        }
        Ok(self.attributes.parameters.entry(set).or_insert(Attr::dict(all)).clone())
    }

    /// One dictionary for each set, unless all are empty.
    fn attribute_list(&mut self, sets: &[AttributesId]) -> Result<Option<Attr>> {
        if let Some(known) = self.attributes.lists.get(sets) {
            return Ok(known.clone());
        }
        let list: Vec<Attr> =
            sets.iter().map(|&set| self.parameter_attributes(set)).collect::<Result<_>>()?;
        let is_empty = list.iter().filter_map(Attr::as_dict).all(Attrs::is_empty);
        let list = (!is_empty).then(|| Attr::array(list));
        self.attributes.lists.insert(sets.to_vec(), list.clone());
        Ok(list)
    }

    pub(super) fn signature_attributes(
        &mut self,
        parameters: &[AttributesId],
        result: AttributesId,
        into: &mut Attrs,
    ) -> Result<()> {
        into.extend(self.attribute_list(parameters)?.map(|list| ("arg_attrs", list)));
        into.extend(self.attribute_list(&[result])?.map(|list| ("res_attrs", list)));
        Ok(())
    }

    /// What all the sets allow, unless that is everything.
    fn memory_effects(&self, sets: &[AttributesId]) -> Option<(&'static str, Attr)> {
        let limits =
            sets.iter().flat_map(|&set| self.module.attributes(set)).filter_map(allowed_access);
        let effects =
            limits.fold(ANY_ACCESS, |all, one| std::array::from_fn(|it| all[it] & one[it]));
        let kinds = ["other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1"];
        let fields: Vec<_> = kinds.into_iter().zip(effects.map(|it| number(it.into()))).collect();
        (effects != ANY_ACCESS)
            .then(|| ("memory_effects", attrs::record("memory_effects", &fields)))
    }

    /// The wanted attributes as strings, in LLVM's order.
    pub(super) fn passthrough(
        &mut self,
        set: AttributesId,
        is_wanted: impl Fn(&Attribute) -> bool,
    ) -> Option<Attr> {
        let mut sorted = std::collections::BTreeMap::new();
        for attribute in self.module.attributes(set).filter(|it| is_wanted(it)) {
            let (rank, key, value) = match attribute {
                Attribute::Keyword(keyword, AttributeValue::None) => {
                    (keyword_rank(keyword), keyword.as_bytes(), None)
                }
                Attribute::Keyword(keyword, AttributeValue::Number(value)) => (
                    keyword_rank(keyword),
                    keyword.as_bytes(),
                    Some(Attr::string(&value.to_string())),
                ),
                Attribute::String(key, value) => {
                    (None, &**key, (!value.is_empty()).then(|| string(value)))
                }
                _ => {
                    self.drop_attribute(attribute, "function");
                    continue;
                }
            };
            let entry =
                value.map_or_else(|| string(key), |value| Attr::array(vec![string(key), value]));
            sorted.insert((rank.unwrap_or(usize::MAX), key), entry);
        }
        (!sorted.is_empty()).then(|| Attr::array(sorted.into_values().collect()))
    }

    pub(super) fn function_attributes(&mut self, set: AttributesId, is_intrinsic: bool) -> Attrs {
        if let Some(known) = self.attributes.functions.get(&(set, is_intrinsic)) {
            return known.clone();
        }
        let mut all: Attrs = self.module.attributes(set).filter_map(function_slot).collect();
        all.extend(self.memory_effects(&[set]));
        let passed = self.passthrough(set, |attribute| match attribute {
            // LLVM gives an intrinsic its own attributes again, without this inferred one.
            Attribute::Keyword("mustprogress", _) if is_intrinsic => false,
            Attribute::String(key, _) if REPEATED_STRINGS.contains(&&**key) => true,
            _ => function_slot(attribute).is_none() && allowed_access(attribute).is_none(),
        });
        all.extend(passed.map(|list| ("passthrough", list)));
        self.attributes.functions.entry((set, is_intrinsic)).or_insert(all).clone()
    }

    /// A call's own flags, and the memory effects that both it and its callee allow.
    pub(super) fn call_attributes(&mut self, own: AttributesId, callee: AttributesId) -> Attrs {
        if let Some(known) = self.attributes.calls.get(&(own, callee)) {
            return known.clone();
        }
        let mut all: Attrs = self.memory_effects(&[own, callee]).into_iter().collect();
        for attribute in self.module.attributes(own).filter(|it| allowed_access(it).is_none()) {
            match attribute {
                Attribute::Keyword(keyword, _) if let Some(flag) = call_flag(keyword) => {
                    set_flag(&mut all, flag, true);
                }
                _ => self.drop_attribute(attribute, "call"),
            }
        }
        self.attributes.calls.entry((own, callee)).or_insert(all).clone()
    }
}
