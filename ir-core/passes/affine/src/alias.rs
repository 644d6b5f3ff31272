//! Which buffers may share memory, and what memory ops touch.

use ir::effects::EffectKind;
use ir::{Body, Def, FxHashMap, Name, OpRef, Trait, ValueId};

/// Where a buffer's memory comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// An allocation that only its own views can reach.
    Private(ValueId),
    /// An allocation that is passed on, stored or returned somewhere.
    Escaped(ValueId),
    Global(Name),
    /// An argument of the function. Callers may pass one buffer twice.
    Argument(ValueId),
    /// Any memory that is not private: a call's result, a block argument, or what an unknown op touches.
    Unknown,
}

impl Root {
    pub(crate) const CLASSES: usize = 5;

    pub(crate) fn class(&self) -> usize {
        match self {
            Root::Private(_) => 0,
            Root::Escaped(_) => 1,
            Root::Global(_) => 2,
            Root::Argument(_) => 3,
            Root::Unknown => 4,
        }
    }

    /// For each class, whether its other roots may share memory with this one.
    pub(crate) fn aliased_classes(&self) -> [bool; Root::CLASSES] {
        match self {
            Root::Private(_) => [false; Root::CLASSES],
            Root::Escaped(_) => [false, false, false, false, true],
            Root::Global(_) => [false, false, false, true, true],
            Root::Argument(_) => [false, false, true, true, true],
            Root::Unknown => [false, true, true, true, true],
        }
    }

    pub(crate) fn may_alias(&self, other: &Root) -> bool {
        self == other || self.aliased_classes()[other.class()]
    }

    pub(crate) fn allocation(&self) -> Option<ValueId> {
        match self {
            Root::Private(value) | Root::Escaped(value) => Some(*value),
            _ => None,
        }
    }
}

/// One op's reading or writing of one buffer. Freeing counts as writing.
#[derive(Clone, Debug)]
pub(crate) struct Touch {
    pub(crate) root: Root,
    pub(crate) is_write: bool,
}

#[derive(Default)]
pub(crate) struct Aliases {
    roots: FxHashMap<ValueId, Root>,
}

/// The buffer that `value` is a view of.
fn viewed(body: &Body, value: ValueId) -> Option<ValueId> {
    let op =
        body.defining_op(value).filter(|op| op.spec.has_tag("view") && op.result(0) == value)?;
    op.operands().first().copied()
}

pub(crate) fn allocates(op: OpRef<'_>, value: ValueId) -> bool {
    let effects = op.own_effects().unwrap_or_default();
    effects.iter().any(|effect| effect.kind == EffectKind::Allocate && effect.on == Some(value))
}

fn escapes(body: &Body, allocation: ValueId) -> bool {
    let mut pending = vec![allocation];
    while let Some(buffer) = pending.pop() {
        for found in body.uses(buffer) {
            let user = body.op(found.op);
            // The region of an unknown op may run at any time.
            let mut around = user.ancestors().take_while(|op| !op.has(Trait::Isolated));
            if around.any(|op| op.has(Trait::Unknown)) {
                return true;
            }
            if user.spec.has_tag("view") && found.index == 0 {
                pending.push(user.result(0));
                continue;
            }
            let only_accesses = user.own_effects().is_some_and(|effects| {
                effects.iter().any(|effect| effect.on == Some(buffer))
                    && user.results().iter().all(|&result| !body.ty(result).is_memref())
            });
            if !only_accesses && !matches!(user.name(), "memref.dim" | "memref.rank") {
                return true;
            }
        }
    }
    false
}

fn classify(body: &Body, value: ValueId) -> Root {
    match body.def(value) {
        Def::Result(op, _) if allocates(body.op(op), value) => {
            if escapes(body, value) {
                Root::Escaped(value)
            } else {
                Root::Private(value)
            }
        }
        Def::Result(op, _) if body.op(op).is("memref.get_global") => {
            let name = body.op(op).attr("name").and_then(|name| name.as_flat_symbol());
            name.map_or(Root::Unknown, |name| Root::Global(name.into()))
        }
        Def::Argument(block, _) => {
            let function =
                body.block_parent(block).map(|op| body.op(op)).filter(|op| op.has(Trait::Function));
            let is_entry = function.is_some_and(|function| function.entry_block(0) == Some(block));
            if is_entry { Root::Argument(value) } else { Root::Unknown }
        }
        _ => Root::Unknown,
    }
}

impl Aliases {
    pub(crate) fn root(&mut self, body: &Body, buffer: ValueId) -> Root {
        let (mut views, mut value) = (Vec::new(), buffer);
        let root = loop {
            if let Some(known) = self.roots.get(&value) {
                break known.clone();
            }
            // Unreachable views may form a cycle, which ends at this entry.
            self.roots.insert(value, Root::Unknown);
            views.push(value);
            match viewed(body, value) {
                Some(source) => value = source,
                None => break classify(body, value),
            }
        };
        self.roots.extend(views.into_iter().map(|view| (view, root.clone())));
        root
    }

    /// What the op itself touches, apart from the ops inside it.
    pub(crate) fn touches(&mut self, op: OpRef<'_>) -> ir::SmallVec<[Touch; 2]> {
        let Some(effects) = op.own_effects() else {
            return [false, true].map(|is_write| Touch { root: Root::Unknown, is_write }).into();
        };
        let accesses = effects.into_iter().filter(|effect| effect.kind != EffectKind::Allocate);
        accesses
            .map(|effect| Touch {
                root: effect.on.map_or(Root::Unknown, |buffer| self.root(op.body, buffer)),
                is_write: effect.kind != EffectKind::Read,
            })
            .collect()
    }
}
