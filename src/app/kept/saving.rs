//! Saves the loaded turns' numbers: once a drop is on show, and a moment after anything that may move them.

use std::cell::Cell;

use debrief::view::storage::{GetUnsaved, NoteSaved};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, Failure};
use crate::intake::Intake;
use crate::storage;

/// Labels and settings come in bursts.
const PAUSE_MS: u32 = 1_000;

thread_local! {
    static IS_DUE: Cell<bool> = const { Cell::new(false) };
    /// The revision that came from reading storage. Saving after it could set two tabs answering each other.
    static LOADED: Cell<Option<u32>> = const { Cell::new(None) };
    static HAS_ASKED_TO_PERSIST: Cell<bool> = const { Cell::new(false) };
}

pub fn start(intake: Intake) {
    Effect::new(move |was_settled: Option<bool>| {
        let (is_settled, revision) = (intake.is_settled.get() && !intake.is_sample.get(), client::revision());
        if is_settled && was_settled != Some(true) {
            spawn_local(async { save().await.unwrap_or_else(report) });
        } else if is_settled && LOADED.get() != Some(revision) && !IS_DUE.replace(true) {
            spawn_local(async move {
                TimeoutFuture::new(PAUSE_MS).await;
                IS_DUE.set(false);
                if intake.is_settled.get_untracked() {
                    save().await.unwrap_or_else(report);
                }
            });
        }
        is_settled
    });
}

pub fn refresh_without_saving() {
    client::refresh();
    LOADED.set(Some(untrack(client::revision)));
}

async fn save() -> Result<(), Failure> {
    let mut next = Some(0);
    while let Some(first) = next {
        let part = async {
            // A worker that dies says so itself, and its files are then read and saved again.
            let Ok((edits, next)) = client::ask(GetUnsaved(first)).await else { return Ok(None) };
            super::write(edits).await?;
            Ok::<_, Failure>(client::ask(NoteSaved).await.ok().and(next))
        };
        next = super::in_turn(part).await?;
    }
    super::WRITES.with(|writes| *writes.write() += 1);
    if !HAS_ASKED_TO_PERSIST.replace(true) {
        storage::persist().await;
    }
    Ok(())
}

fn report(Failure(cause): Failure) {
    client::report(Failure(format!(
        "{cause} These turns stay on show, but will not be here on your next visit."
    )));
}
