//! The JSON skimmer. Conversation is 2% of a transcript, so one pass notes where each value lies,
//! and a reader decodes only those that it asks for.
//!
//! Lookups never fail: a missing key, or a value of another shape, reads as absent.

mod scan;
#[cfg(test)]
mod tests;
mod unescape;

use std::borrow::Cow;

pub use scan::{JsonError, NESTING_LIMIT, Tape};
use scan::{Span, Token};

/// A JSON value in a skimmed record, or the absence of one.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    bytes: &'a [u8],
    /// This value's token and then those of everything inside it. Empty when absent.
    tokens: &'a [Token],
}

impl<'a> Json<'a> {
    pub const ABSENT: Json<'static> = Json { bytes: &[], tokens: &[] };

    /// The value under `key`. Of repeated keys, the first wins.
    #[inline]
    pub fn get(self, key: &str) -> Self {
        let mut rest = self.inside(b'{');
        while let [name, value, ..] = rest {
            let end = 1 + value.size as usize;
            if self.key_is(name, key) {
                return Self { tokens: &rest[1..end], ..self };
            }
            rest = &rest[end..];
        }
        Json::ABSENT
    }

    /// The keys and values of an object.
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(b'{');
        std::iter::from_fn(move || children.next().zip(children.next()))
    }

    /// The elements of an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children(b'[')
    }

    /// This value if it is present, or else `other`.
    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// Present, and not `null`.
    pub fn exists(self) -> bool {
        !matches!(self.first_byte(), None | Some(b'n'))
    }

    pub fn is_true(self) -> bool {
        self.first_byte() == Some(b't')
    }

    pub fn is_false(self) -> bool {
        self.first_byte() == Some(b'f')
    }

    pub fn is_str(self) -> bool {
        self.first_byte() == Some(b'"')
    }

    pub fn is_array(self) -> bool {
        self.first_byte() == Some(b'[')
    }

    pub fn is_object(self) -> bool {
        self.first_byte() == Some(b'{')
    }

    /// Whether this is the string `text`.
    pub fn is(self, text: &str) -> bool {
        self.quoted().is_some_and(|raw| {
            raw == text.as_bytes() || raw.len() > text.len() && raw.contains(&b'\\') && self.text() == text
        })
    }

    /// The decoded string, with U+FFFD for whatever is not Unicode.
    pub fn str(self) -> Option<Cow<'a, str>> {
        self.quoted().map(unescape::decode)
    }

    /// The decoded string, or an empty one.
    pub fn text(self) -> Cow<'a, str> {
        self.str().unwrap_or_default()
    }

    pub fn string(self) -> Option<String> {
        self.str().map(Cow::into_owned)
    }

    /// At most the first `chars` characters of a string, at a cost that does not grow with its length.
    pub fn opening(self, chars: usize) -> String {
        unescape::decode_opening(self.quoted().unwrap_or_default(), chars)
    }

    pub fn u64(self) -> Option<u64> {
        self.number().or_else(|| self.f64().filter(|n| *n >= 0.0).map(|n| n as u64))
    }

    pub fn i64(self) -> Option<i64> {
        self.number().or_else(|| self.f64().map(|n| n as i64))
    }

    pub fn f64(self) -> Option<f64> {
        self.number()
    }

    /// The value as the file spells it.
    pub fn raw(self) -> &'a [u8] {
        self.tokens.first().map_or(&[], |token| token.span.of(self.bytes))
    }

    fn number<N: std::str::FromStr>(self) -> Option<N> {
        matches!(self.first_byte()?, b'-' | b'0'..=b'9')
            .then(|| str::from_utf8(self.raw()).ok()?.parse().ok())?
    }

    #[inline]
    fn first_byte(self) -> Option<u8> {
        self.tokens.first().map(|token| token.first_byte)
    }

    fn quoted(self) -> Option<&'a [u8]> {
        self.is_str().then(|| self.tokens[0].span.unquoted().of(self.bytes))
    }

    #[inline]
    fn key_is(self, name: &Token, key: &str) -> bool {
        let Span { start, end } = name.span;
        if name.escaped_key {
            return unescape::decode(name.span.unquoted().of(self.bytes)) == key;
        }
        (end - start) as usize == key.len() + 2 && name.span.unquoted().of(self.bytes) == key.as_bytes()
    }

    #[inline]
    fn inside(self, bracket: u8) -> &'a [Token] {
        if self.first_byte() == Some(bracket) { &self.tokens[1..] } else { &[] }
    }

    fn children(self, bracket: u8) -> impl Iterator<Item = Self> {
        let mut rest = self.inside(bracket);
        std::iter::from_fn(move || {
            let (tokens, later) = rest.split_at(rest.first()?.size as usize);
            rest = later;
            Some(Self { tokens, ..self })
        })
    }
}
