//! Scores a prompt as it is typed, so that the advice comes before the question is asked.

use debrief::view::panel::{DraftScore, ScoreDraft};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::components::{Chip, Mood, Note};
use crate::panel::{self, Subject};
use crate::{client, local_model};

/// A local model is asked only once the typing has paused.
const PAUSE_MS: u32 = 600;

#[component]
pub fn Draft() -> impl IntoView {
    let (text, score) = (RwSignal::new(String::new()), RwSignal::new(None));
    Effect::new(move || {
        let typed = text.get();
        let is_current = move |typed: &String| text.try_get_untracked().as_ref() == Some(typed);
        spawn_local(async move {
            let ask = |reply| client::ask(ScoreDraft { text: typed.clone(), reply });
            let mut found = ask(None).await.ok();
            if let Some(DraftScore::Ask(request)) = &found {
                TimeoutFuture::new(PAUSE_MS).await;
                if !is_current(&typed) {
                    return;
                }
                found = match local_model::post(request).await {
                    Ok(reply) => ask(Some(reply)).await.ok(),
                    Err(cause) => Some(DraftScore::Failed(cause)),
                };
            }
            if is_current(&typed) {
                score.set(found.filter(|_| !typed.trim().is_empty()));
            }
        });
    });
    let is_promoted =
        move || matches!(score.get(), Some(DraftScore::Scored(score, threshold)) if score.reaches(threshold));
    let reading = move || match score.get() {
        Some(DraftScore::Scored(score, threshold)) => {
            let (mood, advice) = if score.reaches(threshold) {
                (Mood::Warn, "Worth a panel")
            } else {
                (Mood::Plain, "One model will do")
            };
            let why = match score.1 {
                Some(_) => format!("It scores {:.2}, and the threshold is {threshold:.2}.", score.value()),
                None => "It is short, with no question, alternative or request for a review.".to_owned(),
            };
            view! { <Chip mood>{advice}</Chip><span class="muted small">{why}</span> }.into_any()
        }
        Some(DraftScore::Failed(cause)) => view! { <Note mood=Mood::Bad>{cause}</Note> }.into_any(),
        _ => {
            view! { <span class="muted small">"It is scored as you type, on this machine."</span> }.into_any()
        }
    };
    view! {
        <div class="stack draft">
            <textarea rows="3" aria-label="A draft prompt" placeholder="Try a prompt before you send it" bind:value=text />
            <div class="row">
                <div class="row" role="status">{reading}</div>
                <button
                    class="button push"
                    class:primary=is_promoted
                    disabled=move || text.read().trim().is_empty()
                    on:click=move |_| panel::open(Subject::Draft(text.get()))
                >
                    "Take this to a panel"
                </button>
            </div>
        </div>
    }
}
