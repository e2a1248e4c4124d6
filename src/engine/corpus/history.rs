//! Prompts that outlived their transcripts. One that a transcript still holds counts there, and only there.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::attribute::attributed;
use super::session::{Session, SharedEvent, SharedEvents};
use super::{Replayed, project};
use crate::day::Day;
use crate::event::{Agent, Form, Message, Millis, Thread};
use crate::read::PASTE;
use crate::settings::Settings;

/// The log has the time of typing, and a transcript that of sending, which a busy agent delays.
pub const NEARLY: Millis = 10 * 60_000;

/// Newer transcripts put these around a paste that the log has bare.
static PASTE_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("</?pasted_content[^>]*>").expect("the pattern is valid"));

pub struct LoggedPrompt {
    pub agent: Agent,
    pub project: String,
    pub day: Option<Day>,
    /// The person's message, with its id and time.
    pub event: SharedEvent,
}

pub fn prompts(
    logs: Vec<&Thread<SharedEvents>>,
    sessions: &[Session],
    settings: &Settings,
    zone: &TimeZone,
    replayed: &mut Replayed,
) -> Vec<LoggedPrompt> {
    if logs.is_empty() {
        return Vec::new();
    }
    let mut sent: Vec<(&str, Millis, &Message)> = Vec::new();
    for session in sessions.iter().filter(|session| session.agent == logs[0].agent) {
        sent.extend(session.events.iter().filter_map(|e| Some((&*session.project, e.at()?, e.message()?))));
    }
    sent.sort_by_key(|&(project, at, _)| (project, at));
    let is_sent = |project: &str, at: Millis, logged: &Message| {
        let first = sent.partition_point(|known| (known.0, known.1) < (project, at.saturating_sub(NEARLY)));
        let near = sent[first..].iter().take_while(|known| known.0 == project && known.1 - NEARLY <= at);
        near.map(|known| known.2).any(|message| is_same(logged, message))
    };

    let (mut prompts, mut seen) = (Vec::new(), FxHashSet::default());
    for log in logs {
        let project = log.cwd.as_deref().and_then(project::name).unwrap_or(project::UNKNOWN);
        let events = attributed(&log.events, settings);
        for (index, event) in events.iter().enumerate() {
            let Some(message) = event.message() else { continue };
            if !seen.insert(event.id()) || event.at().is_some_and(|at| is_sent(project, at, message)) {
                replayed.messages += 1;
                continue;
            }
            let day = event.at().map(|at| Day::of(at, zone));
            let event = SharedEvent::new(&events, index);
            prompts.push(LoggedPrompt { agent: log.agent, project: project.to_owned(), day, event });
        }
    }
    prompts.sort_by_key(|prompt| (prompt.event.at(), prompt.event.id()));
    prompts
}

/// Any text may stand where the log has the placeholder of a paste.
fn is_same(logged: &Message, sent: &Message) -> bool {
    let is_command = |message: &Message| matches!(message.form, Form::Command(_));
    if (is_command(logged) || is_command(sent)) && logged.form != sent.form {
        return false;
    }
    let Some((before, rest)) = logged.text.split_once(PASTE) else {
        return logged.text == sent.text
            || letters(&logged.text).eq(letters(&PASTE_TAG.replace_all(&sent.text, "")));
    };
    let after_paste = |part| str::split_once(part, ']').map_or("", |(_, after)| after.trim());
    sent.text.starts_with(before.trim())
        && rest.split(PASTE).all(|part| sent.text.contains(after_paste(part)))
}

fn letters(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace())
}
