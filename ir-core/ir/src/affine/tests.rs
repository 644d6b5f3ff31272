use super::*;

const D0: AffineExpr = AffineExpr::dim(0);
const D1: AffineExpr = AffineExpr::dim(1);
const S0: AffineExpr = AffineExpr::symbol(0);

#[test]
fn builds_and_prints_canonical_forms() {
    for (expr, text) in [
        (S0 + D0 + 2 + 3, "d0 + s0 + 5"),
        (D1 + D0, "d0 + d1"),
        (D0 - D1 * 3 - 1, "d0 - d1 * 3 - 1"),
        (D0 - (D1 + S0), "d0 - (d1 + s0)"),
        (D0 - D0.floor_div(4) * 4, "d0 mod 4"),
        ((D0 * 8 + D1).floor_div(4), "d0 * 2 + d1 floordiv 4"),
        ((D0 * 8 + D1) % 4, "d1 mod 4"),
        (D0 + i64::MIN, "d0 + (-9223372036854775807 - 1)"),
        (-(D0 % 3), "-(d0 mod 3)"),
        ((D0 + D1 - D0 + S0 * 2 - S0).simplified(2, 1), "d1 + s0"),
        ((D0 * S0 + S0).floor_div(S0).simplified(1, 1), "d0 + 1"),
    ] {
        assert_eq!(expr.to_string(), text);
    }
}

#[test]
fn leaves_undefined_arithmetic_alone() {
    let least = AffineExpr::constant(i64::MIN);
    for expr in [least.floor_div(-1), &least % 0, &least - 1, -&least] {
        assert_eq!(expr.as_constant(), None);
        assert_eq!(expr.simplified(0, 0).evaluate(&[], &[]), None);
    }
}

#[test]
fn permutations_invert_and_compose() {
    let map = AffineMap::projection(3, [2, 0, 1]);
    assert!(map.is_permutation() && !map.is_identity());
    assert!(map.inverse_permutation().unwrap().compose(&map).is_identity());
    assert_eq!(map.permute(&['a', 'b', 'c']), Some(vec!['c', 'a', 'b']));
    assert_eq!(AffineMap::minor_identity(3, 2).inverse_permutation(), None);
    assert_eq!(map.to_string(), "(d0, d1, d2) -> (d2, d0, d1)");
}

/// A random expression, with its value at `point` computed without any simplification.
fn random(
    rng: &mut fastrand::Rng,
    depth: u32,
    point: [i64; 4],
    extreme: bool,
) -> (AffineExpr, Option<i64>) {
    let mut below = |bound: usize| rng.usize(..bound);
    if depth == 0 || below(5) == 0 {
        let constants = if extreme {
            [i64::MIN, i64::MAX, -1, 0, 2, i64::MAX / 2 + 1]
        } else {
            [-3, -1, 1, 2, 4, 6]
        };
        return match below(8) {
            index @ 0..2 => (AffineExpr::dim(index as u32), Some(point[index])),
            index @ 2..4 => (AffineExpr::symbol(index as u32 - 2), Some(point[index])),
            _ => {
                let value = constants[below(6)];
                (value.into(), Some(value))
            }
        };
    }
    use AffineOp::*;
    let op = [Add, Add, Add, Mul, Mul, Mod, FloorDiv, CeilDiv][below(8)];
    let (lhs, a) = random(rng, depth - 1, point, extreme);
    let (rhs, b) = random(rng, if op == Add { depth - 1 } else { 0 }, point, extreme);
    let defined = a.zip(b).filter(|&(_, b)| matches!(op, Add | Mul) || b > 0);
    let value = defined.and_then(|(a, b)| op.apply(a, b));
    (AffineExpr::binary(op, lhs, rhs), value)
}

#[test]
fn simplification_keeps_the_value() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..20_000_i64 {
        let point = [round % 17 - 8, round % 11 - 3, round % 5 + 1, round % 7 + 1];
        let extreme = round % 4 == 0;
        let (expr, value) = random(&mut rng, 5, point, extreme);
        for form in [expr.simplified(2, 2), expr] {
            let actual = form.evaluate(&point[..2], &point[2..]);
            if value.is_some() && (actual.is_some() || !extreme) {
                assert_eq!(actual, value, "{form} at {point:?}");
            }
        }
    }
}
