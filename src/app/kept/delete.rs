//! Deleting a session, a project or everything, from the views and from storage.

use debrief::history::Target;
use debrief::id::Id;
use debrief::view::changes::LoadChanges;
use debrief::view::storage::{Delete, LoadHistory};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{everything, folders, in_turn, write};
use crate::client::{self, Failure};
use crate::components::{ConfirmButton, toast};
use crate::intake::{Intake, use_intake};
use crate::labels;
use crate::route::{self, Route};
use crate::storage::{self, Change};

#[component]
pub fn DeleteSession(key: Memo<Id>) -> impl IntoView {
    let intake = use_intake();
    let confirmed = move || {
        delete(Target::Session(key.get_untracked()), intake);
        route::go(&untrack(|| Route::Sessions.href("")));
    };
    view! {
        <span hidden=intake.is_sample>
            <ConfirmButton label="Delete session" on_confirm=confirmed>
                "It leaves every view, later exports and this browser's storage, with its labels. Its transcript is "
                "not touched, and stays out of later drops until you let it back in Settings."
            </ConfirmButton>
        </span>
    }
}

pub fn delete(target: Target, intake: Intake) {
    crate::scratch::forget();
    finish(async move {
        if let Target::Project(name) = &target {
            folders::forget_named(name, intake).await;
        }
        // With no storage, it still leaves the views.
        let stored = everything().await;
        let entries = labels::with_unsaved(stored.clone().unwrap_or_default());
        let writes = client::tell(Delete { target, stored: entries }).await?;
        labels::forget_unsaved(|key| writes.iter().any(|write| write.key == key));
        stored?;
        if write(writes.clone()).await.is_err() {
            // A full storage may have no room for the note until the rest has gone.
            let (puts, deletes) = writes.into_iter().partition(|write| write.json.is_some());
            write(deletes).await?;
            write(puts).await?;
        }
        Ok(())
    });
}

pub fn delete_everything(intake: Intake) {
    close_files(intake);
    finish(async {
        client::tell(LoadHistory(Vec::new())).await?;
        client::tell(LoadChanges(Vec::new())).await?;
        storage::apply(&[Change::DeletePrefix(String::new())]).await?;
        super::WRITES.with(|writes| *writes.write() += 1);
        Ok(())
    });
}

pub(super) fn close_files(intake: Intake) {
    crate::scratch::forget();
    labels::forget_unsaved(|_| true);
    intake.clear();
    intake.folders.set(Vec::new());
}

/// Runs a deletion, and then has every part of the page read storage again.
fn finish(deletion: impl Future<Output = Result<(), Failure>> + 'static) {
    spawn_local(async {
        match in_turn(deletion).await {
            Ok(()) => {
                client::replay();
                toast("Deleted");
            }
            Err(Failure(cause)) => {
                client::report(Failure(format!("{cause} It is deleted for this visit only.")))
            }
        }
    });
}
