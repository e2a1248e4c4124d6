//! The worker that owns the [`Workspace`]: it takes the readers' deliveries and answers the page.

use std::cell::RefCell;

use debrief::read::{Fate, Reading};
use debrief::view;
use debrief::workspace::Workspace;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use web_sys::{MessageEvent, MessagePort};

use crate::delivery::Delivery;
use crate::protocol::{Batch, Packet, Report};

struct Corpus {
    workspace: Workspace,
    held: Vec<Reading>,
    last_discarded_run: u32,
}

thread_local! {
    static CORPUS: RefCell<Corpus> = RefCell::new(Corpus {
        workspace: Workspace::new(Timestamp::now(), TimeZone::system()),
        held: Vec::new(),
        last_discarded_run: 0,
    });
}

pub fn listen(reader: &MessagePort) {
    reader.set_onmessage(Some(&crate::listener(receive)));
}

fn receive(event: MessageEvent) {
    crate::rehearsal::stop();
    let (batch, readings) = Delivery::unpack(event.data());
    let (mut transcripts, mut unread) = (0, Vec::new());
    for reading in readings {
        match &reading.source.fate {
            Fate::Read(_) => transcripts += 1,
            fate => unread.push((reading.source.path.clone(), fate.clone())),
        }
        CORPUS.with_borrow_mut(|corpus| match batch {
            Batch { run, .. } if run <= corpus.last_discarded_run => {}
            Batch { held: true, .. } => corpus.held.push(reading),
            Batch { held: false, .. } => corpus.workspace.add(reading),
        });
    }
    crate::report(&Report::Received { batch: batch.id, transcripts, unread });
    CORPUS.with_borrow_mut(|corpus| corpus.workspace.judge_early());
}

pub fn commit() {
    CORPUS.with_borrow_mut(|corpus| corpus.held.drain(..).for_each(|reading| corpus.workspace.add(reading)));
}

pub fn discard(run: u32) {
    CORPUS.with_borrow_mut(|corpus| {
        corpus.held.clear();
        corpus.last_discarded_run = run;
    });
}

pub fn answer(query: &[u8]) {
    let answer = CORPUS.with_borrow_mut(|Corpus { workspace, .. }| {
        workspace.now = Timestamp::now();
        view::answer(workspace, query).expect("queries and answers hold only what postcard can encode")
    });
    crate::post(&Packet::new(&Report::Answer).with_bytes(&answer));
}
