//! The panel's answers, pasted or fetched. They stand side by side, and nothing judges or merges them.

use debrief::id::Id;
use debrief::second_opinion::brief::PanelAnswer;
use debrief::view::panel::{PlanAnswer, ReadAnswer};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{add_answer, answers_to, change};
use crate::client;
use crate::components::{Mood, Note, markdown_of};
use crate::local_model;

pub fn answers(id: Id, brief: Signal<String>, models: Vec<String>) -> AnyView {
    let (model, text) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let shown = Memo::new(move |_| answers_to(id));
    let paste = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let is_free =
            |name: &String| !name.is_empty() && shown.read().iter().all(|known| known.model != *name);
        let names = [model.get().trim().to_owned()]
            .into_iter()
            .chain((1..).map(|n| format!("{} {n}", or_answer(&model.get()))));
        let name = names.into_iter().find(is_free).unwrap_or_default();
        add_answer(id, PanelAnswer { model: name, text: text.get() });
        [model, text].into_iter().for_each(|field| field.set(String::new()));
    };
    view! {
        <h3>"Answers"</h3>
        <div class="panel-answers">{move || shown.get().into_iter().map(|answer| column(id, answer)).collect_view()}</div>
        <form class="stack" on:submit=paste>
            <textarea rows="3" aria-label="A model’s answer" placeholder="Paste a model’s answer" required bind:value=text />
            <div class="row">
                <input type="text" aria-label="The model’s name" placeholder="The model’s name" bind:value=model />
                <button class="button">"Add the answer"</button>
                <span class="muted small">"Answers are not stored. They go when you close the page."</span>
            </div>
        </form>
        {local(id, brief, models)}
    }
    .into_any()
}

fn or_answer(name: &str) -> &str {
    Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Answer")
}

fn column(id: Id, PanelAnswer { model, text }: PanelAnswer) -> AnyView {
    let name = model.clone();
    let remove = move |_| change(id, |sitting| sitting.answers.retain(|answer| answer.model != name));
    view! {
        <article>
            <header class="row">
                <h4 class="clip">{model}</h4>
                <button class="link push muted small" on:click=remove>"Remove"</button>
            </header>
            {markdown_of(text)}
        </article>
    }
    .into_any()
}

/// One at a time, since they share a machine.
fn local(id: Id, brief: Signal<String>, models: Vec<String>) -> AnyView {
    if models.is_empty() {
        return view! { <p class="muted small">"To fetch answers from models on this machine, list them in Settings, under Local model."</p> }.into_any();
    }
    let (asking, failures) = (RwSignal::new(None), RwSignal::new(Vec::new()));
    let label = format!("Ask {}", crate::format::counted(models.len(), "local model"));
    let ask = move |_| {
        let (models, brief) = (models.clone(), brief.get());
        failures.set(Vec::new());
        spawn_local(async move {
            for line in models {
                let model = line.split(' ').next().unwrap_or_default().to_owned();
                if asking.try_set(Some(format!("Asking {model}…"))).is_some() {
                    return;
                }
                match fetch(line, brief.clone()).await {
                    Ok(text) => add_answer(id, PanelAnswer { model, text }),
                    Err(cause) => _ = failures.try_update(|all| all.push(format!("{model}: {cause}"))),
                }
            }
            asking.try_set(None);
        });
    };
    view! {
        <div class="row">
            <button class="button" disabled=move || asking.read().is_some() on:click=ask>{label}</button>
            <span class="muted small" role="status">{move || asking.get()}</span>
        </div>
        {move || failures.get().into_iter().map(|cause: String| view! { <Note mood=Mood::Bad>{cause}</Note> }).collect_view()}
    }
    .into_any()
}

async fn fetch(model: String, brief: String) -> Result<String, String> {
    let request = client::ask(PlanAnswer { model, brief }).await.map_err(|failure| failure.0)??;
    client::ask(ReadAnswer(local_model::post(&request).await?)).await.map_err(|failure| failure.0)?
}
