//! Draws a seeded random sample of turns, spread over as many sessions as there are.
//!
//! A long session is likelier to be drawn than a short one, up to certainty. Past that its turns are
//! under-represented, and each one's weight says by how much.

use super::label::Sample;
use super::queue::is_labellable;
use crate::id::Id;
use crate::workspace::Workspace;

/// From all that is loaded, whatever the filter, but for turns that already have a label.
pub fn draw(workspace: &Workspace, seed: u32) -> Result<Sample, String> {
    let (corpus, book) = (workspace.corpus(), workspace.book());
    let fresh = |session| {
        let turns = corpus.turns_of(session).iter();
        let turns = turns.filter(|turn| is_labellable(turn) && !book.labels.contains_key(&turn.id));
        turns.map(|turn| turn.id).collect()
    };
    let sessions = corpus.sessions.iter().map(fresh).collect();
    let turns = from_sessions(sessions, workspace.settings().test_sample_size, seed);
    if turns.is_empty() {
        return Err("There are no unlabelled turns to draw from.".into());
    }
    // The time names the sample, so it must be later than every other's, and than the labels that it leaves out.
    let earlier = book.samples.keys().copied().chain(book.labels.values().map(|label| label.at));
    let at = earlier.map(|at| at + 1).fold(workspace.now.as_millisecond(), i64::max);
    Ok(Sample { at, seed, turns })
}

/// `size` turns, each with the inverse of its chance of being drawn.
pub(super) fn from_sessions(mut sessions: Vec<Vec<Id>>, size: usize, seed: u32) -> Vec<(Id, f64)> {
    let shuffle = |purpose: &str| {
        let salt = Id::of(purpose).nth(seed.into());
        move |id: &Id| salt.nth(id.0)
    };
    sessions.retain(|turns| !turns.is_empty());
    sessions.sort_by_cached_key(|turns| turns.iter().min().map(shuffle("sessions")));
    let shares = shares(&sessions.iter().map(Vec::len).collect::<Vec<_>>(), size);
    // Systematic sampling: the shares are laid end to end, and a turn is taken at each whole step.
    let mut reached = (shuffle("start")(&Id(0)).0 >> 11) as f64 / (1_u64 << 53) as f64;
    let mut drawn = Vec::new();
    for (mut turns, share) in sessions.into_iter().zip(shares) {
        let count = ((reached + share).floor() - reached.floor()).min(share.ceil()) as usize;
        reached += share;
        if count > 0 {
            let weight = turns.len() as f64 / share;
            turns.sort_by_cached_key(shuffle("turns"));
            drawn.extend(turns.into_iter().take(count).map(|id| (id, weight)));
        }
    }
    drawn.sort_by_cached_key(|(id, _)| shuffle("cards")(id));
    drawn
}

/// How many turns each session should give on average: in proportion to its length, up to the lowest
/// limit per session that still fills the sample.
fn shares(lengths: &[usize], size: usize) -> Vec<f64> {
    let size = size.min(lengths.iter().sum());
    let fills = |&limit: &usize| lengths.iter().map(|&length| length.min(limit)).sum::<usize>() >= size;
    let limit = (1..=size).find(fills).unwrap_or(1);
    let mut longest_first = lengths.to_vec();
    longest_first.sort_unstable_by(|a, b| b.cmp(a));
    let (mut wanted, mut pool) = (size, lengths.iter().sum::<usize>());
    for length in longest_first {
        if length * wanted <= limit * pool {
            break;
        }
        (wanted, pool) = (wanted - limit, pool - length);
    }
    lengths.iter().map(|&length| ((length * wanted) as f64 / pool as f64).min(limit as f64)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// A turn's id is its session's number times 1,000, plus its own.
    fn sessions(lengths: impl IntoIterator<Item = u64>) -> Vec<Vec<Id>> {
        (0..)
            .zip(lengths)
            .map(|(session, length)| (0..length).map(|n| Id(session * 1000 + n)).collect())
            .collect()
    }

    #[test]
    fn with_enough_sessions_none_gives_two_turns() {
        for count in [40, 41, 300] {
            let drawn = from_sessions(sessions((0..count).map(|n| 1 + n * n % 200)), 40, 7);
            let distinct: BTreeSet<_> = drawn.iter().map(|(id, _)| id.0 / 1000).collect();
            assert_eq!((drawn.len(), distinct.len()), (40, 40));
        }
    }

    #[test]
    fn few_sessions_share_the_sample_and_a_small_corpus_is_taken_whole() {
        assert_eq!(shares(&[500, 30, 2], 40), [19.0, 19.0, 2.0]);
        let drawn = from_sessions(sessions([3, 2]), 40, 7);
        assert_eq!(drawn.iter().map(|&(_, weight)| weight).collect::<Vec<_>>(), [1.0; 5]);
        assert_eq!(from_sessions(Vec::new(), 40, 7), []);
    }

    #[test]
    fn the_seed_decides_and_the_order_of_files_does_not() {
        let forwards = sessions(1..90);
        let backwards = forwards.iter().rev().cloned().collect();
        assert_eq!(from_sessions(forwards.clone(), 20, 1), from_sessions(backwards, 20, 1));
        assert_ne!(from_sessions(forwards.clone(), 20, 1), from_sessions(forwards, 20, 2));
    }

    #[test]
    fn on_average_the_weights_of_a_session_add_up_to_its_length() {
        let lengths = [200, 60, 20, 9, 5, 5, 3, 2];
        let mut totals = [0.0; 8];
        for seed in 0..2000 {
            for (id, weight) in from_sessions(sessions(lengths), 5, seed) {
                totals[id.0 as usize / 1000] += weight / 2000.0;
            }
        }
        for (total, length) in totals.into_iter().zip(lengths) {
            assert!((total / length as f64 - 1.0).abs() < 0.15, "{total} for {length}");
        }
    }
}
