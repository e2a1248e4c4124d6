//! Which turns said a followed instruction again.

use crate::corpus::Turn;
use crate::id::Id;
use crate::workspace::Workspace;

pub struct Repeats;

impl Repeats {
    pub fn of(_: &Workspace) -> Self {
        Self
    }

    /// What history keeps, so that the measure outlives the words.
    pub fn of_turn(&self, turn: &Turn) -> Vec<(Id, bool)> {
        turn.remembered.as_ref().map(|remembered| remembered.repeats.clone()).unwrap_or_default()
    }
}
