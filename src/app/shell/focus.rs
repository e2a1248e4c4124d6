//! Keeps the keyboard's place when the control that it was on is removed, hidden or disabled.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, MutationObserver, MutationObserverInit};

const OUT_OF_REACH: &str = "[hidden], dialog:not([open]), button:disabled";

/// Focus then goes to the nearest thing around it that is left.
pub fn keep() {
    // The focused element, and then all that it was in.
    let trail = StoredValue::new_local(Vec::<Element>::new());
    window_event_listener(ev::focusin, move |event| {
        trail.set_value(
            std::iter::successors(Some(event_target(&event)), |it: &Element| it.parent_element()).collect(),
        );
    });
    let is_left = |element: &Element| element.is_connected() && element.closest(OUT_OF_REACH) == Ok(None);
    let recover = move || {
        let is_lost = document().active_element().is_none_or(|it| it.tag_name() == "BODY" || !is_left(&it));
        if is_lost && trail.read_value().first().is_some_and(|focused| !is_left(focused)) {
            // Each loss is tried once, since trying is itself a change that brings this back.
            let around = std::mem::take(&mut *trail.write_value());
            around.into_iter().filter(is_left).any(|element| takes_focus(element.unchecked_ref()));
        }
    };
    let changes = MutationObserverInit::new();
    changes.set_subtree(true);
    changes.set_child_list(true);
    changes.set_attributes(true);
    let observer = MutationObserver::new(Closure::<dyn Fn()>::new(recover).into_js_value().unchecked_ref());
    let _ = observer.and_then(|observer| observer.observe_with_options(&document(), &changes));
}

/// A style may have hidden it.
fn takes_focus(element: &HtmlElement) -> bool {
    // Once written, even -1 lets any element take focus.
    element.set_tab_index(element.tab_index());
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    element.focus_with_options(&options).is_ok() && document().active_element().as_ref() == Some(element)
}
