//! What every reader must do. Each fixture tells one story in its own format: a prompt, a failing `npm test`,
//! a reply, a correction and an interrupt, with some machine text on the way.

use proptest::prelude::*;

use super::{Agent, Fate, FileReader, Reading, fate_by_name, read_bytes, tool_text};
use crate::analyse::census::Census;
use crate::event::{Action, EventKind, Status, Tokens};
use crate::export::Export;
use crate::testing::{all_dates, load, prompts, seeded};

macro_rules! fixtures {
    ($($agent:ident $name:literal $(in $folder:literal)?,)*) => {
        &[$((Agent::$agent, concat!("shop/", $($folder,)? $name), include_str!(concat!("../../../tests/fixtures/agents/", $name)))),*]
    };
}

pub const FIXTURES: &[(Agent, &str, &str)] = fixtures![
    ClaudeCode "claude-code.jsonl",
    Codex "codex.jsonl",
    Codex "codex-paginated.jsonl",
    OpenClaw "openclaw.jsonl",
    Pi "pi.jsonl",
    Qoder "qoder.jsonl",
    GeminiCli "gemini-cli.jsonl",
    GeminiCli "session-gemini.json",
    QwenCode "qwen-code.jsonl",
    CopilotCli "copilot-cli.jsonl",
    Cursor "cursor.jsonl" in "agent-transcripts/",
    Aider "aider.chat.history.md",
];

fn read(path: &str, text: &str) -> Reading {
    read_bytes(path, text.as_bytes()).remove(0)
}

/// Every turn with its id, and the tokens.
fn result(files: &[(&str, &str)]) -> (String, Tokens) {
    let workspace = load(files);
    (Export::TurnsJsonl.write(&workspace, &all_dates()), Census::of(workspace.corpus()).tokens)
}

#[test]
fn every_agent_has_a_fixture_that_is_opened_and_recognised() {
    assert!(Agent::ALL.iter().all(|agent| FIXTURES.iter().any(|fixture| fixture.0 == *agent)));
    for &(agent, path, text) in FIXTURES {
        let source = read(path, text).source;
        assert_eq!((fate_by_name(path), source.fate), (None, Fate::Read(agent)), "{path}");
        assert_eq!((source.damaged_lines, source.unknown.len()), (0, 0), "{path}");
    }
}

#[test]
fn every_format_tells_the_story_as_far_as_it_records() {
    for &(agent, path, text) in FIXTURES {
        let (workspace, records) = (load(&[(path, text)]), agent.records());
        let corpus = workspace.corpus();
        assert_eq!(prompts(&workspace), ["tidy the cart", "no, keep the totals"], "{path}");
        let [first, second] = &corpus.turns[..] else { panic!("{path} has not two turns") };
        assert_eq!(corpus.reply(first), "Tidied.", "{path}");
        assert_eq!(corpus.session_of(first).project, "shop", "{path}");
        assert_eq!(first.day, Some("2026-03-10".parse().unwrap()), "{path}");
        assert_eq!(first.model.as_deref(), records.models.then_some("otter-1"), "{path}");
        assert_eq!(first.minutes.is_some(), records.times, "{path}");
        assert_eq!(first.tool_calls, u32::from(records.tool_calls), "{path}");
        assert_eq!((first.interrupted, second.interrupted), (false, records.interrupts), "{path}");

        let used = Tokens { input: 100, cache_read: 400, output: 30, cache_creation: 0 };
        assert_eq!(
            Census::of(corpus).tokens,
            if records.tokens { used } else { Tokens::default() },
            "{path}"
        );
        let mut events = corpus.sessions.iter().flat_map(|session| session.all_events());
        assert!(
            events.any(|event| event.noise().is_some_and(|noise| noise.text.contains("MACHINE"))),
            "{path}"
        );
    }
}

#[test]
fn nothing_is_emitted_that_the_format_denies() {
    for &(agent, path, text) in FIXTURES {
        let records = agent.records();
        for event in read(path, text).threads.iter().flat_map(|thread| &thread.events) {
            let is_allowed = match &event.kind {
                EventKind::Call(_) => records.tool_calls,
                EventKind::Outcome(outcome) if outcome.status == Status::Rejected => records.rejections,
                EventKind::Outcome(_) => records.tool_results,
                EventKind::Interrupt => records.interrupts,
                EventKind::Report(_) => records.workers,
                EventKind::Response(response) => {
                    (records.models || response.model.is_empty())
                        && (records.tokens || response.tokens().total() == 0)
                        && (records.cache_creation || response.tokens().cache_creation == 0)
                }
                _ => true,
            };
            assert!(is_allowed, "{path}: {event:?}");
        }
    }
}

#[test]
fn a_call_and_its_result_can_be_fetched_from_their_places() {
    for &(agent, path, text) in FIXTURES {
        let (text, mut found) = (format!("\u{feff}{}", text.replace('\n', "\r\n")), (false, false));
        for event in read(path, &text).threads.iter().flat_map(|thread| &thread.events) {
            let record = &text.as_bytes()[event.place.offset as usize..][..event.place.len as usize];
            if let Some(call) = event.call() {
                assert_eq!(call.action, Action::Shell { command: "npm test".into() }, "{path}");
                found.0 = tool_text(agent, record, call.id).is_some_and(|input| input.contains("npm test"));
            } else if let Some(outcome) = event.outcome() {
                assert!(
                    matches!(&outcome.status, Status::Failed(error) if error.contains("1 failing")),
                    "{path}"
                );
                found.1 =
                    tool_text(agent, record, outcome.call).is_some_and(|output| output.contains("1 failing"));
            }
        }
        assert_eq!(found, (agent.records().tool_calls, agent.records().tool_results), "{path}");
    }
}

#[test]
fn a_meaningless_name_changes_nothing() {
    // Cursor's records hold no id, so its file's name has to.
    for &(_, path, text) in FIXTURES.iter().filter(|fixture| fixture.0 != Agent::Cursor) {
        assert_eq!(result(&[("shop/x", text)]), result(&[(path, text)]), "{path}");
    }
}

#[test]
fn chunk_sizes_change_nothing() {
    for (&(_, path, text), size) in
        FIXTURES.iter().flat_map(|fixture| [1, 7, 64, 1000].map(|size| (fixture, size)))
    {
        let mut reader = FileReader::new(path);
        text.as_bytes().chunks(size).for_each(|chunk| reader.feed(chunk));
        assert_eq!(reader.finish(), [read(path, text)], "{path} in chunks of {size}");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    for &(_, path, text) in FIXTURES {
        let saved = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        assert_eq!(result(&[(path, &saved)]), result(&[(path, text)]), "{path}");
    }
}

#[test]
fn a_copy_counts_once_even_if_it_is_older() {
    for &(_, path, text) in FIXTURES {
        let (elsewhere, older) = (format!("backup/{path}"), &text[..text.trim_end().rfind('\n').unwrap()]);
        for copy in [text, older] {
            assert_eq!(result(&[(&elsewhere, copy), (path, text)]), result(&[(path, text)]), "{path}");
        }
    }
}

#[test]
fn a_torn_last_line_is_reported_and_loses_nothing_else() {
    for &(_, path, text) in FIXTURES.iter().filter(|fixture| fixture.1.ends_with(".jsonl")) {
        let torn = format!("{text}{}", &text[..30]);
        assert_eq!(result(&[(path, &torn)]), result(&[(path, text)]), "{path}");
        assert_eq!(read(path, &torn).source.damaged_lines, 1, "{path}");
    }
}

#[test]
fn a_torn_first_line_loses_no_prompt() {
    for &(_, path, text) in FIXTURES.iter().filter(|fixture| fixture.1.ends_with(".jsonl")) {
        let (first, rest) = text.split_once('\n').unwrap();
        let expected = if first.contains("tidy the cart") { 1 } else { 2 };
        assert_eq!(prompts(&load(&[(path, format!("{}\n{rest}", &first[..30]))])).len(), expected, "{path}");
    }
}

#[test]
fn agents_that_share_ids_and_texts_stay_apart() {
    let files: Vec<_> = FIXTURES.iter().map(|&(_, path, text)| (path, text)).collect();
    assert_eq!(load(&files).corpus().turns.len(), 2 * FIXTURES.len());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_mangled_file_is_always_accounted_for(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[é\"\\]\\[{}<>:, 9\n]{0,3}"), 1..6),
    ) {
        for &(_, path, text) in FIXTURES {
            let mut bytes = text.as_bytes().to_vec();
            for (at, removed, inserted) in &edits {
                let start = at.index(bytes.len());
                bytes.splice(start..bytes.len().min(start + removed), inserted.bytes());
            }
            let workspace = load(&[(path, bytes)]);
            prop_assert_eq!(workspace.sources().count(), 1);
            prop_assert!(workspace.corpus().turns.len() <= 3);
        }
    }
}
