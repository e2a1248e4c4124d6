//! The labelled rows behind a score. They need not be loaded turns, so they have a drawer of their own.

use debrief::evaluate::comparison::Behind;
use debrief::evaluate::{Edit, LabelSet};
use debrief::view::evaluate::{CaseRow, ListCases};
use debrief::view::{Paged, Slice};
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{Dialog, Pager, answered};
use crate::pages::label::reaction_chip;
use crate::{format, labels, route};

const PAGE: usize = 25;

#[derive(Clone, Copy, Default)]
pub struct Opener {
    open: RwSignal<bool>,
    title: RwSignal<String>,
    rows: RwSignal<Option<(LabelSet, Behind)>>,
}

impl Opener {
    /// `text` as a button that opens the rows.
    pub fn link(self, set: LabelSet, title: &str, behind: Behind, text: String) -> AnyView {
        let title = title.to_owned();
        let hint = title.clone();
        let open = move |_| {
            self.title.set(title.clone());
            self.rows.set(Some((set, behind)));
            self.open.set(true);
        };
        view! { <button class="opens" title=hint on:click=open>{text}</button> }.into_any()
    }

    pub fn drawer(self) -> AnyView {
        view! {
            <Dialog title=self.title open=self.open class="drawer">
                {self.rows.get().map(|(set, behind)| list(set, behind))}
            </Dialog>
        }
        .into_any()
    }
}

fn list(set: LabelSet, behind: Behind) -> AnyView {
    let offset = RwSignal::new(0);
    let cases =
        use_answer(move || ListCases { set, behind, slice: Slice { offset: offset.get(), limit: PAGE } });
    let total = Signal::derive(move || cases.get().and_then(|it| Some((*it).as_ref()?.total)).unwrap_or(0));
    let sealed = move || {
        view! {
            <div class="stack">
                <p>
                    "These rows hold mistakes. Once you have read them, whatever you change may be fitted to them, so "
                    "the "{set.name()}" set will be marked as seen, and you will need a fresh sample for a fair test."
                </p>
                <p>
                    <button class="button primary" on:click=move |_| labels::change(Edit::MarkSeen(set))>
                        "Mark it as seen and show them"
                    </button>
                </p>
            </div>
        }
        .into_any()
    };
    let shown = answered(cases, move |cases: &Option<Paged<CaseRow>>| {
        cases.as_ref().map_or_else(sealed, |cases| {
            view! { <p class="muted small">{format::counted(cases.total, "labelled turn")}</p>{rows(&cases.rows)} }.into_any()
        })
    });
    view! { <div>{shown} <Pager offset total size=PAGE /></div> }.into_any()
}

pub fn rows(rows: &[CaseRow]) -> AnyView {
    let row = |CaseRow { id, session, reply, message, label, verdict }| {
        view! {
            <li>
                <a class="turn-row" href=move || session.map(|session| route::reader(session, Some(id)))>
                    <p class="said"><span>"Agent"</span><span class="clamp muted">{reply}</span></p>
                    <p class="said"><span>"You"</span><span class="verbatim">{message}</span></p>
                    <p class="facts">
                        <span>"Your label "{reaction_chip(label)}</span>
                        {verdict.map(|verdict| view! { <span>"Verdict "{reaction_chip(verdict)}</span> })}
                    </p>
                </a>
            </li>
        }
    };
    view! { <ol class="list">{rows.iter().cloned().map(row).collect_view()}</ol> }.into_any()
}
