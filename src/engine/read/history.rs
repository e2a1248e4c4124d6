//! Claude Code's `history.jsonl`: every line that the person typed, long after the transcripts are cleaned up.
//!
//! It holds no machine text. A paste is put back where the log kept it, and is otherwise left as its placeholder.

use std::collections::BTreeMap;

use super::format::{Format, epoch_time, slash_command};
use super::json::Json;
use super::track::Track;
use super::{Agent, Reading};
use crate::event::{Form, Place, Role};
use crate::id::Id;

/// How a placeholder opens. The paste's number follows, and it ends at a `]`.
pub const PASTE: &str = "[Pasted text #";

pub fn recognises(record: Json) -> bool {
    record.get("display").is_str() && record.get("project").is_str() && record.get("timestamp").exists()
}

#[derive(Default)]
pub struct History {
    /// The first entry's, which tells two machines' logs apart.
    id: Option<Id>,
    projects: BTreeMap<String, Track>,
}

impl Format for History {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        let Some(display) = record.get("display").str() else {
            return reading.source.note_unknown("history entry with no text");
        };
        let (project, at) = (record.get("project").text(), epoch_time(record.get("timestamp"), 1));
        let id = Id::of(&*project).and(&*display).nth(at.unwrap_or(0) as u64);
        self.id.get_or_insert(id);
        let text = with_pastes(display.trim(), record.get("pastedContents"));
        let shell = || Some((Form::Shell, text.strip_prefix('!')?));
        let (form, words) = slash_command(&text).or_else(shell).unwrap_or((Form::Prompt, &text));
        self.projects.entry(project.into_owned()).or_default().writer(Some(id), at, place).human(form, words);
    }

    fn finish(self: Box<Self>, reading: &mut Reading) {
        let log = self.id.unwrap_or_default().to_string();
        for (project, mut track) in self.projects {
            track.cwd = Some(project);
            reading.threads.extend(track.into_thread(Agent::ClaudeCode, &log, Role::History));
        }
    }
}

fn with_pastes(display: &str, pastes: Json) -> String {
    let mut parts = display.split(PASTE);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let number = part.split([' ', ']']).next().unwrap_or_default();
        match (pastes.get(number).get("content").str(), part.split_once(']')) {
            (Some(content), Some((_, after))) => text.extend([&*content, after]),
            _ => text.extend([PASTE, part]),
        }
    }
    text
}
