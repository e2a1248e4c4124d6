//! Tool calls and their outputs. No flag marks a failure: it is read from an output's first or last bytes.

use rustc_hash::FxHashMap;

use super::{Rollout, workers};
use crate::event::{Action, Call, EventKind, Form, Status};
use crate::id::Id;
use crate::read::format::{
    call_id, describe_input, error_excerpt, first_of, joined_text, text_blocks, trailing_number,
};
use crate::read::json::{Json, Tape};
use crate::read::tools;

const REJECTIONS: &[&str] = &["exec command rejected by user", "patch rejected by user", "rejected by user"];
const FAILURES: &[&str] = &[
    "apply_patch verification failed",
    "exec_command failed",
    "write_stdin failed",
    "failed in sandbox",
    "failed to parse function arguments",
    "execution error",
    "unsupported call",
    "patch rejected",
    "exec command rejected",
    "Script failed",
    "error: ",
];
const END_OF_HEADER: &str = "Output:\n";

#[derive(Default)]
pub struct Calls {
    tape: Tape,
    /// The calls whose output needs more than a status.
    awaited: FxHashMap<Id, Awaited>,
    /// Where in the track the outcome of each command that is still running lies, by its terminal.
    running: FxHashMap<u64, usize>,
    /// The bad end of the latest operation that the screen showed, and that operation's id.
    shown: Option<(Id, Status)>,
}

enum Awaited {
    Script,
    Terminal(u64),
    Launch,
    Reports,
    Answers,
}

impl Calls {
    /// An item repeats a call, or is one step of a script. It gives a status, and is never counted itself.
    pub fn note_item(&mut self, item: Json) {
        let status = match &*item.get("status").text() {
            "declined" => Status::Rejected,
            "failed" => {
                Status::Failed(error_excerpt(&first_of(item, &["aggregated_output", "stderr"]).text()))
            }
            _ => return,
        };
        self.shown = Some((call_id(item.get("id")), status));
    }
}

impl Rollout {
    pub(super) fn call(&mut self, kind: &str, item: Json) {
        let native_id = first_of(item, &["call_id", "id"]).text();
        let id = Id::of(&*native_id);
        let tool = item.get("name").string().unwrap_or_else(|| kind.trim_end_matches("_call").to_owned());
        let given = first_of(item, &["arguments", "input", "action"]);
        let spelled = given.text();
        let input = self.calls.tape.skim(spelled.as_bytes()).map_or(given, |(input, _)| input);
        let is_script = tool == "exec" && !input.is_object();
        let awaited = match &*tool {
            _ if is_script => Some(Awaited::Script),
            "write_stdin" => input.get("session_id").u64().map(Awaited::Terminal),
            "spawn_agent" => {
                self.workers.note_launch(&input.get("task_name").text(), id);
                Some(Awaited::Launch)
            }
            "wait" | "wait_agent" => Some(Awaited::Reports),
            "request_user_input" => Some(Awaited::Answers),
            _ => None,
        };
        let action = if is_script { script(&spelled) } else { tools::action(&tool, input) };
        self.calls.awaited.extend(awaited.map(|awaited| (id, awaited)));
        self.work(&native_id).push(EventKind::Call(Call { id, tool: tool.as_str().into(), action }));
    }

    pub(super) fn output(&mut self, item: Json) {
        let native_id = item.get("call_id").text();
        let (call, output) = (Id::of(&*native_id), item.get("output"));
        let awaited = self.calls.awaited.remove(&call);
        let is_script = matches!(awaited, Some(Awaited::Script));
        let shown = self.calls.shown.take_if(|(id, _)| is_script || *id == call);
        let header = header(output);
        let mut status = shown.map_or_else(|| status(&header, output), |(_, status)| status);
        match awaited {
            // Polling a terminal only fetches the end of the command that runs in it.
            Some(Awaited::Terminal(terminal)) if exit_code(&header).is_some() => {
                let command =
                    self.calls.running.remove(&terminal).and_then(|at| self.track.events.get_mut(at));
                if let Some(EventKind::Outcome(outcome)) = command.map(|event| &mut event.kind) {
                    outcome.status = std::mem::replace(&mut status, Status::Done);
                }
            }
            Some(Awaited::Launch | Awaited::Reports | Awaited::Answers) if status == Status::Done => {
                return self.structured_output(&native_id, output, matches!(awaited, Some(Awaited::Launch)));
            }
            _ => {}
        }
        let before = self.track.events.len();
        self.work(&native_id).outcome(call, status, output);
        if awaited.is_none()
            && self.track.events.len() > before
            && let Some(terminal) = number_after(&header, "Process running with session ID ")
        {
            self.calls.running.insert(terminal.unsigned_abs(), self.track.events.len() - 1);
        }
    }

    /// The JSON that the tools for workers and questions answer with.
    fn structured_output(&mut self, native_id: &str, output: Json, is_launch: bool) {
        let (text, mut tape) = (joined_text(output), Tape::default());
        let result = tape.skim(text.as_bytes()).map_or(Json::ABSENT, |(result, _)| result);
        let worker = first_of(result, &["agent_id", "task_name"]).string().filter(|_| is_launch);
        let out = &mut self.work(native_id);
        out.outcome(Id::of(native_id), worker.map_or(Status::Done, |id| Status::Launched(id.into())), output);
        for (worker, status) in result.get("status").members() {
            workers::report(&worker, status, out);
        }
        // The other answers are the labels that the agent offered.
        for answer in result.get("answers").members().flat_map(|(_, given)| given.get("answers").items()) {
            if let Some(note) = answer.text().strip_prefix("user_note:") {
                out.human(Form::Answer, note);
            }
        }
    }
}

/// What a piece of JavaScript does with the tools that it calls.
fn script(source: &str) -> Action {
    if source.contains("*** Begin Patch") {
        return tools::patch(&source.replace("\\n", "\n"));
    }
    let mut tape = Tape::default();
    let command = |call: &str| {
        let (_, literal) = call.split_once("cmd")?.1.split_once(':')?;
        tape.skim(literal.as_bytes()).ok()?.0.string()
    };
    let commands: Vec<_> = source.split("tools.exec_command(").skip(1).filter_map(command).collect();
    if commands.is_empty() { Action::Other } else { tools::shell(&commands.join("\n")) }
}

/// The start of an output, up to where the command's own text begins.
fn header(output: Json) -> String {
    let first = text_blocks(output).next().unwrap_or(Json::ABSENT);
    let mut header = first.opening(128);
    if header.starts_with("Command: ") {
        header = first.opening(8_000);
    }
    header.truncate(header.find(END_OF_HEADER).unwrap_or(header.len()));
    header
}

fn status(header: &str, output: Json) -> Status {
    let failed = |error: &str| Status::Failed(error_excerpt(error));
    if REJECTIONS.contains(&header.trim()) {
        Status::Rejected
    } else if header.starts_with("{\"output\"") {
        if trailing_number(output, "exit_code").is_none_or(|code| code == 0) {
            return Status::Done;
        }
        let text = output.text();
        failed(
            &Tape::default()
                .skim(text.as_bytes())
                .map_or(text.clone(), |(json, _)| json.get("output").text()),
        )
    } else if let Some(code) = exit_code(header).filter(|&code| code != 0) {
        let text = joined_text(output);
        failed(&format!(
            "Exit code {code}\n{}",
            text.split_once(END_OF_HEADER).map_or("", |(_, error)| error)
        ))
    } else if FAILURES.iter().any(|opening| header.starts_with(opening)) {
        let text = joined_text(output);
        failed(text.split_once(END_OF_HEADER).map_or(&text, |(_, error)| error))
    } else {
        Status::Done
    }
}

fn exit_code(header: &str) -> Option<i64> {
    number_after(header, "Process exited with code ").or_else(|| number_after(header, "Exit code: "))
}

fn number_after(header: &str, opening: &str) -> Option<i64> {
    header.lines().find_map(|line| line.strip_prefix(opening)?.parse().ok())
}

pub fn tool_text(record: Json, call: Id) -> Option<String> {
    let item = record.get("payload").or(record);
    if call_id(first_of(item, &["call_id", "id"])) != call {
        return None;
    }
    let (output, mut tape) = (item.get("output"), Tape::default());
    let given = output.or(first_of(item, &["arguments", "input", "action", "tools"]));
    let text = joined_text(given);
    Some(match tape.skim(text.as_bytes()) {
        Ok((spelled, [])) if spelled.is_object() => describe_input(spelled),
        _ if given.is_object() => describe_input(given),
        _ => text.clone(),
    })
}
