//! What is loaded, and orders to change that.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::read::Fate;
use crate::workspace::Workspace;

/// Forgets every file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Clear;

impl Query for Clear {
    type Answer = ();

    fn answer(self, workspace: &mut Workspace) {
        workspace.clear();
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetTotals;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub files_read: usize,
    pub bytes_read: u64,
}

impl Query for GetTotals {
    type Answer = Totals;

    fn answer(self, workspace: &mut Workspace) -> Totals {
        let read = || workspace.sources().filter(|source| matches!(source.fate, Fate::Read(_)));
        Totals { files_read: read().count(), bytes_read: read().map(|source| source.bytes).sum() }
    }
}
