//! Arithmetic ops by what they do, whichever generation spells them.

use ir::OpRef;

fn operation(op: OpRef<'_>, older: &str, tag: &str) -> Option<&'static str> {
    if op.is(older) {
        return op.enum_case("kind");
    }
    let name = op.spec.name.as_str().strip_prefix("cir.").filter(|_| op.spec.has_tag(tag))?;
    Some(if name == "fneg" { "minus" } else { name.strip_prefix('f').unwrap_or(name) })
}

/// `add`, `sub`, `mul`, `div`, `rem`, `and`, `or`, `xor`, `min` or `max`, for integers and floats alike.
pub fn binary(op: OpRef<'_>) -> Option<&'static str> {
    operation(op, "cir.binop", "binary")
}

/// `inc`, `dec`, `plus`, `minus` or `not`.
pub fn unary(op: OpRef<'_>) -> Option<&'static str> {
    operation(op, "cir.unary", "unary")
}

/// The present name, without `cir.`, of an op that counts or moves bits.
pub fn bits(op: OpRef<'_>) -> &'static str {
    match op.spec.name.as_str().trim_start_matches("cir.") {
        "bswap" => "byte_swap",
        name => name.trim_start_matches("bit."),
    }
}
