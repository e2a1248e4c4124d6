//! Work that gives a new corpus worker what is stored, before any view is answered.

use std::cell::RefCell;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;

type Work = Rc<dyn Fn() -> LocalBoxFuture<'static, ()>>;

thread_local! {
    static WORK: RefCell<Vec<Work>> = RefCell::default();
    static UNFINISHED: ArcRwSignal<u32> = ArcRwSignal::new(0);
}

/// Runs `work` now, and again whenever the corpus worker is replaced. Views wait for it, but `ask` does not.
pub fn on_start<F: Future<Output = ()> + 'static>(work: impl Fn() -> F + 'static) {
    let work: Work = Rc::new(move || work().boxed_local());
    run(&work);
    WORK.with_borrow_mut(|all| all.push(work));
}

pub fn replay() {
    WORK.with_borrow(Vec::clone).iter().for_each(run);
}

/// Reactive.
pub fn is_finished() -> bool {
    UNFINISHED.with(|count| count.get() == 0)
}

fn run(work: &Work) {
    UNFINISHED.with(|count| *count.write() += 1);
    let work = work();
    wasm_bindgen_futures::spawn_local(async {
        work.await;
        UNFINISHED.with(|count| *count.write() -= 1);
    });
}
