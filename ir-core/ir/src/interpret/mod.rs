//! Runs functions. This loop knows no dialect: each op's meaning is its [`Eval`] interface.

mod inputs;
mod memory;
mod validate;
mod value;
mod view;

pub use memory::{Fill, Memory};
pub use validate::{Counterexample, Validation, ValidationOptions, validate};
pub use value::Value;
pub use view::View;

use crate::{Attr, BlockId, Body, Budget, Diagnostic, OpId, OpRef, RegionId, Spent, Trait};
use crate::{DYNAMIC, Type, ValueId};
use inputs::Outside;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Calls and regions that may be active at once.
const MAX_DEPTH: u32 = 10_000;

/// What an op does when it runs.
#[derive(Clone, Copy)]
pub struct Eval(pub for<'a> fn(&mut Machine<'a>, OpRef<'a>) -> Run<Flow>);

/// Where control goes after an op.
pub enum Flow {
    Next,
    /// To a block of the same region, with its arguments.
    Jump(BlockId, Vec<Value>),
    /// Out of the region, with these values.
    Exit(Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopKind {
    /// The program has undefined behaviour.
    Undefined,
    /// The program ended itself, as with a failed assertion.
    Aborted,
    /// The program uses something that cannot be interpreted.
    Unsupported,
    /// A limit on steps, memory or depth was reached.
    Limit,
    Cancelled,
}

/// Why a run ended without results.
#[derive(Clone, Debug)]
pub struct Stop {
    pub kind: StopKind,
    /// Stands on the op at fault.
    pub diagnostic: Box<Diagnostic>,
    is_placed: bool,
}

pub type Run<T = ()> = Result<T, Stop>;

impl Stop {
    fn new(kind: StopKind, message: String) -> Stop {
        Stop { kind, diagnostic: Diagnostic::error(Default::default(), message), is_placed: false }
    }

    pub fn undefined(what: impl std::fmt::Display) -> Stop {
        Stop::new(StopKind::Undefined, format!("has undefined behaviour: {what}"))
    }

    pub fn aborted(why: impl std::fmt::Display) -> Stop {
        Stop::new(StopKind::Aborted, format!("failed: {why}"))
    }

    pub fn unsupported(why: impl std::fmt::Display) -> Stop {
        Stop::new(StopKind::Unsupported, format!("cannot be interpreted: {why}"))
    }

    pub fn limit(which: impl std::fmt::Display) -> Stop {
        Stop::new(StopKind::Limit, format!("exceeds the interpreter's limit {which}"))
    }

    /// Blames `op`, unless an op inside it has been blamed.
    #[cold]
    pub fn at(self, op: OpRef<'_>) -> Stop {
        if self.is_placed {
            return self;
        }
        Stop { kind: self.kind, diagnostic: op.error(&self.diagnostic.message), is_placed: true }
    }
}

/// The state of one run.
pub struct Machine<'a> {
    pub memory: Memory,
    frame: FxHashMap<ValueId, Value>,
    budget: Budget,
    depth: u32,
    symbols: FxHashMap<OpId, FxHashMap<&'a str, OpRef<'a>>>,
    /// Stands in for functions and ops whose meaning is not known; without it they stop the run.
    outside: Option<Outside>,
}

impl<'a> Machine<'a> {
    /// Each op that runs costs one step of `budget`, and each element that it handles another.
    pub fn new(budget: Budget) -> Machine<'a> {
        Machine {
            memory: Memory::default(),
            frame: FxHashMap::default(),
            budget,
            depth: 0,
            symbols: FxHashMap::default(),
            outside: None,
        }
    }

    /// Runs a function, whose body is its first region.
    pub fn call(&mut self, function: OpRef<'a>, arguments: Vec<Value>) -> Run<Vec<Value>> {
        let caller = std::mem::take(&mut self.frame);
        let results = self.in_allocation_scope(|machine| machine.region(function, 0, arguments));
        self.frame = caller;
        results.map_err(|stop| stop.at(function))
    }

    /// Runs the function that `op` calls by the symbol `callee`.
    pub fn call_symbol(
        &mut self,
        op: OpRef<'a>,
        callee: &Attr,
        arguments: Vec<Value>,
    ) -> Run<Vec<Value>> {
        match self.symbol(op, callee).filter(|function| function.entry_block(0).is_some()) {
            Some(function) => self.call(function, arguments),
            None => self.call_outside(&callee.to_string(), &arguments, &op.result_types()),
        }
    }

    fn call_outside(
        &mut self,
        name: &str,
        arguments: &[Value],
        results: &[Type],
    ) -> Run<Vec<Value>> {
        let unknown = || Stop::unsupported(format!("{name} has no definition here"));
        let outside = self.outside.as_mut().ok_or_else(unknown)?;
        let (values, steps) = outside.call(&mut self.memory, name, arguments, results)?;
        self.charge(steps)?;
        Ok(values)
    }

    /// The op that `reference` names, seen from `from`.
    pub fn symbol(&mut self, from: OpRef<'a>, reference: &Attr) -> Option<OpRef<'a>> {
        let table = from.ancestors().find(|op| op.has(Trait::SymbolTable))?;
        reference.as_symbol()?.iter().try_fold(table, |table, name| {
            let symbols = self.symbols.entry(table.id).or_insert_with(|| {
                let children = table.body.children(table.id).map(|id| table.body.op(id));
                children.filter_map(|op| Some((op.symbol_name()?, op))).collect()
            });
            symbols.get(name.as_str()).copied()
        })
    }

    /// What memory that is defined elsewhere holds, if this run may make that up.
    pub fn outside_contents(&self, name: &str) -> Option<Fill> {
        self.outside.as_ref().map(|outside| outside.contents(name))
    }

    /// Whether a result that an op may compute in several ways should count as poison, which
    /// any value refines. Validation sets this for the run before a pass.
    pub fn leaves_choices_open(&self) -> bool {
        self.outside.as_ref().is_some_and(|outside| outside.is_reference)
    }

    /// Marks a point where lowerings may differ, so that validation gives up the trial.
    pub fn choose(&self, why: &str) -> Run {
        if self.leaves_choices_open() { Err(Stop::undefined(why)) } else { Ok(()) }
    }

    /// Runs `body`, then frees the stack buffers that it made.
    pub fn in_allocation_scope<T>(&mut self, body: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let mark = self.memory.stack_mark();
        let outcome = body(self);
        self.memory.unwind_stack(mark);
        outcome
    }

    /// Runs region number `index` of `op`, and gives what its terminator passes out.
    pub fn region(
        &mut self,
        op: OpRef<'a>,
        index: usize,
        arguments: Vec<Value>,
    ) -> Run<Vec<Value>> {
        if self.depth >= MAX_DEPTH {
            return Err(Stop::limit(format!("of {MAX_DEPTH} nested calls and regions")));
        }
        let region = op.regions().get(index).ok_or_else(|| Stop::unsupported("it has no body"))?;
        self.depth += 1;
        let results = self.blocks(op.body, *region, arguments);
        self.depth -= 1;
        results
    }

    /// Runs a region without arguments, and makes what it passes out the results of `op`.
    pub fn enter(&mut self, op: OpRef<'a>, region: usize) -> Run<Flow> {
        let results = self.region(op, region, Vec::new())?;
        self.define(op, results)
    }

    /// Visits the points of a box in row-major order, each in an allocation scope of its own.
    pub fn for_each_point(
        &mut self,
        starts: &[i64],
        ends: &[i64],
        steps: &[i64],
        mut visit: impl FnMut(&mut Self, Vec<Value>) -> Run,
    ) -> Run {
        let mut point = starts.to_vec();
        let mut has_point = starts.iter().zip(ends).all(|(start, end)| start < end);
        if let Some(step) = steps.iter().find(|step| **step <= 0) {
            let why = format!("the step {step} is not positive");
            return if has_point { Err(Stop::undefined(why)) } else { self.choose(&why) };
        }
        while has_point {
            let arguments = point.iter().copied().map(Value::index).collect();
            self.in_allocation_scope(|machine| visit(machine, arguments))?;
            has_point = false;
            for (((at, start), end), step) in
                point.iter_mut().zip(starts).zip(ends).zip(steps).rev()
            {
                let next = at.checked_add(*step);
                if next.is_none() {
                    self.choose("the loop's counter overflows")?;
                }
                let next = next.filter(|next| next < end);
                (*at, has_point) = (next.unwrap_or(*start), next.is_some());
                if has_point {
                    break;
                }
            }
        }
        Ok(())
    }

    /// All elements of a memref, in row-major order.
    pub fn read(&mut self, view: &View) -> Run<Vec<Value>> {
        self.charge(view.element_count() as u64)?;
        self.memory.contents(view)
    }

    /// Stores elements in row-major order, and goes on to the next op.
    pub fn write(&mut self, view: &View, elements: Vec<Value>) -> Run<Flow> {
        self.charge(elements.len() as u64)?;
        for (position, element) in (0..).zip(elements) {
            self.memory.store(view, &view.indices_of(position), element)?;
        }
        Ok(Flow::Next)
    }

    fn blocks(
        &mut self,
        body: &'a Body,
        region: RegionId,
        mut arguments: Vec<Value>,
    ) -> Run<Vec<Value>> {
        let Some(mut block) = body.entry_block(region) else { return Ok(Vec::new()) };
        loop {
            self.charge(1)?;
            self.frame.extend(body.arguments(block).iter().copied().zip(arguments));
            match self.block(body, block)? {
                Flow::Jump(next, values) => (block, arguments) = (next, values),
                Flow::Exit(values) => return Ok(values),
                Flow::Next => return Ok(Vec::new()),
            }
        }
    }

    fn block(&mut self, body: &'a Body, block: BlockId) -> Run<Flow> {
        for id in body.ops(block) {
            let op = body.op(id);
            match self.step(op).map_err(|stop| stop.at(op))? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn step(&mut self, op: OpRef<'a>) -> Run<Flow> {
        self.charge(1)?;
        if let Some(Eval(eval)) = op.interface() {
            return eval(self, op);
        }
        let is_like_a_call = op.has(Trait::Unknown)
            && !op.is_unparsed()
            && op.regions().is_empty()
            && op.block().and_then(|block| op.body.last_op(block)) != Some(op.id);
        if !is_like_a_call || self.outside.is_none() {
            return Err(Stop::unsupported("its meaning is not known to the interpreter"));
        }
        let arguments = self.values(op.operands())?;
        let results =
            self.call_outside(&format!("'{}'", op.name()), &arguments, &op.result_types())?;
        self.define(op, results)
    }

    pub fn charge(&mut self, steps: u64) -> Run {
        self.budget.charge(steps).map_err(|spent| match spent {
            Spent::Steps => Stop::limit("on steps; a loop may be endless"),
            Spent::Cancelled => Stop::new(StopKind::Cancelled, "was cancelled".into()),
        })
    }

    pub fn get(&self, value: ValueId) -> Run<&Value> {
        self.frame.get(&value).ok_or_else(|| Stop::unsupported("an operand has no value yet"))
    }

    pub fn values(&self, values: &[ValueId]) -> Run<Vec<Value>> {
        values.iter().map(|&value| self.get(value).cloned()).collect()
    }

    /// An integer that decides control flow or an address, so that poison is undefined behaviour.
    pub fn int(&self, value: ValueId) -> Run<i64> {
        self.get(value)?.int()?.to_i64().ok_or_else(|| Stop::unsupported("an integer is too wide"))
    }

    pub fn ints(&self, values: &[ValueId]) -> Run<Vec<i64>> {
        values.iter().map(|&value| self.int(value)).collect()
    }

    /// `stated`, with each [`DYNAMIC`] replaced by the next of `values`.
    pub fn mixed_ints(&self, stated: &[i64], values: &[ValueId]) -> Run<Vec<i64>> {
        let mut values = values.iter();
        let resolve = |&number: &i64| match (number == DYNAMIC).then(|| values.next()).flatten() {
            Some(&value) => self.int(value),
            None => Ok(number),
        };
        stated.iter().map(resolve).collect()
    }

    /// Gives `op` its results, and goes on to the next op.
    pub fn define(&mut self, op: OpRef<'_>, results: impl IntoIterator<Item = Value>) -> Run<Flow> {
        self.frame.extend(op.results().iter().copied().zip(results));
        Ok(Flow::Next)
    }

    /// The meaning of a terminator that passes its operands out of the region.
    pub fn exit(&mut self, op: OpRef<'_>) -> Run<Flow> {
        self.values(op.operands()).map(Flow::Exit)
    }

    pub fn jump(&mut self, op: OpRef<'_>, successor: usize) -> Run<Flow> {
        let arguments = self.values(op.successor_operands(successor).unwrap_or(&[]))?;
        Ok(Flow::Jump(op.successors()[successor], arguments))
    }

    /// Defines each result of `op` lane by lane. `lane` gets the result's number and the operands'
    /// elements; a scalar operand stands in every lane.
    pub fn lanewise(
        &mut self,
        op: OpRef<'_>,
        lane: impl Fn(usize, &[Value]) -> Run<Value>,
    ) -> Run<Flow> {
        let operands: SmallVec<[Value; 3]> =
            op.operands().iter().map(|&value| self.get(value).cloned()).collect::<Run<_>>()?;
        let count = operands.iter().filter_map(|value| Some(value.lanes()?.len())).min();
        self.charge(count.unwrap_or(0) as u64)?;
        for (number, &result) in op.results().iter().enumerate() {
            let words = value::words(op.body.ty(result).element_or_self())?;
            self.charge((words * words - 1) * count.unwrap_or(1) as u64)?;
            let at = |index: usize| {
                let element =
                    |value: &Value| value.lanes().map_or(value, |all| &all[index]).clone();
                lane(number, &operands.iter().map(element).collect::<SmallVec<[Value; 3]>>())
            };
            let value = match count {
                Some(count) => Value::Lanes((0..count).map(at).collect::<Run<_>>()?),
                None => lane(number, &operands)?,
            };
            self.frame.insert(result, value);
        }
        Ok(Flow::Next)
    }
}
