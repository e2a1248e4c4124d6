//! pi's sessions, and OpenClaw's, which have the same records.
//!
//! In pi, a message in the user's role is the person's, apart from an expanded skill and an extension's
//! `custom` messages. OpenClaw wraps messages and adds its own: [`envelope`] holds those rules.
//! The header does not say which of the two wrote a file, so its folder, a custom record or an envelope must.
//!
//! Abandoned branches are kept, since the person did send them.

mod envelope;
#[cfg(test)]
mod tests;
mod workers;

use super::format::{
    Format, call_id, count, describe_input, error_excerpt, first_of, joined_text, leading_element, native_id,
    timestamp,
};
use super::json::Json;
use super::track::{Track, Writer};
use super::triage::file_stem;
use super::{Agent, Fate, Reading};
use crate::event::{
    EventKind, Form, NoiseReason, Place, Role, Status, Thread, Title, TitleRank, Titled, Tokens,
};
use crate::id::Id;
use workers::Launches;

const OPENCLAW_FOLDERS: &[&str] = &[".openclaw", ".clawdbot", ".moltbot"];
const BOOKKEEPING: &[&str] = &["model_change", "thinking_level_change", "label", "branch_summary"];
/// OpenClaw's copies of what it delivered, which no model wrote.
const NOT_MODELS: &[&str] = &["delivery-mirror", "gateway-injected"];
const SILENCE: &[&str] = &["HEARTBEAT_OK", "NO_REPLY"];
const DELIVERY_MARKS: &[&str] = &["[[reply_to_current]]", "<final>", "</final>"];

pub fn recognises(record: Json) -> bool {
    let is_entry = record.get("type").is("message") && record.get("timestamp").exists();
    is_header(record) || is_entry && record.get("message").get("role").exists()
}

fn is_header(record: Json) -> bool {
    record.get("type").is("session") && record.get("id").is_str() && record.get("cwd").is_str()
}

pub struct Pi {
    sessions: Vec<Session>,
    is_openclaw: bool,
}

#[derive(Default)]
struct Session {
    id: String,
    track: Track,
    title: Option<String>,
    is_fork: bool,
    /// The latest entry's id, and how many in a row have had it.
    latest: (Id, u64),
    state: State,
}

#[derive(Default)]
struct State {
    has_called: bool,
    /// Those calls have a result, after which a steer is delivered. A run that was killed has none.
    is_busy: bool,
    is_worker: bool,
    is_openclaw: bool,
    launches: Launches,
}

impl Pi {
    pub fn new(path: &str) -> Self {
        let is_home = |folder: &str| OPENCLAW_FOLDERS.iter().any(|home| folder.starts_with(home));
        // The file's name stands in for a header that is lost.
        let headless = Session { id: file_stem(path).to_owned(), ..Session::default() };
        Self { sessions: vec![headless], is_openclaw: path.split('/').any(is_home) }
    }
}

impl Format for Pi {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        if is_header(record) {
            let id = record.get("id").text().into_owned();
            let is_fork = first_of(record, &["parentSession", "branchedFrom"]).exists();
            let mut session = Session { id, is_fork, ..Session::default() };
            session.track.cwd = record.get("cwd").string();
            return self.sessions.push(session);
        }
        let Some(session) = self.sessions.last_mut() else { return };
        // Entry ids are short, and the first version has none. A copy keeps the time.
        let entry = Id::of(&*record.get("id").text()).and(&*record.get("timestamp").text());
        session.latest = (entry, if session.latest.0 == entry { session.latest.1 + 1 } else { 0 });
        let id = entry.and(session.latest.1.to_string());
        let out = &mut session.track.writer(Some(id), timestamp(record.get("timestamp")), place);
        let custom = record.get("customType").text();
        self.is_openclaw |= custom.starts_with("openclaw") || custom == "model-snapshot";
        let message = record.get("message");
        match &*message.get("role").or(record.get("type")).text() {
            "user" => session.state.user(message, out),
            "assistant" => session.state.assistant(message, id, out),
            "toolResult" => session.state.result(message, out),
            "bashExecution" => out.human(Form::Shell, &message.get("command").text()),
            "custom" | "hookMessage" | "custom_message" | "system" => {
                out.aside(NoiseReason::Injected, &joined_text(message.or(record).get("content")));
            }
            "compaction" => out.push(EventKind::Compaction),
            "session_info" => session.title = record.get("name").string(),
            kind if BOOKKEEPING.contains(&kind) => {}
            "" => reading.source.note_unknown("record with no type"),
            kind => reading.source.note_unknown(kind),
        }
    }

    fn finish(self: Box<Self>, reading: &mut Reading) {
        let is_openclaw = self.is_openclaw || self.sessions.iter().any(|session| session.state.is_openclaw);
        let agent = if is_openclaw { Agent::OpenClaw } else { Agent::Pi };
        reading.source.fate = Fate::Read(agent);
        for Session { id, track, title, is_fork, state, .. } in self.sessions {
            let role =
                if state.is_worker { Role::Worker { id: id.clone(), relayed: false } } else { Role::Main };
            reading
                .threads
                .extend(track.into_thread(agent, &id, role).map(|thread| Thread { is_fork, ..thread }));
            let of = Titled::Session(agent, id);
            reading.titles.extend(title.map(|text| Title { of, rank: TitleRank::Custom, text }));
        }
    }
}

impl State {
    fn user(&mut self, message: Json, out: &mut Writer) {
        let content = message.get("content");
        let text = joined_text(content);
        if let Some((skill, arguments)) = leading_element(&text, "skill") {
            let name = skill.split('"').nth(1).unwrap_or_default();
            out.human(Form::Command(format!("/skill:{name}")), arguments);
            return out.aside(NoiseReason::Injected, skill);
        }
        let by_provenance = match &*message.get("provenance").get("kind").text() {
            "inter_session" => Some(NoiseReason::AgentMessage),
            "internal_system" => Some(NoiseReason::Notice),
            _ => None,
        };
        let has_image = content.items().any(|block| block.get("type").is("image"));
        for envelope::Peeled { wrappers, words } in envelope::peel(&text) {
            let machine = envelope::machine_opening(words);
            self.is_openclaw |= machine.or(by_provenance).is_some() || !wrappers.is_empty();
            self.is_worker |= machine == Some(NoiseReason::Brief);
            let is_bare = words.is_empty() && !has_image;
            match machine.or(self.is_worker.then_some(NoiseReason::Brief)).or(by_provenance) {
                _ if is_bare => {}
                Some(reason) => out.noise(reason, words, !self.is_busy && !self.is_worker),
                None => out.human(if self.is_busy { Form::Steer } else { Form::Prompt }, words),
            }
            for wrapper in wrappers {
                out.noise(NoiseReason::Envelope, wrapper, is_bare && !self.is_busy);
            }
        }
        self.launches.report(&text, out);
    }

    fn assistant(&mut self, message: Json, id: Id, out: &mut Writer) {
        let (model, content) = (message.get("model").text(), message.get("content"));
        if NOT_MODELS.contains(&&*model) {
            return;
        }
        for block in std::iter::once(content).chain(content.items()) {
            if block.get("type").is("toolCall") {
                let (call, tool) = (call_id(block.get("id")), block.get("name").text());
                self.launches.note_call(call, &tool, block.get("arguments"));
                out.call(call, &tool, block.get("arguments"));
            } else if let Some(text) = block.get("text").or(block).string() {
                let unmarked = |text: String, mark: &&str| {
                    if text.contains(mark) { text.replace(mark, "") } else { text }
                };
                let text = DELIVERY_MARKS.iter().fold(text, unmarked);
                if !SILENCE.contains(&text.trim()) {
                    out.prose(&text);
                }
            }
        }
        let usage = message.get("usage");
        let tokens = Tokens {
            input: count(usage, "input"),
            output: count(usage, "output"),
            cache_read: count(usage, "cacheRead"),
            cache_creation: count(usage, "cacheWrite"),
        };
        out.usage(id, &model, tokens);
        let reason = message.get("stopReason").text();
        (self.has_called, self.is_busy) = (reason == "toolUse", false);
        match &*reason {
            "stop" | "length" => out.push(EventKind::Stop),
            "aborted" => out.push(EventKind::Interrupt),
            "error" => out.push(EventKind::ApiError),
            _ => {}
        }
    }

    fn result(&mut self, message: Json, out: &mut Writer) {
        let (call, content) = (call_id(message.get("toolCallId")), message.get("content"));
        let status = if message.get("isError").is_true() {
            Status::Failed(error_excerpt(&joined_text(content)))
        } else {
            self.launches.note_result(call, content).map_or(Status::Done, |id| Status::Launched(id.into()))
        };
        out.outcome(call, status, content);
        self.is_busy = self.has_called;
    }
}

pub fn tool_text(record: Json, call: Id) -> Option<String> {
    let (message, is_call) = (record.get("message"), |id| native_id(id) == Some(call));
    if is_call(message.get("toolCallId")) {
        return Some(joined_text(message.get("content")));
    }
    let block = message.get("content").items().find(|block| is_call(block.get("id")))?;
    Some(describe_input(block.get("arguments")))
}
