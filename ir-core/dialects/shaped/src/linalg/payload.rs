//! Builds the bodies that custom syntax leaves out.

use dialects_scalar::arith;
use ir::{Attr, Rewriter, Type, ValueId};

/// What the body of a named op computes.
#[derive(Clone, Copy)]
pub(super) enum Payload {
    /// The input, as the output's element type.
    Convert,
    /// A case of `ElementwiseKind`, of the inputs.
    Function(&'static str),
    /// `out + a * b`
    MultiplyAdd,
    /// `out + (a - a_zero) * (b - b_zero)`
    Quantized,
    /// A binary function of the output and the first input. The second only gives the window's size.
    Pool(&'static str),
    /// A linear congruential generator, run on the indices and the seed.
    Random,
}

impl Payload {
    /// The number of operands, with the output.
    pub(super) fn arity(self) -> usize {
        match self {
            Payload::Convert => 2,
            Payload::Function("select") | Payload::Random => 4,
            Payload::Function(
                "add" | "sub" | "mul" | "div" | "div_unsigned" | "max_signed" | "min_signed"
                | "max_unsigned" | "min_unsigned" | "powf",
            )
            | Payload::MultiplyAdd
            | Payload::Pool(_) => 3,
            Payload::Function(_) => 2,
            Payload::Quantized => 5,
        }
    }

    /// Builds the element to yield from as many `arguments` as the arity, or says why their types do
    /// not allow it.
    pub(super) fn build(
        self,
        rw: &mut Rewriter<'_>,
        arguments: &[ValueId],
        is_unsigned: bool,
    ) -> Built {
        let out = arguments[self.arity() - 1];
        let ty = rw.ty(out).clone();
        let input =
            |rw: &mut Rewriter<'_>, index: usize| convert(rw, arguments[index], &ty, is_unsigned);
        let (lhs, rhs) = match self {
            Payload::Convert => return Ok(input(rw, 0)),
            Payload::Function(name) => return function(rw, name, &arguments[..self.arity() - 1]),
            Payload::Random => return random(rw, arguments),
            Payload::Pool(name) => {
                let element = convert(rw, arguments[0], &ty, name.ends_with("unsigned"));
                return binary(rw, name, out, element);
            }
            Payload::MultiplyAdd => (input(rw, 0), input(rw, 1)),
            Payload::Quantized => {
                let mut centred = |index| {
                    let (element, zero) = (input(rw, index), input(rw, index + 2));
                    binary(rw, "sub", element, zero)
                };
                (centred(0)?, centred(1)?)
            }
        };
        let product = binary(rw, "mul", lhs, rhs)?;
        binary(rw, "add", out, product)
    }
}

type Built = Result<ValueId, String>;

fn apply(rw: &mut Rewriter<'_>, op: &str, operands: &[ValueId], ty: &Type) -> ValueId {
    rw.create(op).operands(operands).result(ty).value()
}

fn function(rw: &mut Rewriter<'_>, name: &str, inputs: &[ValueId]) -> Built {
    match *inputs {
        [input] => unary(rw, name, input),
        [lhs, rhs] => binary(rw, name, lhs, rhs),
        _ => {
            let ty = rw.ty(inputs[1]).clone();
            Ok(apply(rw, "arith.select", inputs, &ty))
        }
    }
}

fn unary(rw: &mut Rewriter<'_>, name: &str, input: ValueId) -> Built {
    let ty = rw.ty(input).clone();
    if !ty.is_float() {
        return Err("unsupported non numeric type".into());
    }
    Ok(match name {
        "abs" => apply(rw, "math.absf", &[input], &ty),
        "negf" => apply(rw, "arith.negf", &[input], &ty),
        "square" => apply(rw, "arith.mulf", &[input, input], &ty),
        "reciprocal" => {
            let one = arith::constant(rw, Attr::float(1.0, ty.clone()));
            apply(rw, "arith.divf", &[one, input], &ty)
        }
        _ => apply(rw, &format!("math.{name}"), &[input], &ty),
    })
}

fn binary(rw: &mut Rewriter<'_>, name: &str, lhs: ValueId, rhs: ValueId) -> Built {
    let (ty, other) = (rw.ty(lhs).clone(), rw.ty(rhs).clone());
    let both = |test: fn(&Type) -> bool| test(&ty) && test(&other);
    let (is_complex, is_float) = (both(|ty| ty.as_complex().is_some()), both(Type::is_float));
    let is_bool = both(|ty| ty.is_integer() && ty.bit_width() == Some(1));
    if !is_complex && !is_float && !both(Type::is_integer) {
        return Err(format!(
            "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, got '{ty}' and '{other}'"
        ));
    }
    let op = match name {
        "sub" | "div" if is_bool => {
            return Err(format!("unsupported operation: {name} with bools"));
        }
        "div_unsigned" | "max_unsigned" | "min_unsigned" if is_complex || is_float || is_bool => {
            return Err(format!("unsupported operation: unsigned {} not on uint", &name[..3]));
        }
        "add" if is_bool => "arith.ori".into(),
        "mul" if is_bool => "arith.andi".into(),
        "add" | "sub" | "mul" | "div" if is_complex => format!("complex.{name}"),
        "add" | "sub" | "mul" | "div" if is_float => format!("arith.{name}f"),
        "add" | "sub" | "mul" => format!("arith.{name}i"),
        "powf" => "math.powf".into(),
        "max_signed" | "min_signed" if is_float => format!("arith.{}imumf", &name[..3]),
        _ if name.ends_with("unsigned") => format!("arith.{}ui", &name[..3]),
        _ => format!("arith.{}si", &name[..3]),
    };
    Ok(apply(rw, &op, &[lhs, rhs], &ty))
}

/// `value` as a `to`. Where no op does that it stays as it is, and its user fails to verify.
fn convert(rw: &mut Rewriter<'_>, value: ValueId, to: &Type, is_unsigned: bool) -> ValueId {
    let from = rw.ty(value).clone();
    if let Some(part) = to.as_complex().filter(|part| from != *to && part.is_float()) {
        return convert_to_complex(rw, value, part, is_unsigned);
    }
    let by_sign = |signed, unsigned| if is_unsigned { unsigned } else { signed };
    let (grows, shrinks) = (to.bit_width() > from.bit_width(), to.bit_width() < from.bit_width());
    let op = match (from.is_integer(), from.is_float(), to.is_integer(), to.is_float()) {
        (_, _, true, _) if from.is_index() => "arith.index_cast",
        (true, _, true, _) if grows => by_sign("arith.extsi", "arith.extui"),
        (true, _, true, _) if shrinks => "arith.trunci",
        (true, _, _, true) => by_sign("arith.sitofp", "arith.uitofp"),
        (_, true, true, _) => by_sign("arith.fptosi", "arith.fptoui"),
        (_, true, _, true) if grows => "arith.extf",
        (_, true, _, true) if shrinks => "arith.truncf",
        _ => return value,
    };
    apply(rw, op, &[value], to)
}

fn convert_to_complex(
    rw: &mut Rewriter<'_>,
    value: ValueId,
    part: &Type,
    is_unsigned: bool,
) -> ValueId {
    let from = rw.ty(value).clone();
    let parts = match from.as_complex() {
        Some(from_part) if from_part.is_float() => ["complex.re", "complex.im"]
            .map(|op| apply(rw, op, &[value], from_part))
            .map(|number| convert(rw, number, part, is_unsigned)),
        None if from.is_float() || from.is_integer() => [
            convert(rw, value, part, is_unsigned),
            arith::constant(rw, Attr::float(0.0, part.clone())),
        ],
        _ => return value,
    };
    apply(rw, "complex.create", &parts, &Type::complex(part.clone()))
}

fn random(rw: &mut Rewriter<'_>, arguments: &[ValueId]) -> Built {
    let (least, most, seed, ty) =
        (arguments[0], arguments[1], arguments[2], rw.ty(arguments[3]).clone());
    let number = |rw: &mut Rewriter<'_>, value: i64, ty: Type| {
        let wide = arith::constant(rw, Attr::i64(value));
        convert(rw, wide, &ty, false)
    };
    let offset = number(rw, i32::MAX.into(), Type::f64());
    let [column, row] = [1, 0].map(|dim| {
        let index =
            rw.create("linalg.index").attr("dim", Attr::i64(dim)).result(Type::index()).value();
        convert(rw, index, &Type::i32(), false)
    });
    let mut state = seed;
    for index in [row, column] {
        state = binary(rw, "add", index, state)?;
        for (function, constant) in [("mul", 1_103_515_245), ("add", 12_345)] {
            let constant = number(rw, constant, Type::i32());
            state = binary(rw, function, state, constant)?;
        }
    }
    let state = convert(rw, state, &Type::f64(), false);
    let unsigned = binary(rw, "add", offset, state)?;
    let range = binary(rw, "sub", most, least)?;
    let per_state = arith::constant(rw, Attr::float(2.328_306_4e-10, Type::f64()));
    let scale = binary(rw, "mul", range, per_state)?;
    let scaled = binary(rw, "mul", unsigned, scale)?;
    let result = binary(rw, "add", scaled, least)?;
    Ok(convert(rw, result, &ty, false))
}
