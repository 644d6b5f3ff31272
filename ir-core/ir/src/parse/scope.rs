//! The names of values and blocks: their scopes, and uses that precede their definitions.

use super::bindings::{Binding, Bindings, Key};
use super::{Delimiter, Named, Parser, Tok};
use crate::diagnostic::nearest;
use crate::{
    BlockId, Checked, Diagnostic, FxHashMap, OpState, Place, SmallVec, Span, Type, ValueId,
};

/// A `%name` or `%name#1` whose type is not known yet.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// The name, without the result number.
    pub span: Span,
    pub number: u32,
    binding: Option<Binding>,
}

impl Operand {
    /// The value, if it is defined above this use.
    pub fn known_value(&self) -> Option<ValueId> {
        self.binding.map(|binding| binding.value)
    }

    pub(super) fn unbound(self) -> Operand {
        Operand { binding: None, ..self }
    }
}

struct Label {
    block: BlockId,
    span: Span,
    is_defined: bool,
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    values: Bindings<'a>,
    pending: FxHashMap<Key<'a>, Binding>,
    /// The occurrences that wait for each pending name.
    waiting: FxHashMap<Key<'a>, SmallVec<[(usize, Span); 2]>>,
    replaced: FxHashMap<ValueId, ValueId>,
    labels: FxHashMap<&'a str, Label>,
    /// Names from before this offset may be defined again, since an op in between may be isolated.
    pub shadow_floor: u32,
    /// Values in sight that are defined from this offset on dominate the op being read, and may be used by it.
    pub dominance_floor: u32,
    /// The structure of regions or blocks is in doubt.
    pub is_unbalanced: bool,
    /// The text ended inside a region, and that is reported.
    pub is_cut_short: bool,
}

impl Scopes<'_> {
    /// What the name at `span` means, if it is defined above and not in doubt.
    #[inline(always)]
    pub fn certain(&self, text: &str, span: Span) -> Option<Binding> {
        self.values.get(Key::new(text, span, 0)).filter(|binding| !binding.is_doubtful)
    }
}

/// What [`Parser::close_scope`] restores.
pub(super) struct Scope<'a> {
    names: NameScope,
    dominance_floor: u32,
    labels: FxHashMap<&'a str, Label>,
}

pub(super) struct NameScope {
    bindings: usize,
    shadow_floor: u32,
}

/// A suggestion for each of very many undefined names would cost their square.
const MAX_SUGGESTIONS: usize = 20;

impl<'a> Parser<'a> {
    pub(super) fn open_scope(&mut self) -> Scope<'a> {
        let labels = std::mem::take(&mut self.scopes.labels);
        Scope { names: self.open_names(), dominance_floor: self.scopes.dominance_floor, labels }
    }

    /// Opens a scope for values alone.
    pub(super) fn open_names(&self) -> NameScope {
        NameScope { bindings: self.scopes.values.len(), shadow_floor: self.scopes.shadow_floor }
    }

    pub(super) fn close_names(&mut self, scope: NameScope) {
        self.scopes.values.truncate(scope.bindings);
        self.scopes.shadow_floor = scope.shadow_floor;
    }

    pub(super) fn close_scope(&mut self, scope: Scope<'a>) {
        self.close_names(scope.names);
        self.scopes.dominance_floor = scope.dominance_floor;
        let labels = std::mem::replace(&mut self.scopes.labels, scope.labels);
        if labels.is_empty() {
            return;
        }
        let mut undefined: Vec<Label> =
            labels.into_values().filter(|label| !label.is_defined).collect();
        undefined.sort_by_key(|label| label.span);
        for label in undefined {
            let users: Vec<_> = self.body.block_uses(label.block).map(|edge| edge.op).collect();
            if users.iter().any(|&op| !self.body.op(op).is_unparsed()) && !self.halted {
                self.report(Diagnostic::error(label.span, "reference to an undefined block"));
            }
            users.into_iter().for_each(|op| self.body.degrade(op));
        }
    }

    pub fn operand(&mut self) -> Checked<Operand> {
        let span = self.span();
        self.expect_or(Tok::Percent, "expected SSA operand")?;
        let mut number = 0;
        if self.at(Tok::Hash) {
            self.depend_on_context();
            let invalid = |_| Diagnostic::error(self.span(), "invalid SSA value result number");
            number = self.spelling()[1..].parse().map_err(invalid)?;
            self.bump();
        }
        Ok(self.mention(span, number))
    }

    /// Looks a name up, and records that it is used at `span`.
    #[inline]
    pub(super) fn mention(&mut self, span: Span, number: u32) -> Operand {
        let key = Key::new(self.text, span, number);
        if let Some(looked_up) = &mut self.line.looked_up {
            looked_up.push(span);
        }
        let binding = self.scopes.values.get(key);
        if binding.is_none() && self.options.index {
            self.scopes.waiting.entry(key).or_default().push((self.index.occurrences.len(), span));
        }
        self.record(span, binding.map_or(Named::Undefined, |it| Named::Value(it.value)), false);
        Operand { span, number, binding }
    }

    pub fn optional_operand(&mut self) -> Checked<Option<Operand>> {
        self.at(Tok::Percent).then(|| self.operand()).transpose()
    }

    /// Operands with commas between them, perhaps none.
    pub fn operands(&mut self, delimiter: Delimiter) -> Checked<Vec<Operand>> {
        if delimiter == Delimiter::None && !self.at(Tok::Percent) {
            return Ok(Vec::new());
        }
        self.list_in(delimiter, " in operand list", Self::operand)
    }

    /// The value that `operand` names. If it is not of type `ty`, that is reported and reading goes on.
    #[inline]
    pub fn resolve(&mut self, operand: Operand, ty: &Type) -> ValueId {
        let binding = operand.binding.unwrap_or_else(|| self.await_definition(operand, ty));
        if self.body.ty(binding.value) != ty {
            self.reconcile(operand.span, binding, ty);
        }
        binding.value
    }

    pub(super) fn resolve_untyped(&mut self, operand: Operand) -> ValueId {
        operand.binding.unwrap_or_else(|| self.await_definition(operand, &Type::unknown())).value
    }

    /// Resolves each operand with the one type, and appends it to the op's.
    pub fn add_operands(&mut self, state: &mut OpState, operands: &[Operand], ty: &Type) {
        state.operands.extend(operands.iter().map(|&operand| self.resolve(operand, ty)));
    }

    /// Resolves each operand with its own type, and appends it to the op's. A difference in number is
    /// an error at `span`.
    pub fn add_typed_operands(
        &mut self,
        state: &mut OpState,
        operands: &[Operand],
        types: &[Type],
        span: Span,
    ) -> Checked {
        if operands.len() != types.len() {
            let (operands, types) = (operands.len(), types.len());
            let message = format!(
                "number of operands and types do not match: got {operands} operands and {types} types"
            );
            return Err(self.error(span, message));
        }
        state
            .operands
            .extend(operands.iter().zip(types).map(|(&operand, ty)| self.resolve(operand, ty)));
        Ok(())
    }

    #[cold]
    fn await_definition(&mut self, operand: Operand, ty: &Type) -> Binding {
        let span = operand.span;
        let key = Key::new(self.text, span, operand.number);
        let fresh = |body: &mut crate::Body| {
            let value = body.pending_value(ty.clone());
            body.name_value(value, key.name());
            Binding { value, span, is_doubtful: false }
        };
        if let Some(first) =
            self.scopes.values.get(Key::new(self.text, span, 0)).filter(|_| operand.number > 0)
        {
            if !first.is_doubtful {
                self.report_in_op(Diagnostic::error(span, "reference to invalid result number"));
            }
            return fresh(&mut self.body);
        }
        *self.scopes.pending.entry(key).or_insert_with(|| fresh(&mut self.body))
    }

    /// Two spellings may mean one type of a dialect that is not loaded.
    fn may_be_equal(&self, a: &Type, b: &Type) -> bool {
        a == b || a.is_unknown() || b.is_unknown() || (a.has_opaque() && b.has_opaque())
    }

    #[cold]
    fn reconcile(&mut self, span: Span, binding: Binding, wanted: &Type) {
        let actual = self.body.ty(binding.value).clone();
        if wanted.is_unknown() {
            return;
        }
        if actual.is_unknown() && !binding.is_doubtful {
            self.body.set_type(binding.value, wanted.clone());
        } else if binding.is_doubtful || self.frame.is_tainted {
            self.frame.is_faulty = true;
        } else if !self.may_be_equal(&actual, wanted) {
            let message = format!(
                "use of value '{}' expects different type than prior uses: '{wanted}' vs '{actual}'",
                self.text_of(span)
            );
            self.report_in_op(
                Diagnostic::error(span, message).note(binding.span, "prior use here"),
            );
        }
    }

    /// Whether defining the name at `span` here would clash with a definition in sight.
    pub(super) fn clash(&self, span: Span) -> Option<Span> {
        self.clash_of(Key::new(self.text, span, 0))
    }

    #[inline(always)]
    fn clash_of(&self, key: Key<'_>) -> Option<Span> {
        let binding = self.scopes.values.get(key)?;
        Some(binding.span)
            .filter(|span| span.start >= self.scopes.shadow_floor && !binding.is_doubtful)
    }

    pub(super) fn define(&mut self, span: Span, number: u32, value: ValueId) {
        let key = Key::new(self.text, span, number);
        self.body.name_value(value, key.name());
        self.record(span, Named::Value(value), true);
        let previous = self.clash_of(key).filter(|_| number == 0);
        self.scopes.values.push(key, Binding { value, span, is_doubtful: previous.is_some() });
        if let Some(previous) = previous {
            self.report_redefinition(span, previous);
        }
        if !self.scopes.pending.is_empty() || !self.scopes.waiting.is_empty() {
            self.fulfil(key, span, value);
        }
    }

    #[cold]
    fn report_redefinition(&mut self, span: Span, previous: Span) {
        let message = format!("redefinition of SSA value '{}'", self.text_of(span));
        self.report(Diagnostic::error(span, message).note(previous, "previously defined here"));
    }

    #[inline(never)]
    fn fulfil(&mut self, key: Key<'a>, span: Span, value: ValueId) {
        let awaited = self.scopes.pending.get(&key).copied();
        if awaited.is_some_and(|awaited| awaited.span.start < self.scopes.shadow_floor) {
            return;
        }
        for (at, mention) in self.scopes.waiting.remove(&key).unwrap_or_default() {
            if let Some(found) = self.index.occurrences.get_mut(at).filter(|it| it.span == mention)
            {
                found.named = Named::Value(value);
            }
        }
        let Some(awaited) = self.scopes.pending.remove(&key) else { return };
        let (assumed, actual) = (self.body.ty(awaited.value).clone(), self.body.ty(value).clone());
        if actual.is_unknown() {
            self.body.set_type(value, assumed);
        } else if !self.may_be_equal(&assumed, &actual) && self.body.is_used(awaited.value) {
            let (name, number) = (self.text_of(span), key.number);
            let message = format!("definition of SSA value '{name}#{number}' has type '{actual}'");
            let note = format!("previously used here with type '{assumed}'");
            self.report(Diagnostic::error(span, message).note(awaited.span, note));
            self.body
                .users(awaited.value)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|op| self.body.degrade(op));
        }
        self.body.replace_all_uses(awaited.value, value);
        // An op that is still being read may hold the pending value, and exchanges it when it is made.
        self.scopes.replaced.insert(awaited.value, value);
    }

    /// Exchanges operands that were defined, in the op's own regions, after they were resolved.
    pub(super) fn update_operands(&self, state: &mut OpState) {
        if !self.scopes.replaced.is_empty() {
            for operand in &mut state.operands {
                *operand = self.scopes.replaced.get(operand).copied().unwrap_or(*operand);
            }
        }
    }

    /// Until the current scope closes, a use of the name proves nothing about types.
    pub(super) fn doubt(&mut self, operand: Operand) {
        let key = Key::new(self.text, operand.span, operand.number);
        if let Some(binding) = operand.binding {
            self.scopes.values.push(key, Binding { is_doubtful: true, ..binding });
        }
    }

    pub(super) fn report_undefined_values(&mut self) {
        let mut undefined: Vec<Binding> = self.scopes.pending.values().copied().collect();
        undefined.retain(|binding| !self.halted && self.body.is_used(binding.value));
        undefined.sort_by_key(|binding| binding.span);
        for (count, binding) in undefined.into_iter().take(crate::limits::ERRORS).enumerate() {
            let mut error = Diagnostic::error(binding.span, "use of undeclared SSA value name");
            if count < MAX_SUGGESTIONS {
                error = self.explain_undefined(error, self.text_of(binding.span));
            } else if count + 1 == crate::limits::ERRORS {
                error = error.at_error_limit();
            }
            self.diagnostics.push(*error);
        }
    }

    fn explain_undefined(&self, error: Box<Diagnostic>, name: &str) -> Box<Diagnostic> {
        let earlier = self.index.occurrences.iter().filter(|found| {
            found.is_definition
                && found.span.start < error.span.start
                && matches!(found.named, Named::Value(_))
        });
        if let Some(ended) = earlier.clone().rfind(|found| self.text_of(found.span) == name) {
            return error.help_at(
                Place::Span(ended.span),
                "this definition is not visible outside its region",
            );
        }
        let is_telling = name.len() > 3 && !name[1..].starts_with(|c: char| c.is_ascii_digit());
        match nearest(name, earlier.map(|found| self.text_of(found.span))).filter(|_| is_telling) {
            Some(similar) => error.help(format!("did you mean '{similar}'?")),
            None => error,
        }
    }

    fn label(&mut self, span: Span) -> &mut Label {
        let name = self.text_of(span);
        self.scopes.labels.entry(name).or_insert_with(|| {
            let block = self.body.new_block();
            self.body.set_block_name(block, name.get(1..).map(Into::into));
            Label { block, span, is_defined: false }
        })
    }

    pub fn successor(&mut self) -> Checked<BlockId> {
        let span = self.span();
        self.expect_or(Tok::Caret, "expected block name")?;
        let block = self.label(span).block;
        self.record(span, Named::Block(block), false);
        Ok(block)
    }

    /// `^block`, or `^block(%a, %b : i32, i32)`.
    pub fn successor_and_operands(&mut self) -> Checked<(BlockId, Vec<ValueId>)> {
        let block = self.successor()?;
        if !self.eat(Tok::LParen) {
            return Ok((block, Vec::new()));
        }
        let (operands, mut types) = (self.operands(Delimiter::None)?, Vec::new());
        if !operands.is_empty() {
            self.expect_or(Tok::Colon, "expected ':' in operand list")?;
            types = self.types()?;
        }
        if operands.len() != types.len() {
            let message = format!("expected {} types to match operand list", operands.len());
            return Err(self.plain_error(self.span(), message));
        }
        self.expect(Tok::RParen)?;
        Ok((
            block,
            operands.iter().zip(&types).map(|(&operand, ty)| self.resolve(operand, ty)).collect(),
        ))
    }

    /// Consumes a label, and gives its block, which is in no region yet.
    pub(super) fn define_block(&mut self) -> BlockId {
        let span = self.bump().span;
        let label = self.label(span);
        let (mut block, is_repeated) =
            (label.block, std::mem::replace(&mut label.is_defined, true));
        if is_repeated {
            self.report(Diagnostic::error(
                span,
                format!("redefinition of block '{}'", self.text_of(span)),
            ));
            self.scopes.is_unbalanced = true;
            block = self.body.new_block();
        }
        self.record(span, Named::Block(block), true);
        block
    }
}
