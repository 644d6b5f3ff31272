use super::*;

fn parse(code: &str) -> Body {
    let mut registry = ir::Registry::new();
    dialects_scalar::register(&mut registry);
    let arguments = "%m: memref<10xf32>, %d: memref<?xf32>, %n: index, %x: f32, %c: i1";
    let text = format!("func.func @f({arguments}) {{\n{code}\nreturn\n}}");
    let parsed = ir::parse::parse(&text, &registry, &Default::default());
    assert_eq!(parsed.diagnostics, []);
    assert_eq!(ir::verify(&parsed.body, parsed.body.root(), &Default::default()), []);
    parsed.body
}

fn warned(code: &str) -> String {
    let code = code.replace("LOAD", "affine.load").replace("] M", "] : memref<10xf32>");
    let messages =
        warnings(&parse(&code), &Cancel::default()).into_iter().map(|warning| warning.message);
    ir::joined(messages).replace("'affine.load' op is out of bounds: ", "")
}

#[test]
fn warns_with_an_iteration_that_is_out_of_bounds() {
    for (code, message) in [
        ("LOAD %m[10] M", "it reads index 10 of dimension 0 of %m, which has size 10"),
        (
            "affine.for %i = 0 to 10 { LOAD %m[%i - 1] M }",
            "when %i = 0, it reads index -1 of dimension 0 of %m, which has size 10",
        ),
        (
            "affine.parallel (%i, %j) = (0, 0) to (4, 3) { LOAD %m[%i * 3 + %j] M }",
            "when %i = 3, %j = 1, it reads index 10 of dimension 0 of %m, which has size 10",
        ),
        (
            "affine.for %t = 0 to %n { affine.for %i = 0 to 11 { LOAD %m[%i] M } }",
            "when %t = 0, %i = 10, %n = 1, it reads index 10 of dimension 0 of %m, which has size 10",
        ),
        (
            "%k = arith.constant 0 : index\n %size = memref.dim %d, %k : memref<?xf32>
             affine.for %i = 0 to %size { LOAD %d[%i + 1] : memref<?xf32> }",
            "when %i = 0, it reads index 1 of dimension 0 of %d, which has size 1",
        ),
        (
            "affine.for %i = 0 to 10 step 4 { affine.vector_load %m[%i] M, vector<4xf32> }",
            "'affine.vector_load' op is out of bounds: when %i = 8, it reads index 11 of dimension 0 of %m, \
             which has size 10",
        ),
    ] {
        assert_eq!(warned(code), message);
    }
}

#[test]
fn stays_quiet_unless_certain() {
    for code in [
        "affine.for %i = 0 to %n { LOAD %m[%i] M }",
        "affine.for %i = 0 to 12 step 3 { LOAD %m[%i] M }",
        "affine.for %i = 0 to 0 { LOAD %m[20] M }",
        "affine.for %i = 0 to 20 { LOAD %d[%i] : memref<?xf32> }",
        "affine.for %i = 0 to 20 { scf.if %c { LOAD %m[%i] M } }",
        "affine.for %i = 0 to 20 { affine.if affine_set<(d0) : (9 - d0 >= 0)>(%i) { LOAD %m[%i] M } }",
        "affine.for %i = 0 to 20 { affine.if affine_set<(d0) : (d0 >= 10)>(%i) {} else { LOAD %m[%i] M } }",
        "affine.for %i = 0 to 11 { affine.if affine_set<(d0) : (d0 == 10)>(%i) {} else { LOAD %m[%i] M } }",
        "affine.for %i = 0 to 10 step 4 {
           affine.for %j = affine_map<(d0) -> (d0)>(%i) to min affine_map<(d0) -> (d0 + 4, 10)>(%i) { LOAD %m[%j] M }
         }",
    ] {
        assert_eq!(warned(code), "", "{code}");
    }
}

/// The hovers of the last loop's induction variable and of that loop.
fn hovers(code: &str) -> Vec<String> {
    let body = parse(code);
    let ops = body.pre_order(body.root()).into_iter().map(|op| body.op(op));
    let op = ops.rev().find(|&op| dimensions(op).is_some()).unwrap();
    [induction_lines(&body, op.region_arguments(0)[0]).unwrap(), loop_lines(op).unwrap()].concat()
}

#[test]
fn hovers_give_range_trip_count_and_dependence() {
    let independent = "Carries no dependence: its iterations are independent";
    let copy = |from: &str, ty: &str| {
        hovers(&format!(
            "affine.for %i = 4 to 10 step 2 {{
               %v = affine.load {from} : memref<{ty}xf32>
               affine.store %v, %m[%i] : memref<10xf32>
             }}"
        ))
    };
    assert_eq!(
        copy("%m[%i - 1]", "10"),
        ["Range: 4 <= %i <= 8, step 2", "Trip count: 3", independent]
    );
    assert_eq!(
        copy("%m[%i - 4]", "10")[2],
        "Carries a dependence from the store to %m[%i] to the load of %m[%i - 4], at distance 2"
    );
    assert_eq!(copy("%d[%i]", "?")[2], "May carry a dependence: %d and %m may share memory");
    assert_eq!(
        hovers("affine.for %i = 0 to 8 { affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) {} }"),
        ["Range: 0 <= %j < %i", "Over all iterations: 0 <= %j <= 6", "Trip count: %i", independent]
    );
    assert_eq!(
        hovers(
            "%r = affine.for %i = 1 to %n iter_args(%sum = %x) -> f32 {
               %next = arith.addf %sum, %x : f32
               affine.yield %next : f32
             }"
        ),
        [
            "Range: 1 <= %i < %n",
            "Trip count: max(0, %n - 1)",
            "Carries a dependence through iter_args: %sum"
        ]
    );
    assert_eq!(
        hovers("affine.parallel (%i, %j) = (0, 0) to (4, 6) step (1, 2) {}"),
        ["Range: 0 <= %i <= 3", "Trip count: 12"]
    );
}
