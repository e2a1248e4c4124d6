//! Agreement with teammates who labelled the same turns.

use debrief::analyse::{Dates, Test};
use debrief::evaluate::Edit;
use debrief::evaluate::agreement::Agreement;
use leptos::prelude::*;

use crate::components::{Behind, ImportButton, Opens, Section};
use crate::format::counted;
use crate::labels;
use crate::route::Route;

pub fn teammates(agreements: &[Agreement]) -> AnyView {
    let import = |name, jsonl| labels::change(Edit::Import { name, jsonl, is_teammates: true });
    let actions = view! { <ImportButton label="Import a teammate’s labels" accept=".jsonl,.json,.txt" on_text=import /> };
    let rows: Vec<_> = agreements.iter().cloned().map(teammate).collect();
    view! {
        <Section
            title="Agreement with teammates"
            note="Two people rarely agree on every turn, and no detector can do better. Their labels enter no figure."
            actions=actions.into_any()
        >
            <ul class="list">{rows}</ul>
        </Section>
    }
    .into_any()
}

fn teammate(Agreement { labeller, labels, shared, agreed, kappa, unsettled }: Agreement) -> AnyView {
    let kappa =
        kappa.map_or("Kappa needs more than one kind of label.".to_owned(), |(kappa, (low, high))| {
            format!(
                "Cohen’s kappa is {kappa:.2} ({low:.2} to {high:.2}), where 0 is chance and 1 is perfect."
            )
        });
    let behind =
        Behind::new(format!("Labelled by you and {labeller}"), Test::Turns(shared)).within(Dates::All.into());
    let summary = match agreed.of {
        0 => format!(" gave {}, and none on a turn that you have labelled.", counted(labels, "label")).into_any(),
        of => view! { " agrees with you on "{agreed.hits}" of "<Opens behind>{counted(of, "turn")}</Opens>". "{kappa} }.into_any(),
    };
    let forget = Edit::ForgetTeammate(labeller.clone());
    view! {
        <li class="row">
            <p><b>{labeller}</b>{summary}</p>
            <div class="row push">
                <a class="button" hidden=unsettled == 0 href=|| Route::Label.href("settle")>
                    "Settle "{counted(unsettled, "disagreement")}
                </a>
                <button class="button quiet" on:click=move |_| labels::change(forget.clone())>"Remove"</button>
            </div>
        </li>
    }
    .into_any()
}
