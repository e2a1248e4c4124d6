//! Multinomial logistic regression on sparse rows, and the calibration of its scores.

use crate::classify::model::softmax;

pub(in crate::classify) struct Sample<const K: usize> {
    /// Row of the weight table, and value.
    pub features: Vec<(u32, f32)>,
    pub class: usize,
    /// How hard this sample pulls against the L2 penalty.
    pub cost: f32,
    /// Scores that the weights add to.
    pub offset: [f32; K],
}

/// Dual coordinate ascent in its dual-free form (Shalev-Shwartz, 2016): the weights are a sum of the samples,
/// and each step moves one sample's share towards its own gradient. It needs no learning rate, and a step
/// touches only that sample's features.
pub(in crate::classify) fn fit<'a, const K: usize>(
    samples: impl IntoIterator<Item = &'a Sample<K>>,
    rows: usize,
    passes: usize,
) -> Vec<[f32; K]> {
    let mut weights = vec![[0.0; K]; rows];
    let squared_length =
        |sample: &Sample<K>| sample.features.iter().map(|(_, value)| value * value).sum::<f32>();
    let mut states: Vec<_> =
        samples.into_iter().map(|sample| (sample, squared_length(sample), [0.0; K])).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..passes {
        // Drawn as u32, because a usize would give another order in the browser.
        (1..states.len()).rev().for_each(|last| states.swap(last, random.u32(..=last as u32) as usize));
        for (sample, squared_length, share) in &mut states {
            let chances = softmax(scores(&weights, sample));
            let rate = 1.0 / (1.0 + 0.5 * sample.cost * *squared_length);
            let change: [f32; K] = std::array::from_fn(|class| {
                rate * (sample.cost * (f32::from(class == sample.class) - chances[class]) - share[class])
            });
            add(share, change, 1.0);
            for &(row, value) in &sample.features {
                add(&mut weights[row as usize], change, value);
            }
        }
    }
    weights
}

pub(in crate::classify) fn scores<const K: usize>(weights: &[[f32; K]], sample: &Sample<K>) -> [f32; K] {
    let mut scores = sample.offset;
    sample.features.iter().for_each(|&(row, value)| add(&mut scores, weights[row as usize], value));
    scores
}

pub(in crate::classify) fn add<const K: usize>(sum: &mut [f32; K], values: [f32; K], times: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * times);
}

/// One scale and a shift for each class, which make scores into honest log-odds.
#[derive(Clone, Copy)]
pub(super) struct Calibration<const K: usize> {
    pub scale: f32,
    pub shift: [f32; K],
}

impl<const K: usize> Calibration<K> {
    /// Fits on scores that a model gave to rows it had not seen, with their true classes.
    pub fn fit(held_out: &[([f32; K], usize)]) -> Self {
        let mut fitted = Self { scale: 1.0, shift: [0.0; K] };
        for _ in 0..60 {
            // Half a Newton step on each parameter. The curvatures start at 1, so that a tiny set cannot run away.
            let (mut scale_slope, mut scale_curve) = (1.0 - fitted.scale, 1.0);
            let (mut slopes, mut curves) = (fitted.shift.map(|shift| -shift), [1.0; K]);
            for &(scores, class) in held_out {
                let chances = softmax(fitted.apply(scores));
                let mean: f32 = (0..K).map(|k| chances[k] * scores[k]).sum();
                scale_slope += scores[class] - mean;
                for k in 0..K {
                    scale_curve += chances[k] * (scores[k] - mean).powi(2);
                    slopes[k] += f32::from(k == class) - chances[k];
                    curves[k] += chances[k] * (1.0 - chances[k]);
                }
            }
            fitted.scale += 0.5 * scale_slope / scale_curve;
            (0..K).for_each(|k| fitted.shift[k] += 0.5 * slopes[k] / curves[k]);
        }
        fitted
    }

    pub fn apply(&self, scores: [f32; K]) -> [f32; K] {
        std::array::from_fn(|class| scores[class] * self.scale + self.shift[class])
    }
}
