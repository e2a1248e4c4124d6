//! The account of one file: whether it was read, and what was lost.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Agent;
use crate::text::counted;

/// How many of a file's damaged lines are listed. All are counted.
const LISTED_PROBLEMS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// With `/` between folders, from the folder that was dropped.
    pub path: String,
    pub bytes: u64,
    pub fate: Fate,
    /// It was unpacked to be read, so its events' places cannot be looked up again.
    pub is_compressed: bool,
    /// It was modified at or after the moment that the reading began, or changed while it was read.
    pub changing: bool,
    pub records: u64,
    pub damaged_lines: u64,
    pub problems: Vec<Problem>,
    /// Record types and field shapes that the reader does not know, with their counts.
    pub unknown: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Read(Agent),
    /// Not a transcript. Holds the cause, as words that follow the file's name.
    Skipped(String),
    /// It could not be read. Holds the cause, as words that follow the file's name.
    Failed(String),
    /// It belongs to the tool with this name, for which there is no reader yet.
    NoReader(String),
    /// Its format is unknown, but its records look like a conversation.
    ChatShaped,
}

impl Fate {
    /// Why the file was not read, as words that follow its name.
    pub fn cause(&self) -> Option<String> {
        match self {
            Self::Read(_) => None,
            Self::Skipped(cause) | Self::Failed(cause) => Some(cause.clone()),
            Self::NoReader(tool) => Some(format!("is from {tool}, which Debrief cannot read yet")),
            Self::ChatShaped => {
                Some("looks like a conversation, in a format that Debrief does not know".into())
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub line: u32,
    /// Words that follow "line 12".
    pub cause: String,
}

impl Source {
    pub fn new(path: &str, fate: Fate) -> Self {
        let (problems, unknown) = Default::default();
        Self {
            path: path.to_owned(),
            bytes: 0,
            fate,
            is_compressed: false,
            changing: false,
            records: 0,
            damaged_lines: 0,
            problems,
            unknown,
        }
    }

    /// The native id of the session whose worker's file this is, where the path alone tells.
    pub fn parent_by_path(&self) -> Option<&str> {
        self.path.rsplit_once("/subagents/")?.0.rsplit('/').next()
    }

    /// The file's name and why it, or some of it, was not read.
    pub fn complaint(&self) -> Option<String> {
        let path = &self.path;
        match (&self.fate, self.problems.first()) {
            (Fate::Read(_), Some(Problem { line, cause })) => {
                let (lost, kept) =
                    (counted(self.damaged_lines as usize, "line"), counted(self.records as usize, "record"));
                Some(format!("{path}, line {line} {cause} ({lost} damaged, {kept} kept)"))
            }
            (fate, _) => Some(format!("{path} {}", fate.cause()?)),
        }
    }

    pub(super) fn note_damage(&mut self, line: u32, cause: impl ToString) {
        self.damaged_lines += 1;
        if self.problems.len() < LISTED_PROBLEMS {
            self.problems.push(Problem { line, cause: cause.to_string() });
        }
    }

    pub(super) fn note_unknown(&mut self, what: &str) {
        let what: String = what.chars().take(60).collect();
        let listed = self.unknown.len() < LISTED_PROBLEMS || self.unknown.contains_key(&what);
        *self.unknown.entry(if listed { what } else { "others".to_owned() }).or_default() += 1;
    }
}
