//! Which tools the files came from: those that were read, those with no reader yet, and those unknown.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::read::{Fate, Source};

/// Each list has names with their numbers of files, the largest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Discovery {
    pub read: Vec<(String, usize)>,
    pub no_reader: Vec<(String, usize)>,
    /// By folder, since no tool is known.
    pub chat_shaped: Vec<(String, usize)>,
}

/// How much of a path names the folder. Below that lie a tool's own projects and sessions.
const FOLDER_DEPTH: usize = 2;

impl Discovery {
    pub fn of<'a>(sources: impl Iterator<Item = &'a Source>) -> Self {
        let mut passes: [BTreeMap<&str, usize>; 3] = Default::default();
        for Source { fate, path, .. } in sources {
            let (pass, name) = match fate {
                Fate::Read(agent) => (0, agent.name()),
                Fate::NoReader(tool) => (1, tool.as_str()),
                Fate::ChatShaped => (
                    2,
                    path.match_indices('/')
                        .take(FOLDER_DEPTH)
                        .last()
                        .map_or(&**path, |(end, _)| &path[..=end]),
                ),
                Fate::Skipped(_) | Fate::Failed(_) => continue,
            };
            *passes[pass].entry(name).or_default() += 1;
        }
        let [read, no_reader, chat_shaped] = passes.map(|counts| {
            let mut counts: Vec<_> =
                counts.into_iter().map(|(name, files)| (name.to_owned(), files)).collect();
            counts.sort_by_key(|&(_, files)| Reverse(files));
            counts
        });
        Self { read, no_reader, chat_shaped }
    }
}
