//! Calibration, nudges and filters, each from a script to its figure.

use super::calibration::{Calibration, LengthVerdict};
use super::nudges::{NudgeId, Severity, nudges};
use super::{Dates, Filter, Pick, Test, breakdown};
use crate::testing::{Script, all_dates, load, millis, play, words};

const TOO_LONG: &str = "your answer is too long";

/// `count` turns with a reply of `length` words, each answered with `reaction`.
fn exchanges(count: usize, length: usize, reaction: &str) -> String {
    format!("say {}\nyou {reaction}\n", words(length)).repeat(count)
}

fn calibration(script: &str) -> Calibration {
    Calibration::of(&play(&format!("you start\n{script}")).scope(&all_dates()))
}

fn fired(script: &str) -> Vec<(&'static str, Severity)> {
    let workspace = play(&format!("you start\n{script}"));
    let scope = workspace.scope(&all_dates());
    let nudges = nudges(&scope, &Calibration::of(&scope));
    for nudge in &nudges {
        assert!(nudge.text.chars().count() <= 140, "{}", nudge.text);
        assert_eq!(serde_json::to_value(nudge.id).unwrap(), nudge.id.key());
        assert_eq!(Pick::from(Test::Nudge(nudge.id)).turns(&scope).len(), nudge.turns);
    }
    nudges.iter().map(|nudge| (nudge.id.key(), nudge.severity)).collect()
}

#[test]
fn the_target_moves_from_the_prior_towards_accepted_replies() {
    assert_eq!(calibration("").target_reply_words, 120);
    let learnt = calibration(&exchanges(30, 50, "ok"));
    assert_eq!((learnt.target_reply_words, learnt.verdict), (68, LengthVerdict::TooShort));
}

#[test]
fn a_length_complaint_caps_the_target_only_if_it_counts() {
    let target = |accepted, length| {
        calibration(&(exchanges(accepted, 120, "ok") + &exchanges(1, length, TOO_LONG))).target_reply_words
    };
    assert_eq!(target(10, 100), 75);
    assert_eq!(target(10, 59), 120, "the reply was short, so the remark was about something else");
    assert_eq!(target(200, 100), 120, "one complaint in 201 replies is too rare");
}

#[test]
fn each_nudge_about_turns_fires_at_its_threshold() {
    use Severity::{Info, Warn};
    let calm = |count| exchanges(count, 110, "ok");
    let long_run = "read a.ts\n".repeat(15) + "interrupt\nyou next\n";
    let asking = format!("say {} right?\nyou yes\n", words(110));
    let cases = [
        (calm(5), vec![]),
        (exchanges(3, 900, "ok"), vec![("long_replies", Warn)]),
        (calm(6) + &exchanges(3, 900, "ok"), vec![("long_replies", Info)]),
        (calm(7) + &exchanges(3, 900, "ok"), vec![]),
        (exchanges(2, 110, "it still doesn't work"), vec![("verify_visible", Warn)]),
        (exchanges(1, 110, "it still doesn't work"), vec![("corrections", Info)]),
        (calm(9) + &exchanges(1, 400, TOO_LONG), vec![("length_complaints", Warn)]),
        (long_run.repeat(2), vec![("long_chain", Warn)]),
        (long_run, vec![]),
        (calm(9) + &asking.repeat(3), vec![("ask_back", Warn)]),
        (calm(10) + &asking.repeat(3), vec![]),
        (calm(4) + &exchanges(1, 110, "what does that do?"), vec![("too_short", Info)]),
    ];
    for (case, (script, expected)) in cases.iter().enumerate() {
        assert_eq!(&fired(script), expected, "case {case}");
    }
}

#[test]
fn each_nudge_about_workers_needs_three_of_them() {
    let cases = [
        ("worker A :: Look. :: I could not finish. :: 900\nsay Seen.\n", NudgeId::WorkersPartial),
        ("worker A :: Stay under 60k context. :: Seen. :: 61000\nsay Seen.\n", NudgeId::WorkersOverBudget),
        ("worker A :: Fix it. Run the tests. :: Fixed. :: 900\nsay Seen.\n", NudgeId::WorkersReportGaps),
        ("worker A :: Look. :: Seen. :: 900\nread a\nread b\nread c\nsay Seen.\n", NudgeId::WorkersFollowup),
    ];
    for (worker, id) in cases {
        assert_eq!(fired(&worker.repeat(3)), [(id.key(), Severity::Warn)]);
        assert_eq!(fired(&worker.repeat(2)), []);
    }
}

#[test]
fn the_page_widens_its_window_until_it_holds_enough() {
    let window = |start, turns, dates: Dates| {
        let file = Script::new("one", "/shop", millis(start))
            .play(&"you go\nsay Gone.\n".repeat(turns))
            .jsonl()
            .to_owned();
        let workspace = load(&[("one.jsonl", file)]);
        let scope = workspace.scope(&dates.into());
        (scope.window.dates, scope.turns.len())
    };
    assert_eq!(window("2026-03-05T00:00:00Z", 30, Dates::Auto), (Dates::Last(7), 30));
    assert_eq!(window("2026-03-04T23:59:00Z", 30, Dates::Auto), (Dates::Last(30), 30));
    assert_eq!(window("2025-06-01T00:00:00Z", 30, Dates::Auto), (Dates::All, 30));
    assert_eq!(window("2026-03-10T00:00:00Z", 29, Dates::Auto), (Dates::All, 29));
    assert_eq!(window("2025-06-01T00:00:00Z", 30, Dates::Last(7)), (Dates::Last(7), 0));
}

#[test]
fn dates_survive_the_address_bar() {
    for text in ["auto", "all", "30", "2026-02-27..2026-03-02"] {
        assert_eq!(text.parse::<Dates>().unwrap().to_string(), text);
    }
    assert!("0".parse::<Dates>().is_err() && "2026-02-30..2026-03-02".parse::<Dates>().is_err());
}

#[test]
fn every_bar_opens_exactly_the_turns_that_it_counts() {
    let script = format!(
        "you go\n{}run make\nmodel other\nwait 86400\n{}",
        exchanges(3, 30, "ok"),
        exchanges(2, 300, "no, that's wrong")
    );
    let workspace = play(&script);
    let scope = workspace.scope(&all_dates());
    for chart in
        [breakdown::by_reply_length, breakdown::by_tool_calls, breakdown::by_project, breakdown::by_model]
    {
        assert_eq!(chart(&scope).iter().map(|group| group.pushback.of).sum::<usize>(), 5);
        for group in chart(&scope) {
            assert_eq!(group.pick.turns(&scope).len(), group.pushback.of);
            assert_eq!(group.pick.and(Test::PushedBack).turns(&scope).len(), group.pushback.hits);
        }
    }
    for bin in breakdown::reply_lengths(&scope, 100) {
        assert_eq!(Pick::from(Test::ReplyWords(bin.low, bin.high)).turns(&scope).len(), bin.count);
    }
    let days: Vec<_> =
        breakdown::over_time(&scope).iter().map(|day| day.marks.iter().sum::<usize>()).collect();
    assert_eq!(days, [4, 2]);
    assert_eq!(workspace.scope(&Filter { model: Some("other".into()), ..all_dates() }).turns.len(), 2);
}
