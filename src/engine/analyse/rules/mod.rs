//! What the person keeps saying, as candidates for `CLAUDE.md` or `AGENTS.md`.
//!
//! Their messages are cut into clauses, each clause gives a few hashed keys, and clauses that share a key are
//! one saying. That is done once over everything. A filter then only counts each saying's messages.

pub mod block;
mod clause;
mod group;
mod lexicon;
mod lines;
mod signature;
mod stages;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Scope;
use super::words::{Heart, Words};
use crate::day::Day;
use crate::id::Id;
pub use group::Sayings;
use group::{Mention, Saying};
pub use signature::{Keys, Signature};
pub use stages::SayingsStart;

/// More than this nobody reads.
const MOST_RULES: usize = 50;

/// A saying, as often as the filter's messages hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// It names the saying among those of the loaded files. What lasts is the signature.
    pub id: Id,
    pub signature: Signature,
    pub kind: RuleKind,
    /// The person's clearest wording, without its "ok, can you please". Secrets are masked.
    pub text: String,
    pub messages: usize,
    pub sessions: usize,
    /// How many of the messages were corrections.
    pub corrections: usize,
    /// Each with its messages, the most first.
    pub projects: Vec<(String, usize)>,
    pub last: Option<Day>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RuleKind {
    /// How to work, at all times.
    Standing,
    /// A task that comes round again. As a bare rule it would set the agent off unasked.
    Routine,
}

/// The rules of a scope, the most pressing first, and how many there are in all.
pub fn rules(sayings: &Sayings, words: &Words, scope: &Scope) -> (Vec<Rule>, usize) {
    let mut repeated = Vec::new();
    for saying in &sayings.0 {
        let said: Vec<_> = (saying.mentions.iter())
            .map(|mention| (mention, &words.hearts[mention.heart]))
            .filter(|(_, heart)| words.is_in(&heart.entry, scope))
            .collect();
        let sessions = said.iter().map(|(_, heart)| heart.entry.origin).collect::<FxHashSet<_>>().len();
        if said.len() >= scope.settings.rule_min_messages && sessions >= scope.settings.rule_min_sessions {
            // A rule spares most where it is said in session after session, day after day, and as a correction.
            let days = said.iter().map(|(_, heart)| heart.entry.day).collect::<FxHashSet<_>>().len();
            let corrections = said.iter().filter(|(_, heart)| heart.corrects).count();
            let weight =
                (sessions + 2 * days + corrections.min(sessions)) as u64 * u64::from(saying.cohesion);
            repeated.push((Reverse(weight), saying, said, sessions));
        }
    }
    repeated.sort_by_key(|&(weight, saying, ..)| (weight, saying.id));
    let mut total = repeated.len();
    let mut rules: Vec<(Rule, FxHashSet<usize>)> = Vec::new();
    for (_, saying, said, sessions) in repeated {
        if rules.len() == MOST_RULES {
            break;
        }
        let rule = Rule::new(saying, &said, sessions, words);
        let hearts: FxHashSet<_> = said.iter().map(|(mention, _)| mention.heart).collect();
        // Steps that always come together are one routine, whose wording has taken them all in.
        let is_part_of = |(known, theirs): &(Rule, FxHashSet<usize>)| {
            let come_together =
                || 4 * hearts.intersection(theirs).count() >= 3 * hearts.len().max(theirs.len());
            known.text == rule.text || come_together() && rule.signature.matches(&known.text)
        };
        if rules.iter().any(is_part_of) {
            total -= 1;
        } else {
            rules.push((rule, hearts));
        }
    }
    (rules.into_iter().map(|(rule, _)| rule).collect(), total)
}

impl Rule {
    fn new(saying: &Saying, said: &[(&Mention, &Heart)], sessions: usize, words: &Words) -> Self {
        let mut projects = BTreeMap::<&str, usize>::new();
        said.iter()
            .for_each(|(_, heart)| *projects.entry(&words.origin(&heart.entry).project).or_default() += 1);
        let mut projects: Vec<_> =
            projects.into_iter().map(|(name, count)| (name.to_owned(), count)).collect();
        projects.sort_by_key(|&(_, count)| Reverse(count));
        let (clearest, heart) =
            said.iter().max_by_key(|(mention, _)| mention.clarity).expect("a rule has messages");
        let standing = said.iter().filter(|(mention, _)| mention.is_standing).count();
        Self {
            id: saying.id,
            signature: saying.signature.clone(),
            kind: if 2 * standing >= said.len() { RuleKind::Standing } else { RuleKind::Routine },
            text: block::as_sentence(&crate::mask::part(&heart.message().text, clearest.wording.clone())),
            messages: said.len(),
            sessions,
            corrections: said.iter().filter(|(_, heart)| heart.corrects).count(),
            projects,
            last: said.iter().filter_map(|(_, heart)| heart.entry.day).max(),
        }
    }
}
