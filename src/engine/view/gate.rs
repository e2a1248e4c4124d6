//! How often the gate promotes, and how right it is.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::{Filter, breakdown};
use crate::classify::GateClass;
use crate::corpus::{Corpus, Mark, Turn};
use crate::day::Day;
use crate::id::Id;
use crate::second_opinion::log::Log;
use crate::second_opinion::precision::{Accuracy, Sample, can_be_read};
use crate::second_opinion::{self, Score, Standing};
use crate::stats::Rate;
use crate::text::excerpt;
use crate::workspace::Workspace;

pub const SCORE_BINS: usize = 20;
const PROMPT_CHARS: usize = 400;
const SHADOWS_OFFERED: usize = 5;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetGate {
    pub filter: Filter,
    /// In place of the setting's, while the person tries another.
    pub threshold: Option<f64>,
    /// Of the promoted prompts.
    pub slice: Slice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateView {
    pub threshold: f64,
    pub saved_threshold: f64,
    pub is_local: bool,
    /// The share of conversations that should have a promotion.
    pub band: (f64, f64),
    /// Of those with a judged prompt.
    pub conversations: Rate,
    pub turns: Rate,
    pub skipped: usize,
    pub unchecked: usize,
    /// The promoted turns that are a choice, and those that are coverage.
    pub by_class: [Vec<Id>; 2],
    pub over_time: Vec<GatePeriod>,
    /// The turns that did not skip the gate, by score.
    pub scores: Vec<Vec<Id>>,
    /// Newest first.
    pub promoted: Paged<Prompt>,
    /// How often promoted turns were then corrected, and how often the rest were, with the corrected turns.
    pub corrected: [(Rate, Vec<Id>); 2],
    pub log: Log,
    pub clicks_needed: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GatePeriod {
    pub days: (Day, Day),
    pub judged: usize,
    pub by_class: [Vec<Id>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub id: Id,
    pub session: Id,
    pub project: String,
    pub day: Option<Day>,
    /// Empty once its words are gone.
    pub text: String,
    pub score: Option<Score>,
}

impl Prompt {
    fn new(corpus: &Corpus, turn: &Turn, score: Option<Score>) -> Self {
        let session = corpus.session_of(turn);
        let text = excerpt(&corpus.prompt_as_shown(turn), PROMPT_CHARS);
        Self {
            id: turn.id,
            session: session.key,
            project: session.project.clone(),
            day: turn.day,
            text,
            score,
        }
    }
}

impl Query for GetGate {
    type Answer = GateView;

    fn answer(self, workspace: &mut Workspace) -> GateView {
        let (scope, settings) = (workspace.scope(&self.filter), workspace.settings());
        let threshold = self.threshold.unwrap_or(settings.gate_threshold);
        let standings = Standing::of_all(workspace, threshold);
        let judged: Vec<(&Turn, Score, bool)> = (scope.turns.iter())
            .map(|&turn| (turn, standings[scope.corpus.place_of(turn)]))
            .filter_map(|(turn, standing)| Some((turn, standing.score?, standing.is_promoted)))
            .collect();

        let period = |days| GatePeriod { days, judged: 0, by_class: Default::default() };
        let mut over_time: Vec<_> = breakdown::periods(&scope).into_iter().map(period).collect();
        let (mut by_class, mut corrected) = (<[Vec<Id>; 2]>::default(), <[(Rate, Vec<Id>); 2]>::default());
        let (mut scores, mut conversations) =
            (vec![Vec::new(); SCORE_BINS], FxHashMap::<usize, bool>::default());
        for &(turn, Score(thousandths, class), is_promoted) in &judged {
            *conversations.entry(turn.session).or_default() |= is_promoted;
            scores[(usize::from(thousandths) * SCORE_BINS / 1000).min(SCORE_BINS - 1)]
                .extend(class.map(|_| turn.id));
            let promoted =
                class.filter(|_| is_promoted).map(|class| usize::from(class == GateClass::Coverage));
            promoted.into_iter().for_each(|class| by_class[class].push(turn.id));
            if let Some(place) = turn.day.map(|day| over_time.partition_point(|period| period.days.1 < day)) {
                over_time[place].judged += 1;
                promoted.into_iter().for_each(|class| over_time[place].by_class[class].push(turn.id));
            }
            if turn.mark() != Mark::Open {
                let ((rate, turns), is_corrected) =
                    (&mut corrected[usize::from(!is_promoted)], turn.mark() == Mark::Correction);
                rate.add(is_corrected);
                turns.extend(is_corrected.then_some(turn.id));
            }
        }
        let in_scope: FxHashSet<Id> = scope.turns.iter().map(|turn| turn.id).collect();
        let encounters: Vec<_> =
            workspace.book().encounters.values().filter(|it| in_scope.contains(&it.id)).collect();
        let promoted: Vec<_> = judged.iter().rev().filter(|(.., is_promoted)| *is_promoted).collect();
        GateView {
            threshold,
            saved_threshold: settings.gate_threshold,
            is_local: settings.is_gate_local(),
            band: (settings.gate_band_low, settings.gate_band_high),
            conversations: conversations.into_values().collect(),
            turns: Rate { hits: promoted.len(), of: judged.len() },
            skipped: judged.iter().filter(|(_, score, _)| score.1.is_none()).count(),
            unchecked: scope.turns.len() - judged.len(),
            promoted: self
                .slice
                .of(&promoted, |&&(turn, score, _)| Prompt::new(scope.corpus, turn, Some(score))),
            log: Log::of(&encounters),
            clicks_needed: settings.gate_lift_clicks,
            by_class,
            over_time,
            scores,
            corrected,
        }
    }
}

/// What the person's labels and shadow panels say of the gate at this threshold, over all dates.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetGateChecks(pub Option<f64>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateChecks {
    pub accuracy: Accuracy,
    pub target: f64,
    /// How many prompts do not reach the threshold.
    pub below: usize,
    /// Of those that had a shadow panel, the ones where it mattered.
    pub mattered: Rate,
    pub shadowed: Vec<Id>,
    pub to_shadow: Vec<Prompt>,
}

impl Query for GetGateChecks {
    type Answer = GateChecks;

    fn answer(self, workspace: &mut Workspace) -> GateChecks {
        let (sample, shadows) = (Sample::of(workspace), &workspace.book().shadows);
        let threshold = self.0.unwrap_or(workspace.settings().gate_threshold);
        let below = sample.below(threshold);
        let judged = || below.iter().filter_map(|turn| shadows.get(&turn.id));
        let open = below.iter().filter(|turn| can_be_read(turn) && !shadows.contains_key(&turn.id));
        GateChecks {
            accuracy: sample.accuracy(threshold),
            target: workspace.settings().gate_precision,
            below: below.len(),
            mattered: judged().map(|shadow| shadow.mattered).collect(),
            shadowed: judged().map(|shadow| shadow.id).collect(),
            to_shadow: open
                .take(SHADOWS_OFFERED)
                .map(|turn| Prompt::new(workspace.corpus(), turn, None))
                .collect(),
        }
    }
}

/// Cards for the gate's labelling queue. Each is a turn and the three messages that the gate saw, with no score.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DealGateCards {
    pub dealt: Vec<Id>,
    pub count: usize,
}

impl Query for DealGateCards {
    type Answer = Vec<(Id, [String; 3])>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let card = |turn: &Turn| {
            Some((turn.id, second_opinion::input(workspace.corpus(), turn)?.messages().map(str::to_owned)))
        };
        Sample::of(workspace).queue(self.count, &self.dealt).into_iter().filter_map(card).collect()
    }
}
