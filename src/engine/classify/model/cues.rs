//! Finds cues: phrases of `data/cues.txt` that mean the same thing in ten languages.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::tokens::{Tokens, mix};

pub(in crate::classify) const SOURCE: &str = include_str!("../../../../data/cues.txt");

/// A set of cues, one bit each, in the file's order.
pub(in crate::classify) type Cues = u128;

pub(super) static QUESTION: LazyLock<Cues> = LazyLock::new(|| named(&["question"]));

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::new);

/// A trie over the characters of tokenised phrases, flattened into a hash map so that it is quick to build.
pub(super) struct Lexicon {
    /// For the hash of each prefix of a phrase, a position in `endings`.
    prefixes: FxHashMap<u32, u16>,
    /// The cues of each whole phrase, after an empty set for the prefixes that are not one.
    endings: Vec<Cues>,
}

impl Lexicon {
    fn new() -> Self {
        let mut prefixes = FxHashMap::with_capacity_and_hasher(SOURCE.len() / 2, Default::default());
        let mut endings = vec![0];
        let mut tokens = Tokens::default();
        for (index, (_, body)) in sections().enumerate() {
            for phrase in body.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(", "))
            {
                tokens.clear();
                tokens.read(phrase);
                if phrase.ends_with('*') {
                    tokens.chars.pop();
                }
                let mut hash = 1;
                for &c in &tokens.chars {
                    hash = mix(hash, c as u32);
                    prefixes.entry(hash).or_insert(0);
                }
                let shared = prefixes
                    .insert(hash, endings.len() as u16)
                    .map_or(0, |earlier| endings[earlier as usize]);
                endings.push(shared | 1 << index);
            }
        }
        Self { prefixes, endings }
    }

    /// The cues whose phrases start at the first of these characters of [`Tokens::chars`], and the length of the longest phrase.
    pub fn cues_starting(&self, chars: &[char]) -> (Cues, usize) {
        let (mut hash, mut found, mut longest) = (1, 0, 0);
        for (at, &c) in chars.iter().enumerate() {
            hash = mix(hash, c as u32);
            let Some(&ending) = self.prefixes.get(&hash) else { break };
            if ending > 0 {
                found |= self.endings[ending as usize];
                longest = at + 1;
            }
        }
        (found, longest)
    }
}

fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCE.split("\n[").skip(1).filter_map(|section| section.split_once(']'))
}

pub(in crate::classify) fn named(names: &[&str]) -> Cues {
    sections().enumerate().filter(|(_, (name, _))| names.contains(name)).map(|(index, _)| 1 << index).sum()
}

/// The position of each cue in the set.
pub(super) fn each(mut cues: Cues) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let index = (cues != 0).then(|| cues.trailing_zeros())?;
        cues &= cues - 1;
        Some(index)
    })
}
