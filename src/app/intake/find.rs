//! Finds the files in a drop or a picker's list, and hands each to the run as soon as it is found.
//!
//! Getting a `File` costs much of what reading it does, so names are judged first and reading starts meanwhile.
//! It is done on the page's thread: the calls are asynchronous, and slower from a worker.

use debrief::read::{Fate, fate_by_name, is_pruned};
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt, stream};
use js_sys::{Array, Promise};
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
            match fate_by_name(&path) {
                Some(fate) => finder.leave_out(path, fate),
                None => finder.add(Chosen::new(path, file.clone(), Origin::Picked(file))),
            }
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
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for node in nodes {
        let name = node.name();
        match node {
            Node::File(_, origin) => files.push((format!("{parent}{name}"), origin)),
            _ if !parent.is_empty() && is_pruned(&name) => {}
            folder => folders.push((format!("{parent}{name}"), folder)),
        }
    }
    let visit = move |(path, folder): (String, Node)| async move {
        match folder.children().await {
            Ok(children) => walk(finder, &format!("{path}/"), children).await,
            Err(_) => finder.leave_out(path, Fate::Failed("is a folder that could not be listed".into())),
        }
    };
    let folders = stream::iter(folders.into_iter().take_while(|_| finder.is_wanted()));
    futures::future::join(take(finder, files), folders.for_each_concurrent(FOLDERS_AT_ONCE, visit))
        .map(drop)
        .boxed_local()
}

/// Takes again what was found before.
pub async fn again(finder: &Finder, Inventory { files, left_out }: Inventory) {
    left_out.into_iter().for_each(|(path, fate)| finder.leave_out(path, fate));
    take(finder, files.into_iter().map(|((path, _, _), origin)| (path, origin)).collect()).await;
}

async fn take(finder: &Finder, mut files: Vec<(String, Origin)>) {
    files.retain(|(path, _)| fate_by_name(path).map(|fate| finder.leave_out(path.clone(), fate)).is_none());
    while !files.is_empty() && finder.is_wanted() {
        let some = files.split_off(files.len().saturating_sub(FILES_AT_ONCE));
        let snapshots = Origin::snapshots(some.iter().map(|(_, origin)| origin)).await;
        for ((path, origin), snapshot) in some.into_iter().zip(snapshots) {
            match snapshot {
                Ok(file) => finder.add(Chosen::new(path, file, origin)),
                Err(error) => finder.leave_out(path, Fate::Failed(protocol::read_failure(&error))),
            }
        }
        finder.dispatch();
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
                let handles = JsFuture::from(Array::<JsValue>::from_async(&folder.values())?).await?;
                children.extend(handles.iter().map(|it| Self::of_handle(it.unchecked_into(), Some(folder))));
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
