//! How to label, one key away.

use debrief::classify::Reaction;
use debrief::evaluate::Choice;
use leptos::prelude::*;

use super::choices::{self, CHOICES, reaction_chip};
use crate::components::{Dialog, shortcut};

const HARD_CASES: [(&str, Reaction, &str); 9] = [
    ("“make the heading smaller”", Reaction::Correction, "It overrules what was just delivered."),
    ("“add a search box as well”", Reaction::Neutral, "It builds on the work, with no complaint."),
    ("A stack trace from the new code", Reaction::Correction, "It shows that the change fails."),
    ("A log that the agent asked to see", Reaction::Neutral, "Unless it shows that a fix failed."),
    ("A bug elsewhere, or a reviewer’s notes", Reaction::Neutral, "That is new work."),
    ("“did the deploy finish?”", Reaction::More, "It only asks."),
    ("“did you even run it?”", Reaction::Correction, "The question is a reproach."),
    ("“no thanks”, to an offer", Reaction::Neutral, "It answers the agent’s question."),
    ("A bare “go on” or “retry”", Reaction::Neutral, "It finds no fault."),
];

#[component]
pub fn Guide() -> impl IntoView {
    let open = RwSignal::new(false);
    shortcut("g", "Show the guide", move || open.set(true));
    let close = move |event: leptos::ev::KeyboardEvent| {
        if event.key() == "g" && open.get() {
            event.stop_propagation();
            open.set(false);
        }
    };
    let meanings = |choices: &'static [(&str, Choice, &str)]| {
        let meaning = |&(key, choice, meaning): &(&'static str, Choice, &'static str)| {
            view! { <dt><kbd>{key}</kbd>" "{choices::name(choice)}</dt><dd class="muted">{meaning}</dd> }
        };
        view! { <dl class="keys">{choices.iter().map(meaning).collect_view()}</dl> }
    };
    let hard_case = |(case, reaction, why)| {
        view! { <dt>{case}</dt><dd>{reaction_chip(reaction)}" "<span class="muted">{why}</span></dd> }
    };
    view! {
        <button class="button quiet" on:click=move |_| open.set(true)><kbd aria-hidden="true">"g"</kbd>"Guide"</button>
        <div on:keydown=close>
            <Dialog title="How did you take that answer?" open class="drawer">
                <p>
                    "Label your message as a response to the reply above it. If it does more than one thing, take "
                    "the first label here that fits."
                </p>
                {meanings(&CHOICES[..3])}
                <h3>"Or say what a correction was about"</h3>
                {meanings(&CHOICES[3..])}
                <h3>"Close calls"</h3>
                <dl class="keys">{HARD_CASES.map(hard_case)}</dl>
            </Dialog>
        </div>
    }
}
