//! For the session reader: why a reaction was judged as it was, and a way to say otherwise.

use debrief::classify::{Judge, Reason, Verdict};
use debrief::evaluate::{Choice, Edit, LabelSet};
use debrief::id::Id;
use debrief::view::labels::{ExplainVerdict, Explanation};
use leptos::prelude::*;

use super::choices::{self, CHOICES};
use crate::client::use_answer;
use crate::components::{Chip, Dialog, MarkChip, answered};
use crate::{format, labels};

#[component]
pub fn Relabel(id: Id, verdict: Verdict) -> impl IntoView {
    let open = RwSignal::new(false);
    let give = Callback::new(move |choice: Option<Choice>| {
        open.set(false);
        labels::change(Edit::Label { id, choice, set: LabelSet::Dev });
    });
    let press = move |event: leptos::ev::KeyboardEvent| {
        let is_plain = open.get() && !(event.ctrl_key() || event.meta_key() || event.alt_key());
        if let Some(&(_, choice, _)) = CHOICES.iter().find(|known| is_plain && known.0 == event.key()) {
            event.stop_propagation();
            give.run(Some(choice));
        }
    };
    view! {
        {(verdict.judge == Judge::Label).then(|| view! { <Chip>"Your label"</Chip> })}
        <div on:keydown=press>
            <button class="button quiet" on:click=move |_| open.set(true)>"Why? Relabel"</button>
            <Dialog title="Your reaction to this turn" open class="relabel">
                {answered(use_answer(move || ExplainVerdict(id)), move |it| it.clone().map(|it| body(it, give)))}
            </Dialog>
        </div>
    }
}

fn body(
    Explanation { message, detected, reasons, label }: Explanation,
    give: Callback<Option<Choice>>,
) -> AnyView {
    let judge = match detected.judge {
        Judge::OwnRule => "One of your rules says ",
        Judge::PhraseRules => "The phrase rules say ",
        Judge::AdaptedModel => "The model, adapted to your labels, says ",
        Judge::NoWords => "With no words to judge, it counts as ",
        _ => "The model says ",
    };
    let chance = detected.chances.map(|chances| format::percent(chances[detected.reaction as usize].into()));
    let words = |lead: &'static str, is_next: bool| {
        let word = |reason: &Reason| view! { <mark>{reason.words.clone()}</mark> };
        let words: Vec<_> = reasons.iter().filter(|reason| reason.from_next == is_next).map(word).collect();
        (!words.is_empty())
            .then(|| view! { <p class="row reasons"><span class="muted">{lead}</span>{words}</p> })
    };
    view! {
        <p class="label-message verbatim" tabindex="0" hidden=message.is_empty()>{message.clone()}</p>
        <p>
            {judge}<MarkChip mark=detected.reaction.into() theme=detected.theme />
            {chance.map(|chance| format!(" with a chance of {chance}"))}
        </p>
        {words("The words that drove it:", false)}
        {words("From the agent’s next words:", true)}
        {choices::buttons(Signal::stored(label), Callback::new(move |choice| give.run(Some(choice))))}
        <p hidden=label.is_none()>
            <button class="button quiet" on:click=move |_| give.run(None)>"Remove my label"</button>
        </p>
    }
    .into_any()
}
