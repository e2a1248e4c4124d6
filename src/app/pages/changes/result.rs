//! One change: its figures, its measure over time, and how far to trust the verdict.

use debrief::changes::{BeforeAfter, Change, Measure, Outcome, Placebo, Side};
use debrief::day::Day;
use debrief::stats::Rate;
use debrief::view::changes::QuoteInstruction;
use leptos::prelude::*;

use super::verdict::{self, behind};
use crate::charts::{Level, LineChart, Point, Tone, Unit};
use crate::client::use_answer;
use crate::components::{Column, Empty, Figure, Section, Table};
use crate::format::{self, count, counted};

const SIDES: [&str; 2] = ["Before", "After"];
const PLACEBO_COLUMNS: [Column; 4] = [
    Column::new("Placebo date", "grow"),
    Column::new("The week before", "number"),
    Column::new("Difference", "number"),
    Column::new("95% interval", "number"),
];

pub fn lede(change: &Change) -> AnyView {
    let facts = format!(
        ", on {}, in {}. Measured by: {}.",
        format::day(change.day),
        scope(change),
        change.measure.describe().to_lowercase()
    );
    let quote = match change.measure.clone() {
        Measure::SaidAgain(signature) => {
            let words = use_answer(move || QuoteInstruction(signature.clone()));
            Some(move || words.get().and_then(|words| Some(format!(" You said: “{}”", (*words).as_ref()?))))
        }
        _ => None,
    };
    view! { <b>{change.name.clone()}</b>{facts}{quote} }.into_any()
}

/// "shop, with Codex".
pub fn scope(change: &Change) -> String {
    let with = change.agent.map(|agent| agent.name()).into_iter().chain(change.model.as_deref());
    with.fold(change.project.clone().unwrap_or("all projects".to_owned()), |scope, name| {
        format!("{scope}, with {name}")
    })
}

pub fn result(change: &Change, found: &BeforeAfter) -> AnyView {
    if let Some(last) = found.ended_early {
        return view! {
            <Empty title=format!("The newest turn in its scope is from {}", format::day(last))>
                <p>"That is too long before the change. Drop recent transcripts, or press Edit and give the day on which you made it."</p>
            </Empty>
        }
        .into_any();
    }
    let comparison = &found.comparison;
    let left_out_days = format::days(found.left_out_from, change.day);
    let left_out = format!("{}, {left_out_days}", share(found.left_out, change));
    let left_out_turns = behind(format!("Left out: {left_out_days}"), &found.left_out_turns);
    let next_step = match comparison.outcome {
        Outcome::TooEarly(_) => {
            Some("Counting starts on the day after the change. Drop your transcripts again later.".to_owned())
        }
        Outcome::NoSequel => {
            let days = format::days(change.day + 1, found.until);
            Some(format!(
                "The period after it, {days}, is over. Drop any transcripts of those days, or widen its scope."
            ))
        }
        Outcome::NoBaseline => Some(
            "Drop older transcripts, or edit the change: widen its scope, or leave out fewer days."
                .to_owned(),
        ),
        _ => None,
    };
    let (sides, bars) = (verdict::figures(comparison, SIDES), verdict::bars(comparison, SIDES));
    let (chart, cautions, placebos) =
        (chart(change, found), verdict::cautions(comparison), placebos(&found.placebos));
    let blind_note = verdict::blind_note(comparison);
    let chart_note = "The flat lines are the two periods, each with its 95% interval. Lower is better.";
    view! {
        <div class="figures">
            {sides}
            <Figure label="Left out" value=found.left_out.percent() note=left_out behind=left_out_turns />
        </div>
        <div class="stack cautions">{next_step.map(|step| view! { <p class="muted">{step}</p> })}{cautions}</div>
        <Section title=format!("{} over time", change.measure.name()) note=chart_note>{chart}</Section>
        <div class="columns">
            <Section title="How far to trust it">
                <div class="stack">
                    {bars}
                    <p class="muted small">
                        "This is observational: anything else that changed around that day gets the same credit. "
                        "The days that prompted the change are left out, since a bad week tends to be followed by a "
                        "better one anyway. Intervals resample whole sessions. "{blind_note}
                    </p>
                </div>
            </Section>
            <Section title="Placebo dates" note="The same comparison after earlier bad weeks, when nothing changed.">
                {placebos}
            </Section>
        </div>
    }
    .into_any()
}

fn share(rate: Rate, change: &Change) -> String {
    format!("{} of {}", count(rate.hits), counted(rate.of, change.measure.unit()))
}

fn chart(change: &Change, found: &BeforeAfter) -> AnyView {
    if found.over_time.is_empty() {
        return view! { <p class="muted">"Nothing in its scope lies near that day."</p> }.into_any();
    }
    let point = |point: &debrief::changes::Point| {
        let days = format::days(point.first, point.last);
        Point {
            x: f64::from(point.first.0 + point.last.0) / 2.0,
            y: point.rate.value(),
            interval: None,
            tick: format::tick(point.first, point.last),
            tip: format!("{days}\n{}: {}", point.rate.percent(), share(point.rate, change)),
            behind: (point.rate.of > 0).then(|| behind(days, &point.turns)),
        }
    };
    let end_of = |day: Day| f64::from(day.0) + 0.5;
    let (from, to) = (end_of(found.left_out_from + -1), end_of(change.day));
    let level = |across, name: &str, side: &Side| {
        let y = Some(side.rate.value()?);
        Some(Level { across, y, interval: side.interval, name: format!("{name}: {}", side.rate.percent()) })
    };
    let levels = [
        Some(Level { across: (from, to), y: None, interval: None, name: "Left out".to_owned() }),
        level((f64::MIN, from), SIDES[0], &found.comparison.first),
        level((to, f64::MAX), SIDES[1], &found.comparison.second),
    ];
    view! {
        <LineChart
            label=format!("{} over time", change.measure.name())
            unit=Unit::Share("")
            points=found.over_time.iter().map(point).collect()
            tone=Tone::Correction
            markers=vec![(to, "The change".to_owned())]
            levels=levels.into_iter().flatten().collect()
        />
    }
    .into_any()
}

fn placebos(placebos: &[Placebo]) -> AnyView {
    if placebos.is_empty() {
        let why = "No earlier bad week has enough turns on both sides of it, so the verdict is untested in this way.";
        return view! { <p class="muted">{why}</p> }.into_any();
    }
    let placebos = placebos.to_vec();
    let row = |Placebo { day, week, difference }: &Placebo| {
        let week = format!("{} of {}", week.percent(), count(week.of));
        [format::day(*day), week, format::points(difference.value), verdict::range(*difference)]
            .map(IntoAny::into_any)
            .into()
    };
    let rows = move || placebos.iter().map(row).collect::<Vec<Vec<_>>>();
    view! { <Table label="Placebo dates" columns=&PLACEBO_COLUMNS rows /> }.into_any()
}
