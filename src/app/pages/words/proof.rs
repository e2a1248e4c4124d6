//! The proof: what was removed and why, purity by agent, and prompt lengths with and without chores.

use debrief::analyse::words::proof::{Lengths, Proof, Tally};
use debrief::event::{Agent, NoiseReason};
use debrief::stats::Rate;
use debrief::view::words::Texts;
use leptos::prelude::*;

use super::texts::Drawer;
use crate::components::{Column, Section, Table};
use crate::format::{count, counted};

const REMOVED: [Column; 3] =
    [Column::new("Why", "grow"), Column::new("Texts", "number"), Column::new("Of all", "number")];
const AGENTS: [Column; 4] = [
    Column::new("Agent", "grow"),
    Column::new("Hearts", "number"),
    Column::new("Heads", "number"),
    Column::new("Purity", "number"),
];
const LENGTHS: [Column; 6] = [
    Column::new("Words in a prompt", "grow"),
    Column::new("Prompts", "number"),
    Column::new("p25", "number"),
    Column::new("Median", "number"),
    Column::new("p75", "number"),
    Column::new("p90", "number"),
];

pub fn proof(proof: &Proof, drawer: Drawer) -> AnyView {
    let replayed = format!(
        "Resumed and forked sessions also repeat {} of yours over all files, each counted once.",
        counted(proof.replayed, "message")
    );
    let note = if proof.replayed == 0 {
        "Nothing is deleted: open a number to check the call.".to_owned()
    } else {
        replayed
    };
    let proof = StoredValue::new(proof.clone());
    let removed = move || {
        let all = &proof.read_value().all;
        let row = |&(reason, hits): &(NoiseReason, usize)| {
            vec![
                reason.describe().into_any(),
                drawer.link(count(hits), reason.describe(), Texts::Heads(Some(reason))),
                Rate { hits, of: all.purity.of }.value().map(crate::format::percent).into_any(),
            ]
        };
        all.removed.iter().map(row).collect::<Vec<_>>()
    };
    let agents = move || {
        let row = |(agent, tally): &(Agent, Tally)| {
            let (drawer, name) = (drawer.of_agent(*agent), agent.name());
            vec![
                name.into_any(),
                drawer.link(count(tally.purity.hits), format!("Hearts in {name}"), Texts::Hearts),
                drawer.link(count(tally.heads()), format!("Heads in {name}"), Texts::Heads(None)),
                tally.purity.percent().into_any(),
            ]
        };
        proof.read_value().agents.iter().map(row).collect::<Vec<_>>()
    };
    let lengths = move || {
        let row = |name: &'static str, lengths: &Lengths, with_chores| {
            let prompts = drawer.link(count(lengths.prompts), name, Texts::Prose { with_chores });
            let words = lengths
                .words
                .map(|words| words.map_or("–".to_owned(), |words| count(words as usize)).into_any());
            [name.into_any(), prompts].into_iter().chain(words).collect::<Vec<_>>()
        };
        let proof = proof.read_value();
        vec![
            row("With chores", &proof.with_chores, true),
            row("Without chores", &proof.without_chores, false),
        ]
    };
    let nothing =
        proof.read_value().all.removed.is_empty().then(|| view! { <p class="table-empty">"Nothing."</p> });
    view! {
        <div class="columns">
            <Section title="What was removed" note><Table label="What was removed" columns=&REMOVED rows=removed />{nothing}</Section>
            <Section title="What was kept" note="Purity is your share of all the texts in the user's role.">
                <div class="stack">
                    <Table label="Purity by agent" columns=&AGENTS rows=agents />
                    <Table label="Prompt lengths" columns=&LENGTHS rows=lengths />
                </div>
            </Section>
        </div>
    }
    .into_any()
}
