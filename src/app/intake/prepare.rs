//! Has the corpus worker get ahead of the person, a moment at a time, so that other questions pass in between.

use debrief::view::load::Prepare;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::Intake;
use crate::client;

/// Labels and settings come in bursts, and each may undo the work.
const PAUSE_MS: u32 = 700;

pub fn start(intake: Intake) {
    Effect::new(move |was_settled: Option<bool>| {
        let (is_settled, revision) = (intake.is_settled.get(), client::revision());
        let is_wanted = move || intake.is_settled.get_untracked() && untrack(client::revision) == revision;
        spawn_local(async move {
            TimeoutFuture::new(if was_settled == Some(true) { PAUSE_MS } else { 0 }).await;
            while is_wanted() {
                if client::ask(Prepare).await != Ok(true) {
                    return super::mark("prepared");
                }
            }
        });
        is_settled
    });
}
