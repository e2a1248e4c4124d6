//! A text in an event. A corpus repeats a few names, paths and reminders a million times, so copies share one.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::ops::Deref;

use arcstr::ArcStr;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize};

/// Most repeats lie within one session, which has about this many texts.
const RECENT_LIMIT: usize = 1024;

thread_local! {
    static RECENT: RefCell<FxHashSet<ArcStr>> = RefCell::default();
}

/// It is the size of one pointer, which lets a whole call fit inside its event.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Text(ArcStr);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        RECENT.with_borrow_mut(|recent| {
            if let Some(known) = recent.get(text) {
                return Self(known.clone());
            }
            if recent.len() == RECENT_LIMIT {
                recent.clear();
            }
            let shared = ArcStr::from(text);
            recent.insert(shared.clone());
            Self(shared)
        })
    }
}

impl From<Cow<'_, str>> for Text {
    fn from(text: Cow<str>) -> Self {
        Self::from(&*text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::from(&*text)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&str>::deserialize(deserializer).map(Self::from)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
