//! The parser recalls lines that it has met before, which must change nothing.

use ir::parse::{ParseOptions, parse};
use ir::print::{PrintOptions, print};

/// Each usual line is followed by one that looks the same but for its surroundings.
const LINES: &str = r#"#here = loc("a.c":1:2)
func.func @f(%x: i32, %y: i32, %wide: i64, %i: index, %j: index, %m: memref<4xi32>, %c: i1) {
  %0 = arith.addi %x, %y : i32
  %1 = arith.addi %y, %x : i32
  %2 = arith.addi %x, %wide : i32
  %3 = arith.addi %x, %later : i32
  %later = arith.addi %x, %y : i32
  %1 = arith.addi %x, %y : i32
  %4 = arith.addi %1, %y : i32
  %5:2 = arith.addi %x, %y : i32
  arith.addi %x, %y : i32
  %6 = affine.load %m[%i + %j] : memref<4xi32>
  %7 = affine.load %m[%i + %i] : memref<4xi32>
  %8 = arith.constant 1
  %9 = arith.constant 1
    : i8
  %a = arith.addi %x, %y : i32 loc(#here)
  %b = arith.addi %x, %y : i32 loc(#nowhere)
  %d = arith.addi %x, %y : i32 loc("b.c":3:4)
  %e = arith.addi %x, %y {note = "%x"} : i32
  %f = arith.addi %x, %y {note = "%y"} : i32
  %a_name_longer_than_a_word = "arith.addi"(%x, %y) : (i32, i32) -> i32
  %a_name_longer_than_this = "arith.addi"(%y, %a_name_longer_than_a_word) : (i32, i32) -> i32
  %g = arith.constant {id = distinct[0]<1>} 0 : i32
  %h = arith.constant {id = distinct[0]<2>} 0 : i32
  scf.if %c {
    scf.yield
  }
  %k = scf.if %c -> i32 {
    scf.yield
    %x : i32
  } else {
    return
  }
  return
}
"#;

fn reading(text: &str, registry: &ir::Registry) -> String {
    let parsed = parse(text, registry, &ParseOptions { index: true, ..Default::default() });
    let options = PrintOptions { generic: true, debug_info: true, ..Default::default() };
    let printed = print(&parsed.body, parsed.body.root(), &options).text;
    format!("{printed}\n{:#?}\n{:?}", parsed.diagnostics, parsed.index)
}

#[test]
fn a_recalled_line_reads_as_it_does_the_first_time() {
    let registry = crate::registry();
    // A line that ends in a comment is never recalled.
    let expected = reading(&LINES.replace('\n', " //\n"), &registry);
    for _ in 0..4 {
        assert_eq!(reading(&LINES.replace('\n', "   \n"), &registry), expected);
    }
}

/// The first two ops differ only in names, whose length moves the aliases after them.
const ALIASED: &str = r#"func.func @f(%x: i32, %longer: i32) {
  %0 = "arith.addi"(%x, %x) {note = #note} : (!int, i32) -> !int
  %1 = "arith.addi"(%longer, %longer) {note = #note} : (!int, i32) -> !int
  %2 = arith.addi %1, %longer : !int
  %3 = arith.constant {note = [#note, !int]} 1 : !int
  return
}
"#;

#[test]
fn a_recalled_line_follows_its_aliases() {
    let registry = crate::registry();
    let definitions = [
        "!int = i32\n#note = 1\n",
        "!int = i32\n#note = 2\n",
        "!int = i64\n#note = 2\n",
        "!int = i32\n#note = [\n",
        "!int = i32\n",
    ];
    let texts = definitions.map(|definitions| format!("{definitions}{ALIASED}"));
    let expected = texts.each_ref().map(|text| reading(&text.replace('\n', " //\n"), &registry));
    for (text, expected) in texts.iter().zip(&expected) {
        for _ in 0..4 {
            assert_eq!(&reading(&text.replace('\n', "   \n"), &registry), expected);
        }
    }
    let recalled = [(); 4].map(|()| {
        let parsed = parse(&texts[0], &registry, &Default::default());
        assert_eq!(ir::verify(&parsed.body, parsed.body.root(), &Default::default()), []);
        parsed.proven.len()
    });
    assert!(recalled[3] >= 4, "{recalled:?}");
}

#[test]
fn a_line_is_not_recalled_for_other_dialects() {
    let text = "%0 = arith.constant 1 : i32\n";
    let is_known = |registry: &ir::Registry| {
        let body = parse(text, registry, &Default::default()).body;
        body.top_level().all(|op| body.op(op).is("arith.constant"))
    };
    let registry = crate::registry();
    assert!((0..4).all(|_| is_known(&registry)));
    assert!(!is_known(&ir::Registry::new()));
}

/// The same valid line stands where its operand does not reach, or where it may not stand.
const PLACES: &str = r#"func.func @f(%x: i32, %c: i1) -> i32 {
  %0 = arith.addi %x, %x : i32
  cf.cond_br %c, ^left, ^right
^left:
  %1 = arith.addi %0, %0 : i32
  return %1 : i32
^right:
  %2 = arith.addi %1, %1 : i32
  return %2 : i32
}
func.func @g(%x: i32, %c: i1) -> i32 {
  %0 = arith.addi %x, %x : i32
  builtin.module {
    %1 = arith.addi %0, %0 : i32
    %2 = arith.addi %1, %1 : i32
  }
  return %0 : i32
}
func.func @h(%x: i32, %c: i1) -> i32 {
  scf.if %c {
    func.return %x : i32
  }
  func.return %x : i32
}
func.func @k(%x: i32) -> i64 {
  func.return %x : i32
}
"#;

#[test]
fn a_recalled_line_is_verified_in_its_place() {
    let registry = crate::registry();
    let faults = |text: &str| {
        let parsed = parse(text, &registry, &Default::default());
        let options = ir::VerifyOptions { proven: &parsed.proven, ..Default::default() };
        let found = ir::verify(&parsed.body, parsed.body.root(), &options);
        (found.into_iter().map(|it| it.message).collect::<Vec<_>>(), parsed.proven.len())
    };
    for function in PLACES.split_inclusive("\n}\n") {
        let (expected, _) = faults(&function.replace('\n', " //\n"));
        assert_eq!(expected.len(), 1, "{function}");
        let readings = [(); 4].map(|()| faults(function));
        assert!(readings.iter().all(|(found, _)| *found == expected), "{readings:?}");
        assert!(readings[3].1 > 0, "{function}");
    }
}

#[test]
fn names_of_any_length_are_told_apart_and_kept() {
    let registry = crate::registry();
    for length in 0..40 {
        let [a, b] = ["a", "b"].map(|last| format!("%{}{last}", &"x$.-_".repeat(8)[..length]));
        let text = format!(
            "func.func @f({a}: i32, {b}: i32) -> i32 {{\n  %0 = arith.subi {b}, {a} : i32\n  \
             %1 = arith.subi {a}, {a} : i32\n  return {b} : i32\n}}"
        );
        for _ in 0..3 {
            let body = parse(&text, &registry, &Default::default()).body;
            let options = PrintOptions { keep_names: true, ..Default::default() };
            let function = body.top_level().next().unwrap();
            assert_eq!(print(&body, function, &options).text.trim_end(), text);
        }
    }
}
