//! `%s`, `%t` and the other substitutions of `lit`.

use std::path::Path;

use crate::Project;

pub(crate) struct Substitutions<'a> {
    pub project: &'a Project,
    /// The file that holds the test's text.
    pub file: &'a Path,
    pub temporary: &'a Path,
}

impl Substitutions<'_> {
    /// `word` with its substitutions made, and the first name in it that has none.
    pub fn apply(&self, word: &str) -> (String, Option<String>) {
        let (mut out, mut unknown, mut rest) = (String::new(), None, word);
        while let Some((before, after)) = rest.split_once('%') {
            out += before;
            let is_name = |char: char| char.is_ascii_alphanumeric() || char == '_';
            let name = &after[..after.find(|char| !is_name(char)).unwrap_or(after.len())];
            let set = self.project.tool_named(name).and_then(Result::ok);
            let (path, length) = match name {
                "" if after.starts_with('%') => ("%".into(), 1),
                "s" => (self.file.to_path_buf(), 1),
                "S" | "p" => (self.project.folder().to_path_buf(), 1),
                "T" => (self.temporary.to_path_buf(), 1),
                _ if set.is_some() => {
                    (set.map(|program| program.path).unwrap_or_default(), name.len())
                }
                _ if name.starts_with('t') => (self.temporary.join("test.tmp"), 1),
                _ => {
                    let name = if name.is_empty() {
                        after.split_inclusive('}').next()
                    } else {
                        Some(name)
                    };
                    unknown = unknown.or(name.map(|name| format!("%{name}")));
                    ("%".into(), 0)
                }
            };
            out += &path.to_string_lossy();
            rest = &after[length..];
        }
        (out + rest, unknown)
    }

    /// Fails on a name that has no substitution.
    pub fn apply_all(&self, words: &[String]) -> Result<Vec<String>, String> {
        let apply = |word: &String| match self.apply(word) {
            (_, Some(name)) => Err(format!("the substitution '{name}' is not known")),
            (word, None) => Ok(word),
        };
        words.iter().map(apply).collect()
    }
}
