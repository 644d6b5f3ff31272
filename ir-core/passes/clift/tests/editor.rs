use std::sync::Arc;

use analysis::Document;
use ir::advice::Action;
use ir::{Cancel, Diagnostic, Input, Inputs, Place, Registry};
use ir_driver::Call;

const MODEL: &str = include_str!("data/model.yml");
const PROGRAM: &str = include_str!("data/program.mlir");

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_clift::register(&mut registry);
    passes_clift::register(&mut registry);
    registry
}

fn inputs(model: &str) -> Inputs {
    Inputs::from([("clift.model".into(), Input::new("model.yml".into(), model.into()))])
}

fn open(text: &str, model: &str) -> Document {
    let mut document = Document::new(text, Arc::new(registry()));
    document.set_inputs(inputs(model));
    document.refresh(&Cancel::default());
    document
}

fn text(document: &Document) -> String {
    document.rope().to_string()
}

fn retype(document: &mut Document, old: &str, new: &str) {
    let start = text(document).find(old).unwrap();
    document.edit(start..start + old.len(), new);
    document.refresh(&Cancel::default());
}

fn shown(document: &Document, diagnostics: Vec<Diagnostic>) -> Vec<String> {
    diagnostics
        .iter()
        .map(|it| format!("{} <- {}", document.text(it.span.range()), it.message))
        .collect()
}

fn settled(document: &Document) -> Vec<String> {
    document.lower(&Cancel::default());
    shown(document, document.diagnostics())
}

/// Applies the action that is offered at `place` and whose title ends in `scope`.
fn import(document: &Document, place: &str, scope: &str) -> Result<String, Vec<String>> {
    let mut text = text(document);
    let unit = document.unit_at(text.find(place).unwrap()).unwrap();
    let action = Action { title: format!("clift-import-descriptive-info to {scope}") };
    assert!(unit.advised_actions().contains(&action));
    let edits = unit
        .advised_edits(&action, &Cancel::default())
        .map_err(|faults| shown(document, faults))?;
    assert!(edits.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start));
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
    Ok(text)
}

fn opt(flags: &[&str], model: &str, text: &str) -> String {
    let arguments: Vec<String> = ["opt"].iter().chain(flags).map(ToString::to_string).collect();
    let call = Call { stdin: Some(text), inputs: Some(&inputs(model)), ..Call::default() };
    let output = ir_driver::run(&registry(), &arguments, &call);
    assert_eq!(output.stderr, "", "{text}");
    output.stdout
}

#[test]
fn mismatches_sit_on_their_handles_and_follow_the_model() {
    let mut document = open(PROGRAM, MODEL);
    assert_eq!(settled(&document), [""; 0]);
    document.set_inputs(inputs(&MODEL.replace("ID: 4", "ID: 40").replace("0x3000", "0x3001")));
    let found = settled(&document);
    assert_eq!(found.len(), 2);
    assert!(found[0].starts_with(
        "\"/type-definition/4-EnumDefinition\" <- Clift ModuleOp contains DefinedType"
    ));
    assert!(found[1].starts_with("\"/function/0x3000:Code_x86_64\" <- "));
    retype(&mut document, "0x3000", "0x3001");
    assert_eq!(settled(&document), found[..1]);
    document.set_inputs(inputs("Functions: ["));
    assert_eq!(settled(&document), [""; 0]);
}

#[test]
fn the_rules_of_a_module_hold_across_units() {
    let mut document = open(PROGRAM, "");
    for (old, new, message) in [
        ("clift.local : !state", "clift.local : !clift.union<\"lost\">", "incomplete type: 'lost'"),
        ("/opaque-type/1", "/type-definition/4-EnumDefinition", "with the same handle"),
        ("offset(16)", "offset(22)", "\"/type-definition/3-StructDefinition\" <- offset + size"),
        ("  clift.func @c", "  clift.expr {}\n  clift.func @c", "cannot be directly nested"),
        ("{handle = \"/dyn", "{odd = f32, handle = \"/dyn", "non-Clift type"),
    ] {
        assert_eq!(settled(&document), [""; 0]);
        retype(&mut document, old, new);
        let found = settled(&document);
        assert!(found.len() == 1 && found[0].contains(message), "{message}: {found:?}");
        assert_eq!(found, settled(&open(&text(&document), "")));
        let end = text(&document).len();
        document.edit(0..end, PROGRAM);
        document.refresh(&Cancel::default());
    }
    let defined_later = "!a = !clift.ptr<8 to !clift.struct<\"b\">>\n!b = !clift.struct<\"b\" : size(1) {}>\n\
                         module attributes {clift.module, clift.test = !a} {\n}\n";
    assert_eq!(settled(&open(defined_later, "")), [""; 0]);
}

#[test]
fn the_action_agrees_with_the_pass() {
    let generic = opt(&["--mlir-print-op-generic", "--mlir-print-debuginfo"], MODEL, PROGRAM);
    let inline = opt(&["--mlir-print-local-scope"], MODEL, PROGRAM);
    let bare = MODEL.replace(" Comment:", " Remark:").replace("Comments:", "Remarks:");
    let commented = import(&open(PROGRAM, MODEL), "@a<", "the module").unwrap();
    let crlf = PROGRAM.replace('\n', "\r\n");
    for (program, model) in
        [(PROGRAM, MODEL), (&generic, MODEL), (&inline, MODEL), (&crlf, MODEL), (&commented, &bare)]
    {
        let own = if program == commented { "draw" } else { "a" };
        for (scope, options) in
            [(format!("@{own}"), format!("function={own}")), ("the module".into(), String::new())]
        {
            let edited = import(&open(program, model), "/function/0x1000", &scope).unwrap();
            let by_pass =
                opt(&[&format!("--clift-import-descriptive-info={options}")], model, program);
            assert_eq!(opt(&[], model, &edited), by_pass, "{edited}");
        }
    }
}

#[test]
fn the_action_keeps_the_users_text() {
    let edited = import(&open(PROGRAM, MODEL), "@a<", "@a").unwrap();
    assert!(edited.contains("    // This comment stays.\n    %first = clift.local : !int attributes {clift.name = \"var_0\"}\n"));
    assert!(edited.contains(
        "!node = !clift.struct<\"/type-definition/3-StructDefinition\" as \"list\" : size(24) {\n"
    ));
    assert_eq!(import(&open(&edited, MODEL), "@draw<", "@draw").unwrap(), edited);
}

#[test]
fn a_new_use_is_renamed_too() {
    let mut document = open(PROGRAM, MODEL);
    assert!(import(&document, "@c<", "@c").unwrap().contains("use @function_0x3000"));
    retype(&mut document, "%3 = clift.use @a", "%3 = clift.use @c");
    assert_eq!(import(&document, "@c<", "@c").unwrap().matches("use @function_0x3000").count(), 2);
}

#[test]
fn a_fault_prevents_the_action() {
    let twice = import(&open(PROGRAM, &MODEL.replace("Name: walk", "Name: draw")), "@a<", "@a");
    assert_eq!(twice.unwrap_err(), ["clift.func <- @a and @b would both be named 'draw'"]);
    let unknown = import(&open(PROGRAM, &MODEL.replace("0x2000", "0x2001")), "@a<", "@a");
    assert!(unknown.unwrap_err()[0].starts_with("\"/function/0x2000:Code_x86_64\" <- "));
    let broken =
        import(&open(&PROGRAM.replace("use @c : !plain", "use @c !plain"), MODEL), "@c<", "@c");
    assert!(broken.unwrap_err()[0].contains("it has errors"));
}

fn hover(document: &Document, place: &str) -> String {
    let offset = text(document).find(place).unwrap() + 1;
    let advice = document.unit_at(offset).unwrap().advised_hover(offset).into_iter();
    advice
        .flat_map(|it| it.lines.into_iter().chain(it.code.map(|(_, code)| code)))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn handles_lead_to_their_entries() {
    let document = open(PROGRAM, MODEL);
    let segment = "palette, from model.yml\nStartAddress: \"0x8000:Generic64\"\nVirtualSize: 0x10\nName: palette\nComment: The colours.";
    assert_eq!(hover(&document, "/segment/"), segment);
    assert!(hover(&document, "/struct-field/").starts_with("next, from model.yml\nOffset: 0\n"));
    assert!(hover(&document, "/local-variable/").starts_with("width, from"));
    assert_eq!(hover(&document, "stale"), "");
    let offset = PROGRAM.find("/function/0x2000").unwrap();
    let line = MODEL.lines().position(|line| line.contains("0x2000")).unwrap() as u32 + 1;
    let place = Place::File { path: "model.yml".into(), line, column: 5 };
    assert_eq!(document.unit_at(offset).unwrap().advised_definition(offset), Some(place));
}

#[test]
fn types_show_their_size_and_layout() {
    let document = open(&import(&open(PROGRAM, MODEL), "@a<", "the module").unwrap(), "");
    let layout = "\
struct list: 24 bytes
A chain of sizes (größe).
offset  size  field
     0     8  struct \"/type-definition/3-StructDefinition\"* next
     8     8  (padding)
    16     4  int32_t offset_16
    20     4  (padding)";
    assert_eq!(hover(&document, "!node>"), layout);
    assert_eq!(hover(&document, "!clift.ptr<8 to !node"), "struct list*: 8 bytes");
    assert_eq!(hover(&document, "!clift.struct<\"/type-definition/3-StructDefinition\">"), layout);
    assert_eq!(hover(&document, "!int = "), "int32_t: 4 bytes");
}
