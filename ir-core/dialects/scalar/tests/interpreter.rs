//! The `run` command, and validation.

use ir::interpret::{Validation, ValidationOptions, validate};
use ir::pass::PassInfo;
use ir::{Body, Registry};
use ir_driver::Output;
use ir_driver::testing::{read, run_on, transformed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    passes_general::register(&mut registry);
    registry
}

fn run(text: &str, words: &[&str]) -> Output {
    run_on(text, &registry(), &[&["run", "-"], words].concat())
}

#[track_caller]
fn assert_stops(body: &str, expected: &str) {
    let text = format!(
        "func.func @main(%zero: index, %one: index, %m: memref<?xi8>) {{\n{body}\nreturn\n}}"
    );
    let output = run(&text, &["--steps=100000", "0", "1", "[5]"]);
    assert_eq!(output.status, 1, "{body}");
    assert!(output.stderr.contains(expected), "{}", output.stderr);
}

#[test]
fn undefined_behaviour_is_reported_on_its_op() {
    assert_stops(
        "%0 = arith.divui %one, %zero : index",
        "2:6: error: 'arith.divui' op has undefined behaviour: division by zero",
    );
    assert_stops(
        "%0 = memref.load %m[%one] : memref<?xi8>",
        "index [1] is out of bounds for sizes [1]",
    );
    assert_stops(
        "memref.dealloc %m : memref<?xi8>\n%0 = memref.load %m[%zero] : memref<?xi8>",
        "3:6: error: 'memref.load' op has undefined behaviour: the buffer has been freed",
    );
    assert_stops(
        "%a = memref.alloca() : memref<i8>\nmemref.dealloc %a : memref<i8>",
        "not allocated on the heap",
    );
    assert_stops(
        "%a = memref.alloca() : memref<i1>\n%c = memref.load %a[] : memref<i1>\nscf.if %c {}",
        "'scf.if' op has undefined behaviour: it depends on a poison",
    );
    assert_stops("%0 = memref.cast %m : memref<?xi8> to memref<2xi8>", "do not fit 'memref<2xi8>'");
    assert_stops("scf.for %i = %zero to %one step %zero {}", "the step 0 is not positive");
    assert_stops(
        "%no = arith.constant false\ncf.assert %no, \"too late\"",
        "'cf.assert' op failed: too late",
    );
    assert_stops("\"x.y\"() : () -> ()", "'x.y' op cannot be interpreted");
}

#[test]
fn limits_end_a_run() {
    assert_stops("cf.br ^spin\n^spin: cf.br ^spin\n^never:", "a loop may be endless");
    assert_stops("%a = memref.alloc() : memref<1000000x1000000xf32>", "elements in one buffer");
    assert_stops("%a = arith.constant dense<1> : tensor<100000000xi8>", "elements in one value");
    assert_stops(
        "func.call @main(%zero, %one, %m) : (index, index, memref<?xi8>) -> ()",
        "nested calls",
    );
}

#[test]
fn arguments_are_read_by_type() {
    let text = "func.func @same(%a: i8, %b: f32, %c: vector<2x1xi1>, %d: memref<?x2xf64>, %e: complex<f32>)
          -> (i8, f32, vector<2x1xi1>, complex<f32>) {
        return %a, %b, %c, %e : i8, f32, vector<2x1xi1>, complex<f32>
      }";
    let with = |a, d| {
        run(text, &["--entry", "same", "--print-memrefs", a, "-3", "[[true], [0]]", d, "(1, inf)"])
    };
    assert_eq!(
        with("255", "[[0.1, 2]]").stdout,
        "-1\n-3.0\n[[-1], [0]]\n(1.0, inf)\n[[0.1, 2.0]]\n"
    );
    for (wrong, message) in [
        (with("256", "[[1, 2]]"), "'256' is not a value of type 'i8'"),
        (with("1", "[[1, 2], [3]]"), "is not a value of type 'memref<?x2xf64>'"),
        (run(text, &["--entry=sane"]), "did you mean 'same'?"),
        (run(text, &["--entry=same", "1"]), "but got 1 arguments"),
        (run(text, &["--fast"]), "unknown flag '--fast'"),
    ] {
        assert_eq!(wrong.status, 2);
        assert!(wrong.stderr.contains(message), "{}", wrong.stderr);
    }
}

/// Compares the first op of each body.
fn compare(before: &Body, after: &Body) -> Validation {
    let [before, after] = [before, after].map(|body| body.op(body.top_level().next().unwrap()));
    validate(before, after, &ValidationOptions::default())
}

fn after_pass(text: &str, pipeline: &str, registry: &Registry) -> Validation {
    let before = read(text, registry);
    compare(&before, &transformed(&before, pipeline, registry))
}

/// Compares `text` with the same text after one replacement.
fn after_edit(text: &str, old: &str, new: &str) -> Validation {
    assert!(text.contains(old));
    compare(&read(text, &registry()), &read(&text.replace(old, new), &registry()))
}

#[track_caller]
fn difference(validation: Validation) -> String {
    match validation {
        Validation::Differs(found) => {
            format!("{} | {} | {}", found.inputs.join("; "), found.before, found.after)
        }
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_agrees(validation: Validation) {
    assert!(matches!(validation, Validation::Agrees { .. }), "{validation:?}");
}

#[test]
fn a_pass_that_ignores_aliasing_is_caught() {
    let mut registry = registry();
    registry.add_pass(PassInfo::new("forward-first-store", "Wrong: ignores later stores.", |cx| {
        let find = |name| cx.rw.find_op(cx.root, |op| op.is(name)).unwrap();
        let (load, stored) = (find("memref.load").id, find("memref.store").operand(0));
        cx.rw.replace_op(load, &[stored]);
        Ok(())
    }));
    let text = "func.func @f(%a: memref<i32>, %b: memref<i32>) -> i32 {
        %one = arith.constant 1 : i32
        %two = arith.constant 2 : i32
        memref.store %one, %a[] : memref<i32>
        memref.store %two, %b[] : memref<i32>
        %r = memref.load %a[] : memref<i32>
        return %r : i32
      }";
    let found = difference(after_pass(text, "forward-first-store", &registry));
    assert!(found.ends_with("the same memory as %a | result 0 is 2 | result 0 is 1"), "{found}");
    let restricted = text.replace("%b: memref<i32>", "%b: memref<i32> {llvm.noalias}");
    assert_agrees(after_pass(&restricted, "forward-first-store", &registry));
}

#[test]
fn a_pass_that_drops_stores_is_caught() {
    let mut registry = registry();
    registry.add_pass(PassInfo::new("drop-store", "Wrong: erases a live store.", |cx| {
        let store = cx.rw.find_op(cx.root, |op| op.is("memref.store")).unwrap().id;
        cx.rw.erase_op(store);
        Ok(())
    }));
    let store = "%k = arith.constant 77 : i32\n%i = arith.constant 2 : index\nmemref.store %k, %m[%i] : memref<4xi32>\nreturn }";
    let argument = format!("func.func @f(%m: memref<4xi32>) {{ {store}");
    assert!(
        difference(after_pass(&argument, "drop-store", &registry))
            .contains("element 2 of the memory of %m is 77")
    );
    let global = format!(
        "func.func @f() {{ %m = memref.get_global @g : memref<4xi32>\n{store}\nmemref.global @g : memref<4xi32> = dense<0>"
    );
    assert!(
        difference(after_pass(&global, "drop-store", &registry))
            .ends_with("of the memory of @g is 0")
    );
    let local = format!("func.func @f() {{ %m = memref.alloca() : memref<4xi32>\n{store}");
    assert_agrees(after_pass(&local, "drop-store", &registry));
}

#[test]
fn boundary_values_are_tried() {
    let text = "func.func @f(%a: i32) -> i1 {
        %one = arith.constant 1 : i32
        %next = arith.addi %a, %one : i32
        %r = arith.cmpi sgt, %next, %a : i32
        return %r : i1
      }";
    let always =
        |text: &str| after_edit(text, "arith.cmpi sgt, %next, %a : i32", "arith.constant true");
    assert_eq!(difference(always(text)), "%a = 2147483647 | result 0 is 0 | result 0 is -1");
    assert_agrees(always(&text.replace("%a, %one", "%a, %one overflow<nsw>")));
    assert!(
        difference(after_edit(text, "%a, %one", "%a, %one overflow<nsw>")).ends_with("is poison")
    );
}

#[test]
fn undefined_behaviour_may_be_removed_but_not_added() {
    let safe =
        "func.func @f(%a: i8, %b: i8) -> i8 { %unused = arith.addi %a, %b : i8\nreturn %a : i8 }";
    assert!(difference(after_edit(safe, "addi", "divui")).ends_with("division by zero"));
    assert_agrees(after_edit(&safe.replace("addi", "divui"), "divui", "addi"));
}

#[test]
fn calls_to_unknown_code_are_compared() {
    let text = "func.func @f(%a: i32, %b: i32) { func.call @log(%a) : (i32) -> ()\nreturn }\nfunc.func private @log(i32)";
    assert_agrees(after_edit(text, "@f", "@g"));
    assert!(
        difference(after_edit(text, "@log(%a)", "@log(%b)"))
            .contains("outside call 1, to @log, argument 0")
    );
    assert!(
        difference(after_edit(text, "func.call @log(%a) : (i32) -> ()", ""))
            .ends_with("there is no outside call 1")
    );
}

#[test]
fn what_cannot_be_run_is_skipped() {
    for text in ["func.func @f(%a: !x.y) { return }", "func.func @f() { cf.br ^a\n^a: cf.br ^a }"] {
        assert!(matches!(after_edit(text, "@f", "@g"), Validation::Skipped(_)));
    }
}

/// One op on `i8` values, as lines that define `%v{n}` from `%v{a}` and `%v{b}`.
fn step(n: usize, (choice, a, b, number): (usize, usize, usize, i8)) -> String {
    const BINARY: [&str; 18] = [
        "addi",
        "subi",
        "muli",
        "andi",
        "ori",
        "xori",
        "maxsi",
        "minui",
        "divui",
        "divsi",
        "ceildivui",
        "ceildivsi",
        "floordivsi",
        "remui",
        "remsi",
        "shli",
        "shrui",
        "shrsi",
    ];
    let (a, b) = (format!("%v{}", n - 1 - a % n), format!("%v{}", b % n));
    let (own, either) =
        (format!("%t{n}"), |first, second| if number % 2 == 0 { first } else { second });
    let constant = format!("{own} = arith.constant {number} : i8\n");
    match choice {
        0..18 => format!("%v{n} = arith.{} {a}, {b} : i8", BINARY[choice]),
        18..36 => format!("{constant}%v{n} = arith.{} {a}, {own} : i8", BINARY[choice - 18]),
        36..45 => format!(
            "{constant}%v{n} = arith.{} {own}, {a} overflow<{}> : i8",
            BINARY[choice % 3],
            either("nsw", "nuw")
        ),
        45..49 => format!(
            "{own} = arith.cmpi {}, {a}, {b} : i8\n%v{n} = arith.select {own}, {a}, {b} : i8",
            ["eq", "ne", "slt", "uge"][choice - 45]
        ),
        _ => format!(
            "%f{n} = arith.{} {a} : i8 to f16\n%k{n} = arith.constant {:?} : f16\n\
             {own} = arith.cmpf {}, %f{n}, %k{n} : f16\n%v{n} = arith.extui {own} : i1 to i8",
            either("sitofp", "uitofp"),
            f32::from(number) / 4.0,
            ["oeq", "ult", "ole", "ogt", "uge", "une"][choice % 6],
        ),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn canonicalization_keeps_results(
        steps in prop::collection::vec((0..55usize, 0..2usize, 0..8usize, prop_oneof![-2..3i8, any::<i8>()]), 1..6)
    ) {
        let lines: Vec<String> = (2..).zip(&steps).map(|(n, choice)| step(n, *choice)).collect();
        let text = format!("func.func @f(%v0: i8, %v1: i8) -> i8 {{\n{}\nreturn %v{} : i8\n}}", lines.join("\n"), steps.len() + 1);
        let validation = after_pass(&text, "canonicalize", &registry());
        prop_assert!(!matches!(validation, Validation::Differs(_)), "{validation:?}\n{text}");
    }
}
