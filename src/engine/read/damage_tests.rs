//! Files as people really save them, and files that are damaged.

use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::{Fate, FileReader, LINE_LIMIT, Reading, read_bytes};
use crate::export::Export;
use crate::testing::{all_dates, load, prompts, seeded, transcript};

const PATH: &str = "shop/one.jsonl";

fn clean() -> String {
    transcript(
        "one",
        "you añade el botón\nedit a.ts => no such file\nsay Hecho.\nyou thanks\nsay Welcome.\nyou bye",
    )
}

fn read(bytes: impl AsRef<[u8]>) -> Reading {
    read_bytes(PATH, bytes.as_ref()).remove(0)
}

fn turns(bytes: impl AsRef<[u8]>) -> String {
    Export::TurnsJsonl.write(&load(&[(PATH, bytes)]), &all_dates())
}

fn problems(bytes: impl AsRef<[u8]>) -> Vec<(u32, String)> {
    read(bytes).source.problems.into_iter().map(|problem| (problem.line, problem.cause)).collect()
}

fn each_record(rewrite: impl Fn(Map<String, Value>) -> String) -> String {
    clean().lines().map(|line| rewrite(serde_json::from_str(line).unwrap()) + "\n").collect()
}

#[test]
fn other_spellings_read_like_the_clean_file() {
    let spellings = [
        format!("\u{feff}{}", clean()),
        clean().replace('\n', "\r\n"),
        clean().replace('\n', "\n\n \n"),
        clean().trim_end().to_owned(),
        clean().replacen('\n', "", 2),
        clean()
            .replace("\"type\"", r#""\u0074ype""#)
            .replace("\"user\"", r#""us\u0065r""#)
            .replace('ñ', r"\u00f1"),
        each_record(|record| format!("{:#}", Value::from(record)).replace('\n', " ")),
        each_record(|record| Value::from_iter(record.into_iter().rev()).to_string()),
    ];
    for file in spellings {
        assert_eq!((turns(&file), problems(&file)), (turns(clean()), vec![]), "{file}");
    }
}

#[test]
fn records_that_are_laid_out_over_many_lines_are_all_read() {
    let pretty = each_record(|record| format!("{:#}", Value::Object(record)));
    assert_eq!((turns(&pretty), problems(&pretty)), (turns(clean()), Vec::new()));
    let line = pretty.lines().count() as u32 + 1;
    assert_eq!(problems(pretty + "{\n"), [(line, "ends in the middle of a record".to_owned())]);
}

#[test]
fn odd_characters_keep_their_record() {
    let mut file = clean().replace("thanks", "a\u{2028}\u{2029}b\\ud83d c\0d @").into_bytes();
    file.iter_mut().filter(|byte| **byte == b'@').for_each(|byte| *byte = 0xFF);
    assert_eq!(prompts(&load(&[(PATH, file)]))[1], "a\u{2028}\u{2029}b\u{fffd} c\0d \u{fffd}");
}

#[test]
fn a_cut_off_line_costs_only_itself() {
    let cut = r#"{"uuid":"x","type":"user","message":{"content":"half a sent"#;
    let (first, rest) =
        clean().split_once('\n').map(|(first, rest)| (first.to_owned(), rest.to_owned())).unwrap();
    for (file, line) in
        [(clean() + cut, 8), (format!("{first}\n{cut}\n{rest}"), 2), (format!("{first}\n{cut}{rest}"), 2)]
    {
        assert_eq!(turns(&file), turns(clean()));
        assert_eq!(problems(&file), [(line, "ends in the middle of a record".to_owned())]);
    }
}

#[test]
fn unknown_types_and_shapes_are_counted() {
    let odd = json!({"type": "user", "message": {"content": 7}, "timestamp": []});
    let file = format!("{{\"type\":\"hologram\"}}\n{odd}\n{}", clean());
    let unknown = read(&file).source.unknown;
    assert_eq!((unknown["hologram"], unknown.len(), turns(&file)), (1, 2, turns(clean())));
}

#[test]
fn a_loop_of_parents_is_harmless() {
    let record = |id, parent| json!({"type": "user", "uuid": id, "parentUuid": parent, "isSidechain": true, "message": {"content": "x"}});
    assert_eq!(turns(format!("{}\n{}\n{}", record("a", "b"), record("b", "a"), clean())), turns(clean()));
}

#[test]
fn a_prompt_is_found_behind_a_huge_image() {
    let image = "A".repeat(32 << 20);
    let content =
        format!(r#"[{{"type":"image","source":{{"data":"{image}"}}}},{{"type":"text","text":"like this"}}]"#);
    let file = format!(r#"{{"type":"user","message":{{"content":{content}}}}}"#);
    assert_eq!(prompts(&load(&[(PATH, file)])), ["like this"]);
}

#[test]
fn a_file_of_600_megabytes_is_read_to_its_last_prompt() {
    let mut reader = FileReader::new(PATH);
    reader.feed(transcript("one", "you first").as_bytes());
    let filler = format!("{{\"type\":\"progress\",\"output\":\"{}\"}}\n", "x".repeat(1_000_000));
    (0..600).for_each(|_| reader.feed(filler.as_bytes()));
    reader.feed(br#"{"type":"user","sessionId":"one","message":{"content":"still here"}}"#);
    let reading = reader.finish().remove(0);
    let last = reading.threads[0].events.last().unwrap();
    assert_eq!(last.message().unwrap().text, "still here");
    assert!(last.place.offset > 600_000_000 && reading.source.problems.is_empty());
}

#[test]
fn lines_past_a_limit_are_skipped_and_reported() {
    let mut reader = FileReader::new(PATH);
    reader.feed(format!("{}{}\n", clean(), "[".repeat(10_000)).as_bytes());
    let megabyte = vec![b'x'; 1 << 20];
    (0..=LINE_LIMIT >> 20).for_each(|_| reader.feed(&megabyte));
    reader.feed(format!("\n{}", transcript("two", "you still here")).as_bytes());
    let source = reader.finish().remove(0).source;
    let causes: Vec<_> = source.problems.iter().map(|problem| (problem.line, &*problem.cause)).collect();
    assert_eq!(
        causes,
        [(8, "nests deeper than the limit of 256 levels"), (9, "is longer than the limit of 64 MiB")]
    );
    assert_eq!(source.records, 8);
}

#[test]
fn a_file_with_no_line_end_is_refused_before_its_end() {
    let (mut reader, megabyte) = (FileReader::new(PATH), vec![b'x'; 1 << 20]);
    let fed = (0..8 << 10).take_while(|_| {
        reader.feed(&megabyte);
        !reader.has_refused()
    });
    assert_eq!(fed.count(), 256);
    assert!(reader.finish()[0].source.complaint().unwrap().ends_with("a line that is longer than 256 MiB"));
}

#[test]
fn what_is_no_transcript_is_named() {
    let cause = |bytes: &[u8]| read(bytes).source.complaint().unwrap();
    assert_eq!(cause(b""), "shop/one.jsonl is empty");
    assert_eq!(cause(b"%PDF-1.7\n..."), "shop/one.jsonl is a PDF, not a transcript");
    assert!(matches!(read(b"{\"price\": 4}").source.fate, Fate::Skipped(_)));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn chunk_boundaries_change_nothing(sizes in prop::collection::vec(1..300_usize, 1..8)) {
        let file = format!("\u{feff}{}\r\n{{\"cut", clean());
        let (mut reader, mut rest) = (FileReader::new(PATH), file.as_bytes());
        for size in sizes.into_iter().cycle() {
            let Some(chunk) = rest.split_off(..size.min(rest.len())).filter(|chunk| !chunk.is_empty()) else { break };
            reader.feed(chunk);
        }
        prop_assert_eq!(reader.finish(), read_bytes(PATH, file.as_bytes()));
    }
}
