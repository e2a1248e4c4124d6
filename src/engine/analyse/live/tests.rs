//! Each of the hook's rules, and the forms in which a prompt and a transcript reach it.

use super::*;
use crate::testing::{empty, transcript, words};

const BROKEN: &str = "it still doesn't work";
/// The workspace's clock stands a day after a script's start.
const UNTIL_NOW: &str = "wait 86000\n";

fn lines_for(tail: &str, is_cut: bool, prompt: &str, worker: Option<String>) -> Vec<String> {
    let incoming = Incoming { prompt, name: "one.jsonl", tail: tail.as_bytes(), is_cut, target: 100 };
    nudges(&incoming, &mut empty(), |_| worker.clone().map(String::into_bytes))
}

fn lines(script: &str, prompt: &str) -> Vec<String> {
    lines_for(&transcript("one", script), false, prompt, None)
}

/// The only line, or nothing.
fn line(script: &str, prompt: &str) -> String {
    let mut lines = lines(script, prompt);
    assert!(lines.len() <= 1, "{lines:?}");
    lines.pop().unwrap_or_default()
}

fn replies(texts: &[&str]) -> String {
    texts.iter().map(|text| format!("you next\nsay {text}\n")).collect()
}

#[test]
fn a_visible_or_a_length_correction_fires() {
    let script = replies(&["The button is fixed."]);
    assert!(line(&script, BROKEN).contains("does not work or show"));
    let too_long = |count| line(&replies(&[&words(count)]), "Your answers are way too long.");
    assert!(too_long(101).contains("(101 words) too long. They prefer about 100 words"));
    assert!(too_long(100).contains("(100 words) too long. They prefer fewer words"));
    assert_eq!(line(&script, "now add a footer"), "");
}

#[test]
fn a_stop_fires_after_eight_calls() {
    let stopped_after =
        |calls| line(&format!("you go\n{}interrupt", "grep a\n".repeat(calls)), "use the index");
    assert!(stopped_after(8).contains("after 8 tool calls"));
    assert_eq!(stopped_after(7), "");
    assert_eq!(line(&format!("you go\n{}say Done.", "grep a\n".repeat(8)), "use the index"), "");
}

#[test]
fn the_median_of_the_last_replies_fires_over_the_tolerance() {
    let (over, within) = (&*words(126), &*words(125));
    assert!(line(&replies(&[over; 3]), "next").contains("3 replies had a median of 126 words"));
    assert_eq!(line(&replies(&[within; 3]), "next"), "");
    assert_eq!(line(&replies(&[over; 2]), "next"), "");
    assert_eq!(line(&(replies(&[over; 20]) + &replies(&["Done."; 5])), "next"), "");
}

#[test]
fn questions_fire_if_the_latest_reply_is_one() {
    let asked = |texts: &[&str]| line(&replies(texts), "next");
    assert!(asked(&["Which?", "Done.", "Done.", "Shall I?"]).starts_with("2 of the last 4 replies"));
    assert_eq!(asked(&["Which?", "Shall I?", "Done."]), "");
    assert_eq!(asked(&["Which?", "Done.", "Done.", "Done.", "Shall I?"]), "");
}

fn delegates(report: &str, context: u32) -> String {
    format!("you go\nworker Port :: Port it. Stay under 50k context. :: {report} :: {context}\nsay Done.")
}

#[test]
fn a_recent_worker_fires_if_partial_or_over_budget() {
    let unfinished = delegates("PARTIAL: I ran out of context.", 900);
    assert!(line(&format!("{UNTIL_NOW}{unfinished}"), "next").contains("did not finish"));
    assert_eq!(line(&unfinished, "next"), "");
    let used = |context| line(&format!("{UNTIL_NOW}{}", delegates("Ported.", context)), "next");
    assert!(used(61_000).contains("61k tokens of context, over its budget of 50k"));
    assert_eq!(used(49_000), "");
}

#[test]
fn a_workers_own_file_gives_its_peak() {
    let main = transcript("one", &format!("{UNTIL_NOW}{}", delegates("Ported.", 900)));
    let own = transcript("worker", "you Port it.\ncache 60000\nsay Ported.");
    assert!(lines_for(&main, false, "next", Some(own))[0].contains("74k tokens"));
}

#[test]
fn at_most_two_lines_are_printed() {
    let lines = lines(&replies(&[&*format!("{}?", words(200)); 4]), BROKEN);
    assert_eq!(lines.len(), 2);
    assert!(lines[0].contains("does not work") && lines[1].contains("median"));
}

#[test]
fn the_prompt_may_already_be_in_the_transcript() {
    let script = replies(&["Fixed."]);
    let expected = line(&script, BROKEN);
    assert_ne!(expected, "");
    assert_eq!(line(&format!("{script}you {BROKEN}"), BROKEN), expected);
    assert_eq!(line(&format!("{script}you {BROKEN}\nyou {BROKEN}"), BROKEN), expected);
}

#[test]
fn machine_prompts_and_first_prompts_get_nothing() {
    let script = replies(&["Which?", "Shall I?"]);
    assert_ne!(line(&script, "next"), "");
    assert_eq!(line(&script, "<task-notification>done</task-notification>"), "");
    assert_eq!(line(&script, "Autonudge heartbeat: carry on"), "");
    assert_eq!(line(&format!("you {BROKEN}"), BROKEN), "");
    assert_eq!(line("", BROKEN), "");
}

#[test]
fn a_tail_may_begin_inside_a_line_and_a_turn() {
    let whole = transcript("one", &format!("you go\n{}interrupt", "grep a\n".repeat(30)));
    let lines = lines_for(&whole[whole.len() / 2..], true, "use the index", None);
    assert!(lines[0].contains("stopped the last turn"));
}
