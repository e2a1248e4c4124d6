//! A trial's results as JSON Lines: the plan, if there is one, and then a line for each run.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::plan::MOST_TASKS;
use super::{Arm, Plan, Run, Task, Trial};
use crate::evaluate::Book;
use crate::export;
use crate::json_rows::{self, Fields};

/// Every run is of one of the plan's tasks, and each task has at most one in each arm.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub plan: Plan,
    pub runs: Vec<Run>,
}

impl Results {
    pub fn of(trial: &Trial, book: &Book) -> Self {
        let mut runs: Vec<_> = book.runs_of(trial.id).map(|stored| stored.run.clone()).collect();
        runs.sort_by(|a, b| (&a.task, a.arm).cmp(&(&b.task, b.arm)));
        Self { plan: trial.plan.clone(), runs }
    }

    /// The error holds words that follow the file's name.
    pub fn read(jsonl: &str) -> Result<Self, String> {
        let mut reader = Reader::default();
        json_rows::read(jsonl, |line, fields| reader.add(line, &fields))?;
        let Reader { mut plan, strata, runs, .. } = reader;
        if strata.is_empty() {
            return Err(" holds no runs".into());
        }
        if plan.tasks.is_empty() {
            plan.tasks.extend(strata.into_iter().map(|(task, stratum)| Task {
                task,
                stratum,
                content: None,
            }));
            plan.sha256 = None;
        }
        Ok(Self { plan, runs: runs.into_values().map(|(_, run)| run).collect() })
    }

    pub fn write(&self) -> String {
        let runs = self.runs.iter().map(|run| {
            let mut line = json!(run);
            let is_given = |value: &Value| !value.is_null() && *value != json!([]) && *value != json!(false);
            line.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| is_given(value)));
            line
        });
        export::json_lines([json!({"plan": self.plan})].into_iter().chain(runs))
    }
}

#[derive(Default)]
struct Reader {
    has_begun: bool,
    plan: Plan,
    /// By task.
    strata: BTreeMap<String, String>,
    /// Of each task, by its lower case.
    spellings: BTreeMap<String, String>,
    /// Each with its line.
    runs: BTreeMap<(String, Arm), (usize, Run)>,
}

impl Reader {
    fn add(&mut self, line: usize, fields: &Fields) -> Result<(), String> {
        let has_begun = std::mem::replace(&mut self.has_begun, true);
        match fields.get("plan", "an object")? {
            Some(_) if has_begun => Err("holds a plan, which only the first line may".into()),
            Some(plan) => {
                self.plan = Plan::read(&Fields(plan)).map_err(|cause| format!("the plan {cause}"))?;
                self.strata =
                    self.plan.tasks.iter().map(|it| (it.task.clone(), it.stratum.clone())).collect();
                Ok(())
            }
            None => self.add_run(line, Run::read(fields)?),
        }
    }

    fn add_run(&mut self, line: usize, run: Run) -> Result<(), String> {
        let (task, arm) = (run.task.clone(), run.arm);
        if !self.plan.tasks.is_empty() && !self.strata.contains_key(&task) {
            return Err(format!("has the task \"{task}\", which is not in the plan"));
        }
        let spelling = self.spellings.entry(task.to_lowercase()).or_insert_with(|| task.clone());
        if self.plan.tasks.is_empty() && *spelling != task {
            return Err(format!("has \"{task}\", which is \"{spelling}\" elsewhere"));
        }
        let stratum = self.strata.entry(task.clone()).or_insert_with(|| run.stratum.clone());
        if *stratum != run.stratum {
            return Err(format!("puts \"{task}\" in {}, though it is in {stratum}", run.stratum));
        }
        if self.strata.len() > MOST_TASKS {
            return Err(format!("is past the {MOST_TASKS} tasks that a trial can hold"));
        }
        match self.runs.insert((task.clone(), arm), (line, run)) {
            Some((first, _)) => {
                Err(format!("repeats the {} run of \"{task}\" from line {first}", arm.name()))
            }
            None => Ok(()),
        }
    }
}
