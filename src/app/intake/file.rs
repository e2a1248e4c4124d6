//! A file that the person chose, and how to get hold of it again once it has changed.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileSystemDirectoryHandle, FileSystemFileEntry, FileSystemFileHandle};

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
    pub async fn open(path: &str, origin: Origin) -> Result<Self, JsValue> {
        let file = origin.snapshot().await?;
        let (size, modified) = (file.size() as u64, file.last_modified() as i64);
        let origin = match origin {
            Origin::Handle(handle, Some(folder)) => Origin::Member(folder, handle.name()),
            other => other,
        };
        Ok(Self { path: path.to_owned(), file, size, modified, failures: 0, origin })
    }

    /// The file as it is now.
    pub async fn reopen(&self) -> Result<Self, JsValue> {
        Ok(Self { failures: self.failures, ..Self::open(&self.path, self.origin.clone()).await? })
    }
}

impl Origin {
    pub async fn read(&self, offset: u64, length: u32) -> Result<Vec<u8>, JsValue> {
        let (start, end) = (offset as f64, (offset + u64::from(length)) as f64);
        let part = self.snapshot().await?.slice_with_f64_and_f64(start, end)?;
        Ok(Uint8Array::new(&JsFuture::from(part.array_buffer()).await?).to_vec())
    }

    async fn snapshot(&self) -> Result<File, JsValue> {
        let file = match self {
            Self::Picked(file) => return Ok(file.clone()),
            Self::Entry(entry) => {
                Promise::new(&mut |resolve, reject| entry.file_with_callback_and_callback(&resolve, &reject))
            }
            Self::Handle(handle, _) => handle.get_file(),
            Self::Member(folder, name) => JsFuture::from(folder.get_file_handle(name))
                .await?
                .unchecked_ref::<FileSystemFileHandle>()
                .get_file(),
        };
        Ok(JsFuture::from(file).await?.unchecked_into())
    }
}
