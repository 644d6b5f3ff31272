use ir::Registry;
use ir::pass::PassInfo;
use ir::rewrite::Greedy;
use ir_driver::testing::{check_folder, run_on};

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_clift::register(&mut registry);
    registry.add_pass(PassInfo::new("canonicalize", "", |cx| {
        cx.rewrite(&Greedy::canonicalize()).map(drop)
    }));
    registry
}

const ALIASES: &str = r#"
!i = !clift.int<signed 4>
!l = !clift.int<signed 8>
!u = !clift.int<unsigned 4>
!real = !clift.float<4>
!p = !clift.ptr<8 to !i>
!s = !clift.struct<"s" : size(4) {"" : offset(0) !i}>
!f = !clift.func<"f" : !i(!i)>
!v = !clift.func<"v" : !clift.void()>
"#;

/// Each line is a faulty text, `=>`, and part of the error that it must give.
fn assert_refused(wrap: impl Fn(&str) -> String, cases: &str) {
    for case in cases.lines().filter(|line| !line.trim().is_empty()) {
        let (text, message) = case.split_once(" => ").unwrap();
        let text = format!("{ALIASES}{}", wrap(text));
        let output = run_on(&text, &registry(), &["opt"]);
        let first = output.stderr.lines().next().unwrap_or_default();
        assert!(output.status == 1 && first.contains(message), "{case}\n{}", output.stderr);
    }
}

#[test]
fn files() {
    check_folder(&registry(), "tests/files");
}

#[test]
fn faulty_types() {
    let cases = r#"
!clift.int<float 4> => expected one of generic
!clift.int<signed 0> => non-zero size
!clift.primitive<void 1> => must have size of 0
!clift.ptr<2 to !i> => invalid pointer size: 2
!clift.ptr<8 to i32> => expected a Clift value type
!clift.array<0 x !i> => no less than one element
!clift.array<-1 x !i> => not negative
!clift.array<1 x !clift.void> => must be an object type
!clift.struct<"t" : size(4) {"" : offset(2) !f}> => Field at offset 2 is not
!clift.enum<"e" : !i {}> => at least one field
!clift.enum<"e" : !real {"" : 0}> => must be an integral type
!clift.enum<"e" : !clift.const<!i> {"" : 0}> => non-const primitive type
!clift.enum<"e" : !clift.int<unsigned 1> {"" : 256}> => greater than the max value of the underlying type 255
!clift.enum<"e" : !clift.int<signed 1> {"" : -129}> => less than the min value of the underlying type -128
!clift.enum<"e" : !i {"" : 1, "" : 1}> => strictly ordered
!clift.func<"g" : !i(!clift.array<1 x !i>)> => may not be an array type
!clift.func<"g" : !clift.array<1 x !i>()> => return type cannot be an array type
!clift.func<"g" : !clift.ptr<8 to !clift.array<1 x !clift.primitive<signed 4>>>()> => pointer to array
"#;
    assert_refused(|ty| format!("!x = {ty}"), cases);
}

#[test]
fn faulty_modules() {
    let types = r#"
!clift.struct<"missing"> => incomplete type: 'missing'
!clift.ptr<8 to !clift.union<"s">> => incomplete type: 's'
!clift.union<"t" : {"" : !s, "" : !clift.struct<"s" : size(8) {}>}> => same handle: 's'
!clift.union<"t" : {"" : !clift.array<2 x !clift.union<"t">>}> => recursive class type: 't'
!clift.union<"t" : {}> => at least one field
!clift.union<"t" : {"" as "a" : !i, "" as "a" : !l}> => empty or unique
!clift.struct<"t" : size(0) {}> => size of zero
!clift.struct<"t" : size(8) {"" : offset(0) !clift.struct<"s">, "" : offset(2) !i}> => cannot overlap
!clift.struct<"t" : size(8) {"" : offset(6) !i}> => greater than the struct type size
"#;
    assert_refused(
        |ty| format!("module attributes {{clift.module}} {{ clift.global @g : {ty} }}"),
        types,
    );
    let ops = r#"
clift.global @g : !i attributes {extra = [f32]} => non-Clift type: 'f32'
clift.local : !i => cannot be directly nested within a ModuleOp
clift.func @f<!f>() { ^0: } => must have 1 arguments
clift.func @f<!f>(%a : !l) {} => must match the type of the corresponding argument
clift.func @f<!i>() => expected Clift function
"#;
    assert_refused(|op| format!("module attributes {{clift.module}} {{ {op} }}"), ops);
}

#[test]
fn faulty_statements() {
    let cases = r#"
clift.undef : !i => Region containing statements
clift.expr { clift.local : !i } => Optional region representing an expression
clift.if {} then {} => Region representing an expression
clift.while cond { %0 = clift.undef : !s clift.yield %0 : !s } body {} => requires a scalar type
clift.switch { clift.yield %n : !i } case 1 {} case 1 {} => must be unique
clift.for init { clift.local : !i clift.local : !i } body {} => exactly one expression statement
clift.for init : !l { clift.local : !i } body (%k) {} => body region argument type must match
clift.for body (%k) {} => requires specifying the type
clift.break_to => must lie inside a loop
clift.require %n : !i => must be defined by clift.local
clift.return {} => must return a value
clift.return { %0 = clift.undef : !l clift.yield %0 : !l } => does not match the function return type
clift.local : !l = { clift.yield %n : !i } => initializer type must match
%l = clift.make_label clift.assign_label %l clift.for break %l body {} => only have one assignment
%l = clift.make_label clift.goto %l => must have an assignment
%l = clift.make_label clift.for break %l body { clift.goto %l } => may not target a nesting loop label
%l = clift.make_label clift.for break %l body { clift.continue_to %l } => must target a loop continue label
%l = clift.make_label clift.for break %l body {} clift.break_to %l => must target a nesting loop label
"#;
    assert_refused(|body| format!("clift.func @f<!f>(%n : !i) {{ {body} }}"), cases);
}

#[test]
fn faulty_expressions() {
    let cases = r#"
clift.add %i, %l : (!i, !l) => expected arrow followed by result type
clift.add %i, %l : (!i, !l) -> !i => have same type, ignoring qualifiers
clift.neg %r : !real => must be primitive Clift integer type
clift.ult %i, %l : (!i, !l) -> !i => have same type
clift.dec %i : !i => must be an lvalue-expression
%0 = clift.access<0> %0 : !clift.struct<"loop"> -> !clift.struct<"loop"> clift.addressof %0 : !clift.ptr<8 to !clift.struct<"loop">> => lvalue
clift.str "ab" : !clift.array<2 x !clift.const<!clift.int<number 1>>> => must match string length
clift.ptr_sub %l, %p : (!l, !p) => left operand must have pointer type
clift.ptr_diff %p, %p : !p -> !i => size matching
clift.zext %l : !l -> !i => must be wider
clift.truncate %i : !i -> !u => must be narrower
clift.bitcast %i : !i -> !l => equal in size
clift.ptr_resize %p : !p -> !clift.ptr<4 to !l> => equal pointee types
clift.decay %i : !i -> !p => array or function type
clift.access<indirect 0> %s : !s -> !i => must have pointer type
clift.access<1> %s : !clift.struct<"s"> -> !i => index out of range
clift.aggregate(%i, %i) : !s => must initialize all struct members
clift.aggregate(%i) : !i => struct or array type
clift.call %f() : !f => argument count must match
clift.call %f(%l : !l) : !f => argument types must match
clift.use @g : !l => type of the global variable being referenced
clift.use @h : !i => must reference a global variable or function
"#;
    let values = r#"clift.global @g : !i
        %i = clift.undef : !i %l = clift.undef : !l %r = clift.undef : !real %p = clift.undef : !p
        %s = clift.undef : !clift.struct<"s"> %f = clift.undef : !f"#;
    assert_refused(|op| format!("{values}\n{op}"), cases);
}

#[test]
fn shared_and_chained_types_take_linear_time() {
    let mut text = "!u0 = !clift.union<\"u0\" : {\"\" : !clift.float<4>}>\n".to_owned();
    for level in 1..200 {
        text += &format!(
            "!u{level} = !clift.union<\"u{level}\" : {{\"\" : !u{0}, \"\" : !u{0}}}>\n",
            level - 1
        );
    }
    for link in 0..3000 {
        let next = format!("!clift.ptr<8 to !clift.union<\"c{}\">>", (link + 1) % 3000);
        text +=
            &format!("!c{link} = !clift.union<\"c{link}\" : {{\"\" : {next}, \"\" : !u199}}>\n");
    }
    text += "module attributes {clift.module} { clift.global @g : !c0 }";
    let output = run_on(&text, &registry(), &["opt"]);
    assert_eq!(output.stderr, "");
    assert_eq!(output.stdout.matches(" = !clift.union<").count(), 3200);
}
