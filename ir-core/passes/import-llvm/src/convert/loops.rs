//! Converts `!llvm.loop` metadata.

use dialects_llvm::attrs::record;
use ir::Attr;

use super::Importer;
use super::metadata::Role;
use crate::read::tree::{Metadata, NodeId};

/// How a property's operands give the value of a field.
#[derive(Clone, Copy)]
enum Form {
    /// No operands; the field is this.
    Present(bool),
    Bool,
    Negated,
    Count,
    Followup,
}

use Form::*;

/// A property, the field of the annotation that groups it (if any), its own field and its form.
#[rustfmt::skip]
const PROPERTIES: [(&str, &str, &str, Form); 38] = [
    ("disable_nonforced", "", "disableNonforced", Present(true)),
    ("mustprogress", "", "mustProgress", Present(true)),
    ("isvectorized", "", "isVectorized", Bool),
    ("vectorize.enable", "vectorize", "disable", Negated),
    ("vectorize.predicate.enable", "vectorize", "predicateEnable", Bool),
    ("vectorize.scalable.enable", "vectorize", "scalableEnable", Bool),
    ("vectorize.width", "vectorize", "width", Count),
    ("vectorize.followup_vectorized", "vectorize", "followupVectorized", Followup),
    ("vectorize.followup_epilogue", "vectorize", "followupEpilogue", Followup),
    ("vectorize.followup_all", "vectorize", "followupAll", Followup),
    ("interleave.count", "interleave", "count", Count),
    ("unroll.disable", "unroll", "disable", Present(true)),
    ("unroll.enable", "unroll", "disable", Present(false)),
    ("unroll.count", "unroll", "count", Count),
    ("unroll.runtime.disable", "unroll", "runtimeDisable", Present(true)),
    ("unroll.full", "unroll", "full", Present(true)),
    ("unroll.followup_unrolled", "unroll", "followupUnrolled", Followup),
    ("unroll.followup_remainder", "unroll", "followupRemainder", Followup),
    ("unroll.followup_all", "unroll", "followupAll", Followup),
    ("unroll_and_jam.disable", "unrollAndJam", "disable", Present(true)),
    ("unroll_and_jam.enable", "unrollAndJam", "disable", Present(false)),
    ("unroll_and_jam.count", "unrollAndJam", "count", Count),
    ("unroll_and_jam.followup_outer", "unrollAndJam", "followupOuter", Followup),
    ("unroll_and_jam.followup_inner", "unrollAndJam", "followupInner", Followup),
    ("unroll_and_jam.followup_remainder_outer", "unrollAndJam", "followupRemainderOuter", Followup),
    ("unroll_and_jam.followup_remainder_inner", "unrollAndJam", "followupRemainderInner", Followup),
    ("unroll_and_jam.followup_all", "unrollAndJam", "followupAll", Followup),
    ("llvm.licm.disable", "licm", "disable", Present(true)),
    ("licm_versioning.disable", "licm", "versioningDisable", Present(true)),
    ("distribute.enable", "distribute", "disable", Negated),
    ("distribute.followup_coincident", "distribute", "followupCoincident", Followup),
    ("distribute.followup_sequential", "distribute", "followupSequential", Followup),
    ("distribute.followup_fallback", "distribute", "followupFallback", Followup),
    ("distribute.followup_all", "distribute", "followupAll", Followup),
    ("pipeline.disable", "pipeline", "disable", Bool),
    ("pipeline.initiationinterval", "pipeline", "initiationinterval", Count),
    ("peeled.count", "peeled", "count", Count),
    ("unswitch.partial.disable", "unswitch", "partialDisable", Present(true)),
];

type Fields = Vec<(&'static str, Attr)>;

impl Importer<'_> {
    /// The annotation, if every property of the loop is known.
    pub(super) fn loop_annotation(&mut self, node: NodeId) -> Option<Attr> {
        self.once(node, Role::Loop, |importer| {
            let properties = importer.nodes(node)?;
            (properties.first() == Some(&node))
                .then(|| importer.loop_properties(&properties[1..]))?
        })
    }

    fn loop_properties(&mut self, properties: &[NodeId]) -> Option<Attr> {
        let mut groups = indexmap::IndexMap::<&str, Fields>::new();
        let (mut own, mut spoiled) = (Fields::new(), Vec::new());
        let mut ends = ["startLoc", "endLoc"].into_iter();
        for &property in properties {
            if self.module.nodes[property.index()].kind == "DILocation" {
                let (end, location) = (ends.next()?, self.location(property).ok()??);
                if let Some(ir::attr::Location::Fused { .. }) = location.as_location() {
                    own.push((end, location));
                }
                continue;
            }
            let items = self.tuple(property);
            let name = self.bytes(*items.first()?)?;
            let name = name.strip_prefix(b"llvm.loop.").unwrap_or(&name);
            if name == b"parallel_accesses" {
                let mut accesses = Vec::new();
                for item in &items[1..] {
                    let Metadata::Node(group) = *item else { return None };
                    accesses.extend(self.access_groups(group)?);
                }
                own.push(("parallelAccesses", Attr::array(accesses)));
                continue;
            }
            let &(_, group, field, form) = PROPERTIES.iter().find(|it| it.0.as_bytes() == name)?;
            let Some(value) = self.loop_property(form, &items[1..]) else {
                self.drop_at(self.module.nodes[property.index()].span, "a hint for a loop");
                spoiled.push(group);
                continue;
            };
            if group.is_empty() { &mut own } else { groups.entry(group).or_default() }
                .push((field, value));
        }
        for (group, fields) in groups.into_iter().filter(|(group, _)| !spoiled.contains(group)) {
            let mnemonic = format!("loop_{}", group.replace("AndJam", "_and_jam"));
            own.push((group, record(&mnemonic, &fields)));
        }
        (!own.is_empty()).then(|| record("loop_annotation", &own))
    }

    fn loop_property(&mut self, form: Form, operands: &[Metadata]) -> Option<Attr> {
        match (form, operands) {
            (Present(value), []) => Some(Attr::bool(value)),
            (Bool, &[flag]) => Some(Attr::bool(self.integer(flag)? != 0)),
            (Negated, &[flag]) => Some(Attr::bool(self.integer(flag)? == 0)),
            (Count, &[count]) => Some(Attr::i32(self.integer(count)? as i32)),
            (Followup, &[Metadata::Node(next)]) => self.loop_annotation(next),
            _ => None,
        }
    }
}
