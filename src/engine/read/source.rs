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
        Self { path: path.to_owned(), bytes: 0, fate, records: 0, damaged_lines: 0, problems, unknown }
    }

    /// The file's name and why it, or some of it, was not read.
    pub fn complaint(&self) -> Option<String> {
        let path = &self.path;
        match (&self.fate, self.problems.first()) {
            (Fate::Skipped(cause) | Fate::Failed(cause), _) => Some(format!("{path} {cause}")),
            (Fate::Read(_), Some(Problem { line, cause })) => {
                let (lost, kept) =
                    (counted(self.damaged_lines as usize, "line"), counted(self.records as usize, "record"));
                Some(format!("{path}, line {line} {cause} ({lost} damaged, {kept} kept)"))
            }
            (Fate::Read(_), None) => None,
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
