//! A batch's readings, on their way from a reader to the corpus worker.
//!
//! Each is an attachment of its own, so that neither end holds them all in WebAssembly's memory, which never shrinks.

use debrief::read::Reading;
use wasm_bindgen::JsValue;

use crate::protocol::{self, Batch, Packet};

pub struct Delivery(pub Packet);

impl Delivery {
    pub fn new(batch: Batch) -> Self {
        Self(Packet::new(&batch))
    }

    pub fn add(&self, reading: &Reading) {
        self.0.attach(&protocol::encode(reading));
    }

    pub fn unpack(message: JsValue) -> (Batch, impl Iterator<Item = Reading>) {
        let (batch, attached) = protocol::unpack(message);
        (batch, attached.into_iter().map(protocol::decode))
    }
}
