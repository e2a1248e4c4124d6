//! Tells formats apart by their content, since people rename and copy files.

use super::Agent;
use super::claude::{self, Claude};
use super::format::Format;
use super::json::Json;

/// How the records of the known formats begin, for finding one inside a damaged line.
pub const RECORD_OPENINGS: &[&[u8]] =
    &[br#"{"parentUuid""#, br#"{"timestamp""#, br#"{"uuid""#, br#"{"type""#];

/// The reader for a file that holds `record`, if the record gives its format away.
pub fn format_of(record: Json, path: &str) -> Option<(Agent, Box<dyn Format>)> {
    claude::recognises(record)
        .then(|| (Agent::ClaudeCode, Box::new(Claude::new(Agent::ClaudeCode, path)) as _))
}

/// What a file that opens with `head` is, if it cannot be a transcript.
pub fn foreign(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [b'%', b'P', b'D', b'F', ..] => "is a PDF, not a transcript",
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => "is an image, not a transcript",
        [0x1F, 0x8B, ..] => "is compressed with gzip: unpack it first",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "is UTF-16 text: save it as UTF-8",
        _ => return None,
    })
}
