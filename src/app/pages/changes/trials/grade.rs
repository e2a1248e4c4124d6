//! Grading a run, with its arm hidden.

use debrief::id::Id;
use debrief::trial::{Edit, RUBRIC};
use debrief::view::trials::{BlindRun, GetBlindRun};
use leptos::prelude::*;

use super::{submit, whole};
use crate::client::use_answer;
use crate::components::{NoText, Section, markdown_of, refusal_note};

/// It waits to be started: a run that was graded as soon as it was recorded would not be graded blind.
pub fn grading(trial: Id) -> AnyView {
    let (has_started, skipped) = (RwSignal::new(false), RwSignal::new(0));
    let answer = use_answer(move || GetBlindRun { trial, skipped: skipped.get() });
    let run = Memo::new(move |_| answer.get().and_then(|run| (*run).clone()));
    Effect::new(move || {
        if run.read().is_none() {
            has_started.set(false);
        }
    });
    let offer = move || {
        view! {
            <div class="row note">
                "Record every run first. Then the order of grading gives no arm away."
                <button class="button primary push" on:click=move |_| has_started.set(true)>"Start grading"</button>
            </div>
        }
    };
    (move || {
        run.get().map(|run| {
            if has_started.get() { untrack(|| card(trial, run, skipped)) } else { offer().into_any() }
        })
    })
    .into_any()
}

fn card(
    trial: Id,
    BlindRun { id, task, prompt, result, files }: BlindRun,
    skipped: RwSignal<usize>,
) -> AnyView {
    request_animation_frame(|| {
        let first = document().query_selector(".rubric input").ok().flatten();
        first.map(|input| wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(input).focus());
    });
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
                    <div class="row"><button class="button primary">"Save the grade"</button><button class="button quiet" type="button" on:click=move |_| *skipped.write() += 1>"Skip"</button></div>
                </form>
            </div>
        </Section>
    }
    .into_any()
}
