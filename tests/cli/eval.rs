//! `debrief eval`, and d1 on the command line.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};

use crate::support::{Scratch, conversation};

const ROWS: &str = r#"{"text": "no, that's wrong, it still fails", "label": "correction", "gate": "none"}
{"text": "great, commit it", "prev": "The tests pass.", "label": "neutral", "gate": "none"}
{"text": "great, commit it", "prev": "The tests pass.", "label": "more", "set": "test"}
"#;
const MORE: &str = "200 OK\r\n\r\n{\"answer\": {\"choice\": \"more\", \"confidence\": 0.9}}";

fn scores(scratch: &Scratch, arguments: &str) -> Value {
    serde_json::from_slice(&scratch.run(arguments).stdout).unwrap()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Starts a server that always gives `reply`, and names it in `d1.json`. Returns the bodies that it is sent.
fn serve(scratch: &Scratch, reply: &'static str) -> Receiver<Value> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/ask", listener.local_addr().unwrap());
    scratch.write("d1.json", json!({"d1_address": address, "d1_enabled": true}).to_string());
    let (sender, bodies) = mpsc::channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut request = BufReader::new(&stream);
            let headers = request.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let lengths = headers
                .filter_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse::<u64>().ok());
            let length = lengths.sum();
            let _ = sender.send(serde_json::from_reader(request.take(length)).unwrap_or_default());
            write!(stream, "HTTP/1.0 {reply}").unwrap();
        }
    });
    bodies
}

#[test]
fn scores_and_predictions_cover_every_row_in_order() {
    let scratch = Scratch::new();
    let report = scores(scratch.write("rows.jsonl", ROWS), "eval rows.jsonl --predictions out.jsonl");
    assert_eq!(
        (&report["n"], &report["accuracy"], &report["gate"]["rows"]),
        (&json!(3), &json!(0.6667), &json!(2))
    );
    assert_eq!(report["classifiers"]["always_neutral"]["confusion"]["more"]["neutral"], 1);
    let predictions = lines(&scratch.read("out.jsonl"));
    assert_eq!(
        predictions.iter().map(|row| &row["label"]).collect::<Vec<_>>(),
        ["correction", "neutral", "neutral"]
    );
    assert_eq!(predictions[1], json!({"label": "neutral", "theme": null, "gate": "none", "gate_score": 0.0}));
    assert_eq!(scores(&scratch, "eval rows.jsonl --set test")["n"], 1);
}

#[test]
fn a_bad_file_gets_its_line_and_cause_and_nothing_is_written() {
    let scratch = Scratch::new();
    scratch.write("rows.jsonl", ROWS).write("bad.jsonl", format!("{ROWS}{{\"text\": \"hm\"}}"));
    assert_eq!(
        scratch.error("eval bad.jsonl --predictions out.jsonl"),
        "debrief: bad.jsonl, line 4: has no \"label\"\n"
    );
    assert!(!scratch.path("out.jsonl").exists());
    assert!(scratch.error("eval rows.jsonl --predictions ./rows.jsonl").contains("would overwrite"));
}

#[test]
fn rows_with_only_an_id_get_their_words_from_transcripts() {
    let scratch = Scratch::new();
    scratch.write(
        "in/a.jsonl",
        conversation("a", 1, &["add a cart", "Added.", "no, that's wrong, it still fails"]),
    );
    scratch.run("scan --root in --out out");
    let id = &lines(&scratch.read("out/turns.jsonl"))[0]["id"];
    scratch.write("rows.jsonl", json!({"id": id, "label": "correction"}).to_string());
    assert!(scratch.error("eval rows.jsonl").contains("line 1: has no \"text\""));
    assert_eq!(scores(&scratch, "eval rows.jsonl --root in")["accuracy"], 1.0);
}

#[test]
fn d1_is_asked_only_with_its_flag() {
    let scratch = Scratch::new();
    let bodies = serve(&scratch, MORE);
    let texts = ["add a cart", "Added.", "no, that's wrong, it still fails", "Fixed.", "great, commit it"];
    scratch.write("rows.jsonl", ROWS).write("in/a.jsonl", conversation("a", 1, &texts));
    scratch.run("scan --root in --out out --config d1.json");
    scratch.run("eval rows.jsonl --config d1.json");
    assert_eq!(bodies.try_iter().count(), 0);

    scratch.run("scan --root in --out out --config d1.json --d1");
    let report = scratch.json("out/orch_ux.json");
    assert_eq!((&report["classifier"], &report["overall"]["more_requests"]), (&json!("d1"), &json!(1)));
    assert_eq!(bodies.try_iter().map(|body| body["type"].clone()).collect::<Vec<_>>(), ["choice"]);

    let report = scores(&scratch, "eval rows.jsonl --config d1.json --d1");
    assert_eq!(report["classifiers"]["d1"]["classes"]["more"]["predicted"], 3);
    assert_eq!(report["classes"]["more"]["predicted"], 2);
}

#[test]
fn the_first_error_turns_d1_off_and_no_redirect_is_followed() {
    for (reply, cause) in [
        ("307 Temporary Redirect\r\nLocation: /elsewhere\r\n\r\n", "a redirect"),
        ("500 Internal Server Error\r\n\r\nno model", "status 500: no model"),
        ("200 OK\r\n\r\n<html>", "did not answer with a choice"),
    ] {
        let scratch = Scratch::new();
        let bodies = serve(&scratch, reply);
        let output = scratch.write("rows.jsonl", ROWS).run("eval rows.jsonl --config d1.json --d1");
        let warning = String::from_utf8(output.stderr).unwrap();
        assert!(warning.contains("d1 is off") && warning.contains(cause), "{warning}");
        assert_eq!(bodies.try_iter().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn rows_may_come_through_a_pipe() {
    let (scratch, (rows, mut writer)) = (Scratch::new(), std::io::pipe().unwrap());
    std::io::Write::write_all(&mut writer, ROWS.as_bytes()).unwrap();
    drop(writer);
    scratch.command("eval /dev/stdin --predictions out.jsonl").stdin(rows).output().unwrap();
    assert_eq!(scratch.read("out.jsonl").lines().count(), 3);
}
