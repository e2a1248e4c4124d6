//! `debrief scan`.

use crate::support::{Scratch, conversation};

fn two_sessions() -> Scratch {
    let scratch = Scratch::new();
    let recent = conversation("recent", 2, &["add a footer", "Added.", "no, that's wrong", "Mended."]);
    scratch.write(".claude/projects/shop/recent.jsonl", recent);
    scratch.write(".claude/projects/shop/old.jsonl", conversation("old", 20, &["add a header", "Added."]));
    scratch
}

#[test]
fn it_writes_the_report_for_the_window() {
    let scratch = two_sessions();
    for (window, turns) in [("", 2), ("--days 30", 3), ("--all", 3), ("--days 1", 0)] {
        scratch.run(&format!("scan --root .claude {window} --out out"));
        assert_eq!(scratch.json("out/orch_ux.json")["overall"]["turns"], turns, "{window}");
        assert_eq!(scratch.json("out/readout.json")["orch_ux"]["turns"], turns, "{window}");
        assert_eq!(scratch.read("out/turns.jsonl").lines().count(), turns, "{window}");
    }
    assert!(scratch.json("out/orch_ux.json")["overall"]["reply_words_p50"].is_null());
}

#[test]
fn roots_may_be_files_and_may_overlap() {
    let scratch = two_sessions();
    scratch.run("scan --root .claude/projects/shop/recent.jsonl --root .claude --all --out out");
    let overall = &scratch.json("out/orch_ux.json")["overall"];
    assert_eq!((&overall["turns"], &overall["corrections"]), (&3.into(), &1.into()));
}

#[test]
fn a_bad_file_is_named_and_costs_no_other() {
    let scratch = two_sessions();
    scratch.write(".claude/projects/shop/torn.jsonl", conversation("torn", 1, &["hello"]) + "{\"type\":");
    scratch.write(".claude/.credentials.json", "{}");
    let warnings = String::from_utf8(scratch.run("scan --root .claude --all --out out").stderr).unwrap();
    assert!(warnings.contains("torn.jsonl, line 2 ends in the middle of a record"), "{warnings}");
    assert_eq!(scratch.json("out/orch_ux.json")["overall"]["turns"], 4);
    let login = &scratch.json("out/sources.json")["files"][0];
    assert_eq!((&login["path"], &login["bytes"]), (&".claude/.credentials.json".into(), &0.into()));
}

#[test]
fn nothing_to_read_is_an_error_with_its_cause() {
    let scratch = Scratch::new();
    scratch.write("notes.pdf", "%PDF-1.7").write("blank.jsonl", "").write("photos/cat.txt", "");
    assert!(scratch.error("scan --root notes.pdf --out out").contains("notes.pdf is a PDF"));
    assert!(scratch.error("scan --root blank.jsonl --out out").contains("blank.jsonl is empty"));
    assert!(scratch.error("scan --root photos --out out").contains("no transcripts in photos"));
    assert!(scratch.error("scan --root missing --out out").contains("cannot read missing"));
}

#[test]
fn settings_are_applied_or_refused_by_name() {
    let scratch = two_sessions();
    scratch.write("good.json", "\u{feff}{\"window_days\": 30}\r\n").write("bad.json", "{\"tolerance\": 7}");
    scratch.run("scan --root .claude --config good.json --out out");
    assert_eq!(scratch.json("out/orch_ux.json")["window_days"], 30);
    assert!(
        scratch
            .error("scan --root .claude --config bad.json --out out")
            .contains("bad.json gives tolerance as 7")
    );
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_read_and_a_loop_or_a_dead_link_is_passed_over() {
    let scratch = two_sessions();
    scratch.write("disk/blog/far.jsonl", conversation("far", 3, &["add a feed", "Added."]));
    for (link, target) in [("blog", "disk/blog"), ("loop", ".claude"), ("dead", "nowhere")] {
        let link = scratch.path(".claude/projects").join(link);
        std::os::unix::fs::symlink(scratch.path(target), link).unwrap();
    }
    assert_eq!(scratch.run("scan --root .claude --all --out out").stderr, b"");
    assert_eq!(scratch.json("out/orch_ux.json")["overall"]["turns"], 4);
}
