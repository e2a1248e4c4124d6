//! Runs async work one piece at a time, in the order that it was asked for.

use std::cell::Cell;

use futures::channel::oneshot;
use futures::future::OptionFuture;

/// Holds what ends when the work that last joined does.
#[derive(Default)]
pub struct Line(Cell<Option<oneshot::Receiver<()>>>);

impl Line {
    /// `work` takes its place now, and not when it is first polled.
    pub fn join<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        let (running, ended) = oneshot::channel();
        let earlier = self.0.replace(Some(ended));
        async move {
            OptionFuture::from(earlier).await;
            let outcome = work.await;
            drop(running);
            outcome
        }
    }
}
