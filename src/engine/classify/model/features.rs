//! Turns an exchange into hashed features. Training and judging both come through here.

use std::borrow::Cow;

use super::cues::{self, Cues};
use super::tokens::{Token, Tokens, is_east_asian, mix};
use crate::classify::Exchange;
use crate::classify::prose::{self, Piece};
use crate::text;

// The labelled rows were cut to these lengths, in characters, so longer input is cut the same way.
const TEXT_HEAD: usize = 500;
const TEXT_TAIL: usize = 200;
const TEXT_GAP: &str = " … ";
const PREV_TAIL: usize = 400;
const PREV_USER_HEAD: usize = 200;
const NEXT_HEAD: usize = 300;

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
        let mut builder = Builder::new();
        let mut tokens = Tokens::with_room(TEXT_HEAD + TEXT_TAIL);
        let message = builder.message(&mut tokens, &clip(exchange.text));
        builder.earlier_prompt(&mut tokens, text::head(exchange.prev_user.trim(), PREV_USER_HEAD), &message);
        builder.scope = Scope::Blind;
        builder.previous_answer(&mut tokens, text::tail(exchange.prev.trim(), PREV_TAIL), &message);
        builder.scope = Scope::Informed;
        let next = text::head(exchange.next.trim(), NEXT_HEAD);
        builder.following_words(&mut tokens, next, &message);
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

/// What the context's features need to know about the message.
struct Message {
    cues: Cues,
    opening_cues: Cues,
    has_question: bool,
    size: u32,
    /// Hashes of the longer words, sorted.
    words: Vec<u32>,
}

impl Message {
    /// How many of the message's longer words are among these tokens, in quarters.
    fn share_in(&self, tokens: &Tokens) -> u32 {
        let mut found = 0u128;
        for token in &tokens.list {
            if let Ok(index) = self.words.binary_search(&token.hash) {
                found |= 1 << (index % 128);
            }
        }
        (4 * found.count_ones()).div_ceil(self.words.len().max(1) as u32)
    }
}

struct Builder {
    ids: Vec<u32>,
    groups: Vec<Group>,
    scope: Scope,
    /// One bit for each feature added. A rare clash drops a feature, in training and in use alike.
    seen: [u64; 1024],
}

impl Builder {
    fn new() -> Self {
        Self {
            ids: Vec::with_capacity(1024),
            groups: Vec::with_capacity(16),
            scope: Scope::Person,
            seen: [0; 1024],
        }
    }

    fn message(&mut self, tokens: &mut Tokens, text: &str) -> Message {
        let mut pasted = Tokens::default();
        let mut opens_with_paste = false;
        for piece in prose::pieces(text) {
            match piece {
                Piece::Prose(line) => {
                    tokens.end_line();
                    tokens.read(line);
                }
                Piece::Pasted(line) => {
                    opens_with_paste |= tokens.list.is_empty();
                    pasted.read(line);
                }
            }
        }
        self.words(tokens, &tokens.list);
        self.close_spread(1.0);
        self.letters(tokens);
        self.close_spread(1.0);
        self.words(&pasted, &pasted.list);
        self.close_spread(0.5);
        self.edges(&tokens.list);
        self.close(0.25);
        let cues = self.cue_order(tokens, &tokens.list);
        self.close_spread(0.6);

        let has_question = tokens.list.iter().any(|&token| matches!(tokens.first_char(token), '?' | '¿'));
        let opening_cues = cues_in(tokens, head(&tokens.list, 2));
        let size = (tokens.list.len() as u32 + 1).ilog2();
        let ending = tokens.list.last().filter(|&&last| tokens.is_mark(last)).map_or(0, |last| last.hash);
        let ends_asking = u32::from(tokens.list.last().is_some_and(|&last| tokens.first_char(last) == '?'));
        self.add_cues(0, cues);
        self.add_cues(1, opening_cues);
        self.add_cues(2, cues_in(&pasted, &pasted.list) & *TROUBLE);
        self.add([3, size, u32::from(has_question)]);
        self.add([4, ending]);
        self.add([5, (pasted.list.len() as u32 + 1).ilog2() / 2, u32::from(opens_with_paste)]);
        self.add([6, u32::from(has_question), ends_asking]);
        self.add([7, u32::from(text.contains("??") || text.contains("!!") || text.contains("？？"))]);
        self.add([8, u32::from(text.contains("[Image") || text.contains("creenshot"))]);
        self.close(0.25);
        self.add_cues(u32::from(has_question), cues);
        self.add_cues(2 + u32::from(has_question), opening_cues);
        self.close_spread(0.5);

        let is_long =
            |token: &&Token| token.end - token.start > 3 || is_east_asian(tokens.first_char(**token));
        let mut words: Vec<u32> = tokens.list.iter().filter(is_long).map(|token| token.hash).collect();
        words.sort_unstable();
        words.dedup();
        Message { cues, opening_cues, has_question, size, words }
    }

    fn earlier_prompt(&mut self, tokens: &mut Tokens, text: &str, message: &Message) {
        tokens.clear();
        tokens.read(text);
        if !tokens.list.is_empty() {
            self.add([0, message.share_in(tokens), message.size / 3]);
            self.add_cues(1, cues_in(tokens, &tokens.list));
        }
        self.close(0.1);
    }

    fn previous_answer(&mut self, tokens: &mut Tokens, text: &str, message: &Message) {
        tokens.clear();
        tokens.read(text);
        if !tokens.list.is_empty() {
            let asked = u32::from(prose::closes_with_question(text));
            self.add([0, asked, message.size, u32::from(message.has_question)]);
            self.add_cues(1 + asked, message.opening_cues);
            self.add([3, message.share_in(tokens), u32::from(message.has_question)]);
            self.add([4, u32::from(text.ends_with([':', '：']))]);
        }
        self.close(0.2);
        let close = &tokens.list[tokens.list.len().saturating_sub(40)..];
        self.add_cues(0, cues_in(tokens, close));
        self.close(0.08);
        self.words(tokens, close);
        self.close_spread(0.4);
    }

    fn following_words(&mut self, tokens: &mut Tokens, text: &str, message: &Message) {
        tokens.clear();
        for line in text.lines() {
            tokens.end_line();
            tokens.read(line);
        }
        let opening = head(&tokens.list, 16);
        self.words(tokens, opening);
        self.close_spread(0.7);
        self.words(tokens, &tokens.list);
        self.close_spread(0.7);
        self.add_cues(0, cues_in(tokens, opening));
        self.add_cues(1 + u32::from(message.has_question), cues_in(tokens, head(opening, 2)));
        if let Some(first) = opening.first() {
            self.add([3, first.hash]);
        }
        self.close(0.2);
        self.add_cues(0, cues_in(tokens, &tokens.list[opening.len()..]));
        self.close(0.08);
    }

    /// Single tokens and pairs; and triples of East Asian characters, which are about as long as a word pair.
    fn words(&mut self, tokens: &Tokens, list: &[Token]) {
        let (mut previous, mut previous_pair) = (0, 0);
        for &token in list {
            let pair = mix(previous, token.hash);
            self.add([token.hash]);
            self.add([pair]);
            if is_east_asian(tokens.first_char(token)) {
                self.add([previous_pair, token.hash]);
            }
            (previous, previous_pair) = (token.hash, pair);
        }
    }

    /// Runs of letters within words, which survive typing slips and word endings.
    fn letters(&mut self, tokens: &Tokens) {
        for token in tokens.list.iter().filter(|token| token.end - token.start > 1) {
            let [mut a, mut b, mut c] = [0, 0, ' ' as u32];
            for &letter in &tokens.chars[token.start..=token.end] {
                let d = letter as u32;
                if b != 0 {
                    self.add([b, c, d]);
                }
                if a != 0 {
                    self.add([a, b, c, d]);
                }
                [a, b, c] = [b, c, d];
            }
        }
    }

    fn edges(&mut self, list: &[Token]) {
        let mut opening = 0;
        for token in head(list, 3) {
            opening = mix(opening, token.hash);
            self.add([0, opening]);
        }
        let mut ending = 0;
        for token in list.iter().rev().take(2) {
            ending = mix(ending, token.hash);
            self.add([1, ending]);
        }
    }

    /// Which cue follows which within a clause: a sketch of the sentence that reads alike in every language.
    fn cue_order(&mut self, tokens: &Tokens, list: &[Token]) -> Cues {
        let (mut all, mut clause) = (0, 0);
        for &token in list {
            let here = cues::starting(&tokens.chars[token.start..]);
            all |= here;
            match tokens.first_char(token) {
                mark @ ('.' | '?' | '!') => self.add_cues(mark as u32 + 64, std::mem::take(&mut clause)),
                _ => {
                    for cue in cues::each(here & !clause) {
                        for earlier in cues::each(clause) {
                            self.add([cue.min(earlier), cue.max(earlier)]);
                        }
                    }
                    clause |= here;
                }
            }
        }
        self.add_cues('.' as u32 + 64, clause);
        all
    }

    fn add_cues(&mut self, kind: u32, cues: Cues) {
        cues::each(cues).for_each(|cue| self.add([kind, 0, cue]));
    }

    fn add<const N: usize>(&mut self, parts: [u32; N]) {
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
    fn close(&mut self, value: f32) {
        self.groups.push(Group { scope: self.scope, ids: self.group_start()..self.ids.len(), value });
    }

    /// Ends a group that has about this length as a vector, however many features it holds.
    fn close_spread(&mut self, length: f32) {
        let count = (self.ids.len() - self.group_start()) as f32;
        self.close(length / (count + 2.0).sqrt());
    }

    fn group_start(&self) -> usize {
        self.groups.last().map_or(0, |group| group.ids.end)
    }
}

static TROUBLE: std::sync::LazyLock<Cues> =
    std::sync::LazyLock::new(|| cues::named(&["error", "not", "broken"]));

fn head(list: &[Token], count: usize) -> &[Token] {
    &list[..count.min(list.len())]
}

fn cues_in(tokens: &Tokens, list: &[Token]) -> Cues {
    list.iter().fold(0, |all, token| all | cues::starting(&tokens.chars[token.start..]))
}
