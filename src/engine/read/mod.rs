//! Bytes in, threads of events out. Only this module knows which agent wrote a file.
//!
//! Bad input never fails a read: it yields whatever was whole, and a [`Source`] that says what was not.

mod agent;
mod claude;
#[cfg(test)]
mod damage_tests;
mod detect;
mod format;
pub mod json;
mod jsonl;
mod lines;
mod source;
mod triage;

use serde::{Deserialize, Serialize};

use crate::event::{Thread, Title};
use crate::id::Id;
pub use agent::{Agent, Recorded};
use jsonl::JsonLines;
pub use lines::LINE_LIMIT;
pub use source::{Fate, Problem, Source};
pub use triage::{is_pruned, reason_to_skip};

/// How many leading bytes are enough to tell a file's container.
const HEAD: usize = 16;

/// All that one file yielded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub source: Source,
    pub threads: Vec<Thread>,
    pub titles: Vec<Title>,
}

impl Reading {
    /// The account of a file that was skipped, or that could not be read.
    pub fn unread(path: &str, fate: Fate) -> Self {
        Self { source: Source::new(path, fate), threads: Vec::new(), titles: Vec::new() }
    }
}

/// Reads one file from chunks of any size.
pub struct FileReader {
    path: String,
    bytes: u64,
    state: State,
}

enum State {
    Sniffing(Vec<u8>),
    Lines(Box<JsonLines>),
    Foreign(&'static str),
}

impl FileReader {
    /// `path` has `/` between folders. It names the file in reports, and links workers to their sessions.
    pub fn new(path: &str) -> Self {
        Self { path: path.to_owned(), bytes: 0, state: State::Sniffing(Vec::new()) }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len() as u64;
        let mut rest = chunk;
        if let State::Sniffing(head) = &mut self.state {
            let wanted;
            (wanted, rest) = chunk.split_at(chunk.len().min(HEAD - head.len()));
            head.extend_from_slice(wanted);
            if head.len() == HEAD {
                self.open();
            }
        }
        if let State::Lines(lines) = &mut self.state {
            lines.feed(rest);
        }
    }

    /// One reading for each file: an archive holds several.
    pub fn finish(mut self) -> Vec<Reading> {
        self.open();
        let mut reading = match self.state {
            State::Lines(lines) => lines.finish(),
            State::Foreign(what) => Reading::unread(&self.path, Fate::Skipped(what.to_owned())),
            State::Sniffing(_) => unreachable!("`open` has ended the sniffing"),
        };
        reading.source.bytes = self.bytes;
        vec![reading]
    }

    fn open(&mut self) {
        let State::Sniffing(head) = &self.state else { return };
        self.state = detect::foreign(head).map(State::Foreign).unwrap_or_else(|| {
            let mut lines = JsonLines::new(&self.path);
            lines.feed(head);
            State::Lines(Box::new(lines))
        });
    }
}

/// Reads a file that is already in memory.
pub fn read_bytes(path: &str, bytes: &[u8]) -> Vec<Reading> {
    let mut reader = FileReader::new(path);
    reader.feed(bytes);
    reader.finish()
}

/// The full input or output of `call`, from the bytes at its event's [`Place`](crate::event::Place).
pub fn tool_text(agent: Agent, record: &[u8], call: Id) -> Option<String> {
    let mut tape = json::Tape::default();
    let (record, _) = tape.skim(record).ok()?;
    match agent {
        Agent::ClaudeCode => claude::tool_text(record, call),
    }
}
