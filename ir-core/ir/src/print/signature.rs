//! Function signatures.

use super::Printer;
use crate::{Attr, Attrs, OpRef, Type};

/// Entry `index` of an array of dictionaries.
fn dictionary(array: Option<&Attr>, index: usize) -> Option<&Attrs> {
    array?.as_array()?.get(index)?.as_dict().filter(|entries| !entries.is_empty())
}

impl Printer<'_> {
    /// `(%a: i32 {attributes}, ...) -> (i32 {attributes})`, with the op's `arg_attrs` and `res_attrs`.
    /// The arguments are named if `named_by` is a region of the op that has a block.
    pub fn signature(
        &mut self,
        op: OpRef<'_>,
        named_by: Option<usize>,
        (inputs, is_variadic, results): (&[Type], bool, &[Type]),
    ) {
        let arguments = named_by.map_or(&[][..], |region| op.region_arguments(region));
        self.write("(");
        self.list(inputs.iter().enumerate(), |printer, (index, ty)| {
            let attrs = dictionary(op.attr("arg_attrs"), index);
            match arguments.get(index) {
                Some(&argument) => printer.argument(argument, true, attrs),
                None => printer.type_with_attrs(ty, attrs),
            }
        });
        if is_variadic {
            self.write(if inputs.is_empty() { "..." } else { ", ..." });
        }
        self.write(")");
        let result_attrs = op.attr("res_attrs");
        if (0..results.len()).all(|index| dictionary(result_attrs, index).is_none()) {
            return self.optional_arrow_types(results);
        }
        self.write(" -> (");
        self.list(results.iter().enumerate(), |printer, (index, ty)| {
            printer.type_with_attrs(ty, dictionary(result_attrs, index));
        });
        self.write(")");
    }

    fn type_with_attrs(&mut self, ty: &Type, attrs: Option<&Attrs>) {
        self.ty(ty);
        if let Some(attrs) = attrs {
            self.attr_dict(attrs, &[]);
        }
    }
}
