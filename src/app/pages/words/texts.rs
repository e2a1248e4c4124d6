//! Lists of hearts and heads: the one on the page, and the drawer behind each number.

use debrief::analyse::Filter;
use debrief::analyse::words::Kind;
use debrief::analyse::words::proof::Tally;
use debrief::event::Agent;
use debrief::view::Slice;
use debrief::view::words::{Call, GetText, ListTexts, TextRow, Texts};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, use_answer};
use crate::components::{Chip, Dialog, Mood, Pager, SearchBox, Section, Tabs, answered, options, use_offset};
use crate::format::{self, count, counted};
use crate::route;

const PAGE: usize = 20;

const HEARTS: [(Texts, &str); 6] = [
    (Texts::Hearts, "Every kind"),
    (Texts::Kind(Kind::Prompt), "Prompts"),
    (Texts::Kind(Kind::Relay), "Relays"),
    (Texts::Kind(Kind::Slash), "Commands"),
    (Texts::Chores, "Chores"),
    (Texts::Templates, "Templates"),
];

/// Every heart or head, with a search and a choice of kind or reason.
pub fn browser(tally: Signal<Tally>) -> AnyView {
    let (tab, chosen, search) =
        (RwSignal::new(0), RwSignal::new(String::new()), RwSignal::new(String::new()));
    let choices = Memo::new(move |_| match tab.get() {
        0 => HEARTS.to_vec(),
        _ => {
            let reasons = tally
                .get()
                .removed
                .into_iter()
                .map(|(reason, _)| (Texts::Heads(Some(reason)), reason.describe()));
            [(Texts::Heads(None), "Every reason")].into_iter().chain(reasons).collect()
        }
    });
    let texts =
        move || choices.with(|all| all.iter().find(|choice| *chosen.read() == choice.1).unwrap_or(&all[0]).0);
    let named = move || {
        options(
            choices.get().iter().map(|choice| (choice.1.to_owned(), choice.1.to_owned())).collect(),
            chosen.into(),
        )
    };
    view! {
        <Section title="Hearts and heads" note="Every text, with the call that was made on it.">
            <Tabs label="Which texts" tabs=vec!["Hearts".to_owned(), "Heads".to_owned()] selected=tab on_select=move |index| tab.set(index) />
            <div class="row">
                <SearchBox label="Search the texts" text=search />
                <select aria-label="Kind or reason" on:change=move |event| chosen.set(event_target_value(&event))>{named}</select>
            </div>
            {list(Signal::derive(move || (route::filter(), texts(), search.get())))}
        </Section>
    }
    .into_any()
}

/// The texts behind a number.
#[derive(Clone, Copy)]
pub struct Drawer {
    shown: RwSignal<(String, Texts, Option<Agent>)>,
    is_open: RwSignal<bool>,
    agent: Option<Agent>,
}

impl Drawer {
    pub fn new() -> Self {
        Self {
            shown: RwSignal::new((String::new(), Texts::Hearts, None)),
            is_open: RwSignal::new(false),
            agent: None,
        }
    }

    /// The same drawer, for one agent's texts.
    pub fn of_agent(self, agent: Agent) -> Self {
        Self { agent: Some(agent), ..self }
    }

    pub fn opener(self, title: impl Into<String>, texts: Texts) -> Callback<()> {
        let title = title.into();
        Callback::new(move |()| {
            self.shown.set((title.clone(), texts, self.agent));
            self.is_open.set(true);
        })
    }

    pub fn link(self, number: String, title: impl Into<String>, texts: Texts) -> AnyView {
        let open = self.opener(title, texts);
        view! { <button class="opens" title="Show these texts" on:click=move |_| open.run(())>{number}</button> }.into_any()
    }

    pub fn view(self) -> AnyView {
        let wanted = Signal::derive(move || {
            let ((_, texts, agent), filter) = (self.shown.get(), route::filter());
            (Filter { agent: agent.or(filter.agent), ..filter }, texts, String::new())
        });
        let title = Signal::derive(move || self.shown.get().0);
        view! { <Dialog title open=self.is_open class="drawer">{list(wanted)}</Dialog> }.into_any()
    }
}

fn list(wanted: Signal<(Filter, Texts, String)>) -> AnyView {
    let offset = use_offset(move || wanted.get());
    let page = use_answer(move || {
        let (filter, texts, search) = wanted.get();
        ListTexts { filter, texts, search, slice: Slice { offset: offset.get(), limit: PAGE } }
    });
    let rows = answered(page, |page| {
        let order = if page.total > 1 { ", newest first" } else { "" };
        view! {
            <p class="muted small" role="status">{counted(page.total, "text")}{order}</p>
            <ol class="list">{page.rows.iter().map(row).collect_view()}</ol>
        }
    });
    let total = Signal::derive(move || page.get().map_or(0, |page| page.total));
    view! { <div class="texts">{rows}<Pager offset total size=PAGE /></div> }.into_any()
}

fn row(row: &TextRow) -> AnyView {
    let (id, whole) = (row.id, RwSignal::new(None::<String>));
    let toggle = move |_| match whole.get_untracked() {
        Some(_) => whole.set(None),
        None => spawn_local(async move {
            client::ask(GetText(id))
                .await
                .map_or_else(client::report, |text| drop(whole.try_set(Some(text))));
        }),
    };
    let excerpt = if row.excerpt.is_empty() { "(no words)".to_owned() } else { row.excerpt.clone() };
    let more = (!row.is_whole).then(|| {
        view! { <button class="link" on:click=toggle>{move || if whole.read().is_some() { "Show less" } else { "Show all" }}</button> }
    });
    let turn = row.turn.map(|(session, turn, number)| {
        view! { <a href=move || route::reader(session, Some(turn))>"Turn "{count(number as usize)}</a> }
    });
    view! {
        <li>
            <p class="verbatim" dir="auto">{move || whole.get().unwrap_or_else(|| excerpt.clone())}</p>
            <div class="facts">
                <span class="row">{chips(row.call)}</span>
                <span>{row.project.clone()}", "{row.agent.name()}</span>
                {row.at.map(|at| view! { <span>{format::moment(at)}</span> })}
                {turn}
                {more}
            </div>
        </li>
    }
    .into_any()
}

fn chips(call: Call) -> impl IntoView {
    let chips = match call {
        Call::Removed(reason) => vec![(true, reason.describe(), Mood::Plain)],
        Call::Kept { kind, template, chore, corrects } => vec![
            (kind == Kind::Prompt, "Prompt", Mood::Plain),
            (kind == Kind::Relay, "Relay", Mood::Plain),
            (kind == Kind::Slash, "Command", Mood::Plain),
            (template, "Template", Mood::Plain),
            (chore, "Chore", Mood::Plain),
            (corrects, "Correction", Mood::Bad),
        ],
    };
    chips
        .into_iter()
        .filter(|chip| chip.0)
        .map(|(_, name, mood)| view! { <Chip mood>{name}</Chip> })
        .collect_view()
}
