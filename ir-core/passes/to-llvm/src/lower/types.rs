//! The llvm type for each builtin one.

use dialects_llvm::types as llvm;
use ir::attr::Dense;
use ir::{Attr, AttrKind, DYNAMIC, FloatKind, FxHashMap, Type, TypeKind};

/// Vectors and globals become nested arrays, so they may have at most this many dimensions.
const MAX_NESTING: usize = 64;

pub(super) struct Types {
    pub index: Type,
    pub pointer: Type,
    known: FxHashMap<Type, Option<Type>>,
}

/// A function's type, converted.
pub(super) struct Signature {
    /// What each argument is passed as.
    pub inputs: Vec<Vec<Type>>,
    /// Several results are one struct.
    pub result: Option<Type>,
}

impl Signature {
    pub fn to_type(&self, is_variadic: bool) -> Type {
        function(self.result.clone(), self.inputs.concat(), is_variadic)
    }
}

pub(super) fn function(result: Option<Type>, inputs: Vec<Type>, is_variadic: bool) -> Type {
    llvm::function(result.unwrap_or_else(llvm::void), inputs, is_variadic)
}

pub(super) fn record(fields: Vec<Type>) -> Type {
    llvm::literal_struct(fields, false)
}

/// `element` in one array for each of `sizes`.
pub(super) fn arrays(sizes: &[i64], element: Type) -> Option<Type> {
    let wrap = |inner, &size: &i64| Some(llvm::array(u64::try_from(size).ok()?, inner));
    sizes.iter().rev().try_fold(element, wrap).filter(|_| sizes.len() <= MAX_NESTING)
}

/// The type of a pointer to the memref's elements.
pub(super) fn element_pointer(memref: &Type) -> Option<Type> {
    let space = memref.memory_space().map_or(Some(0), |space| space.as_int()?.to_u64())?;
    Some(llvm::pointer_in(u32::try_from(space).ok()?))
}

/// Whether LLVM has arithmetic for the type, if it is a float or holds floats.
pub(super) fn is_computable(ty: &Type) -> bool {
    let element = ty.element_or_self();
    !element.is_float() || llvm::is_float(element)
}

impl Types {
    pub fn new(index_width: u32) -> Types {
        let (index, pointer) = (Type::int(index_width), llvm::pointer());
        Types { index, pointer, known: FxHashMap::default() }
    }

    pub fn convert(&mut self, ty: &Type) -> Option<Type> {
        if let Some(known) = self.known.get(ty) {
            return known.clone();
        }
        let converted = self.compute(ty);
        self.known.insert(ty.clone(), converted.clone());
        converted
    }

    fn compute(&mut self, ty: &Type) -> Option<Type> {
        match ty.kind() {
            TypeKind::Index => Some(self.index.clone()),
            TypeKind::Integer { width, .. } => Some(Type::int(*width)),
            TypeKind::Float(FloatKind::TF32) => None,
            TypeKind::Float(_) if llvm::is_float(ty) => Some(ty.clone()),
            TypeKind::Float(_) => Some(Type::int(ty.bit_width()?)),
            TypeKind::Complex(part) => Some(record(vec![self.convert(part)?; 2])),
            TypeKind::Function { .. } => Some(self.pointer.clone()),
            TypeKind::MemRef { shape: None, element, .. } => {
                self.convert(element).and(element_pointer(ty))?;
                Some(self.unranked())
            }
            TypeKind::MemRef { shape: Some(shape), element, .. } => {
                self.convert(element).and(ty.strides_and_offset())?;
                Some(self.descriptor(element_pointer(ty)?, shape.len()))
            }
            TypeKind::Vector { shape, scalable, element } => {
                let element = self.convert(element)?;
                let Some((&lanes, rows)) = shape.split_last() else {
                    return Some(Type::vector(vec![1], element));
                };
                let (&is_scalable, outer) = scalable.split_last().unwrap_or((&false, &[]));
                let row =
                    TypeKind::Vector { shape: vec![lanes], scalable: vec![is_scalable], element };
                arrays(rows, Type::new(row)).filter(|_| !outer.contains(&true))
            }
            TypeKind::Dialect(_) => Some(ty.clone()).filter(llvm::is_compatible),
            _ => None,
        }
    }

    /// The allocated and the aligned pointer, the offset, the sizes and the strides.
    pub fn descriptor(&self, pointer: Type, rank: usize) -> Type {
        let mut fields = vec![pointer.clone(), pointer, self.index.clone()];
        if rank > 0 {
            fields.extend(vec![llvm::array(rank as u64, self.index.clone()); 2]);
        }
        record(fields)
    }

    /// The rank, and a pointer to a descriptor of that rank.
    pub fn unranked(&self) -> Type {
        record(vec![self.index.clone(), self.pointer.clone()])
    }

    pub fn index_bytes(&self) -> i64 {
        i64::from(self.index.bit_width().unwrap_or(64).div_ceil(8))
    }

    /// With `is_bare`, a memref crosses a call as one pointer, which needs a static layout.
    fn across_calls(&mut self, ty: &Type, is_bare: bool) -> Option<Type> {
        let converted = self.convert(ty)?;
        if !is_bare || !ty.is_memref() {
            return Some(converted);
        }
        let (strides, offset) = ty.strides_and_offset()?;
        let is_static = ty.has_static_shape() && offset != DYNAMIC && !strides.contains(&DYNAMIC);
        element_pointer(ty).filter(|_| is_static)
    }

    fn argument(&mut self, ty: &Type, is_bare: bool) -> Option<Vec<Type>> {
        let whole = self.across_calls(ty, is_bare)?;
        Some(match ty.rank() {
            _ if is_bare || !ty.is_memref() => vec![whole],
            None => vec![self.index.clone(), self.pointer.clone()],
            Some(rank) => {
                [vec![element_pointer(ty)?; 2], vec![self.index.clone(); 1 + 2 * rank]].concat()
            }
        })
    }

    pub fn signature(
        &mut self,
        inputs: &[Type],
        results: &[Type],
        is_bare: bool,
    ) -> Option<Signature> {
        let inputs = inputs.iter().map(|ty| self.argument(ty, is_bare)).collect::<Option<_>>()?;
        let mut results: Vec<Type> =
            results.iter().map(|ty| self.across_calls(ty, is_bare)).collect::<Option<_>>()?;
        let result = if results.len() > 1 { Some(record(results)) } else { results.pop() };
        Some(Signature { inputs, result })
    }
}

/// The same bits as numbers of type `number`, which has lost the sign that theirs may have had.
pub(super) fn retyped(numbers: &Attr, number: &Type) -> Option<Attr> {
    Some(match numbers.kind() {
        AttrKind::Array(parts) => {
            Attr::array(parts.iter().map(|part| retyped(part, number)).collect::<Option<_>>()?)
        }
        AttrKind::Dense(dense) => {
            let ty = dense.ty().with_element(number.clone());
            Attr::new(AttrKind::Dense(Dense::from_bytes(ty, dense.bytes().to_vec())?))
        }
        _ => Attr::from_bits(numbers.to_bits()?, number),
    })
}
