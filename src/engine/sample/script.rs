//! Turns a few words a line into a Claude Code transcript. The sample and the tests are both written in it.
//!
//! | Line | Writes |
//! |---|---|
//! | `you TEXT`, `steer TEXT`, `command /NAME ARGS` | the person's messages |
//! | `say TEXT` | the agent's prose |
//! | `read PATH`, `grep TEXT`, `edit PATH`, `run COMMAND`, `plan TEXT` | a call and its result |
//! | any call, then `=> ERROR`, `=> rejected` or `=> rejected: FEEDBACK` | a call that fails or is refused |
//! | `worker DESCRIPTION :: BRIEF :: REPORT :: CONTEXT` | a subagent that reports at once |
//! | `interrupt`, `stop`, `compact`, `api-error` | those events |
//! | `wait SECONDS`, `model NAME`, `cache TOKENS` | nothing, but they shape the next records |
//! | `raw JSON` | any record, inside the usual envelope |
//!
//! `\n` in a text is a line break.

use serde_json::{Value, json};

use crate::day::utc_seconds;
use crate::event::Millis;
use crate::id::Id;

const REJECTION: &str = "The user doesn't want to proceed with this tool use.";

pub struct Script {
    pub now: Millis,
    /// How long each record takes.
    pub pace: Millis,
    session: String,
    cwd: String,
    model: String,
    context: u64,
    cache_creation: Option<u64>,
    records: u64,
    jsonl: String,
}

impl Script {
    pub fn new(session: &str, cwd: &str, start: Millis) -> Self {
        Self {
            now: start,
            pace: 0,
            session: session.to_owned(),
            cwd: cwd.to_owned(),
            model: "claude-sonnet-4-5".to_owned(),
            context: 14_000,
            cache_creation: None,
            records: 0,
            jsonl: String::new(),
        }
    }

    /// Panics on a line that is not in the table: scripts are the project's own.
    pub fn play(&mut self, lines: &str) -> &mut Self {
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
            self.line(verb, rest, &rest.replace("\\n", "\n"));
        }
        self
    }

    pub fn jsonl(&self) -> &str {
        &self.jsonl
    }

    fn line(&mut self, verb: &str, verbatim: &str, text: &str) {
        let number = || text.parse::<u64>().expect("a number follows");
        let (subject, ending) = text.split_once(" => ").unwrap_or((text, ""));
        let path = format!("{}/{subject}", self.cwd);
        match verb {
            "you" => self.user(json!(text), Value::Null),
            "steer" => {
                let attachment = json!({"type": "queued_command", "commandMode": "prompt", "prompt": text});
                self.record(json!({"type": "attachment", "attachment": attachment}));
            }
            "command" => {
                let (name, args) = text.split_once(' ').unwrap_or((text, ""));
                let tags =
                    format!("<command-name>{name}</command-name>\n<command-args>{args}</command-args>");
                self.user(json!(tags), Value::Null);
            }
            "say" => self.assistant(json!({"type": "text", "text": text})),
            "read" => self.call("Read", json!({"file_path": path}), ending, Value::Null),
            "grep" => self.call("Grep", json!({"pattern": subject}), ending, Value::Null),
            "edit" => self.call("Edit", json!({"file_path": path}), ending, Value::Null),
            "run" => self.call("Bash", json!({"command": subject}), ending, Value::Null),
            "plan" => self.call("ExitPlanMode", json!({"plan": subject}), ending, Value::Null),
            "worker" => self.worker(text),
            "interrupt" => self.user(json!("[Request interrupted by user]"), Value::Null),
            "stop" => self.record(json!({"type": "system", "subtype": "turn_duration"})),
            "compact" => self.record(json!({"type": "system", "subtype": "compact_boundary"})),
            "api-error" => self.record(json!({"type": "system", "subtype": "api_error"})),
            "wait" => self.now += number() as Millis * 1000,
            "model" => self.model = text.to_owned(),
            "cache" => self.cache_creation = Some(number()),
            "raw" => self.record(serde_json::from_str(verbatim).expect("JSON follows")),
            _ => panic!("\"{verb}\" is not a script verb"),
        }
    }

    fn worker(&mut self, text: &str) {
        let [description, brief, report, context] = text.split(" :: ").collect::<Vec<_>>()[..] else {
            panic!("a worker has four parts")
        };
        let detail = json!({
            "status": "completed",
            "agentId": format!("a{}", self.fresh_id()),
            "content": [{"type": "text", "text": report}],
            "totalTokens": context.parse::<u64>().expect("a number ends a worker"),
        });
        self.call("Agent", json!({"description": description, "prompt": brief}), "", detail);
    }

    fn call(&mut self, tool: &str, input: Value, ending: &str, detail: Value) {
        let id = format!("toolu_{}", self.fresh_id());
        self.assistant(json!({"type": "tool_use", "id": id, "name": tool, "input": input}));
        let output = match ending.strip_prefix("rejected").map(|rest| rest.trim_start_matches([':', ' '])) {
            Some("") => REJECTION.to_owned(),
            Some(feedback) => format!("{REJECTION} To tell you how to proceed, the user said:\n{feedback}"),
            None if ending.is_empty() => "(invented output)".to_owned(),
            None => ending.to_owned(),
        };
        let is_error = !ending.is_empty();
        self.user(
            json!([{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error}]),
            detail,
        );
    }

    fn user(&mut self, content: Value, detail: Value) {
        self.record(
            json!({"type": "user", "message": {"role": "user", "content": content}, "toolUseResult": detail}),
        );
    }

    fn assistant(&mut self, block: Value) {
        let created = self.cache_creation.take().unwrap_or(300 + self.fresh_id().0 % 1_500);
        let usage = json!({
            "input_tokens": 4,
            "output_tokens": block.to_string().len() / 4,
            "cache_read_input_tokens": self.context,
            "cache_creation_input_tokens": created,
        });
        self.context += created;
        let id = format!("msg_{}", self.fresh_id());
        let message = json!({"id": id, "model": self.model, "content": [block], "stop_reason": "end_turn", "usage": usage});
        self.record(json!({"type": "assistant", "message": message}));
    }

    fn record(&mut self, fields: Value) {
        let uuid = self.fresh_id();
        let mut record = json!({"uuid": uuid, "sessionId": self.session, "cwd": self.cwd, "timestamp": utc_seconds(self.now)});
        for (key, value) in fields.as_object().into_iter().flatten() {
            record[key] = value.clone();
        }
        self.jsonl += &format!("{record}\n");
        self.records += 1;
        self.now += self.pace;
    }

    fn fresh_id(&self) -> Id {
        Id::of(&self.session).nth(self.records)
    }
}
