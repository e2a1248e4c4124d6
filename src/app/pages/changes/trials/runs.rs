//! Each task's two runs, and the form that records one.

use std::sync::Arc;

use debrief::id::Id;
use debrief::trial::{Arm, Edit, Rating, Run, TrialRun};
use debrief::view::trials::{Assignment, Candidate, ListCandidates, TrialView};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{number, submit, typed, whole};
use crate::client;
use crate::components::{
    Chip, Column, Control, Dialog, Field, Mood, Pager, Section, Table, answered, bound_field, refusal_note,
};
use crate::format;

const PAGE: usize = 100;
/// More of anything than this, in one run, is a slip of the finger.
const MOST: u32 = 10_000;
const COLUMNS: [Column; 5] = [
    Column::new("Task", "grow"),
    Column::new("Stratum", "optional"),
    Column::new("Run first", "number"),
    Column::new("Baseline", "number"),
    Column::new("Treatment", "number"),
];

pub fn runs(trial: Id, shown: Memo<Option<TrialView>>) -> AnyView {
    let is_fixed = move || shown.read().as_ref().is_some_and(|it| it.is_fixed);
    let (editing, is_open, offset) = (RwSignal::new(None::<Run>), RwSignal::new(false), RwSignal::new(0));
    let row = move |Assignment { task, first, runs, is_out_of_order }: &Assignment| {
        let cell = |(arm, run): (Arm, &Option<Run>)| {
            let (label, class) = match run {
                Some(Run { outage: true, .. }) => ("Outage", "button quiet"),
                Some(_) => ("Recorded", "button quiet"),
                None => ("Assign", "button"),
            };
            let run = run.clone().unwrap_or_else(|| Run { task: task.task.clone(), arm, ..Run::default() });
            let name = format!("{label}: {} of {}", arm.name(), task.task);
            let open = move |_| {
                editing.set(Some(run.clone()));
                is_open.set(true);
            };
            view! { <button class=class aria-label=name disabled=!is_fixed() on:click=open>{label}</button> }
                .into_any()
        };
        let order = view! { {is_out_of_order.then(|| view! { <Chip mood=Mood::Warn>"ran second"</Chip>" " })}{first.name()} };
        let named = [
            view! { <p class="clip">{task.task.clone()}</p> }.into_any(),
            task.stratum.clone().into_any(),
            order.into_any(),
        ];
        named.into_iter().chain(Arm::BOTH.into_iter().zip(runs).map(cell)).collect()
    };
    let total = Signal::derive(move || shown.read().as_ref().map_or(0, |it| it.tasks.len()));
    let rows = move || {
        shown.get().iter().flat_map(|it| &it.tasks).skip(offset.get()).take(PAGE).map(row).collect::<Vec<_>>()
    };
    let title = Signal::derive(move || {
        editing.get().map(|run| format!("{}: the {} run", run.task, run.arm.name())).unwrap_or_default()
    });
    let note = "Give both runs the same model, tools and starting files. The order alternates, so that practice favours neither arm.";
    view! {
        <Section title="Runs" note><Table label="Runs" columns=&COLUMNS rows /><Pager offset total size=PAGE /></Section>
        <Dialog title open=is_open>
            {editing.get().map(|run| dialog(trial, run, is_open))}
        </Dialog>
    }
    .into_any()
}

/// The sessions are asked for once, since a fresh list would draw the form afresh.
fn dialog(trial: Id, run: Run, is_open: RwSignal<bool>) -> AnyView {
    let (candidates, asked) = (RwSignal::new(None), client::ask(ListCandidates));
    spawn_local(async move { _ = candidates.try_set(asked.await.ok().map(Arc::new)) });
    answered(candidates.read_only(), move |all: &Vec<Candidate>| {
        form(trial, run.clone(), all.clone(), is_open)
    })
}

fn form(trial: Id, run: Run, candidates: Vec<Candidate>, is_open: RwSignal<bool>) -> AnyView {
    let measures = [
        ("Avoidable rework, minutes", typed(run.rework_minutes)),
        ("Avoidable rework, action units", typed(run.rework_units)),
        ("Interruptions", typed(run.interruptions)),
        ("Elapsed seconds", typed(run.elapsed_seconds)),
    ];
    let inferences = [
        ("Inferences that you could confirm", typed(run.inferences_exposed)),
        ("Those that you denied", typed(run.inferences_denied)),
    ];
    let ratings = Rating::ALL.map(|(rating, name)| (name, typed(Some(run.rated(rating)))));
    let (session, outage, refusal, hint) =
        (typed(run.session), typed(Some(run.outage)), RwSignal::new(None), RwSignal::new(String::new()));

    let option = |it: &Candidate| {
        Some((
            it.run.session?.to_string(),
            format!("{} · {}", it.at.map(format::moment).unwrap_or_default(), it.name),
        ))
    };
    let mut choices: Vec<_> = candidates.iter().filter_map(option).collect();
    if choices.iter().all(|(key, _)| *key != session.get_untracked()) {
        choices.insert(
            0,
            (
                session.get_untracked(),
                if run.session.is_some() { "An older session" } else { "None" }.to_owned(),
            ),
        );
    }
    let choose = move |key: String| {
        if let Some(Candidate { run, attributed, .. }) =
            candidates.iter().find(|it| it.run.session == key.parse().ok())
        {
            let found = [
                run.rework_minutes,
                run.rework_units.map(f64::from),
                run.interruptions.map(f64::from),
                run.elapsed_seconds,
            ];
            measures.iter().zip(found).for_each(|((_, field), value)| {
                field.set(value.map(|it| it.to_string()).unwrap_or_default())
            });
            hint.set(match run.rework_minutes {
                Some(_) => "Prefilled from the transcript and your causes. Check them.".to_owned(),
                None => format!("{} of its {} corrections have a cause. Settle them all on the Label page, or type the rework.", attributed.hits, attributed.of),
            });
        }
        session.set(key);
    };
    let (id, has_session) = (TrialRun::id_of(trial, &run.task, run.arm), run.session.is_some());
    let act = move |edit: fn(Id, Id) -> Edit| move |_| submit(Ok(edit(trial, id)), is_open, refusal, || ());
    let edited = move || {
        let mut given = Vec::new();
        for ((rating, _), (name, count)) in Rating::ALL.into_iter().zip(ratings) {
            given.extend(std::iter::repeat_n(rating, whole(name, count, MOST)?.unwrap_or(0) as usize));
        }
        let run = Run {
            session: session.get().parse().ok(),
            rework_minutes: number(measures[0].0, measures[0].1)?,
            rework_units: whole(measures[1].0, measures[1].1, MOST)?,
            interruptions: whole(measures[2].0, measures[2].1, MOST)?,
            elapsed_seconds: number(measures[3].0, measures[3].1)?,
            inferences_exposed: whole(inferences[0].0, inferences[0].1, MOST)?,
            inferences_denied: whole(inferences[1].0, inferences[1].1, MOST)?,
            ratings: given,
            outage: outage.get() == "true",
            ..run.clone()
        };
        Ok(Edit::Record(TrialRun { trial, run }))
    };
    let save = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        submit(edited(), is_open, refusal, || ());
    };
    let numbers = |fields: &[(&str, RwSignal<String>)]| {
        let fields: Vec<_> =
            fields.iter().map(|&(name, value)| bound_field(name, "", Control::Number, value)).collect();
        view! { <div class="run-fields">{fields}</div> }
    };
    view! {
        <form class="stack" on:submit=save>
            <Field label="Session" help=if has_session { "Another session would need a new grade." } else { "" } control=Control::Select(choices) value=session on_change=choose />
            <p class="muted small" role="status">{hint}" A field left empty is unchecked."</p>
            {numbers(&measures)}
            <fieldset class="ratings"><legend>"How were its questions and other interventions?"</legend>{numbers(&ratings)}</fieldset>
            {numbers(&inferences)}
            {bound_field("An outage spoiled this run", "", Control::Checkbox, outage)}
            {refusal_note(refusal)}
            <div class="row">
                <button class="button primary">"Save the run"</button>
                <button class="button push" type="button" hidden=!has_session on:click=act(Edit::Ungrade)>"Grade again"</button>
                <button class="button danger" type="button" on:click=act(Edit::Unassign)>"Clear"</button>
            </div>
        </form>
    }
    .into_any()
}
