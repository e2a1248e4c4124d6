//! Trains one classifier: once without each fold, to score and calibrate it, and once on every row.

use rustc_hash::FxHashMap;

use super::fit::{Calibration, Sample, fit};
use super::row::Row;
use crate::classify::model::{Features, Head, Scope, row_of};

const PASSES: usize = 12;
/// Weights are rounded to multiples of this. Most become zero, and compress away.
const STEP: f32 = 0.05;
/// The value of the feature that every row has.
const BIAS: f32 = 0.5;
/// Rows beyond an owner's first few teach less, since they repeat that person's habits.
const FEW_ROWS: f32 = 50.0;
const OWNER_DAMPING: f32 = 0.3;
/// What a real row of a small owner costs, beside a model-written one.
const REAL_COST: f32 = 1.5;
/// Imagined rows that favour no class, added to each feature's counts.
const SMOOTHING: f32 = 10.0;

/// What a classifier learns, and how.
pub(super) struct Task {
    pub scope: Scope,
    /// The class of a row, or `None` to leave the row out.
    pub class_of: fn(&Row) -> Option<usize>,
    pub bits: u32,
    /// The inverse of the L2 penalty.
    pub cost: f32,
    /// How far invented examples are kept from the real rows' weights, from 0 to 1.
    pub distrust: f32,
}

pub(super) struct Trained<const K: usize> {
    pub whole: Head<'static, K>,
    /// For each fold, a classifier whose weights never saw it, calibrated on the other folds.
    pub without: Vec<Head<'static, K>>,
}

impl Task {
    pub fn train<const K: usize>(&self, rows: &[(&Row, Features)], folds: &[u32]) -> Trained<K> {
        let rows: Vec<_> =
            rows.iter().filter_map(|(row, features)| Some((*row, features, (self.class_of)(row)?))).collect();
        let fit_without = |fold: Option<u32>| {
            let kept: Vec<_> =
                rows.iter().copied().filter(|(row, ..)| fold.is_none() || row.fold != fold).collect();
            self.fit::<K>(&kept)
        };
        let heads: Vec<_> = folds.iter().map(|&fold| fit_without(Some(fold))).collect();
        let mut held_out = Vec::new();
        for (head, &fold) in heads.iter().zip(folds) {
            let real = rows.iter().filter(|(row, ..)| row.fold == Some(fold) && row.is_real());
            held_out
                .extend(real.map(|(_, features, class)| (fold, head.scores(features, self.scope), *class)));
        }
        let calibrate = |head: Head<'static, K>, without: Option<u32>| {
            let others = held_out.iter().filter(|(fold, ..)| Some(*fold) != without);
            calibrated(
                head,
                Calibration::fit(&others.map(|&(_, scores, class)| (scores, class)).collect::<Vec<_>>()),
            )
        };
        Trained {
            whole: calibrate(fit_without(None), None),
            without: heads.into_iter().zip(folds).map(|(head, &fold)| calibrate(head, Some(fold))).collect(),
        }
    }

    fn fit<const K: usize>(&self, rows: &[(&Row, &Features, usize)]) -> Head<'static, K> {
        let scales = self.feature_scales::<K>(rows);
        // After the table come a second copy of it and a second bias, which only invented examples use. They soak
        // up what is peculiar to those rows and are then thrown away (Daumé, 2007).
        let table = scales.len() as u32;
        let [bias_row, example_row] = [2 * table, 2 * table + 1];
        let sample = |(&(row, features, class), cost): (&(&Row, &Features, usize), f32)| {
            let known = features
                .each(self.scope)
                .map(|(id, value)| (row_of(id, self.bits), value))
                .filter(|&(at, _)| scales[at] > 0.0);
            let mut features: Vec<_> = known.map(|(at, value)| (at as u32, value * scales[at])).collect();
            if row.fold.is_none() {
                let copies: Vec<_> =
                    features.iter().map(|&(at, value)| (table + at, value * self.distrust)).collect();
                features.extend(copies.into_iter().chain([(example_row, 1.0)]));
            }
            features.push((bias_row, BIAS));
            Sample { features, class, cost, offset: [0.0; K] }
        };
        let samples: Vec<_> = rows.iter().zip(self.costs::<K>(rows)).map(sample).collect();
        let weights = fit(&samples, example_row as usize + 1, PASSES);

        let against_last =
            |at: usize| weights[at].map(|weight| weight - weights[at][K - 1]).into_iter().take(K - 1);
        let to_bytes = |(at, scale): (usize, f32)| {
            against_last(at).map(move |weight| (weight * scale / STEP).round() as i8 as u8)
        };
        Head {
            bits: self.bits,
            step: STEP,
            bias: against_last(bias_row as usize).map(|weight| weight * BIAS).collect(),
            weights: scales.into_iter().enumerate().flat_map(to_bytes).collect(),
        }
    }

    /// How much each row counts: more in a rare class, less from a prolific owner.
    fn costs<const K: usize>(&self, rows: &[(&Row, &Features, usize)]) -> Vec<f32> {
        let mut class_sizes = [0.0f32; K];
        let mut owner_sizes = FxHashMap::<_, f32>::default();
        for &(row, _, class) in rows {
            class_sizes[class] += 1.0;
            *owner_sizes.entry(row.owner()).or_default() += 1.0;
        }
        let cost = |&(row, _, class): &(&Row, &Features, usize)| {
            let rarity = rows.len() as f32 / (K as f32 * class_sizes[class]);
            let damped = REAL_COST * (FEW_ROWS / owner_sizes[&row.owner()]).min(1.0).powf(OWNER_DAMPING);
            self.cost * rarity * if row.is_real() { damped } else { 1.0 }
        };
        rows.iter().map(cost).collect()
    }

    /// What each feature's value is multiplied by in training: more if it is rare, and if it tells the classes
    /// apart. Zero if only one row has it.
    fn feature_scales<const K: usize>(&self, rows: &[(&Row, &Features, usize)]) -> Vec<f32> {
        let mut counts = vec![[0.0f32; K]; 1 << self.bits];
        let mut totals = [1.0f32; K];
        for &(_, features, class) in rows {
            for (id, _) in features.each(self.scope) {
                counts[row_of(id, self.bits)][class] += 1.0;
                totals[class] += 1.0;
            }
        }
        let total: f32 = totals.iter().sum();
        let scale = |counts: &[f32; K]| {
            let count: f32 = counts.iter().sum();
            if count < 2.0 {
                return 0.0;
            }
            // Naive Bayes log-count ratios (Wang and Manning, 2012).
            let ratios = (0..K).map(|class| {
                ((counts[class] * total / totals[class] + SMOOTHING) / (count + SMOOTHING)).ln()
            });
            let (low, high) =
                ratios.fold((0.0f32, 0.0f32), |(low, high), ratio| (low.min(ratio), high.max(ratio)));
            let rarity = 1.0 + (rows.len() as f32 / count).ln().max(0.0);
            // The divisor brings a typical scale to 1.
            (1.0 + high - low) * rarity / 8.5
        };
        counts.iter().map(scale).collect()
    }
}

fn calibrated<const K: usize>(mut head: Head<'static, K>, calibration: Calibration<K>) -> Head<'static, K> {
    head.step *= calibration.scale;
    for (bias, shift) in head.bias.iter_mut().zip(calibration.shift) {
        *bias = *bias * calibration.scale + shift - calibration.shift[K - 1];
    }
    head
}
