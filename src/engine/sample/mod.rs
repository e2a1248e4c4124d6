//! An invented month of work, written as real transcript files so that it passes through every reader.

pub(crate) mod script;

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Each file's path and bytes.
pub fn files(_now: Timestamp, _zone: &TimeZone) -> Vec<(String, Vec<u8>)> {
    Vec::new()
}
