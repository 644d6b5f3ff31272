//! The verifier. For each op, in MLIR's order and words: counts and constraints (`declared`), traits
//! (`traits`), the op's hook, blocks and terminators, the ops inside, then dominance and isolation
//! (`uses`), and last the symbols that it names.
//!
//! Only what is certain is reported. A hook does not run next to an op that is faulty or unparsed
//! where it might look, so hooks may assume valid surroundings.

mod declared;
mod memo;
mod traits;
mod uses;

use crate::dominance::Dominance;
use crate::{
    BlockId, Body, Cancel, Checked, Def, Diagnostic, Foreign, FxHashSet, OpId, OpRef, Outline,
    Registry, Symbols, Trait, limits, require,
};

#[derive(Clone, Default)]
pub struct VerifyOptions<'a> {
    pub outline: Option<&'a dyn Outline>,
    /// Supplies the hooks that check a dialect's attributes on the ops of others.
    pub registry: Option<&'a Registry>,
    /// As `mlir-opt`: one error for each function, and types of unknown dialects are compared as text.
    pub first_error_only: bool,
    /// Ops that are known to meet their declarations, with operands that dominate them, in the order of the text.
    pub proven: &'a [OpId],
    pub cancel: Cancel,
}

struct Verifier<'a> {
    body: &'a Body,
    options: &'a VerifyOptions<'a>,
    errors: Vec<Diagnostic>,
    /// Dominance errors, which count only after the others of their function.
    late_errors: Vec<Diagnostic>,
    failed: FxHashSet<OpId>,
    is_unsure: bool,
    symbol_users: Vec<OpId>,
    dominance: Dominance,
    enclosing: Vec<uses::Level>,
    /// Those of [`VerifyOptions::proven`] that are yet to come.
    proven: &'a [OpId],
}

/// Verifies `root` and everything in it.
pub fn verify(body: &Body, root: OpId, options: &VerifyOptions<'_>) -> Vec<Diagnostic> {
    verify_locally(body, root, options).with_symbols(body, options)
}

/// What verification finds before it looks up any symbol.
#[derive(Clone, Default)]
pub struct LocallyVerified {
    root: OpId,
    errors: Vec<Diagnostic>,
    symbol_users: Vec<OpId>,
    /// A check failed on types of an unknown dialect. That is no error, but passes rely on the check.
    pub is_unsure: bool,
}

/// The part of [`verify`] that needs no outline, and so holds however the other units change.
pub fn verify_locally(body: &Body, root: OpId, options: &VerifyOptions<'_>) -> LocallyVerified {
    let mut verifier = Verifier::new(body, options, Vec::new());
    verifier.enter_ancestors(root);
    let is_valid = verifier.op(body.op(root), true);
    verifier.flush_late(0, is_valid);
    let Verifier { errors, symbol_users, is_unsure, .. } = verifier;
    LocallyVerified { root, errors, symbol_users, is_unsure }
}

impl LocallyVerified {
    /// The rest of [`verify`], on the same body.
    pub fn with_symbols(self, body: &Body, options: &VerifyOptions<'_>) -> Vec<Diagnostic> {
        let (mut verifier, mut users) =
            (Verifier::new(body, options, self.errors), self.symbol_users);
        let symbols = Symbols::new(body, options.outline);
        let check =
            |op: OpRef<'_>| op.spec.hooks.verify_symbols.map_or(Ok(()), |it| it(op, &symbols));
        if options.first_error_only {
            users.retain(|&user| check(body.op(user)).is_err());
            sort_as_mlir_checks(body, self.root, &mut users);
        }
        for op in users.into_iter().map(|user| body.op(user)) {
            if verifier.may_go_on(verifier.errors.is_empty()) {
                verifier.inferred(op, check(op));
            }
        }
        verifier.errors
    }
}

/// MLIR checks the symbol uses of a region's own ops, and then of the regions in it, last first.
fn sort_as_mlir_checks(body: &Body, root: OpId, users: &mut [OpId]) {
    let mut pending = if users.len() > 1 { body.op(root).regions().to_vec() } else { Vec::new() };
    let mut order = crate::FxHashMap::default();
    while let Some(region) = pending.pop() {
        for op in body.blocks(region).flat_map(|block| body.ops(block)) {
            order.insert(op, order.len());
            pending.extend(body.op(op).regions());
        }
    }
    users.sort_by_key(|user| order.get(user).copied());
}

/// Has each dialect check those attributes of `op` that bear its prefix.
pub fn verify_attributes(op: OpRef<'_>, registry: &Registry) -> Checked {
    for (name, value) in op.attrs().iter() {
        let dialect = name.split_once('.').and_then(|(prefix, _)| registry.dialect(prefix));
        if let Some(hook) = dialect.and_then(|dialect| dialect.hooks().verify_attribute) {
            hook(op, name, value)?;
        }
    }
    Ok(())
}

/// Whether an op with the same types and attributes has met its declaration on this thread.
#[inline]
pub(crate) fn is_familiar(op: OpRef<'_>) -> bool {
    memo::Signature::of(op).is_some_and(memo::Signature::has_passed)
}

fn is_doubtful(op: OpRef<'_>) -> bool {
    op.foreign().is_some_and(Foreign::is_doubtful)
}

impl<'a> Verifier<'a> {
    fn new(body: &'a Body, options: &'a VerifyOptions<'a>, errors: Vec<Diagnostic>) -> Self {
        let (late_errors, failed, is_unsure, symbol_users, dominance, enclosing) =
            Default::default();
        Verifier {
            body,
            options,
            errors,
            late_errors,
            failed,
            is_unsure,
            symbol_users,
            dominance,
            enclosing,
            proven: options.proven,
        }
    }

    #[inline]
    fn may_go_on(&self, is_valid_so_far: bool) -> bool {
        (is_valid_so_far || !self.options.first_error_only)
            && self.errors.len() + self.late_errors.len() < limits::ERRORS
            && !self.options.cancel.is_cancelled()
    }

    /// Records the outcome of a check, and answers whether it passed.
    #[inline]
    fn certain(&mut self, op: OpRef<'_>, outcome: Checked) -> bool {
        let Err(error) = outcome else { return true };
        let is_last = self.errors.len() + self.late_errors.len() + 1 == limits::ERRORS;
        self.errors.push(*if is_last { error.at_error_limit() } else { error });
        self.failed.insert(op.id);
        false
    }

    /// As [`Self::certain`], for a check that compares types, and so is unsure of unknown dialects.
    #[inline]
    fn inferred(&mut self, op: OpRef<'_>, outcome: Checked) -> bool {
        if outcome.is_err() && !self.options.first_error_only && self.touches_opaque(op) {
            self.failed.insert(op.id);
            self.is_unsure = true;
            return false;
        }
        self.certain(op, outcome)
    }

    fn touches_opaque(&self, op: OpRef<'_>) -> bool {
        let arguments = (0..op.regions().len()).flat_map(|region| op.region_arguments(region));
        let mut values = op.operands().iter().chain(op.results()).chain(arguments);
        values.any(|&value| self.body.ty(value).has_opaque())
            || op
                .attrs()
                .iter()
                .any(|(name, value)| value.has_opaque() && op.spec.is_inherent(name))
    }

    /// Whether the op's hooks would find their surroundings as the declarations promise.
    fn has_sound_surroundings(&self, op: OpRef<'_>) -> bool {
        let body = self.body;
        let is_sound_value = |&value: &crate::ValueId| {
            !body.ty(value).is_unknown()
                && match body.def(value) {
                    Def::Result(source, _) => {
                        self.failed.is_empty() || !self.failed.contains(&source)
                    }
                    Def::Argument(..) => true,
                    Def::Pending => false,
                }
        };
        let is_sound_block = |block: BlockId| {
            body.arguments(block).iter().all(is_sound_value)
                && body.last_op(block).map(|last| body.op(last)).is_none_or(|last| {
                    !is_doubtful(last)
                        && last.operands().iter().all(|&it| !body.ty(it).is_unknown())
                })
        };
        op.operands().iter().all(is_sound_value)
            && op.results().iter().all(|&result| !body.ty(result).is_unknown())
            && op.regions().iter().all(|&region| body.blocks(region).all(is_sound_block))
            && op.successors().iter().all(|&block| body.arguments(block).iter().all(is_sound_value))
    }

    /// An op that was passed over has no error, and yet may break its own rules.
    fn has_sound_children(&self, op: OpRef<'_>) -> bool {
        self.failed.is_empty() || self.body.children(op.id).all(|it| !self.failed.contains(&it))
    }

    /// A shortcut through [`Self::op`] for the usual op: valid, like an earlier one, with nothing inside.
    #[inline]
    fn is_routine(&mut self, op: OpRef<'a>) -> bool {
        let (hooks, is_proven) = (&op.spec.hooks, self.proven.first() == Some(&op.id));
        self.proven = &self.proven[usize::from(is_proven)..];
        let is_routine = op.is_leaf()
            && self.failed.is_empty()
            && hooks.verify_symbols.is_none()
            && (is_proven || self.is_like_a_valid_op(op))
            && declared::parent(op).is_ok()
            && traits::position(op).is_ok()
            && hooks.verify.is_none_or(|hook| hook(op).is_ok());
        let late_errors = self.late_errors.len();
        debug_assert!(
            !(is_routine && is_proven)
                || (self.op(op, true) && self.late_errors.len() == late_errors),
            "a parse hook changed '{}'",
            op.name()
        );
        is_routine
    }

    #[inline]
    fn is_like_a_valid_op(&self, op: OpRef<'_>) -> bool {
        op.operands().iter().all(|&value| self.is_defined_above(op, value)) && is_familiar(op)
    }

    /// `is_in_sound`: no op around this one is faulty. Answers whether all is valid.
    #[inline(never)]
    fn op(&mut self, op: OpRef<'a>, is_in_sound: bool) -> bool {
        let first_late = self.late_errors.len();
        self.check_uses(op);
        let is_known = !op.has(Trait::Unknown);
        let signature = memo::Signature::of(op);
        let is_familiar = signature.is_some_and(memo::Signature::has_passed);
        let check_declared = if is_familiar { declared::parent } else { declared::check };
        let is_declared_valid = !is_known || self.certain(op, check_declared(op));
        let runs_hooks =
            is_known && is_in_sound && is_declared_valid && self.has_sound_surroundings(op);
        let mut is_valid = is_declared_valid;
        if is_valid && !is_familiar && !is_doubtful(op) {
            is_valid = self.inferred(op, self.dialect_attributes(op));
        }
        if is_valid && runs_hooks {
            let outcome = if is_familiar { traits::position(op) } else { traits::check(op) };
            if let Some(signature) = signature.filter(|_| !is_familiar && outcome.is_ok()) {
                signature.record(op);
            }
            let outcome =
                outcome.and_then(|()| op.spec.hooks.verify.map_or(Ok(()), |hook| hook(op)));
            is_valid = self.inferred(op, outcome);
            if !is_valid && let Some(error) = op.spec.hooks.second_error.and_then(|hook| hook(op)) {
                self.inferred(op, Err(error));
            }
        } else if is_known && !runs_hooks && op.regions().is_empty() {
            self.failed.insert(op.id);
        }
        if !op.regions().is_empty() && self.may_go_on(is_valid) {
            let is_degraded = op
                .foreign()
                .and_then(|it| it.declared)
                .is_some_and(|it| !it.has(Trait::OpaqueSyntax));
            is_valid &= self.regions(op, is_in_sound && is_valid && !is_degraded);
            if is_valid && runs_hooks {
                let hook = op.spec.hooks.verify_regions.filter(|_| self.has_sound_children(op));
                let hook = || hook.map_or(Ok(()), |hook| hook(op));
                is_valid = self.certain(op, traits::check_regions(op)) && self.inferred(op, hook());
            }
        }
        if op.has(Trait::SymbolTable) && self.may_go_on(is_valid) {
            is_valid &= self.unique_symbols(op);
        }
        if is_valid && runs_hooks && op.spec.hooks.verify_symbols.is_some() {
            self.symbol_users.push(op.id);
        }
        if op.has(Trait::Isolated) {
            is_valid = self.flush_late(first_late, is_valid);
        }
        is_valid
    }

    fn flush_late(&mut self, first: usize, is_valid: bool) -> bool {
        let late = self.late_errors.split_off(first);
        let shown = if self.options.first_error_only { usize::from(is_valid) } else { late.len() };
        let is_valid = is_valid && late.is_empty();
        self.errors.extend(late.into_iter().take(shown));
        is_valid
    }

    fn dialect_attributes(&self, op: OpRef<'_>) -> Checked {
        self.options.registry.map_or(Ok(()), |registry| verify_attributes(op, registry))
    }

    fn regions(&mut self, op: OpRef<'a>, is_sound: bool) -> bool {
        let body = self.body;
        let mut is_valid = true;
        for &region in op.regions() {
            if body.entry_block(region).is_some_and(|entry| body.block_uses(entry).next().is_some())
                && !op.is_unparsed()
            {
                is_valid &= self.certain(
                    op,
                    Err(op.plain_error("entry block of region may not have predecessors")),
                );
            }
            for block in body.blocks(region) {
                self.enter(op, region, block);
                for child in body.op_refs(block) {
                    if self.may_go_on(
                        is_valid || (child.has(Trait::Isolated) && op.has(Trait::SymbolTable)),
                    ) {
                        is_valid &=
                            (is_sound && self.is_routine(child)) || self.op(child, is_sound);
                    }
                }
                self.enclosing.pop();
                if self.may_go_on(is_valid) && !op.is_unparsed() {
                    is_valid &= self.certain(op, block_ends_well(op, block));
                }
            }
        }
        is_valid
    }

    fn unique_symbols(&mut self, table: OpRef<'a>) -> bool {
        let mut first_definitions = crate::FxHashMap::default();
        let mut is_valid = true;
        for op in
            self.body.children(table.id).map(|op| self.body.op(op)).filter(|op| !op.is_unparsed())
        {
            let Some(name) = op.symbol_name() else { continue };
            let first = *first_definitions.entry(name).or_insert(op);
            if first.id != op.id && self.may_go_on(is_valid) {
                let error = op.plain_error(format!("redefinition of symbol named '{name}'"));
                is_valid &= self.certain(
                    op,
                    Err(error.note(first.span(), "see existing symbol definition here")),
                );
            }
        }
        is_valid
    }
}

fn block_ends_well(holder: OpRef<'_>, block: BlockId) -> Checked {
    let body = holder.body;
    let is_alone = body.block_region(block).and_then(|region| body.only_block(region)).is_some();
    let needs_terminator = !(is_alone && holder.might_have(Trait::NoTerminator));
    let Some(last) = body.last_op(block).map(|last| body.op(last)) else {
        return if needs_terminator {
            Err(holder.plain_error("empty block: expect at least a terminator"))
        } else {
            Ok(())
        };
    };
    for &successor in last.successors().iter().filter(|_| !is_doubtful(last)) {
        require!(
            last,
            body.block_region(successor) == body.block_region(block),
            "branching to block of a different region"
        );
    }
    if needs_terminator && !last.might_have(Trait::Terminator) {
        let error = last.plain_error(format!(
            "block with no terminator, has {}",
            crate::print::quote(body, last.id)
        ));
        return Err(
            error.help(format!("each block of '{}' must end in a terminator", holder.name()))
        );
    }
    Ok(())
}
