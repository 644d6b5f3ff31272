//! Converts types.

use dialects_llvm::types as llvm;
use ir::{FloatKind, Type, TypeKind};

use super::Importer;
use crate::read::tree::{Module, Name};
use crate::read::types::{Float, Type as Source, TypeId};
use crate::read::{MAX_NESTING, Result, fail};

/// A named struct is written out wherever it is used, so a short text can stand for a huge type.
const MAX_PARTS: u64 = 1 << 20;

#[derive(Clone, Default)]
enum Entry {
    #[default]
    Missing,
    Open,
    Done {
        ty: Type,
        parts: u64,
        depth: u32,
    },
}

pub(super) struct Cache {
    entries: Vec<Entry>,
    open: u32,
    nameless: usize,
}

impl Cache {
    pub fn new(module: &Module) -> Cache {
        Cache { entries: vec![Entry::Missing; module.types.count()], open: 0, nameless: 0 }
    }
}

impl Importer<'_> {
    pub(super) fn ty(&mut self, id: TypeId) -> Result<Type> {
        match &self.types.entries[id.index()] {
            Entry::Done { ty, .. } => Ok(ty.clone()),
            _ => self.new_type(id),
        }
    }

    fn new_type(&mut self, id: TypeId) -> Result<Type> {
        let types = &self.module.types;
        let span = match types[id] {
            Source::Named(index) => types.named[index].span,
            _ => self.span(),
        };
        let too_deep = || fail(span, format!("types nest deeper than the limit of {MAX_NESTING}"));
        if let Entry::Open = std::mem::replace(&mut self.types.entries[id.index()], Entry::Open) {
            return fail(span, format!("type '{}' contains itself", types.show(id)));
        }
        if self.types.open > MAX_NESTING {
            return too_deep();
        }
        let children: Vec<TypeId> = match &types[id] {
            Source::Array(_, element) | Source::Vector { element, .. } => vec![*element],
            Source::Function { result, parameters, .. } => [&[*result][..], parameters].concat(),
            Source::Target { types, .. } => types.to_vec(),
            _ => types.fields(id).map_or(Vec::new(), |fields| fields.types.to_vec()),
        };
        self.types.open += 1;
        let converted = children.iter().map(|&child| self.ty(child)).collect::<Result<_>>()?;
        self.types.open -= 1;
        let (mut total, mut deepest) = (1, 0);
        for child in children {
            if let Entry::Done { parts, depth, .. } = self.types.entries[child.index()] {
                (total, deepest) = (total + parts, deepest.max(depth));
            }
        }
        if deepest > MAX_NESTING {
            return too_deep();
        }
        if total > MAX_PARTS {
            return fail(span, format!("this type has more parts than the limit of {MAX_PARTS}"));
        }
        let ty = self.assemble_type(id, converted)?;
        self.types.entries[id.index()] =
            Entry::Done { ty: ty.clone(), parts: total, depth: deepest + 1 };
        Ok(ty)
    }

    fn assemble_type(&mut self, id: TypeId, mut parts: Vec<Type>) -> Result<Type> {
        let types = &self.module.types;
        Ok(match &types[id] {
            Source::Void => llvm::void(),
            Source::Label => llvm::label(),
            Source::Metadata => llvm::metadata(),
            Source::Token => llvm::token(),
            Source::X86Amx => llvm::x86_amx(),
            Source::Int(width) => Type::int(*width),
            Source::Float(Float::DoubleDouble) => llvm::ppc_fp128(),
            Source::Float(float) => Type::float(float_kind(*float)),
            Source::Pointer(space) => llvm::pointer_in(*space),
            Source::Array(length, _) => llvm::array(*length, parts.remove(0)),
            Source::Vector { length, scalable, .. } => Type::new(TypeKind::Vector {
                shape: vec![i64::from(*length)],
                scalable: vec![*scalable],
                element: parts.remove(0),
            }),
            Source::Struct(fields) => llvm::literal_struct(parts, fields.packed),
            Source::Named(index) => {
                let named = &types.named[*index];
                let name = match &named.name {
                    Name::Text(name) => name.to_string(),
                    Name::Number(_) => self.nameless_struct(),
                };
                match &named.fields {
                    Some(fields) => llvm::named_struct(&name, parts, fields.packed),
                    None => llvm::opaque_struct(&name),
                }
            }
            Source::Function { variadic, .. } => llvm::function(parts.remove(0), parts, *variadic),
            Source::Target { name, numbers, .. } => llvm::target(name, parts, numbers),
        })
    }

    /// Numbered structs are called ``, `.1`, `.2` and so on, in the order of their first use.
    fn nameless_struct(&mut self) -> String {
        loop {
            let number = self.types.nameless;
            self.types.nameless += 1;
            let name = if number == 0 { String::new() } else { format!(".{number}") };
            if !self.module.types.is_name_taken(&name) {
                return name;
            }
        }
    }
}

/// The format in which constants of a float type are written.
pub(super) fn float_kind(float: Float) -> FloatKind {
    match float {
        Float::Half => FloatKind::F16,
        Float::Brain => FloatKind::BF16,
        Float::Single => FloatKind::F32,
        Float::Double => FloatKind::F64,
        Float::X87 => FloatKind::F80,
        Float::Quad | Float::DoubleDouble => FloatKind::F128,
    }
}
