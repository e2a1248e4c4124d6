//! Single-key shortcuts, and the list of them that `?` opens.

use leptos::ev;
use leptos::prelude::*;
use web_sys::Element;

use super::Dialog;

thread_local! {
    static IN_USE: ArcRwSignal<Vec<(&'static str, &'static str)>> = ArcRwSignal::default();
}

/// Runs `act` on `key` (a `KeyboardEvent.key`) for as long as the calling component is shown,
/// unless the person is typing or a dialog is open.
pub fn shortcut(key: &'static str, does: &'static str, act: impl Fn() + 'static) {
    listen(key, does, Box::new(act));
}

fn listen(key: &'static str, does: &'static str, act: Box<dyn Fn()>) {
    let listener = window_event_listener(ev::keydown, move |event| {
        if event.key() != key || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let busy = event_target::<Element>(&event)
            .closest("input:not([type=checkbox]), textarea, select")
            .ok()
            .flatten();
        if busy.or_else(|| document().query_selector("dialog[open]").ok().flatten()).is_none() {
            event.prevent_default();
            act();
        }
    });
    IN_USE.with(|keys| keys.write().push((key, does)));
    on_cleanup(move || {
        listener.remove();
        IN_USE.with(|keys| {
            let mut keys = keys.write();
            keys.iter().position(|&known| known == (key, does)).map(|index| keys.remove(index))
        });
    });
}

#[component]
pub fn ShortcutList() -> impl IntoView {
    let open = RwSignal::new(false);
    shortcut("?", "Show this list", move || open.set(true));
    let keys = || {
        let keys = IN_USE.with(|keys| keys.get()).into_iter();
        keys.map(|(key, does)| view! { <dt><kbd>{key}</kbd></dt><dd>{does}</dd> }).collect_view()
    };
    view! {
        <button class="link" on:click=move |_| open.set(true)>"Shortcuts"</button>
        <Dialog title="Keys on this page" open>
            <dl class="keys">{keys}</dl>
            <p class="muted">"In a chart, the arrow keys read the values and Enter opens the turns."</p>
        </Dialog>
    }
}
