//! Tokens by session, worker, model and day. The corpus holds each response once.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::Evidence;
use crate::corpus::Session;
use crate::day::Day;
use crate::event::{Event, Role, Tokens};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub tokens: Tokens,
    pub responses: u32,
    /// The format wrote the output count of at least one response before it was complete.
    pub output_is_lower_bound: bool,
    /// How many of the responses have no count of their input and what they read from the cache.
    pub without_input: u32,
    /// The same for what they wrote to it.
    pub without_cache_writes: u32,
    /// It should take in a worker whose own transcript is not loaded, so every count is a lower bound.
    pub lacks_worker: bool,
}

impl Spent {
    pub fn total_is_lower_bound(self) -> bool {
        self.output_is_lower_bound || self.without_input > 0 || self.lacks_worker
    }

    /// Each of these is `None` if no response has it, and a lower bound if only some do.
    pub fn input(self) -> Option<u64> {
        self.unless_all(self.without_input, self.tokens.input)
    }

    pub fn cache_read(self) -> Option<u64> {
        self.unless_all(self.without_input, self.tokens.cache_read)
    }

    pub fn cache_creation(self) -> Option<u64> {
        self.unless_all(self.without_cache_writes, self.tokens.cache_creation)
    }

    fn unless_all(self, lacking: u32, count: u64) -> Option<u64> {
        (count > 0 || lacking == 0 || lacking < self.responses).then_some(count)
    }
}

/// What one thread of a session spent on one model in one day.
pub struct Usage {
    /// Into the session's side threads. `None` is the main thread.
    pub(super) thread: Option<usize>,
    pub(super) model: String,
    pub(super) day: Option<Day>,
    pub(super) spent: Spent,
}

pub struct WorkerUsage<'a> {
    /// The agent's own id for it.
    pub id: &'a str,
    pub spent: Spent,
}

pub(super) fn of(session: &Session, day: &impl Fn(&Event) -> Option<Day>) -> Vec<Usage> {
    let recorded = session.agent.records();
    let has_totals = session.side_threads.iter().any(|thread| thread.role == Role::Totals);
    // Totals cannot be shared out among the threads, so the main one has them.
    let side_threads = (0..).zip(&session.side_threads).map(|(index, thread)| {
        let is_totals = thread.role == Role::Totals;
        ((!is_totals).then_some(index), is_totals, &thread.events)
    });
    let threads = std::iter::once((None, false, &session.events)).chain(side_threads);
    let spending = threads.filter(|_| recorded.tokens).flat_map(|(thread, is_totals, events)| {
        events.iter().filter_map(move |event| {
            let response = event.response()?;
            let (tokens, output_is_lower_bound) = (response.tokens(), response.output_is_lower_bound);
            let lacks_input = tokens.prompt() == 0 && tokens.output > 0 && !(has_totals && thread.is_none());
            let spent = Spent {
                tokens,
                responses: u32::from(!is_totals),
                output_is_lower_bound,
                without_input: u32::from(lacks_input),
                without_cache_writes: u32::from(lacks_input || !recorded.cache_creation),
                lacks_worker: false,
            };
            Some(((thread, &*response.model, day(event)), spent))
        })
    });
    let row = |((thread, model, day), spent): ((_, &str, _), _)| Usage {
        thread,
        model: model.to_owned(),
        day,
        spent,
    };
    summed(spending).into_iter().map(row).collect()
}

/// A session's tokens under a filter.
pub struct Spending<'a> {
    pub session: &'a Session,
    /// Its workers' files that were still being written, or could not be read.
    pub unsettled_files: &'a [String],
    /// See [`Spent::lacks_worker`].
    pub lacks_worker: bool,
    /// Without the workers', if one of their files is unsettled.
    usage: Vec<&'a Usage>,
}

impl<'a> Spending<'a> {
    pub(super) fn new(session: &'a Session, mut usage: Vec<&'a Usage>, evidence: &'a Evidence) -> Self {
        let Evidence { unsettled_files, lacks_worker, .. } = evidence;
        usage.retain(|row| row.thread.is_none() || unsettled_files.is_empty());
        Self { session, unsettled_files, lacks_worker: *lacks_worker, usage }
    }

    /// The main thread's. `None` where no tokens were recorded.
    pub fn own(&self) -> Option<Spent> {
        self.has_tokens()
            .then(|| self.spent(|row| row.thread.is_none()))
            .filter(|_| !self.session.events.is_empty())
    }

    /// Its workers' and its housekeeping calls'. `None` too where finding none does not show that there were none.
    pub fn delegated(&self) -> Option<Spent> {
        let is_seen = self.session.agent.records().workers && !self.lacks_worker;
        self.with_workers(|row| row.thread.is_some()).filter(|spent| is_seen || spent.responses > 0)
    }

    pub fn combined(&self) -> Option<Spent> {
        self.with_workers(|_| true)
    }

    /// `None` too while one of their files is unsettled.
    fn with_workers(&self, wanted: fn(&Usage) -> bool) -> Option<Spent> {
        (self.has_tokens() && self.unsettled_files.is_empty())
            .then(|| Spent { lacks_worker: self.lacks_worker, ..self.spent(wanted) })
    }

    pub fn has_tokens(&self) -> bool {
        self.session.agent.records().tokens
            && self.session.all_events().any(|event| event.response().is_some())
    }

    fn spent(&self, wanted: fn(&Usage) -> bool) -> Spent {
        self.usage.iter().filter(|row| wanted(row)).map(|row| row.spent).sum()
    }

    /// Empty while one of their files is unsettled.
    pub fn workers(&self) -> Vec<WorkerUsage<'a>> {
        let id = |row: &Usage| self.session.side_threads[row.thread?].worker_id();
        let spending = self.usage.iter().filter_map(|row| Some((id(row)?, row.spent)));
        summed(spending).into_iter().map(|(id, spent)| WorkerUsage { id, spent }).collect()
    }
}

/// The costliest first. A response whose model is not recorded has an empty name.
pub fn by_model<'a>(sessions: &[Spending<'a>]) -> Vec<(&'a str, Spent)> {
    let rows = sessions.iter().flat_map(|session| &session.usage);
    let mut models = summed(rows.map(|&row| (row.model.as_str(), row.spent)));
    models.sort_by_key(|(_, spent)| Reverse(spent.tokens.total()));
    models
}

/// The oldest first, after whatever has no date.
pub fn by_day(sessions: &[Spending]) -> Vec<(Option<Day>, Spent)> {
    summed(sessions.iter().flat_map(|session| &session.usage).map(|row| (row.day, row.spent)))
}

fn summed<K: Ord>(spending: impl Iterator<Item = (K, Spent)>) -> Vec<(K, Spent)> {
    let mut sums: BTreeMap<K, Spent> = BTreeMap::new();
    spending.for_each(|(key, spent)| *sums.entry(key).or_default() += spent);
    sums.into_iter().collect()
}

impl AddAssign for Spent {
    fn add_assign(&mut self, other: Self) {
        self.tokens += other.tokens;
        self.responses += other.responses;
        self.without_input += other.without_input;
        self.without_cache_writes += other.without_cache_writes;
        self.output_is_lower_bound |= other.output_is_lower_bound;
        self.lacks_worker |= other.lacks_worker;
    }
}

impl Sum for Spent {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|spent| sum += spent);
        sum
    }
}
