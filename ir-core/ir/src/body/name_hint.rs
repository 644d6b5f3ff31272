//! The name that the source gave a value.

/// Nearly every line of a text defines one, and a short one is made without a call or a branch.
#[derive(Clone, Debug)]
pub(crate) enum NameHint {
    Short(Padded),
    Long(Box<str>),
}

/// A name filled up with zeros. Aligned, since a processor is slow to move it in uneven pieces.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub(crate) struct Padded(pub [u8; 16]);

impl NameHint {
    pub const NONE: NameHint = NameHint::Short(Padded([0; 16]));

    pub fn new(name: &str) -> NameHint {
        let mut bytes = [0; 16];
        match bytes.get_mut(..name.len()).filter(|_| !name.contains('\0')) {
            Some(start) => start.copy_from_slice(name.as_bytes()),
            None => return NameHint::Long(name.into()),
        }
        NameHint::Short(Padded(bytes))
    }

    #[inline]
    pub fn is_none(&self) -> bool {
        matches!(self, NameHint::Short(Padded([0, ..])))
    }

    pub fn get(&self) -> Option<&str> {
        match self {
            _ if self.is_none() => None,
            NameHint::Short(name) => str::from_utf8(name.0.split(|&it| it == 0).next()?).ok(),
            NameHint::Long(name) => Some(name),
        }
    }
}
