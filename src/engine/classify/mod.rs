//! Judges how the person reacted to the agent's last answer.

mod verdict;

pub use verdict::{Exchange, Judge, Reaction, Theme, Verdict};
