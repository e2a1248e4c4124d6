//! The cards in hand. Moving among them never waits for the engine.

use debrief::evaluate::queue::Queue;
use debrief::evaluate::{Choice, Edit, LabelSet};
use debrief::id::Id;
use debrief::view::Query;
use debrief::view::labels::{Card, DealCards};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::{client, labels, route};

/// More are dealt when fewer than this many wait.
pub const HAND: usize = 20;

/// Tops up `cards` as `position` nears their end. `next` asks for a [`HAND`] beyond those that it is shown.
pub fn keep_dealt<C: Send + Sync + 'static, Q: Query<Answer = Vec<C>> + 'static>(
    cards: RwSignal<Vec<C>>,
    position: RwSignal<usize>,
    is_dry: RwSignal<bool>,
    next: impl Fn(&[C]) -> Q + 'static,
) {
    let is_dealing = RwSignal::new(false);
    Effect::new(move || {
        if is_dealing.get() || is_dry.get() || cards.read().len() >= position.get() + HAND {
            return;
        }
        is_dealing.set(true);
        let answer = client::ask(next(&cards.read()));
        spawn_local(async move {
            let more = answer.await.unwrap_or_default();
            is_dry.try_set(more.len() < HAND);
            cards.try_update(|cards| cards.extend(more));
            is_dealing.try_set(false);
        });
    });
}

#[derive(Clone, Copy)]
pub struct Deck {
    queue: Queue,
    set: RwSignal<LabelSet>,
    cards: RwSignal<Vec<Card>>,
    /// One past the last card when all have been seen.
    pub position: RwSignal<usize>,
    /// Each label that was given here: its card's position, and what the card had before.
    history: RwSignal<Vec<(usize, Option<Choice>)>>,
    /// The queue has no more to deal.
    pub is_dry: RwSignal<bool>,
    pub refusal: RwSignal<Option<String>>,
}

impl Deck {
    pub fn new(queue: Queue, set: RwSignal<LabelSet>) -> Self {
        let (cards, position, history, is_dry, refusal) = Default::default();
        let deck = Self { queue, set, cards, position, history, is_dry, refusal };
        keep_dealt(cards, position, is_dry, move |cards: &[Card]| {
            let dealt = cards.iter().map(|card| card.id).collect();
            DealCards { queue, filter: untrack(route::filter), dealt, count: HAND }
        });
        deck
    }

    pub fn read<T>(self, read: impl FnOnce(&Card) -> T) -> Option<T> {
        self.cards.read().get(self.position.get()).map(read)
    }

    pub fn label(self, choice: Choice) {
        let Some(before) = self.read(|card| card.label) else { return };
        let position = self.position.get();
        self.history.write().push((position, before));
        self.give(position, Some(choice), true, |id, choice, set| Edit::Label { id, choice, set });
        self.skip();
    }

    pub fn skip(self) {
        self.position.set((self.position.get() + 1).min(self.cards.read().len()));
    }

    pub fn back(self) {
        self.position.set(self.position.get().saturating_sub(1));
    }

    pub fn undo(self) {
        let Some((position, before)) = self.history.write().pop() else { return };
        let is_still_settled = self.history.read().iter().any(|earlier| earlier.0 == position);
        self.give(position, before, is_still_settled, |id, dealt_with, set| Edit::Undo {
            id,
            dealt_with,
            set,
        });
        self.position.set(position);
    }

    fn give(
        self,
        position: usize,
        choice: Option<Choice>,
        is_settled: bool,
        edit: fn(Id, Option<Choice>, LabelSet) -> Edit,
    ) {
        let (id, before) = {
            let card = &mut self.cards.write()[position];
            (card.id, std::mem::replace(&mut card.label, choice))
        };
        let edit = match choice {
            Some(choice) if self.queue == Queue::Settle => Edit::Settle { id, choice, is_settled },
            _ => edit(id, choice, self.set.get()),
        };
        labels::edit(edit, move |outcome| {
            if outcome.is_err() {
                self.cards.try_update(|cards| cards[position].label = before);
                self.position.try_update(|shown| *shown = position.min(*shown));
            }
            self.refusal.try_set(outcome.err());
        });
    }
}
