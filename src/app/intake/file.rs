//! A file that the person chose, and how to get hold of it again once it has changed.

use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{File, FileSystemDirectoryHandle, FileSystemFileEntry, FileSystemFileHandle};

#[wasm_bindgen]
extern "C" {
    /// Of a promise that has settled.
    type Outcome;

    #[wasm_bindgen(method, getter)]
    fn value(this: &Outcome) -> Option<File>;

    #[wasm_bindgen(method, getter)]
    fn reason(this: &Outcome) -> JsValue;
}

pub struct Chosen {
    /// With `/` between folders, from the folder that was dropped.
    pub path: String,
    /// A snapshot. Chromium refuses to read it once the file on disk has changed.
    pub file: File,
    pub size: u64,
    pub modified: i64,
    /// How often reading it has failed.
    pub failures: u8,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    /// From a picker, which gives one snapshot and no way to take another.
    Picked(File),
    Entry(FileSystemFileEntry),
    /// With the folder that listed it, unless it was dropped by itself.
    Handle(FileSystemFileHandle, Option<FileSystemDirectoryHandle>),
    /// A folder and a name in it. A handle costs the browser 5 kB, so none is kept that can be found again.
    Member(FileSystemDirectoryHandle, String),
}

impl Chosen {
    pub fn new(path: String, file: File, origin: Origin) -> Self {
        let (size, modified) = (file.size() as u64, file.last_modified() as i64);
        let origin = match origin {
            Origin::Handle(handle, Some(folder)) => Origin::Member(folder, handle.name()),
            other => other,
        };
        Self { path, file, size, modified, failures: 0, origin }
    }

    /// The file as it is now.
    pub async fn reopen(&self) -> Result<Self, JsValue> {
        let fresh = Self::new(self.path.clone(), self.origin.snapshot().await?, self.origin.clone());
        Ok(Self { failures: self.failures, ..fresh })
    }
}

impl Origin {
    pub async fn read(&self, offset: u64, length: u32) -> Result<Vec<u8>, JsValue> {
        let (start, end) = (offset as f64, (offset + u64::from(length)) as f64);
        let part = self.snapshot().await?.slice_with_f64_and_f64(start, end)?;
        Ok(Uint8Array::new(&JsFuture::from(part.array_buffer()).await?).to_vec())
    }

    /// They are awaited together, since each wait costs the page more than getting a file costs the browser.
    pub async fn snapshots(all: impl Iterator<Item = &Self>) -> Vec<Result<File, JsValue>> {
        let requests: Array = all.map(Self::request).collect();
        let outcomes = JsFuture::from(Promise::all_settled(&requests)).await.expect("it never fails");
        outcomes
            .unchecked_into::<Array>()
            .into_iter()
            .map(|outcome| {
                let outcome: Outcome = outcome.unchecked_into();
                outcome.value().ok_or_else(|| outcome.reason())
            })
            .collect()
    }

    async fn snapshot(&self) -> Result<File, JsValue> {
        Ok(JsFuture::from(self.request()).await?.unchecked_into())
    }

    fn request(&self) -> Promise {
        match self {
            Self::Picked(file) => Promise::resolve::<JsValue>(file),
            Self::Entry(entry) => {
                Promise::new(&mut |resolve, reject| entry.file_with_callback_and_callback(&resolve, &reject))
            }
            Self::Handle(handle, _) => handle.get_file(),
            Self::Member(folder, name) => {
                let handle = JsFuture::from(folder.get_file_handle(name));
                future_to_promise(async {
                    JsFuture::from(handle.await?.unchecked_ref::<FileSystemFileHandle>().get_file()).await
                })
            }
        }
    }
}
