//! What a change should move. Every measure is a rate, and lower is better.

use serde::{Deserialize, Serialize};

use super::Repeats;
use crate::analyse::Scope;
use crate::analyse::calibration::Calibration;
use crate::analyse::nudges::NudgeId;
use crate::analyse::rules::Signature;
use crate::classify::Theme;
use crate::corpus::{Mark, Turn, Worker};
use crate::stats::Rate;
use crate::workspace::Workspace;

/// A threshold is part of the measure, so that it stays as it was on the day of the change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Pushback,
    Corrections,
    Stopped,
    NotWorking,
    CalledTooLong,
    AskedForMore,
    LongReplies {
        over_words: u32,
    },
    StoppedInLongRun {
        tool_calls: u32,
    },
    EndsInQuestion,
    WorkersPartial,
    WorkersOverBudget,
    WorkersWithGaps,
    WorkersFollowedUp {
        over_calls: u32,
    },
    /// The person gives this instruction once more.
    SaidAgain(Signature),
}

use Measure::*;

/// A turn, and what it adds to a measure.
pub type Case<'a> = (&'a Turn, Rate);

impl Measure {
    /// Those that the person can choose, before [`Measure::frozen`] sets their thresholds.
    pub const CHOICES: [Self; 13] = [
        Pushback,
        Corrections,
        Stopped,
        NotWorking,
        CalledTooLong,
        AskedForMore,
        LongReplies { over_words: 0 },
        StoppedInLongRun { tool_calls: 0 },
        EndsInQuestion,
        WorkersPartial,
        WorkersOverBudget,
        WorkersWithGaps,
        WorkersFollowedUp { over_calls: 0 },
    ];

    /// A name for the nudge's rule, and the measure that it should lower.
    pub fn for_nudge(nudge: NudgeId) -> (&'static str, Self) {
        match nudge {
            NudgeId::LongReplies => ("keep replies short", LongReplies { over_words: 0 }),
            NudgeId::VerifyVisible => ("check results before reporting", NotWorking),
            NudgeId::LengthComplaints => ("be brief", CalledTooLong),
            NudgeId::LongChain => ("report during long runs", StoppedInLongRun { tool_calls: 0 }),
            NudgeId::AskBack => ("decide, do not ask back", EndsInQuestion),
            NudgeId::TooShort => ("give the reason", AskedForMore),
            NudgeId::Corrections => ("check work against the request", Corrections),
            NudgeId::WorkersPartial => ("smaller tasks for subagents", WorkersPartial),
            NudgeId::WorkersOverBudget => ("narrow each subagent's scope", WorkersOverBudget),
            NudgeId::WorkersReportGaps => ("complete subagent reports", WorkersWithGaps),
            NudgeId::WorkersFollowup => ("ask subagents for the checks", WorkersFollowedUp { over_calls: 0 }),
        }
    }

    /// With the thresholds that hold in `scope`.
    pub fn frozen(self, scope: &Scope) -> Self {
        match self {
            LongReplies { .. } => LongReplies { over_words: Calibration::of(scope).band.1 },
            StoppedInLongRun { .. } => StoppedInLongRun { tool_calls: scope.settings.long_chain_tools },
            WorkersFollowedUp { .. } => {
                WorkersFollowedUp { over_calls: scope.settings.followup_p50_max as u32 }
            }
            other => other,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Pushback => "Pushback",
            Corrections => "Corrections",
            Stopped => "Interrupts and rejections",
            NotWorking => "Results that did not work",
            CalledTooLong => "Complaints about length",
            AskedForMore => "Requests for more",
            LongReplies { .. } => "Long replies",
            StoppedInLongRun { .. } => "Stops in long runs",
            EndsInQuestion => "Replies that end in a question",
            WorkersPartial => "Unfinished workers",
            WorkersOverBudget => "Workers over budget",
            WorkersWithGaps => "Worker reports with gaps",
            WorkersFollowedUp { .. } => "Worker reports that needed checking",
            SaidAgain(_) => "Turns in which you say it again",
        }
    }

    /// Its name, and any threshold.
    pub fn describe(&self) -> String {
        let name = self.name();
        match self {
            LongReplies { over_words } => format!("{name} (over {over_words} words)"),
            StoppedInLongRun { tool_calls } => format!("{name} ({tool_calls} or more tool calls)"),
            WorkersFollowedUp { over_calls } => format!("{name} (over {over_calls} more calls)"),
            _ => name.to_owned(),
        }
    }

    /// What the denominator counts.
    pub fn unit(&self) -> &'static str {
        match self {
            LongReplies { .. } | EndsInQuestion => "reply",
            _ if self.is_of_workers() => "worker",
            _ => "turn",
        }
    }

    pub fn rests_on_classifier(&self) -> bool {
        matches!(self, Pushback | Corrections | NotWorking | CalledTooLong | AskedForMore)
    }

    /// Those of `turns` that are in the denominator.
    pub fn cases<'a>(&self, turns: &[&'a Turn], workspace: &Workspace) -> Vec<Case<'a>> {
        let corpus = workspace.corpus();
        let mut launched = rustc_hash::FxHashMap::<_, Rate>::default();
        for worker in corpus.workers.iter().filter(|_| self.is_of_workers()) {
            if let Some((turn, hit)) = worker.turn.zip(self.of_worker(worker)) {
                launched.entry(corpus.turns[turn].id).or_default().add(hit);
            }
        }
        let repeats = match self {
            SaidAgain(signature) => Some(Repeats::of_one(signature, workspace)),
            _ => None,
        };
        let count = |turn: &Turn| match self {
            StoppedInLongRun { .. } if !corpus.records(turn).tool_calls => None,
            _ if self.is_of_workers() => launched.get(&turn.id).copied(),
            SaidAgain(_) => repeats.as_ref()?.said_in(turn).map(|hit| Rate::from_iter([hit])),
            _ => self.of_turn(turn).map(|hit| Rate::from_iter([hit])),
        };
        turns.iter().filter_map(|&turn| Some((turn, count(turn)?))).collect()
    }

    fn of_turn(&self, turn: &Turn) -> Option<bool> {
        let mark = turn.blind_mark();
        let answered = |hit: bool| (mark != Mark::Open).then_some(hit);
        match *self {
            Pushback => answered(mark.is_pushback()),
            Corrections => answered(mark == Mark::Correction),
            Stopped => answered(mark < Mark::Correction),
            NotWorking => answered(turn.blind_theme() == Some(Theme::Visible)),
            CalledTooLong => answered(turn.blind_theme() == Some(Theme::Length)),
            AskedForMore => answered(mark == Mark::More),
            StoppedInLongRun { tool_calls } => {
                answered(mark < Mark::Correction && turn.tool_calls >= tool_calls)
            }
            LongReplies { over_words } => turn.has_reply().then_some(turn.reply_words > over_words),
            EndsInQuestion => turn.has_reply().then_some(turn.asks),
            _ => None,
        }
    }

    fn of_worker(&self, worker: &Worker) -> Option<bool> {
        match *self {
            WorkersPartial => Some(worker.partial),
            WorkersOverBudget => worker.over_budget(),
            WorkersWithGaps => worker.has_gaps(),
            WorkersFollowedUp { over_calls } => Some(worker.followup_calls > over_calls),
            _ => None,
        }
    }

    fn is_of_workers(&self) -> bool {
        matches!(self, WorkersPartial | WorkersOverBudget | WorkersWithGaps | WorkersFollowedUp { .. })
    }
}
