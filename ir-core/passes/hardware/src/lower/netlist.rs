//! A component while it is being designed: plain data that knows nothing of the function it comes from.

use dialects_hardware::calyx::{Port, port_names};
use ir::{ApInt, Attr, Attrs, Budget, FxHashMap, FxHashSet, Name, Origin, Spent, Type};
use std::collections::VecDeque;
use std::rc::Rc;

pub(super) type CellId = usize;
pub(super) type GroupId = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Wire {
    /// A port of the component itself.
    Own(usize),
    Cell(CellId, usize),
}

pub(super) struct Cell {
    /// The op, such as `calyx.register` or `hw.constant`.
    pub op: Name,
    pub name: Name,
    pub ports: Vec<(Name, u32)>,
    pub attrs: Attrs,
    pub origin: Origin,
    /// For a combinational cell, the group that feeds it. Each group that reads the cell gets a copy.
    pub feeder: Option<GroupId>,
}

#[derive(Clone, Copy)]
pub(super) enum Guard {
    Always,
    When(Wire),
    Unless(Wire),
}

#[derive(Clone, Copy)]
pub(super) struct Assignment {
    pub to: Wire,
    pub from: Wire,
    pub guard: Guard,
}

impl Assignment {
    /// The wires that it reads and that may come from logic.
    fn sources(&self) -> impl Iterator<Item = Wire> + use<> {
        let guard = if let Guard::When(wire) = self.guard { Some(wire) } else { None };
        guard.into_iter().chain([self.from])
    }
}

pub(super) struct Group {
    pub name: Name,
    pub assignments: Vec<Assignment>,
    /// It is done when all of these are true. A combinational group has none.
    pub done: Vec<Wire>,
    pub origin: Origin,
    /// Whether the control names it. No other group is emitted.
    pub is_used: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub port: Wire,
    pub group: Option<GroupId>,
}

pub(super) struct Invocation {
    pub instance: CellId,
    pub inputs: Vec<(Wire, Wire)>,
    pub references: Vec<(Name, CellId)>,
}

#[derive(Clone)]
pub(super) enum Statement {
    Enable(GroupId),
    Invoke(Rc<Invocation>),
    Par(Rc<[Vec<Statement>]>),
    If(Condition, Rc<[Statement]>, Rc<[Statement]>),
    While(Condition, Rc<[Statement]>),
    Repeat(i32, Rc<[Statement]>),
}

#[derive(Default)]
pub(super) struct Netlist {
    pub ports: Vec<Port>,
    pub cells: Vec<Cell>,
    pub groups: Vec<Group>,
    /// Assignments that are always active.
    pub continuous: Vec<Assignment>,
    pub control: Vec<Statement>,
    /// What new cells and groups are made for.
    pub origin: Origin,
    /// The cells as they will be written, newest first; a constant appears each time that it was asked for.
    /// The order is CIRCT's, so that `CHECK` lines which were written for it hold. `None` is the wires.
    pub order: VecDeque<Option<CellId>>,
    constants: FxHashMap<Attr, CellId>,
    counters: FxHashMap<Name, usize>,
    names: FxHashSet<Name>,
}

impl Netlist {
    pub fn new(origin: Origin) -> Netlist {
        Netlist { origin, order: [None].into(), ..Netlist::default() }
    }

    /// `prefix_0`, `prefix_1` and so on.
    pub fn numbered(&mut self, prefix: &str) -> String {
        let counter = self.counters.entry(prefix.into()).or_default();
        *counter += 1;
        format!("{prefix}_{}", *counter - 1)
    }

    fn unique(&mut self, wanted: &str) -> Name {
        let mut name = Name::from(wanted);
        while !self.names.insert(name.clone()) {
            name = self.numbered(&format!("{wanted}_copy")).into();
        }
        name
    }

    pub fn add_port(&mut self, name: &str, width: u32, is_input: bool, attrs: Attrs) -> Wire {
        let name = self.unique(name);
        self.ports.push(Port { name, ty: Type::int(width), is_input, attrs });
        Wire::Own(self.ports.len() - 1)
    }

    pub fn add_cell(
        &mut self,
        op: &str,
        name: &str,
        ports: Vec<(Name, u32)>,
        attrs: Attrs,
    ) -> CellId {
        let (name, origin) = (self.unique(name), self.origin.clone());
        self.cells.push(Cell { op: op.into(), name, ports, attrs, origin, feeder: None });
        self.order.push_front(Some(self.cells.len() - 1));
        self.cells.len() - 1
    }

    /// A cell of the library, given the widths of the data that goes in and that comes out.
    pub fn named_cell(&mut self, mnemonic: &str, name: &str, input: u32, output: u32) -> CellId {
        let width = |port: &str| match port {
            "in" | "left" | "right" | "tru" | "fal" => input,
            "roundingMode" => 3,
            "exceptionalFlags" => 5,
            _ if port.starts_with("out") => output,
            _ => 1,
        };
        let ports = port_names(mnemonic, 0).map(|(name, _)| (name.clone(), width(&name))).collect();
        self.add_cell(&format!("calyx.{mnemonic}"), name, ports, Attrs::new())
    }

    pub fn cell(&mut self, mnemonic: &str, input: u32, output: u32) -> CellId {
        let name = match mnemonic.strip_prefix("ieee754.") {
            Some(operation) => self.numbered(&format!("std_{operation}FN")),
            None => self.numbered(mnemonic),
        };
        self.named_cell(mnemonic, &name, input, output)
    }

    pub fn register(&mut self, stem: &str, width: u32) -> CellId {
        self.named_cell("register", &format!("{stem}_reg"), width, width)
    }

    /// The first port whose name starts with `name`.
    pub fn port(&self, cell: CellId, name: &str) -> Wire {
        let index = self.cells[cell].ports.iter().position(|port| port.0.starts_with(name));
        Wire::Cell(cell, index.expect("the library's cells have fixed ports"))
    }

    pub fn out(&self, cell: CellId) -> Wire {
        self.port(cell, "out")
    }

    pub fn width(&self, wire: Wire) -> u32 {
        match wire {
            Wire::Own(index) => self.ports[index].ty.bit_width().unwrap_or_default(),
            Wire::Cell(cell, index) => self.cells[cell].ports[index].1,
        }
    }

    pub fn cell_of(&self, wire: Wire) -> Option<&Cell> {
        match wire {
            Wire::Own(_) => None,
            Wire::Cell(cell, _) => Some(&self.cells[cell]),
        }
    }

    /// An integer of a signless type, or a float.
    pub fn literal(&mut self, value: Attr, width: u32) -> Wire {
        let cell = self.constants.get(&value).copied().unwrap_or_else(|| {
            let (op, stem) = if value.as_float().is_some() {
                ("calyx.constant", "cst")
            } else {
                ("hw.constant", "")
            };
            let (name, attrs) = (self.numbered(stem), Attrs::new().with("value", value.clone()));
            let cell = self.add_cell(op, &name, vec![("out".into(), width)], attrs);
            self.order.pop_front();
            cell
        });
        self.constants.insert(value, cell);
        self.order.push_front(Some(cell));
        Wire::Cell(cell, 0)
    }

    pub fn constant(&mut self, value: ApInt) -> Wire {
        let width = value.width();
        self.literal(Attr::ap_int(value, Type::int(width)), width)
    }

    pub fn bit(&mut self, value: bool) -> Wire {
        self.constant(ApInt::from_bool(value))
    }

    pub fn group(&mut self, name: &str) -> GroupId {
        let (name, origin) = (self.unique(name), self.origin.clone());
        self.groups.push(Group {
            name,
            origin,
            assignments: Vec::new(),
            done: Vec::new(),
            is_used: false,
        });
        self.groups.len() - 1
    }

    pub fn numbered_group(&mut self, prefix: &str) -> GroupId {
        let name = self.numbered(prefix);
        self.group(&name)
    }

    pub fn enable(&mut self, group: GroupId) -> Statement {
        self.groups[group].is_used = true;
        Statement::Enable(group)
    }

    pub fn assign(&mut self, group: GroupId, to: Wire, guard: Guard, from: Wire) {
        self.groups[group].assignments.push(Assignment { to, from, guard });
    }

    pub fn drive(&mut self, group: GroupId, cell: CellId, port: &str, from: Wire) {
        self.assign(group, self.port(cell, port), Guard::Always, from);
    }

    pub fn drive_bit(&mut self, group: GroupId, cell: CellId, port: &str, value: bool) {
        let bit = self.bit(value);
        self.drive(group, cell, port, bit);
    }

    /// Has the group write a register when `enable` is true, or else in every cycle.
    pub fn write(&mut self, group: GroupId, register: CellId, value: Wire, enable: Option<Wire>) {
        self.drive(group, register, "in", value);
        let enable = enable.unwrap_or_else(|| self.bit(true));
        self.drive(group, register, "write_en", enable);
    }

    /// Has the group wait for a cell's `done`.
    pub fn wait(&mut self, group: GroupId, cell: CellId) {
        let done = self.port(cell, "done");
        self.groups[group].done.push(done);
    }

    /// Has the group write all of the registers in one cycle. Without registers there is nothing to run.
    pub fn write_all(
        &mut self,
        group: GroupId,
        registers: &[CellId],
        values: &[Wire],
    ) -> Option<Statement> {
        for (&register, &value) in registers.iter().zip(values) {
            self.write(group, register, value, None);
            self.wait(group, register);
        }
        (!registers.is_empty()).then(|| self.enable(group))
    }

    /// The output of a new combinational cell. `inputs` feed its ports in order.
    pub fn logic(&mut self, mnemonic: &str, inputs: &[Wire], width: u32) -> Wire {
        let cell =
            self.cell(mnemonic, inputs.last().map_or(width, |&wire| self.width(wire)), width);
        let feeder = self.numbered_group("logic");
        self.cells[cell].feeder = Some(feeder);
        for (index, &input) in inputs.iter().enumerate() {
            self.assign(feeder, Wire::Cell(cell, index), Guard::Always, input);
        }
        self.out(cell)
    }

    pub fn feeder(&self, wire: Wire) -> Option<GroupId> {
        self.cell_of(wire)?.feeder
    }

    /// The groups themselves, and the feeders of all that they read.
    fn with_feeders(
        &self,
        mut waiting: Vec<GroupId>,
        budget: &mut Budget,
    ) -> Result<FxHashSet<GroupId>, Spent> {
        let mut found = FxHashSet::default();
        while let Some(group) = waiting.pop() {
            budget.charge(1)?;
            if found.insert(group) {
                let read = self.groups[group].assignments.iter().flat_map(Assignment::sources);
                waiting.extend(read.filter_map(|wire| self.feeder(wire)));
            }
        }
        Ok(found)
    }

    /// Whether some group in `bodies` feeds a cell that the combinational `group` feeds too.
    pub fn shares_logic(
        &self,
        group: GroupId,
        bodies: [&[Statement]; 2],
        budget: &mut Budget,
    ) -> Result<bool, Spent> {
        let (mut lists, mut groups) = (bodies.to_vec(), Vec::new());
        while let Some(list) = lists.pop() {
            budget.charge(1 + list.len() as u64)?;
            for statement in list {
                match statement {
                    Statement::Enable(group) => groups.push(*group),
                    Statement::Invoke(_) => {}
                    Statement::Par(arms) => lists.extend(arms.iter().map(Vec::as_slice)),
                    Statement::Repeat(_, body) => lists.push(body),
                    Statement::If(condition, then, otherwise) => {
                        groups.extend(condition.group);
                        lists.extend([&**then, &**otherwise]);
                    }
                    Statement::While(condition, body) => {
                        groups.extend(condition.group);
                        lists.push(body);
                    }
                }
            }
        }
        Ok(!self
            .with_feeders(vec![group], budget)?
            .is_disjoint(&self.with_feeders(groups, budget)?))
    }

    /// Completes the groups that the control uses.
    pub fn finish(&mut self, budget: &mut Budget) -> Result<(), Spent> {
        let used: Vec<GroupId> =
            (0..self.groups.len()).filter(|&it| self.groups[it].is_used).collect();
        let logic: Result<Vec<_>, Spent> =
            used.iter().map(|&group| self.logic_behind(group, budget)).collect();
        for (&group, logic) in used.iter().zip(logic?) {
            self.groups[group].assignments.extend(logic);
        }
        self.gather_constants();
        used.iter().rev().for_each(|&group| self.fit_addresses(group));
        self.gather_constants();
        let needs_true = |group: &Group| group.done.len() > 1 && group.is_used;
        if self.groups.iter().any(needs_true) {
            self.bit(true);
        }
        self.gather_constants();
        Ok(())
    }

    /// The assignments of all combinational cells that a group reads, depth first.
    fn logic_behind(&self, group: GroupId, budget: &mut Budget) -> Result<Vec<Assignment>, Spent> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut stack = vec![self.groups[group].assignments.iter()];
        while let Some(top) = stack.last_mut() {
            let Some(&assignment) = top.next() else {
                stack.pop();
                continue;
            };
            budget.charge(16)?;
            if stack.len() > 1 {
                found.push(assignment);
            }

            for feeder in assignment.sources().filter_map(|wire| self.feeder(wire)) {
                if seen.insert(feeder) {
                    stack.push(self.groups[feeder].assignments.iter());
                }
            }
        }
        Ok(found)
    }

    /// Puts a slice or a pad between an index and an address of another width.
    fn fit_addresses(&mut self, group: GroupId) {
        let mut adapters = Vec::new();
        self.origin = self.groups[group].origin.clone();
        for index in (0..self.groups[group].assignments.len()).rev() {
            let Assignment { to, from, .. } = self.groups[group].assignments[index];
            let (given, wanted) = (self.width(from), self.width(to));
            if given != wanted {
                let cell =
                    self.cell(if given > wanted { "std_slice" } else { "std_pad" }, given, wanted);
                adapters.push(Assignment { to: self.port(cell, "in"), from, guard: Guard::Always });
                self.groups[group].assignments[index].from = self.out(cell);
            }
        }
        self.groups[group].assignments.splice(..0, adapters.into_iter().rev());
    }

    /// Moves each constant that is not yet at the front to the front, as MLIR's folder does.
    fn gather_constants(&mut self) {
        let (mut seen, mut is_at_front) = (FxHashSet::default(), true);
        for entry in std::mem::take(&mut self.order) {
            let is_constant = entry.is_some_and(|cell| self.cells[cell].op.ends_with(".constant"));
            is_at_front &= is_constant;
            if is_constant && !seen.insert(entry) {
                continue;
            }
            if is_constant && !is_at_front {
                self.order.push_front(entry);
            } else {
                self.order.push_back(entry);
            }
        }
    }
}
