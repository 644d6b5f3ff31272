use super::*;

use fastrand::Rng;

fn random_expr(random: &mut Rng, depth: u32) -> AffineExpr {
    let mut sum = AffineExpr::constant(random.i64(-9..=9));
    for dim in 0..4 {
        sum = sum + AffineExpr::dim(dim) * (random.i64(-7..=7) * random.i64(0..=1));
    }
    if depth == 0 {
        return sum;
    }
    let by = random.i64(2..=6);
    match random.i64(0..=5) {
        0 => sum + random_expr(random, depth - 1) % by,
        1 => sum + random_expr(random, depth - 1).floor_div(by),
        2 => sum - random_expr(random, depth - 1).ceil_div(by),
        _ => sum,
    }
}

#[test]
fn agrees_with_enumeration_of_small_boxes() {
    let random = &mut Rng::with_seed(7);
    let (mut empty, mut inhabited, mut unknown) = (0, 0, 0);
    for _ in 0..600 {
        let mut system = System::default();
        let vars: Vec<Linear> = (0..3).map(|_| system.fresh().into()).collect();
        // The fourth operand repeats one of the others.
        let repeated = random.i64(0..=2) as usize;
        let inputs = [&vars[..], &vars[repeated..=repeated]].concat();
        let mut points = vec![vec![]];
        for var in &vars {
            let (least, most) = (random.i64(-4..=0), random.i64(0..=4));
            system.require_at_most(&least.into(), var);
            system.require_at_most(var, &most.into());
            let extend = |point: Vec<i64>| (least..=most).map(move |x| [&point[..], &[x]].concat());
            points = points.into_iter().flat_map(extend).collect();
        }
        points.iter_mut().for_each(|point| point.push(point[repeated]));
        for _ in 0..random.i64(1..=4) {
            let expr = random_expr(random, 2);
            let sum = system.linearize(&expr, 4, &inputs);
            if random.i64(0..=3) == 0 {
                system.require_equal(&sum, &0.into());
                points.retain(|point| expr.evaluate(point, &[]) == Some(0));
            } else {
                system.require_at_most(&0.into(), &sum);
                points.retain(|point| expr.evaluate(point, &[]) >= Some(0));
            }
        }
        let goal = random_expr(random, 1);
        let sum = system.linearize(&goal, 4, &inputs);
        assert!(system.is_exact());
        match system.solve(&mut Work::for_one_query()) {
            Solution::Unknown => unknown += 1,
            Solution::Empty => {
                empty += 1;
                assert_eq!(points, Vec::<Vec<i64>>::new());
            }
            Solution::Point(found) => {
                inhabited += 1;
                let found = inputs.iter().map(|var| var.at(&found).unwrap() as i64).collect();
                assert!(points.contains(&found));
                let values =
                    || points.iter().map(|point| goal.evaluate(point, &[]).unwrap() as i128);
                let work = &mut Work::for_one_query();
                match (system.minimum(&sum, work), system.maximum(&sum, work)) {
                    (None, _) | (_, None) => unknown += 1,
                    bounds => assert_eq!(bounds, (values().min(), values().max())),
                }
            }
        }
    }
    assert!(empty > 100 && inhabited > 100 && unknown < 12, "{empty} {inhabited} {unknown}");
}

fn system_of(non_negative: &[AffineExpr]) -> (System, Vec<Linear>) {
    let mut system = System::default();
    let vars: Vec<Linear> = (0..2).map(|_| system.fresh().into()).collect();
    for expr in non_negative {
        let sum = system.linearize(expr, 2, &vars);
        system.require_at_most(&0.into(), &sum);
    }
    (system, vars)
}

const X: AffineExpr = AffineExpr::dim(0);
const Y: AffineExpr = AffineExpr::dim(1);

#[test]
fn a_region_with_only_rational_points_is_empty_unless_work_runs_out() {
    let (first, second) = (X * 11 + Y * 13, X * 7 - Y * 9);
    let (system, _) = system_of(&[&first - 27, -&first + 45, &second + 10, -&second + 4]);
    assert_eq!(system.solve(&mut Work::for_one_query()), Solution::Empty);
    assert_eq!(system.solve(&mut Work::new(40)), Solution::Unknown);
}

#[test]
fn an_open_side_has_no_bound() {
    let (system, vars) = system_of(&[X * 3 - 7]);
    let work = &mut Work::for_one_query();
    assert_eq!((system.minimum(&vars[0], work), system.maximum(&vars[0], work)), (Some(3), None));
}

#[test]
fn overflow_and_products_make_the_system_inexact_not_empty() {
    let huge = (((X * i64::MAX + Y) * i64::MAX + X) * i64::MAX + Y) * i64::MAX;
    for expr in [huge - 1, X * Y - 1, X.floor_div(0)] {
        let (system, _) = system_of(&[expr]);
        assert!(!system.is_exact() && !system.is_empty(&mut Work::for_one_query()));
    }
}
