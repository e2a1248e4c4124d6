//! The agent's records: prose, tool calls and token usage.

use super::track::Writer;
use crate::event::{Action, Call, EventKind, Response, Tokens};
use crate::id::Id;
use crate::read::json::Json;

/// What the program writes in the model's place when there is nothing to answer.
const FILLER: &str = "No response requested.";
/// How much of a shell command is kept. Past this it is a here-document, which is file content.
const COMMAND_CHARS: usize = 1_000;

pub fn read(record: Json, out: &mut Writer) {
    let message = record.get("message");
    let content = message.get("content");
    let synthetic = message.get("model").is("<synthetic>");
    if record.get("isApiErrorMessage").is_true() {
        return out.push(EventKind::ApiError);
    }
    for block in std::iter::once(content).chain(content.items()) {
        if block.get("type").is("tool_use") {
            out.push(EventKind::Call(Box::new(call(block))));
        } else if let Some(text) = block.get("text").or(block).str() {
            match text.trim() {
                "" | FILLER | "(no content)" => {}
                error if synthetic && error.starts_with("API Error") => out.push(EventKind::ApiError),
                prose => out.push(EventKind::Prose(prose.to_owned())),
            }
        }
    }
    if !synthetic {
        responses(record, message, out);
    }
}

fn call(block: Json) -> Call {
    let tool = block.get("name").text().into_owned();
    let input = block.get("input");
    let field = |name| input.get(name).text().into_owned();
    let path = || input.get("file_path").or(input.get("notebook_path")).text().into_owned();
    let action = match tool.as_str() {
        "Read" | "NotebookRead" => {
            let bound = |name| Some(format!("{name} {}", str::from_utf8(input.get(name).raw()).ok()?));
            let given = ["offset", "limit", "pages"].into_iter().filter(|name| input.get(name).exists());
            Action::Read { path: path(), range: given.filter_map(bound).collect::<Vec<_>>().join(", ") }
        }
        "Grep" | "Glob" | "LS" => {
            Action::Search { query: input.get("pattern").or(input.get("path")).opening(200) }
        }
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => Action::Edit { paths: vec![path()] },
        "Bash" | "PowerShell" => {
            Action::Shell { command: shortened(input.get("command").text().into_owned()) }
        }
        "Task" | "Agent" => {
            Action::Worker { description: field("description"), brief: Some(field("prompt")) }
        }
        "ExitPlanMode" | "exit_plan_mode" => Action::Plan { text: field("plan") },
        "AskUserQuestion" => {
            let questions: Vec<_> =
                input.get("questions").items().map(|q| q.get("question").text()).collect();
            Action::Question { text: questions.join("\n") }
        }
        _ => Action::Other,
    };
    Call { id: Id::of(&*block.get("id").text()), tool, action }
}

/// Keeps both ends, since a long script is often followed by the command that runs it.
fn shortened(command: String) -> String {
    if command.len() <= COMMAND_CHARS {
        return command;
    }
    let head = command.floor_char_boundary(COMMAND_CHARS / 2);
    let tail = command.ceil_char_boundary(command.len() - COMMAND_CHARS / 2);
    format!("{}\n…\n{}", &command[..head], &command[tail..])
}

fn responses(record: Json, message: Json, out: &mut Writer) {
    let usage = message.get("usage");
    let native_id = message.get("id").or(record.get("requestId")).str();
    let Some(id) = native_id.map(|id| Id::of(&*id)).or(out.id).or(out.at.map(|at| Id(at as u64))) else {
        return;
    };
    let output_is_lower_bound = !message.get("stop_reason").exists();
    let own = tokens(usage);
    let mut context = own.prompt();
    // The top level adds up the response's own iterations, and leaves out those of an advisor model.
    for (n, iteration) in (0..).zip(usage.get("iterations").items()) {
        let tokens = tokens(iteration);
        if iteration.get("type").is("message") {
            context = tokens.prompt();
        } else if let Some(model) = iteration.get("model").string() {
            out.response(Response { id: id.nth(n), model, tokens, context: 0, output_is_lower_bound: false });
        }
    }
    let model = message.get("model").text().into_owned();
    out.response(Response { id, model, tokens: own, context, output_is_lower_bound });
}

pub fn tokens(usage: Json) -> Tokens {
    let count = |name| usage.get(name).u64().unwrap_or(0);
    Tokens {
        input: count("input_tokens"),
        output: count("output_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_creation: count("cache_creation_input_tokens"),
    }
}
