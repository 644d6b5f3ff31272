//! Text in, text out. `$0` marks the cursor.

use super::*;
use crate::Document;
use expect_test::expect;
use ir::{Cancel, Place, Registry};
use std::sync::Arc;

fn open(marked: &str) -> (Document, usize, String) {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    passes_general::register(&mut registry);
    passes_affine::register(&mut registry);
    let text = marked.replace("$0", "");
    let mut document = Document::new(&text, Arc::new(registry));
    document.set_pipeline(ir::pass::Pipeline::parse("lower-affine", document.registry()).ok());
    assert!(document.refresh(&Cancel::default()));
    (document, marked.find("$0").unwrap_or(0), text)
}

fn in_function(body: &str) -> String {
    format!(
        "func.func @f(%n: i32, %x: f32, %m: memref<8xf32>, %i: index) {{\n  {body}\n  return\n}}\n"
    )
}

fn whole(text: &str) -> Span {
    Span::new(0, text.len())
}

fn hovered(marked: &str) -> String {
    let (document, offset, _) = open(marked);
    let parts = hover(&document, offset, &Cancel::default()).map(|it| it.parts).unwrap_or_default();
    let text = |(HoverPart::Code(_, text) | HoverPart::Text(text) | HoverPart::Markdown(text))| {
        text + "\n"
    };
    parts.into_iter().map(text).collect()
}

fn renamed(marked: &str, new: &str) -> String {
    let (document, offset, text) = open(marked);
    rename(&document, offset, new).map_or_else(|refusal| refusal, |edits| apply_edits(&text, edits))
}

fn completed(marked: &str) -> Vec<Completion> {
    let (document, offset, _) = open(marked);
    completions(&document, offset).map(|it| it.items).unwrap_or_default()
}

fn labels(marked: &str) -> String {
    completed(marked).into_iter().map(|it| it.label).take(6).collect::<Vec<_>>().join(" ")
}

fn fixed(text: &str) -> Vec<String> {
    let (document, ..) = open(text);
    let fixes = quick_fixes(&document, whole(text), &Cancel::default());
    fixes.into_iter().map(|fix| apply_edits(text, vec![fix.edit])).collect()
}

#[test]
fn hover_tells_a_values_type_origin_constant_and_fate() {
    expect![[r#"
        %four : i32
        Constant 4 : i32
        Result of arith.muli, with 1 use:
        %four = arith.muli %two, %two : i32
    "#]].assert_eq(&hovered(&in_function(
        "%two = arith.constant 2 : i32\n  %four = arith.muli %two, %two : i32\n  %r = arith.addi %fo$0ur, %n : i32",
    )));
    expect![[r#"
        %v : f32
        Result of affine.load, with 0 uses:
        %v = affine.load %m[3] : memref<8xf32>
        After lower-affine:
        %c3 = arith.constant 3 : index
        %v = memref.load %m[%c3] : memref<8xf32>
    "#]]
    .assert_eq(&hovered(&in_function("%v$0 = affine.load %m[3] : memref<8xf32>")));
    expect![[r#"
        arith.cmpi
        Compares integers. The predicate says whether they count as signed.
        arith.cmpi predicate, %lhs, %rhs : type
        operand   lhs: signless-integer-like
        operand   rhs: signless-integer-like
        attribute predicate: eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge
        result    result: bool-like
    "#]]
    .assert_eq(&hovered(&in_function("%r = arith.cm$0pi eq, %n, %n : i32")));
    expect![[r#"
        ^a:
        Predecessors: ^a, the entry block
        Successors: ^a
    "#]]
    .assert_eq(&hovered("func.func @f() {\n  cf.br ^a$0\n^a:\n  cf.br ^a\n}"));
}

#[test]
fn hover_elides_huge_constants() {
    let numbers = ir::joined(0..5000);
    let shown = hovered(&in_function(&format!(
        "%w$0 = arith.constant dense<[{numbers}]> : tensor<5000xi32>"
    )));
    assert!(shown.len() < 1000 && shown.contains("tensor<5000xi32>"), "{shown}");
}

#[test]
fn definitions_are_found_in_broken_text_and_unknown_dialects() {
    for (marked, wanted) in [
        (in_function("%a = arith.addi ((%n\n  %b = arith.negf %x$0 : f32"), "%x"),
        ("toy.func @g(%a: !toy.t) {\n  toy.print %a$0\n}".into(), "%a"),
        ("toy.func @g() {\n}\ntoy.func @h() {\n  toy.call @g$0()\n}".into(), "@g"),
        (
            "module @m {\n  func.func private @g()\n}\n\"t.use\"() {r = @m::@g$0} : () -> ()"
                .into(),
            "@g",
        ),
        (
            in_function("%r:2 = \"t.two\"() : () -> (i1, i1)\n  \"t.use\"(%r#1$0) : (i1) -> ()"),
            "%r",
        ),
        ("!t = i32\nfunc.func private @g(!t$0)".into(), "!t"),
    ] {
        let (document, offset, text) = open(&marked);
        let start = text.find(wanted).unwrap();
        assert_eq!(
            definition(&document, offset),
            Some(Place::Span(Span::new(start, start + wanted.len()))),
            "{marked}"
        );
    }
}

#[test]
fn rename_keeps_to_its_scope() {
    let two = |a: &str, b: &str| {
        format!(
            "func.func @a({a}: i1) -> i1 {{ return {a} : i1 }}\nfunc.func @b({b}: i1) {{ return }}"
        )
    };
    assert_eq!(renamed(&two("%x", "%x").replacen("%x", "%x$0", 1), "y"), two("%y", "%x"));
    let modules = "module {\n  func.func private @g$0()\n  \"t.use\"() {r = #t.a<@g>} : () -> ()\n}\nfunc.func private @g()\n";
    assert_eq!(renamed(modules, "a b"), modules.replace("$0", "").replacen("@g", "@\"a b\"", 2));
    let generic = "\"func.func\"() <{sym_name = \"g\", sym_visibility = \"private\", function_type = () -> ()}> ({}) : () -> ()\n";
    assert_eq!(
        renamed(
            &format!("{generic}func.func @f() {{\n  call @g$0() : () -> ()\n  return\n}}"),
            "@h"
        ),
        format!(
            "{}func.func @f() {{\n  call @h() : () -> ()\n  return\n}}",
            generic.replace("\"g\"", "\"h\"")
        ),
    );
    assert_eq!(
        renamed("#a$0 = 1\n#b = [#a]\n// -----\n#a = 2", "c"),
        "#c = 1\n#b = [#c]\n// -----\n#a = 2"
    );
}

#[test]
fn rename_refuses_a_clash_or_a_bad_name() {
    let loops = in_function(
        "affine.for %a$0 = 0 to 8 {\n    %inner = arith.negf %x : f32\n  }\n  affine.for %b = 0 to 8 {\n  }",
    );
    assert!(renamed(&loops, "%b").contains("affine.for %b = 0 to 8 {\n    %inner"));
    for name in ["%x", "%inner"] {
        assert_eq!(renamed(&loops, name), format!("'{name}' is already the name of a value here"));
    }
    assert_eq!(renamed(&loops, "a b"), "'%a b' cannot be the name of a value");
    assert!(renamed("func.func private @a$0()\nfunc.func private @b()", "b").contains("already"));
    assert!(
        renamed("func.func @f() {\n  cf.br ^a$0\n^a:\n  cf.br ^b\n^b:\n  return\n}", "b")
            .contains("already")
    );
    assert!(renamed("#a$0 = 1\n#b = 2", "b").contains("already"));
}

#[test]
fn completion_puts_values_of_the_right_type_first() {
    assert_eq!(labels(&in_function("%r = arith.addf %$0")), "%x %i %m %n");
    assert!(labels(&in_function("%r = arith.addi %n, %$0")).starts_with("%n %i"));
    assert!(labels(&in_function("%r = memref.load %$0")).starts_with("%m"));
    let ended = in_function(
        "affine.for %k = 0 to 8 {\n    %gone = arith.negf %x : f32\n  }\n  %own = arith.negf %$0",
    );
    assert_eq!(labels(&ended), "%x %i %m %n");
    assert!(
        labels(&format!("func.func private @g(i32, f32)\n{}", in_function("call @g(%n, %$0")))
            .starts_with("%x")
    );
}

#[test]
fn completion_knows_each_kind_of_name() {
    assert_eq!(labels(&format!("func.func private @g()\n{}", in_function("call @$0"))), "@g @f");
    assert_eq!(labels("func.func @f() {\n  cf.br ^$0\n^exit:\n  return\n}"), "^exit");
    assert!(
        labels(&format!("#map = affine_map<() -> (1)>\n{}", in_function("%r = affine.apply #$0")))
            .starts_with("#map")
    );
    assert!(labels(&in_function("%r = arith.cmpi $0")).starts_with("eq ne slt"));
    assert!(labels(&in_function("%r = arith.negf %x : $0")).starts_with("f32"));
    assert!(labels(&in_function("ret$0")).starts_with("return"));
    assert_eq!(labels("toy.func @g() {\n  toy.print\n  toy.p$0\n}"), "toy.print");
    assert_eq!(labels("// RUN: mlir-opt %s --lower-aff$0"), "lower-affine");
    assert!(
        labels("// RUN: mlir-opt --pass-pipeline='builtin.module(canonicalize{max-it$0")
            .starts_with("max-iterations")
    );
    assert_eq!(labels("// an ordinary comm$0"), "");
}

#[test]
fn completion_gives_ops_with_a_snippet() {
    let snippet = |name: &str| {
        let items = completed(&in_function(&format!("{name}$0")));
        let item = items.into_iter().find(|item| item.label == name).unwrap();
        assert!(!item.documentation.is_empty());
        item.snippet.unwrap_or_default() + "\n"
    };
    let names =
        ["arith.cmpi", "memref.load", "call", "return", "cf.cond_br", "scf.for", "arith.constant"];
    expect![[r#"
        arith.cmpi ${1|eq,ne,slt,sle,sgt,sge,ult,ule,ugt,uge|}, ${2:%lhs}, ${3:%rhs} : ${4:type}
        memref.load ${1:%memref}[${2:%indices}] : ${3:type}
        call ${1:@callee}(${2:%operands}) : ${3:(types) -> type}
        return ${1:%operands} : ${2:types}
        cf.cond_br ${1:%condition}, ${2:^trueDest}, ${3:^falseDest}
        scf.for ${1:%i} = ${2:%start} to ${3:%end} step ${4:%step} {
        	$5
        }
        arith.constant ${1:value} : ${2:type}
    "#]]
    .assert_eq(&names.map(snippet).concat());
}

#[test]
fn signature_marks_the_operand_being_typed() {
    let active = |marked: &str| {
        let (document, offset, _) = open(marked);
        let found = signature(&document, offset).unwrap();
        found.label[found.parameters[found.active.unwrap()].0.clone()].to_owned()
    };
    assert_eq!(active(&in_function("%r = arith.addi %n, $0")), "%rhs");
    assert_eq!(active(&in_function("call @f(%n, $0")), "%x: f32");
}

#[test]
fn quick_fixes_cure_slips() {
    let callee = |body: &str| {
        format!(
            "#shift = affine_map<() -> (1)>\nfunc.func private @helper()\n{}",
            in_function(body)
        )
    };
    for (broken, slip, cure) in [
        (in_function("%r = arith.negg %x : f32"), "negg", "negf"),
        (
            in_function("%value = arith.negf %x : f32\n  %r = arith.negf %valu : f32"),
            "%valu ",
            "%value ",
        ),
        (callee("call @helpr() : () -> ()"), "helpr", "helper"),
        (callee("%r = affine.apply #shif()"), "#shif(", "#shift("),
        (in_function("cf.br ^exot\n^exit:"), "exot", "exit"),
        (in_function("%r = arith.negf %x : f64"), "f64", "f32"),
        (in_function("%r = arith.extsi %n : i16 to i64"), "i16", "i32"),
        ("func.func @f(%n: i32) -> i64 {\n  return %n : i32\n}".into(), "i64", "i32"),
        (
            "func.func @f(%n: i32) -> i32 {\n  %r = arith.addi %n, %n : i32\n}".into(),
            "\n}",
            "\n  return %r : i32\n}",
        ),
        ("func.func @f(%n: i32) {\n}".into(), "\n}", "\n  return\n}"),
        (
            in_function("%r = scf.for %k = %i to %i step %i iter_args(%a = %x) -> f32 {\n  }"),
            "\n  }",
            "\n    scf.yield %a : f32\n  }",
        ),
    ] {
        assert_eq!(fixed(&broken).first(), Some(&broken.replace(slip, cure)), "{broken}");
    }
}

#[test]
fn an_op_converts_to_generic_form_and_back() {
    let convert = |text: &str, word: &str| {
        let (document, ..) = open(text);
        apply_edits(
            text,
            other_form(&document, text.find(word).unwrap(), &Cancel::default()).unwrap().1,
        )
    };
    let custom = in_function("affine.for %k = 0 to 8 {\n    %r = arith.negf %x : f32\n  }");
    for word in ["arith.negf", "affine.for", "func.func"] {
        let generic = convert(&custom, word);
        assert!(generic.contains(&format!("\"{word}\"(")), "{generic}");
        assert_eq!(convert(&generic, word), custom);
    }
}

#[test]
fn hints_show_what_the_syntax_leaves_out() {
    let (document, _, text) = open(&in_function(
        "affine.for %k = 0 to 8 {\n    %v = affine.load %m[%k] : memref<8xf32>\n    %c = arith.cmpf olt, %v, %x : f32\n    %s = arith.addf %v, %x : f32\n  }",
    ));
    let hints = inlay_hints(&document, whole(&text))
        .into_iter()
        .map(|(span, hint)| format!("{}{hint}", &text[span.range()]));
    assert_eq!(ir::joined(hints), "%k: index, %v: f32, %c: i1");
}

#[test]
fn unused_values_and_unreachable_blocks_are_found() {
    let (document, ..) = open(
        "func.func @f(%a: i1, %b: i1, %_c: i1) -> i1 {\n  return %a : i1\n^dead:\n  cf.br ^dead\n}",
    );
    let found = document.units().flat_map(unneeded).map(|hint| hint.message);
    assert_eq!(ir::joined(found), "'%b' is never used, '^dead' is never reached");
}

#[test]
fn a_hint_moves_with_its_function() {
    let (mut document, _, text) =
        open("func.func private @g()\nfunc.func @f(%b: i1) {\n  return\n}");
    for moved in 0..2 {
        let starts = document.units().flat_map(unneeded).map(|hint| hint.span.start as usize);
        assert_eq!(Vec::from_iter(starts), [text.find("%b").unwrap() + moved]);
        document.edit(9..9, " ");
        document.refresh(&Default::default());
    }
}

#[test]
fn outline_and_calls() {
    let (document, offset, text) = open(
        "!t = i1\nmodule @m {\n  func.func private @g$0()\n  func.func @f() {\n    call @g() : () -> ()\n    call @g() : () -> ()\n    return\n  }\n}\n",
    );
    let items = outline(&document);
    assert_eq!(ir::joined(items.iter().map(|item| &item.name)), "!t, @m, @g, @f");
    assert_eq!(items[1].span.end as usize, text.len() - 1);
    let described = |calls: Vec<Call>| {
        ir::joined(calls.iter().map(|call| format!("{} x{}", call.other.name, call.sites.len())))
    };
    assert_eq!(described(callers(&document, offset)), "@f x2");
    assert_eq!(described(callees(&document, text.find("@f").unwrap())), "@g x2");
}

#[test]
fn selections_grow_and_regions_fold() {
    let (document, offset, text) = open(&in_function("%v = memref.load %m[%i$0] : memref<8xf32>"));
    let grown: Vec<&str> =
        selection(&document, offset).into_iter().map(|span| &text[span.range()]).collect();
    assert_eq!(grown[..3], ["%i", "[%i]", "%v = memref.load %m[%i] : memref<8xf32>"]);
    let text = "// a\n// b\nt.f {\n  t.op\n}\n";
    assert_eq!(
        folds(text).iter().map(|fold| &text[fold.span.range()]).collect::<Vec<_>>(),
        ["// a\n// b", "{\n  t.op"]
    );
}

#[test]
fn formatting_changes_only_indentation() {
    let tidy = "\u{feff}func.func @f() {\r\n  // CHECK: x \r\n  t.op {a = \"}\"}\r\n      : i1\r\n^b:\r\n  t.r {\r\n    return\r\n  }\r\n}\r\n";
    let messy = "\u{feff}func.func @f() {  \r\n// CHECK: x \r\nt.op {a = \"}\"}\r\n    : i1\r\n\t^b:\r\n t.r {\r\nreturn\r\n      }\r\n }\r\n";
    assert_eq!(format(messy), tidy);
    assert_eq!(format(tidy), tidy);
    for untouched in ["t.f {\n      t.op (\n}\n", "#a = #t.opaque<one  \n       two>\n"] {
        assert_eq!(format(untouched), untouched);
    }
    assert_eq!(
        format("t.f {\nt.op\n// -----\nt.f {\nt.op\n}"),
        "t.f {\nt.op\n// -----\nt.f {\n  t.op\n}"
    );
}

#[test]
fn a_graph_has_branches_and_regions() {
    let found = graph(
        "t.func @f() {\n  t.br ^a, ^b\n^a:\n  t.loop {\n    t.op\n  }\n  t.br ^b(%x : i1)\n^b(%y: i1):\n  return\n}",
    );
    let label = |block: usize| &found.blocks[block].label;
    let edges = found
        .edges
        .iter()
        .map(|edge| format!("{} {} {}", label(edge.from), edge.enters_region, label(edge.to)));
    assert_eq!(ir::joined(edges), "^a true t.loop, @f false ^a, @f false ^b, ^a false ^b");
    assert_eq!((found.blocks[1].line, found.blocks[1].end_line), (2, 6));
}

#[test]
fn a_log_gives_the_stages_of_one_function() {
    let log = "// -----// IR Dump After CSE (cse) //----- //\nt.func @a() {\n  t.old\n}\n\n\
        // -----// IR Dump After CSE (cse) //----- //\nt.func @b() {\n}\n\n\
        // -----// IR Dump After Inliner (inline) //----- //\nmodule {\n  t.func @a() {\n    t.old\n  }\n}\n\n\
        // -----// IR Dump After Lower Failed (lower) ('t.func' operation: @a) //----- //\nt.func @a() {\n  t.new\n}\n";
    let stages = log_preview(log, log.find("t.old").unwrap()).unwrap().stages;
    let described = stages.iter().map(|stage| format!("{} {}", stage.pass, stage.changed));
    assert_eq!(ir::joined(described), "cse false, inline false, lower (failed) true");
}

#[test]
fn no_question_panics_at_any_offset_of_damaged_text() {
    let source = format!(
        "#é = 1\n!t = i1\nmodule @m {{\n{}}}\n// RUN: x --cse\n",
        in_function(
            "%r:2 = scf.for %k = %i to %i step %i iter_args(%a = %x, %b = %x) -> (f32, f32) {\n    scf.yield %a, %b : f32, f32\n  } {s = \"😀\"}\n  cf.br ^b\n^b:\n  call @f(%n, %r#1, %m, %i) : (i32, f32, memref<8xf32>, index) -> ()"
        ),
    );
    let cancel = Cancel::default();
    for cut in (0..source.len()).step_by(11).map(|at| source.floor_char_boundary(at)) {
        let (document, _, text) =
            open(&[&source[..cut], &source[source.ceil_char_boundary(cut + 5)..]].concat());
        assert_eq!(format(&format(&text)), format(&text));
        drop((
            outline(&document),
            folds(&text),
            graph(&text),
            quick_fixes(&document, whole(&text), &cancel),
        ));
        drop((highlights(&document, whole(&text)), inlay_hints(&document, whole(&text))));
        for offset in (cut % 3..text.len() + 2).step_by(3) {
            drop((
                hover(&document, offset, &cancel),
                completions(&document, offset),
                signature(&document, offset),
            ));
            drop((
                rename(&document, offset, "z"),
                selection(&document, offset),
                callers(&document, offset),
            ));
        }
    }
}
