//! The turns behind a number, in a drawer that any page can open.

use debrief::analyse::{Dates, Filter, Pick, Test};
use debrief::view::Slice;
use debrief::view::turns::{ListTurns, TurnRow};
use leptos::prelude::*;

use super::{Dialog, Empty, MarkChip, NoText, Pager, answered};
use crate::client::use_answer;
use crate::{format, route};

const PAGE: usize = 25;

thread_local! {
    static OPENED: ArcRwSignal<Option<Behind>> = ArcRwSignal::new(None);
}

/// Some turns, and what to call them.
#[derive(Clone)]
pub struct Behind {
    title: String,
    pick: Pick,
    filter: Option<Filter>,
    note: Option<&'static str>,
}

impl Behind {
    /// Picks from the turns that the filter bar selects.
    pub fn new(title: impl Into<String>, pick: impl Into<Pick>) -> Self {
        Self { title: title.into(), pick: pick.into(), filter: None, note: None }
    }

    /// Picks from the turns that `filter` selects instead.
    pub fn within(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Says why the turns' own marks may not match the figure.
    pub fn noted(self, note: Option<&'static str>) -> Self {
        Self { note, ..self }
    }

    pub fn open(&self) {
        OPENED.with(|opened| opened.set(Some(self.clone())));
    }
}

#[component]
pub fn TurnsDrawer() -> impl IntoView {
    let opened = RwSignal::from(OPENED.with(Clone::clone));
    let open = RwSignal::new(false);
    Effect::new(move || open.set(opened.read().is_some()));
    window_event_listener(leptos::ev::hashchange, move |_| open.set(false));
    let title = Signal::derive(move || opened.get().map(|behind| behind.title).unwrap_or_default());
    view! {
        <Dialog title open class="drawer">
            {opened.get().map(turn_list)}
        </Dialog>
    }
}

fn turn_list(Behind { pick, filter, note, .. }: Behind) -> AnyView {
    let only_pushback = RwSignal::new(false);
    let offset = super::use_offset(move || only_pushback.get());
    let is_mixed = note.is_none()
        && !pick.0.iter().any(|test| matches!(test, Test::PushedBack | Test::Stopped | Test::Mark(_)));
    let turns = use_answer(move || ListTurns {
        filter: filter.clone().unwrap_or_else(route::filter),
        pick: if only_pushback.get() { pick.clone().and(Test::PushedBack) } else { pick.clone() },
        slice: Slice { offset: offset.get(), limit: PAGE },
    });
    let total = Signal::derive(move || turns.get().map_or(0, |turns| turns.total));
    let summary = move || {
        let order = if total.get() > 1 { ", newest first" } else { "" };
        turns.get().map(|turns| format!("{}{order}", format::counted(turns.total, "turn")))
    };
    view! {
        <div>
            <div class="row turn-tools">
                <p role="status">{summary}</p>
                <label hidden=!is_mixed><input type="checkbox" bind:checked=only_pushback />"Only where I pushed back"</label>
            </div>
            {note.map(|note| view! { <p class="muted small">{note}</p> })}
            {answered(turns, |turns| view! { <ol class="list">{turns.rows.iter().map(turn_row).collect_view()}</ol> })}
            <Pager offset total size=PAGE />
        </div>
    }
    .into_any()
}

pub fn turn_row(turn: &TurnRow) -> AnyView {
    let said = |who, class, text: &str| {
        (!text.is_empty()).then(
            || view! { <p class="said"><span>{who}</span><span class=class>{text.to_owned()}</span></p> },
        )
    };
    let (session, id) = (turn.session, turn.id);
    view! {
        <li>
            <a class="turn-row" href=move || route::reader(session, Some(id))>
                <div class="turn-row-head">
                    <b class="clip">{turn.session_name.clone()}</b>
                    <MarkChip mark=turn.mark theme=turn.theme />
                </div>
                {(!turn.has_text).then(NoText)}
                {said("You", "clamp", &turn.prompt)}
                {said("Agent", "clamp muted", &turn.reply)}
                {said("You", "clamp", turn.reaction.as_deref().unwrap_or_default())}
                <p class="facts">
                    <span>{turn.project.clone()}", turn "{turn.number}</span>
                    {turn.at.map(|at| view! { <span>{format::moment(at)}</span> })}
                    {turn.tool_calls.map(|calls| view! { <span>{format::counted(calls as usize, "tool call")}</span> })}
                    <span>{format::counted(turn.reply_words as usize, "word")}</span>
                </p>
            </a>
        </li>
    }
    .into_any()
}

/// What a page shows when the filter selects no turn.
#[component]
pub fn NoTurns() -> impl IntoView {
    let everything = || Filter::from(Dates::All);
    let is_unfiltered = move || [Filter::default(), everything()].contains(&route::filter());
    move || {
        if is_unfiltered() {
            return view! {
                <Empty title="No turns in these files">
                    <p>"A turn starts with a prompt that you typed, and these files hold none."</p>
                    <a class="button" href=route::Route::Sources.href("")>"See what was read"</a>
                </Empty>
            }
            .into_any();
        }
        view! {
            <Empty title="No turns match the filter">
                <button class="button" on:click=move |_| route::set_filter(everything())>"Show everything"</button>
            </Empty>
        }
        .into_any()
    }
}
