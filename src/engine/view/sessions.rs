//! The list of sessions.

use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::Filter;
use crate::analyse::stuck::{self, StuckRun};
use crate::corpus::{Mark, Session, Turn};
use crate::event::Millis;
use crate::id::Id;
use crate::search::Search;
use crate::settings::Settings;
use crate::stats::Rate;
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListSessions {
    pub filter: Filter,
    /// Looked for in names, projects, ids, and what the person and the agent said.
    pub search: String,
    pub sort: SessionSort,
    pub descending: bool,
    pub slice: Slice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SessionSort {
    Last,
    Name,
    Project,
    Turns,
    PushedBack,
    PushbackRate,
    /// By the turns pushed back on within stuck runs.
    Stuck,
    Minutes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sessions {
    /// Of the sessions in scope, those with any pushback.
    pub with_pushback: Rate,
    pub page: Paged<SessionRow>,
}

/// Its figures and its ribbon are of the turns in scope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionRow {
    pub key: Id,
    pub name: String,
    pub project: String,
    pub last: Option<Millis>,
    pub pushback: Rate,
    pub minutes: Option<f64>,
    pub ribbon: Vec<(Id, Mark)>,
    pub stuck: Vec<StuckRun>,
}

impl Query for ListSessions {
    type Answer = Sessions;

    fn answer(self, workspace: &mut Workspace) -> Sessions {
        let settings = workspace.settings();
        let mut sessions = workspace.scope(&self.filter).by_session();
        let with_pushback = sessions.iter().map(|(_, turns)| pushback(turns).hits > 0).collect();
        let search = Search::new(&self.search);
        sessions.retain(|(session, _)| mentions(session, &search));
        sessions
            .sort_by_cached_key(|(session, turns)| (self.sort.key(session, turns, settings), last(turns)));
        if self.descending {
            sessions.reverse();
        }
        let page = self.slice.of(&sessions, |(session, turns)| SessionRow {
            key: session.key,
            name: super::session::full_name(workspace.corpus(), session),
            project: session.project.clone(),
            last: session.agent.true_time(last(turns)),
            pushback: pushback(turns),
            minutes: minutes(turns),
            ribbon: turns.iter().map(|turn| (turn.id, turn.mark())).collect(),
            stuck: stuck::runs(turns.iter().copied(), settings),
        });
        Sessions { with_pushback, page }
    }
}

impl SessionSort {
    fn key(self, session: &Session, turns: &[&Turn], settings: &Settings) -> (String, Option<u64>) {
        // The bits of a float that is not negative sort as it does.
        match self {
            Self::Last => (String::new(), None),
            Self::Name => (session.name.to_lowercase(), None),
            Self::Project => (session.project.to_lowercase(), None),
            Self::Turns => (String::new(), Some(turns.len() as u64)),
            Self::PushedBack => (String::new(), Some(pushback(turns).hits as u64)),
            Self::PushbackRate => (String::new(), pushback(turns).value().map(f64::to_bits)),
            Self::Stuck => {
                let runs = stuck::runs(turns.iter().copied(), settings);
                (String::new(), Some(runs.iter().map(|run| u64::from(run.pushed_back)).sum()))
            }
            Self::Minutes => (String::new(), minutes(turns).map(f64::to_bits)),
        }
    }
}

fn mentions(session: &Session, search: &Search) -> bool {
    let said =
        session.events.iter().filter_map(|event| event.prose().or(event.message().map(|m| m.text.as_str())));
    [&*session.name, &session.project, &session.native_id]
        .into_iter()
        .chain(said)
        .any(|text| search.matches(text))
}

fn last(turns: &[&Turn]) -> Option<Millis> {
    turns.last()?.at
}

fn pushback(turns: &[&Turn]) -> Rate {
    turns.iter().filter_map(|turn| turn.pushback()).collect()
}

fn minutes(turns: &[&Turn]) -> Option<f64> {
    turns.iter().filter_map(|turn| turn.minutes).reduce(|sum, minutes| sum + minutes)
}
