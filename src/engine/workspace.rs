//! Everything that is loaded, and what has been worked out from it.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::read::{Reading, Source};

pub struct Workspace {
    pub now: Timestamp,
    pub zone: TimeZone,
    readings: Vec<Reading>,
}

impl Workspace {
    pub fn new(now: Timestamp, zone: TimeZone) -> Self {
        Self { now, zone, readings: Vec::new() }
    }

    pub fn add(&mut self, reading: Reading) {
        self.readings.push(reading);
    }

    pub fn clear(&mut self) {
        self.readings.clear();
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.readings.iter().map(|reading| &reading.source)
    }
}
