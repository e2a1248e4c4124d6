//! Remembers the dropped folders, where the browser can, so that one button reads them all again.

use js_sys::{Array, Object, Promise};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::FileSystemDirectoryHandle as Folder;

use crate::client::{self, Failure};
use crate::intake::{Intake, Status, use_intake};
use crate::storage::{self, Change};

const KEY: &str = "folders";

#[wasm_bindgen]
extern "C" {
    /// A folder, with a method that `web_sys` has only as an unstable API.
    #[wasm_bindgen(extends = Object)]
    type Guarded;

    #[wasm_bindgen(method, catch, js_name = requestPermission)]
    fn request_permission(this: &Guarded) -> Result<Promise, JsValue>;
}

/// Keeps `intake.folders` and the stored list the same.
pub fn remember(intake: Intake) {
    spawn_local(merge(intake));
    Effect::new(move || {
        if intake.is_settled.get() && !intake.folders.read_untracked().is_empty() {
            spawn_local(merge(intake));
        }
    });
}

/// A folder that holds one project's transcripts is named after its path, with dashes for other signs.
pub async fn forget_named(project: &str, intake: Intake) {
    let before = intake.folders.read_untracked().len();
    let dashed = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "-");
    let is_its = |name: &str| {
        dashed(name).strip_suffix(&dashed(project)).is_some_and(|rest| rest.is_empty() || rest.ends_with('-'))
    };
    intake.folders.write().retain(|folder| !is_its(&folder.name()));
    let folders = intake.folders.get_untracked();
    if folders.len() < before {
        store(&folders).await;
    }
}

#[component]
pub fn RefreshButton(#[prop(default = "button")] class: &'static str) -> impl IntoView {
    let intake = use_intake();
    let names =
        move || intake.folders.read().iter().map(|folder| folder.name()).collect::<Vec<_>>().join(", ");
    view! {
        <button
            class=class
            title=move || format!("Read {} again", names())
            hidden=move || intake.folders.read().is_empty() || intake.status.get() == Status::Reading
            on:click=move |_| spawn_local(refresh(intake))
        >
            "Refresh"
        </button>
    }
}

async fn refresh(intake: Intake) {
    let (mut allowed, mut refused) = (Vec::new(), Vec::new());
    for folder in intake.folders.get_untracked() {
        let answer = async { JsFuture::from(folder.unchecked_ref::<Guarded>().request_permission()?).await };
        if answer.await.is_ok_and(|state| state == "granted") {
            allowed.push(folder)
        } else {
            refused.push(folder.name())
        }
    }
    if !refused.is_empty() {
        let names = refused.join(", ");
        client::report(Failure(format!(
            "The browser did not allow reading {names}. Press Refresh again, or drop it."
        )));
    }
    if !allowed.is_empty() {
        intake.read_folders(allowed);
    }
}

async fn merge(intake: Intake) {
    let stored =
        storage::get_object(KEY).await.ok().flatten().map(|list| Array::from(&list)).unwrap_or_default();
    let mut folders: Vec<Folder> = stored.iter().filter_map(|folder| folder.dyn_into().ok()).collect();
    let known = folders.len();
    for dropped in intake.folders.get_untracked() {
        let mut is_known = false;
        for folder in &folders {
            is_known |=
                JsFuture::from(folder.is_same_entry(&dropped)).await.is_ok_and(|same| same.is_truthy());
        }
        folders.extend((!is_known).then_some(dropped));
    }
    if folders.len() > known {
        store(&folders).await;
    }
    intake.folders.set(folders);
}

async fn store(folders: &[Folder]) {
    // If storage fails, saving the history says so.
    let _ =
        storage::apply(&[Change::PutObject(KEY.to_owned(), folders.iter().collect::<Array>().into())]).await;
}
