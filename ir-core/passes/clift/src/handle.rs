//! Handles: the `/rank/key/..` strings by which Clift refers into the model.

use std::fmt;

/// An address with its type, such as `0x401000:Code_x86_64`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Address {
    value: u64,
    kind: Box<str>,
}

impl Address {
    pub(crate) fn parse(text: &str) -> Option<Address> {
        let (value, kind) = text.split_once(':')?;
        let is_word = |part: &str| {
            !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
        };
        if !kind.split(':').all(is_word) {
            return None;
        }
        Some(Address { value: parse_number(value)?, kind: kind.into() })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}:{}", self.value, self.kind)
    }
}

/// Reads an unsigned number as rev.ng does, for which a leading zero means octal.
pub(crate) fn parse_number(text: &str) -> Option<u64> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', b'o', ..] => (&text[2..], 8),
        [b'0', _, ..] => (&text[1..], 8),
        _ => (text, 10),
    };
    u64::from_str_radix(digits, radix).ok()
}

/// What a type definition of the model defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DefinitionKind {
    Struct,
    Union,
    Enum,
    Typedef,
    CabiFunction,
    RawFunction,
}

impl DefinitionKind {
    pub(crate) const ALL: [DefinitionKind; 6] = [
        Self::Struct,
        Self::Union,
        Self::Enum,
        Self::Typedef,
        Self::CabiFunction,
        Self::RawFunction,
    ];

    pub(crate) fn parse(text: &str) -> Option<DefinitionKind> {
        Self::ALL.into_iter().find(|kind| kind.spelling() == text)
    }

    pub(crate) fn spelling(self) -> &'static str {
        match self {
            Self::Struct => "StructDefinition",
            Self::Union => "UnionDefinition",
            Self::Enum => "EnumDefinition",
            Self::Typedef => "TypedefDefinition",
            Self::CabiFunction => "CABIFunctionDefinition",
            Self::RawFunction => "RawFunctionDefinition",
        }
    }

    pub(crate) fn is_function(self) -> bool {
        matches!(self, Self::CabiFunction | Self::RawFunction)
    }
}

/// The key of a type definition, such as `12-StructDefinition`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeKey {
    pub(crate) id: u64,
    pub(crate) kind: DefinitionKind,
}

impl TypeKey {
    pub(crate) fn parse(text: &str) -> Option<TypeKey> {
        let (id, kind) = text.split_once('-')?;
        Some(TypeKey { id: parse_number(id)?, kind: DefinitionKind::parse(kind)? })
    }
}

impl fmt::Display for TypeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.id, self.kind.spelling())
    }
}

/// A handle taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Handle<'a> {
    Function(Address),
    DynamicFunction(&'a str),
    HelperFunction(&'a str),
    /// A start address, and in the older spelling a size.
    Segment(Address, Option<u64>),
    TypeDefinition(TypeKey),
    ArtificialStruct(TypeKey),
    RawStackArguments(TypeKey),
    HelperStructType(&'a str),
    OpaqueType(u64),
    /// A field, an enum entry or a C argument, by its offset, index or value.
    Member(TypeKey, u64),
    RawArgument(TypeKey, &'a str),
    ReturnRegister(TypeKey, &'a str),
    LocalVariable(Address),
    GotoLabel(Address),
    StackFrameVariable(Address),
    /// The address of the instruction itself.
    Instruction(Address),
}

impl<'a> Handle<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Handle<'a>> {
        let (rank, rest) = text.strip_prefix('/')?.split_once('/')?;
        let name = Some(rest).filter(|name| !name.is_empty());
        let member = |kind: DefinitionKind| {
            let (key, member) = rest.split_once('/')?;
            Some((TypeKey::parse(key).filter(|key| key.kind == kind)?, member))
        };
        let numbered = |kind: DefinitionKind| {
            let (key, number) = member(kind)?;
            Some(Handle::Member(key, parse_number(number)?))
        };
        let in_function = || {
            let (function, number) = rest.split_once('/')?;
            parse_number(number).and(Address::parse(function))
        };
        Some(match rank {
            "function" => Handle::Function(Address::parse(rest)?),
            "dynamic-function" => Handle::DynamicFunction(name?),
            "helper-function" => Handle::HelperFunction(name?),
            "segment" => match rest.split_once('-') {
                Some((start, size)) => {
                    Handle::Segment(Address::parse(start)?, Some(parse_number(size)?))
                }
                None => Handle::Segment(Address::parse(rest)?, None),
            },
            "type-definition" => Handle::TypeDefinition(TypeKey::parse(rest)?),
            "artificial-struct" => Handle::ArtificialStruct(TypeKey::parse(rest)?),
            "raw-stack-arguments" => Handle::RawStackArguments(TypeKey::parse(rest)?),
            "helper-struct-type" => Handle::HelperStructType(name?),
            "opaque-type" => Handle::OpaqueType(parse_number(rest)?),
            "struct-field" => numbered(DefinitionKind::Struct)?,
            "union-field" => numbered(DefinitionKind::Union)?,
            "enum-entry" => numbered(DefinitionKind::Enum)?,
            "cabi-argument" => numbered(DefinitionKind::CabiFunction)?,
            "raw-argument" => {
                let (key, register) = member(DefinitionKind::RawFunction)?;
                Handle::RawArgument(key, register)
            }
            "return-register" => {
                let (key, register) = member(DefinitionKind::RawFunction)?;
                Handle::ReturnRegister(key, register)
            }
            "local-variable" => Handle::LocalVariable(in_function()?),
            "goto-label" => Handle::GotoLabel(in_function()?),
            "stack-frame-variable" => Handle::StackFrameVariable(Address::parse(rest)?),
            "instruction" => Handle::Instruction(Address::parse(rest.splitn(3, '/').nth(2)?)?),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_compare_by_value() {
        assert_eq!(Address::parse("0x00AB:Code_arm"), Address::parse("0xab:Code_arm"));
        assert_ne!(Address::parse("0xab:Code_arm"), Address::parse("0xab:Code_arm_thumb"));
    }

    #[test]
    fn a_segment_has_two_spellings() {
        let start = Address::parse("0x10:Generic64").unwrap();
        let old = Handle::parse("/segment/0x10:Generic64-32");
        assert_eq!(old, Some(Handle::Segment(start.clone(), Some(32))));
        assert_eq!(Handle::parse("/segment/0x10:Generic64"), Some(Handle::Segment(start, None)));
    }

    #[test]
    fn malformed_handles_are_refused() {
        for text in [
            "",
            "/",
            "function/0x1:Code_arm",
            "/function/0x1",
            "/function/0é:Code_arm",
            "/helper-function/",
            "/type-definition/1-Struct",
            "/struct-field/1-UnionDefinition/0",
            "/opaque-type/many",
        ] {
            assert_eq!(Handle::parse(text), None, "{text}");
        }
    }
}
