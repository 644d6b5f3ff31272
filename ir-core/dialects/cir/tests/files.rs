use ir_driver::testing::{check_folder, run_on};

fn registry() -> ir::Registry {
    let mut registry = ir::Registry::new();
    dialects_cir::register(&mut registry);
    registry
}

fn opt(text: &str, flags: &[&str]) -> String {
    let output = run_on(text, &registry(), &[&["opt"], flags].concat());
    assert_eq!(output.stderr, "");
    output.stdout
}

fn printed_forms() -> impl Iterator<Item = String> {
    let read = |name| std::fs::read_to_string(format!("tests/printed/{name}.cir")).unwrap();
    ["a", "b", "c"].into_iter().map(read)
}

#[test]
fn files() {
    check_folder(&registry(), "tests/files");
}

#[test]
fn each_generation_prints_as_it_was_written() {
    for text in printed_forms() {
        assert_eq!(opt(&text, &[]).trim_end(), text.trim_end());
    }
}

#[test]
fn recalled_lines_still_show_their_generation_and_records() {
    let registry = registry();
    let reading = |text: &str| {
        let body = ir::parse::parse(text, &registry, &Default::default()).body;
        let printed = ir::print::print(&body, body.root(), &Default::default()).text;
        (printed, body.spellings.clone(), body.definitions.iter().count())
    };
    let record = r#"%0 = cir.const #cir.zero : !cir.record<struct "S" {!cir.bool}>"#;
    for text in printed_forms().chain([format!("{record}\n")]) {
        // A line that ends in a comment is never recalled.
        let expected = reading(&text.replace('\n', " //\n"));
        (0..4).for_each(|_| assert_eq!(reading(&text), expected));
    }
}

#[test]
fn generic_form_reads_back() {
    for text in printed_forms() {
        let generic = opt(&text, &["--mlir-print-op-generic"]);
        assert_eq!(opt(&generic, &["--mlir-print-op-generic"]), generic);
    }
}

#[test]
fn damaged_text_gets_errors_and_no_panic() {
    let registry = registry();
    for text in printed_forms() {
        for (at, _) in text.match_indices(' ').step_by(3) {
            let end = text[at + 1..].find([' ', '\n']).map_or(text.len(), |length| at + 1 + length);
            let damaged = format!("{}{}", &text[..at], &text[end..]);
            let output = run_on(&damaged, &registry, &["opt"]);
            assert!(!output.stderr.contains("internal error"), "{}", output.stderr);
            assert_eq!(output.status != 0, output.stderr.contains("error"));
        }
    }
}
