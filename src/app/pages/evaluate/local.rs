//! Asks the local models about a set.

use debrief::evaluate::LabelSet;
use debrief::local_model::{Server, Subject};
use debrief::view::local_model::GetServers;
use leptos::prelude::*;

use crate::client::use_answer;
use crate::local_model;
use crate::route::Route;

pub fn servers(set: LabelSet) -> AnyView {
    let servers = use_answer(|| GetServers);
    let rows = move || {
        let servers = servers.get()?;
        Some(if servers.is_empty() {
            view! {
                <p class="muted small">
                    "To compare a model that runs on this machine, turn it on in "
                    <a href=|| Route::Settings.href("")>"Settings"</a>"."
                </p>
            }
            .into_any()
        } else {
            servers
                .iter()
                .cloned()
                .map(|(server, address)| row(server, address, set))
                .collect_view()
                .into_any()
        })
    };
    view! { <div class="stack score-note">{rows}</div> }.into_any()
}

fn row(server: Server, address: String, set: LabelSet) -> AnyView {
    let (label, note) =
        (format!("Ask the {}", server.name()), format!("Sends this set’s words to {address}"));
    local_model::controls(server, label, note, move || Subject::Labels(set))
}
