//! Converts the metadata attached to instructions and functions.

use std::borrow::Cow;

use dialects_llvm::attrs::record;
use ir::{Attr, OpState};
use rustc_hash::FxHashMap;

use super::instructions::has_slot;
use super::{Importer, number, string};
use crate::read::tree::*;
use crate::read::{MAX_NESTING, Result, unescape};

/// What a node is read as; one node may play several parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    TbaaTag,
    TbaaType,
    Scopes,
    Scope,
    Domain,
    AccessGroup,
    Loop,
}

#[derive(Default)]
pub(super) struct Cache {
    converted: FxHashMap<(NodeId, Role), Option<Attr>>,
    depth: u32,
}

impl<'m> Importer<'m> {
    /// Converts a node once. A node that contains itself, or lies too deep, has no conversion.
    pub(super) fn once(
        &mut self,
        node: NodeId,
        role: Role,
        convert: impl FnOnce(&mut Self) -> Option<Attr>,
    ) -> Option<Attr> {
        if let Some(known) = self.metadata.converted.get(&(node, role)) {
            return known.clone();
        }
        if self.metadata.depth >= MAX_NESTING {
            return None;
        }
        self.metadata.converted.insert((node, role), None);
        self.metadata.depth += 1;
        let converted =
            convert(self).filter(|attr| attr.depth() < ir::limits::EXPANDED_DEPTH as usize);
        self.metadata.depth -= 1;
        self.metadata.converted.insert((node, role), converted.clone());
        converted
    }

    pub(super) fn tuple(&self, node: NodeId) -> Vec<Metadata> {
        self.module.node_fields(node).iter().map(|field| field.value).collect()
    }

    pub(super) fn bytes(&self, metadata: Metadata) -> Option<Cow<'m, [u8]>> {
        match metadata {
            Metadata::String(span) => Some(unescape(self.text(span))),
            _ => None,
        }
    }

    pub(super) fn string_attr(&self, metadata: Metadata) -> Option<Attr> {
        self.bytes(metadata).map(|bytes| string(&bytes))
    }

    pub(super) fn integer(&self, metadata: Metadata) -> Option<u64> {
        match metadata {
            Metadata::Constant(id) => self.module.small_value(id),
            _ => None,
        }
    }

    pub(super) fn drop_attachment(&mut self, attachment: &Attachment) {
        self.drop_at(attachment.kind, &format!("the metadata '!{}'", self.text(attachment.kind)));
    }

    /// Gives the op an attribute for each attachment that it has a slot for.
    pub(super) fn attach(&mut self, attachments: &[Attachment], state: &mut OpState) -> Result<()> {
        for attachment in attachments {
            let kind = self.text(attachment.kind);
            if matches!(kind, "dbg" | "DIAssignID") {
                continue;
            }
            match self.attached(kind, attachment.node, state)? {
                Some((slot, value)) if has_slot(state, slot) || slot.starts_with("llvm.") => {
                    state.attrs.set(slot, value);
                }
                _ => self.drop_attachment(attachment),
            }
        }
        Ok(())
    }

    fn attached(
        &mut self,
        kind: &str,
        node: NodeId,
        state: &OpState,
    ) -> Result<Option<(&'static str, Attr)>> {
        let (slot, value) = match kind {
            "tbaa" => ("tbaa", self.once(node, Role::TbaaTag, |it| it.tbaa_tags(node))),
            "alias.scope" => ("alias_scopes", self.alias_scopes(node)),
            "noalias" => ("noalias_scopes", self.alias_scopes(node)),
            "llvm.access.group" => ("access_groups", self.access_groups(node).map(Attr::array)),
            "llvm.loop" => ("loop_annotation", self.loop_annotation(node)),
            "nontemporal" => ("nontemporal", Some(Attr::unit())),
            "invariant.load" => ("invariant", Some(Attr::unit())),
            "invariant.group" => ("invariantGroup", Some(Attr::unit())),
            "dereferenceable" | "dereferenceable_or_null" => {
                let bytes = self.integers(node).and_then(|it| it.first().copied());
                let may_be_null = ("mayBeNull", Attr::bool(kind.ends_with("null")));
                (
                    "dereferenceable",
                    bytes
                        .map(|it| record("dereferenceable", &[("bytes", number(it)), may_be_null])),
                )
            }
            "prof" => return Ok(self.profile(node, state)),
            "mmra" => ("llvm.mmra", self.relaxation_tags(node)),
            "work_group_size_hint" => ("work_group_size_hint", self.integers(node).map(i32_array)),
            "reqd_work_group_size" => ("reqd_work_group_size", self.integers(node).map(i32_array)),
            "intel_reqd_sub_group_size" => {
                let size = self.integers(node).and_then(|it| it.first().copied());
                ("intel_reqd_sub_group_size", size.map(|size| Attr::i32(size as i32)))
            }
            "vec_type_hint" => {
                let [Metadata::Constant(model), signed] = self.tuple(node)[..] else {
                    return Ok(None);
                };
                let hint = Attr::of_type(self.ty(self.module.constant(model).ty)?);
                let is_signed = Attr::bool(self.integer(signed) != Some(0));
                (
                    "vec_type_hint",
                    Some(record("vec_type_hint", &[("hint", hint), ("is_signed", is_signed)])),
                )
            }
            _ => return Ok(None),
        };
        Ok(value.map(|value| (slot, value)))
    }

    fn integers(&self, node: NodeId) -> Option<Vec<u64>> {
        self.tuple(node).into_iter().map(|item| self.integer(item)).collect()
    }

    fn profile(&self, node: NodeId, state: &OpState) -> Option<(&'static str, Attr)> {
        let items = self.tuple(node);
        let counts: Vec<u64> = items.iter().filter_map(|&item| self.integer(item)).collect();
        match &*self.bytes(*items.first()?)? {
            b"function_entry_count" => Some(("function_entry_count", number(*counts.first()?))),
            b"branch_weights"
                if counts.len() == state.successors.len() && counts.iter().any(|&it| it != 0) =>
            {
                Some(("branch_weights", i32_array(counts)))
            }
            _ => None,
        }
    }

    fn relaxation_tags(&self, node: NodeId) -> Option<Attr> {
        let tag = |node| {
            let [prefix, suffix] = self.tuple(node)[..] else { return None };
            let parts =
                [("prefix", self.string_attr(prefix)?), ("suffix", self.string_attr(suffix)?)];
            Some(record("mmra_tag", &parts))
        };
        let list =
            || self.nodes(node)?.into_iter().map(tag).collect::<Option<_>>().map(Attr::array);
        tag(node).or_else(list)
    }

    /// The operands of a tuple that holds only nodes.
    pub(super) fn nodes(&self, list: NodeId) -> Option<Vec<NodeId>> {
        let as_node = |field: &Field| match field.value {
            Metadata::Node(node) => Some(node),
            _ => None,
        };
        self.module.node_fields(list).iter().map(as_node).collect()
    }

    fn tbaa_tags(&mut self, node: NodeId) -> Option<Attr> {
        let (base, access, offset, constant) = match self.tuple(node)[..] {
            [Metadata::Node(base), Metadata::Node(access), offset, ref rest @ ..]
                if rest.len() < 2 =>
            {
                (base, access, self.integer(offset)?, rest.first().and_then(|&it| self.integer(it)))
            }
            // The oldest form is a type alone.
            [Metadata::String(_), Metadata::Node(_), ..] => (node, node, 0, None),
            _ => return None,
        };
        let mut described = |node| {
            self.tbaa_type(node)
                .filter(|it| it.instance().is_some_and(|it| it.name() == "llvm.tbaa_type_desc"))
        };
        let fields = [
            ("base_type", described(base)?),
            ("access_type", described(access)?),
            ("offset", number(offset)),
            ("constant", Attr::bool(constant.is_some_and(|it| it != 0))),
        ];
        Some(Attr::array(vec![record("tbaa_tag", &fields)]))
    }

    fn tbaa_type(&mut self, node: NodeId) -> Option<Attr> {
        self.once(node, Role::TbaaType, |importer| {
            let items = importer.tuple(node);
            let Some((&name, rest)) = items.split_first() else {
                return Some(record("tbaa_root", &[]));
            };
            let id = ("id", importer.string_attr(name)?);
            if rest.is_empty() {
                return Some(record("tbaa_root", &[id]));
            }
            let mut members = Vec::new();
            for pair in rest.chunks(2) {
                let Metadata::Node(member) = pair[0] else { return None };
                let offset = pair.get(1).map_or(Some(0), |&offset| importer.integer(offset))?;
                let fields =
                    [("typeDesc", importer.tbaa_type(member)?), ("offset", number(offset))];
                members.push(record("tbaa_member", &fields));
            }
            Some(record("tbaa_type_desc", &[id, ("members", Attr::array(members))]))
        })
    }

    pub(super) fn alias_scopes(&mut self, list: NodeId) -> Option<Attr> {
        self.once(list, Role::Scopes, |importer| {
            let scopes = importer.nodes(list)?.into_iter().map(|scope| importer.alias_scope(scope));
            scopes.collect::<Option<_>>().map(Attr::array)
        })
    }

    fn alias_scope(&mut self, node: NodeId) -> Option<Attr> {
        self.once(node, Role::Scope, |importer| {
            let [_, Metadata::Node(domain), ..] = importer.tuple(node)[..] else { return None };
            let domain = importer.once(domain, Role::Domain, |importer| {
                Some(record("alias_scope_domain", &importer.scope_identity(domain, 1)?))
            })?;
            let [id, description] = importer.scope_identity(node, 2)?;
            Some(record("alias_scope", &[id, ("domain", domain), description]))
        })
    }

    /// A scope or domain starts with its name or with itself, and may end with a description.
    fn scope_identity(
        &mut self,
        node: NodeId,
        description: usize,
    ) -> Option<[(&'static str, Attr); 2]> {
        let items = self.tuple(node);
        let id = match *items.first()? {
            Metadata::Node(first) if first == node => self.distinct(),
            name => self.string_attr(name)?,
        };
        let description = items.get(description).and_then(|&text| self.string_attr(text));
        Some([("id", id), ("description", description.unwrap_or_else(Attr::absent))])
    }

    /// A group is an empty node; anything else lists groups.
    pub(super) fn access_groups(&mut self, node: NodeId) -> Option<Vec<Attr>> {
        let groups = Some(self.nodes(node)?).filter(|list| !list.is_empty()).unwrap_or(vec![node]);
        let convert = |group: NodeId| {
            self.once(group, Role::AccessGroup, |importer| {
                let is_group = importer.module.nodes[group.index()].is_distinct
                    && importer.tuple(group).is_empty();
                is_group.then(|| record("access_group", &[("id", importer.distinct())]))
            })
        };
        groups.into_iter().map(convert).collect()
    }
}

fn i32_array(values: Vec<u64>) -> Attr {
    Attr::i32_array(&values.into_iter().map(|value| value as i32).collect::<Vec<_>>())
}
