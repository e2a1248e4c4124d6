//! Finds where strings end, many bytes at a time. Nearly all of a transcript is passed over here.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

const BLOCK: usize = 64;

/// The quotes and backslashes of one block. Most strings are short, so one look serves for several.
#[derive(Default)]
pub struct Lookahead {
    start: usize,
    stops: u64,
}

impl Lookahead {
    /// The closing quote of the string whose text starts at `at`, if it is short and has no escape.
    #[inline(always)]
    pub fn plain_end(&mut self, simd: impl Simd, bytes: &[u8], at: usize) -> Option<usize> {
        let mut stops = self.stops_from(at);
        if stops == 0 {
            self.start = at.min(bytes.len().checked_sub(BLOCK)?);
            let block = u8x64::from_slice(simd, &bytes[self.start..][..BLOCK]);
            self.stops = (block.simd_eq(b'"') | block.simd_eq(b'\\')).to_bitmask();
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
#[inline(always)]
pub fn end(simd: impl Simd, bytes: &[u8], mut at: usize) -> Option<usize> {
    // Tool output is full of `\"`. Looking two bytes back dismisses those in bulk.
    while let Some(block) = bytes.get(at.wrapping_sub(2)..).and_then(<[u8]>::first_chunk::<{ BLOCK + 2 }>) {
        let is_plainly_escaped = u8x64::from_slice(simd, &block[1..=BLOCK]).simd_eq(b'\\')
            & !u8x64::from_slice(simd, &block[..BLOCK]).simd_eq(b'\\');
        let candidates = u8x64::from_slice(simd, &block[2..]).simd_eq(b'"') & !is_plainly_escaped;
        if candidates.any_true() {
            let mut quotes = candidates.to_bitmask();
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
    end_in_tail(bytes, at)
}

#[inline(never)]
fn end_in_tail(bytes: &[u8], at: usize) -> Option<usize> {
    memchr::memchr_iter(b'"', &bytes[at..]).map(|quote| at + quote).find(|&quote| !is_escaped(bytes, quote))
}

#[inline(always)]
fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
