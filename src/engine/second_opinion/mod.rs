//! Which prompts deserved more than one model, what the person did about it, and how right the gate is.

pub mod brief;
mod gate;
pub mod log;
pub mod precision;
mod records;
#[cfg(test)]
mod tests;

pub use gate::{Score, Scores, Standing, input};
pub use records::{Edit, Encounter, GateLabel, Response, Shadow};
