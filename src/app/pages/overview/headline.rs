//! The answer in a sentence, and the figures under it.

use std::cmp::Ordering;

use debrief::analyse::{Dates, Filter, Test};
use debrief::corpus::Mark;
use debrief::view::overview::Overview;
use leptos::prelude::*;

use crate::components::{Behind, Figure, Opens};
use crate::format::{self, count, counted};
use crate::route;

pub fn answer(overview: &Overview) -> AnyView {
    let (pushback, period) = (overview.overall.pushback(), format::period(overview.window.dates));
    let Some(rate) = pushback.value() else {
        let what = if overview.overall.turns == 0 {
            "There are no turns"
        } else {
            "You have not reacted to any turn"
        };
        return format!("{what} {period}.").into_any();
    };
    view! {
        "You pushed back on "
        <Opens behind=Behind::new("Turns that you pushed back on", Test::PushedBack)>{format::percent(rate)}</Opens>
        " of "
        <Opens behind=Behind::new("Turns that you reacted to", Test::Answered)>{counted(pushback.of, "turn")}</Opens>
        " "{period}{comparison(overview, rate).unwrap_or_else(|| ".".into_any())}
    }
    .into_any()
}

fn comparison(overview: &Overview, rate: f64) -> Option<AnyView> {
    let (dates, previous) = overview.previous?;
    let before = previous.value()?;
    let change = match (rate * 100.0).round().total_cmp(&(before * 100.0).round()) {
        Ordering::Greater => "up from",
        Ordering::Less => "down from",
        Ordering::Equal => "level with",
    };
    let when = match overview.window.length()? {
        1 => "the day before".to_owned(),
        7 => "the week before".to_owned(),
        days => format!("in the {days} days before"),
    };
    let behind =
        Behind::new(format!("Turns that you pushed back on {}", format::period(dates)), Test::PushedBack)
            .within(Filter { dates, ..route::filter() });
    let view = view! {
        <span class="muted">
            ", "{change}" "<Opens behind>{format::percent(before)}</Opens>" of "{count(previous.of)}" "{when}"."
        </span>
    };
    Some(view.into_any())
}

pub fn lede(overview: &Overview) -> AnyView {
    let unanswered = overview.marks[Mark::Open as usize];
    let left_out = (unanswered > 0).then(|| {
        let behind = Behind::new("Turns with no reaction", Test::Mark(Mark::Open));
        view! { " It leaves out "<Opens behind>{counted(unanswered, "turn")}</Opens>" with no reaction." }
    });
    let widened = overview.window.widened.then_some(match overview.window.dates {
        Dates::All => " Recent days hold too few turns, so all dates are shown.",
        _ => " The usual period holds too few turns, so a longer one is shown.",
    });
    view! {
        "Pushing back is correcting the agent, interrupting it or rejecting an action."
        {left_out}
        {widened}
        {overview.is_adapted.then_some(" The detector has learnt from your labels, which moves these figures.")}
    }
    .into_any()
}

pub fn figures(overview: &Overview) -> AnyView {
    let (overall, measured) = (&overview.overall, overview.measured);
    let ending = |(mark, label, is_recorded, of): (Mark, &str, bool, usize)| {
        view! {
            <Figure
                label
                value=is_recorded.then(|| count(overview.marks[mark as usize]))
                note=format!("of {}", counted(of, "turn"))
                tone=mark.into()
                behind=Behind::new(label, Test::Mark(mark))
            />
        }
    };
    let endings = [
        (Mark::Correction, "Corrected", true, overall.answered),
        (Mark::Interrupt, "Interrupted", overall.interrupts.is_some(), measured.interrupts),
        (Mark::Reject, "Rejected", overall.rejections.is_some(), measured.rejections),
        (Mark::More, "Asked for more", true, overall.answered),
    ];
    let typical = |label: &str, value: Option<String>, of, test: Test| {
        let note = format!("median of {}", counted(of, "turn"));
        view! { <Figure label value note behind=Behind::new("The turns that were measured", test) /> }
    };
    view! {
        <div class="figures">
            {endings.map(ending)}
            {typical("Tool calls a turn", overall.tools_per_turn_p50.map(|calls| calls.to_string()), measured.tool_calls, Test::ToolCalls(0, u32::MAX))}
            {typical("Time a turn", overall.turn_min_p50.map(format::minutes), measured.minutes, Test::Timed)}
        </div>
    }
    .into_any()
}
