//! Where the model comes from, and how its faults are told.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use ir::advice::InputInfo;
use ir::pass::{PassContext, PassResult};
use ir::{Diagnostic, Input, Inputs, Place, Span};

use crate::model::{Fault, MAX_BYTES, Model};

pub(crate) const INPUT: InputInfo = InputInfo {
    key: "clift.model",
    dialect: "clift",
    default_file: "model.yml",
    check: |input| {
        let faults = read(input).err().unwrap_or_default().iter();
        faults
            .map(|fault| {
                *Diagnostic::error(Span::new(fault.range.start, fault.range.end), &fault.message)
            })
            .collect()
    },
};

/// The text is parsed once for as long as the input lives.
fn read(input: &Input) -> Result<&Model, &[Fault]> {
    let parse = |text: &str| match input.undecodable {
        Some(at) => Err(vec![Fault {
            range: at..at,
            message: "the model is not in UTF-8; save it so".into(),
        }]),
        None => Model::read(text),
    };
    match input.parsed(parse) {
        Some(outcome) => outcome.as_ref().map_err(Vec::as_slice),
        None => Err(&[]),
    }
}

/// The document's model. One with faults counts as none, since checks against it would mislead.
pub(crate) fn of_document(inputs: &Inputs) -> Option<(&Input, &Model)> {
    let input = inputs.get(INPUT.key)?;
    Some((input, read(input).ok()?))
}

pub(crate) fn place(input: &Input, offset: usize) -> Place {
    let before = input.text.get(..offset).unwrap_or_default().trim_start_matches('\u{feff}');
    let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let column = before.rsplit(['\n', '\r']).next().unwrap_or_default().chars().count();
    Place::File { path: input.path.clone(), line: breaks as u32 + 1, column: column as u32 + 1 }
}

/// Runs a pass with the model that its option names, or else with the document's.
pub(crate) fn with_model(
    cx: &mut PassContext<'_>,
    run: fn(&mut PassContext<'_>, &Model) -> PassResult,
) -> PassResult {
    let input = input_of_pass(cx).map_err(|message| cx.body().op(cx.root).plain_error(message))?;
    match read(&input) {
        Ok(model) => run(cx, model),
        Err(faults) => {
            let message = format!("the model '{}' is not valid", input.path.display());
            let error =
                faults.iter().fold(cx.body().op(cx.root).plain_error(message), |error, fault| {
                    error.help_at(place(&input, fault.range.start), &fault.message)
                });
            Err(error.into())
        }
    }
}

fn input_of_pass(cx: &PassContext<'_>) -> Result<Arc<Input>, String> {
    let path = PathBuf::from(cx.options.text("model"));
    let is_named = !path.as_os_str().is_empty();
    match cx.inputs.get(INPUT.key) {
        Some(input) if !is_named || input.path == path => return Ok(input.clone()),
        None if !is_named => {
            return Err("no model was found: pass 'model=FILE', set 'model' under [clift] in \
                        mlir-analyzer.toml, or put a model.yml beside the file"
                .into());
        }
        _ => {}
    }
    read_file(path)
}

/// The editor runs a pass on each function in turn, so the last file is kept until it changes.
fn read_file(path: PathBuf) -> Result<Arc<Input>, String> {
    type Stamp = (SystemTime, u64);
    static LAST: Mutex<Option<(Stamp, Arc<Input>)>> = Mutex::new(None);
    let refusal = |cause: &dyn std::fmt::Display| {
        format!("cannot read the model '{}': {cause}", path.display())
    };
    let metadata = std::fs::metadata(&path).map_err(|error| refusal(&error))?;
    if !metadata.is_file() {
        return Err(refusal(&"it is not a file"));
    }
    if metadata.len() > MAX_BYTES as u64 {
        return Err(refusal(&format_args!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    let stamp = metadata.modified().ok().map(|time| (time, metadata.len()));
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, input)) =
        last.as_ref().filter(|(old, input)| Some(*old) == stamp && input.path == path)
    {
        return Ok(input.clone());
    }
    let bytes = std::fs::read(&path).map_err(|error| refusal(&error))?;
    let input = Input::decode(path, bytes);
    *last = stamp.map(|stamp| (stamp, input.clone()));
    Ok(input)
}
