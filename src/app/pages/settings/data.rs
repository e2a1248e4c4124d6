//! What this browser keeps: its size, a backup, and deletion.

use debrief::backup::Stock;
use debrief::history::Target;
use debrief::view::storage::{
    DeletionRow, GetHistory, HistoryView, LetBack, MakeBackup, PlanRestore, TakeStock,
};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, Failure};
use crate::components::{ConfirmButton, Dialog, Fold, HOLDS_TEXT, ImportButton, Mood, Note, Section, toast};
use crate::format::{self, counted};
use crate::intake::use_intake;
use crate::{download, kept, storage};

#[component]
pub fn StoredData() -> impl IntoView {
    let intake = use_intake();
    let (history, stock) = (RwSignal::new(HistoryView::default()), RwSignal::new(None));
    Effect::new(move || {
        let _ = (kept::writes(), client::revision());
        spawn_local(async move {
            let taken = async { client::ask(TakeStock(kept::everything().await?)).await };
            stock.try_set(Some((taken.await, storage::is_persistent().await)));
            let fresh = client::ask(GetHistory).await.unwrap_or_default();
            history.try_maybe_update(|shown| (std::mem::replace(shown, fresh) != *shown, ()));
        });
    });
    let status = move || {
        stock.get().map(|(stock, is_persistent)| match stock {
            Ok(stock) => status(&stock, &history.read(), is_persistent),
            Err(cause) => view! { <Note mood=Mood::Warn>{cause.0}" Debrief works without it, but remembers nothing."</Note> }.into_any(),
        })
    };
    let projects = move || history.read().projects.iter().cloned().map(project).collect_view();
    let has_projects = Memo::new(move |_| !history.read().projects.is_empty());
    let has_excerpts =
        Memo::new(move |_| Some(stock.read().as_ref()?.0.as_ref().is_ok_and(|it| it.has_excerpts)));
    let note = "Each turn's numbers are kept in this browser, so that your history outlives the transcripts. \
                Of the text, only the names of projects and models are kept, unless you choose otherwise.";
    view! {
        <Section title="Stored data" note>
            <div class="stack stored-data">
                {status}
                <div class="row">
                    {move || has_excerpts.get().map(back_up_button)}
                    <Restore />
                    <span class="push">
                        <ConfirmButton label="Delete everything" on_confirm=move || kept::delete_everything(intake)>
                            "All history, changes, labels and settings leave this browser, and the open files are "
                            "closed. Your transcripts are not touched. Only a backup can bring this back."
                        </ConfirmButton>
                    </span>
                </div>
                <div hidden=move || !has_projects.get()>
                    <Fold summary="Delete a project".into_any()><ul class="list">{projects}</ul></Fold>
                </div>
                <ul class="list">{move || history.read().deletions.iter().cloned().map(deletion).collect_view()}</ul>
            </div>
        </Section>
    }
}

fn status(stock: &Stock, history: &HistoryView, is_persistent: bool) -> AnyView {
    if stock.bytes == 0 {
        return view! { <p>"Nothing is stored."</p> }.into_any();
    }
    let days =
        history.days.map(|(first, last)| format!(", {}", format::days(first, last))).unwrap_or_default();
    let turns = counted(history.turns, "turn");
    let unread = (stock.unread > 0).then(|| {
        let records = counted(stock.unread, "record");
        view! { <Note mood=Mood::Warn>{records}" could not be read: damaged, or saved by a newer version. Nothing overwrites them."</Note> }
    });
    let eviction = if is_persistent {
        "The browser has agreed to keep this when disk space runs low."
    } else {
        "The browser may delete this when disk space runs low, so save a backup now and then."
    };
    view! {
        <p>{format!("{turns} of history{days}. In all: {} ({}).", stock.kinds.join(", "), format::bytes(stock.bytes))}</p>
        <p class="muted small">
            {eviction}" A private window forgets it on closing, and Safari may after seven days without a visit."
        </p>
        {unread}
    }
    .into_any()
}

#[component]
fn Restore() -> impl IntoView {
    let (plan, open) = (RwSignal::new((Stock::default(), Vec::new())), RwSignal::new(false));
    let read = move |name: String, file: String| {
        run(async move {
            let planned = client::ask(PlanRestore { file, stored: kept::everything().await? }).await?;
            plan.try_set(planned.map_err(|cause| Failure(format!("{name} {cause}. Nothing was changed.")))?);
            open.try_set(true);
            Ok(())
        });
    };
    let restore = move |_| {
        let writes = std::mem::take(&mut plan.write_untracked().1);
        open.set(false);
        run(async { kept::restore(writes).await.map(|()| toast("Backup restored")) });
    };
    let contents = move || match &plan.read().0.kinds[..] {
        [] => "nothing".to_owned(),
        kinds => kinds.join(", "),
    };
    view! {
        <ImportButton label="Restore a backup" accept=".json" on_text=read />
        <Dialog title="Restore this backup?" open>
            <p>
                "It holds "{contents}". What is only in this browser stays. Where both have the same change, label "
                "or settings, the backup's is taken."
            </p>
            <div class="row"><button class="button primary" data-confirm="" on:click=restore>"Restore"</button></div>
        </Dialog>
    }
}

fn project((name, turns): (String, usize)) -> AnyView {
    let (intake, name) = (use_intake(), StoredValue::new(name));
    view! {
        <li class="row">
            <span class="clip">{name.get_value()}</span>
            <span class="muted push">{counted(turns, "turn")}</span>
            <ConfirmButton label="Delete" on_confirm=move || kept::delete(Target::Project(name.get_value()), intake)>
                "Every session of "{name.get_value()}" leaves all views, later exports and this browser's storage, "
                "with its labels and changes. Their transcripts are not touched, and stay out of later drops until "
                "you let them back."
            </ConfirmButton>
        </li>
    }
    .into_any()
}

fn deletion(DeletionRow { key, day, is_project, sessions, turns }: DeletionRow) -> AnyView {
    let what = if is_project {
        format!("A project of {}", counted(sessions, "session"))
    } else {
        "A session".to_owned()
    };
    let let_back = move |_| {
        let writes = client::tell(LetBack(key.clone()));
        run(async { kept::write(writes.await?).await.map(|()| toast("It returns with its transcripts")) });
    };
    view! {
        <li class="row">
            <span>{format!("{what} ({}), deleted on {}, is kept out of drops.", counted(turns, "turn"), format::day(day))}</span>
            <button class="button push" on:click=let_back>"Let back"</button>
        </li>
    }
    .into_any()
}

fn back_up_button(has_excerpts: bool) -> AnyView {
    let label = "Save a backup";
    if has_excerpts {
        view! { <ConfirmButton label on_confirm=|| run(back_up())>{HOLDS_TEXT}</ConfirmButton> }.into_any()
    } else {
        view! { <button class="button" on:click=|_| run(back_up())>{label}</button> }.into_any()
    }
}

async fn back_up() -> Result<(), Failure> {
    let (name, file) = client::ask(MakeBackup(kept::everything().await?)).await?;
    download::save(&name, "application/json", file.as_bytes());
    Ok(())
}

fn run(work: impl Future<Output = Result<(), Failure>> + 'static) {
    spawn_local(async { work.await.unwrap_or_else(client::report) });
}
