//! Seeded programs that are rich in control flow, always end, and have no undefined behaviour.

#[derive(Clone)]
struct Scope {
    ints: Vec<String>,
    flags: Vec<String>,
    depth: usize,
}

struct Writer {
    random: fastrand::Rng,
    names: usize,
    callees: usize,
    text: String,
}

/// A module whose last function takes `(i32, i32, i1)`.
pub fn program(seed: u64) -> String {
    let text = "func.func private @observe(i32)\n".into();
    let mut writer = Writer { random: fastrand::Rng::with_seed(seed), names: 0, callees: 0, text };
    for visibility in ["private ", "private ", ""] {
        let name = writer.callees;
        writer.line(format!("func.func {visibility}@f{name}(%x: i32, %y: i32, %c: i1) -> i32 {{"));
        let scope =
            Scope { ints: vec!["%x".into(), "%y".into()], flags: vec!["%c".into()], depth: 0 };
        let scope = writer.statements(scope, 4);
        writer.line(format!("return {} : i32\n}}", scope.ints.last().unwrap()));
        writer.callees += 1;
    }
    writer.text
}

impl Writer {
    fn pick(&mut self, values: &[String]) -> String {
        values[values.len() - 1 - self.random.usize(..values.len().min(5))].clone()
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, op: impl AsRef<str>) -> String {
        let name = self.fresh();
        self.line(format!("{name} = {}", op.as_ref()));
        name
    }

    fn constant(&mut self, least: usize) -> String {
        let value = least + self.random.usize(..3);
        self.define(format!("arith.constant {value} : i32"))
    }

    /// A few statements, and then `end` with two more values.
    fn body(&mut self, outer: &Scope, arguments: &[&String], end: &str, types: &str) {
        let mut scope = Scope { depth: outer.depth + 1, ..outer.clone() };
        scope.ints.extend(arguments.iter().copied().cloned());
        let count = self.random.usize(..3);
        let scope = self.statements(scope, count);
        let (a, b) = (self.pick(&scope.ints), self.pick(&scope.ints));
        self.line(end.replace('$', &format!("{a}, {b} : {types}")));
    }

    fn statements(&mut self, mut scope: Scope, count: usize) -> Scope {
        for _ in 0..count {
            let (a, b, c) =
                (self.pick(&scope.ints), self.pick(&scope.ints), self.pick(&scope.flags));
            match self.random.usize(..if scope.depth < 3 { 13 } else { 7 }) {
                0 => scope.ints.push(self.define(format!("arith.addi {a}, {b} : i32"))),
                1 => scope.ints.push(self.constant(0)),
                2 => scope.flags.push(self.define(format!("arith.cmpi slt, {a}, {b} : i32"))),
                3 => {
                    let one = self.define("arith.constant true");
                    scope.flags.push(self.define(format!("arith.xori {c}, {one} : i1")));
                }
                4 if self.callees > 0 => {
                    let callee = self.random.usize(..self.callees);
                    let call =
                        format!("func.call @f{callee}({a}, {b}, {c}) : (i32, i32, i1) -> i32");
                    scope.ints.push(self.define(call));
                }
                4..=6 => self.line(format!("func.call @observe({a}) : (i32) -> ()")),
                kind => {
                    let results = self.control_flow(kind, &scope, [&a, &b, &c]);
                    scope.ints.extend(results);
                }
            }
        }
        scope
    }

    fn control_flow(&mut self, kind: usize, scope: &Scope, [a, b, c]: [&String; 3]) -> [String; 2] {
        const TWO: &str = "i32, i32";
        let [r, s, i, p, q] = [(); 5].map(|()| self.fresh());
        match kind {
            7 | 8 => {
                self.line(format!("{r}, {s} = scf.if {c} -> ({TWO}) {{"));
                self.body(scope, &[], "scf.yield $\n} else {", TWO);
            }
            9 => {
                let [low, high, step] = [0, 1, 1].map(|least| self.constant(least));
                self.line(format!("{r}, {s} = scf.for {i} = {low} to {high} step {step}"));
                self.line(format!("iter_args({p} = {a}, {q} = {b}) -> ({TWO}) : i32 {{"));
                self.body(scope, &[&i, &p, &q], "scf.yield $\n}", TWO);
                return [r, s];
            }
            10 => {
                const THREE: &str = "i32, i32, i32";
                let ([low, high, step], count) =
                    ([0, 1, 1].map(|least| self.constant(least)), self.fresh());
                self.line(format!(
                    "{count}, {r}, {s} = scf.while ({i} = {low}, {p} = {a}, {q} = {b})"
                ));
                self.line(format!(": ({THREE}) -> ({THREE}) {{"));
                let more = self.define(format!("arith.cmpi slt, {i}, {high} : i32"));
                let head = Scope { flags: vec![more.clone()], ..scope.clone() };
                self.body(
                    &head,
                    &[&p, &q],
                    &format!("scf.condition({more}) {i}, $\n}} do {{"),
                    THREE,
                );
                self.line(format!("^bb0({i}: i32, {p}: i32, {q}: i32):"));
                let next = self.define(format!("arith.addi {i}, {step} : i32"));
                self.body(scope, &[&p, &q], &format!("scf.yield {next}, $\n}}"), THREE);
                return [r, s];
            }
            11 => {
                let key = self.define(format!("arith.index_cast {a} : i32 to index"));
                self.line(format!("{r}, {s} = scf.index_switch {key} -> {TWO} case 1 {{"));
                self.body(scope, &[], "scf.yield $\n} default {", TWO);
            }
            _ => {
                self.line(format!("{r}, {s} = scf.execute_region -> ({TWO}) {{"));
                self.line(format!("cf.cond_br {c}, ^left, ^right\n^left:"));
                self.body(
                    scope,
                    &[],
                    &format!("cf.switch {a} : i32, [default: ^right, 0: ^done($)]\n^right:"),
                    TWO,
                );
                self.body(scope, &[], &format!("cf.br ^done($)\n^done({p}: i32, {q}: i32):"), TWO);
                self.body(scope, &[&p, &q], "scf.yield $\n}", TWO);
                return [r, s];
            }
        }
        self.body(scope, &[], "scf.yield $\n}", TWO);
        [r, s]
    }
}
