//! How the person briefs an agent: at what length, with which habits, and how those turns then went.

use serde::{Deserialize, Serialize};

use super::{Habit, Heart, Words};
use crate::analyse::Scope;
use crate::stats::{Rate, median};

/// Briefs are grouped by these lengths in words, both ends included.
const LENGTHS: [(u32, u32); 5] = [(0, 5), (6, 15), (16, 40), (41, 100), (101, u32::MAX)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portrait {
    /// See [`Heart::is_brief`].
    pub briefs: usize,
    pub words_p50: Option<u32>,
    pub lengths: Vec<Length>,
    pub traits: Vec<Trait>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Length {
    pub words: (u32, u32),
    pub briefs: Share,
    pub corrected: Share,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trait {
    pub habit: Habit,
    /// A lower bound.
    pub briefs: Share,
    /// Of the answered turns that a brief with the habit opened, those corrected or stopped.
    pub corrected_with: Share,
    pub corrected_without: Share,
    /// The two intervals do not overlap.
    pub differs: bool,
    /// Seldom or never seen, in enough briefs to say so.
    pub lacking: bool,
}

/// A rate with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub rate: Rate,
    pub interval: Option<(f64, f64)>,
}

impl From<Rate> for Share {
    fn from(rate: Rate) -> Self {
        Self { rate, interval: rate.interval() }
    }
}

impl Portrait {
    pub fn of(words: &Words, scope: &Scope) -> Self {
        let briefs: Vec<(usize, &Heart, Option<bool>)> = (words.hearts_in(scope).into_iter())
            .filter(|(_, heart)| heart.is_brief())
            .map(|(index, heart)| (index, heart, heart.pushback(scope.corpus)))
            .collect();
        // How many briefs pass the test, and how their turns went.
        let figures = |test: &dyn Fn(usize, &Heart) -> bool| -> (Share, Share) {
            let (mut share, mut corrected) = (Rate::default(), Rate::default());
            for &(index, heart, pushback) in &briefs {
                let passes = test(index, heart);
                share.add(passes);
                pushback.filter(|_| passes).into_iter().for_each(|hit| corrected.add(hit));
            }
            (share.into(), corrected.into())
        };
        let length = |(low, high)| {
            let (briefs, corrected) = figures(&|_, heart| (low..=high).contains(&heart.words));
            Length { words: (low, high), briefs, corrected }
        };
        let habits = words.habits();
        let of_habit = |habit| {
            let (briefs, corrected_with) = figures(&|index, _| habits[index].has(habit));
            let (_, corrected_without) = figures(&|index, _| !habits[index].has(habit));
            let intervals = corrected_with.interval.zip(corrected_without.interval);
            let differs = intervals.is_some_and(|(with, without)| with.1 < without.0 || without.1 < with.0);
            let lacking = briefs.rate.of >= scope.settings.habit_min_briefs
                && !briefs.rate.at_least(scope.settings.habit_rare_share);
            Trait { habit, briefs, corrected_with, corrected_without, differs, lacking }
        };
        Self {
            briefs: briefs.len(),
            words_p50: median(briefs.iter().map(|(_, heart, _)| heart.words)),
            lengths: LENGTHS.map(length).into(),
            traits: Habit::ALL.map(of_habit).into(),
        }
    }
}
