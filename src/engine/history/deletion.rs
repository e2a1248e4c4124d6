//! The note that keeps a deleted session out of later drops. It holds ids and no names.

use rustc_hash::FxHashSet;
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
    /// How many of `turns` each session has, the last aside, which has the rest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shares: Vec<usize>,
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
        let span = (Id::of(&session.project), first, last);
        let mut deletion = Self::empty(workspace.today(), matches!(target, Target::Project(_)), span);
        sessions().for_each(|it| deletion.add(it.key, corpus.turns_of(it).iter().map(|turn| turn.id)));
        Some(deletion)
    }

    /// What is left once these sessions and turns are let back.
    pub fn without(&self, sessions: &FxHashSet<Id>, turns: &FxHashSet<Id>) -> Option<Self> {
        let mut left = Self::empty(self.day, self.is_project, self.span);
        let mut rest = self.turns.iter().copied();
        for (index, session) in self.sessions.iter().enumerate() {
            let own: Vec<_> = rest.by_ref().take(*self.shares.get(index).unwrap_or(&usize::MAX)).collect();
            if !sessions.contains(session) {
                left.add(*session, own.into_iter().filter(|turn| !turns.contains(turn)));
            }
        }
        (!left.sessions.is_empty()).then_some(left)
    }

    fn empty(day: Day, is_project: bool, span: (Id, Millis, Millis)) -> Self {
        Self { day, is_project, sessions: Vec::new(), turns: Vec::new(), shares: Vec::new(), span }
    }

    fn add(&mut self, session: Id, turns: impl Iterator<Item = Id>) {
        if !self.sessions.is_empty() {
            self.shares.push(self.turns.len() - self.shares.iter().sum::<usize>());
        }
        self.sessions.push(session);
        self.turns.extend(turns);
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
