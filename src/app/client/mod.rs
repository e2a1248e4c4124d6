//! How the page asks the corpus worker. The page holds no transcript and counts nothing.
//!
//! Its state belongs to the page and not to a component, so all of this is safe to call after an `await`.

pub mod corpus;
mod failure;
mod follow;
mod program;
#[path = "../../worker/protocol.rs"]
pub mod protocol;
mod startup;
pub mod worker;

use std::sync::Arc;

use debrief::view::{self, Query};
use leptos::prelude::*;

use corpus::give_up;
pub use failure::Failure;
pub use follow::{next_task, painted, refresh, revision};
pub use startup::{on_start, replay};

thread_local! {
    static FAILURE: ArcRwSignal<Option<Failure>> = ArcRwSignal::new(None);
}

/// Starts the corpus worker.
pub fn provide() {
    corpus::start();
}

/// Sends the query at once. The future only waits for the answer.
pub fn ask<Q: Query>(query: Q) -> impl Future<Output = Result<Q::Answer, Failure>> {
    let answer = corpus::request(encode(&query));
    async { answer.await.map(|bytes| decode::<Q>(&bytes)) }
}

/// Like [`ask`], for a query that changes the workspace: every view asks again after it.
pub fn tell<Q: Query>(query: Q) -> impl Future<Output = Result<Q::Answer, Failure>> {
    let answer = ask(query);
    refresh();
    answer
}

/// The answer to `query`, asked again when it or the workspace changes. The old answer stays meanwhile.
pub fn use_answer<Q>(query: impl Fn() -> Q + 'static) -> ReadSignal<Option<Arc<Q::Answer>>>
where
    Q: Query<Answer: Send + Sync> + 'static,
{
    let (answer, set_answer) = signal(None);
    let show = move |bytes: &[u8]| drop(set_answer.try_set(Some(Arc::new(decode::<Q>(bytes)))));
    follow::follow(Box::new(move || encode(&query())), Box::new(show));
    answer
}

/// What last went wrong, until the person dismisses it.
pub fn failure() -> RwSignal<Option<Failure>> {
    FAILURE.with(|failure| failure.clone().into())
}

/// Puts a failure on show.
pub fn report(failure: Failure) {
    FAILURE.with(|shown| shown.set(Some(failure)));
}

fn encode<Q: Query>(query: &Q) -> Vec<u8> {
    view::encode(query).expect("queries hold only what postcard can encode")
}

fn decode<Q: Query>(answer: &[u8]) -> Q::Answer {
    postcard::from_bytes(answer).expect("answers hold only what postcard can decode")
}
