//! Cuts a stream of chunks into lines, in bounded memory.

use crate::event::Place;

/// The longest line that is read, in bytes. A longer one is skipped and reported.
pub const LINE_LIMIT: usize = 64 << 20;

const ENDLESS: u64 = 4 * LINE_LIMIT as u64;

pub struct Line<'a> {
    /// Counted from 1.
    pub number: u32,
    pub place: Place,
    /// Without the line feed. `None` for a line past [`LINE_LIMIT`].
    pub bytes: Option<&'a [u8]>,
}

/// Why a line with no bytes was skipped, as words that follow "line 12".
pub fn too_long() -> String {
    format!("is longer than the limit of {} MiB", LINE_LIMIT >> 20)
}

/// Why a file was refused, as words that follow its name.
pub fn endless() -> String {
    format!("has no record, and a line that is longer than {} MiB", ENDLESS >> 20)
}

#[derive(Default)]
pub struct LineSplitter {
    /// The start of a line whose end is in a later chunk. Emptied once the line is too long.
    carried: Vec<u8>,
    /// The length of the current line so far, even past the limit.
    len: u64,
    offset: u64,
    number: u32,
}

impl LineSplitter {
    pub fn feed(&mut self, mut chunk: &[u8], mut each: impl FnMut(Line)) {
        while let Some(end) = memchr::memchr(b'\n', chunk) {
            self.end_line(&chunk[..end], &mut each);
            chunk = &chunk[end + 1..];
        }
        self.carry(chunk);
    }

    /// Whether the current line is so far past the limit that its end is not worth waiting for.
    pub fn is_endless(&self) -> bool {
        self.len > ENDLESS
    }

    pub fn finish(&mut self, mut each: impl FnMut(Line)) {
        if self.len > 0 {
            self.end_line(&[], &mut each);
        }
    }

    fn carry(&mut self, part: &[u8]) {
        self.len += part.len() as u64;
        if self.len > LINE_LIMIT as u64 {
            self.carried = Vec::new();
        } else {
            self.carried.extend_from_slice(part);
        }
    }

    fn end_line(&mut self, last_part: &[u8], each: &mut impl FnMut(Line)) {
        let bytes = if self.len == 0 {
            self.len = last_part.len() as u64;
            last_part
        } else {
            self.carry(last_part);
            &self.carried
        };
        self.number = self.number.saturating_add(1);
        let place = Place { file: 0, offset: self.offset, len: bytes.len() as u32 };
        each(Line { number: self.number, place, bytes: (self.len <= LINE_LIMIT as u64).then_some(bytes) });
        self.offset += self.len + 1;
        self.len = 0;
        self.carried.clear();
    }
}
