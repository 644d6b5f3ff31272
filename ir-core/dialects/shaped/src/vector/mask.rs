//! The syntax and verifiers of the ops that make and apply masks.

use super::shape::{dims, rank, vector_of};
use super::{reduce, transfer};
use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::spec::Hooks;
use ir::{Checked, OpRef, OpState, Trait, Type, require};

const MASKABLE: [&str; 7] = [
    "vector.contract",
    "vector.gather",
    "vector.multi_reduction",
    "vector.outerproduct",
    "vector.reduction",
    "vector.transfer_read",
    "vector.transfer_write",
];

/// An op of any other dialect may be maskable through its C++.
const UNMASKABLE_DIALECTS: [&str; 12] = [
    "affine", "arith", "builtin", "complex", "func", "index", "math", "memref", "scf", "tensor",
    "ub", "vector",
];

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("constant_mask").verify(constant_mask);
    hooks.op("create_mask").verify(create_mask);
    hooks
        .op("mask")
        .parse(parse)
        .print(print)
        .fits_syntax(implies_passthru)
        .verify(verify)
        .verify_regions(verify_mask_type);
}

fn constant_mask(op: OpRef<'_>) -> Checked {
    let (bounds, dims) = (op.ints("mask_dim_sizes"), dims(op.result_type(0)));
    if dims.is_empty() {
        let message = match bounds {
            [0 | 1] => return Ok(()),
            [_] => "mask dim size must be either 0 or 1 for 0-D vectors",
            _ => "array attr must have length 1 for 0-D vectors",
        };
        return Err(op.plain_error(message));
    }
    require!(
        op,
        bounds.len() == dims.len(),
        "must specify array attr of size equal vector result rank"
    );
    for (&bound, dim) in bounds.iter().zip(dims) {
        require!(
            op,
            (0..=dim.size).contains(&bound),
            "array attr of size out of bounds of vector result dimension size"
        );
        require!(
            op,
            !dim.is_scalable || bound == 0 || bound == dim.size,
            "only supports 'none set' or 'all set' scalable dimensions"
        );
    }
    require!(
        op,
        !bounds.contains(&0) || bounds.iter().all(|&bound| bound == 0),
        "expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim"
    );
    Ok(())
}

fn create_mask(op: OpRef<'_>) -> Checked {
    let (rank, count) = (rank(op.result_type(0)), op.operands().len());
    require!(op, rank > 0 || count == 1, "must specify exactly one operand for 0-D create_mask");
    require!(
        op,
        rank == 0 || count == rank,
        "must specify an operand for each result vector dimension"
    );
    Ok(())
}

fn parse(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let mask = parser.operand()?;
    let passthru = if parser.eat(Tok::Comma) { Some(parser.operand()?) } else { None };
    let region = parser.region(&[])?;
    state.regions.push(region);
    let written = parser.body.last_block(region).and_then(|block| parser.body.last_op(block));
    parser.ensure_terminator(region, state);
    if let Some(inner) = written.filter(|&op| parser.body.previous_op(op).is_none())
        && let Some(end) = parser.body.next_op(inner)
    {
        let results = parser.body.op(inner).results().to_vec();
        parser.body.set_operands(end, &results);
    }
    parser.attr_dict(&mut state.attrs)?;
    let mask_type = parser.colon_type()?;
    let results = parser.optional_arrow_types()?;
    parser.add_operands(state, &[mask], &mask_type);
    if let Some(passthru) = passthru {
        let Some(ty) = results.first() else {
            let message = "expects a result if passthru operand is provided";
            return Err(parser.error(parser.name_span(), message));
        };
        parser.add_operands(state, &[passthru], ty);
    }
    state.result_types.extend(results);
    Ok(())
}

/// The op that a `vector.mask` applies to, or its terminator if it has none.
pub(super) fn first_inside(op: OpRef<'_>) -> Option<OpRef<'_>> {
    op.body.first_op(op.entry_block(0)?).map(|first| op.body.op(first))
}

/// Around an empty region, nothing has checked that the passthru has the first result's type.
fn implies_passthru(op: OpRef<'_>) -> bool {
    op.optional_value("passthru").is_none_or(|passthru| {
        op.results().first().is_some_and(|&result| op.body.ty(result) == op.body.ty(passthru))
    })
}

fn print(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.values(op.operands());
    printer.write(" { ");
    if let Some(inner) = first_inside(op) {
        printer.op_without_results(inner.id);
    }
    printer.write(" }");
    printer.attr_dict(op.attrs(), &[]);
    printer.write(" : ");
    printer.ty(op.operand_type(0));
    if !op.results().is_empty() {
        printer.write(" -> ");
        printer.value_types(op.results());
    }
}

fn verify(op: OpRef<'_>) -> Checked {
    let Some(block) = op.entry_block(0) else { return Ok(()) };
    let inside: Vec<OpRef<'_>> = op.body.ops(block).take(3).map(|id| op.body.op(id)).collect();
    if inside.iter().any(|inner| inner.has(Trait::Unknown) || inner.is_unparsed()) {
        return Ok(());
    }
    require!(op, inside.len() <= 2, "expects only one operation to mask");
    let Some(end) = inside.last().filter(|last| last.is("vector.yield")) else {
        return Err(op.error("expects a terminator within the mask region"));
    };
    require!(
        op,
        end.operands().len() == op.results().len(),
        "expects number of results to match mask region yielded values"
    );
    let [inner, _] = inside[..] else { return Ok(()) };
    require!(
        op,
        MASKABLE.contains(&inner.name()) || !UNMASKABLE_DIALECTS.contains(&inner.dialect_name()),
        "expects a MaskableOpInterface within the mask region"
    );
    require!(
        op,
        inner.results().len() == op.results().len(),
        "expects number of results to match maskable operation number of results"
    );
    require!(
        op,
        inner.results() == end.operands(),
        "expects all the results from the MaskableOpInterface to match all the values returned by the terminator"
    );
    require!(
        op,
        inner.result_types() == op.result_types(),
        "expects result type to match maskable operation result type"
    );
    Ok(())
}

fn expected_mask(inner: OpRef<'_>) -> Option<Type> {
    let lanes = match inner.spec.name.as_str() {
        "vector.contract" => reduce::iteration_space(inner)?,
        "vector.reduction" | "vector.multi_reduction" => dims(inner.operand_type(0)),
        "vector.outerproduct" => dims(inner.result_type(0)),
        "vector.gather" => dims(inner.type_of("indices")),
        "vector.transfer_read" | "vector.transfer_write" => {
            let map = transfer::permutation(inner)?;
            return Some(transfer::mask_type(transfer::vector_type(inner), map));
        }
        _ => return None,
    };
    Some(vector_of(&lanes, &Type::i1()))
}

fn verify_mask_type(op: OpRef<'_>) -> Checked {
    let Some(inner) = first_inside(op) else { return Ok(()) };
    let Some(expected) = expected_mask(inner) else { return Ok(()) };
    require!(
        op,
        *op.operand_type(0) == expected,
        "expects a '{expected}' mask for the maskable operation"
    );
    if let Some(passthru) = op.optional_value("passthru") {
        require!(
            op,
            inner.is("vector.transfer_read"),
            "doesn't expect a passthru argument for this maskable operation"
        );
        require!(
            op,
            op.body.ty(passthru) == inner.result_type(0),
            "expects passthru type to match result type"
        );
    }
    Ok(())
}
