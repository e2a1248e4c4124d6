//! Has the browser let go of files that have been read. The page includes this file too.
//!
//! Each `File` holds some 5 kB that the collector does not count, so a large drop would leave 100 MB waiting.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

const FILES_AT_ONCE: usize = 1_200;
/// A buffer of this size does count, and starts a collection. Since nothing writes to it, it takes no memory.
const BAIT_BYTES: u32 = 128 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = ArrayBuffer)]
    type Bait;

    #[wasm_bindgen(constructor, catch, js_class = "ArrayBuffer")]
    fn new(bytes: u32) -> Result<Bait, JsValue>;
}

thread_local! {
    static WAITING: Cell<usize> = const { Cell::new(0) };
}

pub fn note_files(files: usize) {
    WAITING.set(WAITING.get() + files);
    if WAITING.get() >= FILES_AT_ONCE {
        WAITING.set(0);
        // A browser that refuses it has just collected all that it can.
        let _ = Bait::new(BAIT_BYTES);
    }
}
