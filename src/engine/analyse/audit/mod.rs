//! Where each session went wrong: named flags, each with the places that raise it, and the tokens spent.
//!
//! [`Audit`] holds the evidence of whole sessions and is cached. [`Audited`] is one session under a filter.

mod audited;
pub(crate) mod defaults;
mod flag;
mod phrases;
mod responses;
mod shell;
mod steps;
#[cfg(test)]
mod tests;
mod tokenise;
mod tone;
mod tools;
mod usage;

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::corpus::{Corpus, Session, SideThread, Turn};
use crate::day::Day;
use crate::event::{Action, Event, Millis, Role};
use crate::parallel::HeadStart;
use crate::settings::Settings;
use crate::workspace::Workspace;
pub use audited::{Audited, Finding, background, ranked};
pub use flag::{Flag, Gravity, Value};
use phrases::Phrases;
use steps::Steps;
pub use steps::action_units;
pub use tone::Signal;
pub use usage::{Spending, Spent, Usage, WorkerUsage, by_day, by_model};

const SESSIONS_AT_ONCE: usize = 200;

pub struct Audit {
    /// One for each of the corpus's sessions.
    sessions: Vec<Evidence>,
}

/// What the checks saw in one session.
#[derive(Default)]
struct Evidence {
    checks: [Check; Flag::ALL.len()],
    usage: Vec<Usage>,
    /// Its workers' files that were still being written, or could not be read.
    unsettled_files: Vec<String>,
    lacks_worker: bool,
}

#[derive(Default)]
struct Check {
    hits: Vec<Hit>,
    /// Why there may be hits that it could not see.
    blind: Option<&'static str>,
}

/// One place that counts towards a flag.
#[derive(Clone, Debug, Default)]
pub struct Hit {
    /// Into the events of its thread.
    event: usize,
    /// Into [`Corpus::turns`]. A worker's hit has the turn that launched the worker, and a script's has none.
    pub turn: Option<usize>,
    pub at: Option<Millis>,
    pub day: Option<Day>,
    /// What happened, which may quote the transcript.
    pub note: Arc<str>,
    /// An estimate, in tokens.
    pub wasted: u64,
    /// What a message of the person's shows.
    pub signals: Vec<Signal>,
}

impl Hit {
    fn new(event: usize, note: impl Into<Arc<str>>, wasted: u64) -> Self {
        Self { event, note: note.into(), wasted, ..Self::default() }
    }
}

impl Check {
    fn blind(cause: &'static str) -> Self {
        Self { hits: Vec::new(), blind: Some(cause) }
    }
}

/// The settings' lists, ready to match.
struct Rules<'a> {
    settings: &'a Settings,
    tone: tone::Tone<'a>,
    commands: shell::Commands<'a>,
    retractions: Phrases,
}

/// An audit that is under way.
#[derive(Default)]
pub struct AuditStart(HeadStart<Evidence>);

impl AuditStart {
    /// Checks a few more sessions. False if there were none left.
    pub fn advance(&self, workspace: &Workspace) -> bool {
        self.0.advance(&workspace.corpus().sessions, SESSIONS_AT_ONCE, examiner(workspace))
    }

    pub fn finish(&self, workspace: &Workspace) -> Audit {
        Audit { sessions: self.0.finish(&workspace.corpus().sessions, examiner(workspace)) }
    }
}

fn examiner(workspace: &Workspace) -> impl Fn(&Session) -> Evidence {
    let (corpus, settings, zone) = (workspace.corpus(), workspace.settings(), &workspace.zone);
    let rules = Rules {
        settings,
        tone: tone::Tone::new(settings),
        commands: shell::Commands::new(settings),
        retractions: Phrases::new(&[&settings.retraction_phrases]),
    };
    let mut unsettled: FxHashMap<&str, Vec<String>> = FxHashMap::default();
    for (session, path) in workspace.unsettled_worker_files() {
        unsettled.entry(session).or_default().push(path.to_owned());
    }
    let day = |event: &Event| event.at().map(|at| Day::of(at, zone));
    move |session| {
        let mut unsettled_files = unsettled.get(&*session.native_id).cloned().unwrap_or_default();
        unsettled_files.sort();
        unsettled_files.dedup();
        let turns = Loaded::of(corpus, session);
        let mut checks = main_checks(session, &turns, &rules);
        for hit in checks.iter_mut().flat_map(|check| &mut check.hits) {
            hit.turn = turns.last(|turn| turn.text.events.start <= hit.event);
            (hit.at, hit.day) = (session.events[hit.event].at(), day(&session.events[hit.event]));
        }
        let lacks_worker = lacks_worker(session);
        checks[Flag::SubagentThrash as usize] = match unsettled_files[..] {
            [] => thrash(session, lacks_worker, &turns, &rules, &day),
            _ => Check::blind("a subagent's file was still being written, or could not be read"),
        };
        if turns.0.len() < session.turns.len() {
            let cause =
                "it has turns that are known only from history, whose text comes back with the next drop";
            checks.iter_mut().for_each(|check| check.blind = Some(cause));
        }
        checks.iter_mut().for_each(|check| check.hits.shrink_to_fit());
        Evidence { checks, usage: usage::of(session, &day), unsettled_files, lacks_worker }
    }
}

fn main_checks(session: &Session, turns: &Loaded, rules: &Rules) -> [Check; Flag::ALL.len()] {
    if session.events.is_empty() {
        return Flag::ALL.map(|_| Check::blind("the session's own transcript is not loaded"));
    }
    let steps = Steps::of(&session.events, session, rules);
    // A turn that the person stopped was not handed back as finished.
    let finished = turns
        .0
        .iter()
        .map(|&(_, turn)| turn)
        .filter(|turn| !turn.interrupted && (!turn.rejected || turn.has_reply()));
    let mut hand_backs: Vec<_> = finished.map(|turn| turn.text.events.end).collect();
    hand_backs.extend(turns.0.is_empty().then_some(session.events.len()));
    let [frustration, interventions] = rules.tone.checks(&session.events);
    let [reads, failures, edits] = tools::checks(&steps, &hand_backs, session, rules.settings);
    [
        frustration,
        interventions,
        reads,
        failures,
        edits,
        responses::cache_spikes(session, rules.settings),
        responses::lookups(&steps, session, rules.settings),
        responses::retractions(&session.events, &rules.retractions),
        Check::default(),
    ]
}

fn thrash(
    session: &Session,
    lacks_worker: bool,
    turns: &Loaded,
    rules: &Rules,
    day: &impl Fn(&Event) -> Option<Day>,
) -> Check {
    if !session.agent.records().workers {
        return Check::blind("this format does not record subagents");
    }
    let mut thrash = Check::default();
    let threads: Vec<_> = session.side_threads.iter().filter(|thread| is_worker(thread)).collect();
    for thread in &threads {
        let began = thread.events.iter().find_map(|event| event.at());
        let turn = turns.last(|turn| turn.at <= began);
        let steps = Steps::of(&thread.events, session, rules);
        for Check { hits, blind } in tools::checks(&steps, &[thread.events.len()], session, rules.settings) {
            thrash.blind = thrash.blind.or(blind);
            thrash.hits.extend(hits.into_iter().map(|hit| Hit {
                turn,
                at: thread.events[hit.event].at(),
                day: day(&thread.events[hit.event]),
                ..hit
            }));
        }
    }
    if session.events.is_empty() && threads.is_empty() || lacks_worker {
        thrash.blind = Some("a subagent's own transcript is not loaded");
    }
    thrash
}

/// Whether a worker ran whose own transcript is not loaded.
fn lacks_worker(session: &Session) -> bool {
    let threads = session.side_threads.iter().filter(|thread| is_worker(thread));
    let whole = threads.clone().filter(|thread| matches!(thread.role, Role::Worker { relayed: false, .. }));
    whole.count() < launches(session).max(threads.count())
}

fn is_worker(thread: &SideThread) -> bool {
    thread.worker_id().is_some() && !thread.events.is_empty()
}

/// How many workers the main thread set going.
fn launches(session: &Session) -> usize {
    let outcomes = LazyCell::new(|| steps::outcomes(&session.events));
    let calls = session.events.iter().filter_map(|event| event.call());
    calls
        .filter(|call| matches!(call.action, Action::Worker { .. }))
        .filter(|call| outcomes.get(&call.id).is_none_or(|outcome| steps::succeeded(outcome)))
        .count()
}

/// A session's turns that have their text, each after its index in the corpus.
struct Loaded<'a>(Vec<(usize, &'a Turn)>);

impl<'a> Loaded<'a> {
    fn of(corpus: &'a Corpus, session: &Session) -> Self {
        Self(
            session.turns.clone().zip(corpus.turns_of(session)).filter(|(_, turn)| turn.has_text()).collect(),
        )
    }

    /// The last that `has_begun`, or else the first.
    fn last(&self, has_begun: impl Fn(&Turn) -> bool) -> Option<usize> {
        let begun = self.0.partition_point(|(_, turn)| has_begun(turn));
        Some(self.0.get(begun.saturating_sub(1))?.0)
    }
}
