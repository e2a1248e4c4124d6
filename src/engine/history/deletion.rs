//! The note that keeps a deleted session out of later drops. It holds ids and no names.

use serde::{Deserialize, Serialize};

use crate::corpus::Session;
use crate::day::Day;
use crate::event::Millis;
use crate::id::Id;
use crate::stored::{Gone, Record, Stored};
use crate::workspace::Workspace;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Session(Id),
    /// The sessions that it has now. Later ones are read as usual.
    Project(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deletion {
    pub day: Day,
    pub is_project: bool,
    pub sessions: Vec<Id>,
    /// Another session's file can replay them.
    pub turns: Vec<Id>,
    /// See [`Gone::spans`].
    pub span: (Id, Millis, Millis),
}

impl Stored for Deletion {}

impl Record for Deletion {
    const KIND: &str = "deleted";
}

impl Deletion {
    /// `None` if the corpus has no such session.
    pub fn of(target: &Target, workspace: &Workspace) -> Option<Self> {
        let corpus = workspace.corpus();
        let is_target = |session: &&Session| match target {
            Target::Session(key) => session.key == *key,
            Target::Project(name) => session.project == *name,
        };
        let sessions = || corpus.sessions.iter().filter(is_target);
        let session = sessions().next()?;
        let turn_times = corpus.turns_of(session).iter().filter_map(|turn| turn.at);
        let times = turn_times.chain(session.events.iter().filter_map(|event| event.at()));
        let (first, last) = match target {
            Target::Session(_) => times.clone().min().zip(times.max()).unwrap_or_default(),
            Target::Project(_) => (0, workspace.now.as_millisecond()),
        };
        Some(Self {
            day: workspace.today(),
            span: (Id::of(&session.project), first, last),
            is_project: matches!(target, Target::Project(_)),
            sessions: sessions().map(|session| session.key).collect(),
            turns: sessions().flat_map(|session| corpus.turns_of(session)).map(|turn| turn.id).collect(),
        })
    }

    pub fn key(&self) -> String {
        format!("{}/{}", Self::KIND, Id::of(self.to_json()))
    }

    pub fn gone<'a>(deletions: impl IntoIterator<Item = &'a Self>) -> Gone {
        let mut gone = Gone::default();
        for deletion in deletions {
            gone.sessions.extend(&deletion.sessions);
            gone.turns.extend(&deletion.turns);
            gone.spans.push(deletion.span);
        }
        gone
    }
}
