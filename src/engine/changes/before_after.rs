//! A change's measure before and after its day, tested against dates on which nothing changed.

use serde::{Deserialize, Serialize};

use super::compare::{Comparison, Outcome, by_session, estimate};
use super::measure::Case;
use super::{Change, Difference};
use crate::analyse::Dates;
use crate::classify::Detector;
use crate::day::Day;
use crate::id::Id;
use crate::settings::Settings;
use crate::stats::Rate;
use crate::workspace::Workspace;

const WEEK: i32 = 7;
const MOST_PLACEBOS: usize = 8;
/// A week with fewer cases is not called bad.
const BAD_WEEK_MIN: usize = 10;
/// A gain does not stand if this share of placebo dates shows one as large.
const PLACEBO_SHARE: f64 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BeforeAfter {
    pub comparison: Comparison,
    /// The first day that is left out. The last is the change's own, which is part before and part after.
    pub left_out_from: Day,
    pub left_out: Rate,
    pub left_out_turns: Vec<Id>,
    /// The last day of the period after.
    pub until: Day,
    /// The day of the newest turn in its scope, if that came before the days that are compared.
    pub ended_early: Option<Day>,
    pub over_time: Vec<Point>,
    pub placebos: Vec<Placebo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub first: Day,
    pub last: Day,
    pub rate: Rate,
    pub turns: Vec<Id>,
}

/// The same comparison on an earlier date that followed a bad week.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placebo {
    pub day: Day,
    pub week: Rate,
    pub difference: Difference,
}

impl BeforeAfter {
    pub fn of(change: &Change, workspace: &Workspace) -> Self {
        let (cases, settings) = (dated_cases(change, workspace), workspace.settings());
        let periods = Periods::around(change.day, change.days_left_out, settings);
        let mut sides = [periods.before, periods.after].map(|days| within(&cases, days).to_vec());
        let mut comparison = Comparison::of(&change.measure, &mut sides, None, workspace);
        let cases = judged_like(cases, sides.iter().flatten().next(), change, workspace);
        let placebos = placebos(within(&cases, (Day(i32::MIN), periods.before.1)), change, settings);
        let is_over = workspace.today() > periods.after.1;
        if let Some(real) = comparison.difference {
            weigh(&mut comparison, real, &placebos, is_over);
        } else if is_over && comparison.outcome != Outcome::NoBaseline {
            comparison.outcome = Outcome::NoSequel;
        }
        comparison.cautions.extend(overlaps(change, &sides, workspace));
        let left_out = within(&cases, (periods.before.1 + 1, change.day));
        Self {
            comparison,
            left_out_from: periods.before.1 + 1,
            left_out: total(left_out),
            left_out_turns: ids(left_out),
            until: periods.after.1,
            ended_early: span(&cases).map(|(_, last)| last).filter(|&last| last < periods.before.0),
            over_time: over_time(within(&cases, (periods.before.0, periods.after.1)), change.day),
            placebos,
        }
    }
}

pub fn has_baseline(change: &Change, workspace: &Workspace) -> bool {
    let before = Periods::around(change.day, change.days_left_out, workspace.settings()).before;
    estimate(&by_session(within(&dated_cases(change, workspace), before)), workspace.settings()).is_some()
}

/// Each is a first and a last day.
struct Periods {
    before: (Day, Day),
    after: (Day, Day),
}

impl Periods {
    fn around(day: Day, days_left_out: u32, settings: &Settings) -> Self {
        let (length, left_out) = (settings.change_period_days as i32, day + -(days_left_out as i32));
        Self { before: (left_out + -length, left_out + -1), after: (day + 1, day + length) }
    }
}

/// In order of their days.
fn dated_cases<'a>(change: &Change, workspace: &'a Workspace) -> Vec<Case<'a>> {
    let mut turns = workspace.scope(&change.filter(Dates::All)).turns;
    turns.retain(|turn| turn.day.is_some());
    change.measure.cases(&turns, workspace)
}

/// The chart and the placebos keep to the classifier that the comparison kept.
fn judged_like<'a>(
    mut cases: Vec<Case<'a>>,
    like: Option<&Case>,
    change: &Change,
    workspace: &Workspace,
) -> Vec<Case<'a>> {
    if change.measure.rests_on_classifier() {
        let current = workspace.detector().id();
        let kept = like.map_or(Detector::blind_id(&current), |(turn, _)| turn.blind_classifier(&current));
        cases.retain(|(turn, _)| turn.blind_classifier(&current) == kept);
    }
    cases
}

fn within<'a, 'b>(cases: &'b [Case<'a>], (first, last): (Day, Day)) -> &'b [Case<'a>] {
    let cases = &cases[cases.partition_point(|(turn, _)| turn.day < Some(first))..];
    &cases[..cases.partition_point(|(turn, _)| turn.day <= Some(last))]
}

fn total(cases: &[Case]) -> Rate {
    cases.iter().map(|&(_, rate)| rate).sum()
}

fn ids(cases: &[Case]) -> Vec<Id> {
    cases.iter().map(|(turn, _)| turn.id).collect()
}

fn span(cases: &[Case]) -> Option<(Day, Day)> {
    cases.first()?.0.day.zip(cases.last()?.0.day)
}

/// The ends of the latest weeks that were worse than usual. `cases` all precede the change's left-out days.
fn placebos(cases: &[Case], change: &Change, settings: &Settings) -> Vec<Placebo> {
    let Some((first, last)) = span(cases) else { return Vec::new() };
    let usual = total(cases).value();
    let placebo = |day: Day| {
        let week = total(within(cases, (day + (1 - WEEK), day)));
        (week.of >= BAD_WEEK_MIN && week.value() > usual).then_some(())?;
        let periods = Periods::around(day, change.days_left_out, settings);
        let side = |days| estimate(&by_session(within(cases, days)), settings);
        Some(Placebo {
            day,
            week,
            difference: Difference::between(side(periods.before)?, side(periods.after)?),
        })
    };
    (1..=(last - first) / WEEK)
        .filter_map(|weeks| placebo(last + -weeks * WEEK))
        .take(MOST_PLACEBOS)
        .collect()
}

fn weigh(comparison: &mut Comparison, real: Difference, placebos: &[Placebo], is_over: bool) {
    let is_as_good =
        |placebo: &Placebo| placebo.difference.high < 0.0 && placebo.difference.value <= real.value;
    let as_good: Rate = placebos.iter().map(is_as_good).collect();
    match comparison.outcome {
        Outcome::Better if as_good.at_least(PLACEBO_SHARE) => {
            comparison.outcome = Outcome::NoClearChange;
            let Rate { hits, of } = as_good;
            let caution =
                format!("It fell, but as far at {hits} of {of} placebo dates, when nothing had changed.");
            comparison.cautions.insert(0, caution);
        }
        Outcome::TooEarly(_) if is_over => comparison.outcome = Outcome::NoClearChange,
        _ => {}
    }
}

/// The other changes that touch the same turns, within the days compared.
fn overlaps(change: &Change, sides: &[Vec<Case>; 2], workspace: &Workspace) -> Option<String> {
    let (first, last) = (span(&sides[0])?.0, span(&sides[1])?.1);
    let may_meet = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
    let overlaps = |other: &&Change| {
        other.id != change.id
            && (first..last).contains(&other.day)
            && may_meet(&other.project, &change.project)
    };
    let names: Vec<_> = workspace.shown_changes().iter().filter(overlaps).map(|other| &*other.name).collect();
    (!names.is_empty()).then(|| format!("Other changes fall within these days: {}.", names.join("; ")))
}

/// Runs of equal length, of which one ends on the change's day.
fn over_time(cases: &[Case], day: Day) -> Vec<Point> {
    let Some((first, last)) = span(cases) else { return Vec::new() };
    let (first, last) = (first.min(day), last.max(day + 1));
    let holds_enough =
        |step: &i32| cases.len() as i32 * step >= 20 * (last - first) && (last - first) / step <= 45;
    let step = [1, 2, 3].into_iter().find(holds_enough).unwrap_or(WEEK * (1 + (last - first) / (WEEK * 60)));
    let run_of = |other: Day| (other - day - 1).div_euclid(step);
    let point = |run: i32| {
        let days = (day + (run * step + 1), day + (run + 1) * step);
        let cases = within(cases, days);
        Point { first: days.0, last: days.1, rate: total(cases), turns: ids(cases) }
    };
    (run_of(first)..=run_of(last)).map(point).collect()
}
