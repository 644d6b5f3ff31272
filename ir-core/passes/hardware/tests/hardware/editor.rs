use crate::registry;
use ir::advice::{AdviceContext, Neighbours, Target, UnitView};
use ir::pass::{Outcome, Pipeline, RunOptions};
use ir::{Place, Symbol, Symbols, Type};

struct Alone;

impl Neighbours for Alone {
    fn symbol(&self, _: &str) -> Option<UnitView<'_>> {
        None
    }
    fn symbols(&self, _: fn(&Symbol) -> bool) -> Vec<UnitView<'_>> {
        Vec::new()
    }
    fn users(&self, _: &str) -> Vec<UnitView<'_>> {
        Vec::new()
    }
    fn alias(&self, _: &str) -> Option<Type> {
        None
    }
    fn definers(&self, _: &Type) -> Vec<UnitView<'_>> {
        Vec::new()
    }
}

/// The hover for the last `word` in the text, and the line of its definition.
fn ask(text: &str, word: &str) -> (String, Option<usize>) {
    let registry = registry();
    let options = ir::parse::ParseOptions { index: true, ..Default::default() };
    let parsed = ir::parse::parse(text, &registry, &options);
    let body = &parsed.body;
    let offset = text.rfind(word).unwrap() as u32 + 1;
    let op = parsed.index.op_at(offset);
    let is_named = |value: &ir::ValueId| body.value_name(*value) == word.strip_prefix('%');
    let value = op
        .filter(|_| word.starts_with('%'))
        .and_then(|op| body.op(op).operands().iter().copied().find(is_named));
    let target = Target { offset, op, is_on_op_name: !word.starts_with(['%', '@']), value };
    let context = AdviceContext {
        body,
        text,
        symbols: &Symbols::new(body, None),
        neighbours: &Alone,
        registry: &registry,
        inputs: &Default::default(),
        cancel: &Default::default(),
    };
    let mut own = ir::Registry::new();
    passes_hardware::register(&mut own);
    let advisor = &own.advisors[0];
    let line = match advisor.definition(&context, target) {
        Some(Place::Span(span)) => Some(text[..=span.start as usize].lines().count()),
        _ => None,
    };
    (advisor.hover(&context, target).unwrap_or_default().lines.join("\n"), line)
}

const COMPONENT: &str = "calyx.component @main(%clk: i1 {clk}, %reset: i1 {reset}, %go: i1 {go}) -> (%done: i1 {done}) {
  %r.in, %r.write_en, %r.clk, %r.reset, %r.out, %r.done = calyx.register @r : i1, i1, i1, i1, i1, i1
  calyx.wires {
    calyx.group @set {
      calyx.assign %r.in = %go : i1
      calyx.assign %r.write_en = %go : i1
      calyx.group_done %r.done : i1
    }
  }
  calyx.control { calyx.seq { calyx.enable @set  calyx.invoke @r(%r.in = %go) -> (i1) } }
}";

#[test]
fn explains_and_finds_groups_cells_and_ports() {
    assert_eq!(
        ask(COMPONENT, "@set"),
        ("Group: group @set\nDrives: @r\nDone when: %r.done".into(), Some(4))
    );
    let cell = "Cell: register @r\nInputs: in: i1, write_en: i1, clk: i1, reset: i1\nOutputs: out: i1, done: i1";
    assert_eq!(ask(COMPONENT, "@r"), (cell.into(), Some(2)));
    assert_eq!(
        ask(COMPONENT, "%r.in").0,
        "Input port in of register @r\nDriven in: @set, the control"
    );
}

const SCALE: &str = "func.func @scale(%m: memref<9xi32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %m[%i] : memref<9xi32>
    %y = arith.muli %x, %x : i32
    affine.store %y, %m[%i + 1] : memref<9xi32>
  }
  return
}";

#[test]
fn says_what_limits_a_loop() {
    assert_eq!(
        ask(SCALE, "affine.for").0,
        "As a hardware pipeline: initiation interval 5, latency 5\nLimit: the recurrence through %m takes 5 cycles \
         ('memref.load', 'arith.muli', 'memref.store'), and is needed by the next iteration"
    );
    let scheduled =
        crate::run("opt --convert-affine-to-loopschedule", &SCALE.replace("%i + 1", "%i"));
    assert_eq!(
        ask(&scheduled, "loopschedule.pipeline II").0,
        "Pipeline with initiation interval 2\nLimit: %arg0 has one port, and each iteration uses it 2 times"
    );
}

#[test]
fn an_excerpt_need_not_hold_the_top_function() {
    let registry = registry();
    let passes =
        "convert-affine-to-loopschedule,lower-loopschedule-to-calyx{top-level-function=elsewhere}";
    for is_excerpt in [false, true] {
        let mut body = ir::parse::parse(SCALE, &registry, &Default::default()).body;
        body.is_excerpt = is_excerpt;
        let report =
            Pipeline::parse(passes, &registry).unwrap().run(&mut body, &RunOptions::new(&registry));
        assert_eq!(matches!(report.outcome, Outcome::Done), is_excerpt);
    }
}
