//! Prints a module whose ops lie in bodies of their own, so that they can be printed in parallel.

use super::{PrintOptions, Printer, names::Names};
use crate::{Body, OpId};

/// The top-level ops of one body, as they will stand in a module.
pub enum Member {
    Text(String),
    /// Their text needs aliases, whose names depend on the other members.
    Ir(Box<Body>),
}

impl Member {
    /// The ops must define no values. Generic form, which numbers values across the module, is not served.
    pub fn new(body: Body, options: &PrintOptions) -> Member {
        let mut printer = Printer::detached(options);
        printer.out.reserve(body.op_count() * super::BYTES_PER_OP / 2);
        printer.member_ops(&body);
        let (is_final, text) = (printer.aliases.is_unused(), printer.out);
        if is_final { Member::Text(text) } else { Member::Ir(Box::new(body)) }
    }
}

/// Prints the root of `shell`, an empty module, as if it held the members.
pub fn print_with_members(shell: &Body, members: &[Member], options: &PrintOptions) -> String {
    let mut printer = Printer::detached(options);
    printer.body = Some(shell);
    printer.op(shell.root());
    printer.out.truncate(printer.out.len() - "\n}".len());
    let length = |member: &Member| if let Member::Text(text) = member { text.len() } else { 0 };
    printer.out.reserve(members.iter().map(length).sum::<usize>() + super::BYTES_PER_OP);
    for member in members {
        match member {
            Member::Text(text) => printer.write(text),
            Member::Ir(body) => printer.member_ops(body),
        }
    }
    printer.write("\n}\n");
    printer.finish().text
}

impl<'a> Printer<'a> {
    fn member_ops(&mut self, body: &'a Body) {
        let ops: Vec<OpId> = body.top_level().collect();
        (self.body, self.names) = (Some(body), Names::of(body, &ops, self.options));
        self.indented(|printer| {
            for op in ops {
                printer.newline();
                printer.op(op);
            }
        });
    }
}
