//! A text in an event. A corpus repeats a few names, paths and reminders a million times, so copies share one.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Deref;

use arcstr::ArcStr;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize};

/// Most repeats lie within one session, which has fewer texts than this.
const SLOTS: usize = 4096;
/// How many of a text's last bytes choose its slot.
const HASHED_BYTES: usize = 64;

thread_local! {
    static RECENT: RefCell<Vec<ArcStr>> = RefCell::new(vec![ArcStr::new(); SLOTS]);
}

/// It is the size of one pointer, which lets a whole call fit inside its event.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Text(ArcStr);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        let hash =
            FxBuildHasher.hash_one((text.len(), &text.as_bytes()[text.len().saturating_sub(HASHED_BYTES)..]));
        RECENT.with_borrow_mut(|recent| {
            let known = &mut recent[hash as usize % SLOTS];
            if *known != text {
                *known = text.into();
            }
            Self(known.clone())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_shared_and_a_text_that_only_ends_alike_is_not() {
        let [first, again, other] =
            ["a", "a", "b"].map(|start| Text::from(start.to_owned() + &"z".repeat(99)));
        assert_eq!(first.as_ptr(), again.as_ptr());
        assert!(first.starts_with('a') && other.starts_with('b'));
    }
}
