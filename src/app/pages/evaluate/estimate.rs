//! For the overview: how far its pushback rate can be trusted.

use debrief::analyse::{Dates, Test};
use debrief::evaluate::corrected::{Corrected, FEWEST_LABELS};
use debrief::view::evaluate::{CorrectedRate, GetCorrectedRate};
use leptos::prelude::*;

use super::range;
use crate::client::use_answer;
use crate::components::{Behind, Opens};
use crate::format::{self, counted};
use crate::route::{self, Route};

#[component]
pub fn Estimate() -> impl IntoView {
    let answer = use_answer(|| GetCorrectedRate(route::filter()));
    let offer = || {
        view! {
            "This rate is an estimate, since corrections are detected from your words. "
            <a href=|| Route::Label.href("test")>"Label "{FEWEST_LABELS}" random turns"</a>
            " to correct it."
        }
        .into_any()
    };
    view! { <p class="estimate">{move || answer.get().map(|it| (*it).clone().map_or_else(offer, corrected))}</p> }
}

fn corrected(CorrectedRate { corrected, ignores_filter, is_seen }: CorrectedRate) -> AnyView {
    let Corrected { rate, interval, uncorrected, sample, set } = corrected;
    let size = counted(sample.len(), "random turn");
    let behind = Behind::new("The labelled random sample", Test::Turns(sample)).within(Dates::All.into());
    let subject = if ignores_filter {
        format!(
            "Too little of your sample is in this filter. The {} of everything loaded is ",
            uncorrected.percent()
        )
    } else {
        "It is ".to_owned()
    };
    view! {
        {subject}<b>{format::percent(rate)}</b>" (95% interval "{range(interval)}") when corrected for "
        <a href=move || Route::Evaluate.href(&set.to_string())>"the detector’s errors"</a>
        " on the "<Opens behind>{size}</Opens>" that you labelled."
        {is_seen.then(|| view! { " You have seen those errors, so "<a href=|| Route::Label.href("test")>"draw a fresh sample"</a>"." })}
    }
    .into_any()
}
