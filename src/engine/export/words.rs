//! The distillation as files: the heads, the hearts, the cut and the proof. No text in them is shortened.

use serde::Serialize;

use crate::analyse::Scope;
use crate::analyse::words::portrait::{Portrait, Share};
use crate::analyse::words::proof::{Lengths, Proof, Tally};
use crate::analyse::words::{Entry, Kind, Words};
use crate::day::utc_seconds;
use crate::event::NoiseReason;
use crate::markdown::{fenced, literal, table};
use crate::mask;
use crate::stats::{Rate, percent_range};
use crate::text::{counted, grouped};

#[derive(Serialize)]
struct Row<'a, Judgement> {
    agent: &'static str,
    session: &'a str,
    ts: Option<String>,
    project: &'a str,
    #[serde(flatten)]
    judgement: Judgement,
    text: String,
}

#[derive(Serialize)]
struct Kept {
    kind: Kind,
    template: bool,
    chore: bool,
}

#[derive(Serialize)]
struct Removed {
    reason: NoiseReason,
}

fn row<'a, Judgement>(
    words: &'a Words,
    entry: &Entry,
    judgement: Judgement,
    text: &str,
) -> Row<'a, Judgement> {
    let origin = words.origin(entry);
    Row {
        agent: origin.agent.key(),
        session: &origin.session,
        ts: entry.event.at().map(utc_seconds),
        project: &origin.project,
        judgement,
        text: mask::secrets(text).into_owned(),
    }
}

pub fn hearts(words: &Words, scope: &Scope) -> impl Iterator<Item = impl Serialize> {
    words.hearts_in(scope).into_iter().map(|(_, heart)| {
        let kept = Kept { kind: heart.kind, template: heart.template, chore: heart.chore };
        row(words, &heart.entry, kept, &heart.text())
    })
}

pub fn heads(words: &Words, scope: &Scope) -> impl Iterator<Item = impl Serialize> {
    let heads = words.heads_in(scope).into_iter();
    heads.map(|(_, head, noise)| row(words, head, Removed { reason: noise.reason }, &noise.text))
}

/// The person's prose by session, in the order in which the sessions began.
pub fn cut(words: &Words, scope: &Scope) -> String {
    let mut prose = words.hearts_in(scope);
    prose.retain(|(_, heart)| heart.is_prose());
    let mut began = rustc_hash::FxHashMap::default();
    for (index, heart) in &prose {
        began.entry(heart.entry.origin).or_insert(*index);
    }
    prose.sort_by_key(|(_, heart)| began[&heart.entry.origin]);

    let mut cut = format!(
        "# Your words\n\n{} that you typed, by session. Commands, templates and mostly pasted messages are left out.\n\
         This file is private. Secrets of known shapes are masked, and others may remain.\n",
        counted(prose.len(), "prompt")
    );
    for session in prose.chunk_by(|(_, a), (_, b)| a.entry.origin == b.entry.origin) {
        let first = &session[0].1.entry;
        let (origin, day) =
            (words.origin(first), first.day.map_or("no date".to_owned(), |day| day.to_string()));
        cut += &format!("\n## {day}, {}, {}\n", origin.agent.name(), literal(&origin.project));
        for (_, heart) in session {
            cut += &fenced(&mask::secrets(&heart.text()));
        }
    }
    cut
}

pub fn proof(words: &Words, scope: &Scope) -> String {
    let (proof, portrait) = (Proof::of(words, scope), Portrait::of(words, scope));
    let purity = proof.all.purity;
    let named = || proof.agents.iter().map(|(agent, tally)| (agent.name(), tally));
    let agents = named().chain([("All", &proof.all)]).map(|(name, tally)| agent_row(name, tally));
    let removed = named().flat_map(|(name, tally)| {
        tally
            .removed
            .iter()
            .map(move |&(reason, texts)| format!("{name} | {} | {}", reason.describe(), count(texts)))
    });
    let lengths =
        [length_row("With chores", &proof.with_chores), length_row("Without chores", &proof.without_chores)];
    let traits = portrait.traits.iter().map(|found| {
        let (with, without) = (cite(found.corrected_with), cite(found.corrected_without));
        format!("{} | {} | {with} | {without}", found.habit.name(), fraction(found.briefs.rate))
    });
    [
        "# Proof".to_owned(),
        format!(
            "Purity: {}. You sent {} of the {} in the user's role, and machines wrote the rest.",
            purity.percent(),
            count(purity.hits),
            counted(purity.of, "text")
        ),
        table("Agent | Purity | Hearts | Heads | Prompts | Relays | Slash | Templates | Chores", agents),
        "## What was removed".to_owned(),
        table("Agent | Why | Texts", removed),
        format!("Replayed in resumed or forked sessions, and counted once: {}.", counted(proof.replayed, "message")),
        "## Prompt lengths, in words".to_owned(),
        table("Prompts | Count | p25 | Median | p75 | p90", lengths.into_iter()),
        "## Habits".to_owned(),
        "Each share is a lower bound: it counts only what a keyword or a layout gave away. \"Corrected\" is the \
         share of answered turns that you then corrected or stopped, with a 95% interval. It is an association, \
         not a cause."
            .to_owned(),
        table("You | Briefs, at least | Corrected with it | Corrected without it", traits),
    ]
    .join("\n\n")
        + "\n"
}

fn agent_row(name: &str, tally: &Tally) -> String {
    let Tally { purity, prompts, relays, slashes, templates, chores, .. } = *tally;
    let counts = [purity.hits, tally.heads(), prompts, relays, slashes, templates, chores].map(count);
    format!("{name} | {} | {}", purity.percent(), counts.join(" | "))
}

fn length_row(name: &str, lengths: &Lengths) -> String {
    let words = lengths.words.map(|words| words.map_or("–".to_owned(), |words| grouped(words.into())));
    format!("{name} | {} | {}", count(lengths.prompts), words.join(" | "))
}

fn count(number: usize) -> String {
    grouped(number as u64)
}

fn fraction(rate: Rate) -> String {
    format!("{} ({} of {})", rate.percent(), count(rate.hits), count(rate.of))
}

fn cite(share: Share) -> String {
    match share.interval {
        Some(interval) => format!("{}, {}", fraction(share.rate), percent_range(interval)),
        None => "no turns".to_owned(),
    }
}
