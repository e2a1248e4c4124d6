//! The one pass over a record: checks its structure and notes where each value lies.

use fearless_simd::{Level, Simd, dispatch};

use super::strings::{self, Lookahead};
use super::{Json, unescape};

/// How deep arrays and objects may nest.
pub const NESTING_LIMIT: usize = 256;
/// How many values a record may hold, which bounds the memory of the tape.
const VALUE_LIMIT: usize = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JsonError {
    #[error("ends in the middle of a record")]
    CutOff,
    #[error("is not valid JSON at byte {}", .0 + 1)]
    Invalid(usize),
    #[error("nests deeper than the limit of {NESTING_LIMIT} levels")]
    TooDeep,
    #[error("holds more than the limit of 4 million values")]
    TooManyValues,
}

#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start as usize..self.end as usize]
    }

    #[inline]
    pub fn unquoted(self) -> Self {
        Self { start: self.start + 1, end: self.end - 1 }
    }
}

/// A value, with its key if it is an object's member.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub span: Span,
    /// Without its quotes.
    pub key: Span,
    /// How many tokens to step over to pass this value: itself and all inside it.
    pub size: u32,
    pub tag: Tag,
    pub first_byte: u8,
    /// Of a string: it is known to have no escape.
    pub is_plain: bool,
    /// The [`Tag::bit`] of each of an object's keys. Most lookups are for a key that is not there.
    pub members: u64,
}

/// A key's length, and a hash of it that costs next to nothing.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tag(u16);

impl Tag {
    #[inline(always)]
    pub fn of(key: &[u8]) -> Self {
        let (Some(&first), Some(&last)) = (key.first(), key.last()) else { return Self(0) };
        let ends = u32::from(first) | u32::from(last) << 8 | (key.len() as u32) << 16;
        Self(u16::from_le_bytes([key.len() as u8, (ends.wrapping_mul(0x9e37_79b1) >> 24) as u8]))
    }

    #[inline(always)]
    pub fn bit(self) -> u64 {
        1 << (self.0 >> 10)
    }
}

/// Scratch space for skimming. Reuse one, and records cost no allocation.
#[derive(Default)]
pub struct Tape {
    tokens: Vec<Token>,
    /// The tokens of the arrays and objects that are still open.
    open: Vec<u32>,
}

impl Tape {
    /// Skims the first value in `bytes`, which must be under 4 GiB, and returns it with the bytes after it.
    ///
    /// Structure is checked in full. The insides of strings are not, and numbers only loosely.
    pub fn skim<'a>(&'a mut self, bytes: &'a [u8]) -> Result<(Json<'a>, &'a [u8]), JsonError> {
        let end = dispatch!(Level::new(), simd => self.scan(simd, bytes))?;
        Ok((Json { bytes, tokens: &self.tokens }, &bytes[end..]))
    }

    #[inline(always)]
    fn scan(&mut self, simd: impl Simd, bytes: &[u8]) -> Result<usize, JsonError> {
        self.tokens.clear();
        self.open.clear();
        let (mut at, mut ahead) = (0, Lookahead::default());
        // Of the innermost open container: the bracket that closes it, and its members so far.
        let (mut closer, mut members) = (0, 0);
        loop {
            if self.tokens.len() > VALUE_LIMIT {
                return Err(JsonError::TooManyValues);
            }
            let (key, tag) = if closer == b'}' {
                key(simd, bytes, &mut at, &mut ahead)?
            } else {
                (Span { start: 0, end: 0 }, Tag(0))
            };
            members |= tag.bit();
            let first_byte = peek(bytes, &mut at)?;
            let start = at as u32;
            let opens = matches!(first_byte, b'{' | b'[');
            let mut is_plain = true;
            at = match first_byte {
                b'"' => match ahead.plain_end(simd, bytes, at + 1) {
                    Some(quote) => quote + 1,
                    None => {
                        is_plain = false;
                        strings::end(simd, bytes, at + 1).ok_or(JsonError::CutOff)? + 1
                    }
                },
                _ if opens => at + 1,
                _ => scalar_end(bytes, at)?,
            };
            // Until a container closes, its token keeps the members of the one around it.
            let span = Span { start, end: at as u32 };
            self.tokens.push(Token { span, key, size: 1, tag, first_byte, is_plain, members });
            if opens {
                if self.open.len() == NESTING_LIMIT {
                    return Err(JsonError::TooDeep);
                }
                self.open.push(self.tokens.len() as u32 - 1);
                (closer, members) = (closer_of(first_byte), 0);
                if peek(bytes, &mut at)? != closer {
                    continue;
                }
            }
            // A value is complete: close containers until a comma announces the next.
            loop {
                if closer == 0 {
                    return Ok(at);
                }
                let byte = peek(bytes, &mut at)?;
                at += 1;
                if byte == b',' {
                    break;
                }
                let Some(index) = self.open.pop().filter(|_| byte == closer) else {
                    return Err(JsonError::Invalid(at - 1));
                };
                let size = self.tokens.len() as u32 - index;
                let container = &mut self.tokens[index as usize];
                (container.size, container.span.end) = (size, at as u32);
                std::mem::swap(&mut container.members, &mut members);
                closer =
                    self.open.last().map_or(0, |&outer| closer_of(self.tokens[outer as usize].first_byte));
            }
        }
    }
}

/// Passes a key and its colon.
#[inline(always)]
fn key(
    simd: impl Simd,
    bytes: &[u8],
    at: &mut usize,
    ahead: &mut Lookahead,
) -> Result<(Span, Tag), JsonError> {
    if peek(bytes, at)? != b'"' {
        return Err(JsonError::Invalid(*at));
    }
    let start = *at + 1;
    let (end, tag) = match ahead.plain_end(simd, bytes, start) {
        Some(end) => (end, Tag::of(&bytes[start..end])),
        None => {
            let end = strings::end(simd, bytes, start).ok_or(JsonError::CutOff)?;
            (end, tag_of_spelling(&bytes[start..end]))
        }
    };
    *at = end + 1;
    if peek(bytes, at)? != b':' {
        return Err(JsonError::Invalid(*at));
    }
    *at += 1;
    Ok((Span { start: start as u32, end: end as u32 }, tag))
}

#[cold]
fn tag_of_spelling(key: &[u8]) -> Tag {
    Tag::of(&unescape::bytes(key))
}

fn closer_of(bracket: u8) -> u8 {
    if bracket == b'{' { b'}' } else { b']' }
}

/// Moves `at` past white space, and returns the byte there.
#[inline(always)]
fn peek(bytes: &[u8], at: &mut usize) -> Result<u8, JsonError> {
    if let Some(&byte @ b'!'..) = bytes.get(*at) {
        return Ok(byte);
    }
    *at = after_white_space(bytes, *at);
    bytes.get(*at).copied().ok_or(JsonError::CutOff)
}

#[cold]
fn after_white_space(bytes: &[u8], at: usize) -> usize {
    at + bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).count()
}

#[inline(always)]
fn scalar_end(bytes: &[u8], at: usize) -> Result<usize, JsonError> {
    let rest = &bytes[at..];
    let word: &[u8] = match rest[0] {
        b't' => b"true",
        b'f' => b"false",
        b'n' => b"null",
        b'-' | b'0'..=b'9' => {
            let in_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
            return Ok(at + rest.iter().take_while(in_number).count());
        }
        _ => return Err(JsonError::Invalid(at)),
    };
    if rest.len() < word.len() {
        return Err(if word.starts_with(rest) { JsonError::CutOff } else { JsonError::Invalid(at) });
    }
    if rest[..4] == word[..4] && rest[word.len() - 1] == word[word.len() - 1] {
        Ok(at + word.len())
    } else {
        Err(JsonError::Invalid(at))
    }
}
