//! Dependence distances against enumeration.

use crate::{read, registry};
use ir::{Body, OpId};
use passes_affine::{Dependences, Distance};

fn ops(body: &Body, names: &[&str]) -> Vec<OpId> {
    let is_wanted = |&op: &OpId| names.contains(&body.op(op).name());
    body.pre_order(body.root()).into_iter().filter(is_wanted).collect()
}

#[test]
fn distances_are_those_found_by_enumeration() {
    let (registry, mut random, mut dependent) = (registry(), fastrand::Rng::with_seed(3), 0);
    for _ in 0..300 {
        let (start, step) = (random.i64(0..3), 1 + random.usize(..3));
        let [stored, loaded] =
            [(); 2].map(|()| [5, 4, 9, 12].map(|bound| random.i64(0..bound) + 1));
        let subscript = |[a, b, c, m]: [i64; 4]| {
            format!("(%i * {} + %j * {} + {c}) mod {}", a - 2, b - 1, m * 3)
        };
        let index = |[a, b, c, m]: [i64; 4], (i, j): (i64, i64)| {
            (i * (a - 2) + j * (b - 1) + c).rem_euclid(m * 3)
        };
        let text = format!(
            "func.func @f(%m: memref<?xi8>, %x: i8) {{
               affine.for %i = {start} to 9 step {step} {{
                 affine.for %j = 0 to min affine_map<(d0) -> (d0, 2)>(%i) {{
                   affine.store %x, %m[{}] : memref<?xi8>
                   %y = affine.load %m[{}] : memref<?xi8>
                 }}
               }}
               return
             }}",
            subscript(stored),
            subscript(loaded)
        );
        let points = || (start..9).step_by(step).flat_map(|i| (0..i.min(2)).map(move |j| (i, j)));
        let pairs = points().flat_map(|a| points().map(move |b| (a, b)));
        let clashes = pairs.filter(|&(a, b)| index(stored, a) == index(loaded, b));
        let gaps: Vec<i64> = clashes.map(|(a, b)| (b.0 - a.0) / step as i64).collect();
        let later = || gaps.iter().filter(|&&gap| gap > 0).map(|&gap| gap as u64);
        let expected = later().min().map(|least| Distance {
            least,
            greatest: later().max(),
            is_certain: true,
        });

        let body = read(&text, &registry);
        let [outer, _, store, load] =
            ops(&body, &["affine.for", "affine.store", "affine.load"])[..]
        else {
            panic!()
        };
        let mut dependences = Dependences::new(&body);
        assert_eq!(dependences.carried(outer, store, load), expected, "{text}");
        assert_eq!(dependences.in_same_iteration(outer, store, load), gaps.contains(&0), "{text}");
        dependent += usize::from(expected.is_some());
    }
    assert!((60..270).contains(&dependent), "{dependent}");
}

#[test]
fn arguments_and_views_may_alias_but_fresh_buffers_do_not() {
    let text = "func.func @f(%a: memref<8xi8>, %b: memref<8xi8>, %x: i8) {
      %view = memref.subview %a[1] [4] [1] : memref<8xi8> to memref<4xi8, strided<[1], offset: 1>>
      affine.for %i = 0 to 4 {
        %own = memref.alloca() : memref<i8>
        affine.store %x, %a[%i] : memref<8xi8>
        affine.store %x, %b[%i] : memref<8xi8>
        affine.store %x, %view[%i] : memref<4xi8, strided<[1], offset: 1>>
        affine.store %x, %own[] : memref<i8>
      }
      return
    }";
    let body = read(text, &registry());
    let [counter, a, b, view, own] = ops(&body, &["affine.for", "affine.store"])[..] else {
        panic!()
    };
    let depends = |mut dependences: Dependences<'_>| {
        [(a, a), (a, b), (view, a), (a, own), (own, own)]
            .map(|(x, y)| dependences.carried(counter, x, y).is_some())
    };
    assert_eq!(depends(Dependences::new(&body)), [false, true, true, false, false]);
    assert_eq!(
        depends(Dependences::new(&body).with_distinct_arguments()),
        [false, false, true, false, false]
    );
}
