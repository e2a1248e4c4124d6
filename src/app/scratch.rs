//! What the person has typed or chosen during this visit. It outlives a page, is never stored, and goes with a deletion.

use std::cell::RefCell;

use leptos::prelude::*;

thread_local! {
    static RESETS: RefCell<Vec<Box<dyn Fn()>>> = RefCell::default();
}

pub fn signal<T: Default + 'static>() -> ArcRwSignal<T> {
    let signal = ArcRwSignal::new(T::default());
    let held = signal.clone();
    RESETS.with_borrow_mut(|resets| resets.push(Box::new(move || held.set(T::default()))));
    signal
}

pub fn forget() {
    RESETS.with_borrow(|resets| resets.iter().for_each(|reset| reset()));
}
