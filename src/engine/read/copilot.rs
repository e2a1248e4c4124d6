//! Copilot CLI's `events.jsonl`.
//!
//! A `user.message` is the person's unless it has an `agentId` (a worker's brief), a `source`, or is autopilot's
//! continuation. Its `content` is what was typed, without the context that `transformedContent` adds.
//!
//! Each response has its output tokens. Input is known only as the session's totals at a clean shutdown,
//! which go on a thread of their own so that they fall to no one turn.

use std::collections::BTreeMap;

use super::format::{
    Format, count, describe_input, error_excerpt, first_of, native_id, timestamp, trailing_number,
};
use super::json::Json;
use super::track::{Track, Writer};
use super::triage::folder;
use super::{Agent, Reading};
use crate::event::{EventKind, Form, NoiseReason, Place, Report, Response, Role, Status, Tokens};
use crate::id::Id;

/// The families of events. Those of their members that are not named below hold nothing that Debrief uses.
const FAMILIES: &[&str] =
    &["session", "assistant", "tool", "system", "permission", "subagent", "hook", "skill"];

pub fn recognises(record: Json) -> bool {
    let kind = record.get("type");
    (kind.is("session.start") || kind.is("user.message")) && record.get("data").is_object()
}

pub struct Copilot(Vec<Session>);

impl Copilot {
    /// The folder's name stands in for a header that is lost.
    pub fn new(path: &str) -> Self {
        Self(vec![Session { id: folder(path, 1).unwrap_or(path).to_owned(), ..Session::default() }])
    }
}

#[derive(Default)]
struct Session {
    id: String,
    tracks: BTreeMap<Role, Track>,
    /// The output tokens of each model that responses have accounted for.
    output: BTreeMap<String, u64>,
    /// The person has refused the call that completes next, with these words.
    refusal: Option<String>,
}

impl Format for Copilot {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        let data = record.get("data");
        if record.get("type").is("session.start") {
            let mut session = Session { id: data.get("sessionId").text().into_owned(), ..Session::default() };
            session.tracks.entry(Role::Main).or_default().cwd = data.get("context").get("cwd").string();
            self.0.push(session);
        } else if let Some(session) = self.0.last_mut() {
            session.event(record, data, place, reading);
        }
    }

    fn finish(self: Box<Self>, reading: &mut Reading) {
        for Session { id, tracks, .. } in self.0 {
            let threads = tracks
                .into_iter()
                .filter_map(|(role, track)| track.into_thread(Agent::CopilotCli, &id, role));
            reading.threads.extend(threads);
        }
    }
}

impl Session {
    fn event(&mut self, record: Json, data: Json, place: Place, reading: &mut Reading) {
        let (kind, worker) = (record.get("type").text(), record.get("agentId").string());
        let role = worker.clone().map_or(Role::Main, |id| Role::Worker { id, relayed: false });
        let (role, report) = match &*kind {
            "subagent.completed" | "subagent.failed" => (Role::Main, self.last_words(&role)),
            "session.shutdown" => (Role::Totals, None),
            _ => (role, None),
        };
        let id = native_id(record.get("id")).map(|id| Id::of(&self.id).nth(id.0));
        let out =
            &mut self.tracks.entry(role).or_default().writer(id, timestamp(record.get("timestamp")), place);
        let call = native_id(data.get("toolCallId"));
        match &*kind {
            "user.message" => user(data, worker.is_some(), out),
            "system.notification" => out.noise(NoiseReason::Notification, &data.get("content").text(), true),
            "tool.user_requested" => out.human(Form::Shell, &data.get("arguments").get("command").text()),
            "assistant.message" => {
                out.prose(&data.get("content").text());
                let native =
                    native_id(first_of(data, &["apiCallId", "messageId"])).or(id).unwrap_or_default();
                let (model, output) = (data.get("model").text().into_owned(), count(data, "outputTokens"));
                let counted = self.output.entry(model.clone()).or_default();
                *counted = counted.saturating_add(output);
                out.usage(Id::of(&self.id).nth(native.0), &model, Tokens { output, ..Tokens::default() });
            }
            "tool.execution_start" => {
                out.call(call.unwrap_or_default(), &data.get("toolName").text(), data.get("arguments"));
            }
            "tool.execution_complete" if !data.get("isUserRequested").is_true() => {
                let refusal = self.refusal.take_if(|_| data.get("success").is_false());
                let status = if refusal.is_some() { Status::Rejected } else { status(data) };
                out.outcome(call.unwrap_or_default(), status, output(data));
                if let Some(words) = refusal.filter(|words| !words.trim().is_empty()) {
                    out.human(Form::Feedback, &words);
                }
            }
            "permission.completed" if data.get("result").get("kind").is("denied-interactively-by-user") => {
                self.refusal = Some(data.get("result").get("feedback").text().into_owned());
            }
            "subagent.completed" => out.report(worker, call, Report::COMPLETED, &report.unwrap_or_default()),
            "subagent.failed" => out.report(worker, call, "failed", &data.get("error").text()),
            "abort" if data.get("reason").text().starts_with("user") => out.push(EventKind::Interrupt),
            "abort" => {}
            "session.error" => out.push(EventKind::ApiError),
            "session.compaction_complete" => out.push(EventKind::Compaction),
            "session.shutdown" => totals(data, Id::of(&self.id), &self.output, out),
            kind if kind.split_once('.').is_some_and(|(family, _)| FAMILIES.contains(&family)) => {}
            "" => reading.source.note_unknown("record with no type"),
            kind => reading.source.note_unknown(kind),
        }
    }

    fn last_words(&self, worker: &Role) -> Option<String> {
        let events = &self.tracks.get(worker).filter(|_| *worker != Role::Main)?.events;
        events.iter().rev().find_map(|event| event.prose()).map(str::to_owned)
    }
}

fn user(data: Json, is_worker: bool, out: &mut Writer) {
    let words = data.get("content").text();
    if is_worker {
        out.aside(NoiseReason::Brief, &words);
    } else if data.get("isAutopilotContinuation").is_true() {
        out.aside(NoiseReason::Scheduled, &data.get("transformedContent").text());
    } else if data.get("source").str().is_some_and(|source| source != "user") {
        out.aside(NoiseReason::Injected, &words);
    } else {
        out.human(if data.get("delivery").is("steering") { Form::Steer } else { Form::Prompt }, &words);
    }
}

/// The totals run on when a session is resumed, so the fullest stands.
fn totals(data: Json, session: Id, counted: &BTreeMap<String, u64>, out: &mut Writer) {
    for (model, metrics) in data.get("modelMetrics").members() {
        let (model, usage) = (model.into_owned(), metrics.get("usage"));
        let (cache_read, cache_creation) =
            (count(usage, "cacheReadTokens"), count(usage, "cacheWriteTokens"));
        let input = count(usage, "inputTokens").saturating_sub(cache_read).saturating_sub(cache_creation);
        let output = count(usage, "outputTokens").saturating_sub(counted.get(&model).copied().unwrap_or(0));
        let (id, tokens) = (session.and(&model), Tokens { input, output, cache_read, cache_creation });
        out.response(id, Response::new(&model, tokens, 0));
    }
}

fn output(data: Json<'_>) -> Json<'_> {
    data.get("error").get("message").or(data.get("result").get("content"))
}

/// A command that fails is still a successful call.
fn status(data: Json) -> Status {
    let exit_code = trailing_number(output(data), "completed with exit code");
    if data.get("success").is_false() || exit_code.is_some_and(|code| code != 0) {
        Status::Failed(error_excerpt(&output(data).text()))
    } else {
        Status::Done
    }
}

pub fn tool_text(record: Json, call: Id) -> Option<String> {
    let data = record.get("data");
    (native_id(data.get("toolCallId")) == Some(call))
        .then(|| describe_input(data.get("arguments").or(output(data))))
}
