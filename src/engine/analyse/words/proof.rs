//! How pure the batch came out, and what was removed to get there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Heart, Kind, Words};
use crate::analyse::Scope;
use crate::event::{Agent, NoiseReason};
use crate::stats::{Rate, percentile};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    pub all: Tally,
    pub agents: Vec<(Agent, Tally)>,
    /// Copies of the person's messages in resumed and forked sessions, over everything that is loaded.
    pub replayed: usize,
    /// Of the prompts that are not templates.
    pub with_chores: Lengths,
    pub without_chores: Lengths,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// The hearts among all texts in the user's role.
    pub purity: Rate,
    pub prompts: usize,
    pub relays: usize,
    pub slashes: usize,
    pub templates: usize,
    pub chores: usize,
    /// The commonest first.
    pub removed: Vec<(NoiseReason, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    pub prompts: usize,
    /// The words at each of [`Lengths::QUANTILES`].
    pub words: [Option<u32>; 4],
}

impl Proof {
    pub fn of(words: &Words, scope: &Scope) -> Self {
        let hearts = words.hearts_in(scope);
        let (mut all, mut agents) = (Tally::default(), BTreeMap::<Agent, Tally>::new());
        for (_, heart) in &hearts {
            all.keep(heart);
            agents.entry(words.origin(&heart.entry).agent).or_default().keep(heart);
        }
        for (_, head, noise) in words.heads_in(scope) {
            all.remove(noise.reason);
            agents.entry(words.origin(head).agent).or_default().remove(noise.reason);
        }
        for tally in agents.values_mut().chain([&mut all]) {
            tally.removed.sort_by_key(|&(reason, count)| (Reverse(count), reason));
        }
        let prose = || hearts.iter().map(|&(_, heart)| heart).filter(|heart| heart.is_prose());
        Self {
            all,
            agents: agents.into_iter().collect(),
            replayed: scope.corpus.replayed.messages,
            with_chores: Lengths::of(prose()),
            without_chores: Lengths::of(prose().filter(|heart| !heart.chore)),
        }
    }
}

impl Tally {
    pub fn heads(&self) -> usize {
        self.purity.of - self.purity.hits
    }

    fn keep(&mut self, heart: &Heart) {
        self.purity.add(true);
        *match heart.kind {
            Kind::Prompt => &mut self.prompts,
            Kind::Relay => &mut self.relays,
            Kind::Slash => &mut self.slashes,
        } += 1;
        self.templates += usize::from(heart.template);
        self.chores += usize::from(heart.chore);
    }

    fn remove(&mut self, reason: NoiseReason) {
        self.purity.add(false);
        match self.removed.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, count)) => *count += 1,
            None => self.removed.push((reason, 1)),
        }
    }
}

impl Lengths {
    pub const QUANTILES: [f64; 4] = [0.25, 0.5, 0.75, 0.9];

    fn of<'a>(prompts: impl Iterator<Item = &'a Heart>) -> Self {
        let words: Vec<u32> = prompts.map(|heart| heart.words).collect();
        Self { prompts: words.len(), words: Self::QUANTILES.map(|q| percentile(words.iter().copied(), q)) }
    }
}
