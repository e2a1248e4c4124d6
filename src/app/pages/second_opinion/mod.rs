//! Second opinion: which of the person's questions deserved more than one model.

mod checks;
mod draft;
mod rates;

use debrief::analyse::{Dates, Test};
use debrief::classify::GateClass;
use debrief::id::Id;
use debrief::local_model::{Server, Subject};
use debrief::view::Slice;
use debrief::view::gate::{GateView, GetGate, GetGateChecks, Prompt};
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{Behind, Chip, NoText, Opens, PageHeader, Pager, Section, answered, use_offset};
use crate::format::{self, counted};
use crate::{local_model, route};

const PAGE: usize = 8;

#[component]
pub fn SecondOpinionPage() -> impl IntoView {
    let tried = RwSignal::new(None);
    let offset = use_offset(move || (route::filter(), tried.get()));
    let gate = use_answer(move || GetGate {
        filter: route::filter(),
        threshold: tried.get(),
        slice: Slice { offset: offset.get(), limit: PAGE },
    });
    let checks = use_answer(move || GetGateChecks(tried.get()));
    let is_local = Memo::new(move |_| gate.get().is_some_and(|gate| gate.is_local));
    let total = Signal::derive(move || gate.get().map_or(0, |gate| gate.promoted.total));
    let promoted = |gate: &GateView| match gate.promoted.total {
        0 => view! { <p class="muted">"None at this threshold."</p> }.into_any(),
        _ => prompts(&gate.promoted.rows, |_| ().into_any()),
    };
    view! {
        <PageHeader title="Second opinion" lede=(move || gate.get().map(|gate| lede(&gate))).into_any()>
            {move || gate.get().map(|gate| answer(&gate))}
        </PageHeader>
        <draft::Draft />
        {move || is_local.get().then(local_gate)}
        {answered(gate, rates::figures)}
        <div class="columns">
            <Section title="Promotions over time">{answered(gate, rates::over_time)}</Section>
            <Section title="Scores">{answered(gate, rates::scores)}{rates::slider(gate, tried)}</Section>
        </div>
        <Section title="Promoted prompts" note="Open one to take it to a panel.">
            {answered(gate, promoted)}
            <Pager offset total size=PAGE />
        </Section>
        <div class="columns">
            <Section title="How right is the gate?" note="From your own labels, over all dates.">
                {answered(checks, checks::precision)}
            </Section>
            <Section title="What came of a promotion" note="From your reactions, and your clicks in the reader.">{answered(gate, rates::outcomes)}</Section>
        </div>
        {answered(checks, checks::shadows)}
    }
}

fn answer(gate: &GateView) -> AnyView {
    let share = gate.conversations;
    let Some(value) = share.value() else {
        return "The gate has judged no prompt in this filter.".into_any();
    };
    let behind = behind("Promoted prompts", gate.by_class.concat());
    view! {
        <Opens behind>{format::fine_percent(value)}</Opens>
        {format!(" of {} reached a question worth taking to more than one model.", counted(share.of, "conversation"))}
    }
    .into_any()
}

fn lede(gate: &GateView) -> Option<String> {
    let (low, high) = gate.band;
    let place = match gate.conversations.value()? {
        share if share < low => "below",
        share if share > high => "above",
        _ => "within",
    };
    Some(format!(
        "That is {place} the aim of {} to {}. The gate reads only your own messages, and looks for a hidden trade-off \
         or an open-ended review. It is strict, and misses most of them, so the true share is likely higher.",
        format::percent(low),
        format::percent(high)
    ))
}

fn local_gate() -> AnyView {
    let note = "Your local model is the gate. A prompt is unchecked until it has been asked.";
    let controls = local_model::controls(Server::Gate, "Score these prompts".into(), note.into(), || {
        Subject::Turns(route::filter())
    });
    view! { <div class="stack local-gate">{controls}</div> }.into_any()
}

fn prompts(prompts: &[Prompt], action: fn(Id) -> AnyView) -> AnyView {
    let row = |prompt: &Prompt| {
        let Prompt { id, session, project, day, text, score } = prompt.clone();
        let class = score.and_then(|score| score.1).map(|class| view! { <Chip>{class_name(class)}</Chip> });
        view! {
            <li class="row gate-prompt">
                <a class="turn-row" href=move || route::reader(session, Some(id))>
                    {if text.is_empty() { NoText().into_any() } else { view! { <p class="clamp">{text}</p> }.into_any() }}
                    <p class="facts">
                        <span>{project}</span>
                        {day.map(|day| view! { <span>{format::day(day)}</span> })}
                        {score.map(|score| view! { <span>{format!("score {:.2}", score.value())}</span> })}
                    </p>
                </a>
                {class}
                {action(id)}
            </li>
        }
    };
    view! { <ol class="list">{prompts.iter().map(row).collect_view()}</ol> }.into_any()
}

fn class_name(class: GateClass) -> &'static str {
    if class == GateClass::Choice { "Choice" } else { "Coverage" }
}

fn behind(title: impl Into<String>, turns: Vec<Id>) -> Behind {
    Behind::new(title, Test::Turns(turns)).within(Dates::All.into())
}
