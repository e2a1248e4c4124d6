//! Finds the words that drove a model's verdict, by hiding each in turn and judging again.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Exchange;
use super::model::{clip, is_east_asian};
use crate::text;

const MOST_REASONS: usize = 5;
/// In log-odds. Anything weaker is noise.
const WEAKEST_REASON: f32 = 0.1;
/// The start of the agent's following words carries nearly all that they tell.
const NEXT_CHARS: usize = 120;
/// Reads as an unremarkable identifier, so that the words on either side do not become neighbours.
const MASK: &str = " x_x ";

/// Words that spoke for a verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// As they were written; in lower case when a rule matched them.
    pub words: String,
    /// They are from the agent's following words, not from the message.
    pub from_next: bool,
    /// How far the verdict's log-odds fall without them. 1 for a rule's match.
    pub weight: f32,
}

/// The strongest reasons first. `support` gives the log-odds of the verdict for any exchange.
pub(super) fn reasons(exchange: &Exchange, support: impl Fn(&Exchange) -> f32) -> Vec<Reason> {
    let text = clip(exchange.text);
    let next = text::head(exchange.next.trim(), 4 * NEXT_CHARS);
    let whole = Exchange { text: &text, next, ..*exchange };
    let full_support = support(&whole);
    let mut reasons: Vec<Reason> = Vec::new();
    for (source, reach, from_next) in
        [(&*text, text.len(), false), (next, text::head(next, NEXT_CHARS).len(), true)]
    {
        let mut last_end = None;
        for word in words(source).into_iter().take_while(|word| word.start < reach) {
            let masked = [&source[..word.start], MASK, &source[word.end..]].concat();
            let without = if from_next {
                Exchange { next: &masked, ..whole }
            } else {
                Exchange { text: &masked, ..whole }
            };
            let weight = full_support - support(&without);
            if weight < WEAKEST_REASON {
                last_end = None;
                continue;
            }
            match (last_end.replace(word.end), reasons.last_mut()) {
                (Some(end), Some(phrase)) => {
                    phrase.words.push_str(&source[end..word.end]);
                    phrase.weight = phrase.weight.max(weight);
                }
                _ => reasons.push(Reason { words: source[word].into(), from_next, weight }),
            }
        }
    }
    reasons.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    reasons.truncate(MOST_REASONS);
    reasons
}

/// Runs between white space, with East Asian text cut every two characters.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut east_asian_chars = 0;
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        match words.last_mut() {
            Some(word) if word.end == at && east_asian_chars < 2 => word.end += c.len_utf8(),
            _ => {
                words.push(at..at + c.len_utf8());
                east_asian_chars = 0;
            }
        }
        east_asian_chars += usize::from(is_east_asian(c));
    }
    words
}
