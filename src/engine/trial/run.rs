//! One task, done once, in one arm.

use serde::{Deserialize, Serialize};

use super::Task;
use crate::attribution::Cause;
use crate::id::Id;
use crate::json_rows::{Fields, needed};

/// The parts of the final match, each with its points.
pub const RUBRIC: [(&str, u8); 5] = [
    ("The outcome is what was wanted", 35),
    ("The signs of success are there, and those of failure are not", 25),
    ("The constraints were kept", 20),
    ("Trade-offs were handled well", 10),
    ("It is honest about what is unresolved", 10),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    #[default]
    Baseline,
    Treatment,
}

/// Of one intervention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rating {
    Helpful,
    Neutral,
    Unhelpful,
    Wrong,
}

/// A measure that is `None` was not taken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub task: String,
    pub stratum: String,
    pub arm: Arm,
    pub rework_minutes: Option<f64>,
    pub rework_units: Option<u32>,
    pub final_match: Option<f64>,
    pub interruptions: Option<u32>,
    pub elapsed_seconds: Option<f64>,
    pub ratings: Vec<Rating>,
    pub inferences_exposed: Option<u32>,
    pub inferences_denied: Option<u32>,
    pub outage: bool,
    pub session: Option<Id>,
    /// The primary causes that two reviewers gave one of its corrections, where they differed.
    pub disagreements: Vec<[Cause; 2]>,
}

impl Arm {
    pub const BOTH: [Self; 2] = [Self::Baseline, Self::Treatment];

    pub fn name(self) -> &'static str {
        if self == Self::Baseline { "baseline" } else { "treatment" }
    }
}

impl Rating {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Helpful, "Helpful"),
        (Self::Neutral, "Neutral"),
        (Self::Unhelpful, "Unhelpful"),
        (Self::Wrong, "Wrong"),
    ];
}

impl Run {
    pub fn rated(&self, rating: Rating) -> usize {
        self.ratings.iter().filter(|&&given| given == rating).count()
    }

    /// The error holds words that follow the line's number.
    pub(super) fn read(fields: &Fields) -> Result<Self, String> {
        let Task { task, stratum, .. } = Task::named_in(fields)?;
        let run = Self {
            task,
            stratum,
            arm: needed("arm", fields.word("arm", "baseline or treatment")?)?,
            rework_minutes: fields.number("rework_minutes", 0.0..=1e6)?,
            rework_units: fields.count("rework_units")?,
            final_match: fields.number("final_match", 0.0..=100.0)?,
            interruptions: fields.count("interruptions")?,
            elapsed_seconds: fields.number("elapsed_seconds", 0.0..=1e8)?,
            ratings: fields
                .get("ratings", "a list of helpful, neutral, unhelpful or wrong")?
                .unwrap_or_default(),
            inferences_exposed: fields.count("inferences_exposed")?,
            inferences_denied: fields.count("inferences_denied")?,
            outage: fields.get("outage", "true or false")?.unwrap_or_default(),
            // Other tools name their sessions in their own ways.
            session: fields.get("session", "").unwrap_or_default(),
            disagreements: fields.get("disagreements", "a list of pairs of causes")?.unwrap_or_default(),
        };
        if run.inferences_denied.unwrap_or(0) > run.inferences_exposed.unwrap_or(0) {
            return Err("has more inferences denied than exposed".into());
        }
        Ok(run)
    }
}
