//! Uses every core where there are threads, and one in the browser, where there are none.

pub fn map<T: Sync, R: Send>(items: &[T], each: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(not(target_arch = "wasm32"))]
    use rayon::prelude::*;

    #[cfg(not(target_arch = "wasm32"))]
    let items = items.par_iter();
    #[cfg(target_arch = "wasm32")]
    let items = items.iter();
    items.map(each).collect()
}
