//! Tells which of very many ids may occur more than once, so that only those need a place in a table.

use crate::id::Id;

/// With this many slots for each id, one lone id in 17 shares its slot, and passes for a repeat.
const SLOTS_PER_ID: usize = 16;

pub struct Repeats {
    /// For each 32 slots, which were taken once, and which again.
    words: Vec<[u32; 2]>,
}

impl Repeats {
    pub fn with_room(ids: usize) -> Self {
        Self { words: vec![[0; 2]; (ids * SLOTS_PER_ID).div_ceil(32).next_power_of_two()] }
    }

    pub fn note(&mut self, id: Id) {
        let (word, bit) = self.slot(id);
        let [once, again] = &mut self.words[word];
        *again |= *once & bit;
        *once |= bit;
    }

    /// Never false for an id that was noted twice.
    pub fn may_hold(&self, id: Id) -> bool {
        let (word, bit) = self.slot(id);
        self.words[word][1] & bit != 0
    }

    /// Ids are hashes already.
    fn slot(&self, id: Id) -> (usize, u32) {
        ((id.0 >> 5) as usize & (self.words.len() - 1), 1 << (id.0 & 31))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_repeat_is_found_and_few_others() {
        let id = |n| Id::default().nth(n);
        let mut repeats = Repeats::with_room(1100);
        (0..1000).chain(0..100).for_each(|n| repeats.note(id(n)));
        assert!((0..100).all(|n| repeats.may_hold(id(n))));
        assert!((100..1000).filter(|&n| repeats.may_hold(id(n))).count() < 90);
    }
}
