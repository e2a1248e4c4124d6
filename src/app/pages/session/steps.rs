//! What happened within a turn: prose, tool calls, steers, workers and stops.

use debrief::classify::{Reaction, Verdict};
use debrief::corpus::Mark;
use debrief::event::{Agent, Form};
use debrief::text;
use debrief::view::session::Step;
use leptos::prelude::*;

use super::calls::calls;
use crate::components::{Chip, Fold, MarkChip, Markdown, Mood};
use crate::pages::workers::brief_and_report;

/// The person's text is folded past this many characters or lines. The rest is mostly something pasted.
const TYPED_CHARS: usize = 1_200;
const TYPED_LINES: usize = 14;

pub fn step(step: Step, agent: Agent) -> AnyView {
    match step {
        Step::Prose { nodes, is_final } => {
            view! { <div class=if is_final { "reply" } else { "reply passing" }><Markdown nodes /></div> }
                .into_any()
        }
        Step::Calls(run) => calls(run, agent),
        Step::Asked { excerpt, nodes, declined } => {
            let summary = summary("Put to you", excerpt, declined.then_some("declined"));
            view! { <Fold summary><div class="reply unfolded"><Markdown nodes=nodes.clone() /></div></Fold> }
                .into_any()
        }
        Step::Said { form, text, verdict } => said(form, text, verdict),
        Step::Worker { key, description, partial } => {
            let summary = summary("Worker", description, partial.then_some("unfinished"));
            view! { <Fold summary><div class="unfolded">{brief_and_report(key)}</div></Fold> }.into_any()
        }
        Step::Machine { reason, excerpt } => {
            let summary = reason.describe().into_any();
            view! { <Fold summary><p class="unfolded muted verbatim">{excerpt.clone()}</p></Fold> }.into_any()
        }
        Step::Interrupt => aside("You interrupted"),
        Step::Compaction => aside("The conversation was compacted"),
        Step::ApiError => aside("The model's service gave an error"),
    }
}

/// A fold's one line: what it is, a taste of it, and what went wrong.
pub fn summary(name: impl Into<String>, taste: String, fault: Option<&'static str>) -> AnyView {
    view! {
        <span class="step-name">{name.into()}</span>
        <span class="clip">{taste}</span>
        {fault.map(|fault| view! { <Chip mood=Mood::Bad>{fault}</Chip> })}
    }
    .into_any()
}

fn said(form: Form, text: String, verdict: Option<Verdict>) -> AnyView {
    let (how, text) = match form {
        Form::Command(name) => ("You ran a command", format!("{name} {text}")),
        Form::Shell => ("You ran in the shell", text),
        Form::Steer => ("You, while it worked", text),
        Form::Feedback => ("Your reason for rejecting", text),
        Form::Answer => ("Your answer", text),
        Form::Prompt => ("You", text),
    };
    let correction = verdict.filter(|verdict| verdict.reaction == Reaction::Correction);
    view! {
        <div class="prompt steer">
            <p class="row muted small">
                {how}
                {correction.map(|verdict| view! { <MarkChip mark=Mark::Correction theme=verdict.theme /> })}
            </p>
            {typed(text)}
        </div>
    }
    .into_any()
}

/// The person's own text, exactly as it was typed.
pub fn typed(text: String) -> AnyView {
    let start = text::head(&text, TYPED_CHARS);
    let cut = start.match_indices('\n').nth(TYPED_LINES).map_or(start.len(), |(at, _)| at);
    let is_long = text.len() > cut + 200;
    let whole = RwSignal::new(!is_long);
    let toggle = is_long.then(|| {
        view! {
            <button class="link muted small" on:click=move |_| whole.set(!whole.get())>
                {move || if whole.get() { "Show less" } else { "Show all" }}
            </button>
        }
    });
    let shown = move || if whole.get() { text.clone() } else { format!("{}…", &text[..cut]) };
    view! { <p class="verbatim">{shown}</p> {toggle} }.into_any()
}

fn aside(text: &'static str) -> AnyView {
    view! { <p class="aside">{text}</p> }.into_any()
}
