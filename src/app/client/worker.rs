//! The page's end of one worker: takes orders at once, and tells its owner of reports and of its death.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent};

use super::program::{self, Program};
use super::protocol::{self, Packet, Report};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &JsValue, granted: &JsValue);
}

pub enum News {
    Report(Report, Array),
    /// Holds the cause. Nothing follows.
    Died(String),
}

/// Dropping it ends the worker.
pub struct Worker(Rc<Inner>);

struct Inner {
    state: RefCell<State>,
    owner: Box<dyn Fn(News)>,
}

enum State {
    Loading(Vec<Packet>),
    Running(web_sys::Worker),
    Ended,
}

impl Worker {
    pub fn spawn(owner: impl Fn(News) + 'static) -> Self {
        let inner =
            Rc::new(Inner { state: RefCell::new(State::Loading(Vec::new())), owner: Box::new(owner) });
        let weak = Rc::downgrade(&inner);
        wasm_bindgen_futures::spawn_local(async move {
            let program = program::get().await;
            let Some(inner) = weak.upgrade() else { return };
            match program {
                Ok(program) if start(&inner, &program).is_ok() => {}
                Ok(_) => inner.hear(News::Died("the browser would not start it".into())),
                Err(failure) => super::give_up(failure),
            }
        });
        Self(inner)
    }

    pub fn send(&self, packet: Packet) {
        self.0.send(packet);
    }

    pub fn is_running(&self) -> bool {
        matches!(*self.0.state.borrow(), State::Running(_))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.end();
    }
}

impl Inner {
    fn send(&self, packet: Packet) {
        match &mut *self.state.borrow_mut() {
            State::Loading(backlog) => backlog.push(packet),
            State::Running(worker) => worker
                .post_message_with_transfer(&packet.message, &packet.transfer)
                .expect("bytes, files and ports can be posted"),
            State::Ended => {}
        }
    }

    fn hear(&self, news: News) {
        if matches!(*self.state.borrow(), State::Ended) {
            return;
        }
        if matches!(news, News::Died(_)) {
            self.end();
        }
        (self.owner)(news);
    }

    fn end(&self) {
        if let State::Running(worker) = self.state.replace(State::Ended) {
            worker.terminate();
        }
    }
}

fn start(inner: &Rc<Inner>, program: &Program) -> Result<(), JsValue> {
    let worker = web_sys::Worker::new(&program.script)?;
    worker.set_onmessage(Some(&listener(Rc::downgrade(inner), on_message)));
    worker.set_onerror(Some(&listener(Rc::downgrade(inner), on_error)));
    let lock = format!("debrief-worker-{}", js_sys::Math::random().to_bits());
    worker.post_message(&Array::of2(&program.module, &lock.into()))?;
    if let State::Loading(backlog) = inner.state.replace(State::Running(worker)) {
        backlog.into_iter().for_each(|packet| inner.send(packet));
    }
    Ok(())
}

fn on_message(inner: &Rc<Inner>, event: JsValue) {
    let event: MessageEvent = event.unchecked_into();
    if event.data().is_string() {
        let on_release = |inner: &Rc<Inner>, _| inner.hear(News::Died("the browser ended it".into()));
        return request_lock(&event.data(), &listener(Rc::downgrade(inner), on_release));
    }
    inner.hear(match protocol::unpack(event.data()) {
        (Report::Panicked(cause), _) => News::Died(cause),
        (report, attached) => News::Report(report, attached),
    });
}

fn on_error(inner: &Rc<Inner>, event: JsValue) {
    let cause = event.dyn_ref().map_or_else(|| "it did not start".into(), ErrorEvent::message);
    inner.hear(News::Died(cause));
}

fn listener(inner: Weak<Inner>, handle: fn(&Rc<Inner>, JsValue)) -> Function {
    let listen =
        move |event| inner.upgrade().into_iter().for_each(|inner| handle(&inner, JsValue::clone(&event)));
    Closure::<dyn FnMut(JsValue)>::new(listen).into_js_value().unchecked_into()
}
