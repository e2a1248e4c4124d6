//! Gets the person's files from a drop or a picker to the corpus worker, and says how far that has come.

mod file;
mod find;
#[path = "../../worker/garbage.rs"]
mod garbage;
mod inputs;
mod notice;
mod pool;
mod prepare;
mod queue;
mod run;
mod session;

use std::cell::Cell;

use debrief::event::{Agent, Place};
use debrief::id::Id;
use debrief::view::session::{GetSampleRecord, GetToolText};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DragEvent, FileSystemDirectoryHandle};

use crate::client::{self, Failure, protocol};
use find::Node;
pub use inputs::FileInputs;

#[derive(Clone, Copy)]
pub struct Intake {
    pub status: RwSignal<Status>,
    pub progress: RwSignal<Progress>,
    /// Whether files are being dragged over the page.
    pub dragging: RwSignal<bool>,
    pub is_sample: RwSignal<bool>,
    /// Whether a long read has early numbers to show, from its newest files.
    pub is_partial: RwSignal<bool>,
    /// Whether the status is ready and the view is painted. Work that can wait starts on this.
    pub is_settled: RwSignal<bool>,
    /// Why the last drop gave no transcripts, or which of its files failed.
    pub notice: RwSignal<Option<String>>,
    /// The dropped folders that this browser can remember. See [`Intake::read_folders`].
    pub folders: RwSignal<Vec<FileSystemDirectoryHandle>, LocalStorage>,
    /// Counts changes of status, so that a paint that was awaited for an earlier one is ignored.
    turn: StoredValue<u32>,
    offer_to_page: StoredValue<Option<Callback<DragEvent>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Empty,
    Reading,
    Ready,
}

/// The totals grow while folders are still being listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub files_done: usize,
    pub files: usize,
    pub bytes_done: u64,
    pub bytes: u64,
}

/// Starts the readers, and accepts drops from now on.
pub fn provide() {
    let (progress, dragging, is_sample, is_partial, is_settled, notice, turn, offer_to_page) =
        Default::default();
    let (status, folders) = (RwSignal::new(Status::Empty), RwSignal::new_local(Vec::new()));
    let intake = Intake {
        status,
        progress,
        dragging,
        is_sample,
        is_partial,
        is_settled,
        notice,
        folders,
        turn,
        offer_to_page,
    };
    provide_context(intake);
    session::start(intake);
    inputs::accept_drops(intake);
    prepare::start(intake);
    // After the pickers are mounted and the workers' program has been requested.
    spawn_local(async { publish("empty") });
}

pub fn use_intake() -> Intake {
    expect_context()
}

impl Intake {
    /// Stops reading, and leaves what was loaded before the drop.
    pub fn cancel(self) {
        session::with(|session| session.cancel());
    }

    pub fn clear(self) {
        session::with(|session| session.clear());
    }

    /// Replaces whatever is loaded. The next drop replaces the sample in its turn.
    pub fn load_sample(self) {
        session::with(|session| session.load_sample());
    }

    /// While the calling page is on show, it sees each drop first, and claims it by preventing the default.
    pub fn offer_drops(self, page: impl Fn(DragEvent) + Send + Sync + 'static) {
        self.offer_to_page.set_value(Some(Callback::new(page)));
    }

    pub fn open_folder_picker(self) {
        inputs::open_picker(inputs::FOLDER_PICKER);
    }

    pub fn open_file_picker(self) {
        inputs::open_picker(inputs::FILE_PICKER);
    }

    /// Reads folders as if they had been dropped. The browser must already allow reading them.
    pub fn read_folders(self, folders: Vec<FileSystemDirectoryHandle>) {
        mark("intake");
        self.read(async { folders.into_iter().map(Node::HandleFolder).collect() });
    }

    /// A call's full input or result, which only its file holds.
    pub async fn tool_text(
        self,
        agent: Agent,
        call: Id,
        path: &str,
        place: Place,
    ) -> Result<String, Failure> {
        let text_in = async |record| {
            let text = client::ask(GetToolText { agent, call, record }).await?;
            text.ok_or_else(|| {
                Failure(format!("{path} no longer has this call where it was. Drop it again."))
            })
        };
        if self.is_sample.get_untracked() {
            return text_in(client::ask(GetSampleRecord(path.to_owned(), place)).await?).await;
        }
        let mut text = Err(Failure(format!("{path} is not among the files that are open.")));
        for file in session::with(|session| session.files_named(path)) {
            text = match file.read(place.offset, place.len).await {
                Ok(record) => text_in(record).await,
                Err(error) => Err(Failure(format!("{path} {}.", protocol::read_failure(&error)))),
            };
            if text.is_ok() {
                break;
            }
        }
        text
    }

    fn read(self, roots: impl Future<Output = Vec<Node>> + 'static) {
        session::with(|session| {
            session.find(async move |finder| {
                let roots = roots.await;
                for root in &roots {
                    if let Node::HandleFolder(folder) = root
                        && !self.folders.read_untracked().contains(folder)
                    {
                        self.folders.write().push(folder.clone());
                    }
                }
                find::walk(finder, "", roots).await;
            });
        });
    }

    /// Views see `Ready` at once. Scripts see it when the views have been answered and painted.
    fn show(self, status: Status) {
        self.turn.update_value(|turn| *turn += 1);
        self.status.set(status);
        self.is_partial.set(false);
        self.is_settled.set(false);
        match status {
            Status::Empty => publish("empty"),
            Status::Reading => {
                HAS_ANSWERED.set(false);
                publish("reading");
            }
            Status::Ready => self.once_painted(move || {
                mark_first_answer();
                mark("ready");
                publish("ready");
                self.is_settled.set(true);
            }),
        }
    }

    fn show_early_numbers(self) {
        client::refresh();
        if !self.is_partial.get_untracked() {
            self.is_partial.set(true);
            self.once_painted(mark_first_answer);
        }
    }

    fn once_painted(self, then: impl FnOnce() + 'static) {
        let turn = self.turn.get_value();
        spawn_local(async move {
            client::painted().await;
            if self.turn.get_value() == turn {
                then();
            }
        });
    }
}

fn publish(status: &str) {
    let body = document().body().expect("the page has a body");
    body.set_attribute("data-status", status).expect("the attribute's name is valid");
}

thread_local! {
    /// Whether any numbers of the latest intake have been painted.
    static HAS_ANSWERED: Cell<bool> = const { Cell::new(false) };
}

fn mark_first_answer() {
    if !HAS_ANSWERED.replace(true) {
        mark("first-answer");
    }
}

fn mark(name: &str) {
    window().performance().map(|performance| performance.mark(name));
}

/// In milliseconds.
fn now() -> f64 {
    js_sys::Date::now()
}
