//! Codex's rollouts, from the CLI, the IDE extension and the desktop app, in all three generations.
//!
//! A rollout has two layers: what the model saw, and what the screen showed. Prompts come from the screen,
//! and replies and calls from the model's side. [`user`] holds the noise rules, and [`position`] the ids
//! by which a fork's copy of its parent is known.

mod calls;
mod header;
mod position;
#[cfg(test)]
mod tests;
mod usage;
mod user;
mod workers;

use super::format::{Format, epoch_time, joined_text, timestamp};
use super::json::Json;
use super::track::{Track, Writer};
use super::{Agent, Reading};
use crate::event::{EventKind, Form, Millis, Place, Role, Thread, Title, TitleRank, Titled};
use crate::id::Id;
pub use calls::tool_text;
use header::Header;
use position::{Layer, Position};

/// Record and item types that hold nothing that Debrief uses.
const BOOKKEEPING: &[&str] =
    &["reasoning", "world_state", "ghost_snapshot", "compaction", "inter_agent_communication_metadata"];

pub fn recognises(record: Json) -> bool {
    let is_wrapped =
        ["session_meta", "response_item", "event_msg"].iter().any(|kind| record.get("type").is(kind));
    is_wrapped && record.get("payload").is_object() || is_bare_header(record)
}

fn is_bare_header(record: Json) -> bool {
    // The instructions may be `null`.
    !record.get("type").exists()
        && record.get("id").is_str()
        && record.get("timestamp").is_str()
        && record.members().any(|(key, _)| key == "instructions")
}

pub struct Codex {
    rollout: Rollout,
    /// How many records have followed the rollout's header. `None` until there is one.
    since_header: Option<u64>,
}

impl Codex {
    pub fn new(path: &str) -> Self {
        Self { rollout: Rollout::new(Header::from_name(path)), since_header: None }
    }

    /// A later header is the thread's own, an ancestor's, or that of another file which was joined to this one.
    fn header(&mut self, header: Header, reading: &mut Reading) {
        let own = &mut self.rollout.header;
        let is_copy = own.ancestors.contains(&header.id) || self.since_header == Some(0);
        match self.since_header {
            Some(_) if header.id == own.id => {}
            Some(_) if is_copy => {
                self.rollout.position = Position::at_start_of(&header.id);
                own.ancestors.extend(header.ancestors.into_iter().chain([header.id]));
            }
            _ => {
                std::mem::replace(&mut self.rollout, Rollout::new(header)).finish(reading);
                self.since_header = Some(0);
            }
        }
    }
}

impl Format for Codex {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        let (kind, payload) = (record.get("type").text(), record.get("payload"));
        if kind == "session_meta" || kind.is_empty() && is_bare_header(record) {
            return self.header(Header::read(payload.or(record)), reading);
        }
        self.since_header = self.since_header.map(|records| records + 1);
        let rollout = &mut self.rollout;
        rollout.place = place;
        rollout.at = rollout.position.copied_from.or_else(|| timestamp(record.get("timestamp")));
        rollout.before_own_start =
            record.get("ordinal").u64().is_some_and(|n| n < rollout.header.first_ordinal);
        match &*kind {
            "event_msg" => rollout.shown(payload, reading),
            "response_item" => rollout.item(payload, reading),
            "turn_context" => {
                rollout.model = payload.get("model").text().into_owned();
                rollout.track.cwd = rollout.track.cwd.take().or_else(|| payload.get("cwd").string());
            }
            "compacted" => rollout.mark(EventKind::Compaction),
            "token_usage_record" => rollout.usage_record(payload),
            "" if record.get("record_type").exists() => {}
            _ => rollout.item(record, reading),
        }
    }

    fn finish(self: Box<Self>, reading: &mut Reading) {
        self.rollout.finish(reading);
    }
}

/// One thread, as far as it has been read.
#[derive(Default)]
struct Rollout {
    header: Header,
    track: Track,
    /// Where a worker's copy of its parent's history goes. It is never reported.
    inherited: Track,
    position: Position,
    model: String,
    /// The agent has begun on the running task, so a message now is typed over its work.
    is_busy: bool,
    is_in_task: bool,
    prompts: user::Prompts,
    calls: calls::Calls,
    meter: usage::Meter,
    workers: workers::Workers,
    at: Option<Millis>,
    place: Place,
    before_own_start: bool,
}

impl Rollout {
    fn new(header: Header) -> Self {
        let mut rollout = Self { position: Position::at_start_of(&header.id), ..Self::default() };
        rollout.track.cwd.clone_from(&header.cwd);
        Self { header, ..rollout }
    }

    fn writer(&mut self, id: Id) -> Writer<'_> {
        let is_inherited = self.before_own_start || self.position.is_copy && self.header.role != Role::Main;
        let track = if is_inherited { &mut self.inherited } else { &mut self.track };
        track.writer(Some(id), self.at, self.place)
    }

    /// Writes the agent's work, whose id rests on its `content` as well as its position.
    fn work(&mut self, content: &str) -> Writer<'_> {
        self.settle_prompt();
        self.is_busy = self.is_in_task;
        let id = self.position.next(Layer::Work).and(content);
        self.writer(id)
    }

    fn mark(&mut self, kind: EventKind) {
        self.settle_prompt();
        let id = self.position.next(Layer::Mark);
        self.writer(id).push(kind);
    }

    /// What the screen showed.
    fn shown(&mut self, event: Json, reading: &mut Reading) {
        match &*event.get("type").text() {
            "token_count" => self.token_count(event.get("info")),
            "user_message" if event.get("kind").str().is_none_or(|kind| kind == "plain") => {
                self.shown_prompt(&event.get("message").text());
            }
            "item_completed" => self.shown_item(event.get("item")),
            "task_started" | "turn_started" => {
                self.settle_prompt();
                self.position.start_turn(event, &self.header);
                self.prompts.start_task();
                (self.is_in_task, self.is_busy) = (true, false);
            }
            "task_complete" | "turn_complete" => {
                if event.get("error").exists() {
                    self.mark(EventKind::ApiError);
                }
                self.date_copied_reply(event.get("completed_at"));
                self.end_task(EventKind::Stop);
            }
            "turn_aborted" if event.get("reason").is("interrupted") => self.end_task(EventKind::Interrupt),
            "turn_aborted" => self.end_task(EventKind::Stop),
            "error" => self.mark(EventKind::ApiError),
            "entered_review_mode" => {
                self.say(Form::Command("/review".to_owned()), "");
                self.prompts.is_in_review = true;
            }
            "exited_review_mode" => self.prompts.is_in_review = false,
            "sub_agent_activity" => self.workers.note_activity(event),
            "thread_name_updated" => reading.titles.extend(title(&self.header.id, event)),
            _ => {}
        }
    }

    fn shown_item(&mut self, item: Json) {
        match &*item.get("type").text() {
            "UserMessage" => self.shown_prompt(&joined_text(item.get("content"))),
            "CommandExecution" | "FileChange" => self.calls.note_item(item),
            "SubAgentActivity" => self.workers.note_activity(item),
            "Plan" => self.prompts.plan = item.get("text").string(),
            _ => {}
        }
    }

    /// What the model saw or wrote.
    fn item(&mut self, item: Json, reading: &mut Reading) {
        match &*item.get("type").text() {
            "message" | "" if item.get("role").is("user") => self.seen_prompt(item),
            "message" | "" if item.get("role").is("assistant") => {
                let text = joined_text(item.get("content"));
                self.work(&text).prose(&text);
            }
            "message" => {}
            "agent_message" => self.agent_message(item),
            kind if kind.ends_with("_call") => self.call(kind, item),
            kind if kind.ends_with("_output") => self.output(item),
            kind if BOOKKEEPING.contains(&kind) => {}
            "" => reading.source.note_unknown("record with no type"),
            kind => reading.source.note_unknown(kind),
        }
    }

    fn end_task(&mut self, how: EventKind) {
        self.mark(how);
        (self.is_in_task, self.is_busy, self.prompts.is_in_review) = (false, false, false);
    }

    /// A copy's lines have the time of the copying. Only a turn's start and end are the original's.
    fn date_copied_reply(&mut self, completed_at: Json) {
        let Some(started) = self.position.copied_from else { return };
        let mut turn = self.track.events.iter_mut().rev().take_while(|event| event.at() == Some(started));
        if let Some(reply) = turn.find(|event| event.prose().is_some()) {
            reply.set_time(epoch_time(completed_at, 1000).map(|at| at.max(started)));
        }
    }

    fn finish(mut self, reading: &mut Reading) {
        self.settle_prompt();
        let Header { session, role, ancestors, .. } = self.header;
        let thread = self.track.into_thread(Agent::Codex, &session, role);
        reading.threads.extend(thread.map(|thread| Thread { is_fork: !ancestors.is_empty(), ..thread }));
    }
}

/// `session_index.jsonl`, which names threads.
pub struct TitleIndex;

impl TitleIndex {
    pub fn recognises(record: Json) -> bool {
        record.get("thread_name").is_str() && record.get("id").is_str()
    }
}

impl Format for TitleIndex {
    fn record(&mut self, record: Json, _: Place, reading: &mut Reading) {
        reading.titles.extend(title(&record.get("id").text(), record));
    }

    fn finish(self: Box<Self>, _: &mut Reading) {}
}

fn title(thread: &str, record: Json) -> Option<Title> {
    let of = Titled::Session(Agent::Codex, thread.to_owned());
    Some(Title { of, rank: TitleRank::Custom, text: record.get("thread_name").string()? })
}
