//! The reader workers, each with its own line to the corpus worker.

use leptos::prelude::window;
use web_sys::{MessageChannel, MessagePort};

use crate::client::corpus;
use crate::client::protocol::{Order, Packet};
use crate::client::worker::{News, Worker};

/// More than this only queue for the browser's one file thread, and each costs memory.
const MOST_READERS: usize = 6;
/// Enough for the functions that a large read makes hot to be so already.
const REHEARSAL_ROUNDS: u32 = 40;

pub struct Reader {
    pub worker: Worker,
    /// How many ticks it has had work and said nothing.
    pub silent_ticks: u32,
}

pub fn size() -> usize {
    (window().navigator().hardware_concurrency() as usize).clamp(2, MOST_READERS)
}

/// The corpus worker needs one round of its own, to build its tables and patterns.
pub fn rehearse(readers: &[Reader]) {
    let Some(reader) = readers.last() else { return };
    reader.worker.send(Packet::new(&Order::Rehearse { rounds: REHEARSAL_ROUNDS }));
    corpus::send(Packet::new(&Order::Rehearse { rounds: 1 }));
}

impl Reader {
    pub fn spawn(owner: impl Fn(News) + 'static) -> Self {
        let worker = Worker::spawn(owner);
        let line = MessageChannel::new().expect("every browser with workers has channels");
        worker.send(with_port(&Order::StartReader, &line.port1()));
        corpus::send(with_port(&Order::Listen, &line.port2()));
        Self { worker, silent_ticks: 0 }
    }
}

fn with_port(order: &Order, port: &MessagePort) -> Packet {
    let packet = Packet::new(order);
    packet.message.push(port);
    packet.transfer.push(port);
    packet
}
