//! Uses every core where there are threads. In the browser there are none, so long work is done in spare moments.

use std::sync::Mutex;

#[cfg(not(target_arch = "wasm32"))]
use rayon::prelude::*;

pub fn map<T: Sync, R: Send>(items: &[T], each: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    cfg_select! {
        target_arch = "wasm32" => { items.iter().map(each).collect() }
        _ => { items.par_iter().map(each).collect() }
    }
}

pub fn change<T: Send>(items: &mut [T], each: impl Fn(&mut T) + Sync + Send) {
    cfg_select! {
        target_arch = "wasm32" => { items.iter_mut().for_each(each) }
        _ => { items.par_iter_mut().for_each(each) }
    }
}

/// The first results of a [`map`]. Every call must give the same items and the same function.
pub struct HeadStart<R>(Mutex<Vec<R>>);

impl<R> Default for HeadStart<R> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<R: Send> HeadStart<R> {
    /// Works on at most `count` more items. False if there were none left.
    pub fn advance<T: Sync>(&self, items: &[T], count: usize, each: impl Fn(&T) -> R + Sync + Send) -> bool {
        let mut done = self.0.lock().expect("a panic ends the program");
        let left = &items[done.len()..];
        done.reserve_exact(left.len());
        done.extend(map(&left[..count.min(left.len())], each));
        !left.is_empty()
    }

    /// The result for every item.
    pub fn finish<T: Sync>(&self, items: &[T], each: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        let mut done = std::mem::take(&mut *self.0.lock().expect("a panic ends the program"));
        if done.is_empty() {
            return map(items, each);
        }
        done.extend(map(&items[done.len()..], each));
        done
    }
}
