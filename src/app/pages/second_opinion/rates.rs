//! How often the gate promotes, and what came of it.

use std::sync::Arc;

use debrief::id::Id;
use debrief::view::gate::{GatePeriod, GateView, SCORE_BINS};
use leptos::prelude::*;

use super::behind;
use super::checks::keep_threshold;
use crate::charts::{Bar, Bars, Bin, Histogram, Stack, StackedColumns, Tone, Unit};
use crate::components::{Figure, Fold, Opens};
use crate::format::{self, count, counted};

const CLASSES: [(Tone, &str, &str); 2] =
    [(Tone::Plain, "Choice", "a hidden trade-off"), (Tone::Excess, "Coverage", "an open-ended review")];

pub fn figures(gate: &GateView) -> AnyView {
    let share = |label, rate: debrief::stats::Rate, noun| {
        let note = format!("{} of {}", count(rate.hits), counted(rate.of, noun));
        let value = rate.value().map(format::fine_percent);
        view! { <Figure label value note behind=behind("Promoted prompts", gate.by_class.concat()) /> }
    };
    let classes = CLASSES.iter().zip(&gate.by_class).map(|(&(tone, name, note), turns)| {
        view! { <Figure label=name value=count(turns.len()) note tone behind=behind(name, turns.clone()) /> }
    });
    let unchecked =
        if gate.unchecked > 0 { format!("; {} unchecked", count(gate.unchecked)) } else { String::new() };
    let scored = gate.scores.concat();
    view! {
        <div class="figures">
            {share("Conversations promoted", gate.conversations, "conversation")}
            {share("Prompts promoted", gate.turns, "prompt")}
            {classes.collect_view()}
            <Figure
                label="Scored"
                value=count(scored.len())
                note=format!("{} short ones skipped{unchecked}", count(gate.skipped))
                behind=behind("Scored prompts", scored)
            />
        </div>
    }
    .into_any()
}

pub fn over_time(gate: &GateView) -> AnyView {
    let stack = |period: &GatePeriod| {
        let (days, all) = (format::days(period.days.0, period.days.1), period.by_class.concat());
        let part = |(&(_, class, _), turns): (_, &Vec<Id>)| {
            (turns.len() as f64, Some(behind(format!("{class}, {days}"), turns.clone())))
        };
        Stack {
            tick: format::tick(period.days.0, period.days.1),
            name: format!("{days}: {} of {}", all.len(), counted(period.judged, "prompt")),
            parts: CLASSES.iter().zip(&period.by_class).map(part).collect(),
            behind: Some(behind(format!("Promoted, {days}"), all)),
        }
    };
    let series = CLASSES.map(|(tone, name, _)| (tone, name.to_owned())).into();
    let stacks = gate.over_time.iter().map(stack).collect();
    view! { <StackedColumns label="Promotions over time" unit="prompts" series stacks /> }.into_any()
}

/// Nearly all prompts are in the lowest bin, which would flatten the rest, so it is given in words.
pub fn scores(gate: &GateView) -> AnyView {
    let edge = |bin: usize| bin as f64 / SCORE_BINS as f64;
    let bin = |(nth, turns): (usize, &Vec<Id>)| {
        let name = format!("Scores from {:.2} to {:.2}", edge(nth), edge(nth + 1));
        Bin {
            tick: format!("{:.2}", edge(nth)),
            count: turns.len(),
            behind: Some(behind(&name, turns.clone())),
            name,
        }
    };
    let bins = gate.scores.iter().enumerate().skip(1).map(bin).collect();
    let markers = vec![(gate.threshold, format!("threshold {:.2}", gate.threshold))];
    let (lowest, turns) =
        (behind("The lowest scores", gate.scores[0].clone()), counted(gate.scores[0].len(), "prompt"));
    view! {
        <Histogram label="Prompts by score" unit="prompts" domain=(edge(1), 1.0) bins markers />
        <p class="muted small">"Not drawn: "<Opens behind=lowest>{turns}</Opens>{format!(" below {:.2}.", edge(1))}</p>
    }
    .into_any()
}

pub fn slider(gate: ReadSignal<Option<Arc<GateView>>>, tried: RwSignal<Option<f64>>) -> AnyView {
    let saved = Memo::new(move |_| gate.get().map(|gate| gate.saved_threshold));
    Effect::new(move || saved.with(|_| tried.set(None)));
    view! {
        <div class="row threshold">
            <label class="row">
                "Threshold"
                <input
                    type="range"
                    min="0"
                    max="1"
                    step="0.01"
                    prop:value=move || tried.get().or(saved.get())
                    on:input=move |event| tried.set(format::read_number(&event_target_value(&event)))
                />
            </label>
            <button
                class="button"
                disabled=move || tried.get().is_none_or(|tried| Some(tried) == saved.get())
                on:click=move |_| tried.get().into_iter().for_each(keep_threshold)
            >
                "Keep it"
            </button>
        </div>
    }
    .into_any()
}

pub fn outcomes(gate: &GateView) -> AnyView {
    let bar = |(name, (rate, turns)): (&str, &(_, Vec<Id>))| {
        Bar::rate(name, *rate, behind(format!("{name}, and then corrected"), turns.clone()))
    };
    let bars = ["Promoted", "The rest"].into_iter().zip(&gate.corrected).filter_map(bar).collect();
    let log = gate.log.clone();
    let (clicks, seen) =
        (log.active.taken.hits + log.passive.taken.hits, log.active.taken.of + log.passive.taken.of);
    let dwell = log
        .dwell_ms
        .map(|ms| format!(" A panel typically stayed open for {}.", format::minutes(ms as f64 / 60_000.0)));
    let used = format!(
        "You saw {}, took {} and declined {}.{}",
        counted(seen, "offer"),
        count(clicks),
        count(log.declined),
        dwell.unwrap_or_default()
    );
    let lift = move || {
        let offers = [("Promoted", &log.active), ("Quiet", &log.passive)].into_iter();
        let bar = |(name, offers): (&str, &debrief::second_opinion::log::Offers)| {
            Some(Bar {
                tone: Tone::Plain,
                ..Bar::rate(name, offers.taken, behind(format!("{name} offers"), offers.turns.clone()))?
            })
        };
        let words = log.lift.map_or("No prompt length has had both kinds of offer yet.".to_owned(), |lift| {
            let [value, low, high] = [lift.value, lift.low, lift.high].map(crate::format::points);
            format!("Lift: {value} points (95% interval: {low} to {high}), among prompts of like length.")
        });
        view! { <Bars label="Offers taken" unit=Unit::Share("taken") bars=offers.filter_map(bar).collect() /><p>{words}</p> }
    };
    let lift = match gate.clicks_needed.saturating_sub(clicks) {
        0 => lift().into_any(),
        more => {
            let summary = format!("Lift: too early to tell. It needs {} taken.", counted(more, "more offer"));
            view! { <Fold summary=summary.into_any()>{lift()}</Fold> }.into_any()
        }
    };
    view! {
        <div class="stack">
            <h3>"Turns that you then corrected"</h3>
            <Bars label="Turns that you then corrected" unit=Unit::Share("corrected") bars />
            <p class="gate-log">{used}</p>
            {lift}
        </div>
    }
    .into_any()
}
