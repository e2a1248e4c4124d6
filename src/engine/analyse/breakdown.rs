//! The turns of a scope, binned for charts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Pick, Scope, Test, Window};
use crate::corpus::{Mark, Turn};
use crate::day::Day;
use crate::stats::{Rate, percentile};

/// Up to this many days are drawn singly. More are drawn by the week, or by several weeks.
const MOST_COLUMNS: i32 = 62;
const MOST_BINS: u32 = 24;
/// A trend pools its periods until each has about this many answered turns, but keeps this many points.
const TURNS_A_POINT: usize = 15;
const FEWEST_POINTS: usize = 6;

/// How the turns of a day or a week ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Period {
    pub first: Day,
    pub last: Day,
    /// In the order of [`Mark::ALL`].
    pub marks: [usize; 6],
    pub pushback: Rate,
}

/// Runs of days of equal length that cover the scope's window, or its turns if that has no bounds.
pub fn periods(scope: &Scope) -> Vec<(Day, Day)> {
    periods_over(scope.turns.iter().filter_map(|turn| turn.day), scope.window)
}

/// As [`periods`], for any days.
pub fn periods_over(days: impl Iterator<Item = Day> + Clone, window: Window) -> Vec<(Day, Day)> {
    let days = days.chain(window.days.into_iter().flat_map(<[_; 2]>::from));
    let Some((first, last)) = days.clone().min().zip(days.max()) else { return Vec::new() };
    let (start, step) = match last - first {
        ..MOST_COLUMNS => (first, 1),
        span => (first.week_start(), 7 * (1 + span / (7 * 2 * MOST_COLUMNS))),
    };
    (0..=(last - start) / step).map(|n| (start + n * step, start + (n * step + step - 1))).collect()
}

pub fn over_time(scope: &Scope) -> Vec<Period> {
    let empty = |(first, last)| Period { first, last, marks: [0; 6], pushback: Rate::default() };
    let mut periods: Vec<_> = periods(scope).into_iter().map(empty).collect();
    for (turn, day) in scope.turns.iter().filter_map(|turn| Some((turn, turn.day?))) {
        let index = periods.partition_point(|period| period.last < day);
        periods[index].marks[turn.mark() as usize] += 1;
        if turn.mark() != Mark::Open {
            periods[index].pushback.add(turn.mark().is_pushback());
        }
    }
    periods
}

/// `periods`, pooled where they hold too few turns for a rate. The newest pool is a whole one.
pub fn trend(periods: &[Period]) -> Vec<Period> {
    let busy = periods.iter().filter(|period| period.pushback.of > 0).count();
    let answered: usize = periods.iter().map(|period| period.pushback.of).sum();
    let size = (TURNS_A_POINT * busy).div_ceil(answered.max(1)).min(periods.len() / FEWEST_POINTS).max(1);
    let pool = |pool: &[Period]| Period {
        first: pool[0].first,
        last: pool[pool.len() - 1].last,
        marks: std::array::from_fn(|mark| pool.iter().map(|period| period.marks[mark]).sum()),
        pushback: pool.iter().map(|period| period.pushback).sum(),
    };
    periods.rchunks(size).rev().map(pool).collect()
}

/// The replies of `low` to `high` words. The last bin's `high` is `u32::MAX`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub low: u32,
    pub high: u32,
    pub count: usize,
}

/// Bins of one round width, which reach past most replies and past `at_least` words.
pub fn reply_lengths(scope: &Scope, at_least: u32) -> Vec<Bin> {
    let words = || scope.replies().map(|turn| turn.reply_words);
    let Some(reach) = percentile(words(), 0.95).map(|words| words.max(at_least)) else { return Vec::new() };
    let mut widths = (0..8).flat_map(|power| [5, 10, 20, 25].map(|width| width * 10_u32.pow(power)));
    let width = widths.find(|&width| reach / width < MOST_BINS).unwrap_or(reach);
    let last = reach.div_ceil(width);
    let high = |n: u32| if n == last { u32::MAX } else { width.saturating_mul(n + 1) };
    let bin = |n| Bin { low: width.saturating_mul(n).saturating_add(1), high: high(n), count: 0 };
    let mut bins: Vec<_> = (0..=last).map(bin).collect();
    words().for_each(|words| bins[((words - 1) / width).min(last) as usize].count += 1);
    bins
}

/// The pushback rate of some of the turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub label: String,
    pub pushback: Rate,
    pub interval: (f64, f64),
    /// The turns in the rate's denominator.
    pub pick: Pick,
}

impl Group {
    fn new(label: String, pushback: Rate, test: Test) -> Option<Self> {
        Some(Self {
            label,
            pushback,
            interval: pushback.interval()?,
            pick: Pick::from(Test::Answered).and(test),
        })
    }
}

/// Turns with no final reply are left out: most are turns that the person stopped, so they say nothing of length.
pub fn by_reply_length(scope: &Scope) -> Vec<Group> {
    by_range(scope, &[1, 25, 50, 100, 200, 400], |turn| Some(turn.reply_words), Test::ReplyWords)
}

pub fn by_tool_calls(scope: &Scope) -> Vec<Group> {
    let calls = |turn: &Turn| scope.corpus.records(turn).tool_calls.then_some(turn.tool_calls);
    by_range(scope, &[0, 1, 3, 8, 15, 30], calls, Test::ToolCalls)
}

/// The busiest first.
pub fn by_project(scope: &Scope) -> Vec<Group> {
    by_name(scope, |turn| Some(&scope.corpus.session_of(turn).project), Test::Project)
}

/// The busiest first. A turn that no model answered is left out.
pub fn by_model(scope: &Scope) -> Vec<Group> {
    by_name(scope, |turn| turn.model.as_ref(), Test::Model)
}

fn by_range(
    scope: &Scope,
    starts: &[u32],
    measure: impl Fn(&Turn) -> Option<u32>,
    test: fn(u32, u32) -> Test,
) -> Vec<Group> {
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([u32::MAX]);
    let group = |(&low, high): (&u32, u32)| {
        let within =
            scope.turns.iter().filter(|turn| measure(turn).is_some_and(|n| (low..=high).contains(&n)));
        let label = match high {
            u32::MAX => format!("{low}+"),
            _ if high == low => low.to_string(),
            _ => format!("{low}–{high}"),
        };
        Group::new(label, within.filter_map(|turn| turn.pushback()).collect(), test(low, high))
    };
    starts.iter().zip(ends).filter_map(group).collect()
}

fn by_name<'a>(
    scope: &Scope<'a>,
    name: impl Fn(&'a Turn) -> Option<&'a String>,
    test: fn(String) -> Test,
) -> Vec<Group> {
    let mut rates: BTreeMap<&String, Rate> = BTreeMap::new();
    for (name, pushed_back) in scope.turns.iter().filter_map(|&turn| name(turn).zip(turn.pushback())) {
        rates.entry(name).or_default().add(pushed_back);
    }
    let groups =
        rates.into_iter().filter_map(|(name, rate)| Group::new(name.clone(), rate, test(name.clone())));
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|group| Reverse(group.pushback.of));
    groups
}
