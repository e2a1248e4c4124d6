//! The name of a tool or a model. A corpus repeats a few of them a million times, so copies share one text.

use std::cell::RefCell;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize};

/// Past this many, the names are not a few, and are not worth keeping.
const KNOWN_LIMIT: usize = 1024;

thread_local! {
    static KNOWN: RefCell<FxHashSet<Arc<str>>> = RefCell::default();
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Name(Arc<str>);

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        KNOWN.with_borrow_mut(|known| {
            if let Some(name) = known.get(text) {
                return Self(Arc::clone(name));
            }
            if known.len() == KNOWN_LIMIT {
                known.clear();
            }
            let name = Arc::from(text);
            known.insert(Arc::clone(&name));
            Self(name)
        })
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&str>::deserialize(deserializer).map(Self::from)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
