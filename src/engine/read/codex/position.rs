//! Ids for records that have none. A fork copies its parent's lines under fresh times, with no mark where
//! the copy ends, so a record is known by its turn and its place in that turn.
//!
//! A turn is known by its `turn_id`. Versions without one name it after the first ancestor's thread and all
//! the prompts that lead up to it.

use super::header::Header;
use crate::event::Millis;
use crate::id::{Id, uuid_time};
use crate::read::format::epoch_time;
use crate::read::json::Json;

/// Shorter turn ids are counters, which every thread repeats.
const UNIQUE_ID_LEN: usize = 32;

/// Each is counted apart, so that a line which a copy leaves out shifts no other layer.
#[derive(Clone, Copy)]
pub enum Layer {
    Said,
    Injected,
    Work,
    Mark,
}

#[derive(Default)]
pub struct Position {
    pub turn: Id,
    counts: [u64; 4],
    has_turn_id: bool,
    /// The turn is known to be an ancestor's.
    pub is_copy: bool,
    /// When the ancestor began that turn.
    pub copied_from: Option<Millis>,
}

impl Position {
    pub fn at_start_of(thread: &str) -> Self {
        Self { turn: Id::of(thread), ..Self::default() }
    }

    pub fn start_turn(&mut self, task: Json, header: &Header) {
        let id = task.get("turn_id").text();
        if id.len() < UNIQUE_ID_LEN {
            self.has_turn_id = false;
            return;
        }
        // `started_at` is in whole seconds, so the turn may have begun up to a second later.
        let stated = || epoch_time(task.get("started_at"), 1000).map(|at| (at, 999));
        let began = uuid_time(&id).map(|at| (at, 0)).or_else(stated);
        let is_copy = !header.ancestors.is_empty()
            && began.zip(header.started).is_some_and(|((at, slack), forked)| at < forked - slack);
        let copied_from = began.map(|(at, _)| at).filter(|_| is_copy);
        *self = Self { has_turn_id: true, is_copy, copied_from, ..Self::at_start_of(&id) };
    }

    pub fn start_prompt(&mut self, text: &str) {
        if !self.has_turn_id {
            *self = Self { turn: self.turn.and(text), ..Self::default() };
        }
    }

    pub fn next(&mut self, layer: Layer) -> Id {
        self.counts[layer as usize] += 1;
        self.turn.nth(layer as u64).nth(self.counts[layer as usize])
    }
}
