//! The frame around every page, and the choice of what to show in it.

mod banners;
mod filter_bar;
mod focus;
mod rail;

use debrief::view::load::GetChoices;
use leptos::html::Main;
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{Empty, PageHeader, Toast, TurnsDrawer};
use crate::intake::{FileInputs, Status, use_intake};
use crate::kept::HistoryBanner;
use crate::labels::LabelNotices;
use crate::local_model::D1Notice;
use crate::pages::Needs;
use crate::panel::PanelDialog;
use crate::route::{self, Route};
use banners::{Banners, DropOverlay};
use filter_bar::FilterBar;
use rail::RailNav;

#[component]
pub fn Shell() -> impl IntoView {
    let intake = use_intake();
    let choices = use_answer(|| GetChoices(route::filter()));
    let has_turns = Memo::new(move |_| choices.get().is_some_and(|choices| choices.turns > 0));
    let is_reading = Memo::new(move |_| intake.status.get() == Status::Reading);
    let has_files = Memo::new(move |had: Option<&bool>| match intake.status.get() {
        Status::Reading => had == Some(&true) || intake.is_partial.get(),
        status => status == Status::Ready,
    });
    let is_loaded =
        move || intake.status.get() == Status::Ready || intake.is_partial.get() || has_turns.get();
    // `None` while the first files are being read.
    let shown = Memo::new(move |_| match route::current() {
        route if route.page().needs == Needs::Nothing || is_loaded() => Some(route),
        _ if is_reading.get() => None,
        _ => Some(Route::Start),
    });
    let is_filtered = Memo::new(move |_| {
        has_turns.get()
            && shown.get().is_some_and(|route| matches!(route.page().needs, Needs::Filter | Needs::Text))
    });

    Effect::new(move || {
        if intake.status.get() != Status::Empty && untrack(route::current) == Route::Start {
            route::go(&untrack(|| Route::Overview.href("")));
        }
    });

    focus::keep();
    let main = NodeRef::<Main>::new();
    let focus_page = move || main.get_untracked().map(|main| main.focus());
    Effect::new(move |earlier: Option<()>| {
        document().set_title(&format!("{} · Debrief", route::current().page().title));
        if earlier.is_some() {
            focus_page();
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    });

    // A keyed list of one, so that a page never inherits the elements of the last.
    let page = move |shown: Option<Route>| match shown {
        Some(route) if route.page().needs == Needs::Text => {
            let view = move |has_files| if has_files { route.view() } else { without_text(route) };
            view! { <For each=move || [has_files.get()] key=|&has_files| has_files children=view /> }
                .into_any()
        }
        Some(route) => route.view(),
        None => {
            view! { <h1 class="unseen">"Reading"</h1> <Empty title="Reading your transcripts…" /> }.into_any()
        }
    };
    view! {
        <div class="shell">
            <header class="side">
                <button class="button skip" on:click=move |_| drop(focus_page())>"Skip to the page"</button>
                <RailNav />
            </header>
            <div>
                <section class="top" aria-label="Status and filter">
                    <Banners />
                    <HistoryBanner has_turns />
                    <LabelNotices />
                    <D1Notice />
                    {move || is_filtered.get().then(|| view! { <FilterBar choices /> })}
                    <DropOverlay />
                </section>
                <main node_ref=main tabindex="-1">
                    <For each=move || [shown.get()] key=|shown| shown.map(|route| route as u8) children=page />
                </main>
            </div>
        </div>
        <FileInputs />
        <TurnsDrawer />
        <PanelDialog />
        <Toast />
    }
}

fn without_text(route: Route) -> AnyView {
    view! {
        <PageHeader title=route.page().title>"This page reads your words, and only the numbers are stored."</PageHeader>
        <Empty title="Drop your transcripts again"><p>"Drop them anywhere on the page, and it fills in."</p></Empty>
    }
    .into_any()
}
