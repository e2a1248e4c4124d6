//! Stuck runs: stretches of a session in which the person pushed back on nearly every turn.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::corpus::Turn;
use crate::id::Id;
use crate::settings::Settings;

/// From its first pushed-back turn to its last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StuckRun {
    /// The turn at which the reader opens.
    pub start: Id,
    /// The [`Turn::number`] of its first turn and of its last.
    pub numbers: (u32, u32),
    /// Its place among the turns that it was found in, which is its place on their ribbon.
    pub cells: Range<usize>,
    pub pushed_back: u32,
    /// The agent's working time. `None` where the format has no times.
    pub minutes: Option<f64>,
    /// The main thread's, cache reads included. `None` where none are recorded.
    pub tokens: Option<u64>,
}

/// The runs among some turns of one session, given in its order. Runs that share a turn are one.
pub fn runs<'a>(turns: impl IntoIterator<Item = &'a Turn>, settings: &Settings) -> Vec<StuckRun> {
    let turns: Vec<_> = turns.into_iter().collect();
    let pushed_back: Vec<_> = (0..turns.len()).filter(|&cell| turns[cell].mark().is_pushback()).collect();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for window in pushed_back.windows(settings.stuck_pushbacks.max(1)) {
        let (first, last) = (window[0], window[window.len() - 1]);
        if turns[last].number.abs_diff(turns[first].number) < settings.stuck_window {
            match spans.last_mut() {
                Some(span) if first < span.end => span.end = last + 1,
                _ => spans.push(first..last + 1),
            }
        }
    }
    let run = |cells: Range<usize>| {
        let turns = &turns[cells.clone()];
        let tokens = turns.iter().map(|turn| turn.tokens).sum::<crate::event::Tokens>().total();
        StuckRun {
            start: turns[0].id,
            numbers: (turns[0].number, turns[turns.len() - 1].number),
            cells,
            pushed_back: turns.iter().filter(|turn| turn.mark().is_pushback()).count() as u32,
            minutes: turns.iter().filter_map(|turn| turn.minutes).reduce(|sum, minutes| sum + minutes),
            tokens: (tokens > 0).then_some(tokens),
        }
    };
    spans.into_iter().map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::play;

    /// One turn for each character, pushed back on where it is `x`.
    fn found(pattern: &str) -> Vec<StuckRun> {
        let turn = |mark| {
            format!("you next step\nwait 60\nsay Done.\n{}", if mark == 'x' { "interrupt\n" } else { "" })
        };
        let workspace = play(&pattern.chars().map(turn).collect::<String>());
        runs(&workspace.corpus().turns, workspace.settings())
    }

    fn spans(pattern: &str) -> Vec<(u32, u32)> {
        found(pattern).iter().map(|run| run.numbers).collect()
    }

    #[test]
    fn four_pushbacks_within_five_turns_are_a_run() {
        assert_eq!(spans("xxxx"), [(1, 4)]);
        assert_eq!(spans(".xx.xx."), [(2, 6)]);
        assert_eq!(spans("xxx..x"), []);
        assert_eq!(spans("x.x.x.x.x"), []);
    }

    #[test]
    fn runs_that_share_a_turn_are_one() {
        assert_eq!(spans("xxxx.xxx"), [(1, 8)]);
        assert_eq!(spans("xxxx..xxxx"), [(1, 4), (7, 10)]);
    }

    #[test]
    fn a_run_says_what_it_took() {
        let run = &found(".xx.xx.")[0];
        assert_eq!((run.cells.clone(), run.pushed_back, run.minutes), (1..6, 4, Some(5.0)));
        assert!(run.tokens > Some(5 * 14_000));
    }
}
