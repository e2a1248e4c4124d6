//! Finds cues: phrases of `data/cues.txt` that mean the same thing in ten languages.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::tokens::Tokens;

pub(in crate::classify) const SOURCE: &str = include_str!("../../../../data/cues.txt");

/// A set of cues, one bit each, in the file's order.
pub(in crate::classify) type Cues = u64;

/// A trie over the characters of tokenised phrases, flattened: each prefix's hash gives the cues that end there.
static PREFIXES: LazyLock<FxHashMap<u64, Cues>> = LazyLock::new(|| {
    let mut prefixes = FxHashMap::with_capacity_and_hasher(SOURCE.len() / 2, Default::default());
    let mut tokens = Tokens::default();
    for (index, (_, body)) in sections().enumerate() {
        for phrase in body.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(", ")) {
            tokens.clear();
            tokens.read(phrase);
            if phrase.ends_with('*') {
                tokens.chars.pop();
            }
            let mut hash = 0;
            for (at, &c) in tokens.chars.iter().enumerate() {
                hash = extend(hash, c);
                *prefixes.entry(hash).or_default() |= Cues::from(at + 1 == tokens.chars.len()) << index;
            }
        }
    }
    prefixes
});

fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCE.split("\n[").skip(1).filter_map(|section| section.split_once(']'))
}

fn extend(hash: u64, c: char) -> u64 {
    (hash.rotate_left(23) ^ c as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The cues whose phrases start at the first of these characters of [`Tokens::chars`].
pub(super) fn starting(chars: &[char]) -> Cues {
    let prefixes = &*PREFIXES;
    let (mut hash, mut found) = (0, 0);
    for &c in chars {
        hash = extend(hash, c);
        let Some(cues) = prefixes.get(&hash) else { break };
        found |= cues;
    }
    found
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
