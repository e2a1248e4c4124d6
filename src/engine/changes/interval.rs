//! A 95% interval for a rate, and for the difference of two, when turns come in sessions.
//!
//! Turns of one session go well or badly together, so whole sessions are resampled. With few sessions, or one
//! that dwarfs the rest, resampling understates the spread. The variance is therefore widened by the effective
//! number of sessions, never falls below the jackknife's or that of independent turns, and is
//! scaled by Student's t.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::stats::{Rate, Z95, effective_size};

/// With fewer on a side, no interval is given.
pub const MIN_SESSIONS: usize = 5;
const SEED: u64 = 0x00de_b21e;
/// Many sessions get fewer resamples, so that about this many are drawn in all.
const DRAWS: usize = 400_000;
const RESAMPLES: (usize, usize) = (400, 2_000);
/// The normal quantile of 80% power.
const Z_POWER: f64 = 0.841_621_233_572_914;

/// A rate over sessions, and how far it would move with other sessions like them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub rate: Rate,
    pub variance: f64,
    degrees_of_freedom: f64,
}

/// The second rate less the first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// `None` with too few sessions. Their order does not matter.
    pub fn of(sessions: &[Rate]) -> Option<Self> {
        let mut sessions: Vec<_> = sessions.iter().copied().filter(|session| session.of > 0).collect();
        if sessions.len() < MIN_SESSIONS {
            return None;
        }
        sessions.sort_unstable_by_key(|session| (session.of, session.hits));
        let rate: Rate = sessions.iter().copied().sum();
        let effective = effective_size(sessions.iter().map(|session| session.of as f64)).max(2.0);
        let resampled = resampled_variance(&sessions) * effective / (effective - 1.0);
        Some(Self {
            rate,
            variance: resampled.max(jackknife_variance(&sessions, rate)).max(rate.variance()),
            degrees_of_freedom: effective - 1.0,
        })
    }

    pub fn value(self) -> f64 {
        self.rate.value().unwrap_or_default()
    }

    pub fn interval(self) -> (f64, f64) {
        let margin = t95(self.degrees_of_freedom) * self.variance.sqrt();
        ((self.value() - margin).max(0.0), (self.value() + margin).min(1.0))
    }

    /// Taking this as the baseline, how many turns like its own would show a halving four times in five.
    /// If the baseline is too small for that, it is as many as are still worth waiting for.
    pub fn turns_to_see_halving(self) -> usize {
        let allowed = (self.value() / 2.0 / (Z95 + Z_POWER)).powi(2);
        let of_one_turn = self.variance * self.rate.of as f64;
        (of_one_turn / (allowed - self.variance).max(self.variance / 2.0)).round() as usize
    }
}

impl Difference {
    pub fn between(first: Estimate, second: Estimate) -> Self {
        let variance = first.variance + second.variance;
        // Welch and Satterthwaite's degrees of freedom.
        let part = |side: Estimate| side.variance.powi(2) / side.degrees_of_freedom;
        let margin = t95(variance.powi(2) / (part(first) + part(second))) * variance.sqrt();
        let value = second.value() - first.value();
        Self { value, low: (value - margin).max(-1.0), high: (value + margin).min(1.0) }
    }

    pub fn is_clear(self) -> bool {
        self.high < 0.0 || self.low > 0.0
    }
}

fn resampled_variance(sessions: &[Rate]) -> f64 {
    // A `usize` would draw other numbers in the page than on the command line.
    let (mut random, count) = (Rng::with_seed(SEED), sessions.len() as u32);
    let resamples = (DRAWS / sessions.len()).clamp(RESAMPLES.0, RESAMPLES.1);
    let mut resample = || (0..count).map(|_| sessions[random.u32(..count) as usize]).sum::<Rate>();
    let rates: Vec<f64> = (0..resamples).filter_map(|_| resample().value()).collect();
    let mean = rates.iter().sum::<f64>() / resamples as f64;
    rates.iter().map(|rate| (rate - mean).powi(2)).sum::<f64>() / (resamples - 1) as f64
}

/// From leaving out each session in turn, which shows the full pull of a long and unusual one.
fn jackknife_variance(sessions: &[Rate], all: Rate) -> f64 {
    let without = |one: &Rate| Rate { hits: all.hits - one.hits, of: all.of - one.of }.value();
    let moves = sessions.iter().filter_map(|one| Some(without(one)? - all.value()?));
    moves.map(|moved| moved * moved).sum::<f64>() * (1.0 - 1.0 / sessions.len() as f64)
}

/// The 97.5% quantile of Student's t: a table where the Cornish-Fisher series is poor, and then the series.
fn t95(degrees: f64) -> f64 {
    const TABLE: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
    if let Some(&tabled) = TABLE.get((degrees as usize).saturating_sub(1)) {
        return tabled;
    }
    let z = |power| Z95.powi(power);
    Z95 + (z(3) + z(1)) / (4.0 * degrees)
        + (5.0 * z(5) + 16.0 * z(3) + 3.0 * z(1)) / (96.0 * degrees.powi(2))
        + (3.0 * z(7) + 19.0 * z(5) + 17.0 * z(3) - 15.0 * z(1)) / (384.0 * degrees.powi(3))
        + (79.0 * z(9) + 776.0 * z(7) + 1482.0 * z(5) - 1920.0 * z(3) - 945.0 * z(1))
            / (92_160.0 * degrees.powi(4))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sessions(counts: &[(usize, usize)]) -> Vec<Rate> {
        counts.iter().map(|&(hits, of)| Rate { hits, of }).collect()
    }

    #[track_caller]
    fn assert_near(value: f64, expected: f64, tolerance: f64) {
        assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
    }

    #[test]
    fn quantiles_match_the_printed_table() {
        for (degrees, printed) in [(1.0, 12.706), (4.0, 2.776), (5.0, 2.571), (10.0, 2.228), (120.0, 1.980)] {
            assert_near(t95(degrees), printed, 0.002);
        }
    }

    #[test]
    fn with_equal_sessions_it_is_welchs_test_on_their_rates() {
        // Rates of 0.1 to 0.9 have a sample variance of 0.1, and rates of 0 to 0.8 too.
        // So the difference is -0.1, with a margin of t(8) * sqrt(0.1 / 5 + 0.1 / 5) = 2.306 * 0.2.
        let before = Estimate::of(&sessions(&[(1, 10), (3, 10), (5, 10), (7, 10), (9, 10)])).unwrap();
        let after = Estimate::of(&sessions(&[(0, 10), (2, 10), (4, 10), (6, 10), (8, 10)])).unwrap();
        let difference = Difference::between(before, after);
        assert_near(difference.value, -0.1, 1e-12);
        assert_near(difference.high, -0.1 + 0.4612, 0.015);
        assert_near(difference.low, -0.1 - 0.4612, 0.015);
    }

    #[test]
    fn resampling_agrees_with_listing_every_possible_resample() {
        let unequal = sessions(&[(0, 3), (9, 12), (2, 20), (4, 5), (1, 8)]);
        let rate =
            |n: usize| (0..5).map(|place| unequal[n / 5_usize.pow(place) % 5]).sum::<Rate>().value().unwrap();
        let moment = |power| (0..3125).map(|n| rate(n).powi(power)).sum::<f64>() / 3125.0;
        assert_near(resampled_variance(&unequal) / (moment(2) - moment(1).powi(2)), 1.0, 0.07);
    }

    #[test]
    fn one_long_and_unusual_session_widens_the_interval_by_its_whole_pull() {
        // The rate is 0.6. It is 0 without the long session, and 2/3 without any other.
        let skewed = sessions(&[(60, 60), (0, 10), (0, 10), (0, 10), (0, 10)]);
        assert_near(Estimate::of(&skewed).unwrap().variance, 0.8 * (0.36 + 4.0 / 225.0), 1e-12);
    }

    #[test]
    fn identical_sessions_are_no_more_certain_than_independent_turns() {
        // 1/52 * 51/52 / 52.
        assert_near(Estimate::of(&sessions(&[(0, 10); 5])).unwrap().variance, 0.000_362_710, 1e-9);
        assert_eq!(Estimate::of(&sessions(&[(3, 100); 4])), None);
    }

    #[test]
    fn the_turns_needed_follow_the_textbook_formula() {
        // A baseline of 400 in 1,000 has a variance of 0.0002396, and 0.2 may have (0.2 / 2.8016)^2 = 0.0050963.
        // 0.2396 / (0.0050963 - 0.0002396) = 49.3.
        assert_eq!(Estimate::of(&sessions(&[(4, 10); 100])).unwrap().turns_to_see_halving(), 49);
    }
}
