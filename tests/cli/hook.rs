//! `debrief hook`, which must never get in the way of a prompt.

use std::fs::File;

use serde_json::json;

use crate::support::{Scratch, conversation};

const SUBMISSION: &str = r#"{"transcript_path": "one.jsonl", "prompt": "now the footer"}"#;

/// What the hook prints. It must exit 0, and write no error.
fn hook(scratch: &Scratch, flags: &str, input: &str) -> String {
    scratch.write("input", input);
    let input = File::open(scratch.path("input")).unwrap();
    let output = scratch.command(&format!("hook {flags}")).stdin(input).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    String::from_utf8(output.stdout).unwrap()
}

fn wordy_session() -> Scratch {
    let (scratch, reply) = (Scratch::new(), "word ".repeat(200));
    scratch.write("one.jsonl", conversation("one", 0, &["a", &reply, "b", &reply, "c", &reply]));
    scratch
}

#[test]
fn the_target_comes_from_the_report() {
    let scratch = wordy_session();
    let nudge = "The last 3 replies had a median of 200 words. The user prefers about 120.\n";
    assert_eq!(hook(&scratch, "", SUBMISSION), nudge);
    scratch.write("orch_ux.json", r#"{"calibration": {"target_reply_words": 180}}"#);
    assert_eq!(hook(&scratch, "--report orch_ux.json", SUBMISSION), "");
    scratch.write("settings.json", r#"{"tolerance": 0.1}"#);
    assert!(hook(&scratch, "--report orch_ux.json --config settings.json", SUBMISSION).contains("about 180"));
}

#[test]
fn any_error_is_silent() {
    let scratch = wordy_session();
    for flags in ["--bogus", "--report", "--report missing.json", "--config one.jsonl", "stray"] {
        assert_eq!(hook(&scratch, flags, SUBMISSION), "", "{flags}");
    }
    for input in ["", "{", "{}", &SUBMISSION.replace("one", "two"), &SUBMISSION.replace("one.jsonl", ".")] {
        assert_eq!(hook(&scratch, "", input), "", "{input}");
    }
}

#[test]
fn only_the_end_of_a_long_transcript_is_read() {
    let scratch = wordy_session();
    let ending = conversation("end", 0, &[&"padding ".repeat(200_000), "Which one?", "this", "Shall I?"]);
    scratch.write("one.jsonl", scratch.read("one.jsonl") + &ending);
    assert!(hook(&scratch, "", SUBMISSION).starts_with("2 of the last 2 replies"));
}

#[test]
fn a_workers_own_file_is_found() {
    let input = json!({"description": "Port", "prompt": "Port it. Stay under 50k context."});
    let call = json!({"type": "tool_use", "id": "t1", "name": "Agent", "input": input});
    let result = json!({"type": "tool_result", "tool_use_id": "t1", "content": "Ported."});
    let now = jiff::Timestamp::now().to_string();
    let records = [
        json!({"type": "user", "message": {"content": "port it"}}),
        json!({"type": "assistant", "message": {"content": [call]}}),
        json!({"type": "user", "timestamp": now, "message": {"content": [result]}, "toolUseResult": {"agentId": "a1"}}),
    ];
    let scratch = Scratch::new();
    scratch.write("one.jsonl", records.map(|record| format!("{record}\n")).concat());
    assert_eq!(hook(&scratch, "", SUBMISSION), "");
    let response = json!({"type": "assistant", "message": {"id": "m", "content": [], "usage": {"input_tokens": 64_000}}});
    scratch.write("one/subagents/agent-a1.jsonl", response.to_string());
    assert!(hook(&scratch, "", SUBMISSION).contains("64k tokens of context"));
}
