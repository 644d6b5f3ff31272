use std::path::{Path, PathBuf};
use std::process::Command;

use ir::parse::Parsed;
use ir::registry::Direction;
use ir::{Registry, VerifyOptions};
use ir_driver::testing::{check_folder, has_tool};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_llvm::register(&mut registry);
    passes_import_llvm::register(&mut registry);
    registry
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// Imports and verifies.
fn import(bytes: &[u8]) -> Parsed {
    let registry = registry();
    let Direction::Import { read, .. } = registry.translations[0].direction else { unreachable!() };
    let work = || {
        let mut parsed = read(bytes, &registry);
        parsed.diagnostics.extend(ir::verify(
            &parsed.body,
            parsed.body.root(),
            &VerifyOptions::default(),
        ));
        parsed
    };
    ir_driver::on_large_stack(work).unwrap()
}

fn printed(text: &[u8]) -> String {
    let parsed = import(text);
    assert!(!parsed.has_errors(), "{:?}", parsed.diagnostics);
    ir::print::print(&parsed.body, parsed.body.root(), &Default::default()).text
}

/// The text under the first error, and its message.
fn error(text: &str) -> (String, String) {
    let parsed = import(text.as_bytes());
    let error = parsed
        .diagnostics
        .iter()
        .find(|it| it.is_error())
        .unwrap_or_else(|| panic!("accepted: {text:.200}"));
    (text[error.span.range()].into(), error.message.clone())
}

#[test]
fn files() {
    check_folder(&registry(), folder("files"));
}

#[test]
fn malformed_modules_are_located() {
    for (text, place, message) in [
        ("@g = global i32 1\n@g = global i8 1", "@g", "redefinition of global '@g'"),
        ("@g = global ptr @h", "@h", "use of undefined value '@h'"),
        ("@g = external global %t", "%t", "use of undefined type '%t'"),
        ("@g = global i8 0, comdat($c)", "$c", "use of undefined comdat '$c'"),
        ("!0 = !DIFile(\"a\")", "\"a\"", "expected field label here"),
        ("!0 = !{!1}", "!1", "use of undefined metadata '!1'"),
        ("%t = type { [1 x %t] }\n@g = external global %t", "%t", "type '%t' contains itself"),
        ("@g = global float 0.1", "0.1", "this number is invalid for type 'float'"),
        (
            "@g = global [2 x i8] c\"abc\"",
            "c\"abc\"",
            "a string of 3 bytes is invalid for type '[2 x i8]'",
        ),
        ("@g = global [1 x i8] [i16 1]", "i16 1", "value has type 'i16' but expected 'i8'"),
        ("@g = global [2 x i8] c\"ab", "\"", "end of file in string constant"),
        ("@g = global i8 0, align 3", "3", "alignment is not a power of two"),
        ("target datalayout = \"e-q\"", "e-q", "malformed data layout token 'q'"),
        ("func.func @f()", "func.func", "expected top-level entity"),
    ] {
        assert_eq!(error(text), (place.into(), message.into()));
    }
}

#[test]
fn malformed_bodies_are_located() {
    for (body, place, message) in [
        ("ret i32 %y", "%y", "use of undefined value '%y'"),
        ("ret i8 %x", "%x", "'%x' defined with type 'i32' but expected 'i8'"),
        ("ret void", "void", "value has type 'void' but expected 'i32'"),
        ("%x = add i32 1, 1\nret i32 0", "%x", "multiple definition of '%x'"),
        ("%a = fadd i32 %x, %x", "fadd i32 %x, %x", "invalid operands for fadd: 'i32', 'i32'"),
        ("%a = zext i32 %x to i8", "zext i32 %x to i8", "invalid zext from 'i32' to 'i8'"),
        ("%a = plus i32 %x, 1", "plus", "expected instruction opcode, found 'plus'"),
        (
            "%a = add i32 %x, 1",
            "}",
            "expected instruction opcode: a block must end in a terminator",
        ),
        (
            "%a = add i32 %a, 1\nret i32 0",
            "%a = add i32 %a, 1",
            "the definition of '%a' does not dominate this use",
        ),
        (
            "br label %b\nb: %p = phi i32\nret i32 0",
            "%p = phi i32",
            "this phi has no entry for its predecessor '%0'",
        ),
        (
            "br label %b\nb: %p = phi i32 [1, %0], [2, %0]\nret i32 0",
            "%p = phi i32 [1, %0], [2, %0]",
            "this phi has different values for '%0'",
        ),
        (
            "br label %b\nb: %p = phi i32 [1, %0], [2, %b]\nret i32 0",
            "%p = phi i32 [1, %0], [2, %b]",
            "this phi has an entry for '%b', which is not a predecessor",
        ),
        ("a: br label %a", "br label %a", "the entry block cannot have predecessors"),
        (
            "%a = cleanuppad within none []",
            "cleanuppad",
            "'cleanuppad' has no counterpart in the llvm dialect",
        ),
        (
            "br i1 true, label %a, label %b\na: %y = add i32 1, 1\nbr label %b\nb: ret i32 %y",
            "ret i32 %y",
            "operand #0 does not dominate this use",
        ),
    ] {
        assert_eq!(
            error(&format!("define i32 @f(i32 %x) {{\n{body}\n}}")),
            (place.into(), message.into())
        );
    }
}

#[test]
fn extreme_input_meets_a_stated_limit() {
    let numbered =
        |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let types = |count, fields: &'static str| {
        let lines = numbered(count, &|n| {
            format!("%t{} = type {{ {} }}\n", n + 1, fields.replace('T', &format!("%t{n}")))
        });
        format!("%t0 = type {{ i8 }}\n{lines}@g = external global %t{count}")
    };
    let scopes =
        numbered(10_000, &|n| format!("!{n} = !DILexicalBlock(scope: !{})\n", (n + 1) % 10_000));
    for text in [
        format!("@g = external global {}", "[1 x ".repeat(100_000)),
        format!("@g = global i64 {}", "add (i64 ".repeat(100_000)),
        format!("!0 = {}", "!{".repeat(100_000)),
        types(10_000, "T"),
        types(60, "T, T"),
        "@g = global <4000000000 x ptr> splat (ptr @g)".into(),
        format!("define void @f() {{\nret void, !dbg !DILocation(scope: !0)\n}}\n{scopes}"),
    ] {
        let (_, message) = error(&text);
        assert!(message.contains("limit of"), "{message}");
    }
}

#[test]
fn encodings() {
    let plain =
        "; caf\u{e9}\n@g = global [1 x i8] c\"a\"\ndefine void @f() {\n  ret void ; done\n}\n";
    let saved = format!("\u{feff}{}", plain.replace('\n', "\r\n").replace("  ", "\t"));
    let latin1: Vec<u8> = plain.chars().map(|letter| letter as u8).collect();
    assert_eq!(printed(saved.as_bytes()), printed(plain.as_bytes()));
    assert_eq!(printed(&latin1), printed(plain.as_bytes()));
    assert!(import(b"@g = global [1 x i8] c\"\xE9\"").diagnostics[0].message.contains("UTF-8"));
    assert!(import(b"BC\xC0\xDE\x35\x14").diagnostics[0].message.contains("llvm-dis"));
}

#[test]
fn ops_carry_their_source() {
    let text =
        "@g = global ptr @f\ndefine i32 @f(i32 %x) {\n  %sum = add i32 %x, 1\n  ret i32 %sum\n}";
    let body = import(text.as_bytes()).body;
    let sources: Vec<_> = body.pre_order(body.root())[1..]
        .iter()
        .map(|&op| &text[body.op(op).span().range()])
        .collect();
    let (global, sum) = ("@g = global ptr @f", "%sum = add i32 %x, 1");
    assert_eq!(
        sources,
        [global, global, global, &text[global.len() + 1..], sum, sum, "ret i32 %sum"]
    );
}

fn output(program: &str, arguments: &[&str]) -> Vec<u8> {
    let done = Command::new(program).args(arguments).output().unwrap();
    assert!(done.status.success(), "{program}: {}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

fn assert_same_as_mlir_translate(llvm_ir: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, llvm_ir).unwrap();
    let theirs = output("mlir-translate-22", &["--import-llvm", file.path().to_str().unwrap()]);
    let (ours, theirs) = (printed(llvm_ir), String::from_utf8(theirs).unwrap());
    let is_compared = |line: &&str| !line.contains("di_global_variable<");
    for (ours, theirs) in ours.lines().filter(is_compared).zip(theirs.lines().filter(is_compared)) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(ours.lines().count(), theirs.lines().count());
}

#[test]
fn compiled_programs_import_as_with_mlir_translate() {
    if has_tool("clang-22") && has_tool("mlir-translate-22") {
        for program in ["tables.c", "shapes.cpp"].map(|name| folder("programs").join(name)) {
            for flags in [["-O0", "-g0"], ["-O2", "-g0"], ["-O2", "-g"]] {
                let rest = ["-S", "-emit-llvm", "-o-", program.to_str().unwrap()];
                assert_same_as_mlir_translate(&output("clang-22", &[&flags[..], &rest].concat()));
            }
        }
    }
}

#[test]
fn random_modules_import_as_with_mlir_translate() {
    if has_tool("llvm-stress-22") && has_tool("mlir-translate-22") {
        for seed in 1000..1010 {
            assert_same_as_mlir_translate(&output(
                "llvm-stress-22",
                &[&format!("-seed={seed}"), "-size=80"],
            ));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    /// One word is replaced by another of the same file, or by nothing.
    #[test]
    fn damaged_files_import_or_get_an_error_in_the_text(
        name in prop::sample::select(&["constants", "module", "instructions", "intrinsics", "metadata", "debug-info"][..]),
        target: prop::sample::Index,
        source: Option<prop::sample::Index>,
    ) {
        let text = std::fs::read_to_string(folder("files").join(name).with_extension("ll")).unwrap();
        let mut words: Vec<&str> = text.split_inclusive([' ', '(', ',', '\n']).collect();
        let (target, replacement) = (target.index(words.len()), source.map_or("", |it| *it.get(&words)));
        words[target] = replacement;
        let damaged = words.concat();
        let parsed = import(damaged.as_bytes());
        for diagnostic in &parsed.diagnostics {
            prop_assert!(damaged.get(diagnostic.span.range()).is_some() && !diagnostic.message.contains("internal"));
        }
        if !parsed.has_errors() {
            let again = ir::parse::parse(&printed(damaged.as_bytes()), &registry(), &Default::default());
            prop_assert!(!again.has_errors(), "{:?}", again.diagnostics);
        }
    }
}

#[test]
fn debug_info_that_names_a_node_of_the_wrong_kind_is_left_out() {
    let with_variable = |node: &str| {
        let text = format!(
            r#"@g = global i8 0, !dbg !0
!llvm.module.flags = !{{!4}}
!0 = !DIGlobalVariableExpression(var: {node}, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "g", file: !2, type: !3)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = !DIBasicType(name: "char", size: 8)
!4 = !{{i32 2, !"Debug Info Version", i32 3}}"#
        );
        printed(text.as_bytes()).contains("di_global_variable_expression")
    };
    assert!(with_variable("!1"));
    assert!(!with_variable("!3"));
}
