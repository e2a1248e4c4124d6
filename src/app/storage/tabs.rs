//! Tells the page's other tabs which keys changed. Only keys travel, never values.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, MessageEvent};

thread_local! {
    /// One for sending and listening, since a channel does not hear itself.
    static CHANNEL: Option<BroadcastChannel> = BroadcastChannel::new("debrief-storage").ok();
}

/// Calls `changed` whenever another tab may have changed a key that starts with `prefix`.
pub fn on_change(prefix: &'static str, changed: impl Fn() + 'static) {
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let mut keys = Array::from(&event.data()).into_iter().filter_map(|key| key.as_string());
        // A deleted prefix can be shorter than the one that is watched.
        if keys.any(|key| key.starts_with(prefix) || prefix.starts_with(&key)) {
            changed();
        }
    });
    if let Some(channel) = CHANNEL.with(Option::clone) {
        let added =
            channel.add_event_listener_with_callback("message", listener.into_js_value().unchecked_ref());
        added.expect("a function can be a listener");
    }
}

pub fn announce<'a>(keys: impl Iterator<Item = &'a str>) {
    if let Some(channel) = CHANNEL.with(Option::clone) {
        channel.post_message(&keys.map(JsValue::from).collect::<Array>()).expect("strings can be posted");
    }
}
