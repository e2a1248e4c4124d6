//! An exchange as hashed features. Training and judging both come through here.

use std::borrow::Cow;

use super::cues::Cues;
use super::signals;
use super::tokens::{Tokens, mix};
use crate::classify::Exchange;
use crate::text;

// In characters. A message is cut as the labelled rows were. More context than this costs time and gains nothing.
const TEXT_HEAD: usize = 500;
const TEXT_TAIL: usize = 200;
const TEXT_GAP: &str = " … ";
const PREV_TAIL: usize = 200;
const PREV_USER_HEAD: usize = 200;
const NEXT_HEAD: usize = 200;

/// How much of an exchange a classifier may see. Each scope holds the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::classify) enum Scope {
    /// Only what the person wrote.
    Person,
    /// Also the agent's previous answer.
    Blind,
    /// Also the agent's following words.
    Informed,
}

/// Distinct features, in groups that share a value, so that a long message weighs no more than a short one.
pub(in crate::classify) struct Features {
    ids: Vec<u32>,
    groups: Vec<Group>,
    /// The cues in the person's own words.
    pub cues: Cues,
    pub has_question: bool,
    pub has_next: bool,
}

struct Group {
    scope: Scope,
    ids: std::ops::Range<usize>,
    value: f32,
}

impl Features {
    pub fn of(exchange: &Exchange) -> Self {
        let prev_user = text::head(exchange.prev_user.trim(), PREV_USER_HEAD);
        let prev = text::tail(exchange.prev.trim(), PREV_TAIL);
        let next = text::head(exchange.next.trim(), NEXT_HEAD);
        let mut builder = Builder {
            ids: Vec::with_capacity(1024),
            groups: Vec::with_capacity(20),
            scope: Scope::Person,
            seen: [0; 1024],
        };
        let mut tokens = Tokens::with_room(TEXT_HEAD);
        let message = signals::message(&mut builder, &mut tokens, &clip(exchange.text));
        signals::earlier_prompt(&mut builder, &mut tokens, prev_user, &message);
        builder.scope = Scope::Blind;
        signals::previous_answer(&mut builder, &mut tokens, prev, &message);
        builder.scope = Scope::Informed;
        signals::following_words(&mut builder, &mut tokens, next, &message);
        let Builder { ids, groups, .. } = builder;
        Self {
            ids,
            groups,
            cues: message.cues,
            has_question: message.has_question,
            has_next: !next.is_empty(),
        }
    }

    pub fn groups(&self, scope: Scope) -> impl Iterator<Item = (&[u32], f32)> {
        self.groups
            .iter()
            .take_while(move |group| group.scope <= scope)
            .map(|group| (&self.ids[group.ids.clone()], group.value))
    }

    pub fn each(&self, scope: Scope) -> impl Iterator<Item = (u32, f32)> {
        self.groups(scope).flat_map(|(ids, value)| ids.iter().map(move |&id| (id, value)))
    }
}

/// The start and the end of a long message.
pub(in crate::classify) fn clip(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text::head(text, TEXT_HEAD + TEXT_TAIL + TEXT_GAP.chars().count()).len() == text.len() {
        return text.into();
    }
    [text::head(text, TEXT_HEAD), TEXT_GAP, text::tail(text, TEXT_TAIL)].concat().into()
}

pub(super) struct Builder {
    ids: Vec<u32>,
    groups: Vec<Group>,
    scope: Scope,
    /// One bit for each feature added. A rare clash drops a feature, in training and in use alike.
    seen: [u64; 1024],
}

impl Builder {
    /// Adds the feature that these numbers name within the open group, unless it is there already.
    pub fn add<const N: usize>(&mut self, parts: [u32; N]) {
        let seed = mix(self.groups.len() as u32 + 1, N as u32);
        let id = parts.into_iter().fold(seed, mix);
        let id = mix(id ^ (id >> 15), 0);
        let (word, bit) = (&mut self.seen[(id >> 22) as usize], 1 << ((id >> 16) & 63));
        if *word & bit == 0 {
            *word |= bit;
            self.ids.push(id);
        }
    }

    /// Ends a group whose features each have this value.
    pub fn close(&mut self, value: f32) {
        self.groups.push(Group { scope: self.scope, ids: self.group_start()..self.ids.len(), value });
    }

    /// Ends a group that has about this length as a vector, however many features it holds.
    pub fn close_spread(&mut self, length: f32) {
        let count = (self.ids.len() - self.group_start()) as f32;
        self.close(length / (count + 2.0).sqrt());
    }

    fn group_start(&self) -> usize {
        self.groups.last().map_or(0, |group| group.ids.end)
    }
}
