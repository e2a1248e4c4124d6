//! What is particular to the smaller formats. `conformance_tests` has what they share.

use serde_json::{Value, json};

use super::Agent;
use super::conformance_tests::FIXTURES;
use crate::analyse::Filter;
use crate::analyse::census::Census;
use crate::event::{Form, NoiseReason};
use crate::testing::{START, all_dates, load, millis, prompts, transcript};
use crate::view::Query;
use crate::view::overview::GetOverview;

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

#[test]
fn history_keeps_only_what_no_transcript_has() {
    let entry = |minutes: i64, project: &str, display: &str| {
        let pastes = json!({ "2": { "content": "the log" } });
        json!({ "display": display, "pastedContents": pastes, "project": project, "timestamp": millis(START) + minutes * 60_000 })
    };
    let log = lines(&[
        entry(-3000, "/home/ana/shop", "tidy the cart"),
        entry(-2000, "/home/ana/shop", "/model fast"),
        entry(-1000, "/home/ana/shop", "/usr/bin fails: [Pasted text #2 +3 lines]"),
        entry(0, "/home/ana/blog", "tidy the cart"),
        entry(0, "/home/ana/shop", "tidy the cart"),
        entry(1, "/home/ana/shop", "why is [Pasted text #1 +12 lines] failing"),
    ]);
    let session = transcript("one", "you tidy the cart\nsay Tidied.\nyou why is test 4 failing");
    let workspace =
        load(&[("a/history.jsonl", &log), ("b/history.jsonl", &log), ("shop/one.jsonl", &session)]);
    let corpus = workspace.corpus();
    let kept: Vec<_> =
        corpus.history.iter().map(|p| (&*p.project, &*p.event.message().unwrap().text)).collect();
    assert_eq!(
        kept,
        [
            ("shop", "tidy the cart"),
            ("shop", "fast"),
            ("shop", "/usr/bin fails: the log"),
            ("blog", "tidy the cart")
        ]
    );
    assert_eq!(corpus.history[1].event.message().unwrap().form, Form::Command("/model".into()));
    assert_eq!((corpus.sessions.len(), corpus.turns.len()), (1, 2));
}

#[test]
fn gemini_tells_a_refusal_from_an_interrupt_and_typing_from_attached_files() {
    let ending = |error: &str| {
        let result = json!([{ "functionResponse": { "response": { "error": error } } }]);
        let workspace = load(&[(
            "a",
            lines(&[
                json!({ "sessionId": "s", "projectHash": "0" }),
                json!({ "id": "1", "type": "user", "content": [{ "text": "see @a" }, { "text": "file" }], "displayContent": "see @a" }),
                json!({ "id": "2", "type": "gemini", "toolCalls": [{ "id": "c", "status": "cancelled", "result": result }] }),
            ]),
        )]);
        assert_eq!(prompts(&workspace), ["see @a"]);
        (workspace.corpus().turns[0].rejected, workspace.corpus().turns[0].interrupted)
    };
    assert_eq!(ending("[Operation Cancelled] Reason: User denied execution."), (true, false));
    assert_eq!(ending("[Operation Cancelled] Reason: Operation cancelled"), (false, true));
}

#[test]
fn geminis_compaction_repeats_no_prompt_under_its_new_id() {
    let user = |id: &str, text: &str| json!({ "id": id, "type": "user", "content": text });
    let restated = [
        user("2", "<scratchpad>Hm.</scratchpad><state_snapshot>Tidy.</state_snapshot>"),
        user("3", "tidy it"),
    ];
    let header = json!({ "sessionId": "s", "projectHash": "0" });
    let workspace =
        load(&[("a", lines(&[header, user("1", "tidy it"), json!({ "$set": { "messages": restated } })]))]);
    let census = Census::of(workspace.corpus());
    assert_eq!((census.messages, census.machine_text[&NoiseReason::Summary]), (1, 1));
}

#[test]
fn copilot_has_workers_refusals_and_autopilot_in_one_file() {
    let event = |kind: &str, worker: Option<&str>, data: Value| json!({ "type": kind, "agentId": worker, "data": data });
    let refusal = json!({ "result": { "kind": "denied-interactively-by-user", "feedback": "not that one" } });
    let file = lines(&[
        event("session.start", None, json!({ "sessionId": "s" })),
        event("user.message", None, json!({ "content": "look" })),
        event(
            "tool.execution_start",
            None,
            json!({ "toolCallId": "c", "toolName": "task", "arguments": { "prompt": "Find it." } }),
        ),
        event("user.message", Some("c"), json!({ "content": "Find it." })),
        event("assistant.message", Some("c"), json!({ "content": "Found." })),
        event("subagent.completed", Some("c"), json!({ "toolCallId": "c" })),
        event(
            "user.message",
            None,
            json!({ "content": "", "transformedContent": "Go on.", "isAutopilotContinuation": true }),
        ),
        event("permission.completed", None, refusal),
        event("tool.execution_complete", None, json!({ "toolCallId": "d", "success": false })),
    ]);
    let workspace = load(&[("a", file)]);
    let corpus = workspace.corpus();
    assert_eq!((prompts(&workspace), &*corpus.workers[0].report), (vec!["look".to_owned()], "Found."));
    assert_eq!((corpus.turns[0].rejected, corpus.turns[0].steers.len()), (true, 1));
}

#[test]
fn a_cursor_worker_is_known_by_its_folder() {
    let file = lines(&[json!({ "role": "user", "message": { "content": [{ "text": "Find it." }] } })]);
    let workspace = load(&[("shop/agent-transcripts/p/subagents/w.jsonl", file)]);
    let census = Census::of(workspace.corpus());
    assert_eq!((census.messages, census.worker_threads), (0, 1));
}

#[test]
fn a_cursor_file_out_of_its_folder_is_neither_lost_nor_counted_twice() {
    let file = |text: &str| lines(&[json!({ "role": "user", "message": { "content": [{ "text": text }] } })]);
    let renamed = load(&[("a/chat.jsonl", file("Add a cart.")), ("b/chat.jsonl", file("Add a till."))]);
    assert_eq!(renamed.corpus().turns.len(), 2);

    let name = "0f8a1c52-7d3e-4b19-9a60-5c2e8d4f7b31.jsonl";
    let in_place = format!("shop/agent-transcripts/p/subagents/{name}");
    let worker = load(&[(name, file("Find it.")), (&in_place, file("Find it."))]);
    assert_eq!((worker.corpus().sessions.len(), worker.corpus().turns.len()), (1, 0));
}

#[test]
fn a_file_that_only_its_folder_gives_away_is_one_session_outside_it_too() {
    for (plain, folder, agent) in
        [(Agent::Pi, ".openclaw", Agent::OpenClaw), (Agent::ClaudeCode, ".qoder", Agent::Qoder)]
    {
        let &(.., text) = FIXTURES.iter().find(|fixture| fixture.0 == plain).unwrap();
        let ids =
            |files: &[(&str, &str)]| Vec::from_iter(load(files).corpus().turns.iter().map(|turn| turn.id));
        let both = [("a.jsonl", text), (&format!("{folder}/a.jsonl"), text)];
        assert_eq!((ids(&both), ids(&both[1..])), (ids(&both[..1]), ids(&both[..1])));
        assert_eq!(Vec::from_iter(load(&both).corpus().sessions.iter().map(|it| it.agent)), [agent]);
    }
}

#[test]
fn a_larger_file_of_the_same_name_does_not_displace_a_transcript() {
    let (own, other) = (transcript("one", "you tidy the cart"), "{\"level\": \"info\"}\n".repeat(500));
    for files in [[&own, &other], [&other, &own]] {
        let workspace = load(&files.map(|text| ("events.jsonl", text)));
        assert_eq!((workspace.sources().count(), workspace.corpus().turns.len()), (2, 1));
    }
    assert_eq!(load(&[("events.jsonl", ""), ("events.jsonl", &own)]).sources().count(), 1);
}

#[test]
fn aider_reads_alike_with_any_line_ending() {
    let file =
        "\n# aider chat started at 2026-03-10 09:00:00\n\n#### add a cart  \n\nAdded.\n\n#### now a till  \n";
    for ending in ["\n", "\r\n", "\r"] {
        let workspace = crate::testing::load(&[("shop/.aider.chat.history.md", file.replace('\n', ending))]);
        let corpus = workspace.corpus();
        let prompts: Vec<_> = corpus.turns.iter().map(|turn| corpus.prompt(turn)).collect();
        assert_eq!(prompts, ["add a cart", "now a till"], "{ending:?}");
    }
}

#[test]
fn aiders_offer_to_upgrade_is_no_script_and_its_older_wording_is_read() {
    let file = "# aider chat started at 2026-03-10 09:00:00\n\n> /opt/aider-chat/bin/python -m pip install aider-chat  \n\
        > /usr/bin/aider  \n> Models: finch with diff edit format  \n\n#### add a cart  \n\nAdded.\n\n\
        > Tokens: 2,600 sent, 40 received.  \n";
    let workspace = load(&[("shop/.aider.chat.history.md", file)]);
    let [turn] = &workspace.corpus().turns[..] else { panic!("one turn") };
    assert_eq!((turn.model.as_deref(), turn.tokens.input), (Some("finch"), 2600));
}

#[test]
fn a_cursor_project_is_not_named_after_its_user() {
    let (.., text) = FIXTURES.iter().find(|fixture| fixture.0 == Agent::Cursor).unwrap();
    for folder in ["Users-ana-code-shop", "home-ana-code-shop", "c-Users-ana-code-shop", "code-shop"] {
        let workspace = load(&[(format!("projects/{folder}/agent-transcripts/one/one.jsonl"), text)]);
        assert_eq!(workspace.corpus().sessions[0].project, "code-shop");
    }
}

#[test]
fn a_logged_paste_is_known_inside_its_tags() {
    let log = json!({ "display": "why is [Pasted text #1 +1 lines] red", "project": "/home/ana/shop",
        "pastedContents": { "1": { "content": "the log" } }, "timestamp": millis(START) });
    let sent = r#"you why is <pasted_content id="1">\nthe log\n</pasted_content id="1"> red"#;
    let workspace = load(&[("history.jsonl", lines(&[log])), ("one.jsonl", transcript("one", sent))]);
    assert_eq!((workspace.corpus().turns.len(), workspace.corpus().history.len()), (1, 0));
}

#[test]
fn an_aider_reply_keeps_its_headings_and_quotes() {
    let file = "# aider chat started at 2026-03-10 09:00:00\n\n#### /ask plan it  \n\n#### plan it  \n\n\
        Two steps.\n\n#### Step 1\n> A quote.\n\n#### one  \n####   \n#### two  \n> An error\nover two lines  \n";
    let workspace = load(&[("a", file)]);
    let corpus = workspace.corpus();
    assert_eq!(prompts(&workspace), ["/ask plan it", "one\n\ntwo"]);
    assert_eq!(corpus.reply(&corpus.turns[0]), "Two steps.\n\n#### Step 1\n> A quote.");
    assert_eq!(corpus.reply(&corpus.turns[1]), "");
}

#[test]
fn what_no_format_in_view_records_is_unknown_and_not_zero() {
    let files: Vec<_> = FIXTURES.iter().map(|&(_, path, text)| (path, text)).collect();
    let mut workspace = load(&files);
    let mut overview = |agent| GetOverview(Filter { agent, ..all_dates() }).answer(&mut workspace);
    let aider = overview(Some(Agent::Aider));
    assert_eq!((aider.overall.interrupts, aider.overall.rejections), (Some(1), None));
    assert_eq!((aider.overall.tools_per_turn_p50, aider.by_tool_calls.len()), (None, 0));
    let all = overview(None);
    assert_eq!((all.overall.rejections, all.measured.tool_calls), (Some(0), all.overall.turns - 2));
}
