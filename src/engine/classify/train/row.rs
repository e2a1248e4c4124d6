//! A labelled row of training data.

use serde::Deserialize;

use crate::classify::{Exchange, Reaction, Theme};

#[derive(Clone, Debug, Deserialize)]
pub struct Row {
    pub text: String,
    pub label: Reaction,
    pub prev: Option<String>,
    pub prev_user: Option<String>,
    pub next: Option<String>,
    pub theme: Option<Theme>,
    #[serde(default)]
    pub gate: GateLabel,
    pub lang: Option<String>,
    /// Rows of one fold are held out together. A row with none always trains.
    pub fold: Option<u32>,
    /// The id of the real row that a model rewrote to make this one.
    pub rewrites: Option<String>,
    /// Where a real row is from, as `owner/name`.
    pub repo: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GateLabel {
    Choice,
    Coverage,
    #[default]
    None,
}

impl Row {
    /// Only real rows are scored and calibrate the model.
    pub fn is_real(&self) -> bool {
        self.fold.is_some() && self.rewrites.is_none()
    }

    pub fn exchange(&self) -> Exchange<'_> {
        let [prev, prev_user, next] =
            [&self.prev, &self.prev_user, &self.next].map(|text| text.as_deref().unwrap_or(""));
        Exchange { text: &self.text, prev, prev_user, next }
    }
}
