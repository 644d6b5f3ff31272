//! One function for each request. They run on workers, and turn the analysis's answers into LSP's.

pub(crate) mod actions;
pub(crate) mod commands;
pub(crate) mod display;
pub(crate) mod editing;
mod markdown;
pub(crate) mod navigation;
pub(crate) mod preview;
