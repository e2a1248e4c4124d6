//! Takes the person's messages to sayings, in stages that can be spread over spare moments.

use std::cmp::Reverse;
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::{Clause, clauses};
use super::group::{Grouping, Posting, Said, Sayings};
use super::lines;
use super::signature::keys_of;
use crate::analyse::words::{HEARTS_AT_ONCE, Heart, Words};
use crate::id::Id;
use crate::parallel::{self, HeadStart};
use crate::repeats;
use crate::settings::Settings;

/// A heart's clauses, with their keys.
type Keyed = Box<[(Clause, Box<[Id]>)]>;

/// Sayings that are under way.
#[derive(Default)]
pub struct SayingsStart {
    keyed: HeadStart<Keyed>,
    stage: Mutex<Stage>,
}

/// Each leads to the next in a moment, so that a click does not wait long.
#[derive(Default)]
enum Stage {
    #[default]
    Reading,
    /// With the keys that come more than once.
    Read(Vec<Keyed>, FxHashSet<Id>),
    Indexed(Vec<Said>, Vec<Posting>),
    Gathered(Vec<Said>, Vec<Vec<Posting>>),
    Done(Sayings),
}

impl SayingsStart {
    /// Reads a few more hearts, or else goes on to the next stage. False once there is none left.
    pub fn advance(&self, words: &Words, settings: &Settings) -> bool {
        let mut stage = self.stage.lock().expect("a panic ends the program");
        if !matches!(*stage, Stage::Reading)
            || !self.keyed.advance(&words.hearts, HEARTS_AT_ONCE, clauses_and_keys)
        {
            *stage = self.after(std::mem::take(&mut stage), &words.hearts, settings);
        }
        !matches!(*stage, Stage::Done(_))
    }

    pub fn finish(&self, words: &Words, settings: &Settings) -> Sayings {
        let mut stage = std::mem::take(&mut *self.stage.lock().expect("a panic ends the program"));
        loop {
            match stage {
                Stage::Done(sayings) => return sayings,
                earlier => stage = self.after(earlier, &words.hearts, settings),
            }
        }
    }

    fn after(&self, stage: Stage, hearts: &[Heart], settings: &Settings) -> Stage {
        match stage {
            Stage::Reading => {
                let read = self.keyed.finish(hearts, clauses_and_keys);
                let repeats = repeats::among(read.iter().flatten().map(|(_, keys)| &keys[..]));
                Stage::Read(read, repeats)
            }
            Stage::Read(read, repeats) => {
                let (said, postings) = index(read, &repeats, settings.rule_min_messages);
                Stage::Indexed(said, postings)
            }
            Stage::Indexed(said, postings) => {
                let groups = Grouping { said: &said, hearts, settings }.gather(postings);
                Stage::Gathered(said, groups)
            }
            Stage::Gathered(said, groups) => {
                let grouping = Grouping { said: &said, hearts, settings };
                Stage::Done(Sayings(parallel::map(&groups, |postings| grouping.saying(postings))))
            }
            done @ Stage::Done(_) => done,
        }
    }
}

/// Every clause, and the keys that at least `fewest` of them share, the commonest first.
fn index(read: Vec<Keyed>, repeats: &FxHashSet<Id>, fewest: usize) -> (Vec<Said>, Vec<Posting>) {
    let may_count = |key: &Id| fewest < 2 || repeats.contains(key);
    let mut said = Vec::with_capacity(read.iter().map(|clauses| clauses.len()).sum());
    let mut by_key = FxHashMap::<Id, Vec<u32>>::default();
    for (heart, clauses) in read.into_iter().enumerate() {
        for (clause, keys) in clauses {
            let keys = keys.into_iter().filter(may_count);
            keys.for_each(|key| by_key.entry(key).or_default().push(said.len() as u32));
            said.push(Said { heart, clause });
        }
    }
    let common = by_key.into_iter().filter(|(_, clauses)| clauses.len() >= fewest);
    let mut postings: Vec<_> = common.map(|(key, clauses)| Posting { key, clauses }).collect();
    postings.sort_unstable_by_key(|posting| (Reverse(posting.clauses.len()), posting.key));
    (said, postings)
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
    lines::quotable(text).into_iter().flat_map(placed).collect()
}
