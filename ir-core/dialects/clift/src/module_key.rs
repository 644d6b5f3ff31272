//! Tells the editor when an edit can change whether a `clift.module` is valid.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use ir::advice::{AdviceContext, Advisor};
use ir::attr::{Part, Walker};
use ir::spec::Trait;

use crate::types::shape::Shape;
use crate::types::{holds_types, parts_of};

pub(crate) struct ModuleAdvisor;

impl Advisor for ModuleAdvisor {
    /// The module's rules read where ops stand, and the types that have handles or are foreign.
    fn module_key(&self, context: &AdviceContext<'_>) -> u64 {
        if !context.text.contains("clift") {
            return 0;
        }
        let body = context.body;
        let (mut places, mut types, mut walker) =
            (BTreeSet::new(), BTreeSet::new(), Walker::default());
        let mut is_clift = false;
        let mut visit = |part: Part<'_>| match part {
            Part::Type(ty) if matches!(Shape::of(ty), Shape::Defined(_) | Shape::Foreign) => {
                types.insert(ty.contents_fingerprint());
                false
            }
            part => holds_types(part),
        };
        for definition in body.definitions.iter() {
            is_clift |= !matches!(Shape::of(&definition.ty), Shape::Foreign);
            visit(Part::Type(&definition.ty));
        }
        body.walk(body.root(), &mut |op| {
            let is_marked = op.attr("clift.module").is_some();
            let is_top_level = op.parent().is_some_and(|parent| parent.id == body.root());
            is_clift |= is_marked || op.dialect_name() == "clift";
            places.insert((
                is_marked,
                is_top_level,
                op.spec.has_tag("global"),
                op.has(Trait::Unknown),
            ));
            parts_of(op).for_each(|part| walker.walk(part, &mut visit));
        });
        let mut key = DefaultHasher::new();
        (places, types).hash(&mut key);
        if is_clift { key.finish() } else { 0 }
    }
}
