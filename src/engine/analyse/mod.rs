//! Figures about the turns in a [`Scope`]. Each comes with the [`Pick`] that opens its turns.

pub mod audit;
pub mod breakdown;
pub mod calibration;
pub mod census;
pub mod discovery;
mod filter;
pub mod live;
pub mod nudges;
pub mod overall;
mod pick;
pub mod rules;
mod scope;
pub mod stuck;
#[cfg(test)]
mod tests;
pub mod words;
pub mod workers;

pub use filter::{Dates, Filter, Window};
pub use pick::{Pick, Test};
pub use scope::Scope;
