//! Cuts a line into clauses, and each clause down to its terms and its mood.

use std::ops::Range;

use super::lexicon::{self, CLOSING_BANS, Role, UNSPACED};
use crate::analyse::words::is_chore;
use crate::id::Id;
use crate::read::PASTE;
use crate::text::{head, is_unspaced};

#[derive(Clone, Debug, Default)]
pub struct Clause {
    /// Its bytes in the line, without the courtesies ahead of it.
    pub span: Range<usize>,
    /// Where the line starts in its message, once the caller has placed it there.
    pub line: usize,
    /// Equal for the clauses of one sentence: where that starts in the line.
    pub sentence: usize,
    /// In order, and each once.
    pub terms: Vec<Term>,
    pub mood: Mood,
    /// It forbids something, or says "always".
    pub is_standing: bool,
    /// It reports or asks to mend what is broken just now, which is a task however crossly it is put.
    pub is_repair: bool,
    pub is_chore: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// Of the stem. A term that is forbidden has another than one that is wanted.
    pub id: Id,
    pub is_weak: bool,
    /// Two Chinese characters, which overlap the terms on either side and count as half a word.
    pub is_half: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mood {
    #[default]
    Told,
    Stated,
    Asked,
}

/// Past this a clause is a run-on, whose terms say little about each other.
const MOST_TERMS: usize = 40;
/// How far ahead the end of a list is looked for.
const LIST_CHARS: usize = 200;
/// After a ban, these open what to do in its place.
const REMEDIES: [&str; 5] = ["use ", "just ", "please ", "prefer ", "always "];

pub fn clauses(line: &str) -> Vec<Clause> {
    let mut reader = Reader { line, ..Reader::default() };
    let mut at = 0;
    while let Some(first) = line[at..].chars().next() {
        at += match first {
            _ if is_unspaced(first) => reader.unspaced(at),
            _ if first.is_alphanumeric() => reader.word(at),
            _ => reader.mark(at, first),
        };
    }
    reader.close(line.len());
    reader.done
}

#[derive(Default)]
struct Reader<'a> {
    line: &'a str,
    done: Vec<Clause>,
    open: Clause,
    /// A word other than a courtesy has come.
    has_begun: bool,
    is_banned: bool,
    /// Where its ban ends, unless that may be a mere "no" or "stop".
    ban_end: Option<usize>,
    /// A mark came between the ban and what it forbids: "Never, ever".
    is_suspended: bool,
    has_duty: bool,
    /// The first term acts as a verb, so a later "is" makes no statement: "check that it is green".
    has_object: bool,
    lower: String,
}

impl Reader<'_> {
    /// Each of these reads what starts at `at`, and returns its length.
    fn mark(&mut self, at: usize, mark: char) -> usize {
        let end = at + mark.len_utf8();
        let rest = &self.line[end..];
        let is_placeholder = ["[Image", PASTE].iter().any(|opening| self.line[at..].starts_with(opening));
        if is_placeholder && let Some(len) = head(rest, 40).find(']') {
            return len + 1;
        }
        let ends_word = !mark.is_ascii() || rest.is_empty() || rest.starts_with(' ');
        let goes_on =
            || ["not ", "instead ", "而不是"].iter().any(|word| rest.trim_start().starts_with(word));
        match mark {
            '.' | '!' | '?' | ';' | '。' | '！' | '？' | '；' if ends_word => {
                self.close(at);
                self.open.sentence = end;
            }
            ',' | ':' | '，' | '：' | '—' | '-' if ends_word && !goes_on() => {
                let after_ban = self.ban_end.map(|end| self.line[end..at].trim_matches(['*', '_', ' ']));
                self.is_suspended |= matches!(after_ban, Some("" | "ever"));
                if !(self.is_suspended || after_ban.is_some() && lists_alternatives(rest)) {
                    self.close(at);
                }
            }
            _ => {}
        }
        mark.len_utf8()
    }

    fn word(&mut self, at: usize) -> usize {
        let rest = &self.line[at..];
        let is_inside = |c: char| c.is_alphanumeric() && !is_unspaced(c) || "'’_-./:".contains(c);
        let word = rest[..rest.find(|c| !is_inside(c)).unwrap_or(rest.len())]
            .trim_end_matches(|c: char| !c.is_alphanumeric());
        // A file is known by its name, wherever it lies.
        let name = word.rsplit('/').next().unwrap_or(word);
        let name = name
            .strip_suffix(".md")
            .filter(|name| !matches!(*name, "CLAUDE" | "claude" | "AGENTS"))
            .unwrap_or(name);
        self.lower.clear();
        self.lower.extend(name.chars().filter(|c| !"'’".contains(*c)).flat_map(char::to_lowercase));
        let span = at..at + word.len();
        match lexicon::role(&self.lower) {
            Some(role) => self.small_word(role, span),
            None if self.lower.len() < 2
                || word.contains("://")
                || name.starts_with(|c: char| c.is_ascii_digit()) => {}
            None => {
                let (id, is_weak) = lexicon::term(&self.lower);
                if self.open.terms.is_empty() && self.open.mood == Mood::Told {
                    self.read_verb(is_weak);
                }
                self.open.is_repair |= lexicon::is_about_a_fault(&self.lower);
                self.term(Term { id, is_weak, is_half: false }, at);
            }
        }
        word.len()
    }

    /// What the clause's first term says of its mood.
    fn read_verb(&mut self, is_weak: bool) {
        let verb = self.lower.as_str();
        self.has_object = is_weak;
        self.open.is_standing |= matches!(verb, "use" | "keep" | "reply" | "answer" | "respond");
        if verb.len() > 4 && (verb.ends_with("ed") || verb.ends_with("ing")) {
            self.open.mood = Mood::Stated;
        }
    }

    fn unspaced(&mut self, at: usize) -> usize {
        let rest = &self.line[at..];
        if let Some((role, len)) = small_unspaced(rest) {
            self.small_word(role, at..at + len);
            return len;
        }
        let is_katakana = |c: char| ('\u{30A1}'..='\u{30FF}').contains(&c);
        let is_han = |c: char| is_unspaced(c) && c >= '\u{3400}';
        let mut chars = rest.chars();
        let first = chars.next().expect("a character starts here");
        if is_katakana(first) {
            let len = rest.find(|c| !is_katakana(c)).unwrap_or(rest.len());
            self.term(Term { id: Id::of(&rest[..len]), is_weak: false, is_half: false }, at);
            return len;
        }
        // Hiragana are endings and particles. Han characters are taken two at a time, having no word breaks.
        if is_han(first) {
            let after = &rest[first.len_utf8()..];
            let second = chars.next().filter(|&c| is_han(c) && small_unspaced(after).is_none());
            let ends_run =
                self.line[..at].ends_with(is_han) && self.open.terms.last().is_some_and(|term| term.is_half);
            if second.is_some() || !ends_run {
                let id = Id::of(&rest[..first.len_utf8() + second.map_or(0, char::len_utf8)]);
                // Alone, a character says little in Chinese. Ahead of kana it is the stem of a Japanese verb.
                let is_weak = second.is_none() && !after.starts_with(|c| is_unspaced(c) && !is_han(c));
                self.term(Term { id, is_weak, is_half: second.is_some() }, at);
            }
        }
        first.len_utf8()
    }

    fn small_word(&mut self, role: Role, span: Range<usize>) {
        let is_leading = self.open.terms.is_empty();
        match role {
            Role::Joint => return self.close(span.start),
            Role::Courtesy => return,
            Role::Ban | Role::Contrast => {
                // Only a statement has "not" after a question or a subject: "you did not run it" wants it run.
                self.is_banned = self.open.mood == Mood::Told || self.has_duty || role == Role::Ban;
                self.open.is_standing |= self.is_banned && (is_leading || role == Role::Contrast);
                let forbids = self.is_banned
                    && match &self.line[span.clone()].to_lowercase()[..] {
                        "no" | "stop" => false,
                        "not" => self.has_begun && is_leading,
                        _ => role == Role::Ban,
                    };
                self.ban_end = self.ban_end.or(forbids.then_some(span.end));
            }
            Role::Lapse => (self.is_banned, self.ban_end, self.open.is_standing) = (false, None, true),
            Role::Standing => self.open.is_standing = true,
            Role::Duty => self.has_duty = true,
            Role::Question if is_leading || !self.line[span.clone()].is_ascii() => {
                self.open.mood = Mood::Asked
            }
            Role::Copula if !self.has_begun => self.open.mood = Mood::Asked,
            Role::Copula if self.open.mood == Mood::Told && !self.has_object => self.open.mood = Mood::Stated,
            Role::Subject if !self.has_begun => self.open.mood = Mood::Stated,
            Role::Subject => self.has_object |= self.open.terms.len() == 1,
            _ => {}
        }
        self.begin(span.start);
    }

    fn term(&mut self, mut term: Term, at: usize) {
        self.begin(at);
        if self.is_banned {
            term.id = banned(term.id);
        }
        if self.open.terms.len() < MOST_TERMS && !self.open.terms.contains(&term) {
            self.open.terms.push(term);
        }
    }

    fn begin(&mut self, at: usize) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.open.span.start = self.line[..at].trim_end_matches(['`', '@', '"', '/', '.', '*']).len();
        }
    }

    fn close(&mut self, end: usize) {
        let next = Clause { sentence: self.open.sentence, ..Clause::default() };
        let mut clause = std::mem::replace(&mut self.open, next);
        if !clause.terms.is_empty() {
            clause.span.end = end;
            let text = &self.line[clause.span.clone()];
            if !text.is_ascii() && CLOSING_BANS.iter().any(|ban| text.contains(ban)) && !text.contains("忘れ")
            {
                clause.terms.iter_mut().for_each(|term| term.id = banned(term.id));
                clause.is_standing = true;
            }
            if clause.mood == Mood::Stated && (self.has_duty || clause.is_standing) {
                clause.mood = Mood::Told;
            }
            clause.is_chore = is_chore(text);
            self.done.push(clause);
        }
        (self.has_begun, self.is_banned, self.has_duty, self.has_object) = Default::default();
        (self.ban_end, self.is_suspended) = Default::default();
    }
}

/// Whether the sentence goes on as in "never push, merge, or tag", where one ban covers all.
fn lists_alternatives(rest: &str) -> bool {
    let sentence = head(rest, LIST_CHARS).split(". ").next().unwrap_or_default();
    let is_remedy = REMEDIES.iter().any(|opening| sentence.trim_start().starts_with(opening));
    !is_remedy && [" or ", " nor "].iter().any(|joint| sentence.contains(joint))
}

fn banned(term: Id) -> Id {
    term.and("not")
}

/// The role and the length of the small word that `text` starts with.
fn small_unspaced(text: &str) -> Option<(Role, usize)> {
    static WORDS: std::sync::LazyLock<rustc_hash::FxHashMap<char, Vec<(&str, Role)>>> =
        std::sync::LazyLock::new(|| {
            let mut by_first = rustc_hash::FxHashMap::<char, Vec<_>>::default();
            for (word, role) in
                UNSPACED.iter().flat_map(|&(role, words)| words.split(' ').map(move |word| (word, role)))
            {
                by_first.entry(word.chars().next().unwrap_or_default()).or_default().push((word, role));
            }
            by_first
        });
    let (word, role) = WORDS.get(&text.chars().next()?)?.iter().find(|(word, _)| text.starts_with(word))?;
    Some((*role, word.len()))
}
