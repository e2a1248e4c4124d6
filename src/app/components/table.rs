//! A table whose rows the engine sorts and pages, with the controls for both.

use leptos::prelude::*;

use crate::format;

pub struct Column {
    pub title: &'static str,
    /// Any of `number` (set right), `count` (set left), `grow` (takes the spare width) and
    /// `optional` (left out when narrow). Numbers and counts sort from the largest.
    pub class: &'static str,
    pub sortable: bool,
}

impl Column {
    pub const fn new(title: &'static str, class: &'static str) -> Self {
        Self { title, class, sortable: false }
    }

    pub const fn sortable(title: &'static str, class: &'static str) -> Self {
        Self { title, class, sortable: true }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Sort {
    pub column: usize,
    pub descending: bool,
}

#[component]
pub fn Table(
    #[prop(into)] label: String,
    columns: &'static [Column],
    /// One view for each column of each row. It is called again when a signal that it reads changes.
    #[prop(into)]
    rows: Callback<(), Vec<Vec<AnyView>>>,
    #[prop(optional)] sort: Option<RwSignal<Sort>>,
) -> impl IntoView {
    let headings = columns.iter().enumerate().map(|(index, column)| heading(index, column, sort));
    let row = move |cells: Vec<AnyView>| {
        let cells =
            cells.into_iter().zip(columns).map(|(cell, column)| view! { <td class=column.class>{cell}</td> });
        view! { <tr>{cells.collect_view()}</tr> }
    };
    view! {
        <table class="table" aria-label=label>
            <thead><tr>{headings.collect_view()}</tr></thead>
            <tbody>{move || rows.run(()).into_iter().map(row).collect_view()}</tbody>
        </table>
    }
}

fn heading(index: usize, column: &'static Column, sort: Option<RwSignal<Sort>>) -> AnyView {
    let Some(sort) = sort.filter(|_| column.sortable) else {
        return view! { <th scope="col" class=column.class>{column.title}</th> }.into_any();
    };
    let descending = move || Some(sort.get()).filter(|sort| sort.column == index).map(|sort| sort.descending);
    let order = move || descending().map(|descending| if descending { "descending" } else { "ascending" });
    let toggle = move |_| {
        let descending = descending()
            .map_or(column.class.contains("number") || column.class.contains("count"), |descending| {
                !descending
            });
        sort.set(Sort { column: index, descending });
    };
    view! {
        <th scope="col" class=column.class aria-sort=order>
            <button on:click=toggle>{column.title}</button>
        </th>
    }
    .into_any()
}

/// A [`Pager`]'s offset, which returns to the start when a signal that `list` reads changes.
pub fn use_offset<T>(list: impl Fn() -> T + 'static) -> RwSignal<usize> {
    let offset = RwSignal::new(0);
    Effect::new(move || {
        list();
        offset.set(0);
    });
    offset
}

/// Steps through a long list. It is not shown while the list fits on one page.
#[component]
pub fn Pager(
    /// The first row shown, counted from 0.
    offset: RwSignal<usize>,
    #[prop(into)] total: Signal<usize>,
    size: usize,
) -> impl IntoView {
    // A filter can shrink the list to less than the offset.
    Effect::new(move || {
        if offset.get_untracked() >= total.get().max(1) {
            offset.set(0);
        }
    });
    let end = move || (offset.get() + size).min(total.get());
    let range = move || {
        format!(
            "{}–{} of {}",
            format::count(offset.get() + 1),
            format::count(end()),
            format::count(total.get())
        )
    };
    let step = move |event: leptos::ev::MouseEvent, to: usize| {
        offset.set(to);
        let pager = event_target::<web_sys::Element>(&event).parent_element();
        let list = pager.and_then(|pager| pager.parent_element());
        if let Some(list) = list.filter(|list| list.get_bounding_client_rect().top() < 0.0) {
            list.scroll_into_view();
        }
    };
    view! {
        <div class="row pager" hidden=move || { total.get() <= size }>
            <span aria-live="polite">{range}</span>
            <button
                class="button"
                disabled=move || offset.get() == 0
                on:click=move |event| step(event, offset.get().saturating_sub(size))
            >
                "Previous"
            </button>
            <button class="button" disabled=move || end() == total.get() on:click=move |event| step(event, end())>
                "Next"
            </button>
        </div>
    }
}
