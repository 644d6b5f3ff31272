//! `reduce` and `extract`: a part of a file that stands alone.

use std::io::IsTerminal;

use ir::Cancel;
use ir_driver::{FAILURE, Source};
use tools::Workspace;

use crate::arguments::{Extract, Passes, Reduce};
use crate::documents::{Document, Refusal, eprint};

pub fn reduce(workspace: &Workspace, arguments: &Reduce) -> Result<u8, Refusal> {
    let document = Document::open(workspace, &arguments.file, &arguments.passes)?;
    document.report_problems();
    let offset = arguments.function.as_ref().map(|name| document.offset_of(name)).transpose()?;
    let progress = |message: &str| {
        if std::io::stderr().is_terminal() {
            eprint(&format!("\r\x1b[K{message}"));
        }
    };
    let reduced = document.plan.reduce(&document.text, offset, &Cancel::default(), &progress);
    progress("");
    let reduced = reduced.map_err(|message| Refusal {
        status: FAILURE,
        file: Some(document.name),
        message,
    })?;
    Ok(ir_driver::write_stdout(&reduced))
}

pub fn extract(workspace: &Workspace, arguments: &Extract) -> Result<u8, Refusal> {
    let document = Document::open(workspace, &arguments.file, &Passes::default())?;
    let source = Source::new("", &document.text);
    let line_start = |number: &usize| {
        let line = source.line(*number).map(|line| line.start);
        line.ok_or_else(|| Refusal::wrong_call(format!("'{}' has no line {number}", document.name)))
    };
    let named = arguments.function.iter().map(|name| document.offset_of(name));
    let offsets: Vec<usize> =
        named.chain(arguments.line.iter().map(line_start)).collect::<Result<_, _>>()?;
    let text = tools::extract(&document.text, &offsets, document.project.registry());
    Ok(ir_driver::write_stdout(&text.map_err(Refusal::wrong_call)?))
}
