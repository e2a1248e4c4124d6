//! The test queue, and the drawing of its sample.

use debrief::evaluate::Edit;
use debrief::evaluate::corrected::FEWEST_LABELS;
use debrief::evaluate::queue::Queue;
use debrief::view::labels::SampleProgress;
use leptos::prelude::*;

use super::{Desk, card};
use crate::components::{Empty, Mood, Note};
use crate::labels;

pub fn test_sample(desk: Desk) -> AnyView {
    let sample = Memo::new(move |_| desk.progress.get().map(|progress| progress.sample.clone()));
    let drawn = move || sample.get().map(|sample| sample.map(|sample| sample.set));
    let body = move |set: Option<_>| match set {
        Some(_) => {
            view! { {move || sample.get().flatten().map(status)} {card::cards(Queue::Test, desk)} }.into_any()
        }
        None => {
            let size = desk.progress.get_untracked().map(|progress| progress.sample_size);
            view! {
                <Empty title="Test the detector on a random sample">
                    <p>
                        "Up to "{size}" turns are drawn from everything that is loaded, one to a session where there "
                        "are enough. They never train anything. From "{FEWEST_LABELS}" labels on, the overview "
                        "corrects your pushback rate for the detector’s errors."
                    </p>
                    {draw("Draw the sample")}
                </Empty>
            }
            .into_any()
        }
    };
    view! { <For each=drawn key=|&set| set children=body /> }.into_any()
}

fn status(SampleProgress { seed, labelled, is_seen, .. }: SampleProgress) -> AnyView {
    let spent = "You have seen this sample’s mistakes, so it cannot test any change that you make now. Draw a fresh one.";
    view! {
        {is_seen.then(|| view! { <Note mood=Mood::Warn>{spent}</Note> })}
        <div class="row label-sample">
            <progress aria-label="Labelled" max=labelled.of value=labelled.hits />
            <span class="muted small">{format!("{} of {} labelled, drawn with seed {seed}", labelled.hits, labelled.of)}</span>
            <div class="push">{(is_seen || labelled.hits >= labelled.of.min(FEWEST_LABELS)).then(|| draw("Draw a fresh sample"))}</div>
        </div>
    }
    .into_any()
}

fn draw(label: &'static str) -> AnyView {
    let today = js_sys::Date::new_0();
    let seed = RwSignal::new(
        (today.get_full_year() * 10_000 + (today.get_month() + 1) * 100 + today.get_date()).to_string(),
    );
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        labels::change(Edit::Draw { seed: seed.get().parse().unwrap_or_default() });
    };
    view! {
        <form class="row" on:submit=submit>
            <label class="muted small">
                "Seed "<input size="9" required pattern="[0-9]{1,9}" title="Up to nine digits" bind:value=seed />
            </label>
            <button class="button primary">{label}</button>
        </form>
    }
    .into_any()
}
