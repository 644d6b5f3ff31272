//! Passes for any dialect, and the lowering of structured control flow.
