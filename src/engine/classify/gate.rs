//! The gate: would independent models answer this prompt in ways that a careful person would act on differently?

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Exchange;
use super::model::{BUNDLED, Features, Model, Scope, clip, cues, softmax};

/// A message shorter than this many bytes skips the gate, unless it has a marker.
const SHORT_MESSAGE: usize = 120;

/// All that the gate may read: the person's own messages, capped. It has no room for a reply or a tool's result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GateInput {
    opening: String,
    previous: String,
    latest: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GateClass {
    /// A trade-off that one answer would settle silently.
    Choice,
    /// An open-ended review, where one pass can miss things.
    Coverage,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateVerdict {
    pub class: GateClass,
    /// The chance that the prompt is of either class.
    pub score: f32,
}

impl GateVerdict {
    /// The score from which a prompt is promoted, unless the person sets another.
    pub const DEFAULT_THRESHOLD: f32 = 0.65;
}

impl GateInput {
    /// The conversation's first prompt, and its last two. The first two may be empty.
    pub fn new(opening: &str, previous: &str, latest: &str) -> Self {
        Self { opening: clip(opening).into(), previous: clip(previous).into(), latest: clip(latest).into() }
    }

    /// The opening, previous and latest message, as capped.
    pub fn messages(&self) -> [&str; 3] {
        [&self.opening, &self.previous, &self.latest]
    }

    /// Whether the latest message is short, with no question, alternative or review marker.
    pub fn skips(&self) -> bool {
        skips(&self.latest, &self.features())
    }

    /// The bundled model's verdict, or `None` when the message skips the gate.
    pub fn judge(&self) -> Option<GateVerdict> {
        judge(&BUNDLED, &self.latest, &self.features())
    }

    fn features(&self) -> Features {
        Features::of(&Exchange { text: &self.latest, prev_user: &self.previous, ..Exchange::default() })
    }
}

pub(super) fn judge(model: &Model, latest: &str, features: &Features) -> Option<GateVerdict> {
    if skips(latest, features) {
        return None;
    }
    let [choice, coverage, _] = softmax(model.gate.scores(features, Scope::Person));
    let class = if choice > coverage { GateClass::Choice } else { GateClass::Coverage };
    Some(GateVerdict { class, score: (choice + coverage).min(1.0) })
}

fn skips(latest: &str, features: &Features) -> bool {
    static MARKERS: LazyLock<cues::Cues> = LazyLock::new(|| {
        cues::named(&[
            "what",
            "how",
            "is_it",
            "or",
            "advice",
            "best",
            "weighs",
            "asks_judgement",
            "review",
            "asks_review",
            "gaps",
            "asks_what_else",
        ])
    });
    latest.len() < SHORT_MESSAGE && !features.has_question && features.cues & *MARKERS == 0
}
