//! The workers' program, fetched and compiled once, so that starting a worker later needs no request.

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use js_sys::{Array, Promise, WebAssembly};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, RequestInit, Response, Url};

use super::Failure;

/// Follows wasm-bindgen's glue. It starts at once, so that the orders queued behind it find their handler.
///
/// A worker that the browser kills sends no event, but it does let go of its lock.
const START: &str = "
onmessage = ({ data: [module, lock] }) => {
  navigator.locks?.request(lock, () => new Promise(() => postMessage(lock))).catch(() => {});
  wasm_bindgen.initSync({ module });
};";

#[derive(Clone)]
pub struct Program {
    /// A `blob:` address. A worker from any other kind would escape the page's content security policy.
    pub script: String,
    pub module: JsValue,
}

thread_local! {
    static PROGRAM: Shared<LocalBoxFuture<'static, Result<Program, Failure>>> = load().boxed_local().shared();
}

pub async fn get() -> Result<Program, Failure> {
    PROGRAM.with(Shared::clone).await
}

async fn load() -> Result<Program, Failure> {
    let loaded = futures::future::try_join(script(), module()).await;
    let (script, module) = loaded.map_err(|_| {
        Failure("Part of Debrief did not load, or is from another version. Reload the page.".into())
    })?;
    Ok(Program { script, module })
}

async fn script() -> Result<String, JsValue> {
    let glue = JsFuture::from(fetch("worker-js").await?.text()?).await?;
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    let blob = Blob::new_with_str_sequence_and_options(&Array::of2(&glue, &START.into()), &options)?;
    Url::create_object_url_with_blob(&blob)
}

/// Not streamed, since that fails on a host which does not know WebAssembly's media type.
async fn module() -> Result<JsValue, JsValue> {
    let bytes = JsFuture::from(fetch("worker-wasm").await?.array_buffer()?).await?;
    JsFuture::from(WebAssembly::compile(&bytes).unchecked_into::<Promise>()).await
}

/// The build writes each file's name and hash into the page, so a file of another build is refused.
async fn fetch(id: &str) -> Result<Response, JsValue> {
    let tag = document().get_element_by_id(id).ok_or(JsValue::NULL)?;
    let attribute = |name| tag.get_attribute(name).ok_or(JsValue::NULL);
    let options = RequestInit::new();
    options.set_integrity(&attribute("data-integrity")?);
    let response = window().fetch_with_str_and_init(&attribute("content")?, &options);
    Ok(JsFuture::from(response).await?.unchecked_into())
}
