//! An affine map together with its operands, and the canonical form of that pair.

use super::view::map_attr;
use super::{Role, role};
use ir::affine::{AffineExpr, AffineId, AffineKind, AffineMap, AffineOp};
use ir::rewrite::Values;
use ir::{Attr, Body, FxHashMap, OpRef, Rewriter, SmallVec, Type, ValueId};

/// One composition takes in at most this many ops, which also ends it in unreachable cycles.
const MAX_ABSORBED: usize = 256;
/// The nodes that composing may give one result. A chain of ops can double them at each step.
const MAX_COMPOSED: u32 = 256;
/// A wider map is neither composed nor narrowed, since each step of that costs all of its inputs.
const MAX_SIMPLIFIED_INPUTS: usize = 1024;

/// A map, and a value for each of its dimensions and then each of its symbols.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Applied {
    pub map: AffineMap,
    pub operands: Values,
}

/// Collects the inputs of a map that is being put together.
#[derive(Default)]
pub(super) struct Inputs {
    dims: Values,
    symbols: Values,
    /// Most maps have so few inputs that a table is not worth making.
    first_known: SmallVec<[((bool, ValueId), AffineExpr); 4]>,
    known: FxHashMap<(bool, ValueId), AffineExpr>,
}

impl Inputs {
    fn push(&mut self, value: ValueId, is_symbol: bool) -> AffineExpr {
        let list = if is_symbol { &mut self.symbols } else { &mut self.dims };
        list.push(value);
        let position = list.len() as u32 - 1;
        if is_symbol { AffineExpr::symbol(position) } else { AffineExpr::dim(position) }
    }

    /// As `push`, but a value is listed only once in each role.
    fn intern(&mut self, value: ValueId, is_symbol: bool) -> AffineExpr {
        let key = (is_symbol, value);
        let first = self.first_known.iter().find(|(it, _)| *it == key).map(|(_, expr)| expr);
        if let Some(known) = first.or_else(|| self.known.get(&key)) {
            return known.clone();
        }
        let expr = self.push(value, is_symbol);
        if self.first_known.len() < self.first_known.inline_size() {
            self.first_known.push((key, expr.clone()));
        } else {
            self.known.insert(key, expr.clone());
        }
        expr
    }

    /// The results of `other`, over these inputs, to which all of its operands are appended.
    pub(super) fn append(&mut self, other: &Applied) -> Vec<AffineExpr> {
        other.rewritten(|_, value, is_symbol| self.push(value, is_symbol))
    }

    /// As `append`, reusing the inputs that earlier merges added.
    pub(super) fn merge(&mut self, other: &Applied) -> Vec<AffineExpr> {
        other.rewritten(|_, value, is_symbol| self.intern(value, is_symbol))
    }

    pub(super) fn finish(self, results: Vec<AffineExpr>) -> Applied {
        let map = AffineMap::new(self.dims.len() as u32, self.symbols.len() as u32, results);
        Applied { map, operands: self.dims.into_iter().chain(self.symbols).collect() }
    }
}

impl Applied {
    pub fn new(map: AffineMap, operands: &[ValueId]) -> Self {
        Self { map, operands: operands.into() }
    }

    /// The map of an `affine.apply`, `affine.min` or `affine.max`.
    pub fn of(op: OpRef<'_>) -> Self {
        Self::new(map_attr(op, "map").clone(), op.operands())
    }

    /// The results of both, in order, over one list of operands.
    pub fn joined(&self, other: &Self) -> Self {
        let mut inputs = Inputs::default();
        let results = [inputs.merge(self), inputs.merge(other)].concat();
        inputs.finish(results)
    }

    pub fn with_results(&self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::new(self.map.with_results(results), &self.operands)
    }

    /// The operand that `expr` is, if it is a lone dimension or symbol.
    pub fn operand_for(&self, expr: &AffineExpr) -> Option<ValueId> {
        let id = expr.as_dim().map(AffineId::Dim).or(expr.as_symbol().map(AffineId::Symbol))?;
        self.operands.get(id.operand_index(self.map.dims)).copied()
    }

    /// The results, with each input replaced by what `rename(index, value, is_symbol)` gives.
    fn rewritten(
        &self,
        mut rename: impl FnMut(usize, ValueId, bool) -> AffineExpr,
    ) -> Vec<AffineExpr> {
        let dims = (self.map.dims as usize).min(self.operands.len());
        let operands = self.operands.iter().enumerate();
        let inputs: SmallVec<[_; 4]> =
            operands.map(|(at, &value)| rename(at, value, at >= dims)).collect();
        let (dims, symbols) = inputs.split_at(dims);
        self.map.results.iter().map(|expr| expr.substitute(dims, symbols)).collect()
    }

    /// Moves the inputs of one kind for which `moves` holds to the end of the other kind.
    fn with_moved(self, from_symbols: bool, moves: impl Fn(ValueId) -> bool) -> Self {
        let dims = (self.map.dims as usize).min(self.operands.len());
        let (dim_values, symbol_values) = self.operands.split_at(dims);
        let candidates = if from_symbols { symbol_values } else { dim_values };
        if !candidates.iter().any(|&it| moves(it)) {
            return self;
        }
        let mut appended = [self.map.symbols, self.map.dims][usize::from(from_symbols)];
        let (mut inputs, mut moved) = (Inputs::default(), Values::new());
        let results = self.rewritten(|at, value, is_symbol| {
            if (at >= dims) != from_symbols || !moves(value) {
                return inputs.push(value, is_symbol);
            }
            moved.push(value);
            appended += 1;
            if is_symbol { AffineExpr::dim(appended - 1) } else { AffineExpr::symbol(appended - 1) }
        });
        if from_symbols { &mut inputs.dims } else { &mut inputs.symbols }.extend(moved);
        inputs.finish(results)
    }

    /// Each operand has the role that suits it and occurs once; constant and unused ones are gone.
    pub fn canonical(&self, body: &Body) -> Self {
        if self.operands.is_empty() {
            return self.clone();
        }
        let sorted = self
            .clone()
            .with_moved(false, |value| role(body, value) == Role::Symbol)
            .with_moved(true, |value| role(body, value) == Role::Dimension);
        let used = sorted.map.used_inputs();
        let mut inputs = Inputs::default();
        let results = sorted.rewritten(|at, value, is_symbol| match body.constant_int(value) {
            _ if used.get(at) != Some(&true) => 0.into(),
            Some(constant) => constant.into(),
            None => inputs.intern(value, is_symbol),
        });
        inputs.finish(results)
    }

    /// The canonical and simplified form, with the maps of the `affine.apply` ops that define
    /// operands taken in. It is unchanged if that would be too large, or no longer affine.
    pub fn composed(&self, body: &Body) -> Self {
        let mut current = self.clone();
        for _ in 0..MAX_ABSORBED {
            if current.is_too_wide() {
                break;
            }
            let mut positions = 0..current.operands.len();
            let Some(next) = positions.find_map(|at| current.absorb(body, at)) else { break };
            if next
                .map
                .results
                .iter()
                .zip(&current.map.results)
                .any(|(new, old)| is_too_large(new, old))
            {
                break;
            }
            current = next;
        }
        current = current.canonical(body);
        let (dims, symbols) = (current.map.dims, current.map.symbols);
        for result in &mut current.map.results {
            let simplified = result.simplified(dims, symbols);
            if !is_too_large(&simplified, result) {
                *result = simplified;
            }
        }
        if current.is_well_formed() { current } else { self.clone() }
    }

    pub(super) fn is_too_wide(&self) -> bool {
        self.operands.len() > MAX_SIMPLIFIED_INPUTS
    }

    /// Whether the parser would accept the map: no dimension is a divisor or multiplies another.
    pub fn is_well_formed(&self) -> bool {
        let mut is_affine = true;
        for result in self.map.results.iter().filter(|expr| !expr.is_pure_affine()) {
            result.walk(&mut |expr| {
                is_affine &= match expr.kind() {
                    AffineKind::Binary(op, _, rhs) => {
                        op == AffineOp::Add || rhs.is_symbolic_or_constant()
                    }
                    _ => true,
                }
            });
        }
        is_affine
    }

    /// Takes in the op that defines operand number `at`.
    fn absorb(&self, body: &Body, at: usize) -> Option<Self> {
        let source = body.defining_op(self.operands[at])?;
        if source.is("affine.delinearize_index") {
            return self.undo_delinearize(source, at);
        }
        let inner = source.is("affine.apply").then(|| Self::of(source))?;
        if self.would_outgrow(at, inner.map.results.first()?) {
            return None;
        }
        let inner = inner.canonical(body);
        let mut inputs = Inputs::default();
        let results = self.rewritten(|_, value, is_symbol| inputs.push(value, is_symbol));
        let (old, new) = (self.input(at), inputs.append(&inner).pop()?);
        let replaced =
            |expr: &AffineExpr| expr.replace(&mut |part| (*part == old).then(|| new.clone()));
        let wide = inputs.finish(results.iter().map(replaced).collect());
        let stale = if at < self.map.dims as usize { at } else { at + inner.map.dims as usize };
        Some(wide.without_inputs(|index| index == stale))
    }

    /// Whether `inner` in place of operand number `at` gives so much that it is not worth building, to
    /// see how far it simplifies.
    fn would_outgrow(&self, at: usize, inner: &AffineExpr) -> bool {
        self.map.results.iter().any(|expr| {
            let mut size = u64::from(expr.size());
            expr.for_each_id(&mut |id| {
                if id.operand_index(self.map.dims) == at {
                    size += u64::from(inner.size()) - 1;
                }
            });
            size > 2 * u64::from(MAX_COMPOSED.max(expr.size()))
        })
    }

    fn input(&self, at: usize) -> AffineExpr {
        match (at as u32).checked_sub(self.map.dims) {
            Some(symbol) => AffineExpr::symbol(symbol),
            None => AffineExpr::dim(at as u32),
        }
    }

    fn without_inputs(&self, is_stale: impl Fn(usize) -> bool) -> Self {
        let mut inputs = Inputs::default();
        let results =
            self.rewritten(
                |at, value, is_symbol| {
                    if is_stale(at) { 0.into() } else { inputs.push(value, is_symbol) }
                },
            );
        inputs.finish(results)
    }

    /// A sum that puts all parts of a split index together again becomes that index.
    fn undo_delinearize(&self, split: OpRef<'_>, at: usize) -> Option<Self> {
        if split.operands().len() != 1 || split.results().last() != self.operands.get(at) {
            return None;
        }
        let position = |part: &ValueId| self.operands.iter().rposition(|value| value == part);
        let parts: Vec<usize> = split.results().iter().map(position).collect::<Option<_>>()?;
        let (mut terms, mut stride) = (Vec::new(), 1_i64);
        let mut sizes = split.ints("static_basis").iter().rev();
        for &part in parts.iter().rev() {
            terms.push(self.input(part) * stride);
            stride = stride.checked_mul(*sizes.next().unwrap_or(&1))?;
        }
        let mut inputs = Inputs::default();
        let results = inputs.append(self);
        let is_symbol = parts.iter().any(|&part| part >= self.map.dims as usize);
        let whole = inputs.push(split.operand(0), is_symbol);
        let shorten =
            |expr: &AffineExpr| expr.replace(&mut |sum| replace_terms(sum, &terms, &whole));
        let shortened: Vec<AffineExpr> = results.iter().map(shorten).collect();
        let wide = (shortened != results).then(|| inputs.finish(shortened))?;
        let used = wide.map.used_inputs();
        Some(wide.without_inputs(|at| !used[at] && split.results().contains(&wide.operands[at])))
    }

    /// Makes an op with this map and these operands, and one index result.
    pub fn build(&self, rw: &mut Rewriter<'_>, name: &str) -> ValueId {
        self.builder(rw, name).value()
    }

    fn builder<'r, 'a>(
        &self,
        rw: &'r mut Rewriter<'a>,
        name: &str,
    ) -> ir::rewrite::OpBuilder<'r, 'a> {
        let op = rw.create(name).attr("map", Attr::affine_map(self.map.clone()));
        op.operands(&self.operands).result(Type::index())
    }
}

fn is_too_large(new: &AffineExpr, old: &AffineExpr) -> bool {
    new.size() > MAX_COMPOSED.max(old.size()) || !new.is_within_limits()
}

/// `sum` with `whole` in place of `terms`, if it has them all.
fn replace_terms(sum: &AffineExpr, terms: &[AffineExpr], whole: &AffineExpr) -> Option<AffineExpr> {
    sum.as_binary(AffineOp::Add)?;
    let (mut addends, mut rest) = (Vec::new(), sum);
    while let Some((lhs, rhs)) = rest.as_binary(AffineOp::Add) {
        addends.push(rhs);
        rest = lhs;
    }
    addends.push(rest);
    for term in terms {
        addends.remove(addends.iter().position(|&addend| addend == term)?);
    }
    Some(addends.into_iter().rev().fold(whole.clone(), |sum, addend| sum + addend))
}

/// The one result of `map`: a constant, an existing value, or a new `affine.apply` in composed form.
pub fn apply(rw: &mut Rewriter<'_>, map: AffineMap, operands: &[ValueId]) -> ValueId {
    Applied::new(map, operands).composed(rw).builder(rw, "affine.apply").folded()
}

/// The least result of `map`, as for [`apply`].
pub fn min(rw: &mut Rewriter<'_>, map: AffineMap, operands: &[ValueId]) -> ValueId {
    extreme(rw, "affine.min", &Applied::new(map, operands))
}

/// The greatest result of `map`, as for [`apply`].
pub fn max(rw: &mut Rewriter<'_>, map: AffineMap, operands: &[ValueId]) -> ValueId {
    extreme(rw, "affine.max", &Applied::new(map, operands))
}

fn extreme(rw: &mut Rewriter<'_>, name: &str, all: &Applied) -> ValueId {
    let mut inputs = Inputs::default();
    let compose = |expr: &AffineExpr| inputs.append(&all.with_results([expr.clone()]).composed(rw));
    let results = all.map.results.iter().flat_map(compose).collect();
    inputs.finish(results).canonical(rw).builder(rw, name).folded()
}
