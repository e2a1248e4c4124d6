//! Summaries: the person's own to share, and their teammates' to read.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::analyse::Filter;
use crate::share::{self, Summary};
use crate::stored::Stored;
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetShared {
    pub filter: Filter,
    pub name_projects: bool,
}

/// A summary, and the two files that hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub summary: Summary,
    pub json: String,
    pub html: String,
}

impl Query for GetShared {
    type Answer = Shared;

    fn answer(self, workspace: &mut Workspace) -> Shared {
        let summary = Summary::of(workspace, &self.filter, self.name_projects);
        Shared { json: summary.to_json() + "\n", html: share::html(&summary), summary }
    }
}

/// A file's text. It never enters the workspace.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadSummary(pub String);

impl Query for ReadSummary {
    /// The error holds words that follow the file's name.
    type Answer = Result<Summary, String>;

    fn answer(self, _: &mut Workspace) -> Self::Answer {
        Summary::read(&self.0)
    }
}
