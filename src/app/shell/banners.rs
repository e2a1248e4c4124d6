//! What the person must know on any page: progress, failures, and that the data is a sample.

use leptos::prelude::*;

use crate::components::Mood;
use crate::intake::{Status, use_intake};
use crate::{client, format};

#[component]
pub fn Banners() -> impl IntoView {
    let intake = use_intake();
    let failure = client::failure();
    let reading = Memo::new(move |_| intake.status.get() == Status::Reading);
    let failed = move || {
        failure
            .get()
            .map(|cause| banner(Mood::Bad, cause.to_string(), "Dismiss", Box::new(move || failure.set(None))))
    };
    let notice = move || {
        intake
            .notice
            .get()
            .map(|text| banner(Mood::Warn, text, "Dismiss", Box::new(move || intake.notice.set(None))))
    };
    let sample = move || {
        let text = "This is sample data, and invented. Drop your transcripts to replace it.";
        (intake.is_sample.get() && !reading.get()).then(|| {
            banner(Mood::Plain, text.to_owned(), "Leave the sample", Box::new(move || intake.clear()))
        })
    };
    view! { {failed} {notice} {move || reading.get().then(ReadingProgress)} {sample} }
}

fn banner(mood: Mood, text: String, action: &'static str, act: Box<dyn Fn()>) -> AnyView {
    view! {
        <div class=format!("banner {}", mood.class()) role=if mood == Mood::Plain { "status" } else { "alert" }>
            <p>{text}</p>
            <button class="button" on:click=move |_| act()>{action}</button>
        </div>
    }
    .into_any()
}

#[component]
fn ReadingProgress() -> impl IntoView {
    let intake = use_intake();
    let words = move || {
        let progress = intake.progress.get();
        let (done, bytes) = (format::count(progress.files_done), format::bytes(progress.bytes_done));
        let so_far = match progress.files {
            0 => "Looking for transcripts…".to_owned(),
            files => format!("Read {done} of {} ({bytes}).", format::counted(files, "file")),
        };
        so_far + if intake.is_partial.get() { " The numbers below are partial." } else { "" }
    };
    view! {
        <div class="banner">
            <progress
                aria-label="Files read"
                max=move || intake.progress.read().files.max(1)
                value=move || intake.progress.read().files_done
            />
            <p>{words}</p>
            <button class="button" on:click=move |_| intake.cancel()>"Cancel"</button>
        </div>
    }
}

#[component]
pub fn DropOverlay() -> impl IntoView {
    let intake = use_intake();
    view! {
        <div class="drop-overlay" hidden=move || !intake.dragging.get()>
            <strong>"Drop to read"</strong>
            <p class="muted">"The files stay on this computer."</p>
        </div>
    }
}
