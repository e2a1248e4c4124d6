//! A brief word that something was done. Errors belong beside their cause, in a `Note`.

use std::time::Duration;

use leptos::prelude::*;

const SHOWN_FOR: Duration = Duration::from_secs(4);

thread_local! {
    static MESSAGE: ArcRwSignal<Option<String>> = ArcRwSignal::new(None);
}

pub fn toast(text: impl Into<String>) {
    MESSAGE.with(|message| message.set(Some(text.into())));
}

#[component]
pub fn Toast() -> impl IntoView {
    let message = RwSignal::from(MESSAGE.with(Clone::clone));
    Effect::new(move |timer: Option<Option<TimeoutHandle>>| {
        if let Some(timer) = timer.flatten() {
            timer.clear();
        }
        message.get().and_then(|_| set_timeout_with_handle(move || message.set(None), SHOWN_FOR).ok())
    });
    view! { <div class="toast" role="status">{message}</div> }
}
