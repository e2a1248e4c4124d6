//! Runs the engine on the sample while the person is still looking for their folder.
//!
//! A browser compiles each function when it is first called, and again, properly, once it is hot. That
//! costs more than parsing 200 MB. All the workers share the code, so one can do it for the rest.

use std::cell::Cell;
use std::hint::black_box;

use debrief::analyse::Dates;
use debrief::read::read_bytes;
use debrief::sample;
use debrief::view::Query;
use debrief::view::load::GetChoices;
use debrief::view::overview::GetOverview;
use debrief::workspace::Workspace;
use gloo_timers::future::TimeoutFuture;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::delivery::Delivery;

thread_local! {
    static HAS_REAL_WORK: Cell<bool> = const { Cell::new(false) };
}

pub async fn run(rounds: u32) {
    // Unoptimised, it would take far longer than it saves.
    if cfg!(debug_assertions) || HAS_REAL_WORK.get() {
        return;
    }
    let mut workspace = Workspace::new(Timestamp::now(), TimeZone::UTC);
    let files = sample::files(workspace.now, &workspace.zone);
    for _ in 0..rounds {
        TimeoutFuture::new(0).await;
        if HAS_REAL_WORK.get() {
            return;
        }
        workspace.clear();
        let delivery = Delivery::new(Default::default());
        files
            .iter()
            .flat_map(|(path, bytes)| read_bytes(path, bytes))
            .for_each(|reading| delivery.add(&reading));
        Delivery::unpack(delivery.0.message.into()).1.for_each(|reading| workspace.add(reading));
        workspace.judge_early();
        black_box(GetChoices(Dates::All.into()).answer(&mut workspace));
        black_box(GetOverview(Dates::All.into()).answer(&mut workspace));
    }
}

pub fn stop() {
    HAS_REAL_WORK.set(true);
}
