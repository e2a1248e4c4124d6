//! Whether subagents finish, stay in budget and report what was asked.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Scope;
use crate::corpus::{Gap, Worker};
use crate::event::Report;
use crate::settings::Settings;
use crate::stats::{Rate, median};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkerFigures {
    pub partial: Rate,
    /// Of those with a budget and a measured context.
    pub over_budget: Rate,
    /// Of those whose brief ordered a commit or tests.
    pub gaps: Rate,
    pub with_budget: usize,
    pub with_context: usize,
    pub report_words_p50: Option<u32>,
    pub followup_calls_p50: Option<u32>,
    pub peak_ctx_p50: Option<u64>,
}

impl WorkerFigures {
    pub fn of(workers: &[&Worker]) -> Self {
        let each = || workers.iter();
        Self {
            partial: each().map(|worker| worker.partial).collect(),
            over_budget: each().filter_map(|worker| worker.over_budget()).collect(),
            gaps: each().filter_map(|worker| worker.has_gaps()).collect(),
            with_budget: each().filter(|worker| worker.budget.is_some()).count(),
            with_context: each().filter(|worker| worker.peak_context.is_some()).count(),
            report_words_p50: median(each().map(|worker| worker.report_words)),
            followup_calls_p50: median(each().map(|worker| worker.followup_calls)),
            peak_ctx_p50: median(each().filter_map(|worker| worker.peak_context)),
        }
    }
}

/// Higher is worse, and zero is faultless.
pub fn score(worker: &Worker, settings: &Settings) -> u32 {
    2 * u32::from(worker.partial)
        + u32::from(worker.over_budget() == Some(true))
        + u32::from(worker.has_gaps() == Some(true))
        + u32::from(worker.followup_calls >= settings.followup_many)
}

/// The worst first, and among equals the newest.
pub fn ranked<'a>(scope: &Scope<'a>) -> Vec<&'a Worker> {
    let mut workers = scope.workers.clone();
    workers.sort_by_key(|worker| Reverse((score(worker, scope.settings), worker.at)));
    workers
}

pub fn examples<'a>(scope: &Scope<'a>) -> impl Iterator<Item = &'a Worker> {
    let settings = scope.settings;
    ranked(scope)
        .into_iter()
        .take_while(move |worker| score(worker, settings) > 0)
        .take(settings.worker_examples)
}

/// What counts against `worker`, in words.
pub fn faults(worker: &Worker, settings: &Settings) -> Vec<String> {
    let mut faults = Vec::new();
    if worker.status != Report::COMPLETED {
        faults.push(format!("partial: ended as {}", worker.status));
    } else if worker.partial {
        faults.push("partial: says that its work is unfinished".to_owned());
    }
    if let (Some(true), Some(peak), Some(budget)) = (worker.over_budget(), worker.peak_context, worker.budget)
    {
        let (peak, budget) = overrun_in_thousands(peak, budget);
        faults.push(format!("over budget: {peak}k of {budget}k context"));
    }
    faults.extend(worker.gaps.iter().flatten().map(|gap| match gap {
        Gap::Commit => "no commit hash in the report".to_owned(),
        Gap::Tests => "no test result in the report".to_owned(),
    }));
    if worker.followup_calls >= settings.followup_many {
        faults.push(format!("{} follow-up calls", worker.followup_calls));
    }
    faults
}

/// Rounded, but never so far that the peak seems to be within its budget.
pub fn overrun_in_thousands(peak: u64, budget: u64) -> (u64, u64) {
    ((peak.saturating_add(500) / 1000).max(budget / 1000 + 1), budget / 1000)
}
