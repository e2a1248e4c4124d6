//! OpenClaw's noise rules. Nearly every message arrives wrapped, so it is peeled first and judged after:
//!
//! 1. A batch of queued messages is split.
//! 2. Time stamps, `System:` lines, labelled metadata, runtime context and a bridge's header are peeled off,
//!    again and again. A sender's name is peeled only if the metadata gives that name.
//! 3. What is left is machine text if it opens like a heartbeat, a cron job, a notice or a worker's brief,
//!    or if the record's `provenance` says so. Otherwise it is the person's.

use crate::event::NoiseReason;
use crate::read::format::by_opening;

const QUEUE: &str = "[Queued messages while agent was busy]";
const QUEUED: &str = "---\nQueued #";

const MACHINE_OPENINGS: &[(&str, NoiseReason)] = &[
    ("[OpenClaw heartbeat poll]", NoiseReason::Scheduled),
    ("[OpenClaw cron wake]", NoiseReason::Scheduled),
    ("[cron:", NoiseReason::Scheduled),
    ("Read HEARTBEAT.md", NoiseReason::Scheduled),
    ("[OpenClaw exec completion]", NoiseReason::Notification),
    ("[System Message]", NoiseReason::Notification),
    ("[Internal task completion event]", NoiseReason::Notification),
    ("[OpenClaw session event]", NoiseReason::Notice),
    ("[Queued user message from a previous active turn", NoiseReason::Notice),
    ("A new session was started via", NoiseReason::Notice),
    ("Pre-compaction memory flush", NoiseReason::Notice),
    ("[Inter-session message]", NoiseReason::AgentMessage),
    ("[Subagent Context]", NoiseReason::Brief),
    ("[Subagent Task]", NoiseReason::Brief),
];

/// How a wrapper opens, and what ends it. One that never ends runs to the end of the text.
const SPANS: &[(&str, &str)] = &[
    ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"),
    ("<active_memory_plugin>", "</active_memory_plugin>"),
    ("[Chat messages since your last reply - for context]", "[Current message - respond to this]"),
    ("[Bootstrap pending]", "\n\n"),
    ("[System: ", "]"),
    ("[message_id: ", "]"),
    ("System: [", "\n"),
    ("System (untrusted): [", "\n"),
];
const LABEL_ENDINGS: &[&str] = &["(untrusted metadata):", "(untrusted, for context):", "⟦openclaw:ctx⟧"];
const WEEKDAYS: &[&str] = &["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const BRIDGES: &[&str] = &["Telegram", "WhatsApp", "Slack", "Discord", "Signal", "iMessage", "Feishu"];

pub struct Peeled<'a> {
    pub wrappers: Vec<&'a str>,
    pub words: &'a str,
}

/// The messages in one record's text.
pub fn peel(text: &str) -> Vec<Peeled<'_>> {
    let mut outer = peel_one(text);
    if !outer.words.starts_with(QUEUE) || !outer.words.contains(QUEUED) {
        return vec![outer];
    }
    let sections = outer.words.split(QUEUED).skip(1);
    let mut messages: Vec<_> =
        sections.map(|section| peel_one(section.split_once('\n').map_or("", |(_, body)| body))).collect();
    outer.wrappers.push(QUEUE);
    messages[0].wrappers.splice(..0, outer.wrappers);
    messages
}

pub fn machine_opening(words: &str) -> Option<NoiseReason> {
    by_opening(MACHINE_OPENINGS, words)
}

fn peel_one(text: &str) -> Peeled<'_> {
    let (mut wrappers, mut words) = (Vec::new(), text.trim());
    while let Some(len) = span(words).or_else(|| labelled(words)).or_else(|| stamp(words)) {
        wrappers.push(words[..len].trim_end());
        words = words[len..].trim_start();
    }
    if let Some((name, rest)) = words.split_once(": ")
        && !name.contains('\n')
        && wrappers.iter().any(|wrapper| names_sender(wrapper, name))
    {
        words = rest.trim_start();
    }
    if let Some((rest, last)) = words.rsplit_once('\n')
        && last.starts_with("[message_id: ")
        && last.ends_with(']')
    {
        wrappers.push(last);
        words = rest.trim_end();
    }
    Peeled { wrappers, words }
}

fn names_sender(wrapper: &str, name: &str) -> bool {
    ["sender", "name", "label"].iter().any(|key| wrapper.contains(&format!("\"{key}\": \"{name}\"")))
}

fn span(text: &str) -> Option<usize> {
    let end = by_opening(SPANS, text)?;
    // A line of the gateway's opens with a date, which a person's "System: [x]" does not.
    let is_undated = text.starts_with("System") && !has_date(text.split(']').next()?);
    (!is_undated).then(|| text.find(end).map_or(text.len(), |at| at + end.len()))
}

/// A label with its fenced JSON, or with the rest of its paragraph.
fn labelled(text: &str) -> Option<usize> {
    let (label, rest) = text.split_once('\n')?;
    LABEL_ENDINGS.iter().find(|ending| label.trim_end().ends_with(*ending))?;
    let end = if rest.starts_with("```") { "\n```" } else { "\n\n" };
    Some(rest.find(end).map_or(text.len(), |at| label.len() + 1 + at + end.len()))
}

/// `[Mon 2026-04-06 09:00 GMT+2]`, or `[Telegram Ana 2026-04-06 09:00]`.
fn stamp(text: &str) -> Option<usize> {
    let (inside, _) = text.strip_prefix('[')?.split_once(']')?;
    let (first, _) = inside.split_once(' ')?;
    let is_known = WEEKDAYS.contains(&first) || BRIDGES.contains(&first);
    (is_known && !inside.contains('\n') && has_date(inside)).then_some(inside.len() + 2)
}

fn has_date(text: &str) -> bool {
    text.split([' ', '[', 'T']).any(|word| word.len() == 10 && word.parse::<jiff::civil::Date>().is_ok())
}
