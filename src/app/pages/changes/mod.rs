//! Changes: whether what the person changed has helped. Its address is `changes`, or `changes/ID`.

mod adopt;
mod form;
mod groups;
mod result;
mod trials;
mod verdict;

use debrief::analyse::Test;
use debrief::changes::{Change, Suggestion};
use debrief::view::changes::{ChangeList, ChangeRow, GetChange, ListChanges};
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{Behind, Column, Empty, Opens, PageHeader, Section, Table, Tabs, answered};
use crate::format;
use crate::route::{self, Route};
pub use adopt::AdoptButton;
use form::Form;

const COLUMNS: [Column; 5] = [
    Column::new("Change", "grow"),
    Column::new("Date", "number"),
    Column::new("Before", "number"),
    Column::new("After", "number"),
    Column::new("Verdict", "number"),
];

#[component]
pub fn ChangesPage() -> impl IntoView {
    let selected = Memo::new(|_| usize::from(route::detail().starts_with(trials::KEY)));
    let page = move |tab| {
        let names = vec!["Before and after".to_owned(), "Frozen trials".to_owned()];
        let select = |tab: usize| route::go(&Route::Changes.href(["", trials::KEY][tab]));
        let tabs = view! { <Tabs label="Method" tabs=names selected on_select=select /> }.into_any();
        if tab == 0 { before_and_after(tabs) } else { trials::page(tabs) }
    };
    view! { <For each=move || [selected.get()] key=|&tab| tab children=page /> }
}

fn before_and_after(tabs: AnyView) -> AnyView {
    let shown = use_answer(|| GetChange(route::detail().parse().ok()));
    let list = use_answer(|| ListChanges);
    let form = Form::new();
    let current = Memo::new(move |_| shown.get().and_then(|shown| Some(shown.as_ref().as_ref()?.0.clone())));
    let add = move |_| list.get().into_iter().for_each(|list| form.open(list.blank.clone()));
    let actions = view! {
        <button class="button" hidden=move || current.read().is_none() on:click=move |_| current.get().into_iter().for_each(|change| form.open(change))>
            "Edit"
        </button>
        <button class="button" on:click=add>"Add a change"</button>
    };
    let answer = move || {
        shown.get().map(|shown| match &*shown {
            Some((change, result)) => verdict::sentence(&result.comparison, change.measure.name(), None),
            None => "Change something, and see here whether it helped.".to_owned(),
        })
    };
    let lede = move || current.get().map(|change| result::lede(&change));
    view! {
        <PageHeader title="Changes" actions=actions.into_any() lede=lede.into_any()>{answer}</PageHeader>
        {tabs}
        {answered(shown, |shown| shown.as_ref().map_or_else(nothing_yet, |(change, found)| result::result(change, found)))}
        {move || list.get().map(|list| lists(&list, current, form))}
        <groups::Groups />
        {form.dialog()}
    }
    .into_any()
}

fn nothing_yet() -> AnyView {
    view! {
        <Empty title="No change is being followed yet">
            <p>
                "Press “I added this rule” beside any advice, or add a change of your own: a rule, a hook, a plugin "
                "or a model. Debrief then compares the turns before it with those that you drop later."
            </p>
            <a class="button" href=|| Route::Overview.href("")>"See what to tell the agent"</a>
        </Empty>
    }
    .into_any()
}

fn lists(list: &ChangeList, current: Memo<Option<Change>>, form: Form) -> AnyView {
    let changes = list.rows.clone();
    let followed = (changes.len() > 1).then(|| {
        let rows = move || changes.iter().map(|change| row(change, current)).collect::<Vec<_>>();
        view! { <Section title="All your changes"><Table label="Changes" columns=&COLUMNS rows /></Section> }
    });
    let items: Vec<_> = list.suggestions.iter().cloned().map(|found| suggestion(found, form)).collect();
    let suggested = (!items.is_empty()).then(|| {
        view! {
            <Section title="Seen in your transcripts" note="Edits to CLAUDE.md or AGENTS.md, and new models.">
                <ul class="list suggestions">{items}</ul>
            </Section>
        }
    });
    (followed, suggested).into_any()
}

fn row(
    ChangeRow { change, before, after, outcome }: &ChangeRow,
    current: Memo<Option<Change>>,
) -> Vec<AnyView> {
    let id = change.id;
    let is_current = move || current.read().as_ref().is_some_and(|change| change.id == id).then_some("true");
    let rate = |rate: &debrief::stats::Rate| {
        view! { {rate.percent()}<span class="muted">" of "{format::count(rate.of)}</span> }.into_any()
    };
    let name = view! {
        <a
            class="row-name clip"
            href=move || Route::Changes.href(&id.to_string())
            aria-current=is_current
            on:click=|_| window().scroll_to_with_x_and_y(0.0, 0.0)
        >
            {change.name.clone()}
        </a>
        <p class="clip muted small">{format!("{}, in {}", change.measure.describe(), result::scope(change))}</p>
    };
    vec![
        name.into_any(),
        format::day(change.day).into_any(),
        rate(before),
        rate(after),
        verdict::chip(*outcome),
    ]
}

fn suggestion(Suggestion { change, turn }: Suggestion, form: Form) -> AnyView {
    let behind = Behind::new(change.name.clone(), Test::Turns(vec![turn])).within(verdict::everywhere());
    let (name, facts) =
        (change.name.clone(), format!("{}, in {}", format::day(change.day), result::scope(&change)));
    view! {
        <li class="row">
            <Opens behind>{name}</Opens>
            <span class="muted clip">{facts}</span>
            <button class="button push" on:click=move |_| form.open(change.clone())>"Follow this change"</button>
        </li>
    }
    .into_any()
}
