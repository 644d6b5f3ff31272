//! Writes a finished netlist as a `calyx.component`.

use super::netlist::{Assignment, Condition, Guard, Invocation, Netlist, Statement, Wire};
use dialects_hardware::calyx::component_attrs;
use dialects_scalar::scf::block_of;
use ir::pass::{PassContext, PassResult};
use ir::{Attr, Attrs, BlockId, FxHashSet, OpId, Origin, Type, ValueId};

struct Emitter<'e, 'a> {
    cx: &'e mut PassContext<'a>,
    net: &'e Netlist,
    arguments: Vec<ValueId>,
    cells: Vec<Option<OpId>>,
    always: Option<ValueId>,
}

/// Builds the component just before `function`.
pub(super) fn component(
    cx: &mut PassContext<'_>,
    function: OpId,
    name: &str,
    net: &Netlist,
) -> PassResult<OpId> {
    let types: Vec<Type> = net.ports.iter().map(|port| port.ty.clone()).collect();
    cx.rw.at(function);
    let origin = cx.rw.origin.clone();
    let component = cx
        .rw
        .create("calyx.component")
        .attrs(component_attrs(name, &net.ports))
        .block_region(&types)
        .build();
    let (block, arguments) =
        (block_of(cx.rw.op(component), 0), cx.rw.op(component).region_arguments(0).to_vec());
    let mut emitter =
        Emitter { cx, net, arguments, cells: vec![None; net.cells.len()], always: None };
    emitter.cells(block);
    let wires = emitter.container(block, "calyx.wires", &origin, Attrs::new());
    emitter.wires(wires);
    let control = emitter.container(block, "calyx.control", &origin, Attrs::new());
    emitter.sequence(control, &net.control, &origin)?;
    Ok(component)
}

impl Emitter<'_, '_> {
    fn cells(&mut self, block: BlockId) {
        let net = self.net;
        let groups = net.groups.iter().filter(|group| group.is_used);
        let read: FxHashSet<Wire> =
            groups.flat_map(|group| &group.assignments).map(|it| it.from).collect();
        let has_invokes = net.cells.iter().any(|cell| cell.op == "calyx.instance");
        let rw = &mut self.cx.rw;
        rw.at_end(block);
        for &id in net.order.iter().flatten() {
            let (cell, mut attrs) = (&net.cells[id], net.cells[id].attrs.clone());
            let is_true = attrs.get("value") == Some(&Attr::bool(true));
            if cell.op != "hw.constant" {
                attrs.set("sym_name", Attr::string(&cell.name));
            } else if !has_invokes && !read.contains(&Wire::Cell(id, 0)) {
                continue;
            }
            rw.origin = cell.origin.clone();
            let op = rw
                .create(&cell.op)
                .attrs(attrs)
                .results(cell.ports.iter().map(|port| Type::int(port.1)))
                .build();
            self.cells[id] = Some(op);
            if is_true {
                self.always = Some(rw.op(op).result(0));
            }
        }
    }

    fn value(&self, wire: Wire) -> ValueId {
        match wire {
            Wire::Own(index) => self.arguments[index],
            Wire::Cell(cell, index) => {
                self.cx.rw.op(self.cells[cell].expect("cells that are read are made")).result(index)
            }
        }
    }

    fn always(&self) -> ValueId {
        self.always.expect("a group that has a guard also drives some port to true")
    }

    /// An op with one empty block, at the end of `block`.
    fn container(&mut self, block: BlockId, name: &str, origin: &Origin, attrs: Attrs) -> BlockId {
        let rw = &mut self.cx.rw;
        rw.at_end(block);
        rw.origin = origin.clone();
        let op = rw.create(name).attrs(attrs).block_region(&[]).build();
        block_of(rw.op(op), 0)
    }

    fn assignment(&mut self, assignment: &Assignment) {
        let guard = match assignment.guard {
            Guard::Always => None,
            Guard::When(wire) => Some(self.value(wire)),
            Guard::Unless(wire) => {
                let operands = [self.value(wire), self.always()];
                Some(self.cx.rw.create("comb.xor").operands(operands).result(Type::i1()).value())
            }
        };
        let operands = [self.value(assignment.to), self.value(assignment.from)];
        self.cx.rw.create("calyx.assign").operands(operands).operands(guard).build();
    }

    fn wires(&mut self, wires: BlockId) {
        let net = self.net;
        self.cx.rw.at_end(wires);
        net.continuous.iter().rev().for_each(|assignment| self.assignment(assignment));
        for group in net.groups.iter().filter(|group| group.is_used) {
            let op = if group.done.is_empty() { "calyx.comb_group" } else { "calyx.group" };
            let block = self.container(
                wires,
                op,
                &group.origin,
                Attrs::new().with("sym_name", Attr::string(&group.name)),
            );
            self.cx.rw.at_end(block);
            group.assignments.iter().for_each(|assignment| self.assignment(assignment));
            let mut done: Vec<ValueId> =
                group.done.iter().rev().map(|&wire| self.value(wire)).collect();
            if done.len() > 1 {
                let all = self.cx.rw.create("comb.and").operands(&done).result(Type::i1()).value();
                done = vec![self.always(), all];
            }
            if !done.is_empty() {
                self.cx.rw.create("calyx.group_done").operands(done).build();
            }
        }
    }

    fn sequence(
        &mut self,
        block: BlockId,
        statements: &[Statement],
        origin: &Origin,
    ) -> PassResult {
        let list = self.container(block, "calyx.seq", origin, Attrs::new());
        statements.iter().try_for_each(|statement| self.statement(list, statement, origin))
    }

    fn conditional(
        &mut self,
        name: &str,
        condition: Condition,
        bodies: &[&[Statement]],
        origin: &Origin,
    ) -> PassResult {
        let group = condition.group.map(|group| Attr::symbol(&self.net.groups[group].name));
        let port = self.value(condition.port);
        let mut builder = self.cx.rw.create(name).operand(port).optional_attr("groupName", group);
        for body in bodies {
            builder =
                if body.is_empty() { builder.empty_region() } else { builder.block_region(&[]) };
        }
        let op = builder.build();
        for (region, body) in bodies.iter().enumerate().filter(|it| !it.1.is_empty()) {
            self.sequence(block_of(self.cx.rw.op(op), region), body, origin)?;
        }
        Ok(())
    }

    fn invoke(&mut self, invocation: &Invocation) {
        let cells = &self.net.cells;
        let reference = |(name, cell): &(ir::Name, usize)| {
            Attr::dict(Attrs::new().with(name.clone(), Attr::symbol(&cells[*cell].name)))
        };
        let (ports, inputs): (Vec<Wire>, Vec<Wire>) = invocation.inputs.iter().copied().unzip();
        let name = |&wire: &Wire| match wire {
            Wire::Own(index) => Attr::string(&format!("%{}", self.net.ports[index].name)),
            Wire::Cell(cell, index) => {
                Attr::string(&format!("%{}.{}", cells[cell].name, cells[cell].ports[index].0))
            }
        };
        let attrs = Attrs::new()
            .with("callee", Attr::symbol(&cells[invocation.instance].name))
            .with("portNames", Attr::array(ports.iter().map(name).collect()))
            .with("inputNames", Attr::array(inputs.iter().map(name).collect()));
        let operands: Vec<ValueId> =
            ports.iter().chain(&inputs).map(|&wire| self.value(wire)).collect();
        // An empty list is left out, because CIRCT cannot read the `[]` that it prints for one.
        let references: Vec<Attr> = invocation.references.iter().map(reference).collect();
        let references = (!references.is_empty()).then(|| Attr::array(references));
        self.cx
            .rw
            .create("calyx.invoke")
            .operands(operands)
            .attrs(attrs)
            .optional_attr("refCellsMap", references)
            .build();
    }

    fn statement(&mut self, block: BlockId, statement: &Statement, origin: &Origin) -> PassResult {
        // Code after a branch that does not join again is written out once for each way to it.
        self.cx.charge(16)?;
        self.cx.rw.at_end(block);
        self.cx.rw.origin = origin.clone();
        match statement {
            Statement::Enable(group) => {
                let group = &self.net.groups[*group];
                self.cx.rw.origin = group.origin.clone();
                self.cx
                    .rw
                    .create("calyx.enable")
                    .attr("groupName", Attr::symbol(&group.name))
                    .build();
            }
            Statement::Invoke(invocation) => self.invoke(invocation),
            Statement::Par(arms) => {
                let list = self.container(block, "calyx.par", origin, Attrs::new());
                for arm in arms.iter() {
                    match &arm[..] {
                        [only @ Statement::Enable(_)] => self.statement(list, only, origin)?,
                        _ => self.sequence(list, arm, origin)?,
                    }
                }
            }
            Statement::If(condition, then, otherwise) => {
                self.conditional("calyx.if", *condition, &[then, otherwise], origin)?
            }
            Statement::While(condition, body) => {
                self.conditional("calyx.while", *condition, &[body], origin)?
            }
            Statement::Repeat(count, body) => {
                let inner = self.container(
                    block,
                    "calyx.repeat",
                    origin,
                    Attrs::new().with("count", Attr::i32(*count)),
                );
                self.sequence(inner, body, origin)?;
            }
        }
        Ok(())
    }
}
