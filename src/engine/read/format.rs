//! What a reader of one JSON Lines format implements, and the helpers that such readers share.

use std::borrow::Cow;

use jiff::fmt::temporal::DateTimeParser;

use super::Reading;
use super::json::Json;
use crate::event::{Form, Millis, Place, Text};
use crate::id::Id;
use crate::text;

pub trait Format {
    /// Takes the file's next record, which is a JSON object.
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading);

    /// Adds the file's threads and titles to `reading`.
    fn finish(self: Box<Self>, reading: &mut Reading);
}

/// How many characters of a tool's error are kept.
const ERROR_EXCERPT: usize = 240;
/// How far from the end of a tool's output its exit code can be, in bytes.
const TRAILER: usize = 120;

/// An RFC 3339 time.
pub fn timestamp(value: Json) -> Option<Millis> {
    DateTimeParser::new().parse_timestamp(value.str_bytes()?).ok().map(jiff::Timestamp::as_millisecond)
}

/// A time in whole units since the Unix epoch, each `unit` milliseconds long.
pub fn epoch_time(value: Json, unit: Millis) -> Option<Millis> {
    value.i64()?.checked_mul(unit).filter(|&at| at >= 0 && jiff::Timestamp::from_millisecond(at).is_ok())
}

/// The hash of a string that names a record, a call or a response.
pub fn native_id(value: Json) -> Option<Id> {
    value.str_bytes().map(Id::of)
}

/// As [`native_id`], for a tool call. Calls with no id pair up as if it were empty.
pub fn call_id(value: Json) -> Id {
    Id::of(value.str_bytes().unwrap_or_default())
}

/// The place of `part`, which lies inside `record`, which is at `place`.
pub fn place_of(part: Json, record: Json, place: Place) -> Place {
    let Some(start) = part.raw().first().and_then(|first| record.raw().element_offset(first)) else {
        return place;
    };
    Place { offset: place.offset + start as u64, len: part.raw().len() as u32, ..place }
}

/// A count that is zero where it is left out.
pub fn count(object: Json, key: &str) -> u64 {
    object.get(key).u64().unwrap_or(0)
}

/// The first of `keys` that `object` has.
pub fn first_of<'a>(object: Json<'a>, keys: &[&str]) -> Json<'a> {
    keys.iter().map(|key| object.get(key)).find(|value| value.exists()).unwrap_or(Json::ABSENT)
}

/// The start and the end of an error, since tools put its cause at one or the other.
pub fn error_excerpt(output: &str) -> Text {
    both_ends(output.trim(), ERROR_EXCERPT, " … ").into()
}

/// At most `bytes` of `text`, with `gap` in place of its middle.
pub fn both_ends(text: &str, bytes: usize, gap: &str) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let (head, tail) = (text.floor_char_boundary(bytes / 2), text.ceil_char_boundary(text.len() - bytes / 2));
    [&text[..head], gap, &text[tail..]].concat()
}

/// The number after `marker` in the last bytes of a tool's output, which is not decoded.
pub fn trailing_number(output: Json, marker: &str) -> Option<u64> {
    let tail = &output.raw()[output.raw().len().saturating_sub(TRAILER)..];
    let after = &tail[memchr::memmem::rfind(tail, marker.as_bytes())? + marker.len()..];
    let start = after.iter().take(6).position(u8::is_ascii_digit)?;
    let digits = after[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&after[start..start + digits]).ok()?.parse().ok()
}

/// What a table says of the first of its openings that `text` has.
pub fn by_opening<T: Copy>(table: &[(&str, T)], text: &str) -> Option<T> {
    table.iter().find(|(opening, _)| text.starts_with(opening)).map(|&(_, value)| value)
}

pub fn slash_command(text: &str) -> Option<(Form, &str)> {
    text::command(text).map(|(name, arguments)| (Form::Command(name.to_owned()), arguments))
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

/// The element `name` that `text` opens with, tags included, and what follows it.
pub fn leading_element<'a>(text: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let closing = opens_with_tag(text, name).then(|| format!("</{name}>"))?;
    Some(text.split_at(text.find(&closing)? + closing.len()))
}

/// A tool's arguments for reading: one to a paragraph, with strings decoded.
pub fn describe_input(input: Json) -> String {
    if let Some(text) = input.string() {
        return text;
    }
    let describe = |(name, value): (Cow<str>, Json)| {
        let value = value.str().unwrap_or_else(|| String::from_utf8_lossy(value.raw()));
        format!("{name}:{}{value}", if value.contains('\n') { '\n' } else { ' ' })
    };
    input.members().map(describe).collect::<Vec<_>>().join("\n")
}
