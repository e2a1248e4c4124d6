//! A trial's tasks and thresholds.

use debrief::stats::round_to;
use debrief::trial::{CLEAR_CONTROL, Draft, Edit, Metric};
use debrief::view::trials::TrialView;
use leptos::prelude::*;

use super::{number, show_newest, submit, typed};
use crate::components::{Column, Control, ImportButton, Section, Table, bound_field, refusal_note};

const COLUMNS: [Column; 2] = [Column::new("Metric", "grow"), Column::new("Threshold", "number")];

/// Fractions are typed as percentages.
fn scale(metric: Metric) -> f64 {
    if metric.is_fraction() { 100.0 } else { 1.0 }
}

pub fn form(draft: Draft, is_fixed: bool, is_open: RwSignal<bool>) -> AnyView {
    let (name, tasks, refusal) =
        (RwSignal::new(draft.name.clone()), RwSignal::new(draft.tasks.clone()), RwSignal::new(None));
    let fields = Metric::ALL.map(|metric| {
        let threshold = draft.thresholds.get(&metric).map(|value| round_to(value * scale(metric), 6));
        (metric, typed(threshold), RwSignal::new(!draft.not_applicable.contains(&metric)))
    });
    let (draft, imported) = (StoredValue::new(draft), StoredValue::new(None::<(String, String)>));
    let import = move |file, text: String| {
        tasks.set(text.clone());
        imported.set_value(Some((file, text)));
    };
    let edited = move || {
        let mut edited =
            Draft { tasks: tasks.get(), not_applicable: Default::default(), ..draft.get_value() };
        for (metric, typed, applies) in fields {
            let value = number(metric.name(), typed)?
                .ok_or_else(|| format!("“{}” needs a threshold.", metric.name()))?;
            edited.thresholds.insert(metric, round_to(value / scale(metric), 8));
            edited.not_applicable.extend((!applies.get()).then_some(metric));
        }
        Ok(edited)
    };
    let save = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let edited = edited();
        let is_new = |it: &Draft| it.edits.is_none() || is_fixed && *it != *draft.read_value();
        let then = if edited.as_ref().is_ok_and(is_new) { show_newest } else { || () };
        let file = imported.get_value().filter(|(_, text)| *text == tasks.get()).map(|(file, _)| file);
        submit(edited.map(|it| Edit::Define(Draft { name: name.get(), file, ..it })), is_open, refusal, then);
    };
    let row = |(metric, value, applies): (Metric, RwSignal<String>, RwSignal<bool>)| {
        view! {
            <label><input type="checkbox" bind:checked=applies />{metric.name()}</label>
            <span class="muted small">{metric.bound()}</span>
            <input inputmode="decimal" aria-label=format!("{}: threshold", metric.name()) disabled=move || !applies.get() bind:value=value />
            <span class="muted small">{metric.is_fraction().then_some("%")}</span>
        }
    };
    let help = format!(
        "One to a line: a name, a comma and a stratum, such as known_underspecified, unformed, goal_conflict or \
         result_formed. Tasks that need no help go in {CLEAR_CONTROL}. Of an imported task’s other fields, only a hash is stored."
    );
    view! {
        <form class="stack" on:submit=save>
            {bound_field("Name", "", Control::Text, name)}
            {bound_field("Tasks", &help, Control::Lines(6), tasks)}
            <div class="row"><ImportButton label="Import tasks" accept=".jsonl,.json,.txt,.csv" on_text=import /></div>
            <fieldset>
                <legend>"Thresholds. Untick one that cannot apply to this change."</legend>
                <div class="thresholds">{fields.map(row)}</div>
            </fieldset>
            {refusal_note(refusal)}
            <div class="row"><button class="button primary">"Save the plan"</button></div>
        </form>
    }
    .into_any()
}

/// The verdict shows them once there is one.
pub fn thresholds(shown: &TrialView) -> AnyView {
    let plan = shown.trial.plan.clone();
    let rows = move || {
        let row = |(metric, &value): (&Metric, _)| {
            let applies = !plan.not_applicable.contains(metric);
            let threshold = if applies {
                format!("{} {}", metric.bound(), metric.write(value))
            } else {
                "not applicable".to_owned()
            };
            vec![metric.name().into_any(), threshold.into_any()]
        };
        plan.thresholds.iter().map(row).collect::<Vec<_>>()
    };
    let section = || view! { <Section title="Thresholds" note="All must pass at once."><Table label="Thresholds" columns=&COLUMNS rows /></Section> };
    (!shown.is_fixed).then(section).into_any()
}
