//! Hands the person a file, or puts text on their clipboard.

use gloo_file::{Blob, ObjectUrl};
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlAnchorElement;

use crate::client::Failure;

/// A browser reads the address some time after the click.
const ADDRESS_LIFE_MS: u32 = 60_000;

pub fn save(name: &str, mime: &str, bytes: &[u8]) {
    let address = ObjectUrl::from(Blob::new_with_options(bytes, Some(mime)));
    let link: HtmlAnchorElement = document().create_element("a").expect("`a` is an element").unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    Timeout::new(ADDRESS_LIFE_MS, move || drop(address)).forget();
}

pub async fn copy(text: &str) -> Result<(), Failure> {
    const WHAT: &str = "Could not copy";
    if !window().is_secure_context() {
        return Err(Failure(format!("{WHAT}: browsers allow that only on https pages.")));
    }
    let copied = JsFuture::from(window().navigator().clipboard().write_text(text)).await;
    copied.map(drop).map_err(|error| Failure::from_js(WHAT, &error))
}
