//! The page's one worker program. Its orders make it a reader or the corpus worker.

mod corpus;
mod delivery;
mod garbage;
mod protocol;
mod reader;
mod rehearsal;
mod stream;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use protocol::{Order, Packet, Report};

fn main() {
    // A panic traps without unwinding, and inside a future it never reaches the page's `onerror`.
    std::panic::set_hook(Box::new(|panic| report(&Report::Panicked(panic.to_string()))));
    scope().set_onmessage(Some(&listener(obey)));
}

fn obey(event: MessageEvent) {
    let (order, attached) = protocol::unpack(event.data());
    match order {
        Order::StartReader => reader::start(attached.get(0).unchecked_into()),
        Order::Rehearse { rounds } => spawn_local(rehearsal::run(rounds)),
        Order::Read { batch, paths, unread } => {
            rehearsal::stop();
            spawn_local(reader::read(batch, paths, attached, unread));
        }
        Order::Listen => corpus::listen(&attached.get(0).unchecked_into()),
        Order::Ask => corpus::answer(&protocol::bytes_of(attached.get(0))),
        Order::Commit => corpus::commit(),
        Order::Discard { run } => corpus::discard(run),
    }
}

fn report(report: &Report) {
    post(&Packet::new(report));
}

fn post(packet: &Packet) {
    scope().post_message_with_transfer(&packet.message, &packet.transfer).expect("bytes can be posted");
}

fn listener(handle: fn(MessageEvent)) -> js_sys::Function {
    Closure::<dyn FnMut(MessageEvent)>::new(handle).into_js_value().unchecked_into()
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
