//! OpenClaw's workers, which report in the user's role and are named by session key or by task.

use crate::event::Report;
use crate::id::Id;
use crate::read::format::{first_of, joined_text};
use crate::read::json::{Json, Tape};
use crate::read::track::Writer;
use crate::text;

const EVENT: &str = "[Internal task completion event]";
const OLDER_EVENT: &str = "[System Message] [sessionId: ";
const RESULT: (&str, &str) = ("<<<BEGIN_UNTRUSTED_CHILD_RESULT>>>", "<<<END_UNTRUSTED_CHILD_RESULT>>>");
/// How much of a task a report is sure to repeat.
const NAME_CHARS: usize = 60;

#[derive(Default)]
pub struct Launches(Vec<Launch>);

struct Launch {
    call: Id,
    name: String,
    key: Option<String>,
}

impl Launches {
    pub fn note_call(&mut self, call: Id, tool: &str, input: Json) {
        if tool == "sessions_spawn" {
            let name = text::head(first_of(input, &["label", "task"]).text().trim(), NAME_CHARS).to_owned();
            self.0.push(Launch { call, name, key: None });
        }
    }

    /// The worker's session key, if `call` launched one.
    pub fn note_result(&mut self, call: Id, content: Json) -> Option<String> {
        let launch = self.0.iter_mut().rev().take(64).find(|launch| launch.call == call)?;
        launch.key =
            Tape::default().skim(joined_text(content).as_bytes()).ok()?.0.get("childSessionKey").string();
        launch.key.clone()
    }

    /// Writes the reports in a message, if it has any.
    pub fn report(&self, message: &str, out: &mut Writer) {
        for event in message.split(EVENT).skip(1) {
            let (head, rest) = event.split_once(RESULT.0).unwrap_or((event, ""));
            let field =
                |name| head.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim();
            self.write(field("session_id:"), head, field("status:"), rest.split(RESULT.1).next(), out);
        }
        for event in message.split(OLDER_EVENT).skip(1) {
            let Some((head, rest)) = event.split_once("Result:") else { continue };
            let status = if head.contains("completed") { Report::COMPLETED } else { "failed" };
            self.write(
                head.split(']').next().unwrap_or_default(),
                head,
                status,
                rest.split("\n\nStats:").next(),
                out,
            );
        }
    }

    fn write(&self, worker: &str, head: &str, status: &str, result: Option<&str>, out: &mut Writer) {
        let latest_first = || self.0.iter().rev();
        let by_key = latest_first().find(|launch| launch.key.as_ref().is_some_and(|key| head.contains(key)));
        let Some(launch) = by_key.or_else(|| latest_first().find(|launch| head.contains(&launch.name)))
        else {
            return;
        };
        let status = if status.starts_with(Report::COMPLETED) { Report::COMPLETED } else { status };
        out.report(Some(worker.to_owned()), Some(launch.call), status, result.unwrap_or_default());
    }
}
