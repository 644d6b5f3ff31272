//! Addresses, loads, stores and bit fields.

use super::arithmetic::is_signed;
use super::emit::case;
use super::{Lowered, Lowering, Source};
use dialects_cir::constants::as_bitfield;
use dialects_cir::types::{as_array, as_int, as_record, pointee};
use dialects_llvm::build::{self, Step, lane_width};
use ir::{ApInt, Attr, Attrs, Type};

/// The attributes of an `llvm.load` or `llvm.store`.
fn access(op: &Source) -> Lowered<Attrs> {
    let mut attrs = Attrs::new();
    for (old, new) in [
        ("alignment", "alignment"),
        ("is_volatile", "volatile_"),
        ("is_nontemporal", "nontemporal"),
    ] {
        attrs.extend(op.attr(old).map(|value| (new, value)));
    }
    if let Some(order) = op.string("mem_order") {
        let order = match order {
            "relaxed" => "monotonic",
            "consume" => "acquire",
            other => other,
        };
        attrs.set("ordering", case("AtomicOrdering", order)?);
    }
    if op.string("sync_scope") == Some("single_thread") {
        attrs.set("syncscope", Attr::string("singlethread"));
    }
    Ok(attrs)
}

impl Lowering<'_, '_> {
    fn pointee(&mut self, pointer: &Type) -> Lowered<super::types::Stored> {
        self.types.stored(pointee(pointer).ok_or("it needs a pointer")?)
    }

    pub(super) fn read(&mut self, op: &Source) -> Lowered {
        let ty = self.types.memory(&op.result)?;
        Ok(match op.name {
            "alloca" => {
                let element = Attr::of_type(self.pointee(&op.result)?.ty);
                let count =
                    op.operands.first().copied().unwrap_or_else(|| self.integer(1, &Type::i64()));
                let alloca = self.create("alloca", &[count]).attr("elem_type", element);
                alloca.optional_attr("alignment", op.attr("alignment")).result(ty).value()
            }
            "load" => {
                let value = self.create("load", &op.operands).attrs(access(op)?).result(ty).value();
                self.loaded(value, &op.result)
            }
            _ => self.emit("intr.stacksave", &[], &ty),
        })
    }

    pub(super) fn write(&mut self, op: &Source) -> Lowered<()> {
        match op.name {
            "store" => {
                let value = self.stored(op.operands[0], &op.types[0]);
                self.create("store", &[value, op.operands[1]]).attrs(access(op)?).build()
            }
            "copy" => {
                let size = self.pointee(&op.types[0])?.size;
                let size = self.bits_of(ApInt::from_u64(64, size), &Type::i64());
                let copy = self.create("intr.memcpy", &op.operands).operand(size);
                copy.attr("isVolatile", Attr::bool(op.has("is_volatile"))).build()
            }
            _ => self.create("intr.stackrestore", &op.operands).build(),
        };
        Ok(())
    }

    pub(super) fn address(&mut self, op: &Source) -> Lowered {
        let ty = self.types.value(&op.result)?;
        if op.name == "get_global" {
            let name = op.attr("name").unwrap_or_else(Attr::absent);
            let address = build::address_of(self.rw, name, &ty);
            return Ok(if op.has("tls") {
                self.emit("intr.threadlocal.address", &[address], &ty)
            } else {
                address
            });
        }
        let (base, object) = (op.operands[0], self.pointee(&op.types[0])?);
        Ok(match op.name {
            "get_member"
                if pointee(&op.types[0]).and_then(as_record).is_some_and(|it| it.is_union()) =>
            {
                base
            }
            "get_member" => {
                let index = op.attr("index_attr").and_then(|it| i32::try_from(it.as_i64()?).ok());
                let is_known =
                    dialects_llvm::types::as_struct(&object.ty).is_some_and(|it| !it.is_opaque);
                let index = index.filter(|_| is_known).ok_or("the record is incomplete")?;
                self.offset(base, object.ty, &[0, index].map(Step::Fixed), &ty)
            }
            "ptr_diff" => {
                let wide = Type::i64();
                let ends = [0, 1].map(|index| self.emit("ptrtoint", &[op.operands[index]], &wide));
                let mut distance = self.emit("sub", &ends, &wide);
                if object.size > 1 {
                    distance = self.with("sdiv", distance, object.size as i64, &wide);
                }
                self.resize(distance, 64, true, &ty)
            }
            _ => {
                let bits = as_int(&op.types[1]).map_or(64, |int| int.width);
                let index =
                    self.resize(op.operands[1], bits, is_signed(&op.types[1]), &Type::i64());
                let element = pointee(&op.types[0]).and_then(as_array).map(|(_, element)| element);
                let enters = op.name == "get_element" && element == pointee(&op.result);
                let steps = [Step::Fixed(0), Step::By(index)];
                self.offset(base, object.ty, &steps[usize::from(!enters)..], &ty)
            }
        })
    }

    pub(super) fn bitfield(&mut self, op: &Source) -> Lowered {
        let field =
            op.attrs.get("bitfield_info").and_then(as_bitfield).ok_or("it needs a bit field")?;
        let bytes = self.types.stored(field.storage)?.size.min(1 << 10) as u32;
        let bits = as_int(field.storage).map_or(bytes * 8, |int| int.width);
        let above = bits.checked_sub(field.size).and_then(|rest| rest.checked_sub(field.offset));
        let above = above.filter(|_| field.size > 0).ok_or("the field does not fit its storage")?;
        let (storage, address) = (Type::int(bits), op.operands[0]);
        let mut attrs = access(op)?;
        attrs.set("alignment", op.attr("alignment").unwrap_or(Attr::i64(1)));
        let mut word =
            self.create("load", &[address]).attrs(attrs.clone()).result(&storage).value();
        if let Some(&source) = op.operands.get(1) {
            let mask = ApInt::all_ones(field.size).zext(bits).shl(field.offset);
            let source_bits = lane_width(&self.types.value(&op.types[1])?);
            let source = self.resize(source, source_bits, is_signed(&op.types[1]), &storage);
            let moved = self.with("shl", source, field.offset.into(), &storage);
            let halves = [(word, mask.not()), (moved, mask)].map(|(value, mask)| {
                let mask = self.bits_of(mask, &storage);
                self.emit("and", &[value, mask], &storage)
            });
            word = self.emit("or", &halves, &storage);
            self.create("store", &[word, address]).attrs(attrs).build();
        }
        let at_top = self.with("shl", word, above.into(), &storage);
        let down = if field.is_signed { "ashr" } else { "lshr" };
        let value = self.with(down, at_top, (bits - field.size).into(), &storage);
        let result = self.types.value(&op.result)?;
        Ok(self.resize(value, bits, field.is_signed, &result))
    }
}
