//! Keeps the engine's history and changes in step with storage, in this tab and in others.

mod banner;
mod delete;
mod folders;
mod saving;

use debrief::changes::Change;
use debrief::history::{Deletion, SessionRecord};
use debrief::stored::{Entry, Record, Write};
use debrief::view::changes::LoadChanges;
use debrief::view::storage::LoadHistory;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, Failure};
use crate::intake::use_intake;
use crate::line::Line;
use crate::route::Route;
use crate::storage;
pub use banner::HistoryBanner;
pub use delete::{DeleteSession, delete, delete_everything};
pub use folders::RefreshButton;

thread_local! {
    /// Work on history is a question to the engine and then a write. No other may come between the two.
    static LINE: Line = Line::default();
    static WRITES: ArcRwSignal<u32> = ArcRwSignal::new(0);
}

pub fn provide() {
    client::on_start(|| async {
        futures::join!(load_history(), load_changes());
    });
    for kind in [SessionRecord::KIND, Deletion::KIND] {
        storage::on_change(kind, || spawn_local(load_history()));
    }
    storage::on_change(Change::KIND, || spawn_local(load_changes()));
    let intake = use_intake();
    // Only the deletion of every key touches this one. Files that stayed open here would be saved again.
    storage::on_change("everything", move || delete::close_files(intake));
    saving::start(intake);
    folders::remember(intake);
}

/// Reactive. It changes whenever this module has written to storage.
pub fn writes() -> u32 {
    WRITES.with(Get::get)
}

pub async fn write(writes: Vec<Write>) -> Result<(), Failure> {
    if !writes.is_empty() {
        storage::write(writes).await?;
        WRITES.with(|count| count.update(|count| *count += 1));
    }
    Ok(())
}

/// Stores a backup's entries, and has every part of the page read storage again.
pub async fn restore(writes: Vec<Write>) -> Result<(), Failure> {
    in_turn(write(writes)).await?;
    client::replay();
    Ok(())
}

pub async fn everything() -> Result<Vec<Entry>, Failure> {
    storage::get_prefix("").await
}

async fn in_turn<T>(work: impl Future<Output = T>) -> T {
    LINE.with(|line| line.join(work)).await
}

async fn load_history() {
    let load = async {
        let kinds = [SessionRecord::KIND, Deletion::KIND].map(storage::get_prefix);
        let entries: Vec<_> = futures::future::try_join_all(kinds).await?.into_iter().flatten().collect();
        client::ask(LoadHistory(entries)).await
    };
    // With no storage there is nothing to load. The first save says so.
    if in_turn(load).await == Ok(true) {
        saving::refresh_without_saving();
        if location().hash().is_ok_and(|hash| hash.is_empty()) {
            let _ = location().replace(&untrack(|| Route::Overview.href("")));
        }
    }
}

async fn load_changes() {
    if let Ok(entries) = storage::get_prefix(Change::KIND).await {
        // A worker that dies instead says so itself.
        let _ = client::tell(LoadChanges(entries)).await;
    }
}
