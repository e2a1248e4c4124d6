//! The choice of a set, and its state: frozen, seen, or short of words.

use debrief::evaluate::{Edit, LabelSet};
use debrief::view::evaluate::Evaluation;
use leptos::prelude::*;

use crate::components::{Mood, Note, Tabs};
use crate::format::{self, counted};
use crate::labels;
use crate::route::{self, Route};

pub fn sets(evaluation: &Evaluation) -> AnyView {
    let Evaluation { set, unscored, seen_at, .. } = *evaluation;
    let sets: Vec<_> = evaluation.sets.iter().map(|&(set, _)| set).collect();
    let selected = sets.iter().position(|&known| known == set).unwrap_or(0);
    let tabs = evaluation
        .sets
        .iter()
        .map(|&(set, size)| format!("{} ({})", title(set), format::count(size)))
        .collect();
    let (state, action, edit) = match &evaluation.freeze {
        Some((freeze, _)) => {
            let state = view! { "Frozen on "{format::moment(freeze.at)}". SHA-256 "<code>{freeze.sha256.clone()}</code> };
            (state.into_any(), "Unfreeze", Edit::Unfreeze(set))
        }
        None => (
            "Freezing locks this set, and records its SHA-256 and the date.".into_any(),
            "Freeze",
            Edit::Freeze(set),
        ),
    };
    let has_changed = evaluation.freeze.as_ref().is_some_and(|&(_, is_intact)| !is_intact);
    let seen = |at| {
        view! {
            <Note mood=Mood::Warn>
                "Seen: you opened this set’s mistakes on "{format::moment(at)}", so it cannot test what you changed since. "
                <a href=|| Route::Label.href("test")>"Draw a fresh sample"</a>"."
            </Note>
        }
    };
    let lacking = format!(
        "Left out for lack of words: {}. Drop the transcripts again, or import the rows with their text.",
        counted(unscored, "label")
    );
    view! {
        <Tabs label="Set" tabs selected on_select=move |index: usize| route::replace_detail(&sets[index].to_string()) />
        <div class="stack">
            <div class="row">
                <p class="muted small">{state}</p>
                <button class="button push" on:click=move |_| labels::change(edit.clone())>{action}</button>
            </div>
            {has_changed.then(|| view! { <Note mood=Mood::Bad>"This set has changed since it was frozen."</Note> })}
            {seen_at.map(seen)}
            {(unscored > 0).then(|| view! { <Note>{lacking}</Note> })}
        </div>
    }
    .into_any()
}

fn title(set: LabelSet) -> String {
    match (set, set.drawn_at()) {
        (LabelSet::Dev, _) => "Dev".to_owned(),
        (LabelSet::Holdout, _) => "Holdout".to_owned(),
        (_, None) => "Imported test".to_owned(),
        (_, Some(at)) => format!("Test of {}", format::moment(at)),
    }
}
