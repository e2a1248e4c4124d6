//! Measures how often the comparison is wrong on real transcripts. `docs/changes.md` has the figures.
//!
//! `cargo run --example check_comparisons -- FOLDER [FIRST_SEED]`

use std::path::Path;

use anyhow::{Context, Result, ensure};
use debrief::analyse::Dates;
use debrief::changes::{Difference, Estimate, Measure};
use debrief::read::{fate_by_name, read_bytes};
use debrief::stats::Rate;
use debrief::workspace::Workspace;
use fastrand::Rng;
use rayon::prelude::*;

const RUNS: u64 = 1_000;
const MOST_FALSE_CLAIMS: f64 = 0.07;
const LEAST_POWER: f64 = 0.8;
const TURNS_A_SIDE: usize = 1_000;
/// For the bad-week check, the sessions are dealt into this many weeks of this many each.
const WEEKS: usize = 8;
const SESSIONS_A_WEEK: usize = 10;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let workspace = load(Path::new(&arguments.next().context("give a folder of transcripts")?))?;
    let first_seed: u64 = arguments.next().map_or(Ok(0), |seed| seed.parse())?;
    let sessions = pushback_by_session(&workspace);
    ensure!(sessions.len() >= WEEKS * SESSIONS_A_WEEK, "{} sessions are too few", sessions.len());
    let Rate { hits, of } = sessions.iter().copied().sum();
    println!(
        "{} sessions, pushback on {hits} of {of} turns, by {}",
        sessions.len(),
        workspace.detector().id()
    );

    let check = |name: &str, claims: &(dyn Fn(Vec<Rate>, &mut Rng) -> bool + Sync)| {
        let run = |&seed: &u64| {
            let (mut random, mut shuffled) = (Rng::with_seed(seed), sessions.clone());
            random.shuffle(&mut shuffled);
            claims(shuffled, &mut random)
        };
        let share = (first_seed..first_seed + RUNS).into_par_iter().filter(run).count() as f64 / RUNS as f64;
        println!("{:5.1}%  {name}", share * 100.0);
        share
    };
    let mut worst = 0.0;
    for size in [5, 10, 30, sessions.len() / 2] {
        let share = check(&format!("false claims, {size} sessions a side"), &|all, _| {
            difference(&all[..size], &all[size..2 * size]).is_some_and(Difference::is_clear)
        });
        worst = share.max(worst);
    }
    check("false gains after the worst week, with that week as the baseline", &|all, _| {
        let (_, worst, after) = around_worst_week(&all);
        is_better(worst, after)
    });
    check("false gains after the worst week, with that week left out", &|all, _| {
        let (before, _, after) = around_worst_week(&all);
        is_better(before, after)
    });
    let power = check(&format!("planted halvings found, {TURNS_A_SIDE} turns a side"), &|all, random| {
        let (before, mut after) = (resample(&all, random), resample(&all, random));
        after
            .iter_mut()
            .for_each(|session| session.hits = (0..session.hits).filter(|_| random.bool()).count());
        is_better(&before, &after)
    });
    ensure!(worst <= MOST_FALSE_CLAIMS, "too many false claims");
    ensure!(power >= LEAST_POWER, "too little power");
    Ok(())
}

fn load(folder: &Path) -> Result<Workspace> {
    let mut workspace = Workspace::new(jiff::Timestamp::now(), jiff::tz::TimeZone::UTC);
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        let path = entry.path().to_string_lossy();
        if entry.file_type().is_file() && fate_by_name(&path).is_none() {
            read_bytes(&path, &std::fs::read(entry.path())?).into_iter().for_each(|read| workspace.add(read));
        }
    }
    Ok(workspace)
}

fn pushback_by_session(workspace: &Workspace) -> Vec<Rate> {
    let sessions = workspace.scope(&Dates::All.into()).by_session();
    let rate = |turns: &[_]| Measure::Pushback.cases(turns, workspace).iter().map(|&(_, rate)| rate).sum();
    sessions.iter().map(|(_, turns)| rate(turns)).filter(|rate: &Rate| rate.of > 0).collect()
}

fn difference(before: &[Rate], after: &[Rate]) -> Option<Difference> {
    Some(Difference::between(Estimate::of(before)?, Estimate::of(after)?))
}

fn is_better(before: &[Rate], after: &[Rate]) -> bool {
    difference(before, after).is_some_and(|difference| difference.high < 0.0)
}

/// The sessions before, in and after the worst of the middle weeks.
fn around_worst_week(all: &[Rate]) -> (&[Rate], &[Rate], &[Rate]) {
    let weeks = |first: usize, end: usize| &all[first * SESSIONS_A_WEEK..end * SESSIONS_A_WEEK];
    let rate =
        |&week: &usize| weeks(week, week + 1).iter().copied().sum::<Rate>().value().unwrap_or_default();
    let worst = (1..WEEKS - 1).max_by(|a, b| rate(a).total_cmp(&rate(b))).unwrap_or(1);
    (weeks(0, worst), weeks(worst, worst + 1), weeks(worst + 1, WEEKS))
}

/// Whole sessions, drawn with replacement. The last is thinned to make the number of turns exact.
fn resample(all: &[Rate], random: &mut Rng) -> Vec<Rate> {
    let (mut drawn, mut room) = (Vec::new(), TURNS_A_SIDE);
    while room > 0 {
        let Rate { hits, of } = all[random.usize(..all.len())];
        let mut turns: Vec<bool> = (0..of).map(|turn| turn < hits).collect();
        random.shuffle(&mut turns);
        drawn.push(turns.into_iter().take(room).collect());
        room = room.saturating_sub(of);
    }
    drawn
}
