//! Buttons that move text out of the page or into it: copy, export and import.

use debrief::stored::{LARGEST_IMPORT, NOT_UTF_8};
use debrief::view::Query;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use gloo_file::futures::{read_as_bytes, read_as_text};
use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{Dialog, toast};
use crate::client::{self, Failure};
use crate::{download, format};

pub const HOLDS_TEXT: &str = "This file holds private text from your transcripts. Secrets that Debrief recognises \
    are masked, but read it before you share it.";

#[component]
pub fn CopyButton(
    #[prop(into)] text: Signal<String>,
    #[prop(default = "Copy")] label: &'static str,
) -> impl IntoView {
    let copy = move |_| {
        let text = text.get_untracked();
        spawn_local(
            async move { download::copy(&text).await.map_or_else(client::report, |()| toast("Copied")) },
        );
    };
    view! { <button class="button" on:click=copy>{label}</button> }
}

/// Makes a file's text when the person asks for it.
#[derive(Clone, Copy)]
pub struct Contents(pub Callback<(), LocalBoxFuture<'static, Result<String, Failure>>>);

impl Contents {
    pub fn from_query<Q: Query<Answer = String> + 'static>(
        query: impl Fn() -> Q + Send + Sync + 'static,
    ) -> Self {
        Self(Callback::new(move |()| client::ask(query()).boxed_local()))
    }

    pub fn from_text(text: impl Fn() -> String + Send + Sync + 'static) -> Self {
        Self(Callback::new(move |()| futures::future::ok(text()).boxed_local()))
    }
}

#[component]
pub fn ExportButton(
    /// The name of the file.
    name: &'static str,
    label: &'static str,
    contents: Contents,
    /// The file holds the person's or the agent's words, so the button first says so.
    #[prop(optional)]
    holds_text: bool,
    #[prop(default = "button")] class: &'static str,
) -> impl IntoView {
    let asking = RwSignal::new(false);
    let save = move || {
        let text = untrack(|| contents.0.run(()));
        asking.set(false);
        spawn_local(async move {
            let saved =
                text.await.map(|text| download::save(name, "application/octet-stream", text.as_bytes()));
            saved.unwrap_or_else(client::report);
        });
    };
    let confirmation = move || {
        view! {
            <Dialog title=format!("Save {name}?") open=asking>
                <p>{HOLDS_TEXT}</p>
                <div class="row">
                    <button class="button primary" data-confirm="" on:click=move |_| save()>"Save the file"</button>
                    <button class="button" on:click=move |_| asking.set(false)>"Cancel"</button>
                </div>
            </Dialog>
        }
    };
    view! {
        <button
            class=class
            data-export=name
            title=format!("Save {name}")
            on:click=move |_| if holds_text { asking.set(true) } else { save() }
        >
            {label}
        </button>
        {holds_text.then(confirmation)}
    }
}

#[component]
pub fn ImportButton(
    label: &'static str,
    /// The endings that the file dialog offers, such as ".json,.jsonl".
    accept: &'static str,
    /// Called with the file's name and its text.
    #[prop(into)]
    on_text: Callback<(String, String)>,
    #[prop(optional)] multiple: bool,
    /// In bytes.
    #[prop(default = LARGEST_IMPORT)]
    largest: usize,
) -> impl IntoView {
    let picker = NodeRef::<Input>::new();
    let picked = move |_| {
        let Some(input) = picker.get() else { return };
        import(input.files().map(files_of).unwrap_or_default(), largest, on_text);
        // Otherwise picking the same file again fires no event.
        input.set_value("");
    };
    view! {
        <button class="button" type="button" on:click=move |_| picker.get().iter().for_each(|input| input.click())>{label}</button>
        <input node_ref=picker type="file" accept=accept multiple=multiple data-import=label hidden on:change=picked />
    }
}

pub fn files_of(list: web_sys::FileList) -> Vec<gloo_file::File> {
    gloo_file::FileList::from(list).to_vec()
}

/// Calls `on_text` with each file's name and text.
pub fn import(files: Vec<gloo_file::File>, largest: usize, on_text: Callback<(String, String)>) {
    // The last import's failure would seem to be this one's.
    client::failure().set(None);
    spawn_local(async move {
        for file in files {
            match read(&file, largest as u64).await {
                Ok(text) => on_text.try_run((file.name(), text)).unwrap_or_default(),
                Err(cause) => client::report(Failure(format!("{} {cause}.", file.name()))),
            }
        }
    });
}

async fn read(file: &gloo_file::File, largest: u64) -> Result<String, String> {
    if file.size() > largest {
        return Err(format!("is larger than the {} that can be imported", format::bytes(largest)));
    }
    let unreadable = |error| format!("could not be read: {error}");
    let text = read_as_text(file).await.map_err(unreadable)?;
    // The browser puts this mark for what it cannot decode, and an exported prompt may hold one of its own.
    if text.contains(char::REPLACEMENT_CHARACTER) {
        let bytes = read_as_bytes(file).await.map_err(unreadable)?;
        if !matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) && str::from_utf8(&bytes).is_err() {
            return Err(NOT_UTF_8.into());
        }
    }
    Ok(text)
}
