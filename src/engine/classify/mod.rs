//! Judges how the person reacted to the agent's last answer.

mod detector;
mod prose;
mod rules;
mod verdict;

pub use detector::{Classifier, Detector, DetectorSettings};
pub use rules::PhraseRule;
pub use verdict::{Exchange, Judge, Reaction, Theme, Verdict};
