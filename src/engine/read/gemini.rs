//! Gemini CLI's chats: a log in which a message is rewritten as it grows, or, in older releases, one JSON object.
//!
//! In the user's role, tool results, `<session_context>`, `<hook_context>` and `<system_note>` are machine text,
//! and so is whatever a message holds beyond its `displayContent`, such as the files behind an `@`.
//! "I ran the following shell command" is a command that the person ran. In a worker's chat, all is its brief.
//!
//! Rewound messages are kept, since the person did send them. Compaction restates the history under new ids,
//! so a list that follows messages of the log's own adds nothing but its summary.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::format::{
    Format, call_id, count, describe_input, error_excerpt, first_of, joined_text, native_id, opens_with_tag,
    place_of, text_blocks, timestamp, trailing_number,
};
use super::json::Json;
use super::track::{Track, Writer};
use super::triage::{file_stem, folder};
use super::{Agent, Reading};
use crate::event::{
    Event, EventKind, Form, NoiseReason, Place, Report, Role, Status, Title, TitleRank, Titled, Tokens,
};
use crate::id::Id;

const INJECTED_TAGS: &[&str] = &["session_context", "hook_context", "system_note"];
const FOLDERS: &str = "**Workspace Directories:**";
const END_OF_SUMMARY: &str = "</state_snapshot>";
const SHELL_ESCAPE: &str = "I ran the following shell command:\n```sh\n";
const REFUSALS: &[&str] = &["User denied execution", "User did not allow tool call"];
/// What the program says in the person's place when a model stops short.
const NUDGE: &str = "System: Please continue.";

pub fn recognises(record: Json) -> bool {
    let is_message =
        record.get("type").is("user") && record.get("id").exists() && record.get("timestamp").exists();
    is_header(record) || is_message && record.get("content").exists()
}

fn is_header(record: Json) -> bool {
    record.get("sessionId").is_str() && first_of(record, &["projectHash", "startTime"]).exists()
}

pub struct Gemini {
    /// A worker's chat lies in a folder named after its parent.
    folder: Option<String>,
    chats: Vec<Chat>,
}

#[derive(Default)]
struct Chat {
    id: String,
    is_worker: bool,
    /// A message has been logged on a line of its own.
    is_live: bool,
    title: Option<String>,
    /// Each message's events, in its latest version and at its first position.
    messages: Vec<Vec<Event>>,
    positions: FxHashMap<Id, usize>,
}

impl Gemini {
    pub fn new(path: &str) -> Self {
        Self {
            folder: folder(path, 1).map(str::to_owned),
            chats: vec![Chat { id: file_stem(path).to_owned(), ..Chat::default() }],
        }
    }
}

impl Format for Gemini {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        if is_header(record)
            && let id = record.get("sessionId").text()
            && self.chats.last().is_none_or(|chat| chat.id != id || chat.messages.is_empty())
        {
            let is_worker = record.get("kind").is("subagent");
            self.chats.push(Chat { id: id.into_owned(), is_worker, ..Chat::default() });
        }
        let Some(chat) = self.chats.last_mut() else { return };
        if record.get("id").exists() {
            return chat.message(record, place, true, reading);
        }
        let fields = record.get("$set").or(record);
        chat.title = fields.get("summary").string().or(chat.title.take());
        for message in fields.get("messages").items() {
            chat.message(message, place_of(message, record, place), false, reading);
        }
    }

    fn finish(self: Box<Self>, reading: &mut Reading) {
        for Chat { id, is_worker, title, messages, .. } in self.chats {
            let mut track = Track::default();
            track.events.reserve_exact(messages.iter().map(Vec::len).sum());
            track.events.extend(messages.into_iter().flatten());
            track.cwd = track.events.iter().find_map(|event| workspace(&event.noise()?.text));
            let parent = self.folder.as_ref().filter(|_| is_worker).unwrap_or(&id);
            let role = if is_worker { Role::Worker { id: id.clone(), relayed: false } } else { Role::Main };
            reading.threads.extend(track.into_thread(Agent::GeminiCli, parent, role));
            let of = Titled::Session(Agent::GeminiCli, id);
            reading.titles.extend(title.map(|text| Title { of, rank: TitleRank::Generated, text }));
        }
    }
}

/// The header has no working directory, but the session's context lists it.
fn workspace(context: &str) -> Option<String> {
    let context = context.strip_prefix("<session_context>")?;
    let list = &context[memchr::memmem::find(context.as_bytes(), FOLDERS.as_bytes())? + FOLDERS.len()..];
    Some(list.trim_start().strip_prefix("- ")?.lines().next()?.to_owned())
}

impl Chat {
    fn message(&mut self, message: Json, place: Place, is_live: bool, reading: &mut Reading) {
        let own_id = native_id(message.get("id")).map_or(self.messages.len() as u64, |id| id.0);
        let id = Id::of(&self.id).nth(own_id);
        let position = *self.positions.entry(id).or_insert(self.messages.len());
        if position == self.messages.len() {
            self.messages.push(Vec::new());
        } else if !is_live {
            // A list's copy leaves out tokens and calls.
            return;
        }
        let mut track = Track::default();
        let out = &mut track.writer(Some(id), timestamp(message.get("timestamp")), place);
        self.is_live |= is_live;
        match &*message.get("type").text() {
            "user" if !is_live && let Some(summary) = summary(message) => {
                out.push(EventKind::Compaction);
                out.aside(NoiseReason::Summary, &summary);
            }
            _ if self.is_live && !is_live => {}
            "user" => user(message, self.is_worker, out),
            "gemini" => answer(message, id, out),
            "info" if message.get("content").is("Request cancelled.") => out.push(EventKind::Interrupt),
            "error" => out.push(EventKind::ApiError),
            "info" | "warning" => {}
            "" => reading.source.note_unknown("message with no type"),
            kind => reading.source.note_unknown(kind),
        }
        self.messages[position] = track.events;
    }
}

fn summary(message: Json) -> Option<String> {
    let content = message.get("content");
    // Decoding the session's context only to see how it ends would double the cost of a short chat.
    memchr::memmem::find(content.raw(), b"state_snapshot")?;
    Some(joined_text(content)).filter(|text| text.trim_end().ends_with(END_OF_SUMMARY))
}

fn user(message: Json, is_worker: bool, out: &mut Writer) {
    let (content, displayed) = (message.get("content"), message.get("displayContent"));
    let is_injected = |text: &str| INJECTED_TAGS.iter().any(|tag| opens_with_tag(text.trim_start(), tag));
    let shown = displayed.exists().then(|| joined_text(displayed));
    let is_typed =
        |text: &str| shown.as_ref().map_or(!is_injected(text), |shown| shown.contains(text.trim()));
    let (typed, added): (Vec<_>, Vec<_>) =
        text_blocks(content).map(Json::text).partition(|text| is_typed(text));
    let words = shown.as_deref().map_or_else(|| lines(typed), Cow::from);
    let is_result = content.items().any(|part| part.get("functionResponse").exists());
    if is_result || words == NUDGE {
        out.aside(NoiseReason::Notice, &words);
    } else if is_worker {
        out.aside(NoiseReason::Brief, &words);
    } else if let Some((command, output)) =
        words.strip_prefix(SHELL_ESCAPE).and_then(|rest| rest.split_once("\n```"))
    {
        out.human(Form::Shell, command);
        out.aside(NoiseReason::CommandOutput, output);
    } else if !words.trim().is_empty() || content.items().any(|part| part.get("inlineData").exists()) {
        out.human(Form::Prompt, &words);
    }
    out.aside(NoiseReason::Injected, &lines(added));
}

fn lines(mut texts: Vec<Cow<str>>) -> Cow<str> {
    if texts.len() == 1 { texts.remove(0) } else { texts.join("\n").into() }
}

fn answer(message: Json, id: Id, out: &mut Writer) {
    let (content, place) = (message.get("content"), out.place);
    out.prose(&content.str().unwrap_or_else(|| spoken(content).into()));
    let usage = message.get("tokens");
    if usage.exists() || message.get("model").exists() {
        let output = count(usage, "output").saturating_add(count(usage, "thoughts"));
        out.usage(
            id,
            &message.get("model").text(),
            tokens(count(usage, "input"), count(usage, "cached"), output),
        );
    }
    for call in message.get("toolCalls").items() {
        let (id, result) = (call_id(call.get("id")), call.get("result"));
        out.place = place_of(call, message, place);
        out.call(id, &call.get("name").text(), call.get("args"));
        let response = result.items().next().unwrap_or(result).get("functionResponse");
        out.place = place_of(response, message, place);
        out.at = timestamp(call.get("timestamp")).or(out.at);
        let ending = call.get("status").text();
        if matches!(&*ending, "success" | "error" | "cancelled") {
            let status = status(&ending, response);
            let is_interrupt = ending == "cancelled" && status != Status::Rejected;
            outcome(id, status, call.get("agentId").string(), response, out);
            if is_interrupt {
                out.push(EventKind::Interrupt);
            }
        }
    }
}

/// The text of `parts`, without the model's thoughts.
pub fn spoken(parts: Json) -> String {
    let said = parts.items().filter(|part| !part.get("thought").is_true());
    said.filter_map(|part| part.get("text").str()).collect::<Vec<_>>().join("\n")
}

/// `prompt` includes the cached tokens.
pub fn tokens(prompt: u64, cached: u64, output: u64) -> Tokens {
    Tokens { input: prompt.saturating_sub(cached), cache_read: cached, output, cache_creation: 0 }
}

/// How a call ended, from the program's word for it and the call's `functionResponse`.
pub fn status(ending: &str, response: Json) -> Status {
    let (output, error) = (response.get("response").get("output"), response.get("response").get("error"));
    let error = error.text();
    match ending {
        "cancelled" if REFUSALS.iter().any(|refusal| error.contains(refusal)) => Status::Rejected,
        "cancelled" | "error" => Status::Failed(error_excerpt(&error)),
        // A command that fails is still a successful call.
        _ if trailing_number(output, "Exit Code:").is_some_and(|code| code != 0) => {
            Status::Failed(error_excerpt(&output.text()))
        }
        _ => Status::Done,
    }
}

/// Writes a call's outcome, which is also the report if the call ran a worker.
pub fn outcome(call: Id, status: Status, worker: Option<String>, response: Json, out: &mut Writer) {
    let ending = if status == Status::Done { Report::COMPLETED } else { "failed" };
    let has_reported = out.is_launch(call) && status != Status::Rejected;
    out.outcome(call, status, response.get("response"));
    if has_reported {
        out.report(worker, Some(call), ending, &result_text(response));
    }
}

fn result_text(response: Json) -> String {
    let response = response.get("response");
    first_of(response, &["output", "error"]).string().unwrap_or_else(|| describe_input(response))
}

/// `part` is the call, or its `functionResponse`.
pub fn tool_text(part: Json, call: Id) -> Option<String> {
    let text =
        || if part.get("args").exists() { describe_input(part.get("args")) } else { result_text(part) };
    (native_id(part.get("id")) == Some(call)).then(text)
}
