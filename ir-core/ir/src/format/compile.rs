//! Reads the text of a format, and settles its spacing.

use super::{Element, Format, Group, Item, Kind, Values, inference};
use crate::Dialect;
use crate::parse::{Tok, is_bare_identifier};
use crate::spec::words::{Word, Words};
use crate::spec::{Arity, Form, OpSpec, ParamSpec, Slot, Typed};

type Outcome<T> = Result<T, String>;

const MAX_DEPTH: usize = 32;

struct Compiler<'a> {
    words: Words<'a>,
    dialect: &'static Dialect,
    op: Option<&'a OpSpec>,
    attrs: &'a [Slot],
    /// The parameter that `params` leaves out.
    self_type: Option<usize>,
    depth: usize,
    has_prop_dict: bool,
}

impl Format {
    pub fn of_op(spec: &OpSpec) -> Outcome<Format> {
        let mut format = Format::new(&spec.syntax, spec.dialect, Some(spec), &spec.attrs, None)?;
        let mut items = Vec::new();
        format
            .elements
            .iter()
            .for_each(|it| it.kind.for_each_item(&mut |item| items.push(item.clone())));
        for (index, slot) in spec.operands.iter().enumerate() {
            if !items.contains(&Item::Operand(Some(index))) && !items.contains(&Item::Operand(None))
            {
                return Err(format!("the operand `{}` is missing", slot.name));
            }
            if let Arity::Nested(sizes) = &slot.arity
                && let Some(Typed::Attr(sizes)) = spec.typed(sizes)
            {
                format.is_shown[sizes] = true;
            }
        }
        format.steps = inference::plan(spec, &items)?;
        Ok(format)
    }

    pub fn of_params(spec: &ParamSpec, syntax: &str) -> Outcome<Format> {
        Format::new(syntax, spec.dialect, None, &spec.params, spec.self_type)
    }

    fn new(
        syntax: &str,
        dialect: &'static Dialect,
        op: Option<&OpSpec>,
        attrs: &[Slot],
        self_type: Option<usize>,
    ) -> Outcome<Format> {
        let words = Words::new(syntax);
        let mut compiler =
            Compiler { words, dialect, op, attrs, self_type, depth: 0, has_prop_dict: false };
        let (mut elements, _) = compiler.sequence()?;
        compiler.words.expect_end()?;
        Spacing { wants_space: true, after_punctuation: false, restores_after_group: op.is_none() }
            .settle(&mut elements);
        let mut is_shown = vec![false; attrs.len()];
        for element in &elements {
            element.kind.for_each_item(&mut |item| {
                if let Item::Attr(slot) = item {
                    is_shown[*slot] = true;
                }
            });
        }
        let forms = attrs.iter().map(|slot| slot.constraint.form()).collect();
        Ok(Format {
            elements,
            forms,
            is_shown,
            has_prop_dict: compiler.has_prop_dict,
            steps: Vec::new(),
        })
    }
}

fn element(kind: Kind) -> Element {
    Element { kind, is_spaced: false }
}

impl Compiler<'_> {
    /// Elements up to a closing mark, and the index of the one marked `^`.
    fn sequence(&mut self) -> Outcome<(Vec<Element>, Option<usize>)> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        while !matches!(self.words.peek(), Word::End | Word::Mark(')' | '|')) {
            elements.push(element(self.element()?));
            if self.words.eat('^') {
                anchor = Some(elements.len() - 1);
            }
        }
        Ok((elements, anchor))
    }

    fn enclosed<T>(&mut self, inner: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err("the format is nested too deeply".into());
        }
        self.words.expect('(')?;
        let value = inner(self)?;
        self.depth -= 1;
        self.words.expect(')').map(|()| value)
    }

    fn separated<T>(
        &mut self,
        mark: char,
        item: impl Fn(&mut Self) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        self.enclosed(|compiler| {
            let mut items = Vec::new();
            while compiler.words.peek() != Word::Mark(')')
                && (items.is_empty() || compiler.words.eat(mark))
            {
                items.push(item(compiler)?);
            }
            Ok(items)
        })
    }

    fn element(&mut self) -> Outcome<Kind> {
        let before = self.words.clone();
        Ok(match self.words.next() {
            Word::Literal("") => Kind::Glue,
            Word::Literal(" ") => Kind::Space,
            Word::Literal("\\n") => Kind::Newline,
            Word::Literal(word) if is_bare_identifier(word.as_bytes()) => {
                Kind::Keyword(word.into())
            }
            Word::Literal(mark) => {
                Kind::Token(Tok::punctuation(mark).ok_or_else(|| format!("bad literal `{mark}`"))?)
            }
            Word::Name("attr-dict") => Kind::AttrDict { has_keyword: false },
            Word::Name("attr-dict-with-keyword") => Kind::AttrDict { has_keyword: true },
            Word::Name("prop-dict") => {
                self.has_prop_dict = true;
                Kind::PropDict
            }
            Word::Name("functional-type") => match self.separated(',', Self::values)?[..] {
                [inputs, results] => Kind::FunctionalType(inputs, results),
                _ => return Err("functional-type takes two arguments".into()),
            },
            Word::Name("qualified") => match self.enclosed(Self::element)? {
                Kind::Item { item, .. } => Kind::Item { item, is_qualified: true },
                other => other,
            },
            Word::Name("custom") => self.custom()?,
            Word::Name("oilist") => Kind::OiList(self.separated('|', Self::clause)?),
            Word::Name("params") => Kind::Params(self.all_params()),
            Word::Name("struct") => Kind::Struct(self.fields()?),
            Word::Mark('(') => {
                self.words = before;
                self.optional()?
            }
            _ => {
                self.words = before;
                Kind::Item { item: self.item()?, is_qualified: false }
            }
        })
    }

    fn all_params(&self) -> Vec<usize> {
        (0..self.attrs.len()).filter(|&slot| Some(slot) != self.self_type).collect()
    }

    fn item(&mut self) -> Outcome<Item> {
        let name = self.words.name()?;
        let found = match (name, name.strip_prefix('$')) {
            ("operands", _) => Some(Item::Operand(None)),
            ("regions", _) => Some(Item::Region(None)),
            ("successors", _) => Some(Item::Successor(None)),
            ("type", _) => Some(Item::Types(self.enclosed(Self::values)?)),
            ("attr-dict" | "prop-dict", _) => Some(Item::AttrDict),
            ("qualified", _) => Some(self.enclosed(Self::item)?),
            (_, Some(slot)) => self.variable(slot),
            (_, None) => None,
        };
        found
            .filter(|item| self.op.is_some() || matches!(item, Item::Attr(_)))
            .ok_or_else(|| format!("unknown `{name}`"))
    }

    fn variable(&self, name: &str) -> Option<Item> {
        if let Some(slot) = self.attrs.iter().position(|slot| slot.name == name) {
            return Some(Item::Attr(slot));
        }
        let op = self.op?;
        let region = || Some(Item::Region(Some(op.regions.iter().position(|it| it.name == name)?)));
        let successor =
            || Some(Item::Successor(Some(op.successors.iter().position(|it| it.name == name)?)));
        op.operand_index(name)
            .map(|slot| Item::Operand(Some(slot)))
            .or_else(region)
            .or_else(successor)
    }

    fn values(&mut self) -> Outcome<Values> {
        let name = self.words.name()?;
        let op = self.op.ok_or("only ops have values")?;
        match (name, name.strip_prefix('$').and_then(|slot| op.typed(slot))) {
            ("operands", _) => Ok(Values::Operand(None)),
            ("results", _) => Ok(Values::Result(None)),
            ("ref", _) => self.enclosed(Self::values),
            (_, Some(Typed::Operand(slot))) => Ok(Values::Operand(Some(slot))),
            (_, Some(Typed::Result(slot))) => Ok(Values::Result(Some(slot))),
            _ => Err(format!("`{name}` is no operand or result")),
        }
    }

    fn custom(&mut self) -> Outcome<Kind> {
        self.words.expect('<')?;
        let name = self.words.name()?;
        self.words.expect('>')?;
        let directive =
            self.dialect.directive(name).ok_or_else(|| format!("no hook for `custom<{name}>`"))?;
        let arguments = self.separated(',', |compiler| match compiler.words.peek() {
            Word::Text(_) => Ok((Item::Text(compiler.words.text()?), true)),
            _ if compiler.words.eat_name("ref") => Ok((compiler.enclosed(Self::item)?, true)),
            _ => Ok((compiler.item()?, false)),
        })?;
        Ok(Kind::Custom(directive, arguments))
    }

    /// A unit attribute in `elements[at]` is not written if something before it stands for it.
    fn imply_unit(&self, elements: &mut [Element], at: usize) {
        if let Kind::Item { item: Item::Attr(slot), .. } = elements[at].kind
            && matches!(self.attrs[slot].constraint.form(), Form::Unit)
            && elements[..at].iter().any(|it| !it.kind.is_white_space())
        {
            elements[at].kind = Kind::Implied(slot);
        }
    }

    fn clause(&mut self) -> Outcome<Vec<Element>> {
        let (mut elements, _) = self.sequence()?;
        if !matches!(
            elements.first(),
            Some(Element { kind: Kind::Keyword(_) | Kind::Token(_), .. })
        ) {
            return Err("a clause of oilist starts with a literal".into());
        }
        if elements.len() == 2 {
            self.imply_unit(&mut elements, 1);
        }
        Ok(elements)
    }

    fn optional(&mut self) -> Outcome<Kind> {
        let (mut then, then_anchor) = self.enclosed(Self::sequence)?;
        let (mut otherwise, else_anchor) =
            if self.words.eat(':') { self.enclosed(Self::sequence)? } else { (Vec::new(), None) };
        self.words.expect('?')?;
        let (holder, at) = match (then_anchor, else_anchor) {
            (Some(at), _) => (&mut then, at),
            (None, Some(at)) => (&mut otherwise, at),
            (None, None) => return Err("an optional group has no anchor".into()),
        };
        self.imply_unit(holder, at);
        let anchor = holder[at].kind.clone();
        Ok(Kind::Optional(Box::new(Group {
            then,
            otherwise,
            anchor,
            is_inverted: then_anchor.is_none(),
        })))
    }

    fn fields(&mut self) -> Outcome<Vec<(usize, Element)>> {
        let mut fields = Vec::new();
        for kind in self.separated(',', Self::element)? {
            let plain = |slot: usize| {
                (slot, element(Kind::Item { item: Item::Attr(slot), is_qualified: false }))
            };
            let mut slots = Vec::new();
            kind.for_each_item(&mut |item| {
                slots.extend(if let Item::Attr(slot) = item { Some(*slot) } else { None })
            });
            match (&kind, &slots[..]) {
                (Kind::Params(_), _) => fields.extend(slots.into_iter().map(plain)),
                (_, &[slot]) => fields.push((slot, element(kind))),
                _ => return Err("a field of struct has one parameter".into()),
            }
        }
        Ok(fields)
    }
}

/// MLIR decides on spaces from the format alone, as if every optional part were there.
#[derive(Clone, Copy)]
struct Spacing {
    wants_space: bool,
    after_punctuation: bool,
    restores_after_group: bool,
}

impl Spacing {
    fn settle(&mut self, elements: &mut [Element]) {
        for Element { kind, is_spaced } in elements {
            match kind {
                Kind::Token(token) => {
                    let text = token.spelling();
                    let tight = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
                    *is_spaced = self.wants_space && !(text.len() == 1 && tight.contains(text));
                    (self.wants_space, self.after_punctuation) =
                        (!matches!(text, "<" | "(" | "{" | "["), true);
                }
                Kind::Keyword(_) => {
                    *is_spaced = self.wants_space;
                    (self.wants_space, self.after_punctuation) = (true, false);
                }
                Kind::Space => (self.wants_space, self.after_punctuation) = (false, false),
                Kind::Glue => (self.wants_space, self.after_punctuation) = (false, true),
                Kind::Newline | Kind::Implied(_) => {}
                Kind::AttrDict { .. } | Kind::PropDict => self.after_punctuation = false,
                Kind::Optional(group) => {
                    let before = *self;
                    self.settle(&mut group.then);
                    if self.restores_after_group {
                        *self = before;
                    }
                    self.settle(&mut group.otherwise);
                }
                Kind::OiList(clauses) => clauses.iter_mut().for_each(|clause| self.settle(clause)),
                Kind::Item { .. }
                | Kind::FunctionalType(..)
                | Kind::Custom(..)
                | Kind::Params(_)
                | Kind::Struct(_) => {
                    let is_struct = matches!(kind, Kind::Struct(_));
                    *is_spaced = if is_struct {
                        self.wants_space
                    } else {
                        self.wants_space || !self.after_punctuation
                    };
                    (self.wants_space, self.after_punctuation) = (true, false);
                }
            }
        }
    }
}
