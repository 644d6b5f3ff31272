//! A large document keeps little IR when it is opened, which must change no answer.

use crate::{open, replace, report};
use analysis::{Document, ide};
use ir::{Cancel, Span};

const FUNCTIONS: usize = 1200;

/// Each function calls one above it, and some call below or do something wrong.
fn module() -> String {
    let mut text = String::from("!word = i32\nmodule {\n");
    for number in 0..FUNCTIONS {
        let (name, callee, result) = match number % 100 {
            10 => (number, number + 50, "i32"),
            20 => (number, FUNCTIONS, "i32"),
            30 => (number, 0, "i64"),
            40 => (1, 0, "i32"),
            50 => (number, (number + 700) % FUNCTIONS + 1, "i64"),
            _ => (number, number / 200 * 100, "i32"),
        };
        let operand = if number % 100 == 70 { "%missing" } else { "%x" };
        text += &format!(
            "  func.func @f{name}(%x: !word) -> i32 {{
    // {:-<120}
    %sum = arith.addi %x, {operand} : i32
    %called = call @f{callee}(%sum) : (i32) -> {result}
    return %sum : i32
  }}\n",
            "padding"
        );
    }
    text + "}\n"
}

/// Text that is typed keeps all its IR.
fn typed(text: &str) -> Document {
    let mut document = open("");
    replace(&mut document, "", text);
    document
}

fn answers(document: &Document) -> String {
    assert!(document.lower(&Cancel::default()));
    let text = document.rope().to_string();
    let late = text.rfind("%sum").unwrap();
    let highlights = ide::highlights(document, Span::new(late - 300, late));
    let references = ide::references(document, text.find("@f100(").unwrap() + 1);
    assert!(highlights.len() > 8 && references.len() > 100);
    format!("{}{highlights:?}{references:?}{:?}", report(document), ide::outline(document))
}

#[test]
fn opening_gives_what_typing_gives() {
    let text = module();
    assert!(text.len() > 300_000);
    let found = answers(&open(&text));
    for message in ["does not reference", "result type mismatch", "redefinition", "undeclared"] {
        assert!(found.contains(message), "{message}");
    }
    assert_eq!(found, answers(&typed(&text)));
}

#[test]
fn edits_reach_the_units_whose_ir_was_not_kept() {
    for (old, new) in [("@f0(%x: !word", "@f0(%x: i8"), ("!word = i32", "!word = i16")] {
        let (mut document, before) = (open(&module()), report(&open(&module())));
        replace(&mut document, old, new);
        assert_ne!(report(&document), before);
        assert_eq!(report(&document), report(&typed(&module().replacen(old, new, 1))));
    }
}
