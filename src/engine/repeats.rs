//! Finds which of very many ids occur more than once, so that only those need a place in a table.

use rustc_hash::FxHashSet;

use crate::id::Id;

/// With this many slots for each id, one lone id in 32 finds its slot taken, and needs a closer look.
const SLOTS_PER_ID: usize = 16;

pub fn among<'a>(lists: impl Iterator<Item = &'a [Id]> + Clone) -> FxHashSet<Id> {
    let slots = lists.clone().map(<[Id]>::len).sum::<usize>() * SLOTS_PER_ID;
    let mut taken = vec![0u64; slots.div_ceil(64).next_power_of_two()];
    // Ids are hashes already.
    let mask = taken.len() - 1;
    let slot = |id: &Id| ((id.0 >> 6) as usize & mask, 1 << (id.0 & 63));
    let mut suspects = FxHashSet::default();
    for id in lists.clone().flatten() {
        let (word, bit) = slot(id);
        if taken[word] & bit != 0 {
            suspects.insert(*id);
        }
        taken[word] |= bit;
    }
    drop(taken);
    let mut seen = FxHashSet::with_capacity_and_hasher(suspects.len(), Default::default());
    lists.flatten().copied().filter(|id| suspects.contains(id) && !seen.insert(*id)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_repeat_is_found_and_no_other() {
        let ids: Vec<_> = (0..1000).map(|n| Id::default().nth(n)).collect();
        let repeats = among([&ids[..], &ids[..100], &ids[..1]].into_iter());
        assert_eq!(repeats, ids[..100].iter().copied().collect());
    }
}
