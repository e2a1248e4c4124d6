//! Kinds, flags, the proof, the portrait and their files, from transcripts to answers.

use serde_json::Value;

use super::portrait::Portrait;
use super::proof::Proof;
use super::{Habit, Habits, Kind};
use crate::analyse::{Dates, Filter};
use crate::event::NoiseReason;
use crate::export::Export;
use crate::stats::Rate;
use crate::testing::{START, Script, all_dates, load, millis, play, transcript, words};
use crate::view::words::{Briefs, GetText, ListTexts, Texts};
use crate::view::{Query, Slice};
use crate::workspace::Workspace;

const REMINDER: &str = "you <system-reminder>The list is empty.</system-reminder>";

fn log() -> String {
    (0..12).map(|n| format!("\\n09:00:{n:02} the basket could not be saved for this customer")).collect()
}

fn kinds(workspace: &Workspace) -> Vec<Kind> {
    workspace.words().hearts.iter().map(|heart| heart.kind).collect()
}

fn templates(sessions: impl IntoIterator<Item = (String, String)>) -> usize {
    let file = |(n, (folder, script)): (usize, (String, String))| {
        let mut session = Script::new(&format!("s{n}"), &folder, millis(START) + 60_000 * n as i64);
        ("s.jsonl", session.play(&script).jsonl().to_owned())
    };
    let files: Vec<_> = sessions.into_iter().enumerate().map(file).collect();
    load(&files).words().hearts.iter().filter(|heart| heart.template).count()
}

fn list(workspace: &mut Workspace, texts: Texts, search: &str) -> Vec<String> {
    let query = ListTexts {
        filter: all_dates(),
        texts,
        search: search.into(),
        slice: Slice { offset: 0, limit: 99 },
    };
    query.answer(workspace).rows.into_iter().map(|row| row.excerpt).collect()
}

fn rows(workspace: &Workspace, export: Export) -> Vec<Value> {
    export.write(workspace, &all_dates()).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_typed_brief_survives_whatever_its_style() {
    let workspace =
        play(&format!("you You are an agent that sorts parcels. {}\nsay Ready.\n{REMINDER}", words(900)));
    assert_eq!(kinds(&workspace), [Kind::Prompt]);
    assert_eq!(rows(&workspace, Export::Heads)[0]["reason"], "injected");
}

#[test]
fn pasted_blocks_are_relays_and_commands_are_slash() {
    let document: String = (0..6).map(|n| format!("\\n## Part {n}\\n{}", words(50))).collect();
    let script = format!(
        "you why is this:{}\nyou compare with this{document}\nyou run this:\\n```\\nmake all\\n```\n\
         command /review the basket\nyou /usage\nyou /etc/hosts is wrong",
        log()
    );
    let workspace = play(&script);
    assert_eq!(
        kinds(&workspace),
        [Kind::Relay, Kind::Relay, Kind::Prompt, Kind::Slash, Kind::Slash, Kind::Prompt]
    );
    assert_eq!(workspace.words().hearts[0].words, 3);
    assert_eq!(rows(&workspace, Export::Hearts)[3]["text"], "/review the basket");
}

#[test]
fn prose_that_was_copied_from_a_terminal_is_a_relay() {
    let review = |width: usize| format!("you fix{}", format!("\\n{:width$}", words(14)).repeat(20));
    let workspace = play(&format!("{}\nsay Done.\n{}", review(100), review(0)));
    assert_eq!(kinds(&workspace), [Kind::Relay, Kind::Prompt]);
    assert_eq!(workspace.words().hearts[0].words, 1);
}

#[test]
fn ruled_records_and_a_bots_finding_are_relays() {
    let records = format!("\\nStep: {}\\n────────", words(90)).repeat(3);
    let finding = "The total is rounded twice\\n\\nLow Severity\\n\\nBoth helpers round it.";
    let workspace = play(&format!("you read on:{records}\nsay Done.\nyou {finding}\nsay Done.\nyou /"));
    assert_eq!(kinds(&workspace), [Kind::Relay, Kind::Relay, Kind::Slash]);
}

#[test]
fn a_hosts_poll_is_no_heart_and_a_typed_one_is() {
    let session = |wrapper| play(&format!("you {wrapper}add a cart\nsay Added.\ncommand /context"));
    assert_eq!(kinds(&session("<system_instruction>Work here.</system_instruction>")), [Kind::Prompt]);
    assert_eq!(kinds(&session("")), [Kind::Prompt, Kind::Slash]);
}

#[test]
fn a_hand_over_in_labelled_lists_is_a_relay() {
    let lists = |count: usize| {
        format!("you Take over.{}", format!("\\nState:\\n- {}", words(360 / count)).repeat(count))
    };
    assert_eq!(kinds(&play(&format!("{}\nsay Done.\n{}", lists(4), lists(2)))), [Kind::Relay, Kind::Prompt]);
}

#[test]
fn a_ci_logs_opening_is_not_the_persons_remark() {
    let workspace = play(&format!("you Run make check{}\nsay Done.\nyou Run it again:{}", log(), log()));
    assert_eq!(Vec::from_iter(workspace.words().hearts.iter().map(|heart| heart.words)), [0, 3]);
}

#[test]
fn a_browsers_console_is_a_relay() {
    let errors = "\\nThe sheet at “https://shop.example/basket.css” was left out, since the server sent no type.\
        \\nThe handler for the basket's button could not be found anywhere on the page. basket:12:40";
    let typed =
        "\\nPlease compare our basket with the one at https://shop.example/basket before lunch at 12:40";
    let workspace = play(&format!("you ugh:{}\nsay Done.\nyou so:{}", errors.repeat(2), typed.repeat(4)));
    assert_eq!(kinds(&workspace), [Kind::Relay, Kind::Prompt]);
    assert_eq!(workspace.words().hearts[0].words, 1);
}

#[test]
fn the_same_text_twice_is_two_hearts_and_a_copied_file_is_not() {
    let file = transcript("one", "you continue\nsay Done.\nwait 9\nyou continue\nsay Done.");
    let hearts = rows(&load(&[("a/one.jsonl", &file), ("b/one.jsonl", &file)]), Export::Hearts);
    assert_eq!(hearts.len(), 2);
    assert!(hearts.iter().all(|heart| heart["chore"] == true && heart["kind"] == "prompt"));
}

#[test]
fn a_form_is_a_template_once_three_sessions_share_it() {
    let form = |title: &&str| {
        let body = "Read the ticket and all of its comments before you begin any of the work.\\n\
            Keep the branch up to date with the trunk, and post your progress on the ticket.\\n\
            When the work is ready, move the ticket to the column that is named Review.";
        (
            "/home/ana/shop".to_owned(),
            format!("you Ticket: {title}\\n{body}\nsay Done.\nyou make the badge blue"),
        )
    };
    assert_eq!(templates(["basket", "search"].iter().map(form)), 0);
    assert_eq!(templates(["basket", "search", "login"].iter().map(form)), 3);
}

#[test]
fn a_probe_from_many_folders_is_a_template_and_a_real_task_is_not() {
    let runs = |script: &'static str| (0..6).map(move |n| (format!("/tmp/run-{n}"), script.to_owned()));
    let variant = ("/tmp/run-9".to_owned(), "you Answer with the word ping\nsay ping".to_owned());
    assert_eq!(templates(runs("you Answer with the word pong\nsay pong").chain([variant])), 7);
    let stamped = |n| (format!("/home/ana/shop/.worktrees/run-20260310T09000{n}"), n);
    let script = |n| if n < 6 { "you Answer with pong\nsay pong" } else { "you List the files\nrun ls" };
    assert_eq!(templates((0..7).map(stamped).map(|(folder, n)| (folder, script(n).to_owned()))), 7);
    assert_eq!(templates(runs("you Review the open pull request\nread a.rs\nsay Fine.")), 0);
}

#[test]
fn a_series_of_runs_is_scripted_once_one_of_them_is() {
    let run =
        |n: usize, name: &str, script: &str| (format!("/tmp/2026031009000{n}_{name}"), script.to_owned());
    let probes = || (0..6).map(|n| run(n, "smoke-1.2", "you Answer with pong\nsay pong"));
    let task = |name| run(7, name, "you Write a haiku to a file\nrun touch haiku");
    assert_eq!(templates(probes().chain([task("smoke-1.3")])), 7);
    assert_eq!(templates(probes().chain([task("haiku")])), 6);
    assert_eq!(templates([task("smoke-1.3")]), 0);
}

#[test]
fn a_probe_in_a_format_with_no_tool_calls_is_known_by_its_folder() {
    let is_template = |folder: &str| {
        let probe = |n: i64| {
            let mut session =
                Script::new(&format!("s{n}"), &format!("/tmp/run-{n}"), millis(START) + n * 60_000);
            ("s.jsonl".to_owned(), session.play("you Answer with the word pong\nsay pong").jsonl().to_owned())
        };
        let aider =
            "# aider chat started at 2026-03-12 08:00:00\n\n#### Answer with the word ping  \n\nping\n";
        let aider = (format!("{folder}/.aider.chat.history.md"), aider.to_owned());
        load(&(0..6).map(probe).chain([aider]).collect::<Vec<_>>()).words().hearts[6].template
    };
    assert!(is_template("run-20260312T080000") && !is_template("shop"));
}

#[test]
fn exports_mask_secrets_and_cut_nothing() {
    let long = format!("use ghp_{} and {} end", "x".repeat(36), words(5_000));
    let workspace =
        play(&format!("you {long}\nsay Done.\nyou see:{}\ncommand /usage\nyou ```\\n# no heading", log()));
    let masked = format!("use [masked] and {} end", words(5_000));
    assert_eq!(rows(&workspace, Export::Hearts)[0]["text"], masked);
    let cut = Export::Cut.write(&workspace, &all_dates());
    assert!(cut.contains(&masked) && cut.contains("````\n```\n# no heading\n````"));
    assert!(!cut.contains("could not be saved") && !cut.contains("/usage"));
}

#[test]
fn the_proof_counts_what_was_kept_and_removed() {
    let workspace =
        play(&format!("you {}\nsay Done.\n{REMINDER}\nyou yes\nsay Done.\nyou push it", words(9)));
    let proof = Proof::of(workspace.words(), &workspace.scope(&all_dates()));
    assert_eq!((proof.all.purity, proof.all.chores), (Rate { hits: 3, of: 4 }, 2));
    assert_eq!(proof.agents[0].1.removed, [(NoiseReason::Injected, 1)]);
    assert_eq!((proof.with_chores.words[1], proof.without_chores.words[1]), (Some(2), Some(9)));
    assert!(
        Export::Proof
            .write(&workspace, &all_dates())
            .contains("| Claude Code | 75% | 3 | 1 | 3 | 0 | 0 | 0 | 2 |")
    );

    let elsewhere = Filter { project: Some("garden".into()), ..Dates::All.into() };
    assert_eq!(Proof::of(workspace.words(), &workspace.scope(&elsewhere)).all.purity.value(), None);
}

#[test]
fn habits_are_found_in_typed_words_only() {
    let check = |text: &str, expected: &[Habit]| {
        let found: Vec<_> = Habit::ALL.into_iter().filter(|&habit| Habits::of(text).has(habit)).collect();
        assert_eq!(found, expected, "{text}");
    };
    check("Tidy @basket.rs, but don’t touch the totals", &[Habit::Files, Habit::Limits]);
    check("Wait! Ask me first, because this is live", &[Habit::Brakes, Habit::Reason]);
    check("Round it, e.g. to 4, then run the tests", &[Habit::Check, Habit::Example]);
    check("look:\n```\ndo not verify, because\n```", &[Habit::Evidence]);
    check("先别改，因为还没上线", &[Habit::Limits, Habit::Brakes, Habit::Reason]);
    check("I don't know why the wait is so long", &[]);
}

#[test]
fn a_trait_stands_beside_its_corrections_and_opens_them() {
    let mut workspace = play(
        "you add a badge, and run the tests\nsay Done.\nyou now a banner, then test it\nrun make\ninterrupt\n\
         you add a footer\nsay Done.\nyou add a header\nsay Done.",
    );
    let portrait = Portrait::of(workspace.words(), &workspace.scope(&all_dates()));
    let check = &portrait.traits[Habit::Check as usize];
    let rates = [check.briefs, check.corrected_with, check.corrected_without]
        .map(|share| (share.rate.hits, share.rate.of));
    assert_eq!(rates, [(2, 4), (1, 2), (0, 1)]);
    assert!(!check.differs && portrait.traits.iter().all(|found| !found.lacking));
    assert_eq!(
        list(&mut workspace, Texts::Corrected(Briefs::With(Habit::Check)), ""),
        ["now a banner, then test it"]
    );
}

#[test]
fn a_search_shows_its_match_and_the_text_opens_in_full() {
    let long = format!("{} Ünique {}", words(300), words(300));
    let mut workspace = play(&format!("you {long}\nsay Done.\nyou other\n{REMINDER}"));
    let found = list(&mut workspace, Texts::Hearts, "üNIQUE");
    assert!(found.len() == 1 && found[0].starts_with('…') && found[0].contains("Ünique"));
    assert_eq!(GetText(crate::view::words::TextId::Heart(0)).answer(&mut workspace), long);
    assert_eq!(list(&mut workspace, Texts::Heads(Some(NoiseReason::Injected)), "list is").len(), 1);
}
