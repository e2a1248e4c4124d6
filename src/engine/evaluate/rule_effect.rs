//! What an edit to the phrase rules does to the labelled rows. Test rows are never looked at.

use super::cases::{self, Case};
use super::label::LabelSet;
use crate::classify::{Classifier, Detector, DetectorSettings, Reaction};
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Effect<'a> {
    pub rows: usize,
    /// Each row with the verdict that it gets after the edit.
    pub fixed: Vec<(Case<'a>, Reaction)>,
    pub broken: Vec<(Case<'a>, Reaction)>,
}

/// On the dev set and on the holdout set. The error names a bad pattern.
///
/// An edit to the built-in rules is measured on those rules alone, since the model reads few of them.
pub fn of<'a>(
    workspace: &'a Workspace,
    before: &DetectorSettings,
    after: &DetectorSettings,
) -> Result<[Effect<'a>; 2], String> {
    let detectors = [Detector::new(before)?, Detector::new(after)?];
    let is_built_in = before.built_in_rules != after.built_in_rules;
    let verdict = |detector: &Detector, case: &Case| {
        let exchange = case.words.as_exchange();
        match after.classifier {
            _ if is_built_in => detector.by_phrase_rules(&exchange),
            _ if detector.rule_hit(&exchange).is_some_and(|hit| hit.own) => detector.judge(&exchange),
            Classifier::Heuristic => case.rules,
            Classifier::Model => {
                case.adapted.filter(|_| workspace.detector().is_adapted()).unwrap_or(case.bundled)
            }
        }
    };
    Ok([LabelSet::Dev, LabelSet::Holdout].map(|set| {
        let mut effect = Effect::default();
        for case in cases::of_set(workspace, set) {
            let [was, is] = detectors.each_ref().map(|detector| verdict(detector, &case).reaction);
            effect.rows += 1;
            match (was == case.label.reaction, is == case.label.reaction) {
                (false, true) => effect.fixed.push((case, is)),
                (true, false) => effect.broken.push((case, is)),
                _ => {}
            }
        }
        effect
    }))
}
