//! Value attributes, as an LLVM attribute where there is one and otherwise as ops.

use super::{Lowered, Lowering};
use dialects_cir::constants::{self as cir, as_bool, as_float, as_int, elements, is};
use dialects_cir::types::{as_array, as_record, as_vector};
use dialects_llvm::attrs::record;
use dialects_llvm::build::{self, Step, lane_width};
use dialects_llvm::types as llvm;
use ir::{Attr, AttrKind, Name, Type};

/// The longest string that is filled up with zeros.
const LONGEST_PADDED: u64 = 1 << 26;

fn number(value: &Attr) -> Option<Attr> {
    let integer = as_int(value).map(|bits| Attr::ap_int(bits.clone(), Type::int(bits.width())));
    integer.or(as_float(value).map(Attr::ap_float))
}

/// The attribute for a number, a string, or a whole array or vector of numbers.
pub(super) fn plain(value: &Attr) -> Option<Attr> {
    let ty = value.ty()?;
    let Some((count, _)) = as_array(ty).or(as_vector(ty)) else { return number(value) };
    if let Some(text) =
        cir::as_string(value).filter(|it| count <= LONGEST_PADDED.max(it.len() as u64))
    {
        let mut bytes = text.to_vec();
        bytes.resize(count as usize, 0);
        return Some(Attr::new(AttrKind::String(bytes.into(), None)));
    }
    let items = elements(value).filter(|items| items.len() as u64 == count)?;
    let items = items.iter().map(number).collect::<Option<Vec<_>>>()?;
    let shaped = if as_vector(ty).is_some() { Type::vector } else { Type::tensor };
    Attr::dense(shaped(vec![count as i64], items.first()?.ty()?.clone()), &items)
}

impl Lowering<'_, '_> {
    pub(super) fn zero(&mut self, ty: &Type) -> Lowered {
        let ty = self.types.value(ty)?;
        Ok(match Attr::zero(&ty).filter(|_| !ty.is_vector()) {
            Some(zero) => self.literal(zero, &ty),
            None => self.emit("mlir.zero", &[], &ty),
        })
    }

    pub(super) fn constant(&mut self, value: &Attr) -> Lowered {
        let unknown = || format!("the constant {value} is not modelled");
        let (source, instance) = value.ty().zip(value.instance()).ok_or_else(unknown)?;
        let ty = self.types.value(source)?;
        if let Some(value) = plain(value).or(as_bool(value).map(Attr::bool)) {
            return Ok(build::constant(self.rw, value, &ty));
        }
        Ok(match (instance.def.mnemonic(), cir::as_address(value)) {
            (name @ ("zero" | "undef" | "poison"), _) => {
                self.emit(&format!("mlir.{name}"), &[], &ty)
            }
            (_, Some(0)) => self.emit("mlir.zero", &[], &ty),
            (_, Some(address)) => {
                let address = self.integer(address, &Type::i64());
                self.emit("inttoptr", &[address], &ty)
            }
            ("global_view", _) => self.view(value, &ty)?,
            ("block_addr_info", _) => self.label_address(Some(value), 0)?,
            ("block_addr_diff", _) => {
                let ends =
                    [self.label_address(Some(value), 0)?, self.label_address(Some(value), 1)?];
                let ends = ends.map(|end| self.emit("ptrtoint", &[end], &Type::i64()));
                let distance = self.emit("sub", &ends, &Type::i64());
                self.resize(distance, 64, true, &ty)
            }
            _ => self.aggregate(elements(value).ok_or_else(unknown)?, source, &ty)?,
        })
    }

    fn aggregate(&mut self, items: &[Attr], source: &Type, ty: &Type) -> Lowered {
        if ty.is_vector() {
            let lanes =
                items.iter().map(|item| self.constant(item)).collect::<Lowered<Vec<_>>>()?;
            return Ok(self.vector_of(&lanes, ty));
        }
        let mut whole = self.emit("mlir.zero", &[], ty);
        for (index, item) in (0..).zip(items).filter(|(_, item)| !is(item, "cir.zero")) {
            let part = self.constant(item)?;
            let part = item.ty().map_or(part, |ty| self.stored(part, ty));
            if llvm::member(ty, &[index]).ok().as_ref() != Some(self.rw.ty(part)) {
                let is_union = as_record(source).is_some_and(|it| it.is_union());
                let cause = if is_union { "a union's smaller member" } else { "a flexible array" };
                return Err(format!("a constant for {cause} is not modelled"));
            }
            whole = self.insert(whole, index, part, ty);
        }
        Ok(whole)
    }

    /// `#cir.global_view<@name, [indices]>`
    fn view(&mut self, value: &Attr, ty: &Type) -> Lowered {
        let fields = cir::fields(value);
        let name =
            fields.first().filter(|it| it.as_flat_symbol().is_some()).ok_or("it needs a symbol")?;
        let mut address = build::address_of(self.rw, name.clone(), &llvm::pointer());
        if let Some(indices) = fields.get(1).and_then(Attr::as_array) {
            let global = self.symbol(name).and_then(|it| it.type_attr("sym_type")).cloned();
            let global = self.types.memory(&global.ok_or(format!("{name} is no global"))?)?;
            let is_aggregate =
                llvm::as_array(&global).is_some() || llvm::as_struct(&global).is_some();
            let indices = indices.iter().map(|index| i32::try_from(index.as_i64()?).ok());
            let indices = is_aggregate.then_some(Some(0)).into_iter().chain(indices);
            let steps = indices.map(|index| index.map(Step::Fixed)).collect::<Option<Vec<_>>>();
            let steps = steps.ok_or("an index exceeds 32 bits")?;
            address = self.offset(address, global, &steps, &llvm::pointer());
        }
        Ok(if lane_width(ty) > 0 { self.emit("ptrtoint", &[address], ty) } else { address })
    }

    pub(super) fn tag(&mut self, function: &str, label: &str) -> Attr {
        let next = self.tags.len() as i64;
        let id = *self.tags.entry((Name::from(function), Name::from(label))).or_insert(next);
        record("blocktag", &[("id", Attr::i64(id))])
    }

    /// The address of one of the labels that an attribute names.
    pub(super) fn label_address(&mut self, info: Option<&Attr>, index: usize) -> Lowered {
        let (function, mut labels) = info.and_then(cir::as_labels).ok_or("it needs a function")?;
        if self.symbol(&Attr::symbol(function)).is_some_and(|it| it.local.is_none()) {
            return Err(format!("it needs the body of @{function}"));
        }
        let label = labels.nth(index).ok_or("it needs a label")?;
        if !self.labels.contains(&(function.into(), label.into())) {
            return Err(format!("@{function} has no label '{label}'"));
        }
        let tag = self.tag(function, label);
        let address = record("blockaddress", &[("function", Attr::symbol(function)), ("tag", tag)]);
        Ok(self
            .create("blockaddress", &[])
            .attr("block_addr", address)
            .result(llvm::pointer())
            .value())
    }
}
