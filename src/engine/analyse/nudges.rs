//! What to tell the agent, each with the counts and the turns that call for it.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Scope;
use super::calibration::{Calibration, LengthVerdict, length_complaints};
use super::workers::WorkerFigures;
use crate::classify::{Classifier, Theme};
use crate::corpus::{Mark, Turn, Worker};
use crate::stats::Rate;
use crate::text::{counted, grouped};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nudge {
    pub id: NudgeId,
    /// Addressed to the agent, in at most 140 characters.
    pub text: String,
    pub evidence: String,
    pub severity: Severity,
    /// How many turns lie behind it, and how many of those were pushed back on.
    pub turns: usize,
    pub pushed_back: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Warn,
    Info,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NudgeId {
    LongReplies,
    VerifyVisible,
    LengthComplaints,
    LongChain,
    AskBack,
    TooShort,
    Corrections,
    WorkersPartial,
    WorkersOverBudget,
    WorkersReportGaps,
    WorkersFollowup,
}

use NudgeId::*;

impl NudgeId {
    /// The name in files and settings.
    pub fn key(self) -> &'static str {
        match self {
            LongReplies => "long_replies",
            VerifyVisible => "verify_visible",
            LengthComplaints => "length_complaints",
            LongChain => "long_chain",
            AskBack => "ask_back",
            TooShort => "too_short",
            Corrections => "corrections",
            WorkersPartial => "workers_partial",
            WorkersOverBudget => "workers_over_budget",
            WorkersReportGaps => "workers_report_gaps",
            WorkersFollowup => "workers_followup",
        }
    }

    /// What to tell the agent, whose replies should be about `target` words long.
    pub fn text(self, target: u32) -> String {
        let text = match self {
            LongReplies => &format!(
                "Lead with the answer, and keep the final reply near {target} words. I will ask if I want more."
            ),
            VerifyVisible => {
                "Before you say that something is done, see it working yourself, and tell me how you checked."
            }
            LengthComplaints => {
                &format!("Be brief. Give the result and what I must decide, in {target} words or fewer.")
            }
            LongChain => {
                "During a long run of tool calls, give me a one-line status: what you found and what you will do next."
            }
            AskBack => {
                "Do not end on a question that you can settle. Choose a sensible default, say which, and go on."
            }
            TooShort => {
                "Give the reason behind your answer in a sentence or two, so that I need not ask for it."
            }
            Corrections => "Before you finish, check your work against my request, item by item.",
            WorkersPartial => "Split work into smaller tasks, so that each subagent can finish its own.",
            WorkersOverBudget => {
                "Narrow each subagent's scope: name the files that it needs, and give it one goal."
            }
            WorkersReportGaps => {
                "Require every subagent's report to give the commit hash and the test result."
            }
            WorkersFollowup => {
                "In each brief, ask the subagent for whatever you would otherwise check again yourself."
            }
        };
        text.to_owned()
    }
}

/// The nudges that fire: warnings first, and then by the pushed-back turns behind each.
pub fn nudges(scope: &Scope, calibration: &Calibration) -> Vec<Nudge> {
    let workers = WorkerFigures::of(&scope.workers);
    let nudge = |id| {
        let turns = behind(id, scope, calibration);
        let (severity, evidence) = fires(id, turns.len(), scope, calibration, &workers)?;
        let pushed_back = turns.iter().filter(|turn| turn.mark().is_pushback()).count();
        let text = id.text(calibration.target_reply_words);
        Some(Nudge { id, text, evidence, severity, turns: turns.len(), pushed_back })
    };
    let specific = [LongReplies, VerifyVisible, LengthComplaints, LongChain, AskBack, TooShort];
    let mut nudges: Vec<_> = specific.into_iter().filter_map(nudge).collect();
    if nudges.is_empty() {
        nudges.extend(nudge(Corrections));
    }
    nudges.extend(
        [WorkersPartial, WorkersOverBudget, WorkersReportGaps, WorkersFollowup].into_iter().filter_map(nudge),
    );
    nudges.sort_by_key(|nudge| (nudge.severity, Reverse(nudge.pushed_back)));
    nudges
}

pub fn turns_behind<'a>(id: NudgeId, scope: &Scope<'a>) -> Vec<&'a Turn> {
    behind(id, scope, &Calibration::of(scope))
}

fn behind<'a>(id: NudgeId, scope: &Scope<'a>, calibration: &Calibration) -> Vec<&'a Turn> {
    let settings = scope.settings;
    let turns =
        |test: &dyn Fn(&Turn) -> bool| scope.turns.iter().copied().filter(|turn| test(turn)).collect();
    let launching = |test: &dyn Fn(&Worker) -> bool| {
        let mut launched: Vec<_> = scope.workers.iter().filter(|w| test(w)).filter_map(|w| w.turn).collect();
        launched.sort_unstable();
        launched.dedup();
        launched
            .into_iter()
            .map(|index| &scope.corpus.turns[index])
            .filter(|t| scope.window.contains(t.day))
            .collect()
    };
    match id {
        LongReplies => turns(&|turn| turn.reply_words > calibration.band.1),
        VerifyVisible => turns(&|turn| turn.theme() == Some(Theme::Visible)),
        LengthComplaints => length_complaints(scope),
        LongChain => {
            turns(&|turn| (turn.rejected || turn.interrupted) && turn.tool_calls >= settings.long_chain_tools)
        }
        AskBack => turns(&|turn| turn.asks),
        TooShort => turns(&|turn| turn.next() == Mark::More),
        Corrections => turns(&|turn| turn.mark() == Mark::Correction),
        WorkersPartial => launching(&|worker| worker.partial),
        WorkersOverBudget => launching(&|worker| worker.over_budget() == Some(true)),
        WorkersReportGaps => launching(&|worker| worker.has_gaps() == Some(true)),
        WorkersFollowup => launching(&|worker| f64::from(worker.followup_calls) > settings.followup_p50_max),
    }
}

/// The severity and the evidence, if the nudge fires with `hits` turns behind it.
fn fires(
    id: NudgeId,
    hits: usize,
    scope: &Scope,
    calibration: &Calibration,
    workers: &WorkerFigures,
) -> Option<(Severity, String)> {
    let settings = scope.settings;
    let of_turns = Rate { hits, of: scope.turns.len() };
    let of_replies = Rate { hits, of: scope.replies().count() };
    let turns = cite(of_turns, "turn");
    let exceeds = |rate: Rate, limit| rate.of >= settings.worker_min && rate.value() > Some(limit);
    let (fired, evidence) = match id {
        LongReplies => (
            of_turns.at_least(settings.long_reply_share) && calibration.verdict != LengthVerdict::TooShort,
            format!(
                "{turns} had a reply of over {} words. Your target is {}.",
                calibration.band.1, calibration.target_reply_words
            ),
        ),
        VerifyVisible => (
            hits >= settings.visible_repeat_min
                && (settings.detector.classifier != Classifier::Model
                    || of_turns.at_least(settings.visible_model_share)),
            format!("In {turns}, you said that the result did not work or did not show."),
        ),
        LengthComplaints => (
            hits >= settings.length_complaints_min,
            format!("You called {} too long.", cite(of_replies, "reply")),
        ),
        LongChain => (
            hits >= settings.long_chain_min,
            format!("You stopped {turns} in a run of {} or more tool calls.", settings.long_chain_tools),
        ),
        AskBack => (
            hits >= settings.ask_back_min && of_replies.at_least(settings.ask_back_share),
            format!("{} ended in a question.", cite(of_replies, "reply")),
        ),
        TooShort => {
            (hits > 0 && of_turns.at_least(settings.more_share), format!("You asked for more after {turns}."))
        }
        Corrections => (hits > 0, format!("You corrected {turns}.")),
        WorkersPartial => (
            exceeds(workers.partial, settings.partial_rate_max),
            format!("{} did not finish.", cite(workers.partial, "worker")),
        ),
        WorkersOverBudget => (
            exceeds(workers.over_budget, settings.over_budget_rate_max),
            format!("{} with a context budget went over it.", cite(workers.over_budget, "worker")),
        ),
        WorkersReportGaps => (
            exceeds(workers.gaps, settings.gaps_rate_max),
            format!(
                "{} lacked a commit hash or test result that was asked for.",
                cite(workers.gaps, "report")
            ),
        ),
        WorkersFollowup => {
            let (calls, reports) = (workers.followup_calls_p50?, scope.workers.len());
            (
                reports >= settings.worker_min && f64::from(calls) > settings.followup_p50_max,
                format!(
                    "Over {}, the agent made a median of {calls} more tool calls before it spoke.",
                    counted(reports, "report")
                ),
            )
        }
    };
    let is_mild = matches!(id, TooShort | Corrections)
        || id == LongReplies && calibration.verdict != LengthVerdict::TooLong;
    fired.then_some((if is_mild { Severity::Info } else { Severity::Warn }, evidence))
}

/// "12 of 40 turns (30%)".
fn cite(rate: Rate, noun: &str) -> String {
    format!("{} of {} ({})", grouped(rate.hits as u64), counted(rate.of, noun), rate.percent())
}
