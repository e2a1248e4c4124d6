//! `debrief words`, and the rules that `debrief scan` writes.

use serde_json::{Value, json};

use crate::support::{Scratch, conversation};

#[test]
fn words_writes_the_four_files_for_all_dates() {
    let scratch = Scratch::new();
    let texts = ["add a footer", "Added.", "<system-reminder>Be kind.</system-reminder>", "Yes.", "push it"];
    scratch.write("logs/old.jsonl", conversation("old", 400, &texts));
    let said = String::from_utf8(scratch.run("words --root logs --out out").stdout).unwrap();
    assert!(said.contains("Kept 2 messages") && said.contains("private text"), "{said}");

    let summary = |line| {
        let heart: Value = serde_json::from_str(line).unwrap();
        json!([
            heart["agent"],
            heart["session"],
            heart["kind"],
            heart["template"],
            heart["chore"],
            heart["text"]
        ])
    };
    assert_eq!(
        scratch.read("out/hearts.jsonl").lines().map(summary).collect::<Vec<_>>(),
        [
            json!(["claude-code", "old", "prompt", false, false, "add a footer"]),
            json!(["claude-code", "old", "prompt", false, true, "push it"]),
        ]
    );
    assert_eq!(scratch.json("out/heads.jsonl")["reason"], "injected");
    let cut = scratch.read("out/cut.md");
    assert!(cut.contains("add a footer") && !cut.contains("Be kind"));
    assert!(scratch.read("out/proof.md").contains("Purity: 67%"));
}

#[test]
fn scan_writes_what_was_said_again_and_again() {
    let scratch = Scratch::new();
    for (session, text) in [
        ("a", "never edit the lock file"),
        ("b", "don't edit the lock file"),
        ("c", "ok, never edit the lock file!"),
    ] {
        scratch.write(&format!("logs/{session}.jsonl"), conversation(session, 1, &[text, "Understood."]));
    }
    scratch.run("scan --root logs --out out");
    assert_eq!(scratch.read("out/rules.md"), "## How to work with me\n\n- Never edit the lock file.\n");
}
