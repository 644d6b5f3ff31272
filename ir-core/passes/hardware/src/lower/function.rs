//! The state of one function's lowering, its signature, and the walk over its ops.

use super::calls::{Interface, Reference};
use super::memory::{Memory, Shape};
use super::netlist::{Assignment, CellId, Condition, GroupId, Guard, Netlist, Statement, Wire};
use super::{Module, Style};
use crate::operators::{self, Kind};
use ir::pass::{Failure, PassResult};
use ir::{
    Attr, Attrs, BlockId, Body, Budget, Diagnostic, FxHashMap, FxHashSet, OpId, OpRef, Type,
    ValueId,
};

pub(super) struct Design {
    pub net: Netlist,
    pub warnings: Vec<Diagnostic>,
}

/// The registers and groups that a loop or branch is given before the ops are walked.
#[derive(Clone, Default)]
pub(super) struct Reserved {
    pub name: String,
    pub registers: Vec<CellId>,
    pub groups: Vec<GroupId>,
}

pub(super) struct Lowering<'a> {
    pub body: &'a Body,
    pub module: &'a Module,
    pub budget: &'a mut Budget,
    pub net: Netlist,
    pub values: FxHashMap<ValueId, Wire>,
    pub memories: FxHashMap<ValueId, Memory>,
    /// The memories that whoever invokes the component must supply.
    pub references: Vec<Reference>,
    /// Whether the component is the entry point, and so the owner of all memories.
    pub is_entry: bool,
    pub reserved: FxHashMap<OpId, Reserved>,
    pub block_registers: FxHashMap<BlockId, Vec<CellId>>,
    /// The instance of each callee, with the memories that were made for it.
    pub instances: FxHashMap<OpId, (CellId, Vec<Option<CellId>>)>,
    /// Wires that CIRCT does not let a combinational group read, directly or through logic.
    pub unreadable: FxHashSet<Wire>,
    /// What the groups of ops are named after, such as `bb0`.
    pub label: String,
    pub depth: usize,
    pub warnings: Vec<Diagnostic>,
}

/// Statements inside one another. Each takes two of the levels that the parser allows.
const NESTING: usize = ir::limits::NESTING as usize / 2 - 8;

pub(super) fn width(op: OpRef<'_>, ty: &Type) -> PassResult<u32> {
    operators::bit_width(ty).ok_or_else(|| {
        let help = match ty {
            _ if ty.is_memref() => {
                "use the memref directly: hardware cannot choose, carry or return a memory"
            }
            _ if ty.is_tensor() => "bufferize tensors to memrefs first",
            _ if ty.is_vector() => "split vectors into scalars first",
            _ => "use integers, floats or index, or memrefs of them",
        };
        op.error(format!("cannot be lowered to Calyx: the type '{ty}' has no bit width"))
            .help(help)
            .into()
    })
}

pub(super) fn refusal(op: OpRef<'_>, cause: &str, help: &str) -> Failure {
    op.error(format!("cannot be lowered to Calyx: {cause}")).help(help).into()
}

pub(super) fn unsupported(op: OpRef<'_>) -> Failure {
    let help = match op.dialect_name() {
        "affine" => "run lower-affine or convert-affine-to-loopschedule first",
        "linalg" => "run convert-linalg-to-affine-loops first",
        "memref" => "load from and store to whole memrefs, not views of them",
        "cf" | "scf" => "use scf.if, scf.for, scf.while, cf.br or cf.cond_br",
        _ => "express it with the basic integer and float ops of arith",
    };
    refusal(op, "no hardware is known for this op", help)
}

fn port_name(function: OpRef<'_>, list: &str, index: usize, fallback: String) -> String {
    let given =
        || function.attr(list)?.as_array()?.get(index)?.as_dict()?.get("calyx.port_name")?.as_str();
    given().map_or(fallback, str::to_owned)
}

/// A port that is named after its role.
pub(super) fn add_signal(net: &mut Netlist, role: &str) {
    net.add_port(role, 1, role != "done", Attrs::new().with(role, Attr::unit()));
}

impl<'a> Lowering<'a> {
    pub fn design(
        function: OpRef<'a>,
        module: &'a Module,
        budget: &'a mut Budget,
    ) -> PassResult<(Design, Interface)> {
        let is_top = module.top == Some(function.id);
        let mut this = Lowering {
            body: function.body,
            module,
            budget,
            net: Netlist::new(function.origin().clone()),
            values: FxHashMap::default(),
            memories: FxHashMap::default(),
            references: Vec::new(),
            is_entry: is_top && !module.is_wrapped,
            reserved: FxHashMap::default(),
            block_registers: FxHashMap::default(),
            instances: FxHashMap::default(),
            unreadable: FxHashSet::default(),
            label: String::new(),
            depth: 0,
            warnings: Vec::new(),
        };
        let (inputs, outputs) = this.signature(function)?;
        if is_top && module.is_wrapped {
            this.borrow_allocations(function)?;
        }
        this.reserve_blocks(function)?;
        let mut results = Vec::new();
        for (index, &to) in outputs.iter().enumerate() {
            results.push(this.net.register(&format!("ret_arg{index}"), this.net.width(to)));
            this.net.continuous.push(Assignment {
                to,
                from: this.net.out(results[index]),
                guard: Guard::Always,
            });
        }
        this.reserve_statements(function)?;
        let control = this.region(function, &results)?;
        this.net.origin = function.origin().clone();
        this.net.control = this.never_empty(control);
        this.net.finish(this.budget)?;
        let interface = Interface {
            name: module.component_name(function),
            ports: this.net.ports.clone(),
            inputs,
            outputs,
            references: this.references,
        };
        Ok((Design { net: this.net, warnings: this.warnings }, interface))
    }

    /// Makes the ports, and gives those of the scalar arguments and of the results.
    fn signature(&mut self, function: OpRef<'a>) -> PassResult<(Vec<Wire>, Vec<Wire>)> {
        let (mut inputs, mut outputs, mut ported) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &argument) in function.region_arguments(0).iter().enumerate() {
            let ty = self.body.ty(argument);
            if !ty.is_memref() {
                let name = port_name(function, "arg_attrs", index, format!("in{index}"));
                let port = self.net.add_port(&name, width(function, ty)?, true, Attrs::new());
                self.values.insert(argument, port);
                inputs.push(port);
            } else if self.module.style == Style::Scf {
                let cell = self.borrow_memory(Shape::of(function, ty)?, Some(index));
                self.memories.insert(argument, Memory::of_cell(&self.net, cell));
            } else {
                let shape = Shape::of(function, ty)?;
                ported.push((argument, shape.add_inputs(&mut self.net, ported.len()), shape));
            }
        }
        ["clk", "reset", "go"].into_iter().for_each(|role| add_signal(&mut self.net, role));
        for (id, (argument, inputs, shape)) in ported.into_iter().enumerate() {
            self.memories.insert(argument, shape.add_outputs(&mut self.net, id, inputs));
        }
        let signature = function.type_attr("function_type").and_then(Type::as_function);
        for (index, ty) in signature.unwrap_or_default().1.iter().enumerate() {
            let name = port_name(function, "res_attrs", index, format!("out{index}"));
            outputs.push(self.net.add_port(&name, width(function, ty)?, false, Attrs::new()));
        }
        add_signal(&mut self.net, "done");
        Ok((inputs, outputs))
    }

    /// One register for each value, named `stem` and its position. Each then stands for its value.
    pub fn registers(
        &mut self,
        op: OpRef<'_>,
        stem: &str,
        values: &[ValueId],
    ) -> PassResult<Vec<CellId>> {
        let mut registers = Vec::new();
        for (index, &value) in values.iter().enumerate() {
            registers.push(
                self.net.register(&format!("{stem}{index}"), width(op, self.body.ty(value))?),
            );
            self.values.insert(value, self.net.out(registers[index]));
        }
        Ok(registers)
    }

    /// The wire that carries a value which `user` uses.
    pub fn wire(&self, user: OpRef<'_>, value: ValueId) -> PassResult<Wire> {
        width(user, self.body.ty(value))?;
        let missing =
            || refusal(user, "an operand has no value in hardware", "unroll parallel loops fully");
        self.values.get(&value).copied().ok_or_else(missing)
    }

    pub fn wires(&self, user: OpRef<'_>, values: &[ValueId]) -> PassResult<Vec<Wire>> {
        values.iter().map(|&value| self.wire(user, value)).collect()
    }

    /// Lets `aliases` stand for the same wires as `values`.
    pub fn alias(
        &mut self,
        user: OpRef<'_>,
        aliases: &[ValueId],
        values: &[ValueId],
    ) -> PassResult {
        let wires = self.wires(user, values)?;
        self.values.extend(aliases.iter().copied().zip(wires));
        Ok(())
    }

    /// The group for the op that is being lowered.
    pub fn op_group(&mut self) -> GroupId {
        self.net.numbered_group(&self.label)
    }

    /// Copies a wire to a new register, and gives the register's output.
    pub fn latch(&mut self, stem: &str, wire: Wire, control: &mut Vec<Statement>) -> Wire {
        let name = self.net.numbered(stem);
        let (register, group) = (
            self.net.register(&name, self.net.width(wire)),
            self.net.group(&format!("assign_{name}")),
        );
        control.extend(self.net.write_all(group, &[register], &[wire]));
        self.net.out(register)
    }

    /// Makes a wire fit for an `if` or `while`. What must run before each test is added to `control`.
    ///
    /// The group that computes a condition stays active during the bodies, and Calyx refuses two active
    /// drivers of one port. So a condition that shares logic with the bodies is kept in a register instead.
    pub fn condition(
        &mut self,
        port: Wire,
        bodies: [&[Statement]; 2],
        control: &mut Vec<Statement>,
    ) -> PassResult<Condition> {
        let needs_register = match self.net.feeder(port) {
            Some(group) => {
                self.unreadable.contains(&port)
                    || self.net.shares_logic(group, bodies, self.budget)?
            }
            None => self.net.cell_of(port).is_some_and(|cell| cell.op == "hw.constant"),
        };
        let port = if needs_register { self.latch("condition", port, control) } else { port };
        let group = self.net.feeder(port);
        group.into_iter().for_each(|group| self.net.groups[group].is_used = true);
        Ok(Condition { port, group })
    }

    /// Calyx has no empty body, so one that does nothing idles for a cycle.
    pub fn never_empty(&mut self, mut control: Vec<Statement>) -> Vec<Statement> {
        if control.is_empty() {
            let bit = self.net.bit(true);
            self.latch("idle", bit, &mut control);
        }
        control
    }

    /// Runs `lower` one level of statements deeper.
    pub fn nested<T>(
        &mut self,
        op: OpRef<'_>,
        lower: impl FnOnce(&mut Self) -> PassResult<T>,
    ) -> PassResult<T> {
        if self.depth >= NESTING {
            let cause = format!("its control is nested more than {NESTING} levels deep");
            return Err(refusal(op, &cause, "move inner parts into functions of their own"));
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    /// Lowers all ops of a block but the last, which it gives too.
    pub fn block(
        &mut self,
        block: BlockId,
        position: usize,
    ) -> PassResult<(Vec<Statement>, OpRef<'a>)> {
        let (body, mut control) = (self.body, Vec::new());
        let end = body.op(body.last_op(block).expect("verified blocks have terminators"));
        for op in body.ops(block).filter(|&op| op != end.id).map(|op| body.op(op)) {
            self.budget.charge(16)?;
            (self.label, self.net.origin) = (format!("bb{position}"), op.origin().clone());
            self.op(op, &mut control)?;
        }
        self.net.origin = end.origin().clone();
        Ok((control, end))
    }

    /// As [`Self::block`], for the only block of a region.
    pub fn inner(
        &mut self,
        op: OpRef<'a>,
        region: usize,
    ) -> PassResult<(Vec<Statement>, OpRef<'a>)> {
        self.nested(op, |this| this.block(dialects_scalar::scf::block_of(op, region), 0))
    }

    fn op(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult {
        match op.name() {
            "memref.alloc" | "memref.alloca" => return self.allocate(op),
            "memref.dealloc" => return Ok(()),
            "memref.get_global" => return self.global(op, control),
            "func.call" => return self.call(op, control),
            "scf.if" => return self.branch(op, control),
            "scf.execute_region" => return self.execute_region(op, control),
            "scf.parallel" => return self.parallel(op, control),
            "scf.for" => return self.counted_loop(op, control),
            "scf.while" => return self.while_loop(op, control),
            "loopschedule.pipeline" => return self.pipeline(op, control),
            _ => {}
        }
        match operators::kind(op) {
            Some(Kind::Load) => self.load(op, control),
            Some(Kind::Store) => self.store(op, control),
            Some(Kind::Multiply | Kind::Divide) => self.multicycle(op, control),
            Some(Kind::Combinational) => {
                let result = self.combinational(op, &self.wires(op, op.operands())?)?;
                self.values.insert(op.result(0), result);
                Ok(())
            }
            None => {
                if matches!(op.dialect_name(), "arith" | "math" | "tensor" | "vector" | "complex") {
                    op.result_types().iter().try_for_each(|ty| width(op, ty).map(drop))?;
                }
                if self.float(op, control)? { Ok(()) } else { Err(unsupported(op)) }
            }
        }
    }
}
