//! The line to the corpus worker, which is started again when it dies.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use futures::channel::oneshot;
use gloo_timers::callback::Interval;

use super::protocol::{self, Order, Packet, Report};
use super::worker::{News, Worker};
use super::{Failure, startup};

/// After this many, a further start would only die the same way.
const DEATH_LIMIT: u32 = 4;
/// How long one query may take. Seconds are counted as they tick, so that a laptop's sleep is not taken for a hang.
const SILENT_SECONDS_LIMIT: u32 = 180;

/// What the intake must know.
pub enum CorpusNews {
    Report(Report),
    /// A new worker stands where the old one died, with no files and no readers.
    Replaced,
    /// No worker will answer again.
    Lost,
}

type Reply = oneshot::Sender<Result<Vec<u8>, Failure>>;

struct Line {
    worker: Result<Worker, Failure>,
    /// Oldest first, each with its query.
    waiting: VecDeque<(Vec<u8>, Reply)>,
    /// The query that was being answered at each death. One that is here twice is not asked again.
    suspects: Vec<Vec<u8>>,
}

thread_local! {
    static LINE: RefCell<Line> =
        RefCell::new(Line { worker: Ok(spawn()), waiting: VecDeque::new(), suspects: Vec::new() });
    static WATCHER: Cell<fn(CorpusNews)> = const { Cell::new(drop) };
    static SILENT_SECONDS: Cell<u32> = const { Cell::new(0) };
}

pub fn start() {
    LINE.with(|_| ());
    Interval::new(1000, notice_a_hang).forget();
}

pub fn watch(watcher: fn(CorpusNews)) {
    WATCHER.set(watcher);
}

pub fn send(packet: Packet) {
    LINE.with_borrow(|line| line.worker.as_ref().ok().map(|worker| worker.send(packet)));
}

/// Why no worker will answer again, if that is so.
pub fn lost() -> Option<Failure> {
    LINE.with_borrow(|line| line.worker.as_ref().err().cloned())
}

/// Sends the query now, so that queries are answered in the order of the calls.
pub fn request(query: Vec<u8>) -> impl Future<Output = Result<Vec<u8>, Failure>> {
    let (reply, answer) = oneshot::channel();
    LINE.with_borrow_mut(|line| match &line.worker {
        Err(failure) => drop(reply.send(Err(failure.clone()))),
        Ok(_) if line.suspects.iter().filter(|suspect| **suspect == query).count() > 1 => drop(reply),
        Ok(worker) => {
            worker.send(Packet::new(&Order::Ask).with_bytes(&query));
            line.waiting.push_back((query, reply));
        }
    });
    async { answer.await.unwrap_or_else(|_| Err(Failure("The analysis stopped before it answered.".into()))) }
}

/// Fails every query, now and from now on.
pub fn give_up(failure: Failure) {
    LINE.with_borrow_mut(|line| {
        line.worker = Err(failure.clone());
        line.waiting.clear();
    });
    super::report(failure);
    WATCHER.get()(CorpusNews::Lost);
}

fn spawn() -> Worker {
    Worker::spawn(|news| match news {
        News::Report(Report::Answer, attached) => {
            SILENT_SECONDS.set(0);
            if let Some((_, reply)) = LINE.with_borrow_mut(|line| line.waiting.pop_front()) {
                // The asker may have gone.
                let _ = reply.send(Ok(protocol::bytes_of(attached.get(0))));
            }
        }
        News::Report(report, _) => WATCHER.get()(CorpusNews::Report(report)),
        News::Died(cause) => replace(&cause),
    })
}

fn notice_a_hang() {
    let is_busy = LINE
        .with_borrow(|line| !line.waiting.is_empty() && line.worker.as_ref().is_ok_and(Worker::is_running));
    SILENT_SECONDS.set(if is_busy { SILENT_SECONDS.get() + 1 } else { 0 });
    if SILENT_SECONDS.get() > SILENT_SECONDS_LIMIT {
        replace("it stopped answering");
    }
}

fn replace(cause: &str) {
    SILENT_SECONDS.set(0);
    let deaths = LINE.with_borrow_mut(|line| {
        line.suspects.push(line.waiting.drain(..).next().map(|(query, _)| query).unwrap_or_default());
        line.suspects.len() as u32
    });
    if deaths > DEATH_LIMIT {
        return give_up(Failure(format!("The analysis keeps stopping ({cause}). Reload the page.")));
    }
    LINE.with_borrow_mut(|line| line.worker = Ok(spawn()));
    super::report(Failure(format!("The analysis worker stopped ({cause}), and was started again.")));
    startup::replay();
    WATCHER.get()(CorpusNews::Replaced);
    super::refresh();
}
