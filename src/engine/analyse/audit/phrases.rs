//! Finds any of many phrases in a text, as whole words and whatever their case.
//!
//! A phrase is plain text, in which `(a|b|)` stands for each of its choices. No line can be invalid, and
//! the lot is ready far sooner than regular expressions would be.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use crate::text;

/// How many phrases one line may stand for.
const EXPANSION_LIMIT: usize = 500;
/// How much of the text is quoted on either side of a phrase, in characters.
const BEFORE: usize = 60;
const AFTER: usize = 110;
/// With this much of each phrase, a list has few distinct openings, and other texts seldom hold one.
const OPENING_BYTES: usize = 8;
const APOSTROPHE: char = '’';

pub struct Phrases {
    searcher: AhoCorasick,
    /// Passes over a text with no phrase several times faster.
    openings: AhoCorasick,
    /// Which list each of the searcher's patterns came from.
    lists: Vec<usize>,
}

impl Phrases {
    pub fn new(lists: &[&[String]]) -> Self {
        let (mut patterns, mut origins) = (Vec::new(), Vec::new());
        for (index, list) in lists.iter().enumerate() {
            let phrases = list.iter().flat_map(|line| expand(&folded(line)));
            patterns.extend(phrases.filter(|phrase| !phrase.is_empty()));
            origins.resize(patterns.len(), index);
        }
        let openings: BTreeSet<_> =
            patterns.iter().map(|phrase| &phrase.as_bytes()[..phrase.len().min(OPENING_BYTES)]).collect();
        let openings = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(openings);
        Self {
            searcher: AhoCorasick::new(patterns).expect("the lists fit in memory"),
            openings: openings.expect("the lists fit in memory"),
            lists: origins,
        }
    }

    /// The list and the place of each phrase in `text`, which must be [`folded`].
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, Range<usize>)> {
        let joins = |a: Option<char>, b: Option<char>| {
            [a, b]
                .iter()
                .all(|c| c.is_some_and(|c| (c.is_alphanumeric() || c == '_') && !text::is_unspaced(c)))
        };
        let splits_a_word = move |at: usize| joins(text[..at].chars().next_back(), text[at..].chars().next());
        let first = self.openings.find(text).map_or(text.len(), |opening| opening.start());
        (self.searcher.find_overlapping_iter(Input::new(text).range(first..)))
            .filter(move |found| !splits_a_word(found.start()) && !splits_a_word(found.end()))
            .map(|found| (self.lists[found.pattern().as_usize()], found.range()))
    }
}

/// With ASCII letters in lower case, and plain apostrophes.
pub fn folded(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    if lower.is_ascii() || !lower.contains(APOSTROPHE) { lower } else { lower.replace(APOSTROPHE, "'") }
}

/// Whether the place lies between quotation marks or backticks on its line.
pub fn is_quoted(text: &str, place: &Range<usize>) -> bool {
    let before = text::tail(&text[..place.start], 400).rsplit('\n').next().unwrap_or_default();
    let count = |mark| before.matches(mark).count();
    count('"') % 2 == 1 || count('`') % 2 == 1 || count('“') > count('”')
}

/// The words around a place in the [`folded`] form of `text`, as they were written.
pub fn quote(text: &str, place: &Range<usize>) -> String {
    let text = text.replace(APOSTROPHE, "'");
    let before = text::tail(&text[..place.start], BEFORE);
    let stops = ["\n", ". ", "! ", "? "].into_iter().filter_map(|stop| before.rfind(stop));
    let start = match stops.max() {
        Some(stop) => stop + 1,
        None if before.len() < place.start => before.find(' ').unwrap_or(0),
        None => 0,
    };
    crate::mask::excerpt(&text[place.start - before.len() + start..], BEFORE + AFTER)
}

fn expand(line: &str) -> Vec<String> {
    let mut phrases = vec![String::new()];
    let mut rest = line.trim();
    while let Some((fixed, (choices, after))) =
        rest.split_once('(').and_then(|(fixed, open)| Some((fixed, open.split_once(')')?)))
    {
        let each = |phrase: &String| {
            choices.split('|').map(|choice| [phrase, fixed, choice].concat()).collect::<Vec<_>>()
        };
        phrases = phrases.iter().flat_map(each).take(EXPANSION_LIMIT).collect();
        rest = after;
    }
    phrases.into_iter().map(|phrase| phrase + rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(phrase: &str, text: &str) -> bool {
        Phrases::new(&[&[phrase.to_owned()]]).find(&folded(text)).next().is_some()
    }

    #[test]
    fn choices_are_spelt_out() {
        assert_eq!(expand("i (just |)(said|asked)"), ["i just said", "i just asked", "i said", "i asked"]);
        assert_eq!(expand("a (b"), ["a (b"]);
    }

    #[test]
    fn a_phrase_matches_whole_words_in_any_case() {
        assert!(found("you didn't", "Well, YOU DIDN’T."));
        assert!(!found("crap", "scrap the scraper"));
        assert!(found("说过", "我说过了"));
    }

    #[test]
    fn a_quote_starts_at_its_sentence() {
        let text = "It’s built. Then I was wrong about it.";
        let start = folded(text).find("i was").unwrap();
        assert_eq!(quote(text, &(start..start + 5)), "Then I was wrong about it.");
    }
}
