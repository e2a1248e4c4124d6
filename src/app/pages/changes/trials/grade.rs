//! Grading a run, with its arm hidden.

use debrief::id::Id;
use debrief::trial::{Edit, RUBRIC};
use debrief::view::trials::BlindRun;
use leptos::prelude::*;

use super::{submit, whole};
use crate::components::{NoText, Section, markdown_of, refusal_note};

pub fn card(trial: Id, BlindRun { id, task, prompt, result, files }: BlindRun) -> AnyView {
    let (points, refusal) = (RUBRIC.map(|_| RwSignal::new(String::new())), RwSignal::new(None));
    let graded = move || {
        let mut given = [0; 5];
        for ((given, typed), (part, most)) in given.iter_mut().zip(points).zip(RUBRIC) {
            *given =
                whole(part, typed, most.into())?.ok_or_else(|| format!("Give points for “{part}”."))? as u8;
        }
        Ok(Edit::Grade { trial, run: id, points: given })
    };
    let save = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        submit(graded(), RwSignal::new(true), refusal, || ());
    };
    let part = |(typed, (part, most)): (RwSignal<String>, (&'static str, u8))| {
        view! { <label><span>{part}</span><input inputmode="numeric" bind:value=typed /><span class="muted small">"of "{most}</span></label> }
    };
    let changed =
        (!files.is_empty()).then(|| view! { <p class="muted small">"Changed: "{files.join(", ")}</p> });
    view! {
        <Section title=format!("Grade: {task}") note="The arm is hidden, and the order is shuffled.">
            <div class="columns grading">
                <div class="stack graded-work" tabindex="0" role="group" aria-label="The work to grade">
                    {if prompt.is_empty() { NoText().into_any() } else { view! { <p class="label-message verbatim">{prompt}</p> }.into_any() }}
                    {markdown_of(result)}
                    {changed}
                </div>
                <form class="stack rubric" on:submit=save>
                    {points.into_iter().zip(RUBRIC).map(part).collect_view()}
                    {refusal_note(refusal)}
                    <div class="row"><button class="button primary">"Save the grade"</button></div>
                </form>
            </div>
        </Section>
    }
    .into_any()
}
