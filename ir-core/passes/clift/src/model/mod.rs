//! The model: rev.ng's description of a binary, indexed so that no look-up depends on its size.

mod naming;
mod read;
mod reserved;
#[cfg(test)]
mod tests;
mod yaml;

use std::ops::Range;

use ir::FxHashMap;

use crate::handle::{Address, Handle, TypeKey};
pub(crate) use naming::Naming;
pub(crate) use yaml::MAX_BYTES;

/// Something wrong with a model, at a byte range of its text.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) range: Range<usize>,
    pub(crate) message: String,
}

impl Fault {
    fn new(range: Range<usize>, message: impl Into<String>) -> Fault {
        Fault { range, message: message.into() }
    }
}

/// What every entry of the model has. A missing name or comment is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) comment: String,
    pub(crate) range: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) key: TypeKey,
    pub(crate) entry: Entry,
    /// Fields, enum entries or C arguments, ordered by their offset, index or value.
    pub(crate) members: Vec<(u64, Entry)>,
    pub(crate) can_contain_code: bool,
    /// The ABI as an `_ABI` attribute spells it.
    pub(crate) abi: Option<String>,
    pub(crate) argument_registers: Vec<(String, Entry)>,
    pub(crate) return_registers: Vec<(String, Entry)>,
    pub(crate) stack_arguments: Option<TypeKey>,
    pub(crate) return_value_comment: String,
}

impl Definition {
    pub(crate) fn member(&self, number: u64) -> Option<&Entry> {
        let index = self.members.binary_search_by_key(&number, |(number, _)| *number).ok()?;
        Some(&self.members[index].1)
    }

    pub(crate) fn argument_count(&self) -> usize {
        self.members.len()
            + self.argument_registers.len()
            + usize::from(self.stack_arguments.is_some())
    }
}

/// A set of instruction addresses, in order.
pub(crate) type Location = Vec<Address>;

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) entry: Entry,
    pub(crate) prototype: Option<TypeKey>,
    pub(crate) attributes: Vec<String>,
    pub(crate) stack_frame: Entry,
    pub(crate) locals: FxHashMap<Location, Entry>,
    pub(crate) labels: FxHashMap<Location, Entry>,
    pub(crate) comments: Vec<(Location, String)>,
}

#[derive(Debug)]
pub(crate) struct Segment {
    start: Address,
    size: u64,
    pub(crate) entry: Entry,
}

#[derive(Debug, Default)]
pub(crate) struct Model {
    pub(crate) naming: Naming,
    default_prototype: Option<TypeKey>,
    definitions: FxHashMap<u64, Definition>,
    functions: FxHashMap<Address, Function>,
    dynamic_functions: FxHashMap<String, Function>,
    /// Ordered by start and size, as their automatic names count them.
    segments: Vec<Segment>,
}

/// The entry that a handle leads to, and the name that an import gives it.
pub(crate) struct Found<'m> {
    pub(crate) entry: &'m Entry,
    pub(crate) name: String,
}

impl Model {
    pub(crate) fn definition(&self, key: TypeKey) -> Option<&Definition> {
        self.definition_with_id(key.id).filter(|definition| definition.key == key)
    }

    pub(crate) fn definition_with_id(&self, id: u64) -> Option<&Definition> {
        self.definitions.get(&id)
    }

    /// The isolated or imported function that a handle names.
    pub(crate) fn function(&self, handle: &Handle) -> Option<&Function> {
        match handle {
            Handle::Function(entry) => self.functions.get(entry),
            Handle::DynamicFunction(name) => self.dynamic_functions.get(*name),
            _ => None,
        }
    }

    pub(crate) fn prototype(&self, function: &Function) -> Option<&Definition> {
        self.definition(function.prototype.or(self.default_prototype)?)
    }

    fn segment(&self, start: &Address, size: Option<u64>) -> Option<(usize, &Segment)> {
        let wanted = (start, size.unwrap_or(0));
        let index = self.segments.partition_point(|s| (&s.start, s.size) < wanted);
        let segment = self.segments.get(index)?;
        (segment.start == *start && size.is_none_or(|size| size == segment.size))
            .then_some((index, segment))
    }

    /// Follows a handle. Helpers, opaque types and what lies in function bodies have no entry.
    pub(crate) fn find(&self, handle: &Handle) -> Option<Found<'_>> {
        let naming = &self.naming;
        let (entry, name) = match handle {
            Handle::Function(address) => {
                let entry = &self.function(handle)?.entry;
                (entry, naming.function(entry, address))
            }
            Handle::DynamicFunction(_) => {
                let entry = &self.function(handle)?.entry;
                (entry, naming.dynamic_function(entry))
            }
            Handle::Segment(start, size) => {
                let (index, segment) = self.segment(start, *size)?;
                (&segment.entry, naming.segment(&segment.entry, index))
            }
            Handle::TypeDefinition(key) => {
                let definition = self.definition(*key)?;
                (&definition.entry, naming.definition(definition))
            }
            Handle::ArtificialStruct(key) => {
                let definition = self.definition(*key)?;
                (&definition.entry, naming.returned_struct(&naming.definition(definition)))
            }
            Handle::RawStackArguments(key) => {
                let definition = self.definition(self.definition(*key)?.stack_arguments?)?;
                (&definition.entry, naming.stack_arguments.clone())
            }
            Handle::Member(key, number) => {
                let definition = self.definition(*key)?;
                let entry = definition.member(*number)?;
                (entry, naming.member(definition, *number, entry))
            }
            Handle::RawArgument(key, register) | Handle::ReturnRegister(key, register) => {
                let definition = self.definition(*key)?;
                let registers = match handle {
                    Handle::RawArgument(..) => &definition.argument_registers,
                    _ => &definition.return_registers,
                };
                let (_, entry) = registers.iter().find(|(name, _)| name == register)?;
                (entry, naming.register(entry, register))
            }
            Handle::StackFrameVariable(function) => {
                let entry = &self.functions.get(function)?.stack_frame;
                (entry, naming.stack_frame(entry))
            }
            _ => return None,
        };
        Some(Found { entry, name })
    }
}
