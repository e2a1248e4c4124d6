//! What the log says: how often each kind of offer is taken, and how much promoting one adds.

use serde::{Deserialize, Serialize};

use super::Encounter;
use crate::changes::Difference;
use crate::id::Id;
use crate::stats::{Rate, Z95, median};

/// Offers are compared only within these runs of prompt length, each from this many words.
const LENGTHS: [u32; 4] = [0, 15, 50, 150];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Log {
    pub active: Offers,
    pub passive: Offers,
    pub declined: usize,
    /// The median, of the offers that were taken.
    pub dwell_ms: Option<u64>,
    /// The active click rate less the passive one. `None` until some prompt length has both kinds.
    pub lift: Option<Difference>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offers {
    pub taken: Rate,
    pub turns: Vec<Id>,
}

impl Log {
    pub fn of(encounters: &[&Encounter]) -> Self {
        let offers = |is_active| {
            let own = || encounters.iter().filter(move |it| it.is_active == is_active);
            Offers { taken: own().map(|it| it.clicks > 0).collect(), turns: own().map(|it| it.id).collect() }
        };
        Self {
            active: offers(true),
            passive: offers(false),
            declined: encounters.iter().filter(|it| it.is_declined).count(),
            dwell_ms: median(encounters.iter().map(|it| it.dwell_ms).filter(|&dwell| dwell > 0)),
            lift: lift(encounters),
        }
    }
}

/// Each run of lengths weighs as much as its share of the active offers.
fn lift(encounters: &[&Encounter]) -> Option<Difference> {
    let mut runs = [[Rate::default(); 2]; LENGTHS.len()];
    for it in encounters {
        let run = LENGTHS.partition_point(|&from| from <= it.prompt_words) - 1;
        runs[run][usize::from(it.is_active)].add(it.clicks > 0);
    }
    let matched = || {
        runs.iter()
            .filter_map(|&[passive, active]| Some((active.value()? - passive.value()?, passive, active)))
    };
    let offers = matched().map(|(.., active)| active.of).sum::<usize>() as f64;
    let (mut value, mut variance) = (0.0, 0.0);
    for (difference, passive, active) in matched() {
        let weight = active.of as f64 / offers;
        value += weight * difference;
        variance += weight * weight * (active.variance() + passive.variance());
    }
    let margin = Z95 * variance.sqrt();
    (offers > 0.0).then(|| Difference {
        value,
        low: (value - margin).max(-1.0),
        high: (value + margin).min(1.0),
    })
}
