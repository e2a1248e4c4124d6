//! Splits text into the model's tokens: folded words, single East Asian characters, and a few marks.

use super::cues::{Cues, LEXICON};

/// Stands for a path, an identifier or an address, so that the model learns none of them.
const CODE: char = '§';
const LONGEST_WORD: usize = 24;

#[derive(Default)]
pub(super) struct Tokens {
    /// Every token, each followed by a space.
    pub chars: Vec<char>,
    pub list: Vec<Token>,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    /// Where it starts in [`Tokens::chars`].
    pub start: usize,
    pub length: usize,
    pub first: char,
    pub hash: u32,
    /// The cues whose phrases start here, once [`Tokens::find_cues`] has looked.
    pub cues: Cues,
}

impl Token {
    pub fn is_mark(&self) -> bool {
        matches!(self.first, '.' | ',' | '?' | '!' | ':' | '¿')
    }
}

impl Tokens {
    pub fn with_room(bytes: usize) -> Self {
        Self { chars: Vec::with_capacity(bytes * 2), list: Vec::with_capacity(bytes / 2) }
    }

    pub fn clear(&mut self) {
        self.chars.clear();
        self.list.clear();
    }

    pub fn read(&mut self, text: &str) {
        let mut start = self.chars.len();
        let mut is_code = false;
        for (at, raw) in text.char_indices() {
            if raw.is_ascii_alphanumeric() {
                self.chars.push(raw.to_ascii_lowercase());
                continue;
            }
            if raw == ' ' {
                self.end_word(start, std::mem::take(&mut is_code));
                start = self.chars.len();
                continue;
            }
            let after = &text.as_bytes()[at + raw.len_utf8()..];
            let in_word = self.chars.len() > start;
            match raw {
                '_' | '/' | '\\' | '.' | '=' | '@'
                    if in_word && after.first().is_some_and(u8::is_ascii_alphanumeric) =>
                {
                    is_code = true
                }
                // "don't" and "dont" are one word.
                '\'' | '’'
                    if self.chars.last() == Some(&'n') && matches!(after.first(), Some(b't' | b'T')) => {}
                '\u{300}'..='\u{36f}' => {}
                _ if !raw.is_ascii() && !is_east_asian(raw) && raw.is_alphabetic() => {
                    self.chars.extend(raw.to_lowercase().map(without_accent));
                }
                _ => {
                    self.end_word(start, std::mem::take(&mut is_code));
                    self.push_single(raw);
                    start = self.chars.len();
                }
            }
        }
        self.end_word(start, is_code);
    }

    /// Ends a line of prose with a full stop, unless it has a mark of its own.
    pub fn end_line(&mut self) {
        if self.list.last().is_some_and(|last| !last.is_mark()) {
            self.push_single('.');
        }
    }

    /// Marks the cues of the first `count` tokens, and returns those tokens.
    pub fn find_cues(&mut self, count: usize) -> &[Token] {
        let count = count.min(self.list.len());
        let (lexicon, marked) = (&*LEXICON, &mut self.list[..count]);
        let mut covered = 0;
        for token in marked.iter_mut() {
            let (cues, length) = lexicon.cues_starting(&self.chars[token.start..]);
            // With no spaces to go by, a cue inside a longer one is only a part of a word.
            if token.start + length > covered || !is_east_asian(token.first) {
                (token.cues, covered) = (cues, covered.max(token.start + length));
            }
        }
        marked
    }

    fn end_word(&mut self, start: usize, is_code: bool) {
        let word = &self.chars[start..];
        let stand_in = match word.first() {
            None => return,
            Some(first) if first.is_ascii_digit() => Some('0'),
            Some(_) => (is_code || word.len() > LONGEST_WORD).then_some(CODE),
        };
        if let Some(stand_in) = stand_in {
            self.chars.truncate(start);
            self.chars.push(stand_in);
        }
        self.close(start);
    }

    fn push_single(&mut self, raw: char) {
        let single = match raw {
            '.' | '。' | '…' | ';' | '；' => '.',
            ',' | '，' | '、' => ',',
            '?' | '？' => '?',
            '!' | '！' => '!',
            ':' | '：' => ':',
            '¿' | '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}' => raw,
            _ if is_east_asian(raw) => raw,
            _ => return,
        };
        self.chars.push(single);
        self.close(self.chars.len() - 1);
    }

    fn close(&mut self, start: usize) {
        let hash = self.chars[start..].iter().fold(1, |hash, &c| mix(hash, c as u32));
        self.list.push(Token {
            start,
            length: self.chars.len() - start,
            first: self.chars[start],
            hash,
            cues: 0,
        });
        self.chars.push(' ');
    }
}

/// Extends a hash. Changing it changes every feature, so the weights must be trained again.
pub(super) fn mix(hash: u32, value: u32) -> u32 {
    (hash.rotate_left(13) ^ value).wrapping_mul(0x9e37_79b1)
}

/// Han, kana and Hangul: scripts in which a character or two carry a word.
pub(in crate::classify) fn is_east_asian(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30ff}' | '\u{3131}'..='\u{318e}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}

/// People in a hurry leave accents out.
fn without_accent(c: char) -> char {
    match c {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' => 'o',
        'ù'..='ü' => 'u',
        'ё' => 'е',
        _ => c,
    }
}
