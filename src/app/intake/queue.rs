//! The files that wait for a reader, and how they are cut into batches.

use std::collections::BTreeMap;

use debrief::event::Millis;

use super::file::Chosen;

/// Each batch opens a stream, which costs the browser as much as reading several megabytes.
const BATCH_BYTES: u64 = 64 << 20;
/// Towards the end batches shrink to this, so that the readers finish together.
const LAST_BATCH_BYTES: u64 = 2 << 20;
const BATCH_FILES: usize = 256;

#[derive(Default)]
pub struct Queue {
    /// By modification time, then by arrival.
    files: BTreeMap<(i64, u32), Chosen>,
    arrivals: u32,
    bytes: u64,
    /// Files that may spoil a batch: those that failed, and those that may have been deleted.
    loners: Vec<Chosen>,
}

impl Queue {
    pub fn push(&mut self, file: Chosen, began: Millis) {
        // A file that was deleted after it was picked looks empty, and modified just now.
        if file.failures > 0 || file.size == 0 && file.modified >= began {
            return self.loners.push(file);
        }
        self.bytes += file.size;
        self.arrivals += 1;
        self.files.insert((file.modified, self.arrivals), file);
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.loners.is_empty()
    }

    pub fn has_full_batch(&self) -> bool {
        self.bytes >= BATCH_BYTES || self.files.len() >= BATCH_FILES
    }

    /// A file that failed is given only to an idle reader, so that if it kills the reader it takes the blame.
    pub fn take_loner(&mut self, reader_is_idle: bool) -> Option<Chosen> {
        self.loners.pop_if(|file| reader_is_idle || file.failures == 0)
    }

    /// The newest files. `sharers` is how many batches should be left to share what remains.
    pub fn take_batch(&mut self, sharers: usize) -> Vec<Chosen> {
        let limit = (self.bytes / sharers as u64).clamp(LAST_BATCH_BYTES, BATCH_BYTES);
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < limit
            && batch.len() < BATCH_FILES
            && let Some(newest) = self.files.last_entry()
            // A large file goes alone, so that its reader can refuse it midway.
            && (batch.is_empty() || newest.get().size < BATCH_BYTES)
        {
            let file = newest.remove();
            bytes += file.size;
            batch.push(file);
        }
        self.bytes -= bytes;
        batch
    }
}
