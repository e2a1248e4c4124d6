//! Tells formats apart by their content, since people rename and copy files.

use super::archive::Packing;
use super::claude::{self, Claude};
use super::codex::{self, Codex, TitleIndex};
use super::copilot::{self, Copilot};
use super::cursor::{self, Cursor};
use super::format::Format;
use super::gemini::{self, Gemini};
use super::history::{self, History};
use super::json::Json;
use super::jsonl::without_padding;
use super::pi::{self, Pi};
use super::qoder::MaybeQoder;
use super::qwen::{self, Qwen};
use super::{Agent, Fate, aider};

/// How the records of the known formats begin, for finding one inside a damaged line.
pub const RECORD_OPENINGS: &[&[u8]] =
    &[br#"{"parentUuid""#, br#"{"timestamp""#, br#"{"uuid""#, br#"{"type""#, br#"{"id""#, br#"{"display""#];

/// The reader for a file that holds `record`, if the record gives its format away.
pub fn format_of(record: Json, path: &str) -> Option<(Agent, Box<dyn Format>)> {
    Some(match record {
        // Qwen Code has Claude Code's envelope, so it goes first.
        _ if qwen::recognises(record) => (Agent::QwenCode, Box::new(Qwen::default())),
        _ if claude::recognises(record) => {
            (Agent::ClaudeCode, Box::new(MaybeQoder(Claude::new(Agent::ClaudeCode, path))))
        }
        _ if history::recognises(record) => (Agent::ClaudeCode, Box::new(History::default())),
        _ if codex::recognises(record) => (Agent::Codex, Box::new(Codex::new(path))),
        _ if TitleIndex::recognises(record) => (Agent::Codex, Box::new(TitleIndex)),
        _ if pi::recognises(record) => (Agent::Pi, Box::new(Pi::new(path))),
        _ if gemini::recognises(record) => (Agent::GeminiCli, Box::new(Gemini::new(path))),
        _ if copilot::recognises(record) => (Agent::CopilotCli, Box::new(Copilot::new(path))),
        _ if cursor::recognises(record) => (Agent::Cursor, Box::new(Cursor::new(path))),
        _ => return None,
    })
}

pub enum Container {
    Lines,
    /// One JSON value, laid out over many lines.
    Document,
    /// Aider's.
    Markdown,
    Packed(Packing),
    Foreign(Fate),
}

/// What a file that opens with `head` is.
pub fn container(head: &[u8], path: &str) -> Container {
    let foreign = |cause: &str| Container::Foreign(Fate::Skipped(cause.to_owned()));
    let text = without_padding(head).trim_ascii_start();
    match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Container::Packed(Packing::Zip),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => Container::Packed(Packing::Zstd),
        [b'%', b'P', b'D', b'F', ..] => foreign("is a PDF, not a transcript"),
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => foreign("is an image, not a transcript"),
        [0x1F, 0x8B, ..] => foreign("is compressed with gzip: unpack it first"),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => foreign("is UTF-16 text: save it as UTF-8"),
        _ if head.starts_with(b"SQLite format 3\0") => {
            Container::Foreign(Fate::NoReader("a SQLite store".into()))
        }
        _ if matches!(text, [b'{', b'\r' | b'\n', ..] | [b'[', b'\r' | b'\n' | b'{', ..]) => {
            Container::Document
        }
        _ if text.starts_with(aider::OPENING.as_bytes()) => Container::Markdown,
        _ if path.ends_with(".md") && !text.starts_with(b"{") => {
            foreign("is Markdown, but not Aider's history")
        }
        _ => Container::Lines,
    }
}
