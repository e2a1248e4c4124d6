//! The offer of a panel under a prompt, and the log of what the person does with it.

use std::cell::RefCell;
use std::time::Duration;

use debrief::evaluate::Edit;
use debrief::id::Id;
use debrief::second_opinion::{self, Response};
use leptos::html::Div;
use leptos::prelude::*;

use super::Subject;
use crate::labels;

/// An offer counts as seen if it is on screen at one of these glances. Scrolling past it is not seeing it.
const GLANCE: Duration = Duration::from_millis(500);

thread_local! {
    static UNLOGGED: RefCell<Vec<(Id, bool, Response)>> = RefCell::default();
}

#[component]
pub fn Offer(id: Id, is_active: bool) -> impl IntoView {
    let (node, is_seen) = (NodeRef::<Div>::new(), StoredValue::new(false));
    let glance = move || {
        let Some(place) =
            node.get_untracked().filter(|_| !is_seen.get_value()).map(|it| it.get_bounding_client_rect())
        else {
            return;
        };
        let height = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default();
        if place.top() >= 0.0 && place.bottom() <= height && !document().hidden() {
            is_seen.set_value(true);
            log(id, is_active, Response::Saw);
        }
    };
    if let Ok(glances) = set_interval_with_handle(glance, GLANCE) {
        on_cleanup(move || glances.clear());
    }
    let take = move |_| {
        log(id, is_active, Response::Clicked);
        super::open(Subject::Offer(id, is_active));
    };
    let decline = move |_| log(id, is_active, Response::Declined);
    view! {
        <div node_ref=node class="row offer" class:active=is_active>
            {is_active.then(|| view! { <span>"Other models may well answer this differently."</span> })}
            <button class=if is_active { "button" } else { "link" } on:click=take>"Take this to a panel"</button>
            {is_active.then(|| view! { <button class="button quiet" on:click=decline>"No, thanks"</button> })}
        </div>
    }
}

/// What comes at one moment is logged together.
pub fn log(id: Id, is_active: bool, response: Response) {
    if UNLOGGED.with_borrow(Vec::is_empty) {
        let flush = || labels::change(Edit::Gate(second_opinion::Edit::Log(UNLOGGED.take())));
        set_timeout(flush, Duration::from_millis(30));
    }
    UNLOGGED.with_borrow_mut(|all| all.push((id, is_active, response)));
}
