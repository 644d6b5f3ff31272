//! Turns the text of one declaration into its spec.

use super::dialect::first_word;
use super::words::{Word, Words};
use super::{
    Arity, Aspect, Dialect, Docs, OpSpec, ParamSpec, RegionSlot, Relation, Slot, SuccessorSlot,
    Trait, Typed, expression,
};
use crate::Name;
use crate::effects::EffectKind;
use crate::format::{self, Format};

type Outcome<T = ()> = Result<T, String>;
type Clause = (&'static str, &'static str);

const MAX_TEMPLATE_DEPTH: usize = 16;

/// The header, and each clause: a line indented by two spaces, with the deeper lines below it.
fn split(text: &'static str) -> (&'static str, Vec<Clause>) {
    let starts_clause =
        |at: &usize| text.as_bytes().get(at + 3).is_some_and(u8::is_ascii_alphabetic);
    let mut starts: Vec<usize> =
        text.match_indices("\n  ").map(|(at, _)| at).filter(starts_clause).collect();
    starts.push(text.len());
    (
        &text[..starts[0]],
        starts.windows(2).map(|pair| first_word(&text[pair[0]..pair[1]])).collect(),
    )
}

fn names(words: &mut Words<'_>) -> Outcome<Vec<Name>> {
    words.list(|words| words.name().map(Name::from))
}

/// `name: Constraint`, then `?`, `*` or `**(sizes)`, then perhaps `` = `default` ``.
fn slot(dialect: &'static Dialect, words: &mut Words<'_>) -> Outcome<Slot> {
    let name = words.name()?.into();
    words.expect(':')?;
    let constraint = expression::read(dialect, words)?;
    let arity = match (words.eat('?'), words.eat('*'), words.eat('*')) {
        (true, false, _) => Arity::Optional,
        (_, true, false) => Arity::Many,
        (_, true, true) => Arity::Nested(words.enclosed(Words::name)?.into()),
        _ => Arity::One,
    };
    let mut slot = Slot { name, constraint, arity, default: None };
    if words.eat('=') {
        let default = format::read_default(words.literal()?, &slot, &dialect.own_registry());
        slot.default = Some(default.map_err(|error| format!("in a default: {}", error.message))?);
    }
    Ok(slot)
}

/// Reads the clauses that any declaration may have.
fn shared_clause(
    keyword: &str,
    words: &mut Words<'_>,
    docs: &mut Docs,
    tags: &mut Vec<Name>,
) -> Outcome {
    match keyword {
        "doc" => docs.description = words.text()?,
        "source" => docs.source = Some((words.text()?, words.number()? as u32)),
        "tags" => tags.extend(names(words)?),
        _ => return Err("unknown clause".into()),
    }
    Ok(())
}

pub(super) fn op(dialect: &'static Dialect, mnemonic: &str, text: &'static str) -> Outcome<OpSpec> {
    let mut spec = OpSpec {
        name: format!("{}.{mnemonic}", dialect.name).into(),
        dialect,
        docs: Docs::default(),
        operands: Vec::new(),
        results: Vec::new(),
        attrs: Vec::new(),
        regions: Vec::new(),
        successors: Vec::new(),
        relations: Vec::new(),
        parents: Vec::new(),
        implicit_terminator: None,
        default_dialect: Name::default(),
        effects: Vec::new(),
        syntax: Name::default(),
        hooks: Default::default(),
        format: None,
        tags: Vec::new(),
        traits: 0,
        fixed_operands: 0,
    };
    let mut clauses = Vec::new();
    gather(&mut spec, &mut clauses, dialect, mnemonic, text, 0)?;
    // Slots come first, since the other clauses name them.
    clauses.sort_by_key(|(_, (keyword, _))| !matches!(*keyword, "in" | "out" | "attr"));
    for (owner, (keyword, text)) in clauses {
        if keyword == "syntax" {
            spec.syntax = text.trim().into();
            spec.format = None;
            continue;
        }
        let words = &mut Words::new(text);
        op_clause(&mut spec, owner, keyword, words)
            .and_then(|()| words.expect_end())
            .map_err(|problem| format!("in `{keyword}`: {problem}"))?;
    }
    spec.fixed_operands = spec.operands.iter().take_while(|slot| slot.arity == Arity::One).count();
    if !spec.syntax.is_empty() && spec.hooks.parse.is_none() {
        match Format::of_op(&spec) {
            Ok(format) => spec.format = Some(format),
            Err(_) if dialect.is_imported() => spec.traits |= Trait::OpaqueSyntax.bit(),
            Err(problem) => return Err(format!("in `syntax`: {problem}")),
        }
    }
    Ok(spec)
}

/// Collects the clauses and hooks of an item, after those of its templates.
fn gather(
    spec: &mut OpSpec,
    clauses: &mut Vec<(&'static Dialect, Clause)>,
    owner: &'static Dialect,
    name: &str,
    text: &'static str,
    depth: usize,
) -> Outcome {
    let (header, own) = split(text);
    let words = &mut Words::new(header);
    for base in if words.eat(':') { names(words)? } else { Vec::new() } {
        let template = owner.visible_template(&base).filter(|_| depth < MAX_TEMPLATE_DEPTH);
        let (base_owner, text) = template.ok_or_else(|| format!("unknown template `{base}`"))?;
        gather(spec, clauses, base_owner, &base, text, depth + 1)?;
    }
    if words.peek() != Word::End {
        spec.docs.summary = words.text()?;
    }
    clauses.extend(own.into_iter().map(|clause| (owner, clause)));
    let is_borrowed = !std::ptr::eq(owner, spec.dialect);
    for dialect in [owner].into_iter().chain(is_borrowed.then_some(spec.dialect)) {
        if let Some(hooks) = dialect.bindings().ops.get(name) {
            spec.hooks.overlay(hooks);
        }
    }
    words.expect_end()
}

/// A slot with the name of an earlier one takes its place.
fn add_slots(slots: &mut Vec<Slot>, dialect: &'static Dialect, words: &mut Words<'_>) -> Outcome {
    for new in words.list(|words| slot(dialect, words))? {
        match slots.iter_mut().find(|old| old.name == new.name) {
            Some(old) => *old = new,
            None => slots.push(new),
        }
    }
    Ok(())
}

fn typed(spec: &OpSpec, words: &mut Words<'_>) -> Outcome<Typed> {
    let name = words.name()?;
    spec.typed(name).ok_or_else(|| format!("unknown slot `{name}`"))
}

fn op_clause(
    spec: &mut OpSpec,
    owner: &'static Dialect,
    keyword: &str,
    words: &mut Words<'_>,
) -> Outcome {
    match keyword {
        "in" => add_slots(&mut spec.operands, owner, words)?,
        "out" => add_slots(&mut spec.results, owner, words)?,
        "attr" => add_slots(&mut spec.attrs, owner, words)?,
        "regions" => spec.regions.extend(words.list(region)?),
        "successors" => {
            let successors = words.list(|words| successor(spec, words))?;
            spec.successors.extend(successors);
        }
        "traits" => {
            for name in names(words)? {
                spec.traits |= match (name.as_str(), Trait::named(&name)) {
                    ("pure", _) => Trait::KnownEffects.bit() | Trait::Speculatable.bit(),
                    (_, Some(known)) => known.bit(),
                    (_, None) => return Err(format!("unknown trait `{name}`")),
                };
            }
        }
        "parent" => spec.parents = names(words)?,
        "terminator" => {
            spec.implicit_terminator = Some(words.name()?.into());
            spec.traits |= Trait::SingleBlock.bit();
        }
        "default_dialect" => spec.default_dialect = words.name()?.into(),
        "effects" => {
            let effects = words.list(|words| effect(spec, words))?;
            spec.effects.extend(effects);
            spec.traits |= Trait::KnownEffects.bit();
        }
        "same" | "same_element" | "same_shape" | "same_rank" | "derive" => {
            let relation = relation(spec, owner, keyword, words)?;
            spec.relations.push(relation);
        }
        _ => shared_clause(keyword, words, &mut spec.docs, &mut spec.tags)?,
    }
    Ok(())
}

fn region(words: &mut Words<'_>) -> Outcome<RegionSlot> {
    let name = words.name()?.into();
    let (min_blocks, max_blocks) = match if words.eat(':') { words.name()? } else { "any" } {
        "any" => (0, usize::MAX),
        "one" => (1, 1),
        "at_most_one" => (0, 1),
        "at_least_one" => (1, usize::MAX),
        other => return Err(format!("unknown region constraint `{other}`")),
    };
    Ok(RegionSlot { name, is_many: words.eat('*'), min_blocks, max_blocks })
}

fn successor(spec: &OpSpec, words: &mut Words<'_>) -> Outcome<SuccessorSlot> {
    let (name, is_many) = (words.name()?.into(), words.eat('*'));
    let mut operands = None;
    if words.peek() == Word::Mark('(') {
        let slot = words.enclosed(Words::name)?;
        operands =
            Some(spec.operand_index(slot).ok_or_else(|| format!("unknown operand `{slot}`"))?);
    }
    Ok(SuccessorSlot { name, is_many, operands })
}

fn effect(spec: &OpSpec, words: &mut Words<'_>) -> Outcome<(EffectKind, Option<Typed>)> {
    let kind = match words.name()? {
        "read" => EffectKind::Read,
        "write" => EffectKind::Write,
        "allocate" => EffectKind::Allocate,
        "free" => EffectKind::Free,
        other => return Err(format!("unknown effect `{other}`")),
    };
    let has_target = words.peek() == Word::Mark('(');
    Ok((kind, has_target.then(|| words.enclosed(|words| typed(spec, words))).transpose()?))
}

fn relation(
    spec: &OpSpec,
    owner: &'static Dialect,
    keyword: &str,
    words: &mut Words<'_>,
) -> Outcome<Relation> {
    let aspect = match keyword {
        "same" => Aspect::Type,
        "same_element" => Aspect::Element,
        "same_shape" => Aspect::Shape,
        "same_rank" => Aspect::Rank,
        _ => {
            let target = typed(spec, words)?;
            words.expect('=')?;
            let name = words.name()?;
            let transform = owner
                .visible_transform(name)
                .ok_or_else(|| format!("unknown transform `{name}`"))?;
            let source = words.enclosed(|words| typed(spec, words))?;
            return Ok(Relation::Derived { target, source, transform, summary: words.text()? });
        }
    };
    Ok(Relation::Same(aspect, words.list(|words| typed(spec, words))?))
}

pub(super) fn param(
    dialect: &'static Dialect,
    name: &Name,
    is_type: bool,
    text: &'static str,
) -> Outcome<ParamSpec> {
    let (header, clauses) = split(text);
    let mut spec = ParamSpec {
        name: name.clone(),
        is_type,
        dialect,
        docs: Docs { summary: Words::new(header).text()?, ..Docs::default() },
        params: Vec::new(),
        identity: None,
        self_type: None,
        is_opaque: false,
        hooks: Default::default(),
        format: None,
        tags: Vec::new(),
    };
    if let Some(hooks) = dialect.bindings().params.get(&(is_type, spec.mnemonic().into())) {
        spec.hooks.overlay(hooks);
    }
    let mut syntax = "";
    for (keyword, text) in clauses {
        if keyword == "syntax" {
            syntax = text;
            continue;
        }
        let words = &mut Words::new(text);
        param_clause(&mut spec, keyword, words)
            .and_then(|()| words.expect_end())
            .map_err(|problem| format!("in `{keyword}`: {problem}"))?;
    }
    match Format::of_params(&spec, syntax) {
        Ok(format) => spec.format = Some(format),
        Err(_) if dialect.is_imported() => spec.is_opaque = true,
        Err(problem) => return Err(format!("in `syntax`: {problem}")),
    }
    Ok(spec)
}

fn param_clause(spec: &mut ParamSpec, keyword: &str, words: &mut Words<'_>) -> Outcome {
    match keyword {
        "param" => add_slots(&mut spec.params, spec.dialect, words)?,
        "identity" => spec.identity = Some(words.number()? as usize),
        "self_type" => {
            spec.self_type = Some(spec.param_index(words.name()?).ok_or("unknown parameter")?);
        }
        "opaque_syntax" => spec.is_opaque = true,
        _ => shared_clause(keyword, words, &mut spec.docs, &mut spec.tags)?,
    }
    Ok(())
}
