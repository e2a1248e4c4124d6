//! What a search box matches: the typed text, whatever its case.

use memchr::memmem::Finder;
use regex::{Regex, RegexBuilder};

use crate::text;

/// More than this is cut off, which keeps the pattern small.
const LONGEST_SEARCH: usize = 200;

pub struct Search {
    pattern: Option<Regex>,
    /// The longest part with no case but ASCII's. In the page, it rules a text out several times faster.
    plain_part: Finder<'static>,
}

impl Search {
    pub fn new(typed: &str) -> Self {
        let typed = text::head(typed.trim(), LONGEST_SEARCH);
        let compile = || {
            let mut builder = RegexBuilder::new(&regex::escape(typed));
            builder.case_insensitive(true).build().expect("a short literal is valid")
        };
        let has_other_case = |c: char| !c.is_ascii() && !c.to_lowercase().eq(c.to_uppercase());
        let plain_part = typed.split(has_other_case).max_by_key(|part| part.len()).unwrap_or_default();
        Self {
            pattern: (!typed.is_empty()).then(compile),
            plain_part: Finder::new(&plain_part.to_ascii_lowercase()).into_owned(),
        }
    }

    /// The byte at which the first match starts.
    pub fn find(&self, text: &str) -> Option<usize> {
        let pattern = self.pattern.as_ref()?;
        self.plain_part.find(text.to_ascii_lowercase().as_bytes())?;
        Some(pattern.find(text)?.start())
    }

    /// An empty search matches everything.
    pub fn matches(&self, text: &str) -> bool {
        self.pattern.is_none() || self.find(text).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_is_ignored_in_any_script() {
        let text = "Set the ÉTAT of (ЗАКАЗ) to 数据";
        let found = ["THE", "état OF", "(заказ)", "数据", "etat"].map(|typed| Search::new(typed).find(text));
        assert_eq!(found, [Some(4), Some(8), Some(17), Some(33), None]);
    }
}
