//! A document's text. It starts as the string that was given, which can be cut into units at once,
//! and becomes a rope when one is first needed.

use ropey::Rope;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub(crate) struct Text {
    given: Option<Arc<String>>,
    rope: OnceLock<Rope>,
}

impl Text {
    pub fn new(text: String) -> Text {
        Text { given: Some(text.into()), rope: OnceLock::new() }
    }

    pub fn rope(&self) -> &Rope {
        self.rope.get_or_init(|| Rope::from_str(self.given.as_ref().map_or("", |text| text)))
    }

    /// Lets go of the string.
    pub fn rope_mut(&mut self) -> &mut Rope {
        self.rope();
        self.given = None;
        self.rope.get_mut().expect("it was just built")
    }

    pub fn whole(&self) -> Cow<'_, str> {
        match &self.given {
            Some(given) => given.as_str().into(),
            None => String::from(self.rope()).into(),
        }
    }
}
