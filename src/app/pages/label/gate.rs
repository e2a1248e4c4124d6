//! The gate's queue: did this prompt deserve a panel? Cards come from high, near and low scores alike.

use debrief::classify::GateClass;
use debrief::evaluate::Edit;
use debrief::id::Id;
use debrief::second_opinion::Edit as GateEdit;
use debrief::view::gate::DealGateCards;
use leptos::prelude::*;

use super::deck::{HAND, keep_dealt};
use crate::components::{Empty, Loading, shortcut};
use crate::intake::use_intake;
use crate::labels;
use crate::route::Route;

const CHOICES: [(&str, &str, &str, Option<GateClass>); 3] = [
    ("1", "A choice", "One answer would silently settle a real trade-off", Some(GateClass::Choice)),
    ("2", "A review", "It is open-ended, and one pass can miss things", Some(GateClass::Coverage)),
    ("3", "Neither", "A lookup, a localised fix or an order to build, however hard", None),
];

pub fn prompts() -> AnyView {
    let status = use_intake().status;
    (move || status.with(|_| untrack(table))).into_any()
}

fn table() -> AnyView {
    let cards = RwSignal::new(Vec::<(Id, [String; 3])>::new());
    let (position, is_dry) = (RwSignal::new(0), RwSignal::new(false));
    keep_dealt(cards, position, is_dry, |cards| DealGateCards {
        dealt: cards.iter().map(|card| card.0).collect(),
        count: HAND,
    });
    let shown = Memo::new(move |_| cards.read().get(position.get()).cloned());
    let skip = move || position.update(|place| *place += usize::from(shown.read_untracked().is_some()));
    let edit = move |edit: &dyn Fn(Id) -> GateEdit| {
        shown.get().into_iter().for_each(|(id, _)| labels::change(Edit::Gate(edit(id))))
    };
    let undo = move || {
        if let Some(earlier) = position.get().checked_sub(1) {
            position.set(earlier);
            edit(&GateEdit::Unlabel);
        }
    };
    let choices = CHOICES.map(|(key, name, meaning, class)| {
        let choose = move || {
            edit(&|id| GateEdit::Label(id, class));
            skip();
        };
        shortcut(key, name, choose);
        view! { <button class="button" title=meaning on:click=move |_| choose()><kbd aria-hidden="true">{key}</kbd>{name}</button> }
    });
    shortcut("s", "Skip", skip);
    shortcut("u", "Undo", undo);
    let face = move || match shown.get() {
        Some((_, messages)) => face(messages),
        None if is_dry.get() => {
            view! { <Empty title="No more cards"><p>"Drop more transcripts for more prompts."</p></Empty> }
                .into_any()
        }
        None => Loading().into_any(),
    };
    view! {
        <p>"Would two strong models, answering this on their own, likely say things that you would act on differently?"</p>
        <div class="label-card" aria-live="polite" data-card=move || shown.get().map(|card| card.0.to_string())>{face}</div>
        <fieldset class="label-reactions" aria-label="Your label" disabled=move || shown.read().is_none()>{choices}</fieldset>
        <div class="row label-moves">
            <button class="button quiet" on:click=move |_| skip()><kbd aria-hidden="true">"s"</kbd>"Skip"</button>
            <button class="button quiet" on:click=move |_| undo()><kbd aria-hidden="true">"u"</kbd>"Undo"</button>
            <a class="push small" href=|| Route::SecondOpinion.href("")>"See the gate’s precision"</a>
        </div>
    }
    .into_any()
}

fn face([opening, previous, latest]: [String; 3]) -> AnyView {
    let earlier = if opening == previous { opening } else { format!("{opening}\n\n…\n\n{previous}") };
    view! {
        <div class="label-exchange">
            <h2>"Earlier"</h2>
            <div class="label-reply" tabindex="0" role="group" aria-label="Your earlier messages">
                <p class="verbatim">{if earlier.is_empty() { "This opened the conversation.".to_owned() } else { earlier }}</p>
            </div>
            <h2>"You"</h2>
            <p class="label-message verbatim" tabindex="0">{latest}</p>
        </div>
        <p class="label-hints">"You see what the gate sees, and not its score."</p>
    }
    .into_any()
}
