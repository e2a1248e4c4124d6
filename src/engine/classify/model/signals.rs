//! What the model looks at in each part of an exchange. Any change here needs the weights trained again.
//!
//! The leading number of a feature only keeps it apart from the others of its group. The number that closes a
//! group says how much training may lean on it.

use super::cues::{self, Cues};
use super::features::Builder;
use super::tokens::{Token, Tokens, is_east_asian, mix};
use crate::classify::prose::{self, Piece};

/// A reaction is usually in the first few tokens of a message, and the agent's admission in the first few of its reply.
const MESSAGE_OPENING: usize = 10;
const REPLY_OPENING: usize = 16;
const STEM: usize = 4;
const ALL: usize = usize::MAX;

/// What the context's features need to know about the message.
pub(super) struct Message {
    pub cues: Cues,
    pub has_question: bool,
    opening_cues: Cues,
    /// The logarithm of its length in words.
    size: u32,
    /// Hashes of its longer words, sorted.
    words: Vec<u32>,
}

pub(super) fn message(features: &mut Builder, tokens: &mut Tokens, text: &str) -> Message {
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
    tokens.find_cues(ALL);
    let list = &tokens.list[..];
    let message = Message::new(list);
    let asks = u32::from(message.has_question);

    words(features, list);
    features.close_spread(1.0);
    words(features, head(list, MESSAGE_OPENING));
    features.close_spread(0.7);
    stems(features, tokens);
    features.close_spread(0.6);
    words(features, &pasted.list);
    features.close_spread(0.5);
    words_by_mood(features, list);
    features.close_spread(0.5);
    cue_pairs(features, list);
    features.close_spread(0.6);

    let ending = list.last().filter(|last| last.is_mark()).map_or(' ', |last| last.first);
    add_cues(features, 0, message.cues);
    add_cues(features, 1, message.opening_cues);
    features.add([2, message.size, asks]);
    features.add([3, ending as u32, asks]);
    features.add([4, (pasted.list.len() as u32 + 1).ilog2() / 2, u32::from(opens_with_paste)]);
    features.add([
        5,
        u32::from(list.windows(2).any(|pair| pair.iter().all(|token| matches!(token.first, '?' | '!')))),
    ]);
    features.add([6, u32::from(text.contains("[Image") || text.contains("creenshot"))]);
    features.close(0.2);
    message
}

/// Whether the person repeats themselves, and what they were saying before.
pub(super) fn earlier_prompt(features: &mut Builder, tokens: &mut Tokens, text: &str, message: &Message) {
    tokens.clear();
    tokens.read(text);
    if !tokens.list.is_empty() {
        features.add([0, message.quarters_in(&tokens.list), message.size / 3]);
        add_cues(features, 1, cues_in(tokens.find_cues(MESSAGE_OPENING)));
    }
    features.close(0.1);
}

pub(super) fn previous_answer(features: &mut Builder, tokens: &mut Tokens, text: &str, message: &Message) {
    tokens.clear();
    tokens.read(text);
    if !tokens.list.is_empty() {
        let (asked, asks) = (u32::from(prose::closes_with_question(text)), u32::from(message.has_question));
        features.add([asked, asks, 0, message.size]);
        add_cues(features, 1 + asked, message.opening_cues);
        features.add([3, message.quarters_in(&tokens.list), asks]);
        features.add([4, u32::from(text.ends_with([':', '：']))]);
    }
    features.close(0.25);
    add_cues(features, 0, cues_in(tokens.find_cues(ALL)));
    features.close(0.08);
}

pub(super) fn following_words(features: &mut Builder, tokens: &mut Tokens, text: &str, message: &Message) {
    tokens.clear();
    for line in text.lines() {
        tokens.end_line();
        tokens.read(line);
    }
    tokens.find_cues(REPLY_OPENING);
    let (list, opening) = (&tokens.list, head(&tokens.list, REPLY_OPENING));
    words(features, opening);
    features.close_spread(0.7);
    words(features, list);
    features.close_spread(0.7);
    add_cues(features, 0, cues_in(opening));
    add_cues(features, 1 + u32::from(message.has_question), cues_in(head(opening, 2)));
    head(opening, 1).iter().for_each(|first| features.add([first.hash]));
    features.close(0.2);
}

impl Message {
    fn new(list: &[Token]) -> Self {
        let long = list.iter().filter(|token| token.length > 3 || is_east_asian(token.first));
        let mut words: Vec<u32> = long.map(|token| token.hash).collect();
        words.sort_unstable();
        words.dedup();
        Self {
            cues: cues_in(list),
            has_question: is_question(list),
            opening_cues: cues_in(head(list, 2)),
            size: (list.len() - list.iter().filter(|token| is_east_asian(token.first)).count() / 2 + 1)
                .ilog2(),
            words,
        }
    }

    /// How many of its longer words are among these tokens, in quarters.
    fn quarters_in(&self, list: &[Token]) -> u32 {
        let found = list.iter().filter_map(|token| self.words.binary_search(&token.hash).ok());
        let distinct = found.fold(0u128, |set, index| set | 1 << (index % 128)).count_ones();
        (4 * distinct).div_ceil(self.words.len().max(1) as u32)
    }
}

/// Single tokens and pairs; and triples of East Asian characters, which are about as long as a pair of words.
fn words(features: &mut Builder, list: &[Token]) {
    let (mut previous, mut previous_pair) = (0, 0);
    for token in list {
        features.add([token.hash]);
        features.add([previous, token.hash]);
        if is_east_asian(token.first) {
            features.add([0, previous_pair, token.hash]);
        }
        (previous, previous_pair) = (token.hash, mix(mix(1, previous), token.hash));
    }
}

/// The start and the end of each longer word: its meaning through any inflection, and its tense or mood.
fn stems(features: &mut Builder, tokens: &Tokens) {
    for token in tokens.list.iter().filter(|token| token.length >= STEM) {
        let word = &tokens.chars[token.start..][..token.length];
        for (kind, part) in [&word[..STEM], &word[..word.len().min(STEM + 2)], &word[word.len() - 3..]]
            .into_iter()
            .enumerate()
        {
            features.add([part.iter().fold(kind as u32 + 1, |hash, &c| mix(hash, c as u32))]);
        }
    }
}

/// A word means one thing in a question and another in a statement.
fn words_by_mood(features: &mut Builder, list: &[Token]) {
    for (sentence, asks) in sentences(list) {
        sentence.iter().for_each(|token| features.add([asks, token.hash]));
    }
}

/// Which cues share a sentence: a sketch of it that reads alike in every language.
fn cue_pairs(features: &mut Builder, list: &[Token]) {
    for (sentence, asks) in sentences(list) {
        let present = cues_in(sentence);
        add_cues(features, asks, present);
        for cue in cues::each(present) {
            cues::each(present & ((1 << cue) - 1)).for_each(|other| features.add([cue, other]));
        }
    }
}

/// Each sentence, with 1 for a question and 0 otherwise.
fn sentences(list: &[Token]) -> impl Iterator<Item = (&[Token], u32)> {
    list.split_inclusive(|token| matches!(token.first, '.' | '?' | '!'))
        .map(|run| (run, u32::from(is_question(run))))
}

fn is_question(list: &[Token]) -> bool {
    cues_in(list) & *cues::QUESTION != 0 || list.iter().any(|token| matches!(token.first, '?' | '¿'))
}

fn add_cues(features: &mut Builder, kind: u32, cues: Cues) {
    cues::each(cues).for_each(|cue| features.add([kind, u32::MAX, cue]));
}

fn cues_in(list: &[Token]) -> Cues {
    list.iter().fold(0, |all, token| all | token.cues)
}

fn head(list: &[Token], count: usize) -> &[Token] {
    &list[..count.min(list.len())]
}
