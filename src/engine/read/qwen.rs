//! Qwen Code's chats: Claude Code's envelope around Gemini's parts.
//!
//! A `user` record is the person's unless its `subtype` or `provenance` says otherwise, or it lies in a worker's
//! thread. A hook's context is peeled off, and `displayText` stands for the message where there is one.
//! A fork's copies are known by the ids of their originals.

use std::collections::BTreeMap;

use super::format::{
    Format, call_id, count, native_id, opens_with_tag, place_of, slash_command, text_blocks, timestamp,
};
use super::json::Json;
use super::track::{Track, Writer};
use super::{Agent, Reading, gemini};
use crate::event::{EventKind, Form, NoiseReason, Place, Role, Status, Thread, Title, TitleRank, Titled};

const HOOK_CONTEXT: &str = "qwen:user-prompt-submit-context";

pub fn recognises(record: Json) -> bool {
    let has_own_body = record.get("message").get("parts").is_array() || record.get("systemPayload").exists();
    has_own_body && record.get("uuid").exists() && record.get("sessionId").exists()
}

#[derive(Default)]
pub struct Qwen {
    session: String,
    is_fork: bool,
    title: Option<String>,
    tracks: BTreeMap<Role, Track>,
    /// The telemetry says that the person refused the call whose result comes next.
    has_refused: bool,
}

impl Format for Qwen {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        if let Some(session) = record.get("sessionId").str().filter(|session| *session != self.session) {
            self.session = session.into_owned();
        }
        self.is_fork |= record.get("forkedFrom").exists();
        let is_worker = record.get("isSidechain").is_true();
        let worker = || Role::Worker { id: record.get("agentId").text().into_owned(), relayed: false };
        let track = self.tracks.entry(if is_worker { worker() } else { Role::Main }).or_default();
        if track.cwd.is_none() {
            track.cwd = record.get("cwd").string();
        }
        let id = native_id(record.get("forkedFrom").get("messageUuid").or(record.get("uuid")));
        let out = &mut track.writer(id, timestamp(record.get("timestamp")), place);
        let payload = record.get("systemPayload");
        match (&*record.get("type").text(), &*record.get("subtype").text()) {
            ("user", subtype) => user(record, subtype, is_worker, out),
            ("assistant", _) => answer(record, out),
            ("tool_result", _) => results(record, std::mem::take(&mut self.has_refused), out),
            ("system", "custom_title") => self.title = payload.get("customTitle").string(),
            ("system", "chat_compression") => out.push(EventKind::Compaction),
            ("system", "slash_command") if !payload.get("phase").is("result") => {
                if let Some((form, arguments)) = slash_command(&payload.get("rawCommand").text()) {
                    out.human(form, arguments);
                }
            }
            ("system", "ui_telemetry") => {
                let event = payload.get("uiEvent");
                self.has_refused |= event.get("decision").is("reject");
                if event.get("event.name").text().ends_with("api_error") {
                    out.push(EventKind::ApiError);
                }
            }
            ("system", _) => {}
            ("", _) => reading.source.note_unknown("record with no type"),
            (kind, _) => reading.source.note_unknown(kind),
        }
    }

    fn finish(self: Box<Self>, reading: &mut Reading) {
        for (role, track) in self.tracks {
            let thread = track.into_thread(Agent::QwenCode, &self.session, role);
            reading.threads.extend(thread.map(|thread| Thread { is_fork: self.is_fork, ..thread }));
        }
        let of = Titled::Session(Agent::QwenCode, self.session);
        reading.titles.extend(self.title.map(|text| Title { of, rank: TitleRank::Custom, text }));
    }
}

fn user(record: Json, subtype: &str, is_worker: bool, out: &mut Writer) {
    let parts = text_blocks(record.get("message").get("parts")).map(Json::text);
    let (context, typed): (Vec<_>, Vec<_>) =
        parts.partition(|text| opens_with_tag(text.trim_start(), HOOK_CONTEXT));
    let words = record.get("systemPayload").get("displayText").string().unwrap_or_else(|| typed.join("\n"));
    let is_real = record.get("provenance").str().is_none_or(|provenance| provenance == "real_user");
    match subtype {
        _ if is_worker => out.aside(NoiseReason::Brief, &words),
        "" if is_real => out.human(Form::Prompt, &words),
        "mid_turn_user_message" if is_real => out.human(Form::Steer, &words),
        "cron" | "goal_runtime" => out.noise(NoiseReason::Scheduled, &words, true),
        "notification" => out.noise(NoiseReason::Notification, &words, true),
        _ => out.noise(NoiseReason::Notice, &words, true),
    }
    out.aside(NoiseReason::Injected, &context.join("\n"));
}

fn answer(record: Json, out: &mut Writer) {
    let (parts, place) = (record.get("message").get("parts"), out.place);
    out.prose(&gemini::spoken(parts));
    let usage = record.get("usageMetadata");
    let prompt = count(usage, "promptTokenCount");
    // Providers differ on whether the candidates' count includes thoughts. The total settles it.
    let output =
        count(usage, "totalTokenCount").saturating_sub(prompt).max(count(usage, "candidatesTokenCount"));
    if let Some(id) = out.id {
        let tokens = gemini::tokens(prompt, count(usage, "cachedContentTokenCount"), output);
        out.usage(id, &record.get("model").text(), tokens);
    }
    for call in parts.items().map(|part| part.get("functionCall")).filter(|call| call.exists()) {
        out.place = place_of(call, record, place);
        out.call(call_id(call.get("id")), &call.get("name").text(), call.get("args"));
    }
}

fn results(record: Json, was_refused: bool, out: &mut Writer) {
    let (ending, place) = (record.get("toolCallResult").get("status").text(), out.place);
    let responses = record.get("message").get("parts").items().map(|part| part.get("functionResponse"));
    for response in responses.filter(|response| response.exists()) {
        let is_refusal = was_refused && ending == "cancelled";
        let status = if is_refusal { Status::Rejected } else { gemini::status(&ending, response) };
        out.place = place_of(response, record, place);
        gemini::outcome(call_id(response.get("id")), status, None, response, out);
    }
}
