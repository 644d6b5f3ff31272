//! Parses by a format.

use super::inference::Source;
use super::{Element, Format, Group, Item, Kind, Values};
use crate::parse::{Operand, Parser, Tok};
use crate::spec::{
    Arity, Directive, OpSpec, ParamSpec, ParsedArg, RESULT_SEGMENTS, Slot, Typed, Verdict,
};
use crate::{
    Attr, Attrs, BlockId, Checked, OpState, RegionId, SmallVec, Span, Trait, Type, smallvec,
};

/// What has been read so far, each with the slot that it fills.
struct Reader<'r> {
    format: &'r Format,
    op: &'static OpSpec,
    slots: &'static [Slot],
    attrs: SmallVec<[Option<Attr>; 4]>,
    dictionary: Attrs,
    operands: SmallVec<[(Option<usize>, Operand); 4]>,
    /// Where each list of operands starts, for a message about its length.
    list_starts: SmallVec<[(Option<usize>, Span); 2]>,
    types: SmallVec<[(Values, Type); 4]>,
    regions: SmallVec<[(Option<usize>, RegionId); 2]>,
    successors: SmallVec<[(Option<usize>, BlockId); 2]>,
}

fn of_slot<K: PartialEq + Copy, T>(list: &[(K, T)], slot: K) -> impl Iterator<Item = &T> + Clone {
    list.iter().filter(move |entry| entry.0 == slot).map(|entry| &entry.1)
}

impl Format {
    pub fn parse_op(&self, parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
        let mut reader = Reader::new(self, state.spec, &state.spec.attrs);
        reader.sequence(parser, &self.elements)?;
        reader.finish(parser, state)
    }

    pub fn parse_params(
        &self,
        parser: &mut Parser<'_>,
        spec: &'static ParamSpec,
    ) -> Checked<Vec<Attr>> {
        let start = parser.span();
        let mut reader = Reader::new(self, crate::builtin::unknown_spec(), &spec.params);
        reader.sequence(parser, &self.elements)?;
        for (slot, value) in spec.params.iter().zip(&reader.attrs) {
            let Some(value) = value else { continue };
            let items = value
                .as_array()
                .filter(|_| slot.arity == Arity::Many)
                .unwrap_or(std::slice::from_ref(value));
            if items.iter().any(|item| slot.constraint.check_attr(item) == Verdict::Fails) {
                let message =
                    format!("failed to verify '{}': {}", slot.name, slot.constraint.description);
                return Err(parser.error(parser.span_from(start), message));
            }
        }
        Ok(reader.attrs.into_iter().map(|value| value.unwrap_or_else(Attr::absent)).collect())
    }
}

impl<'r> Reader<'r> {
    fn new(format: &'r Format, op: &'static OpSpec, slots: &'static [Slot]) -> Reader<'r> {
        Reader {
            format,
            op,
            slots,
            attrs: smallvec![None; slots.len()],
            dictionary: Attrs::new(),
            operands: SmallVec::new(),
            list_starts: SmallVec::new(),
            types: SmallVec::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
        }
    }

    fn sequence(&mut self, parser: &mut Parser<'_>, elements: &[Element]) -> Checked {
        elements.iter().try_for_each(|element| self.element(parser, &element.kind))
    }

    fn element(&mut self, parser: &mut Parser<'_>, kind: &Kind) -> Checked {
        match kind {
            Kind::Token(token) => parser.expect(*token)?,
            Kind::Keyword(word) => parser.expect_keyword(word)?,
            Kind::Space | Kind::Glue | Kind::Newline => {}
            Kind::Item { item, .. } => self.item(parser, item)?,
            Kind::AttrDict { has_keyword: false } => {
                let start = parser.span();
                parser.attr_dict(&mut self.dictionary)?;
                parser.check_inherent_attrs(self.op, &self.dictionary, start)?;
            }
            Kind::AttrDict { has_keyword: true } => {
                parser.attr_dict_with_keyword(&mut self.dictionary)?
            }
            Kind::PropDict if parser.eat(Tok::Less) => {
                parser.attr_dict(&mut self.dictionary)?;
                parser.expect(Tok::Greater)?;
            }
            Kind::PropDict => {}
            Kind::FunctionalType(inputs, results) => {
                let start = parser.span();
                let ty = parser.ty()?;
                let (input_types, result_types) = ty.as_function().ok_or_else(|| {
                    let message = format!("invalid kind of type specified: expected builtin.function, but found '{ty}'");
                    parser.error(parser.span_from(start), message)
                })?;
                self.types.extend(input_types.iter().map(|ty| (*inputs, ty.clone())));
                self.types.extend(result_types.iter().map(|ty| (*results, ty.clone())));
            }
            Kind::Custom(directive, arguments) => self.custom(parser, *directive, arguments)?,
            Kind::Optional(group) => self.optional(parser, group)?,
            Kind::OiList(clauses) => self.clauses(parser, clauses)?,
            Kind::Params(slots) => self.params(parser, slots)?,
            Kind::Struct(fields) => self.fields(parser, fields)?,
            Kind::Implied(slot) => self.attrs[*slot] = Some(Attr::unit()),
        }
        Ok(())
    }

    /// Whether the next token can start the element.
    fn starts(&self, parser: &Parser<'_>, kind: &Kind) -> bool {
        match kind {
            Kind::Token(token) => parser.at(*token),
            Kind::Keyword(word) => parser.at_keyword(word),
            Kind::Item { item: Item::Attr(slot), .. } => self.format.forms[*slot].starts_at(parser),
            Kind::Item { item: Item::Operand(_), .. } => parser.at(Tok::Percent),
            Kind::Item { item: Item::Region(_), .. } => parser.at(Tok::LBrace),
            Kind::Item { item: Item::Successor(_), .. } => parser.at(Tok::Caret),
            Kind::Item { .. } | Kind::FunctionalType(..) => parser.at_type(),
            Kind::Params(slots) => {
                slots.first().is_some_and(|&slot| self.format.forms[slot].starts_at(parser))
            }
            Kind::Struct(_) => parser.at(Tok::Bare),
            _ => false,
        }
    }

    fn optional(&mut self, parser: &mut Parser<'_>, group: &Group) -> Checked {
        let Some(at) = group.then.iter().position(|it| !it.kind.is_white_space()) else {
            return Ok(());
        };
        let first = &group.then[at].kind;
        // A directive at the front is optional by itself: it declines by consuming nothing.
        if let Kind::Custom(..) = first {
            let start = parser.span();
            self.element(parser, first)?;
            let rest =
                if parser.span() == start { &group.otherwise[..] } else { &group.then[at + 1..] };
            return self.sequence(parser, rest);
        }
        self.sequence(
            parser,
            if self.starts(parser, first) { &group.then } else { &group.otherwise },
        )
    }

    fn clauses(&mut self, parser: &mut Parser<'_>, clauses: &[Vec<Element>]) -> Checked {
        let mut seen = vec![false; clauses.len()];
        while let Some(at) = clauses.iter().position(|clause| self.starts(parser, &clause[0].kind))
        {
            if std::mem::replace(&mut seen[at], true) {
                let word = parser.spelling();
                let message = format!(
                    "`{word}` clause can appear at most once in the expansion of the oilist directive"
                );
                return Err(parser.error(parser.name_span(), message));
            }
            self.sequence(parser, &clauses[at])?;
        }
        Ok(())
    }

    fn params(&mut self, parser: &mut Parser<'_>, slots: &[usize]) -> Checked {
        for (at, &slot) in slots.iter().enumerate() {
            let may_end = slots[at..].iter().all(|&slot| self.slots[slot].may_be_omitted());
            if at > 0 && !parser.eat(Tok::Comma) {
                return if may_end { Ok(()) } else { parser.expect(Tok::Comma) };
            }
            self.item(parser, &Item::Attr(slot))?;
        }
        Ok(())
    }

    fn fields(&mut self, parser: &mut Parser<'_>, fields: &[(usize, Element)]) -> Checked {
        let mut seen = vec![false; fields.len()];
        while parser.at(Tok::Bare) {
            let span = parser.span();
            let name = parser.keyword()?;
            parser.expect(Tok::Equal)?;
            let at = fields
                .iter()
                .position(|(slot, _)| self.slots[*slot].name == name)
                .filter(|&at| !seen[at]);
            let at = at.ok_or_else(|| {
                parser.error(span, format!("duplicate or unknown struct parameter name: {name}"))
            })?;
            seen[at] = true;
            match &fields[at].1.kind {
                Kind::Item { item: Item::Attr(slot), .. } => {
                    self.attrs[*slot] = Some(self.field(parser, *slot)?)
                }
                other => self.element(parser, other)?,
            }
            if !parser.eat(Tok::Comma) {
                break;
            }
        }
        let unseen = fields
            .iter()
            .zip(seen)
            .filter(|(_, is_seen)| !is_seen)
            .map(|(field, _)| &self.slots[field.0]);
        match unseen.into_iter().find(|slot| !slot.may_be_omitted() && slot.arity != Arity::Many) {
            Some(slot) => Err(parser.error(
                parser.span(),
                format!("struct is missing required parameter: {}", slot.name),
            )),
            None => Ok(()),
        }
    }

    /// A list in a struct ends before the comma that precedes the next `name =`.
    fn field(&self, parser: &mut Parser<'_>, slot: usize) -> Checked<Attr> {
        let (form, declared) = (&self.format.forms[slot], &self.slots[slot]);
        if declared.arity != Arity::Many {
            return form.read(parser, declared);
        }
        let single = Slot { arity: Arity::One, ..declared.clone() };
        let mut items = vec![form.read(parser, &single)?];
        while parser.at(Tok::Comma)
            && parser.lookahead().nth(1).is_some_and(|it| it.kind != Tok::Equal)
        {
            parser.bump();
            items.push(form.read(parser, &single)?);
        }
        Ok(Attr::array(items))
    }

    fn value_slot(&self, values: Values) -> Option<&'static Slot> {
        match values {
            Values::Operand(slot) => Some(&self.op.operands[slot?]),
            Values::Result(slot) => Some(&self.op.results[slot?]),
        }
    }

    fn item(&mut self, parser: &mut Parser<'_>, item: &Item) -> Checked {
        match *item {
            Item::Attr(slot) => {
                let (form, declared) = (&self.format.forms[slot], &self.slots[slot]);
                let may_be_absent = declared.may_be_omitted() || declared.arity == Arity::Many;
                if !may_be_absent || form.starts_at(parser) || parser.at(Tok::Hash) {
                    self.attrs[slot] = Some(form.read(parser, declared)?);
                }
            }
            Item::Operand(slot) => {
                let arity = slot.map_or(&Arity::Many, |slot| &self.op.operands[slot].arity);
                if *arity != Arity::One {
                    self.list_starts.push((slot, parser.span()));
                }
                let mut is_next = *arity == Arity::One || parser.at(Tok::Percent);
                while is_next {
                    self.operands.push((slot, parser.operand()?));
                    is_next =
                        matches!(arity, Arity::Many | Arity::Nested(_)) && parser.eat(Tok::Comma);
                }
            }
            Item::Types(values) => {
                let slot = self.value_slot(values);
                let arity = slot.map_or(&Arity::Many, |slot| &slot.arity);
                let single = slot.filter(|_| *arity == Arity::One).map(|slot| &slot.constraint);
                let entry = single.and_then(|constraint| constraint.instance());
                let mut is_next = *arity == Arity::One || parser.at_type();
                while is_next {
                    let (start, ty) = (parser.span(), parser.stripped_type(entry)?);
                    if let Some(detail) = single.and_then(|constraint| constraint.wrong_class(&ty))
                    {
                        let message = format!("invalid kind of type specified{detail}");
                        return Err(parser.error(parser.span_from(start), message));
                    }
                    self.types.push((values, ty));
                    is_next =
                        matches!(arity, Arity::Many | Arity::Nested(_)) && parser.eat(Tok::Comma);
                }
            }
            Item::Region(slot) => {
                let is_many = slot.is_none_or(|slot| self.op.regions[slot].is_many);
                let mut is_next = !is_many || parser.at(Tok::LBrace);
                while is_next {
                    let region = parser.region(&[])?;
                    self.complete_region(parser, region);
                    self.regions.push((slot, region));
                    is_next = is_many && parser.eat(Tok::Comma);
                }
            }
            Item::Successor(slot) => {
                let is_many = slot.is_none_or(|slot| self.op.successors[slot].is_many);
                let mut is_next = !is_many || parser.at(Tok::Caret);
                while is_next {
                    self.successors.push((slot, parser.successor()?));
                    is_next = is_many && parser.eat(Tok::Comma);
                }
            }
            Item::AttrDict | Item::Text(_) => {}
        }
        Ok(())
    }

    fn complete_region(&self, parser: &mut Parser<'_>, region: RegionId) {
        if self.op.implicit_terminator.is_some() {
            parser.ensure_terminator(
                region,
                &OpState::new(self.op, crate::Origin::at(parser.name_span())),
            );
        } else if self.op.has(Trait::SingleBlock) && parser.body.entry_block(region).is_none() {
            parser.body.append_block(region);
        }
    }

    fn custom(
        &mut self,
        parser: &mut Parser<'_>,
        directive: Directive,
        arguments: &[(Item, bool)],
    ) -> Checked {
        let start = parser.span();
        let mut filled: Vec<ParsedArg> =
            arguments.iter().map(|(item, _)| self.read_so_far(item)).collect();
        (directive.parse)(parser, &mut filled)?;
        for ((item, _), argument) in arguments.iter().zip(filled).filter(|((_, is_ref), _)| !is_ref)
        {
            match *item {
                Item::Attr(slot) => self.attrs[slot] = argument.attr,
                Item::Operand(slot) => {
                    self.list_starts.push((slot, start));
                    self.operands.extend(argument.operands.into_iter().map(|it| (slot, it)));
                    if let Some(Arity::Nested(sizes)) =
                        slot.map(|slot| &self.op.operands[slot].arity)
                    {
                        let lengths: Vec<i32> =
                            argument.segments.iter().map(|&it| it as i32).collect();
                        self.dictionary.set(sizes.clone(), Attr::i32_array(&lengths));
                    }
                }
                Item::Types(values) => {
                    self.types.extend(argument.types.into_iter().map(|it| (values, it)))
                }
                Item::Region(slot) => {
                    self.regions.extend(argument.regions.into_iter().map(|it| (slot, it)))
                }
                Item::Successor(slot) => {
                    self.successors.extend(argument.blocks.into_iter().map(|it| (slot, it)))
                }
                Item::AttrDict => self.dictionary.extend(
                    argument.attr.as_ref().and_then(Attr::as_dict).cloned().unwrap_or_default(),
                ),
                Item::Text(_) => {}
            }
        }
        Ok(())
    }

    fn read_so_far(&self, item: &Item) -> ParsedArg {
        let mut argument = ParsedArg::default();
        match *item {
            Item::Attr(slot) => argument.attr = self.attrs[slot].clone(),
            Item::Operand(slot) => {
                argument.operands = of_slot(&self.operands, slot).copied().collect()
            }
            Item::Types(values) => argument.types = of_slot(&self.types, values).cloned().collect(),
            Item::Region(slot) => {
                argument.regions = of_slot(&self.regions, slot).copied().collect()
            }
            Item::Successor(slot) => {
                argument.blocks = of_slot(&self.successors, slot).copied().collect()
            }
            Item::AttrDict => argument.attr = Some(Attr::dict(self.dictionary.clone())),
            Item::Text(ref text) => argument.attr = Some(Attr::string(text)),
        }
        argument
    }

    fn finish(&mut self, parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
        state.attrs = std::mem::take(&mut self.dictionary);
        for (slot, value) in self.slots.iter().zip(std::mem::take(&mut self.attrs)) {
            let Some(value) = value else { continue };
            if state.attrs.contains(&slot.name) {
                let message = format!(
                    "attribute '{}' occurs more than once in the attribute list",
                    slot.name
                );
                return Err(parser.error(parser.name_span(), message));
            }
            state.attrs.set(slot.name.clone(), value);
        }
        let needs_hook = self.infer_types(parser, state)?;
        self.resolve_operands(parser, state)?;
        self.place_regions_and_successors(parser, state);
        if needs_hook {
            let inferred = state.spec.hooks.infer.and_then(|infer| infer(&parser.body, state));
            let failure = || parser.error(parser.name_span(), "failed to infer returned types");
            state.result_types = inferred.ok_or_else(failure)?.into();
            return Ok(());
        }
        let slots = || (0..self.op.results.len()).map(Some);
        for slot in slots().chain([None]) {
            state.result_types.extend(of_slot(&self.types, Values::Result(slot)).cloned());
        }
        if self.op.has(Trait::ResultSegments)
            && of_slot(&self.types, Values::Result(None)).next().is_none()
        {
            let sizes: Vec<i32> = slots()
                .map(|slot| of_slot(&self.types, Values::Result(slot)).count() as i32)
                .collect();
            state.attrs.set(RESULT_SEGMENTS, Attr::i32_array(&sizes));
        }
        Ok(())
    }

    fn type_of(&self, typed: Typed, state: &OpState) -> Option<Type> {
        let (own, all, index) = match typed {
            Typed::Operand(slot) => (Values::Operand(Some(slot)), Values::Operand(None), slot),
            Typed::Result(slot) => (Values::Result(Some(slot)), Values::Result(None), slot),
            Typed::Attr(slot) => {
                let attr = state.attrs.get(&self.slots[slot].name)?;
                return Some(attr.as_type().or(attr.ty()).cloned().unwrap_or_else(|| {
                    match attr.has_opaque() {
                        true => Type::unknown(),
                        false => Type::none(),
                    }
                }));
            }
        };
        of_slot(&self.types, own).next().or_else(|| of_slot(&self.types, all).nth(index)).cloned()
    }

    /// Answers whether the `infer` hook must give the results.
    fn infer_types(&mut self, parser: &Parser<'_>, state: &OpState) -> Checked<bool> {
        let mut needs_hook = false;
        for step in &self.format.steps {
            let (values, count) = match step.target {
                Typed::Operand(slot) => (Values::Operand(Some(slot)), self.operand_count(slot)),
                Typed::Result(slot) => (
                    Values::Result(Some(slot)),
                    usize::from(self.op.results[slot].arity != Arity::Many),
                ),
                Typed::Attr(_) => continue,
            };
            let ty = match step.source {
                Source::Hook => {
                    needs_hook = true;
                    continue;
                }
                _ if count == 0 => continue,
                Source::Fixed(ref ty) => ty.clone(),
                Source::Slot(source, transform) => self.derive(parser, state, source, transform)?,
            };
            self.types.extend(std::iter::repeat_n((values, ty), count));
        }
        Ok(needs_hook)
    }

    fn derive(
        &self,
        parser: &Parser<'_>,
        state: &OpState,
        source: Typed,
        transform: Option<crate::spec::Transform>,
    ) -> Checked<Type> {
        let ty = self.type_of(source, state).unwrap_or_else(Type::unknown);
        let Some(transform) = transform.filter(|_| !ty.is_unknown()) else { return Ok(ty) };
        let slot = self.op.slot(source);
        let is_refused =
            !matches!(source, Typed::Attr(_)) && slot.constraint.check_type(&ty) == Verdict::Fails;
        if is_refused {
            let message =
                format!("'{}' must be {}, but got '{ty}'", slot.name, slot.constraint.description);
            return Err(parser.error(parser.name_span(), message));
        }
        Ok(transform(&ty).unwrap_or_else(Type::unknown))
    }

    /// With `operands` in the format, each slot takes one and the last takes the rest.
    fn operand_count(&self, slot: usize) -> usize {
        let unsorted = of_slot(&self.operands, None).count().saturating_sub(slot);
        let is_last = slot + 1 == self.op.operands.len();
        let share = if is_last && self.op.operands[slot].arity != Arity::One {
            unsorted
        } else {
            unsorted.min(1)
        };
        of_slot(&self.operands, Some(slot)).count() + share
    }

    fn resolve_operands(&self, parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
        let slots = (0..self.op.operands.len()).map(Some);
        let is_lumped = self.list_starts.iter().any(|start| start.0.is_none())
            || self.types.iter().any(|entry| entry.0 == Values::Operand(None));
        let start = |slot: Option<usize>| of_slot(&self.list_starts, slot).next().copied();
        if is_lumped {
            let all = slots.clone().chain([None]);
            let operands: Vec<Operand> =
                all.clone().flat_map(|slot| of_slot(&self.operands, slot)).copied().collect();
            let types: Vec<Type> =
                all.flat_map(|slot| of_slot(&self.types, Values::Operand(slot))).cloned().collect();
            parser.add_typed_operands(
                state,
                &operands,
                &types,
                start(None).unwrap_or(parser.name_span()),
            )?;
        } else {
            for slot in slots.clone() {
                let operands: SmallVec<[Operand; 4]> =
                    of_slot(&self.operands, slot).copied().collect();
                let types: SmallVec<[Type; 4]> =
                    of_slot(&self.types, Values::Operand(slot)).cloned().collect();
                let span = start(slot)
                    .or(operands.first().map(|it| it.span))
                    .unwrap_or(parser.name_span());
                parser.add_typed_operands(state, &operands, &types, span)?;
            }
        }
        if self.op.has(Trait::OperandSegments) && start(None).is_none() {
            let sizes: SmallVec<[usize; 8]> =
                slots.map(|slot| of_slot(&self.operands, slot).count()).collect();
            state.set_segments(&sizes);
        }
        Ok(())
    }

    fn place_regions_and_successors(&self, parser: &mut Parser<'_>, state: &mut OpState) {
        state.regions.extend(of_slot(&self.regions, None).copied());
        let is_lumped = !state.regions.is_empty();
        for (index, slot) in self.op.regions.iter().enumerate().filter(|_| !is_lumped) {
            let before = state.regions.len();
            state.regions.extend(of_slot(&self.regions, Some(index)).copied());
            if state.regions.len() == before && !slot.is_many {
                state.regions.push(parser.body.new_region());
            }
        }
        for slot in (0..self.op.successors.len()).map(Some).chain([None]) {
            state.successors.extend(of_slot(&self.successors, slot).copied());
        }
    }
}
