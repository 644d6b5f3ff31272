//! Converts calls of intrinsics: to the op of the same name if there is one, and otherwise to
//! `llvm.call_intrinsic`.

use ir::spec::OpSpec;
use ir::{Attr, OpState};

use super::calls::Site;
use super::function::Frame;
use super::instructions::has_slot;
use super::{Importer, string};
use crate::read::Result;
use crate::read::tree::*;

/// How an argument that is not an operand of the op is converted.
#[derive(Clone, Copy)]
enum Immediate {
    Number(&'static str),
    /// Metadata that names a case, such as `!"round.dynamic"`, of an enum.
    Case(&'static str, &'static str),
    AliasScope,
}

use Immediate::{AliasScope, Case, Number};

const ROUNDING: Immediate = Case("roundingmode", "RoundingMode");
const EXCEPTIONS: Immediate = Case("fpExceptionBehavior", "FPExceptionBehavior");

/// The position of the first immediate argument, and the run of them that starts there.
fn immediates(name: &str) -> (usize, &'static [Immediate]) {
    match name {
        "abs" => (1, &[Number("is_int_min_poison")]),
        "ctlz" | "cttz" => (1, &[Number("is_zero_poison")]),
        "expect.with.probability" => (2, &[Number("prob")]),
        "experimental.constrained.fpext" => (1, &[EXCEPTIONS]),
        _ if name.starts_with("experimental.constrained.") => (1, &[ROUNDING, EXCEPTIONS]),
        "experimental.noalias.scope.decl" => (0, &[AliasScope]),
        "invariant.end" => (1, &[Number("size")]),
        "invariant.start" => (0, &[Number("size")]),
        "is.fpclass" => (1, &[Number("bit")]),
        "matrix.column.major.load" => {
            (2, &[Number("isVolatile"), Number("rows"), Number("columns")])
        }
        "matrix.column.major.store" => {
            (3, &[Number("isVolatile"), Number("rows"), Number("columns")])
        }
        "matrix.multiply" => {
            (2, &[Number("lhs_rows"), Number("lhs_columns"), Number("rhs_columns")])
        }
        "matrix.transpose" => (1, &[Number("rows"), Number("columns")]),
        "memcpy" | "memmove" | "memset" => (3, &[Number("isVolatile")]),
        "memcpy.inline" | "memset.inline" => (2, &[Number("len"), Number("isVolatile")]),
        "prefetch" => (1, &[Number("rw"), Number("hint"), Number("cache")]),
        "ubsantrap" => (0, &[Number("failureKind")]),
        "vector.extract" => (1, &[Number("pos")]),
        "vector.insert" => (2, &[Number("pos")]),
        _ => (0, &[]),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Intrinsic {
    spec: &'static OpSpec,
    /// The op's name without `llvm.intr.`.
    name: &'static str,
}

/// Whether a part of a name, such as `v4i32`, only spells one of the overloaded types.
fn is_type_suffix(part: &str) -> bool {
    let letters = part.split(|it: char| it.is_ascii_digit()).next().unwrap_or(part);
    let is_sized = ["i", "f", "bf", "ppcf", "p", "v", "nxv", "a"].contains(&letters);
    is_sized && letters.len() < part.len() || part.starts_with("sl_") || part.starts_with("s_")
}

impl Importer<'_> {
    /// The op that stands for a function, if it is an intrinsic that has one.
    pub(super) fn intrinsic(&mut self, symbol: SymbolId) -> Option<Intrinsic> {
        let Name::Text(name) = &self.module.symbols[symbol.index()].name else { return None };
        let name = name.strip_prefix("llvm.")?;
        *self.intrinsics.entry(symbol).or_insert_with(|| {
            let parts: Vec<&str> =
                name.split('.').take_while(|part| !is_type_suffix(part)).collect();
            let base = match parts.join(".") {
                base if base == "dbg.assign" => "dbg.value".into(),
                base => base.replace("va_", "va"),
            };
            let spec = self.registry.op(&format!("llvm.intr.{base}"))?;
            Some(Intrinsic { spec, name: &spec.name["llvm.intr.".len()..] })
        })
    }

    pub(super) fn intrinsic_call(
        &mut self,
        frame: &mut Frame,
        instruction: &Instruction,
        site: &Site,
        symbol: SymbolId,
    ) -> Result<OpState> {
        let mut state = match self.intrinsic(symbol) {
            Some(intrinsic) => self.intrinsic_op(frame, site, intrinsic)?,
            None => {
                let mut state = self.state("llvm.call_intrinsic")?;
                let name = &self.module.symbols[symbol.index()].name;
                state.attrs.set("intrin", Attr::string(&name.to_string()));
                for &argument in site.arguments {
                    state.operands.push(self.value(frame, argument)?);
                }
                state.set_segments(&[site.arguments.len(), site.bundled.len()]);
                self.signature_attributes(
                    site.attributes,
                    site.call.result_attributes,
                    &mut state.attrs,
                )?;
                state
            }
        };
        // Some ops, such as `coro.end`, have a result that LLVM's intrinsic has lost.
        if instruction.result.is_none()
            && state.spec.results.first().is_some_and(|it| !it.may_be_omitted())
        {
            state.result_types.push(dialects_llvm::types::void());
        }
        if has_slot(&state, "op_bundle_sizes") {
            self.bundles(frame, site, &mut state)?;
        } else if !site.call.bundles.is_empty() {
            self.drop_here("the operand bundles of an intrinsic");
        }
        self.apply_flags(instruction.flags, &mut state);
        Ok(state)
    }

    fn bundles(&mut self, frame: &Frame, site: &Site, state: &mut OpState) -> Result<()> {
        for &operand in site.bundled {
            state.operands.push(self.value(frame, operand)?);
        }
        let bundles = &site.call.bundles;
        let sizes: Vec<i32> = bundles.iter().map(|bundle| bundle.1 as i32).collect();
        state.attrs.set("op_bundle_sizes", Attr::i32_array(&sizes));
        let tags = bundles.iter().map(|bundle| string(&bundle.0)).collect();
        if !bundles.is_empty() || state.spec.name == "llvm.intr.assume" {
            state.attrs.set("op_bundle_tags", Attr::array(tags));
        }
        Ok(())
    }

    fn intrinsic_op(
        &mut self,
        frame: &Frame,
        site: &Site,
        intrinsic: Intrinsic,
    ) -> Result<OpState> {
        let mut state = OpState::new(intrinsic.spec, self.origin.clone());
        // Before LLVM 22 these took a size or an alignment as an argument.
        let (first, immediates) = match (intrinsic.name, site.arguments.len()) {
            ("lifetime.start" | "lifetime.end", 2) => {
                state.operands.push(self.value(frame, site.arguments[1])?);
                return Ok(state);
            }
            ("masked.load" | "masked.gather", 4) => (1, &[Number("alignment")][..]),
            ("masked.store" | "masked.scatter", 4) => (2, &[Number("alignment")][..]),
            (name, _) => immediates(name),
        };
        for (position, &argument) in site.arguments.iter().enumerate() {
            // `mlir-translate` also makes constants of a matrix's sizes, which nothing uses.
            if intrinsic.name.starts_with("matrix.") {
                self.value(frame, argument)?;
            }
            match position.checked_sub(first).and_then(|it| immediates.get(it)) {
                Some(&immediate) => self.immediate(frame, argument, immediate, &mut state)?,
                None => state.operands.push(self.value(frame, argument)?),
            }
        }
        if has_slot(&state, "alignment") && immediates.is_empty() {
            let attributes = site.attributes.iter().flat_map(|&set| self.module.attributes(set));
            let stated = attributes.filter_map(|attribute| match attribute {
                Attribute::Keyword("align", AttributeValue::Number(bytes)) => {
                    i32::try_from(*bytes).ok()
                }
                _ => None,
            });
            state.attrs.set("alignment", Attr::i32(stated.max().unwrap_or(1)));
        }
        if has_slot(&state, "arg_attrs") {
            let operands = &site.attributes[..state.operands.len()];
            self.signature_attributes(operands, site.call.result_attributes, &mut state.attrs)?;
        }
        Ok(state)
    }

    fn immediate(
        &mut self,
        frame: &Frame,
        argument: Value,
        kind: Immediate,
        state: &mut OpState,
    ) -> Result<()> {
        let metadata = match argument {
            Value::Metadata(index) => frame.source.metadata[index as usize],
            _ => Metadata::Null,
        };
        let (slot, value) = match (kind, argument, metadata) {
            (Number(slot), Value::Constant(constant), _) => (slot, self.attribute(constant)?),
            (Case(slot, enumeration), _, Metadata::String(text)) => {
                let keyword = self.text(text).rsplit('.').next().unwrap_or_default();
                (slot, Some(self.case(enumeration, keyword)?))
            }
            (AliasScope, _, Metadata::Node(list)) => {
                let scopes = self.alias_scopes(list);
                ("scope", scopes.and_then(|scopes| scopes.as_array()?.first().cloned()))
            }
            (Number(slot) | Case(slot, _), ..) => (slot, None),
            (AliasScope, ..) => ("scope", None),
        };
        let Some(value) = value else {
            return self.error(format!("the argument for '{slot}' is not a valid immediate"));
        };
        state.attrs.set(slot, value);
        Ok(())
    }
}
