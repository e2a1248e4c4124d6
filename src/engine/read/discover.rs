//! Where agents keep their transcripts, and what a file is when no reader takes it.

use super::format::first_of;
use super::json::Json;
use super::{Agent, Fate};

/// An agent's usual folder, inside the person's home folder.
pub struct Home {
    pub agent: Agent,
    pub folder: &'static str,
    /// The environment variable that moves it.
    pub variable: Option<&'static str>,
    /// What in it holds transcripts, the main part first.
    pub parts: &'static [&'static str],
}

const fn home(agent: Agent, folder: &'static str, parts: &'static [&'static str]) -> Home {
    Home { agent, folder, variable: None, parts }
}

/// Aider has none: it writes into each project.
pub const HOMES: &[Home] = &[
    Home {
        variable: Some("CLAUDE_CONFIG_DIR"),
        ..home(Agent::ClaudeCode, ".claude", &["projects", "history.jsonl"])
    },
    Home {
        variable: Some("CODEX_HOME"),
        ..home(Agent::Codex, ".codex", &["sessions", "archived_sessions", "session_index.jsonl"])
    },
    home(Agent::OpenClaw, ".openclaw", &["agents"]),
    home(Agent::Pi, ".pi", &["agent/sessions"]),
    Home { variable: Some("QODER_CONFIG_DIR"), ..home(Agent::Qoder, ".qoder", &["projects"]) },
    home(Agent::GeminiCli, ".gemini", &["tmp"]),
    home(Agent::QwenCode, ".qwen", &["projects"]),
    home(Agent::CopilotCli, ".copilot", &["session-state"]),
    home(Agent::Cursor, ".cursor", &["projects"]),
];

/// A tool with no reader yet, a part of the path of its transcripts, and how their names end.
const CATALOGUE: &[(&str, &str, &str)] = &[
    ("Amp", "amp/threads/", ".json"),
    ("Cline", "", "api_conversation_history.json"),
    ("Continue", ".continue/sessions/", ".json"),
    ("Crush", "", "crush.db"),
    ("Cursor's SQLite store", ".cursor/chats/", "store.db"),
    ("Cursor's SQLite store", "cursor/user/", "state.vscdb"),
    ("Cursor's older text format", "agent-transcripts/", ".txt"),
    ("Goose", "goose/", "sessions.db"),
    ("Grok", ".grok/sessions/", ".jsonl"),
    ("Kimi", ".kimi/sessions/", ".jsonl"),
    ("Kimi", ".kimi-code/sessions/", ".jsonl"),
    ("OpenClaw's SQLite store", "", "openclaw-agent.sqlite"),
    ("opencode", "", "opencode.db"),
    ("opencode", "storage/session/", ".json"),
    ("VS Code chat", "chatsessions/", ""),
    ("Zed", "threads/", "threads.db"),
];

/// The tool with no reader that keeps its transcripts at `path`, which is in lower case.
pub fn by_path(path: &str) -> Option<&'static str> {
    let found = CATALOGUE.iter().find(|(_, part, ending)| path.ends_with(ending) && path.contains(part));
    found.map(|&(tool, ..)| tool)
}

/// What a record that no reader takes says of its file.
pub fn by_content(record: Json) -> Option<Fate> {
    let has = |keys: &[&str]| keys.iter().all(|key| record.get(key).exists());
    let no_reader = |tool: &str| Some(Fate::NoReader(tool.to_owned()));
    if has(&["traceSchema"]) {
        Some(Fate::Skipped("is a trace of a transcript".into()))
    } else if has(&["session_id", "ts", "text"]) {
        Some(Fate::Skipped("only repeats the prompts in Codex's sessions".into()))
    } else if record.get("type").is("metadata") && has(&["protocol_version"]) {
        no_reader("Kimi")
    } else if has(&["kind", "v"]) || has(&["requests", "sessionId"]) {
        no_reader("VS Code chat")
    } else if has(&["workspaceDirectory", "history"]) {
        no_reader("Continue")
    } else if has(&["v", "messages"]) {
        no_reader("Amp")
    } else if has(&["content", "prompt_index"]) || has(&["content", "synthetic_reason"]) {
        no_reader("Grok")
    } else {
        holds_message(record, 4).then_some(Fate::ChatShaped)
    }
}

/// Whether `value`, or something at most `depth` levels inside it, has a speaker and words.
fn holds_message(value: Json, depth: u8) -> bool {
    let is_speaker = |name: Json| matches!(&*name.opening(10), "user" | "human" | "assistant" | "model");
    let speaks = ["role", "_role", "type", "sender", "author"].iter().any(|key| is_speaker(value.get(key)));
    let mut inside = value.members().map(|(_, member)| member).chain(value.items().take(20));
    speaks && first_of(value, &["content", "text", "parts", "message"]).exists()
        || depth > 0 && inside.any(|inner| holds_message(inner, depth - 1))
}
