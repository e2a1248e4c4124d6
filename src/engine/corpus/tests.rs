//! From events to turns, and replayed history.

use jiff::tz::TimeZone;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::Mark::{self, *};
use crate::analyse::census::Census;
use crate::classify::Theme;
use crate::export::Export;
use crate::testing::{START, Script, all_dates, load, millis, play, prompts, seeded, transcript};
use crate::workspace::Workspace;

fn endings(workspace: &Workspace) -> Vec<Mark> {
    workspace.corpus().oldest_first().map(|turn| turn.next()).collect()
}

fn machine(text: &str, flag: &str) -> String {
    format!("raw {}", json!({"type": "user", "message": {"content": text}, flag: true}))
}

#[test]
fn a_worked_example() {
    let workspace = play(&format!(
        "you pon un enlace de ayuda en el pie
         run npm run build
         worker Revisar el pie :: Revisa el pie. :: Se ve bien. :: 9000
         wait 180
         say Hecho, el enlace ya sale en el pie.
         {}
         {}
         {}
         you sigo sin ver el enlace
         edit footer.ts => rejected
         you prueba en el otro archivo
         read layout.ts
         interrupt
         you y el tamaño?
         say Es de 12 píxeles. ¿Lo agrando?
         you ok
         say Listo.",
        machine("<task-notification><task-id>b1</task-id></task-notification>", "unflagged"),
        machine("<local-command-caveat>Ignore these.</local-command-caveat>", "isMeta"),
        machine("What went before.", "isCompactSummary"),
    ));
    let turns = &workspace.corpus().turns;
    assert_eq!(endings(&workspace), [Correction, Reject, Interrupt, Neutral, Open]);
    assert_eq!((turns[0].reply_words, turns[0].tool_calls, turns[0].subagents), (8, 2, 1));
    assert_eq!((turns[0].minutes, turns[0].theme()), (Some(3.0), Some(Theme::Visible)));
    assert_eq!(turns[2].reaction.map(|verdict| verdict.reaction.into()), Some(More));
    assert!(turns[3].asks);
    assert_eq!(workspace.scope(&all_dates()).pushback().value(), Some(0.75));
}

#[test]
fn prompts_in_a_row_are_one_turn() {
    let workspace = play("you add a footer\nyou with the year\nsay Added.");
    assert_eq!(workspace.corpus().turns.iter().map(|turn| turn.user_words).collect::<Vec<_>>(), [6]);
}

#[test]
fn a_command_is_a_turn_only_if_it_starts_work() {
    let workspace =
        play("you hi\nsay Hello.\ncommand /model big\ncommand /review\nsay Fine.\ncommand /ship\ninterrupt");
    assert_eq!(prompts(&workspace), ["hi", "/review", "/ship"]);
    assert_eq!(endings(&workspace), [Neutral, Neutral, Interrupt]);
}

#[test]
fn a_correcting_steer_is_pushback_but_sets_no_ending() {
    let workspace = play("you add a footer\nedit a.ts\nsteer no, that's wrong\nsay Moved.\nyou thanks");
    let turn = &workspace.corpus().turns[0];
    assert_eq!((turn.next(), turn.pushback(), workspace.corpus().turns.len()), (Neutral, Some(true), 2));
}

#[test]
fn a_reply_ends_where_machine_text_starts_new_work() {
    let reply_words = |between: &str| {
        play(&format!("you go\nsay One two.\n{between}\nsay Three.")).corpus().turns[0].reply_words
    };
    assert_eq!(reply_words("stop"), 2);
    assert_eq!(reply_words(&machine("<task-notification>done</task-notification>", "unflagged")), 2);
    assert_eq!(reply_words("you Autonudge heartbeat"), 2);
    assert_eq!(reply_words(&machine("A skill's body.", "isMeta")), 3);
    assert_eq!(reply_words(&machine("What went before.", "isCompactSummary")), 3);
}

#[test]
fn an_approved_plan_is_no_rejection_and_its_hand_off_no_reaction() {
    let planning =
        ("shop/one.jsonl", transcript("one", "you plan it\nplan # Cart\\nTwo steps. => rejected\ninterrupt"));
    let hand_off = (
        "shop/two.jsonl",
        transcript("two", "wait 9\nyou Implement the following plan:\\n\\n# Cart\\nTwo steps.\nsay Done."),
    );
    let alone = load(std::slice::from_ref(&planning));
    assert_eq!((endings(&alone), alone.corpus().turns[0].declined_only), (vec![Reject], true));
    let both = load(&[planning, hand_off]);
    assert_eq!((endings(&both), both.corpus().turns[1].user_words), (vec![Open, Open], 0));
}

#[test]
fn a_shutdown_is_no_interrupt() {
    let shutdown = machine("[Request interrupted by user]", "interruptedByShutdown");
    assert_eq!(endings(&play(&format!("you go\nrun make\n{shutdown}"))), [Open]);
}

#[test]
fn a_quoted_rejection_is_no_rejection() {
    assert_eq!(endings(&play("you go\nrun grep => found: The user doesn't want to proceed")), [Open]);
}

#[test]
fn idle_time_is_not_work() {
    let workspace =
        play("you go\nwait 60\nrun make\nwait 36000\nrun make\nwait 60\nsay Done.\nwait 900\nstop");
    assert_eq!(workspace.corpus().turns[0].minutes, Some(2.0));
}

#[test]
fn days_are_local_across_daylight_saving() {
    let day = |time| {
        let mut workspace =
            load(&[("one.jsonl", Script::new("one", "/shop", millis(time)).play("you hi").jsonl())]);
        workspace.zone = TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").unwrap();
        workspace.corpus().turns[0].day.unwrap().to_string()
    };
    assert_eq!(day("2026-03-08T07:30:00Z"), "2026-03-07");
    assert_eq!(day("2026-03-09T06:30:00Z"), "2026-03-08");
    assert_eq!(day("2026-03-09T07:30:00Z"), "2026-03-09");
}

#[test]
fn results_pair_with_calls_of_their_own_session() {
    let session = |name: &str, report: &str| {
        let call = json!({"type": "tool_use", "id": "t1", "name": "Task", "input": {"description": name, "prompt": "Look."}});
        let result = json!({"type": "tool_result", "tool_use_id": "t1", "content": report});
        let record = |role, block| json!({"type": role, "message": {"content": [block]}});
        transcript(
            name,
            &format!("you for {name}\nraw {}\nraw {}", record("assistant", call), record("user", result)),
        )
    };
    let workspace =
        load(&[("one.jsonl", session("one", "First.")), ("two.jsonl", session("two", "Second."))]);
    let workers: Vec<_> = workspace.corpus().workers.iter().map(|w| (&*w.description, &*w.report)).collect();
    assert_eq!(workers, [("one", "First."), ("two", "Second.")]);
}

fn original() -> String {
    let script = "you add a footer\nwait 5\nworker Look :: Look. :: Seen. :: 900\nsay Added.\nwait 60\nyou now a header\nwait 5\nsay Added too.";
    transcript("original", script)
}

/// The first `lines` of the original under another session, and then a script of its own.
fn copy(session: &str, lines: usize, change: impl Fn(&mut Value), script: &str) -> (String, String) {
    let copied = original().lines().take(lines).fold(String::new(), |file, line| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record["sessionId"] = session.into();
        change(&mut record);
        format!("{file}{record}\n")
    });
    let own =
        Script::new(session, "/home/ana/shop", millis(START) + 3_600_000).play(script).jsonl().to_owned();
    (format!("shop/{session}.jsonl"), copied + &own)
}

fn fresh_uuid(record: &mut Value) {
    record["uuid"] = format!("new-{}", record["uuid"].as_str().unwrap()).into();
}

fn family() -> Vec<(String, String)> {
    let branched = |record: &mut Value| {
        record["forkedFrom"] = json!({"sessionId": "original", "messageUuid": record["uuid"]});
        fresh_uuid(record);
    };
    vec![
        ("shop/original.jsonl".to_owned(), original()),
        ("backup/original copy.jsonl".to_owned(), original()),
        copy("a-resumed", 6, |_| {}, "you no, that's wrong\nsay Mended."),
        copy("b-branch", 4, branched, "wait 1\nyou make it dark\nsay Dark."),
        copy("c-sdk-fork", 4, fresh_uuid, "wait 2\nyou add a footer\nsay Again."),
    ]
}

fn load_owned(files: &[(String, String)]) -> Workspace {
    load(&files.iter().map(|(path, file)| (path.as_str(), file)).collect::<Vec<_>>())
}

#[test]
fn replayed_history_counts_once_and_stays_with_the_original() {
    let workspace = load_owned(&family());
    let corpus = workspace.corpus();
    let owners: Vec<_> = corpus.oldest_first().map(|turn| &corpus.session_of(turn).native_id).collect();
    assert_eq!(owners, ["original", "original", "a-resumed", "b-branch", "c-sdk-fork"]);
    assert_eq!(endings(&workspace), [Neutral, Correction, Open, Open, Open]);
    assert_eq!((corpus.workers.len(), Census::of(corpus).responses), (1, 6));
}

#[test]
fn a_turn_keeps_its_id_in_a_branch() {
    let first_id = |file: usize| load_owned(&family()[file..=file]).corpus().turns[0].id;
    assert_eq!([first_id(2), first_id(3)], [first_id(0); 2]);
    // Labels are stored under this id.
    assert_eq!(first_id(0).to_string(), "8504fa3fd09c18da");
}

#[test]
fn a_copy_made_in_mid_turn_finishes_the_originals_turn() {
    let workspace = load_owned(&[copy("original", 3, |_| {}, ""), copy("moved", 6, |_| {}, "")]);
    assert_eq!(workspace.corpus().oldest_first().map(|turn| turn.reply_words).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_file_that_has_grown_replaces_its_earlier_reading() {
    let (short, long) = (copy("original", 4, |_| {}, ""), copy("original", 6, |_| {}, ""));
    for files in [[short.clone(), long.clone()], [long, short]] {
        let workspace = load_owned(&files);
        assert_eq!((workspace.sources().count(), prompts(&workspace).len()), (1, 2));
    }
}

#[test]
fn judging_early_changes_no_verdict() {
    let steered = "you add a cart\nrun make\nsteer no, that's wrong\nsay Sorry.\nyou why?\nsay Because.";
    let files = [family(), vec![("shop/steered.jsonl".to_owned(), transcript("steered", steered))]].concat();
    let verdicts = |workspace: &Workspace| {
        let turns = workspace.corpus().turns.iter();
        Vec::from_iter(turns.flat_map(|turn| turn.reaction.iter().chain(turn.steer_verdicts())).copied())
    };
    let (mut early, mut late) = (load_owned(&files), load_owned(&files));
    early.judge_early();
    assert_eq!((verdicts(&early), verdicts(&late).len()), (verdicts(&late), 4));
    // The defaults have another classifier.
    [&mut early, &mut late].into_iter().for_each(|it| it.set_settings(Default::default()).unwrap());
    assert_eq!(verdicts(&early), verdicts(&late));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn file_order_and_a_second_drop_change_nothing(files in Just([family(), family()].concat()).prop_shuffle()) {
        for export in [Export::Report, Export::TurnsJsonl, Export::Sources] {
            let written = |files: &[_]| export.write(&load_owned(files), &all_dates());
            prop_assert_eq!(written(&files), written(&family()));
        }
    }
}
