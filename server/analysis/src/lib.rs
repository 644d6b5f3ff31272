//! Documents kept parsed, and the editor's questions about them. Offsets are bytes; there is no I/O.
//!
//! A [`Document`] is cut into units. Each is parsed, verified and lowered alone, sees the others only
//! through logged look-ups, and is done again only when its text or one of those answers changes.

mod advice;
mod batch;
mod document;
pub mod ide;
mod lowering;
mod outline;
mod refresh;
mod slots;
mod split;
mod syntax;
mod text;
mod tree;
mod unit;
mod view;

pub use batch::transformed;
pub use document::Document;
pub use lowering::{Moment, Preview, PreviewStage, Stopped};
pub use split::UnitKind;
pub use view::UnitRef;
