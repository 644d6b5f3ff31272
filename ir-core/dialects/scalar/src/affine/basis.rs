//! `affine.linearize_index` and `affine.delinearize_index`: syntax, checks and folds.

use crate::memref::mixed;
use crate::syntax::type_of_kind;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::rewrite::Folded;
use ir::spec::OPERAND_SEGMENTS;
use ir::{Attr, Checked, DYNAMIC, Fold, Hooks, OpRef, OpState, Type, ValueId, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("linearize_index")
        .parse(parse_linearize)
        .print(print_linearize)
        .verify(verify)
        .fold(fold_linearize);
    hooks
        .op("delinearize_index")
        .parse(parse_delinearize)
        .print(print_delinearize)
        .verify(verify)
        .fold(fold_delinearize);
}

/// The size of one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Only the outermost size may be left out.
    Absent,
    Static(i64),
    Dynamic(ValueId),
}

fn index_count(op: OpRef<'_>) -> usize {
    op.group("multi_index").len()
}

/// Whether an `affine.linearize_index` promises that each index lies within its size.
pub fn is_disjoint(op: OpRef<'_>) -> bool {
    op.attr("disjoint").is_some_and(|flag| flag.as_bool() != Some(false))
}

/// One extent for each index of the op.
pub fn padded_basis(op: OpRef<'_>) -> Vec<Extent> {
    let (sizes, mut values) = (op.ints("static_basis"), op.operand_group(1).iter());
    let written = sizes.iter().map(|&size| match size {
        DYNAMIC => values.next().map_or(Extent::Absent, |&value| Extent::Dynamic(value)),
        size => Extent::Static(size),
    });
    (sizes.len()..index_count(op)).map(|_| Extent::Absent).chain(written).collect()
}

/// The attribute `static_basis` and the operands `dynamic_basis`.
pub(super) fn stored_basis(basis: &[Extent]) -> (Attr, Vec<ValueId>) {
    let (mut sizes, mut values) = (Vec::new(), Vec::new());
    for &extent in basis {
        match extent {
            Extent::Absent => {}
            Extent::Static(size) => sizes.push(size),
            Extent::Dynamic(value) => {
                sizes.push(DYNAMIC);
                values.push(value);
            }
        }
    }
    (Attr::i64_array(&sizes), values)
}

/// Reads the basis and what follows it up to the types, and gives the number of its operands.
fn parse_basis(p: &mut Parser<'_>, state: &mut OpState, keyword: &str) -> Checked<usize> {
    p.expect_keyword(keyword)?;
    let (sizes, operands) = mixed::parse(p, Delimiter::Paren)?;
    p.attr_dict(&mut state.attrs)?;
    state.attrs.set("static_basis", Attr::i64_array(&sizes));
    p.add_operands(state, &operands, &Type::index());
    p.expect(Tok::Colon)?;
    Ok(operands.len())
}

fn parse_linearize(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    if p.eat_keyword("disjoint") {
        state.attrs.set("disjoint", Attr::unit());
    }
    p.expect(Tok::LSquare)?;
    let indices = p.operands(Delimiter::None)?;
    p.expect(Tok::RSquare)?;
    p.add_operands(state, &indices, &Type::index());
    let dynamic = parse_basis(p, state, "by")?;
    state.set_segments(&[indices.len(), dynamic]);
    state.result_types.push(type_of_kind(p, p.span(), "index", Type::is_index)?);
    Ok(())
}

fn parse_delinearize(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let index = p.operand()?;
    p.add_operands(state, &[index], &Type::index());
    parse_basis(p, state, "into")?;
    if p.at_type() {
        state.result_types.extend(p.types()?);
    }
    Ok(())
}

fn print_basis(p: &mut Printer<'_>, op: OpRef<'_>, keyword: &str) {
    write!(p, " {keyword} (");
    mixed::print(p, op.ints("static_basis"), op.operand_group(1));
    p.write(")");
    p.attr_dict(op.attrs(), &["static_basis", "disjoint", OPERAND_SEGMENTS]);
    p.write(" : ");
    p.value_types(op.results());
}

fn print_linearize(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.write(if is_disjoint(op) { " disjoint [" } else { " [" });
    p.values(op.operand_group(0));
    p.write("]");
    print_basis(p, op, "by");
}

fn print_delinearize(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.write(" ");
    p.value(op.operand(0));
    print_basis(p, op, "into");
}

fn verify(op: OpRef<'_>) -> Checked {
    let (sizes, splits) = (op.ints("static_basis"), op.is("affine.delinearize_index"));
    if !(sizes.len()..=sizes.len() + 1).contains(&index_count(op)) {
        return Err(op.error(match splits {
            true => "should return an index for each basis element and up to one extra index",
            false => "should be passed a basis element for each index except possibly the first",
        }));
    }
    require!(
        op,
        mixed::dynamic_count(sizes) == op.operand_group(1).len(),
        "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis \
         entry) -- this can only happen due to an incorrect fold/rewrite"
    );
    require!(
        op,
        !splits || sizes.iter().all(|&size| size > 0 || size == DYNAMIC),
        "no basis element may be statically non-positive"
    );
    Ok(())
}

/// Moves the sizes that are positive constants into the attribute.
fn fold_basis(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let mut known = constants.get(op.operand_range(1))?.iter();
    let old = padded_basis(op);
    let fold = |&extent: &Extent| match extent {
        Extent::Dynamic(_) => {
            let size = known.next().and_then(|size| size.as_ref()?.as_i64());
            size.filter(|&size| size > 0).map_or(extent, Extent::Static)
        }
        _ => extent,
    };
    let new: Vec<Extent> = old.iter().map(fold).collect();
    let (sizes, values) = (new != old).then(|| stored_basis(&new))?;
    let (indices, mut attrs) =
        (op.operand_group(0), op.attrs().clone().with("static_basis", sizes));
    if op.is("affine.linearize_index") {
        attrs.set(OPERAND_SEGMENTS, Attr::i32_array(&[indices.len() as i32, values.len() as i32]));
    }
    Some(Fold::in_place([indices, &values].concat(), attrs))
}

/// All sizes but the outermost, if there is no dynamic one.
fn inner_sizes(op: OpRef<'_>) -> Option<&[i64]> {
    let sizes = op.ints("static_basis");
    sizes.get(sizes.len() + 1 - index_count(op)..).filter(|_| op.operand_group(1).is_empty())
}

fn fold_linearize(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    fold_basis(op, constants).or_else(|| match op.operand_group(0) {
        [] => Some(Fold::constant(Attr::index(0))),
        &[only] => Some(Fold::value(only)),
        _ => {
            let index = |at: usize| constants.get(at)?.as_ref()?.as_i64();
            let mut sizes = inner_sizes(op)?.iter().enumerate();
            let sum = sizes.try_fold(index(0)?, |sum, (at, &size)| {
                sum.checked_mul(size)?.checked_add(index(at + 1)?)
            });
            Some(Fold::constant(Attr::index(sum?)))
        }
    })
}

fn fold_delinearize(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    fold_basis(op, constants).or_else(|| {
        if op.results().len() == 1 {
            return Some(Fold::value(op.operand(0)));
        }
        let (mut rest, mut indices) = (constants.first()?.as_ref()?.as_i64()?, Vec::new());
        for &size in inner_sizes(op)?.iter().rev() {
            indices.push(rest.checked_rem_euclid(size)?);
            rest = rest.div_euclid(size);
        }
        indices.push(rest);
        Some(Fold::several(
            indices.into_iter().rev().map(|index| Folded::Constant(Attr::index(index))),
        ))
    })
}
