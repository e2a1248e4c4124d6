//! The books of one drop, from its first file to its last: what waits, what is being read, and what came of it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use debrief::event::Millis;
use debrief::read::Fate;

use super::Progress;
use super::file::{Chosen, Origin};
use super::queue::Queue;
use crate::client::protocol::{Batch, Order, Packet};

/// With two, the browser fetches one batch while the other is parsed.
const BATCHES_PER_READER: usize = 2;
/// Early numbers cost an analysis of what has been read, so they come only in a long wait, and ever more rarely.
const EARLY_MS: f64 = 280.0;
const EARLY_SLOWING: f64 = 4.0;
/// A wait is taken to be long once this much has been found, or once it has lasted this long.
const LONG_BYTES: u64 = 256 << 20;
const LONG_MS: f64 = 1_000.0;

/// Numbers runs and batches. It never repeats, so a late report matches nothing.
static SERIAL: AtomicU32 = AtomicU32::new(1);

/// Everything that was found, kept so that it can be read again.
#[derive(Default)]
pub struct Inventory {
    /// By path, time and size, since two files that were dropped by themselves can have one name.
    pub files: BTreeMap<(String, i64, u64), Origin>,
    pub left_out: Vec<(String, Fate)>,
}

impl Inventory {
    /// The newest first.
    pub fn named(&self, path: &str) -> impl Iterator<Item = Origin> {
        let namesakes = (path.to_owned(), i64::MIN, 0)..=(path.to_owned(), i64::MAX, u64::MAX);
        self.files.range(namesakes).rev().map(|(_, origin)| origin.clone())
    }

    pub fn extend(&mut self, more: Self) {
        self.files.extend(more.files);
        self.left_out.extend(more.left_out);
    }
}

pub struct Run {
    pub id: u32,
    /// Whether other files were loaded before it. See [`Batch::held`].
    pub held: bool,
    /// How many tasks may still add files.
    pub finders: u32,
    pub found: Inventory,
    pub transcripts: usize,
    /// The files that gave no transcript.
    pub unread: Vec<(String, Fate)>,
    queue: Queue,
    /// Files that stay closed, of which the corpus worker has not been told yet.
    untold: Vec<(String, Fate)>,
    jobs: BTreeMap<u32, Job>,
    progress: Progress,
    started: f64,
    /// By the clock that files are stamped with.
    began: Millis,
    next_early_ms: f64,
}

struct Job {
    /// `None` once the batch is on its way to the corpus worker.
    reader: Option<usize>,
    files: Vec<Chosen>,
    untold: Vec<(String, Fate)>,
    bytes_read: u64,
}

impl Run {
    pub fn new(held: bool) -> Self {
        let (found, unread, queue, untold, jobs, progress) = Default::default();
        let (id, started) = (SERIAL.fetch_add(1, Ordering::Relaxed), super::now());
        Self {
            id,
            held,
            finders: 0,
            found,
            transcripts: 0,
            unread,
            queue,
            untold,
            jobs,
            progress,
            started,
            began: js_sys::Date::now() as Millis,
            next_early_ms: EARLY_MS,
        }
    }

    pub fn add(&mut self, file: Chosen) {
        self.progress.files += 1;
        self.progress.bytes += file.size;
        self.found.files.insert((file.path.clone(), file.modified, file.size), file.origin.clone());
        self.queue.push(file, self.began);
        // Its handle is garbage from here on, and costs as much.
        super::garbage::note_files(1);
    }

    pub fn leave_out(&mut self, path: String, fate: Fate) {
        self.found.left_out.push((path.clone(), fate.clone()));
        self.untold.push((path, fate));
    }

    /// For a corpus worker that has lost everything. Finders carry on. Returns what must be found again.
    pub fn start_over(&mut self) -> Inventory {
        let fresh = Self { id: self.id, finders: self.finders, ..Self::new(false) };
        std::mem::replace(self, fresh).found
    }

    /// The order for `reader`, if it has room and there is work worth sending.
    pub fn next_order(&mut self, reader: usize, readers: usize) -> Option<Packet> {
        let own: Vec<_> = self.jobs.values().filter(|job| job.reader == Some(reader)).collect();
        if own.len() >= BATCHES_PER_READER
            || own.iter().any(|job| job.files.iter().any(|file| file.failures > 0))
        {
            return None;
        }
        let (idle, all_found) = (own.is_empty(), self.finders == 0);
        let files = match self.queue.take_loner(idle) {
            Some(file) => vec![file],
            // The smallest batch, since the first numbers wait for it.
            None if idle && self.progress.files_done == 0 => self.queue.take_batch(usize::MAX),
            None if idle || all_found || self.queue.has_full_batch() => {
                self.queue.take_batch(if all_found { readers * BATCHES_PER_READER } else { 1 })
            }
            None => return None,
        };
        if files.is_empty() && (self.untold.is_empty() || !all_found) {
            return None;
        }
        let batch = Batch {
            id: SERIAL.fetch_add(1, Ordering::Relaxed),
            run: self.id,
            held: self.held,
            began: self.began,
        };
        let (paths, untold) =
            (files.iter().map(|file| file.path.clone()).collect(), std::mem::take(&mut self.untold));
        let order = Packet::new(&Order::Read { batch, paths, unread: untold.clone() });
        for file in &files {
            order.message.push(&file.file);
        }
        self.jobs.insert(batch.id, Job { reader: Some(reader), files, untold, bytes_read: 0 });
        Some(order)
    }

    pub fn note_progress(&mut self, batch: u32, bytes: u64) {
        self.jobs.entry(batch).and_modify(|job| job.bytes_read = bytes);
    }

    pub fn note_delivered(&mut self, batch: u32) {
        self.jobs.entry(batch).and_modify(|job| job.reader = None);
    }

    pub fn note_received(&mut self, batch: u32, transcripts: usize, unread: Vec<(String, Fate)>) {
        let Some(job) = self.jobs.remove(&batch) else { return };
        job.files.iter().for_each(|file| self.note_done(file));
        super::garbage::note_files(job.files.len());
        self.transcripts += transcripts;
        self.unread.extend(unread);
    }

    /// Ends a batch that was not read, and returns its files. Each must be retried or given up.
    pub fn take_back(&mut self, batch: u32) -> Vec<Chosen> {
        let Some(job) = self.jobs.remove(&batch) else { return Vec::new() };
        self.untold.extend(job.untold);
        job.files
    }

    pub fn retry(&mut self, stale: &Chosen, fresh: Chosen) {
        self.progress.bytes = (self.progress.bytes + fresh.size).saturating_sub(stale.size);
        self.queue.push(fresh, self.began);
    }

    pub fn give_up(&mut self, file: Chosen, cause: String) {
        self.note_done(&file);
        self.untold.push((file.path, Fate::Failed(cause)));
    }

    pub fn batches_of(&self, reader: usize) -> Vec<u32> {
        self.jobs.iter().filter(|(_, job)| job.reader == Some(reader)).map(|(&batch, _)| batch).collect()
    }

    pub fn is_finished(&self) -> bool {
        self.finders == 0 && self.queue.is_empty() && self.untold.is_empty() && self.jobs.is_empty()
    }

    pub fn progress(&self) -> Progress {
        let under_way: u64 = self.jobs.values().map(|job| job.bytes_read).sum();
        Progress {
            bytes_done: (self.progress.bytes_done + under_way).min(self.progress.bytes),
            ..self.progress
        }
    }

    /// Whether to show numbers for what has been read so far.
    pub fn take_early_turn(&mut self) -> bool {
        let elapsed = super::now() - self.started;
        let Progress { bytes_done, bytes, .. } = self.progress();
        // While folders are being listed, the total is not known.
        let is_mostly_ahead = bytes_done < bytes / 4 || self.finders > 0;
        let is_long = is_mostly_ahead && (bytes >= LONG_BYTES || elapsed >= LONG_MS);
        let due = !self.held && self.transcripts > 0 && elapsed >= self.next_early_ms && is_long;
        if due {
            self.next_early_ms = elapsed * EARLY_SLOWING;
        }
        due
    }

    fn note_done(&mut self, file: &Chosen) {
        self.progress.files_done += 1;
        self.progress.bytes_done += file.size;
    }
}
