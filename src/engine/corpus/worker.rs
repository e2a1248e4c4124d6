//! Joins each subagent's brief, report and own thread.

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::session::{Session, SideThread};
use super::{Turn, brief, segment};
use crate::day::Day;
use crate::event::{Action, Event, EventKind, Millis, NoiseReason, Report, Status, Text};
use crate::id::Id;
use crate::{parallel, text};

/// A subagent that has reported.
#[derive(Clone, Debug)]
pub struct Worker {
    /// Stable, and unique in the corpus.
    pub key: Id,
    /// The agent's own id for it. Old versions give none.
    pub native_id: Option<String>,
    /// Into [`Corpus::sessions`](super::Corpus::sessions).
    pub session: usize,
    /// The turn that launched it, into [`Corpus::turns`](super::Corpus::turns). A script's workers have none.
    pub turn: Option<usize>,
    /// The launching call, into the session's events.
    pub launch: usize,
    pub at: Option<Millis>,
    pub day: Option<Day>,
    pub description: Text,
    /// `None` where the format hides it.
    pub brief: Option<Text>,
    pub report: Text,
    pub status: String,
    pub report_words: u32,
    pub partial: bool,
    /// The context limit that the brief set, in tokens.
    pub budget: Option<u64>,
    pub peak_context: Option<u64>,
    /// What the brief asked for and the report lacks. `None` if the brief asked for nothing that can be checked.
    pub gaps: Option<Vec<Gap>>,
    /// The parent's tool calls between the report and its own next words.
    pub followup_calls: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gap {
    Commit,
    Tests,
}

impl Worker {
    /// `None` without both a budget and a measured context.
    pub fn over_budget(&self) -> Option<bool> {
        Some(self.peak_context? > self.budget?)
    }

    pub fn has_gaps(&self) -> Option<bool> {
        self.gaps.as_ref().map(|gaps| !gaps.is_empty())
    }
}

/// A session and an index into its events.
type Position = (usize, usize);

/// All that one worker told its parent.
struct Told<'a> {
    launch: Position,
    reports: Vec<(Position, &'a Report)>,
}

pub fn workers(sessions: &[Session], turns: &[Turn], zone: &TimeZone) -> Vec<Worker> {
    parallel::map(&reports_by_worker(sessions), |(key, told)| worker(*key, told, sessions, turns, zone))
}

fn reports_by_worker(sessions: &[Session]) -> Vec<(Id, Told<'_>)> {
    let mut all: Vec<(Id, Told)> = Vec::new();
    let mut by_key = FxHashMap::default();
    // A background worker can report to a session that resumed the one which launched it.
    let mut by_worker = FxHashMap::default();
    let has_workers = parallel::map(sessions, |session| {
        let is_launch =
            |event: &Event| event.outcome().is_some_and(|it| matches!(it.status, Status::Launched(_)));
        session.events.iter().any(|event| matches!(event.kind, EventKind::Report(_)) || is_launch(event))
    });
    for (number, session) in sessions.iter().enumerate().filter(|&(number, _)| has_workers[number]) {
        let mut by_call = FxHashMap::default();
        for (index, event) in session.events.iter().enumerate() {
            match &event.kind {
                EventKind::Call(call) if matches!(call.action, Action::Worker { .. }) => {
                    by_call.insert(call.id, (number, index));
                }
                EventKind::Outcome(outcome) => {
                    if let (Status::Launched(worker), Some(&launch)) =
                        (&outcome.status, by_call.get(&outcome.call))
                    {
                        by_worker.insert((session.agent, &**worker), launch);
                    }
                }
                EventKind::Report(report) => {
                    let launched =
                        report.worker.as_deref().and_then(|worker| by_worker.get(&(session.agent, worker)));
                    let Some(&launch) = report.call.and_then(|call| by_call.get(&call)).or(launched) else {
                        continue;
                    };
                    by_worker
                        .extend(report.worker.as_deref().map(|worker| ((session.agent, worker), launch)));
                    let name = report.worker.as_ref().map(Id::of).or(report.call).unwrap_or_default();
                    let key = sessions[launch.0].key.nth(name.0);
                    let slot = *by_key.entry(key).or_insert_with(|| {
                        all.push((key, Told { launch, reports: Vec::new() }));
                        all.len() - 1
                    });
                    all[slot].1.launch = launch;
                    all[slot].1.reports.push(((number, index), report));
                }
                _ => {}
            }
        }
    }
    all
}

fn worker(key: Id, told: &Told, sessions: &[Session], turns: &[Turn], zone: &TimeZone) -> Worker {
    let (number, launch) = told.launch;
    let session = &sessions[number];
    let Some(Action::Worker { description, brief }) = session.events[launch].call().map(|call| &call.action)
    else {
        unreachable!("a launch is a worker's call")
    };
    let latest_first = || told.reports.iter().rev().map(|&(_, report)| report);
    let &((reported_in, index), last) = told.reports.last().expect("a worker is known by a report");
    let worded =
        latest_first().find(|report| report.handed_back).or(latest_first().find(|r| !r.text.is_empty()));
    let report = &worded.unwrap_or(last).text;
    let parent_events = &sessions[reported_in].events;
    let at = parent_events[index].at().or(session.events[launch].at());
    let own_thread = [session, &sessions[reported_in]]
        .into_iter()
        .flat_map(|session| &session.side_threads)
        .find(|thread| is_thread_of(thread, last.worker.as_deref(), brief.as_deref()));
    let contexts = own_thread
        .iter()
        .flat_map(|thread| thread.events.iter())
        .filter_map(|e| Some(e.response()?.context()));
    let earlier_turns = turns[session.turns.clone()].partition_point(|turn| turn.text.events.start <= launch);
    Worker {
        key,
        native_id: last.worker.clone(),
        session: number,
        turn: earlier_turns.checked_sub(1).map(|offset| session.turns.start + offset),
        launch,
        at,
        day: at.map(|at| Day::of(at, zone)),
        description: description.clone(),
        brief: brief.clone(),
        report: report.clone(),
        status: last.status.clone(),
        report_words: text::count_words(report),
        partial: last.status != Report::COMPLETED || brief::admits_unfinished(report),
        budget: brief.as_deref().and_then(brief::budget),
        peak_context: contexts
            .chain(latest_first().filter_map(|report| report.context))
            .max()
            .filter(|&peak| peak > 0),
        gaps: brief.as_deref().and_then(|brief| brief::gaps(brief, report, last.worker.as_deref())),
        followup_calls: calls_before_next_words(&parent_events[index + 1..]),
    }
}

/// With no id to go by, a worker's thread is the one that opens with its brief.
fn is_thread_of(thread: &SideThread, id: Option<&str>, brief: Option<&str>) -> bool {
    let opening = || Some(&*thread.events.first()?.noise()?.text);
    if id.is_some() {
        thread.worker_id() == id
    } else {
        brief.is_some_and(|brief| opening() == Some(brief.trim()))
    }
}

fn calls_before_next_words(events: &[Event]) -> u32 {
    let goes_on = |event: &&Event| {
        let is_notice = event.noise().is_some_and(|noise| noise.reason == NoiseReason::Notification);
        event.prose().is_none() && !is_notice && !segment::may_open_turn(event)
    };
    events.iter().take_while(goes_on).filter(|event| event.call().is_some()).count() as u32
}
