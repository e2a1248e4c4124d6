//! The portrait: the person's habits and the lengths of their briefs, beside how those turns went.

use debrief::analyse::words::portrait::{Length, Portrait, Share, Trait};
use debrief::view::words::{Briefs, Texts};
use leptos::prelude::*;

use super::texts::Drawer;
use crate::charts::{Bar, Bars, Tone, Unit};
use crate::components::{Chip, Column, Mood, Section, Table};
use crate::format::{count, counted, percent};

const COLUMNS: [Column; 4] = [
    Column::new("Habit", "grow"),
    Column::new("Briefs, at least", "number"),
    Column::new("Then corrected", "number"),
    Column::new("Corrected without it", "number"),
];

pub fn portrait(portrait: &Portrait, drawer: Drawer) -> AnyView {
    let traits = portrait.traits.clone();
    let rows = move || traits.iter().map(|found| row(found, drawer)).collect::<Vec<_>>();
    let note = format!(
        "Over {}, which leaves out chores, commands and templates. Each share is a lower bound: it counts only what a \
         keyword or a layout gave away. Beside it is how often you then corrected or stopped the turn, with a 95% \
         interval. That is an association and not a cause, since hard tasks draw both care and corrections.",
        counted(portrait.briefs, "brief")
    );
    let lengths = |bar: &dyn Fn(&Length, String, Briefs) -> Option<Bar>| {
        let of_length =
            |length: &Length| bar(length, name(length.words), Briefs::Words(length.words.0, length.words.1));
        portrait.lengths.iter().filter_map(of_length).collect::<Vec<_>>()
    };
    let shares = lengths(&|length, name, briefs| {
        let open = drawer.opener(format!("Briefs of {name}"), Texts::Briefs(briefs));
        Bar::share(name, length.briefs.rate, open).map(|bar| Bar { tone: Tone::Plain, interval: None, ..bar })
    });
    let corrected = lengths(&|length, name, briefs| {
        let open = drawer.opener(format!("Corrected briefs of {name}"), Texts::Corrected(briefs));
        Bar::share(name, length.corrected.rate, open)
    });
    let corrected = match corrected.is_empty() {
        true => {
            view! { <p class="muted">"None of these briefs opened a turn that you answered."</p> }.into_any()
        }
        false => view! { <Bars label="Corrected, by length" unit=Unit::Share("of turns") bars=corrected /> }
            .into_any(),
    };
    view! {
        <Section title="How you brief an agent" note><Table label="Habits" columns=&COLUMNS rows /></Section>
        <div class="columns">
            <Section title="How long your briefs are" note="In words. Of a message that is mostly pasted, only your own lines count.">
                <Bars label="Briefs, by length" unit=Unit::Share("of briefs") bars=shares />
            </Section>
            <Section title="How often each length was corrected" note="Of the turns that you answered, with a 95% interval.">
                {corrected}
            </Section>
        </div>
    }
    .into_any()
}

fn name((low, high): (u32, u32)) -> String {
    match (low, high) {
        (0, _) => format!("{high} words or fewer"),
        (_, u32::MAX) => format!("{low} words or more"),
        _ => format!("{low} to {high} words"),
    }
}

fn row(found: &Trait, drawer: Drawer) -> Vec<AnyView> {
    let (habit, name) = (found.habit, found.habit.name());
    let cell = |share: Share, with_interval: bool, title: String, texts| {
        let Some(value) = share.rate.value() else {
            return view! { <span class="unknown">"no turns"</span> }.into_any();
        };
        let interval = share.interval.filter(|_| with_interval);
        let interval =
            interval.map(|interval| format!(", likely {}", crate::format::percent_range(interval)));
        view! {
            <b>{drawer.link(percent(value), title, texts)}</b>
            <p class="muted small">{count(share.rate.hits)}" of "{count(share.rate.of)}{interval}</p>
        }
        .into_any()
    };
    vec![
        view! {
            <div class="row">
                <b>"You "{name}</b>
                {found.lacking.then(|| view! { <Chip mood=Mood::Warn>"Seldom seen"</Chip> })}
                {found.differs.then(|| view! { <Chip>"Rates differ"</Chip> })}
            </div>
            <p class="muted small">{habit.advice()}</p>
        }
        .into_any(),
        cell(found.briefs, false, format!("You {name}"), Texts::Briefs(Briefs::With(habit))),
        cell(
            found.corrected_with,
            true,
            format!("You {name}, and then corrected"),
            Texts::Corrected(Briefs::With(habit)),
        ),
        cell(
            found.corrected_without,
            true,
            format!("You did not {name}, and then corrected"),
            Texts::Corrected(Briefs::Without(habit)),
        ),
    ]
}
