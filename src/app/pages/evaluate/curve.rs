//! Precision against recall for corrections, with a threshold to move.

use debrief::evaluate::comparison::{Behind, Threshold};
use debrief::view::evaluate::Evaluation;
use leptos::prelude::*;

use super::Opener;
use crate::charts::{LineChart, Point, Tone, Unit};
use crate::components::Section;

pub fn curve(evaluation: &Evaluation, percent: RwSignal<u8>, opener: Opener) -> AnyView {
    let (set, curve) = (evaluation.set, StoredValue::new(evaluation.curve.clone()));
    let chosen = move || curve.read_value().get(usize::from(percent.get())).copied();
    let chart = move || {
        let mut steps = curve.get_value();
        steps.retain(|step| step.precision.of > 0);
        steps.dedup_by_key(|step| step.precision);
        let points = steps.iter().rev().map(point).collect();
        let marker = chosen().filter(|step| step.precision.of > 0);
        let markers =
            Vec::from_iter(marker.and_then(|it| Some((it.recall.value()?, format!("{}%", it.percent)))));
        view! { <LineChart label="Precision against recall" unit=Unit::Share("flagged turns that are corrections") points tone=Tone::Correction markers /> }
    };
    let reading = move |Threshold { percent, precision, recall }| {
        let link = |title, behind, count: usize| opener.link(set, title, behind, count.to_string());
        view! {
            "At "{percent}"% it flags "{link("Flagged as corrections", Behind::Flagged(percent), precision.of)}", and "
            {precision.hits}" of those are corrections (precision "{precision.percent()}"). It misses "
            {link("Corrections that are missed", Behind::Missed(percent), recall.of - recall.hits)}" of your "{recall.of}
            " (recall "{recall.percent()}")."
        }
    };
    let body = view! {
        {chart}
        <p class="muted small curve-axis">"Recall: the share of your corrections that are flagged"</p>
        <label class="row threshold">
            "Threshold"
            <input
                type="range"
                min="0"
                max="100"
                prop:value=move || percent.get()
                on:input=move |event| percent.set(event_target_value(&event).parse().unwrap_or(50))
            />
        </label>
        <p class="threshold-reading">{move || chosen().map(reading)}</p>
    };
    let body = if evaluation.curve.is_empty() {
        "This set holds no correction.".into_any()
    } else {
        body.into_any()
    };
    view! {
        <Section title="Finding corrections" note="What if the model flagged every turn above some chance? This changes no figure.">
            {body}
        </Section>
    }
    .into_any()
}

fn point(&Threshold { percent, precision, recall }: &Threshold) -> Point {
    Point {
        x: recall.value().unwrap_or_default(),
        y: precision.value(),
        interval: precision.interval(),
        tick: recall.percent(),
        tip: format!(
            "Threshold {percent}%\nPrecision {} ({} of {})\nRecall {} ({} of {})",
            precision.percent(),
            precision.hits,
            precision.of,
            recall.percent(),
            recall.hits,
            recall.of
        ),
        behind: None,
    }
}
