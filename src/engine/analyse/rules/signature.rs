//! Knows a saying again without keeping its words.
//!
//! A key is the hash of two or more terms of one clause. It depends on that clause alone, so a signature that
//! was stored today can be tested against any later message.

use serde::{Deserialize, Serialize};

use super::clause::{Clause, Mood, Term, clauses};
use super::lines;
use crate::id::Id;

/// In a clause of up to this many words, any two terms carry its meaning. A longer one needs three.
const SHORT_WORDS: usize = 5;
/// The same for a question or a statement, which may only mention what an instruction asks for.
const SHORT_REMARK_WORDS: usize = 3;
/// Three terms make a key if they lie within this many words.
const WINDOW: usize = 4;

/// The keys of a saying. A message says it exactly when it has one of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature(Vec<Id>);

/// The keys of a message, to test it against many signatures.
pub struct Keys(Vec<Id>);

impl Signature {
    pub(super) fn new(keys: Vec<Id>) -> Self {
        Self(sorted(keys))
    }

    pub fn id(&self) -> Id {
        self.0.iter().fold(Id::default(), |id, key| id.nth(key.0))
    }

    /// Whether the typed part of `message` says this. Rules count only the messages that pass
    /// [`Heart::may_instruct`](crate::analyse::words::Heart::may_instruct).
    pub fn matches(&self, message: &str) -> bool {
        self.is_in(&Keys::of(message))
    }

    pub fn is_in(&self, keys: &Keys) -> bool {
        self.0.iter().any(|key| keys.0.binary_search(key).is_ok())
    }

    /// Whether two signatures, perhaps made from different files, are of one saying.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().any(|key| other.0.contains(key))
    }
}

impl Keys {
    pub fn of(message: &str) -> Self {
        Self(sorted(
            lines::quotable(message)
                .into_iter()
                .flat_map(clauses)
                .flat_map(|clause| keys_of(&clause))
                .collect(),
        ))
    }

    /// A written rule is wordier than what is typed in passing, so pairs count in its longer clauses too.
    pub(super) fn of_written_rule(line: &str) -> Self {
        Self(sorted(clauses(line).iter().flat_map(|clause| keys(clause, 2 * SHORT_WORDS)).collect()))
    }
}

pub(super) fn keys_of(clause: &Clause) -> Vec<Id> {
    sorted(keys(clause, if clause.mood == Mood::Told { SHORT_WORDS } else { SHORT_REMARK_WORDS }))
}

fn keys(clause: &Clause, short_words: usize) -> Vec<Id> {
    let terms = if clause.is_chore { &[] } else { &clause.terms[..] };
    let halves = terms.iter().filter(|term| term.is_half).count();
    let is_short = terms.len() - halves / 2 <= short_words;
    // Neighbouring halves share a character, and may be one word.
    let after = |index: usize| {
        let overlaps = terms[index].is_half && terms.get(index + 1).is_some_and(|next| next.is_half);
        index + 1 + usize::from(overlaps)
    };
    let mut keys: Vec<Id> = key(terms).filter(|_| terms.len() > 1).into_iter().collect();
    for first in 0..terms.len() {
        for second in (after(first)..terms.len()).filter(|_| is_short) {
            // A weak term says something only as a verb beside its object.
            let pair = [terms[first], terms[second]];
            if pair.iter().all(|term| !term.is_weak) || first == 0 && second <= 2 {
                keys.extend(key(&pair));
            }
        }
        let end = terms.len().min(first + WINDOW + usize::from(terms[first].is_half) * 2);
        for second in after(first)..end {
            keys.extend(
                (after(second)..end).filter_map(|third| key(&[terms[first], terms[second], terms[third]])),
            );
        }
    }
    keys
}

/// The same in any order of the terms.
fn key(terms: &[Term]) -> Option<Id> {
    let sum = terms.iter().fold(0_u64, |sum, term| sum.wrapping_add(term.id.0));
    terms.iter().any(|term| !term.is_weak).then(|| Id::default().nth(sum))
}

fn sorted(mut keys: Vec<Id>) -> Vec<Id> {
    keys.sort_unstable();
    keys.dedup();
    keys
}
