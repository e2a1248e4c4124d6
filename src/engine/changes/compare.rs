//! One measure in two sets of turns: the difference, the verdict, and what else differs between them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::interval::{Difference, Estimate, MIN_SESSIONS};
use super::measure::{Case, Measure};
use crate::corpus::{Corpus, Turn};
use crate::id::Id;
use crate::settings::Settings;
use crate::stats::Rate;
use crate::text::counted;
use crate::workspace::Workspace;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub measure: Measure,
    pub first: Side,
    pub second: Side,
    /// `None` until both sides are large enough.
    pub difference: Option<Difference>,
    /// How many cases a side needs for that.
    pub fewest: usize,
    /// Of the second side against the first.
    pub outcome: Outcome,
    /// What else could explain the difference, and what was left out.
    pub cautions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub rate: Rate,
    pub sessions: usize,
    pub interval: Option<(f64, f64)>,
    /// The turns in the denominator, and those among them that count.
    pub turns: Vec<Id>,
    pub hits: Vec<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Better,
    Worse,
    NoClearChange,
    /// About this many more are needed on the second side.
    TooEarly(usize),
    /// The first side is too small, which no wait can mend.
    NoBaseline,
    /// The second side is too small, and its period is over.
    NoSequel,
}

/// A way to tell turns apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facet {
    Model,
    Agent,
    Project,
}

impl Facet {
    pub const ALL: [Self; 3] = [Self::Model, Self::Agent, Self::Project];

    pub fn plural(self) -> &'static str {
        match self {
            Self::Model => "models",
            Self::Agent => "agents",
            Self::Project => "projects",
        }
    }

    pub fn of<'a>(self, turn: &'a Turn, corpus: &'a Corpus) -> Option<&'a str> {
        match self {
            Self::Model => turn.model.as_deref(),
            Self::Agent => Some(corpus.session_of(turn).agent.name()),
            Self::Project => Some(&corpus.session_of(turn).project),
        }
    }
}

impl Comparison {
    /// Takes out of `sides` the cases that another classifier judged. `apart` is how the sides are meant to differ.
    pub(super) fn of(
        measure: &Measure,
        sides: &mut [Vec<Case>; 2],
        apart: Option<Facet>,
        workspace: &Workspace,
    ) -> Self {
        let mut cautions = Vec::from_iter(keep_one_classifier(measure, sides, workspace));
        let facets = Facet::ALL.into_iter().filter(|&facet| Some(facet) != apart);
        cautions.extend(facets.filter_map(|facet| mix_shift(facet, sides, workspace)));
        let sessions = sides.each_ref().map(|cases| by_session(cases));
        let estimates = sessions.each_ref().map(|sessions| estimate(sessions, workspace.settings()));
        let [first, second] = [0, 1].map(|side| Side {
            rate: sessions[side].iter().copied().sum(),
            sessions: sessions[side].len(),
            interval: estimates[side].map(Estimate::interval),
            turns: sides[side].iter().map(|(turn, _)| turn.id).collect(),
            hits: sides[side].iter().filter(|(_, rate)| rate.hits > 0).map(|(turn, _)| turn.id).collect(),
        });
        let difference =
            estimates[0].zip(estimates[1]).map(|(first, second)| Difference::between(first, second));
        let outcome = match (estimates[0], difference) {
            (None, _) => Outcome::NoBaseline,
            (_, Some(difference)) if difference.high < 0.0 => Outcome::Better,
            (_, Some(difference)) if difference.low > 0.0 => Outcome::Worse,
            (Some(baseline), _) => match shortfall(baseline, &first, &second, workspace.settings()) {
                0 => Outcome::NoClearChange,
                more => Outcome::TooEarly(round_up(more)),
            },
        };
        let fewest = workspace.settings().change_min_turns;
        Self { measure: measure.clone(), first, second, difference, fewest, outcome, cautions }
    }

    /// The turns of two models, agents or projects.
    pub fn between(
        measure: &Measure,
        turns: &[&Turn],
        facet: Facet,
        names: [&str; 2],
        workspace: &Workspace,
    ) -> Self {
        let cases = measure.cases(turns, workspace);
        let named = |name| {
            cases
                .iter()
                .copied()
                .filter(|(turn, _)| facet.of(turn, workspace.corpus()) == Some(name))
                .collect()
        };
        Self::of(measure, &mut names.map(named), Some(facet), workspace)
    }
}

pub(super) fn by_session(cases: &[Case]) -> Vec<Rate> {
    let mut sessions: FxHashMap<usize, Rate> = FxHashMap::default();
    for &(turn, rate) in cases {
        let session = sessions.entry(turn.session).or_default();
        *session = [*session, rate].into_iter().sum();
    }
    sessions.into_values().collect()
}

pub(super) fn estimate(sessions: &[Rate], settings: &Settings) -> Option<Estimate> {
    Estimate::of(sessions).filter(|estimate| estimate.rate.of >= settings.change_min_turns)
}

/// How many more the second side needs, before silence can be called no clear change.
fn shortfall(baseline: Estimate, first: &Side, second: &Side, settings: &Settings) -> usize {
    let wanted = baseline.turns_to_see_halving().max(settings.change_min_turns);
    let for_sessions = MIN_SESSIONS.saturating_sub(second.sessions) * first.rate.of.div_ceil(first.sessions);
    wanted.saturating_sub(second.rate.of).max(for_sessions)
}

/// To a round number, since it is an estimate.
fn round_up(count: usize) -> usize {
    count.next_multiple_of(if count < 200 { 10 } else { 50 })
}

/// Keeps the classifier that judged the most on the thinner side, and says what that left out.
fn keep_one_classifier(
    measure: &Measure,
    sides: &mut [Vec<Case>; 2],
    workspace: &Workspace,
) -> Option<String> {
    let current = measure.rests_on_classifier().then(|| workspace.detector().id())?;
    let mut counts: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    for (side, cases) in sides.iter().enumerate() {
        cases
            .iter()
            .for_each(|(turn, _)| counts.entry(turn.blind_classifier(&current)).or_default()[side] += 1);
    }
    let merit =
        |&(&id, counts): &(&&str, &[usize; 2])| (counts[0].min(counts[1]), current.ends_with(id), counts[0]);
    let kept = counts.iter().max_by_key(merit).filter(|_| counts.len() > 1)?.0.to_string();
    let all = sides[0].len() + sides[1].len();
    sides.iter_mut().for_each(|cases| cases.retain(|(turn, _)| turn.blind_classifier(&current) == kept));
    Some(format!(
        "Left out: {} that another classifier judged, since a change of classifier would look like a change in the \
         agent. Drop their transcripts again to bring them back.",
        counted(all - sides[0].len() - sides[1].len(), "turn"),
    ))
}

/// Names the largest move, if the moves add up to the share that the settings give.
fn mix_shift(facet: Facet, sides: &[Vec<Case>; 2], workspace: &Workspace) -> Option<String> {
    let (mut counts, mut totals) = (BTreeMap::<&str, [usize; 2]>::new(), [0, 0]);
    for (side, cases) in sides.iter().enumerate() {
        for name in cases.iter().filter_map(|(turn, _)| facet.of(turn, workspace.corpus())) {
            counts.entry(name).or_default()[side] += 1;
            totals[side] += 1;
        }
    }
    let shares = |counts: &[usize; 2]| [0, 1].map(|side| Rate { hits: counts[side], of: totals[side] });
    let moved = |counts: &[usize; 2]| {
        let [first, second] = shares(counts).map(Rate::value);
        first.zip(second).map_or(0.0, |(first, second)| (second - first).abs())
    };
    let shift = counts.values().map(moved).sum::<f64>() / 2.0;
    let (name, largest) = counts.iter().max_by(|a, b| moved(a.1).total_cmp(&moved(b.1)))?;
    let [first, second] = shares(largest).map(Rate::percent);
    (shift > 0.0 && shift >= workspace.settings().mix_shift_share).then(|| {
        format!(
            "The mix of {} differs: {name} is {first} of the first side and {second} of the second.",
            facet.plural()
        )
    })
}
