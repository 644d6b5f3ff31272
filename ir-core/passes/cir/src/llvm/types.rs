//! C types as LLVM types, with the sizes and alignments of a 64-bit System V target.

use super::Lowered;
use dialects_cir::types::{self as cir, Record};
use dialects_llvm::types as llvm;
use ir::{Attr, Definitions, FxHashMap, Type};

const POINTER_BYTES: u64 = 8;

/// A type in memory.
#[derive(Clone)]
pub(super) struct Stored {
    pub ty: Type,
    pub size: u64,
    align: u64,
}

pub(super) struct Converter {
    definitions: Definitions,
    /// `None` while a type's own members are converted.
    known: FxHashMap<Type, Option<Stored>>,
    depth: u32,
}

fn too_large() -> String {
    "a type is larger than the address space".into()
}

fn scalar(ty: Type, bits: u32) -> Stored {
    let size = u64::from(bits).div_ceil(8).next_power_of_two();
    Stored { ty, size, align: size.min(16) }
}

fn array(count: u64, element: Stored) -> Lowered<Stored> {
    let size = element.size.checked_mul(count).ok_or_else(too_large)?;
    Ok(Stored { ty: llvm::array(count, element.ty), size, align: element.align })
}

fn structure(name: Option<String>, fields: Vec<Stored>, is_packed: bool) -> Lowered<Stored> {
    let (mut size, mut align) = (0_u64, 1);
    for field in &fields {
        let boundary = if is_packed { 1 } else { field.align };
        let start = size.checked_next_multiple_of(boundary);
        size = start.and_then(|start| start.checked_add(field.size)).ok_or_else(too_large)?;
        align = align.max(boundary);
    }
    let types = fields.into_iter().map(|field| field.ty).collect();
    let ty = match name {
        Some(name) => llvm::named_struct(&name, types, is_packed),
        None => llvm::literal_struct(types, is_packed),
    };
    Ok(Stored { ty, size: size.checked_next_multiple_of(align).ok_or_else(too_large)?, align })
}

/// The number in `target_address_space(3)` or `addrspace(target<3>)`.
fn address_space(space: &Attr) -> Option<u32> {
    let text = space.as_array()?.first()?.as_str().filter(|text| text.contains("target"))?;
    text.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok()
}

impl Converter {
    pub fn new(definitions: Definitions) -> Converter {
        Converter { definitions, known: FxHashMap::default(), depth: 0 }
    }

    /// The type of a value. It differs from the type in memory for a bool, which is a byte there.
    pub fn value(&mut self, ty: &Type) -> Lowered<Type> {
        if cir::is_bool(ty) { Ok(Type::i1()) } else { self.memory(ty) }
    }

    pub fn memory(&mut self, ty: &Type) -> Lowered<Type> {
        self.stored(ty).map(|stored| stored.ty)
    }

    pub fn function(&mut self, function: &cir::Function) -> Lowered<Type> {
        let result = function.result.as_ref().map_or(Ok(llvm::void()), |ty| self.value(ty))?;
        let inputs = function.inputs.iter().map(|ty| self.value(ty)).collect::<Lowered<_>>()?;
        Ok(llvm::function(result, inputs, function.is_variadic))
    }

    pub fn stored(&mut self, ty: &Type) -> Lowered<Stored> {
        if let Some(known) = self.known.get(ty) {
            return known.clone().ok_or_else(|| format!("'{ty}' contains itself"));
        }
        // Records that mention each other by name nest deeper than their text does.
        if self.depth >= ir::limits::NESTING {
            return Err(format!("types nest deeper than the limit of {}", ir::limits::NESTING));
        }
        self.known.insert(ty.clone(), None);
        self.depth += 1;
        let stored = self.convert(ty)?;
        self.depth -= 1;
        self.known.insert(ty.clone(), Some(stored.clone()));
        Ok(stored)
    }

    fn convert(&mut self, ty: &Type) -> Lowered<Stored> {
        let unknown = || format!("the type '{ty}' is not modelled");
        if let Some(cir::Int { width, .. }) = cir::as_int(ty) {
            Ok(scalar(Type::int(width), width))
        } else if let Some(kind) = cir::as_float(ty) {
            Ok(scalar(Type::float(kind), kind.width()))
        } else if cir::is_bool(ty) || cir::is_void(ty) || cir::as_function(ty).is_some() {
            // GNU C steps over void and functions in bytes.
            Ok(scalar(Type::i8(), 8))
        } else if cir::pointee(ty).is_some() {
            let space =
                cir::address_space(ty).map_or(Some(0), address_space).ok_or_else(unknown)?;
            Ok(Stored { ty: llvm::pointer_in(space), size: POINTER_BYTES, align: POINTER_BYTES })
        } else if let Some((count, element)) = cir::as_array(ty) {
            array(count, self.stored(element)?)
        } else if let Some((count, lane)) = cir::as_vector(ty).filter(|_| !cir::is_scalable(ty)) {
            let bytes = array(count, self.stored(lane)?)?.size;
            let bytes = if cir::is_bool(lane) { count.div_ceil(8) } else { bytes };
            let size = bytes.checked_next_power_of_two().ok_or_else(too_large)?;
            Ok(Stored {
                ty: Type::vector(vec![count as i64], self.value(lane)?),
                size,
                align: size,
            })
        } else if let Some(part) = cir::as_complex(ty) {
            structure(None, vec![self.stored(part)?; 2], false)
        } else if let Some(record) = cir::as_record(ty) {
            let defined = self.definitions.get(ty).map(|definition| definition.ty.clone());
            let defined = defined.as_ref().and_then(cir::as_record);
            self.record(defined.filter(|_| record.members.is_none()).unwrap_or(record))
        } else {
            Err(unknown())
        }
    }

    fn record(&mut self, record: Record<'_>) -> Lowered<Stored> {
        let name = record.name.map(|name| format!("{}.{name}", record.kind));
        let Some(members) = record.members else {
            let name = name.ok_or("an anonymous record is incomplete")?;
            return Ok(Stored { ty: llvm::opaque_struct(&name), size: 0, align: 1 });
        };
        let members = members.iter().filter_map(Attr::as_type).chain(record.padding);
        let mut fields = members.map(|member| self.stored(member)).collect::<Lowered<Vec<_>>>()?;
        if record.is_union() {
            // The most aligned member stands for all, with bytes after it up to the union's size.
            let is_padded = record.has("padded") || record.padding.is_some();
            let padding = if is_padded { fields.pop().map_or(0, |it| it.size) } else { 0 };
            let largest = fields.iter().map(|field| field.size).max().unwrap_or(0);
            fields = Vec::from_iter(fields.into_iter().rev().max_by_key(|it| (it.align, it.size)));
            let missing = padding.max(largest - fields.first().map_or(0, |it| it.size));
            if missing > 0 {
                fields.push(array(missing, scalar(Type::i8(), 8))?);
            }
        }
        structure(name, fields, record.has("packed"))
    }
}
