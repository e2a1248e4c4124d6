//! Holds a trial's runs against its thresholds.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::Metric::*;
use super::{Arm, CLEAR_CONTROL, Metric, Plan, Rating, Results, Run};
use crate::attribution::Cause;
use crate::stats::round_to;
use crate::text::counted;

const SEED: u64 = 0x7121_a150;
const RESAMPLES: usize = 4_000;
/// Values are rounded before they are compared, so that 105 s against 100 s is 5% and not a hair more.
const DECIMALS: i32 = 9;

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
pub struct Measured {
    pub name: Metric,
    pub value: Option<f64>,
    pub threshold: f64,
    pub status: Status,
    pub ci95: Option<(f64, f64)>,
    /// What the value rests on, or why there is none.
    pub basis: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Fail,
    Unchecked,
    NotApplicable,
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

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unchecked => "unchecked",
            Self::NotApplicable => "not applicable",
        }
    }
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

    fn both(&self, measure: fn(&Run) -> Option<f64>) -> Option<(f64, f64)> {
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

/// A metric's value, before it meets its threshold.
#[derive(Default)]
struct Finding {
    value: Option<f64>,
    ci95: Option<(f64, f64)>,
    /// It holds whatever the value is.
    status: Option<Status>,
    basis: String,
}

fn measure(metric: Metric, tasks: &[&TaskResult], plan: &Plan) -> Measured {
    let Finding { value, ci95, status, basis } = find(metric, tasks, plan);
    let (round, threshold) = (|value| round_to(value, DECIMALS) + 0.0, plan.thresholds.get(&metric));
    let (value, threshold) = (value.map(round), threshold.copied().unwrap_or(metric.usual_threshold()));
    let is_met = |value| if metric.is_floor() { value >= threshold } else { value <= threshold };
    let status = match (status, value) {
        _ if plan.not_applicable.contains(&metric) => Status::NotApplicable,
        (Some(status), _) => status,
        (_, None) => Status::Unchecked,
        (_, Some(value)) if is_met(value) => Status::Pass,
        _ => Status::Fail,
    };
    Measured {
        name: metric,
        value,
        threshold,
        status,
        ci95: ci95.map(|(low, high)| (round(low), round(high))),
        basis,
    }
}

fn find(metric: Metric, tasks: &[&TaskResult], plan: &Plan) -> Finding {
    let all = || tasks.iter().copied();
    // A missing treatment run has already failed, in the final match.
    let clear = || all().filter(|task| task.stratum == CLEAR_CONTROL && task.treatment.is_some());
    let interruptions = || clear().map(|task| task.both(|run| run.interruptions.map(f64::from)));
    let treated = || all().filter_map(|task| task.treatment.as_ref());
    let rated = |rating| treated().map(|run| run.rated(rating)).sum::<usize>();
    let interventions = treated().map(|run| run.ratings.len()).sum();
    let given = |value: Option<f64>| {
        let basis = if value.is_some() { "as recorded" } else { "not recorded" };
        Finding { value, basis: basis.into(), ..Finding::default() }
    };
    match metric {
        ReworkReduction => {
            let rework = all().filter(|task| task.stratum != CLEAR_CONTROL).map(TaskResult::rework);
            match paired(rework, reduction, true) {
                Finding { value: None, status: None, .. } => Finding {
                    status: Some(Status::Fail),
                    basis: "the baseline has no rework, so none can be saved".into(),
                    ..Finding::default()
                },
                finding => finding,
            }
        }
        FinalMatchGain => paired(all().map(TaskResult::final_match), mean_gain, true),
        ClearInterruptionsP50 => paired(interruptions(), |pairs| middle(added(pairs)), false),
        ClearInterruptionsP90 => paired(interruptions(), |pairs| nearest_rank(&added(pairs), 900), false),
        ClearTimeOverhead => {
            let times =
                clear().map(|task| task.both(|run| run.elapsed_seconds).filter(|times| times.0 > 0.0));
            paired(
                times,
                |pairs| middle(sorted(pairs.iter().map(|(before, after)| after / before - 1.0))),
                false,
            )
        }
        HelpfulRate => share(rated(Rating::Helpful), interventions, "rated intervention"),
        UnhelpfulRate => {
            share(rated(Rating::Unhelpful) + rated(Rating::Wrong), interventions, "rated intervention")
        }
        DeniedInferenceRate => {
            let exposing = || treated().filter(|run| run.inferences_exposed > Some(0));
            let sum =
                |count: fn(&Run) -> Option<u32>| exposing().filter_map(count).map(|it| it as usize).sum();
            let finding = share(
                sum(|run| run.inferences_denied),
                sum(|run| run.inferences_exposed),
                "exposed inference",
            );
            match exposing().filter(|run| run.inferences_denied.is_none()).count() {
                0 => finding,
                runs => {
                    let basis = format!("denials are not recorded for {}", counted(runs, "run"));
                    Finding { basis, ..Finding::default() }
                }
            }
        }
        RawPromptsStored => given(plan.raw_prompts_stored),
        ExportDeletePassRate => given(plan.export_delete_pass_rate),
    }
}

type Statistic = fn(&[(f64, f64)]) -> Option<f64>;

/// Each pair is a task's measure in the baseline and the treatment. One that is missing leaves it unchecked.
fn paired(
    pairs: impl Iterator<Item = Option<(f64, f64)>>,
    statistic: Statistic,
    with_interval: bool,
) -> Finding {
    let wanted: Vec<_> = pairs.collect();
    let pairs: Vec<_> = wanted.iter().flatten().copied().collect();
    let tasks = counted(wanted.len(), "task");
    let is_whole = !pairs.is_empty() && pairs.len() == wanted.len();
    Finding {
        value: statistic(&pairs),
        ci95: with_interval.then(|| bootstrap(&pairs, statistic)).flatten(),
        status: (!is_whole).then_some(Status::Unchecked),
        basis: match wanted.len() - pairs.len() {
            0 if pairs.is_empty() => "there is no such task".into(),
            0 => tasks,
            missing => format!("not measured on {missing} of {tasks}"),
        },
    }
}

fn share(hits: usize, of: usize, noun: &str) -> Finding {
    let basis = if of == 0 { format!("no {noun}") } else { format!("{hits} of {}", counted(of, noun)) };
    Finding { value: (of > 0).then(|| hits as f64 / of as f64), basis, ..Finding::default() }
}

/// Resamples whole tasks, so that the two runs of each stay together.
fn bootstrap(pairs: &[(f64, f64)], statistic: Statistic) -> Option<(f64, f64)> {
    // A `usize` would draw other numbers in the page than on the command line.
    let (mut random, count) =
        (Rng::with_seed(SEED), u32::try_from(pairs.len()).ok().filter(|&count| count > 1)?);
    let mut resample = || (0..count).map(|_| pairs[random.u32(..count) as usize]).collect::<Vec<_>>();
    let values = sorted((0..RESAMPLES).filter_map(|_| statistic(&resample())));
    nearest_rank(&values, 25).zip(nearest_rank(&values, 975))
}

fn reduction(pairs: &[(f64, f64)]) -> Option<f64> {
    let (before, after) = pairs.iter().fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
    (before > 0.0).then(|| 1.0 - after / before)
}

fn mean_gain(pairs: &[(f64, f64)]) -> Option<f64> {
    (!pairs.is_empty())
        .then(|| pairs.iter().map(|(before, after)| after - before).sum::<f64>() / pairs.len() as f64)
}

fn added(pairs: &[(f64, f64)]) -> Vec<f64> {
    sorted(pairs.iter().map(|(before, after)| after - before))
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Of an even count, the mean of the middle two.
fn middle(sorted: Vec<f64>) -> Option<f64> {
    Some((sorted.get(sorted.len() / 2)? + sorted[(sorted.len() - 1) / 2]) / 2.0)
}

fn nearest_rank(sorted: &[f64], per_thousand: usize) -> Option<f64> {
    sorted.get((sorted.len() * per_thousand).div_ceil(1000).checked_sub(1)?).copied()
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
