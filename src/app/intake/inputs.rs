//! The ways in: a drop anywhere on the page, and the two pickers.

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Event, HtmlElement, HtmlInputElement};

use super::{Intake, find, session};

pub const FOLDER_PICKER: &str = "pick-folder";
pub const FILE_PICKER: &str = "pick-files";

/// Mount it once, on every route. Buttons open the pickers through [`Intake`].
#[component]
pub fn FileInputs() -> impl IntoView {
    let folder = view! { <input id=FOLDER_PICKER type="file" hidden on:change=on_pick /> };
    view! {
        {folder.attr("webkitdirectory", "")}
        <input id=FILE_PICKER type="file" multiple hidden on:change=on_pick />
    }
}

pub fn open_picker(id: &str) {
    if let Some(input) = document().get_element_by_id(id) {
        input.unchecked_into::<HtmlElement>().click();
    }
}

fn on_pick(event: Event) {
    super::mark("intake");
    let input: HtmlInputElement = event_target(&event);
    let files = input.files().map(|files| Array::from(&files)).unwrap_or_default();
    // Otherwise picking the same folder again fires no event.
    input.set_value("");
    session::with(|session| session.find(async move |finder| find::picked(finder, files).await));
}

pub fn accept_drops(intake: Intake) {
    let set_dragging = move |dragging| {
        if intake.dragging.get_untracked() != dragging {
            intake.dragging.set(dragging);
        }
    };
    window_event_listener(ev::dragover, move |event| {
        if is_for_the_page(&event) {
            event.prevent_default();
            set_dragging(true);
        } else {
            set_dragging(false);
        }
    });
    // Leaving one element for another is not leaving the page.
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            set_dragging(false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        intake.offer_to_page.get_value().map(|page| page.try_run(event.clone()));
        if is_for_the_page(&event)
            && let Some(transfer) = event.data_transfer()
        {
            super::mark("intake");
            event.prevent_default();
            intake.read(find::dropped(&transfer));
        }
        set_dragging(false);
    });
}

/// A drop zone inside the page claims its files by preventing the default.
fn is_for_the_page(event: &DragEvent) -> bool {
    let has_files =
        event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0));
    has_files && !event.default_prevented()
}
