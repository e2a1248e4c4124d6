//! How right the gate is on this person's prompts, from a sample that favours the rare high scores.

use serde::{Deserialize, Serialize};

use super::{Score, Standing};
use crate::corpus::Turn;
use crate::id::Id;
use crate::stats::{Rate, effective_size, wilson};
use crate::workspace::Workspace;

/// A score within this of the threshold is near it.
const NEAR: f64 = 0.15;
/// A threshold is recommended only on this many labelled prompts at or above it.
const FEWEST_PROMOTED: usize = 10;
const THRESHOLD_STEPS: u32 = 20;

/// Where the low scores end and the high ones begin, in the bundled model's thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bands(u16, u16);

impl Bands {
    pub const NAMES: [&str; 3] = ["low", "near the threshold", "high"];

    /// The first label fixes them. If they followed the threshold, no band's sample would be random.
    pub fn in_use(workspace: &Workspace) -> Self {
        let edge =
            |offset: f64| ((workspace.settings().gate_threshold + offset) * 1000.0).round().max(1.0) as u16;
        workspace
            .book()
            .gate_labels
            .values()
            .next()
            .map_or(Self(edge(-NEAR), edge(NEAR)), |label| label.bands)
    }

    fn of(self, score: Score) -> usize {
        usize::from(score.0 >= self.0) + usize::from(score.0 >= self.1)
    }
}

/// The judged prompts of all dates, by band, each band in a fixed random order.
pub struct Sample<'a> {
    bands: [Vec<(&'a Turn, Score)>; 3],
    workspace: &'a Workspace,
}

/// A labelled prompt.
#[derive(Clone, Copy)]
pub(super) struct Case {
    pub turn: Id,
    pub score: Score,
    pub is_worthy: bool,
    /// How many prompts it stands for.
    pub weight: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// For each band, its labelled prompts of all its prompts.
    pub labelled: [Rate; 3],
    /// `None` until each band that has prompts has a label.
    pub estimate: Option<Estimate>,
    /// The lowest threshold whose precision is above the target.
    pub recommended: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// With its 95% interval.
    pub precision: Option<(f64, (f64, f64))>,
    /// The labelled prompts that reach the threshold.
    pub promoted: Vec<Id>,
    /// How many prompts in all deserved a panel and do not reach it, and the labelled ones that say so.
    pub missed: f64,
    pub missed_labels: Vec<Id>,
}

impl<'a> Sample<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let (edges, standings) = (Bands::in_use(workspace), Standing::of_all(workspace, 1.0));
        let mut bands: [Vec<_>; 3] = Default::default();
        for (turn, standing) in workspace.corpus().turns.iter().zip(standings) {
            if let Some((bundled, score)) = workspace.gate_score(turn).zip(standing.score) {
                bands[edges.of(bundled)].push((turn, score));
            }
        }
        // An id is a hash, so its order is a shuffle that a later drop does not disturb.
        bands.iter_mut().for_each(|band| band.sort_unstable_by_key(|(turn, _)| turn.id));
        Self { bands, workspace }
    }

    /// The prompts to label next, taking the bands in turn.
    pub fn queue(&self, count: usize, dealt: &[Id]) -> Vec<&'a Turn> {
        let labels = &self.workspace.book().gate_labels;
        let mut ranked = Vec::new();
        for band in &self.bands {
            let is_seen = |turn: &Turn| labels.contains_key(&turn.id) || dealt.contains(&turn.id);
            let seen = band.iter().filter(|(turn, _)| is_seen(turn)).count();
            let open = band.iter().map(|&(turn, _)| turn).filter(|turn| can_be_read(turn) && !is_seen(turn));
            ranked.extend((seen..).zip(open).take(count));
        }
        // Within a round the order is random too, or the place of a card would give its band away.
        ranked.sort_by_key(|(rank, turn)| (*rank, turn.id.nth(1)));
        ranked.into_iter().take(count).map(|(_, turn)| turn).collect()
    }

    /// The prompts that do not reach `threshold`, in a random order.
    pub fn below(&self, threshold: f64) -> Vec<&'a Turn> {
        let low = self.bands.iter().flatten().filter(|(_, score)| !score.reaches(threshold));
        let mut turns: Vec<_> = low.map(|&(turn, _)| turn).collect();
        turns.sort_by_cached_key(|turn| turn.id.nth(2));
        turns
    }

    pub fn accuracy(&self, threshold: f64) -> Accuracy {
        let labels = &self.workspace.book().gate_labels;
        let mut cases = Vec::new();
        let labelled = self.bands.each_ref().map(|band| {
            let own: Vec<_> =
                band.iter().filter_map(|(turn, score)| Some((labels.get(&turn.id)?, *score))).collect();
            let weight = band.len() as f64 / own.len() as f64;
            cases.extend(own.iter().map(|&(label, score)| Case {
                turn: label.id,
                score,
                is_worthy: label.class.is_some(),
                weight,
            }));
            Rate { hits: own.len(), of: band.len() }
        });
        let is_covered = !cases.is_empty() && labelled.iter().all(|band| band.hits > 0 || band.of == 0);
        let target = self.workspace.settings().gate_precision;
        Accuracy {
            labelled,
            estimate: is_covered.then(|| Estimate::of(&cases, threshold)),
            recommended: is_covered.then(|| recommend(&cases, target)).flatten(),
        }
    }
}

pub fn can_be_read(turn: &Turn) -> bool {
    turn.has_text() && turn.user_words > 0
}

impl Estimate {
    pub(super) fn of(cases: &[Case], threshold: f64) -> Self {
        let (promoted, rest): (Vec<&Case>, Vec<_>) =
            cases.iter().partition(|case| case.score.reaches(threshold));
        // `sum` would give −0 for none.
        let worthy =
            |cases: &[&Case]| cases.iter().filter(|it| it.is_worthy).fold(0.0, |sum, it| sum + it.weight);
        let weight: f64 = promoted.iter().map(|case| case.weight).sum();
        let effective = effective_size(promoted.iter().map(|case| case.weight));
        let precision = (weight > 0.0).then(|| worthy(&promoted) / weight);
        Self {
            precision: precision.map(|precision| (precision, wilson(precision, effective))),
            promoted: promoted.iter().map(|case| case.turn).collect(),
            missed: worthy(&rest),
            missed_labels: rest.iter().filter(|case| case.is_worthy).map(|case| case.turn).collect(),
        }
    }
}

pub(super) fn recommend(cases: &[Case], target: f64) -> Option<f64> {
    (1..THRESHOLD_STEPS).map(|step| f64::from(step) / f64::from(THRESHOLD_STEPS)).find(|&threshold| {
        let Estimate { precision, promoted, .. } = Estimate::of(cases, threshold);
        promoted.len() >= FEWEST_PROMOTED && precision.is_some_and(|(precision, _)| precision > target)
    })
}
