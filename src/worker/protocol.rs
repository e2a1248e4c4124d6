//! The messages between the page and its workers. The page includes this file too.
//!
//! A message is an array: postcard bytes, then any browser objects that travel with them.

use debrief::event::Millis;
use debrief::read::Fate;
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::DomException;

/// From the page to a worker.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Become a reader, and deliver through the attached port.
    StartReader,
    /// Run through the engine until real work comes, so that the browser has compiled it by then.
    Rehearse { rounds: u32 },
    /// Read the attached files, one for each path.
    Read { batch: Batch, paths: Vec<String>, unread: Vec<(String, Fate)> },
    /// Take a reader's deliveries from the attached port.
    Listen,
    /// Answer the attached query. Answers come back in the order of asking.
    Ask,
    /// Add what was held back.
    Commit,
    /// Forget what was held back, and ignore what is still on its way from this run or an earlier one.
    Discard { run: u32 },
}

/// From a worker to the page.
#[derive(Serialize, Deserialize)]
pub enum Report {
    /// How many bytes of a batch have been read so far.
    Progress {
        batch: u32,
        bytes: u64,
    },
    /// The batch is on its way to the corpus worker.
    Delivered {
        batch: u32,
    },
    /// Nothing of the batch was delivered. The cause is words that follow a file's name.
    Unreadable {
        batch: u32,
        cause: String,
    },
    /// The corpus worker has the batch.
    Received {
        batch: u32,
        transcripts: usize,
        unread: Vec<(String, Fate)>,
    },
    /// The answer is attached.
    Answer,
    Panicked(String),
}

/// Names some files that are read together.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Batch {
    pub id: u32,
    pub run: u32,
    /// Whether to keep it out of the workspace until [`Order::Commit`], so that a cancelled drop leaves no trace.
    pub held: bool,
    /// When the run began. A file modified since then is still being written.
    pub began: Millis,
}

pub struct Packet {
    pub message: Array,
    /// The parts of the message that move instead of being copied.
    pub transfer: Array,
}

impl Packet {
    pub fn new(body: &impl Serialize) -> Self {
        Self { message: Array::new(), transfer: Array::new() }.with_bytes(&encode(body))
    }

    pub fn with_bytes(self, bytes: &[u8]) -> Self {
        self.attach(bytes);
        self
    }

    pub fn attach(&self, bytes: &[u8]) {
        let bytes = Uint8Array::from(bytes);
        self.message.push(&bytes);
        self.transfer.push(&bytes.buffer());
    }
}

/// The body of a message, and what was attached.
pub fn unpack<T: DeserializeOwned>(message: JsValue) -> (T, Array) {
    let message: Array = message.unchecked_into();
    (decode(message.shift()), message)
}

pub fn encode(body: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(body).expect("messages hold only plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: JsValue) -> T {
    postcard::from_bytes(&bytes_of(bytes)).expect("the page and the worker come from one build")
}

/// It frees the browser's copy at once. A worker makes so little garbage that hundreds of megabytes would wait.
pub fn bytes_of(attachment: JsValue) -> Vec<u8> {
    let attachment: Uint8Array = attachment.unchecked_into();
    let bytes = attachment.to_vec();
    // An older browser lacks this, and collects it in its own time.
    let _ = attachment.buffer().transfer_with_length(0);
    bytes
}

/// Why the browser would not read a file, as words that follow its name.
pub fn read_failure(error: &JsValue) -> String {
    match error.dyn_ref().map(DomException::name).as_deref() {
        Some("NotFoundError" | "AbortError") => "was moved or deleted before it could be read",
        Some("NotAllowedError" | "SecurityError") => "may not be opened by the browser",
        _ => "changed after it was chosen, or is locked: add it again",
    }
    .to_owned()
}
