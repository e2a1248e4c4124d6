//! What was read, what was left out, and why.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::census::Census;
use crate::analyse::discovery::Discovery;
use crate::event::NoiseReason;
use crate::read::{Fate, Source};
use crate::search::Search;
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetSources {
    pub only: Option<Condition>,
    /// Looked for in paths.
    pub search: String,
    pub slice: Slice,
}

/// In the order in which files are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Condition {
    Failed,
    /// Read, but with lines lost.
    Damaged,
    Read,
    /// It may be a transcript, but no reader takes it.
    Unsupported,
    Skipped,
}

impl Condition {
    pub fn of(source: &Source) -> Self {
        match source.fate {
            Fate::Failed(_) => Self::Failed,
            Fate::Read(_) if source.damaged_lines > 0 => Self::Damaged,
            Fate::Read(_) => Self::Read,
            Fate::NoReader(_) | Fate::ChatShaped => Self::Unsupported,
            Fate::Skipped(_) => Self::Skipped,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    pub files: BTreeMap<Condition, usize>,
    pub bytes_read: u64,
    pub census: Census,
    /// The census's, the commonest first.
    pub machine_text: Vec<(NoiseReason, usize)>,
    pub discovery: Discovery,
    /// Record types and shapes that no reader knows, with their counts.
    pub unknown: BTreeMap<String, u64>,
    pub page: Paged<Source>,
}

impl Query for GetSources {
    type Answer = Sources;

    fn answer(self, workspace: &mut Workspace) -> Sources {
        let (mut files, mut unknown, mut bytes_read) = (BTreeMap::new(), BTreeMap::new(), 0);
        for source in workspace.sources() {
            *files.entry(Condition::of(source)).or_default() += 1;
            bytes_read += if matches!(source.fate, Fate::Read(_)) { source.bytes } else { 0 };
            for (what, count) in &source.unknown {
                *unknown.entry(what.clone()).or_default() += count;
            }
        }
        let search = Search::new(&self.search);
        let wanted = |source: &&Source| self.only.is_none_or(|only| only == Condition::of(source));
        let mut listed: Vec<_> =
            workspace.sources().filter(wanted).filter(|s| search.matches(&s.path)).collect();
        listed.sort_by_key(|source| (Condition::of(source), &source.path));
        let page = self.slice.of(&listed, |&source| source.clone());
        let census = Census::of(workspace.corpus());
        let mut machine_text = Vec::from_iter(census.machine_text.clone());
        machine_text.sort_by_key(|&(_, texts)| Reverse(texts));
        Sources {
            files,
            bytes_read,
            discovery: Discovery::of(workspace.sources()),
            census,
            machine_text,
            unknown,
            page,
        }
    }
}
