//! A function's component does not depend on the functions around it.

use crate::{PIPELINED, SCF, run};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

fn function(name: usize, (element, op, trips, offset): (&str, &str, u32, u32)) -> String {
    format!(
        "func.func @f{name}(%m: memref<16x{element}>, %k: {element}) -> {element} {{
           %local = memref.alloca() : memref<16x{element}>
           %r = affine.for %i = 0 to {trips} iter_args(%s = %k) -> {element} {{
             %x = affine.load %m[%i + {offset}] : memref<16x{element}>
             %y = arith.{op} %x, %s : {element}
             affine.store %y, %m[%i] : memref<16x{element}>
             affine.store %x, %local[%i] : memref<16x{element}>
             affine.yield %y : {element}
           }}
           return %r : {element}
         }}\n"
    )
}

/// The component of function number `name`, when all of `functions` are lowered under an empty top.
fn component(route: &str, functions: &str, name: usize) -> String {
    let module = format!("{functions}func.func @top() {{ return }}");
    let text = run(&format!("opt {route}=top-level-function=top"), &module);
    let start = text.find(&format!("calyx.component @f{name}(")).unwrap();
    text[start..].split("\n  }").next().unwrap().to_owned()
}

#[test]
fn a_function_lowers_alike_alone_and_in_any_order_among_others() {
    let elements = prop::sample::select(vec!["i8", "i32", "index"]);
    let shape = (
        elements,
        prop::sample::select(vec!["addi", "muli", "divui", "maxsi"]),
        0..8_u32,
        0..3_u32,
    );
    let modules = prop::collection::vec(shape, 2..5).prop_flat_map(|shapes| {
        Just(shapes.into_iter().enumerate().collect::<Vec<_>>()).prop_shuffle()
    });
    let config = Config { cases: 16, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&modules, |shapes| {
        let all: String = shapes.iter().map(|&(name, shape)| function(name, shape)).collect();
        for route in [SCF, PIPELINED] {
            for &(name, shape) in &shapes {
                let alone = component(route, &function(name, shape), name);
                prop_assert!(alone.contains("calyx.control"));
                prop_assert_eq!(alone, component(route, &all, name));
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
