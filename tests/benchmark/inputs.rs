//! Generated inputs. Each holds lines that end in [`GOOD`], which [`BAD`] turns into a verifier error.

use std::fmt::Write;

pub const GOOD: &str = "to i64";
pub const BAD: &str = "to i16";
const SIGNATURE: &str = "(memref<32xi32>, i32) -> i32";

fn loop_nest(text: &mut String, id: usize) {
    let (op, bound) = (["addi", "muli", "xori", "subi", "maxsi"][id % 5], 4 + id % 9);
    write!(
        text,
        "    %k{id} = arith.constant {id} : i32
    %sum{id} = affine.for %i = 0 to {bound} iter_args(%acc = %x) -> (i32) {{
      %v = affine.load %m[%i * 2 + 1] : memref<32xi32>
      %w = arith.{op} %v, %k{id} : i32
      %c = arith.cmpi slt, %w, %acc : i32
      %r = scf.if %c -> (i32) {{
        %d = arith.{op} %w, %acc : i32
        scf.yield %d : i32
      }} else {{
        scf.yield %acc : i32
      }}
      affine.store %r, %m[%i] : memref<32xi32>
      affine.yield %r : i32
    }}
"
    )
    .unwrap();
}

fn function(text: &mut String, id: usize, nests: usize, callee: Option<usize>) {
    writeln!(text, "  func.func @f{id}(%m: memref<32xi32>, %x: i32) -> i32 {{").unwrap();
    writeln!(text, "    %wide = arith.extsi %x : i32 {GOOD}").unwrap();
    (0..nests).for_each(|nest| loop_nest(text, id + nest));
    if let Some(callee) = callee {
        writeln!(text, "    %called = call @f{callee}(%m, %x) : {SIGNATURE}").unwrap();
    }
    writeln!(text, "    return %sum{id} : i32\n  }}").unwrap();
}

fn module(functions: usize, nests: usize, callee: impl Fn(usize) -> usize) -> String {
    let mut text = String::from("module {\n");
    (0..functions).for_each(|id| function(&mut text, id, nests, (id > 0).then(|| callee(id))));
    text + "}\n"
}

/// Functions of 61 lines, each calling an earlier one.
pub fn functions(lines: usize) -> String {
    module(lines.div_ceil(61), 4, |id| id / 2)
}

pub fn one_function(lines: usize) -> String {
    module(1, lines / 14, |_| 0)
}

/// As [`functions`], but the first thousand call the first.
pub fn popular_callee(lines: usize) -> String {
    module(lines.div_ceil(61), 4, |id| if id <= 1000 { 0 } else { id - 1 })
}

/// As [`functions`], but hardly an op is like another, and each function calls a later one.
pub fn unrepeated(lines: usize) -> String {
    let count = lines.div_ceil(61);
    let text = module(count, 4, |id| (id + 1) % count);
    let marked = |(row, line): (usize, &str)| match line.rsplit_once(" : ") {
        Some((head, types)) if !head.contains("yield") && head.contains(['.', '@']) => {
            match head.split_once("constant") {
                Some((result, _)) => format!("{result}constant {row} : {types}\n"),
                None => format!("{head} {{row = {row}}} : {types}\n"),
            }
        }
        _ => format!("{line}\n"),
    };
    text.lines().enumerate().map(marked).collect()
}

pub fn with_weights(bytes: usize) -> String {
    let data: String = (0..bytes / 8)
        .map(|at| format!("{:08X}", (at as u32).wrapping_mul(2_654_435_761)))
        .collect();
    let global = format!(
        "  memref.global constant @w : memref<{}xi32> = dense<\"0x{data}\">\n}}\n",
        bytes / 8
    );
    functions(1000).strip_suffix("}\n").unwrap().to_owned() + &global
}

/// A function of about 100 lines that can be lowered to hardware.
pub fn hardware_kernel() -> String {
    let nest = |id: usize| {
        format!(
            "  scf.for %i = %c0 to %c8 step %c1 {{
    %v = memref.load %a[%i] : memref<8xi32>
    %w = arith.addi %v, %x : i32
    %u = arith.{} %w, %v : i32
    memref.store %u, %b[%i] : memref<8xi32>
  }}\n",
            ["muli", "xori"][id % 2]
        )
    };
    let constants: String =
        [0, 1, 8].map(|it| format!("  %c{it} = arith.constant {it} : index\n")).concat();
    let nests: String = (0..16).map(nest).collect();
    format!(
        "func.func @main(%a: memref<8xi32>, %b: memref<8xi32>, %x: i32) {{\n{constants}{nests}  return\n}}\n"
    )
}

/// C whose LLVM IR is large.
pub fn c_program(functions: usize) -> String {
    let function = |id: usize| {
        format!(
            "long f{id}(struct node *n, const char *s) {{
  long t = {id};
  for (; n; n = n->next) switch (n->kind) {{
    case 0: t += n->value * table[t & 63]; break;
    case 1: t ^= s[n->value] << 3; break;
    default: t = t > n->value ? f{}(n->next, s + 1) : t / 3;
  }}
  return t;
}}\n",
            id / 2
        )
    };
    "struct node { int kind; long value; struct node *next; };\nint table[64];\n".to_owned()
        + &(0..functions).map(function).collect::<String>()
}

/// A rev.ng model, and a Clift module in which each function uses the next.
pub fn clift(functions: usize) -> (String, String) {
    let mut model = "DefaultPrototype: {Definition: /TypeDefinitions/1-CABIFunctionDefinition}
TypeDefinitions: [{ID: 1, Kind: CABIFunctionDefinition}]
Functions:
"
    .to_owned();
    let mut text = r#"!i = !clift.int<signed 4>
!f = !clift.func<"/type-definition/1-CABIFunctionDefinition" : !clift.void()>
module attributes {clift.module} {
"#
    .to_owned();
    for id in 0..functions {
        let (entry, next) = (format!("{:#x}:Code_arm", 4096 + id), (id + 1) % functions);
        writeln!(model, "  - {{Entry: '{entry}', Name: named{id}}}").unwrap();
        writeln!(
            text,
            r#"  clift.func @f{id}<!f>() attributes {{handle = "/function/{entry}"}} {{
    clift.expr {{
      %0 = clift.use @f{next} : !f
      %1 = clift.imm 1 : !i
      clift.yield %1 : !i
    }}
  }}"#
        )
        .unwrap();
    }
    (model, text + "}\n")
}
