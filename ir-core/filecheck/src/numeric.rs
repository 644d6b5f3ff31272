//! Numeric blocks: `[[#%format, NAME: expression]]`.

use std::collections::HashMap;

use crate::pattern::take_name;

const MAX_OPERATIONS: usize = 200;
const MAX_PRECISION: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    /// One of `u`, `d`, `x` and `X`.
    conversion: char,
    precision: usize,
    /// Whether the digits follow `0x`.
    alternate: bool,
}

impl Format {
    const UNSIGNED: Format = Format { conversion: 'u', precision: 0, alternate: false };

    /// A regex for any number in this format.
    pub fn wildcard(self) -> String {
        let (sign, letters) = match self.conversion {
            'd' => ("-?", ""),
            'x' => ("", "a-f"),
            'X' => ("", "A-F"),
            _ => ("", ""),
        };
        let base = if self.alternate { "0x" } else { "" };
        let digit = format!("[0-9{letters}]");
        match self.precision {
            0 => format!("{sign}{base}{digit}+"),
            width => format!("{sign}{base}([1-9{letters}]{digit}*)?{digit}{{{width}}}"),
        }
    }

    pub fn show(self, value: i128) -> Result<String, String> {
        if value < 0 && self.conversion != 'd' {
            return Err(format!("{value} does not fit an unsigned format"));
        }
        let (sign, size, width) =
            (if value < 0 { "-" } else { "" }, value.unsigned_abs(), self.precision);
        let base = if self.alternate { "0x" } else { "" };
        Ok(match self.conversion {
            'x' => format!("{base}{size:0width$x}"),
            'X' => format!("{base}{size:0width$X}"),
            _ => format!("{sign}{size:0width$}"),
        })
    }

    pub fn read(self, text: &str) -> Option<i128> {
        let radix = if matches!(self.conversion, 'x' | 'X') { 16 } else { 10 };
        i128::from_str_radix(text.strip_prefix("0x").unwrap_or(text), radix).ok()
    }
}

type Operation = fn(i128, i128) -> Option<i128>;

pub(crate) enum Expression {
    Literal(i128),
    Variable(String),
    Apply(Operation, Box<Expression>, Box<Expression>),
}

impl Expression {
    pub fn evaluate(&self, values: &HashMap<String, i128>) -> Result<i128, String> {
        match self {
            Expression::Literal(value) => Ok(*value),
            Expression::Variable(name) => {
                values.get(name).copied().ok_or_else(|| format!("undefined variable: {name}"))
            }
            Expression::Apply(operation, left, right) => {
                operation(left.evaluate(values)?, right.evaluate(values)?)
                    .ok_or_else(|| "the expression overflows or divides by zero".to_string())
            }
        }
    }
}

pub(crate) struct Block {
    pub format: Format,
    pub defines: Option<String>,
    pub expression: Option<Expression>,
}

/// The format of each numeric variable, and the last line that defines it.
pub(crate) type Declarations = HashMap<String, (Format, Option<usize>)>;

/// Reads what stands between `[[#` and `]]` on the line `line`.
pub(crate) fn parse_block(
    mut text: &str,
    line: Option<usize>,
    declared: &mut Declarations,
) -> Result<Block, String> {
    let mut written = None;
    if let Some((format, rest)) = text.split_once(',').filter(|(format, _)| !format.contains('(')) {
        written = Some(parse_format(format.trim())?);
        text = rest;
    }
    let (definition, text) = text.split_once(':').map_or((None, text), |(d, e)| (Some(d), e));
    let constraint = text.trim().strip_prefix("==");
    let rest = constraint.unwrap_or(text).trim();
    let mut parser = Parser { rest, line, declared, formats: Vec::new(), operations: 0 };
    let expression = if rest.is_empty() && constraint.is_none() {
        None
    } else {
        let expression = parser.sum()?;
        if !parser.rest.is_empty() {
            return Err(format!("unexpected characters at end of expression: '{}'", parser.rest));
        }
        Some(expression)
    };
    let format = match (written, parser.formats.as_slice()) {
        (Some(format), _) if format.conversion != ' ' => format,
        (_, []) => Format { precision: written.map_or(0, |w| w.precision), ..Format::UNSIGNED },
        (_, [first, others @ ..]) if others.iter().all(|other| other == first) => *first,
        _ => return Err("the variables' formats conflict; give a format specifier".into()),
    };
    let mut defines = None;
    if let Some(definition) = definition {
        let mut rest = definition.trim();
        let name = take_name(&mut rest)?;
        if name.starts_with('@') || !rest.is_empty() {
            return Err(format!("invalid numeric variable name '{}'", definition.trim()));
        }
        if declared.insert(name.into(), (format, line)).is_some_and(|(old, _)| old != format) {
            return Err(format!("the format of '{name}' differs from its previous definition"));
        }
        defines = Some(name.to_string());
    }
    Ok(Block { format, defines, expression })
}

/// The conversion is a space if none is written.
fn parse_format(text: &str) -> Result<Format, String> {
    let invalid = || format!("invalid format specifier '{text}'");
    let rest = text.strip_prefix('%').ok_or_else(invalid)?;
    let alternate = rest.starts_with('#');
    let rest = &rest[usize::from(alternate)..];
    let conversion = rest.chars().last().filter(|last| "udxX".contains(*last));
    let precision = match &rest[..rest.len() - usize::from(conversion.is_some())] {
        "" => 0,
        written => written.strip_prefix('.').and_then(|n| n.parse().ok()).ok_or_else(invalid)?,
    };
    if precision > MAX_PRECISION || (alternate && !matches!(conversion, Some('x' | 'X'))) {
        return Err(invalid());
    }
    Ok(Format { conversion: conversion.unwrap_or(' '), precision, alternate })
}

struct Parser<'a> {
    rest: &'a str,
    line: Option<usize>,
    declared: &'a Declarations,
    /// The formats of the variables that were used.
    formats: Vec<Format>,
    operations: usize,
}

impl Parser<'_> {
    fn eat(&mut self, char: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(char).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, char: char) -> Result<(), String> {
        if self.eat(char) { Ok(()) } else { Err(format!("missing '{char}' in expression")) }
    }

    fn sum(&mut self) -> Result<Expression, String> {
        let mut left = self.operand()?;
        loop {
            let operation: Operation = if self.eat('+') {
                i128::checked_add
            } else if self.eat('-') {
                i128::checked_sub
            } else {
                return Ok(left);
            };
            left = Expression::Apply(operation, Box::new(left), Box::new(self.operand()?));
        }
    }

    fn operand(&mut self) -> Result<Expression, String> {
        self.operations += 1;
        if self.operations > MAX_OPERATIONS {
            return Err(format!("an expression may have at most {MAX_OPERATIONS} operands"));
        }
        if self.eat('(') {
            let inner = self.sum()?;
            return self.expect(')').map(|()| inner);
        }
        let Ok(name) = take_name(&mut self.rest) else { return self.literal() };
        if self.eat('(') {
            return self.call(name);
        }
        if name.starts_with('@') {
            let line = self.line.filter(|_| name == "@LINE");
            self.formats.push(Format::UNSIGNED);
            let line = line.ok_or_else(|| format!("invalid pseudo numeric variable '{name}'"))?;
            return Ok(Expression::Literal(line as i128));
        }
        let (format, line) = self.declared.get(name).copied().unwrap_or((Format::UNSIGNED, None));
        if line.is_some() && line == self.line {
            return Err(format!("numeric variable '{name}' defined earlier in the same directive"));
        }
        self.formats.push(format);
        Ok(Expression::Variable(name.to_string()))
    }

    fn call(&mut self, name: &str) -> Result<Expression, String> {
        let operation: Operation = match name {
            "add" => i128::checked_add,
            "sub" => i128::checked_sub,
            "mul" => i128::checked_mul,
            "div" => i128::checked_div,
            "min" => |left, right| Some(left.min(right)),
            "max" => |left, right| Some(left.max(right)),
            _ => return Err(format!("call to undefined function '{name}'")),
        };
        let left = self.sum()?;
        self.expect(',')?;
        let right = self.sum()?;
        self.expect(')')?;
        Ok(Expression::Apply(operation, Box::new(left), Box::new(right)))
    }

    fn literal(&mut self) -> Result<Expression, String> {
        let sign = if self.eat('-') { -1 } else { 1 };
        let rest = self.rest.trim_start_matches(|char: char| char.is_ascii_alphanumeric());
        let word = &self.rest[..self.rest.len() - rest.len()];
        let (digits, radix) = match word.split_at_checked(2) {
            Some(("0x" | "0X", digits)) => (digits, 16),
            Some(("0b" | "0B", digits)) => (digits, 2),
            Some(("0o", digits)) => (digits, 8),
            _ => (word, if word.starts_with('0') { 8 } else { 10 }),
        };
        let value = i128::from_str_radix(digits, radix)
            .map_err(|_| format!("invalid operand format '{}'", self.rest))?;
        self.rest = rest;
        Ok(Expression::Literal(sign * value))
    }
}
