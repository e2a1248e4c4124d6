//! Bytes in, threads of events out. Only this module knows which agent wrote a file.
//!
//! Bad input never fails a read: it yields whatever was whole, and a [`Source`] that says what was not.

mod agent;
#[cfg(test)]
mod agent_tests;
mod aider;
mod archive;
#[cfg(test)]
mod archive_tests;
mod claude;
mod codex;
#[cfg(test)]
mod conformance_tests;
mod copilot;
mod cursor;
#[cfg(test)]
mod damage_tests;
mod detect;
mod discover;
#[cfg(test)]
mod discover_tests;
mod file;
mod format;
mod gemini;
mod history;
pub mod json;
mod jsonl;
mod lines;
mod pi;
mod qoder;
mod qwen;
mod source;
mod tools;
mod track;
mod triage;

use serde::{Deserialize, Serialize};

use crate::event::{Thread, Title};
use crate::id::Id;
pub use agent::{Agent, Recorded};
pub use discover::{HOMES, Home};
pub use file::FileReader;
pub(crate) use history::PASTE;
pub use lines::LINE_LIMIT;
pub use source::{Fate, Problem, Source};
pub(crate) use tools::patched;
pub use triage::{fate_by_name, is_pruned};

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
        Agent::ClaudeCode | Agent::Qoder => claude::tool_text(record, call),
        Agent::Codex => codex::tool_text(record, call),
        Agent::OpenClaw | Agent::Pi => pi::tool_text(record, call),
        Agent::GeminiCli | Agent::QwenCode => gemini::tool_text(record, call),
        Agent::CopilotCli => copilot::tool_text(record, call),
        Agent::Cursor => cursor::tool_text(record),
        Agent::Aider => None,
    }
}
