//! Holds a trial's runs against its thresholds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Metric::*;
use super::measure::measure;
use super::{Arm, CLEAR_CONTROL, Measured, Metric, Plan, Results, Run, Status};
use crate::attribution::Cause;
use crate::text::counted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Every threshold that applies is met, over all tasks.
    pub pass: bool,
    /// `None` if the plan was never frozen.
    pub sha256: Option<String>,
    pub metrics: Vec<Measured>,
    pub strata: Vec<Stratum>,
    pub tasks: Vec<TaskResult>,
    /// The tasks on which an outage hit both arms.
    pub exclusions: Vec<String>,
    pub disagreements: Vec<(String, [Cause; 2])>,
    /// The reasons to stop that hold.
    pub exit_rules: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stratum {
    pub stratum: String,
    pub tasks: usize,
    pub metrics: Vec<Measured>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskResult {
    pub task: String,
    pub stratum: String,
    /// A run that an outage hit is missing.
    pub baseline: Option<Run>,
    pub treatment: Option<Run>,
}

impl Verdict {
    pub fn of(Results { plan, runs }: &Results) -> Self {
        let by_task: BTreeMap<_, _> = runs.iter().map(|run| ((&run.task, run.arm), run)).collect();
        let (mut tasks, mut exclusions) = (Vec::new(), Vec::new());
        for task in plan.tasks.iter().collect::<BTreeSet<_>>() {
            let arms = Arm::BOTH.map(|arm| by_task.get(&(&task.task, arm)).copied());
            if arms.iter().all(|run| run.is_some_and(|run| run.outage)) {
                exclusions.push(task.task.clone());
                continue;
            }
            let [baseline, treatment] = arms.map(|run| run.filter(|run| !run.outage).cloned());
            tasks.push(TaskResult {
                task: task.task.clone(),
                stratum: task.stratum.clone(),
                baseline,
                treatment,
            });
        }
        let all: Vec<_> = tasks.iter().collect();
        let metrics = Metric::ALL.map(|metric| measure(metric, &all, plan)).to_vec();
        let names: BTreeSet<_> = tasks.iter().map(|task| &task.stratum).collect();
        let pairs =
            |run: &Run| run.disagreements.iter().map(|&pair| (run.task.clone(), pair)).collect::<Vec<_>>();
        let disagreements: Vec<_> = by_task.values().copied().flat_map(pairs).collect();
        Self {
            pass: metrics.iter().all(|metric| matches!(metric.status, Status::Pass | Status::NotApplicable)),
            sha256: plan.sha256.clone(),
            strata: names.into_iter().map(|name| stratum(name, &tasks, plan)).collect(),
            exit_rules: exit_rules(&metrics, &disagreements),
            metrics,
            tasks,
            exclusions,
            disagreements,
        }
    }

    pub fn sentence(&self) -> String {
        let with = |status| self.metrics.iter().filter(|metric| metric.status == status).count();
        let applying = counted(self.metrics.len() - with(Status::NotApplicable), "threshold");
        match (with(Status::Fail), with(Status::Unchecked)) {
            (0, 0) => format!("The trial passes: {} of {applying} met.", with(Status::Pass)),
            (failed, 0) => format!("The trial does not pass: it misses {failed} of {applying}."),
            (0, unchecked) => format!("The trial does not pass yet: {unchecked} of {applying} unchecked."),
            (failed, unchecked) => {
                format!(
                    "The trial does not pass: it misses {failed} of {applying}, with {unchecked} unchecked."
                )
            }
        }
    }
}

impl TaskResult {
    /// In the baseline and in the treatment. A missing treatment run saves nothing.
    pub fn rework(&self) -> Option<(f64, f64)> {
        let baseline = self.baseline.as_ref()?.rework_minutes?;
        Some((baseline, self.treatment.as_ref().map_or(Some(baseline), |run| run.rework_minutes)?))
    }

    /// A missing treatment run scores nothing.
    pub fn final_match(&self) -> Option<(f64, f64)> {
        self.baseline
            .as_ref()?
            .final_match
            .zip(self.treatment.as_ref().map_or(Some(0.0), |run| run.final_match))
    }

    pub(super) fn both(&self, measure: fn(&Run) -> Option<f64>) -> Option<(f64, f64)> {
        measure(self.baseline.as_ref()?).zip(measure(self.treatment.as_ref()?))
    }
}

fn stratum(name: &str, tasks: &[TaskResult], plan: &Plan) -> Stratum {
    let own: Vec<_> = tasks.iter().filter(|task| task.stratum == name).collect();
    let bears_on_it = |metric: &Metric| match metric {
        ReworkReduction => name != CLEAR_CONTROL,
        ClearInterruptionsP50 | ClearInterruptionsP90 | ClearTimeOverhead => name == CLEAR_CONTROL,
        RawPromptsStored | ExportDeletePassRate => false,
        _ => true,
    };
    let metrics = Metric::ALL.into_iter().filter(bears_on_it).map(|metric| measure(metric, &own, plan));
    Stratum { stratum: name.to_owned(), tasks: own.len(), metrics: metrics.collect() }
}

fn exit_rules(metrics: &[Measured], disagreements: &[(String, [Cause; 2])]) -> Vec<String> {
    let (rework, interruptions) =
        (&metrics[ReworkReduction as usize], &metrics[ClearInterruptionsP50 as usize]);
    let is_confused = |(_, pair): &(_, [Cause; 2])| {
        pair.contains(&Cause::ExecutionError) && pair.contains(&Cause::IntentChange)
    };
    let rules = [
        (
            rework.status == Status::Fail,
            format!("Rework fell by less than {}.", ReworkReduction.write(rework.threshold)),
        ),
        (
            interruptions.status == Status::Fail && interruptions.value > Some(1.0),
            "The typical clear task gained more than one interruption.".into(),
        ),
        (
            disagreements.iter().any(is_confused),
            "The reviewers could not tell an error of execution from a change of mind.".into(),
        ),
    ];
    rules.into_iter().filter_map(|(holds, rule)| holds.then_some(rule)).collect()
}
