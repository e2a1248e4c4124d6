//! Backups and deletion, through the queries that the page asks.

use crate::changes::Change;
use crate::corpus::Session;
use crate::event::Agent;
use crate::export::Export;
use crate::history::Target;
use crate::history::tests::Browser;
use crate::stored::Entry;
use crate::testing::{START, Script, all_dates, empty, millis, sessions_apart, transcript};
use crate::view::Query;
use crate::view::changes::SaveChange;
use crate::view::storage::{Delete, GetHistory, LetBack, MakeBackup, PlanRestore};
use crate::workspace::Workspace;

const SCRIPT: &str = "you add a cart\nsay Added.\nyou no, that's wrong\nsay Fixed.";

fn files() -> [String; 2] {
    let secret = Script::new("two", "/home/ana/merger", millis(START))
        .play("you price the deal\nsay Done.")
        .jsonl()
        .to_owned();
    [transcript("one", SCRIPT), secret]
}

fn visited() -> (Browser, Workspace) {
    let mut browser = Browser::default();
    let mut workspace = browser.visit(&files().each_ref().map(String::as_str));
    let change = Change { name: "Hook".into(), project: Some("merger".into()), ..Change::blank(&workspace) };
    browser.apply(SaveChange(change).answer(&mut workspace).unwrap().1);
    (browser, workspace)
}

fn restore(browser: &mut Browser, file: &str) -> Result<(), String> {
    let (_, edits) = PlanRestore { file: file.to_owned(), stored: browser.entries() }.answer(&mut empty())?;
    browser.apply(edits);
    Ok(())
}

fn delete(browser: &mut Browser, workspace: &mut Workspace, target: Target) {
    browser.apply(Delete { target, stored: browser.entries() }.answer(workspace));
}

#[test]
fn a_backup_restores_every_entry_even_one_that_cannot_be_read() {
    let (mut browser, mut workspace) = visited();
    browser.0.insert("change/0".into(), "{\"version\": 9}".into());
    let (_, file) = MakeBackup(browser.entries()).answer(&mut workspace);
    for file in [file.clone(), format!("\u{feff}{}", file.replace('\n', "\r\n"))] {
        let mut fresh = Browser::default();
        restore(&mut fresh, &file).unwrap();
        assert_eq!(fresh, browser);
    }
}

#[test]
fn a_backup_that_went_through_a_formatter_restores_the_same() {
    let file = include_str!("../../../tests/fixtures/stored/backup-v1.json");
    let mut sorted: serde_json::Value = serde_json::from_str(file).unwrap();
    sorted.sort_all_objects();
    let with_points = file.replace("\"edition\":1,", "\"edition\":1.0,");
    assert_ne!(with_points, file);
    for formatted in [format!("{sorted:#}").replace(".0,", ","), with_points] {
        assert_eq!(super::read(&formatted), Ok(super::read(file).unwrap()));
    }
}

#[test]
fn a_newer_or_damaged_backup_is_refused() {
    let (browser, mut workspace) = visited();
    let (_, file) = MakeBackup(browser.entries()).answer(&mut workspace);
    for (bad, cause) in [
        (file.replacen("\"version\":1", "\"version\":2", 1), "newer version"),
        (
            file.replace("\"version\":1,\"session\"", "\"version\":2,\"session\""),
            "a session record that was saved by a newer",
        ),
        (file[..file.len() / 2].to_owned(), "not a JSON object"),
        (file.replace("Hook", "Hool"), "checksum"),
        (file.replace("\"classifiers\":[\"", "\"classifiers\":[],\"x\":[\""), "damaged turn"),
        ("{}".to_owned(), "not a Debrief backup"),
        (file.replacen('[', &format!("[{}", "0,".repeat(20_000_000)), 1), "limit of 20 million values"),
    ] {
        let refusal = restore(&mut Browser::default(), &bad).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_backup_of_the_first_version_still_opens() {
    let mut browser = Browser::default();
    restore(&mut browser, include_str!("../../../tests/fixtures/stored/backup-v1.json")).unwrap();
    let mut workspace = browser.visit(&[]);
    let pushback = workspace.scope(&all_dates()).pushback();
    assert_eq!((pushback.hits, pushback.of, workspace.corpus().workers.len()), (3, 3, 1));
    assert_eq!(workspace.shown_changes()[0].measure.describe(), "Long replies (over 150 words)");
    assert_eq!(GetHistory.answer(&mut workspace).deletions.len(), 1);
    assert_eq!(workspace.load_labels(&browser.entries()), [""; 0]);
    for kind in super::KINDS {
        assert!(browser.0.keys().any(|key| crate::stored::kind_of(key) == kind.name), "no {}", kind.noun);
    }
}

#[test]
fn a_deleted_session_takes_every_judgement_of_its_turns_with_it() {
    let mut browser = Browser::default();
    restore(&mut browser, include_str!("../../../tests/fixtures/stored/backup-v1.json")).unwrap();
    let mut workspace = browser.visit(&[]);
    let (session, turn) = (workspace.corpus().sessions[0].key, workspace.corpus().turns[0].id);
    let mentions = |browser: &Browser| {
        let is_about =
            |entry: &String| entry.contains(&turn.to_string()) || entry.contains(&session.to_string());
        let kept = browser.0.iter().filter(|(key, _)| !key.starts_with("deleted/"));
        kept.map(|entry| format!("{entry:?}")).filter(is_about).count()
    };
    workspace.load_labels(&browser.entries());
    assert_eq!((mentions(&browser), workspace.book().labels.len()), (11, 1));
    delete(&mut browser, &mut workspace, Target::Session(session));
    assert_eq!((mentions(&browser), workspace.book().labels.len()), (0, 0));
}

#[test]
fn a_deleted_project_leaves_storage_and_exports_and_stays_out_until_it_is_let_back() {
    let (mut browser, mut workspace) = visited();
    delete(&mut browser, &mut workspace, Target::Project("merger".into()));
    let mut later = browser.visit(&files().each_ref().map(String::as_str));
    for workspace in [&workspace, &later] {
        let exports =
            [Export::Report, Export::TurnsJsonl].map(|export| export.write(workspace, &all_dates()));
        let everything = format!("{browser:?} {exports:?} {:?}", workspace.shown_changes());
        assert!(
            !everything.contains("merger") && !everything.contains("deal") && everything.contains("cart")
        );
        assert_eq!(workspace.sources().count(), 1);
    }
    let key = GetHistory.answer(&mut later).deletions.remove(0).key;
    browser.apply(LetBack(key).answer(&mut later));
    browser.save(&mut later);
    assert_eq!(browser.visit(&[]).corpus().turns.len(), 3);
}

#[test]
fn a_session_that_replays_a_deleted_one_does_not_bring_it_back() {
    let (mut browser, mut workspace) = visited();
    delete(&mut browser, &mut workspace, Target::Session(Session::key_of(Agent::ClaudeCode, "one")));
    let resumed = transcript("one", &format!("{SCRIPT}\nyou now the checkout\nsay Done."))
        .replace("\"sessionId\":\"one\"", "\"sessionId\":\"three\"");
    let export = Export::Report.write(&browser.visit(&[&resumed]), &all_dates());
    assert!(export.contains("checkout") && !export.contains("cart") && !export.contains("wrong"), "{export}");
}

#[test]
fn the_log_of_prompts_does_not_bring_back_a_deleted_session() {
    let log = |at| {
        format!(
            r#"{{"display":"add a cart","pastedContents":{{}},"timestamp":{at},"project":"/home/ana/shop"}}"#
        )
    };
    let log = [log(millis(START) - 500), log(millis(START) + 3_600_000)].join("\n");
    let (mut browser, mut workspace) = visited();
    delete(&mut browser, &mut workspace, Target::Session(Session::key_of(Agent::ClaudeCode, "one")));
    assert_eq!(browser.visit(&[&log]).corpus().history.len(), 1);
}

#[test]
fn restoring_brings_back_what_was_deleted_and_keeps_what_is_new() {
    let (mut browser, mut workspace) = visited();
    let (_, file) = MakeBackup(browser.entries()).answer(&mut workspace);
    delete(&mut browser, &mut workspace, Target::Project("shop".into()));
    browser.visit(&[&transcript("four", "you hello\nsay Hello.")]);
    restore(&mut browser, &file).unwrap();
    assert_eq!(browser.visit(&[]).corpus().turns.len(), 4);
}

#[test]
fn restoring_does_not_delete_again_what_was_let_back() {
    let (mut browser, mut workspace) = visited();
    delete(&mut browser, &mut workspace, Target::Project("shop".into()));
    let (_, file) = MakeBackup(browser.entries()).answer(&mut workspace);
    let deletion = GetHistory.answer(&mut workspace).deletions.remove(0).key;
    browser.apply(LetBack(deletion).answer(&mut workspace));
    browser.visit(&[&files()[0]]);
    restore(&mut browser, &file).unwrap();
    assert_eq!(browser.visit(&[]).corpus().turns.len(), 3);
}

#[test]
fn restoring_lets_back_only_those_of_a_deleted_project_that_one_side_holds() {
    let [(_, held), (_, other)] = sessions_apart(2, SCRIPT).try_into().unwrap();
    let (mut holder, mut deleter) = (Browser::default(), Browser::default());
    holder.visit(&[&held]);
    let mut workspace = deleter.visit(&[&held, &other]);
    delete(&mut deleter, &mut workspace, Target::Project("shop".into()));
    let backups = [&deleter, &holder].map(|browser| MakeBackup(browser.entries()).answer(&mut empty()).1);
    for (mut browser, file) in [holder, deleter].into_iter().zip(backups) {
        restore(&mut browser, &file).unwrap();
        let workspace = browser.visit(&[&held, &other]);
        assert_eq!((workspace.corpus().sessions.len(), workspace.corpus().turns.len()), (1, 2));
    }
}

#[test]
fn a_session_that_a_backup_brings_back_has_the_turns_that_came_after_it_too() {
    let longer = format!("{SCRIPT}\nyou now the checkout\nsay Done.");
    for index in 0..3 {
        let (mut browser, files) = (Browser::default(), sessions_apart(3, &longer));
        let files: Vec<_> = files.iter().map(|(_, file)| file.as_str()).collect();
        browser.visit(&[&sessions_apart(3, SCRIPT)[index].1]);
        let (_, file) = MakeBackup(browser.entries()).answer(&mut empty());
        let mut workspace = browser.visit(&files);
        delete(&mut browser, &mut workspace, Target::Project("shop".into()));
        restore(&mut browser, &file).unwrap();
        let workspace = browser.visit(&files);
        assert_eq!((workspace.corpus().turns.len(), workspace.history().gone().turns.len()), (3, 6));
    }
}

/// The entries that a browser with `stored` holds once `backup` is restored.
fn restored(backup: Vec<Entry>, stored: &[Entry]) -> Vec<Entry> {
    let mut browser = Browser(stored.iter().cloned().collect());
    browser.apply(super::restore(backup, stored));
    browser.entries()
}

fn every_kind() -> Vec<Entry> {
    let mut entries = super::read(include_str!("../../../tests/fixtures/stored/backup-v1.json")).unwrap();
    entries.sort();
    entries
}

fn every_kind_with(from: &str, to: &str) -> Vec<Entry> {
    let changed: Vec<_> = every_kind().into_iter().map(|(key, json)| (key, json.replace(from, to))).collect();
    assert_ne!(changed, every_kind());
    changed
}

#[test]
fn an_older_backup_neither_unfreezes_a_trial_nor_takes_a_grade_away() {
    let unfrozen = every_kind_with(r#""sha256":"6bfd"#, r#""sha256":null,"was":""#);
    for older in [unfrozen, every_kind_with(r#""final_match":70.0"#, r#""final_match":null"#)] {
        assert_eq!(restored(older.clone(), &every_kind()), every_kind());
        assert_eq!(restored(every_kind(), &older), every_kind());
    }
}

#[test]
fn a_new_grade_or_measure_outlasts_a_restore() {
    let measured = every_kind_with(r#""raw_prompts_stored":null"#, r#""raw_prompts_stored":0.0"#);
    for newer in [measured, every_kind_with(r#""final_match":70.0"#, r#""final_match":90.0"#)] {
        assert_eq!(restored(every_kind(), &newer), newer);
    }
}

#[test]
fn the_browsers_own_choice_about_excerpts_stands() {
    let mut without = every_kind_with(r#""keep_excerpts":true"#, r#""keep_excerpts":false"#);
    without.retain(|(key, _)| !key.starts_with("label-excerpt"));
    assert_eq!(restored(every_kind(), &without), without);
    assert_eq!(restored(without, &every_kind()), every_kind());
}
