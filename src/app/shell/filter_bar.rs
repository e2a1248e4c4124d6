//! The one filter that all pages share: dates, project, agent and model.

use std::sync::Arc;

use debrief::analyse::{Dates, Filter};
use debrief::view::load::Choices;
use leptos::prelude::*;

use crate::components::options;
use crate::{format, route};

const CHOSEN_DATES: &str = "between";

#[component]
pub fn FilterBar(choices: ReadSignal<Option<Arc<Choices>>>) -> impl IntoView {
    let offered = move |list: fn(&Choices) -> Vec<(String, String)>| {
        Memo::new(move |_| choices.get().map(|choices| list(&choices)).unwrap_or_default())
    };
    let agents = |choices: &Choices| {
        choices.agents.iter().map(|(agent, _)| (agent.key().to_owned(), agent.name().to_owned())).collect()
    };
    let count = move || {
        let choices = choices.get()?;
        let stored = match choices.without_text {
            0 => String::new(),
            turns => format!(", {} without text", format::count(turns)),
        };
        Some(format!(
            "{} of {}{stored}",
            format::count(choices.turns_in_scope),
            format::counted(choices.turns, "turn")
        ))
    };
    view! {
        <div class="filters">
            <DatesChoice choices />
            {choice(
                "Project",
                offered(|choices| by_name(&choices.projects)),
                |filter| filter.project,
                |filter, project| filter.project = project,
            )}
            {choice(
                "Agent",
                offered(agents),
                |filter| filter.agent.map(|agent| agent.key().to_owned()),
                |filter, key| filter.agent = key.and_then(|key| route::agent_named(&key)),
            )}
            {choice(
                "Model",
                offered(|choices| by_name(&choices.models)),
                |filter| filter.model,
                |filter, model| filter.model = model,
            )}
            <button
                class="button quiet"
                hidden=|| route::filter() == Filter::default()
                on:click=|_| route::set_filter(Filter::default())
            >
                "Reset"
            </button>
            <span class="muted small push filter-count">{count}</span>
        </div>
    }
}

fn by_name(counts: &[(String, usize)]) -> Vec<(String, String)> {
    counts.iter().map(|(name, _)| (name.clone(), name.clone())).collect()
}

fn choice(
    label: &'static str,
    offered: Memo<Vec<(String, String)>>,
    get: fn(Filter) -> Option<String>,
    set: fn(&mut Filter, Option<String>),
) -> AnyView {
    let chosen = Signal::derive(move || get(route::filter()).unwrap_or_default());
    let all = move || {
        let mut all = vec![(String::new(), format!("All {}s", label.to_lowercase()))];
        all.extend(offered.get());
        // A link can name something that is not loaded, and the bar must still show it.
        if all.iter().all(|(value, _)| *value != chosen.get()) {
            all.push((chosen.get(), chosen.get()));
        }
        options(all, chosen)
    };
    let choose = move |event| {
        let mut filter = route::filter();
        set(&mut filter, Some(event_target_value(&event)).filter(|value| !value.is_empty()));
        route::set_filter(filter);
    };
    view! { <select aria-label=label class:set=move || !chosen.read().is_empty() on:change=choose>{all}</select> }
        .into_any()
}

#[component]
fn DatesChoice(choices: ReadSignal<Option<Arc<Choices>>>) -> impl IntoView {
    let dates = Memo::new(move |_| match route::filter().dates {
        Dates::Auto => choices.get().map_or(Dates::All, |choices| choices.window.dates),
        dates => dates,
    });
    let range =
        Memo::new(
            move |_| if let Dates::Between(first, last) = dates.get() { Some([first, last]) } else { None },
        );
    let has_range = Memo::new(move |_| range.get().is_some());
    let chosen =
        Signal::derive(
            move || if has_range.get() { CHOSEN_DATES.to_owned() } else { dates.get().to_string() },
        );
    let set = |dates| route::set_filter(Filter { dates, ..route::filter() });

    let all = move || {
        let mut spans = vec![7, 30, 90];
        if let Dates::Last(days) = dates.get()
            && !spans.contains(&days)
        {
            spans.insert(0, days);
        }
        let spans = spans
            .into_iter()
            .map(|days| (days.to_string(), format!("Last {}", format::counted(days as usize, "day"))));
        let others = [("all", "All dates"), (CHOSEN_DATES, "Choose dates")];
        options(
            spans.chain(others.map(|(value, name)| (value.to_owned(), name.to_owned()))).collect(),
            chosen,
        )
    };
    let choose = move |event| {
        let Some(choices) = choices.get() else { return };
        let (first, last) = choices.window.days.or(choices.days).unwrap_or((choices.today, choices.today));
        set(event_target_value(&event).parse().unwrap_or(Dates::Between(first, last)));
    };
    let end = move |index: usize, label| {
        // A date that is half typed is out of order, and is left alone until it is not.
        let edit = move |event| {
            let Some((mut range, day)) = range.get().zip(event_target_value(&event).parse().ok()) else {
                return;
            };
            range[index] = day;
            if range[0] <= range[1] && day.date().year() >= 2000 {
                set(Dates::Between(range[0], range[1]));
            }
        };
        let bound =
            move |other: usize| range.get().filter(|_| other != index).map(|range| range[other].to_string());
        let value = move || range.get().map(|range| range[index].to_string()).unwrap_or_default();
        view! { <input type="date" aria-label=label min=move || bound(0) max=move || bound(1) prop:value=value on:change=edit /> }
    };
    view! {
        <select aria-label="Dates" class="set" on:change=choose>{all}</select>
        {move || has_range.get().then(|| (end(0, "First day"), end(1, "Last day")))}
    }
}
