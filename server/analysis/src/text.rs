//! A document's text. It starts as the string that was given, which can be cut into units at once,
//! and becomes a rope when one is first needed.

use ropey::Rope;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub(crate) struct Text {
    given: Option<Arc<String>>,
    /// Snapshots share it until an edit, so that any of them may build it for all.
    rope: Arc<OnceLock<Rope>>,
}

impl Text {
    pub fn new(text: String) -> Text {
        Text { given: Some(text.into()), rope: Arc::default() }
    }

    pub fn rope(&self) -> &Rope {
        self.rope.get_or_init(|| Rope::from_str(self.unedited().unwrap_or_default()))
    }

    pub fn unedited(&self) -> Option<&str> {
        self.given.as_deref().map(String::as_str)
    }

    /// Lets go of the string.
    pub fn rope_mut(&mut self) -> &mut Rope {
        self.rope();
        self.given = None;
        Arc::make_mut(&mut self.rope).get_mut().expect("it was just built")
    }

    /// All of the text, and whether that is the string that was given.
    pub fn whole(&self) -> (Arc<String>, bool) {
        match &self.given {
            Some(given) => (given.clone(), true),
            None => (String::from(self.rope()).into(), false),
        }
    }
}

/// The text of a unit. Those that were never edited share the string that was given.
#[derive(Clone, Default)]
pub(crate) struct Excerpt {
    pub whole: Arc<String>,
    pub range: Range<usize>,
}

impl From<String> for Excerpt {
    fn from(text: String) -> Excerpt {
        Excerpt { range: 0..text.len(), whole: text.into() }
    }
}

impl Deref for Excerpt {
    type Target = str;

    fn deref(&self) -> &str {
        &self.whole[self.range.clone()]
    }
}
