//! Finds where strings end, many bytes at a time. Nearly all of a transcript is passed over here.

use wide::u8x16;

use super::JsonError;

const LANES: usize = 16;
const BLOCK: usize = 4 * LANES;

/// The quotes and backslashes of one block. Most strings are short, so one look serves for several.
#[derive(Default)]
pub struct Lookahead {
    start: usize,
    stops: u64,
}

impl Lookahead {
    /// The position after the closing quote of the string whose text starts at `at`, and whether it may hold an escape.
    #[inline(always)]
    pub fn end(&mut self, bytes: &[u8], at: usize) -> Result<(usize, bool), JsonError> {
        let mut stops = self.stops_from(at);
        if stops == 0 {
            self.start = at.min(bytes.len().saturating_sub(BLOCK));
            let Some(block) = bytes[self.start..].first_chunk::<BLOCK>() else {
                return short_tail(bytes, at);
            };
            self.stops = bits(parts(|start| equal(&block[start..], b'"') | equal(&block[start..], b'\\')));
            stops = self.stops_from(at);
        }
        let stop = if stops == 0 { self.start + BLOCK - 1 } else { at + stops.trailing_zeros() as usize };
        if stops != 0 && bytes[stop] == b'"' { Ok((stop + 1, false)) } else { long(bytes, stop + 1) }
    }

    #[inline(always)]
    fn stops_from(&self, at: usize) -> u64 {
        self.stops.unbounded_shr((at - self.start) as u32)
    }
}

/// Tool output is full of `\"`, so those are dismissed in bulk. That looks two bytes back from `at`.
#[inline(never)]
fn long(bytes: &[u8], mut at: usize) -> Result<(usize, bool), JsonError> {
    while let Some(block) = bytes[at - 2..].first_chunk::<{ BLOCK + 2 }>() {
        let candidates = parts(|start| {
            let is_plainly_escaped = equal(&block[start + 1..], b'\\') & !equal(&block[start..], b'\\');
            equal(&block[start + 2..], b'"') & !is_plainly_escaped
        });
        if (candidates[0] | candidates[1] | candidates[2] | candidates[3]).any() {
            let mut quotes = bits(candidates);
            while quotes != 0 {
                let quote = at + quotes.trailing_zeros() as usize;
                if !is_escaped(bytes, quote) {
                    return Ok((quote + 1, true));
                }
                quotes &= quotes - 1;
            }
        }
        at += BLOCK;
    }
    short_tail(bytes, at)
}

#[inline(never)]
fn short_tail(bytes: &[u8], at: usize) -> Result<(usize, bool), JsonError> {
    let mut quotes = memchr::memchr_iter(b'"', &bytes[at..]).map(|quote| at + quote);
    quotes.find(|&quote| !is_escaped(bytes, quote)).map(|quote| (quote + 1, true)).ok_or(JsonError::CutOff)
}

/// The lanes of a block, each from where it starts.
#[inline(always)]
fn parts(from: impl Fn(usize) -> u8x16) -> [u8x16; 4] {
    [from(0), from(LANES), from(2 * LANES), from(3 * LANES)]
}

#[inline(always)]
fn bits([a, b, c, d]: [u8x16; 4]) -> u64 {
    u64::from(a.to_bitmask() | b.to_bitmask() << LANES)
        | u64::from(c.to_bitmask() | d.to_bitmask() << LANES) << (2 * LANES)
}

/// Which of the first [`LANES`] bytes equal `byte`.
#[inline(always)]
fn equal(bytes: &[u8], byte: u8) -> u8x16 {
    u8x16::from_array(*bytes.first_chunk().expect("callers take whole blocks")).simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
