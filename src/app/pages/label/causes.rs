//! The queue of corrections to attribute, and the chart of their causes.

use debrief::analyse::Test;
use debrief::attribution::{self, Summary};
use debrief::evaluate::Edit;
use debrief::stats::Rate;
use debrief::view::causes::{CauseQueue, ExportCauses, GetCauseCard};
use leptos::prelude::*;

use super::cause_form;
use crate::charts::{Bar, Bars, Unit};
use crate::client::use_answer;
use crate::components::{
    Behind, Contents, Empty, ExportButton, Figure, ImportButton, Section, answered, shortcut,
};
use crate::format::{self, count, counted};
use crate::{labels, route};

pub fn causes() -> AnyView {
    let place = RwSignal::new(None);
    Effect::new(move || {
        route::filter();
        place.set(None);
    });
    let queue = use_answer(move || GetCauseCard { filter: route::filter(), place: place.get() });
    let read = move |read: fn(&CauseQueue) -> Option<usize>| queue.get().and_then(|queue| read(&queue));
    let go = move |to: Option<usize>| place.set(to.or(read(|queue| Some(queue.place))));
    let back = move || read(|queue| queue.place.checked_sub(1));
    let next = move || read(|queue| Some(queue.place + 1).filter(|&next| next < queue.total));
    // With no place chosen, the first card that has no cause is on show, so saving it has already moved on.
    let on_saved = Callback::new(move |()| {
        if place.get().is_some() {
            go(read(|queue| queue.next_open));
        }
    });
    shortcut("b", "Back", move || go(back()));
    shortcut("s", "Skip", move || go(next()));
    let card = Memo::new(move |_| queue.get().map(|queue| queue.card.clone()));
    let form = move || {
        card.get().map(|card| match card {
            Some(card) => untrack(|| cause_form::form(card, on_saved)),
            None => view! { <Empty title="No corrections here"><p>"Widen the filter, or drop the transcripts again."</p></Empty> }.into_any(),
        })
    };
    let position = move || {
        queue
            .get()
            .filter(|it| it.total > 0)
            .map(|it| format!("{} of {}", count(it.place + 1), count(it.total)))
    };
    let actions = view! {
        <ImportButton
            label="Import a second reviewer’s"
            accept=".jsonl,.json,.txt"
            on_text=|name, jsonl| labels::change(Edit::Cause(attribution::Edit::ImportReview { name, jsonl }))
        />
        <ExportButton name=debrief::attribution::FILE_NAME label="Export causes" contents=Contents::from_query(|| ExportCauses) />
    };
    view! {
        {form}
        <div class="row label-moves">
            <button class="button quiet" disabled=move || back().is_none() on:click=move |_| go(back())><kbd aria-hidden="true">"b"</kbd>"Back"</button>
            <button class="button quiet" disabled=move || next().is_none() on:click=move |_| go(next())><kbd aria-hidden="true">"s"</kbd>"Skip"</button>
            <button class="button" hidden=move || read(|it| it.next_disputed).is_none() on:click=move |_| go(read(|it| it.next_disputed))>
                "Next disagreement"
            </button>
            <span class="push muted small">{position}</span>
        </div>
        <Section title="Why you corrected it" note="From your own account only. What two reviewers dispute is left out until you settle it." actions=actions.into_any()>
            {answered(queue, |queue| chart(&queue.summary))}
        </Section>
    }
    .into_any()
}

fn chart(summary: &Summary) -> AnyView {
    let Summary { attributed, agreement, .. } = *summary;
    if attributed.hits == 0 {
        return view! { <p class="muted">"Give a correction its cause, and the chart starts here."</p> }
            .into_any();
    }
    let behind = |title: &str, turns: &Vec<_>| Behind::new(title, Test::Turns(turns.clone()));
    let settled = attributed.hits - summary.disputed.len();
    let bars = summary.causes().filter_map(|(cause, turns)| {
        Bar::rate(cause.name(), Rate { hits: turns.len(), of: settled }, behind(cause.name(), turns))
    });
    let agreed = agreement.value().map(|value| {
        let note = format!("{} of {}; {} to settle", agreement.hits, agreement.of, summary.disputed.len());
        view! { <Figure label="Reviewers agreed" value=format::percent(value) note behind=behind("Corrections that a reviewer judged", &summary.reviewed) /> }
    });
    view! {
        <div class="stack">
            <div class="figures">
                <Figure
                    label="With a cause"
                    value=count(attributed.hits)
                    note=format!("of {}", counted(attributed.of, "correction"))
                    behind=behind("Corrections with a cause", &[summary.by_cause.concat(), summary.disputed.clone()].concat())
                />
                <Figure
                    label="Avoidable rework"
                    value=format::minutes(summary.rework_minutes)
                    note=counted(summary.rework_units as usize, "action unit")
                    behind=behind("Corrections with avoidable rework", &summary.with_rework)
                />
                {agreed}
            </div>
            <Bars label="Primary causes" unit=Unit::Share("of corrections") bars=bars.collect() />
        </div>
    }
    .into_any()
}
