//! Maps values to pixels, and chooses round ticks.

use crate::format;

#[derive(Clone, Copy)]
pub struct Scale {
    pub domain: (f64, f64),
    pub range: (f64, f64),
}

impl Scale {
    /// A scale from zero to the first round tick at or above `most`, with those ticks.
    /// Ticks are at least `finest` apart, so that counts get whole ones.
    pub fn from_zero(most: f64, finest: f64, range: (f64, f64), pixels_per_tick: f64) -> (Self, Vec<f64>) {
        let wanted = ((range.1 - range.0).abs() / pixels_per_tick).max(1.0);
        let step = round_step((most / wanted).max(finest));
        let steps = (most / step - 1e-9).ceil().max(1.0);
        let ticks = (0..=steps as u32).map(|tick| f64::from(tick) * step).collect();
        (Self { domain: (0.0, steps * step), range }, ticks)
    }

    pub fn at(self, value: f64) -> f64 {
        let share = (value - self.domain.0) / (self.domain.1 - self.domain.0).max(f64::EPSILON);
        self.range.0 + share.clamp(0.0, 1.0) * (self.range.1 - self.range.0)
    }
}

/// The smallest of 1, 2, 5, 10, 20... (or their tenths) that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// What an axis measures.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// A number of the named things, such as "turns".
    Count(&'static str),
    /// A fraction of the named things, shown as a percentage.
    Share(&'static str),
}

impl Unit {
    pub(super) fn name(self) -> &'static str {
        let (Self::Count(name) | Self::Share(name)) = self;
        name
    }

    pub(super) fn finest(self) -> f64 {
        if matches!(self, Self::Count(_)) { 1.0 } else { 0.01 }
    }

    pub(super) fn write(self, value: f64) -> String {
        if matches!(self, Self::Count(_)) { format::compact(value as u64) } else { format::percent(value) }
    }
}
