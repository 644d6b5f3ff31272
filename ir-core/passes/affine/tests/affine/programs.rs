//! Seeded functions over aliasing buffers, with every kind of affine op. All accesses are in bounds.

use fastrand::Rng;

#[derive(Clone)]
struct Scope {
    values: Vec<String>,
    /// Valid dimensions, each in `0..8`.
    dims: Vec<String>,
    /// Elements accessed so far; they are often accessed again.
    elements: Vec<String>,
    depth: usize,
}

struct Writer {
    random: Rng,
    text: String,
    names: usize,
}

const HEADER: &str = "func.func private @touch(%m: memref<16xi32>, %x: i32) {
  affine.store %x, %m[3] : memref<16xi32>
  return
}
func.func @f(%a: memref<16xi32>, %b: memref<16xi32>, %any: index, %x: i32, %c: i1) -> i32 {
  %n = affine.apply affine_map<()[s0] -> (s0 mod 8)>()[%any]
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %t = memref.alloca() : memref<16xi32>
  %u = memref.alloca() : memref<17xi32>
  %cast = memref.cast %t : memref<16xi32> to memref<?xi32>
  %view = memref.subview %u[1] [16] [1] : memref<17xi32> to memref<16xi32, strided<[1], offset: 1>>
  affine.for %z = 0 to 16 {
    affine.store %x, %t[%z] : memref<16xi32>
    affine.store %x, %u[%z] : memref<17xi32>
    affine.store %x, %u[%z + 1] : memref<17xi32>
  }
";

const BUFFERS: [(&str, &str); 7] = [
    ("%a", "16xi32"),
    ("%b", "16xi32"),
    ("%t", "16xi32"),
    ("%t", "16xi32"),
    ("%cast", "?xi32"),
    ("%u", "17xi32"),
    ("%view", "16xi32, strided<[1], offset: 1>"),
];

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), text: HEADER.into(), names: 0 };
    let scope = Scope {
        values: vec!["%x".into()],
        dims: vec!["%n".into(), "%two".into()],
        elements: Vec::new(),
        depth: 0,
    };
    let result = writer.block(scope, 9);
    format!("{}return {result} : i32\n}}\n", writer.text)
}

impl Writer {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }

    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, op: &str) -> String {
        let name = self.name();
        self.line(&format!("{name} = {op}"));
        name
    }

    fn dims(&mut self, scope: &Scope) -> (String, String) {
        let newest = &scope.dims[scope.dims.len().saturating_sub(3)..];
        (self.pick(newest), self.pick(&scope.dims))
    }

    fn element(&mut self, scope: &Scope) -> String {
        let ((i, j), (buffer, ty)) = (self.dims(scope), self.pick(&BUFFERS));
        let forms = [
            "I",
            "I",
            "3",
            "3",
            "I + 1",
            "I + J",
            "I * 2",
            "(I * 4 + J) mod 4",
            "(I * 8 + J) floordiv 4",
        ];
        format!("{buffer}[{}] : memref<{ty}>", self.pick(&forms).replace('I', &i).replace('J', &j))
    }

    /// Gives the sum of the values that the block defines, so that all of them matter.
    fn block(&mut self, mut scope: Scope, statements: usize) -> String {
        let first = scope.values.len() - 1;
        scope.depth += 1;
        (0..statements).for_each(|_| self.statement(&mut scope));
        let add = |sum, value| self.define(&format!("arith.addi {sum}, {value} : i32"));
        scope.values[first..].iter().cloned().reduce(add).unwrap()
    }

    fn statement(&mut self, scope: &mut Scope) {
        let (p, q) = (self.pick(&scope.values), self.pick(&scope.values));
        if scope.elements.is_empty() || self.random.usize(..3) == 0 {
            let fresh = self.element(scope);
            scope.elements.push(fresh);
        }
        let recent = &scope.elements[scope.elements.len().saturating_sub(3)..];
        let (element, (i, j)) = (self.pick(recent), self.dims(scope));
        let value = match self.random.usize(..if scope.depth < 4 { 18 } else { 12 }) {
            0..4 => self.define(&format!("affine.load {element}")),
            4..7 => return self.line(&format!("affine.store {p}, {element}")),
            7 => self.define(&format!("arith.muli {p}, {q} : i32")),
            8 => {
                return self
                    .line(&format!("func.call @touch(%b, {p}) : (memref<16xi32>, i32) -> ()"));
            }
            9 => {
                let exprs =
                    ["(d0 + d1) floordiv 2", "7 - d0", "(d0 * 3 - d1) mod 8", "d0 ceildiv 3", "d1"];
                let expr = self.pick(&exprs);
                let dim = self
                    .define(&format!("affine.apply affine_map<(d0, d1) -> ({expr})>({i}, {j})"));
                return scope.dims.push(dim);
            }
            10 | 11 => {
                let index = self.index(&i, &j);
                self.define(&format!("arith.index_cast {index} : index to i32"))
            }
            12..15 => self.counted_loop(scope, &p),
            15 => {
                let sets = [
                    "d0 - d1 >= 0",
                    "(d0 + 1) mod 2 == 0, 5 - d1 >= 0",
                    "d0 * 2 - 5 >= 0, 9 - d0 * 3 >= 0",
                ];
                let set = self.pick(&sets);
                self.branches(scope, "affine", &format!("affine_set<(d0, d1) : ({set})>({i}, {j})"))
            }
            16 if self.random.usize(..2) == 0 => self.branches(scope, "scf", "%c"),
            16 => {
                let counter = self.name();
                let header = format!("scf.for {counter} = %zero to %n step %two");
                self.carrying(scope.clone(), "scf", &header, &p)
            }
            _ => {
                let counter = self.name();
                let bounds = format!("({counter}) = (max(1, {j})) to (min({i} + 3, 8)) step (2)");
                let sum =
                    self.define(&format!("affine.parallel {bounds} reduce (\"addi\") -> (i32) {{"));
                let element = self.element(&Scope { dims: vec![counter], ..scope.clone() });
                let part = self.define(&format!("affine.load {element}"));
                self.line(&format!("affine.yield {part} : i32\n}}"));
                sum
            }
        };
        scope.values.push(value);
    }

    fn index(&mut self, i: &str, j: &str) -> String {
        if self.random.usize(..3) == 0 {
            let kind = self.pick(&["min", "max"]);
            let inner = self.define(&format!("affine.{kind} affine_map<(d0) -> (d0 - 2, 3)>({i})"));
            return self.define(&format!(
                "affine.{kind} affine_map<(d0, d1) -> (d0, 6 - d1)>({inner}, {j})"
            ));
        }
        let (flag, basis) =
            (self.pick(&["", "disjoint"]), self.pick(&["8, 8", "8, 8, 8", "12, 8"]));
        let flat = self
            .define(&format!("affine.linearize_index {flag} [{j}, {i}, {j}] by ({basis}) : index"));
        let bases = ["8, 8", "8, 8, 8", "2, 4", "1, 8", "99, 4, 2"];
        let (parts, basis) = (self.name(), self.pick(&bases));
        self.line(&format!(
            "{parts}:3 = affine.delinearize_index {flat} into ({basis}) : index, index, index"
        ));
        let uses = ["P#0, P#1, P#2", "P#1, P#2, P#0", "%zero, P#1, P#2", "P#2, P#0, P#1"];
        let (uses, basis) = (self.pick(&uses).replace('P', &parts), self.pick(&bases));
        self.define(&format!("affine.linearize_index [{uses}] by ({basis}) : index"))
    }

    fn counted_loop(&mut self, scope: &Scope, start: &str) -> String {
        let ((i, j), counter) = (self.dims(scope), self.name());
        let lowers = [
            "0",
            "0",
            "2",
            "%n",
            "affine_map<(d0) -> (d0)>(I)",
            "max affine_map<(d0) -> (d0 - 2, 1)>(I)",
        ];
        let uppers = [
            "0",
            "1",
            "5",
            "8",
            "%n",
            "min affine_map<(d0) -> (d0 + 3, 8)>(J)",
            "affine_map<(d0) -> (d0 + 1)>(I)",
        ];
        let bounds = format!("{} to {}", self.pick(&lowers), self.pick(&uppers));
        let step = self.pick(&[1, 1, 2, 3]);
        let header = format!(
            "affine.for {counter} = {} step {step}",
            bounds.replace('I', &i).replace('J', &j)
        );
        let mut inner = scope.clone();
        inner.dims.push(counter);
        self.carrying(inner, "affine", &header, start)
    }

    fn carrying(&mut self, mut inner: Scope, dialect: &str, header: &str, start: &str) -> String {
        let carried = self.name();
        let result = self.define(&format!("{header} iter_args({carried} = {start}) -> (i32) {{"));
        inner.values.push(carried);
        let statements = self.random.usize(..5);
        let next = self.block(inner, statements);
        self.line(&format!("{dialect}.yield {next} : i32\n}}"));
        result
    }

    fn branches(&mut self, scope: &Scope, dialect: &str, condition: &str) -> String {
        let result = self.define(&format!("{dialect}.if {condition} -> i32 {{"));
        for end in ["} else {", "}"] {
            let value = self.block(scope.clone(), 2);
            self.line(&format!("{dialect}.yield {value} : i32\n{end}"));
        }
        result
    }
}
