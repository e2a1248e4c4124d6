//! The bundled model: linear classifiers for reaction, theme and gate, over one set of hashed features.

pub(super) mod cues;
mod features;
mod head;
mod signals;
mod tokens;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub(super) use features::{Features, Scope, clip};
pub(super) use head::{Head, largest, row_of, softmax};
pub(super) use tokens::is_east_asian;

use super::{Judge, Reaction, Theme, Verdict};

/// The themes that the model tells apart. `length` is left to the phrase rules.
pub(super) const THEMES: [Theme; 8] = [
    Theme::Visible,
    Theme::Misread,
    Theme::Ignored,
    Theme::Overreach,
    Theme::Incomplete,
    Theme::Doubt,
    Theme::Tweak,
    Theme::Other,
];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Model<'a> {
    /// A hash of the weights and the cues.
    pub id: u64,
    #[serde(borrow)]
    pub blind: Head<'a, 3>,
    #[serde(borrow)]
    pub informed: Head<'a, 3>,
    /// Added to the scores of [`Reaction::ALL`] before one is picked. The likeliest class alone would
    /// under-count the two rarer ones, and with them the pushback rate.
    pub lean: [f32; 3],
    #[serde(borrow)]
    pub theme: Head<'a, 8>,
    /// The chance from which each of [`THEMES`] is shown. Over 1 for a theme that is too often wrong.
    pub theme_floors: [f32; 8],
    #[serde(borrow)]
    pub gate: Head<'a, 3>,
}

pub(super) static BUNDLED: LazyLock<Model<'static>> = LazyLock::new(|| {
    postcard::from_bytes(include_bytes!("../../../../data/model.bin")).expect("the bundled weights are valid")
});

/// Log-odds of each of [`Reaction::ALL`].
#[derive(Clone, Copy)]
pub(super) struct Scores {
    pub blind: [f32; 3],
    /// The same as `blind` when the agent said nothing more.
    pub informed: [f32; 3],
}

impl Model<'_> {
    pub fn scores(&self, features: &Features) -> Scores {
        let blind = self.blind.scores(features, Scope::Blind);
        let informed =
            if features.has_next { self.informed.scores(features, Scope::Informed) } else { blind };
        Scores { blind, informed }
    }

    pub fn verdict(&self, features: &Features, scores: Scores, judge: Judge) -> Verdict {
        let (reaction, blind) = (self.pick(scores.informed), self.pick(scores.blind));
        let theme = [reaction, blind].contains(&Reaction::Correction).then(|| {
            let chances = softmax(self.theme.scores(features, Scope::Blind));
            let best = largest(&chances);
            if chances[best] >= self.theme_floors[best] { THEMES[best] } else { Theme::Other }
        });
        let [theme, blind_theme] =
            [reaction, blind].map(|judged| theme.filter(|_| judged == Reaction::Correction));
        Verdict { reaction, theme, blind, blind_theme, chances: Some(softmax(scores.informed)), judge }
    }

    pub fn pick(&self, scores: [f32; 3]) -> Reaction {
        pick(scores, self.lean)
    }
}

pub(super) fn pick(scores: [f32; 3], lean: [f32; 3]) -> Reaction {
    Reaction::ALL[largest(&[0, 1, 2].map(|class| scores[class] + lean[class]))]
}
