//! Adapts the bundled model to a person's labels, as a small change to its weights.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::model::{BUNDLED, Features, Model, Scope, Scores, softmax};
use super::train::fit::{self, Sample};
use super::{Exchange, Judge, Reaction, Verdict};

/// With fewer labels than this, cross-validation cannot tell a gain from luck.
pub const MIN_LABELS_TO_ADAPT: usize = 20;
/// So many must be of another reaction than the commonest. Labels of one reaction teach only to say it always.
pub const MIN_OTHER_LABELS: usize = 3;
const FOLDS: usize = 5;
const PASSES: usize = 6;

/// The outcome of [`adapt`].
pub struct Adapted {
    /// Present only if it did better than the bundled model under cross-validation.
    pub adaptation: Option<Adaptation>,
    /// For each example in order, the verdict of an adaptation that had not seen it, kept or not.
    pub held_out: Vec<Verdict>,
    pub check: CrossCheck,
}

/// How the bundled and the adapted model did on labels that neither had seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CrossCheck {
    pub labels: u32,
    pub bundled_right: u32,
    pub adapted_right: u32,
    /// Mean log loss: lower is better.
    pub bundled_loss: f32,
    pub adapted_loss: f32,
}

impl CrossCheck {
    pub fn helps(&self) -> bool {
        self.labels as usize >= MIN_LABELS_TO_ADAPT
            && self.adapted_right >= self.bundled_right
            && self.adapted_loss < self.bundled_loss
    }
}

/// Changes to the weights of the features that the person's labelled messages have.
#[derive(Clone, Debug)]
pub struct Adaptation {
    rows: FxHashMap<u32, u32>,
    blind: Vec<[f32; 3]>,
    informed: Vec<[f32; 3]>,
    pub(super) id: u64,
}

/// The row that every message has, which learns how often this person reacts in each way.
const BIAS: (u32, f32) = (0, 0.5);

/// Learns from labelled exchanges. Their order does not matter.
pub fn adapt(examples: &[(Exchange, Reaction)]) -> Adapted {
    adapt_model(&BUNDLED, examples)
}

pub(super) fn adapt_model(model: &Model, examples: &[(Exchange, Reaction)]) -> Adapted {
    let key = |(exchange, label): &(Exchange, Reaction)| {
        [exchange.text, exchange.prev, exchange.prev_user, exchange.next]
            .map(|text| xxh3_64(text.as_bytes()) ^ *label as u64)
    };
    let mut order: Vec<usize> = (0..examples.len()).collect();
    order.sort_by_cached_key(|&index| key(&examples[index]));

    let mut rows = FxHashMap::default();
    let mut prepare = |index: usize| {
        let (exchange, label) = examples[index];
        let features = Features::of(&exchange);
        let base = model.scores(&features);
        let samples =
            [(Scope::Blind, base.blind), (Scope::Informed, base.informed)].map(|(scope, offset)| {
                let numbered = features.each(scope).map(|(id, value)| {
                    let fresh = rows.len() as u32 + 1;
                    (*rows.entry(id).or_insert(fresh), value)
                });
                Sample {
                    features: numbered.chain([BIAS]).collect(),
                    class: label as usize,
                    cost: 0.3,
                    offset,
                }
            });
        // The same words always share a fold, or a repeated prompt would vouch for itself.
        Prepared {
            index,
            fold: (xxh3_64(exchange.text.as_bytes()) % FOLDS as u64) as usize,
            features,
            samples,
        }
    };
    let prepared: Vec<_> = order.into_iter().map(&mut prepare).collect();
    let fit_without = |fold: Option<usize>| {
        let kept = prepared.iter().filter(|example| Some(example.fold) != fold);
        [0, 1]
            .map(|head| fit::fit(kept.clone().map(|example| &example.samples[head]), rows.len() + 1, PASSES))
    };

    let mut held_out = vec![Verdict::certain(Reaction::Neutral, None, Judge::AdaptedModel); examples.len()];
    let mut check = CrossCheck { labels: examples.len() as u32, ..CrossCheck::default() };
    for fold in 0..FOLDS {
        let weights = fit_without(Some(fold));
        for Prepared { index, features, samples, .. } in
            prepared.iter().filter(|example| example.fold == fold)
        {
            let [blind, informed] = [0, 1].map(|head| fit::scores(&weights[head], &samples[head]));
            let informed = if features.has_next { informed } else { blind };
            held_out[*index] = model.verdict(features, Scores { blind, informed }, Judge::AdaptedModel);
            let (label, bundled) = (examples[*index].1, samples[1].offset);
            let loss = |scores| -softmax(scores)[label as usize].max(1e-6).ln() / examples.len() as f32;
            check.bundled_right += u32::from(model.pick(bundled) == label);
            check.adapted_right += u32::from(model.pick(informed) == label);
            check.bundled_loss += loss(bundled);
            check.adapted_loss += loss(informed);
        }
    }
    let kept = check.helps().then(|| fit_without(None));
    let id = examples.iter().flat_map(key).fold(0, u64::wrapping_add);
    Adapted {
        adaptation: kept.map(|[blind, informed]| Adaptation { rows, blind, informed, id }),
        held_out,
        check,
    }
}

struct Prepared {
    index: usize,
    fold: usize,
    features: Features,
    /// Blind, then informed.
    samples: [Sample<3>; 2],
}

impl Adaptation {
    pub(super) fn apply(&self, features: &Features, base: Scores) -> Scores {
        let shifted = |mut scores, weights: &[[f32; 3]], scope| {
            let known = features.each(scope).filter_map(|(id, value)| Some((*self.rows.get(&id)?, value)));
            known.chain([BIAS]).for_each(|(row, value)| fit::add(&mut scores, weights[row as usize], value));
            scores
        };
        let blind = shifted(base.blind, &self.blind, Scope::Blind);
        let informed =
            if features.has_next { shifted(base.informed, &self.informed, Scope::Informed) } else { blind };
        Scores { blind, informed }
    }
}
