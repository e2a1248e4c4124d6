//! OpenClaw's envelopes and workers, and pi's forks.

use serde_json::{Value, json};

use super::envelope::peel;
use crate::analyse::census::Census;
use crate::event::Agent;
use crate::testing::{load, prompts};

const SENDER: &str = "Sender (untrusted metadata):\n```json\n{\n  \"name\": \"Ana\"\n}\n```\n\n";

fn words(text: &str) -> Vec<&str> {
    peel(text).iter().map(|message| message.words).collect()
}

fn session(id: &str, messages: &[Value]) -> String {
    let entry = |(n, message)| json!({ "type": "message", "id": format!("e{n}"), "timestamp": format!("2026-03-10T09:00:0{n}Z"), "message": message });
    let header = json!({ "type": "session", "id": id, "cwd": "/srv/shop" });
    std::iter::once(header)
        .chain(messages.iter().enumerate().map(entry))
        .map(|line| format!("{line}\n"))
        .collect()
}

fn user(text: &str) -> Value {
    json!({ "role": "user", "content": text })
}

fn reply(text: &str) -> Value {
    json!({ "role": "assistant", "stopReason": "stop", "content": [{ "type": "text", "text": text }] })
}

#[test]
fn envelopes_are_peeled_until_none_is_left() {
    let wrapped = format!(
        "System: [2026-03-10 09:00:00 UTC] Feishu DM: tidy it\n\n{SENDER}[message_id: 7]\nAna: tidy it\n[message_id: 7]"
    );
    assert_eq!(words(&wrapped), ["tidy it"]);
    assert_eq!(words("[Telegram Ana id:7 2026-03-10T09:00Z] tidy it"), ["tidy it"]);
}

#[test]
fn what_only_resembles_an_envelope_is_kept() {
    for typed in ["Note: tidy it", "[Mon] is the deadline", "System: [x] is broken", "[Slack bot] is down"] {
        assert_eq!(words(&format!("{SENDER}{typed}")), [typed]);
    }
}

#[test]
fn queued_messages_are_split() {
    let queue = format!(
        "[Queued messages while agent was busy]\n\n---\nQueued #1\n{SENDER}one\n\n---\nQueued #2 (from Ana)\ntwo"
    );
    assert_eq!(words(&queue), ["one", "two"]);
}

#[test]
fn machine_text_is_judged_after_peeling() {
    let relayed = json!({ "role": "user", "content": "hello", "provenance": { "kind": "inter_session" } });
    let heartbeat = user("[Tue 2026-03-10 09:00 UTC] [OpenClaw heartbeat poll]");
    let file = session(
        "s",
        &[user("tidy it"), reply("Tidied."), heartbeat, reply("HEARTBEAT_OK"), relayed, reply("Hi.")],
    );
    let workspace = load(&[("s.jsonl.reset.1", file)]);
    let corpus = workspace.corpus();
    assert_eq!(
        (prompts(&workspace), corpus.sessions[0].agent),
        (vec!["tidy it".to_owned()], Agent::OpenClaw)
    );
    assert_eq!(corpus.reply(&corpus.turns[0]), "Tidied.");
}

#[test]
fn a_worker_reports_in_the_users_role_and_is_no_session() {
    let spawn = json!({ "type": "toolCall", "id": "c", "name": "sessions_spawn", "arguments": { "task": "Find the bug." } });
    let event = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\n[Internal task completion event]\nsession_id: w\ntask: Find the bug.\n\
        status: timed out\n<<<BEGIN_UNTRUSTED_CHILD_RESULT>>>\nHalf done.\n<<<END_UNTRUSTED_CHILD_RESULT>>>\n\
        <<<END_OPENCLAW_INTERNAL_CONTEXT>>>";
    let parent =
        session("p", &[user("look"), json!({ "role": "assistant", "content": [spawn] }), user(event)]);
    let worker = session("w", &[user("[Subagent Context] Find the bug."), reply("Hm."), user("go on")]);
    let workspace = load(&[("p", parent), ("w", worker.replace("\"e", "\"w"))]);
    let corpus = workspace.corpus();
    assert_eq!((&*corpus.workers[0].report, corpus.workers[0].partial), ("Half done.", true));
    assert_eq!((Census::of(corpus).messages, Census::of(corpus).worker_threads), (1, 1));
}

#[test]
fn a_fork_counts_its_history_once_and_a_repeated_prompt_twice() {
    let shared = [user("go on"), reply("One.")];
    let fork = session("b", &[&shared[..], &[user("go on"), reply("Two.")]].concat());
    assert_eq!(prompts(&load(&[("b", fork), ("a", session("a", &shared))])), ["go on", "go on"]);
}

#[test]
fn a_prompt_after_a_killed_run_is_no_steer() {
    let entry =
        |message: Value| json!({"type": "message", "timestamp": "2026-03-10T09:00:00Z", "message": message});
    let said = |text| entry(json!({"role": "user", "content": text}));
    let call = json!([{"type": "toolCall", "id": "c1", "name": "bash"}]);
    let calling = entry(json!({"role": "assistant", "content": call, "stopReason": "toolUse"}));
    let result = entry(json!({"role": "toolResult", "toolCallId": "c1"}));
    let turns = |work: &[&Value]| {
        let work: String = work.iter().map(|record| format!("{record}\n")).collect();
        let file = format!("{}\n{work}{}\n", said("build it"), said("where were we?"));
        crate::testing::load(&[("one.jsonl", file)]).corpus().turns.len()
    };
    assert_eq!((turns(&[&calling]), turns(&[&calling, &result])), (2, 1));
}
