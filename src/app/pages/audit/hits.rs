//! The places behind a flag, in a drawer. Each opens its turn in the reader.

use debrief::analyse::audit::Flag;
use debrief::id::Id;
use debrief::view::Slice;
use debrief::view::audit::{HitRow, ListHits};
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{Chip, Dialog, Pager, answered};
use crate::{format, route};

const PAGE: usize = 25;

#[derive(Clone, Copy)]
pub struct Hits {
    /// A flag, in one session or in all.
    shown: RwSignal<(Flag, Option<Id>)>,
    open: RwSignal<bool>,
}

impl Hits {
    pub fn new() -> Self {
        Self { shown: RwSignal::new((Flag::Frustration, None)), open: RwSignal::new(false) }
    }

    pub fn button(self, class: impl Into<String>, flag: Flag, session: Option<Id>, text: String) -> AnyView {
        let show = move |_| {
            self.shown.set((flag, session));
            self.open.set(true);
        };
        view! { <button class=class.into() title="Show these turns" on:click=show>{text}</button> }.into_any()
    }

    pub fn drawer(self) -> AnyView {
        let title = Signal::derive(move || self.shown.get().0.title().to_owned());
        view! { <Dialog title open=self.open class="drawer">{list(self.shown.get())}</Dialog> }.into_any()
    }
}

fn list((flag, session): (Flag, Option<Id>)) -> AnyView {
    let offset = RwSignal::new(0);
    let slice = move || Slice { offset: offset.get(), limit: PAGE };
    let hits = use_answer(move || ListHits { filter: route::filter(), flag, session, slice: slice() });
    let order = if flag.estimates_waste() { ", the most wasteful first" } else { ", newest first" };
    let list = answered(hits, move |hits| {
        view! {
            <p class="muted small">{format::counted(hits.total, flag.noun())}{(hits.total > 1).then_some(order)}</p>
            <ol class="list">{hits.rows.iter().map(row).collect_view()}</ol>
        }
    });
    let total = Signal::derive(move || hits.get().map_or(0, |hits| hits.total));
    view! { <div>{list} <Pager offset total size=PAGE /></div> }.into_any()
}

fn row(hit: &HitRow) -> AnyView {
    let kinds = hit.kinds.iter().cloned().map(|kind| view! { <Chip>{kind}</Chip> });
    let place = hit.turn.map_or("with no turn of yours".to_owned(), |(_, number)| format!("turn {number}"));
    let wasted = (hit.wasted > 0).then(|| format!("about {} tokens", format::compact(hit.wasted)));
    let facts = [Some(format!("{}, {place}", hit.project)), hit.at.map(format::moment), wasted];
    view! {
        <li>
            <a class="turn-row audit-hit" href=hit.turn.map(|(id, _)| route::reader(hit.session, Some(id)))>
                <div class="turn-row-head">
                    <b class="clip">{hit.session_name.clone()}</b>
                    <span class="row">{kinds.collect_view()}</span>
                </div>
                <p class="verbatim">{hit.note.clone()}</p>
                <p class="facts">{facts.into_iter().flatten().map(|fact| view! { <span>{fact}</span> }).collect_view()}</p>
            </a>
        </li>
    }
    .into_any()
}
