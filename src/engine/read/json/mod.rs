//! The JSON skimmer. Conversation is 2% of a transcript, so one pass notes where each value lies,
//! and a reader decodes only those that it asks for.
//!
//! Lookups never fail: a missing key, or a value of another shape, reads as absent.

mod scan;
mod strings;
#[cfg(test)]
mod tests;
mod unescape;

use std::borrow::Cow;

pub use scan::{JsonError, NESTING_LIMIT, Tape};
use scan::{Tag, Token};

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
    #[inline(always)]
    pub fn get(self, key: &str) -> Self {
        self.member(key, Tag::of(key.as_bytes()))
    }

    // With the key in view, comparing it needs no call. In the page that would cost more to download than it saves.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn member(self, key: &str, tag: Tag) -> Self {
        let Some((object, mut rest)) = self.tokens.split_first() else { return Json::ABSENT };
        if object.first_byte != b'{' || object.members & tag.bit() == 0 {
            return Json::ABSENT;
        }
        while let Some(member) = rest.first() {
            let (tokens, later) = rest.split_at(member.size as usize);
            if member.tag == tag && spells(member.key.of(self.bytes), key) {
                return Self { tokens, ..self };
            }
            rest = later;
        }
        Json::ABSENT
    }

    /// The keys and values of an object.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        self.children(b'{').map(move |value| (unescape::decode(value.tokens[0].key.of(self.bytes)), value))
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
    #[inline]
    pub fn is(self, text: &str) -> bool {
        self.quoted()
            .is_some_and(|raw| if self.is_plain() { raw == text.as_bytes() } else { spells(raw, text) })
    }

    /// The bytes of [`Json::str`], which cost less.
    pub fn str_bytes(self) -> Option<Cow<'a, [u8]>> {
        self.quoted()
            .map(|raw| if self.is_plain() && raw.is_ascii() { raw.into() } else { unescape::bytes(raw) })
    }

    /// The decoded string, with U+FFFD for whatever is not Unicode.
    pub fn str(self) -> Option<Cow<'a, str>> {
        self.quoted().map(|raw| if self.is_plain() { unescape::text(raw) } else { unescape::decode(raw) })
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
        let digit =
            |sum: u64, byte: &u8| sum.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into());
        let whole = self.first_byte().and_then(|_| self.raw().iter().try_fold(0, digit));
        whole.or_else(|| self.f64().filter(|n| *n >= 0.0).map(|n| n as u64))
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

    #[inline]
    fn is_plain(self) -> bool {
        self.tokens[0].is_plain
    }

    #[inline]
    fn quoted(self) -> Option<&'a [u8]> {
        self.is_str().then(|| self.tokens[0].span.unquoted().of(self.bytes))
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

/// Whether the bytes between a string's quotes stand for `text`.
#[inline(always)]
fn spells(raw: &[u8], text: &str) -> bool {
    raw == text.as_bytes() || raw.len() > text.len() && spells_with_escapes(raw, text)
}

#[cold]
fn spells_with_escapes(raw: &[u8], text: &str) -> bool {
    raw.contains(&b'\\') && unescape::decode(raw) == text
}
