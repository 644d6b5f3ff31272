//! Lists and chains that are long enough for rewrites to handle them in bulk.

use ir::Registry;
use ir_driver::testing::run_on;

const COUNT: usize = 150;

fn each(item: impl Fn(usize) -> String) -> String {
    (0..COUNT).map(item).collect()
}

/// Canonicalizes `@main`, which must give the same results for each of `inputs` afterwards.
fn canonicalized(text: &str, inputs: &[&str]) -> String {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    passes_general::register(&mut registry);
    let after = run_on(text, &registry, &["opt", "--canonicalize"]);
    assert_eq!(after.stderr, "");
    for input in inputs {
        let [before, after] =
            [text, &after.stdout].map(|text| run_on(text, &registry, &["run", "-", input]));
        assert_eq!(before.stderr, "");
        assert_eq!(before, after, "{input}");
    }
    after.stdout
}

#[test]
fn a_switch_passes_each_case_its_own_values() {
    let constants = each(|case| format!("%c{case} = arith.constant {} : i32\n", case * 3));
    let cases = each(|case| match case % 3 {
        0 => format!(", {case}: ^b{case}"),
        _ => format!(", {case}: ^b{case}(%x, %c{case} : i32, i32)"),
    });
    let blocks = each(|case| match case % 3 {
        0 => format!("^b{case}: cf.br ^end(%c{case} : i32)\n"),
        1 => format!("^b{case}(%d{case}: i32, %v{case}: i32): cf.br ^end(%v{case} : i32)\n"),
        _ => format!("^b{case}(%d{case}: i32, %v{case}: i32): return %v{case} : i32\n"),
    });
    let text = format!(
        "func.func @main(%x: i32) -> i32 {{ {constants}
        cf.switch %x : i32, [default: ^end(%x : i32){cases}]
        {blocks} ^end(%r: i32): return %r : i32 }}"
    );
    let after = canonicalized(&text, &["0", "63", "64", "65", "127", "128", "149", "150"]);
    assert!(!after.contains("cf.br") && !after.contains("i32, i32"), "{after}");
}

#[test]
fn a_run_of_ifs_becomes_one() {
    let ifs = each(|at| {
        format!(
            "%v{} = scf.if %c -> i32 {{ %t = arith.muli %v{at}, %x : i32 scf.yield %t : i32 }}
            else {{ %e = arith.addi %v{at}, %x : i32 scf.yield %e : i32 }}\n",
            at + 1
        )
    });
    let text = format!(
        "func.func @main(%x: i32) -> i32 {{ %v0 = arith.constant 5 : i32
        %c = arith.cmpi slt, %x, %v0 : i32
        {ifs} return %v{COUNT} : i32 }}"
    );
    assert_eq!(canonicalized(&text, &["3", "7"]).matches("scf.if").count(), 1);
}

#[test]
fn a_chain_of_doubling_maps_is_composed_in_pieces() {
    let map = "affine_map<(d0) -> (d0 floordiv 3 + d0 mod 5)>";
    let chain = each(|at| format!("%v{} = affine.apply {map}(%v{at})\n", at + 1));
    let text =
        format!("func.func @main(%v0: index) -> index {{ {chain} return %v{COUNT} : index }}");
    let count = canonicalized(&text, &["4", "1000003"]).matches("affine.apply").count();
    assert!((2..COUNT / 2).contains(&count), "{count}");
}
