//! Who wrote what, on small invented files.

use serde_json::{Value, json};

use crate::analyse::census::Census;
use crate::event::{Form, NoiseReason, Tokens};
use crate::testing::{load, play, prompts, transcript};
use crate::workspace::Workspace;

/// A script line for a user record with this content and these further fields.
fn user(content: impl Into<Value>, mut fields: Value) -> String {
    fields["type"] = "user".into();
    fields["message"] = json!({"role": "user", "content": content.into()});
    format!("raw {fields}\n")
}

fn queue(operation: &str, content: impl Into<Value>) -> String {
    format!("raw {}\n", json!({"type": "queue-operation", "operation": operation, "content": content.into()}))
}

fn response(id: &str, usage: Value) -> Value {
    let content = json!([{"type": "text", "text": "On it."}]);
    json!({"type": "assistant", "message": {"id": id, "model": "claude-x", "content": content, "usage": usage}})
}

fn messages(workspace: &Workspace) -> Vec<(Form, &str)> {
    let events = workspace.corpus().sessions.iter().flat_map(|session| session.all_events());
    events
        .filter_map(|event| event.message())
        .map(|message| (message.form.clone(), message.text.as_str()))
        .collect()
}

fn census(workspace: &Workspace) -> Census {
    Census::of(workspace.corpus())
}

#[test]
fn machine_text_is_no_prompt() {
    let cases = [
        ("Base directory for this skill", json!({"isMeta": true}), NoiseReason::Injected),
        ("<system-reminder>Mind the list.</system-reminder>", json!({}), NoiseReason::Injected),
        ("<local-command-stdout>Set</local-command-stdout>", json!({}), NoiseReason::CommandOutput),
        ("What went before", json!({"isCompactSummary": true}), NoiseReason::Summary),
        ("The build is done", json!({"origin": {"kind": "task-notification"}}), NoiseReason::Notification),
        ("Another Claude session sent a message:\n<teammate-message>", json!({}), NoiseReason::AgentMessage),
        ("Operation stopped by hook: busy", json!({}), NoiseReason::Notice),
        ("Rename the flag", json!({"entrypoint": "sdk-py"}), NoiseReason::Scripted),
        ("Autonudge heartbeat 12", json!({}), NoiseReason::Scheduled),
        ("Check the queue", json!({"turnOrigin": "scheduled"}), NoiseReason::Scheduled),
    ];
    for (text, fields, reason) in cases {
        let workspace = play(&(user(text, fields) + "say Noted."));
        assert_eq!(messages(&workspace), [], "{text}");
        assert_eq!(census(&workspace).machine_text, [(reason, 1)].into(), "{text}");
    }
}

#[test]
fn the_persons_prompt_survives_whatever_it_looks_like() {
    let behind_ide = json!([{"type": "text", "text": "<ide_opened_file>cart.ts</ide_opened_file>"}, {"type": "text", "text": "fix it"}]);
    let cases = [
        (behind_ide, json!({}), "fix it"),
        (
            json!("<system_instruction>Host.</system_instruction>\nfix it"),
            json!({"entrypoint": "sdk-ts"}),
            "fix it",
        ),
        (json!("fix it"), json!({"entrypoint": "claude-vscode", "promptSource": "sdk"}), "fix it"),
        (json!("fix it"), json!({"entrypoint": "sdk-ts", "origin": {"kind": "human"}}), "fix it"),
        (json!("<div>Cart</div> is empty"), json!({}), "<div>Cart</div> is empty"),
        (json!("/usr/bin/env fails"), json!({}), "/usr/bin/env fails"),
        (json!("You are an agent that tidies"), json!({}), "You are an agent that tidies"),
        (json!([{"type": "image", "source": {"data": "AAAA"}}]), json!({}), "(an image)"),
    ];
    for (content, fields, prompt) in cases {
        assert_eq!(prompts(&play(&(user(content, fields) + "say Done."))), [prompt]);
    }
}

#[test]
fn a_message_typed_mid_turn_counts_once() {
    let enqueued_often = queue("enqueue", "use blue").repeat(15) + &queue("remove", Value::Null).repeat(15);
    let only_in_the_log = queue("enqueue", "use blue") + "run make\n" + &queue("remove", Value::Null);
    let behind_a_notice = queue("enqueue", r#"{"task_id":"b1"}"#) + &only_in_the_log;
    for middle in
        [only_in_the_log.clone(), only_in_the_log + "steer use blue\n", enqueued_often, behind_a_notice]
    {
        let workspace = play(&format!("you add an icon\nread icon.ts\n{middle}say Done."));
        assert_eq!(messages(&workspace), [(Form::Prompt, "add an icon"), (Form::Steer, "use blue")]);
    }
}

#[test]
fn a_queued_message_is_no_steer_unless_it_was_delivered_mid_turn() {
    let between_turns =
        queue("enqueue", "now the footer") + &queue("dequeue", Value::Null) + "you now the footer\n";
    let taken_back = queue("enqueue", "wait") + &queue("popAll", "wait");
    let notice = queue("enqueue", r#"{"task_id":"b1"}"#) + &queue("remove", Value::Null);
    let workspace =
        play(&format!("you add an icon\nsay Done.\n{taken_back}{notice}{between_turns}say Done."));
    assert_eq!(messages(&workspace), [(Form::Prompt, "add an icon"), (Form::Prompt, "now the footer")]);
}

#[test]
fn a_queued_notification_hook_feedback_or_reminder_is_machine_text() {
    for (text, reason) in [
        ("<task-notification>Built.</task-notification>", NoiseReason::Notification),
        ("Stop hook feedback: lint first", NoiseReason::Notice),
        ("<system-reminder>Mind the list.</system-reminder>", NoiseReason::Injected),
    ] {
        let log = queue("enqueue", text) + &queue("remove", Value::Null);
        let workspace = play(&format!("you add an icon\nread icon.ts\n{log}steer {text}\nsay Done."));
        assert_eq!(messages(&workspace), [(Form::Prompt, "add an icon")], "{text}");
        assert_eq!(census(&workspace).machine_text, [(reason, 1)].into(), "{text}");
    }
}

#[test]
fn words_inside_tool_results_are_the_persons() {
    let result = json!({"type": "tool_result", "tool_use_id": "t1", "content": "ok"});
    let approval = user(json!([result, {"type": "text", "text": "but keep the old name"}]), json!({}));
    let questions = json!([{"question": "Which?", "options": [{"label": "Red"}, {"label": "Blue, or teal"}]}, {"question": "When?", "options": [{"label": "Now"}]}]);
    let answers = json!({"questions": questions, "answers": {"Which?": "Red, Blue, or teal", "When?": "Now or after the release"}});
    let answer = user(json!([result]), json!({"toolUseResult": answers}));
    let workspace = play(&format!("you go\nrun rm -r old => rejected: move it instead\n{approval}{answer}"));
    let expected = [
        (Form::Feedback, "move it instead"),
        (Form::Steer, "but keep the old name"),
        (Form::Answer, "Now or after the release"),
    ];
    assert_eq!(messages(&workspace)[1..], expected);
}

#[test]
fn a_response_over_several_lines_counts_once_with_its_last_usage() {
    for request in [None, Some("req_1")] {
        let line = |output| {
            let mut record = response("m1", json!({"input_tokens": 7, "output_tokens": output}));
            request.into_iter().for_each(|id| record["requestId"] = id.into());
            format!("raw {record}\n")
        };
        let census = census(&play(&format!("you go\n{}{}", line(1), line(90))));
        assert_eq!(
            (census.responses, census.tokens),
            (1, Tokens { input: 7, output: 90, ..Tokens::default() })
        );
    }
}

#[test]
fn an_advisors_tokens_are_added_under_its_own_model() {
    let own = json!({"type": "message", "input_tokens": 2});
    let iterations =
        json!([own, {"type": "advisor_message", "model": "claude-big", "input_tokens": 500}, own]);
    let workspace = play(&format!(
        "you go\nraw {}",
        response("m1", json!({"input_tokens": 4, "iterations": iterations}))
    ));
    assert_eq!(census(&workspace).tokens.input, 504);
    assert_eq!(workspace.corpus().turns[0].model.as_deref(), Some("claude-x"));
}

fn worker_file(id: &str, brief: &str, context: u64) -> String {
    let mut reply = response(&format!("m-{id}"), json!({"input_tokens": context}));
    let fields = json!({"isSidechain": true, "agentId": id, "sessionId": "one"});
    reply.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    transcript(id, &format!("{}raw {reply}", user(brief, fields)))
}

fn background_launch(id: &str) -> String {
    let call = json!({"type": "tool_use", "id": "t1", "name": "Agent", "input": {"description": "Check", "prompt": "Check the cart."}});
    let launched = json!({"toolUseResult": {"status": "async_launched", "agentId": id}});
    let ack = user(json!([{"type": "tool_result", "tool_use_id": "t1", "content": "Started."}]), launched);
    format!(
        "you go\nraw {}\n{ack}say Started.\n",
        json!({"type": "assistant", "message": {"content": [call]}})
    )
}

fn notification(id: &str) -> String {
    format!(
        "<task-notification><task-id>{id}</task-id><status>completed</status><result>qty &lt; 1</result><usage>total_tokens: 900</usage></task-notification>"
    )
}

#[test]
fn workers_are_found_in_every_layout_and_are_never_sessions() {
    let main = transcript("one", &(background_launch("w1") + &user(notification("w1"), json!({}))));
    for path in [
        "shop/agent-w1.jsonl",
        "shop/one/subagents/agent-w1.jsonl",
        "shop/one/subagents/workflows/r/agent-w1.jsonl",
    ] {
        let warm_up = ("shop/agent-w2.jsonl", worker_file("w2", "Warmup", 5));
        let workspace = load(&[
            ("shop/one.jsonl", main.clone()),
            (path, worker_file("w1", "Check the cart.", 41_000)),
            warm_up,
        ]);
        let census = census(&workspace);
        assert_eq!(
            (census.sessions, census.worker_threads, census.housekeeping_threads),
            (1, 1, 1),
            "{path}"
        );
        assert_eq!(workspace.corpus().workers[0].peak_context, Some(41_000), "{path}");
    }
}

#[test]
fn a_worker_inside_the_main_file_is_joined_by_its_brief() {
    let brief = user("Check the cart.", json!({"isSidechain": true, "uuid": "s1"}));
    let mut reply = response("m1", json!({"input_tokens": 30_000}));
    (reply["isSidechain"], reply["parentUuid"]) = (true.into(), "s1".into());
    let launch = background_launch("unused").lines().take(2).collect::<Vec<_>>().join("\n");
    let report =
        user(json!([{"type": "tool_result", "tool_use_id": "t1", "content": "It is fine."}]), json!({}));
    let workspace = play(&format!("{launch}\n{brief}raw {reply}\n{report}"));
    let [worker] = &workspace.corpus().workers[..] else { panic!("one worker") };
    assert_eq!(
        (&*worker.report, worker.peak_context, prompts(&workspace).len()),
        ("It is fine.", Some(30_000), 1)
    );
}

#[test]
fn a_background_report_counts_once_wherever_it_arrives() {
    let attachment =
        json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": notification("w1")}});
    let (logged, delivered) = (queue("enqueue", notification("w1")), user(notification("w1"), json!({})));
    let shell_job = user(notification("b7"), json!({}));
    for arrival in [format!("raw {attachment}\n"), logged.clone(), logged + &delivered] {
        let workspace = play(&(background_launch("w1") + &arrival + &shell_job));
        let [worker] = &workspace.corpus().workers[..] else { panic!("one worker") };
        assert_eq!((&*worker.report, worker.peak_context), ("qty < 1", Some(900)));
    }
}

#[test]
fn a_hand_back_is_the_report() {
    let text = "<agent-message from=\"w1\">\n[Subagent hand-back] The report follows.\n  All sizes add up.\n</agent-message>";
    let hand_back = user(text, json!({"isMeta": true, "origin": {"kind": "peer"}}));
    let workspace = play(&(background_launch("w1") + &hand_back + &user(notification("w1"), json!({}))));
    assert_eq!(&*workspace.corpus().workers[0].report, "All sizes add up.");
}

#[test]
fn a_workers_relayed_usage_counts_once_beside_its_own_file() {
    let data = json!({"type": "agent_progress", "agentId": "w1", "message": response("m-w1", json!({"input_tokens": 41_000}))});
    let main = (
        "shop/one.jsonl",
        transcript("one", &format!("you go\nraw {}", json!({"type": "progress", "data": data}))),
    );
    let own = ("shop/agent-w1.jsonl", worker_file("w1", "Check.", 41_000));
    assert_eq!(census(&load(std::slice::from_ref(&main))).tokens.input, 41_000);
    assert_eq!(census(&load(&[main, own])).tokens.input, 41_000);
}

#[test]
fn a_session_is_named_by_its_best_title() {
    let title = |kind: &str, field: &str, text: &str| format!("raw {}\n", json!({"type": kind, field: text}));
    let name = |script: String| {
        play(&format!("you tidy the cart page and everything that it links to\n{script}")).corpus().sessions
            [0]
        .name
        .clone()
    };
    let generated = title("ai-title", "aiTitle", "First") + &title("ai-title", "aiTitle", "Last");
    assert_eq!(name(String::new()), "tidy the cart page and everything that…");
    assert_eq!(name(generated.clone()), "Last");
    assert_eq!(name(title("custom-title", "customTitle", "Mine") + &generated), "Mine");
}
