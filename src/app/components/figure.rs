//! Numbers that open the turns behind them.

use leptos::prelude::*;

use super::{Behind, recorded};
use crate::charts::Tone;

/// A headline number. Put several in `<div class="figures">`.
#[component]
pub fn Figure(
    #[prop(into)] label: String,
    /// `None` reads "not recorded".
    #[prop(into)]
    value: Option<String>,
    /// The denominator, or what the value is of.
    #[prop(optional, into)]
    note: String,
    #[prop(optional)] tone: Option<Tone>,
    #[prop(optional)] behind: Option<Behind>,
    /// In place of `behind`, for a number that counts something other than turns.
    #[prop(optional, into)]
    on_click: Option<Callback<()>>,
) -> impl IntoView {
    let on_click = on_click.or_else(|| behind.map(|behind| Callback::new(move |()| behind.open())));
    let on_click = on_click.filter(|_| value.is_some());
    let content = view! {
        <span class="figure-label">{tone.map(Tone::swatch)}{label}</span>
        <span class="figure-value">{recorded(value)}</span>
        <span class="figure-note">{note}</span>
    };
    match on_click {
        Some(click) => {
            view! { <button class="figure" on:click=move |_| click.run(())>{content}</button> }.into_any()
        }
        None => view! { <div class="figure">{content}</div> }.into_any(),
    }
}

/// A number within a sentence or a table cell.
#[component]
pub fn Opens(behind: Behind, children: Children) -> impl IntoView {
    view! { <button class="opens" title="Show these turns" on:click=move |_| behind.open()>{children()}</button> }
}
