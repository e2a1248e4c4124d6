//! "I added this rule", for any page that offers a rule.

use debrief::changes::Adopted;
use debrief::view::changes::{Adopt, FindAdopted};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, use_answer};
use crate::components::toast;
use crate::route::{self, Route};
use crate::{format, kept};

#[component]
pub fn AdoptButton(rule: Adopted) -> impl IntoView {
    let rule = StoredValue::new(rule);
    let adopted = use_answer(move || FindAdopted { rule: rule.get_value(), filter: route::filter() });
    let adopt = move |_| {
        let adopted = client::tell(Adopt { rule: rule.get_value(), filter: route::filter() });
        spawn_local(async {
            let saved = async { kept::write(adopted.await?.1).await };
            saved.await.map_or_else(client::report, |()| toast("Noted. Changes will show whether it helps."));
        });
    };
    move || {
        match adopted.get().and_then(|adopted| *adopted) {
        Some((id, day)) => {
            view! { <a class="button" href=move || Route::Changes.href(&id.to_string())>"Added "{format::day(day)}": did it help?"</a> }
                .into_any()
        }
        None => view! { <button class="button" on:click=adopt>"I added this rule"</button> }.into_any(),
    }
    }
}
