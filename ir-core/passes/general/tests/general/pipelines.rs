//! Reading and printing pipelines.

use crate::{printed, read, registry, transformed};
use ir::pass::{Pipeline, Step};

#[test]
fn both_forms_print_as_they_read() {
    let registry = registry();
    for (text, wanted) in [
        ("", ""),
        (" cse , inline{ max-iterations=2 } ", "cse,inline{max-iterations=2}"),
        ("builtin.module(cse)", "cse"),
        ("func.func(cse,sccp),cse", "builtin.module(func.func(cse,sccp),cse)"),
        ("builtin.module(builtin.module(any(cse)))", "builtin.module(builtin.module(any(cse)))"),
        ("canonicalize{top-down}", "canonicalize{top-down=true}"),
        (
            "inline{default-pipeline={cse,canonicalize{top-down=0}}}",
            r#"inline{default-pipeline="cse,canonicalize{top-down=0}"}"#,
        ),
    ] {
        assert_eq!(Pipeline::parse(text, &registry).unwrap().to_string(), wanted);
        assert_eq!(Pipeline::parse(wanted, &registry).unwrap().to_string(), wanted);
    }
    let step = Step::parse("inline", "max-iterations=1 default-pipeline=''", &registry).unwrap();
    assert_eq!(step.to_string(), r#"inline{default-pipeline="" max-iterations=1}"#);
}

#[test]
fn faults_name_their_place_and_cause() {
    let registry = registry();
    let deep = "any(".repeat(100_000);
    for (text, place, cause) in [
        ("cse,canonicalise", "canonicalise", "did you mean 'canonicalize'?"),
        ("inline{max-iteration=2}", "max-iteration", "did you mean 'max-iterations'?"),
        ("inline{max-iterations=many}", "max-iterations", "takes an integer, not 'many'"),
        ("inline{default-pipeline='cse,scp'}", "scp", "unknown pass 'scp'"),
        ("inline{default-pipeline='cse}", "'cse}", "never closed"),
        ("cse{x}", "x", "it takes none"),
        ("func.func(cse", "", "expected ',' or ')'"),
        ("cse é", "é", "expected ','"),
        ("cse,,cse", ",", "expected the name of a pass"),
        ("scf.for(cse)", "scf.for", "not isolated from above"),
        (&deep, "any", "limit of 64"),
    ] {
        let error = Pipeline::parse(text, &registry).unwrap_err();
        assert_eq!(&text[error.span.range()], place);
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn nesting_selects_the_ops_that_a_pass_runs_on() {
    let registry = registry();
    let function =
        |number| format!("func.func @f() {{\n%dead = arith.constant {number} : i32\nreturn\n}}\n");
    let body = read(&format!("{}module {{\n{}}}", function(1), function(2)), &registry);
    for (pipeline, left) in [
        ("cse", [false, false]),
        ("func.func(cse)", [false, true]),
        ("builtin.module(builtin.module(func.func(cse)))", [true, false]),
    ] {
        let text = printed(&transformed(&body, pipeline, &registry));
        assert_eq!(["constant 1", "constant 2"].map(|it| text.contains(it)), left, "{pipeline}");
    }
}
