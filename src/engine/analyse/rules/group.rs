//! Groups clauses into sayings. The work is one index of all keys and one pass over it: no two messages are
//! ever compared.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::{Clause, Mood, clauses};
use super::signature::{Signature, keys_of};
use crate::analyse::words::{Anatomy, HEARTS_AT_ONCE, Heart, Words};
use crate::id::Id;
use crate::parallel::{self, HeadStart};
use crate::repeats;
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
    /// Into [`Words::hearts`].
    pub heart: usize,
    /// The bytes of the message that say it.
    pub wording: Range<usize>,
    /// How well those would do as the rule.
    pub clarity: i32,
    /// It is put as a rule, or it corrects how the agent worked.
    pub is_standing: bool,
}

/// A clause of a heart, with its span counted from the start of the message.
struct Said {
    heart: usize,
    clause: Clause,
}

/// A key, and the clauses that have it.
struct Posting {
    key: Id,
    clauses: Vec<u32>,
}

impl Posting {
    fn clauses(&self) -> impl Iterator<Item = usize> {
        self.clauses.iter().map(|&clause| clause as usize)
    }
}

/// A heart's clauses, with their keys.
type Keyed = Box<[(Clause, Box<[Id]>)]>;

/// Sayings that are under way.
#[derive(Default)]
pub struct SayingsStart {
    keyed: HeadStart<Keyed>,
    index: Mutex<Option<Index>>,
}

/// Every clause, and the keys that enough of them share, the commonest first.
type Index = (Vec<Said>, Vec<Posting>);

impl SayingsStart {
    /// Reads a few more hearts, or else indexes them. False if neither was left to do.
    pub fn advance(&self, words: &Words, settings: &Settings) -> bool {
        let mut index = self.index.lock().expect("a panic ends the program");
        if index.is_some() {
            return false;
        }
        if !self.keyed.advance(&words.hearts, HEARTS_AT_ONCE, clauses_and_keys) {
            *index = Some(self.indexed(words, settings));
        }
        true
    }

    pub fn finish(&self, words: &Words, settings: &Settings) -> Sayings {
        let index = self.index.lock().expect("a panic ends the program").take();
        let (said, postings) = index.unwrap_or_else(|| self.indexed(words, settings));
        let grouping = Grouping { said: &said, hearts: &words.hearts, settings };
        Sayings(parallel::map(&grouping.gather(&postings), |postings| grouping.saying(postings)))
    }

    fn indexed(&self, words: &Words, settings: &Settings) -> Index {
        let read = self.keyed.finish(&words.hearts, clauses_and_keys);
        let repeats = repeats::among(read.iter().flatten().map(|(_, keys)| &keys[..]));
        let may_count = |key: &Id| settings.rule_min_messages < 2 || repeats.contains(key);
        let mut said = Vec::with_capacity(read.iter().map(|clauses| clauses.len()).sum());
        let mut by_key = FxHashMap::<Id, Vec<u32>>::default();
        for (heart, clauses) in read.into_iter().enumerate() {
            for (clause, keys) in clauses {
                let keys = keys.into_iter().filter(may_count);
                keys.for_each(|key| by_key.entry(key).or_default().push(said.len() as u32));
                said.push(Said { heart, clause });
            }
        }
        let common = by_key.into_iter().filter(|(_, clauses)| clauses.len() >= settings.rule_min_messages);
        let mut postings: Vec<_> = common.map(|(key, clauses)| Posting { key, clauses }).collect();
        postings.sort_unstable_by_key(|posting| (Reverse(posting.clauses.len()), posting.key));
        (said, postings)
    }
}

impl Sayings {
    /// The hearts that hold the saying with this id, oldest first.
    pub fn hearts(&self, id: Id) -> Vec<usize> {
        let mentions = self.0.iter().filter(|saying| saying.id == id).flat_map(|saying| &saying.mentions);
        mentions.map(|mention| mention.heart).collect()
    }
}

fn clauses_and_keys(heart: &Heart) -> Keyed {
    if !heart.may_instruct() {
        return Box::default();
    }
    let text = &heart.message().text;
    let placed = |line: &str| {
        let offset = line.as_ptr().addr() - text.as_ptr().addr();
        clauses(line).into_iter().map(move |clause| {
            let (span, keys) = (clause.span.start + offset..clause.span.end + offset, keys_of(&clause));
            (Clause { span, line: offset, ..clause }, keys[..].into())
        })
    };
    Anatomy::of(text).own.into_iter().flat_map(placed).collect()
}

struct Grouping<'a> {
    said: &'a [Said],
    hearts: &'a [Heart],
    settings: &'a Settings,
}

impl Grouping<'_> {
    /// The commonest key founds a saying. A later key joins it if half of its clauses are the founder's and the
    /// rest have a term of the founder's core. Since only founders count, one saying cannot drift into another.
    fn gather<'a>(&self, postings: &'a [Posting]) -> Vec<Vec<&'a Posting>> {
        let mut founded_in = vec![None; self.said.len()];
        let mut is_taken = vec![false; self.said.len()];
        let mut groups: Vec<(Vec<Id>, Vec<&Posting>)> = Vec::new();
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

    fn saying(&self, postings: &[&Posting]) -> Saying {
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
