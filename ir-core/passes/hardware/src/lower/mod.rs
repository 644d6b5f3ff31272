//! `lower-scf-to-calyx` and `lower-loopschedule-to-calyx`: each function becomes a component.
//!
//! A function is designed by a [`Lowering`] of its own, which reads the IR and gives a netlist. All that one
//! function learns of another is its [`Interface`].

mod arithmetic;
mod branches;
mod calls;
mod emit;
mod float;
mod function;
mod loops;
mod memory;
mod netlist;
mod pipeline;

use calls::Interface;
use function::{Design, Lowering};
use ir::attr::Location;
use ir::pass::{Failure, PassContext, PassInfo, PassOption, PassResult};
use ir::{Attr, Body, FxHashMap, FxHashSet, Name, OpId, OpRef, Trait};

/// The two passes accept the same ops, and differ in the conventions of their CIRCT namesakes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Memories are passed by reference, and counted loops become `repeat`.
    Scf,
    /// Memories are reached through ports.
    LoopSchedule,
}

/// What all functions of a module may read.
struct Module {
    style: Style,
    symbols: FxHashMap<Name, OpId>,
    top: Option<OpId>,
    /// The top function's memories belong to a new `main` that invokes it.
    is_wrapped: bool,
    interfaces: FxHashMap<OpId, Interface>,
}

const TOP: &str = "top-level-function";
const METADATA: &str = "cider-source-location-metadata";

pub(crate) fn infos() -> [PassInfo; 2] {
    let scf =
        PassInfo::new("lower-scf-to-calyx", "Lowers each function to a Calyx component.", |cx| {
            run(cx, Style::Scf)
        });
    let pipelined = PassInfo::new(
        "lower-loopschedule-to-calyx",
        "Lowers each function to a Calyx component that reaches its memory arguments through ports.",
        |cx| run(cx, Style::LoopSchedule),
    );
    let aliases = &["lower-static-logic-to-calyx", "lower-staticlogic-to-calyx"];
    [scf, pipelined.aliases(aliases)].map(|pass| {
        pass.on("builtin.module")
            .whole_module()
            .option(PassOption::text(
                TOP,
                "",
                "The entry point. By default, the only function that none calls.",
            ))
            .option(PassOption::flag(
                METADATA,
                false,
                "Lists the source location of each enable, for the Cider debugger.",
            ))
    })
}

fn name(op: OpRef<'_>) -> &str {
    op.symbol_name().unwrap_or_default()
}

fn is_replaced(op: OpRef<'_>) -> bool {
    op.is("func.func") || op.is("memref.global")
}

impl Module {
    /// An op in `top` that stays, and names a symbol that does not.
    fn stranded_user(&self, top: OpRef<'_>) -> Option<OpId> {
        let mut found = None;
        top.body.walk_while(top.id, &mut |op| {
            let mut named = op.attrs().iter().filter_map(|(name, _)| self.resolve(op, name));
            if !is_replaced(op)
                && !op.has(Trait::Unknown)
                && named.any(|it| is_replaced(op.body.op(it)))
            {
                found.get_or_insert(op.id);
            }
            !is_replaced(op) && !op.has(Trait::SymbolTable)
        });
        found
    }

    /// The op that an attribute of `op` names.
    fn resolve(&self, op: OpRef<'_>, attr: &str) -> Option<OpId> {
        self.symbols.get(op.attr(attr)?.as_flat_symbol()?).copied()
    }

    /// Each call in a function, with the function that it calls if that has a body.
    fn calls(&self, body: &Body, function: OpId) -> Vec<(OpId, OpId)> {
        let calls = body.pre_order(function).into_iter().filter(|&op| body.op(op).is("func.call"));
        let calls = calls.filter_map(|call| Some((call, self.resolve(body.op(call), "callee")?)));
        calls.filter(|&(_, callee)| body.op(callee).entry_block(0).is_some()).collect()
    }

    fn choose_top(
        &self,
        body: &Body,
        root: OpId,
        functions: &[OpId],
        wanted: &str,
    ) -> PassResult<Option<OpId>> {
        let module = body.op(root);
        if !wanted.is_empty() {
            let top = functions.iter().copied().find(|&function| name(body.op(function)) == wanted);
            if top.is_some() || body.is_excerpt {
                return Ok(top);
            }
            return Err(module
                .plain_error(format!("Top level function '{wanted}' not found in module."))
                .into());
        }
        let calls = functions.iter().flat_map(|&function| self.calls(body, function));
        let called: FxHashSet<OpId> = calls.map(|call| call.1).collect();
        let mut roots = functions.iter().copied().filter(|function| !called.contains(function));
        match (roots.next(), roots.next()) {
            (top, None) => Ok(top),
            _ => {
                let message = "Module contains multiple functions, but no top level function was set. \
                               Please see --top-level-function";
                Err(module
                    .plain_error(message)
                    .help(format!("name one with the option {TOP}=NAME"))
                    .into())
            }
        }
    }

    /// Callees before their callers. In a cycle, some call finds its callee not yet designed.
    fn callees_first(&self, body: &Body, functions: &[OpId]) -> Vec<OpId> {
        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        let mut stack: Vec<(OpId, bool)> = functions.iter().rev().map(|&it| (it, false)).collect();
        while let Some((function, is_expanded)) = stack.pop() {
            if is_expanded {
                order.push(function);
            } else if seen.insert(function) {
                stack.push((function, true));
                stack.extend(self.calls(body, function).into_iter().map(|call| (call.1, false)));
            }
        }
        order
    }

    /// A function called `main` makes way for the wrapper.
    fn component_name(&self, function: OpRef<'_>) -> Name {
        if !self.is_wrapped || name(function) != "main" {
            return name(function).into();
        }
        let mut names = (1..).map(|number| Name::from(format!("main_{number}")));
        names.find(|name| !self.symbols.contains_key(name)).unwrap_or_default()
    }
}

/// Designs every function that can be, and reports on each of the others.
fn design_all(
    cx: &mut PassContext<'_>,
    module: &mut Module,
    functions: &[OpId],
) -> PassResult<Vec<(OpId, Design)>> {
    let (mut designs, mut errors, mut failed) = (Vec::new(), Vec::new(), FxHashSet::default());
    for function in module.callees_first(&cx.rw, functions) {
        if module.calls(&cx.rw, function).iter().any(|call| failed.contains(&call.1)) {
            failed.insert(function);
            continue;
        }
        match Lowering::design(cx.rw.op(function), module, &mut cx.budget) {
            Ok((design, interface)) => {
                module.interfaces.insert(function, interface);
                designs.push((function, design));
            }
            Err(Failure::Error(error)) => {
                failed.insert(function);
                errors.push(error);
            }
            Err(other) => return Err(other),
        }
    }
    let Some(last) = errors.pop() else { return Ok(designs) };
    errors.into_iter().for_each(|error| cx.report(error));
    Err(last.into())
}

fn run(cx: &mut PassContext<'_>, style: Style) -> PassResult {
    let root = cx.root;
    let ops: Vec<OpId> = cx.rw.children(root).collect();
    let is_defined = |op: OpRef<'_>| op.is("func.func") && op.entry_block(0).is_some();
    let functions: Vec<OpId> = ops.iter().copied().filter(|&op| is_defined(cx.rw.op(op))).collect();
    if functions.is_empty() {
        return Ok(());
    }
    functions.iter().try_for_each(|&function| crate::fold(cx, function))?;
    let symbols =
        ops.iter().filter_map(|&op| Some((cx.rw.op(op).symbol_name()?.into(), op))).collect();
    let mut module =
        Module { style, symbols, top: None, is_wrapped: false, interfaces: FxHashMap::default() };
    if let Some(user) = ops.iter().find_map(|&op| module.stranded_user(cx.rw.op(op))) {
        let condition = "functions and globals are used only inside functions";
        return Err(Failure::precondition(cx.rw.op(user), condition));
    }
    module.top = module.choose_top(&cx.rw, root, &functions, cx.options.text(TOP))?;
    module.is_wrapped =
        style == Style::Scf && module.top.is_some_and(|top| calls::takes_memories(cx.rw.op(top)));

    for (function, design) in design_all(cx, &mut module, &functions)? {
        design.warnings.into_iter().for_each(|warning| cx.report(Box::new(warning)));
        let name = module.component_name(cx.rw.op(function));
        let is_top = module.top == Some(function);
        let wrapper =
            (is_top && module.is_wrapped).then(|| calls::wrapper(cx.rw.op(function), &module));
        let wrapper = wrapper.map(|net| emit::component(cx, function, "main", &net)).transpose()?;
        let component = emit::component(cx, function, &name, &design.net)?;
        if is_top {
            cx.rw.set_attr(wrapper.unwrap_or(component), "toplevel", Attr::unit());
            cx.rw.set_attr(
                root,
                "calyx.entrypoint",
                Attr::string(if wrapper.is_some() { "main" } else { &name }),
            );
        }
    }
    for op in ops {
        if is_replaced(cx.rw.op(op)) {
            cx.rw.erase_op(op);
        }
    }
    if cx.options.flag(METADATA) {
        list_locations(cx);
    }
    Ok(())
}

fn list_locations(cx: &mut PassContext<'_>) {
    let mut locations = Vec::new();
    for op in cx.rw.pre_order(cx.root) {
        if cx.rw.op(op).is("calyx.enable") {
            let origin = cx.rw.op(op).origin();
            let written = || {
                Attr::location(
                    cx.source.map_or(Location::Unknown, |source| source.locate(origin.span)),
                )
            };
            locations
                .push(Attr::string(&origin.location.clone().unwrap_or_else(written).to_string()));
            cx.rw.set_attr(op, "pos", Attr::i64(locations.len() as i64 - 1));
        }
    }
    cx.rw.set_attr(cx.root, "calyx.metadata", Attr::array(locations));
}
