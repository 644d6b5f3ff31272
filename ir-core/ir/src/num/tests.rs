use super::{ApFloat, ApInt, FloatKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_apfloat::{Float, ieee};

/// The same checks for each width that Rust has, on both sides of the inline limit.
macro_rules! agrees_with {
    ($signed:ty, $unsigned:ty, $a:expr, $b:expr) => {{
        let (a, b) = ($a as $signed, $b as $signed);
        let (ua, ub, shift) = (a as $unsigned, b as $unsigned, b as u32 % <$signed>::BITS);
        let of = |value: $signed| ApInt::from_u128(<$signed>::BITS, value as $unsigned as u128);
        let flagged = |(value, flag): ($signed, bool)| (of(value), flag);
        let (x, y) = (of(a), of(b));
        assert_eq!(x.sadd_overflow(&y), flagged(a.overflowing_add(b)));
        assert_eq!(x.ssub_overflow(&y), flagged(a.overflowing_sub(b)));
        assert_eq!(x.smul_overflow(&y), flagged(a.overflowing_mul(b)));
        assert_eq!(x.uadd_overflow(&y), (of(a.wrapping_add(b)), ua.overflowing_add(ub).1));
        assert_eq!(x.usub_overflow(&y), (of(a.wrapping_sub(b)), ua < ub));
        assert_eq!(x.umul_overflow(&y), (of(a.wrapping_mul(b)), ua.overflowing_mul(ub).1));
        assert_eq!(x.sdiv(&y), a.checked_div(b).map(of));
        assert_eq!(x.udiv(&y), ua.checked_div(ub).map(|it| of(it as $signed)));
        assert_eq!(
            [x.shl(shift), x.ashr(shift), x.lshr(shift)],
            [a << shift, a >> shift, (ua >> shift) as $signed].map(of)
        );
        assert_eq!(
            [x.not(), x.neg(), x.reverse_bits()],
            [!a, a.wrapping_neg(), a.reverse_bits()].map(of)
        );
        assert_eq!((x.scmp(&y), x.ucmp(&y)), (a.cmp(&b), ua.cmp(&ub)));
        assert_eq!(
            (x.leading_zeros(), x.trailing_zeros()),
            (a.leading_zeros(), a.trailing_zeros())
        );
        assert_eq!(x.sext(200).to_string(), a.to_string());
        assert_eq!(x.zext(200).to_string(), ua.to_string());
    }};
}

fn integer() -> impl Strategy<Value = i128> {
    prop_oneof![
        -2..3i128,
        any::<i128>(),
        (0..128u32, -1..1i128).prop_map(|(bit, less)| (1i128 << bit).wrapping_add(less))
    ]
}

fn same_arithmetic<F: Float>(kind: FloatKind, a: u128, b: u128, c: u128) {
    let [x, y, z] = [a, b, c].map(|bits| ApFloat::from_bits(kind, bits));
    let [a, b, c] = [x, y, z].map(|value| F::from_bits(value.to_bits()));
    let expected = [a + b, a - b, a * b, a / b, a.mul_add(b, c)].map(|result| result.value);
    for (ours, theirs) in [x + y, x - y, x * y, x / y, x.mul_add(y, z)].into_iter().zip(expected) {
        assert!(
            ours.to_bits() == theirs.to_bits() || (ours.is_nan() && theirs.is_nan()),
            "{x:?}, {y:?}, {z:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn integers_agree_with_native_ones(a in integer(), b in integer()) {
        agrees_with!(i8, u8, a, b);
        agrees_with!(i64, u64, a, b);
        agrees_with!(i128, u128, a, b);
    }

    #[test]
    fn rounding_through_f128_equals_rounding_once(a: u128, b: u128, c: u128) {
        same_arithmetic::<ieee::Half>(FloatKind::F16, a, b, c);
        same_arithmetic::<ieee::BFloat>(FloatKind::BF16, a, b, c);
        same_arithmetic::<ieee::Double>(FloatKind::F64, a, b, c);
        same_arithmetic::<ieee::Float8E5M2>(FloatKind::F8E5M2, a, b, c);
        let explicit_one = 1 << 63;
        same_arithmetic::<ieee::X87DoubleExtended>(FloatKind::F80, a | explicit_one, b | explicit_one, c | explicit_one);
    }

    #[test]
    fn conversions_agree_with_native_ones(bits: u64, whole in integer()) {
        let (value, wide) = (f64::from_bits(bits), ApInt::from_u128(128, whole as u128));
        prop_assume!(!value.is_nan());
        let narrowed = ApFloat::from_f64(FloatKind::F64, value).convert(FloatKind::F32).0;
        assert_eq!(narrowed, ApFloat::from_f32(value as f32));
        assert_eq!(ApFloat::from_int(FloatKind::F32, &wide, true), ApFloat::from_f32(whole as f32));
        let truncated = (value.abs() < 2e9).then(|| ApInt::from_i64(32, value as i64));
        assert!(truncated.is_none() || ApFloat::from_f64(FloatKind::F64, value).to_int(32, true) == truncated);
    }
}

#[test]
fn every_small_float_reads_back_from_its_text() {
    for kind in FloatKind::ALL.into_iter().filter(|kind| kind.width() <= 8) {
        for value in (0..1 << kind.width()).map(|bits| ApFloat::from_bits(kind, bits)) {
            let again = value.to_decimal().and_then(|text| ApFloat::parse(kind, &text));
            assert_eq!(again, value.is_finite().then_some(value));
        }
    }
}

#[test]
fn formats_have_their_published_ranges() {
    use FloatKind::*;
    let largest = [
        F4E2M1FN,
        F6E2M3FN,
        F6E3M2FN,
        F8E4M3,
        F8E4M3FN,
        F8E4M3FNUZ,
        F8E4M3B11FNUZ,
        F8E3M4,
        F8E5M2FNUZ,
        F16,
    ]
    .map(|kind| ApFloat::largest(kind).to_f64());
    assert_eq!(largest, [6.0, 7.5, 28.0, 240.0, 448.0, 240.0, 30.0, 15.5, 57344.0, 65504.0]);
    assert!(
        F16.fits_in(F32) && F8E5M2.fits_in(F16) && !BF16.fits_in(F16) && !F8E8M0FNU.fits_in(F16)
    );
}
