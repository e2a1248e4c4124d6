//! Keeps the engine's settings and the stored copy in step, in this tab and in others.

use std::cell::{Cell, RefCell};

use debrief::classify::DetectorSettings;
use debrief::view::settings::ChangeSettings;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, Failure};
use crate::storage;

const KEY: &str = "settings";

thread_local! {
    /// The stored settings are damaged or newer. Only Reset and Import may replace them.
    static IS_UNREAD: Cell<bool> = const { Cell::new(false) };
    static SENT_DETECTOR: RefCell<Option<DetectorSettings>> = const { RefCell::new(None) };
}

/// What the last edit made it, which a view shows only once the turns have been judged again.
pub fn sent_detector() -> Option<DetectorSettings> {
    SENT_DETECTOR.with_borrow(Clone::clone)
}

/// Gives the engine the stored settings, now and whenever they or the engine are replaced.
pub fn restore() {
    client::on_start(load);
    storage::on_change(KEY, || spawn_local(load()));
}

async fn load() {
    // With no storage there is nothing to restore. A change that cannot be saved says so.
    let Ok(stored) = storage::get(KEY).await else { return };
    SENT_DETECTOR.take();
    let loaded = client::tell(stored.map_or(ChangeSettings::Reset, ChangeSettings::Load)).await;
    IS_UNREAD.set(matches!(loaded, Ok(Err(_))));
    if let Ok(Err(cause)) = loaded {
        client::report(Failure(format!(
            "The defaults are in use, since the saved settings file {cause}. No change is saved until you reset or import the settings."
        )));
    }
}

/// Applies and saves a change. The error is the engine's reason for refusing it.
pub async fn change(change: ChangeSettings) -> Result<(), String> {
    let replaces_all = matches!(change, ChangeSettings::Load(_) | ChangeSettings::Reset);
    if let ChangeSettings::Detector(detector) = &change {
        SENT_DETECTOR.set(Some(detector.clone()));
    }
    let answer = client::tell(change).await.map_err(|failure| failure.0).flatten();
    if replaces_all || answer.is_err() {
        SENT_DETECTOR.take();
    }
    let json = answer?;
    if let Some(json) = json.filter(|_| replaces_all || !IS_UNREAD.get()) {
        IS_UNREAD.set(false);
        storage::put(KEY, &json).await.unwrap_or_else(client::report);
    }
    Ok(())
}
