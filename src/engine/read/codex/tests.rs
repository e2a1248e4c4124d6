//! Rollouts that have tripped other readers.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::analyse::census::Census;
use crate::event::{Action, NoiseReason, Status};
use crate::testing::{START, load, millis, prompts};
use crate::workspace::Workspace;

/// A version 7 UUID of the `second` after the start.
fn uuid(second: i64) -> String {
    let time = millis(START) + second * 1000;
    format!("{:08x}-{:04x}-7000-8000-{second:012}", time >> 16, time & 0xFFFF)
}

fn time(second: i64) -> String {
    jiff::Timestamp::from_millisecond(millis(START) + second * 1000).unwrap().to_string()
}

fn header(second: i64, mut fields: Value) -> Value {
    (fields["id"], fields["timestamp"]) = (uuid(second).into(), time(second).into());
    json!({ "type": "session_meta", "payload": fields })
}

fn event(payload: Value) -> Value {
    json!({ "type": "event_msg", "payload": payload })
}

fn item(payload: Value) -> Value {
    json!({ "type": "response_item", "payload": payload })
}

fn message(role: &str, text: &str) -> Value {
    item(json!({ "type": "message", "role": role, "content": [{ "text": text }] }))
}

fn typed(text: &str) -> Vec<Value> {
    vec![message("user", text), event(json!({ "type": "user_message", "message": text }))]
}

fn tokens(total: u64, last: u64) -> Value {
    let info = json!({ "total_token_usage": { "output_tokens": total }, "last_token_usage": { "output_tokens": last } });
    event(json!({ "type": "token_count", "info": info }))
}

fn call(id: &str, name: &str, arguments: Value, output: &str) -> Vec<Value> {
    vec![
        item(
            json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() }),
        ),
        item(json!({ "type": "function_call_output", "call_id": id, "output": output })),
    ]
}

fn turn(second: i64, prompt: &str, work: &[Value]) -> Vec<Value> {
    let start = event(json!({ "type": "task_started", "turn_id": uuid(second) }));
    let end = [message("assistant", "Done."), event(json!({ "type": "task_complete" }))];
    [&[start], &typed(prompt)[..], work, &end].concat()
}

/// Lines that were written from `second` on.
fn file(second: i64, parts: &[&[Value]]) -> String {
    let line = |(second, mut record): (i64, Value)| {
        record["timestamp"] = time(second).into();
        format!("{record}\n")
    };
    (second..).zip(parts.concat()).map(line).collect()
}

fn one(turns: &[&[Value]]) -> Workspace {
    load(&[("a.jsonl", file(0, &[&[header(0, json!({}))], &turns.concat()]))])
}

fn output_tokens(workspace: &Workspace) -> u64 {
    Census::of(workspace.corpus()).tokens.output
}

#[test]
fn a_repeated_token_count_counts_once() {
    let workspace =
        one(&[&turn(1, "a", &[tokens(5, 5), tokens(5, 5)]), &turn(2, "b", &[tokens(5, 5), tokens(12, 7)])]);
    assert_eq!(workspace.corpus().turns.iter().map(|turn| turn.tokens.output).collect::<Vec<_>>(), [5, 7]);
}

#[test]
fn a_total_that_starts_again_or_is_made_up_loses_nothing() {
    let counts = [tokens(5, 5), tokens(9, 4), tokens(0, 0), tokens(3, 3), tokens(2, 2)];
    assert_eq!(output_tokens(&one(&[&turn(1, "a", &counts)])), 14);
}

#[test]
fn an_itemised_response_is_not_added_to_its_token_count() {
    let record = |id: &str, output: u64| json!({ "type": "token_usage_record", "payload": { "response_id": id, "usage": { "output_tokens": output } } });
    let counts = [tokens(5, 5), record("r1", 5), tokens(10, 5), record("r2", 5)];
    assert_eq!(output_tokens(&one(&[&turn(1, "a", &counts)])), 10);
}

#[test]
fn a_fork_with_fresh_timestamps_counts_once_in_any_order() {
    let with_turn_ids =
        |second, prompt, total| turn(second, prompt, &[message("assistant", "Hm."), tokens(total, 5)]);
    let without = |second, prompt, total| with_turn_ids(second, prompt, total)[1..].to_vec();
    for turn in [&with_turn_ids as &dyn Fn(_, _, _) -> _, &without] {
        let (parent, shared) = ([header(0, json!({}))], turn(1, "first", 5));
        let original = file(0, &[&parent, &shared, &turn(20, "second", 10)]);
        let own = [header(600, json!({ "forked_from_id": uuid(0) }))];
        let fork = file(600, &[&own, &parent, &shared, &turn(700, "instead", 10)]);
        for files in [[("a", &original), ("b", &fork)], [("a", &fork), ("b", &original)]] {
            let workspace = load(&files);
            assert_eq!(prompts(&workspace), ["first", "second", "instead"]);
            assert_eq!(output_tokens(&workspace), 15);
        }
        assert_eq!(prompts(&load(&[("b", fork)])), ["first", "instead"]);
    }
}

#[test]
fn a_fork_that_copies_nothing_does_not_count_its_parents_total() {
    let own = header(600, json!({ "forked_from_id": uuid(0) }));
    let fork = file(
        600,
        &[&[own], &turn(700, "go on", &[tokens(90, 40), message("assistant", "Hm."), tokens(95, 5)])],
    );
    assert_eq!(output_tokens(&load(&[("b", fork)])), 5);
}

#[test]
fn an_archived_or_compressed_copy_counts_once() {
    let live = file(0, &[&[header(0, json!({}))], &turn(1, "a", &[tokens(5, 5)])]).into_bytes();
    let packed = compress_to_vec(&live[..], CompressionLevel::Fastest);
    assert_eq!(prompts(&load(&[("sessions/a.jsonl.zst", &packed)])), ["a"]);
    let all = load(&[
        ("sessions/a.jsonl", &live),
        ("archived_sessions/a.jsonl", &live),
        ("sessions/a.jsonl.zst", &packed),
    ]);
    assert_eq!((prompts(&all).len(), output_tokens(&all)), (1, 5));
}

#[test]
fn joined_rollouts_are_two_sessions_with_titles_and_distinct_sids() {
    let rollouts =
        file(0, &[&[header(0, json!({}))], &turn(1, "a", &[]), &[header(2, json!({}))], &turn(3, "b", &[])]);
    let index =
        ["Old", "Cart"].map(|name| json!({ "id": uuid(0), "thread_name": name }).to_string()).join("\n");
    let workspace = load(&[("a.jsonl", rollouts), ("session_index.jsonl", index)]);
    let sessions: Vec<_> = workspace.corpus().sessions.iter().map(|s| (s.sid(), s.name.as_str())).collect();
    assert_eq!(sessions, [("00000000", "Cart"), ("00000002", "b")]);
}

#[test]
fn the_first_generation_has_prompts_and_a_date_but_no_lengths() {
    let items = [
        ("user", "<environment_context><cwd>/srv/shop</cwd></environment_context>"),
        ("user", "a"),
        ("assistant", "b"),
    ];
    let lines = items
        .map(|(role, text)| message(role, text)["payload"].to_string())
        .join("\n{\"record_type\":\"state\"}\n");
    let workspace = load(&[(
        "a",
        format!("{}\n{lines}", json!({ "id": "1", "timestamp": START, "instructions": null })),
    )]);
    let corpus = workspace.corpus();
    assert_eq!((prompts(&workspace), corpus.sessions[0].project.as_str()), (vec!["a".to_owned()], "shop"));
    assert_eq!((corpus.turns[0].at, corpus.turns[0].minutes), (Some(millis(START)), None));
}

#[test]
fn noise_goes_by_structure() {
    let from_editor =
        "# Context from my IDE setup:\n## My request for Codex:\nquoted\n## My request for Codex:\nfix it";
    let workspace = one(&[
        &turn(
            1,
            "You are an agent that tidies carts.",
            &[message("user", "<new_kind>only the model saw this</new_kind>")],
        ),
        &turn(2, "<heartbeat><automation_id>1</automation_id></heartbeat>", &[]),
        &turn(3, from_editor, &[&[message("assistant", "On it.")], &typed("use tabs")[..]].concat()),
    ]);
    assert_eq!(prompts(&workspace), ["You are an agent that tidies carts.", "fix it"]);
    assert_eq!(workspace.corpus().turns[1].steers.len(), 1);
    let reasons: Vec<_> = Census::of(workspace.corpus()).machine_text.into_iter().collect();
    assert_eq!(
        reasons,
        [(NoiseReason::Injected, 1), (NoiseReason::Envelope, 1), (NoiseReason::Scheduled, 1)]
    );

    let scripted = file(0, &[&[header(0, json!({ "source": "exec" }))], &turn(1, "a", &[])]);
    assert!(load(&[("a", scripted)]).corpus().turns.is_empty());
}

#[test]
fn only_the_person_rejects_and_interrupts() {
    let ended = |output: &str, reason: &str| {
        let mut work = call("c", "exec_command", json!({ "cmd": "rm -r dist" }), output);
        work.push(event(json!({ "type": "turn_aborted", "reason": reason })));
        let workspace = one(&[&turn(1, "a", &work)]);
        (workspace.corpus().turns[0].rejected, workspace.corpus().turns[0].interrupted)
    };
    assert_eq!(ended("exec command rejected by user", "interrupted"), (true, true));
    assert_eq!(ended("patch rejected: rejected by user approval settings", "replaced"), (false, false));
}

#[test]
fn a_patch_has_its_paths_and_a_slow_command_its_late_failure() {
    let patch = "*** Begin Patch\n*** Update File: cart.ts\n+*** Add File: quoted\n*** Add File: sum.ts\n*** End Patch";
    let work = [
        call(
            "c1",
            "shell",
            json!({ "command": ["apply_patch", patch] }),
            "Exit code: 0\nOutput:\nExit code: 9",
        ),
        call("c2", "exec_command", json!({ "cmd": "make" }), "Process running with session ID 7\nOutput:\n"),
        call("c3", "write_stdin", json!({ "session_id": 7 }), "Process exited with code 2\nOutput:\nno rule"),
    ];
    let workspace = one(&[&turn(1, "a", &work.concat())]);
    let events = || workspace.corpus().sessions[0].events.iter();
    let edit = events().find_map(|event| event.call()).unwrap();
    assert_eq!(edit.action, Action::Edit { paths: ["cart.ts".into(), "sum.ts".into()].into() });
    let statuses: Vec<_> = events().filter_map(|event| Some(event.outcome()?.status.clone())).collect();
    assert_eq!(statuses, [Status::Done, Status::Failed("Exit code 2\nno rule".into()), Status::Done]);
}

#[test]
fn a_worker_is_joined_to_its_launch_and_is_no_session() {
    let status = json!({ "status": { uuid(5): { "completed": "Found it." } } }).to_string();
    let work = [
        call(
            "c1",
            "spawn_agent",
            json!({ "message": "Find the bug." }),
            &json!({ "agent_id": uuid(5) }).to_string(),
        ),
        call("c2", "wait", json!({}), &status),
        call("c3", "wait", json!({}), &status),
    ];
    let (root, inherited) = ([header(0, json!({}))], turn(1, "a", &work.concat()));
    let source = json!({ "subagent": { "thread_spawn": { "parent_thread_id": uuid(0) } } });
    let own = [header(5, json!({ "source": source, "forked_from_id": uuid(0) }))];
    let worker = file(5, &[&own, &root, &inherited, &turn(6, "Find the bug.", &[])]);
    let workspace = load(&[("a", file(0, &[&root, &inherited])), ("b", worker)]);
    let corpus = workspace.corpus();
    let told: Vec<_> =
        corpus.workers.iter().map(|worker| (worker.brief.as_deref(), &*worker.report)).collect();
    assert_eq!(told, [(Some("Find the bug."), "Found it.")]);
    assert_eq!((corpus.sessions.len(), corpus.turns.len(), Census::of(corpus).worker_threads), (1, 1, 1));
}

#[test]
fn an_encrypted_brief_is_unknown() {
    let mut work = call("c1", "spawn_agent", json!({ "task_name": "scout", "message": "gAAAAABq" }), "{}");
    let text = "Message Type: FINAL_ANSWER\nPayload:\nFound it.";
    work.push(item(
        json!({ "type": "agent_message", "author": "/root/scout", "content": [{ "text": text }] }),
    ));
    let workspace = one(&[&turn(1, "a", &work)]);
    let worker = &workspace.corpus().workers[0];
    assert_eq!((&worker.brief, &*worker.report, &worker.gaps), (&None, "Found it.", &None));
}
