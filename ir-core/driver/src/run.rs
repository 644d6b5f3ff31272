//! `run`: interprets one function, and prints its results.

use std::rc::Rc;

use ir::interpret::{Fill, Machine, Value};
use ir::parse::ParseOptions;
use ir::{
    ApFloat, ApInt, Body, Budget, DYNAMIC, Diagnostic, OpRef, Registry, Trait, Type, VerifyOptions,
};

use crate::terminal::Reporter;
use crate::{Call, FAILURE, Output, Source, WRONG_CALL};

const DEFAULT_STEPS: u64 = 100_000_000;

const HELP: &str = "\
Usage: mlir-analyzer run [--entry NAME] [--steps N] [--print-memrefs] FILE [ARGUMENT...]

Interprets a function and prints its results, one a line. FILE may be `-` for standard input.
An argument is a number, `true` or `false`, or nested lists such as `[[1, 2], [3, 4]]`.

  --entry NAME     The function to run [default: main]
  --steps N        Stop after this many steps [default: 100000000]
  --print-memrefs  After the results, print what each memref argument holds
";

struct Request<'a> {
    entry: &'a str,
    steps: u64,
    prints_memrefs: bool,
    file: &'a str,
    arguments: Vec<&'a str>,
}

impl Request<'_> {
    fn parse(words: &[String]) -> Result<Request<'_>, String> {
        let (mut entry, mut steps, mut prints_memrefs) = ("main", DEFAULT_STEPS, false);
        let mut positional = Vec::new();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (flag, attached) = word.split_once('=').map_or((word, None), |(f, v)| (f, Some(v)));
            let mut value =
                || attached.or_else(|| words.next()).ok_or(format!("{flag} needs a value"));
            match flag {
                "--entry" | "-e" => entry = value()?.trim_start_matches('@'),
                "--steps" => {
                    steps = value()?.parse().map_err(|_| "--steps needs a whole number")?
                }
                "--print-memrefs" => prints_memrefs = true,
                "--" => {}
                _ if flag.starts_with("--") => {
                    return Err(format!("unknown flag '{flag}'; see run --help"));
                }
                _ => positional.push(word),
            }
        }
        let (file, arguments) =
            positional.split_first().ok_or("run needs a file, or - for standard input")?;
        Ok(Request { entry, steps, prints_memrefs, file, arguments: arguments.to_vec() })
    }
}

enum Failure {
    WrongCall(String),
    InFile(Vec<Diagnostic>),
}

impl From<ir::interpret::Stop> for Failure {
    fn from(stop: ir::interpret::Stop) -> Failure {
        Failure::InFile(vec![*stop.diagnostic])
    }
}

/// `words` are those after `run`.
pub(crate) fn run(registry: &Registry, words: &[String], call: &Call) -> Output {
    if words.iter().any(|word| word == "--help" || word == "-h") {
        return Output { stdout: HELP.into(), ..Output::default() };
    }
    let request = match Request::parse(words) {
        Ok(request) => request,
        Err(message) => return Output::error(WRONG_CALL, message),
    };
    let (name, text) = match call.read(request.file) {
        Ok(input) => input,
        Err(refusal) => return refusal,
    };
    match interpret(registry, &request, &text, call) {
        Ok(stdout) => Output { stdout, ..Output::default() },
        Err(Failure::WrongCall(message)) => Output::error(WRONG_CALL, message),
        Err(Failure::InFile(errors)) => {
            let (source, mut stderr) = (Source::new(name, &text), String::new());
            let mut reporter = Reporter::new(&source, call.colour);
            errors.iter().for_each(|error| reporter.write(error, &mut stderr));
            Output { stdout: String::new(), stderr, status: FAILURE }
        }
    }
}

fn load(registry: &Registry, text: &str, call: &Call) -> Result<Body, Failure> {
    let fail_on_errors = |mut diagnostics: Vec<Diagnostic>| {
        diagnostics.retain(Diagnostic::is_error);
        if diagnostics.is_empty() { Ok(()) } else { Err(Failure::InFile(diagnostics)) }
    };
    let options =
        ParseOptions { first_error_only: true, cancel: call.cancel.clone(), ..Default::default() };
    let parsed = ir::parse::parse(text, registry, &options);
    fail_on_errors(parsed.diagnostics)?;
    let options = VerifyOptions {
        registry: Some(registry),
        cancel: call.cancel.clone(),
        ..Default::default()
    };
    fail_on_errors(ir::verify(&parsed.body, parsed.body.root(), &options))?;
    Ok(parsed.body)
}

fn find_entry<'a>(body: &'a Body, name: &str) -> Result<OpRef<'a>, Failure> {
    let mut functions = Vec::new();
    body.walk(body.root(), &mut |op| {
        functions.extend((op.has(Trait::Function) && op.entry_block(0).is_some()).then_some(op));
    });
    let named = functions.iter().filter(|function| function.symbol_name() == Some(name));
    named.min_by_key(|function| function.ancestors().count()).copied().ok_or_else(|| {
        let nearest =
            ir::diagnostic::nearest(name, functions.iter().filter_map(|it| it.symbol_name()));
        let hint = nearest.map_or(String::new(), |nearest| format!("; did you mean '{nearest}'?"));
        Failure::WrongCall(format!("no function '{name}' is defined{hint}"))
    })
}

fn interpret(
    registry: &Registry,
    request: &Request,
    text: &str,
    call: &Call,
) -> Result<String, Failure> {
    let body = load(registry, text, call)?;
    let function = find_entry(&body, request.entry)?;
    let types = body.types(function.region_arguments(0));
    if types.len() != request.arguments.len() {
        let (name, types, given) = (request.entry, ir::joined(&types), request.arguments.len());
        return Err(Failure::WrongCall(format!(
            "'{name}' takes ({types}), but got {given} arguments"
        )));
    }
    let mut machine = Machine::new(Budget::new(request.steps, call.cancel.clone()));
    let read = |(text, ty): (&&str, &Type)| {
        argument(&mut machine, text, ty).ok_or_else(|| {
            Failure::WrongCall(format!("the argument '{text}' is not a value of type '{ty}'"))
        })
    };
    let arguments: Vec<Value> =
        request.arguments.iter().zip(&types).map(read).collect::<Result<_, _>>()?;
    let results = machine.call(function, arguments.clone())?;
    let declared = function.type_attr("function_type").and_then(Type::as_function);
    let shapes = declared.map_or(&[][..], |(_, results)| results).iter().map(Type::shape);
    let memrefs = arguments.iter().filter(|value| request.prints_memrefs && value.view().is_ok());
    let mut printed = String::new();
    for (value, shape) in results.iter().zip(shapes).chain(memrefs.map(|value| (value, None))) {
        let shown = match value.lanes().zip(shape) {
            Some((lanes, shape)) => Value::nested(lanes, shape),
            None => machine.memory.snapshot(value).map_err(|stop| stop.at(function))?,
        };
        printed += &format!("{shown}\n");
    }
    Ok(printed)
}

fn argument(machine: &mut Machine, text: &str, ty: &Type) -> Option<Value> {
    let Some(element) = ty.element() else { return scalar(text, ty) };
    let mut items = Vec::new();
    let sizes = split_lists(text, ty.rank()?, &mut items)?;
    if !ty.shape()?.iter().zip(&sizes).all(|(stated, size)| stated == size || *stated == DYNAMIC) {
        return None;
    }
    let values: Vec<Value> =
        items.iter().map(|item| argument(machine, item, element)).collect::<Option<_>>()?;
    if !ty.is_memref() {
        return Some(Value::Lanes(values.into()));
    }
    let view = machine.memory.allocate(ty, sizes, Fill::Uninitialized).ok()?;
    machine.write(&view, values).ok()?;
    Some(Value::Memref(Rc::new(view)))
}

/// Collects the items of lists nested `rank` deep, and gives their sizes.
fn split_lists<'a>(text: &'a str, rank: usize, items: &mut Vec<&'a str>) -> Option<Vec<i64>> {
    if rank == 0 {
        items.push(text);
        return Some(Vec::new());
    }
    let inner = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    if inner.trim().is_empty() {
        return Some(vec![0; rank]);
    }
    let mut depth = 0;
    let rows = inner.split(|character| {
        depth +=
            i32::from(matches!(character, '[' | '(')) - i32::from(matches!(character, ']' | ')'));
        character == ',' && depth == 0
    });
    let shapes: Vec<Vec<i64>> =
        rows.map(|row| split_lists(row, rank - 1, items)).collect::<Option<_>>()?;
    shapes
        .iter()
        .all(|shape| *shape == shapes[0])
        .then(|| [&[shapes.len() as i64], &shapes[0][..]].concat())
}

fn scalar(text: &str, ty: &Type) -> Option<Value> {
    let text = text.trim();
    if let Some(kind) = ty.as_complex().and_then(Type::as_float) {
        let (real, imaginary) = text.strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
        let parts = [ApFloat::parse(kind, real.trim())?, ApFloat::parse(kind, imaginary.trim())?];
        return Some(Value::Complex(Rc::new(parts)));
    }
    match (ty.as_float(), text) {
        (Some(kind), _) => ApFloat::parse(kind, text).map(Value::Float),
        (None, "true" | "false") => {
            ty.is_int(1).then(|| Value::Int(ApInt::from_bool(text == "true")))
        }
        (None, _) => {
            let attr = ir::parse::parse_attr(&format!("{text} : {ty}"), &Registry::new()).ok()?;
            attr.as_int().filter(|_| attr.ty() == Some(ty)).cloned().map(Value::Int)
        }
    }
}
