//! What dialects share of functions and control flow. An op provides one of the structs here with
//! [`crate::spec::OpBinding::interface`].

mod forwarding;
mod function;
mod region_branch;

pub use forwarding::simplify_forwarded_values;
pub use function::{parse_function_body, print_function_body, verify_function};
pub use region_branch::{Edge, Edges, RegionBranch, verify_region_branch};

use crate::{Attr, Checked, OpRef, ValueId, require};

/// An op whose regions may run many times.
pub struct LoopLike {
    pub induction_variables: for<'a> fn(OpRef<'a>) -> &'a [ValueId],
    /// How often the body runs, if that is always the same.
    pub trip_count: fn(OpRef<'_>) -> Option<u64>,
}

/// A branch whose operands choose among its successors.
pub struct ConditionalBranch {
    /// The successor that is taken, given the operands that are constant.
    pub taken: fn(OpRef<'_>, &[Option<Attr>]) -> Option<usize>,
}

/// Checks that the values that a loop carries agree in number and type at each stage.
pub fn verify_carried(
    op: OpRef<'_>,
    inits: &[ValueId],
    arguments: &[ValueId],
    yielded: Option<&[ValueId]>,
    results: Option<&[ValueId]>,
) -> Checked {
    let count = arguments.len();
    require!(
        op,
        inits.len() == count,
        "different number of inits and region iter_args: {} != {count}",
        inits.len()
    );
    let yielded = yielded.filter(|yielded| !yielded.is_empty());
    if let Some(found) = yielded.map(<[_]>::len) {
        require!(
            op,
            found == count,
            "different number of region iter_args and yielded values: {count} != {found}"
        );
    }
    if let Some(found) = results.map(<[_]>::len) {
        require!(
            op,
            found == count,
            "different number of loop results and region iter_args: {found} != {count}"
        );
    }
    let same = |index: usize, (first, a): (&str, &[ValueId]), (second, b): (&str, &[ValueId])| {
        let (a, b) = (op.body.ty(a[index]), op.body.ty(b[index]));
        require!(
            op,
            !differ(a, b),
            "{index}-th {first} and {index}-th {second} have different type: '{a}' != '{b}'"
        );
        Checked::Ok(())
    };
    let arguments = ("region iter_arg", arguments);
    for index in 0..count {
        same(index, ("init", inits), arguments)?;
        yielded.map_or(Ok(()), |yielded| same(index, arguments, ("yielded value", yielded)))?;
    }
    let Some(results) = results else { return Ok(()) };
    (0..count).try_for_each(|index| same(index, arguments, ("loop result", results)))
}

/// Checks the `branch_weights` of any op with successors.
pub fn verify_weights(op: OpRef<'_>) -> Checked {
    let (weights, successors) = (op.ints("branch_weights"), op.successors().len());
    let fault = match weights.len() {
        0 => return Ok(()),
        count if count != successors => {
            format!(
                "expects number of branch weights to match number of successors: {count} vs {successors}"
            )
        }
        _ if weights.iter().all(|&weight| weight == 0) => {
            "branch weights cannot all be zero".into()
        }
        _ => return Ok(()),
    };
    Err(op.plain_error(fault))
}

/// Whether two types are certainly not the same.
pub fn differ(first: &crate::Type, second: &crate::Type) -> bool {
    first != second && !first.is_unknown() && !second.is_unknown()
}
