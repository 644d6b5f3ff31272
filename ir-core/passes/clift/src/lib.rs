//! The passes that relate Clift to rev.ng's model, and what the editor shows of it.

mod editor;
mod handle;
mod import;
mod model;
mod ops;
mod source;
mod verify;

use std::sync::Arc;

use ir::Registry;
use ir::pass::{PassInfo, PassOption};

const IMPORT_PASS: &str = "clift-import-descriptive-info";

/// Adds both passes, the model as an input, and the editor's advice about it.
pub fn register(registry: &mut Registry) {
    let model =
        PassOption::text("model", "", "The model's YAML file, in place of the document's own");
    let function =
        PassOption::text("function", "", "Imports this function alone, with what it uses");
    let verify = PassInfo::new(
        "clift-verify-against-model",
        "Checks Clift's handles against rev.ng's model",
        |cx| source::with_model(cx, verify::run),
    );
    let import = PassInfo::new(IMPORT_PASS, "Takes names and comments from rev.ng's model", |cx| {
        source::with_model(cx, import::run)
    });
    registry.add_pass(verify.option(model.clone()));
    registry.add_pass(import.on("builtin.module").whole_module().option(model).option(function));
    registry.inputs.push(source::INPUT);
    registry.advisors.push(Arc::new(editor::ModelAdvisor));
}
