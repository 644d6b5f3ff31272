//! Enums and sets of flags, stored as integer attributes.

use super::words::{Word, Words};
use crate::num::ApInt;
use crate::{Attr, Name, Type};

#[derive(Debug)]
pub struct EnumSpec {
    pub name: Name,
    pub description: Name,
    pub storage: Type,
    pub cases: Vec<(Name, u64)>,
    /// What is printed between flags; a plain enum has none.
    pub separator: Option<Name>,
    /// A case of several bits is printed in place of those bits.
    prefers_groups: bool,
    /// Several flags are printed as one string, also in a parameter.
    pub(crate) is_quoted: bool,
}

impl EnumSpec {
    /// Reads `"description" : i32 [separator ","] [grouped] [quoted] = a, b = 4, ...`.
    pub(super) fn read(name: &str, words: &mut Words<'_>) -> Result<EnumSpec, String> {
        let description = words.text()?;
        words.expect(':')?;
        let width = words.name()?.strip_prefix('i').and_then(|width| width.parse().ok());
        let width = width.filter(|width| (1..=64).contains(width)).ok_or("expected i1 to i64")?;
        let separator = words.eat_name("separator").then(|| words.text()).transpose()?;
        let prefers_groups = words.eat_name("grouped");
        let is_quoted = words.eat_name("quoted");
        words.expect('=')?;
        let mut next = 0_u64;
        let cases = words.list(|words| {
            let keyword = match words.next() {
                Word::Name(keyword) => Name::from(keyword),
                Word::Text(keyword) => keyword,
                other => return Err(format!("expected a case, found {other:?}")),
            };
            let value = if words.eat('=') { words.number()? as u64 } else { next };
            next = value.wrapping_add(1);
            Ok((keyword, value))
        })?;
        let (name, storage) = (name.into(), Type::int(width));
        Ok(EnumSpec { name, description, storage, cases, separator, prefers_groups, is_quoted })
    }

    pub fn keyword(&self, value: u64) -> Option<&str> {
        self.cases.iter().find(|case| case.1 == value).map(|case| case.0.as_str())
    }

    fn case(&self, keyword: &str) -> Option<u64> {
        self.cases.iter().find(|case| case.0 == keyword).map(|case| case.1)
    }

    /// The value of one case, or of flags with their separator between them.
    pub fn value(&self, text: &str) -> Option<u64> {
        match &self.separator {
            Some(separator) => text
                .split(separator.trim())
                .try_fold(0, |all, flag| Some(all | self.case(flag.trim())?)),
            None => self.case(text),
        }
    }

    pub fn is_valid(&self, value: u64) -> bool {
        match self.separator {
            Some(_) => self.cases.iter().fold(value, |rest, case| rest & !case.1) == 0,
            None => self.keyword(value).is_some(),
        }
    }

    /// The inverse of [`Self::value`].
    pub fn text(&self, value: u64) -> String {
        let Some(separator) = self.separator.as_ref().filter(|_| value != 0) else {
            return self.keyword(value).unwrap_or_default().to_owned();
        };
        let groups = self.cases.iter().rev().filter(|case| case.1.count_ones() > 1);
        let bits = self.cases.iter().filter(|case| case.1.is_power_of_two());
        let (mut rest, mut keywords) = (value, Vec::new());
        for (keyword, mask) in groups.filter(|_| self.prefers_groups).chain(bits) {
            if rest & mask == *mask {
                keywords.push(keyword.as_str());
                rest &= !mask;
            }
        }
        keywords.join(separator)
    }

    pub fn attr(&self, value: u64) -> Attr {
        let width = self.storage.bit_width().unwrap_or(64);
        Attr::ap_int(ApInt::from_u64(width, value), self.storage.clone())
    }
}
