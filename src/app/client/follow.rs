//! Keeps a view's answer current, and knows when every view has been painted.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::channel::oneshot;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

use super::{corpus, startup};

/// Takes an encoded answer.
type Show = Box<dyn Fn(&[u8])>;

thread_local! {
    static REVISION: ArcRwSignal<u32> = ArcRwSignal::new(0);
    /// How many views wait for an answer.
    static WAITING: Cell<u32> = const { Cell::new(0) };
    /// Dropped once none does.
    static UNTIL_ANSWERED: RefCell<Vec<oneshot::Sender<()>>> = RefCell::default();
}

/// Makes every view ask again.
pub fn refresh() {
    REVISION.with(|revision| *revision.write() += 1);
}

/// Reactive. It changes whenever the workspace may have.
pub fn revision() -> u32 {
    REVISION.with(Get::get)
}

/// Not generic, so that its code is in the page once and not once for each query.
pub fn follow(query: Box<dyn Fn() -> Vec<u8>>, show: Show) {
    let view =
        Rc::new(View { wanted: RefCell::default(), busy: Cell::new(false), shown: RefCell::default(), show });
    Effect::new(move |asked: Option<Option<(Vec<u8>, u32)>>| {
        let wanted = startup::is_finished().then(|| (query(), revision()))?;
        if asked.flatten().as_ref() != Some(&wanted) {
            view.wanted.replace(Some(wanted.0.clone()));
            if !view.busy.replace(true) {
                set_waiting(WAITING.get() + 1);
                wasm_bindgen_futures::spawn_local(Rc::clone(&view).catch_up());
            }
        }
        Some(wanted)
    });
}

struct View {
    /// The newest query that has not been sent. One is in flight at a time, so fast typing builds no queue.
    wanted: RefCell<Option<Vec<u8>>>,
    busy: Cell<bool>,
    shown: RefCell<Option<Vec<u8>>>,
    show: Show,
}

impl View {
    async fn catch_up(self: Rc<Self>) {
        while let Some(query) = self.wanted.take() {
            // A failure is already on show.
            let Ok(answer) = corpus::request(query).await else { continue };
            if self.wanted.borrow().is_none() && self.shown.borrow().as_ref() != Some(&answer) {
                (self.show)(&answer);
                self.shown.replace(Some(answer));
            }
        }
        self.busy.set(false);
        set_waiting(WAITING.get() - 1);
    }
}

/// `body[data-waiting]` tells scripts and styles that what is on show is about to change.
fn set_waiting(views: u32) {
    WAITING.set(views);
    if views == 0 {
        UNTIL_ANSWERED.take();
    }
    document().body().map(|body| body.toggle_attribute_with_force("data-waiting", views > 0));
}

/// Ends when no view waits for an answer, and the browser has painted the last one.
pub async fn painted() {
    let is_waiting = || WAITING.get() > 0 || !untrack(startup::is_finished);
    loop {
        // Effects run first, and may mount views that ask in their turn.
        next_task().await;
        if is_waiting() {
            let (sender, answered) = oneshot::channel();
            UNTIL_ANSWERED.with_borrow_mut(|senders| senders.push(sender));
            // Starting up may end with no view to answer.
            futures::future::select(answered, TimeoutFuture::new(50)).await;
            continue;
        }
        next_frame().await;
        if !is_waiting() {
            return;
        }
    }
}

async fn next_frame() {
    if document().hidden() {
        return;
    }
    let (done, frame) = oneshot::channel();
    request_animation_frame(move || done.send(()).unwrap_or_default());
    // A tab that is hidden meanwhile gets no more frames.
    futures::future::select(frame, TimeoutFuture::new(500)).await;
    next_task().await;
}

/// Lets the browser handle input and paint. Unlike a timer, it is not slowed in a background tab.
pub async fn next_task() {
    let Ok(channel) = MessageChannel::new() else { return };
    let message = js_sys::Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        let _ = wasm_bindgen_futures::JsFuture::from(message).await;
    }
    channel.port1().close();
}
