//! The tables of the model card: every figure comes from a model that was trained without the row's fold.

use std::collections::{BTreeMap, BTreeSet};

use super::row::{GateLabel, Row};
use super::{HeldOut, ThemeGuess};
use crate::classify::adapt::adapt_model;
use crate::classify::model::THEMES;
use crate::classify::{Detector, GateVerdict, Judge, Reaction, Theme, Verdict, gate};
use crate::evaluate::scores::Confusion;

const LABELS_TO_ADAPT_ON: usize = 100;
const ADAPTATION_DRAWS: u64 = 5;
/// The gate should be as precise as it can while promoting 1% of prompts. The rest is room for chance.
const PROMOTED_SHARE: f32 = 0.0125;

pub(super) fn write(held_out: &[HeldOut], guesses: &[ThemeGuess]) -> String {
    let (real, rewrites): (Vec<_>, Vec<_>) = held_out.iter().partition(|held| held.row.is_real());
    [
        reactions(&real, &rewrites),
        calibration(&real),
        themes(&real, guesses),
        gates(&real, &rewrites),
        adaptation(&real),
    ]
    .join("\n")
}

impl HeldOut<'_> {
    fn verdict(&self) -> Verdict {
        self.model.verdict(self.features, self.model.scores(self.features), Judge::Model)
    }

    fn gate(&self) -> Option<GateVerdict> {
        gate::judge(self.model, &self.row.text, self.features)
    }
}

fn reactions(real: &[&HeldOut], rewrites: &[&HeldOut]) -> String {
    let mut table =
        header(&["Rows", "n", "Accuracy", "Macro F1", "Correction precision", "Correction recall"]);
    let mut line =
        |name: &str, rows: &[&HeldOut], keep: &dyn Fn(&Row) -> bool, judge: &dyn Fn(&HeldOut) -> Reaction| {
            let pairs = rows.iter().filter(|held| keep(held.row)).map(|held| (held.row.label, judge(held)));
            let Some(scores) = Confusion::from_iter(pairs).scores() else { return };
            let correction = Reaction::Correction as usize;
            let [accuracy, precision, recall] =
                [scores.accuracy, scores.precision[correction], scores.recall[correction]]
                    .map(|rate| share(rate.hits, rate.of));
            let (n, f1) = (scores.accuracy.of, scores.macro_f1);
            table += &format!("| {name} | {n} | {accuracy:.3} | {f1:.3} | {precision:.3} | {recall:.3} |\n");
        };
    let informed = |held: &HeldOut| held.verdict().reaction;
    let blind = |held: &HeldOut| held.verdict().blind;
    let detector = Detector::default();
    line("Real", real, &|_| true, &informed);
    line("Real, blind", real, &|_| true, &blind);
    line("Real, phrase rules", real, &|_| true, &|held| {
        detector.by_phrase_rules(&held.row.exchange()).reaction
    });
    line("Real, not English", real, &|row| row.lang.as_deref().is_some_and(|lang| lang != "en"), &informed);
    for fold in real.iter().filter_map(|held| held.row.fold).collect::<BTreeSet<_>>() {
        line(&format!("Real, fold {fold}"), real, &|row| row.fold == Some(fold), &informed);
    }
    line("Rewrites", rewrites, &|_| true, &informed);
    line("Rewrites, blind", rewrites, &|_| true, &blind);
    for lang in rewrites.iter().filter_map(|held| held.row.lang.as_deref()).collect::<BTreeSet<_>>() {
        line(&format!("Rewrites, {lang}"), rewrites, &|row| row.lang.as_deref() == Some(lang), &informed);
    }
    table
}

fn calibration(real: &[&HeldOut]) -> String {
    let mut bands = [(0, 0.0, 0); 5];
    for held in real {
        let chance = held.verdict().chances.unwrap_or_default()[Reaction::Correction as usize];
        let (rows, chances, corrections) = &mut bands[((chance * 5.0) as usize).min(4)];
        *rows += 1;
        *chances += chance;
        *corrections += usize::from(held.row.label == Reaction::Correction);
    }
    let mut table = header(&["Chance of a correction", "n", "Mean chance", "Really corrections"]);
    for (band, (rows, chances, corrections)) in bands.into_iter().enumerate() {
        let (mean, found) = (chances / rows.max(1) as f32, share(corrections, rows));
        table += &format!("| {}% to {}% | {rows} | {mean:.2} | {found:.2} |\n", band * 20, band * 20 + 20);
    }
    table
}

fn themes(real: &[&HeldOut], guesses: &[ThemeGuess]) -> String {
    let pairs: Vec<_> = real.iter().map(|held| (held.row.theme, held.verdict().theme)).collect();
    let mut table =
        header(&["Theme", "Likeliest", "Precision if always shown", "Shown", "Precision", "Recall"]);
    for (index, theme) in THEMES.into_iter().enumerate().filter(|&(_, theme)| theme != Theme::Other) {
        let guessed = || guesses.iter().filter(|guess| guess.theme == index);
        let likeliest = guessed().count();
        let unchecked = share(guessed().filter(|guess| guess.right).count(), likeliest);
        let labelled = pairs.iter().filter(|(label, _)| *label == Some(theme)).count();
        let shown = pairs.iter().filter(|(_, shown)| *shown == Some(theme)).count();
        let right = pairs.iter().filter(|&&pair| pair == (Some(theme), Some(theme))).count();
        table += &format!(
            "| {theme:?} | {likeliest} | {unchecked:.2} | {shown} | {:.2} | {:.2} |\n",
            share(right, shown),
            share(right, labelled)
        );
    }
    table
}

fn gates(real: &[&HeldOut], rewrites: &[&HeldOut]) -> String {
    let mut table = header(&[
        "Gate",
        "Threshold",
        "Promoted",
        "Of prompts",
        "Precision",
        "With the right class",
        "Recall",
    ]);
    let mut line = |name: &str, rows: &[&HeldOut], title: &str, threshold: &dyn Fn(&Row) -> f32| {
        let promoted = |held: &&HeldOut| {
            Some((held.row.gate, held.gate().filter(|verdict| verdict.score >= threshold(held.row))?))
        };
        let promoted: Vec<_> = rows.iter().filter_map(promoted).collect();
        let wanted = rows.iter().filter(|held| held.row.gate != GateLabel::None).count();
        let right = promoted.iter().filter(|(label, _)| *label != GateLabel::None).count();
        let exact =
            promoted.iter().filter(|(label, verdict)| *label as usize == verdict.class as usize).count();
        let count = promoted.len();
        let (rate, precision) = (100.0 * share(count, rows.len()), share(right, count));
        let (exact, recall) = (share(exact, count), share(right, wanted));
        table += &format!(
            "| {name} | {title} | {count} | {rate:.1}% | {precision:.2} | {exact:.2} | {recall:.2} |\n"
        );
    };
    let default = GateVerdict::DEFAULT_THRESHOLD;
    for threshold in [0.2, 0.4, 0.5, default, 0.8] {
        line("Real", real, &threshold.to_string(), &|_| threshold);
    }
    let thresholds = thresholds_by_fold(real);
    line("Real", real, "set on other folds", &|row| thresholds[&row.fold]);
    line("Rewrites", rewrites, &default.to_string(), &|_| default);
    table
}

/// For each fold, the score that [`PROMOTED_SHARE`] of the other folds' prompts reach.
fn thresholds_by_fold(real: &[&HeldOut]) -> BTreeMap<Option<u32>, f32> {
    let mut scores: Vec<_> =
        real.iter().map(|held| (held.row.fold, held.gate().map_or(0.0, |verdict| verdict.score))).collect();
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    let threshold = |fold| {
        let others: Vec<_> = scores.iter().filter(|(other, _)| *other != fold).collect();
        (fold, others[(others.len() as f32 * PROMOTED_SHARE) as usize].1)
    };
    real.iter().map(|held| held.row.fold).collect::<BTreeSet<_>>().into_iter().map(threshold).collect()
}

/// Adapts on random labels of each large owner, and scores that owner's other rows.
fn adaptation(real: &[&HeldOut]) -> String {
    let mut owners: BTreeMap<_, Vec<&HeldOut>> = BTreeMap::new();
    for &held in real {
        let Some(owner) = held.row.owner() else { continue };
        owners.entry((owner, held.row.fold)).or_default().push(held);
    }
    let mut table = header(&["Owner", "Rows", "Macro F1, bundled", "With 100 labels", "Draws kept"]);
    for ((owner, _), mut rows) in owners.into_iter().filter(|(_, rows)| rows.len() >= 3 * LABELS_TO_ADAPT_ON)
    {
        let (mut before, mut after, mut kept) = (Vec::new(), Vec::new(), 0);
        for seed in 0..ADAPTATION_DRAWS {
            fastrand::Rng::with_seed(seed).shuffle(&mut rows);
            let (labelled, others) = rows.split_at(LABELS_TO_ADAPT_ON);
            let examples: Vec<_> =
                labelled.iter().map(|held| (held.row.exchange(), held.row.label)).collect();
            let adaptation = adapt_model(rows[0].model, &examples).adaptation;
            kept += usize::from(adaptation.is_some());
            for HeldOut { row, features, model } in others {
                let bundled = model.scores(features);
                let adapted =
                    adaptation.as_ref().map_or(bundled, |adaptation| adaptation.apply(features, bundled));
                before.push((row.label, model.pick(bundled.informed)));
                after.push((row.label, model.pick(adapted.informed)));
            }
        }
        let [before, after] =
            [before, after].map(|pairs| Confusion::from_iter(pairs).scores().map_or(0.0, |it| it.macro_f1));
        table += &format!(
            "| {owner} | {} | {before:.3} | {after:.3} | {kept} of {ADAPTATION_DRAWS} |\n",
            rows.len()
        );
    }
    table
}

fn header(columns: &[&str]) -> String {
    crate::markdown::table(&columns.join(" | "), std::iter::empty()) + "\n"
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}
