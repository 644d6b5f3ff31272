//! The `{-# ... #-}` trailer of resources.

use super::{Parser, Tok};
use crate::attr::Resources;
use crate::attr::resources::{Group, decode_hex_string};
use crate::{Checked, Diagnostic, Name};
use indexmap::IndexMap;

impl Parser<'_> {
    /// Reads from `{-#` to `#-}`.
    pub fn trailer(&mut self, resources: &mut Resources) -> Checked {
        self.expect(Tok::TrailerOpen)?;
        self.entries_until(Tok::TrailerClose, |parser| {
            let span = parser.span();
            let section = parser.optional_keyword().ok_or_else(|| {
                parser.plain_error(span, "expected identifier key in file metadata dictionary")
            })?;
            parser.expect(Tok::Colon)?;
            match section {
                "dialect_resources" => parser.resource_groups(&mut resources.dialects, true),
                "external_resources" => parser.resource_groups(&mut resources.external, false),
                _ => Err(Diagnostic::error(
                    span,
                    format!("unknown key '{section}' in file metadata dictionary"),
                )),
            }
        })
    }

    fn entries_until(&mut self, close: Tok, entry: impl FnMut(&mut Self) -> Checked) -> Checked {
        if !self.at(close) {
            self.list(super::Delimiter::None, entry)?;
        }
        self.expect_or(close, &format!("expected ',' or '{}'", close.spelling()))
    }

    fn resource_groups(
        &mut self,
        groups: &mut IndexMap<Name, Group>,
        of_dialects: bool,
    ) -> Checked {
        self.expect(Tok::LBrace)?;
        self.entries_until(Tok::RBrace, |parser| {
            let owner = parser.optional_keyword().ok_or_else(|| {
                parser.plain_error(parser.span(), "expected identifier key for 'resource' entry")
            })?;
            parser.expect(Tok::Colon)?;
            parser.expect(Tok::LBrace)?;
            let group = groups.entry(owner.into()).or_default();
            parser.entries_until(Tok::RBrace, |parser| {
                let key = parser.resource_key(if of_dialects {
                    "expected identifier key for 'resource' entry"
                } else {
                    "expected identifier key for 'external_resources' entry"
                })?;
                parser.expect(Tok::Colon)?;
                if of_dialects && owner == "builtin" {
                    parser.check_blob(&key)?;
                }
                group.insert(key, parser.spelling().into());
                parser.bump();
                Ok(())
            })
        })
    }

    pub(super) fn resource_key(&mut self, missing: &str) -> Checked<Name> {
        let key = self.optional_keyword().map(Name::from);
        key.or_else(|| self.optional_string().map(Name::from))
            .ok_or_else(|| self.plain_error(self.span(), missing))
    }

    fn check_blob(&self, key: &str) -> Checked {
        let bytes = decode_hex_string(self.spelling());
        let alignment =
            bytes.map(|bytes| bytes.first_chunk().map(|word| u32::from_le_bytes(*word)));
        let demand = match alignment {
            Some(Some(alignment)) if alignment.count_ones() <= 1 => return Ok(()),
            Some(Some(alignment)) => format!(
                " to encode alignment in first 4 bytes, but got non-power-of-2 value: {alignment}"
            ),
            Some(None) => " to encode alignment in first 4 bytes".into(),
            None => String::new(),
        };
        let message = format!("expected hex string blob for key '{key}'{demand}");
        Err(self.plain_error(self.span(), message))
    }
}
