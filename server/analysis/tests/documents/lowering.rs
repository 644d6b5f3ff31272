//! Previews, applied passes, and passes that fail.

use crate::{open, open_with, position, registry, report};
use analysis::Document;
use expect_test::expect;
use ir::pass::{PassContext, PassInfo, PassResult, Pipeline};
use ir::{Cancel, Registry};

const SOURCE: &str = "\
#map = affine_map<(d0) -> (d0 * 2)>
module {
  func.func @broken() {
    return %gone : i32
  }
  func.func @fill(%buffer: memref<8xf32>, %value: f32) {
    // Every element.
    affine.for %i = 0 to 8 {
      affine.store %value, %buffer[%i] : memref<8xf32> // One of them.
    }
    return
  }
  func.func @other() {
    return
  }
}
";

fn pipeline(document: &Document, text: &str) -> Pipeline {
    Pipeline::parse(text, document.registry()).unwrap()
}

fn unit<'a>(document: &'a Document, near: &str) -> analysis::UnitRef<'a> {
    document.unit_at(document.rope().to_string().find(near).unwrap()).unwrap()
}

fn applied(text: &str, near: &str, passes: &str) -> String {
    let (document, mut text) = (open(text), text.to_owned());
    let edits = unit(&document, near)
        .apply(Some(&pipeline(&document, passes)), &Cancel::default())
        .unwrap();
    for (span, new) in edits.into_iter().rev() {
        text.replace_range(span.range(), &new);
    }
    text
}

#[test]
fn a_preview_traces_each_line_and_ignores_broken_neighbours() {
    let document = open(SOURCE);
    let passes = pipeline(&document, "cse,lower-affine,convert-scf-to-cf");
    let preview = unit(&document, "@fill").preview(Some(&passes), &Cancel::default());
    let changes: Vec<_> =
        preview.stages.iter().map(|stage| (stage.pass.as_str(), stage.changed)).collect();
    assert_eq!(
        changes,
        [("input", false), ("cse", false), ("lower-affine", true), ("convert-scf-to-cf", true)]
    );
    let last = &preview.stages[3];
    let traced = |(line, source): (&str, &Option<ir::Span>)| {
        format!("{:6}{line}\n", position(&document, source.unwrap().start))
    };
    expect![[r#"
        6:3   func.func @fill(%buffer: memref<8xf32>, %value: f32) {
        8:5     %c0 = arith.constant 0 : index
        8:5     %c8 = arith.constant 8 : index
        8:5     %c1 = arith.constant 1 : index
        8:5     cf.br ^bb1(%c0 : index)
        6:3   ^bb1(%i: index):  // 2 preds: ^bb0, ^bb2
        8:5     %0 = arith.cmpi slt, %i, %c8 : index
        8:5     cf.cond_br %0, ^bb2, ^bb3
        6:3   ^bb2:  // pred: ^bb1
        9:7     memref.store %value, %buffer[%i] : memref<8xf32>
        8:5     %1 = arith.addi %i, %c1 : index
        8:5     cf.br ^bb1(%1 : index)
        6:3   ^bb3:  // pred: ^bb1
        11:5    return
        6:3   }
    "#]]
    .assert_eq(&last.text.lines().zip(&last.sources).map(traced).collect::<String>());
}

#[test]
fn a_broken_function_says_why_it_has_no_preview() {
    let document = open(SOURCE);
    let preview = unit(&document, "@broken").preview(None, &Cancel::default());
    assert_eq!(preview.stages.len(), 1);
    expect!["no pass runs while there is an error: use of undeclared SSA value name"]
        .assert_eq(&preview.stopped.unwrap().reason);
}

#[test]
fn applying_a_pass_keeps_names_comments_and_neighbours() {
    expect![[r#"
        #map = affine_map<(d0) -> (d0 * 2)>
        module {
          func.func @broken() {
            return %gone : i32
          }
          func.func @fill(%buffer: memref<8xf32>, %value: f32) {
            // Every element.
            %c0 = arith.constant 0 : index
            %c8 = arith.constant 8 : index
            %c1 = arith.constant 1 : index
            scf.for %i = %c0 to %c8 step %c1 {
              // One of them.
              memref.store %value, %buffer[%i] : memref<8xf32>
            }
            return
          }
          func.func @other() {
            return
          }
        }
    "#]]
    .assert_eq(&applied(SOURCE, "@fill", "lower-affine"));
}

#[test]
fn applying_a_pass_keeps_line_endings() {
    let clean = applied(SOURCE, "@fill", "lower-affine");
    assert_eq!(
        applied(&SOURCE.replace('\n', "\r\n"), "@fill", "lower-affine"),
        clean.replace('\n', "\r\n")
    );
}

#[test]
fn a_pass_that_changes_nothing_gives_no_edit() {
    assert_eq!(applied(SOURCE, "@other", "lower-affine"), SOURCE);
}

#[test]
fn applying_a_pass_adds_the_aliases_that_it_needs() {
    let text = "\
#map = affine_map<(d0) -> (d0 * 2)>
module {
  func.func @f(%n: index) -> (index, index) {
    %even = affine.apply #map(%n)
    %odd = affine.apply affine_map<(d0) -> (d0 + 1)>(%n)
    %again = affine.apply #map(%n)
    return %again, %odd : index, index
  }
}
";
    let new = applied(text, "@f", "cse");
    assert_eq!(report(&open(&new)), "");
    expect![[r#"
        #map = affine_map<(d0) -> (d0 * 2)>
        #map1 = affine_map<(d0) -> (d0 + 1)>
        module {
          func.func @f(%n: index) -> (index, index) {
            %odd = affine.apply #map1(%n)
            %again = affine.apply #map(%n)
            return %again, %odd : index, index
          }
        }
    "#]]
    .assert_eq(&new);
}

fn faulty_passes() -> Registry {
    fn store(cx: &PassContext<'_>) -> Option<ir::OpId> {
        cx.body().find_op(cx.root, |op| op.is("affine.store")).map(|op| op.id)
    }
    fn refuse(cx: &mut PassContext<'_>) -> PassResult {
        store(cx).map_or(Ok(()), |op| cx.require(op, false, "nothing is stored"))
    }
    fn panic(cx: &mut PassContext<'_>) -> PassResult {
        if let Some(op) = store(cx) {
            cx.rw.at(op);
            panic!("a deliberate fault");
        }
        Ok(())
    }
    let mut registry = registry();
    registry.add_pass(PassInfo::new("refuse", "", refuse));
    registry.add_pass(PassInfo::new("refuse-module", "", refuse).whole_module());
    registry.add_pass(PassInfo::new("panic", "", panic));
    registry
}

fn lowered(passes: &str) -> String {
    let mut document = open_with(SOURCE, faulty_passes());
    document.set_pipeline(Some(pipeline(&document, passes)));
    assert!(document.clone().lower(&Cancel::default()));
    report(&document)
}

#[test]
fn a_failed_precondition_is_a_diagnostic_on_its_op() {
    expect![[r#"
        4:12: Error: use of undeclared SSA value name
        9:7: Error: pass 'refuse' failed on @fill: `nothing is stored` does not hold for 'affine.store'
          the IR at that moment:
    "#]].assert_eq(&lowered("refuse"));
    assert_eq!(lowered("refuse-module"), lowered("refuse").replace("'refuse'", "'refuse-module'"));
}

#[test]
fn a_panic_is_a_diagnostic_on_its_op() {
    assert!(lowered("panic").contains(
        "9:7: Error: internal error: pass 'panic' panicked on @fill: a deliberate fault"
    ));
}

#[test]
fn the_automatic_pipeline_stops_without_an_error() {
    let mut registry = faulty_passes();
    registry.automatic.push(ir::registry::AutomaticStep {
        order: 0,
        pass: "refuse",
        dialects: &["affine"],
    });
    let document = open_with(&SOURCE.replace("%gone : i32", ""), registry);
    assert!(document.lower(&Cancel::default()));
    assert_eq!(report(&document), "");
    let preview = unit(&document, "@fill").preview(None, &Cancel::default());
    assert_eq!(preview.stopped.unwrap().pass, Some("refuse"));
}
