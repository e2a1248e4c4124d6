//! Form fields, each with its label, help and a message when its value is refused.

use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::prelude::*;

/// How a [`Field`] is edited. Its value is always text; a checkbox's is `true` or `false`.
#[derive(Clone, Default)]
pub enum Control {
    #[default]
    Text,
    /// Typed as text, so that the engine and not the browser says what is wrong with it.
    Number,
    Date,
    /// A text area with this many rows.
    Lines(usize),
    Checkbox,
    /// Each option's value and name.
    Select(Vec<(String, String)>),
}

#[component]
pub fn Field(
    #[prop(into)] label: String,
    #[prop(optional, into)] help: String,
    #[prop(optional)] control: Control,
    #[prop(into)] value: Signal<String>,
    /// Called when an edit is finished: on Enter, on leaving the field, or on choosing.
    #[prop(into)]
    on_change: Callback<String>,
    #[prop(optional, into)] error: MaybeProp<String>,
) -> impl IntoView {
    static FIELDS: AtomicUsize = AtomicUsize::new(0);
    let id = format!("field-{}", FIELDS.fetch_add(1, Ordering::Relaxed));
    let (help_id, error_id) = (format!("{id}-help"), format!("{id}-error"));
    // A field that is removed in mid-edit reports its change once its owner has gone.
    let changed = move |event| on_change.try_run(event_target_value(&event)).unwrap_or_default();
    let input = match control {
        Control::Text => view! { <input type="text" prop:value=value on:change=changed /> }.into_any(),
        Control::Number => {
            view! { <input inputmode="decimal" prop:value=value on:change=changed /> }.into_any()
        }
        Control::Date => view! { <input type="date" prop:value=value on:change=changed /> }.into_any(),
        Control::Lines(rows) => {
            view! { <textarea rows=rows spellcheck="false" prop:value=value on:change=changed /> }.into_any()
        }
        Control::Checkbox => {
            let toggled = move |event| on_change.run(event_target_checked(&event).to_string());
            view! { <input type="checkbox" prop:checked=move || value.get() == "true" on:change=toggled /> }
                .into_any()
        }
        Control::Select(choices) => {
            view! { <select on:change=changed>{options(choices, value)}</select> }.into_any()
        }
    };
    let input = input
        .attr("id", id.clone())
        .attr("aria-describedby", format!("{help_id} {error_id}"))
        .attr("aria-invalid", move || error.get().map(|_| "true"));
    view! {
        <div class="field">
            <label for=id>{label}</label>
            {input}
            <p class="field-help" id=help_id hidden=help.is_empty()>{help.clone()}</p>
            <p class="field-error" id=error_id role="alert" hidden=move || error.get().is_none()>
                {move || error.get()}
            </p>
        </div>
    }
}

/// A [`Field`] that only keeps `value` up to date, for a form that is read when it is sent.
pub fn bound_field(label: &str, help: &str, control: Control, value: RwSignal<String>) -> AnyView {
    view! { <Field label help control value on_change=move |typed| value.set(typed) /> }.into_any()
}

/// The options of a `<select>`, from each one's value and name.
pub fn options(choices: Vec<(String, String)>, chosen: Signal<String>) -> AnyView {
    let option = |(value, name): (String, String)| {
        view! { <option value=value.clone() prop:selected=move || *chosen.read() == value>{name}</option> }
    };
    choices.into_iter().map(option).collect_view().into_any()
}

/// Follows every keystroke. The `/` key moves to it.
#[component]
pub fn SearchBox(#[prop(into)] label: String, text: RwSignal<String>) -> impl IntoView {
    let node = NodeRef::<leptos::html::Input>::new();
    super::shortcut("/", "Search", move || {
        node.get().map(|input| input.focus());
    });
    view! { <input node_ref=node class="search" type="search" aria-label=label.clone() placeholder=label bind:value=text /> }
}
