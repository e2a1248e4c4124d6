//! Tells the person's own words from what they pasted: wrapped pastes, fenced code and log lines.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::text;

const PASTE_OPENS: &str = "<pasted_content";
const PASTE_CLOSES: &str = "</pasted_content";

/// A line of a message, or part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece<'a> {
    Prose(&'a str),
    Pasted(&'a str),
}

/// The pieces of a message in order, trimmed and never empty.
pub(crate) fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = text;
    let mut fenced = false;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            if rest.is_empty() {
                return None;
            }
            if rest.starts_with(PASTE_OPENS) {
                let body = after_tag(rest);
                let (paste, tail) = body.split_at(body.find(PASTE_CLOSES).unwrap_or(body.len()));
                rest = after_tag(tail);
                if paste.trim().is_empty() {
                    continue;
                }
                return Some(Piece::Pasted(paste.trim()));
            }
            if rest.starts_with("```") {
                fenced = !fenced;
                rest = rest.trim_start_matches('`');
                if fenced {
                    rest = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
                }
                continue;
            }
            let (line, tail) = rest.split_at(end_of_piece(rest));
            rest = tail;
            let line = line.trim_end();
            return Some(if fenced || is_machine_output(line) {
                Piece::Pasted(line)
            } else {
                Piece::Prose(line)
            });
        }
    })
}

fn after_tag(text: &str) -> &str {
    text.split_once('>').map_or("", |(_, after)| after)
}

fn end_of_piece(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends = |&at: &usize| {
        bytes[at] == b'\n' || text[at..].starts_with("```") || text[at..].starts_with(PASTE_OPENS)
    };
    memchr::memchr3_iter(b'\n', b'`', b'<', bytes).find(ends).unwrap_or(text.len())
}

/// Whether a line looks printed by a program: it opens like a log line, or is mostly code and numbers.
fn is_machine_output(line: &str) -> bool {
    const OPENERS: [&str; 20] = [
        "Traceback (",
        "File \"",
        "Error:",
        "error:",
        "error[",
        "ERROR",
        "WARN",
        "Warning:",
        "warning:",
        "INFO",
        "DEBUG",
        "FAIL",
        "fatal:",
        "Uncaught ",
        "npm ERR",
        "npm error",
        "$ ",
        "> ",
        "⎿",
        "│",
    ];
    if OPENERS.iter().any(|opener| line.starts_with(opener)) {
        return true;
    }
    if line.split(' ').next().is_some_and(|word| word.ends_with("Error:") || word.ends_with("Exception:")) {
        return true;
    }
    // Most lines have no word of code at all, which a quicker pass shows.
    if !is_code(line.as_bytes()) {
        return false;
    }
    let (mut words, mut code) = (0, 0);
    for word in line.as_bytes().split(|&byte| byte == b' ').filter(|word| !word.is_empty()).take(40) {
        if !word.is_ascii() && word.iter().filter(|&&byte| (0xE3..=0xED).contains(&byte)).count() >= 4 {
            // Chinese and Japanese have no spaces, so one such run is a whole phrase.
            words += 4;
        } else if is_code(word) {
            code += 1;
        } else {
            words += 1;
        }
    }
    (code > words && (words + code > 2 || words == 0) && line.len() > 12)
        || matches!(line, "{" | "}" | "}," | "};")
}

/// It has no early exit, so that the compiler can test many bytes at once.
fn is_code(word: &[u8]) -> bool {
    let is_sign = |byte| matches!(byte, b'/'..=b'9' | b'<'..=b'>' | b'['..=b']' | b'_' | b'{'..=b'}');
    let inner = &word[..word.len().saturating_sub(1)];
    let pairs = inner.iter().zip(inner.iter().skip(1));
    word.iter().fold(false, |found, &byte| found | is_sign(byte))
        || pairs.fold(false, |found, (&mark, next)| {
            found | (mark == b'.' || mark == b':') & next.is_ascii_alphabetic()
        })
}

/// Whether the agent's answer closes by asking or offering something, so that a "no" may simply answer it.
pub(super) fn closes_with_question(prev: &str) -> bool {
    const SIGNS: [&str; 7] =
        ["?", "？", "et me know if", "f you want", "f you'd like", "i quieres", "i querés"];
    static FINDERS: LazyLock<[Finder; 7]> = LazyLock::new(|| SIGNS.map(Finder::new));
    let prev = prev.trim_end();
    let last_line = memchr::memrchr(b'\n', prev.as_bytes()).map_or(prev, |at| &prev[at + 1..]);
    let close = text::tail(last_line, 160);
    FINDERS.iter().any(|sign| sign.find(close.as_bytes()).is_some())
}
