//! Which labelled rows an edit to the phrase rules fixes and breaks.

use debrief::view::Paged;
use debrief::view::evaluate::{CaseRow, RuleEffect as Effect, TryRules};
use leptos::prelude::*;

use super::cases;
use crate::client::use_answer;

/// `edit` is the one being typed, or else the last that was made.
#[component]
pub fn RuleEffect(edit: RwSignal<Option<TryRules>>) -> impl IntoView {
    let is_editing = Memo::new(move |_| edit.read().is_some());
    let panel = move || {
        let effect = use_answer(move || edit.get().unwrap_or_default());
        let content = move || match &*effect.get()? {
            Ok(effect) => (effect.dev_rows + effect.holdout[0] > 0).then(|| summary(effect)),
            Err(cause) => Some(view! { <p class="muted">{cause.clone()}</p> }.into_any()),
        };
        view! { <div class="rule-effect" tabindex="0" role="status">{content}</div> }
    };
    move || is_editing.get().then(panel)
}

fn summary(Effect { dev_rows, fixed, broken, holdout }: &Effect) -> AnyView {
    let list = |title, rows: &Paged<CaseRow>| {
        let cut = (rows.rows.len() < rows.total).then(|| format!(": the first {}", rows.rows.len()));
        (rows.total > 0).then(|| view! { <div><h3>{title}{cut}</h3>{cases::rows(&rows.rows)}</div> })
    };
    let [rows, holdout_fixed, holdout_broken] = *holdout;
    view! {
        <p>
            <b>{format!("This edit fixes {} and breaks {} of {dev_rows} dev labels.", fixed.total, broken.total)}</b>
            {(rows > 0).then(|| format!(" Of {rows} holdout labels, it fixes {holdout_fixed} and breaks {holdout_broken}."))}
        </p>
        <div class="columns">{list("Fixed", fixed)}{list("Broken", broken)}</div>
    }
    .into_any()
}
