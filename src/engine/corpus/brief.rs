//! What a worker's brief demands, and what its report admits or shows. In English and Spanish.
//!
//! Most briefs mention commits and tests only as things to read about, so a demand must be an order:
//! a verb at the start of a clause. Likewise "unfinished" must be said of the worker's own work.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Gap;
use crate::text;

/// Where an order can start: a line or a sentence, after any list mark, or a clause that continues one.
const ORDER: &str =
    r"(?:^[ \t>*#\d.)\[\]-]*|[.;:!,] +|\b(?:then|and|must|always|please|finally|to then|luego|y) )\**";

static ASKS_COMMIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        &format!(
            r"{ORDER}commit\**(?: (?:your|what|the (?:change|fix|work|result|file)|all|it\b|them|everything|each|changes|when|with|after|using|and push|as\b|on\b|to\b)| *[.:]\** *$|\.)"
        ),
        &format!(
            r"{ORDER}(?:(?:make|create) (?:a|one)(?: single| new| git)? commit|commite[aá]|(?:haz|hac[eé]) (?:un )?commit)"
        ),
        r"\b(?:report|return|reply with|include)\b[^.\n]{0,40}\bcommit (?:hash|sha|id)\b",
    ])
});

static ASKS_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        &format!(
            r"{ORDER}(?:re-?)?run\**:? (?:(?:the|all|any|your|full|whole|existing|relevant|unit|new|e2e) )*(?:tests|test suite|suite|specs)\b"
        ),
        &format!(
            r"{ORDER}(?:re-?)?run\**:? `?(?:pytest|vitest|jest|rspec|(?:cargo|go|npm|pnpm|yarn|bun|make|mise|swift|dotnet|mvn)(?: run)? test)"
        ),
        &format!(
            r"{ORDER}(?:make sure|ensure|verify)(?: that)?(?: all| the| existing)* tests (?:still )?pass"
        ),
        &format!(r"{ORDER}(?:corr[eé]|ejecut[aá]|pasa) (?:todos )?(?:los tests|las pruebas)"),
    ])
});

static READ_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"\b(?:do not|don't|never) (?:edit|modify|change|write) (?:any )?(?:files|code|anything)\b *[.\n]",
        r"\b(?:research|read)[ -]only\b *(?:task|review|[.:\n])",
        r"\A[^.\n]{0,40}\b(?:design|explore|review|analy[sz]e|investigate|research|implementation plan)\b",
        r"\b(?:design|create|write|produce) (?:a|an|the) (?:detailed )?(?:implementation )?plan\b",
    ])
});

static FORBIDS_COMMIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r"\b(?:do not|don't|never|no|without|sin)\** (?:git )?commit"]));

static TEST_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"\b(?:tests?|specs?|suites?|pytest|vitest|jest|pruebas)\b[^\n]{0,60}\b(?:pass(?:ed|es|ing)?|fail(?:ed|s|ing|ures?)?|ok|green|succe\w+|pasan|pasaron|fallan|verde)\b",
        r"\b(?:pass(?:ed|es|ing)?|fail(?:ed|ing)?|pasan|pasaron|fallan)\b[^.\n]{0,30}\b(?:tests?|suites?|pruebas)\b",
        r"\b\d+ (?:passed|passing|pass|failed|failing|failures)\b",
    ])
});

static HEX: LazyLock<Regex> = LazyLock::new(|| pattern(&[r"\b[0-9a-f]{7,40}\b"]));

static UNFINISHED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"\A[\s#*_\[(]*(?:partial|incomplete|unfinished|parcial|incompleto)(?:ly)?(?: (?:report|result|done|complete|completed|work))?\**(?: *[:.,\])\n-]| —|\z)",
        r"\A[^\n]{0,60}\b(?:status|estado|result)\W{1,6}(?:partial|incomplete|blocked|parcial)\b",
        r"\b(?:I|we) (?:could ?not|couldn't|did ?not|didn't|(?:was|were|am) (?:unable|not able) to|wasn't able to|have not|haven't|cannot|can't) (?:fully )?(?:finish|complete|get to)",
        r"\b(?:I|we)(?:'ve| have)? (?:ran|run|am running) out of (?:context|time|tokens|budget|turns)",
        r"(?:\b(?:I|we)(?:'ve| have| am|'m)? |(?:^|[.;:(,] ?)\**)(?:hit|reached|ran into|ran out of|approaching|stopp(?:ed|ing) (?:at|due to|because of)) (?:the |my |a )?(?:context|token)(?: (?:limit|budget|window)|\b *[.,;])",
        r"\b(?:my work|the work|this report|the task|this task) is (?:only |still )?(?:partial|incomplete|unfinished|not finished)",
        r"\b(?:no (?:pude|llegué a|alcancé a) (?:terminar|completar)|me quedé sin contexto|(?:alcancé|llegué a)l? (?:el )?límite de contexto)",
    ])
});

static BUDGET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"(?:\b(?:under|below|within|max|maximum|at most|less than|menos de|hasta|bajo)|<=?|≤) *~? *(\d{1,4}) ?k\b *(?:tokens? )?(?:of |de )?(?:context|ctx|tokens)",
        r"\b(?:context|contexto|ctx|tokens?)\b[^.\n\d]{0,20}(?:\b(?:under|below|within|budget|limit|max|menos de)|<=?|≤)[^.\n\d]{0,8}(\d{1,4}) ?k\b",
        r"(?:≤|<=) *~?(\d{1,4})k\b",
    ])
});

/// Matches any of the alternatives. Classes and case are ASCII only, which compiles many times faster.
fn pattern(alternatives: &[&str]) -> Regex {
    let source = alternatives.join("|").replace("[aá]", "(?:a|á)").replace("[eé]", "(?:e|é)");
    let mut builder = RegexBuilder::new(&source);
    builder.unicode(false).case_insensitive(true).multi_line(true).build().expect("the patterns are valid")
}

pub fn admits_unfinished(report: &str) -> bool {
    // A worker speaks of its own work at the start or the end. In between are its findings.
    [text::head(report, 500), text::tail(report, 700)].iter().any(|part| UNFINISHED.is_match(part.as_bytes()))
}

/// The context limit that `brief` sets, in tokens.
pub fn budget(brief: &str) -> Option<u64> {
    // Looking for the unit first spares nearly everyone the pattern.
    let mentions_thousands = brief.as_bytes().windows(3).any(|w| {
        matches!(w, [b'0'..=b'9', b'k' | b'K', _] | [_, b'0'..=b'9', b'k' | b'K'] | [b'0'..=b'9', b' ', b'k'])
    });
    let found = mentions_thousands.then(|| BUDGET.captures(brief.as_bytes()))??;
    let thousands = found.iter().skip(1).flatten().next()?;
    str::from_utf8(thousands.as_bytes()).ok()?.parse::<u64>().ok().map(|thousands| thousands * 1000)
}

/// What `brief` orders and `report` does not show. `None` if it orders neither a commit nor tests.
pub fn gaps(brief: &str, report: &str, worker_id: Option<&str>) -> Option<Vec<Gap>> {
    let prose: Vec<_> =
        text::lines_by_fence(brief).filter(|(_, fenced)| !fenced).map(|(line, _)| line).collect();
    let orders = prose.join("\n").into_bytes();
    let commit = ASKS_COMMIT.is_match(&orders) && !FORBIDS_COMMIT.is_match(&orders);
    let tests = ASKS_TESTS.is_match(&orders);
    if !commit && !tests || READ_ONLY.is_match(&orders) {
        return None;
    }
    let lacks_commit = (commit && !names_commit(report, worker_id)).then_some(Gap::Commit);
    let lacks_tests = (tests && !TEST_RESULT.is_match(report.as_bytes())).then_some(Gap::Tests);
    Some(lacks_commit.into_iter().chain(lacks_tests).collect())
}

fn names_commit(report: &str, worker_id: Option<&str>) -> bool {
    HEX.find_iter(report.as_bytes()).map(|found| found.as_bytes()).any(|hex| {
        hex.iter().any(u8::is_ascii_digit)
            && hex.iter().any(u8::is_ascii_alphabetic)
            && worker_id.is_none_or(|id| id.as_bytes() != hex)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOTH: &str = "Fix the rounding in the cart. Run the tests, then commit your change.";

    #[test]
    fn a_gap_needs_an_order() {
        assert_eq!(
            gaps("Find where the commit hook is set, and which tests cover it.", "In hooks.rs.", None),
            None
        );
        assert_eq!(gaps("Fix the cart. Do not commit your change.", "Fixed.", None), None);
        assert_eq!(gaps(BOTH, "Fixed.", None), Some(vec![Gap::Commit, Gap::Tests]));
    }

    #[test]
    fn a_test_result_is_known_in_its_usual_wordings() {
        for result in ["57 tests OK", "suite passes (75 tests)", "pasan los tests", "12 passed, 0 failed"] {
            assert_eq!(gaps(BOTH, &format!("Done in 4be91c7. {result}"), None), Some(vec![]), "{result}");
        }
    }

    #[test]
    fn the_workers_own_id_is_no_commit() {
        assert_eq!(gaps(BOTH, "agentId: a4be91c. 3 tests pass", Some("a4be91c")), Some(vec![Gap::Commit]));
    }

    #[test]
    fn only_its_own_work_makes_a_report_partial() {
        assert!(admits_unfinished("PARTIAL: two of five files are done."));
        assert!(admits_unfinished("Two files are done. I ran out of context before the rest."));
        assert!(admits_unfinished("Hit the context limit; the parser is left."));
        assert!(!admits_unfinished("The index is partial, and refunds are incomplete in the old code."));
    }

    #[test]
    fn a_budget_is_a_limit_on_context() {
        assert_eq!(budget("Stay under ~60k context."), Some(60_000));
        assert_eq!(budget("Small task, ≤60k"), Some(60_000));
        assert_eq!(budget("Keep your context below 80k"), Some(80_000));
        assert_eq!(budget("Load the 60k rows."), None);
    }
}
