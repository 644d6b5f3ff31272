//! Locations.

use super::number::small_magnitude;
use super::{Delimiter, Parser, Tok};
use crate::attr::{Attr, AttrKind, Location};
use crate::{Checked, Diagnostic, Name};

impl Parser<'_> {
    /// What stands inside `loc(...)`.
    pub fn location(&mut self) -> Checked<Attr> {
        let start = self.span();
        let location = self.nested(Self::any_location)?;
        self.within_limits(self.span_from(start), location.depth() as u32, location.weight())?;
        Ok(location)
    }

    fn any_location(&mut self) -> Checked<Attr> {
        if self.at(Tok::Hash) {
            let attr = self.attr()?;
            if matches!(attr.kind(), AttrKind::Location(_) | AttrKind::Opaque { .. }) {
                return Ok(attr);
            }
            let message = format!("expected location attribute, but got{attr}");
            return Err(Diagnostic::error(self.span(), message));
        }
        if let Some(name) = self.optional_string() {
            return self.file_or_name(name.into()).map(Attr::location);
        }
        match self.one_of(&["callsite", "fused", "unknown"]) {
            Some("callsite") => self.call_site(),
            Some("fused") => self.fused(),
            Some(_) => Ok(Attr::location(Location::Unknown)),
            None => Err(self.wrong_token("expected location instance")),
        }
    }

    fn call_site(&mut self) -> Checked<Attr> {
        self.expect_or(Tok::LParen, "expected '(' in callsite location")?;
        let callee = self.location()?;
        if !self.eat_keyword("at") {
            return Err(self.wrong_token("expected 'at' in callsite location"));
        }
        let caller = self.location()?;
        self.expect_or(Tok::RParen, "expected ')' in callsite location")?;
        Ok(Attr::location(Location::CallSite { callee, caller }))
    }

    fn fused(&mut self) -> Checked<Attr> {
        let mut metadata = None;
        if self.eat(Tok::Less) {
            metadata = Some(self.attr()?);
            self.expect_or(Tok::Greater, "expected '>' after fused location metadata")?;
        }
        let parts = self.list_in(Delimiter::Square, " in fused location", Self::location)?;
        Ok(Attr::fused_location(parts, metadata))
    }

    fn file_or_name(&mut self, name: Name) -> Checked<Location> {
        if self.eat(Tok::Colon) {
            return self.file_range(name);
        }
        let mut child = None;
        if self.eat(Tok::LParen) {
            child = Some(self.location()?).filter(|c| c.as_location() != Some(&Location::Unknown));
            self.expect_or(Tok::RParen, "expected ')' after child location of NameLoc")?;
        }
        Ok(Location::Named { name, child })
    }

    fn file_range(&mut self, file: Name) -> Checked<Location> {
        const NO_LINE: &str = "expected integer line number in FileLineColRange";
        const NO_COLUMN: &str = "expected integer column number in FileLineColRange";
        let line = self.line_or_column(NO_LINE)?;
        if !self.eat(Tok::Colon) {
            return Ok(Location::point(file, line, 0));
        }
        let column = self.line_or_column(NO_COLUMN)?;
        if !self.eat_keyword("to") {
            return Ok(Location::point(file, line, column));
        }
        let end_line = if self.at(Tok::Int) { self.line_or_column(NO_LINE)? } else { line };
        self.expect_or(Tok::Colon, "expected either integer or `:` post `to` in FileLineColRange")?;
        let end_column = self.line_or_column(NO_COLUMN)?;
        Ok(Location::File { file, line, column, end_line, end_column })
    }

    fn line_or_column(&mut self, missing: &str) -> Checked<u32> {
        let number = small_magnitude(self.spelling()).and_then(|value| value.try_into().ok());
        let number = number.ok_or_else(|| self.wrong_token(missing))?;
        self.bump();
        Ok(number)
    }
}
