//! `audit.json`: each session's flags and tokens, the gravest first. It quotes no prompt and no reply.

use serde::Serialize;

use crate::analyse::Scope;
use crate::analyse::audit::{self, Audit, Audited, Finding, Gravity, Spent, Value};
use crate::id::Id;
use crate::stats::round_to;

#[derive(Serialize)]
pub struct File<'a> {
    /// Of every thread whose file is settled.
    totals: Counts,
    background_flags: Vec<&'static str>,
    models: Vec<ModelRow<'a>>,
    days: Vec<DayRow>,
    sessions: Vec<SessionRow<'a>>,
}

/// Each is null where it is not recorded.
#[derive(Serialize)]
struct Counts {
    input: Option<u64>,
    output: Option<u64>,
    cache_read: Option<u64>,
    cache_creation: Option<u64>,
    total: Option<u64>,
    responses: Option<u32>,
    output_is_lower_bound: bool,
}

#[derive(Serialize)]
struct ModelRow<'a> {
    model: Option<&'a str>,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
struct DayRow {
    day: Option<String>,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
struct SessionRow<'a> {
    sid: &'a str,
    id: &'a str,
    agent: &'static str,
    project: &'a str,
    turns: usize,
    severity: Option<Gravity>,
    wasted_tokens: Option<u64>,
    totals: Totals,
    subagents: Subagents<'a>,
    intervention_command_count: usize,
    flags: Vec<FlagRow>,
    stuck_runs: Vec<RunRow>,
}

#[derive(Serialize)]
struct Totals {
    #[serde(flatten)]
    own: Counts,
    combined_total: Option<u64>,
    combined_is_lower_bound: bool,
}

#[derive(Serialize)]
struct Subagents<'a> {
    status: &'static str,
    unchecked_files: &'a [String],
    totals: Option<Counts>,
    workers: Vec<WorkerRow<'a>>,
}

#[derive(Serialize)]
struct WorkerRow<'a> {
    id: &'a str,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
struct FlagRow {
    name: &'static str,
    value: Value,
    count: usize,
    rationale: String,
    wasted_tokens: Option<u64>,
    turns: Vec<Id>,
}

#[derive(Serialize)]
struct RunRow {
    turn: Id,
    first: u32,
    last: u32,
    pushed_back: u32,
    minutes: Option<f64>,
    tokens: Option<u64>,
}

pub fn file<'a>(audit: &'a Audit, scope: &Scope<'a>) -> File<'a> {
    let (sessions, spending) = (audit.within(scope), audit.spending(scope));
    let background = audit::background(&sessions, scope.settings);
    let models = audit::by_model(&spending);
    let model = |&(name, spent): &(&'a str, Spent)| ModelRow {
        model: Some(name).filter(|name| !name.is_empty()),
        counts: Some(spent).into(),
    };
    let day = |(day, spent): (Option<crate::day::Day>, _)| DayRow {
        day: day.map(|day| day.to_string()),
        counts: Some(spent).into(),
    };
    File {
        totals: (!models.is_empty()).then(|| models.iter().map(|&(_, spent)| spent).sum()).into(),
        background_flags: background.iter().map(|flag| flag.key()).collect(),
        models: models.iter().map(model).collect(),
        days: audit::by_day(&spending).into_iter().map(day).collect(),
        sessions: (audit::ranked(sessions, &background).iter())
            .map(|audited| session_row(audited, audited.gravity(&background), scope))
            .collect(),
    }
}

fn session_row<'a>(audited: &Audited<'a>, severity: Option<Gravity>, scope: &Scope) -> SessionRow<'a> {
    let session = audited.session;
    let (delegated, combined) = (audited.spending.delegated(), audited.spending.combined());
    let workers = audited.spending.workers().into_iter();
    let flags: Vec<_> = audited.findings.iter().map(|finding| flag_row(finding, scope)).collect();
    let runs = audited.stuck.iter().map(|run| RunRow {
        turn: run.start,
        first: run.numbers.0,
        last: run.numbers.1,
        pushed_back: run.pushed_back,
        minutes: run.minutes.map(|minutes| round_to(minutes, 1)),
        tokens: run.tokens,
    });
    SessionRow {
        sid: session.sid(),
        id: &session.native_id,
        agent: session.agent.key(),
        project: &session.project,
        turns: audited.turns.len(),
        severity,
        wasted_tokens: flags.iter().filter_map(|flag| flag.wasted_tokens).reduce(u64::saturating_add),
        totals: Totals {
            own: audited.spending.own().into(),
            combined_total: combined.map(|spent| spent.tokens.total()),
            combined_is_lower_bound: combined.is_some_and(Spent::total_is_lower_bound),
        },
        subagents: Subagents {
            status: if delegated.is_some_and(|it| !it.lacks_worker) { "checked" } else { "unchecked" },
            unchecked_files: audited.spending.unsettled_files,
            totals: delegated.map(|spent| Some(spent).into()),
            workers: workers
                .map(|worker| WorkerRow { id: worker.id, counts: Some(worker.spent).into() })
                .collect(),
        },
        intervention_command_count: audited.intervention_commands,
        flags,
        stuck_runs: runs.collect(),
    }
}

fn flag_row(finding: &Finding, scope: &Scope) -> FlagRow {
    let mut turns: Vec<_> = finding.hits.iter().filter_map(|hit| hit.turn).collect();
    turns.sort_unstable();
    turns.dedup();
    let is_estimated = finding.flag.estimates_waste() && finding.value != Value::Unchecked;
    FlagRow {
        name: finding.flag.key(),
        value: finding.value,
        count: finding.hits.len(),
        rationale: finding.rationale(),
        wasted_tokens: is_estimated.then(|| finding.wasted()),
        turns: turns.into_iter().map(|turn| scope.corpus.turns[turn].id).collect(),
    }
}

impl From<Option<Spent>> for Counts {
    fn from(spent: Option<Spent>) -> Self {
        let tokens = spent.map(|spent| spent.tokens);
        Self {
            input: spent.and_then(Spent::input),
            output: tokens.map(|tokens| tokens.output),
            cache_read: spent.and_then(Spent::cache_read),
            cache_creation: spent.and_then(Spent::cache_creation),
            total: tokens.map(|tokens| tokens.total()),
            responses: spent.map(|spent| spent.responses),
            output_is_lower_bound: spent.is_some_and(|spent| spent.output_is_lower_bound),
        }
    }
}
