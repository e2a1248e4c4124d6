//! The one pass over a record: checks its structure and notes where each value lies.

use wide::u8x16;

use super::Json;

/// How deep arrays and objects may nest.
pub const NESTING_LIMIT: usize = 256;
/// How many keys and values a record may hold, which bounds the memory of the tape.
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

/// A key or a value.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub span: Span,
    /// How many tokens to step over to pass this value: itself and all inside it.
    pub size: u32,
    pub first_byte: u8,
    pub escaped_key: bool,
}

/// Scratch space for skimming. Reuse one, and records cost no allocation.
#[derive(Default)]
pub struct Tape {
    tokens: Vec<Token>,
    /// The tokens of the arrays and objects that are still open.
    open: Vec<usize>,
}

impl Tape {
    /// Skims the first value in `bytes`, which must be under 4 GiB, and returns it with the bytes after it.
    ///
    /// Structure is checked in full. The insides of strings are not, and numbers only loosely.
    pub fn skim<'a>(&'a mut self, bytes: &'a [u8]) -> Result<(Json<'a>, &'a [u8]), JsonError> {
        let end = self.scan(bytes)?;
        Ok((Json { bytes, tokens: &self.tokens }, &bytes[end..]))
    }

    fn scan(&mut self, bytes: &[u8]) -> Result<usize, JsonError> {
        self.tokens.clear();
        self.open.clear();
        let mut at = 0;
        // The bracket that closes the innermost open container.
        let mut closer = 0;
        loop {
            if self.tokens.len() > VALUE_LIMIT {
                return Err(JsonError::TooManyValues);
            }
            if closer == b'}' {
                at = self.key(bytes, at)?;
            }
            let first = peek(bytes, &mut at)?;
            let start = at;
            at = match first {
                b'"' => string_end(bytes, at + 1)?,
                b'{' | b'[' => at + 1,
                _ => scalar_end(bytes, at)?,
            };
            self.push(start, at, first, false);
            if matches!(first, b'{' | b'[') {
                if self.open.len() == NESTING_LIMIT {
                    return Err(JsonError::TooDeep);
                }
                self.open.push(self.tokens.len() - 1);
                closer = closer_of(first);
                if peek(bytes, &mut at)? != closer {
                    continue;
                }
            }
            // A value is complete: close containers until a comma announces the next.
            loop {
                let Some(&container) = self.open.last() else { return Ok(at) };
                let byte = peek(bytes, &mut at)?;
                at += 1;
                if byte == b',' {
                    break;
                }
                if byte != closer {
                    return Err(JsonError::Invalid(at - 1));
                }
                self.tokens[container].size = (self.tokens.len() - container) as u32;
                self.tokens[container].span.end = at as u32;
                self.open.pop();
                closer = self.open.last().map_or(0, |&outer| closer_of(self.tokens[outer].first_byte));
            }
        }
    }

    /// Passes a key and its colon.
    #[inline(always)]
    fn key(&mut self, bytes: &[u8], mut at: usize) -> Result<usize, JsonError> {
        if peek(bytes, &mut at)? != b'"' {
            return Err(JsonError::Invalid(at));
        }
        let (mut end, escaped) = match plain_key_end(bytes, at + 1) {
            Some(end) => (end, false),
            None => string_end(bytes, at + 1).map(|end| (end, bytes[at..end].contains(&b'\\')))?,
        };
        self.push(at, end, b'"', escaped);
        if peek(bytes, &mut end)? != b':' {
            return Err(JsonError::Invalid(end));
        }
        Ok(end + 1)
    }

    #[inline(always)]
    fn push(&mut self, start: usize, end: usize, first_byte: u8, escaped_key: bool) {
        let span = Span { start: start as u32, end: end as u32 };
        self.tokens.push(Token { span, size: 1, first_byte, escaped_key });
    }
}

fn closer_of(bracket: u8) -> u8 {
    if bracket == b'{' { b'}' } else { b']' }
}

/// Moves `at` past white space, and returns the byte there.
#[inline(always)]
fn peek(bytes: &[u8], at: &mut usize) -> Result<u8, JsonError> {
    loop {
        let byte = *bytes.get(*at).ok_or(JsonError::CutOff)?;
        if byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\r' | b'\n') {
            return Ok(byte);
        }
        *at += 1;
    }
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

/// One bit for each of the first 32 bytes of `block` that equals `byte`.
#[inline(always)]
fn matches(block: &[u8], byte: u8) -> u32 {
    let half = |bytes: &[u8]| {
        let bytes: [u8; 16] = bytes[..16].try_into().expect("the slice has 16 bytes");
        u8x16::from_array(bytes).simd_eq(u8x16::splat(byte)).to_bitmask()
    };
    half(block) | half(&block[16..]) << 16
}

/// The end of a key that is short and has no escape, as nearly all are.
#[inline(always)]
fn plain_key_end(bytes: &[u8], at: usize) -> Option<usize> {
    let block = bytes.get(at..at + 32)?;
    let quote = matches(block, b'"').trailing_zeros();
    (quote < matches(block, b'\\').trailing_zeros()).then_some(at + quote as usize + 1)
}

/// The position after the closing quote of the string whose text starts at `at`.
#[inline(always)]
fn string_end(bytes: &[u8], mut at: usize) -> Result<usize, JsonError> {
    while let Some(block) = bytes.get(at..at + 32) {
        let mut quotes = matches(block, b'"');
        if quotes != 0 {
            // Tool output is full of `\"`. Dismiss those in bulk, and count backslashes only for the rest.
            let backslashes = matches(block, b'\\');
            quotes &= !(backslashes << 1 & !(backslashes << 2) & !0b11);
            while quotes != 0 {
                let quote = at + quotes.trailing_zeros() as usize;
                if !is_escaped(bytes, quote) {
                    return Ok(quote + 1);
                }
                quotes &= quotes - 1;
            }
        }
        at += 32;
    }
    let closing = (at..bytes.len()).find(|&i| bytes[i] == b'"' && !is_escaped(bytes, i));
    closing.map(|quote| quote + 1).ok_or(JsonError::CutOff)
}

#[inline(always)]
fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
