//! Masks secrets in text that is about to leave the page. It knows common shapes, and cannot know all.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text;

/// Secrets that their own shape gives away.
const SHAPES: &[&str] = &[
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|$)",
    r"hooks\.slack\.com/services/[A-Za-z0-9/]+",
];

/// Those that must start a word. In quoted JSON, a line's first word follows `\n`.
const WORD_START: &str = r"((?-u:\b)|\\[nrt])";
const WORDS: &[&str] = &[
    r"(?:sk|pk|rk)[-_][A-Za-z0-9_-]{16,}",
    r"(?:gh[opsur]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|pypi-|whsec_|AIza|ya29\.)[A-Za-z0-9_-]{10,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
];

/// Secrets that what precedes them gives away. The group is kept.
const LEAD_INS: &[&str] = &[
    r#"((?i-u:password|passwd|passphrase|pwd|secret|token|(?:api|access|secret|private)[_ -]?key(?:_base)?)["'*\\]* *[=:：][* \t\r\n]*(?:\\*["'`])?)[!#-&(-+\--_a-~][!#-&(-+\--~]{5,}"#,
    r"((?i-u:password|passphrase) is )[!-~]*[0-9][!-~]*",
    r"((?i-u:bearer|authorization: basic) )[A-Za-z0-9._~+/=-]{12,}",
    r"(://[A-Za-z0-9._%-]*:)[!-.0-?A-~]+@",
];

/// How far past an excerpt's end a secret is followed.
const SECRET_CHARS: usize = 500;

static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let words = format!("{WORD_START}(?:{})", WORDS.join("|"));
    Regex::new(&[SHAPES, &[&words], LEAD_INS].concat().join("|")).expect("the patterns are valid")
});

pub fn secrets(text: &str) -> Cow<'_, str> {
    part(text, 0..text.len())
}

/// A part of `text`. What gives a secret away may lie outside it.
pub fn part(text: &str, Range { mut start, end }: Range<usize>) -> Cow<'_, str> {
    let mut masked = String::new();
    for secret in SECRET.captures_iter(text).map(|found| place(&found)) {
        if secret.start < end && secret.end > start {
            masked.extend([&text[start..secret.start.max(start)], "[masked]"]);
            start = secret.end.min(end);
        }
    }
    if masked.is_empty() { text[start..end].into() } else { (masked + &text[start..end]).into() }
}

/// Without what leads up to it, or the `@` after a password in an address.
fn place(found: &Captures) -> Range<usize> {
    let (whole, lead_in) = (found.get_match(), found.iter().skip(1).flatten().next());
    let is_in_address = lead_in.is_some_and(|lead_in| lead_in.as_str().starts_with("://"));
    lead_in.map_or(whole.start(), |lead_in| lead_in.end())..whole.end() - usize::from(is_in_address)
}

/// A short excerpt, masked before it is cut so that no part of a secret survives.
pub fn excerpt(text: &str, chars: usize) -> String {
    // A secret that shows in it would lie whole in these words, and most texts have none.
    let words = text::opening_words(text, chars, SECRET_CHARS);
    if !SECRET.is_match(&words) {
        return text::shortened(words, chars);
    }
    text::excerpt(&secrets(&text::opening_words(text, chars + SECRET_CHARS, 1)), chars)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_and_prose_is_kept() {
        let key = format!("sk-{}", "a1".repeat(12));
        assert_eq!(secrets(&format!("use {key} here")), "use [masked] here");
        assert_eq!(secrets("DB_PASSWORD=\"tulip-garden-9\""), "DB_PASSWORD=\"[masked]\"");
        assert_eq!(secrets("postgres://ana:tulip9@db/shop"), "postgres://ana:[masked]@db/shop");
        let prose = "the task-list token is parsed at http://localhost:3000/a@b";
        assert_eq!(secrets(prose), prose);
    }

    #[test]
    fn a_secret_is_masked_however_it_is_laid_out() {
        for lead_in in ["password:\n", "API_KEY:\t", "**Password:** ", "password：", "SECRET_KEY_BASE="] {
            let text = format!("{lead_in}tulipgarden9 please");
            assert!(excerpt(&text, 80).ends_with("[masked] please"), "{text}");
            assert!(secrets(&text).ends_with("[masked] please"), "{text}");
        }
        assert_eq!(secrets("-----BEGIN PGP PRIVATE KEY BLOCK-----\nabc"), "[masked]");
    }

    #[test]
    fn a_secret_is_masked_inside_quoted_json() {
        let key = format!("Key:\nghp_{}", "x".repeat(36));
        for text in ["password = \"tulipgarden9\"", r#"{"token": "tulipgarden9"}"#, &key] {
            let quoted = serde_json::json!(text).to_string();
            assert!(!["tulip", "xxx"].iter().any(|it| secrets(&quoted).contains(it)), "{quoted}");
        }
    }

    #[test]
    fn a_part_is_masked_by_what_precedes_it() {
        assert_eq!(part("password: tulipgarden9 always, thanks", 10..29), "[masked] always");
    }

    #[test]
    fn a_cut_never_leaves_half_a_secret() {
        assert_eq!(excerpt(&format!("key ghp_{} and more words", "x".repeat(36)), 14), "key [masked]…");
    }
}
