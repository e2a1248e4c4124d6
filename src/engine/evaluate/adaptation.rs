//! Keeps the model adapted to the dev labels.

use rustc_hash::FxHashMap;

use super::cases;
use super::label::{Label, LabelSet};
use crate::classify::{
    self, Adaptation, CrossCheck, MIN_LABELS_TO_ADAPT, MIN_OTHER_LABELS, Reaction, Verdict,
};
use crate::corpus::OwnedExchange;
use crate::id::Id;
use crate::workspace::Workspace;

/// The model learns from this many of the newest dev labels, which takes well under a second.
pub const MOST_LABELS: usize = 1000;

/// What came of the last attempt to adapt. It is never stored, since the weights would give words away.
#[derive(Default)]
pub struct Learnt {
    /// A hash of the rows that it learnt from.
    rows: Id,
    /// Present only if it helped.
    pub adaptation: Option<Adaptation>,
    /// `None` with too few labels.
    pub check: Option<CrossCheck>,
    pub held_out: FxHashMap<Id, Verdict>,
}

/// Learns again if the dev set has changed, and returns whether it had.
pub fn refresh(workspace: &mut Workspace) -> bool {
    let learnt = Learnt::from(&cases::with_words(workspace, LabelSet::Dev), workspace.learnt());
    learnt.map(|learnt| workspace.set_learnt(learnt)).is_some()
}

impl Learnt {
    /// `None` if it would be the same as `known`. Rows outside the dev set are passed over.
    pub fn from(rows: &[(&Label, OwnedExchange)], known: &Self) -> Option<Self> {
        let mut dev: Vec<_> = rows
            .iter()
            .filter(|(label, words)| label.set == LabelSet::Dev && !words.text.is_empty())
            .collect();
        let others = |reaction| dev.iter().filter(|(label, _)| label.reaction != reaction).count();
        if dev.len() < MIN_LABELS_TO_ADAPT
            || Reaction::ALL.into_iter().any(|it| others(it) < MIN_OTHER_LABELS)
        {
            return known.check.map(|_| Self::default());
        }
        dev.sort_by_key(|(label, _)| (std::cmp::Reverse(label.at), label.id));
        dev.truncate(MOST_LABELS);
        let rows = dev.iter().fold(Id::default(), |hash, (label, words)| {
            hash.nth(label.id.0).nth(label.reaction as u64).nth(cases::hash(words).0)
        });
        if rows == known.rows {
            return None;
        }
        let examples: Vec<_> =
            dev.iter().map(|(label, words)| (words.as_exchange(), label.reaction)).collect();
        let adapted = classify::adapt(&examples);
        let held_out = dev.iter().map(|(label, _)| label.id).zip(adapted.held_out).collect();
        Some(Self { rows, adaptation: adapted.adaptation, check: Some(adapted.check), held_out })
    }
}
