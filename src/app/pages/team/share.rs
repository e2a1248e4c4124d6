//! "Share a summary": a preview of everything in the two files, and the buttons that save them.

use debrief::view::team::{GetShared, Shared};
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{Contents, Dialog, ExportButton, Fold, answered};
use crate::route;

#[component]
pub fn ShareButton() -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button class="button" on:click=move |_| open.set(true)>"Share a summary"</button>
        <Dialog title="Share a summary" open>{preview()}</Dialog>
    }
}

fn preview() -> AnyView {
    let name_projects = RwSignal::new(false);
    let shared =
        use_answer(move || GetShared { filter: route::filter(), name_projects: name_projects.get() });
    view! {
        <p>"Numbers only, for the dates and projects that Overview shows. No prompt, reply, title or path is in it."</p>
        <label class="row"><input type="checkbox" bind:checked=name_projects />"Include project names"</label>
        {answered(shared, files)}
    }
    .into_any()
}

fn files(Shared { summary, json, html }: &Shared) -> AnyView {
    if summary.turns == 0 {
        return view! { <p class="muted">"There are no turns to sum up. Drop your transcripts, or widen the filter."</p> }.into_any();
    }
    let (json, html) = (StoredValue::new(json.clone()), StoredValue::new(html.clone()));
    view! {
        <div class="row">
            <ExportButton name="debrief-summary.json" label="Save the summary" contents=Contents::from_text(move || json.get_value()) class="button primary" />
            <ExportButton name="debrief-report.html" label="Save as a web page" contents=Contents::from_text(move || html.get_value()) />
        </div>
        {super::table(&[("Preview".to_owned(), summary.clone())])}
        <Fold summary="The file, exactly".into_any()><pre>{json.get_value()}</pre></Fold>
    }
    .into_any()
}
