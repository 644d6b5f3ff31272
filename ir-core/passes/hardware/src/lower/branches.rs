//! Branches between blocks, `scf.if`, `scf.execute_region` and unrolled `scf.parallel`.

use super::function::{Lowering, Reserved, refusal, unsupported, width};
use super::netlist::{CellId, Statement, Wire};
use dialects_hardware::region_ops;
use ir::pass::PassResult;
use ir::{BlockId, Body, Diagnostic, FxHashMap, FxHashSet, OpRef, RegionId, Severity};

/// A lowered block. Blocks are numbered so that edges lead upward, and the exit has the last number.
struct Node<'a> {
    control: Vec<Statement>,
    end: OpRef<'a>,
    condition: Option<Wire>,
    /// Each successor, and what passes it its arguments.
    edges: Vec<(usize, Option<Statement>)>,
    /// The first block that all paths from here go through.
    join: usize,
}

/// The reachable blocks, each before its successors.
fn topological_order(body: &Body, region: RegionId) -> PassResult<Vec<BlockId>> {
    let (mut order, mut is_finished) = (Vec::new(), FxHashMap::default());
    let visit = |block: BlockId| (block, body.block_successors(block).iter().rev());
    let mut stack: Vec<_> = body.entry_block(region).map(visit).into_iter().collect();
    while let Some((block, successors)) = stack.last_mut() {
        let block = *block;
        is_finished.insert(block, false);
        match successors.next().map(|&next| (next, is_finished.get(&next))) {
            Some((next, None)) => stack.push(visit(next)),
            Some((_, Some(true))) => {}
            Some((_, Some(false))) => {
                let message = "CFG backedge detected. Loops must be raised to 'scf.while' or 'scf.for' operations.";
                let end = body.last_op(block).expect("a block with successors has a terminator");
                return Err(body.op(end).plain_error(message).into());
            }
            None => {
                is_finished.insert(block, true);
                order.push(block);
                stack.pop();
            }
        }
    }
    order.reverse();
    Ok(order)
}

impl<'a> Lowering<'a> {
    /// Makes the registers for the arguments of blocks that are branched to.
    pub fn reserve_blocks(&mut self, function: OpRef<'a>) -> PassResult {
        let body = self.body;
        for op in body.post_order(function.id).into_iter().map(|op| body.op(op)) {
            for (position, block) in
                op.regions().iter().flat_map(|&it| body.blocks(it).enumerate().skip(1))
            {
                let registers =
                    self.registers(op, &format!("bb{position}_arg"), body.arguments(block))?;
                self.block_registers.insert(block, registers);
            }
        }
        Ok(())
    }

    pub fn reserve_branch(&mut self, op: OpRef<'a>) -> PassResult<Reserved> {
        let mut reserved = Reserved::default();
        for &result in op.results() {
            let name = self.net.numbered("if_res");
            let register = self.net.register(&name, width(op, self.body.ty(result))?);
            self.values.insert(result, self.net.out(register));
            reserved.registers.push(register);
        }
        if !op.results().is_empty() {
            reserved.groups =
                ["then_br", "else_br"].map(|side| self.net.numbered_group(side)).into();
        }
        Ok(reserved)
    }

    /// Lowers the body of a function or an `scf.execute_region`, which leaves its results in `results`.
    pub fn region(&mut self, op: OpRef<'a>, results: &[CellId]) -> PassResult<Vec<Statement>> {
        let (body, order) = (self.body, topological_order(self.body, op.region(0))?);
        let numbers: FxHashMap<BlockId, usize> = order.iter().copied().zip(0..).collect();
        let positions: FxHashMap<BlockId, usize> = body.blocks(op.region(0)).zip(0..).collect();
        let (exit, mut nodes) = (order.len(), Vec::new());
        for block in order {
            let from = positions[&block];
            let (control, end) = self.block(block, from)?;
            let (mut edges, mut condition) = (Vec::new(), None);
            match end.name() {
                "func.return" | "scf.yield" => {
                    let group = match end.is("func.return") {
                        true => self.net.numbered_group("ret_assign"),
                        false => self.net.group(&format!("bb{from}_to_bb{}", positions.len())),
                    };
                    let values = self.wires(end, end.operands())?;
                    edges.push((exit, self.net.write_all(group, results, &values)));
                }
                "cf.br" => {}
                "cf.cond_br" => condition = Some(self.wire(end, end.operand(0))?),
                _ => return Err(unsupported(end)),
            }
            for (index, target) in end.successors().iter().enumerate() {
                let values = self.wires(end, end.successor_operands(index).unwrap_or_default())?;
                let group = self.net.group(&format!("bb{from}_to_bb{}", positions[target]));
                edges.push((
                    numbers[target],
                    self.net.write_all(group, &self.block_registers[target], &values),
                ));
            }
            nodes.push(Node { control, end, condition, edges, join: exit });
        }
        for at in (0..exit).rev() {
            let edges = &nodes[at].edges;
            let (mut low, mut high) = (edges[0].0, edges[edges.len() - 1].0);
            while low != high {
                self.budget.charge(1)?;
                (low, high) = (nodes[low.min(high)].join, low.max(high));
            }
            nodes[at].join = low;
        }
        self.path(&nodes, 0, exit)
    }

    /// All that runs from the start of block `at` until block `stop` is reached.
    fn path(
        &mut self,
        nodes: &[Node<'a>],
        mut at: usize,
        stop: usize,
    ) -> PassResult<Vec<Statement>> {
        let mut control = Vec::new();
        while at != stop {
            let node = &nodes[at];
            self.budget.charge(16 + node.control.len() as u64)?;
            control.extend(node.control.iter().cloned());
            match node.condition {
                None => control.extend(node.edges[0].1.clone()),
                Some(condition) => {
                    let mut arm = |(target, passing): &(usize, Option<Statement>)| -> PassResult<Vec<Statement>> {
                        let rest = self.nested(node.end, |this| this.path(nodes, *target, node.join))?;
                        Ok(passing.iter().cloned().chain(rest).collect())
                    };
                    let (then, otherwise) = (arm(&node.edges[0])?, arm(&node.edges[1])?);
                    self.choice(condition, [then, otherwise], &mut control)?;
                }
            }
            at = node.join;
        }
        Ok(control)
    }

    pub fn choice(
        &mut self,
        port: Wire,
        [then, otherwise]: [Vec<Statement>; 2],
        control: &mut Vec<Statement>,
    ) -> PassResult {
        let condition = self.condition(port, [&then, &otherwise], control)?;
        control.push(Statement::If(condition, self.never_empty(then).into(), otherwise.into()));
        Ok(())
    }

    pub fn branch(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult {
        let Reserved { registers, groups, .. } = self.reserved[&op.id].clone();

        let mut arms = [Vec::new(), Vec::new()];
        for region in (0..2).filter(|&region| op.entry_block(region).is_some()) {
            let (mut arm, end) = self.inner(op, region)?;
            let values = self.wires(end, end.operands())?;
            arm.extend(
                groups
                    .get(region)
                    .and_then(|&group| self.net.write_all(group, &registers, &values)),
            );
            arms[region] = arm;
        }
        self.choice(self.wire(op, op.operand(0))?, arms, control)
    }

    pub fn execute_region(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult {
        let blocks = self.body.blocks(op.region(0)).count();
        if blocks == 1 && op.region_terminator(0).is_some_and(|end| end.is("scf.yield")) {
            let (inner, end) = self.inner(op, 0)?;
            control.extend(inner);
            return self.alias(end, op.results(), end.operands());
        }
        let results = self.registers(op, &format!("bb{blocks}_arg"), op.results())?;
        control.extend(self.nested(op, |this| this.region(op, &results))?);
        Ok(())
    }

    /// CIRCT's unrolling leaves a loop of one iteration, with an `scf.execute_region` for each arm.
    pub fn parallel(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult {
        if op.attr("calyx.unroll").is_none() {
            let error =
                op.plain_error("AffineParallelUnroll must be run in order to lower scf.parallel");
            return Err(error
                .help("write the loop as an scf.for, or as an affine.for to have it pipelined")
                .into());
        }
        let (mut arms, mut used, mut is_shared) = (Vec::new(), FxHashSet::default(), false);
        for arm in region_ops(op, 0).filter(|it| !it.is("scf.reduce") || !it.operands().is_empty())
        {
            if !arm.is("scf.execute_region") {
                return Err(refusal(
                    arm,
                    "it is no arm of the unrolled loop around it",
                    "put it in an scf.execute_region",
                ));
            }
            let mut statements = Vec::new();
            self.nested(op, |this| this.execute_region(arm, &mut statements))?;
            arms.push(self.never_empty(statements));
            let mut own = FxHashSet::default();
            self.body.walk(arm.id, &mut |inner| {
                own.extend(
                    inner.operands().iter().filter_map(|it| Some(self.memories.get(it)?.read_data)),
                );
                let instance = self
                    .module
                    .resolve(inner, "callee")
                    .and_then(|callee| self.instances.get(&callee));
                own.extend(instance.map(|it| Wire::Cell(it.0, 0)));
            });
            own.into_iter().for_each(|resource| is_shared |= !used.insert(resource));
        }
        if is_shared {
            let warning = Diagnostic::new(
                Severity::Warning,
                op.span(),
                "the arms of this loop share a memory or a callee, which serves only one at a time",
            );
            self.warnings
                .push(*warning.help("give each arm its own bank, or make the loop an scf.for"));
        }
        control.extend((!arms.is_empty()).then(|| Statement::Par(arms.into())));
        Ok(())
    }
}
