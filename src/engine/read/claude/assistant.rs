//! The agent's records: prose, tool calls and token usage.

use crate::event::{EventKind, Response, Tokens};
use crate::id::Id;
use crate::read::format::{call_id, count, native_id};
use crate::read::json::Json;
use crate::read::track::Writer;

/// What the program writes in the model's place when there is nothing to answer.
const FILLER: &str = "No response requested.";

pub fn read(record: Json, out: &mut Writer) {
    let message = record.get("message");
    let content = message.get("content");
    let synthetic = message.get("model").is("<synthetic>");
    if record.get("isApiErrorMessage").is_true() {
        return out.push(EventKind::ApiError);
    }
    for block in std::iter::once(content).chain(content.items()) {
        if block.get("type").is("tool_use") {
            out.call(call_id(block.get("id")), &block.get("name").text(), block.get("input"));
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

fn responses(record: Json, message: Json, out: &mut Writer) {
    let usage = message.get("usage");
    let Some(id) = native_id(message.get("id").or(record.get("requestId")))
        .or(out.id)
        .or(out.at.map(|at| Id(at as u64)))
    else {
        return;
    };
    let own = tokens(usage);
    let mut context = own.prompt();
    // The top level adds up the response's own iterations, and leaves out those of an advisor model.
    for (n, iteration) in (0..).zip(usage.get("iterations").items()) {
        let tokens = tokens(iteration);
        if iteration.get("type").is("message") {
            context = tokens.prompt();
        } else if let Some(model) = iteration.get("model").str() {
            out.response(id.nth(n), Response::new(&model, tokens, 0));
        }
    }
    let mut response = Response::new(&message.get("model").text(), own, context);
    response.output_is_lower_bound = !message.get("stop_reason").exists();
    out.response(id, response);
}

pub fn tokens(usage: Json) -> Tokens {
    let count = |name| count(usage, name);
    Tokens {
        input: count("input_tokens"),
        output: count("output_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_creation: count("cache_creation_input_tokens"),
    }
}
