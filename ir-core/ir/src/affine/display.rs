//! The text of expressions, maps and sets.

use std::fmt::{self, Debug, Display, Formatter, Write};

use super::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};

/// A dimension or a symbol, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AffineId {
    Dim(u32),
    Symbol(u32),
}

impl AffineId {
    /// The position among the operands of a map that has `dims` dimensions.
    pub fn operand_index(self, dims: u32) -> usize {
        match self {
            Self::Dim(position) => position as usize,
            Self::Symbol(position) => dims as usize + position as usize,
        }
    }
}

impl Display for AffineId {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dim(position) => write!(out, "d{position}"),
            Self::Symbol(position) => write!(out, "s{position}"),
        }
    }
}

impl AffineExpr {
    /// Writes the expression, leaving dimensions and symbols to `name`.
    pub fn write_with<W: Write>(
        &self,
        out: &mut W,
        name: &mut impl FnMut(&mut W, AffineId) -> fmt::Result,
    ) -> fmt::Result {
        let (op, lhs, rhs) = match self.kind() {
            // Its magnitude is no valid literal.
            AffineKind::Constant(i64::MIN) => return write!(out, "({} - 1)", i64::MIN + 1),
            AffineKind::Constant(value) => return write!(out, "{value}"),
            AffineKind::Dim(position) => return name(out, AffineId::Dim(position)),
            AffineKind::Symbol(position) => return name(out, AffineId::Symbol(position)),
            AffineKind::Binary(op, lhs, rhs) => (op, lhs, rhs),
        };
        if op == AffineOp::Add {
            lhs.write_with(out, name)?;
            return rhs.write_as_addend(out, name);
        }
        if op == AffineOp::Mul && rhs.as_constant() == Some(-1) {
            out.write_char('-')?;
            return lhs.write_enclosed(out, name);
        }
        lhs.write_enclosed(out, name)?;
        write!(out, " {} ", op.spelling())?;
        rhs.write_enclosed(out, name)
    }

    fn write_enclosed<W: Write>(
        &self,
        out: &mut W,
        name: &mut impl FnMut(&mut W, AffineId) -> fmt::Result,
    ) -> fmt::Result {
        if self.depth() == 1 {
            return self.write_with(out, name);
        }
        out.write_char('(')?;
        self.write_with(out, name)?;
        out.write_char(')')
    }

    /// Writes ` + e`, or a subtraction if `e` has a negative coefficient.
    fn write_as_addend<W: Write>(
        &self,
        out: &mut W,
        name: &mut impl FnMut(&mut W, AffineId) -> fmt::Result,
    ) -> fmt::Result {
        let is_negatable = |value: i64| value < 0 && value != i64::MIN;
        match (self.as_constant(), self.as_binary_with_constant(AffineOp::Mul)) {
            (Some(value), _) if is_negatable(value) => write!(out, " - {}", -value),
            (_, Some((base, -1))) => {
                out.write_str(" - ")?;
                if base.as_binary(AffineOp::Add).is_some() {
                    base.write_enclosed(out, name)
                } else {
                    base.write_with(out, name)
                }
            }
            (_, Some((base, factor))) if is_negatable(factor) => {
                out.write_str(" - ")?;
                base.write_enclosed(out, name)?;
                write!(out, " * {}", -factor)
            }
            _ => {
                out.write_str(" + ")?;
                self.write_with(out, name)
            }
        }
    }
}

impl Display for AffineExpr {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_with(out, &mut |out, id| Display::fmt(&id, out))
    }
}

fn write_list<T: Display>(
    out: &mut Formatter<'_>,
    open: char,
    items: impl Iterator<Item = T>,
    close: char,
) -> fmt::Result {
    out.write_char(open)?;
    for (index, item) in items.enumerate() {
        let separator = if index == 0 { "" } else { ", " };
        write!(out, "{separator}{item}")?;
    }
    out.write_char(close)
}

fn write_inputs(out: &mut Formatter<'_>, dims: u32, symbols: u32) -> fmt::Result {
    write_list(out, '(', (0..dims).map(AffineId::Dim), ')')?;
    if symbols > 0 {
        write_list(out, '[', (0..symbols).map(AffineId::Symbol), ']')?;
    }
    Ok(())
}

impl Display for AffineMap {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write_inputs(out, self.dims, self.symbols)?;
        out.write_str(" -> ")?;
        write_list(out, '(', self.results.iter(), ')')
    }
}

impl Display for IntegerSet {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write_inputs(out, self.dims, self.symbols)?;
        out.write_str(" : ")?;
        let constraints = self.constraints.iter().map(|constraint| {
            let relation = if constraint.is_equality { "==" } else { ">=" };
            format!("{} {relation} 0", constraint.expr)
        });
        write_list(out, '(', constraints, ')')
    }
}

macro_rules! debug_as_display {
    ($($name:ty),*) => {$(
        impl Debug for $name {
            fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(self, out)
            }
        }
    )*};
}

debug_as_display!(AffineExpr, AffineMap, IntegerSet);
