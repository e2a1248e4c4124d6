//! Claude Code's transcripts, from 1.0 on.
//!
//! Most records in the user's role are not the person's. [`user`] holds the noise rules, which go by
//! flags and known tags and never by style. [`queue`] recovers messages that were typed mid-turn.
//!
//! A worker's lines lie in the main file (1.0), in `agent-*.jsonl` beside it (2.0) or under `subagents/`,
//! and excerpts of them in the parent's `agent_progress` records. Each worker becomes its own thread.

mod assistant;
mod notification;
mod queue;
mod results;
#[cfg(test)]
mod tests;
mod user;

use rustc_hash::FxHashMap;

use super::format::{Format, joined_text, native_id, timestamp};
use super::json::Json;
use super::track::{Track, Writer};
use super::triage::file_stem;
use super::{Agent, Reading};
use crate::event::{EventKind, NoiseReason, Place, Role, Thread, Title, TitleRank, Titled};
use crate::id::{Id, is_uuid};
use queue::Queue;

/// Record types that hold nothing that Debrief uses.
const BOOKKEEPING: &[&str] = &[
    "file-history-snapshot",
    "file-history-delta",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "atis-latch",
    "bridge-session",
    "worktree-state",
];

/// A record type, the field with its text, and its rank.
const TITLES: &[(&str, &str, TitleRank)] = &[
    ("custom-title", "customTitle", TitleRank::Custom),
    ("agent-name", "agentName", TitleRank::AgentName),
    ("ai-title", "aiTitle", TitleRank::Generated),
];

pub fn recognises(record: Json) -> bool {
    let kind = record.get("type");
    let is_any = |kinds: &[&str]| kinds.iter().any(|name| kind.is(name));
    let has_envelope = ["uuid", "sessionId"].iter().any(|key| record.get(key).exists());
    is_any(&["user", "assistant"]) && record.get("message").get("content").exists()
        || is_any(&["queue-operation", "attachment", "progress"]) && has_envelope
        || kind.is("summary") && record.get("leafUuid").exists()
        || kind.is("file-history-snapshot")
}

pub struct Claude {
    agent: Agent,
    file_stem: String,
    /// The file's stem once a record confirms it, and until then the latest id that a record gave.
    session: Option<String>,
    is_fork: bool,
    main: Track,
    queue: Queue,
    workers: FxHashMap<(String, bool), Track>,
    /// Version 1.0 gives workers no id, so each is named after its first record. This maps records to those names.
    unnamed_workers: FxHashMap<String, String>,
    titles: Vec<(TitleRank, String)>,
}

impl Format for Claude {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        let kind = record.get("type").text();
        match &*kind {
            "user" | "assistant" | "attachment" | "system" => {
                self.conversation(&kind, record, place, reading)
            }
            "progress" => self.progress(record.get("data"), place),
            "queue-operation" => self.queue.operation(record, &mut writer(&mut self.main, record, place)),
            "summary" => reading.titles.extend(record.get("summary").string().map(|text| Title {
                of: Titled::OwnerOf(Id::of(&*record.get("leafUuid").text())),
                rank: TitleRank::Summary,
                text,
            })),
            kind if BOOKKEEPING.contains(&kind) => {}
            kind => match TITLES.iter().find(|(name, ..)| *name == kind) {
                Some(&(_, field, rank)) => {
                    self.titles.retain(|(earlier, _)| *earlier != rank);
                    self.titles.extend(record.get(field).string().map(|text| (rank, text)));
                }
                None if kind.is_empty() => reading.source.note_unknown("record with no type"),
                None => reading.source.note_unknown(kind),
            },
        }
    }

    fn finish(mut self: Box<Self>, reading: &mut Reading) {
        let recorded = self.session.unwrap_or_else(|| self.file_stem.clone());
        // A file can open with another session's records, so its name says best whose it is.
        let renamed = is_uuid(&self.file_stem) && recorded != self.file_stem;
        let session = if renamed { self.file_stem } else { recorded };
        self.queue.drop_echoes(&mut self.main.events);
        user::set_host_polls_aside(&mut self.main.events);

        let mut workers: Vec<_> = self.workers.into_iter().collect();
        workers.sort_by(|a, b| a.0.cmp(&b.0));
        let workers = workers.into_iter().map(|((id, relayed), track)| (role_of(id, relayed, &track), track));
        for (role, track) in std::iter::once((Role::Main, self.main)).chain(workers) {
            let thread = track.into_thread(self.agent, &session, role);
            reading
                .threads
                .extend(thread.map(|thread| Thread { is_fork: self.is_fork || renamed, ..thread }));
        }
        let of = Titled::Session(self.agent, session);
        reading.titles.extend(self.titles.into_iter().map(|(rank, text)| Title {
            of: of.clone(),
            rank,
            text,
        }));
    }
}

impl Claude {
    pub fn new(agent: Agent, path: &str) -> Self {
        Self {
            agent,
            file_stem: file_stem(path).to_owned(),
            session: None,
            is_fork: false,
            main: Track::default(),
            queue: Queue::default(),
            workers: FxHashMap::default(),
            unnamed_workers: FxHashMap::default(),
            titles: Vec::new(),
        }
    }

    fn conversation(&mut self, kind: &str, record: Json, place: Place, reading: &mut Reading) {
        if self.session.as_ref() != Some(&self.file_stem)
            && let Some(session) = record.get("sessionId").str()
            && self.session.as_deref() != Some(&session)
        {
            self.session = Some(session.into_owned());
        }
        self.is_fork |= record.get("forkedFrom").exists();
        let content = record.get("message").get("content");
        if matches!(kind, "user" | "assistant") && !content.is_str() && !content.is_array() {
            return reading.source.note_unknown(&format!("{kind} record with content of a new shape"));
        }
        let worker = self.worker_of(record);
        let in_worker = worker.is_some();
        let track = worker.map_or(&mut self.main, |id| self.workers.entry((id, false)).or_default());
        if track.cwd.is_none() {
            track.cwd = record.get("cwd").string();
        }
        let out = &mut writer(track, record, place);
        match kind {
            "user" => user::read(record, in_worker, out),
            "assistant" => assistant::read(record, out),
            "attachment" if !in_worker => queue::attachment(record.get("attachment"), out),
            "system" => match &*record.get("subtype").text() {
                "turn_duration" => out.push(EventKind::Stop),
                "compact_boundary" | "microcompact_boundary" => out.push(EventKind::Compaction),
                "api_error" => out.push(EventKind::ApiError),
                "local_command" if !in_worker => user::local_command(&record.get("content").text(), out),
                _ => {}
            },
            _ => {}
        }
    }

    /// The id of the worker that wrote `record`, if one did.
    fn worker_of(&mut self, record: Json) -> Option<String> {
        let named_by_file = self.file_stem.strip_prefix("agent-");
        let sidechain = record.get("isSidechain");
        if !sidechain.is_true() && (sidechain.is_false() || named_by_file.is_none()) {
            return None;
        }
        record.get("agentId").string().or(named_by_file.map(str::to_owned)).or_else(|| {
            let uuid = record.get("uuid").text().into_owned();
            let name = self.unnamed_workers.get(&*record.get("parentUuid").text()).unwrap_or(&uuid).clone();
            self.unnamed_workers.insert(uuid, name.clone());
            Some(name)
        })
    }

    fn progress(&mut self, data: Json, place: Place) {
        if !data.get("type").is("agent_progress") {
            return;
        }
        let record = data.get("message");
        let track = self.workers.entry((data.get("agentId").text().into_owned(), true)).or_default();
        let out = &mut writer(track, record, place);
        if record.get("type").is("assistant") {
            assistant::read(record, out);
        } else {
            user::read(record, true, out);
        }
    }
}

fn writer<'a>(track: &'a mut Track, record: Json, place: Place) -> Writer<'a> {
    let uuid = record.get("forkedFrom").get("messageUuid").or(record.get("uuid"));
    track.writer(native_id(uuid), timestamp(record.get("timestamp")), place)
}

fn role_of(id: String, relayed: bool, track: &Track) -> Role {
    let is_warm_up = track.events.first().is_some_and(|event| {
        matches!(&event.kind, EventKind::Noise(noise) if noise.reason == NoiseReason::Brief && noise.text == "Warmup")
    });
    if is_warm_up || id.starts_with("acompact") || id.starts_with("aprompt_suggestion") {
        Role::Housekeeping { id }
    } else {
        Role::Worker { id, relayed }
    }
}

pub fn tool_text(record: Json, call: Id) -> Option<String> {
    let record = record.get("data").get("message").or(record);
    record.get("message").get("content").items().find_map(|block| {
        let id = block.get("tool_use_id").or(block.get("id")).str()?;
        (Id::of(&*id) == call).then(|| match block.get("input") {
            input if input.is_object() => super::format::describe_input(input),
            _ => joined_text(block.get("content")),
        })
    })
}
