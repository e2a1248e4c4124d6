//! Judges how the person reacted to the agent's last answer, and whether a prompt deserves a second opinion.

mod adapt;
mod detector;
mod explain;
mod gate;
mod model;
pub(crate) mod prose;
mod rules;
pub mod train;
mod verdict;

pub use adapt::{Adaptation, Adapted, CrossCheck, MIN_LABELS_TO_ADAPT, MIN_OTHER_LABELS, adapt};
pub use detector::{Classifier, Detector, DetectorSettings, RuleHit};
pub use explain::Reason;
pub use gate::{GateClass, GateInput, GateVerdict};
pub use rules::PhraseRule;
pub use verdict::{Exchange, Judge, Reaction, Theme, Verdict};

#[cfg(test)]
mod tests;
