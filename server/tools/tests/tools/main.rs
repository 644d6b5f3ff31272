//! Tests through `Workspace`, with `stand-ins/toy-opt` as the user's program.
#![cfg(unix)]

mod back_end;
mod damaged;
mod reduction;
mod settings;
mod test_files;

use std::path::PathBuf;
use std::sync::Arc;

use ir::{Cancel, Diagnostic, Registry};
use tools::{Effort, Plan, Project, UserSettings, Validate, Workspace};

/// A folder that holds `bin/toy-opt`, and the settings that name it.
struct Folder {
    root: tempfile::TempDir,
    workspace: Workspace,
    user: UserSettings,
}

const WITH_TOOL: &str = "tool = 'bin/toy-opt'\n";

impl Folder {
    fn new(settings: &str) -> Folder {
        let mut registry = Registry::new();
        dialects_scalar::register(&mut registry);
        passes_general::register(&mut registry);
        let user = UserSettings { trusted: true, ..UserSettings::default() };
        let folder = Folder {
            root: tempfile::tempdir().unwrap(),
            workspace: Workspace::new(Arc::new(registry)),
            user,
        };
        std::fs::create_dir(folder.path("bin")).unwrap();
        // A file that this process had open for writing could not be run while another test forks.
        let stand_in = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-ins/toy-opt");
        assert!(
            std::process::Command::new("cp")
                .arg(stand_in)
                .arg(folder.path("bin"))
                .status()
                .unwrap()
                .success()
        );
        std::fs::write(folder.path("bin/calls"), "").unwrap();
        std::fs::write(folder.path("mlir-analyzer.toml"), settings).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn project(&self) -> Project {
        self.workspace.project(Some(&self.path("test/a.mlir")), &self.user)
    }

    fn plan(&self, text: &str, pipeline: &str) -> Plan {
        self.project().plan(text, Some(pipeline).filter(|pipeline| !pipeline.is_empty()))
    }

    /// The calls of the stand-in since the last look.
    fn calls(&self) -> Vec<String> {
        let calls = std::fs::read_to_string(self.path("bin/calls")).unwrap();
        std::fs::write(self.path("bin/calls"), "").unwrap();
        calls.lines().map(str::to_string).collect()
    }

    fn diagnostics(&self, text: &str, pipeline: &str) -> Vec<Diagnostic> {
        let effort = Effort { whole_module: true, validate: Validate::All, ..Effort::default() };
        let plan = self.plan(text, pipeline);
        ir_driver::on_large_stack(|| plan.check(text, effort, &Cancel::default())).unwrap()
    }

    /// Each diagnostic as `line severity: message`.
    fn check(&self, text: &str, pipeline: &str) -> Vec<String> {
        shown(text, &self.diagnostics(text, pipeline))
    }
}

fn shown(text: &str, diagnostics: &[Diagnostic]) -> Vec<String> {
    let line =
        |diagnostic: &Diagnostic| text[..diagnostic.span.start as usize].matches('\n').count() + 1;
    diagnostics
        .iter()
        .map(|found| format!("{} {:?}: {}", line(found), found.severity, found.message))
        .collect()
}

/// A function of three lines for each name.
fn functions(names: &str) -> String {
    names.split(' ').map(|name| format!("func.func @{name}() {{\n  return\n}}\n")).collect()
}
