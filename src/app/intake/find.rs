//! Finds the files in a drop or a picker's list, and hands each to the run as soon as it is found.
//!
//! Getting a `File` costs much of what reading it does, so names are judged first and reading starts meanwhile.
//! It is done on the page's thread: the calls are asynchronous, and slower from a worker.

use debrief::read::{Fate, fate_by_name, is_pruned};
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt, stream};
use js_sys::{Array, IteratorNext, Promise};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileSystemDirectoryEntry, FileSystemDirectoryHandle, FileSystemEntry};
use web_sys::{FileSystemHandle, FileSystemHandleKind};

use super::file::{Chosen, Origin};
use super::run::Inventory;
use super::session::Finder;
use crate::client::{self, protocol};

/// With many more requests in flight, the first reads would queue behind them all.
const FILES_AT_ONCE: usize = 64;
const FOLDERS_AT_ONCE: usize = 6;
/// How long the page may be kept busy before input and painting get a turn.
const SLICE_MS: f64 = 6.0;

#[wasm_bindgen]
extern "C" {
    type DroppedItem;

    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &DroppedItem) -> Result<Promise, JsValue>;

    type PickedFile;

    #[wasm_bindgen(method, getter, js_name = webkitRelativePath)]
    fn relative_path(this: &PickedFile) -> Option<String>;
}

/// A file or a folder, with its name.
pub enum Node {
    File(String, Origin),
    HandleFolder(FileSystemDirectoryHandle),
    EntryFolder(FileSystemDirectoryEntry),
}

/// Must be called inside the `drop` handler: the items are gone once it returns.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Vec<Node>> + use<> {
    let items = transfer.items();
    let items = (0..items.length()).filter_map(|index| items.get(index)).filter(|item| item.kind() == "file");
    let nodes = items.map(|item| {
        // Handles are quicker and can be remembered, but only Chromium has them, and only on secure pages.
        let handle = window().is_secure_context().then(|| item.unchecked_ref::<DroppedItem>().handle().ok());
        let fallback = match item.webkit_get_as_entry() {
            Ok(Some(entry)) => Some(Node::of_entry(entry)),
            _ => item.get_as_file().ok().flatten().map(|file| Node::File(file.name(), Origin::Picked(file))),
        };
        let handle = handle.flatten().map(JsFuture::from);
        async move {
            let Some(handle) = handle else { return fallback };
            handle
                .await
                .ok()
                .and_then(|handle| handle.dyn_into().ok())
                .map(|it| Node::of_handle(it, None))
                .or(fallback)
        }
    });
    futures::future::join_all(nodes.collect::<Vec<_>>()).map(|nodes| nodes.into_iter().flatten().collect())
}

/// The first look at a picked file's size blocks the page, so this works in slices.
pub async fn picked(finder: &Finder, files: Array) {
    let mut slice_start = super::now();
    for file in files.iter().map(File::unchecked_from_js) {
        let path = file.unchecked_ref::<PickedFile>().relative_path().filter(|path| !path.is_empty());
        let path = path.unwrap_or_else(|| file.name());
        let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders);
        if !folders.split('/').skip(1).any(is_pruned) {
            take_file(finder, path, Origin::Picked(file)).await;
        }
        if super::now() - slice_start > SLICE_MS {
            finder.dispatch();
            client::next_task().await;
            slice_start = super::now();
            if !finder.is_wanted() {
                return;
            }
        }
    }
}

/// `parent` is empty, or ends in a slash.
pub fn walk<'a>(finder: &'a Finder, parent: &'a str, nodes: Vec<Node>) -> LocalBoxFuture<'a, ()> {
    let (files, folders): (Vec<_>, Vec<_>) =
        nodes.into_iter().partition(|node| matches!(node, Node::File(..)));
    let visit = move |node: Node| async move {
        let name = node.name();
        let path = format!("{parent}{name}");
        match node {
            _ if !finder.is_wanted() => {}
            Node::File(_, origin) => take_file(finder, path, origin).await,
            _ if !parent.is_empty() && is_pruned(&name) => {}
            folder => match folder.children().await {
                Ok(children) => walk(finder, &format!("{path}/"), children).await,
                Err(_) => finder.leave_out(path, Fate::Failed("is a folder that could not be listed".into())),
            },
        }
        finder.dispatch();
    };
    let files = stream::iter(files).for_each_concurrent(FILES_AT_ONCE, visit);
    let folders = stream::iter(folders).for_each_concurrent(FOLDERS_AT_ONCE, visit);
    futures::future::join(files, folders).map(drop).boxed_local()
}

/// Takes again what was found before.
pub async fn again(finder: &Finder, Inventory { files, left_out }: Inventory) {
    left_out.into_iter().for_each(|(path, fate)| finder.leave_out(path, fate));
    let take = |((path, _, _), origin)| async move {
        take_file(finder, path, origin).await;
        finder.dispatch();
    };
    stream::iter(files.into_iter().take_while(|_| finder.is_wanted()))
        .for_each_concurrent(FILES_AT_ONCE, take)
        .await;
}

async fn take_file(finder: &Finder, path: String, origin: Origin) {
    if let Some(fate) = fate_by_name(&path) {
        return finder.leave_out(path, fate);
    }
    match Chosen::open(&path, origin).await {
        Ok(file) => finder.add(file),
        Err(error) => finder.leave_out(path, Fate::Failed(protocol::read_failure(&error))),
    }
}

impl Node {
    fn of_handle(handle: FileSystemHandle, folder: Option<&FileSystemDirectoryHandle>) -> Self {
        match handle.kind() {
            FileSystemHandleKind::Directory => Self::HandleFolder(handle.unchecked_into()),
            _ => Self::File(handle.name(), Origin::Handle(handle.unchecked_into(), folder.cloned())),
        }
    }

    fn of_entry(entry: FileSystemEntry) -> Self {
        if entry.is_directory() {
            Self::EntryFolder(entry.unchecked_into())
        } else {
            Self::File(entry.name(), Origin::Entry(entry.unchecked_into()))
        }
    }

    fn name(&self) -> String {
        match self {
            Self::File(name, _) => name.clone(),
            Self::HandleFolder(folder) => folder.name(),
            Self::EntryFolder(folder) => folder.name(),
        }
    }

    async fn children(&self) -> Result<Vec<Self>, JsValue> {
        let mut children = Vec::new();
        match self {
            Self::File(..) => {}
            Self::HandleFolder(folder) => {
                let handles = folder.values();
                loop {
                    let next: IteratorNext = JsFuture::from(handles.next()?).await?.unchecked_into();
                    if next.done() {
                        break;
                    }
                    children.push(Self::of_handle(next.value().unchecked_into(), Some(folder)));
                }
            }
            // Entries come a hundred at a time, until an empty list.
            Self::EntryFolder(folder) => {
                let reader = folder.create_reader();
                loop {
                    let page = Promise::new(&mut |resolve, reject| {
                        if let Err(error) = reader.read_entries_with_callback_and_callback(&resolve, &reject)
                        {
                            let _ = reject.call1(&JsValue::NULL, &error);
                        }
                    });
                    let page: Array = JsFuture::from(page).await?.unchecked_into();
                    if page.length() == 0 {
                        break;
                    }
                    children.extend(page.iter().map(|entry| Self::of_entry(entry.unchecked_into())));
                }
            }
        }
        Ok(children)
    }
}
