//! What the browser keeps between visits: one IndexedDB store of keys, each with JSON that the engine made.
//!
//! A browser may have no storage, or no room. Every call then fails with words to show, and changes nothing.

mod tabs;

use std::cell::RefCell;
use std::rc::Rc;

use debrief::stored::Write;
use idb::{Database, KeyRange, ObjectStore, Query, Transaction, TransactionMode};
use leptos::prelude::window;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::IdbTransaction;

use crate::client::Failure;
pub use tabs::on_change;

const DATABASE: &str = "debrief";
const STORE: &str = "entries";

pub enum Change {
    Put(String, String),
    /// For what only the browser can store, such as a folder's handle. Only [`get_object`] sees it.
    PutObject(String, JsValue),
    Delete(String),
    /// With an empty prefix, this deletes everything.
    DeletePrefix(String),
}

thread_local! {
    static CONNECTION: RefCell<Option<Rc<Database>>> = RefCell::default();
}

pub async fn get(key: &str) -> Result<Option<String>, Failure> {
    Ok(get_object(key).await?.and_then(|value| value.as_string()))
}

pub async fn get_object(key: &str) -> Result<Option<JsValue>, Failure> {
    let read = async { open(TransactionMode::ReadOnly).await?.1.get(JsValue::from(key))?.await };
    read.await.map_err(unreadable)
}

/// Every key that starts with `prefix`, in order, with its value.
pub async fn get_prefix(prefix: &str) -> Result<Vec<(String, String)>, Failure> {
    let read = async {
        let (_transaction, store) = open(TransactionMode::ReadOnly).await?;
        let keys = store.get_all_keys(Some(starting_with(prefix)?), None)?.into_future();
        let values = store.get_all(Some(starting_with(prefix)?), None)?.into_future();
        let (keys, values) = futures::future::join(keys, values).await;
        Ok(keys?
            .into_iter()
            .zip(values?)
            .filter_map(|(key, value)| key.as_string().zip(value.as_string()))
            .collect())
    };
    read.await.map_err(unreadable)
}

pub async fn put(key: &str, value: &str) -> Result<(), Failure> {
    apply(&[Change::Put(key.to_owned(), value.to_owned())]).await
}

pub async fn write(writes: Vec<Write>) -> Result<(), Failure> {
    let change = |Write { key, json }| match json {
        Some(json) => Change::Put(key, json),
        None => Change::Delete(key),
    };
    apply(&writes.into_iter().map(change).collect::<Vec<_>>()).await
}

/// Makes all the changes, in order, or none of them. Other tabs are told.
pub async fn apply(changes: &[Change]) -> Result<(), Failure> {
    let (transaction, store) = open(TransactionMode::ReadWrite).await.map_err(unsaved)?;
    if let Err(error) = changes.iter().try_for_each(|change| change.request(&store)) {
        // If this fails, the transaction has already ended.
        let _ = transaction.abort();
        return Err(unsaved(error));
    }
    let transaction = IdbTransaction::from(transaction);
    if !Transaction::from(transaction.clone()).await.is_ok_and(|result| result.is_committed()) {
        return Err(unsaved(match transaction.error() {
            Some(error) if error.name() == "QuotaExceededError" => "the browser's storage is full".into(),
            Some(error) => error.message(),
            None => "the browser refused".into(),
        }));
    }
    tabs::announce(changes.iter().map(Change::key));
    Ok(())
}

/// Asks the browser not to evict what is stored, and returns whether it agreed. Firefox asks the person.
pub async fn persist() -> bool {
    is_granted(window().navigator().storage().persist()).await
}

pub async fn is_persistent() -> bool {
    is_granted(window().navigator().storage().persisted()).await
}

async fn is_granted(request: Result<js_sys::Promise, JsValue>) -> bool {
    let Ok(request) = request else { return false };
    JsFuture::from(request).await.is_ok_and(|granted| granted.is_truthy())
}

impl Change {
    fn key(&self) -> &str {
        let (Self::Put(key, _) | Self::PutObject(key, _) | Self::Delete(key) | Self::DeletePrefix(key)) =
            self;
        key
    }

    fn request(&self, store: &ObjectStore) -> Result<(), idb::Error> {
        let key = JsValue::from(self.key());
        match self {
            Self::Put(_, text) => store.put(&text.into(), Some(&key)).map(drop),
            Self::PutObject(_, object) => store.put(object, Some(&key)).map(drop),
            Self::Delete(_) => store.delete(key).map(drop),
            Self::DeletePrefix(prefix) => store.delete(starting_with(prefix)?).map(drop),
        }
    }
}

async fn open(mode: TransactionMode) -> Result<(Transaction, ObjectStore), idb::Error> {
    // A browser closes the connection when the person clears the site's data.
    let kept = CONNECTION.with_borrow(|kept| kept.as_ref()?.transaction(&[STORE], mode).ok());
    let transaction = match kept {
        Some(transaction) => transaction,
        None => connect().await?.transaction(&[STORE], mode)?,
    };
    let store = transaction.object_store(STORE)?;
    Ok((transaction, store))
}

async fn connect() -> Result<Rc<Database>, idb::Error> {
    let mut database =
        Database::builder(DATABASE).version(1).add_object_store(ObjectStore::builder(STORE)).build().await?;
    // An open connection would block a later version of the page in another tab.
    database.on_version_change(|_| CONNECTION.take().into_iter().for_each(|database| database.close()));
    database.forget_callbacks();
    let database = Rc::new(database);
    if let Some(earlier) = CONNECTION.replace(Some(Rc::clone(&database))) {
        earlier.close();
    }
    Ok(database)
}

fn starting_with(prefix: &str) -> Result<Query, idb::Error> {
    KeyRange::bound(&prefix.into(), &format!("{prefix}\u{FFFF}").into(), None, None).map(Query::KeyRange)
}

fn unreadable(error: idb::Error) -> Failure {
    Failure(format!("This browser's storage could not be read: {error}."))
}

fn unsaved(cause: impl std::fmt::Display) -> Failure {
    Failure(format!("Could not save in this browser: {cause}."))
}
