//! Keeps the engine's labels and the stored ones in step, in this tab and in others.

mod notices;

use std::cell::RefCell;

use debrief::evaluate::{Edit, KEY_PREFIXES};
use debrief::second_opinion;
use debrief::stored::{Entry, Write};
use debrief::view::labels::{Adapt, EditLabels, LoadLabels};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, Failure};
use crate::components::toast;
use crate::intake::use_intake;
use crate::line::Line;
use crate::route::{self, Route};
use crate::storage;
pub use notices::LabelNotices;

thread_local! {
    static LINE: Line = Line::default();
    /// Writes that the store has not taken yet, in order. Each save tries them all again.
    static UNSAVED: RefCell<Vec<Write>> = RefCell::default();
    static SAVE_FAILURE: ArcRwSignal<Option<Failure>> = ArcRwSignal::new(None);
    static ASKS_ABOUT_EXCERPTS: ArcRwSignal<bool> = ArcRwSignal::new(false);
    static CHANGED: ArcTrigger = ArcTrigger::new();
}

/// Gives the engine the stored labels, now and whenever they or the engine are replaced.
pub fn restore() {
    client::on_start(|| in_turn(load()));
    for prefix in KEY_PREFIXES {
        storage::on_change(prefix, || spawn_local(in_turn(load())));
    }

    // Adapting can hold the worker for seconds, so it waits until the person is not in the middle of labelling.
    let is_settled = use_intake().is_settled;
    let status = use_intake().status;
    let is_labelling = Memo::new(|_| matches!(route::current(), Route::Label | Route::Session));
    Effect::new(move || {
        CHANGED.with(Track::track);
        if !is_labelling.get() && (is_settled.get() || status.get() == crate::intake::Status::Empty) {
            spawn_local(in_turn(async {
                if client::ask(Adapt).await == Ok(true) {
                    client::refresh();
                }
            }));
        }
    });
}

/// Applies and saves a change, after all earlier ones. `then` gets the engine's reason if it refused.
pub fn edit(edit: Edit, then: impl FnOnce(Result<(), String>) + 'static) {
    // Nobody asked for the log, so a failure to save it raises no alarm.
    let is_log = matches!(edit, Edit::Gate(second_opinion::Edit::Log(_)));
    let work = async move {
        let edited = client::tell(EditLabels(edit)).await.map_err(|failure| failure.0)??;
        if !edited.writes.is_empty() {
            UNSAVED.with_borrow_mut(|all| all.extend(edited.writes));
            if is_log { drop(write().await) } else { save().await }
        }
        if edited.asks_about_excerpts {
            ASKS_ABOUT_EXCERPTS.with(|asks| asks.set(true));
        }
        edited.summary.into_iter().for_each(toast);
        CHANGED.with(Notify::notify);
        Ok(())
    };
    let work = in_turn(work);
    spawn_local(async move { then(work.await) });
}

/// As [`edit`], with a refusal shown at the top of the page.
pub fn change(change: Edit) {
    edit(change, |outcome| outcome.map_err(Failure).unwrap_or_else(client::report));
}

/// What storage would hold, had it taken every write.
pub fn with_unsaved(mut entries: Vec<Entry>) -> Vec<Entry> {
    for Write { key, json } in UNSAVED.with_borrow(Clone::clone) {
        entries.retain(|(known, _)| *known != key);
        entries.extend(json.map(|json| (key, json)));
    }
    entries
}

/// Otherwise the next save would bring back what has been deleted since.
pub fn forget_unsaved(is_deleted: impl Fn(&str) -> bool) {
    UNSAVED.with_borrow_mut(|all| all.retain(|write| !is_deleted(&write.key)));
    if UNSAVED.with_borrow(Vec::is_empty) {
        SAVE_FAILURE.with(|shown| shown.set(None));
    }
}

async fn load() {
    // With no storage there is nothing to restore. A label that cannot be saved says so.
    let stored =
        futures::future::try_join_all(KEY_PREFIXES.map(storage::get_prefix)).await.unwrap_or_default();
    let entries = with_unsaved(stored.concat());
    if let Ok([first, others @ ..]) = client::tell(LoadLabels(entries)).await.as_deref() {
        let more = if others.is_empty() { String::new() } else { format!(", as are {} more", others.len()) };
        client::report(Failure(format!("{first} It is kept but not used{more}.")));
    }
    CHANGED.with(Notify::notify);
}

async fn save() {
    let failure = write().await.err();
    SAVE_FAILURE.with(|shown| shown.set(failure));
}

async fn write() -> Result<(), Failure> {
    storage::write(UNSAVED.with_borrow(Clone::clone)).await?;
    UNSAVED.take();
    Ok(())
}

/// Runs `work` after all that was queued before it, or a load could undo a label that is still being saved.
fn in_turn<T>(work: impl Future<Output = T>) -> impl Future<Output = T> {
    LINE.with(|line| line.join(work))
}
