//! Streams a blob into WebAssembly's memory, through one buffer that is used again for every chunk.

use std::cell::RefCell;

use js_sys::{Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamDefaultReader, ReadableStreamReadResult};

const BUFFER_BYTES: u32 = 2 << 20;
/// Left alone, Chromium answers with 70 kB at a time, and each answer leaves a kilobyte of garbage.
const LEAST_BYTES: u32 = 1 << 20;
/// How much is copied at once: little enough to be still in the processor's cache when it is parsed.
const PIECE_BYTES: u32 = 256 << 10;

#[wasm_bindgen]
extern "C" {
    /// `web_sys` lacks the options, which an older browser ignores.
    type FillingReader;

    #[wasm_bindgen(method)]
    fn read(this: &FillingReader, buffer: &Uint8Array, options: &Object) -> Promise;
}

thread_local! {
    /// The buffers of streams that have ended.
    static SPARE: RefCell<Vec<Uint8Array>> = RefCell::default();
}

/// Calls `each` with the bytes of `blob`, in order, for as long as it wants more.
pub async fn for_each_chunk(blob: &Blob, mut each: impl FnMut(&[u8]) -> bool) -> Result<(), JsValue> {
    // Chromium never ends a pending read whose reader was collected. Holding it in this future roots it.
    let mut reader = Reader::new(blob)?;
    let mut piece = vec![0; PIECE_BYTES as usize];
    let mut pending = reader.read();
    loop {
        let result: ReadableStreamReadResult = JsFuture::from(pending).await?.unchecked_into();
        let chunk: Uint8Array = result.get_value().unchecked_into();
        // The read that ends a stream may bring its last bytes.
        let length = if chunk.is_object() { chunk.length() } else { 0 };
        for start in (0..length).step_by(PIECE_BYTES as usize) {
            let end = length.min(start + PIECE_BYTES);
            let piece = &mut piece[..(end - start) as usize];
            chunk.subarray(start, end).copy_to(piece);
            if !each(piece) {
                reader.cancel();
                return Ok(());
            }
        }
        if result.get_done() == Some(true) {
            SPARE.with_borrow_mut(|spare| {
                spare.extend(chunk.is_object().then(|| Uint8Array::new(&chunk.buffer())))
            });
            return Ok(());
        }
        reader.recycle(&chunk);
        pending = reader.read();
    }
}

enum Reader {
    OwnBuffer(ReadableStreamByobReader, Uint8Array),
    /// For Safari, whose blobs do not stream into a buffer of ours.
    Plain(ReadableStreamDefaultReader),
}

impl Reader {
    fn new(blob: &Blob) -> Result<Self, JsValue> {
        let stream = blob.stream();
        Ok(match ReadableStreamByobReader::new(&stream) {
            Ok(reader) => {
                let spare = SPARE.with_borrow_mut(Vec::pop);
                Self::OwnBuffer(reader, spare.unwrap_or_else(|| Uint8Array::new_with_length(BUFFER_BYTES)))
            }
            Err(_) => Self::Plain(ReadableStreamDefaultReader::new(&stream)?),
        })
    }

    fn read(&self) -> Promise {
        match self {
            Self::OwnBuffer(reader, buffer) => {
                let options = Object::new();
                Reflect::set(&options, &"min".into(), &LEAST_BYTES.into())
                    .expect("a new object takes any key");
                reader.unchecked_ref::<FillingReader>().read(buffer, &options)
            }
            Self::Plain(reader) => reader.read(),
        }
    }

    fn cancel(&self) {
        let _ = match self {
            Self::OwnBuffer(reader, _) => reader.cancel(),
            Self::Plain(reader) => reader.cancel(),
        };
    }

    /// A read detaches the buffer, and gives it back under the chunk.
    fn recycle(&mut self, chunk: &Uint8Array) {
        if let Self::OwnBuffer(_, buffer) = self {
            *buffer = Uint8Array::new(&chunk.buffer());
        }
    }
}
