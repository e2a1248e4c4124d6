//! Decides who wrote a record in the user's role. The first rule that applies wins:
//!
//! 1. A tool result is not a prompt, though it may hold the person's words.
//! 2. In a worker's thread, the text is its parent's brief.
//! 3. `isMeta` and `isCompactSummary` mark machine text.
//! 4. An interrupt marker is an event.
//! 5. An `origin` other than `human` marks machine text. A missing one proves nothing.
//! 6. Editor and host wrappers are peeled off, and what is left must not open like known machine text.
//! 7. An `sdk-*` entry point is a script, unless the origin or a host's wrapper shows a person.
//! 8. A plan hand-off starts a turn, but is not the person's.
//! 9. Command and shell tags are the person's actions, and any other text or image is their prompt.
//!
//! A host program sends `/context` after each reply, to fill its meter. So that is no message where a host's wrapper shows.

use super::{notification, results};
use crate::event::{Event, EventKind, Form, Noise, NoiseReason};
use crate::read::format::{by_opening, element, leading_element, opens_with_tag, text_blocks};
use crate::read::json::Json;
use crate::read::track::Writer;

const INTERRUPT: &str = "[Request interrupted by user";
const PLAN_HAND_OFF: &str = "Implement the following plan:";
const AFTER_PLAN: &str = "If you need specific details from before exiting plan mode";

/// Wrappers that only a person's editor or host program adds.
const HOST_WRAPPERS: &[&str] = &["system_instruction", "system-instruction"];
const OTHER_WRAPPERS: &[&str] = &["ide_opened_file", "ide_selection", "ide_diagnostics", "system-reminder"];

const HOST_POLL: &str = "/context";

const MACHINE_OPENINGS: &[(&str, NoiseReason)] = &[
    ("<local-command-stdout>", NoiseReason::CommandOutput),
    ("<local-command-stderr>", NoiseReason::CommandOutput),
    ("<bash-stdout>", NoiseReason::CommandOutput),
    ("<bash-stderr>", NoiseReason::CommandOutput),
    ("<task-notification>", NoiseReason::Notification),
    ("<agent-notification>", NoiseReason::Notification),
    ("<bash-notification>", NoiseReason::Notification),
    ("<ci-monitor-event>", NoiseReason::Notification),
    ("{\"task_id\"", NoiseReason::Notification),
    ("<teammate-message", NoiseReason::AgentMessage),
    ("<agent-message", NoiseReason::AgentMessage),
    ("<cross-session-message", NoiseReason::AgentMessage),
    ("Another Claude session sent a message:", NoiseReason::AgentMessage),
    ("<local-command-caveat>", NoiseReason::Injected),
    ("Caveat: The messages below", NoiseReason::Injected),
    ("<user-prompt-submit-hook>", NoiseReason::Injected),
    ("This session is being continued from a previous conversation", NoiseReason::Summary),
    ("Operation stopped by hook:", NoiseReason::Notice),
    ("Stop hook feedback:", NoiseReason::Notice),
    ("Unknown skill:", NoiseReason::Notice),
    ("Unknown slash command:", NoiseReason::Notice),
];

pub fn read(record: Json, in_worker: bool, out: &mut Writer) {
    let content = record.get("message").get("content");
    let mut has_result = false;
    for block in content.items().filter(|block| block.get("type").is("tool_result")) {
        has_result = true;
        results::read(block, record.get("toolUseResult"), in_worker, out);
    }
    let sent = Sent::peel(content);
    let text = sent.text.as_str();
    let is_meta = record.get("isMeta").is_true();
    if text.starts_with(INTERRUPT) && !is_meta {
        if !record.get("interruptedByShutdown").is_true() {
            out.push(EventKind::Interrupt);
        }
    } else if has_result {
        match machine_opening(text) {
            _ if text.is_empty() || in_worker => {}
            None if !is_meta && text != "Tool loaded." => out.human(Form::Steer, text),
            reason => out.noise(reason.unwrap_or(NoiseReason::Notice), text, false),
        }
    } else if record.get("isCompactSummary").is_true() {
        out.noise(NoiseReason::Summary, text, false);
    } else if in_worker {
        out.aside(if is_meta { NoiseReason::Injected } else { NoiseReason::Brief }, text);
    } else if let Some(reason) = machine_origin(record).or(machine_opening(text)) {
        let continues = matches!(reason, NoiseReason::Injected | NoiseReason::Summary);
        machine(reason, text, !continues, out);
    } else if is_meta && !sent.is_empty() {
        out.noise(NoiseReason::Injected, text, false);
    } else if sent.is_empty() {
        // Nothing but wrappers, which are written below.
    } else if is_scripted(record) && !sent.from_host {
        out.noise(NoiseReason::Scripted, text, true);
    } else if record.get("planContent").exists() || text.starts_with(PLAN_HAND_OFF) {
        let plan = record.get("planContent").str();
        let unwrapped = text.trim_start_matches(PLAN_HAND_OFF).split(AFTER_PLAN).next();
        out.noise(NoiseReason::PlanHandoff, plan.as_deref().or(unwrapped).unwrap_or(text), true);
    } else {
        let (form, words) = action(text).unwrap_or((Form::Prompt, text));
        out.human(form, words);
    }
    sent.write_wrappers(out);
}

/// A built-in command, or its output, logged as a system record.
pub fn local_command(text: &str, out: &mut Writer) {
    if let Some((form, words)) = action(text) {
        out.human(form, words);
    }
}

pub fn set_host_polls_aside(events: &mut [Event]) {
    let is_hosts = |noise: &Noise| HOST_WRAPPERS.iter().any(|tag| opens_with_tag(&noise.text, tag));
    if !events.iter().filter_map(Event::noise).any(is_hosts) {
        return;
    }
    for event in events {
        if event.message().is_some_and(|it| matches!(&it.form, Form::Command(name) if name == HOST_POLL)) {
            event.kind = EventKind::Noise(Noise {
                reason: NoiseReason::Scheduled,
                text: HOST_POLL.into(),
                wakes: false,
            });
        }
    }
}

/// Writes machine text, and any worker's report in it.
pub fn machine(reason: NoiseReason, text: &str, wakes: bool, out: &mut Writer) {
    out.noise(reason, text, wakes);
    if matches!(reason, NoiseReason::Notification | NoiseReason::AgentMessage) {
        notification::reports(text, out);
    }
}

pub fn machine_origin(record: Json) -> Option<NoiseReason> {
    let origin = record.get("origin");
    if record.get("turnOrigin").is("scheduled") || origin.get("subkind").is("scheduled-trigger") {
        return Some(NoiseReason::Scheduled);
    }
    match &*origin.get("kind").str()? {
        "human" => None,
        "task-notification" => Some(NoiseReason::Notification),
        "auto-continuation" => Some(NoiseReason::Scheduled),
        _ => Some(NoiseReason::AgentMessage),
    }
}

pub fn machine_opening(text: &str) -> Option<NoiseReason> {
    by_opening(MACHINE_OPENINGS, text)
}

fn is_scripted(record: Json) -> bool {
    let by_person = record.get("origin").get("kind").is("human") || record.get("turnOrigin").is("human");
    !by_person && record.get("entrypoint").text().starts_with("sdk-")
}

/// A slash command with its arguments, or a shell command.
fn action(text: &str) -> Option<(Form, &str)> {
    if opens_with_tag(text, "command-name") || opens_with_tag(text, "command-message") {
        let name = element(text, "command-name").or_else(|| element(text, "command-message"))?;
        let name = format!("/{}", name.trim().trim_start_matches('/'));
        Some((Form::Command(name), element(text, "command-args").unwrap_or_default()))
    } else if opens_with_tag(text, "bash-input") {
        Some((Form::Shell, element(text, "bash-input")?))
    } else {
        (text == "/compact").then(|| (Form::Command(text.to_owned()), ""))
    }
}

/// A message's content, apart from the wrappers ahead of each of its blocks.
#[derive(Default)]
pub struct Sent {
    pub text: String,
    has_image: bool,
    from_host: bool,
    wrappers: Vec<String>,
}

impl Sent {
    pub fn peel(content: Json) -> Self {
        let has_image = content.items().any(|block| block.get("type").is("image"));
        let mut sent = Self { has_image, ..Self::default() };
        for block in text_blocks(content) {
            let block = block.text();
            let mut rest = block.trim();
            while let Some((tag, len)) = leading_wrapper(rest) {
                sent.from_host |= HOST_WRAPPERS.contains(&tag);
                sent.wrappers.push(rest[..len].to_owned());
                rest = rest[len..].trim_start();
            }
            if !sent.text.is_empty() && !rest.is_empty() {
                sent.text.push('\n');
            }
            sent.text.push_str(rest);
        }
        sent
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && !self.has_image
    }

    pub fn write_wrappers(&self, out: &mut Writer) {
        for wrapper in &self.wrappers {
            let is_reminder = opens_with_tag(wrapper, "system-reminder");
            let reason = if is_reminder { NoiseReason::Injected } else { NoiseReason::Envelope };
            out.noise(reason, wrapper, self.is_empty());
        }
    }
}

/// The tag and the length of the wrapper that `text` opens with.
fn leading_wrapper(text: &str) -> Option<(&'static str, usize)> {
    let tag = HOST_WRAPPERS.iter().chain(OTHER_WRAPPERS).find(|tag| opens_with_tag(text, tag))?;
    Some((tag, leading_element(text, tag)?.0.len()))
}
