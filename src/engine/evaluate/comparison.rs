//! Every classifier on the same labelled rows, side by side.

use serde::{Deserialize, Serialize};

use super::cases::{Case, Contender};
use super::label::LabelSet;
use super::scores::{Confusion, Difference, Scores};
use crate::classify::{Classifier, Reaction};
use crate::stats::Rate;
use crate::workspace::Workspace;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub contender: Contender,
    /// `None` if it has judged none of the rows.
    pub scores: Option<Scores>,
    /// It was trained or tuned on some of these rows, so its scores flatter it.
    pub is_in_sample: bool,
    /// Against [`Contender::Combined`].
    pub difference: Difference,
    pub is_noise: bool,
}

pub fn columns(workspace: &Workspace, cases: &[Case]) -> Vec<Column> {
    let detector = &workspace.settings().detector;
    // Rules can have been written with an eye on any row whose verdicts the person has seen.
    let was_seen = |set| set == LabelSet::Dev || workspace.book().seen.contains_key(&set);
    let is_seen = cases.iter().any(|case| was_seen(case.label.set));
    let is_learnt = cases.iter().any(|case| workspace.learnt().held_out.contains_key(&case.label.id));
    let column = |contender| {
        let judged = || cases.iter().filter_map(|case| Some((case, case.by(contender)?)));
        let mut difference = Difference::default();
        for (case, verdict) in judged() {
            let (right, rival_right) =
                (verdict == case.label.reaction, case.combined.reaction == case.label.reaction);
            difference.wins += usize::from(right && !rival_right);
            difference.losses += usize::from(rival_right && !right);
        }
        let is_tuned = is_seen && detector.built_in_rules.is_some();
        let is_in_sample = match (contender, detector.classifier) {
            (Contender::PhraseRules, _) => is_tuned,
            (Contender::AdaptedModel, _) => is_learnt,
            (Contender::Combined, _) if is_seen && !detector.own_rules.is_empty() => true,
            (Contender::Combined, Classifier::Heuristic) => is_tuned,
            (Contender::Combined, Classifier::Model) => is_learnt && workspace.detector().is_adapted(),
            _ => false,
        };
        let scores =
            judged().map(|(case, verdict)| (case.label.reaction, verdict)).collect::<Confusion>().scores();
        Column { contender, scores, is_in_sample, difference, is_noise: difference.is_noise() }
    };
    Contender::ALL.map(column).into()
}

/// How the model finds corrections if it flags every row that it gives at least this chance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    pub percent: u8,
    pub precision: Rate,
    pub recall: Rate,
}

/// One point for each whole percent. With no correction among the labels there is no curve.
pub fn precision_recall(cases: &[Case]) -> Vec<Threshold> {
    let mut by_percent = [Rate::default(); 101];
    for case in cases {
        by_percent[usize::from(case.correction_percent())].add(case.label.reaction == Reaction::Correction);
    }
    let corrections = by_percent.iter().map(|rate| rate.hits).sum();
    let point = |percent: u8| {
        let precision: Rate = by_percent[usize::from(percent)..].iter().copied().sum();
        Threshold { percent, precision, recall: Rate { hits: precision.hits, of: corrections } }
    };
    (0..=100).filter(|_| corrections > 0).map(point).collect()
}

/// The labelled rows behind a score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Behind {
    /// Those that a contender judged. `None` stands for any reaction.
    Cells {
        contender: Contender,
        label: Option<Reaction>,
        verdict: Option<Reaction>,
    },
    Mistakes(Contender),
    /// Those that just one of the contender and [`Contender::Combined`] gets right.
    Difference(Contender),
    /// Those flagged at a [`Threshold`].
    Flagged(u8),
    /// Corrections that are not.
    Missed(u8),
}

impl Behind {
    /// The verdict to show beside the row's label, if the row belongs here.
    pub fn verdict_on(self, case: &Case) -> Option<Reaction> {
        let truth = case.label.reaction;
        match self {
            Self::Cells { contender, label, verdict } => (case.by(contender))
                .filter(|&given| label.is_none_or(|it| it == truth) && verdict.is_none_or(|it| it == given)),
            Self::Mistakes(contender) => case.by(contender).filter(|&given| given != truth),
            Self::Difference(contender) => {
                case.by(contender).filter(|&given| (given == truth) != (case.combined.reaction == truth))
            }
            Self::Flagged(percent) => (case.correction_percent() >= percent).then_some(Reaction::Correction),
            Self::Missed(percent) => (truth == Reaction::Correction && case.correction_percent() < percent)
                .then_some(Reaction::Neutral),
        }
    }
}
