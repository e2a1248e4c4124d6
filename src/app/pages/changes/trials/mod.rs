//! Frozen trials. The address is `changes/trials`, or `changes/trials/ID`.

mod grade;
mod plan;
mod runs;
mod verdict;

use debrief::evaluate;
use debrief::trial::{Draft, Edit};
use debrief::view::trials::{GetTrial, TrialView, Trials};
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{ConfirmButton, Dialog, Empty, ImportButton, Loading, PageHeader, options};
use crate::format::{self, counted};
use crate::labels;
use crate::route::{self, Route};

pub const KEY: &str = "trials";

pub fn page(tabs: AnyView) -> AnyView {
    let trials = use_answer(|| GetTrial(route::detail().rsplit('/').next().and_then(|id| id.parse().ok())));
    let shown = Memo::new(move |_| trials.get().and_then(|trials| trials.shown.clone()));
    let (draft, is_editing) = (RwSignal::new(None::<Draft>), RwSignal::new(false));
    let edit = Callback::new(move |wanted| {
        draft.set(Some(wanted));
        is_editing.set(true);
    });
    let import = |name, jsonl| {
        labels::edit(evaluate::Edit::Trial(Edit::Import { name, jsonl }), |outcome| match outcome {
            Ok(()) => show_newest(),
            Err(cause) => crate::client::report(crate::client::Failure(cause)),
        })
    };
    let actions = view! {
        {move || trials.get().filter(|trials| trials.all.len() > 1).map(|trials| picker(&trials))}
        <ImportButton label="Import results" accept=".jsonl,.json,.txt" on_text=import />
        <button class="button" on:click=move |_| trials.get().into_iter().for_each(|it| edit.run(it.blank.clone()))>"New trial"</button>
    };
    let (has_answer, id) = (
        Memo::new(move |_| trials.get().is_some()),
        Memo::new(move |_| shown.read().as_ref().map(|it| it.trial.id)),
    );
    let body = move || match id.get() {
        Some(_) => untrack(|| trial(shown, edit)),
        None if has_answer.get() => nothing_yet(),
        None => Loading().into_any(),
    };
    let is_fixed = move || shown.read().as_ref().is_some_and(|it| it.is_fixed);
    view! {
        <PageHeader title="Changes" actions=actions.into_any() lede=(move || shown.read().as_ref().map(lede)).into_any()>
            {move || has_answer.get().then(|| answer(shown.read().as_ref()))}
        </PageHeader>
        {tabs}
        {body}
        <Dialog title="The plan" open=is_editing class="wide">{draft.get().map(|draft| plan::form(draft, is_fixed(), is_editing))}</Dialog>
    }
    .into_any()
}

fn show_newest() {
    route::go(&untrack(|| Route::Changes.href(KEY)));
}

fn change(edit: Edit) {
    labels::change(evaluate::Edit::Trial(edit));
}

/// Closes the dialog, or else shows why not.
fn submit(
    edit: Result<Edit, String>,
    is_open: RwSignal<bool>,
    refusal: RwSignal<Option<String>>,
    then: fn(),
) {
    let finish = move |outcome: Result<(), String>| match outcome {
        Ok(()) => {
            is_open.try_set(false);
            then();
        }
        Err(cause) => _ = refusal.try_set(Some(cause)),
    };
    match edit {
        Ok(edit) => labels::edit(evaluate::Edit::Trial(edit), finish),
        Err(cause) => finish(Err(cause)),
    }
}

/// An empty field was not measured.
fn number(name: &str, typed: RwSignal<String>) -> Result<Option<f64>, String> {
    let typed = Some(typed.get()).filter(|typed| !typed.trim().is_empty());
    typed
        .map(|typed| format::read_number(&typed).ok_or_else(|| format!("“{name}” cannot be “{typed}”.")))
        .transpose()
}

fn whole(name: &str, typed: RwSignal<String>, most: u32) -> Result<Option<u32>, String> {
    match number(name, typed)? {
        Some(count) if count.fract() != 0.0 || !(0.0..=most.into()).contains(&count) => {
            Err(format!("“{name}” takes a whole number from 0 to {most}."))
        }
        count => Ok(count.map(|count| count as u32)),
    }
}

fn typed(value: Option<impl ToString>) -> RwSignal<String> {
    RwSignal::new(value.map(|value| value.to_string()).unwrap_or_default())
}

fn answer(shown: Option<&TrialView>) -> String {
    match shown {
        None => "For proof, run the same tasks with and without the change.".to_owned(),
        Some(TrialView { verdict: Some((sentence, _)), .. }) => sentence.clone(),
        Some(TrialView { is_fixed: false, .. }) => "Check the plan, and freeze it before any run.".to_owned(),
        Some(TrialView { ungraded: 0, .. }) => {
            "Run each task in both arms, and assign the sessions.".to_owned()
        }
        Some(TrialView { ungraded, .. }) => {
            format!("{} to grade. The verdict waits, so that grading stays blind.", counted(*ungraded, "run"))
        }
    }
}

fn lede(TrialView { trial, is_fixed, .. }: &TrialView) -> AnyView {
    let facts = format!(", version {}, with {}. ", trial.edition, counted(trial.plan.tasks.len(), "task"));
    let frozen = match trial.plan.sha256.clone() {
        Some(digest) => view! { "Frozen on "{format::moment(trial.at)}" as SHA-256 "<code title=digest.clone()>{digest[..12.min(digest.len())].to_owned()}"…"</code> }.into_any(),
        None if *is_fixed => "It came with no frozen plan.".into_any(),
        None => "Not frozen yet.".into_any(),
    };
    view! { <b>{trial.name.clone()}</b>{facts}{frozen} }.into_any()
}

fn picker(trials: &Trials) -> AnyView {
    let choices = trials.all.iter().map(|(id, title)| (id.to_string(), title.clone())).collect();
    let chosen = Signal::stored(trials.shown.as_ref().map(|it| it.trial.id.to_string()).unwrap_or_default());
    let pick = |event| route::go(&Route::Changes.href(&format!("{KEY}/{}", event_target_value(&event))));
    view! { <select aria-label="Trial" on:change=pick>{options(choices, chosen)}</select> }.into_any()
}

fn nothing_yet() -> AnyView {
    view! {
        <Empty title="No trial yet">
            <p>
                "Before and after can only suggest. A trial fixes its tasks and thresholds first, runs every task twice, "
                "and has the results graded blind. It takes work, so keep it for a change that a whole team would adopt."
            </p>
        </Empty>
    }
    .into_any()
}

/// The grading and the runs outlast a change from another tab, so that what is being typed is not lost.
fn trial(shown: Memo<Option<TrialView>>, edit: Callback<Draft>) -> AnyView {
    let id = shown.get().map(|it| it.trial.id).unwrap_or_default();
    let part = move |draw: fn(&TrialView) -> AnyView| move || shown.get().map(|view| untrack(|| draw(&view)));
    let is_fixed = move || shown.read().as_ref().is_some_and(|it| it.is_fixed);
    view! {
        {grade::grading(id)}
        {part(verdict::verdict)}
        {part(plan::thresholds)}
        {runs::runs(id, shown)}
        <div class="row trial-actions">
            <span hidden=is_fixed>
                <ConfirmButton label="Freeze the plan" on_confirm=move || change(Edit::Freeze(id))>
                    "The tasks and thresholds get a SHA-256. A later edit makes a new version, with no results."
                </ConfirmButton>
            </span>
            <button class="button" on:click=move |_| shown.get().into_iter().for_each(|it| edit.run(it.draft))>"Edit the plan"</button>
            <span class="push">
                <ConfirmButton label="Delete the trial" on_confirm=move || change(Edit::Remove(id))>"Its plan, runs and grades go. Other versions stay."</ConfirmButton>
            </span>
        </div>
    }
    .into_any()
}
