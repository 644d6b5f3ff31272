//! Making the dialect's attributes, and the rules that they obey.

use ir::spec::{Arity, Hooks, Slot, Verdict};
use ir::types::Signedness;
use ir::{ApInt, Attr, AttrKind, Instance, Type};

use crate::DIALECT;

/// An unsigned parameter, such as a length or a line number.
pub(crate) fn count(value: u64) -> Attr {
    thread_local!(static UNSIGNED: Type = Type::integer(64, Signedness::Unsigned));
    Attr::ap_int(ApInt::from_u64(64, value), UNSIGNED.with(Type::clone))
}

pub(crate) fn count_of(attr: &Attr) -> Option<u64> {
    attr.as_int()?.to_u64()
}

/// The attribute `#llvm.<mnemonic>` with the named parameters; all others take their defaults.
/// A count or a case of an enum may be given as an `i64`.
pub fn record(mnemonic: &str, fields: &[(&str, Attr)]) -> Attr {
    let spec = DIALECT.param_entry(false, mnemonic).and_then(|entry| entry.spec());
    let param = |slot: &Slot| {
        let given = fields.iter().rev().find(|field| slot.name == field.0).map(|field| &field.1);
        let given = given.filter(|it| slot.arity != Arity::Many || it.as_array() != Some(&[]));
        let number = given.filter(|it| it.ty().is_some_and(|ty| ty.is_int(64))).and_then(count_of);
        match (number, slot.constraint.enumeration()) {
            (None, Some(cases)) if given.is_none() && !slot.may_be_omitted() => cases.attr(0),
            (Some(value), Some(cases)) => cases.attr(value),
            (Some(value), _) if slot.constraint.description == COUNT => count(value),
            _ if given.is_none()
                && !slot.may_be_omitted()
                && slot.constraint.description == COUNT =>
            {
                count(0)
            }
            _ => given.cloned().unwrap_or_else(Attr::absent),
        }
    };
    DIALECT.make_attr(mnemonic, spec.iter().flat_map(|spec| &spec.params).map(param).collect())
}

/// Whether `value` may stand for the parameter `name` of `#llvm.<mnemonic>`.
pub fn fits(mnemonic: &str, name: &str, value: &Attr) -> bool {
    let spec = DIALECT.param_entry(false, mnemonic).and_then(|entry| entry.spec());
    let slot = spec.and_then(|spec| spec.params.iter().find(|slot| slot.name == name));
    slot.is_none_or(|slot| holds(slot, value))
}

fn holds(slot: &Slot, value: &Attr) -> bool {
    let items = value.as_array().filter(|_| slot.arity == Arity::Many);
    let mut items = items.unwrap_or(std::slice::from_ref(value)).iter();
    items.all(|item| slot.constraint.check_attr(item) != Verdict::Fails)
}

/// A [`record`], unless the fields break its rules.
pub fn checked_record(mnemonic: &str, fields: &[(&str, Attr)]) -> Option<Attr> {
    let attr = record(mnemonic, fields);
    let instance = attr.instance()?;
    let is_sound = |(slot, value): (&Slot, &Attr)| match value.is_absent() {
        true => slot.may_be_omitted() || slot.arity == Arity::Many,
        false => holds(slot, value),
    };
    let passes = instance.def.params.iter().zip(&instance.params).all(is_sound)
        && instance.def.hooks.verify.is_none_or(|verify| verify(instance).is_ok());
    passes.then_some(attr)
}

/// How the constraint `count` describes itself.
const COUNT: &str = "unsigned integer";

/// The number of a case of one of the dialect's enums, such as `Linkage`.
pub fn case_number(enumeration: &str, keyword: &str) -> Option<u64> {
    DIALECT.constraint(enumeration)?.enumeration()?.value(keyword)
}

/// `#llvm.linkage<keyword>`
pub fn linkage(keyword: &str) -> Option<Attr> {
    Some(record("linkage", &[("linkage", Attr::i64(case_number("Linkage", keyword)? as i64))]))
}

/// The `#llvm.cconv` with LLVM's number for it.
pub fn calling_convention(number: u64) -> Option<Attr> {
    let cases = DIALECT.enumeration("CConv");
    cases.is_valid(number).then(|| DIALECT.make_attr("cconv", vec![cases.attr(number)]))
}

/// `#llvm.constant_range`, from `lower` up to but without `upper`.
pub fn constant_range(lower: ApInt, upper: ApInt) -> Attr {
    let bound = |value: ApInt| Attr::ap_int(value.clone(), Type::int(value.width()));
    DIALECT.make_attr("constant_range", vec![bound(lower), bound(upper)])
}

pub(crate) fn is(attr: &Attr, name: &str) -> bool {
    attr.instance().is_some_and(|instance| instance.name() == name)
}

fn verify_alias_scope(scope: &Instance) -> Result<(), String> {
    match scope.params[0].kind() {
        AttrKind::String(..) | AttrKind::Distinct { .. } => Ok(()),
        _ => Err("id of an alias scope must be a StringAttr or a DistrinctAttr".into()),
    }
}

fn verify_target_features(features: &Instance) -> Result<(), String> {
    for feature in features.params[0].as_array().unwrap_or_default() {
        return Err(match feature.as_bytes().unwrap_or_default() {
            [] => "target features can not be null or empty",
            text if text.contains(&b',') => "target features can not contain ','",
            [b'+' | b'-', ..] => continue,
            _ => "target features must start with '+' or '-'",
        }
        .into());
    }
    Ok(())
}

fn verify_module_flag(flag: &Instance) -> Result<(), String> {
    let (key, value) = (flag.params[1].as_str().unwrap_or_default(), &flag.params[2]);
    let is_profile =
        || value.as_array().is_some_and(|all| all.iter().all(|it| is(it, "llvm.cgprofile_entry")));
    match key {
        "CG Profile" if is_profile() => Ok(()),
        "CG Profile" => Err("'CG Profile' key expects an array of '#llvm.cgprofile_entry'".into()),
        "ProfileSummary" if is(value, "llvm.profile_summary") => Ok(()),
        "ProfileSummary" => {
            Err("'ProfileSummary' key expects a '#llvm.profile_summary' attribute".into())
        }
        _ if value.as_int().is_some() || value.as_bytes().is_some() => Ok(()),
        _ => Err(format!(
            "only integer and string values are currently supported for unknown key '\"{key}\"'"
        )),
    }
}

/// The attributes that are printed once, above the module, under their mnemonic.
const ALIASED: &str = "access_group alias_scope alias_scope_domain di_basic_type di_common_block \
    di_compile_unit di_composite_type di_derived_type di_file di_global_variable \
    di_global_variable_expression di_imported_entity di_label di_lexical_block di_lexical_block_file \
    di_local_variable di_module di_namespace di_null_type di_string_type di_subprogram \
    di_subroutine_type loop_annotation loop_distribute loop_interleave loop_licm loop_peeled \
    loop_pipeline loop_unroll loop_unroll_and_jam loop_unswitch loop_vectorize mmra_tag tbaa_root \
    tbaa_tag tbaa_type_desc";

pub(crate) fn bind(hooks: &mut Hooks) {
    for mnemonic in ALIASED.split_whitespace() {
        hooks.attr(mnemonic).alias(|instance| Some(instance.def.mnemonic().into()));
    }
    hooks.attr("alias_scope").verify(verify_alias_scope);
    hooks.attr("target_features").verify(verify_target_features);
    hooks.attr("mlir.module_flag").verify(verify_module_flag);
}
