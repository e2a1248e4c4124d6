//! Asks the local models about a set.

use debrief::evaluate::LabelSet;
use debrief::local_model::{Server, Subject};
use debrief::view::local_model::GetServers;
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{Mood, Note};
use crate::local_model::{self, Run};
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
    let run = local_model::run_of(server);
    let progress = move || match run.get() {
        Run::Asking(done, all) => Some(format!("Stop, at {done} of {all}")),
        _ => None,
    };
    let toggle = move |_| match progress() {
        Some(_) => local_model::stop(server),
        None => local_model::start(server, Subject::Labels(set)),
    };
    // A failure of d1 is at the top of every page.
    let failure = move || match run.get() {
        Run::Failed(cause) if server == Server::Chat => Some(view! { <Note mood=Mood::Bad>{cause}</Note> }),
        _ => None,
    };
    view! {
        <div class="row">
            <button class="button" on:click=toggle>
                {move || progress().unwrap_or_else(|| format!("Ask the {}", server.name()))}
            </button>
            <span class="muted small">"Sends this set’s words to "{address}</span>
        </div>
        {failure}
    }
    .into_any()
}
