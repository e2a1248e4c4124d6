//! A confusion matrix for each classifier.

use debrief::classify::Reaction;
use debrief::evaluate::cases::Contender;
use debrief::evaluate::comparison::{Behind, Column};
use debrief::view::evaluate::Evaluation;
use leptos::prelude::*;

use super::{Opener, name, reaction_name};
use crate::components::Section;

pub fn matrices(evaluation: &Evaluation, opener: Opener) -> AnyView {
    let matrix = |&Column { contender, ref scores, .. }: &Column| {
        let scores = scores.as_ref().filter(|_| contender != Contender::AlwaysNeutral)?;
        let cell = |label: Reaction, verdict: Reaction| {
            let count = scores.confusion.0[label as usize][verdict as usize];
            let title = format!(
                "{}: labelled “{}”, judged “{}”",
                name(contender),
                reaction_name(label),
                reaction_name(verdict)
            );
            let behind = Behind::Cells { contender, label: Some(label), verdict: Some(verdict) };
            let content = match count {
                0 => "0".into_any(),
                _ => opener.link(evaluation.set, &title, behind, count.to_string()),
            };
            let share = count as f64 / scores.recall[label as usize].of.max(1) as f64;
            view! { <td class:wrong=label != verdict style=("--share", share.to_string())>{content}</td> }
        };
        let row = |label| {
            view! { <tr><th scope="row">{reaction_name(label)}</th>{Reaction::ALL.map(|verdict| cell(label, verdict))}</tr> }
        };
        let headings = Reaction::ALL.map(|verdict| view! { <th scope="col">{reaction_name(verdict)}</th> });
        let table = view! {
            <table class="confusion">
                <caption>{name(contender)}</caption>
                <thead><tr><td />{headings}</tr></thead>
                <tbody>{Reaction::ALL.map(row)}</tbody>
            </table>
        };
        Some(table.into_any())
    };
    let matrices: Vec<_> = evaluation.columns.iter().rev().filter_map(matrix).collect();
    view! {
        <Section title="Where they go wrong" note="A row is your label, and a column is the verdict. Each cell opens its turns.">
            <div class="confusions">{matrices}</div>
        </Section>
    }
    .into_any()
}
