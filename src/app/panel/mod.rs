//! Taking a prompt to a panel: the brief to copy, and the answers side by side. Neither is ever stored.

mod answers;
mod offer;

use debrief::evaluate::Edit;
use debrief::id::Id;
use debrief::second_opinion::brief::{Attachment, Content, PanelAnswer};
use debrief::second_opinion::{self, Response, Shadow};
use debrief::view::panel::{Brief, Enclose, GetBrief};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, Failure, use_answer};
use crate::components::{CopyButton, Dialog, Fold, ImportButton, answered};
use crate::intake::use_intake;
use crate::labels;
pub use offer::Offer;

const LARGEST_ATTACHMENT: usize = 2_000_000;

#[derive(Clone, PartialEq)]
pub enum Subject {
    /// A turn, and whether its offer was active.
    Offer(Id, bool),
    /// A low-scoring turn, on which the person says whether the panel mattered.
    Shadow(Id),
    Draft(String),
}

/// What the person has made of one brief during this visit.
#[derive(Clone, Default)]
struct Sitting {
    id: Id,
    brief: Option<String>,
    answers: Vec<PanelAnswer>,
}

thread_local! {
    static OPENED: ArcRwSignal<Option<Subject>> = ArcRwSignal::new(None);
    static SITTINGS: ArcRwSignal<Vec<Sitting>> = crate::scratch::signal();
}

pub fn open(subject: Subject) {
    OPENED.with(|opened| opened.set(Some(subject)));
}

/// It replaces that model's earlier answer.
pub fn add_answer(id: Id, answer: PanelAnswer) {
    change(id, |sitting| {
        sitting.answers.retain(|known| known.model != answer.model);
        sitting.answers.push(answer);
    });
}

/// Reactive.
pub fn answers_to(id: Id) -> Vec<PanelAnswer> {
    sitting_of(id).answers
}

fn sitting_of(id: Id) -> Sitting {
    let known = SITTINGS.with(|all| all.read().iter().find(|sitting| sitting.id == id).cloned());
    known.unwrap_or(Sitting { id, ..Sitting::default() })
}

fn change(id: Id, change: impl FnOnce(&mut Sitting)) {
    let mut sitting = untrack(|| sitting_of(id));
    change(&mut sitting);
    SITTINGS.with(|all| {
        let mut all = all.write();
        all.retain(|other| other.id != id);
        all.push(sitting);
    });
}

#[component]
pub fn PanelDialog() -> impl IntoView {
    let opened = RwSignal::from(OPENED.with(Clone::clone));
    let open = RwSignal::new(false);
    Effect::new(move || open.set(opened.read().is_some()));
    window_event_listener(leptos::ev::hashchange, move |_| open.set(false));
    view! {
        <Dialog title="Take this to a panel" open class="wide panel">
            {opened.get().map(|subject| sitting(subject, open))}
        </Dialog>
    }
}

fn sitting(subject: Subject, open: RwSignal<bool>) -> AnyView {
    let (id, query) = match subject.clone() {
        Subject::Offer(id, _) | Subject::Shadow(id) => (id, GetBrief::OfTurn(id)),
        Subject::Draft(text) => (Id::of(&text), GetBrief::OfDraft(text)),
    };
    if let Subject::Offer(id, is_active) = subject {
        let began = js_sys::Date::now();
        on_cleanup(move || offer::log(id, is_active, Response::Dwelt((js_sys::Date::now() - began) as u32)));
    }
    let draw = move |Brief { text, attachments, models }: &Brief| {
        let first = text.clone();
        let brief = Memo::new(move |_| sitting_of(id).brief.unwrap_or_else(|| first.clone())).into();
        (editor(id, brief, attachments.clone()), answers::answers(id, brief, models.clone()))
    };
    let verdict = matches!(subject, Subject::Shadow(_)).then(|| shadow_verdict(id, open));
    (answered(use_answer(move || query.clone()), draw), verdict).into_any()
}

fn editor(id: Id, brief: Signal<String>, attachments: Vec<Attachment>) -> AnyView {
    let set = move |text| change(id, |sitting| sitting.brief = Some(text));
    let enclose = move |title: String, content: String| async move {
        let section = client::ask(Enclose { title, content }).await?;
        brief.try_get_untracked().into_iter().for_each(|brief| set(brief + &section));
        Ok::<_, Failure>(())
    };
    let intake = use_intake();
    let button = move |attachment: &Attachment| {
        let (attachment, label, is_added) =
            (attachment.clone(), attachment.title.clone(), RwSignal::new(false));
        let attach = move |_| {
            let Attachment { title, content } = attachment.clone();
            let work = async move {
                let text = match content {
                    Content::Text(text) => text,
                    Content::InFile { agent, call, path, place } => {
                        intake.tool_text(agent, call, &path, place).await?
                    }
                };
                enclose(title, text).await
            };
            spawn_local(
                async move { work.await.map_or_else(client::report, |()| _ = is_added.try_set(true)) },
            );
        };
        view! { <button class="button" disabled=is_added on:click=attach><span class="clip">{label}</span></button> }
    };
    let from_disk = move |name, text| {
        spawn_local(async move { enclose(name, text).await.unwrap_or_else(client::report) })
    };
    view! {
        <label class="field">
            "The brief"
            <textarea rows="11" spellcheck="false" prop:value=brief on:input=move |event| set(event_target_value(&event)) />
        </label>
        <Fold summary="Attach what it is about".into_any()>
            <div class="row attachments">
                {attachments.iter().map(button).collect_view()}
                <ImportButton label="A file…" accept="" multiple=true largest=LARGEST_ATTACHMENT on_text=from_disk />
            </div>
        </Fold>
        <div class="row">
            <CopyButton text=brief label="Copy the brief" />
            <span class="muted small">"Secrets that Debrief recognises are masked. Read it before you send it anywhere."</span>
        </div>
    }
    .into_any()
}

fn shadow_verdict(id: Id, open: RwSignal<bool>) -> AnyView {
    let button = move |label, mattered| {
        let say = move |_| {
            labels::change(Edit::Gate(second_opinion::Edit::Shadow(Shadow { id, mattered })));
            open.set(false);
        };
        view! { <button class="button" disabled=move || { answers_to(id).len() < 2 } on:click=say>{label}</button> }
    };
    view! {
        <div class="row note">
            <strong>"Would their split have changed your next step?"</strong>
            {button("Yes", true)}
            {button("No", false)}
            <span hidden=move || { answers_to(id).len() >= 2 }>"It takes two answers to say."</span>
        </div>
    }
    .into_any()
}
