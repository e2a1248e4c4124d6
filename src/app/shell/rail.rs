//! The list of pages at the left.

use leptos::prelude::*;

use crate::charts::{Ribbon, Tone};
use crate::components::ShortcutList;
use crate::intake::{Status, use_intake};
use crate::kept::RefreshButton;
use crate::pages::Rail;
use crate::route::{self, Route};

#[component]
pub fn RailNav() -> impl IntoView {
    let intake = use_intake();
    let logo = vec![Tone::Neutral, Tone::Correction, Tone::More];
    view! {
        <nav class="rail" aria-label="Pages">
            <div class="brand">
                <span aria-hidden="true"><Ribbon cells=logo /></span>
                "Debrief"
            </div>
            {Rail::GROUPS.map(group)}
            <div class="rail-foot">
                {move || (intake.status.get() == Status::Ready).then(|| view! { <RefreshButton class="link" /> })}
                <button class="link" hidden=move || intake.status.get() != Status::Ready on:click=move |_| intake.clear()>
                    "Close these files"
                </button>
                <ShortcutList />
            </div>
        </nav>
    }
}

fn group((rail, name): (Rail, &'static str)) -> Option<AnyView> {
    let links: Vec<_> =
        Route::ALL.iter().copied().filter(|route| route.page().rail == rail).map(link).collect();
    let heading = (!name.is_empty()).then(|| view! { <p class="rail-group">{name}</p> });
    (!links.is_empty()).then(|| view! { <div>{heading}<ul>{links}</ul></div> }.into_any())
}

fn link(route: Route) -> AnyView {
    let is_current = move || route::current() == route || route::current().page().rail == Rail::Under(route);
    view! {
        <li>
            <a href=move || route.href("") aria-current=move || is_current().then_some("page")>{route.page().title}</a>
        </li>
    }
    .into_any()
}
