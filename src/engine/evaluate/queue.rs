//! Which turn to label next.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::cases;
use crate::analyse::Filter;
use crate::classify::{Judge, Verdict};
use crate::corpus::Turn;
use crate::id::Id;
use crate::workspace::Workspace;

/// Where a queue must run a second classifier, it looks at this many of the newest turns.
const SECOND_LOOK: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Queue {
    Uncertain,
    /// The phrase rules and the model give different verdicts.
    Disagree,
    /// The newest random sample, whatever the filter.
    Test,
    /// A teammate gave another label.
    Settle,
}

/// Whether the person answered `turn` in words that are at hand.
pub fn is_labellable(turn: &Turn) -> bool {
    turn.text.following.is_some() && turn.detected().is_some_and(|verdict| verdict.judge != Judge::NoWords)
}

impl Queue {
    /// The first `count` that wait, other than those already `dealt`.
    pub fn next(self, workspace: &Workspace, filter: &Filter, dealt: &[Id], count: usize) -> Vec<Id> {
        let (book, detector) = (workspace.book(), workspace.detector());
        let dealt: FxHashSet<_> = dealt.iter().collect();
        let is_ready = |id: &Id| !dealt.contains(id) && cases::words(workspace, *id).is_some();
        let exchange = |turn| workspace.corpus().exchange(turn).unwrap_or_default();
        let by_model = |turn: &Turn| turn.detected().filter(|verdict| verdict.chances.is_some());
        let open_turns = || {
            let drawn = book.drawn();
            let mut turns = workspace.scope(filter).turns;
            turns.retain(|turn| {
                let is_taken = book.labels.contains_key(&turn.id) || drawn.contains_key(&turn.id);
                is_labellable(turn) && !is_taken && !dealt.contains(&turn.id)
            });
            turns.into_iter().rev()
        };
        match self {
            Self::Uncertain => {
                let mut second_looks = 0..SECOND_LOOK;
                let mut doubt = |turn| {
                    let look = || {
                        second_looks.next().map(|_| detector.by_adapted_model(&exchange(turn).as_exchange()))
                    };
                    by_model(turn).or_else(look).map_or(1.0, margin)
                };
                let mut turns: Vec<_> = open_turns().map(|turn| (doubt(turn), turn.id)).collect();
                turns.sort_by(|a, b| a.0.total_cmp(&b.0));
                turns.into_iter().take(count).map(|(_, id)| id).collect()
            }
            Self::Disagree => (open_turns().take(SECOND_LOOK))
                .filter(|turn| {
                    let words = exchange(turn);
                    let model =
                        by_model(turn).unwrap_or_else(|| detector.by_adapted_model(&words.as_exchange()));
                    model.reaction != detector.by_phrase_rules(&words.as_exchange()).reaction
                })
                .map(|turn| turn.id)
                .take(count)
                .collect(),
            Self::Test => (book.newest_sample().into_iter().flat_map(|sample| &sample.turns))
                .map(|&(id, _)| id)
                .filter(|id| !book.labels.contains_key(id) && is_ready(id))
                .take(count)
                .collect(),
            Self::Settle => (book.labels.values())
                .filter(|label| book.opinions_on(label.id).any(|opinion| opinion.disputes(label)))
                .map(|label| label.id)
                .filter(is_ready)
                .take(count)
                .collect(),
        }
    }
}

/// How far the likeliest reaction leads the next.
fn margin(verdict: Verdict) -> f32 {
    let Some(mut chances) = verdict.chances else { return 1.0 };
    chances.sort_by(f32::total_cmp);
    chances[2] - chances[1]
}
