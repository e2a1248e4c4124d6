//! Where the tokens went: over time, by model and by worker.

use debrief::analyse::Test;
use debrief::analyse::audit::Spent;
use debrief::day::Day;
use debrief::view::Slice;
use debrief::view::tokens::{GetTokens, ListWorkerTokens, TokensView, WorkerTokens};
use leptos::prelude::*;

use crate::charts::{Stack, StackedColumns, Tone};
use crate::client::use_answer;
use crate::components::{
    Behind, Column, NotRecorded, Opens, Pager, Section, Table, answered, recorded, use_offset,
};
use crate::format::{self, counted};
use crate::route;

const PAGE: usize = 10;

pub const COLUMNS: [Column; 7] = [
    Column::new("Spent by", "grow"),
    Column::new("Responses", "number optional"),
    Column::new("Input", "number"),
    Column::new("Output", "number"),
    Column::new("Cache read", "number"),
    Column::new("Cache written", "number"),
    Column::new("Total", "number"),
];

pub fn sections() -> AnyView {
    (answered(use_answer(|| GetTokens(route::filter())), totals), workers()).into_any()
}

fn totals(tokens: &TokensView) -> AnyView {
    let TokensView { all, unrecorded_sessions, incomplete_sessions, models, answering, .. } = tokens.clone();
    if all.responses == 0 {
        return view! { <Section title="Tokens"><NotRecorded /></Section> }.into_any();
    }
    let (total, responses) =
        (format::compact(all.tokens.total()), counted(all.responses as usize, "response"));
    let mut note = format!("{total} in {responses}, subagents included, and each response counted once.");
    if all.output_is_lower_bound || all.cache_creation().is_some() && all.without_cache_writes > 0 {
        note += " ≥ marks a lower bound: some counts were written before their response was complete, or not at all.";
    }
    if unrecorded_sessions > 0 {
        note += &format!(" They are not recorded for {}.", counted(unrecorded_sessions, "session"));
    }
    if incomplete_sessions > 0 {
        note += &format!(
            " A subagent's own transcript is missing from {}.",
            counted(incomplete_sessions, "session")
        );
    }
    let rows = move || {
        let together = (models.len() > 1).then(|| row(view! { <b>"All models"</b> }.into_any(), all));
        models
            .iter()
            .map(|(name, spent)| row(model(name.clone(), answering.contains(name)), *spent))
            .chain(together)
            .collect::<Vec<_>>()
    };
    let chart = tokens.periods.first().map(|&(first, last, _)| {
        let unit = if first == last { "tokens a day" } else { "tokens a period" };
        let (series, stacks) =
            (vec![(Tone::Plain, "Tokens".to_owned())], tokens.periods.iter().map(stack).collect());
        view! { <StackedColumns label="Tokens over time" unit series stacks /> }
    });
    view! {
        <Section title="Tokens" note>
            <div class="stack">{chart}<Table label="Tokens by model" columns=&COLUMNS rows /></div>
        </Section>
    }
    .into_any()
}

fn model(name: String, has_turns: bool) -> AnyView {
    if !has_turns {
        return view! { <div class="clip">{recorded(Some(name).filter(|name| !name.is_empty()))}</div> }
            .into_any();
    }
    let behind = Behind::new(format!("Turns answered by {name}"), Test::Model(name.clone()));
    view! { <div class="clip"><Opens behind>{name}</Opens></div> }.into_any()
}

fn stack(&(first, last, total): &(Day, Day, u64)) -> Stack {
    let name = format::days(first, last);
    let behind = Some(Behind::new(format!("Turns, {name}"), Test::Days(first, last)));
    Stack { tick: format::tick(first, last), name, parts: vec![(total as f64, None)], behind }
}

fn workers() -> AnyView {
    let offset = use_offset(route::filter);
    let slice = move || Slice { offset: offset.get(), limit: PAGE };
    let workers = use_answer(move || ListWorkerTokens { filter: route::filter(), slice: slice() });
    let worker = |worker: &WorkerTokens| {
        let name = view! {
            <a class="row-name clip" href=route::reader(worker.session, worker.turn)>{worker.name.clone()}</a>
            <p class="clip muted small">{worker.session_name.clone()}</p>
        };
        row(name.into_any(), worker.spent)
    };
    let rows = move || workers.get().iter().flat_map(|page| &page.rows).map(worker).collect::<Vec<_>>();
    let total = Signal::derive(move || workers.get().map_or(0, |page| page.total));
    view! {
        <div hidden=move || total.get() == 0>
            <Section title="Tokens by worker" note="The costliest first.">
                <Table label="Tokens by worker" columns=&COLUMNS rows />
                <Pager offset total size=PAGE />
            </Section>
        </div>
    }
    .into_any()
}

/// One cell for each of [`COLUMNS`].
pub fn row(name: AnyView, spent: Spent) -> Vec<AnyView> {
    let counts = [
        (false, Some(u64::from(spent.responses))),
        (spent.without_input > 0, spent.input()),
        (spent.output_is_lower_bound, Some(spent.tokens.output)),
        (spent.without_input > 0, spent.cache_read()),
        (spent.without_cache_writes > 0, spent.cache_creation()),
        (spent.total_is_lower_bound(), Some(spent.tokens.total())),
    ];
    let cell = |(is_lower_bound, count): (bool, Option<u64>)| {
        let Some(count) = count else { return view! { <NotRecorded /> }.into_any() };
        let text = at_least(count, is_lower_bound || spent.lacks_worker);
        view! { <span title=format::grouped(count)>{text}</span> }.into_any()
    };
    std::iter::once(name).chain(counts.map(cell)).collect()
}

pub fn at_least(count: u64, is_lower_bound: bool) -> String {
    [if is_lower_bound { "≥ " } else { "" }, &format::compact(count)].concat()
}
