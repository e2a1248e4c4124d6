//! Tells a returning visitor that what they see is stored history.

use leptos::prelude::*;

use super::RefreshButton;
use crate::intake::{Status, use_intake};

#[component]
pub fn HistoryBanner(has_turns: Memo<bool>) -> impl IntoView {
    let intake = use_intake();
    let is_shown = Memo::new(move |_| has_turns.get() && intake.status.get() == Status::Empty);
    move || {
        is_shown.get().then(|| {
            view! {
                <div class="banner" role="status">
                    <p>"This is your stored history: numbers only. The text comes back with the next drop."</p>
                    <RefreshButton class="button primary" />
                    <button class="button" on:click=move |_| intake.open_folder_picker()>"Add transcripts"</button>
                </div>
            }
        })
    }
}
