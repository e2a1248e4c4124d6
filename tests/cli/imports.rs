//! What holds for every file that a command imports.

use std::fs::File;

use crate::support::Scratch;

const LABELS: &str = "{\"text\": \"non, c'est raté\", \"label\": \"correction\"}\r\n";

#[test]
fn a_file_that_windows_saved_as_utf_16_reads_like_a_plain_one() {
    let scratch = Scratch::new();
    let utf_16: Vec<_> = format!("\u{feff}{LABELS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("plain.jsonl", LABELS).write("wide.jsonl", utf_16);
    assert_eq!(scratch.run("eval wide.jsonl").stdout, scratch.run("eval plain.jsonl").stdout);
}

#[test]
fn a_file_in_another_encoding_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("latin.jsonl", Vec::from_iter(LABELS.chars().map(|character| character as u8)));
    assert!(scratch.error("eval latin.jsonl").starts_with("debrief: latin.jsonl is not UTF-8 text"));
}

#[test]
fn a_file_past_its_limit_is_refused_by_name() {
    let scratch = Scratch::new();
    File::create(scratch.path("huge")).unwrap().set_len(256_000_001).unwrap();
    for (command, megabytes) in
        [("eval huge", 256), ("trial huge", 256), ("train huge", 256), ("scan --out out --config huge", 2)]
    {
        let refusal = format!("debrief: huge is larger than the {megabytes} MB that can be imported\n");
        assert_eq!(scratch.error(command), refusal);
    }
}
