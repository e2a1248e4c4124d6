//! What stands in for content that is missing, late or unknown, and small marks of status.

use std::sync::Arc;

use debrief::classify::Theme;
use debrief::corpus::Mark;
use leptos::prelude::*;

use crate::charts::Tone;
use crate::format;

/// Draws a query's answer whenever it changes, and says so until the first one comes.
pub fn answered<A: Send + Sync + 'static, V: IntoView + 'static>(
    answer: ReadSignal<Option<Arc<A>>>,
    draw: impl Fn(&A) -> V + Send + Sync + 'static,
) -> AnyView {
    (move || answer.get().map_or_else(|| Loading().into_any(), |answer| untrack(|| draw(&answer).into_any())))
        .into_any()
}

#[component]
pub fn Loading() -> impl IntoView {
    view! { <p class="loading" role="status">"Working it out…"</p> }
}

/// The children say why there is nothing, and offer a way on.
#[component]
pub fn Empty(#[prop(into)] title: String, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    view! {
        <div class="empty">
            <strong>{title}</strong>
            {children.map(|children| children())}
        </div>
    }
}

/// A value that is unknown, which is not the same as zero.
#[component]
pub fn NotRecorded(
    #[prop(into, default = "These transcripts do not record it.".into())] why: String,
) -> impl IntoView {
    view! { <span class="unknown" title=why>"not recorded"</span> }
}

/// Stands where the words of a stored turn would be.
#[component]
pub fn NoText() -> impl IntoView {
    view! { <p class="unknown">"Only the numbers are stored. The text comes back with the next drop."</p> }
}

/// The text, or else "not recorded".
pub fn recorded(text: Option<String>) -> AnyView {
    text.map_or_else(|| view! { <NotRecorded /> }.into_any(), IntoAny::into_any)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mood {
    #[default]
    Plain,
    Good,
    Warn,
    Bad,
}

impl Mood {
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Good => "good",
            Self::Warn => "warn",
            Self::Bad => "bad",
        }
    }
}

#[component]
pub fn Chip(#[prop(optional)] mood: Mood, children: Children) -> impl IntoView {
    view! { <span class=format!("chip {}", mood.class())>{children()}</span> }
}

/// How a turn ended, with its colour and shape.
#[component]
pub fn MarkChip(mark: Mark, #[prop(optional_no_strip)] theme: Option<Theme>) -> impl IntoView {
    let tone = Tone::from(mark);
    let name = match mark {
        Mark::Reject => "Rejected",
        Mark::Interrupt => "Interrupted",
        _ => tone.name(),
    };
    let theme = theme.filter(|&theme| theme != Theme::Other);
    let text = theme.map_or(name.to_owned(), |theme| format!("{name}: {}", format::theme(theme)));
    view! { <span class=format!("chip {}", tone.class())>{tone.swatch()}{text}</span> }
}

/// A remark set apart from the text. A bad one is an error, and is announced.
#[component]
pub fn Note(#[prop(optional)] mood: Mood, children: Children) -> impl IntoView {
    let role = (mood == Mood::Bad).then_some("alert");
    view! { <div class=format!("note {}", mood.class()) role=role>{children()}</div> }
}

/// Why a form was not taken, for as long as there is a reason.
pub fn refusal_note(refusal: RwSignal<Option<String>>) -> AnyView {
    (move || refusal.get().map(|cause| view! { <Note mood=Mood::Bad>{cause}</Note> })).into_any()
}
