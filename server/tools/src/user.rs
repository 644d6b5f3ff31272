//! The settings that come from the user's editor or command line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::programs::Program;

/// What the user, as opposed to the workspace, has set. Empty text means unset.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(default)]
pub struct UserSettings {
    /// Programs that the workspace names may run.
    pub trusted: bool,
    /// The pipeline for files that name none.
    pub pipeline: String,
    /// The program that runs passes. An editor's settings can come from the workspace, so it needs
    /// `trusted`.
    pub tool: String,
    /// What a name in a `RUN:` line means. Needs `trusted`.
    pub tools: BTreeMap<String, String>,
    /// The folder that the paths above are relative to.
    #[serde(skip)]
    pub root: Option<PathBuf>,
    /// A program that the user asked for by name; it comes before all others, and needs no trust.
    #[serde(skip)]
    pub requested_tool: Option<String>,
}

impl UserSettings {
    /// With `program` as the requested tool, if it exists.
    pub fn requesting(self, program: &str) -> Result<UserSettings, String> {
        Program::locate(program, Path::new(""))?;
        Ok(UserSettings { requested_tool: Some(program.into()), ..self })
    }
}
