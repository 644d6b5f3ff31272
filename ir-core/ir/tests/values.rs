//! Types and attributes: their identity, their helpers, and the limits on literals.

use ir::attr::Part;
use ir::parse::{parse_attr, parse_type};
use ir::{Attr, DYNAMIC, Registry, Type};

fn ty(text: &str) -> Type {
    parse_type(text, &Registry::new()).unwrap()
}

fn attr(text: &str) -> Attr {
    parse_attr(text, &Registry::new()).unwrap()
}

#[test]
fn equal_values_are_equal_across_threads() {
    let text = "{a = dense<[1, 1]> : tensor<2xi8>, b = memref<4xf32, affine_map<(i) -> (i)>, 0>}";
    let elsewhere = std::thread::spawn(move || attr(text)).join().unwrap();
    assert_eq!(elsewhere, attr("{b = memref<4xf32>, a = dense<1> : tensor<2xi8>}"));
}

#[test]
fn near_misses_differ() {
    let texts = [
        "0",
        "0 : index",
        "0.0",
        "-0.0",
        "[[0], 0]",
        "[[0, 0]]",
        "i64",
        "si64",
        "(i1) -> ()",
        "() -> i1",
        "vector<2xi1>",
        "vector<[2]xi1>",
        "tensor<i1>",
        "tensor<*xi1>",
        "@a::@b",
        "@ab",
        "\"ab\"",
        "memref<1xi1, strided<[1]>>",
        "memref<1xi1>",
        "array<i8>",
        "array<i16>",
    ];
    let distinct: std::collections::HashSet<Attr> = texts.map(attr).into();
    assert_eq!(distinct.len(), texts.len());
}

#[test]
fn strides_come_from_any_layout() {
    let strides = |text| ty(text).strides_and_offset();
    assert_eq!(strides("memref<2x?x3x4xi8>"), Some((vec![DYNAMIC, 12, 4, 1], 0)));
    assert_eq!(
        strides("memref<2x3xi8, affine_map<(i, j)[s] -> (i * s + (j + 2) * 3)>>"),
        Some((vec![DYNAMIC, 3], 6))
    );
    assert_eq!(strides("memref<8xi8, affine_map<(i) -> (i mod 2)>>"), None);
}

#[test]
fn shared_parts_are_walked_and_replaced_once() {
    let doubled = |leaf| (0..100).fold(leaf, |half: Type, _| Type::tuple(vec![half.clone(), half]));
    let mut tuples = 0;
    doubled(Type::i32())
        .walk(|part| tuples += usize::from(matches!(part, Part::Type(it) if it.depth() > 1)));
    assert_eq!(tuples, 100);
    let replaced = doubled(Type::i32()).replace(|it| it.is_int(32).then(Type::f32));
    assert!(replaced == doubled(Type::f32()));
    assert!(replaced.to_string().len() < 2 << 20);
}

#[test]
fn literals_past_a_limit_are_refused() {
    let refusal = |text: &str| parse_attr(text, &Registry::new()).unwrap_err().message;
    assert!(
        refusal(&format!("{} : i16000000", "9".repeat(100_001))).contains("limit of 100000 digits")
    );
    assert!(refusal("-1 : i65537").contains("limit of 65536 bits"));
    assert!(refusal("dense<1> : tensor<i65537>").contains("limit of 65536 bits"));
    assert_eq!(attr("-1 : i65536").to_string(), "-1 : i65536");
    assert_eq!(ty(&format!("tensor<{}i1>", "1x".repeat(100_000))).rank(), Some(100_000));
}
