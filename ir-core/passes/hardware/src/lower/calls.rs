//! Calls, and the `main` that owns the memories of a top function.

use super::function::{Lowering, add_signal, refusal};
use super::memory::Shape;
use super::netlist::{CellId, Invocation, Netlist, Statement, Wire};
use super::{Module, Style, name};
use dialects_hardware::calyx::Port;
use ir::pass::PassResult;
use ir::{Attr, Attrs, FxHashSet, Name, OpRef};

/// A memory that a component uses and its invoker holds.
pub(super) struct Reference {
    pub name: Name,
    pub shape: Shape,
    /// The argument that it stands for; `None` for one that the function allocates.
    pub argument: Option<usize>,
}

/// All that callers know of a component.
pub(super) struct Interface {
    pub name: Name,
    pub ports: Vec<Port>,
    /// The ports of the scalar arguments, and of the results.
    pub inputs: Vec<Wire>,
    pub outputs: Vec<Wire>,
    pub references: Vec<Reference>,
}

impl Interface {
    fn instantiate(&self, net: &mut Netlist, module: &Module) -> CellId {
        let ports = self
            .ports
            .iter()
            .map(|port| (port.name.clone(), port.ty.bit_width().unwrap_or_default()));
        let mut name = format!("{}_instance", self.name);
        while module.symbols.contains_key(name.as_str()) {
            name.push('_');
        }
        let attrs = Attrs::new().with("componentName", Attr::symbol(&self.name));
        net.add_cell("calyx.instance", &name, ports.collect(), attrs)
    }
}

/// A port of a component, as a port of an instance of it.
fn on(instance: CellId, port: Wire) -> Wire {
    let (Wire::Own(index) | Wire::Cell(_, index)) = port;
    Wire::Cell(instance, index)
}

pub(super) fn takes_memories(function: OpRef<'_>) -> bool {
    function.region_arguments(0).iter().any(|&argument| function.body.ty(argument).is_memref())
}

pub(super) fn wrapper(top: OpRef<'_>, module: &Module) -> Netlist {
    let (callee, mut net) = (&module.interfaces[&top.id], Netlist::new(top.origin().clone()));
    let instance = callee.instantiate(&mut net, module);
    let mut inputs = Vec::new();
    for (index, port) in callee.inputs.iter().map(|&port| on(instance, port)).enumerate() {
        inputs
            .push((port, net.add_port(&format!("in{index}"), net.width(port), true, Attrs::new())));
    }
    ["clk", "reset", "go", "done"].into_iter().for_each(|role| add_signal(&mut net, role));
    let own = |(index, it): (usize, &Reference)| {
        (it.name.clone(), it.shape.add_cell(&mut net, &format!("mem_{index}"), true))
    };
    let references = callee.references.iter().enumerate().map(own).collect();
    net.control = vec![Statement::Invoke(Invocation { instance, inputs, references }.into())];
    net
}

impl<'a> Lowering<'a> {
    pub fn call(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult {
        let module = self.module;
        let callee = module.resolve(op, "callee").map(|callee| self.body.op(callee));
        let Some(callee) = callee.filter(|callee| callee.entry_block(0).is_some()) else {
            return Err(refusal(
                op,
                "the callee has no body",
                "define the function in this module",
            ));
        };
        let Some(interface) = module.interfaces.get(&callee.id) else {
            return Err(refusal(
                op,
                &format!("@{} is recursive", name(callee)),
                "turn the recursion into a loop",
            ));
        };
        let (memories, scalars): (Vec<_>, Vec<_>) =
            op.operands().iter().partition(|&&it| self.body.ty(it).is_memref());
        let wires: PassResult<FxHashSet<Wire>> =
            memories.iter().map(|&it| Ok(self.memory(op, it)?.read_data)).collect();
        if wires?.len() < memories.len() {
            return Err(refusal(
                op,
                "it passes one memory as two arguments",
                "inline the call, or pass a copy",
            ));
        }
        if module.style == Style::LoopSchedule && !memories.is_empty() {
            return self.nested(op, |this| this.inline(op, callee, control));
        }
        if module.top == Some(callee.id) && !module.is_wrapped {
            return Err(refusal(
                op,
                "it calls the top-level function",
                "make a function that none calls the top",
            ));
        }
        if !self.instances.contains_key(&callee.id) {
            self.budget.charge(16 * interface.references.len() as u64)?;
            let instance = interface.instantiate(&mut self.net, module);
            let own =
                |it: &Reference| it.argument.is_none().then(|| self.local_memory(it.shape.clone()));
            let own = interface.references.iter().map(own).collect();
            self.instances.insert(callee.id, (instance, own));
        }
        let (instance, own) = self.instances[&callee.id].clone();
        let (mut inputs, mut references) = (Vec::new(), Vec::new());
        for (&port, wire) in interface.inputs.iter().zip(self.wires(op, &scalars)?) {
            // No group is active during an invoke, so nothing would feed combinational cells.
            let is_computed = self.net.feeder(wire).is_some();
            inputs.push((
                on(instance, port),
                if is_computed { self.latch("argument", wire, control) } else { wire },
            ));
        }
        for (reference, own) in interface.references.iter().zip(own) {
            let passed =
                reference.argument.map(|index| self.memory(op, op.operand(index))).transpose()?;
            references.extend(
                own.or(passed.and_then(|memory| memory.cell))
                    .map(|cell| (reference.name.clone(), cell)),
            );
        }
        control.push(self.invocation(interface, Invocation { instance, inputs, references }));

        // The next call of the same function changes the instance's outputs.
        let name = self.net.numbered("call");
        let registers = self.registers(op, &format!("{name}_res"), op.results())?;
        let outputs: Vec<Wire> = interface.outputs.iter().map(|&port| on(instance, port)).collect();
        let group = self.net.group(&format!("assign_{name}"));
        control.extend(self.net.write_all(group, &registers, &outputs));
        Ok(())
    }

    /// An invoke must connect something, so a callee that takes nothing is started by a group.
    fn invocation(&mut self, callee: &Interface, invocation: Invocation) -> Statement {
        if !invocation.inputs.is_empty() || !invocation.references.is_empty() {
            return Statement::Invoke(invocation.into());
        }
        let signal = |role: &str| {
            let index = callee.ports.iter().position(|port| port.attrs.contains(role));
            Wire::Cell(invocation.instance, index.unwrap_or_default())
        };
        let (group, always) = (self.net.numbered_group("start"), self.net.bit(true));
        self.net.assign(group, signal("go"), super::netlist::Guard::Always, always);
        self.net.groups[group].done.push(signal("done"));
        self.net.enable(group)
    }

    /// Ports expect a memory that answers within the cycle, which the caller's own memories do not.
    fn inline(
        &mut self,
        op: OpRef<'a>,
        callee: OpRef<'a>,
        control: &mut Vec<Statement>,
    ) -> PassResult {
        for (&argument, &operand) in callee.region_arguments(0).iter().zip(op.operands()) {
            if self.body.ty(operand).is_memref() {
                self.memories.insert(argument, self.memory(op, operand)?);
            } else {
                self.values.insert(argument, self.wire(op, operand)?);
            }
        }
        let name = self.net.numbered("call");
        let results = self.registers(op, &format!("{name}_res"), op.results())?;
        self.reserve_blocks(callee)?;
        self.reserve_statements(callee)?;
        control.extend(self.region(callee, &results)?);
        Ok(())
    }
}
