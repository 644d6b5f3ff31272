//! Past each limit of docs/limits.md, the answer is a diagnostic that names it. The budget of a pass is
//! tested with the pass runner, where it can be made small.

use crate::call;
use crate::support::{product, run};

fn nested(open: &str, inner: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + inner + &close.repeat(levels)
}

fn with_attribute(attribute: &str) -> String {
    format!("module attributes {{my.a = {attribute}}} {{}}\n")
}

/// Aliases that each wrap the one before, with `$` for it.
fn aliases(count: usize, wrapped: &str) -> String {
    let define = |n| format!("#a{} = {}\n", n + 1, wrapped.replace('$', &format!("#a{n}")));
    let definitions: String = (0..count).map(define).collect();
    format!("#a0 = 1\n{definitions}{}", with_attribute(&format!("#a{count}")))
}

fn with_map(expression: &str) -> String {
    with_attribute(&format!("affine_map<(d0, d1) -> ({expression})>"))
}

#[track_caller]
fn assert_refused(arguments: &str, input: &str, limit: &str) {
    let finished = call(arguments, input);
    let is_named = |line: &str| line.contains("error: ") && line.contains(limit);
    assert!(
        finished.err.lines().any(is_named),
        "{arguments}: no '{limit}' in {:.400}",
        finished.err
    );
    assert!(matches!(finished.status, 1 | 2), "{arguments}: status {}", finished.status);
}

#[test]
fn text_past_a_limit_is_refused() {
    for (input, limit) in [
        (nested("module {\n", "", "}\n", 1100), "limit of 1024 levels"),
        (
            format!(
                "func.func @f() {{\n{}return\n}}",
                nested("\"a.b\"() ({\n", "", "}) : () -> ()\n", 1100)
            ),
            "limit of 1024 levels",
        ),
        (with_attribute(&nested("tuple<", "i1", ">", 1100)), "limit of 1024 levels"),
        (with_attribute(&nested("[", "1", "]", 1100)), "limit of 1024 levels"),
        (with_map(&nested("(", "d0", ")", 1100)), "limit of 1024 levels"),
        (aliases(90, &nested("[", "$", "]", 100)), "limit of 8192 levels"),
        (aliases(30, "[$, $]"), "limit of 16777216 parts"),
        (with_map(&format!("d0{}", " floordiv 3 mod 1000".repeat(300))), "limit of 512 levels"),
        (with_attribute("i16777216"), "limited to 16777215 bits"),
        (with_attribute(&("9".repeat(100_001) + " : i1000000")), "limit of 100000 digits"),
        (with_attribute("-1 : i65537"), "limit of 65536 bits"),
        (
            with_attribute(&format!("dense<[{}0]> : tensor<140001xi65536>", "0,".repeat(140_000))),
            "limit of 1073741824 bytes",
        ),
        ("%r:1048577 = \"a.b\"() : () -> ()".into(), "limit of 1048576"),
    ] {
        assert_refused("opt --allow-unregistered-dialect", &input, limit);
        assert_refused("check -", &input, limit);
    }
}

#[test]
fn text_just_below_a_limit_is_read() {
    for input in [
        nested("module {\n", "", "}\n", 1000),
        with_attribute(&nested("[", "1", "]", 1000)),
        aliases(80, &nested("[", "$", "]", 100)),
        with_attribute("i16777215"),
        with_attribute("-1 : i65536"),
    ] {
        for arguments in ["opt", "check -"] {
            let finished = call(arguments, &input);
            assert_eq!(finished.status, 0, "{arguments}: {:.400}", finished.err);
        }
    }
}

#[test]
fn a_deep_pipeline_is_refused() {
    let pipeline = nested("builtin.module(", "cse", ")", 70);
    assert_refused(&format!("opt --pass-pipeline={pipeline}"), "", "limit of 64");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::Builder::new().suffix(".mlir").tempfile().unwrap();
    file.as_file().set_len((2 << 30) + 1).unwrap();
    for command in ["opt", "check"] {
        let finished = run(product(&[command]).arg(file.path()), "");
        assert!(finished.err.contains("limit of 2 GiB"), "{}", finished.err);
    }
}

#[test]
fn a_function_is_not_read_past_a_thousand_errors() {
    for faulty in
        ["arith.constant ?", "\"a.b\"(%gone$) : (i1) -> ()", "%r$ = arith.addf %a, %a : i1"]
    {
        let lines: String = (0..1500).map(|n| faulty.replace('$', &n.to_string()) + "\n").collect();
        let found = call("check -", &format!("func.func @f(%a: i1) {{\n{lines}return\n}}")).err;
        assert_eq!(found.matches(": error: ").count(), 1000, "{faulty}");
        assert_eq!(found.matches("limit of 1000 errors").count(), 1, "{faulty}");
    }
}

#[test]
fn a_map_with_too_many_inputs_is_not_composed() {
    for (inputs, is_composed) in [(1024, true), (1025, false)] {
        let list = |item: &str| {
            Vec::from_iter((0..inputs).map(|n| item.replace('$', &n.to_string()))).join(", ")
        };
        let (arguments, dims, operands) = (list("%a$: index"), list("d$"), list("%a$"));
        let input = format!(
            "func.func @f({arguments}) -> index {{
  %twice = affine.apply affine_map<(d0) -> (d0 * 2)>(%a0)
  %least = affine.min affine_map<({dims}) -> ({dims})>({})
  return %least : index
}}",
            operands.replacen("%a0", "%twice", 1)
        );
        let output = call("opt --canonicalize", &input).out;
        assert!(output.contains("affine.min"));
        assert_eq!(output.contains("affine.apply"), !is_composed, "{inputs}");
    }
}
