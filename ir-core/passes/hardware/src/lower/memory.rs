//! Memories, and the loads and stores outside pipelines.

use super::Style;
use super::calls::Reference;
use super::function::{Lowering, refusal, width};
use super::netlist::{CellId, GroupId, Guard, Netlist, Statement, Wire};
use dialects_hardware::calyx::port_names;
use ir::pass::PassResult;
use ir::{ApInt, Attr, Attrs, OpRef, Type, ValueId};

/// The most dimensions that Calyx's memories have.
const RANK: usize = 4;
/// The most elements of a constant global. Each is stored by a group of its own.
const TABLE_ELEMENTS: usize = 4096;

#[derive(Clone)]
pub(super) struct Shape {
    sizes: Vec<i64>,
    width: u32,
}

/// The wires of a memory: a `seq_mem`, or ports to one outside that is read within the cycle.
#[derive(Clone)]
pub(super) struct Memory {
    pub cell: Option<CellId>,
    addresses: Vec<Wire>,
    pub read_data: Wire,
    write_data: Wire,
    write_enable: Wire,
    done: Wire,
}

fn tagged(id: usize, tag: &str, dimension: Option<usize>) -> Attrs {
    let mut entries = Attrs::new().with("id", Attr::i32(id as i32)).with("tag", Attr::string(tag));
    entries.extend(dimension.map(|dimension| ("addr_idx", Attr::i32(dimension as i32))));
    Attrs::new().with("mem", Attr::dict(entries))
}

impl Shape {
    pub fn of(op: OpRef<'_>, ty: &Type) -> PassResult<Shape> {
        let Some(sizes) = ty.shape().filter(|sizes| sizes.iter().all(|&size| size > 0)) else {
            return Err(refusal(
                op,
                &format!("'{ty}' has no fixed size"),
                "give each dimension a positive constant size",
            ));
        };
        if sizes.len() > RANK {
            return Err(refusal(
                op,
                &format!("'{ty}' has more than {RANK} dimensions"),
                "flatten the memref",
            ));
        }
        let sizes = if sizes.is_empty() { vec![1] } else { sizes.to_vec() };
        Ok(Shape { sizes, width: width(op, ty.element_or_self())? })
    }

    fn address_bits(&self) -> Vec<u32> {
        self.sizes
            .iter()
            .map(|&size| (u64::BITS - (size as u64 - 1).leading_zeros()).max(1))
            .collect()
    }

    /// A `seq_mem`. One that is not `external` is a reference to a memory of the invoker.
    pub fn add_cell(&self, net: &mut Netlist, name: &str, is_external: bool) -> CellId {
        let bits = self.address_bits();
        let port_width = |index: usize, port: &str| match bits.get(index) {
            Some(&bits) => bits,
            None if port.ends_with("_data") => self.width,
            None => 1,
        };
        let names = port_names("seq_mem", bits.len()).enumerate();
        let ports =
            names.map(|(index, (name, _))| (name.clone(), port_width(index, &name))).collect();
        let mut attrs = Attrs::new()
            .with("width", Attr::i64(self.width.into()))
            .with("sizes", Attr::array(self.sizes.iter().map(|&size| Attr::i64(size)).collect()))
            .with(
                "addrSizes",
                Attr::array(bits.iter().map(|&bits| Attr::i64(bits.into())).collect()),
            );
        attrs.extend(is_external.then(|| ("external", Attr::bool(true))));
        net.add_cell("calyx.seq_mem", name, ports, attrs)
    }

    /// The `read_data` and `done` of the memory argument number `id`.
    pub fn add_inputs(&self, net: &mut Netlist, id: usize) -> [Wire; 2] {
        [("read_data", self.width), ("done", 1)].map(|(tag, width)| {
            net.add_port(&format!("ext_mem{id}_{tag}"), width, true, tagged(id, tag, None))
        })
    }

    pub fn add_outputs(
        &self,
        net: &mut Netlist,
        id: usize,
        [read_data, done]: [Wire; 2],
    ) -> Memory {
        let mut port = |tag: &str, dimension: Option<usize>, width: u32| {
            let name = format!(
                "ext_mem{id}_{tag}{}",
                dimension.map_or_else(String::new, |it| it.to_string())
            );
            net.add_port(&name, width, false, tagged(id, tag, dimension))
        };
        let write_data = port("write_data", None, self.width);
        let bits = self.address_bits().into_iter().enumerate();
        let addresses = bits.map(|(dimension, bits)| port("addr", Some(dimension), bits)).collect();
        Memory {
            cell: None,
            addresses,
            read_data,
            write_data,
            write_enable: port("write_en", None, 1),
            done,
        }
    }
}

impl Memory {
    pub fn of_cell(net: &Netlist, cell: CellId) -> Memory {
        let rank =
            net.cells[cell].ports.iter().take_while(|port| port.0.starts_with("addr")).count();
        Memory {
            cell: Some(cell),
            addresses: (0..rank).map(|index| Wire::Cell(cell, index)).collect(),
            read_data: net.port(cell, "read_data"),
            write_data: net.port(cell, "write_data"),
            write_enable: net.port(cell, "write_en"),
            done: net.port(cell, "done"),
        }
    }

    /// The cycles from an address to its data.
    pub fn read_latency(&self) -> i64 {
        i64::from(self.cell.is_some())
    }

    /// Has the group write `data`, or else read, while the guard holds.
    pub fn access(
        &self,
        net: &mut Netlist,
        group: GroupId,
        guard: Guard,
        indices: &[Wire],
        data: Option<Wire>,
    ) {
        for (dimension, &address) in self.addresses.iter().enumerate() {
            let index = indices.get(dimension).copied().unwrap_or_else(|| net.bit(false));
            net.assign(group, address, guard, index);
        }
        let content_enable = self.cell.map(|cell| net.port(cell, "content_en"));
        let signals = match data {
            Some(data) => {
                net.assign(group, self.write_data, guard, data);
                [(Some(self.write_enable), true), (content_enable, true)]
            }
            None => [(content_enable, true), (content_enable.and(Some(self.write_enable)), false)],
        };
        for (port, value) in signals.into_iter().filter_map(|(port, value)| Some((port?, value))) {
            let bit = net.bit(value);
            net.assign(group, port, guard, bit);
        }
    }
}

impl Lowering<'_> {
    pub fn memory(&self, user: OpRef<'_>, value: ValueId) -> PassResult<Memory> {
        let missing = || {
            refusal(
                user,
                "its memref is no argument, allocation or global",
                "use the memref directly",
            )
        };
        self.memories.get(&value).cloned().ok_or_else(missing)
    }

    /// A memory that the invoker supplies, as the argument of that number or as one of its own.
    pub fn borrow_memory(&mut self, shape: Shape, argument: Option<usize>) -> CellId {
        let name = self.net.numbered("arg_mem");
        self.refer(shape, &name, argument)
    }

    fn refer(&mut self, shape: Shape, name: &str, argument: Option<usize>) -> CellId {
        let cell = shape.add_cell(&mut self.net, name, self.is_entry);
        self.references.push(Reference {
            name: self.net.cells[cell].name.clone(),
            shape,
            argument,
        });
        cell
    }

    /// A memory for the component's own use. Calyx lets only the entry point hold it.
    pub fn local_memory(&mut self, shape: Shape) -> CellId {
        let name = self.net.numbered("mem");
        self.refer(shape, &name, None)
    }

    /// A wrapped function's allocations are named like its memory arguments, and follow them.
    pub fn borrow_allocations(&mut self, function: OpRef<'_>) -> PassResult {
        for op in self.body.pre_order(function.id).into_iter().map(|op| self.body.op(op)) {
            if op.is("memref.alloc") || op.is("memref.alloca") {
                let cell = self.borrow_memory(Shape::of(op, op.result_type(0))?, None);
                self.memories.insert(op.result(0), Memory::of_cell(&self.net, cell));
            }
        }
        Ok(())
    }

    pub fn allocate(&mut self, op: OpRef<'_>) -> PassResult {
        if !self.memories.contains_key(&op.result(0)) {
            let cell = self.local_memory(Shape::of(op, op.result_type(0))?);
            self.memories.insert(op.result(0), Memory::of_cell(&self.net, cell));
        }
        Ok(())
    }

    /// A constant global is a memory of the function's own, which is filled where it is named.
    pub fn global(&mut self, op: OpRef<'_>, control: &mut Vec<Statement>) -> PassResult {
        let global = self.module.resolve(op, "name").map(|global| self.body.op(global));
        let constant = global.filter(|global| global.attr("constant").is_some());
        let Some(elements) = constant.and_then(|global| global.attr("initial_value")?.as_dense())
        else {
            return Err(refusal(
                op,
                "the global is not a constant with known elements",
                "pass the memory as an argument",
            ));
        };
        if elements.len() > TABLE_ELEMENTS {
            let cause = format!("the global has more than {TABLE_ELEMENTS} elements");
            return Err(refusal(op, &cause, "pass the memory as an argument"));
        }
        self.allocate(op)?;
        let (memory, shape) = (self.memory(op, op.result(0))?, Shape::of(op, op.result_type(0))?);
        self.budget.charge(16 * elements.len() as u64)?;
        for position in 0..elements.len() {
            let (mut rest, mut indices) = (position as i64, Vec::new());
            for (size, bits) in shape.sizes.iter().zip(shape.address_bits()).rev() {
                indices.insert(0, self.net.constant(ApInt::from_i64(bits, rest % size)));
                rest /= size;
            }
            let data = elements
                .number(position)
                .map(|it| self.integer(op, &it, shape.width))
                .transpose()?;
            let group = self.net.numbered_group("fill");
            memory.access(&mut self.net, group, Guard::Always, &indices, data);
            self.net.groups[group].done.push(memory.done);
            control.push(self.net.enable(group));
        }
        Ok(())
    }

    pub fn load(&mut self, op: OpRef<'_>, control: &mut Vec<Statement>) -> PassResult {
        let (memory, group) = (self.memory(op, op.operand(0))?, self.op_group());
        let indices = self.wires(op, &op.operands()[1..])?;
        memory.access(&mut self.net, group, Guard::Always, &indices, None);
        // A `seq_mem` goes on showing what it read until it is used again.
        if self.module.style == Style::Scf && self.body.only_use(op.operand(0)).is_some() {
            self.net.groups[group].done.push(memory.done);
            self.values.insert(op.result(0), memory.read_data);
            self.unreadable.insert(memory.read_data);
        } else {
            let register = self.result_register(op)?;
            self.net.write(group, register, memory.read_data, memory.cell.map(|_| memory.done));
            self.net.wait(group, register);
        }
        control.push(self.net.enable(group));
        Ok(())
    }

    pub fn store(&mut self, op: OpRef<'_>, control: &mut Vec<Statement>) -> PassResult {
        let (memory, group) = (self.memory(op, op.operand(1))?, self.op_group());
        let (data, indices) = (self.wire(op, op.operand(0))?, self.wires(op, &op.operands()[2..])?);
        memory.access(&mut self.net, group, Guard::Always, &indices, Some(data));
        self.net.groups[group].done.push(memory.done);
        control.push(self.net.enable(group));
        Ok(())
    }
}
