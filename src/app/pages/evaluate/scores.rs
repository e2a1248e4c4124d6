//! The classifiers side by side.

use debrief::classify::Reaction;
use debrief::evaluate::cases::Contender;
use debrief::evaluate::comparison::{Behind, Column};
use debrief::evaluate::scores::{Difference, Scores};
use debrief::stats::Rate;
use debrief::view::evaluate::Evaluation;
use leptos::prelude::*;

use super::{Opener, name, range, reaction_name};
use crate::components::{Chip, Mood};

type Cell<'a> = &'a dyn Fn(&Column, &Scores) -> AnyView;

pub fn table(evaluation: &Evaluation, opener: Opener) -> AnyView {
    let set = evaluation.set;
    let is_shown = |column: &&Column| column.scores.is_some() || column.contender != Contender::Chat;
    let columns: Vec<_> = evaluation.columns.iter().filter(is_shown).collect();
    let row = |title: &str, note: &'static str, cell: Cell| {
        let cell =
            |column: &&Column| view! { <td>{column.scores.as_ref().map(|scores| cell(column, scores))}</td> };
        let cells = columns.iter().map(cell).collect_view();
        view! { <tr><th scope="row">{title.to_owned()}<small>{note}</small></th>{cells}</tr> }.into_any()
    };
    let share = |column: &Column, title: &str, rate: Rate, behind| {
        let Some(interval) = rate.interval() else {
            return view! { "–"<small>"0 of 0"</small> }.into_any();
        };
        let link = opener.link(set, &format!("{}: {title}", name(column.contender)), behind, rate.percent());
        view! { {link}<small>{format!("{}/{}", rate.hits, rate.of)}" "<span>{range(interval)}</span></small> }
            .into_any()
    };
    let mut rows = vec![
        row("Accuracy", "", &|column, scores| {
            share(column, "mistakes", scores.accuracy, Behind::Mistakes(column.contender))
        }),
        row("Macro F1", "all three reactions alike", &|column, scores| {
            let (low, high) = scores.macro_f1_interval;
            let all = Behind::Cells { contender: column.contender, label: None, verdict: None };
            let link = opener.link(set, name(column.contender), all, format!("{:.2}", scores.macro_f1));
            view! { {link}<small>{format!("{low:.2}–{high:.2}")}</small> }.into_any()
        }),
        row("Against combined", "rows won and lost", &|column, _| {
            let Difference { wins, losses } = column.difference;
            let verdict = match column.is_noise {
                _ if column.contender == Contender::Combined => return ().into_any(),
                _ if wins + losses == 0 => "The same",
                true => "Within noise",
                false if wins > losses => "Better",
                false => "Worse",
            };
            let title = format!("Where just one of {} and Combined is right", name(column.contender));
            let link =
                opener.link(set, &title, Behind::Difference(column.contender), format!("+{wins} −{losses}"));
            view! { {verdict}<small>{link}</small> }.into_any()
        }),
    ];
    for reaction in Reaction::ALL {
        let (class, title, given) = (reaction as usize, reaction_name(reaction), Some(reaction));
        rows.push(row(title, "precision: right when it says so", &|column, scores| {
            let behind = Behind::Cells { contender: column.contender, label: None, verdict: given };
            share(column, &format!("judged “{title}”"), scores.precision[class], behind)
        }));
        rows.push(row(title, "recall: found, of yours", &|column, scores| {
            let behind = Behind::Cells { contender: column.contender, label: given, verdict: None };
            share(column, &format!("labelled “{title}”"), scores.recall[class], behind)
        }));
    }
    view! {
        <div class="score-table" tabindex="0" role="group" aria-label="Scores">
            <table class="table">
                <thead><tr><td />{columns.iter().copied().map(heading).collect_view()}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        <p class="muted small score-note">
            "Combined is what the figures use: your rules, then the chosen classifier, then d1 if it is on. "
            "In-sample marks a classifier that was fitted to these labels. The adapted model’s dev scores are cross-validated."
        </p>
    }
    .into_any()
}

fn heading(column: &Column) -> AnyView {
    let note = match (&column.scores, column.contender) {
        (Some(scores), _) => format!("n = {}", scores.accuracy.of),
        (None, Contender::AdaptedModel) => "not in use".to_owned(),
        (None, _) => "not asked".to_owned(),
    };
    let mark = column.is_in_sample.then(|| view! { <Chip mood=Mood::Warn>"in-sample"</Chip> });
    view! { <th scope="col">{name(column.contender)}<small>{note}</small>{mark}</th> }.into_any()
}
