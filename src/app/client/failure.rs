//! Something that went wrong outside the engine, in words for the person.

use std::fmt;

use wasm_bindgen::{JsCast, JsValue};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure(pub String);

impl Failure {
    /// `what` says what could not be done, and the browser's `error` says why.
    pub fn from_js(what: &str, error: &JsValue) -> Self {
        let cause = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
        let cause: String =
            cause.or_else(|| error.as_string()).unwrap_or_else(|| "no cause was given".into());
        Self(format!("{what}: {}.", cause.trim_end_matches('.')))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}
