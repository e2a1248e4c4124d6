//! Every way in which the person changes a trial.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Metric, Plan, RUBRIC, Results, Run, Task, Trial, TrialRun};
use crate::evaluate::Book;
use crate::event::Millis;
use crate::id::Id;
use crate::json_rows::Fields;
use crate::stored::Write;
use crate::text::excerpt;
use crate::workspace::Workspace;

const NAME_CHARS: usize = 120;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Define(Draft),
    Freeze(Id),
    /// Replaces the task's run in that arm. The grade stays if the session does.
    Record(TrialRun),
    /// These three name a trial, and a run by its [`TrialRun::id`].
    Unassign(Id, Id),
    Ungrade(Id, Id),
    /// The points follow [`RUBRIC`].
    Grade {
        trial: Id,
        run: Id,
        points: [u8; 5],
    },
    Privacy {
        trial: Id,
        raw_prompts_stored: Option<f64>,
        export_delete_pass_rate: Option<f64>,
    },
    /// `name` is the file's.
    Import {
        name: String,
        jsonl: String,
    },
    Remove(Id),
}

/// A plan as it is typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// The trial that it edits. If that is frozen, it stays, and this is its next edition.
    pub edits: Option<Id>,
    pub name: String,
    /// See [`Task::list`].
    pub tasks: String,
    /// The name of the file that they came from.
    pub file: Option<String>,
    pub thresholds: BTreeMap<Metric, f64>,
    pub not_applicable: BTreeSet<Metric>,
}

impl Edit {
    /// The error is a sentence, and then nothing has changed.
    pub(crate) fn apply(self, book: &mut Book, now: Millis) -> Result<Vec<Write>, String> {
        let find = |id| book.trials.get(&id).cloned().ok_or("That trial no longer exists.");
        Ok(match self {
            Self::Define(draft) => {
                let trial = draft.into_trial(book, now)?;
                vec![book.put(trial)]
            }
            Self::Freeze(id) => {
                let mut trial = find(id)?;
                (trial.at, trial.plan.sha256) = (now.max(trial.at), Some(trial.plan.digest()));
                vec![book.put(trial)]
            }
            Self::Record(run) => {
                let run = checked(run.run, &find(run.trial)?, book)?;
                vec![book.put(run)]
            }
            Self::Unassign(trial, run) => Vec::from_iter(book.remove::<TrialRun>(&(trial, run))),
            Self::Ungrade(trial, run) => {
                let mut again = book.runs.get(&(trial, run)).filter(|it| it.run.session.is_some()).cloned();
                again.iter_mut().for_each(|again| again.run.final_match = None);
                vec![book.put(again.ok_or("Only a run that has its session can be graded again.")?)]
            }
            Self::Grade { trial, run, points } => {
                let mut graded = book.runs.get(&(trial, run)).ok_or("That run no longer exists.")?.clone();
                if let Some((_, (part, most))) =
                    points.iter().zip(RUBRIC).find(|(given, (_, most))| *given > most)
                {
                    return Err(format!("“{part}” is worth at most {most} points."));
                }
                graded.run.final_match = Some(points.iter().sum::<u8>().into());
                vec![book.put(graded)]
            }
            Self::Privacy { trial, raw_prompts_stored, export_delete_pass_rate } => {
                if raw_prompts_stored.is_some_and(|count| !(0.0..=1e9).contains(&count))
                    || export_delete_pass_rate.is_some_and(|rate| !(0.0..=1.0).contains(&rate))
                {
                    return Err("Give a count of prompts, and a pass rate from 0 to 100%.".into());
                }
                let trial = find(trial)?;
                vec![book.put(Trial {
                    plan: Plan { raw_prompts_stored, export_delete_pass_rate, ..trial.plan },
                    ..trial
                })]
            }
            Self::Import { name, jsonl } => {
                let results =
                    Results::read(&jsonl).map_err(|cause| format!("{name}{cause}. Nothing was imported."))?;
                import(name.trim_end_matches(".jsonl"), results, book, now)
            }
            Self::Remove(id) => {
                let runs: Vec<_> = book.runs_of(id).map(|run| (id, run.id())).collect();
                let mut writes: Vec<_> =
                    runs.iter().filter_map(|slot| book.remove::<TrialRun>(slot)).collect();
                writes.extend(book.remove::<Trial>(&id));
                writes
            }
        })
    }
}

impl Draft {
    pub fn of(trial: Option<&Trial>) -> Self {
        let Plan { tasks, thresholds, not_applicable, .. } =
            trial.map(|it| it.plan.clone()).unwrap_or_default();
        let typed: String = tasks.iter().map(|task| format!("{}, {}\n", task.task, task.stratum)).collect();
        let reads_back = Task::list(&typed).is_ok_and(|read| read == tasks);
        Self {
            edits: trial.map(|trial| trial.id),
            name: trial.map(|trial| trial.name.clone()).unwrap_or_default(),
            tasks: if reads_back { typed } else { crate::export::json_lines(&tasks) },
            file: None,
            thresholds,
            not_applicable,
        }
    }

    fn into_trial(self, book: &Book, now: Millis) -> Result<Trial, String> {
        let Self { edits, name, tasks, file, thresholds, not_applicable } = self;
        let source = file.map(|file| format!(" in {file}")).unwrap_or_default();
        let tasks = Task::list(&tasks).map_err(|cause| format!("Tasks{source}{cause}."))?;
        let (name, plan) =
            (excerpt(&name, NAME_CHARS), Plan { tasks, thresholds, not_applicable, ..Plan::default() });
        if name.is_empty() || plan.tasks.is_empty() {
            return Err("Give the trial a name and at least one task.".into());
        }
        plan.check().map_err(|cause| format!("The plan {cause}."))?;
        Ok(match edits.and_then(|id| book.trials.get(&id)) {
            Some(old) if old.plan.digest() == plan.digest() => Trial { name, ..old.clone() },
            Some(old) if !book.is_fixed(old) => Trial { name, plan, ..old.clone() },
            old => {
                let edition = old.map_or(1, |old| old.edition.saturating_add(1));
                Trial { id: Id::of(plan.digest()).nth(now as u64), name, edition, at: now, plan }
            }
        })
    }
}

impl Book {
    /// It is frozen, or came with results.
    pub fn is_fixed(&self, trial: &Trial) -> bool {
        trial.plan.sha256.is_some() || self.runs_of(trial.id).next().is_some()
    }
}

fn checked(run: Run, trial: &Trial, book: &Book) -> Result<TrialRun, String> {
    if !book.is_fixed(trial) {
        return Err("Freeze the plan before any run is recorded.".into());
    }
    let task =
        trial.plan.tasks.iter().find(|task| task.task == run.task).ok_or("That task is not in the plan.")?;
    // What a file could not hold is not stored either.
    let fields = serde_json::from_value(json!(Run { stratum: task.stratum.clone(), ..run })).map(Fields);
    let run =
        Run::read(&fields.expect("a struct is an object")).map_err(|cause| format!("The run {cause}."))?;
    let mut new = TrialRun { trial: trial.id, run };
    let is_sharing = |other: &&TrialRun| other.run.session.is_some() && other.run.session == new.run.session;
    if let Some(other) = book.runs_of(trial.id).filter(is_sharing).find(|other| other.id() != new.id()) {
        return Err(format!("That session is already the {} of {}.", other.run.arm.name(), other.run.task));
    }
    let is_same_work = |old: &&TrialRun| old.run.session.is_none() || old.run.session == new.run.session;
    new.run.final_match =
        book.runs.get(&(trial.id, new.id())).filter(is_same_work).and_then(|old| old.run.final_match);
    if new.run.session.is_none() && new.run.final_match.is_none() && !new.run.outage {
        return Err("Choose the session, so that the run can be graded.".into());
    }
    Ok(new)
}

fn import(name: &str, results: Results, book: &mut Book, now: Millis) -> Vec<Write> {
    let (id, Results { plan, runs }) = (Id::of(results.write()).nth(now as u64), results);
    let mut writes: Vec<_> = runs.into_iter().map(|run| book.put(TrialRun { trial: id, run })).collect();
    writes.push(book.put(Trial { id, name: excerpt(name, NAME_CHARS), edition: 1, at: now, plan }));
    writes
}

impl Workspace {
    /// Gives the sample a finished trial.
    pub fn invent_trial(&mut self) {
        let mut results =
            Results::read(include_str!("../../../data/sample-trial.jsonl")).expect("it is valid");
        results.plan.sha256 = Some(results.plan.digest());
        let now = self.now.as_millisecond();
        self.change_book(|book| import("Ask before building (invented)", results, book, now));
    }
}
