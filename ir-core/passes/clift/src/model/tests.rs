use super::*;

const MODEL: &str = "\
# Größe: 説明
Version: 3
Unknown: [1, {a: b}]
TypeDefinitions:
  - ID: 7
    Kind: StructDefinition
    Comment: |
      naïve
      point
    Fields:
      - {Offset: 0x10, Name: y}
      - Offset: 0
  - ID: 8
    Kind: EnumDefinition
    Name: colour
    Entries: [{Value: 2}]
  - ID: 9
    Kind: RawFunctionDefinition
    Arguments: [{Location: rdi_x86_64}]
Functions:
  - Entry: 0x400:Code_x86_64
    Name: while
ImportedDynamicFunctions:
  - Name: a.b
Segments:
  - {StartAddress: '0x2000:Generic64', VirtualSize: 8}
  - {StartAddress: '0x1000:Generic64', VirtualSize: 4}
";

fn name(model: &Model, handle: &str) -> Option<String> {
    model.find(&Handle::parse(handle).unwrap()).map(|found| found.name)
}

fn faults(text: &str) -> Vec<String> {
    let line = |fault: &Fault| text[..fault.range.start].matches('\n').count() + 1;
    Model::read(text).unwrap_err().iter().map(|f| format!("{}: {}", line(f), f.message)).collect()
}

#[test]
fn automatic_names_however_the_file_was_saved() {
    let saved = [
        MODEL.to_owned(),
        MODEL.replace('\n', "\r\n"),
        MODEL.replace('\n', "\r"),
        format!("\u{feff}---\n{MODEL}...\n"),
    ];
    for text in saved {
        let model = Model::read(&text).unwrap();
        for (handle, want) in [
            ("/type-definition/7-StructDefinition", "struct_7"),
            ("/struct-field/7-StructDefinition/0", "offset_0"),
            ("/struct-field/7-StructDefinition/16", "y"),
            ("/enum-entry/8-EnumDefinition/2", "enum_entry_colour_2"),
            ("/raw-argument/9-RawFunctionDefinition/rdi_x86_64", "register_rdi"),
            (
                "/artificial-struct/9-RawFunctionDefinition",
                "artificial_struct_returned_by_rawfunction_9",
            ),
            ("/function/0x400:Code_x86_64", "function_0x400_Code_x86_64"),
            ("/dynamic-function/a.b", "dynamic_function_69f6642c9d71b463485b4faf4e989dc3fe77a8c6"),
            ("/segment/0x2000:Generic64-8", "segment_1"),
            ("/segment/0x1000:Generic64", "segment_0"),
        ] {
            assert_eq!(name(&model, handle).as_deref(), Some(want));
        }
        assert_eq!(name(&model, "/segment/0x2000:Generic64-4"), None);
        assert_eq!(name(&model, "/type-definition/7-UnionDefinition"), None);
        assert_eq!(model.definitions[&7].entry.comment, "naïve\npoint\n");
        let range = |entry: &Entry| text[entry.range.clone()].to_owned();
        assert_eq!(range(&model.definitions[&7].members[1].1), "{Offset: 0x10, Name: y}");
        assert_eq!(range(&model.dynamic_functions["a.b"].entry), "Name: a.b");
    }
}

#[test]
fn reserved_names() {
    let naming = Naming::default();
    for name in [
        "",
        "1st",
        "a-b",
        "int",
        "uint64_t",
        "UINT8_MAX",
        "var_3",
        "struct_1",
        "stack",
        "register_rax",
    ] {
        assert!(!naming.allows(name), "{name}");
    }
    for name in ["main", "_start", "var_x", "struct_1a", "function_0x10", "register_user", "int_t"]
    {
        assert!(naming.allows(name), "{name}");
    }
}

#[test]
fn prefixes_come_from_the_configuration() {
    let text = format!("{MODEL}Configuration:\n  Naming:\n    UnnamedFunctionPrefix: sub_\n");
    let model = Model::read(&text).unwrap();
    assert_eq!(name(&model, "/function/0x400:Code_x86_64").unwrap(), "sub_0x400_Code_x86_64");
}

#[test]
fn aliases_and_merges_are_followed() {
    let text = "Base: &base {Name: shared, Entry: '0x1:Code_arm'}\n\
                Functions:\n  - <<: *base\n    Entry: '0x2:Code_arm'\n  - *base\n";
    let model = Model::read(text).unwrap();
    assert_eq!(name(&model, "/function/0x1:Code_arm").unwrap(), "shared");
    assert_eq!(name(&model, "/function/0x2:Code_arm").unwrap(), "shared");
}

#[test]
fn every_fault_is_reported_at_its_line() {
    let text = "\
# é
Functions:
  - Entry: '0x1:Code_arm'
    Prototype: {Definition: /TypeDefinitions/4-RawFunctionDefinition}
  - Entry: '0x01:Code_arm'
  - Name: lost
  - Entry: main
Segments: 3
";
    assert_eq!(
        faults(text),
        [
            "4: no type definition has the key '4-RawFunctionDefinition'",
            "5: another item of 'Functions' has the Entry '0x01:Code_arm'",
            "6: 'Entry' is missing",
            "7: 'Entry' must be an address such as \"0x401000:Code_x86_64\", not 'main'",
            "8: 'Segments' must be a list",
        ]
    );
    assert_eq!(faults("# nothing\n"), ["1: the model is empty"]);
    assert!(faults("A: 1\nB:\u{a0}2\nC: 3\n")[0].ends_with("no-break space where a space belongs"));
    assert_eq!(faults("A: 1\nA: 2\n"), ["2: the key 'A' is repeated"]);
    assert_eq!(faults("- 1\n"), ["1: the model must be a mapping of keys to values"]);
    assert!(faults("A: 1\nB: ]\n")[0].starts_with("2: invalid YAML"));
    assert_eq!(
        faults("A: 1\n---\nA: 2\n"),
        ["3: a model is one YAML document, and a second starts here"]
    );
}

#[test]
fn limits_give_a_refusal() {
    let mut bomb = "a0: &a0 [x, x, x, x]\n".to_owned();
    for level in 1..60 {
        bomb += &format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}, *a{0}]\n", level - 1);
    }
    assert!(faults(&bomb)[0].contains("aliases expand to more than"));
    assert!(faults(&"- ".repeat(100_000))[0].contains("nests deeper"));
    assert!(faults("a: &a [*a]")[0].contains("alias"));
}
