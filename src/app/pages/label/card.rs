//! A queue's cards: the end of a reply, the person's message, and the keys.

use debrief::evaluate::LabelSet;
use debrief::evaluate::queue::Queue;
use debrief::view::labels::{Card, Hints};
use leptos::prelude::*;

use super::Desk;
use super::choices::{self, CHOICES, reaction_chip};
use super::deck::Deck;
use super::guide::Guide;
use crate::components::{Empty, Loading, MarkChip, Markdown, options, refusal_note, shortcut};
use crate::intake::{Status, use_intake};
use crate::{format, route};

type Move = fn(Deck);

const MOVES: [(&str, &str, &str, Move); 2] =
    [("b", "ArrowLeft", "Back", Deck::back), ("s", "ArrowRight", "Skip", Deck::skip)];

/// They are dealt afresh when the files, the filter or a teammate's labels change.
pub fn cards(queue: Queue, desk: Desk) -> AnyView {
    let intake = use_intake();
    let opinions = move || desk.progress.get().filter(|_| queue == Queue::Settle).map(|it| it.opinions);
    let source =
        Memo::new(move |_| (route::filter(), intake.status.get(), intake.is_sample.get(), opinions()));
    let edition =
        Memo::new(move |earlier: Option<&u32>| source.with(|_| earlier.map_or(0, |count| count + 1)));
    view! { <For each=move || [edition.get()] key=|&edition| edition children=move |_| table(queue, desk) /> }
        .into_any()
}

fn table(queue: Queue, desk: Desk) -> AnyView {
    let deck = Deck::new(queue, desk.set);
    for (key, choice, _) in CHOICES {
        shortcut(key, choices::name(choice), move || deck.label(choice));
    }
    let control = move |key: &'static str, name: &'static str, act: Move| {
        shortcut(key, name, move || act(deck));
        view! { <button class="button quiet" on:click=move |_| act(deck)><kbd aria-hidden="true">{key}</kbd>{name}</button> }
    };
    let moves = MOVES.map(|(key, arrow, name, act)| {
        shortcut(arrow, name, move || act(deck));
        control(key, name, act)
    });
    let shown = Memo::new(move |_| deck.read(|card| card.id));
    let face = move |_| match untrack(|| deck.read(Clone::clone)) {
        Some(card) => face(card),
        None => (move || if deck.is_dry.get() { end(queue) } else { Loading().into_any() }).into_any(),
    };
    let given = Signal::derive(move || deck.read(|card| card.label).flatten());
    view! {
        {refusal_note(deck.refusal)}
        <div class="label-card" aria-live="polite" data-card=move || shown.get().map(|id| id.to_string())>
            <For each=move || [shown.get()] key=|&id| id children=face />
        </div>
        <fieldset class="stack" aria-label="Your label" disabled=move || shown.get().is_none()>
            {choices::buttons(given, Callback::new(move |choice| deck.label(choice)))}
        </fieldset>
        <div class="row label-moves">
            {moves}
            {control("u", "Undo", Deck::undo)}
            <Guide />
            {matches!(queue, Queue::Uncertain | Queue::Disagree).then(|| set_picker(desk))}
        </div>
    }
    .into_any()
}

fn face(Card { id, reply, message, opinions, hints, .. }: Card) -> AnyView {
    let opinion =
        |(name, reaction)| view! { <span>{format!("{name} said ")}{reaction_chip(reaction)}</span> };
    let hint = |Hints { next, model, rules, session }| {
        let chance = model.chances.map(|chances| format::percent(chances[model.reaction as usize].into()));
        let link =
            |(key, name)| view! { <a class="clip push" href=move || route::reader(key, Some(id))>{name}</a> };
        let verdicts = view! {
            <span>"Model "<MarkChip mark=model.reaction.into() theme=model.theme />" "{chance}</span>
            <span>"Phrase rules "{reaction_chip(rules)}</span>
            {session.map(link)}
        };
        ((!next.is_empty()).then(|| view! { <h2>"Then"</h2><p class="clamp muted">{next}</p> }), verdicts)
    };
    let is_blind = hints.is_none();
    let (next, verdicts) = hints.map(hint).unzip();
    view! {
        <div class="label-exchange">
            <h2>"Agent"</h2>
            <div class="label-reply" tabindex="0" role="group" aria-label="The end of the agent’s reply">
                {reply.is_empty().then(|| view! { <em>"It had said nothing."</em> })}
                <Markdown nodes=reply />
            </div>
            <h2>"You"</h2>
            <p class="label-message verbatim" tabindex="0">{message}</p>
            {next}
        </div>
        <p class="label-hints">
            {opinions.into_iter().map(opinion).collect_view()}
            {verdicts}
            {is_blind.then_some("A test card is blind: no prediction, and nothing of what came next.")}
        </p>
    }
    .into_any()
}

fn end(queue: Queue) -> AnyView {
    let why = match queue {
        _ if use_intake().status.get() == Status::Empty => {
            "A card needs its words, and only the numbers are stored. Drop your transcripts again."
        }
        Queue::Uncertain => {
            "Every answered turn in the filter is labelled, skipped, or kept for the test sample."
        }
        Queue::Disagree => "The model and the phrase rules agree on the other turns in the filter.",
        Queue::Test => {
            "Skipped cards come back when you open this queue again, as long as their transcripts are loaded."
        }
        Queue::Settle => {
            "Turns appear here when a teammate’s labels, imported on the Evaluate page, differ from yours."
        }
    };
    view! { <Empty title="No more cards"><p>{why}</p></Empty> }.into_any()
}

fn set_picker(desk: Desk) -> AnyView {
    let sets = [("dev", "Dev, which the model learns from"), ("holdout", "Holdout, which is only scored")];
    let pick = move |event: leptos::ev::Event| {
        desk.set.set(if event_target_value(&event) == "dev" { LabelSet::Dev } else { LabelSet::Holdout });
        // The keys do nothing while a field has the focus.
        let _ = event_target::<web_sys::HtmlElement>(&event).blur();
    };
    let chosen = Signal::derive(move || desk.set.get().name().to_owned());
    view! {
        <label class="push muted small">
            "New labels go to "
            <select on:change=pick>{options(sets.map(|(key, name)| (key.into(), name.into())).into(), chosen)}</select>
        </label>
    }
    .into_any()
}
