//! Labels in and out of the page, and what is stored with them.

use debrief::evaluate::{Edit, FILE_NAMES};
use debrief::view::labels::ExportLabels;
use leptos::prelude::*;

use super::Desk;
use crate::components::{Contents, ExportButton, ImportButton};
use crate::intake::use_intake;
use crate::labels;

#[component]
pub fn LabelFiles() -> impl IntoView {
    let contents = |with_text| Contents::from_query(move || ExportLabels { with_text });
    view! {
        <ImportButton
            label="Import labels"
            accept=".jsonl,.json,.txt"
            on_text=|name, jsonl| labels::change(Edit::Import { name, jsonl, is_teammates: false })
        />
        <ExportButton name=FILE_NAMES[0] label="Export" contents=contents(false) />
        <ExportButton name=FILE_NAMES[1] label="Export with text" contents=contents(true) holds_text=true />
    }
}

pub fn storage(desk: Desk) -> AnyView {
    let is_sample = use_intake().is_sample;
    let keeps = move || desk.progress.get().is_some_and(|progress| progress.keeps_excerpts == Some(true));
    let toggle = |event| labels::change(Edit::KeepExcerpts(event_target_checked(&event)));
    view! {
        <p class="label-storage muted small" hidden=move || !is_sample.get()>"Labels on sample data are not saved."</p>
        <label class="label-storage row muted small" hidden=is_sample>
            <input type="checkbox" prop:checked=keeps on:change=toggle />
            "Keep short, masked excerpts with my labels, so that they can be scored after the transcripts are gone"
        </label>
    }
    .into_any()
}
