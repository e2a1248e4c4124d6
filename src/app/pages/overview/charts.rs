//! The charts that support the overview's answer.

use debrief::analyse::breakdown::{self, Group, Period};
use debrief::analyse::calibration::LengthVerdict;
use debrief::analyse::nudges::{Nudge, NudgeId};
use debrief::analyse::{Pick, Test};
use debrief::corpus::Mark;
use debrief::view::overview::Overview;
use leptos::prelude::*;

use crate::charts::{Bar, Bars, Bin, Histogram, LineChart, Point, Stack, StackedColumns, Tone, Unit};
use crate::components::{Behind, Fold, NotRecorded, Opens, Section};
use crate::format::{self, count, counted};

/// Further projects or models are folded away.
const SHOWN_GROUPS: usize = 8;
/// A rate of fewer turns than this would only add noise to the line.
const FEWEST_PLOTTED: usize = 5;

pub fn over_time(overview: &Overview) -> Option<AnyView> {
    let first = overview.over_time.first()?;
    let unit = match first.last - first.first {
        0 => "turns a day",
        6 => "turns a week",
        _ => "turns",
    };
    let series = Tone::REACTIONS.map(|tone| (tone, tone.name().to_owned())).into();
    let stacks = overview.over_time.iter().map(stack).collect();
    let points: Vec<_> = overview.trend.iter().map(point).collect();
    let line = if points.iter().any(|point| point.y.is_some()) {
        view! { <LineChart label="Pushback over time" unit=Unit::Share("of turns") points tone=Tone::Correction /> }.into_any()
    } else {
        view! { <p class="muted">"There are too few turns to show a trend."</p> }.into_any()
    };
    let view = view! {
        <div class="columns">
            <Section title="Reactions over time" note="How you took each of the agent's turns.">
                <StackedColumns label="Reactions over time" unit series stacks />
            </Section>
            <Section title="Pushback over time" note=format!("Shaded where it likely lies. A point needs {FEWEST_PLOTTED} turns.")>
                {line}
            </Section>
        </div>
    };
    Some(view.into_any())
}

fn stack(period: &Period) -> Stack {
    let (name, days) =
        (format::days(period.first, period.last), Pick::from(Test::Days(period.first, period.last)));
    let part = |tone: Tone| {
        let marks: Vec<_> = Mark::ALL.into_iter().filter(|&mark| Tone::from(mark) == tone).collect();
        let turns: usize = marks.iter().map(|&mark| period.marks[mark as usize]).sum();
        let test = if let [mark] = marks[..] { Test::Mark(mark) } else { Test::Stopped };
        (turns as f64, Some(Behind::new(format!("{}, {name}", tone.name()), days.clone().and(test))))
    };
    Stack {
        tick: format::tick(period.first, period.last),
        parts: Tone::REACTIONS.map(part).into(),
        behind: Some(Behind::new(format!("Turns, {name}"), days)),
        name,
    }
}

fn point(period: &Period) -> Point {
    let (name, rate) = (format::days(period.first, period.last), period.pushback);
    let pick = Pick::from(Test::Days(period.first, period.last)).and(Test::PushedBack);
    let figure = rate.value().map_or("No turns".to_owned(), |value| {
        format!("{}: {} of {}", format::percent(value), count(rate.hits), counted(rate.of, "turn"))
    });
    Point {
        x: f64::from(period.first.0),
        y: rate.value().filter(|_| rate.of >= FEWEST_PLOTTED),
        interval: rate.interval().filter(|_| rate.of >= FEWEST_PLOTTED),
        tick: format::tick(period.first, period.last),
        tip: format!("{name}\n{figure}"),
        behind: (rate.hits > 0).then(|| Behind::new(format!("Pushed back, {name}"), pick)),
    }
}

pub fn reply_length(overview: &Overview) -> Option<AnyView> {
    let calibration = overview.calibration.clone();
    let (typical, target, (low, high)) =
        (calibration.current_p50?, calibration.target_reply_words, calibration.band);
    let asks_for_less = |nudge: &Nudge| matches!(nudge.id, NudgeId::LongReplies | NudgeId::LengthComplaints);
    let verdict = match calibration.verdict {
        LengthVerdict::TooLong => "Replies are too long.",
        LengthVerdict::Ok if overview.nudges.iter().any(asks_for_less) => {
            "The usual reply is about the right length, but some run long."
        }
        LengthVerdict::Ok => "Replies are about the right length.",
        LengthVerdict::TooShort => "Replies are too short.",
    };
    let replies = counted(overview.overall.turns_with_reply, "reply");
    let all = Behind::new("Turns with a reply", Test::ReplyWords(1, u32::MAX));
    let domain = (0.0, f64::from(overview.reply_lengths.first()?.high) * overview.reply_lengths.len() as f64);
    let bins = overview.reply_lengths.iter().map(bin).collect();
    let marker = |name, words| (f64::from(words), format!("{name} {words}"));
    let mut markers = vec![marker("target", target), marker("median", typical)];
    // The right one is named first, which leaves the left side to the other.
    markers.swap(0, usize::from(typical > target));
    let view = view! {
        <Section title="Reply length" note="Words in the agent's final reply, without code. The green band is close enough to your target.">
            <div class="verdict">
                <div class="stack">
                    <p class="verdict-text">{verdict}</p>
                    <p>
                        "The median of "<Opens behind=all>{replies}</Opens>
                        {format!(" is {typical} words. Your target is {target}, and {low} to {high} is close enough.")}
                    </p>
                    <p class="muted">{calibration.why}</p>
                </div>
                <Histogram
                    label="Replies by their length in words"
                    unit="replies"
                    domain
                    bins
                    band=(f64::from(low), f64::from(high))
                    markers
                />
            </div>
        </Section>
    };
    Some(view.into_any())
}

fn bin(bin: &breakdown::Bin) -> Bin {
    let name = match bin.high {
        u32::MAX => format!("{} words or more", bin.low),
        high => format!("{} to {high} words", bin.low),
    };
    Bin {
        tick: format!("{}{}", bin.low - 1, if bin.high == u32::MAX { "+" } else { "" }),
        count: bin.count,
        behind: Some(Behind::new(format!("Replies of {name}"), Test::ReplyWords(bin.low, bin.high))),
        name,
    }
}

pub fn breakdowns(overview: &Overview) -> Option<AnyView> {
    let overall = overview.overall.pushback().value()?;
    let charts = [
        ("By reply length", " words", &overview.by_reply_length),
        ("By tool calls", " calls", &overview.by_tool_calls),
        ("By project", "", &overview.by_project),
        ("By model", "", &overview.by_model),
    ];
    let bars = charts.iter().flat_map(|chart| chart.2.iter().take(SHOWN_GROUPS));
    let reach = bars.filter_map(|group| Some(bar(group, "", overall)?.reach())).fold(0.0, f64::max);
    let charts = charts.map(|(title, suffix, groups)| {
        let chart = move |groups: &[Group]| {
            let bars = groups.iter().filter_map(|group| bar(group, suffix, overall)).collect();
            view! { <Bars label=title unit=Unit::Share("pushed back") bars reach /> }.into_any()
        };
        let (shown, rest) = groups.split_at(groups.len().min(SHOWN_GROUPS));
        let (more, rest) = (format!("{} more", rest.len()), rest.to_vec());
        let rest = (!rest.is_empty()).then(|| view! { <Fold summary=more.into_any()>{chart(&rest)}</Fold> });
        let shown = if shown.is_empty() { view! { <NotRecorded /> }.into_any() } else { chart(shown) };
        view! { <div class="breakdown"><h3>{title}</h3>{shown}{rest}</div> }
    });
    let note = format!(
        "The thin line is where each rate likely lies (a 95% interval). The dashes are your overall {}.",
        format::percent(overall)
    );
    Some(
        view! { <Section title="Where you push back" note><div class="columns">{charts}</div></Section> }
            .into_any(),
    )
}

fn bar(group: &Group, suffix: &str, overall: f64) -> Option<Bar> {
    let label = format!("{}{suffix}", group.label);
    let behind = Behind::new(format!("Turns that you reacted to: {label}"), group.pick.clone());
    Some(Bar { reference: Some(overall), ..Bar::rate(label, group.pushback, behind)? })
}
