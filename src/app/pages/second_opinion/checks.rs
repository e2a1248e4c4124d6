//! How right the gate is: precision from labels, and what it misses from shadow panels.

use debrief::id::Id;
use debrief::second_opinion::precision::Bands;
use debrief::view::gate::GateChecks;
use debrief::view::panel::{ExportBriefs, ReadAnswers};
use debrief::view::settings::ChangeSettings;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{behind, prompts};
use crate::client::{self, Failure};
use crate::components::{Contents, ExportButton, Figure, ImportButton, Opens, Section, toast};
use crate::format::{count, counted, percent};
use crate::panel::{self, Subject};
use crate::route::Route;
use crate::settings;

pub fn keep_threshold(threshold: f64) {
    let change = ChangeSettings::Threshold(threshold);
    spawn_local(async { settings::change(change).await.map_err(Failure).unwrap_or_else(client::report) });
}

pub fn precision(GateChecks { accuracy, target, .. }: &GateChecks) -> AnyView {
    let label = view! { <a class="button" href=|| Route::Label.href("gate")>"Label some prompts"</a> };
    let Some(estimate) = &accuracy.estimate else {
        return view! {
            <div class="stack">
                <p>"Say of thirty prompts whether each deserved a panel, and its precision on your own work shows here."</p>
                <div class="row">{label}</div>
            </div>
        }
        .into_any();
    };
    let (value, note) = estimate.precision.map_or(
        ("–".to_owned(), "no labelled prompt is promoted".to_owned()),
        |(value, (low, high))| {
            (
                percent(value),
                format!(
                    "likely {} to {}, from {}",
                    percent(low),
                    percent(high),
                    counted(estimate.promoted.len(), "label")
                ),
            )
        },
    );
    let bands = Bands::NAMES
        .iter()
        .zip(accuracy.labelled)
        .map(|(name, band)| format!("{} of {} {name}", band.hits, count(band.of)));
    let advice = match accuracy.recommended {
        Some(threshold) => view! {
            <span>{format!("From {threshold:.2}, precision is above {} on these labels.", percent(*target))}</span>
            <button class="button" on:click=move |_| keep_threshold(threshold)>{format!("Use {threshold:.2}")}</button>
        }
        .into_any(),
        None => format!("No threshold is yet shown to hold precision above {}.", percent(*target)).into_any(),
    };
    view! {
        <div class="stack">
            <div class="figures">
                <Figure label="Precision" value note behind=behind("Promoted prompts that you labelled", estimate.promoted.clone()) />
                <Figure
                    label="Missed"
                    value=format!("about {}", count(estimate.missed.round() as usize))
                    note=format!("prompts, from {}", counted(estimate.missed_labels.len(), "label"))
                    behind=behind("Missed prompts that you labelled", estimate.missed_labels.clone())
                />
            </div>
            <p class="muted small">"Labelled: "{bands.collect::<Vec<_>>().join(", ")}". Each label is weighted by its band."</p>
            <div class="row">{advice}{label}</div>
        </div>
    }
    .into_any()
}

pub fn shadows(checks: &GateChecks) -> AnyView {
    let rate = checks.mattered;
    let estimate = rate.interval().map(|(low, high)| {
        let prompts = |share: f64| count((share * checks.below as f64).round() as usize);
        let panels = counted(rate.of, "panel");
        let rest = format!(
            " So the gate likely misses {} to {} of the {} below its threshold.",
            prompts(low),
            prompts(high),
            count(checks.below)
        );
        let behind = behind("Shadow panels", checks.shadowed.clone());
        view! { <p>"The split mattered in "{rate.hits}" of "<Opens behind>{panels}</Opens>"."{rest}</p> }
    });
    let ids: Vec<Id> = checks.to_shadow.iter().map(|prompt| prompt.id).collect();
    let actions = view! {
        <ExportButton name="shadow-briefs.jsonl" label="Export these briefs" contents=Contents::from_query(move || ExportBriefs(ids.clone())) holds_text=true />
        <ImportButton label="Import answers" accept=".jsonl,.json,.txt" on_text=|name, jsonl| spawn_local(import(name, jsonl)) />
    };
    let open = |id| {
        let label = move || match panel::answers_to(id).len() {
            0 => "Open its panel".to_owned(),
            answers => format!("Read {}", counted(answers, "answer")),
        };
        view! { <button class="button" on:click=move |_| panel::open(Subject::Shadow(id))>{label}</button> }
            .into_any()
    };
    let list = prompts(&checks.to_shadow, open);
    let note =
        "Random prompts that the gate passed over. Put each to a panel anyway, to learn what it misses.";
    view! { <Section title="Shadow panels" note actions=actions.into_any()>{estimate}{list}</Section> }
        .into_any()
}

async fn import(name: String, jsonl: String) {
    match client::ask(ReadAnswers(jsonl)).await {
        Ok(Ok(answers)) => {
            toast(format!("Imported {}", counted(answers.len(), "answer")));
            answers.into_iter().for_each(|(id, answer)| panel::add_answer(id, answer));
        }
        Ok(Err(cause)) => client::report(Failure(format!("{name}{cause}. Nothing was imported."))),
        Err(failure) => client::report(failure),
    }
}
