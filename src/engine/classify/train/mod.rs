//! Trains the bundled model from labelled rows, and scores it by fold. The same rows give the same bytes.

pub(super) mod fit;
mod report;
mod row;
mod task;

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

pub use row::Row;

use super::model::{Features, Model, Scope, THEMES, cues, largest, pick, softmax};
use super::{Reaction, Theme};
use task::Task;

/// A theme is shown from the lowest chance at which it was this precise on held-out rows. The promise is 0.6;
/// the rest is room for chance.
const THEME_PRECISION: f32 = 0.68;
const THEME_MIN_ROWS: usize = 50;
const NEVER: f32 = 2.0;
const LEAN_STEPS: usize = 40;

pub struct Training {
    /// The contents of `data/model.bin`.
    pub weights: Vec<u8>,
    /// Scores on held-out rows, as Markdown tables.
    pub report: String,
}

/// A row, with the model that was trained without its fold.
struct HeldOut<'a> {
    row: &'a Row,
    features: &'a Features,
    model: &'a Model<'static>,
}

pub fn train(rows: &[Row]) -> Result<Training, String> {
    let folds: BTreeSet<u32> = rows.iter().filter(|row| row.is_real()).filter_map(|row| row.fold).collect();
    let folds = Vec::from_iter(folds);
    if folds.len() < 2 {
        return Err("calibration needs real rows in at least two folds; give them a `fold` field".into());
    }
    let rows = row::with_inherited_context(rows);
    let rows: Vec<_> = rows.iter().map(|row| (row, Features::of(&row.exchange()))).collect();
    let (mut whole, mut without) = train_models(&rows, &folds);

    let scored = real_scores(&held_out(&rows, &folds, &without));
    whole.lean = lean(scored.iter());
    for (model, &fold) in without.iter_mut().zip(&folds) {
        model.lean = lean(scored.iter().filter(|row| row.fold != Some(fold)));
    }
    let guesses = theme_guesses(&held_out(&rows, &folds, &without));
    whole.theme_floors = theme_floors(guesses.iter());
    for (model, &fold) in without.iter_mut().zip(&folds) {
        model.theme_floors = theme_floors(guesses.iter().filter(|guess| guess.fold != Some(fold)));
    }
    let encode = |model: &Model| postcard::to_stdvec(model).map_err(|error| error.to_string());
    whole.id = xxh3_64(&encode(&whole)?) ^ xxh3_64(cues::SOURCE.as_bytes());
    Ok(Training {
        weights: encode(&whole)?,
        report: report::write(&held_out(&rows, &folds, &without), &guesses),
    })
}

/// The model of all rows, and one without each fold.
fn train_models(rows: &[(&Row, Features)], folds: &[u32]) -> (Model<'static>, Vec<Model<'static>>) {
    let blind = Task {
        scope: Scope::Blind,
        class_of: |row| Some(row.label as usize),
        bits: 18,
        cost: 0.5,
        distrust: 1.0,
    };
    let informed = Task { scope: Scope::Informed, ..blind };
    let theme = Task { class_of: theme_class, bits: 15, cost: 1.0, ..blind };
    // Real rows are all follow-ups, so only the examples teach the gate what an opening prompt looks like.
    let gate = Task {
        scope: Scope::Person,
        class_of: |row| Some(row.gate as usize),
        bits: 16,
        cost: 0.5,
        distrust: 0.0,
    };
    let (blind, informed) = (blind.train(rows, folds), informed.train(rows, folds));
    let (theme, gate) = (theme.train(rows, folds), gate.train(rows, folds));
    let model = |(((blind, informed), theme), gate)| Model {
        id: 0,
        blind,
        informed,
        lean: [0.0; 3],
        theme,
        theme_floors: [NEVER; 8],
        gate,
    };
    let without = blind.without.into_iter().zip(informed.without).zip(theme.without).zip(gate.without);
    (model((((blind.whole, informed.whole), theme.whole), gate.whole)), without.map(model).collect())
}

fn theme_class(row: &Row) -> Option<usize> {
    let theme = row.theme.filter(|_| row.label == Reaction::Correction)?;
    let theme = if theme == Theme::Length { Theme::Other } else { theme };
    THEMES.iter().position(|&known| known == theme)
}

fn held_out<'a>(
    rows: &'a [(&Row, Features)],
    folds: &[u32],
    without: &'a [Model<'static>],
) -> Vec<HeldOut<'a>> {
    let pair = |(row, features): &'a (&Row, Features)| {
        let index = folds.iter().position(|&fold| row.fold == Some(fold))?;
        Some(HeldOut { row, features, model: &without[index] })
    };
    rows.iter().filter_map(pair).collect()
}

/// A real row, as scored by the model that was trained without it.
struct Scored {
    fold: Option<u32>,
    label: Reaction,
    scores: [f32; 3],
}

fn real_scores(held_out: &[HeldOut]) -> Vec<Scored> {
    let score = |&HeldOut { row, features, model }: &HeldOut| Scored {
        fold: row.fold,
        label: row.label,
        scores: model.scores(features).informed,
    };
    held_out.iter().filter(|held| held.row.is_real()).map(score).collect()
}

/// The lean at which each reaction is picked about as often as it is labelled, so that rates come out unbiased.
fn lean<'a>(scored: impl Iterator<Item = &'a Scored> + Clone) -> [f32; 3] {
    let mut lean = [0.0; 3];
    for _ in 0..LEAN_STEPS {
        let (mut labelled, mut picked) = ([1.0f32; 3], [1.0f32; 3]);
        for row in scored.clone() {
            labelled[row.label as usize] += 1.0;
            picked[pick(row.scores, lean) as usize] += 1.0;
        }
        (0..3).for_each(|class| lean[class] += 0.5 * (labelled[class] / picked[class]).ln());
    }
    lean
}

struct ThemeGuess {
    fold: Option<u32>,
    theme: usize,
    chance: f32,
    right: bool,
}

/// The theme given to each real row that was called a correction, rightly or not; the surest first.
fn theme_guesses(held_out: &[HeldOut]) -> Vec<ThemeGuess> {
    let guess = |&HeldOut { row, features, model }: &HeldOut| {
        let chances = softmax(model.theme.scores(features, Scope::Blind));
        let theme = largest(&chances);
        let is_shown = row.is_real() && model.pick(model.scores(features).informed) == Reaction::Correction;
        is_shown.then(|| ThemeGuess {
            fold: row.fold,
            theme,
            chance: chances[theme],
            right: theme_class(row) == Some(theme),
        })
    };
    let mut guesses: Vec<_> = held_out.iter().filter_map(guess).collect();
    guesses.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    guesses
}

fn theme_floors<'a>(guesses: impl Iterator<Item = &'a ThemeGuess>) -> [f32; 8] {
    let mut floors = [NEVER; 8];
    let mut tallies = [(0, 0); 8];
    for guess in guesses {
        let (shown, right) = &mut tallies[guess.theme];
        *shown += 1;
        *right += usize::from(guess.right);
        if *shown >= THEME_MIN_ROWS && *right as f32 >= THEME_PRECISION * *shown as f32 {
            floors[guess.theme] = guess.chance;
        }
    }
    floors
}
