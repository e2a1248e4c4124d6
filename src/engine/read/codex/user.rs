//! Decides who wrote a text in the user's role. The first rule that applies wins:
//!
//! 1. A block that is labelled as other than the user's, or opens with a known tag, is injected.
//! 2. `<user_shell_command>` is a command that the person ran, and its output.
//! 3. Where the file has the screen's layer, a text that only the model saw is machine text.
//! 4. A heartbeat, a goal's continuation and a worker's notice are machine text in either layer.
//! 5. In a worker, a review, `codex exec` or an MCP server, a program sends the prompts.
//! 6. The editor's context is peeled off. The button that accepts a plan is a hand-off.
//! 7. The rest is the person's: a steer if the agent was at work, and otherwise a prompt.

use super::Rollout;
use super::position::Layer;
use crate::event::{Form, Millis, NoiseReason, Place};
use crate::read::format::{by_opening, element};
use crate::read::json::Json;

const INJECTED: &[(&str, NoiseReason)] = &[
    ("# AGENTS.md instructions", NoiseReason::Injected),
    ("<user_instructions>", NoiseReason::Injected),
    ("<skill>", NoiseReason::Injected),
    ("<recommended_plugins>", NoiseReason::Injected),
    ("<hook_prompt", NoiseReason::Injected),
    ("<environment_context>", NoiseReason::Envelope),
    ("<turn_aborted>", NoiseReason::Notice),
    ("<user_action>", NoiseReason::Notice),
    ("Warning: apply_patch was requested via", NoiseReason::Notice),
];

/// These set the agent to work.
const WAKING: &[(&str, NoiseReason)] = &[
    ("<heartbeat>", NoiseReason::Scheduled),
    ("<codex_internal_context", NoiseReason::Scheduled),
    ("<goal_context>", NoiseReason::Scheduled),
    ("<subagent_notification>", NoiseReason::Notification),
];

const EDITOR_OPENINGS: &[&str] = &["# Context from my IDE setup:", "# Files mentioned by the user:"];
const BEFORE_REQUEST: &str = "## My request for Codex:";
const ACCEPT_PLAN: &str = "Implement the plan.";

/// Pairs each prompt with its twin in the other layer. Either may come first.
#[derive(Default)]
pub struct Prompts {
    /// What the model saw, and the screen has not yet shown.
    seen: Option<Seen>,
    /// What the screen showed, and the model has not yet seen.
    shown: Option<String>,
    has_screen: bool,
    pub is_in_review: bool,
    /// The plan that the agent has just proposed.
    pub plan: Option<String>,
}

struct Seen {
    text: String,
    is_heartbeat: bool,
    at: Option<Millis>,
    place: Place,
}

impl Prompts {
    pub fn start_task(&mut self) {
        self.has_screen = true;
    }
}

impl Rollout {
    pub(super) fn seen_prompt(&mut self, message: Json) {
        let metadata = message.get("internal_chat_message_metadata_passthrough");
        let mut labels = metadata.get("content_item_kinds").items();
        let (mut blocks, mut is_heartbeat, mut has_image) = (Vec::new(), false, false);
        for block in message.get("content").items() {
            let label = labels.next().and_then(Json::str);
            is_heartbeat |= label.as_deref() == Some("user.heartbeat");
            has_image |= block.get("type").is("input_image");
            let text = block.get("text").text();
            let text = text.trim();
            let is_foreign =
                label.is_some_and(|label| !label.starts_with("user.")) && by_opening(WAKING, text).is_none();
            if text.starts_with("<user_shell_command>") {
                self.say(Form::Shell, element(text, "command").unwrap_or_default());
                self.inject(NoiseReason::CommandOutput, element(text, "result").unwrap_or_default());
            } else if let Some(reason) =
                by_opening(INJECTED, text).or(is_foreign.then_some(NoiseReason::Injected))
            {
                self.inject(reason, text);
            } else if !text.is_empty() && !is_image_tag(text) {
                blocks.push(text.to_owned());
            }
        }
        if blocks.is_empty() && !has_image {
            return;
        }
        let text = blocks.join("\n");
        if !self.prompts.shown.take().is_some_and(|shown| are_twins(&text, &shown)) {
            self.settle_prompt();
            self.prompts.seen = Some(Seen { text, is_heartbeat, at: self.at, place: self.place });
        }
    }

    pub(super) fn shown_prompt(&mut self, text: &str) {
        let text = text.trim();
        self.prompts.has_screen = true;
        let twin = self.prompts.seen.take_if(|seen| are_twins(&seen.text, text));
        self.settle_prompt();
        self.prompts.shown = twin.is_none().then(|| text.to_owned());
        self.prompt(text, twin.is_some_and(|seen| seen.is_heartbeat));
    }

    /// Writes the text that waits for its twin, since none is coming.
    pub(super) fn settle_prompt(&mut self) {
        self.prompts.shown = None;
        let Some(Seen { text, is_heartbeat, at, place }) = self.prompts.seen.take() else { return };
        let current = (self.at, self.place);
        (self.at, self.place) = (at, place);
        if self.prompts.has_screen && !is_heartbeat && by_opening(WAKING, &text).is_none() {
            self.inject(NoiseReason::Injected, &text);
        } else {
            self.prompt(&text, is_heartbeat);
        }
        (self.at, self.place) = current;
    }

    fn prompt(&mut self, text: &str, is_heartbeat: bool) {
        self.position.start_prompt(text);
        let machine = by_opening(WAKING, text)
            .or(is_heartbeat.then_some(NoiseReason::Scheduled))
            .or(self.header.driver)
            .or(self.prompts.is_in_review.then_some(NoiseReason::Brief));
        let plan = self.prompts.plan.take().filter(|_| text == ACCEPT_PLAN);
        if let Some(reason) = machine.or(plan.as_ref().map(|_| NoiseReason::PlanHandoff)) {
            let wakes = !self.is_busy && reason != NoiseReason::Brief;
            let id = self.position.next(Layer::Said);
            let out = &mut self.writer(id);
            out.noise(reason, plan.as_deref().unwrap_or(text), wakes);
            return super::workers::notification(text, out);
        }
        let from_editor = EDITOR_OPENINGS.iter().any(|opening| text.starts_with(opening));
        // A selection may quote the heading, so the last one counts.
        let (context, words) = text.rsplit_once(BEFORE_REQUEST).filter(|_| from_editor).unwrap_or(("", text));
        self.say(if self.is_busy { Form::Steer } else { Form::Prompt }, words);
        self.inject(NoiseReason::Envelope, context);
    }

    pub(super) fn say(&mut self, form: Form, words: &str) {
        let id = self.position.next(Layer::Said);
        self.writer(id).human(form, words);
    }

    fn inject(&mut self, reason: NoiseReason, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        if reason == NoiseReason::Envelope && self.track.cwd.is_none() {
            self.track.cwd = element(text, "cwd").map(str::to_owned);
        }
        let (id, started) = (self.position.next(Layer::Injected), self.header.started);
        let mut out = self.writer(id);
        // The first generation times only its header. This dates the session, and gives no turn a length.
        out.at = out.at.or(started);
        out.noise(reason, text, false);
    }
}

/// The model's twin may hold more, such as the path of an attached image.
fn are_twins(seen: &str, shown: &str) -> bool {
    seen.contains(shown) || seen.split_whitespace().eq(shown.split_whitespace())
}

/// An attached image lies between two such blocks.
fn is_image_tag(text: &str) -> bool {
    matches!(text, "<image>" | "</image>") || text.starts_with("<image name=") && text.ends_with('>')
}
