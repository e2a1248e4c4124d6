//! Workers' reports, in their parent's rollout. Each worker's own lines are a rollout of their own.

use rustc_hash::FxHashMap;

use super::Rollout;
use super::position::Layer;
use crate::event::{NoiseReason, Report, Role};
use crate::id::Id;
use crate::read::format::{element, first_of, joined_text};
use crate::read::json::{Json, Tape};
use crate::read::track::Writer;

/// Newer versions address a worker by a path, which ends in the name of its task.
#[derive(Default)]
pub struct Workers {
    launches: FxHashMap<String, Id>,
    threads: FxHashMap<String, String>,
}

impl Workers {
    pub fn note_launch(&mut self, task: &str, call: Id) {
        self.launches.insert(task.to_owned(), call);
    }

    pub fn note_activity(&mut self, activity: Json) {
        self.threads
            .extend(activity.get("agent_path").string().zip(activity.get("agent_thread_id").string()));
    }
}

impl Rollout {
    pub(super) fn agent_message(&mut self, message: Json) {
        let (author, text) = (message.get("author").text(), joined_text(message.get("content")));
        let worker = self.workers.threads.get(&*author).cloned().unwrap_or_else(|| author.to_string());
        let call = author.rsplit('/').next().and_then(|task| self.workers.launches.get(task)).copied();
        let is_brief = self.header.role != Role::Main && text.starts_with("Message Type: NEW_TASK");
        let (id, wakes) = (self.position.next(Layer::Said), !self.is_busy);
        let out = &mut self.writer(id);
        out.noise(if is_brief { NoiseReason::Brief } else { NoiseReason::AgentMessage }, &text, wakes);
        if text.starts_with("Message Type: FINAL_ANSWER") {
            let report = text.split_once("Payload:").map_or("", |(_, report)| report);
            out.report(Some(worker), call, Report::COMPLETED, report);
        }
    }
}

/// Writes the report in a `<subagent_notification>`, if `text` is one.
pub fn notification(text: &str, out: &mut Writer) {
    let Some(json) = element(text, "subagent_notification") else { return };
    if let Ok((notice, _)) = Tape::default().skim(json.as_bytes()) {
        report(&first_of(notice, &["agent_id", "agent_path"]).text(), notice.get("status"), out);
    }
}

/// A status is a word, or an object that holds a text under that word.
pub fn report(worker: &str, status: Json, out: &mut Writer) {
    let (word, text) = status.members().next().unwrap_or((status.text(), Json::ABSENT));
    if let word @ ("completed" | "errored" | "interrupted") = &*word {
        out.report(Some(worker.to_owned()), None, word, &text.text());
    }
}
