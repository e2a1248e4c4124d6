//! The person's labels, and what they say about the detector.
//!
//! A label outranks every classifier in every figure. Only the dev set trains anything.

pub mod adaptation;
pub mod agreement;
mod book;
pub mod cases;
pub mod comparison;
pub mod corrected;
mod edit;
mod import;
mod label;
pub mod queue;
pub mod report;
pub mod rows;
pub mod rule_effect;
mod sample;
pub mod scores;
#[cfg(test)]
mod tests;

pub use book::{Book, KEY_PREFIXES, sha256};
pub(crate) use edit::Relabelling;
pub use edit::{Edit, Edited};
pub use import::FILE_NAMES;
pub use label::{Choice, Consent, Excerpt, Freeze, Label, LabelSet, Opinion, Sample, Seen};
