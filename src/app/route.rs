//! The address in the URL's hash: `#/route/detail?filter`. A hash needs nothing from the host, and survives a reload.
//!
//! The readers here are reactive, and all of this is safe to call after an `await`.

use std::fmt;

use debrief::analyse::{Dates, Filter};
use debrief::event::Agent;
use debrief::id::Id;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

pub use crate::pages::Route;

thread_local! {
    static ROUTE: ArcRwSignal<Route> = ArcRwSignal::new(Route::Start);
    static DETAIL: ArcRwSignal<String> = ArcRwSignal::default();
    static FILTER: ArcRwSignal<Filter> = ArcRwSignal::default();
}

/// Keeps the readers below in step with the URL from now on.
pub fn follow() {
    read_hash();
    window_event_listener(leptos::ev::hashchange, |_| read_hash());
}

pub fn current() -> Route {
    ROUTE.with(Get::get)
}

/// What follows the route's name, such as a tab or an id. It is the page's own to interpret.
pub fn detail() -> String {
    DETAIL.with(Get::get)
}

pub fn filter() -> Filter {
    FILTER.with(Get::get)
}

pub fn set_filter(filter: Filter) {
    go(&untrack(|| Address { route: current(), detail: detail(), filter }).to_string());
}

/// Changes the detail without a new entry in the browser's history.
pub fn replace_detail(detail: &str) {
    let href = untrack(|| current().href(detail));
    // Browsers refuse this when it comes too fast. The page moves on all the same.
    let _ = window()
        .history()
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&href)));
    set_if_changed(DETAIL.with(Clone::clone), detail.to_owned());
}

pub fn go(href: &str) {
    let _ = location().set_hash(href);
    read_hash();
}

/// The link that opens a session in the reader, at a turn or at its start.
pub fn reader(session: Id, turn: Option<Id>) -> String {
    Route::Session.href(&turn.map_or(session.to_string(), |turn| format!("{session}/{turn}")))
}

impl Route {
    /// A link that keeps the filter.
    pub fn href(self, detail: &str) -> String {
        Address { route: self, detail: detail.to_owned(), filter: filter() }.to_string()
    }
}

fn read_hash() {
    let address = Address::parse(&location().hash().unwrap_or_default());
    set_if_changed(ROUTE.with(Clone::clone), address.route);
    set_if_changed(DETAIL.with(Clone::clone), address.detail);
    set_if_changed(FILTER.with(Clone::clone), address.filter);
}

fn set_if_changed<T: PartialEq + 'static>(signal: ArcRwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}

struct Address {
    route: Route,
    detail: String,
    filter: Filter,
}

impl Address {
    /// Whatever it does not understand is left at its default.
    fn parse(hash: &str) -> Self {
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        let path = path.trim_start_matches(['#', '/']);
        let (key, detail) = path.split_once('/').unwrap_or((path, ""));
        let value = |name: &str| {
            let encoded = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
            js_sys::decode_uri_component(encoded).ok().map(String::from)
        };
        Self {
            route: Route::ALL.iter().copied().find(|route| route.page().key == key).unwrap_or(Route::Start),
            detail: detail.to_owned(),
            filter: Filter {
                dates: value("days").and_then(|days| days.parse().ok()).unwrap_or_default(),
                project: value("project"),
                agent: value("agent").and_then(|key| agent_named(&key)),
                model: value("model"),
            },
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#/{}", self.route.page().key)?;
        if !self.detail.is_empty() {
            write!(f, "/{}", self.detail)?;
        }
        let Filter { dates, project, agent, model } = &self.filter;
        let days = (*dates != Dates::Auto).then(|| dates.to_string());
        let values = [days.as_deref(), project.as_deref(), agent.map(Agent::key), model.as_deref()];
        let pairs = ["days", "project", "agent", "model"].into_iter().zip(values);
        for (nth, (name, value)) in pairs.filter_map(|(name, value)| Some((name, value?))).enumerate() {
            let value = String::from(js_sys::encode_uri_component(value));
            write!(f, "{}{name}={value}", if nth == 0 { '?' } else { '&' })?;
        }
        Ok(())
    }
}

pub fn agent_named(key: &str) -> Option<Agent> {
    Agent::ALL.iter().copied().find(|agent| agent.key() == key)
}
