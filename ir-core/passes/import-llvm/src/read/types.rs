//! LLVM's types: their table and their syntax.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lexer::Kind;
use super::parser::{Parser, decode_name};
use super::tree::{Name, Span};
use super::{Result, fail};

/// LLVM allows 2^23, but writing out one constant of that width takes minutes.
const MAX_INTEGER_WIDTH: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(u32);

impl TypeId {
    pub const VOID: TypeId = TypeId(0);
    pub const LABEL: TypeId = TypeId(1);
    pub const METADATA: TypeId = TypeId(2);
    pub const PTR: TypeId = TypeId(3);
    pub const I1: TypeId = TypeId(4);
    pub const I8: TypeId = TypeId(5);
    pub const I32: TypeId = TypeId(6);
    pub const I64: TypeId = TypeId(7);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Float {
    Half,
    Brain,
    Single,
    Double,
    X87,
    Quad,
    DoubleDouble,
}

const FLOATS: [(&str, Float, u32); 7] = [
    ("half", Float::Half, 16),
    ("bfloat", Float::Brain, 16),
    ("float", Float::Single, 32),
    ("double", Float::Double, 64),
    ("x86_fp80", Float::X87, 80),
    ("fp128", Float::Quad, 128),
    ("ppc_fp128", Float::DoubleDouble, 128),
];

impl Float {
    pub fn width(self) -> u32 {
        FLOATS[self as usize].2
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type<'a> {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    Int(u32),
    Float(Float),
    Pointer(u32),
    Array(u64, TypeId),
    Vector {
        length: u32,
        scalable: bool,
        element: TypeId,
    },
    Struct(Fields),
    /// An index into the named structs.
    Named(usize),
    Function {
        result: TypeId,
        parameters: Box<[TypeId]>,
        variadic: bool,
    },
    Target {
        name: std::borrow::Cow<'a, str>,
        types: Box<[TypeId]>,
        numbers: Box<[u32]>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fields {
    pub types: Box<[TypeId]>,
    pub packed: bool,
}

pub(crate) struct NamedStruct<'a> {
    pub name: Name<'a>,
    /// The definition's name, or the first use until the definition is read.
    pub span: Span,
    pub is_defined: bool,
    /// Missing for an opaque struct.
    pub fields: Option<Fields>,
}

pub(crate) struct Types<'a> {
    table: IndexSet<Type<'a>, FxBuildHasher>,
    pub named: Vec<NamedStruct<'a>>,
    by_name: FxHashMap<Name<'a>, TypeId>,
}

impl Default for Types<'_> {
    fn default() -> Self {
        use Type::*;
        let known = [Void, Label, Metadata, Pointer(0), Int(1), Int(8), Int(32), Int(64)];
        Types { table: known.into_iter().collect(), named: vec![], by_name: FxHashMap::default() }
    }
}

impl<'a> std::ops::Index<TypeId> for Types<'a> {
    type Output = Type<'a>;

    fn index(&self, id: TypeId) -> &Type<'a> {
        &self.table[id.index()]
    }
}

impl<'a> Types<'a> {
    pub fn count(&self) -> usize {
        self.table.len()
    }

    pub(super) fn intern(&mut self, ty: Type<'a>) -> TypeId {
        TypeId(self.table.insert_full(ty).0 as u32)
    }

    pub fn is_name_taken(&self, name: &str) -> bool {
        self.by_name.contains_key(&Name::Text(name.to_owned().into()))
    }

    /// The fields of a struct that is not opaque.
    pub fn fields(&self, id: TypeId) -> Option<&Fields> {
        match &self[id] {
            Type::Struct(fields) => Some(fields),
            Type::Named(index) => self.named[*index].fields.as_ref(),
            _ => None,
        }
    }

    /// The type of one member of an array or struct.
    pub fn member(&self, id: TypeId, index: u64) -> Option<TypeId> {
        match self[id] {
            Type::Array(length, element) => (index < length).then_some(element),
            _ => self.fields(id)?.types.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// The element of a vector, or else the type itself.
    pub fn scalar(&self, id: TypeId) -> &Type<'a> {
        match &self[id] {
            Type::Vector { element, .. } => &self[*element],
            scalar => scalar,
        }
    }

    /// The length of a vector, and whether it is scalable.
    pub fn shape(&self, id: TypeId) -> Option<(u32, bool)> {
        match self[id] {
            Type::Vector { length, scalable, .. } => Some((length, scalable)),
            _ => None,
        }
    }

    /// `element`, or a vector of it if `model` is a vector.
    pub(super) fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        match self.shape(model) {
            Some((length, scalable)) => self.intern(Type::Vector { length, scalable, element }),
            None => element,
        }
    }

    /// The width of an integer or float, or of a vector's elements.
    pub fn scalar_width(&self, id: TypeId) -> Option<u32> {
        match self.scalar(id) {
            Type::Int(width) => Some(*width),
            Type::Float(float) => Some(float.width()),
            _ => None,
        }
    }

    /// The type as LLVM writes it, for messages.
    pub fn show(&self, id: TypeId) -> String {
        let mut text = String::new();
        _ = self.write(id, &mut text);
        text
    }

    fn write(&self, id: TypeId, out: &mut String) -> std::fmt::Result {
        let list = |types: &[TypeId], out: &mut String| {
            types.iter().enumerate().try_for_each(|(position, &ty)| {
                out.push_str(if position > 0 { ", " } else { "" });
                self.write(ty, out)
            })
        };
        if out.len() > 200 {
            out.push_str("...");
            return Err(std::fmt::Error);
        }
        match &self[id] {
            Type::Void => out.write_str("void"),
            Type::Label => out.write_str("label"),
            Type::Metadata => out.write_str("metadata"),
            Type::Token => out.write_str("token"),
            Type::X86Amx => out.write_str("x86_amx"),
            Type::Int(width) => write!(out, "i{width}"),
            Type::Float(float) => out.write_str(FLOATS[*float as usize].0),
            Type::Pointer(0) => out.write_str("ptr"),
            Type::Pointer(space) => write!(out, "ptr addrspace({space})"),
            Type::Array(length, element) => {
                write!(out, "[{length} x ")?;
                self.write(*element, out)?;
                out.write_str("]")
            }
            Type::Vector { length, scalable, element } => {
                write!(out, "<{}{length} x ", if *scalable { "vscale x " } else { "" })?;
                self.write(*element, out)?;
                out.write_str(">")
            }
            Type::Struct(Fields { types, packed }) => {
                out.push_str(if *packed { "<{ " } else { "{ " });
                list(types, out)?;
                out.write_str(if *packed { " }>" } else { " }" })
            }
            Type::Named(index) => write!(out, "%{}", self.named[*index].name),
            Type::Function { result, parameters, variadic } => {
                out.push('(');
                list(parameters, out)?;
                out.push_str(if *variadic { " ...) -> " } else { ") -> " });
                self.write(*result, out)
            }
            Type::Target { name, .. } => write!(out, "target(\"{name}\")"),
        }
    }
}

impl<'a> Parser<'a> {
    pub fn intern(&mut self, ty: Type<'a>) -> TypeId {
        self.module.types.intern(ty)
    }

    /// Reads a type that a value can have.
    pub fn ty(&mut self) -> Result<TypeId> {
        let first = self.token.span;
        match self.any_type()? {
            TypeId::VOID => fail(first, "void type only allowed for function results"),
            ty => Ok(ty),
        }
    }

    pub fn any_type(&mut self) -> Result<TypeId> {
        let mut ty = self.base_type()?;
        loop {
            ty = if self.eat(b'*') {
                TypeId::PTR
            } else if self.at(b'(') {
                self.nested(|parser| parser.function_type(ty))?
            } else if self.word() == "addrspace" {
                let space = self.address_space()?.unwrap_or(0);
                self.expect(b'*')?;
                self.intern(Type::Pointer(space))
            } else {
                return Ok(ty);
            }
        }
    }

    fn base_type(&mut self) -> Result<TypeId> {
        let first = self.token.span;
        let ty = match self.token.kind {
            Kind::Word => return self.keyword_type(),
            Kind::Sigil(b'%') => {
                let name = self.name()?;
                return Ok(self.named_type(name, first));
            }
            Kind::Punctuation(b'[') => {
                self.bump();
                let (length, element) = (self.unsigned()?, self.element_type()?);
                self.expect(b']')?;
                Type::Array(length, element)
            }
            _ if self.at_struct() => Type::Struct(self.struct_fields()?),
            Kind::Punctuation(b'<') => self.vector_type()?,
            _ => return self.error("expected type"),
        };
        Ok(self.intern(ty))
    }

    fn keyword_type(&mut self) -> Result<TypeId> {
        let first = self.token.span;
        let ty = match self.bump() {
            "ptr" => match self.address_space()? {
                Some(space) => Type::Pointer(space),
                None => return Ok(TypeId::PTR),
            },
            "i32" => return Ok(TypeId::I32),
            "i64" => return Ok(TypeId::I64),
            "i8" => return Ok(TypeId::I8),
            "i1" => return Ok(TypeId::I1),
            "label" => return Ok(TypeId::LABEL),
            "void" => return Ok(TypeId::VOID),
            "metadata" => Type::Metadata,
            "token" => Type::Token,
            "x86_amx" => Type::X86Amx,
            "target" => self.nested(Self::target_type)?,
            word => match FLOATS.iter().find(|float| float.0 == word) {
                Some(float) => Type::Float(float.1),
                None => match word.strip_prefix('i').map(str::parse::<u64>) {
                    Some(Ok(width)) if (1..=u64::from(MAX_INTEGER_WIDTH)).contains(&width) => {
                        Type::Int(width as u32)
                    }
                    Some(Ok(_)) => {
                        return fail(
                            first,
                            format!("an integer type has from 1 to {MAX_INTEGER_WIDTH} bits"),
                        );
                    }
                    _ => return fail(first, format!("expected type, found '{word}'")),
                },
            },
        };
        Ok(self.intern(ty))
    }

    /// Reads `addrspace(N)`, if it is there.
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.parenthesized(|parser| {
            let span = parser.token.span;
            let space = match parser.token.kind {
                Kind::String => match *parser.string()? {
                    [letter @ (b'A' | b'G' | b'P')] => parser.layout_address_space(letter),
                    _ => return fail(span, "invalid symbolic address space"),
                },
                _ => parser.unsigned()?,
            };
            if space >= 1 << 24 {
                return fail(span, "invalid address space, must be a 24-bit integer");
            }
            Ok(Some(space))
        })
    }

    /// The address space that the data layout gives to allocas, globals or the program.
    pub fn layout_address_space(&self, letter: u8) -> u32 {
        let layout = self.module.data_layout.as_ref().map_or("", |(_, layout)| layout);
        let mut spaces = layout.split('-').filter_map(|part| part.strip_prefix(char::from(letter)));
        spaces.next().and_then(|digits| digits.parse().ok()).unwrap_or(0)
    }

    fn element_type(&mut self) -> Result<TypeId> {
        self.expect_word("x")?;
        self.member_type()
    }

    fn member_type(&mut self) -> Result<TypeId> {
        let first = self.token.span;
        let ty = self.nested(Self::ty)?;
        match self.module.types[ty] {
            Type::Label | Type::Metadata | Type::Token | Type::Function { .. } => {
                fail(self.since(first), "invalid element type")
            }
            _ => Ok(ty),
        }
    }

    fn vector_type(&mut self) -> Result<Type<'a>> {
        let first = self.token.span;
        self.bump();
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let (length, element) = (self.unsigned()?, self.element_type()?);
        self.expect(b'>')?;
        match self.module.types[element] {
            _ if length == 0 => fail(self.since(first), "zero element vector is illegal"),
            Type::Int(_) | Type::Float(_) | Type::Pointer(_) => {
                Ok(Type::Vector { length, scalable, element })
            }
            _ => fail(self.since(first), "invalid vector element type"),
        }
    }

    pub fn at_struct(&self) -> bool {
        self.at(b'{') || self.at(b'<') && self.peek().kind == Kind::Punctuation(b'{')
    }

    fn struct_fields(&mut self) -> Result<Fields> {
        let packed = self.eat(b'<');
        self.expect(b'{')?;
        let mut types = Vec::new();
        self.list(b'}', |parser| parser.member_type().map(|ty| types.push(ty)))?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(Fields { types: types.into(), packed })
    }

    fn function_type(&mut self, result: TypeId) -> Result<TypeId> {
        if matches!(self.module.types[result], Type::Function { .. } | Type::Label) {
            return self.error("invalid function return type");
        }
        self.bump();
        let mut parameters = Vec::new();
        let variadic = self.parameter_list(|parser| parser.ty().map(|ty| parameters.push(ty)))?;
        Ok(self.intern(Type::Function { result, parameters: parameters.into(), variadic }))
    }

    /// Reads parameters and the closing parenthesis, and tells whether they end with `...`.
    pub fn parameter_list(
        &mut self,
        mut parameter: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        let mut variadic = false;
        self.list(b')', |parser| {
            if variadic {
                return parser.error("'...' must be the last parameter");
            }
            variadic = matches!(parser.token.kind, Kind::Ellipsis);
            if variadic {
                parser.bump();
                return Ok(());
            }
            parameter(parser)
        })?;
        Ok(variadic)
    }

    fn target_type(&mut self) -> Result<Type<'a>> {
        self.expect(b'(')?;
        let span = self.string_span()?;
        let name = decode_name(self.text_of(span), span)?;
        let (mut types, mut numbers) = (Vec::new(), Vec::new());
        while self.eat(b',') {
            if self.token.kind == Kind::Number || !numbers.is_empty() {
                numbers.push(self.unsigned()?);
            } else {
                types.push(self.any_type()?);
            }
        }
        self.expect(b')')?;
        Ok(Type::Target { name, types: types.into(), numbers: numbers.into() })
    }

    fn named_type(&mut self, name: Name<'a>, span: Span) -> TypeId {
        let types = &mut self.module.types;
        if let Some(&known) = types.by_name.get(&name) {
            return known;
        }
        let id = types.intern(Type::Named(types.named.len()));
        types.by_name.insert(name.clone(), id);
        types.named.push(NamedStruct { name, span, is_defined: false, fields: None });
        id
    }

    /// Reads `%name = type ...`.
    pub fn type_definition(&mut self) -> Result<()> {
        let span = self.token.span;
        let name = self.name()?;
        self.expect(b'=')?;
        self.expect_word("type")?;
        let fields = if self.eat_word("opaque") {
            None
        } else if self.at_struct() {
            Some(self.struct_fields()?)
        } else {
            let aliased = self.ty()?;
            return match self.module.types.by_name.insert(name, aliased) {
                Some(_) => fail(span, "only a struct may be named before its one definition"),
                None => Ok(()),
            };
        };
        let id = self.named_type(name, span);
        let types = &mut self.module.types;
        match types[id] {
            Type::Named(index) if !types.named[index].is_defined => {
                let named = &mut types.named[index];
                (named.span, named.is_defined, named.fields) = (span, true, fields);
                Ok(())
            }
            _ => fail(span, "redefinition of type"),
        }
    }
}
