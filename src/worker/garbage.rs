//! Has the browser let go of the files, handles and storage requests that are done with.
//! The page includes this file too.
//!
//! Each holds some 5 kB that the collector does not count, so that a large drop would leave 150 MB waiting.

use std::cell::Cell;

const OBJECTS_AT_ONCE: usize = 1_200;
/// A buffer of this size does count, and starts a collection. Since nothing writes to it, it takes no memory.
const BAIT_BYTES: u32 = 128 << 20;

thread_local! {
    static WAITING: Cell<usize> = const { Cell::new(0) };
}

pub fn note(objects: usize) {
    WAITING.set(WAITING.get() + objects);
    if WAITING.get() >= OBJECTS_AT_ONCE {
        WAITING.set(0);
        js_sys::ArrayBuffer::new(BAIT_BYTES);
    }
}
