//! What lies beyond the analysis of a text: settings, test files, and the user's own programs as child
//! processes. The command line and the language server both go through it, so they cannot disagree.
//!
//! A [`Workspace`] gives each document a [`Project`], which gives each of its texts a [`Plan`]. All
//! calls block, and need a thread with [`ir::limits::STACK_BYTES`] of stack.

mod cache;
mod dialects;
mod findings;
mod lit;
mod native;
pub mod parallel;
mod passes;
mod plan;
mod process;
mod programs;
mod project;
mod reduce;
mod settings;
mod shrink;
mod slice;
mod tool;
mod user;
mod validate;

pub use dialects::mentioned_dialects;
pub use findings::{Effort, Validate};
pub use ir_driver::expected::Expectations;
pub use lit::{TestCase, TestOutcome, TestResult, test_cases};
pub use plan::{Native, Origin, Plan};
pub use process::{Folder, end_children, end_children_on_signal};
pub use project::{EXTENSIONS, Problems, Project, Workspace, is_mlir_file};
pub use settings::SETTINGS_FILE;
pub use slice::{extract, function_named};
pub use tool::{ToolPreview, ToolStage};
pub use user::UserSettings;
