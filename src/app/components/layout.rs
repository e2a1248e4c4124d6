//! The skeleton of a page: its header, sections, tabs and folds.

use leptos::prelude::*;

/// The page's name and its answer. The children are that answer, in one sentence.
#[component]
pub fn PageHeader(
    #[prop(into)] title: String,
    /// Buttons at the top right.
    #[prop(optional)]
    actions: Option<AnyView>,
    /// A line or two in support of the answer.
    #[prop(optional)]
    lede: Option<AnyView>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="page-header">
            <div class="row">
                <h1>{title}</h1>
                <div class="row push">{actions}</div>
            </div>
            <p class="answer">{children()}</p>
            {lede.map(|lede| view! { <p class="lede">{lede}</p> })}
        </div>
    }
}

/// Sections inside `<div class="columns">` stand side by side where there is room.
#[component]
pub fn Section(
    #[prop(into)] title: String,
    #[prop(optional, into)] note: String,
    #[prop(optional)] actions: Option<AnyView>,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="section">
            <header>
                <div class="row">
                    <h2>{title}</h2>
                    <div class="row push">{actions}</div>
                </div>
                {(!note.is_empty()).then(|| view! { <p>{note}</p> })}
            </header>
            {children()}
        </section>
    }
}

/// A row of choices, of which the page shows the selected one below.
#[component]
pub fn Tabs(
    #[prop(into)] label: String,
    tabs: Vec<String>,
    #[prop(into)] selected: Signal<usize>,
    #[prop(into)] on_select: Callback<usize>,
) -> impl IntoView {
    let tabs = tabs.into_iter().enumerate().map(|(index, name)| {
        let pressed = move || (selected.get() == index).to_string();
        view! { <button aria-pressed=pressed on:click=move |_| on_select.run(index)>{name}</button> }
    });
    view! { <div class="tabs" role="group" aria-label=label>{tabs.collect_view()}</div> }
}

/// Content that is built only once the person unfolds it.
#[component]
pub fn Fold(summary: AnyView, #[prop(optional)] class: &'static str, children: ChildrenFn) -> impl IntoView {
    let open = RwSignal::new(false);
    let toggled = move |event: web_sys::Event| {
        let is_open = event_target::<web_sys::Element>(&event).has_attribute("open");
        open.try_maybe_update(|open| (std::mem::replace(open, is_open) != is_open, ()));
    };
    view! {
        <details class=format!("fold {class}") prop:open=open on:toggle=toggled>
            <summary>{summary}</summary>
            {move || open.get().then(|| untrack(|| children()))}
        </details>
    }
}
