//! Subagents: their rates, and each one's brief beside its report.

use serde::{Deserialize, Serialize};

use super::session::shown;
use super::{Paged, Query, Slice};
use crate::analyse::Filter;
use crate::analyse::workers::{WorkerFigures, examples, faults, ranked};
use crate::corpus::Worker;
use crate::event::Millis;
use crate::id::Id;
use crate::stats::Rate;
use crate::text::excerpt;
use crate::workspace::Workspace;

/// The most workers whose context is charted.
const CHARTED: usize = 9;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetWorkers {
    pub filter: Filter,
    pub only: WorkerPick,
    pub slice: Slice,
}

/// Which workers lie behind a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorkerPick {
    All,
    Partial,
    OverBudget,
    Gaps,
    FollowedUp,
    /// Its peak context is known.
    Measured,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Workers {
    pub figures: WorkerFigures,
    /// The turns in view, and how many of them are in a format that does not record workers.
    pub unrecorded: Rate,
    pub examples: Vec<WorkerRow>,
    /// Those with a budget first, and then those with the largest context.
    pub by_context: Vec<WorkerRow>,
    /// The worst first.
    pub page: Paged<WorkerRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkerRow {
    pub key: Id,
    pub session: Id,
    pub session_name: String,
    /// The turn that launched it.
    pub turn: Option<Id>,
    pub at: Option<Millis>,
    pub description: String,
    pub faults: Vec<String>,
    pub report_words: u32,
    pub peak_context: Option<u64>,
    pub budget: Option<u64>,
    pub followup_calls: u32,
}

impl WorkerRow {
    fn new(workspace: &Workspace, worker: &Worker) -> Self {
        let corpus = workspace.corpus();
        let session = &corpus.sessions[worker.session];
        Self {
            key: worker.key,
            session: session.key,
            session_name: session.name.clone(),
            turn: worker.turn.map(|turn| corpus.turns[turn].id),
            at: worker.at,
            description: excerpt(&worker.description, 120),
            faults: faults(worker, workspace.settings()),
            report_words: worker.report_words,
            peak_context: worker.peak_context,
            budget: worker.budget,
            followup_calls: worker.followup_calls,
        }
    }
}

impl Query for GetWorkers {
    type Answer = Workers;

    fn answer(self, workspace: &mut Workspace) -> Workers {
        let scope = workspace.scope(&self.filter);
        let row = |worker: &Worker| WorkerRow::new(workspace, worker);
        let mut listed = ranked(&scope);
        listed.retain(|worker| match self.only {
            WorkerPick::All => true,
            WorkerPick::Partial => worker.partial,
            WorkerPick::OverBudget => worker.over_budget() == Some(true),
            WorkerPick::Gaps => worker.has_gaps() == Some(true),
            WorkerPick::FollowedUp => worker.followup_calls > 0,
            WorkerPick::Measured => worker.peak_context.is_some(),
        });
        let mut measured: Vec<_> =
            scope.workers.iter().filter(|worker| worker.peak_context.is_some()).collect();
        measured.sort_by_key(|worker| (worker.budget.is_some(), worker.peak_context));
        Workers {
            figures: WorkerFigures::of(&scope.workers),
            unrecorded: scope.turns.iter().map(|turn| !scope.corpus.records(turn).workers).collect(),
            examples: examples(&scope).map(row).collect(),
            by_context: measured.into_iter().rev().take(CHARTED).map(|worker| row(worker)).collect(),
            page: self.slice.of(&listed, |worker| row(worker)),
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetWorker(pub Id);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkerView {
    pub row: WorkerRow,
    /// `None` where the format hides it.
    pub brief: Option<String>,
    pub report: String,
}

impl Query for GetWorker {
    type Answer = Option<WorkerView>;

    fn answer(self, workspace: &mut Workspace) -> Option<WorkerView> {
        let worker = workspace.corpus().workers.iter().find(|worker| worker.key == self.0)?;
        let (brief, report) = (worker.brief.as_deref().map(shown), shown(&worker.report));
        Some(WorkerView { row: WorkerRow::new(workspace, worker), brief, report })
    }
}
