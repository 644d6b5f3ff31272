//! The text of a directive: literals, `{{regexes}}` and `[[variables]]`.

use crate::directive::Kind;
use crate::numeric::{self, Expression, Format};
use crate::search::{RegexId, Searcher};

/// The search recurses once for each piece.
const MAX_PIECES: usize = 2000;
/// FileCheck numbers its groups, and can refer back to the first nine only.
const MAX_BACK_REFERENCE: usize = 9;

pub(crate) enum Matcher {
    Text(String),
    Regex(RegexId),
    /// The value that an earlier line gave to a string variable.
    Variable(String),
    /// What the piece of this index matched.
    BackReference(usize),
    Number(Expression, Format),
}

pub(crate) struct Piece {
    pub matcher: Matcher,
    /// The variable that takes the match, with its format if it is numeric.
    pub defines: Option<(String, Option<Format>)>,
}

pub(crate) struct Pattern {
    pub pieces: Vec<Piece>,
}

impl Pattern {
    pub fn parse(
        source: &str,
        kind: Kind,
        literal: bool,
        line: Option<usize>,
        searcher: &mut Searcher,
    ) -> Result<Pattern, String> {
        let (full_line, strict) = (searcher.full_lines && kind != Kind::Not, searcher.strict);
        let mut parser =
            Parser { pieces: Vec::new(), groups: Vec::new(), count: 0, searcher, line };
        match (kind, source) {
            (Kind::Empty, "") => drop(parser.regex("\n$")?),
            (Kind::Empty, _) => return Err("found non-empty check string for empty check".into()),
            (_, "") => return Err("found empty check string".into()),
            _ if literal => parser.push(Matcher::Text(source.to_string())),
            _ if full_line => {
                parser.regex(if strict { "^" } else { "^ *" })?;
                parser.parse(source)?;
                parser.regex(if strict { "$" } else { " *$" })?;
            }
            _ => parser.parse(source)?,
        }
        Ok(Pattern { pieces: parser.pieces })
    }

    pub fn has_variable(&self) -> bool {
        self.pieces.iter().any(|piece| {
            matches!(piece.matcher, Matcher::Variable(_) | Matcher::Number(..))
                || matches!(piece.defines, Some((_, None)))
        })
    }
}

struct Parser<'a> {
    pieces: Vec<Piece>,
    /// The string variables defined so far: name, piece and FileCheck's group number.
    groups: Vec<(String, usize, usize)>,
    count: usize,
    searcher: &'a mut Searcher,
    line: Option<usize>,
}

impl Parser<'_> {
    fn push(&mut self, matcher: Matcher) {
        self.pieces.push(Piece { matcher, defines: None });
    }

    fn regex(&mut self, source: &str) -> Result<RegexId, String> {
        let (id, groups) = self.searcher.compile(source)?;
        self.count += groups;
        self.push(Matcher::Regex(id));
        Ok(id)
    }

    fn define_last(&mut self, name: &str, format: Option<Format>) {
        if let Some(piece) = self.pieces.last_mut() {
            piece.defines = Some((name.to_string(), format));
        }
    }

    fn parse(&mut self, mut rest: &str) -> Result<(), String> {
        while !rest.is_empty() {
            if self.pieces.len() >= MAX_PIECES {
                return Err(format!("a pattern may have at most {MAX_PIECES} parts"));
            }
            if let Some(inner) = rest.strip_prefix("{{") {
                let (regex, after) =
                    inner.split_once("}}").ok_or("found start of regex string with no end '}}'")?;
                self.count += usize::from(rest.contains('|'));
                self.regex(regex)?;
                rest = after;
            } else if let Some(inner) = rest.strip_prefix("[[").filter(|i| !i.starts_with('[')) {
                let end = block_end(inner.as_bytes())?;
                self.block(&inner[..end])?;
                rest = &inner[end + 2..];
            } else {
                let mut pairs = rest.as_bytes().windows(2).skip(1);
                let opening = pairs.position(|pair| pair == b"{{" || pair == b"[[");
                let (text, after) = rest.split_at(opening.map_or(rest.len(), |at| at + 1));
                self.push(Matcher::Text(text.to_string()));
                rest = after;
            }
        }
        Ok(())
    }

    fn block(&mut self, text: &str) -> Result<(), String> {
        if let Some(numeric) = text.strip_prefix('#') {
            return self.numeric_block(numeric);
        }
        let head = text.split(':').next().unwrap_or(text);
        if head.contains([' ', '\t']) {
            return Err(format!("unexpected whitespace in '[[{text}]]'"));
        }
        let mut rest = text;
        let name = take_name(&mut rest)?;
        match rest.strip_prefix(':') {
            None if name.starts_with('@') && head == text => self.numeric_block(text),
            None if rest.is_empty() => self.use_variable(name),
            Some(regex) if !name.starts_with('@') => self.define_variable(name, regex),
            _ => Err(format!("invalid variable name in '[[{text}]]'")),
        }
    }

    fn use_variable(&mut self, name: &str) -> Result<(), String> {
        let matcher = match self.groups.iter().rfind(|(defined, ..)| defined == name) {
            Some(&(_, piece, ..=MAX_BACK_REFERENCE)) => Matcher::BackReference(piece),
            Some(_) => return Err("can't back-reference more than 9 variables".into()),
            None => Matcher::Variable(name.to_string()),
        };
        self.push(matcher);
        Ok(())
    }

    fn define_variable(&mut self, name: &str, regex: &str) -> Result<(), String> {
        if self.searcher.numeric_names.contains_key(name) {
            return Err(format!("numeric variable with name '{name}' already exists"));
        }
        self.searcher.string_names.insert(name.to_string());
        self.count += 1;
        self.groups.push((name.to_string(), self.pieces.len(), self.count));
        if regex.is_empty() {
            self.push(Matcher::Text(String::new()));
        } else {
            self.regex(regex)?;
        }
        self.define_last(name, None);
        Ok(())
    }

    fn numeric_block(&mut self, text: &str) -> Result<(), String> {
        let block = numeric::parse_block(text, self.line, &mut self.searcher.numeric_names)?;
        match block.expression {
            Some(expression) => self.push(Matcher::Number(expression, block.format)),
            None => drop(self.regex(&block.format.wildcard())?),
        }
        if let Some(name) = block.defines {
            if self.searcher.string_names.contains(&name) {
                return Err(format!("string variable with name '{name}' already exists"));
            }
            self.count += 1;
            self.define_last(&name, Some(block.format));
        }
        Ok(())
    }
}

/// Where the `]]` that closes a block stands.
fn block_end(text: &[u8]) -> Result<usize, &'static str> {
    let (mut at, mut depth) = (0, 0usize);
    while let Some(&byte) = text.get(at) {
        match byte {
            b']' if depth == 0 && text.get(at + 1) == Some(&b']') => return Ok(at),
            b']' => depth = depth.checked_sub(1).ok_or("missing closing ']' for regex variable")?,
            b'[' => depth += 1,
            b'\\' => at += 1,
            _ => {}
        }
        at += 1;
    }
    Err("invalid substitution block, no ]] found")
}

/// Takes a variable's name off the start of `text`. `$` marks a global one, `@` a built-in one.
pub(crate) fn take_name<'a>(text: &mut &'a str) -> Result<&'a str, String> {
    let word = text.strip_prefix(['$', '@']).unwrap_or(text);
    if !word.starts_with(|char: char| char.is_ascii_alphabetic() || char == '_') {
        return Err(format!("invalid variable name '{text}'"));
    }
    let rest = word.trim_start_matches(|char: char| char.is_ascii_alphanumeric() || char == '_');
    let name = &text[..text.len() - rest.len()];
    *text = rest;
    Ok(name)
}
