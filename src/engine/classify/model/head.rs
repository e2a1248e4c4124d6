//! One linear classifier over hashed features, with its weights as bytes that are used where they lie.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::features::{Features, Scope};

/// `K` classes need `K - 1` columns, since only differences between scores matter: the last class scores zero.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::classify) struct Head<'a, const K: usize> {
    /// The table has `1 << bits` rows.
    pub bits: u32,
    /// What one unit of a weight is worth.
    pub step: f32,
    pub bias: Vec<f32>,
    /// Signed bytes, row by row.
    #[serde(borrow)]
    pub weights: Cow<'a, [u8]>,
}

impl<const K: usize> Head<'_, K> {
    pub fn scores(&self, features: &Features, scope: Scope) -> [f32; K] {
        let mut scores = [0.0; K];
        scores[..K - 1].copy_from_slice(&self.bias);
        for (ids, value) in features.groups(scope) {
            let mut sums = [0i32; K];
            for &id in ids {
                let row = &self.weights[row_of(id, self.bits) * (K - 1)..][..K - 1];
                sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += i32::from(weight as i8));
            }
            scores.iter_mut().zip(sums).for_each(|(score, sum)| *score += sum as f32 * value * self.step);
        }
        scores
    }
}

pub(in crate::classify) fn row_of(id: u32, bits: u32) -> usize {
    (id >> (32 - bits)) as usize
}

pub(in crate::classify) fn softmax<const K: usize>(scores: [f32; K]) -> [f32; K] {
    let top = scores[largest(&scores)];
    let odds = scores.map(|score| (score - top).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

/// The position of the largest value; the last of them in a tie.
pub(in crate::classify) fn largest(values: &[f32]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}
