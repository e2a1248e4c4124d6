//! A labelled row of training data.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::classify::{Exchange, Reaction, Theme};
use crate::{json_rows, stored};

#[derive(Clone, Debug, Deserialize)]
pub struct Row {
    pub id: Option<String>,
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
    /// The error holds words that follow the file's name.
    pub fn read_all(jsonl: &str) -> Result<Vec<Self>, String> {
        json_rows::read(jsonl, |_, fields| {
            stored::from_object(fields.0).map_err(|error| format!("has a bad value: {error}"))
        })
    }

    /// Only real rows are scored and calibrate the model.
    pub fn is_real(&self) -> bool {
        self.fold.is_some() && self.rewrites.is_none()
    }

    pub(super) fn owner(&self) -> Option<&str> {
        self.repo.as_deref()?.split('/').next()
    }

    pub fn exchange(&self) -> Exchange<'_> {
        let [prev, prev_user, next] =
            [&self.prev, &self.prev_user, &self.next].map(|text| text.as_deref().unwrap_or(""));
        Exchange { text: &self.text, prev, prev_user, next }
    }
}

/// The rows, with each rewrite that has no context of its own given its original's. Otherwise only English
/// would teach what a "no" means after a question.
pub(super) fn with_inherited_context(rows: &[Row]) -> Vec<Row> {
    let originals: FxHashMap<_, _> = rows.iter().filter_map(|row| Some((row.id.as_ref()?, row))).collect();
    let inherit = |row: &Row| match row.rewrites.as_ref().and_then(|id| originals.get(id)) {
        Some(original) if row.prev.is_none() => {
            Row { prev: original.prev.clone(), prev_user: original.prev_user.clone(), ..row.clone() }
        }
        _ => row.clone(),
    };
    rows.iter().map(inherit).collect()
}
