//! Drives the readers through a run, and recovers from changed files and dead workers.

use std::cell::RefCell;

use debrief::read::Fate;
use debrief::view::load::{Clear, LoadSample};
use gloo_timers::callback::Interval;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::file::{Chosen, Origin};
use super::pool::{self, Reader};
use super::run::{Inventory, Run};
use super::{Intake, Status, find, notice};
use crate::client::corpus::{self, CorpusNews};
use crate::client::protocol::{self, Order, Packet, Report};
use crate::client::worker::News;
use crate::client::{self, Failure};

/// Progress is painted on each tick, which takes a core from the readers.
const TICK_MS: u32 = 500;
/// Counted in ticks and not by the clock, so that a laptop's sleep is not taken for a hang.
const SILENT_TICK_LIMIT: u32 = 60;
/// How often a file is tried before it is given up.
const TRIES: u8 = 4;
/// How many readers may die with no batch delivered in between.
const DEATH_LIMIT: u32 = 24;
/// After so many the readers are let go, since the analysis has more need of their memory.
const FILES_TO_END_READERS: usize = 2_000;

pub struct Session {
    intake: Intake,
    readers: Vec<Reader>,
    deaths: u32,
    run: Option<Run>,
    ticker: Option<Interval>,
    /// Whether an order to clear the workspace is unanswered. Readings travel by other lines, and could overtake it.
    clearing: u32,
    loaded: Inventory,
    has_transcripts: bool,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

pub fn start(intake: Intake) {
    let readers = spawn_readers();
    let (deaths, run, ticker, clearing, loaded, has_transcripts) = Default::default();
    SESSION.set(Some(Session { intake, readers, deaths, run, ticker, clearing, loaded, has_transcripts }));
    corpus::watch(|news| with(|session| session.hear_corpus(news)));
    spawn_local(async {
        // Stored history is shown first.
        client::painted().await;
        with(|session| pool::rehearse(&session.readers));
    });
}

pub fn with<T>(act: impl FnOnce(&mut Session) -> T) -> T {
    SESSION.with_borrow_mut(|session| act(session.as_mut().expect("`intake::provide` has been called")))
}

fn spawn_readers() -> Vec<Reader> {
    (0..pool::size()).map(spawn_reader).collect()
}

fn spawn_reader(index: usize) -> Reader {
    Reader::spawn(move |news| with(|session| session.hear_reader(index, news)))
}

/// A task that adds files to a run, which cannot finish while it lasts.
pub struct Finder {
    run: u32,
}

impl Finder {
    pub fn add(&self, file: Chosen) {
        self.with_run(|run| run.add(file));
    }

    pub fn leave_out(&self, path: String, fate: Fate) {
        self.with_run(|run| run.leave_out(path, fate));
    }

    pub fn dispatch(&self) {
        with(Session::advance);
    }

    pub fn is_wanted(&self) -> bool {
        self.with_run(|_| ()).is_some()
    }

    fn with_run<T>(&self, act: impl FnOnce(&mut Run) -> T) -> Option<T> {
        with(|session| session.run.as_mut().filter(|run| run.id == self.run).map(act))
    }
}

impl Session {
    /// Runs `find` in the current run, or in a new one.
    pub fn find(&mut self, find: impl AsyncFnOnce(&Finder) + 'static) {
        if let Some(failure) = corpus::lost() {
            return client::report(failure);
        }
        let run = self.open_run();
        run.finders += 1;
        let finder = Finder { run: run.id };
        spawn_local(async move {
            find(&finder).await;
            finder.with_run(|run| run.finders -= 1);
            finder.dispatch();
        });
    }

    pub fn cancel(&mut self) {
        let Some(run) = self.end_run() else { return };
        corpus::send(Packet::new(&Order::Discard { run: run.id }));
        for index in (0..self.readers.len()).filter(|&index| !run.batches_of(index).is_empty()) {
            self.readers[index] = spawn_reader(index);
        }
        if !run.held {
            self.clear_workspace();
        }
        self.rest();
    }

    pub fn clear(&mut self) {
        self.cancel();
        self.clear_workspace();
        self.intake.notice.set(None);
        self.rest();
    }

    pub fn load_sample(&mut self) {
        self.clear();
        super::mark("intake");
        self.intake.is_sample.set(true);
        self.intake.show(Status::Reading);
        let loaded = client::tell(LoadSample);
        spawn_local(async move {
            let loaded = loaded.await.is_ok();
            with(|session| {
                if session.intake.is_sample.get_untracked() {
                    session.has_transcripts = loaded;
                    session.rest();
                }
            });
        });
    }

    pub fn files_named(&self, path: &str) -> Vec<Origin> {
        self.run.iter().flat_map(|run| run.found.named(path)).chain(self.loaded.named(path)).collect()
    }

    fn open_run(&mut self) -> &mut Run {
        if self.intake.is_sample.get_untracked() {
            self.clear_workspace();
        }
        if self.readers.is_empty() {
            self.readers = spawn_readers();
        }
        if self.run.is_none() {
            self.intake.notice.set(None);
            self.intake.progress.set(Default::default());
            self.intake.show(Status::Reading);
            self.ticker = Some(Interval::new(TICK_MS, || with(Self::tick)));
        }
        self.run.get_or_insert_with(|| Run::new(self.has_transcripts))
    }

    fn end_run(&mut self) -> Option<Run> {
        self.ticker = None;
        self.run.take()
    }

    fn clear_workspace(&mut self) {
        self.loaded = Inventory::default();
        self.has_transcripts = false;
        self.intake.is_sample.set(false);
        self.clearing += 1;
        let cleared = client::tell(Clear);
        spawn_local(async {
            // A worker that died instead has been replaced by an empty one.
            let _ = cleared.await;
            with(|session| session.clearing -= 1);
            with(Self::advance);
        });
    }

    fn rest(&self) {
        self.intake.show(if self.has_transcripts { Status::Ready } else { Status::Empty });
    }

    /// Gives the readers work, and ends the run when there is none left.
    fn advance(&mut self) {
        let Some(run) = self.run.as_mut().filter(|_| self.clearing == 0) else { return };
        let mut sent = true;
        while std::mem::take(&mut sent) {
            for (index, reader) in self.readers.iter().enumerate() {
                if let Some(order) = run.next_order(index, self.readers.len()) {
                    reader.worker.send(order);
                    sent = true;
                }
            }
        }
        if run.is_finished()
            && let Some(run) = self.end_run()
        {
            self.finish(run);
        }
    }

    fn finish(&mut self, run: Run) {
        corpus::send(Packet::new(&Order::Commit));
        client::refresh();
        if run.progress().files >= FILES_TO_END_READERS {
            self.readers.clear();
        }
        self.intake.progress.set(run.progress());
        self.intake.notice.set(notice::of(run.transcripts, run.unread));
        self.has_transcripts |= run.transcripts > 0;
        self.loaded.extend(run.found);
        self.rest();
    }

    fn tick(&mut self) {
        let Some(run) = &mut self.run else { return };
        self.intake.progress.set(run.progress());
        for (index, reader) in self.readers.iter_mut().enumerate() {
            let is_busy = reader.worker.is_running() && !run.batches_of(index).is_empty();
            reader.silent_ticks = if is_busy { reader.silent_ticks + 1 } else { 0 };
        }
        if let Some(index) = self.readers.iter().position(|reader| reader.silent_ticks > SILENT_TICK_LIMIT) {
            self.hear_reader(index, News::Died("it stopped answering".into()));
        }
        self.offer_early_numbers();
    }

    fn offer_early_numbers(&mut self) {
        if self.run.as_mut().is_some_and(Run::take_early_turn) {
            self.intake.show_early_numbers();
        }
    }

    fn hear_reader(&mut self, index: usize, news: News) {
        self.readers[index].silent_ticks = 0;
        match (news, &mut self.run) {
            (News::Died(cause), _) => self.replace_reader(index, &cause),
            (News::Report(Report::Progress { batch, bytes }, _), Some(run)) => {
                run.note_progress(batch, bytes)
            }
            (News::Report(Report::Delivered { batch }, _), Some(run)) => {
                self.deaths = 0;
                run.note_delivered(batch);
            }
            (News::Report(Report::Unreadable { batch, cause }, _), _) => self.retry(batch, cause),
            (News::Report(..), _) => {}
        }
        self.advance();
    }

    fn replace_reader(&mut self, index: usize, cause: &str) {
        self.deaths += 1;
        if self.deaths > DEATH_LIMIT {
            let failure = Failure(format!("The reading workers keep stopping ({cause}). Reload the page."));
            return spawn_local(async { corpus::give_up(failure) });
        }
        client::report(Failure(format!("A reading worker stopped ({cause}), and was started again.")));
        self.readers[index] = spawn_reader(index);
        for batch in self.run.as_ref().map(|run| run.batches_of(index)).unwrap_or_default() {
            self.retry(batch, format!("stopped the worker that was reading it ({cause})"));
        }
    }

    /// One changed file fails its whole batch, so each is opened afresh and then read alone.
    fn retry(&mut self, batch: u32, cause: String) {
        let Some(files) = self.run.as_mut().map(|run| run.take_back(batch)) else { return };
        self.find(async move |finder| {
            for mut file in files {
                file.failures += 1;
                let fresh = file.reopen().await;
                finder.with_run(|run| match fresh {
                    Ok(fresh) if fresh.failures < TRIES => run.retry(&file, fresh),
                    Ok(_) => run.give_up(file, cause.clone()),
                    Err(error) => run.give_up(file, protocol::read_failure(&error)),
                });
            }
        });
    }

    fn hear_corpus(&mut self, news: CorpusNews) {
        match (news, &mut self.run) {
            (CorpusNews::Report(Report::Received { batch, transcripts, unread }), Some(run)) => {
                run.note_received(batch, transcripts, unread);
                self.offer_early_numbers();
            }
            (CorpusNews::Report(_), _) => {}
            (CorpusNews::Replaced, _) => self.read_everything_again(),
            (CorpusNews::Lost, _) => self.clear(),
        }
        self.advance();
    }

    fn read_everything_again(&mut self) {
        self.readers = spawn_readers();
        self.has_transcripts = false;
        if self.intake.is_sample.get_untracked() {
            return self.load_sample();
        }
        let mut loaded = std::mem::take(&mut self.loaded);
        if let Some(run) = &mut self.run {
            loaded.extend(run.start_over());
        } else if loaded.files.is_empty() {
            return;
        }
        self.find(async |finder| find::again(finder, loaded).await);
    }
}
