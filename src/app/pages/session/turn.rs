//! One turn in the reader: its header, the prompt, and what followed.

use debrief::event::Agent;
use debrief::view::session::TurnView;
use leptos::prelude::*;

use super::cursor::Cursor;
use super::steps::{step, typed};
use crate::components::{MarkChip, NoText};
use crate::format::{self, counted};
use crate::pages::label::Relabel;
use crate::panel::Offer;

pub fn article(turn: TurnView, agent: Agent, cursor: Cursor) -> AnyView {
    let (id, name) = (turn.id, format!("Turn {}", turn.number));
    let facts = [
        turn.at.map(format::moment),
        turn.model.clone(),
        turn.minutes.map(format::minutes),
        (turn.reply_words > 0).then(|| counted(turn.reply_words as usize, "word")),
    ];
    let actions = actions(&turn);
    view! {
        <article
            class="turn"
            id=format!("turn-{id}")
            tabindex="-1"
            aria-label=name.clone()
            aria-current=move || cursor.is_at(id).then_some("true")
        >
            <header class="row">
                <h2><a href=move || cursor.href(id)>{name.clone()}</a></h2>
                <p class="facts">{facts.into_iter().flatten().map(|fact| view! { <span>{fact}</span> }).collect_view()}</p>
                <div class="row push turn-actions">{actions}</div>
                {turn.corrects.map(|number| view! { <p class="corrects">"Your correction of turn "{number}</p> })}
            </header>
            {if turn.has_text { view! { <div class="prompt">{typed(turn.prompt)}</div> }.into_any() } else { NoText().into_any() }}
            {turn.has_text.then(|| view! { <Offer id is_active=turn.is_promoted /> })}
            {turn.steps.into_iter().map(|each| step(each, agent)).collect_view()}
        </article>
    }
    .into_any()
}

/// The right side of the header: how the turn ended, and what can be done with it.
fn actions(turn: &TurnView) -> Vec<AnyView> {
    vec![
        view! { <span class="muted small">"Your reaction"</span> <MarkChip mark=turn.mark theme=turn.theme /> }
            .into_any(),
        turn.reaction.map(|verdict| view! { <Relabel id=turn.id verdict /> }).into_any(),
    ]
}
