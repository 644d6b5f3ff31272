//! Accesses whose elements nothing has disturbed since, found again by address in constant time.

use crate::alias::{Aliases, Root};
use crate::constraints::{Linear, Work};
use crate::space::{Space, are_comparable};
use dialects_scalar::affine::Access;
use ir::{Body, FxHashMap, FxHashSet, OpId, OpRef, SmallVec, Type, ValueId};

/// These limits keep the cost of one access constant. Past them, accesses are forgotten.
const MAX_FAMILIES: usize = 128;
const MAX_COMPARED: usize = 32;
const WORK_PER_ACCESS: usize = 4_000;

/// Addresses that differ only by constants.
#[derive(Clone, PartialEq, Eq)]
struct Family {
    memref: ValueId,
    ty: Type,
    varying: SmallVec<[Linear; 2]>,
}

type Offsets = SmallVec<[i128; 2]>;

pub(super) struct Address {
    family: Family,
    offsets: Offsets,
    root: Root,
}

/// What all tables of one function share.
pub(super) struct Memory<'a> {
    aliases: Aliases,
    /// Gives equal subscripts equal sums; it is never solved.
    subscripts: Space<'a>,
    work: Work,
    /// The ops that have added to the work; one may be met again for each region around it.
    paid: FxHashSet<OpId>,
}

/// An op's reading or writing, which may disturb what a table holds.
pub(super) struct Disturbance<'a> {
    root: Root,
    access: Option<(Access<'a>, Address)>,
}

impl<'a> Memory<'a> {
    pub(super) fn new(body: &'a Body) -> Self {
        Self {
            aliases: Aliases::default(),
            subscripts: Space::new(body),
            work: Work::for_one_query(),
            paid: FxHashSet::default(),
        }
    }

    pub(super) fn address(&mut self, access: Access<'_>) -> Address {
        let indices = self.subscripts.results(&access.indices());
        let (varying, offsets) = indices.into_iter().map(Linear::split_constant).unzip();
        let family = Family { memref: access.memref, ty: access.value_type().clone(), varying };
        Address { family, offsets, root: self.aliases.root(access.op.body, access.memref) }
    }

    /// The op's own writes, or else its own reads.
    pub(super) fn disturbances(
        &mut self,
        op: OpRef<'a>,
        writes: bool,
    ) -> SmallVec<[Disturbance<'a>; 1]> {
        let touches = self.aliases.touches(op).into_iter().filter(|touch| touch.is_write == writes);
        touches
            .map(|touch| {
                if self.paid.insert(op.id) {
                    self.work.grant(WORK_PER_ACCESS);
                }
                let access = Access::of(op).map(|access| (access, self.address(access)));
                Disturbance { root: touch.root, access }
            })
            .collect()
    }
}

#[derive(Default)]
pub(super) struct Table<'a> {
    /// Oldest first.
    families: Vec<(Family, Root, FxHashMap<Offsets, Access<'a>>)>,
}

impl<'a> Table<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.families.is_empty()
    }

    pub(super) fn get(&self, address: &Address) -> Option<Access<'a>> {
        let (.., members) = self.families.iter().rfind(|(family, ..)| *family == address.family)?;
        members.get(&address.offsets).copied()
    }

    /// Gives the access that had this address before.
    pub(super) fn insert(&mut self, address: Address, access: Access<'a>) -> Option<Access<'a>> {
        if let Some((.., members)) =
            self.families.iter_mut().rfind(|(family, ..)| *family == address.family)
        {
            return members.insert(address.offsets, access);
        }
        if self.families.len() == MAX_FAMILIES {
            self.families.remove(0);
        }
        self.families.push((
            address.family,
            address.root,
            [(address.offsets, access)].into_iter().collect(),
        ));
        None
    }

    /// Forgets each access whose element may be the disturbed one. The values in the subscripts of
    /// the held accesses must still be those that they ran with.
    pub(super) fn forget(&mut self, by: &Disturbance<'a>, memory: &mut Memory<'a>) {
        let mut domain = None;
        self.families.retain_mut(|(family, root, members)| {
            if !root.may_alias(&by.root) {
                return true;
            }
            let Some((access, address)) = &by.access else { return false };
            let Some(&sample) =
                members.values().next().filter(|&&held| are_comparable(held, *access))
            else {
                return false;
            };
            if *family == address.family && !access.is_vector() && !sample.is_vector() {
                members.remove(&address.offsets);
            } else if members.len() > MAX_COMPARED || memory.work.is_spent() {
                return false;
            } else {
                let (space, element) = domain.get_or_insert_with(|| {
                    let mut space = Space::around(access.op);
                    let element = space.element(*access);
                    (space, element)
                });
                members.retain(|_, &mut held| {
                    let mut space = space.clone();
                    let other = space.element(held);
                    space.require_same(element, &other);
                    space.system.is_empty(&mut memory.work)
                });
            }
            !members.is_empty()
        });
    }
}
