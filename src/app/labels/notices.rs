//! What labelling must tell or ask the person, on whatever page they are.

use debrief::evaluate::Edit;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{ASKS_ABOUT_EXCERPTS, SAVE_FAILURE, in_turn, save};
use crate::storage;

#[component]
pub fn LabelNotices() -> impl IntoView {
    let asks = RwSignal::from(ASKS_ABOUT_EXCERPTS.with(Clone::clone));
    let answer = move |keep| {
        super::edit(Edit::KeepExcerpts(keep), move |_| asks.set(false));
        spawn_local(async { _ = storage::persist().await });
    };
    let failure = move || {
        SAVE_FAILURE.with(Get::get).map(|failure| {
            view! {
                <div class="banner bad" role="alert">
                    <p>{failure.0}" Your latest labels exist only in this tab. Export them before you close it."</p>
                    <button class="button" on:click=|_| spawn_local(in_turn(save()))>"Try again"</button>
                </div>
            }
        })
    };
    // It is no dialog, which would swallow the next key of someone who labels fast.
    let question = move || {
        view! {
            <div class="banner" role="status">
                <p>
                    <b>"Keep short excerpts with your labels? "</b>
                    "Agents delete old transcripts, often after 30 days, and a label cannot be scored without its "
                    "words. Excerpts stay in this browser, with secrets masked."
                </p>
                <button class="button" on:click=move |_| answer(true)>"Keep excerpts"</button>
                <button class="button" on:click=move |_| answer(false)>"Store no text"</button>
            </div>
        }
    };
    view! { {failure} {move || asks.get().then(question)} }
}
