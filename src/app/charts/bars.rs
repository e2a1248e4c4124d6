//! Horizontal bars on one axis, each with its value, its n and its interval.

use debrief::stats::Rate;
use leptos::prelude::*;

use super::scale::Scale;
use super::{Tone, Unit};
use crate::components::Behind;
use crate::format;

/// A rate of fewer cases than this is drawn faintly.
const FEW_CASES: usize = 10;

pub struct Bar {
    pub label: String,
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    /// A value to compare with, drawn as a dashed line.
    pub reference: Option<f64>,
    /// Written after the value, such as "12 of 40".
    pub note: String,
    pub tone: Tone,
    pub faint: bool,
    pub on_click: Option<Callback<()>>,
}

impl Bar {
    /// `None` for a rate with no denominator.
    pub fn rate(label: impl Into<String>, rate: Rate, behind: Behind) -> Option<Self> {
        Self::share(label, rate, Callback::new(move |()| behind.open()))
    }

    /// As [`Bar::rate`], for a rate of something other than turns.
    pub fn share(label: impl Into<String>, rate: Rate, on_click: Callback<()>) -> Option<Self> {
        Some(Self {
            label: label.into(),
            value: rate.value()?,
            interval: rate.interval(),
            reference: None,
            note: format!("{} of {}", format::count(rate.hits), format::count(rate.of)),
            tone: Tone::Correction,
            faint: rate.of < FEW_CASES,
            on_click: Some(on_click),
        })
    }

    /// How far the axis must go. The wide interval of a faint bar may run off its end.
    pub fn reach(&self) -> f64 {
        self.interval
            .filter(|_| !self.faint)
            .map_or(self.value, |interval| interval.1)
            .max(self.reference.unwrap_or(0.0))
    }
}

#[component]
pub fn Bars(
    #[prop(into)] label: String,
    unit: Unit,
    bars: Vec<Bar>,
    /// The axis goes at least this far, so that several charts can share one.
    #[prop(optional)]
    reach: f64,
) -> impl IntoView {
    let reach = bars.iter().map(Bar::reach).fold(reach, f64::max);
    let (x, ticks) = Scale::from_zero(reach, unit.finest(), (0.0, 100.0), 20.0);
    let ticks =
        ticks.into_iter().map(|tick| view! { <text x=along(x, tick) y="13">{unit.write(tick)}</text> });
    view! {
        <div class="bars" role="group" aria-label=label>
            {bars.into_iter().map(|bar| row(bar, x, unit)).collect_view()}
            <div class="bars-axis" aria-hidden="true">
                <svg>{ticks.collect_view()}</svg>
            </div>
        </div>
    }
}

fn row(bar: Bar, x: Scale, unit: Unit) -> AnyView {
    let mut tip = format!("{}: {} {}, {}", bar.label, unit.write(bar.value), unit.name(), bar.note);
    if let Some((low, high)) = bar.interval {
        tip += &format!(". Likely between {} and {}", unit.write(low), unit.write(high));
    }
    let line = |class, (from, to), y1, y2| view! { <line class=class x1=along(x, from) x2=along(x, to) y1=y1 y2=y2 /> };
    let content = view! {
        <span class="clip">{bar.label}</span>
        <svg aria-hidden="true">
            <rect y="8" height="10" width=along(x, bar.value) />
            {bar.reference.map(|at| line("reference", (at, at), "0", "26"))}
            {bar.interval.map(|ends| line("interval", ends, "13", "13"))}
        </svg>
        <b>{unit.write(bar.value)}</b>
        <span class="muted small">{bar.note}</span>
    };
    let class = format!("bar {}{}", bar.tone.class(), if bar.faint { " thin" } else { "" });
    match bar.on_click {
        Some(click) => {
            view! { <button class=class title=tip on:click=move |_| click.run(())>{content}</button> }
                .into_any()
        }
        None => view! { <div class=class title=tip>{content}</div> }.into_any(),
    }
}

fn along(x: Scale, value: f64) -> String {
    format!("{:.2}%", x.at(value))
}
