//! Cursor's agent transcripts. They have no ids, so the file's name is the session's, and its folder tells a worker.
//! A file that was moved and renamed is known by its first record as well.
//!
//! The person's words are inside `<user_query>`, and whatever surrounds that is the editor's context.
//! A message without the tag is the person's, unless it is nothing but the editor's other tags.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::format::{Format, describe_input, element, joined_text, leading_element, place_of};
use super::json::Json;
use super::track::{Track, Writer};
use super::triage::{file_stem, folder};
use super::{Agent, Reading};
use crate::event::{EventKind, Form, Millis, NoiseReason, Place, Role};
use crate::id::{Id, is_uuid};

const CONTEXT_TAGS: &[&str] = &[
    "timestamp",
    "user_info",
    "attached_files",
    "system_reminder",
    "system_notification",
    "git_status",
    "rules",
];

pub fn recognises(record: Json) -> bool {
    let role = record.get("role");
    (role.is("user") || role.is("assistant"))
        && record.get("message").get("content").is_array()
        && !record.get("type").or(record.get("uuid")).exists()
}

pub struct Cursor {
    session: String,
    /// Until the first record has been added to `session`, where other files may have that name.
    needs_mark: bool,
    role: Role,
    track: Track,
}

impl Cursor {
    pub fn new(path: &str) -> Self {
        let own = file_stem(path).to_owned();
        let (session, role) = match folder(path, 2).filter(|_| folder(path, 1) == Some("subagents")) {
            Some(parent) => (parent.to_owned(), Role::Worker { id: own, relayed: false }),
            None => (own, Role::Main),
        };
        let mut track = Track::default();
        track.cwd = path.split_once("/agent-transcripts/").map(|(folder, _)| project(folder).to_owned());
        let needs_mark = role == Role::Main
            && track.cwd.is_none()
            && !is_uuid(&session)
            && folder(path, 1) != Some(&session);
        Self { session, needs_mark, role, track }
    }
}

impl Format for Cursor {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        if std::mem::take(&mut self.needs_mark) {
            self.session = format!("{}-{}", Id::of(record.raw()), self.session);
        }
        let content = record.get("message").get("content");
        let out = &mut self.track.writer(None, None, place);
        match &*record.get("role").or(record.get("type")).text() {
            "user" => user(&joined_text(content), self.role != Role::Main, out),
            "assistant" => {
                for block in content.items() {
                    out.prose(block.get("text").text().trim_end().trim_end_matches("[REDACTED]"));
                    if block.get("type").is("tool_use") {
                        out.place = place_of(block, record, place);
                        out.call(
                            Id(out.events().len() as u64),
                            &block.get("name").text(),
                            block.get("input"),
                        );
                        out.place = place;
                    }
                }
            }
            "turn_ended" => {
                let error = record.get("error").text().to_ascii_lowercase();
                out.push(match &*record.get("status").text() {
                    "aborted" => EventKind::Interrupt,
                    "error" if error.contains("abort") && error.contains("user") => EventKind::Interrupt,
                    "error" => EventKind::ApiError,
                    _ => EventKind::Stop,
                });
            }
            "" => reading.source.note_unknown("record with no role"),
            kind => reading.source.note_unknown(kind),
        }
    }

    fn finish(self: Box<Self>, reading: &mut Reading) {
        reading.threads.extend(self.track.into_thread(Agent::Cursor, &self.session, self.role));
    }
}

/// The folder's name is a path with dashes for slashes, which cannot be undone. The home folder is left off.
fn project(folder: &str) -> &str {
    let name = folder.rsplit('/').next().unwrap_or(folder);
    let undriven = name.split_once('-').filter(|(drive, _)| drive.len() <= 1).map_or(name, |(_, rest)| rest);
    match undriven.splitn(3, '-').collect::<Vec<_>>()[..] {
        ["Users" | "home", _, inside] => inside,
        _ => name,
    }
}

fn user(text: &str, is_worker: bool, out: &mut Writer) {
    let (before, words, after) = match text.split_once("<user_query>") {
        Some((before, rest)) => {
            let (words, after) = rest.rsplit_once("</user_query>").unwrap_or((rest, ""));
            (before, words, after)
        }
        None => {
            let mut rest = text.trim_start();
            while let Some((_, after)) = CONTEXT_TAGS.iter().find_map(|tag| leading_element(rest, tag)) {
                rest = after.trim_start();
            }
            (&text[..text.len() - rest.len()], rest, "")
        }
    };
    out.at = element(before, "timestamp").and_then(moment);
    if is_worker {
        out.aside(NoiseReason::Brief, words);
    } else if !words.trim().is_empty() {
        out.human(Form::Prompt, words);
    }
    out.aside(NoiseReason::Envelope, &[before, after].concat());
}

/// Reads `Thursday, Jul 2, 2026, 11:11 AM (UTC+5:30)`.
fn moment(stamp: &str) -> Option<Millis> {
    let (local, zone) = stamp.trim().split_once(", ")?.1.strip_suffix(')')?.split_once(" (UTC")?;
    let (hours, minutes) = zone.split_once(':').unwrap_or((zone, "0"));
    let hours = i32::from(if hours.is_empty() { 0 } else { hours.parse::<i8>().ok()? });
    let minutes = i32::from(minutes.parse::<i8>().ok()?) * if zone.starts_with('-') { -1 } else { 1 };
    let offset = Offset::from_seconds(hours * 3600 + minutes * 60).ok()?;
    Some(offset.to_timestamp(DateTime::strptime("%b %d, %Y, %I:%M %p", local).ok()?).ok()?.as_millisecond())
}

/// `block` is the call itself. No result is recorded.
pub fn tool_text(block: Json) -> Option<String> {
    block.get("type").is("tool_use").then(|| describe_input(block.get("input")))
}
