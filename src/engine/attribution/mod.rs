//! Why a correction was needed, and what work it threw away. Only a person can say: nothing here is guessed.

mod edit;
mod summary;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::id::Id;
use crate::stored::Record;
pub use edit::{Edit, FILE_NAME, export};
pub use summary::{Summary, disputes};

/// All four must hold for discarded work to count as avoidable.
pub const CONDITIONS: [&str; 4] = [
    "The work was thrown away, or largely done again",
    "It went wrong because the agent had another idea of what I wanted",
    "One easy question, a few options or a cheap sample would have shown that first",
    "It was not mainly a slip, a failing tool, news from outside, or my own change of mind",
];

/// In causal order: of those that apply, the first is the primary cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    ToolError,
    ExecutionError,
    IntentMisunderstanding,
    IntentChange,
    NoMaterialError,
}

impl Cause {
    pub const ALL: [Self; 5] = [
        Self::ToolError,
        Self::ExecutionError,
        Self::IntentMisunderstanding,
        Self::IntentChange,
        Self::NoMaterialError,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::ToolError => "A tool failed",
            Self::ExecutionError => "Done wrong",
            Self::IntentMisunderstanding => "Misunderstood",
            Self::IntentChange => "I changed my mind",
            Self::NoMaterialError => "No real error",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::ToolError => "A dependency, a permission, the network or the machine let it down",
            Self::ExecutionError => "It knew what you wanted, and built it badly",
            Self::IntentMisunderstanding => "It built something other than what you had in mind all along",
            Self::IntentChange => "The result was sound, and seeing it or learning more changed your wish",
            Self::NoMaterialError => "You would have accepted the work as it was",
        }
    }
}

/// One person's account of one correction. It holds no text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attribution {
    /// The turn that was corrected.
    pub id: Id,
    pub primary: Cause,
    pub secondary: Vec<Cause>,
    /// The turns whose work was thrown away: this one, or earlier ones of its session.
    pub discarded: Vec<Id>,
    /// See [`CONDITIONS`].
    pub conditions: [bool; 4],
    /// Of the discarded work.
    pub minutes: f64,
    pub units: u32,
}

/// A second reviewer's account. It enters no figure but agreement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub reviewer: String,
    pub attribution: Attribution,
    /// The person's primary cause before they adjudicated. Agreement is measured on that.
    pub settled_from: Option<Cause>,
}

impl Attribution {
    /// The minutes and action units of avoidable rework.
    pub fn avoidable(&self) -> (f64, u32) {
        if self.conditions == [true; 4] { (self.minutes, self.units) } else { (0.0, 0) }
    }

    /// The error is a sentence.
    fn check(&self) -> Result<(), &'static str> {
        let is_avoidable = self.conditions == [true; 4];
        Err(if self.secondary.iter().any(|&cause| cause <= self.primary) {
            "The primary cause must be the first in causal order."
        } else if self.secondary.contains(&Cause::NoMaterialError) {
            "“No real error” cannot stand beside another cause."
        } else if !(0.0..=1e6).contains(&self.minutes) {
            "Give the minutes as a number, from 0 to a million."
        } else if is_avoidable && self.primary != Cause::IntentMisunderstanding {
            "Rework is avoidable only where the primary cause is a misunderstanding."
        } else if is_avoidable && self.discarded.is_empty() {
            "Mark the turns that were thrown away."
        } else {
            return Ok(());
        })
    }
}

impl Review {
    pub fn disputes(&self, own: &Attribution) -> bool {
        let theirs = &self.attribution;
        self.settled_from.is_none() && (theirs.primary, theirs.avoidable()) != (own.primary, own.avoidable())
    }
}

impl Record for Attribution {
    const KIND: &str = "label-cause";

    fn turn(&self) -> Option<Id> {
        Some(self.id)
    }
}

impl Record for Review {
    const KIND: &str = "label-cause-review";

    fn turn(&self) -> Option<Id> {
        Some(self.attribution.id)
    }
}
