//! Workers: whether subagents finish, stay in budget and report what was asked.

use debrief::id::Id;
use debrief::stats::Rate;
use debrief::view::Slice;
use debrief::view::workers::{GetWorker, GetWorkers, WorkerPick, WorkerRow, WorkerView, Workers};
use leptos::html::Div;
use leptos::prelude::*;

use crate::charts::{Bar, Bars, Tone, Unit};
use crate::client::use_answer;
use crate::components::{
    Column, Dialog, Empty, Figure, NotRecorded, PageHeader, Pager, Section, Table, Tabs, answered,
    markdown_of, recorded, use_offset,
};
use crate::format::{self, count, counted};
use crate::route;

const PAGE: usize = 25;

const PICKS: [(WorkerPick, &str); 6] = [
    (WorkerPick::All, "All"),
    (WorkerPick::Partial, "Unfinished"),
    (WorkerPick::OverBudget, "Over budget"),
    (WorkerPick::Gaps, "Gaps in the report"),
    (WorkerPick::FollowedUp, "Followed up"),
    (WorkerPick::Measured, "Context known"),
];

const COLUMNS: [Column; 6] = [
    Column::new("Task", "grow"),
    Column::new("What counts against it", ""),
    Column::new("Report words", "number optional"),
    Column::new("Peak context", "number"),
    Column::new("Calls after", "number optional"),
    Column::new("Reported", "number optional"),
];

/// Shows a worker's brief and report.
type Open = Callback<WorkerRow>;

#[component]
pub fn WorkersPage() -> impl IntoView {
    let tab = RwSignal::new(0);
    let offset = use_offset(move || (tab.get(), route::filter()));
    let workers = use_answer(move || GetWorkers {
        filter: route::filter(),
        only: PICKS[tab.get()].0,
        slice: Slice { offset: offset.get(), limit: PAGE },
    });

    let (opened, is_open) = (RwSignal::new(None::<WorkerRow>), RwSignal::new(false));
    let open = Callback::new(move |worker| {
        opened.set(Some(worker));
        is_open.set(true);
    });
    let list = NodeRef::<Div>::new();
    let show = Callback::new(move |pick| {
        tab.set(PICKS.iter().position(|known| known.0 == pick).unwrap_or(0));
        list.get().inspect(|list| list.scroll_into_view());
    });

    let total = Signal::derive(move || workers.get().map_or(0, |workers| workers.page.total));
    let rows = move || {
        workers
            .get()
            .iter()
            .flat_map(|workers| &workers.page.rows)
            .map(|worker| row(worker, open))
            .collect::<Vec<_>>()
    };
    let title = Signal::derive(move || opened.get().map(|worker| name(&worker)).unwrap_or_default());
    let lede = "A worker is a subagent: the agent gives it a brief, and it reports back.".into_any();
    view! {
        <PageHeader title="Workers" lede>{move || workers.get().map(|workers| answer(&workers))}</PageHeader>
        {answered(workers, move |workers| summary(workers, show, open))}
        <div node_ref=list hidden=move || workers.get().is_none_or(|workers| workers.figures.partial.of == 0)>
            <Section title="Every worker" note="The worst first. Open one to read its brief beside its report.">
                <Tabs
                    label="Which workers"
                    tabs=PICKS.map(|pick| pick.1.to_owned()).into()
                    selected=tab
                    on_select=move |index| tab.set(index)
                />
                <Table label="Workers" columns=&COLUMNS rows />
                {move || (total.get() == 0).then(|| view! { <p class="table-empty">"None of these."</p> })}
                <Pager offset total size=PAGE />
            </Section>
        </div>
        <Dialog title open=is_open class="wide">{opened.get().map(details)}</Dialog>
    }
}

fn answer(Workers { figures, unrecorded, .. }: &Workers) -> String {
    let Rate { hits: unfinished, of: all } = figures.partial;
    if all == 0 {
        return match unrecorded.hits {
            0 => "No worker reported in these turns.".to_owned(),
            every if every == unrecorded.of => {
                "Workers are not recorded in this agent's transcripts.".to_owned()
            }
            some => {
                format!("No worker reported, though they are not recorded for {}.", counted(some, "turn"))
            }
        };
    }
    let mut sentence = format!("{} of {} finished the task", count(all - unfinished), counted(all, "worker"));
    if let Rate { hits: hits @ 1.., of } = figures.gaps {
        sentence += &format!(
            ", and {} of {} left out something that the brief asked for",
            count(hits),
            counted(of, "report")
        );
    }
    sentence + "."
}

fn summary(workers: &Workers, show: Callback<WorkerPick>, open: Open) -> AnyView {
    let figures = &workers.figures;
    if figures.partial.of == 0 {
        return view! {
            <Empty title="Nothing to show">
                <p>"Workers appear here once the agent hands a task to a subagent. A wider filter may find some."</p>
            </Empty>
        }
        .into_any();
    }
    let figure = |label: &str, value: Option<String>, note: String, pick| {
        view! { <Figure label value note on_click=move || show.run(pick) /> }
    };
    let rate = |label, rate: Rate, among: &str, pick| {
        let note = if rate.of == 0 {
            format!("none {among}")
        } else {
            format!("{} of {} {among}", count(rate.hits), count(rate.of))
        };
        figure(label, Some(rate.percent()), note, pick)
    };
    let median_of = |workers| format!("median of {}", counted(workers, "worker"));
    let of_all = || median_of(figures.partial.of);
    let is_measured = figures.over_budget.of == figures.with_budget;
    let budgeted = if is_measured { "with a budget" } else { "with a budget and a known context" };
    view! {
        <div class="figures">
            {rate("Unfinished", figures.partial, "workers", WorkerPick::Partial)}
            {rate("Over budget", figures.over_budget, budgeted, WorkerPick::OverBudget)}
            {rate("Gaps in the report", figures.gaps, "told to test or commit", WorkerPick::Gaps)}
            {figure("Calls after a report", figures.followup_calls_p50.map(|calls| calls.to_string()), of_all(), WorkerPick::All)}
            {figure("Report words", figures.report_words_p50.map(|words| count(words as usize)), of_all(), WorkerPick::All)}
            {figure("Peak context", figures.peak_ctx_p50.map(format::compact), median_of(figures.with_context), WorkerPick::Measured)}
        </div>
        <div class="columns">{examples(&workers.examples, open)} {context_chart(&workers.by_context, open)}</div>
    }
    .into_any()
}

fn examples(workers: &[WorkerRow], open: Open) -> AnyView {
    let items: Vec<_> =
        workers.iter().map(|worker| view! { <li>{task(worker, open)}{faults(worker)}</li> }).collect();
    let none = items.is_empty().then(|| view! { <p class="muted">"Nothing counts against any worker."</p> });
    view! {
        <Section title="The worst" note="Unfinished work counts double.">
            <ol class="list worst">{items}</ol>
            {none}
        </Section>
    }
    .into_any()
}

fn context_chart(workers: &[WorkerRow], open: Open) -> AnyView {
    let bar = |worker: &WorkerRow| {
        let (peak, opened) = (worker.peak_context?, worker.clone());
        let is_over = worker.budget.is_some_and(|budget| peak > budget);
        let relation = if is_over { "over" } else { "within" };
        Some(Bar {
            label: name(worker),
            value: peak as f64,
            interval: None,
            reference: worker.budget.map(|budget| budget as f64),
            note: worker
                .budget
                .map_or("no budget".to_owned(), |budget| format!("{relation} {}", format::compact(budget))),
            tone: if is_over { Tone::Excess } else { Tone::Plain },
            faint: false,
            on_click: Some(Callback::new(move |()| open.run(opened.clone()))),
        })
    };
    let bars: Vec<_> = workers.iter().filter_map(bar).collect();
    let chart = match bars.is_empty() {
        true => view! { <NotRecorded /> }.into_any(),
        false => view! { <Bars label="Peak context" unit=Unit::Count("tokens") bars /> }.into_any(),
    };
    let note = "The largest, in tokens. Dashes mark a budget that the brief set.";
    view! { <Section title="Peak context against budget" note>{chart}</Section> }.into_any()
}

fn row(worker: &WorkerRow, open: Open) -> Vec<AnyView> {
    vec![
        task(worker, open),
        faults(worker).into_any(),
        count(worker.report_words as usize).into_any(),
        recorded(worker.peak_context.map(format::compact)),
        worker.followup_calls.into_any(),
        view! { <span class="muted">{recorded(worker.at.map(format::moment))}</span> }.into_any(),
    ]
}

fn task(worker: &WorkerRow, open: Open) -> AnyView {
    let opened = worker.clone();
    view! {
        <button class="row-name clip" on:click=move |_| open.run(opened.clone())>{name(worker)}</button>
        <p class="clip muted small">{worker.session_name.clone()}</p>
    }
    .into_any()
}

fn faults(worker: &WorkerRow) -> Option<AnyView> {
    let faults = worker.faults.join(" · ").replace("partial: ", "");
    (!faults.is_empty()).then(|| view! { <p class="faults">{faults}</p> }.into_any())
}

fn name(worker: &WorkerRow) -> String {
    if worker.description.is_empty() { "Unnamed task".to_owned() } else { worker.description.clone() }
}

fn details(worker: WorkerRow) -> AnyView {
    let launch = worker.turn.map(|turn| {
        view! { <a class="button push" href=route::reader(worker.session, Some(turn))>"Open the turn that started it"</a> }
    });
    view! { <div class="row">{faults(&worker)}{launch}</div> {brief_and_report(worker.key)} }.into_any()
}

pub fn brief_and_report(key: Id) -> AnyView {
    let side = |title, text: Option<String>| {
        let text = text.filter(|text| !text.is_empty());
        let text = text.map_or_else(|| view! { <NotRecorded /> }.into_any(), markdown_of);
        view! { <div><h3>{title}</h3>{text}</div> }
    };
    answered(use_answer(move || GetWorker(key)), move |worker| {
        worker.clone().map(|WorkerView { brief, report, .. }| {
            view! { <div class="brief-and-report">{side("Brief", brief)}{side("Report", Some(report))}</div> }
        })
    })
}
