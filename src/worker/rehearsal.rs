//! Runs the engine on the sample while the person is still looking for their folder.
//!
//! A browser compiles each function when it is first called, and again, properly, once it is hot. All the
//! workers share that code, so one rehearsal takes the compiling out of the first drop.

use debrief::analyse::Filter;
use debrief::view::Query;
use debrief::view::load::{GetChoices, LoadSample};
use debrief::view::overview::GetOverview;
use debrief::workspace::Workspace;
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub fn run() {
    // Unoptimised, it would take longer than it saves.
    if cfg!(debug_assertions) {
        return;
    }
    let mut workspace = Workspace::new(Timestamp::now(), TimeZone::UTC);
    LoadSample.answer(&mut workspace);
    std::hint::black_box(GetChoices(Filter::default()).answer(&mut workspace));
    std::hint::black_box(GetOverview(Filter::default()).answer(&mut workspace));
}
