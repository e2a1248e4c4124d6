//! Finds where strings end, many bytes at a time. Nearly all of a transcript is passed over here.

use wide::u8x16;

const LANES: usize = 16;
const BLOCK: usize = 4 * LANES;

/// The quotes and backslashes of one block. Most strings are short, so one look serves for several.
#[derive(Default)]
pub struct Lookahead {
    start: usize,
    stops: u64,
}

impl Lookahead {
    /// The closing quote of the string whose text starts at `at`, if it is short and has no escape.
    #[inline(always)]
    pub fn plain_end(&mut self, bytes: &[u8], at: usize) -> Option<usize> {
        let mut stops = self.stops_from(at);
        if stops == 0 {
            self.start = at.min(bytes.len().checked_sub(BLOCK)?);
            let block = bytes[self.start..].first_chunk::<BLOCK>()?;
            self.stops = bits(parts(|start| equal(&block[start..], b'"') | equal(&block[start..], b'\\')));
            stops = self.stops_from(at);
        }
        let stop = at + stops.trailing_zeros() as usize;
        (stops != 0 && bytes.get(stop) == Some(&b'"')).then_some(stop)
    }

    #[inline(always)]
    fn stops_from(&self, at: usize) -> u64 {
        self.stops.unbounded_shr((at - self.start) as u32)
    }
}

/// The closing quote of any string whose text starts at `at`.
#[inline(never)]
pub fn end(bytes: &[u8], mut at: usize) -> Option<usize> {
    // Tool output is full of `\"`. Looking two bytes back dismisses those in bulk.
    while let Some(block) = bytes.get(at.wrapping_sub(2)..).and_then(<[u8]>::first_chunk::<{ BLOCK + 2 }>) {
        let candidates = parts(|start| {
            let is_plainly_escaped = equal(&block[start + 1..], b'\\') & !equal(&block[start..], b'\\');
            equal(&block[start + 2..], b'"') & !is_plainly_escaped
        });
        if (candidates[0] | candidates[1] | candidates[2] | candidates[3]).any() {
            let mut quotes = bits(candidates);
            while quotes != 0 {
                let quote = at + quotes.trailing_zeros() as usize;
                if !is_escaped(bytes, quote) {
                    return Some(quote);
                }
                quotes &= quotes - 1;
            }
        }
        at += BLOCK;
    }
    memchr::memchr_iter(b'"', &bytes[at..]).map(|quote| at + quote).find(|&quote| !is_escaped(bytes, quote))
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
