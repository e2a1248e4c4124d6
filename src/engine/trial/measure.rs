//! One metric over some tasks: its value, its interval, and whether it meets its threshold.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::Metric::*;
use super::{CLEAR_CONTROL, Metric, Plan, Rating, Run, TaskResult};
use crate::stats::round_to;
use crate::text::counted;

const SEED: u64 = 0x7121_a150;
const RESAMPLES: usize = 4_000;
/// Values are rounded before they are compared, so that 105 s against 100 s is 5% and not a hair more.
const DECIMALS: i32 = 9;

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

/// A metric's value, before it meets its threshold.
#[derive(Default)]
struct Finding {
    value: Option<f64>,
    ci95: Option<(f64, f64)>,
    /// It holds whatever the value is.
    status: Option<Status>,
    basis: String,
}

pub(super) fn measure(metric: Metric, tasks: &[&TaskResult], plan: &Plan) -> Measured {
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
    let clear = || all().filter(|task| task.stratum == CLEAR_CONTROL);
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
