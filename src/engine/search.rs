//! What a search box matches: the typed text, whatever its case.

use regex::{Regex, RegexBuilder};

use crate::text;

/// More than this is cut off, which keeps the pattern small.
const LONGEST_SEARCH: usize = 200;

pub struct Search(Option<Regex>);

impl Search {
    pub fn new(typed: &str) -> Self {
        let literal = regex::escape(text::head(typed.trim(), LONGEST_SEARCH));
        let compile =
            || RegexBuilder::new(&literal).case_insensitive(true).build().expect("a short literal is valid");
        Self((!literal.is_empty()).then(compile))
    }

    /// The byte at which the first match starts.
    pub fn find(&self, text: &str) -> Option<usize> {
        Some(self.0.as_ref()?.find(text)?.start())
    }

    /// An empty search matches everything.
    pub fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_none_or(|pattern| pattern.is_match(text))
    }
}
