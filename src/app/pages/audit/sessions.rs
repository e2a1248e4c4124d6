//! The sessions in the order in which they deserve a look, and all the findings of one.

use debrief::analyse::audit::{Gravity, Spent, Value};
use debrief::id::Id;
use debrief::view::Slice;
use debrief::view::audit::{AuditOrder, AuditedRow, FindingRow, ListAudited};
use leptos::prelude::*;

use super::hits::Hits;
use super::{mood, muted, tokens, unknown, unsettled};
use crate::client::use_answer;
use crate::components::{Chip, Column, Dialog, Pager, Section, Table, Tabs, recorded, use_offset};
use crate::format::{self, count, counted};
use crate::route;

const PAGE: usize = 10;

const ORDERS: [(AuditOrder, &str); 3] = [
    (AuditOrder::Gravest, "Gravest"),
    (AuditOrder::Wasted, "Most wasted"),
    (AuditOrder::Tokens, "Most tokens"),
];

const COLUMNS: [Column; 5] = [
    Column::new("Session", "grow"),
    Column::new("Project", "optional"),
    Column::new("Turns", "number optional"),
    Column::new("Wasted", "number"),
    Column::new("Tokens", "number"),
];

const FINDING_COLUMNS: [Column; 3] =
    [Column::new("Flag", ""), Column::new("Raised", ""), Column::new("Why", "grow")];

pub fn section(hits: Hits) -> AnyView {
    let tab = RwSignal::new(0);
    let offset = use_offset(move || (tab.get(), route::filter()));
    let sessions = use_answer(move || ListAudited {
        filter: route::filter(),
        order: ORDERS[tab.get()].0,
        slice: Slice { offset: offset.get(), limit: PAGE },
    });
    let (opened, is_open) = (RwSignal::new(None::<AuditedRow>), RwSignal::new(false));
    let open = Callback::new(move |session| {
        opened.set(Some(session));
        is_open.set(true);
    });
    let rows = move || {
        sessions
            .get()
            .iter()
            .flat_map(|page| &page.rows)
            .map(|session| row(session, hits, open))
            .collect::<Vec<_>>()
    };
    let total = Signal::derive(move || sessions.get().map_or(0, |page| page.total));
    let title = Signal::derive(move || opened.get().map(|session| session.name).unwrap_or_default());
    view! {
        <Section title="Sessions" note="Open one for every flag's answer and reason. Background flags are not listed here.">
            <Tabs
                label="Order of sessions"
                tabs=ORDERS.map(|order| order.1.to_owned()).into()
                selected=tab
                on_select=move |index| tab.set(index)
            />
            <Table label="Audited sessions" columns=&COLUMNS rows />
            <Pager offset total size=PAGE />
        </Section>
        <Dialog title open=is_open class="wide">{opened.get().map(|session| details(session, hits))}</Dialog>
    }
    .into_any()
}

fn row(session: &AuditedRow, hits: Hits, open: Callback<AuditedRow>) -> Vec<AnyView> {
    let opener = |class, text: String| {
        let session = session.clone();
        view! { <button class=class on:click=move |_| open.run(session.clone())>{text}</button> }.into_any()
    };
    let stuck = session.stuck.iter().map(|run| {
        view! { <a class="chip bad" href=route::reader(session.key, Some(run.start))>{format::stuck_run(run)}</a> }
    });
    let raised =
        session.findings.iter().filter(|row| row.value == Value::Yes && row.gravity != Gravity::Background);
    let chips =
        raised.map(|row| chip(row, format!("{} ×{}", row.flag.title(), count(row.count)), session.key, hits));
    let marks = view! { <div class="row audit-marks">{stuck.collect_view()}{chips.collect_view()}</div> };
    vec![
        (opener("row-name clip", session.name.clone()), marks).into_any(),
        view! { <div class="session-project clip muted">{session.project.clone()}</div> }.into_any(),
        count(session.turns).into_any(),
        if session.wasted == 0 {
            muted("–".to_owned())
        } else {
            opener("opens", format::compact(session.wasted))
        },
        match session.combined {
            Some(spent) => {
                opener("opens", tokens::at_least(spent.tokens.total(), spent.total_is_lower_bound()))
            }
            None if session.unsettled_files.is_empty() => recorded(None),
            None => unknown("unchecked"),
        },
    ]
}

fn chip(finding: &FindingRow, text: String, session: Id, hits: Hits) -> AnyView {
    hits.button(format!("chip {}", mood(finding.gravity).class()), finding.flag, Some(session), text)
}

fn details(session: AuditedRow, hits: Hits) -> AnyView {
    let AuditedRow { key, findings, own, delegated, combined, .. } = session;
    let finding = move |row: &FindingRow| {
        let value = match row.value {
            Value::Yes => chip(row, format!("yes ×{}", count(row.count)), key, hits),
            Value::No => muted("no".to_owned()),
            Value::Unchecked => view! { <Chip>"unchecked"</Chip> }.into_any(),
        };
        vec![
            view! { <b class="clip">{row.flag.title()}</b> }.into_any(),
            value,
            row.rationale.clone().into_any(),
        ]
    };
    let findings = move || findings.iter().map(finding).collect::<Vec<_>>();
    let is_settled = session.unsettled_files.is_empty();
    let spending = move |(name, spent): (&'static str, Option<Spent>)| match spent {
        Some(spent) => tokens::row(name.into_any(), spent),
        None => vec![name.into_any(), if is_settled { recorded(None) } else { unknown("unchecked") }],
    };
    let spent = move || {
        Vec::from([("Main thread", own), ("Subagents", delegated), ("Together", combined)].map(spending))
    };
    let reader = (session.turns > 0).then(|| {
        let start = session.stuck.first().map(|run| run.start);
        view! { <a class="button push" href=route::reader(key, start)>"Read the session"</a> }
    });
    view! {
        <div class="row"><span class="muted">{counted(session.turns, "turn")}" in "{session.project}</span>{reader}</div>
        {unsettled(&session.unsettled_files)}
        <Table label="Findings" columns=&FINDING_COLUMNS rows=findings />
        <Table label="The session's tokens" columns=&tokens::COLUMNS rows=spent />
    }
    .into_any()
}
