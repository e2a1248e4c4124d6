//! Decodes JSON strings. `serde_json` refuses lone surrogates and raw control bytes, which real files hold.

use std::borrow::Cow;

use crate::text::head;

/// The longest spelling of one character: an escaped surrogate pair.
const LONGEST_ESCAPE: usize = 12;

/// Decodes the bytes between a string's quotes.
pub fn decode(raw: &[u8]) -> Cow<'_, str> {
    let text = text(raw);
    if memchr::memchr(b'\\', raw).is_none() {
        return text;
    }
    let mut decoded = String::with_capacity(text.len());
    let mut rest = &*text;
    while let Some(backslash) = memchr::memchr(b'\\', rest.as_bytes()) {
        decoded.push_str(&rest[..backslash]);
        let (character, len) = escape(&rest[backslash..]);
        decoded.push(character);
        rest = &rest[backslash + len..];
    }
    decoded.push_str(rest);
    Cow::Owned(decoded)
}

/// `from_utf8` is several times faster than the lossy form on valid text.
pub fn text(raw: &[u8]) -> Cow<'_, str> {
    str::from_utf8(raw).map_or_else(|_| String::from_utf8_lossy(raw), Cow::Borrowed)
}

/// The bytes of [`decode`]'s answer, which for plain ASCII need no check.
pub fn bytes(raw: &[u8]) -> Cow<'_, [u8]> {
    if raw.iter().fold(true, |is_plain, &byte| is_plain & byte.is_ascii() & (byte != b'\\')) {
        return raw.into();
    }
    decode(raw).into_owned().into_bytes().into()
}

pub fn decode_opening(raw: &[u8], chars: usize) -> String {
    let first = |bytes: usize| decode(&raw[..raw.len().min(bytes)]);
    // A cut spoils no more than an escape's length at the end, so twice the bytes nearly always do.
    let usual = first(2 * chars);
    let is_enough = raw.len() <= 2 * chars || head(&usual, chars + LONGEST_ESCAPE).len() < usual.len();
    head(&if is_enough { usual } else { first(chars * LONGEST_ESCAPE) }, chars).to_owned()
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> (char, usize) {
    let character = match text.as_bytes().get(1) {
        Some(b'n') => '\n',
        Some(b't') => '\t',
        Some(b'r') => '\r',
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{c}',
        Some(&byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
        _ => return unicode_escape(text).unwrap_or(('\\', 1)),
    };
    (character, 2)
}

fn unicode_escape(text: &str) -> Option<(char, usize)> {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let first = unit(text)?;
    let units = std::iter::once(first).chain(unit(&text[6..]));
    let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((character, 6 * character.len_utf16()))
}
