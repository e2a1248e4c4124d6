//! A modal dialog, on the browser's own element, which traps focus and closes on Escape.

use leptos::html;
use leptos::prelude::*;

#[component]
pub fn Dialog(
    #[prop(into)] title: Signal<String>,
    open: RwSignal<bool>,
    /// `wide`, or `drawer` for a panel at the side.
    #[prop(optional)]
    class: &'static str,
    /// Built afresh on each opening.
    children: ChildrenFn,
) -> impl IntoView {
    let node = NodeRef::<html::Dialog>::new();
    let is_open = Memo::new(move |_| open.get());
    Effect::new(move || match node.get() {
        Some(dialog) if is_open.get() => drop(dialog.show_modal()),
        Some(dialog) => dialog.close(),
        None => {}
    });
    // Only the backdrop and Escape have the dialog itself as their target. `close` comes late, perhaps after a reopening.
    let dismiss = move |event: &web_sys::Event| {
        if event_target::<web_sys::Element>(event).tag_name() == "DIALOG" {
            open.set(false);
        }
    };
    let closed = move |_: web_sys::Event| {
        if node.try_get_untracked().flatten().is_some_and(|dialog| !dialog.open()) {
            open.set(false);
        }
    };
    view! {
        <dialog
            node_ref=node
            class=class
            aria-label=title
            on:close=closed
            on:cancel=move |event: web_sys::Event| dismiss(&event)
            on:mousedown=move |event| dismiss(&event)
        >
            <div class="dialog-head">
                <h2>{title}</h2>
                <button class="button quiet" on:click=move |_| open.set(false)>"Close"</button>
            </div>
            <div class="dialog-body stack">{move || is_open.get().then(|| untrack(|| children()))}</div>
        </dialog>
    }
}

/// A button that asks before it acts. The children say what will happen.
#[component]
pub fn ConfirmButton(
    #[prop(into)] label: String,
    #[prop(into)] on_confirm: Callback<()>,
    children: ChildrenFn,
) -> impl IntoView {
    let open = RwSignal::new(false);
    let label = Signal::stored(label);
    let confirm = move |_| {
        open.set(false);
        on_confirm.run(());
    };
    view! {
        <button class="button" on:click=move |_| open.set(true)>{label}</button>
        <Dialog title=label open>
            <p>{children()}</p>
            <div class="row">
                <button class="button primary" data-confirm="" on:click=confirm>{label}</button>
                <button class="button" on:click=move |_| open.set(false)>"Cancel"</button>
            </div>
        </Dialog>
    }
}
