//! Sources: what was read, what was left out, and why.

use debrief::analyse::Filter;
use debrief::analyse::discovery::Discovery;
use debrief::export::Export;
use debrief::read::{Fate, Source};
use debrief::view::Slice;
use debrief::view::export::GetExport;
use debrief::view::sources::{Condition, GetSources, Sources};
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{
    Chip, Column, Contents, Empty, ExportButton, Figure, Fold, Mood, PageHeader, Pager, SearchBox, Section,
    Table, answered, use_offset,
};
use crate::format::{self, count, counted, grouped};
use crate::route::Route;

const PAGE: usize = 25;

const COLUMNS: [Column; 4] = [
    Column::new("File", "grow"),
    Column::new("Outcome", ""),
    Column::new("Records", "number optional"),
    Column::new("Size", "number"),
];

#[component]
pub fn SourcesPage() -> impl IntoView {
    let (only, search) = (RwSignal::new(None), RwSignal::new(String::new()));
    let offset = use_offset(move || (only.get(), search.get()));
    let sources = use_answer(move || GetSources {
        only: only.get(),
        search: search.get(),
        slice: Slice { offset: offset.get(), limit: PAGE },
    });
    let total = Signal::derive(move || sources.get().map_or(0, |sources| sources.page.total));
    let rows =
        move || sources.get().iter().flat_map(|sources| &sources.page.rows).map(row).collect::<Vec<_>>();
    let contents = Contents::from_query(|| GetExport { export: Export::Sources, filter: Filter::default() });
    let export =
        view! { <ExportButton name=Export::Sources.file_name() label="Export" contents holds_text=true /> };
    let tools = view! {
        {move || only.get().map(|condition| view! {
            <button class="button quiet" on:click=move |_| only.set(None)>{name(condition).0}" only. Show all"</button>
        })}
        <SearchBox label="Search paths" text=search />
        {export}
    };
    view! {
        <PageHeader title="Sources">{move || sources.get().map(|sources| answer(&sources))}</PageHeader>
        {answered(sources, move |sources| figures(sources, only))}
        <div hidden=move || sources.get().is_none_or(|sources| sources.files.is_empty())>
            {move || sources.get().map(|sources| (found(&sources.discovery), left_out(&sources)))}
            <Section title="Files" actions=tools.into_any()>
                <Table label="Files" columns=&COLUMNS rows />
                {move || (total.get() == 0).then(|| view! { <p class="table-empty">"No file matches."</p> })}
                <Pager offset total size=PAGE />
            </Section>
        </div>
    }
}

fn files(sources: &Sources, condition: Condition) -> usize {
    sources.files.get(&condition).copied().unwrap_or(0)
}

fn answer(sources: &Sources) -> String {
    if sources.files.is_empty() {
        return "No file has been read yet.".to_owned();
    }
    format!(
        "Debrief read {} of {} ({}), and found {} in {}.",
        count(files(sources, Condition::Read) + files(sources, Condition::Damaged)),
        counted(sources.files.values().sum(), "file"),
        format::bytes(sources.bytes_read),
        counted(sources.census.turns, "turn"),
        counted(sources.census.sessions, "session"),
    )
}

fn name(condition: Condition) -> (&'static str, Mood) {
    match condition {
        Condition::Read => ("Read", Mood::Good),
        Condition::Damaged => ("Damaged", Mood::Warn),
        Condition::Failed => ("Failed", Mood::Bad),
        Condition::Unsupported => ("No reader", Mood::Warn),
        Condition::Skipped => ("Skipped", Mood::Plain),
    }
}

fn figures(sources: &Sources, only: RwSignal<Option<Condition>>) -> AnyView {
    if sources.files.is_empty() {
        return view! {
            <Empty title="Nothing is loaded">
                <p>"Each file that you drop is accounted for here."</p>
                <a class="button" href=|| Route::Start.href("")>"Add transcripts"</a>
            </Empty>
        }
        .into_any();
    }
    let figure = |(condition, note): (Condition, &str)| {
        let show = move || {
            only.set(Some(condition));
            document()
                .query_selector("table[aria-label=Files]")
                .ok()
                .flatten()
                .inspect(|files| files.scroll_into_view_with_bool(false));
        };
        view! { <Figure label=name(condition).0 value=count(files(sources, condition)) note on_click=show /> }
    };
    let conditions = [
        (Condition::Read, "every line understood"),
        (Condition::Damaged, "read, but some lines lost"),
        (Condition::Failed, "could not be read"),
        (Condition::Unsupported, "may be transcripts"),
        (Condition::Skipped, "not transcripts"),
    ];
    view! { <div class="figures">{conditions.map(figure)}</div> }.into_any()
}

fn found(discovery: &Discovery) -> AnyView {
    let passes = [
        ("Agents that were read", "Files, by the agent that wrote them.", &discovery.read),
        ("Known, but no reader yet", "These are missing from every figure.", &discovery.no_reader),
        ("Unknown, but like a chat", "Files in a format that Debrief does not know.", &discovery.chat_shaped),
    ];
    let passes = passes.map(|(title, note, counts)| {
        let counts = tally(counts.iter().map(|(name, files)| (name.as_str(), *files)).collect());
        view! { <div><Section title note>{counts}</Section></div> }
    });
    view! { <div class="columns passes">{passes}</div> }.into_any()
}

fn left_out(sources: &Sources) -> AnyView {
    let census = &sources.census;
    let machine = sources.machine_text.iter().map(|&(reason, texts)| (reason.describe(), texts)).collect();
    let machine_note =
        format!("Written in your name, but not by you. You wrote {}.", counted(census.messages, "message"));
    let machine = tally(machine);
    let replayed = tally(vec![
        ("Your messages", census.replayed.messages),
        ("Calls to a model", census.replayed.responses),
        ("Replies, tool calls and the rest", census.replayed.other_events),
    ]);
    let apart = tally(vec![
        ("Workers' own threads", census.worker_threads),
        ("Warm-ups and other housekeeping", census.housekeeping_threads),
        ("Sessions with no prompt of yours", census.sessions_without_turns),
    ]);
    let unknown = (!sources.unknown.is_empty()).then(|| {
        let kinds = tally(sources.unknown.iter().map(|(what, &records)| (what.as_str(), records as usize)).collect());
        view! { <Section title="Not understood" note="Kinds of record that this version passes over.">{kinds}</Section> }
    });
    view! {
        <div class="columns">
            <div>
                <Section title="Counted as machine text" note=machine_note>{machine}</Section>
                {unknown}
            </div>
            <div>
                <Section title="Counted once" note="Copies of earlier history, in resumed or forked sessions.">{replayed}</Section>
                <Section title="Read, but not turns">{apart}</Section>
            </div>
        </div>
    }
    .into_any()
}

fn tally(counts: Vec<(&str, usize)>) -> AnyView {
    if counts.is_empty() {
        return view! { <p class="muted">"None."</p> }.into_any();
    }
    let rows = counts
        .into_iter()
        .map(|(what, number)| view! { <div><dt>{what.to_owned()}</dt><dd>{count(number)}</dd></div> });
    view! { <dl class="tally">{rows.collect_view()}</dl> }.into_any()
}

fn row(source: &Source) -> Vec<AnyView> {
    let (outcome, mood) = name(Condition::of(source));
    let (folder, file) = source.path.split_at(source.path.rfind('/').map_or(0, |slash| slash + 1));
    let (agent, cause) = match &source.fate {
        Fate::Read(agent) => (Some(agent.name()), None),
        fate => (None, fate.cause().map(|cause| format!("It {cause}."))),
    };
    let path = view! {
        <p class="source-path" title=source.path.clone()>
            <span class="clip muted">{folder.to_owned()}</span>
            <span class="clip">{file.to_owned()}</span>
        </p>
        {cause.map(|cause| view! { <p class="small source-cause">{cause}</p> })}
        {problems(source)}
    };
    vec![
        path.into_any(),
        view! { <div class="source-outcome"><Chip mood>{outcome}</Chip><span class="muted">{agent}</span></div> }.into_any(),
        agent.map(|_| grouped(source.records)).into_any(),
        (source.bytes > 0).then(|| format::bytes(source.bytes)).into_any(),
    ]
}

fn problems(source: &Source) -> Option<AnyView> {
    let lines: Vec<_> = source
        .problems
        .iter()
        .map(|problem| format!("Line {} {}.", grouped(problem.line.into()), problem.cause))
        .collect();
    let first = view! { <p class="small source-cause">{lines.first()?.clone()}</p> };
    let rest = (source.damaged_lines > 1).then(|| {
        let summary = format!("{} in all", counted(source.damaged_lines as usize, "damaged line")).into_any();
        view! { <Fold summary><p class="small verbatim">{lines[1..].join("\n")}</p></Fold> }
    });
    Some((first, rest).into_any())
}
