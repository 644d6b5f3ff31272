//! Affine maps and integer sets, over declared names or over SSA values.

use rustc_hash::FxHashMap;

use super::{Delimiter, Operand, Parser, Tok};
use crate::affine::{AffineConstraint, AffineExpr, AffineMap, AffineOp, IntegerSet};
use crate::{Checked, Span};

/// The names that an expression may use. SSA values are declared by their first mention.
#[derive(Default)]
struct Inputs<'a> {
    names: FxHashMap<&'a str, AffineExpr>,
    dims: u32,
    symbols: u32,
    /// The dimensions and then the symbols; `None` where SSA values are not allowed.
    operands: Option<Vec<Operand>>,
}

impl<'a> Inputs<'a> {
    fn declare(&mut self, name: &'a str, is_symbol: bool) -> AffineExpr {
        let expr = if is_symbol {
            self.symbols += 1;
            AffineExpr::symbol(self.symbols - 1)
        } else {
            self.dims += 1;
            AffineExpr::dim(self.dims - 1)
        };
        self.names.insert(name, expr.clone());
        expr
    }
}

enum Literal {
    Map(AffineMap),
    Set(IntegerSet),
}

impl<'a> Parser<'a> {
    /// `(d0)[s0] -> (d0 + s0)`
    pub fn affine_map_literal(&mut self) -> Checked<AffineMap> {
        let start = self.span();
        match self.affine_literal()? {
            Literal::Map(map) => Ok(map),
            Literal::Set(_) => {
                Err(self.plain_error(start, "expected AffineMap, but got IntegerSet"))
            }
        }
    }

    /// `(d0)[s0] : (d0 - s0 >= 0)`
    pub fn integer_set_literal(&mut self) -> Checked<IntegerSet> {
        let start = self.span();
        match self.affine_literal()? {
            Literal::Set(set) => Ok(set),
            Literal::Map(_) => {
                Err(self.plain_error(start, "expected IntegerSet, but got AffineMap"))
            }
        }
    }

    /// `[%i + symbol(%n), 0]`, with the map's operands: the dimensions, then the symbols.
    pub fn affine_map_of_operands(
        &mut self,
        delimiter: Delimiter,
    ) -> Checked<(AffineMap, Vec<Operand>)> {
        self.with_ssa_inputs(|parser, inputs| {
            parser.list_in(delimiter, " in affine map", |parser| parser.affine_sum(inputs))
        })
    }

    /// `%i + symbol(%n)`, as a map with one result.
    pub fn affine_expr_of_operands(&mut self) -> Checked<(AffineMap, Vec<Operand>)> {
        self.with_ssa_inputs(|parser, inputs| Ok(vec![parser.affine_sum(inputs)?]))
    }

    fn with_ssa_inputs(
        &mut self,
        results: impl FnOnce(&mut Self, &mut Inputs<'a>) -> Checked<Vec<AffineExpr>>,
    ) -> Checked<(AffineMap, Vec<Operand>)> {
        let mut inputs = Inputs { operands: Some(Vec::new()), ..Inputs::default() };
        let results = results(self, &mut inputs)?;
        let map = AffineMap::new(inputs.dims, inputs.symbols, results);
        Ok((map, inputs.operands.unwrap_or_default()))
    }

    fn affine_literal(&mut self) -> Checked<Literal> {
        let mut inputs = Inputs::default();
        self.list_in(Delimiter::Paren, " in dimensional identifier list", |parser| {
            parser.affine_declaration(&mut inputs, false)
        })?;
        if self.at(Tok::LSquare) {
            self.list_in(Delimiter::Square, " in symbol list", |parser| {
                parser.affine_declaration(&mut inputs, true)
            })?;
        }
        let (dims, symbols) = (inputs.dims, inputs.symbols);
        if self.eat(Tok::Arrow) {
            let results = self.list_in(Delimiter::Paren, " in affine map range", |parser| {
                parser.affine_sum(&mut inputs)
            })?;
            return Ok(Literal::Map(AffineMap::new(dims, symbols, results)));
        }
        self.expect_or(Tok::Colon, "expected '->' or ':'")?;
        let context = " in integer set constraint list";
        let constraints = self
            .list_in(Delimiter::Paren, context, |parser| parser.affine_constraint(&mut inputs))?;
        Ok(Literal::Set(if constraints.is_empty() {
            IntegerSet::universe(dims, symbols)
        } else {
            IntegerSet { dims, symbols, constraints }
        }))
    }

    fn affine_declaration(&mut self, inputs: &mut Inputs<'a>, is_symbol: bool) -> Checked {
        if !self.at(Tok::Bare) {
            return Err(self.wrong_token("expected bare identifier"));
        }
        let name = self.spelling();
        if inputs.names.contains_key(name) {
            let message = format!("redefinition of identifier '{name}'");
            return Err(self.plain_error(self.span(), message));
        }
        self.bump();
        inputs.declare(name, is_symbol);
        Ok(())
    }

    fn affine_constraint(&mut self, inputs: &mut Inputs<'a>) -> Checked<AffineConstraint> {
        let lhs = self.affine_sum(inputs)?;
        let relation = self.token().kind;
        let is_relation = matches!(relation, Tok::Greater | Tok::Less | Tok::Equal);
        if !(is_relation && self.eat(relation) && self.eat(Tok::Equal)) {
            let message =
                "expected '== affine-expr' or '>= affine-expr' at end of affine constraint";
            return Err(self.plain_error(self.span(), message));
        }
        let rhs = self.affine_sum(inputs)?;
        let expr = if relation == Tok::Less { rhs - lhs } else { lhs - rhs };
        Ok(AffineConstraint { expr, is_equality: relation == Tok::Equal })
    }

    fn affine_sum(&mut self, inputs: &mut Inputs<'a>) -> Checked<AffineExpr> {
        let mut sum = self.affine_product(inputs, false)?;
        while matches!(self.token().kind, Tok::Plus | Tok::Minus) {
            let sign = self.bump();
            let term = self.affine_product(inputs, true)?;
            sum = if sign.kind == Tok::Plus { sum + term } else { sum - term };
            self.check_affine_depth(&sum, sign.span)?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, inputs: &mut Inputs<'a>, is_right: bool) -> Checked<AffineExpr> {
        let mut product = self.affine_operand(inputs, is_right)?;
        loop {
            let op = match (self.token().kind, self.spelling()) {
                (Tok::Star, _) => AffineOp::Mul,
                (Tok::Bare, "mod") => AffineOp::Mod,
                (Tok::Bare, "floordiv") => AffineOp::FloorDiv,
                (Tok::Bare, "ceildiv") => AffineOp::CeilDiv,
                _ => return Ok(product),
            };
            let span = self.bump().span;
            let rhs = self.affine_operand(inputs, true)?;
            let is_affine = rhs.is_symbolic_or_constant()
                || (op == AffineOp::Mul && product.is_symbolic_or_constant());
            if !is_affine {
                let subject = match op {
                    AffineOp::Mul => "at least one of the multiply operands".to_owned(),
                    _ => format!("right operand of {}", op.spelling()),
                };
                let message = format!(
                    "non-affine expression: {subject} has to be either a constant or symbolic"
                );
                return Err(self.plain_error(span, message));
            }
            product = AffineExpr::binary(op, product, rhs);
            self.check_affine_depth(&product, span)?;
        }
    }

    fn check_affine_depth(&self, expr: &AffineExpr, span: Span) -> Checked {
        let limit = AffineExpr::MAX_DEPTH;
        if expr.depth() <= limit {
            return Ok(());
        }
        let message = format!("affine expression exceeds the limit of {limit} levels of operators");
        Err(self.plain_error(span, message))
    }

    fn affine_operand(&mut self, inputs: &mut Inputs<'a>, is_right: bool) -> Checked<AffineExpr> {
        let message = match self.token().kind {
            Tok::Percent => return self.affine_value(inputs, false),
            Tok::Bare if self.eat_keyword("symbol") => {
                self.expect_or(Tok::LParen, "expected '(' at start of SSA symbol")?;
                let symbol = self.affine_value(inputs, true)?;
                self.expect_or(Tok::RParen, "expected ')' at end of SSA symbol")?;
                return Ok(symbol);
            }
            Tok::Bare => match inputs.names.get(self.spelling()) {
                Some(expr) => {
                    self.bump();
                    return Ok(expr.clone());
                }
                None => "use of undeclared identifier",
            },
            Tok::Int => match integer_value(self.spelling()) {
                Some(value) => {
                    self.bump();
                    return Ok(value.into());
                }
                None => "constant too large for index",
            },
            Tok::Minus => {
                self.bump();
                return Ok(-self.nested(|parser| parser.affine_operand(inputs, is_right))?);
            }
            Tok::LParen => {
                self.bump();
                if !self.at(Tok::RParen) {
                    let inner = self.nested(|parser| parser.affine_sum(inputs))?;
                    self.expect(Tok::RParen)?;
                    return Ok(inner);
                }
                "no expression inside parentheses"
            }
            _ if is_right => "missing right operand of binary operator",
            Tok::Plus | Tok::Star => "missing left operand of binary operator",
            _ => "expected affine expression",
        };
        Err(self.plain_error(self.span(), message))
    }

    /// A value keeps the role, dimension or symbol, of its first mention.
    fn affine_value(&mut self, inputs: &mut Inputs<'a>, is_symbol: bool) -> Checked<AffineExpr> {
        let Some(operands) = &mut inputs.operands else {
            return Err(self.wrong_token("unexpected ssa identifier"));
        };
        if !self.at(Tok::Percent) {
            return Err(self.wrong_token("expected ssa identifier"));
        }
        let start = self.span();
        let operand = self.operand()?;
        let written = self.text_of(self.span_from(start));
        let name = written.strip_suffix("#0").unwrap_or(written);
        if let Some(known) = inputs.names.get(name) {
            return Ok(known.clone());
        }
        let position = if is_symbol { operands.len() } else { inputs.dims as usize };
        operands.insert(position, operand);
        Ok(inputs.declare(name, is_symbol))
    }
}

fn integer_value(spelling: &str) -> Option<i64> {
    match spelling.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => spelling.parse().ok(),
    }
}
