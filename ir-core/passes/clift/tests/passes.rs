use ir::{Input, Inputs, Registry};
use ir_driver::{Call, Output};

const MODEL: &str = include_str!("data/model.yml");
const PROGRAM: &str = include_str!("data/program.mlir");
const VERIFY: &str = "--clift-verify-against-model";
const IMPORT: &str = "--clift-import-descriptive-info";

fn opt(flag: &str, model: &str, text: &str) -> Output {
    let mut registry = Registry::new();
    dialects_clift::register(&mut registry);
    passes_clift::register(&mut registry);
    let inputs =
        Inputs::from([("clift.model".into(), Input::new("model.yml".into(), model.into()))]);
    let call = Call { stdin: Some(text), inputs: Some(&inputs), ..Call::default() };
    ir_driver::run(&registry, &["opt".into(), flag.into()], &call)
}

fn imported(options: &str, model: &str, text: &str) -> String {
    let output = opt(&format!("{IMPORT}={options}"), model, text);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    output.stdout
}

fn errors(flag: &str, model: &str, text: &str) -> Vec<String> {
    let output = opt(flag, model, text);
    let messages =
        output.stderr.lines().filter_map(|line| Some(line.split_once(": error: ")?.1.to_owned()));
    let messages: Vec<String> = messages.collect();
    assert!(
        messages.is_empty() == (output.status == 0)
            && (output.status == 0 || output.stdout.is_empty())
    );
    messages
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

fn function<'a>(text: &'a str, name: &str) -> &'a str {
    text.split("clift.func @").find(|part| part.starts_with(&format!("{name}<"))).unwrap()
}

#[test]
fn the_module_gets_names_and_comments() {
    let text = imported("", MODEL, PROGRAM);
    assert_has(
        &text,
        &[
            r#"as "list" : size(24)"#,
            r#"as "next" : offset(0) !clift.ptr<8 to !clift.struct<"/type-definition/3-StructDefinition">> comment "Null at the end.""#,
            "as \"offset_16\" : offset(16) !int32_t\n} comment \"A chain of sizes (gr\\C3\\B6\\C3\\9Fe).\">",
            r#"as "enum_4""#,
            r#"as "idle" : 0"#,
            r#"as "enum_entry_enum_4_5" : 5"#,
            "@function_0x3000_Code_x86_64<!cabifunction_1_>",
            "clift.use @function_0x3000_Code_x86_64",
            "clift.func @puts<",
            "clift.func @llvm_trap<",
            r#"clift.local : !enum_4_ attributes {clift.name = "var_0"}"#,
        ],
    );
    assert!(!text.contains("stale"), "{text}");
    // Printing left out the locations, so only what does not depend on them is imported alike.
    assert_eq!(function(&imported("", MODEL, &text), "walk"), function(&text, "walk"));
}

#[test]
fn locals_labels_and_comments_are_found_by_address() {
    let text = imported("", MODEL, PROGRAM);
    let names: Vec<&str> = function(&text, "draw")
        .split("clift.name = \"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect();
    assert_eq!(names, ["var_0", "done", "width", "var_2"]);
    assert_has(&text, &["} attributes {clift.comments = [\"Second look.\"]}\n    clift.goto"]);
    assert_eq!(text.matches("clift.comments").count(), 1);
}

#[test]
fn a_callee_and_a_global_are_reached_through_uses() {
    assert_has(
        &imported("function=a", MODEL, PROGRAM),
        &[
            r#"clift.func @walk<!visitor>(%arg0: !clift.ptr<8 to !list> {clift.comment = "Where to start.", clift.handle = "/cabi-argument/2-CABIFunctionDefinition/0", clift.name = "node"}"#,
            r#"clift.name = "argument_1""#,
            r#"{clift.comment = "Follows the list.", clift.return_value_comment = "Nothing.""#,
            r#"clift.global @palette : !opaque_type_12_ attributes {clift.comment = "The colours.""#,
            "clift.use @palette",
        ],
    );
}

#[test]
fn many_uses_of_one_target_record_it_once() {
    // A second record of @b would be reported as two targets with one name.
    assert_eq!(imported("function=a", MODEL, PROGRAM).matches("clift.use @walk ").count(), 3);
}

#[test]
fn a_function_may_use_itself() {
    let text = imported("function=a", MODEL, PROGRAM);
    assert_has(function(&text, "draw"), &["clift.use @draw "]);
    assert_has(function(&text, "walk"), &["clift.use @draw "]);
}

#[test]
fn a_callees_body_and_its_callee_are_left_alone() {
    let text = imported("function=a", MODEL, PROGRAM);
    assert_has(
        function(&text, "walk"),
        &["clift.local : !_type_definition_4_EnumDefinition\n", "clift.use @c "],
    );
    assert_has(&text, &["clift.func @c<"]);
}

#[test]
fn following_a_use_does_not_disturb_the_numbering() {
    let alone = imported("function=a", MODEL, PROGRAM);
    assert_eq!(function(&alone, "draw"), function(&imported("", MODEL, PROGRAM), "draw"));
    assert_has(&alone, &["clift.name = \"var_2\""]);
}

#[test]
fn one_function_takes_along_what_has_no_entry_address() {
    let text = imported("function=@c", MODEL, PROGRAM);
    assert_has(
        &text,
        &["@puts<", "@llvm_trap<", "global @palette", "use @palette", "func @a<", "func @b<"],
    );
    assert_eq!(imported("function=function_0x3000_Code_x86_64", MODEL, PROGRAM), text);
    let missing = errors(&format!("{IMPORT}=function=z"), MODEL, PROGRAM);
    assert_eq!(missing, ["the module has no 'clift.func' named @z"]);
}

#[test]
fn symbols_may_swap_names() {
    let model = MODEL.replace("Name: draw", "Name: b").replace("Name: walk", "Name: a");
    let text = imported("", &model, PROGRAM);
    assert_has(function(&text, "b"), &["0x1000", "use @a : !visitor", "use @b : !cabifunction_1_"]);
}

#[test]
fn a_fault_changes_nothing() {
    let twice = MODEL.replace("Name: walk", "Name: draw");
    assert_eq!(errors(IMPORT, &twice, PROGRAM), ["@a and @b would both be named 'draw'"]);
    let taken = MODEL.replace("Name: walk", "Name: c");
    assert_eq!(
        errors(&format!("{IMPORT}=function=a"), &taken, PROGRAM),
        ["@c and @b would both be named 'c'"]
    );
    for (old, new, message) in [
        (
            "0x3000",
            "0x3001",
            "function with invalid isolated handle: '/function/0x3000:Code_x86_64'",
        ),
        ("Offset: 16", "Offset: 8", "no field at offset 16"),
        ("Offset: 16", "{Offset: 16, Name: next}", "would both be named 'next'"),
        ("      - Index: 1\n", "", "has 2 arguments here, but 1 in the model"),
    ] {
        let found = errors(IMPORT, &MODEL.replace(old, new), PROGRAM);
        assert!(found.len() == 1 && found[0].contains(message), "{found:?}");
    }
}

#[test]
fn an_opaque_handle_needs_a_struct() {
    let int = "!clift.int<signed 4>";
    for (ty, is_struct) in [
        ("struct<\"/opaque-type/4\" : size(4) {}>".to_owned(), true),
        (format!("union<\"/opaque-type/4\" : {{\"\" : {int}}}>"), false),
        (format!("typedef<\"/opaque-type/4\" : {int}>"), false),
        (format!("enum<\"/opaque-type/4\" : {int} {{\"\" : 0}}>"), false),
        (format!("func<\"/opaque-type/4\" : {int}()>"), false),
    ] {
        let text = format!("module attributes {{clift.module, clift.test = !clift.{ty}}} {{}}");
        let fault =
            "Clift ModuleOp contains non-struct type with OpaqueType handle: '/opaque-type/4'";
        let expected: Vec<&str> = (!is_struct).then_some(fault).into_iter().collect();
        assert_eq!(errors(VERIFY, MODEL, &text), expected);
        assert_eq!(errors(IMPORT, MODEL, &text), expected);
    }
}

const RAW: &str = r#"
!w = !clift.int<generic 8>
!both = !clift.struct<"/artificial-struct/5-RawFunctionDefinition" : size(16) {"" : offset(0) !w, "" : offset(8) !w}>
!stack = !clift.struct<"/type-definition/3-StructDefinition" : size(24) {} []>
!raw = !clift.func<"/type-definition/5-RawFunctionDefinition" : !both(!w, !stack) [#clift.c_attribute<"_ABI" [#clift.identifier<"raw_x86_64">]>]>
module attributes {clift.module} {
  clift.func @r<!raw>(!w, !stack) attributes {noreturn, handle = "/function/0x4000:Code_x86_64"}
}"#;

#[test]
fn raw_functions_get_registers() {
    let text = imported("", MODEL, RAW);
    assert_has(
        &text,
        &[
            r#"as "artificial_struct_returned_by_rawfunction_5""#,
            r#"as "low" : offset(0)"#,
            r#"as "register_rdx" : offset(8)"#,
            r#"<"_REG" : "/macro/_REG" [#clift.identifier<"rdi_x86_64">]>], clift.handle = "/raw-argument/5-RawFunctionDefinition/rdi_x86_64", clift.name = "register_rdi""#,
            r#"<"_STACK" : "/macro/_STACK">], clift.handle = "/raw-stack-arguments/5-RawFunctionDefinition", clift.name = "stack_arguments""#,
        ],
    );
    assert_eq!(errors(VERIFY, MODEL, &text), [""; 0]);
    for (old, new, message) in [
        ("<\"raw_x86_64\">", "<\"raw_arm\">", "`_ABI` is 'raw_arm'"),
        ("<\"rdi_x86_64\">", "<\"rsi_x86_64\">", "but 'rdi_x86_64' in the model"),
        (
            "{} []",
            "{} [#clift.c_attribute<\"_CAN_CONTAIN_CODE\">]",
            "does not allow the C attribute `_CAN_CONTAIN_CODE`",
        ),
        (", noreturn", "", "is `noreturn` in the model, but not here"),
        (", noreturn", ", noreturn, always_inline", "is `always_inline` here"),
    ] {
        let found = errors(VERIFY, MODEL, &text.replace(old, new));
        assert!(found.len() == 1 && found[0].contains(message), "{message}: {found:?}");
    }
}

#[test]
fn every_mismatch_is_reported() {
    assert_eq!(errors(VERIFY, MODEL, PROGRAM), [""; 0]);
    let text = PROGRAM
        .replace("signed 4", "signed 3")
        .replace("4-EnumDefinition", "5-RawFunctionDefinition")
        .replace("Generic64-16", "Generic64-17")
        .replace("/function/0x2000:Code_x86_64", "/helper-function/b")
        .replace("/puts", "/gets");
    let mut found = errors(VERIFY, MODEL, &text);
    found.sort();
    assert_eq!(
        found,
        [
            "Clift ModuleOp contains EnumType with invalid handle: '/type-definition/5-RawFunctionDefinition'",
            "Clift ModuleOp contains function with invalid imported handle: '/dynamic-function/gets'",
            "Clift ModuleOp contains global variable with invalid segment handle: '/segment/0x8000:Generic64-17'",
            "Clift ModuleOp contains non-isolated function with a definition: '/helper-function/b'",
            "the model has no signed primitive type of 3 bytes",
        ]
    );
}

#[test]
fn a_model_that_cannot_be_used_is_named() {
    let broken = opt(VERIFY, &MODEL.replace("ID: 4", "ID: four"), PROGRAM);
    assert_has(
        &broken.stderr,
        &[
            "the model 'model.yml' is not valid",
            "model.yml:30:9: note: 'ID' must be an unsigned number",
        ],
    );
    let absent = errors(&format!("{VERIFY}=model=no/such.yml"), MODEL, PROGRAM);
    assert!(absent[0].starts_with("cannot read the model 'no/such.yml'"), "{absent:?}");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/model.yml");
    assert_eq!(errors(&format!("{VERIFY}=model=\"{path}\""), "", PROGRAM), [""; 0]);
}

#[test]
fn a_named_model_is_read_again_once_it_changes() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/changing-model.yml");
    let counts = [MODEL.to_owned(), MODEL.replace("0x3000", "0x30000")].map(|model| {
        std::fs::write(path, model).unwrap();
        errors(&format!("{VERIFY}=model=\"{path}\""), "", PROGRAM).len()
    });
    assert_eq!(counts, [0, 1]);
}
