//! `translate --import-llvm`: reads textual LLVM IR into the `llvm` dialect.

mod convert;
mod read;

use ir::parse::Parsed;
use ir::registry::{Direction, Translation};
use ir::{Body, Diagnostic, Registry, Severity};

use read::Problem;

/// The `llvm` and `dlti` dialects must be registered too.
pub fn register(registry: &mut Registry) {
    registry.translations.push(Translation {
        name: "import-llvm",
        summary: "Translate textual LLVM IR to the llvm dialect",
        direction: Direction::Import { extension: "ll", read: import },
    });
}

fn import(bytes: &[u8], registry: &Registry) -> Parsed {
    let report =
        |severity, problem: Problem| *Diagnostic::new(severity, problem.span, problem.message);
    let text = match read::decode(bytes) {
        Ok(text) => text,
        Err(error) => return Parsed::new(Body::module(), vec![report(Severity::Error, *error)]),
    };
    match read::read(&text).and_then(|(module, bodies)| convert::convert(&module, bodies, registry))
    {
        Ok((body, warnings)) => Parsed::new(
            body,
            warnings.into_iter().map(|it| report(Severity::Warning, it)).collect(),
        ),
        Err(error) => {
            let error = Box::new(report(Severity::Error, *error));
            let rest = text.get(error.span.start as usize..).unwrap_or_default();
            Parsed::new(Body::module(), vec![*error.naming_stray(rest)])
        }
    }
}
