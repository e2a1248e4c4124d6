//! `orch_ux.json` and `readout.json`, in the shapes that orch-ux's own scripts read.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Export, turns};
use crate::analyse::Scope;
use crate::analyse::calibration::Calibration;
use crate::analyse::nudges::{Nudge, nudges};
use crate::analyse::overall::Overall;
use crate::analyse::workers::{self, WorkerFigures};
use crate::classify::{Classifier, Judge};
use crate::day::utc_seconds;
use crate::event::Millis;
use crate::mask;

const SESSIONS: usize = 20;
const TURNS: usize = 40;

#[derive(Serialize)]
pub struct Report<'a> {
    generated: String,
    /// `None` for all dates.
    window_days: Option<u32>,
    classifier: &'static str,
    overall: Overall,
    calibration: Calibration,
    nudges: Vec<Nudge>,
    sessions: Vec<Value>,
    turns: Vec<turns::Row<'a>>,
    workers: Value,
}

impl<'a> Report<'a> {
    pub fn of(scope: &Scope<'a>, now: Millis) -> Self {
        let calibration = Calibration::of(scope);
        Self {
            generated: utc_seconds(now),
            window_days: scope.window.length(),
            classifier: classifier(scope),
            overall: Overall::of(scope.corpus, &scope.turns),
            nudges: nudges(scope, &calibration),
            calibration,
            sessions: newest_sessions(scope),
            turns: turns::rows(scope, &scope.turns[scope.turns.len().saturating_sub(TURNS)..]).collect(),
            workers: workers(scope),
        }
    }
}

pub fn readout(scope: &Scope) -> Value {
    let (overall, calibration) = (Overall::of(scope.corpus, &scope.turns), Calibration::of(scope));
    let nudges: Vec<_> = nudges(scope, &calibration).iter().map(|nudge| nudge.id).collect();
    json!({ "orch_ux": {
        "turns": overall.turns,
        "reply_words_p50": overall.reply_words_p50,
        "target_reply_words": calibration.target_reply_words,
        "verdict": calibration.verdict,
        "corrections": overall.corrections,
        "interrupts": overall.interrupts,
        "rejections": overall.rejections,
        "nudges": nudges,
        "detail": Export::Report.file_name(),
    }})
}

fn classifier(scope: &Scope) -> &'static str {
    let asked_d1 =
        scope.turns.iter().filter_map(|turn| turn.reaction).any(|verdict| verdict.judge == Judge::LocalModel);
    match scope.settings.detector.classifier {
        _ if asked_d1 => "d1",
        Classifier::Model => "model",
        Classifier::Heuristic => "heuristic",
    }
}

fn newest_sessions(scope: &Scope) -> Vec<Value> {
    let mut sessions = scope.by_session();
    sessions.sort_by_key(|(_, turns)| Reverse(turns.last().and_then(|turn| turn.at)));
    let rows = sessions.iter().take(SESSIONS).map(|(session, turns)| {
        let overall = Overall::of(scope.corpus, turns);
        json!({
            "sid": session.sid(),
            "name": session.name,
            "turns": overall.turns,
            "reply_words_p50": overall.reply_words_p50,
            "corrections": overall.corrections,
            "interrupts": overall.interrupts,
            "rejections": overall.rejections,
            "more_requests": overall.more_requests,
            "last": turns.last().and_then(|turn| turn.at).map(utc_seconds),
        })
    });
    rows.collect()
}

fn workers(scope: &Scope) -> Value {
    let figures = WorkerFigures::of(&scope.workers);
    let examples = workers::examples(scope).map(|worker| {
        json!({
            "sid": scope.corpus.sessions[worker.session].sid(),
            "agent": worker.native_id.clone().unwrap_or_else(|| worker.key.to_string()),
            "desc": mask::excerpt(&worker.description, 80),
            "why": workers::faults(worker, scope.settings).join("; "),
        })
    });
    json!({
        "n": scope.workers.len(),
        "report_words_p50": figures.report_words_p50,
        "partial_rate": figures.partial.rounded(),
        "over_budget_rate": figures.over_budget.rounded(),
        "with_budget": figures.with_budget,
        "gaps_rate": figures.gaps.rounded(),
        "followup_calls_p50": figures.followup_calls_p50,
        "peak_ctx_p50": figures.peak_ctx_p50,
        "examples": examples.collect::<Vec<_>>(),
    })
}
