//! Team: summaries side by side. They are only shown, and never stored or mixed with the person's turns.

mod share;

use debrief::share::{Summary, cite};
use debrief::stats::Rate;
use debrief::stored::LARGEST_SMALL_IMPORT;
use debrief::text::{numbered_to_fit, without_extension};
use debrief::view::team::ReadSummary;
use leptos::ev::DragEvent;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::charts::{Bar, Bars, Tone, Unit};
use crate::client;
use crate::components::{Empty, ImportButton, Mood, Note, PageHeader, Section, files_of, import};
use crate::format::{count, counted};
pub use share::ShareButton;

/// A summary, under its file's name.
type Member = (String, Summary);

thread_local! {
    static MEMBERS: ArcRwSignal<Vec<Member>> = crate::scratch::signal();
}

#[component]
pub fn TeamPage() -> impl IntoView {
    let (members, refusals) = (RwSignal::from(MEMBERS.with(Clone::clone)), RwSignal::new(Vec::new()));
    let add = Callback::new(move |(name, file): (String, String)| {
        let summary = client::ask(ReadSummary(file));
        spawn_local(async move {
            match summary.await {
                Ok(Ok(summary)) => MEMBERS.with(|members| join(&mut members.write(), &name, summary)),
                Ok(Err(cause)) => drop(refusals.try_update(|all| all.push(format!("{name} {cause}.")))),
                Err(failure) => client::report(failure),
            }
        });
    });
    // Anything else is taken for transcripts, as on every page.
    crate::intake::use_intake().offer_drops(move |event: DragEvent| {
        let files =
            event.data_transfer().and_then(|transfer| transfer.files()).map(files_of).unwrap_or_default();
        if files.iter().any(|file| file.name().to_ascii_lowercase().ends_with(".json")) {
            event.prevent_default();
            refusals.set(Vec::new());
            import(files, LARGEST_SMALL_IMPORT, add);
        }
    });
    let clear = move |_| {
        members.set(Vec::new());
        refusals.set(Vec::new());
    };
    let actions = view! {
        <ShareButton />
        <ImportButton largest=LARGEST_SMALL_IMPORT label="Open summaries" accept=".json" multiple=true on_text=add />
        <button class="button quiet" hidden=move || members.read().is_empty() on:click=clear>"Clear"</button>
    };
    let lede = "A summary holds numbers only. Each person saves their own, and anyone can drop several here.";
    view! {
        <div class="team" on:change=move |_| refusals.set(Vec::new())>
            <PageHeader title="Team" actions=actions.into_any() lede=lede.into_any()>{move || answer(&members.read())}</PageHeader>
            <div class="stack cautions">
                {move || refusals.get().into_iter().map(|cause| view! { <Note mood=Mood::Bad>{cause}</Note> }).collect_view()}
            </div>
            {move || side_by_side(&members.read())}
        </div>
    }
}

/// Two people's files often have one name, so only the same summary is turned away.
fn join(members: &mut Vec<Member>, file_name: &str, summary: Summary) {
    if members.iter().all(|(_, known)| *known != summary) {
        let name = without_extension(file_name);
        let name = if summary.invented { format!("{name} (sample)") } else { name.to_owned() };
        let name = numbered_to_fit(&name, |name| members.iter().all(|(known, _)| known != name));
        members.insert(members.partition_point(|(known, _)| *known <= name), (name, summary));
    }
}

fn answer(members: &[Member]) -> String {
    let rates = || members.iter().map(|(_, summary)| summary.pushback).filter(|rate| rate.of > 0);
    let order = |one: &Rate, other: &Rate| {
        (one.hits as f64 * other.of as f64).total_cmp(&(other.hits as f64 * one.of as f64))
    };
    match (rates().count(), rates().min_by(order).zip(rates().max_by(order))) {
        (_, None) => "See your team's numbers side by side.".to_owned(),
        (1, Some((only, _))) => {
            format!("This summary shows pushback on {} of {}.", only.percent(), counted(only.of, "turn"))
        }
        (all, Some((least, most))) => {
            format!(
                "Pushback runs from {} to {} across {}.",
                least.percent(),
                most.percent(),
                counted(all, "summary")
            )
        }
    }
}

fn side_by_side(members: &[Member]) -> AnyView {
    let Some((_, first)) = members.first() else {
        return view! {
            <Empty title="Drop summaries here"><p>"Each is shown under its file's name, so name the files after people or teams."</p></Empty>
        }
        .into_any();
    };
    let bar = |(name, summary): &Member| {
        Some(Bar {
            label: name.clone(),
            value: summary.pushback.value()?,
            interval: summary.pushback_interval,
            reference: None,
            note: format!("{} of {}", count(summary.pushback.hits), count(summary.pushback.of)),
            tone: Tone::Correction,
            faint: summary.pushback_interval.is_none(),
            on_click: None,
        })
    };
    let bars = members.iter().filter_map(bar).collect();
    let is_mixed = members.iter().any(|(_, summary)| summary.classifiers != first.classifiers);
    let mixed = is_mixed.then(|| {
        view! { <Note mood=Mood::Warn>"Different classifiers judged these turns, so their corrections do not compare exactly."</Note> }
    });
    let note = "With 95% intervals. People differ in their work and in how they phrase things, so this ranks nobody.";
    let table = table(members);
    view! {
        {mixed}
        <Section title="Pushback" note><Bars label="Pushback" unit=Unit::Share("pushed back") bars /></Section>
        <Section title="Side by side">{table}</Section>
    }
    .into_any()
}

/// A column for each summary.
fn table(members: &[Member]) -> AnyView {
    let rows_of = |summary: &Summary| {
        let projects: Vec<_> =
            summary.projects.iter().map(|(name, rate)| format!("{name}: {}", cite(*rate))).collect();
        summary.rows().into_iter().chain([("Pushback by project".to_owned(), projects.join("\n"))]).collect()
    };
    let columns: Vec<Vec<_>> = members.iter().map(|(_, summary)| rows_of(summary)).collect();
    let row = |(index, (name, _)): (usize, &(String, String))| {
        let cells = columns.iter().map(|column| view! { <td>{column[index].1.clone()}</td> }).collect_view();
        view! { <tr><th scope="row">{name.clone()}</th>{cells}</tr> }
    };
    let names = members.iter().map(|(name, _)| view! { <th scope="col">{name.clone()}</th> }).collect_view();
    view! {
        <div class="summaries" tabindex="0" role="group" aria-label="Summaries">
            <table class="table">
                <thead><tr><td></td>{names}</tr></thead>
                <tbody>{columns.iter().take(1).flatten().enumerate().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
