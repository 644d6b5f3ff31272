//! Verifiers of the ops that are not loop nests: packing, softmax and the Winograd transforms.

use crate::destination;
use dialects_scalar::memref::mixed::{self, Mixed};
use dialects_scalar::memref::shape::{self, sizes};
use dialects_scalar::memref::slice::listed;
use ir::spec::Hooks;
use ir::{Checked, DYNAMIC, OpRef, Type, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Transform").verify_regions(|op| destination::verify(op, 1..2));
    hooks
        .op("pack")
        .verify(pack)
        .speculatable(|op| op.optional_value("padding_value").is_some() || is_static(op));
    hooks
        .op("unpack")
        .verify(|op| tiling(op, op.operand_type(1), op.operand_type(0)))
        .speculatable(is_static);
    hooks.op("softmax").verify(softmax);
    hooks.op("winograd_filter_transform").verify(winograd_filter);
    hooks.op("winograd_input_transform").verify(winograd_input);
    hooks.op("winograd_output_transform").verify(winograd_output);
}

pub(super) fn tiles(op: OpRef<'_>) -> Vec<Mixed> {
    mixed::of(op, "static_inner_tiles", "inner_tiles")
}

fn is_static(op: OpRef<'_>) -> bool {
    op.operand_type(0).has_static_shape()
        && op.operand_type(1).has_static_shape()
        && tiles(op).iter().all(|tile| tile.constant(op.body).is_some())
}

/// Whether `dims` are distinct dimensions of `rank`.
fn are_distinct(dims: &[i64], rank: usize) -> bool {
    listed(rank, dims).into_iter().filter(|&is_listed| is_listed).count() == dims.len()
}

fn tiling(op: OpRef<'_>, plain: &Type, packed: &Type) -> Checked {
    let (dims, order, tiles) = (op.ints("inner_dims_pos"), op.ints("outer_dims_perm"), tiles(op));
    let (rank, packed_rank) = (sizes(plain).len(), sizes(packed).len());
    let (entries, fail) = (mixed::entries(&tiles), |message: &str| Err(op.plain_error(message)));
    mixed::verify(op, "tile", tiles.len(), &entries, op.group("inner_tiles").len())?;
    if tiles.iter().any(|tile| tile.constant(op.body) == Some(0)) {
        return fail("invalid zero tile factor");
    } else if !are_distinct(dims, rank) {
        return fail("invalid inner_dims_pos vector");
    } else if !are_distinct(order, rank) {
        return fail("invalid outer_dims_perm vector");
    } else if !order.is_empty() && order.len() != rank {
        return fail("outer_dims_perm must be a permutation or empty");
    } else if tiles.len() > rank {
        return fail(
            "tiling factors must be less than or equal to the input rank for pack or output rank for unpack",
        );
    } else if tiles.len() != dims.len() {
        return fail("tiling factors must equal the number of dimensions to tile");
    } else if packed_rank != rank + tiles.len() {
        let wanted = rank + tiles.len();
        return fail(&format!(
            "packed rank != (unpacked rank + num tiling factors), got {packed_rank} != {wanted}"
        ));
    } else if sizes(packed)[rank..] != entries {
        return fail(
            "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type",
        );
    }
    let mut outer = sizes(plain).to_vec();
    for (&dim, &tile) in dims.iter().zip(&entries) {
        let size = &mut outer[dim as usize];
        let is_known = *size != DYNAMIC && tile != DYNAMIC;
        *size = if is_known { (*size as u64).div_ceil(tile as u64) as i64 } else { DYNAMIC };
    }
    if !order.is_empty() {
        outer = order.iter().map(|&dim| outer[dim as usize]).collect();
    }
    let wanted = Type::tensor([outer, entries].concat(), plain.element_or_self().clone());
    if !shape::may_have_same_shape(&wanted, packed) {
        return fail(&format!("expected '{wanted}' for the packed domain value, got '{packed}'"));
    }
    Ok(())
}

/// Whether some tile of a `linalg.pack` certainly reaches past the source.
pub(super) fn needs_padding(op: OpRef<'_>) -> bool {
    let (source, packed, order) =
        (sizes(op.operand_type(0)), sizes(op.operand_type(1)), op.ints("outer_dims_perm"));
    op.ints("inner_dims_pos").iter().zip(tiles(op)).any(|(&dim, tile)| {
        let count = packed[order.iter().position(|&it| it == dim).unwrap_or(dim as usize)];
        let (size, divisor) = (source[dim as usize], tile.constant(op.body).unwrap_or(count));
        size != DYNAMIC
            && divisor != DYNAMIC
            && size.checked_rem(divisor).is_some_and(|rest| rest != 0)
    })
}

fn pack(op: OpRef<'_>) -> Checked {
    tiling(op, op.operand_type(0), op.operand_type(1))?;
    let element = op.operand_type(0).element_or_self();
    match op.optional_value("padding_value").map(|value| op.body.ty(value)) {
        Some(padding) => require!(
            op,
            padding == element,
            "expected padding_value has '{element}' but got: '{padding}'"
        ),
        None => require!(
            op,
            !needs_padding(op),
            "invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set"
        ),
    }
    Ok(())
}

fn softmax(op: OpRef<'_>) -> Checked {
    let (input, output) = (op.operand_type(0), op.operand_type(1));
    require!(
        op,
        input.element() == output.element(),
        "failed to verify that input and output have same element type"
    );
    require!(op, shape::may_have_same_shape(input, output), "incompatible output shape");
    let dim = op.int("dimension").unwrap_or(0) as usize;
    require!(op, input.rank().is_none_or(|rank| dim < rank), "incorrect dimension specified");
    Ok(())
}

/// The sizes of a Winograd transform's output tile, of its filter, and of its input tile.
fn winograd_sizes(op: OpRef<'_>) -> (i64, i64, i64) {
    let (output, filter) = match op.enum_case("fmr") {
        Some("F_4_3") => (4, 3),
        Some("F_2_5") => (2, 5),
        _ => (2, 3),
    };
    (output, filter, output + filter - 1)
}

fn output_is(op: OpRef<'_>, wanted: &[i64]) -> Checked {
    require!(
        op,
        shape::are_compatible(wanted, sizes(op.operand_type(1))),
        "the output shape is not expected"
    );
    Ok(())
}

fn winograd_filter(op: OpRef<'_>) -> Checked {
    let &[filters, height, width, channels] = sizes(op.operand_type(0)) else { return Ok(()) };
    let (_, filter, tile) = winograd_sizes(op);
    require!(op, height == filter || height == 1, "expect filter height either equals to r or 1");
    require!(op, width == filter || width == 1, "expect filter width either equals to r or 1");
    require!(op, height != 1 || width != 1, "expect either filter height or width equals to r");
    let [height, width] = [height, width].map(|size| if size == 1 { 1 } else { tile });
    output_is(op, &[height, width, channels, filters])
}

fn winograd_input(op: OpRef<'_>) -> Checked {
    let &[batch, height, width, channels] = sizes(op.operand_type(0)) else { return Ok(()) };
    let (step, filter, tile) = winograd_sizes(op);
    let [(tile_height, rows), (tile_width, columns)] =
        [(0, height), (1, width)].map(|(dim, size)| match size {
            DYNAMIC => (tile, DYNAMIC),
            _ if sizes(op.operand_type(1))[dim] == 1 => (1, size),
            _ => (tile, (size - (filter - 1)) / step),
        });
    output_is(op, &[tile_height, tile_width, rows, columns, batch, channels])
}

fn winograd_output(op: OpRef<'_>) -> Checked {
    let &[height, width, rows, columns, batch, filters] = sizes(op.operand_type(0)) else {
        return Ok(());
    };
    let (step, _, tile) = winograd_sizes(op);
    let extent = |side: &str, size: i64, count: i64| -> Checked<i64> {
        if size == DYNAMIC || count == DYNAMIC {
            return Ok(DYNAMIC);
        }
        require!(op, size == 1 || size == tile, "expect input {side} equals to input tile size");
        Ok(if size == 1 { count } else { shape::multiply(step, count) })
    };
    output_is(
        op,
        &[batch, extent("height", height, rows)?, extent("width", width, columns)?, filters],
    )
}
