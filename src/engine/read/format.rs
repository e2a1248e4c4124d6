//! What a reader of one JSON Lines format implements, and the helpers that such readers share.

use super::Reading;
use super::json::Json;
use crate::event::{Millis, Place};

pub trait Format {
    /// Takes the file's next record, which is a JSON object.
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading);

    /// Adds the file's threads and titles to `reading`.
    fn finish(self: Box<Self>, reading: &mut Reading);
}

/// How many characters of a tool's error are kept.
const ERROR_EXCERPT: usize = 240;

/// An RFC 3339 time.
pub fn timestamp(value: Json) -> Option<Millis> {
    value.str()?.parse::<jiff::Timestamp>().ok().map(jiff::Timestamp::as_millisecond)
}

/// The start and the end of an error, since tools put its cause at one or the other.
pub fn error_excerpt(output: &str) -> String {
    let output = output.trim();
    if output.len() <= ERROR_EXCERPT {
        return output.to_owned();
    }
    let head = output.floor_char_boundary(ERROR_EXCERPT / 2);
    let tail = output.ceil_char_boundary(output.len() - ERROR_EXCERPT / 2);
    format!("{} … {}", &output[..head], &output[tail..])
}

/// The strings in content that is either one string or a list of blocks with a `text`.
pub fn text_blocks(content: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    std::iter::once(content)
        .chain(content.items().map(|block| block.get("text")))
        .filter(|text| text.is_str())
}

pub fn joined_text(content: Json) -> String {
    text_blocks(content).map(Json::text).collect::<Vec<_>>().join("\n")
}

/// The text between the first `<name>` and the `</name>` after it. These tags are not XML: nothing is escaped.
pub fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>"))?.0)
}

/// Whether `text` opens with the tag `name`, with or without attributes.
pub fn opens_with_tag(text: &str, name: &str) -> bool {
    let after = text.strip_prefix('<').and_then(|rest| rest.strip_prefix(name));
    after.is_some_and(|rest| rest.starts_with(['>', ' ', '\n']))
}

/// A tool's arguments for reading: one to a paragraph, with strings decoded.
pub fn describe_input(input: Json) -> String {
    let describe = |(name, value): (Json, Json)| {
        let value = value.str().unwrap_or_else(|| String::from_utf8_lossy(value.raw()));
        format!("{}:{}{value}", name.text(), if value.contains('\n') { '\n' } else { ' ' })
    };
    input.members().map(describe).collect::<Vec<_>>().join("\n")
}
