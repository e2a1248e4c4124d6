//! The numbers of every turn that was ever dropped, kept after the agent has deleted its transcripts.
//!
//! A record's key ends in a hash of its content. A save adds a key and deletes the keys that it merged, so
//! two tabs never overwrite each other, and a record that cannot be read is never touched.

mod deletion;
mod record;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use crate::changes::Repeats;
use crate::corpus::{RememberedSession, Worker};
use crate::id::Id;
use crate::stored::{Entry, Gone, Record, Stored, Write, kind_of};
use crate::workspace::Workspace;
pub use deletion::{Deletion, Target};
pub use record::SessionRecord;

/// A save goes in parts of about this many, so that neither the page nor its worker is held up for long.
const TURNS_AT_ONCE: usize = 1_000;

#[derive(Default)]
pub struct History {
    records: BTreeMap<String, SessionRecord>,
    deletions: BTreeMap<String, Deletion>,
    gone: Gone,
    /// The keys of records that are damaged or newer.
    unread: BTreeSet<String>,
    /// What the page is writing. It counts as stored once the page says so.
    pending: Unsaved,
}

/// How storage differs from the corpus.
#[derive(Default)]
pub struct Unsaved {
    stale: Vec<String>,
    fresh: Vec<(String, SessionRecord)>,
}

impl History {
    /// Replaces everything with what these entries hold, and returns whether that changed anything.
    pub fn load(&mut self, entries: &[Entry]) -> bool {
        let (records, deletions) = (readable::<SessionRecord>(entries), readable(entries));
        let keys = entries.iter().map(|(key, _)| key).filter(|key| kind_of(key) == SessionRecord::KIND);
        self.unread = keys.filter(|&key| !records.contains_key(key)).cloned().collect();
        if records == self.records && deletions == self.deletions {
            return false;
        }
        self.records = records;
        self.change_deletions(|all| *all = deletions);
        true
    }

    pub fn gone(&self) -> &Gone {
        &self.gone
    }

    pub fn deletions(&self) -> impl Iterator<Item = (&String, &Deletion)> {
        self.deletions.iter()
    }

    pub fn change_deletions(&mut self, change: impl FnOnce(&mut BTreeMap<String, Deletion>)) {
        change(&mut self.deletions);
        self.gone = Deletion::gone(self.deletions.values());
    }

    /// The records that have not been deleted. Another tab can save one just after its deletion.
    pub fn records(&self) -> impl Iterator<Item = &SessionRecord> {
        self.records.values().filter(|record| !self.gone.sessions.contains(&record.session))
    }

    pub fn sessions<'a>(&'a self, zone: &'a TimeZone) -> impl Iterator<Item = RememberedSession<'a>> {
        self.records().map(|record| {
            let mut session = record.recall(zone);
            session.turns.retain(|turn| !self.gone.turns.contains(&turn.id));
            session
        })
    }

    fn free_key(&self, session: Id, json: &str) -> String {
        let mut keys = (0..).map(|n| format!("{}/{session}/{}", SessionRecord::KIND, Id::of(json).nth(n)));
        keys.find(|key| !self.unread.contains(key)).expect("the keys never end")
    }

    /// Holds `unsaved` until [`History::note_saved`].
    pub fn expect(&mut self, unsaved: Unsaved) {
        self.pending = unsaved;
    }

    pub fn note_saved(&mut self) {
        let Unsaved { stale, fresh } = std::mem::take(&mut self.pending);
        stale.iter().for_each(|key| drop(self.records.remove(key)));
        self.records.extend(fresh);
    }
}

/// What would make storage mirror the corpus, which already holds all of history, for some sessions from
/// `first` on; and where the next part starts. The sample is never stored.
pub fn unsaved(workspace: &Workspace, first: usize) -> (Unsaved, Vec<Write>, Option<usize>) {
    if workspace.is_sample {
        return Default::default();
    }
    let (corpus, stored) = (workspace.corpus(), &workspace.history().records);
    let mut by_session: FxHashMap<Id, Vec<(&String, &SessionRecord)>> = FxHashMap::default();
    stored.iter().for_each(|entry| by_session.entry(entry.1.session).or_default().push(entry));
    let mut workers: Vec<Vec<&Worker>> = vec![Vec::new(); corpus.sessions.len()];
    corpus.workers.iter().for_each(|worker| workers[worker.session].push(worker));
    let (classifier, repeats) = (workspace.detector().id(), Repeats::of(workspace));

    let (mut unsaved, mut put, mut turns, mut next) = (Unsaved::default(), Vec::new(), 0, None);
    for (place, (session, workers)) in corpus.sessions.iter().zip(workers).enumerate() {
        if session.turns.is_empty() && workers.is_empty() {
            continue;
        }
        let mut earlier = by_session.remove(&session.key).unwrap_or_default();
        if place < first || turns >= TURNS_AT_ONCE {
            next = next.or(Some(place).filter(|_| place >= first));
            continue;
        }
        turns += session.turns.len();
        let record = SessionRecord::new(workspace, session, &workers, &classifier, &repeats);
        if let Some(same) = earlier.iter().position(|(_, known)| **known == record) {
            earlier.swap_remove(same);
        } else {
            let json = record.to_json();
            let key = workspace.history().free_key(session.key, &json);
            put.push((key.clone(), json));
            unsaved.fresh.push((key, record));
        }
        unsaved.stale.extend(earlier.into_iter().map(|(key, _)| key.clone()));
    }
    // The records that are left have had their turns taken over, by sessions that are saved by the last part.
    let emptied = by_session.into_values().flatten().filter(|_| next.is_none());
    unsaved.stale.extend(emptied.map(|(key, _)| key.clone()));
    let deletes = unsaved.stale.iter().cloned().map(Write::delete);
    let writes = deletes.chain(put.into_iter().map(Write::put)).collect();
    (unsaved, writes, next)
}

/// The entries of one kind that this version can read.
pub fn readable<R: Record>(entries: &[Entry]) -> BTreeMap<String, R> {
    let of_kind = entries.iter().filter(|(key, _)| kind_of(key) == R::KIND);
    of_kind.filter_map(|(key, json)| Some((key.clone(), R::read(json).ok()?))).collect()
}
