//! The optional words of an op, such as `volatile` and `align(4)`.
//!
//! ClangIR gains such words all the time, so one that is not known is kept as it was written.

use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::{Attr, Checked, OpRef, OpState, Span};

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Flag,
    /// `word(4)`, or the word alone.
    Number,
    /// `word(#attr)`
    Attr,
    /// `word(keyword)`, stored as a string.
    Word,
    /// One of these words, stored as a string.
    Choice(&'static [&'static str]),
    /// `[#attr]`
    List,
}

/// The word, the attribute that stores it, and what follows it.
#[derive(Clone, Copy)]
pub(crate) struct Clause(pub &'static str, pub &'static str, pub Form);

pub(crate) const ALIGN: Clause = Clause("align", "alignment", Form::Number);
pub(crate) const VOLATILE: Clause = Clause("volatile", "is_volatile", Form::Flag);
pub(crate) const ANNOTATIONS: Clause = Clause("", "annotations", Form::List);
pub(crate) const CONVENTION: Clause = Clause("cc", "calling_conv", Form::Word);
pub(crate) const SIDE_EFFECT: Clause = Clause("side_effect", "side_effect", Form::Word);
pub(crate) const EXTRA: Clause = Clause("extra", "extra_attrs", Form::Attr);
pub(crate) const NONE: Clauses = Clauses::trailing(&[]);

/// The clauses that may stand at one place, in the order in which they are printed.
pub(crate) struct Clauses {
    known: &'static [Clause],
    /// The attribute that keeps other words; without it, they are left unread.
    others: Option<&'static str>,
}

impl Clauses {
    pub const fn leading(known: &'static [Clause]) -> Clauses {
        Clauses { known, others: Some("leading_words") }
    }

    pub const fn trailing(known: &'static [Clause]) -> Clauses {
        Clauses { known, others: Some("trailing_words") }
    }

    pub const fn closed(known: &'static [Clause]) -> Clauses {
        Clauses { known, others: None }
    }

    pub fn attr_names(&self) -> impl Iterator<Item = &'static str> {
        self.known.iter().map(|clause| clause.1).chain(self.others)
    }

    /// Reads any number of clauses, and answers whether there was one.
    pub fn parse(&self, p: &mut Parser<'_>, state: &mut OpState) -> Checked<bool> {
        let (start, mut others) = (p.span(), Vec::new());
        while p.at(Tok::Bare) || p.at(Tok::LSquare) {
            let word = p.spelling();
            let known = self.known.iter().find(|clause| match clause.2 {
                Form::Choice(words) => words.contains(&word),
                Form::List => word == "[",
                _ => clause.0 == word,
            });
            match known {
                Some(&Clause(_, name, form)) => state.attrs.set(name, parse_value(p, form)?),
                None if self.others.is_some() && at_other_word(p) => others.push(pieces(p)?),
                None => break,
            }
        }
        if let Some(name) = self.others.filter(|_| !others.is_empty()) {
            let earlier = state.attrs.get(name).and_then(Attr::as_array).unwrap_or_default();
            state.attrs.set(name, Attr::array([earlier, &others].concat()));
        }
        Ok(p.span() != start)
    }

    /// Reads clauses before and after an attribute dictionary.
    pub fn parse_with_dict(&self, p: &mut Parser<'_>, state: &mut OpState) -> Checked {
        self.parse(p, state)?;
        p.attr_dict(&mut state.attrs)?;
        self.parse(p, state).map(drop)
    }

    pub fn print(&self, p: &mut Printer<'_>, op: OpRef<'_>, separator: &str) {
        for &Clause(word, name, form) in self.known {
            let Some(value) = op.attr(name) else { continue };
            p.write(separator);
            p.write(word);
            let text = value.as_str().unwrap_or_default();
            match form {
                Form::Choice(_) => p.write(text),
                Form::List => p.attr(value),
                Form::Word => write!(p, "({text})"),
                Form::Number | Form::Attr if !value.is_unit() => {
                    p.write("(");
                    p.attr_without_default_type(value);
                    p.write(")");
                }
                _ => {}
            }
        }
        let others = self.others.and_then(|name| op.attr(name)?.as_array());
        for other in others.unwrap_or_default() {
            p.write(separator);
            print_pieces(p, other);
        }
    }
}

fn parse_value(p: &mut Parser<'_>, form: Form) -> Checked<Attr> {
    if let Form::List = form {
        return p.attr();
    }
    let word = p.keyword()?;
    match form {
        Form::Choice(_) => return Ok(Attr::string(word)),
        Form::Flag => return Ok(Attr::unit()),
        Form::Number if !p.at(Tok::LParen) => return Ok(Attr::unit()),
        _ => p.expect(Tok::LParen)?,
    }
    let value = match form {
        Form::Number => Attr::i64(p.i64()?),
        Form::Word => Attr::string(p.keyword()?),
        _ => p.attr()?,
    };
    p.expect(Tok::RParen)?;
    Ok(value)
}

/// The blanks and comments between the last token that was read and the next.
fn gap<'a>(p: &Parser<'a>) -> &'a str {
    let read = p.span_from(Span::default());
    p.text_of(Span { start: read.end.min(p.span().start), end: p.span().start })
}

/// Whether a word follows on this line that can be neither the next op nor a part of every op.
fn at_other_word(p: &Parser<'_>) -> bool {
    let word = p.spelling();
    p.at(Tok::Bare)
        && !matches!(word, "loc" | "attributes" | "module")
        && !word.contains('.')
        && !gap(p).contains('\n')
}

/// Reads a word with the brackets that touch it, as a list of texts, types and attributes.
pub(crate) fn pieces(p: &mut Parser<'_>) -> Checked<Attr> {
    let (mut pieces, mut text, mut depth) = (Vec::new(), p.keyword()?.to_owned(), 0_usize);
    while depth > 0
        || (matches!(p.token().kind, Tok::LParen | Tok::Less | Tok::Bar) && gap(p).is_empty())
    {
        text.push_str(if gap(p).is_empty() { "" } else { " " });
        match p.token().kind {
            Tok::Hash | Tok::Bang | Tok::At => {
                pieces.extend([Attr::string(&std::mem::take(&mut text)), p.attr()?]);
                continue;
            }
            Tok::End | Tok::Error | Tok::Percent | Tok::Caret => {
                return Err(p.wrong_token("expected a closing bracket"));
            }
            Tok::Bar if depth == 0 => {
                p.bump();
                text = format!("{text}|{}", p.keyword()?);
                continue;
            }
            Tok::LParen | Tok::Less | Tok::LSquare | Tok::LBrace => depth += 1,
            Tok::RParen | Tok::Greater | Tok::RSquare | Tok::RBrace => depth -= 1,
            _ => {}
        }
        text.push_str(p.spelling());
        p.bump();
    }
    pieces.push(Attr::string(&text));
    Ok(Attr::array(pieces))
}

pub(crate) fn print_pieces(p: &mut Printer<'_>, pieces: &Attr) {
    for piece in pieces.as_array().unwrap_or_default() {
        match piece.as_str() {
            Some(text) => p.write(text),
            None => p.attr(piece),
        }
    }
}
