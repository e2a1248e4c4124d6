//! Frozen trials: the plan, the runs to record and to grade, and the verdict.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Query;
use super::session::{full_name, shown};
use crate::attribution::Summary;
use crate::corpus::{Corpus, Session, Turn};
use crate::evaluate::Book;
use crate::event::{Action, Millis};
use crate::export;
use crate::id::Id;
use crate::stats::{Rate, round_to};
use crate::trial::{self, Arm, Draft, Results, Run, Task, Trial, TrialRun, Verdict};
use crate::workspace::Workspace;

const SESSIONS_OFFERED: usize = 300;

/// The trial with this id, or else the newest.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetTrial(pub Option<Id>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trials {
    /// Each one's id and title, newest first.
    pub all: Vec<(Id, String)>,
    pub shown: Option<TrialView>,
    pub blank: Draft,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialView {
    pub trial: Trial,
    pub is_fixed: bool,
    pub draft: Draft,
    pub tasks: Vec<Assignment>,
    pub ungraded: usize,
    /// `None` before the first run, and while it would give away the arm of a run that waits for its grade.
    pub verdict: Option<(String, Verdict)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub task: Task,
    pub first: Arm,
    /// In the order of [`Arm::BOTH`], and without their grades.
    pub runs: [Option<Run>; 2],
    /// The sessions began in the other order.
    pub is_out_of_order: bool,
}

/// What a grader sees: nothing of the arm, the date, the model or the session's name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlindRun {
    pub id: Id,
    pub task: String,
    pub prompt: String,
    pub result: String,
    pub files: Vec<String>,
}

fn title(trial: &Trial) -> String {
    if trial.edition > 1 { format!("{}, version {}", trial.name, trial.edition) } else { trial.name.clone() }
}

impl Query for GetTrial {
    type Answer = Trials;

    fn answer(self, workspace: &mut Workspace) -> Trials {
        let mut all: Vec<_> = workspace.book().trials.values().collect();
        all.sort_by_key(|trial| Reverse((trial.at, trial.edition)));
        let shown = all.iter().find(|trial| Some(trial.id) == self.0).or(all.first());
        Trials {
            all: all.iter().map(|trial| (trial.id, title(trial))).collect(),
            shown: shown.map(|trial| view(trial, workspace)),
            blank: Draft::of(None),
        }
    }
}

fn view(trial: &Trial, workspace: &Workspace) -> TrialView {
    let (corpus, book) = (workspace.corpus(), workspace.book());
    let began = |run: &Option<Run>| corpus.turns_of(corpus.session(run.as_ref()?.session?)?).first()?.at;
    let assignment = |(task, first): (&Task, Arm)| {
        let runs = Arm::BOTH.map(|arm| {
            let stored = book.runs.get(&(trial.id, TrialRun::id_of(trial.id, &task.task, arm)))?;
            Some(Run { final_match: None, ..stored.run.clone() })
        });
        let times = began(&runs[0]).zip(began(&runs[1]));
        let is_out_of_order = times.is_some_and(|(one, other)| (one < other) != (first == Arm::Baseline));
        Assignment { task: task.clone(), first, runs, is_out_of_order }
    };
    let ungraded = ungraded(trial.id, book);
    let results = results(trial, workspace);
    let verdict = (ungraded.is_empty() && !results.runs.is_empty()).then(|| Verdict::of(&results));
    TrialView {
        trial: trial.clone(),
        is_fixed: book.is_fixed(trial),
        draft: Draft::of(Some(trial)),
        tasks: trial.plan.tasks.iter().zip(trial.plan.first_arms()).map(assignment).collect(),
        ungraded: ungraded.len(),
        verdict: verdict.map(|verdict| (verdict.sentence(), verdict)),
    }
}

/// In the order of their hashes, which is a shuffle.
fn ungraded(trial: Id, book: &Book) -> Vec<&TrialRun> {
    let is_ungraded = |run: &Run| run.final_match.is_none() && !run.outage && run.session.is_some();
    book.runs_of(trial).filter(|stored| is_ungraded(&stored.run)).collect()
}

/// The next run to grade, after passing over some.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetBlindRun {
    pub trial: Id,
    pub skipped: usize,
}

impl Query for GetBlindRun {
    type Answer = Option<BlindRun>;

    fn answer(self, workspace: &mut Workspace) -> Option<BlindRun> {
        let waiting = ungraded(self.trial, workspace.book());
        Some(blind(waiting[self.skipped.checked_rem(waiting.len())?], workspace.corpus()))
    }
}

/// With the disagreements that the reviews of its sessions hold today.
fn results(trial: &Trial, workspace: &Workspace) -> Results {
    let (corpus, book) = (workspace.corpus(), workspace.book());
    let mut results = Results::of(trial, book);
    for run in results.runs.iter_mut().filter(|run| run.disagreements.is_empty()) {
        let turns = run.session.and_then(|key| corpus.session(key)).map_or(&[][..], |it| corpus.turns_of(it));
        for own in turns.iter().filter_map(|turn| book.attributions.get(&turn.id)) {
            let pairs = book
                .reviews_of(own.id)
                .map(|it| [it.settled_from.unwrap_or(own.primary), it.attribution.primary]);
            run.disagreements.extend(pairs.filter(|[mine, theirs]| mine != theirs));
        }
    }
    results
}

fn blind(stored: &TrialRun, corpus: &Corpus) -> BlindRun {
    let session = stored.run.session.and_then(|key| corpus.session(key));
    let turns = session.map_or(&[][..], |session| corpus.turns_of(session));
    let edits =
        session.into_iter().flat_map(Session::all_events).filter_map(|event| match &event.call()?.action {
            Action::Edit { paths } => Some(paths),
            _ => None,
        });
    // The folder's name could give the arm away.
    let hide = |text: &str| match session.filter(|session| session.cwd.len() > 1) {
        Some(session) => text.replace(&session.cwd, "."),
        None => text.to_owned(),
    };
    BlindRun {
        id: stored.id(),
        task: stored.run.task.clone(),
        prompt: turns.first().map(|turn| shown(&hide(&corpus.prompt_as_shown(turn)))).unwrap_or_default(),
        result: turns
            .iter()
            .rfind(|it| it.has_reply())
            .map(|it| shown(&hide(&corpus.reply(it))))
            .unwrap_or_default(),
        files: edits.flatten().map(|path| hide(path)).collect::<BTreeSet<_>>().into_iter().collect(),
    }
}

/// The newest sessions, each with what its transcript and its attributions say of it as a run.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListCandidates;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub name: String,
    pub at: Option<Millis>,
    /// Rework is left open until every correction has an agreed cause.
    pub run: Run,
    pub attributed: Rate,
}

impl Query for ListCandidates {
    type Answer = Vec<Candidate>;

    fn answer(self, workspace: &mut Workspace) -> Vec<Candidate> {
        let corpus = workspace.corpus();
        let began = |session: &Session| corpus.turns_of(session).first().and_then(|turn| turn.at);
        let mut sessions: Vec<_> =
            corpus.sessions.iter().filter(|session| !session.turns.is_empty()).collect();
        sessions.sort_by_key(|session| Reverse(began(session)));
        let candidate = |session: &Session| {
            let turns = corpus.turns_of(session);
            let causes = Summary::of(turns, workspace.book());
            let is_settled = causes.attributed.hits == causes.attributed.of && causes.disputed.is_empty();
            let calls = session.events.iter().filter_map(|event| event.call());
            let questions = calls.filter(|call| matches!(call.action, Action::Question { .. })).count();
            let waits = turns.iter().filter(|turn| turn.asks && turn.reaction.is_some()).count();
            let minutes = turns.iter().map(|turn| turn.minutes).sum::<Option<f64>>();
            let run = Run {
                session: Some(session.key),
                rework_minutes: is_settled.then(|| round_to(causes.rework_minutes, 1)),
                rework_units: is_settled.then_some(causes.rework_units),
                interruptions: turns.iter().all(Turn::has_text).then_some((questions + waits) as u32),
                elapsed_seconds: minutes.map(|minutes| (minutes * 60.0).round()),
                ..Run::default()
            };
            Candidate {
                name: full_name(corpus, session),
                at: session.agent.true_time(began(session)),
                run,
                attributed: causes.attributed,
            }
        };
        sessions.into_iter().take(SESSIONS_OFFERED).map(candidate).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TrialFile {
    Results,
    Markdown,
    Json,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportTrial(pub Id, pub TrialFile);

impl Query for ExportTrial {
    type Answer = String;

    fn answer(self, workspace: &mut Workspace) -> String {
        let Some(trial) = workspace.book().trials.get(&self.0) else { return String::new() };
        let results = results(trial, workspace);
        match self.1 {
            TrialFile::Results => results.write(),
            TrialFile::Markdown => trial::markdown(&title(trial), &Verdict::of(&results)),
            TrialFile::Json => export::json(&Verdict::of(&results)),
        }
    }
}
