//! Verdicts on invented weeks of work. Days are counted from the change, which is today.

use super::*;
use crate::history::tests::{Browser, change_classifier};
use crate::stats::Rate;
use crate::testing::{Script, all_dates, millis, words};
use crate::view::Query;
use crate::view::changes::{Adopt, CompareGroups, GetChange, ListChanges, SaveChange};

const DAY_MS: i64 = 86_400_000;

fn session(day: i32, project: &str, script: &str) -> String {
    // The same words at the same moment would be taken for a fork.
    let start =
        millis("2026-03-11T08:00:00Z") + i64::from(day) * DAY_MS + i64::from(project == "blog") * 60_000;
    Script::new(&format!("{project}{day}"), &format!("/home/ana/{project}"), start)
        .play(script)
        .jsonl()
        .to_owned()
}

/// A session a day with ten answered turns, of which `corrected` are corrected.
fn days(days: std::ops::Range<i32>, project: &str, corrected: usize) -> Vec<String> {
    let reactions = "you no, that's wrong\nsay Fixed.\n".repeat(corrected)
        + &"you add a page\nsay Added.\n".repeat(10 - corrected);
    days.map(|day| session(day, project, &format!("you start\nsay Started.\n{reactions}"))).collect()
}

fn visit(browser: &mut Browser, files: &[Vec<String>]) -> Workspace {
    browser.visit(&files.iter().flatten().map(String::as_str).collect::<Vec<_>>())
}

fn result(files: &[Vec<String>]) -> BeforeAfter {
    let workspace = visit(&mut Browser::default(), files);
    BeforeAfter::of(&Change::blank(&workspace), &workspace)
}

#[test]
fn each_verdict_is_reached() {
    let outcome = |after| result(&[days(-27..0, "shop", 4), after]).comparison.outcome;
    assert_eq!(outcome(days(1..21, "shop", 1)), Outcome::Better);
    assert_eq!(outcome(days(1..21, "shop", 7)), Outcome::Worse);
    assert_eq!(outcome(days(1..21, "shop", 4)), Outcome::NoClearChange);
    // 80 of 200 needs 0.2378 / (0.0050963 - 0.001189) = 61 turns, and 20 are in.
    assert_eq!(outcome(days(1..3, "shop", 0)), Outcome::TooEarly(50));
    assert_eq!(
        result(&[days(-9..0, "shop", 4), days(1..21, "shop", 0)]).comparison.outcome,
        Outcome::NoBaseline
    );
}

#[test]
fn it_is_not_too_early_once_the_period_is_over() {
    let mut workspace = visit(&mut Browser::default(), &[days(-27..0, "shop", 4), days(1..3, "shop", 0)]);
    let change = Change::blank(&workspace);
    workspace.now += jiff::SignedDuration::from_hours(24 * 100);
    assert_eq!(BeforeAfter::of(&change, &workspace).comparison.outcome, Outcome::NoSequel);
}

#[test]
fn the_bad_week_that_prompted_the_change_is_no_part_of_the_baseline() {
    let result = result(&[days(-21..-7, "shop", 2), days(-7..1, "shop", 9), days(1..31, "shop", 2)]);
    assert_eq!(result.comparison.first.rate, Rate { hits: 28, of: 140 });
    assert_eq!(result.left_out, Rate { hits: 72, of: 80 });
    assert_eq!(result.comparison.outcome, Outcome::NoClearChange);
    assert_eq!(result.over_time.iter().map(|point| point.rate).sum::<Rate>(), Rate { hits: 160, of: 520 });
}

#[test]
fn a_fall_that_placebo_dates_match_is_not_credited_to_the_change() {
    let falling = [
        days(-63..-35, "shop", 9),
        days(-35..-21, "shop", 5),
        days(-21..0, "shop", 3),
        days(1..21, "shop", 4),
    ];
    let BeforeAfter { comparison, placebos, .. } = result(&falling);
    assert!(comparison.difference.unwrap().high < 0.0 && !placebos.is_empty());
    assert_eq!(comparison.outcome, Outcome::NoClearChange);
    assert!(comparison.cautions[0].contains("placebo"));
}

#[test]
fn a_shift_in_the_mix_of_projects_is_pointed_out() {
    let cautions =
        result(&[days(-27..0, "shop", 4), days(1..6, "shop", 4), days(1..16, "blog", 0)]).comparison.cautions;
    assert_eq!(
        cautions,
        ["The mix of projects differs: shop is 100% of the first side and 25% of the second."]
    );
}

#[test]
fn turns_of_two_classifiers_are_never_compared() {
    let mut browser = Browser::default();
    visit(&mut browser, &[days(-27..0, "shop", 4)]);
    let mut workspace = visit(&mut browser, &[days(1..21, "shop", 1)]);
    let compare = |measure, workspace: &Workspace| {
        BeforeAfter::of(&Change { measure, ..Change::blank(workspace) }, workspace).comparison
    };
    assert_eq!(compare(Measure::Pushback, &workspace).outcome, Outcome::Better);
    change_classifier(&mut workspace);
    let mixed = compare(Measure::Pushback, &workspace);
    assert_eq!(mixed.outcome, Outcome::NoBaseline);
    assert!(mixed.cautions[0].starts_with("Left out: 200 turns that another classifier judged"));
    assert_eq!(compare(Measure::Stopped, &workspace).first.rate.of, 200);
}

#[test]
fn the_length_target_stays_as_it_was_when_the_rule_was_added() {
    let replies = |day, length| session(day, "shop", &format!("you go\nsay {}\n", words(length)).repeat(11));
    let mut browser = Browser::default();
    let mut workspace = visit(&mut browser, &[vec![replies(-1, 200)]]);
    let adopt = Adopt { rule: Adopted::Nudge(NudgeId::LongReplies), filter: all_dates() };
    browser.apply(adopt.answer(&mut workspace).1);
    let mut later = visit(&mut browser, &[(1..9).map(|day| replies(day, 20)).collect()]);
    let (change, _) = GetChange(None).answer(&mut later).unwrap();
    // The target is halfway between the prior's 120 and the accepted 200, and a quarter over it is tolerated.
    assert_eq!(change.measure, Measure::LongReplies { over_words: 200 });
    browser
        .apply(SaveChange(Change { name: "Shorter".into(), ..change.clone() }).answer(&mut later).unwrap().1);
    assert_eq!(visit(&mut browser, &[]).shown_changes()[0].measure, change.measure);
}

#[test]
fn the_window_on_show_is_left_out_if_a_baseline_remains() {
    let left_out = |history| {
        let workspace = visit(&mut Browser::default(), &[days(history..0, "shop", 4)]);
        Change::adopting(&Adopted::Nudge(NudgeId::Corrections), &Dates::Last(30).into(), &workspace)
            .days_left_out
    };
    assert_eq!((left_out(-40), left_out(-30)), (29, 7));
}

#[test]
fn an_instruction_is_measured_by_how_often_it_is_said_again_even_after_its_words_are_gone() {
    let work = |days: std::ops::Range<i32>, times: usize| {
        let script = "you always use pnpm for installs\nsay Yes.\n".repeat(times)
            + &"you go on\nsay Done.\n".repeat(10 - times);
        days.map(|day| session(day, "shop", &script)).collect::<Vec<_>>()
    };
    let mut browser = Browser::default();
    let mut workspace = visit(&mut browser, &[work(-27..0, 4)]);
    let rules = crate::analyse::rules::block::Advice::of(&workspace, &all_dates(), "").rules;
    let rule = Adopted::Instruction(rules[0].advice.signature.clone());
    for _click in 0..2 {
        browser.apply(Adopt { rule: rule.clone(), filter: all_dates() }.answer(&mut workspace).1);
    }
    assert_eq!(workspace.shown_changes().len(), 1);
    browser.save(&mut workspace);
    let (_, result) = GetChange(None).answer(&mut visit(&mut browser, &[work(1..11, 1)])).unwrap();
    let Comparison { first, second, outcome, .. } = result.comparison;
    assert_eq!((first.rate, second.rate), (Rate { hits: 80, of: 200 }, Rate { hits: 10, of: 100 }));
    assert_eq!(outcome, Outcome::Better);
    assert!(!format!("{browser:?}").contains("pnpm"));
}

#[test]
fn two_projects_are_compared_in_the_same_way() {
    let mut workspace = visit(&mut Browser::default(), &[days(-21..0, "shop", 4), days(-20..0, "blog", 1)]);
    let query = CompareGroups {
        filter: all_dates(),
        facet: Facet::Project,
        names: Default::default(),
        measure: Measure::Pushback,
    };
    let (names, comparison) = query.answer(&mut workspace).compared.unwrap();
    assert_eq!((names, comparison.outcome), (["shop".into(), "blog".into()], Outcome::Better));
    assert!(comparison.cautions.is_empty());
}

#[test]
fn edits_to_instructions_and_new_models_are_suggested() {
    let edits = vec![
        session(-3, "blog", "you add a rule\nedit CLAUDE.md\nedit CLAUDE.md\nedit AGENTS.md => rejected"),
        session(-2, "blog", "you add a rule\nedit ../.codex/AGENTS.md\nedit NOT-CLAUDE.md"),
        session(-1, "blog", &format!("model opus\n{}", "you go\nsay Done.\n".repeat(30))),
    ];
    let list = ListChanges.answer(&mut visit(&mut Browser::default(), &[days(-9..-5, "shop", 0), edits]));
    let found: Vec<_> =
        list.suggestions.iter().map(|s| (s.change.name.as_str(), s.change.project.as_deref())).collect();
    assert_eq!(
        found,
        [("Started using opus", None), ("Edited AGENTS.md", None), ("Edited CLAUDE.md", Some("blog"))]
    );
}

#[test]
fn a_format_with_no_tool_calls_has_no_long_runs_to_stop() {
    let aider = include_str!("../../../tests/fixtures/agents/aider.chat.history.md");
    let workspace = crate::testing::load(&[(".aider.chat.history.md", aider)]);
    let cases = |measure: Measure| measure.cases(&workspace.scope(&all_dates()).turns, &workspace).len();
    assert!(cases(Measure::Stopped) > 0);
    assert_eq!(cases(Measure::StoppedInLongRun { tool_calls: 10 }), 0);
}
