//! Trains one classifier: once without each fold, to score and calibrate it, and once on every row.

use super::fit::{Calibration, Sample, fit};
use super::row::Row;
use crate::classify::model::{Features, Head, Scope, row_of};

/// What a classifier learns, and how.
pub(super) struct Task {
    pub scope: Scope,
    /// The class of a row, or `None` to leave the row out.
    pub class_of: fn(&Row) -> Option<usize>,
    pub bits: u32,
    /// The inverse of the L2 penalty.
    pub cost: f32,
    /// A model-written row's cost, as a share of a real one's.
    pub written_share: f32,
    /// How far rare classes are weighted up, from 0 (not at all) to 1 (until all weigh the same).
    pub balance: f32,
    /// How far features that tell the classes apart are freed from the penalty.
    pub contrast: f32,
    /// Weights are rounded to multiples of this. Most become zero, and compress away.
    pub step: f32,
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
        let bias_row = scales.len();
        let mut class_sizes = [0.0f32; K];
        rows.iter().for_each(|&(.., class)| class_sizes[class] += 1.0);
        let sample = |&(row, features, class): &(&Row, &Features, usize)| {
            let scaled = features.each(self.scope).filter_map(|(id, value)| {
                let row = row_of(id, self.bits);
                (scales[row] > 0.0).then(|| (row as u32, value * scales[row]))
            });
            let rarity = (rows.len() as f32 / (K as f32 * class_sizes[class])).powf(self.balance);
            let cost = self.cost * rarity * if row.rewrites.is_some() { self.written_share } else { 1.0 };
            Sample {
                features: scaled.chain([(bias_row as u32, 0.5)]).collect(),
                class,
                cost,
                offset: [0.0; K],
            }
        };
        let samples: Vec<_> = rows.iter().map(sample).collect();
        let weights = fit(&samples, bias_row + 1, 12);
        let against_last =
            |row: usize| weights[row].map(|weight| weight - weights[row][K - 1]).into_iter().take(K - 1);
        let bytes = scales.iter().enumerate().flat_map(|(row, scale)| {
            against_last(row).map(move |weight| (weight * scale / self.step).round() as i8 as u8)
        });
        Head {
            bits: self.bits,
            step: self.step,
            bias: against_last(bias_row).map(|weight| weight * 0.5).collect(),
            weights: bytes.collect(),
        }
    }

    /// What each feature's value is multiplied by in training. Zero for a feature that only one row has,
    /// so that the weights hold nothing of any single prompt.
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
        let (smooth, idf, mindf) = (10.0, 0.0f32, 2.0);
        let scale = |counts: &[f32; K]| {
            let count: f32 = counts.iter().sum();
            if count < mindf {
                return 0.0;
            }
            // Naive Bayes log-count ratios (Wang and Manning, 2012), smoothed towards no preference.
            let ratios = (0..K)
                .map(|class| ((counts[class] * total / totals[class] + smooth) / (count + smooth)).ln());
            let (low, high) =
                ratios.fold((0.0f32, 0.0f32), |(low, high), ratio| (low.min(ratio), high.max(ratio)));
            (1.0 + self.contrast * (high - low)) / (1.0 + self.contrast * 0.7)
                * ((1.0 + (rows.len() as f32 / count).ln().max(0.0)) / 5.0).powf(idf)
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
