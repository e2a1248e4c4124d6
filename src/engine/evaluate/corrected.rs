//! The pushback rate, corrected for the detector's errors: its own rate, plus its mean error on a random sample.
//!
//! The estimate is unbiased whatever the detector does. A better detector only narrows the interval.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::book::Book;
use super::label::LabelSet;
use crate::classify::{Judge, Reaction};
use crate::corpus::Turn;
use crate::id::Id;
use crate::stats::{Rate, Z95, effective_size};

/// With fewer labels the interval is too wide to say anything.
pub const FEWEST_LABELS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corrected {
    pub rate: f64,
    pub interval: (f64, f64),
    /// The rate as the page shows it elsewhere.
    pub uncorrected: Rate,
    /// The sample's labelled turns.
    pub sample: Vec<Id>,
    pub set: LabelSet,
}

impl Corrected {
    /// By the newest sample that has enough labels among `turns`.
    pub fn of(turns: &[&Turn], book: &Book) -> Option<Self> {
        let samples: BTreeSet<_> = book.labels.values().filter_map(|label| label.set.drawn_at()).collect();
        samples.into_iter().rev().find_map(|drawn_at| Self::by_sample(turns, book, drawn_at))
    }

    fn by_sample(turns: &[&Turn], book: &Book, drawn_at: i64) -> Option<Self> {
        let set = LabelSet::Test(drawn_at);
        // Turns that the draw left out are known, and the sample speaks for the rest.
        let (mut known, mut detected, mut certain) = (Rate::default(), Rate::default(), Rate::default());
        let (mut errors, mut sample) = (Vec::new(), Vec::new());
        for turn in turns {
            let Some(pushback) = turn.pushback() else { continue };
            let label = book.labels.get(&turn.id);
            let verdict = turn.detected().filter(|verdict| verdict.judge != Judge::NoWords);
            if label.is_some() || verdict.is_none() || pushed_back_anyway(turn) {
                certain.add(pushback);
            }
            match verdict.filter(|_| label.is_none_or(|label| label.set == set || label.at >= drawn_at)) {
                None => known.add(pushback),
                Some(verdict) => {
                    let flagged = pushed_back_anyway(turn) || verdict.reaction == Reaction::Correction;
                    detected.add(flagged);
                    if let Some(weight) =
                        label.filter(|label| label.set == set).and_then(|label| label.weight)
                    {
                        errors.push((f64::from(pushback) - f64::from(flagged), weight));
                        sample.push(turn.id);
                    }
                }
            }
        }
        if errors.len() < FEWEST_LABELS {
            return None;
        }
        let all = known.of + detected.of;
        let (fewest, most) = (certain.hits as f64, (certain.hits + all - certain.of) as f64);
        let with_error = |error: f64| {
            ((known.hits + detected.hits) as f64 + error * detected.of as f64).clamp(fewest, most)
                / all as f64
        };
        let (error, (low, high)) = mean_error(&errors);
        Some(Self {
            rate: with_error(error),
            interval: (with_error(low), with_error(high)),
            uncorrected: turns.iter().filter_map(|turn| turn.pushback()).collect(),
            sample,
            set,
        })
    }
}

/// Whether the turn is a pushback whatever the next prompt says.
fn pushed_back_anyway(turn: &Turn) -> bool {
    let mut steers = turn.steer_verdicts();
    turn.rejected || turn.interrupted || steers.any(|verdict| verdict.reaction == Reaction::Correction)
}

/// The weighted mean of errors that are -1, 0 or 1, and its 95% interval.
///
/// This is Bonett and Price's interval for paired proportions, which adds one error of each sign, at the
/// sample size that the weights leave (Kish's). Where the errors fell on heavy rows, it is widened to match.
fn mean_error(errors: &[(f64, f64)]) -> (f64, (f64, f64)) {
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        errors.iter().map(|&(error, weight)| term(error, weight)).sum::<f64>()
    };
    let total = sum(&|_, weight| weight);
    let mean = sum(&|error, weight| error * weight) / total;
    let size = effective_size(errors.iter().map(|&(_, weight)| weight));
    let wrong = (size * sum(&|error, weight| error.abs() * weight) / total + 2.0) / (size + 2.0);
    let centre = mean * size / (size + 2.0);
    let observed = sum(&|error, weight| ((error - mean) * weight / total).powi(2));
    let spread = Z95 * ((wrong - centre * centre) / (size + 2.0)).max(observed).sqrt();
    (mean, (centre - spread, centre + spread))
}

#[cfg(test)]
mod tests {
    use super::super::sample::from_sessions;
    use super::*;

    /// How often the interval holds the true mean error, and the estimate's bias with and without weights.
    /// Sessions have skewed lengths, and the detector misses far more in the long ones.
    fn simulate(sessions: u64, labelled: usize, miss_rate: f64) -> (f64, f64, f64) {
        const RUNS: u32 = 600;
        let mut random = fastrand::Rng::with_seed(sessions);
        let mut errors = Vec::new();
        let mut ids = Vec::new();
        for _ in 0..sessions {
            let length = (2.0 + 6.0 * random.f64().max(0.004).powf(-0.7) - 6.0) as usize;
            let misses = miss_rate * if length > 20 { 2.0 } else { 0.3 } * (0.5 + random.f64());
            ids.push((errors.len()..errors.len() + length).map(|index| Id(index as u64)).collect::<Vec<_>>());
            let mut error = |_| f64::from(random.f64() < misses) - f64::from(random.f64() < miss_rate / 3.0);
            errors.extend((0..length).map(&mut error));
        }
        let truth = errors.iter().sum::<f64>() / errors.len() as f64;
        let (mut covered, mut bias, mut unweighted_bias) = (0.0, 0.0, 0.0);
        for seed in 0..RUNS {
            let drawn = from_sessions(ids.clone(), 100, seed).into_iter().take(labelled);
            let sample: Vec<_> = drawn.map(|(id, weight)| (errors[id.0 as usize], weight)).collect();
            let (mean, (low, high)) = mean_error(&sample);
            covered += f64::from(low <= truth && truth <= high);
            bias += mean - truth;
            unweighted_bias += sample.iter().map(|(error, _)| error).sum::<f64>() / labelled as f64 - truth;
        }
        let runs = f64::from(RUNS);
        (covered / runs, bias / runs, unweighted_bias / runs)
    }

    #[test]
    fn the_interval_covers_the_truth_about_95_times_in_100() {
        for sessions in [15, 110, 400] {
            for (labelled, miss_rate) in [(FEWEST_LABELS, 0.12), (100, 0.12), (100, 0.02)] {
                let (coverage, ..) = simulate(sessions, labelled, miss_rate);
                println!("{sessions} sessions, {labelled} labels, misses {miss_rate}: {coverage:.3}");
                assert!(coverage >= 0.92, "{coverage} with {sessions} sessions and {labelled} labels");
            }
        }
    }

    #[test]
    fn the_weights_remove_the_bias_of_taking_one_turn_a_session() {
        let (_, bias, unweighted_bias) = simulate(110, 100, 0.12);
        assert!(bias.abs() < 0.01 && unweighted_bias.abs() > 0.04, "{bias} and {unweighted_bias}");
    }
}
