//! A trial's verdict: every threshold, overall and by stratum, and every task behind it.

use debrief::trial::{Edit, Measured, Metric, Status, TaskResult, Trial};
use debrief::view::trials::{ExportTrial, TrialFile, TrialView};
use leptos::prelude::*;

use super::{number, submit, typed};
use crate::components::{
    Chip, Column, Contents, Control, ExportButton, Fold, Mood, Section, Table, bound_field, refusal_note,
};
use crate::format::counted;

const METRICS: [Column; 5] = [
    Column::new("Metric", "grow"),
    Column::new("Value", "number"),
    Column::new("95% interval", "number optional"),
    Column::new("Threshold", "number"),
    Column::new("Status", "number"),
];
const TASKS: [Column; 8] = {
    let [task, stratum, score, minutes, units, interruptions, seconds, ratings] = TaskResult::HEADINGS;
    [
        Column::new(task, ""),
        Column::new(stratum, "optional"),
        Column::new(score, "number"),
        Column::new(minutes, "number"),
        Column::new(units, "number optional"),
        Column::new(interruptions, "number"),
        Column::new(seconds, "number optional"),
        Column::new(ratings, "optional"),
    ]
};

pub fn verdict(TrialView { trial, verdict, .. }: &TrialView) -> AnyView {
    let Some((_, verdict)) = verdict.clone() else { return ().into_any() };
    let id = trial.id;
    let export = |name, label, file| view! { <ExportButton name label contents=Contents::from_query(move || ExportTrial(id, file)) /> };
    let actions = [
        export("trial-report.md", "Report", TrialFile::Markdown),
        export("trial-verdict.json", "JSON", TrialFile::Json),
        export("trial-results.jsonl", "Results", TrialFile::Results),
    ];
    let lists = verdict.lists().map(|(title, items)| {
        let none = items.is_empty().then(|| view! { <li class="muted">"None"</li> });
        view! { <div><h3>{title}</h3><ul class="list">{none}{items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view()}</ul></div> }
    });
    let strata = verdict.strata.into_iter().map(|it| {
        let summary = format!("{}, {}", it.stratum, counted(it.tasks, "task")).into_any();
        view! { <Fold summary>{metrics(&it.stratum, it.metrics.clone())}</Fold> }
    });
    let tasks = verdict.tasks;
    let rows =
        move || tasks.iter().map(|task| task.cells().map(IntoAny::into_any).into()).collect::<Vec<_>>();
    let privacy = privacy(trial);
    view! {
        <Section title="Thresholds" note="All must pass at once. An interval informs, and never replaces a threshold." actions=actions.into_any()>
            {metrics("All tasks", verdict.metrics)}
            {privacy}
        </Section>
        <Section title="By stratum">{strata.collect_view()}</Section>
        <Section title="Every task" note="The baseline, and then the treatment. A missing treatment run scores 0 and saves no rework.">
            <Table label="Every task" columns=&TASKS rows />
            <div class="trial-lists">{lists}</div>
        </Section>
    }
    .into_any()
}

fn metrics(label: &str, metrics: Vec<Measured>) -> AnyView {
    let row = |it: &Measured| {
        let (status, mood) = (
            it.status.name(),
            match it.status {
                Status::Pass => Mood::Good,
                Status::Fail => Mood::Bad,
                Status::Unchecked => Mood::Warn,
                Status::NotApplicable => Mood::Plain,
            },
        );
        let name =
            view! { {it.name.name()}" "<span class="muted small basis">{it.basis.clone()}</span> }.into_any();
        let cells = it.cells().map(IntoAny::into_any);
        [name].into_iter().chain(cells).chain([view! { <Chip mood>{status}</Chip> }.into_any()]).collect()
    };
    let rows = move || metrics.iter().map(row).collect::<Vec<_>>();
    view! { <Table label columns=&METRICS rows /> }.into_any()
}

fn privacy(Trial { id, plan, .. }: &Trial) -> Option<AnyView> {
    let (trial, refusal) = (*id, RwSignal::new(None));
    let (prompts, passed) = (
        typed(plan.raw_prompts_stored),
        typed(plan.export_delete_pass_rate.map(|rate| debrief::stats::round_to(rate * 100.0, 6))),
    );
    let [stored, deleted] = [Metric::RawPromptsStored, Metric::ExportDeletePassRate];
    let edited = move || {
        let export_delete_pass_rate = number(deleted.name(), passed)?.map(|percent| percent / 100.0);
        Ok(Edit::Privacy {
            trial,
            raw_prompts_stored: number(stored.name(), prompts)?,
            export_delete_pass_rate,
        })
    };
    let save = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        submit(edited(), RwSignal::new(true), refusal, || ());
    };
    let form = view! {
        <form class="row fields trial-privacy" on:submit=save>
            {bound_field(stored.name(), "", Control::Number, prompts)}
            {bound_field(&format!("{}, %", deleted.name()), "", Control::Number, passed)}
            <button class="button">"Record"</button>
            {refusal_note(refusal)}
        </form>
    };
    [stored, deleted].iter().any(|metric| !plan.not_applicable.contains(metric)).then(|| form.into_any())
}
