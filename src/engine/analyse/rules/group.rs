//! Groups clauses into sayings. The work is one index of all keys and one pass over it: no two messages are
//! ever compared.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::{Clause, Mood};
use super::signature::Signature;
use crate::analyse::words::Heart;
use crate::id::Id;
use crate::settings::Settings;

/// Below this, the clauses share a subject and say different things about it.
const LEAST_COHESION: u32 = 60;

/// Everything that the person said again and again, over all that is loaded.
pub struct Sayings(pub(super) Vec<Saying>);

pub(super) struct Saying {
    /// The key that most of its clauses have.
    pub id: Id,
    pub signature: Signature,
    /// One for each message that matches the signature, oldest first.
    pub mentions: Vec<Mention>,
    /// The percentage of a clause's terms that are common to the saying, on average.
    pub cohesion: u32,
}

pub(super) struct Mention {
    /// Into [`Words::hearts`](crate::analyse::words::Words::hearts).
    pub heart: usize,
    /// The bytes of the message that say it.
    pub wording: Range<usize>,
    /// How well those would do as the rule.
    pub clarity: i32,
    /// It is put as a rule, or it corrects how the agent worked.
    pub is_standing: bool,
}

/// A clause of a heart, with its span counted from the start of the message.
pub(super) struct Said {
    pub heart: usize,
    pub clause: Clause,
}

/// A key, and the clauses that have it.
pub(super) struct Posting {
    pub key: Id,
    pub clauses: Vec<u32>,
}

impl Posting {
    fn clauses(&self) -> impl Iterator<Item = usize> {
        self.clauses.iter().map(|&clause| clause as usize)
    }
}

impl Sayings {
    /// The hearts that hold the saying with this id, oldest first.
    pub fn hearts(&self, id: Id) -> Vec<usize> {
        let mentions = self.0.iter().filter(|saying| saying.id == id).flat_map(|saying| &saying.mentions);
        mentions.map(|mention| mention.heart).collect()
    }
}

pub(super) struct Grouping<'a> {
    pub said: &'a [Said],
    pub hearts: &'a [Heart],
    pub settings: &'a Settings,
}

impl Grouping<'_> {
    /// The commonest key founds a saying. A later key joins it if half of its clauses are the founder's and the
    /// rest have a term of the founder's core. Since only founders count, one saying cannot drift into another.
    pub fn gather(&self, postings: Vec<Posting>) -> Vec<Vec<Posting>> {
        let mut founded_in = vec![None; self.said.len()];
        let mut is_taken = vec![false; self.said.len()];
        let mut groups: Vec<(Vec<Id>, Vec<Posting>)> = Vec::new();
        for posting in postings {
            let (clauses, count) = (|| posting.clauses(), posting.clauses.len());
            let mut homes: Vec<usize> = clauses().filter_map(|clause| founded_in[clause]).collect();
            homes.sort_unstable();
            let home = homes.chunk_by(|a, b| a == b).max_by_key(|run| (run.len(), Reverse(run[0])));
            let touches =
                |core: &[Id]| clauses().all(|clause| self.terms(clause).any(|term| core.contains(&term)));
            let home = home.filter(|run| 2 * run.len() >= count && touches(&groups[run[0]].0));
            let free: Vec<usize> = clauses().filter(|&clause| !is_taken[clause]).collect();
            if let Some(run) = home {
                groups[run[0]].1.push(posting);
            } else if 2 * free.len() > count
                && let Some(core) = self.instruction(&free)
            {
                free.iter().for_each(|&clause| founded_in[clause] = Some(groups.len()));
                groups.push((core, vec![posting]));
            } else {
                continue;
            }
            free.iter().for_each(|&clause| is_taken[clause] = true);
        }
        groups.into_iter().map(|(_, postings)| postings).collect()
    }

    /// The terms that these clauses all have, if they tell the agent one thing often enough.
    fn instruction(&self, clauses: &[usize]) -> Option<Vec<Id>> {
        let said = || clauses.iter().map(|&clause| &self.said[clause]);
        let distinct = |of: &dyn Fn(&Said) -> usize| said().map(of).collect::<FxHashSet<_>>().len();
        let is_in_all = |id: &Id| clauses.iter().all(|&clause| self.terms(clause).any(|term| term == *id));
        let core: Vec<Id> = self.terms(clauses[0]).filter(is_in_all).collect();
        // Clauses that only name the same thing each open with a verb of their own.
        let instructs = |said: &&Said| {
            (said.clause.mood == Mood::Told || self.hearts[said.heart].corrects)
                && core.contains(&said.clause.terms[0].id)
        };
        let is_instruction = 2 * said().filter(instructs).count() >= clauses.len()
            && distinct(&|said| said.heart) >= self.settings.rule_min_messages
            && distinct(&|said| self.hearts[said.heart].entry.origin) >= self.settings.rule_min_sessions
            && self.cohesion(clauses) >= LEAST_COHESION;
        is_instruction.then_some(core)
    }

    fn terms(&self, clause: usize) -> impl Iterator<Item = Id> {
        self.said[clause].clause.terms.iter().map(|term| term.id)
    }

    fn cohesion(&self, clauses: &[usize]) -> u32 {
        let shares = self.shares(clauses.iter().map(|&clause| clause..clause + 1));
        let common = |&clause: &usize| {
            let terms = &self.said[clause].clause.terms;
            100 * terms.iter().filter(|term| shares[&term.id] >= 50).count() / terms.len()
        };
        (clauses.iter().map(common).sum::<usize>() / clauses.len()) as u32
    }

    /// For each term, the percentage of these runs of clauses that hold it.
    fn shares(&self, runs: impl ExactSizeIterator<Item = Range<usize>>) -> FxHashMap<Id, i32> {
        let count = runs.len();
        let mut counts = FxHashMap::<Id, usize>::default();
        for term in runs.flat_map(|run| &self.said[run]).flat_map(|said| &said.clause.terms) {
            *counts.entry(term.id).or_default() += 1;
        }
        counts.into_iter().map(|(term, hits)| (term, (100 * hits.min(count) / count) as i32)).collect()
    }

    pub fn saying(&self, postings: &[Posting]) -> Saying {
        let mut clauses: Vec<usize> = postings.iter().flat_map(|posting| posting.clauses()).collect();
        clauses.sort_unstable();
        clauses.dedup_by_key(|clause| self.said[*clause].heart);
        let shares = self.shares(clauses.iter().map(|&clause| self.neighbours(clause)));
        Saying {
            id: postings[0].key,
            signature: Signature::new(postings.iter().map(|posting| posting.key).collect()),
            mentions: clauses.iter().map(|&clause| self.mention(clause, &shares)).collect(),
            cohesion: self.cohesion(&clauses),
        }
    }

    /// The clause with its nearest neighbours: in its sentence if it stands alone as a rule, and else in its line,
    /// since a routine may have several steps.
    fn neighbours(&self, clause: usize) -> Range<usize> {
        const REACH: usize = 3;
        let own = &self.said[clause];
        let is_beside = |index: &usize| {
            self.said.get(*index).is_some_and(|other| {
                let stands_alone = own.clause.is_standing || other.clause.is_standing;
                (other.heart, other.clause.line) == (own.heart, own.clause.line)
                    && (!stands_alone || other.clause.sentence == own.clause.sentence)
            })
        };
        let first =
            (clause.saturating_sub(REACH)..clause).rev().take_while(is_beside).last().unwrap_or(clause);
        first..(clause..=clause + REACH).take_while(is_beside).last().unwrap_or(clause) + 1
    }

    /// The clearest wording is short, has the terms that most mentions have, and few others. It takes in the
    /// neighbours that mostly come with it.
    fn mention(&self, clause: usize, shares: &FxHashMap<Id, i32>) -> Mention {
        let terms = |index: usize| &self.said[index].clause.terms;
        let belongs = |index: &usize| {
            let is_new = terms(*index).iter().any(|term| !terms(clause).contains(term));
            is_new
                && 3 * terms(*index).iter().filter(|term| shares[&term.id] > 60).count()
                    >= 2 * terms(*index).len()
        };
        let neighbours = self.neighbours(clause);
        let first = (neighbours.start..clause).rev().take_while(belongs).last().unwrap_or(clause);
        let last = (clause + 1..neighbours.end).take_while(belongs).last().unwrap_or(clause);
        let Said { heart, clause: own } = &self.said[clause];
        let wording = self.said[first].clause.span.start..self.said[last].clause.span.end;
        let typicality: i32 = (first..=last).flat_map(terms).map(|term| shares[&term.id] - 45).sum();
        let mood = 200 * i32::from(own.mood == Mood::Told) + 40 * i32::from(own.is_standing);
        let is_padded = own.span.len() > 14 * own.terms.len();
        let clarity = typicality + mood - 10 * i32::from(is_padded);
        Mention {
            heart: *heart,
            wording,
            clarity,
            is_standing: own.is_standing || self.hearts[*heart].corrects && !own.is_repair,
        }
    }
}
