//! FileCheck's command line.

/// How to match: what FileCheck's flags say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) prefixes: Vec<String>,
    pub(crate) comment_prefixes: Vec<String>,
    pub(crate) implicit_not: Vec<String>,
    pub(crate) definitions: Vec<String>,
    pub(crate) strict_whitespace: bool,
    pub(crate) full_lines: bool,
    pub(crate) ignore_case: bool,
    pub(crate) variable_scope: bool,
    pub(crate) allow_empty: bool,
    pub(crate) allow_unused_prefixes: bool,
    pub(crate) allow_dag_overlap: bool,
    /// The file that holds the directives.
    pub check_file: Option<String>,
    /// The file to check in place of standard input.
    pub input_file: Option<String>,
}

impl Options {
    /// Reads FileCheck's arguments, without the program's name.
    pub fn parse(arguments: &[String]) -> Result<Options, String> {
        let mut options = Options::default();
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let flag = argument.trim_start_matches('-');
            if flag.is_empty() || flag.len() == argument.len() {
                if options.check_file.replace(argument.clone()).is_some() {
                    return Err("FileCheck takes only one check file".into());
                }
                continue;
            }
            if let Some(definition) = flag.strip_prefix('D') {
                options.definitions.push(definition.to_string());
                continue;
            }
            let (name, given) = flag.split_once('=').map_or((flag, None), |(n, v)| (n, Some(v)));
            let on = !matches!(given, Some("false" | "False" | "FALSE" | "0"));
            let mut value = || {
                let value = given.map(str::to_string).or_else(|| arguments.next().cloned());
                value.ok_or_else(|| format!("FileCheck's flag '{argument}' needs a value"))
            };
            match name {
                "check-prefix" => options.prefixes.push(value()?),
                "check-prefixes" => {
                    options.prefixes.extend(value()?.split(',').map(str::to_string));
                }
                "comment-prefixes" => {
                    options.comment_prefixes.extend(value()?.split(',').map(str::to_string));
                }
                "implicit-check-not" => options.implicit_not.push(value()?),
                "input-file" => options.input_file = Some(value()?),
                "strict-whitespace" => options.strict_whitespace = on,
                "match-full-lines" => options.full_lines = on,
                "ignore-case" => options.ignore_case = on,
                "enable-var-scope" => options.variable_scope = on,
                "allow-empty" => options.allow_empty = on,
                "allow-unused-prefixes" => options.allow_unused_prefixes = on,
                "allow-deprecated-dag-overlap" => options.allow_dag_overlap = on,
                "dump-input" | "dump-input-filter" | "dump-input-context" => drop(value()?),
                "v" | "vv" | "color" => {}
                _ => return Err(format!("FileCheck has no flag '{argument}'")),
            }
        }
        options.check_prefix_names()?;
        Ok(options)
    }

    /// Lets prefixes go unused, and the input be empty: for checking a part of a file.
    pub fn lenient(self) -> Options {
        Options { allow_unused_prefixes: true, allow_empty: true, ..self }
    }

    /// The prefixes that start a directive.
    pub fn check_prefixes(&self) -> Vec<&str> {
        or_default(&self.prefixes, &["CHECK"])
    }

    pub(crate) fn comment_prefixes(&self) -> Vec<&str> {
        or_default(&self.comment_prefixes, &["COM", "RUN"])
    }

    fn check_prefix_names(&self) -> Result<(), String> {
        let all = [self.check_prefixes(), self.comment_prefixes()].concat();
        for (index, prefix) in all.iter().enumerate() {
            if prefix.is_empty() || !prefix.bytes().all(is_word_byte) {
                return Err(format!(
                    "the prefix '{prefix}' must consist of letters, digits, hyphens and underscores"
                ));
            }
            if all[..index].contains(prefix) {
                return Err(format!("the prefix '{prefix}' is given twice"));
            }
        }
        Ok(())
    }
}

fn or_default<'a>(given: &'a [String], default: &[&'a str]) -> Vec<&'a str> {
    if given.is_empty() { default.to_vec() } else { given.iter().map(String::as_str).collect() }
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}
