//! A comparison in words and figures, the same for two periods and for two groups.

use debrief::analyse::{Dates, Filter, Test};
use debrief::changes::{Comparison, Difference, MIN_SESSIONS, Outcome, Side};
use debrief::id::Id;
use leptos::prelude::*;

use crate::charts::{Bar, Bars, Unit};
use crate::components::{Behind, Chip, Figure, Mood, Note};
use crate::format::{count, counted, points};

/// `names` are those of two groups. Without them, the sides are before and after.
pub fn sentence(comparison: &Comparison, subject: &str, names: Option<&[String; 2]>) -> String {
    let (first, second) = (comparison.first.rate.percent(), comparison.second.rate.percent());
    let (unit, subject) = (comparison.measure.unit(), subject.to_lowercase());
    let rates = match names {
        Some([one, other]) => format!("{subject}: {second} with {other}, against {first} with {one}"),
        None => format!("{subject} went from {first} to {second}"),
    };
    match (comparison.outcome, names) {
        (Outcome::Better, _) => format!("Better: {rates}."),
        (Outcome::Worse, _) => format!("Worse: {rates}."),
        (Outcome::NoClearChange, None) => format!("No clear change: {rates}."),
        (Outcome::NoClearChange, Some(_)) => format!("No clear difference in {rates}."),
        (Outcome::TooEarly(more), None) => {
            format!("Too early to tell. It needs about {} more.", counted(more, unit))
        }
        (Outcome::TooEarly(more), Some([_, other])) => {
            format!("Too early to tell. It needs about {} more with {other}.", counted(more, unit))
        }
        (Outcome::NoSequel, _) => "Too little came after this change to compare.".to_owned(),
        (Outcome::NoBaseline, None) => "Too little came before this change to compare with.".to_owned(),
        (Outcome::NoBaseline, Some([one, _])) => format!("There is too little with {one} to compare with."),
    }
}

pub fn chip(outcome: Outcome) -> AnyView {
    let (mood, name) = match outcome {
        Outcome::Better => (Mood::Good, "Better"),
        Outcome::Worse => (Mood::Bad, "Worse"),
        Outcome::NoClearChange => (Mood::Plain, "No clear change"),
        Outcome::TooEarly(_) => (Mood::Plain, "Too early"),
        Outcome::NoSequel => (Mood::Warn, "Too little after"),
        Outcome::NoBaseline => (Mood::Warn, "No baseline"),
    };
    view! { <Chip mood>{name}</Chip> }.into_any()
}

/// Each side, and their difference.
pub fn figures(comparison: &Comparison, names: [&str; 2]) -> AnyView {
    let side = |label: &str, side: &Side| {
        let of = counted(side.rate.of, comparison.measure.unit());
        let note = format!("{} of {of}, in {}", count(side.rate.hits), counted(side.sessions, "session"));
        let behind = behind(format!("{label}: {}", comparison.measure.describe()), &side.hits)
            .noted(blind_note(comparison));
        view! { <Figure label value=side.rate.percent() note behind /> }
    };
    let (value, note) = match comparison.difference {
        Some(difference) => {
            (format!("{} points", points(difference.value)), format!("95% interval: {}", range(difference)))
        }
        None => {
            let fewest = counted(comparison.fewest, comparison.measure.unit());
            ("–".to_owned(), format!("each side needs {fewest}, in {MIN_SESSIONS} sessions"))
        }
    };
    view! {
        {side(names[0], &comparison.first)}
        {side(names[1], &comparison.second)}
        <Figure label="Difference" value note />
    }
    .into_any()
}

pub fn bars(comparison: &Comparison, names: [&str; 2]) -> AnyView {
    let bar = |(name, side): (&str, &Side)| {
        let bar = Bar::rate(name, side.rate, behind(name.to_owned(), &side.turns))?;
        Some(Bar { interval: side.interval, faint: side.interval.is_none(), ..bar })
    };
    let bars: Vec<_> =
        names.into_iter().zip([&comparison.first, &comparison.second]).filter_map(bar).collect();
    if bars.is_empty() {
        return ().into_any();
    }
    view! { <Bars label=comparison.measure.describe() unit=Unit::Share(comparison.measure.name()) bars /> }
        .into_any()
}

pub fn blind_note(comparison: &Comparison) -> Option<&'static str> {
    comparison.measure.rests_on_classifier().then_some(
        "Here corrections are judged without the agent's next words, which differ between the sides, and without \
         your labels. So counts differ from the Overview's, and from the marks on single turns.",
    )
}

pub fn cautions(comparison: &Comparison) -> AnyView {
    let note = |caution: String| view! { <Note mood=Mood::Warn>{caution}</Note> };
    comparison.cautions.iter().cloned().map(note).collect_view().into_any()
}

/// "−12 to +3".
pub fn range(difference: Difference) -> String {
    format!("{} to {}", points(difference.low), points(difference.high))
}

pub fn behind(title: String, turns: &[Id]) -> Behind {
    Behind::new(title, Test::Turns(turns.to_vec())).within(everywhere())
}

/// A change has its own scope, so the filter bar does not apply.
pub fn everywhere() -> Filter {
    Dates::All.into()
}
