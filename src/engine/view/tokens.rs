//! Where the tokens went: by model, over time, and to which workers.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::audit::{self, Spent};
use crate::analyse::{Filter, breakdown};
use crate::day::Day;
use crate::id::Id;
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetTokens(pub Filter);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokensView {
    pub all: Spent,
    /// The sessions whose tokens are not recorded, and so are not in `all`.
    pub unrecorded_sessions: usize,
    /// Those with a worker whose own transcript is not loaded.
    pub incomplete_sessions: usize,
    /// The costliest first. The name is empty where it is not recorded.
    pub models: Vec<(String, Spent)>,
    /// Those that answered a turn. The others worked only as subagents or advisors.
    pub answering: BTreeSet<String>,
    /// Each period's first and last day, and its total.
    pub periods: Vec<(Day, Day, u64)>,
}

impl Query for GetTokens {
    type Answer = TokensView;

    fn answer(self, workspace: &mut Workspace) -> TokensView {
        let scope = workspace.scope(&self.0);
        let sessions = workspace.audit().spending(&scope);
        let days: Vec<_> =
            audit::by_day(&sessions).into_iter().filter_map(|(day, spent)| Some((day?, spent))).collect();
        let period = |(first, last)| {
            let within = days.iter().filter(|(day, _)| (first..=last).contains(day));
            (first, last, within.map(|&(_, spent)| spent).sum::<Spent>().tokens.total())
        };
        let periods = breakdown::periods_over(days.iter().map(|&(day, _)| day), scope.window);
        let models = audit::by_model(&sessions);
        let answering: FxHashSet<_> = scope.turns.iter().flat_map(|turn| &turn.model).collect();
        TokensView {
            all: models.iter().map(|&(_, spent)| spent).sum(),
            unrecorded_sessions: sessions.iter().filter(|it| !it.has_tokens()).count(),
            incomplete_sessions: sessions.iter().filter(|it| it.lacks_worker && it.has_tokens()).count(),
            answering: answering.into_iter().cloned().collect(),
            models: models.into_iter().map(|(name, spent)| (name.to_owned(), spent)).collect(),
            periods: periods.into_iter().map(period).collect(),
        }
    }
}

/// The costliest first.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListWorkerTokens {
    pub filter: Filter,
    pub slice: Slice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkerTokens {
    /// Its task, or its id if it never reported.
    pub name: String,
    pub session: Id,
    pub session_name: String,
    /// The turn that launched it.
    pub turn: Option<Id>,
    pub spent: Spent,
}

impl Query for ListWorkerTokens {
    type Answer = Paged<WorkerTokens>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let corpus = workspace.corpus();
        let sessions = workspace.audit().spending(&workspace.scope(&self.filter));
        let mut workers: Vec<_> = (sessions.iter())
            .flat_map(|it| it.workers().into_iter().map(move |usage| (it.session, usage)))
            .collect();
        workers.sort_by_key(|(_, usage)| Reverse(usage.spent.tokens.total()));
        let reported: FxHashMap<_, _> = (corpus.workers.iter())
            .filter_map(|worker| {
                Some(((corpus.sessions[worker.session].key, worker.native_id.as_deref()?), worker))
            })
            .collect();
        self.slice.of(&workers, |(session, usage)| {
            let worker = reported.get(&(session.key, usage.id));
            let task = worker.map(|worker| worker.description.to_string()).filter(|task| !task.is_empty());
            WorkerTokens {
                name: task.unwrap_or_else(|| format!("Worker {}", usage.id)),
                session: session.key,
                session_name: session.name_or_sid(),
                turn: worker.and_then(|worker| Some(corpus.turns[worker.turn?].id)),
                spent: usage.spent,
            }
        })
    }
}
