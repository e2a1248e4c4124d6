//! Everything that is stored, taken as a whole: the backup file, and what a deletion takes out.

mod kinds;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::day::utc_seconds;
use crate::evaluate::{Consent, Excerpt};
use crate::event::Millis;
use crate::history::{Deletion, SessionRecord, readable};
use crate::id::Id;
use crate::stored::{Entry, Gone, Record, Stored, Write, kind_of};
use crate::text::counted;
use kinds::{Forgotten, KINDS, Kind};

const FORMAT: &str = "debrief-backup";
/// The history of about 700,000 turns.
const VALUE_LIMIT: usize = 20_000_000;

#[derive(Serialize, Deserialize)]
struct Backup {
    format: String,
    saved: String,
    /// Of all the entries, so that a changed digit is noticed.
    checksum: Id,
    records: BTreeMap<String, Value>,
    /// Entries that this version could not read, exactly as they were stored.
    unread: BTreeMap<String, String>,
}

impl Stored for Backup {}

pub fn write(entries: &[Entry], now: Millis) -> String {
    let (mut records, mut unread) = (BTreeMap::new(), BTreeMap::new());
    for (key, json) in entries {
        match serde_json::from_str::<Value>(json).ok().filter(|_| can_read(key, json)) {
            Some(value) => drop(records.insert(key.clone(), value)),
            None => drop(unread.insert(key.clone(), json.clone())),
        }
    }
    let (format, saved) = (FORMAT.to_owned(), utc_seconds(now));
    let mut backup = Backup { format, saved, checksum: Id::default(), records, unread };
    backup.checksum = checksum(&backup.entries());
    backup.to_json() + "\n"
}

/// The entries of a backup file. The error holds words that follow the file's name.
pub fn read(file: &str) -> Result<Vec<Entry>, String> {
    if !file.contains(FORMAT) {
        return Err("is not a Debrief backup".to_owned());
    }
    // Parsed values take far more memory than their text.
    if memchr::memchr3_iter(b',', b'[', b'{', file.as_bytes()).count() > VALUE_LIMIT {
        return Err("holds more than the limit of 20 million values".to_owned());
    }
    let backup = Backup::from_json(file)?;
    let mut entries = backup.entries();
    for (key, json) in entries.iter().filter(|(key, _)| backup.records.contains_key(key)) {
        let kind = Kind::of(key).ok_or_else(|| format!("holds \"{key}\" from a newer version of Debrief"))?;
        (kind.check)(json).map_err(|cause| format!("holds a {} that {cause}", kind.noun))?;
    }
    if checksum(&entries) != backup.checksum {
        // A formatter may have sorted the keys, or written 1.0 as 1.
        for (key, json) in entries.iter_mut().filter(|(key, _)| backup.records.contains_key(key)) {
            *json = Kind::of(key).and_then(|kind| (kind.respell)(json)).unwrap_or_default();
        }
    }
    if checksum(&entries) != backup.checksum {
        return Err("is damaged or was edited: its content does not match its checksum".to_owned());
    }
    Ok(entries)
}

/// Puts back all of a backup, and keeps what is only in storage. Sessions deleted since then return.
pub fn restore(mut backup: Vec<Entry>, stored: &[Entry]) -> Vec<Write> {
    let known: BTreeMap<_, _> = stored.iter().map(|(key, json)| (key, json)).collect();
    backup.retain(|(key, json)| known.get(key).is_none_or(|old| may_replace(key, old, json)));
    if readable::<Consent>(stored).values().any(|consent| !consent.keep_excerpts) {
        backup.retain(|(key, _)| kind_of(key) != Excerpt::KIND);
    }
    let (from_backup, from_storage) = (overridden(&backup, stored), overridden(stored, &backup));
    backup.retain(|(key, _)| known.contains_key(key) || !from_backup.contains_key(key));
    let deletes = from_storage.keys().cloned().map(Write::delete);
    let narrowed = from_backup.values().chain(from_storage.values()).flatten();
    let puts = backup.into_iter().chain(narrowed.map(|deletion| (deletion.key(), deletion.to_json())));
    deletes.chain(puts.map(Write::put)).collect()
}

/// Neither side may replace a record with one that cannot be read, or replace one that it cannot read.
fn may_replace(key: &str, old: &str, new: &str) -> bool {
    can_read(key, old) && can_read(key, new) && Kind::of(key).is_some_and(|kind| !(kind.outranks)(old, new))
}

/// The deletions in `entries` of sessions that `others` hold, by key, each with what is left of it.
fn overridden(entries: &[Entry], others: &[Entry]) -> BTreeMap<String, Option<Deletion>> {
    let records = readable::<SessionRecord>(others);
    let sessions: FxHashSet<Id> = records.values().map(|record| record.session).collect();
    let turns: FxHashSet<Id> = records.values().flat_map(|record| &record.turns).map(|row| row.id).collect();
    let narrow = |(key, deletion): (String, Deletion)| {
        let is_held = deletion.sessions.iter().any(|session| sessions.contains(session));
        is_held.then(|| (key, deletion.without(&sessions, &turns)))
    };
    readable::<Deletion>(entries).into_iter().filter_map(narrow).collect()
}

/// Takes everything about `gone` out of every record.
pub fn forget(stored: &[Entry], gone: &Gone) -> Vec<Write> {
    let mut writes = Vec::new();
    for (key, json) in stored {
        // Even a record that cannot be read goes, if its key names what is deleted.
        let mut ids = key.split('/').filter_map(|part| part.parse::<Id>().ok());
        let is_named = ids.any(|id| gone.sessions.contains(&id) || gone.turns.contains(&id));
        let forgotten = Kind::of(key).map_or(Forgotten::Nothing, |kind| (kind.forget)(json, gone));
        match if is_named { Forgotten::All } else { forgotten } {
            Forgotten::Nothing => {}
            Forgotten::Part(rest) => writes.push(Write::put((key.clone(), rest))),
            Forgotten::All => writes.push(Write::delete(key.clone())),
        }
    }
    writes
}

/// What some entries amount to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stock {
    /// Such as "12 session records" and "3 labels".
    pub kinds: Vec<String>,
    pub bytes: u64,
    /// Entries that are damaged, or were saved by a newer version.
    pub unread: usize,
    pub has_excerpts: bool,
}

impl Stock {
    pub fn of(entries: &[Entry]) -> Self {
        let read: Vec<_> = entries.iter().filter(|(key, json)| can_read(key, json)).collect();
        let count = |kind: &Kind| {
            let count = read.iter().filter(|(key, _)| kind_of(key) == kind.name).count();
            (count > 0).then(|| counted(count, kind.noun))
        };
        Self {
            kinds: KINDS.iter().filter_map(count).collect(),
            bytes: entries.iter().map(|(key, json)| (key.len() + json.len()) as u64).sum(),
            unread: entries.len() - read.len(),
            has_excerpts: entries.iter().any(|(key, _)| kind_of(key) == Excerpt::KIND),
        }
    }
}

impl Backup {
    fn entries(&self) -> Vec<Entry> {
        let records = self.records.iter().map(|(key, value)| (key.clone(), value.to_string()));
        records.chain(self.unread.clone()).collect()
    }
}

fn can_read(key: &str, json: &str) -> bool {
    Kind::of(key).is_some_and(|kind| (kind.check)(json).is_ok())
}

fn checksum(entries: &[Entry]) -> Id {
    entries.iter().fold(Id::default(), |sum, (key, json)| sum.and(key).and(json))
}
