//! Masks secrets in text that is about to leave the page. It knows common shapes, and cannot know all.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// Secrets that their own shape gives away.
const SHAPES: &[&str] = &[
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)",
    r"(?-u:\b)(?:sk|pk|rk)[-_][A-Za-z0-9_-]{16,}",
    r"(?-u:\b)(?:gh[opsur]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|pypi-|whsec_|AIza|ya29\.)[A-Za-z0-9_-]{10,}",
    r"(?-u:\b)(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"(?-u:\b)eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
    r"hooks\.slack\.com/services/[A-Za-z0-9/]+",
];

/// Secrets that what precedes them gives away. The group is kept.
const LEAD_INS: &[&str] = &[
    r#"((?i-u:password|passwd|passphrase|pwd|secret|token|(?:api|access|secret|private)[_ -]?key)["']? *[=:] *["']?)[!#-&(-+\--~]{6,}"#,
    r"((?i-u:password|passphrase) is )[!-~]*[0-9][!-~]*",
    r"((?i-u:bearer|authorization: basic) )[A-Za-z0-9._~+/=-]{12,}",
    r"(://[A-Za-z0-9._%-]*:)[!-.0-?A-~]+@",
];

/// How far past an excerpt's end a secret is followed.
const SECRET_CHARS: usize = 500;

static SECRET: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&[SHAPES, LEAD_INS].concat().join("|")).expect("the patterns are valid"));

pub fn secrets(text: &str) -> Cow<'_, str> {
    SECRET.replace_all(text, |found: &regex::Captures| {
        let lead_in = found.iter().skip(1).flatten().next().map_or("", |group| group.as_str());
        format!("{lead_in}[masked]{}", if lead_in.starts_with("://") { "@" } else { "" })
    })
}

/// A short excerpt, masked before it is cut so that no part of a secret survives.
pub fn excerpt(text: &str, chars: usize) -> String {
    // A secret that shows in it would lie whole in these words, and most texts have none.
    let words = text::opening_words(text, chars, SECRET_CHARS);
    if !SECRET.is_match(&words) {
        return text::shortened(words, chars);
    }
    text::excerpt(&secrets(text::head(text, chars + SECRET_CHARS)), chars)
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
    fn a_cut_never_leaves_half_a_secret() {
        assert_eq!(excerpt(&format!("key ghp_{} and more words", "x".repeat(36)), 14), "key [masked]…");
    }
}
