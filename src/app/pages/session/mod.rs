//! The session reader. Its address is `session/KEY`, or `session/KEY/TURN` to open at a turn.

mod calls;
mod cursor;
mod steps;
mod turn;

use std::sync::Arc;

use debrief::analyse::stuck::StuckRun;
use debrief::analyse::{Dates, Pick, Test};
use debrief::id::Id;
use debrief::view::session::{GetSession, SessionView};
use leptos::prelude::*;

use crate::charts::Ribbon;
use crate::client::use_answer;
use crate::components::{Behind, Empty, Loading, Opens, PageHeader, shortcut};
use crate::format::{self, counted};
use crate::kept::DeleteSession;
use crate::route::{self, Route};
use cursor::Cursor;

const PAGE: usize = 20;
/// How many stuck runs the bar has room to name. The ribbon marks them all.
const STUCK_CHIPS: usize = 3;

/// The session that is being read.
#[derive(Clone, Copy)]
struct Reading {
    key: Memo<Id>,
    answer: ReadSignal<Option<Arc<Option<SessionView>>>>,
}

impl Reading {
    fn with<T>(self, read: impl FnOnce(&SessionView) -> T) -> Option<T> {
        self.answer.get()?.as_ref().as_ref().map(read)
    }
}

#[component]
pub fn Reader() -> impl IntoView {
    let part = |index| route::detail().split('/').nth(index).and_then(|id| id.parse::<Id>().ok());
    let (key, turn) = (Memo::new(move |_| part(0).unwrap_or_default()), Memo::new(move |_| part(1)));
    let answer = use_answer(move || GetSession { key: key.get(), around: turn.get(), page_size: PAGE });
    let reading = Reading { key, answer };
    let is_found = Memo::new(move |_| answer.get().map(|answer| answer.is_some()));
    move || match is_found.get() {
        None => Loading().into_any(),
        Some(true) => untrack(|| session(reading, Cursor::new(reading, turn))),
        Some(false) => view! {
            <PageHeader title="Session">"This session is not loaded."</PageHeader>
            <Empty title="Drop its transcript to read it">
                <a class="button" href=|| Route::Sessions.href("")>"See the loaded sessions"</a>
            </Empty>
        }
        .into_any(),
    }
}

fn session(reading: Reading, cursor: Cursor) -> AnyView {
    let ids =
        move || reading.with(|session| session.turns.rows.iter().map(|turn| turn.id).collect::<Vec<_>>());
    // Each turn is drawn again only when it changes, so that a new label leaves the others as they are.
    let article = move |id: Id| {
        let found = move |_: Option<&_>| {
            reading.with(|session| session.turns.rows.iter().find(|turn| turn.id == id).cloned())
        };
        let (found, agent) =
            (Memo::new(move |old| found(old).flatten()), untrack(|| reading.with(|session| session.agent)));
        move || {
            let (turn, agent) = (found.get()?, agent?);
            Some(untrack(|| turn::article(turn, agent, cursor)))
        }
    };
    let back = view! {
        <a class="button quiet" href=|| Route::Sessions.href("")>"All sessions"</a>
        <DeleteSession key=reading.key />
    };
    let lede = move || reading.with(|session| lede(reading.key.get(), session));
    view! {
        <div class="reader">
            <PageHeader title="Session" actions=back.into_any() lede=lede.into_any()>
                {move || reading.with(|session| session.name.clone())}
            </PageHeader>
            {toolbar(reading, cursor)}
            {move || reading.with(|session| page_link("Earlier turns", session.turns.offset.checked_sub(1), cursor))}
            <For each=move || ids().unwrap_or_default() key=|&id| id children=article />
            {move || {
                reading.with(|session| {
                    let next = Some(session.turns.offset + PAGE).filter(|&next| next < session.turns.total);
                    page_link("Later turns", next, cursor)
                })
            }}
        </div>
    }
    .into_any()
}

fn lede(key: Id, session: &SessionView) -> AnyView {
    let pushback = session.pushback;
    let behind =
        Behind::new("Pushed back in this session", Pick::from(Test::Session(key)).and(Test::PushedBack))
            .within(Dates::All.into());
    let rate = pushback.value().map(|rate| {
        let share = format!("{} of the {}", pushback.hits, counted(pushback.of, "turn"));
        view! { "You pushed back on "<Opens behind>{share}</Opens>" that you reacted to ("{format::percent(rate)}"). " }
    });
    let origin = format!("{} in {}, session {}.", session.agent.name(), session.project, session.sid);
    view! { {rate}<span class="muted">{origin}</span> }.into_any()
}

fn toolbar(reading: Reading, cursor: Cursor) -> AnyView {
    let button = move |key, label, act: fn(Cursor)| {
        shortcut(key, label, move || act(cursor));
        view! { <button class="button" aria-keyshortcuts=key on:click=move |_| act(cursor)>{label}<kbd aria-hidden="true">{key}</kbd></button> }
    };
    let ribbon = move || {
        let cells = reading.with(|session| session.ribbon.iter().map(|&(_, mark)| mark.into()).collect())?;
        let marks = reading.with(|session| session.stuck.iter().map(|run| run.cells.clone()).collect())?;
        let current = Signal::derive(move || cursor.index());
        Some(view! { <Ribbon cells marks current on_pick=move |index| cursor.go(index) tall=true /> })
    };
    let stuck = move || {
        let chip = |run: &StuckRun| {
            let start = run.cells.start;
            view! { <button class="chip bad" on:click=move |_| cursor.go(start)>{format::stuck_run(run)}</button> }
        };
        reading.with(|session| session.stuck.iter().take(STUCK_CHIPS).map(chip).collect_view())
    };
    let place = move || {
        reading.with(|session| {
            format!("Turn {} of {}", cursor.index().unwrap_or(0) + 1, format::count(session.ribbon.len()))
        })
    };
    view! {
        <div class="reader-bar">
            <div class="reader-ribbon">{ribbon}</div>
            <div class="row">
                {stuck}
                <span class="muted small">{place}</span>
                {button("k", "Previous", Cursor::previous)}
                {button("j", "Next", Cursor::next)}
                {button("n", "Next correction", Cursor::next_pushback)}
            </div>
        </div>
    }
    .into_any()
}

fn page_link(label: &'static str, to: Option<usize>, cursor: Cursor) -> Option<AnyView> {
    let index = to?;
    Some(
        view! { <button class="button reader-more" on:click=move |_| cursor.go(index)>{label}</button> }
            .into_any(),
    )
}
