//! Scores of a classifier against labels, each with its 95% interval.

use serde::{Deserialize, Serialize};

use crate::classify::Reaction;
use crate::stats::{Rate, Z95};

/// Counts by label and then by verdict, both in the order of [`Reaction::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confusion(pub [[usize; 3]; 3]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub confusion: Confusion,
    pub accuracy: Rate,
    pub precision: [Rate; 3],
    pub recall: [Rate; 3],
    pub macro_f1: f64,
    pub macro_f1_interval: (f64, f64),
}

impl FromIterator<(Reaction, Reaction)> for Confusion {
    fn from_iter<I: IntoIterator<Item = (Reaction, Reaction)>>(pairs: I) -> Self {
        let mut counts = [[0; 3]; 3];
        pairs.into_iter().for_each(|(label, verdict)| counts[label as usize][verdict as usize] += 1);
        Self(counts)
    }
}

impl Confusion {
    /// `None` with no rows.
    pub fn scores(self) -> Option<Scores> {
        let accuracy = Some(self.agreement()).filter(|rate| rate.of > 0)?;
        let classes: Vec<_> = (0..3).filter(|&class| self.labelled(class) + self.judged(class) > 0).collect();
        let (macro_f1, (low, high)) = self.estimate(|table| {
            let f1 = |&class: &usize| 2.0 * table[class][class] / (row(table, class) + column(table, class));
            classes.iter().map(f1).sum::<f64>() / classes.len() as f64
        });
        Some(Scores {
            confusion: self,
            accuracy,
            precision: [0, 1, 2].map(|class| Rate { hits: self.0[class][class], of: self.judged(class) }),
            recall: [0, 1, 2].map(|class| Rate { hits: self.0[class][class], of: self.labelled(class) }),
            macro_f1,
            macro_f1_interval: (low.max(0.0), high),
        })
    }

    pub fn agreement(self) -> Rate {
        Rate { hits: (0..3).map(|class| self.0[class][class]).sum(), of: self.0.as_flattened().iter().sum() }
    }

    /// Cohen's kappa, with its interval. It has no value while both sides have only ever given one label.
    pub fn kappa(self) -> Option<(f64, (f64, f64))> {
        let (kappa, (low, high)) = self.estimate(|table| {
            let total: f64 = table.as_flattened().iter().sum();
            let agreed = (0..3).map(|class| table[class][class]).sum::<f64>() / total;
            let by_chance =
                (0..3).map(|class| row(table, class) * column(table, class)).sum::<f64>() / total.powi(2);
            (agreed - by_chance) / (1.0 - by_chance)
        });
        kappa.is_finite().then_some((kappa, (low.max(-1.0), high)))
    }

    /// A statistic that is at most 1, and its interval by the delta method.
    fn estimate(self, statistic: impl Fn(&Table) -> f64) -> (f64, (f64, f64)) {
        const STEP: f64 = 1e-4;
        // A little is added to every cell, or a flawless handful of rows would claim certainty.
        const PRIOR: f64 = 0.25;
        let value = statistic(&self.0.map(|row| row.map(|count| count as f64)));
        let table = self.0.map(|row| row.map(|count| count as f64 + PRIOR));
        let centre = statistic(&table);
        let variance_from = |cell: usize| {
            let mut nudged = table;
            nudged.as_flattened_mut()[cell] += STEP;
            table.as_flattened()[cell] * ((statistic(&nudged) - centre) / STEP).powi(2)
        };
        let spread = Z95 * (0..9).map(variance_from).sum::<f64>().sqrt();
        (value, ((centre - spread).min(value), (centre + spread).max(value).min(1.0)))
    }

    fn labelled(self, class: usize) -> usize {
        self.0[class].iter().sum()
    }

    fn judged(self, class: usize) -> usize {
        self.0.iter().map(|row| row[class]).sum()
    }
}

type Table = [[f64; 3]; 3];

fn row(table: &Table, class: usize) -> f64 {
    table[class].iter().sum()
}

fn column(table: &Table, class: usize) -> f64 {
    table.iter().map(|row| row[class]).sum()
}

/// Two classifiers on the same rows. Only rows that just one of them gets right can tell them apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub wins: usize,
    pub losses: usize,
}

impl Difference {
    /// McNemar's exact test, two-sided.
    pub fn p_value(self) -> f64 {
        let rows = self.wins + self.losses;
        let mut log_chance = -(rows as f64) * std::f64::consts::LN_2;
        let mut tail = 0.0;
        for count in 0..=self.wins.min(self.losses) {
            tail += log_chance.exp();
            log_chance += ((rows - count) as f64 / (count + 1) as f64).ln();
        }
        (2.0 * tail).min(1.0)
    }

    pub fn is_noise(self) -> bool {
        self.p_value() >= 0.05
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::round_to;

    #[test]
    fn scores_match_a_table_worked_by_hand() {
        let scores = Confusion([[4, 1, 6], [0, 3, 4], [1, 0, 20]]).scores().unwrap();
        assert_eq!(scores.accuracy, Rate { hits: 27, of: 39 });
        assert_eq!(
            (scores.precision[0], scores.recall[0]),
            (Rate { hits: 4, of: 5 }, Rate { hits: 4, of: 11 })
        );
        assert_eq!(round_to(scores.macro_f1, 4), round_to((8.0 / 16.0 + 6.0 / 11.0 + 40.0 / 51.0) / 3.0, 4));
        assert_eq!(Confusion::default().scores(), None);
    }

    #[test]
    fn a_flawless_handful_claims_no_certainty() {
        let scores = Confusion([[2, 0, 0], [0, 0, 0], [0, 0, 3]]).scores().unwrap();
        assert_eq!((scores.macro_f1, scores.macro_f1_interval.1), (1.0, 1.0));
        assert!(scores.macro_f1_interval.0 < 0.6);
    }

    #[test]
    fn the_interval_of_macro_f1_covers_the_truth_about_95_times_in_100() {
        let truth = Confusion([[25, 2, 7], [2, 11, 3], [7, 3, 40]]);
        let pairs = Reaction::ALL.into_iter().flat_map(|label| Reaction::ALL.map(|verdict| (label, verdict)));
        let rows: Vec<_> = pairs.flat_map(|(a, b)| vec![(a, b); truth.0[a as usize][b as usize]]).collect();
        let wanted = truth.scores().unwrap().macro_f1;
        let mut random = fastrand::Rng::with_seed(1);
        for size in [30, 100, 400] {
            let covers = |_| {
                let drawn: Confusion = (0..size).map(|_| rows[random.usize(..rows.len())]).collect();
                let (low, high) = drawn.scores().unwrap().macro_f1_interval;
                low <= wanted && wanted <= high
            };
            let coverage = (0..2000).map(covers).collect::<Rate>().value().unwrap();
            assert!((0.92..0.98).contains(&coverage), "{coverage} on {size} rows");
        }
    }

    #[test]
    fn kappa_discounts_agreement_by_chance() {
        let kappa = |table| Confusion(table).kappa().map(|(kappa, _)| round_to(kappa, 4));
        assert_eq!(kappa([[20, 5, 0], [10, 15, 0], [0, 0, 0]]), Some(0.4));
        assert_eq!(kappa([[0, 0, 0], [0, 0, 0], [0, 0, 9]]), None);
    }

    #[test]
    fn a_small_difference_is_noise() {
        assert_eq!(round_to(Difference { wins: 8, losses: 1 }.p_value(), 4), 0.0391);
        assert!(Difference { wins: 2, losses: 0 }.is_noise() && Difference::default().is_noise());
        assert!(!Difference { wins: 900, losses: 1100 }.is_noise());
    }
}
