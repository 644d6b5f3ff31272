//! The IR of one unit: plain data in arenas, reached by keys.
//!
//! A key is meaningful in one [`Body`] and its clones, and stops resolving once its entity is erased.
//! Passes change a body through a [`crate::Rewriter`], which also tells the rewrite driver.

mod copy;
mod create;
mod definitions;
mod layout;
mod name_hint;
mod query;
mod state;
mod symbol_hints;
mod uses;
mod view;

pub use copy::Mapping;
pub(crate) use create::Leaf;
pub use definitions::{Definition, Definitions};
pub use layout::InsertPoint;
pub(crate) use name_hint::{NameHint, Padded};
pub use state::{Foreign, OpState, Piece};
pub use uses::Use;
pub use view::OpRef;

use crate::attr::Resources;
use crate::spec::OpSpec;
use crate::{Attr, Attrs, Name, Span, Type};
use slotmap::{SlotMap, new_key_type};
use smallvec::SmallVec;
use uses::{UseId, UseList, Uses};

new_key_type! {
    pub struct OpId;
    pub struct BlockId;
    pub struct RegionId;
    pub struct ValueId;
}

/// Where an op or a block argument came from. Ops that a pass makes inherit it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The op's name in the source text.
    pub span: Span,
    /// Its `loc(...)`.
    pub location: Option<Attr>,
}

impl Origin {
    pub fn at(span: Span) -> Origin {
        Origin { span, location: None }
    }
}

/// What defines a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    Result(OpId, u32),
    Argument(BlockId, u32),
    /// Nothing yet: a use came first. Only broken text leaves such values behind.
    Pending,
}

#[derive(Debug)]
struct Op {
    spec: &'static OpSpec,
    operands: SmallVec<[ValueId; 3]>,
    operand_uses: SmallVec<[UseId; 4]>,
    results: SmallVec<[ValueId; 2]>,
    attrs: Attrs,
    rare: Option<Box<Rare>>,
    origin: Origin,
    block: Option<BlockId>,
    previous: Option<OpId>,
    next: Option<OpId>,
    /// Grows along the block, so that the order of two ops is one comparison.
    order: u64,
}

/// A derived clone would copy the lists item by item.
impl Clone for Op {
    #[inline]
    fn clone(&self) -> Op {
        Op {
            operands: SmallVec::from_slice(&self.operands),
            operand_uses: SmallVec::from_slice(&self.operand_uses),
            results: SmallVec::from_slice(&self.results),
            attrs: self.attrs.clone(),
            rare: self.rare.clone(),
            origin: self.origin.clone(),
            ..*self
        }
    }
}

/// The parts that most ops lack.
#[derive(Clone, Debug, Default)]
struct Rare {
    regions: SmallVec<[RegionId; 2]>,
    successors: SmallVec<[BlockId; 2]>,
    successor_uses: SmallVec<[UseId; 4]>,
    foreign: Option<Box<Foreign>>,
}

#[derive(Clone, Debug, Default)]
struct Block {
    arguments: SmallVec<[ValueId; 2]>,
    first: Option<OpId>,
    last: Option<OpId>,
    insertions: u64,
    region: Option<RegionId>,
    previous: Option<BlockId>,
    next: Option<BlockId>,
    uses: UseList,
    name: Option<Name>,
}

#[derive(Clone, Debug, Default)]
struct Region {
    first: Option<BlockId>,
    last: Option<BlockId>,
    op: Option<OpId>,
}

#[derive(Clone, Debug)]
struct Value {
    ty: Type,
    def: Def,
    uses: UseList,
    name: NameHint,
}

impl Value {
    #[inline(always)]
    fn new(ty: Type, def: Def) -> Value {
        Value { ty, def, uses: UseList::default(), name: NameHint::NONE }
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    ops: SlotMap<OpId, Op>,
    blocks: SlotMap<BlockId, Block>,
    regions: SlotMap<RegionId, Region>,
    values: SlotMap<ValueId, Value>,
    argument_origins: rustc_hash::FxHashMap<ValueId, Origin>,
    uses: Uses,
    symbol_hints: symbol_hints::SymbolHints,
    root: OpId,
    /// The `{-# ... #-}` trailer.
    pub resources: Resources,
    /// Choices between spellings that a dialect's parser records for its printer.
    pub spellings: Attrs,
    pub definitions: Definitions,
    /// The root holds only some of its module's ops: one unit, and all that it refers to.
    pub is_excerpt: bool,
}

impl Body {
    pub(crate) fn rootless() -> Body {
        Body {
            ops: SlotMap::with_key(),
            blocks: SlotMap::with_key(),
            regions: SlotMap::with_key(),
            values: SlotMap::with_key(),
            argument_origins: Default::default(),
            uses: Uses::default(),
            symbol_hints: Default::default(),
            root: OpId::default(),
            resources: Resources::default(),
            spellings: Attrs::new(),
            definitions: Definitions::default(),
            is_excerpt: false,
        }
    }

    /// An empty `builtin.module`.
    pub fn module() -> Body {
        let mut body = Body::rootless();
        let mut state = OpState::new(crate::builtin::module_spec(), Origin::default());
        let region = body.new_region();
        body.append_block(region);
        state.regions.push(region);
        body.root = body.create_op(state);
        body
    }

    /// The module that holds everything else.
    pub fn root(&self) -> OpId {
        self.root
    }

    /// Makes `module`, which lies in the root, the root itself.
    pub fn promote_to_root(&mut self, module: OpId) {
        self.detach_op(module);
        let old = std::mem::replace(&mut self.root, module);
        self.erase_op(old);
    }

    /// The ops directly inside the root.
    pub fn top_level(&self) -> impl Iterator<Item = OpId> + '_ {
        self.op(self.root).entry_block(0).into_iter().flat_map(|block| self.ops(block))
    }

    /// Makes room for this many more ops and operands, so that a large body is not copied as it grows.
    pub fn reserve(&mut self, ops: usize, operands: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.uses.reserve(operands);
    }

    pub(crate) fn reserve_regions(&mut self, regions: usize) {
        self.regions.reserve(regions);
        self.blocks.reserve(regions);
        self.argument_origins.reserve(regions);
    }

    /// Every op, in no order; quicker than a walk.
    pub fn all_ops(&self) -> impl Iterator<Item = OpRef<'_>> {
        self.ops.iter().map(|(id, data)| OpRef::of(self, id, data))
    }

    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    pub fn is_live(&self, op: OpId) -> bool {
        self.ops.contains_key(op)
    }

    pub fn is_live_block(&self, block: BlockId) -> bool {
        self.blocks.contains_key(block)
    }

    pub fn is_live_value(&self, value: ValueId) -> bool {
        self.values.contains_key(value)
    }

    #[inline]
    pub fn op(&self, id: OpId) -> OpRef<'_> {
        OpRef::new(self, id)
    }

    pub fn attrs_mut(&mut self, op: OpId) -> &mut Attrs {
        &mut self.ops[op].attrs
    }

    pub fn origin_mut(&mut self, op: OpId) -> &mut Origin {
        &mut self.ops[op].origin
    }

    #[inline]
    pub fn ty(&self, value: ValueId) -> &Type {
        &self.values[value].ty
    }

    pub fn types(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value).clone()).collect()
    }

    pub fn set_type(&mut self, value: ValueId, ty: Type) {
        self.values[value].ty = ty;
    }

    #[inline]
    pub fn def(&self, value: ValueId) -> Def {
        self.values[value].def
    }

    /// The name that the source gave the value, without its `%`.
    pub fn value_name(&self, value: ValueId) -> Option<&str> {
        self.values[value].name.get()
    }

    pub fn set_value_name(&mut self, value: ValueId, name: &str) {
        self.name_value(value, NameHint::new(name));
    }

    pub fn copy_value_name(&mut self, from: ValueId, to: ValueId) {
        self.name_value(to, self.values[from].name.clone());
    }

    #[inline(always)]
    pub(crate) fn name_value(&mut self, value: ValueId, name: NameHint) {
        self.values[value].name = name;
    }

    /// The name that the source gave the block, without its `^`.
    pub fn block_name(&self, block: BlockId) -> Option<&Name> {
        self.blocks[block].name.as_ref()
    }

    pub fn set_block_name(&mut self, block: BlockId, name: Option<Name>) {
        self.blocks[block].name = name;
    }

    /// The origin of an argument, or else of the op that defines or holds the value.
    pub fn value_origin(&self, value: ValueId) -> Origin {
        let op = match self.def(value) {
            Def::Result(op, _) => Some(op),
            Def::Argument(block, _) => self.block_parent(block),
            Def::Pending => None,
        };
        let origin = self.argument_origins.get(&value).or(op.map(|op| &self.ops[op].origin));
        origin.cloned().unwrap_or_default()
    }

    pub fn set_argument_origin(&mut self, argument: ValueId, origin: Origin) {
        self.argument_origins.insert(argument, origin);
    }

    fn new_value(&mut self, ty: Type, def: Def) -> ValueId {
        self.values.insert(Value::new(ty, def))
    }

    /// A value for uses that precede their definition. Replace its uses, then discard it.
    pub fn pending_value(&mut self, ty: Type) -> ValueId {
        self.new_value(ty, Def::Pending)
    }

    pub fn discard_pending(&mut self, value: ValueId) {
        self.values.remove(value);
    }

    #[inline]
    pub fn arguments(&self, block: BlockId) -> &[ValueId] {
        &self.blocks[block].arguments
    }

    pub fn add_argument(&mut self, block: BlockId, ty: Type) -> ValueId {
        let arguments = &mut self.blocks[block].arguments;
        let value =
            self.values.insert(Value::new(ty, Def::Argument(block, arguments.len() as u32)));
        arguments.push(value);
        value
    }

    pub fn insert_argument(&mut self, block: BlockId, index: usize, ty: Type) -> ValueId {
        let value = self.new_value(ty, Def::Pending);
        self.blocks[block].arguments.insert(index, value);
        self.renumber_arguments(block, index);
        value
    }

    /// Erases the arguments, which must be unused, whose index `doomed` selects.
    pub fn erase_arguments(&mut self, block: BlockId, mut doomed: impl FnMut(usize) -> bool) {
        for (index, value) in
            std::mem::take(&mut self.blocks[block].arguments).into_iter().enumerate()
        {
            if doomed(index) {
                self.erase_value(value);
            } else {
                self.blocks[block].arguments.push(value);
            }
        }
        self.renumber_arguments(block, 0);
    }

    fn renumber_arguments(&mut self, block: BlockId, from: usize) {
        for (index, &value) in self.blocks[block].arguments.iter().enumerate().skip(from) {
            self.values[value].def = Def::Argument(block, index as u32);
        }
    }

    fn erase_value(&mut self, value: ValueId) {
        if let Some(Value { def: Def::Argument(..), .. }) = self.values.remove(value) {
            self.argument_origins.remove(&value);
        }
    }

    /// Makes an op that is known to be faulty an unknown one, so that it causes no further errors.
    pub(crate) fn degrade(&mut self, op: OpId) {
        let declared = std::mem::replace(&mut self.ops[op].spec, crate::builtin::unknown_spec());
        self.rare_mut(op).foreign.get_or_insert_with(|| {
            Box::new(Foreign {
                name: declared.name.clone(),
                declared: Some(declared),
                ..Foreign::default()
            })
        });
    }

    fn rare_mut(&mut self, op: OpId) -> &mut Rare {
        self.ops[op].rare.get_or_insert_default()
    }

    /// Erases the op with everything in it. Its results must be unused outside it.
    pub fn erase_op(&mut self, op: OpId) {
        self.detach_op(op);
        self.drop_references(op);
        let Some(erased) = self.ops.remove(op) else { return };
        for &region in erased.rare.iter().flat_map(|rare| &rare.regions) {
            self.erase_region(region);
        }
        for result in erased.results {
            self.erase_value(result);
        }
    }

    /// Erases the block with its ops. Nothing outside it may use it or its values.
    pub fn erase_block(&mut self, block: BlockId) {
        while let Some(op) = self.last_op(block) {
            self.erase_op(op);
        }
        self.detach_block(block);
        self.erase_arguments(block, |_| true);
        self.blocks.remove(block);
    }

    /// Erases a region that no op holds.
    pub fn erase_region(&mut self, region: RegionId) {
        while let Some(block) = self.last_block(region) {
            self.erase_block(block);
        }
        self.regions.remove(region);
    }
}
