//! An op before it exists.

use super::{BlockId, Origin, RegionId, ValueId};
use crate::spec::{OPERAND_SEGMENTS, OpSpec};
use crate::{Attr, Attrs, Name, Type};
use smallvec::SmallVec;

/// Everything that [`super::Body::create_op`] needs.
#[derive(Clone, Debug)]
pub struct OpState {
    pub spec: &'static OpSpec,
    pub operands: SmallVec<[ValueId; 4]>,
    pub result_types: SmallVec<[Type; 2]>,
    /// Inherent and discardable attributes alike; the spec tells them apart.
    pub attrs: Attrs,
    pub regions: SmallVec<[RegionId; 2]>,
    pub successors: SmallVec<[BlockId; 2]>,
    pub origin: Origin,
    pub foreign: Option<Box<Foreign>>,
}

impl OpState {
    #[inline]
    pub fn new(spec: &'static OpSpec, origin: Origin) -> OpState {
        OpState {
            spec,
            operands: SmallVec::new(),
            result_types: SmallVec::new(),
            attrs: Attrs::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
            origin,
            foreign: None,
        }
    }

    pub(crate) fn is_leaf(&self) -> bool {
        self.regions.is_empty() && self.successors.is_empty() && self.foreign.is_none()
    }

    /// Says how many of the operands belong to each declared slot.
    pub fn set_segments(&mut self, sizes: &[usize]) {
        let sizes = sizes.iter().map(|&size| size as i64).collect();
        self.attrs.set(OPERAND_SEGMENTS, Attr::int_array(Type::i32(), sizes));
    }
}

/// What is kept of an op that has no declaration, or whose syntax could not be read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Foreign {
    pub name: Name,
    /// The `<{...}>` of generic form.
    pub properties: Option<Attr>,
    /// The text after the name, if it was in a custom syntax that was not understood. Region 0 of
    /// such an op is not written: its one block's arguments are the names that the header declares.
    pub unparsed: Option<Vec<Piece>>,
    /// The declaration, if the op has one.
    pub declared: Option<&'static OpSpec>,
}

/// Part of an unparsed op's text. The numbers index the op's own lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(Name),
    /// A use of an alias, by what it stands for.
    Type(Type),
    Attr(Attr),
    Operand(usize),
    Declared(usize),
    Successor(usize),
    Region(usize),
}

impl Foreign {
    /// Whether the op may really be something other than an unregistered op in generic form.
    pub fn is_doubtful(&self) -> bool {
        self.unparsed.is_some() || self.declared.is_some()
    }
}
