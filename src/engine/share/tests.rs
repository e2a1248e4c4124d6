//! Neither shared file may hold anyone's words.

use super::Summary;
use crate::stats::Rate;
use crate::testing::{START, Script, all_dates, load, millis};
use crate::view::Query;
use crate::view::team::{GetShared, Shared};

fn shared(name_projects: bool) -> Shared {
    let script = "model MARKER-model\nyou MARKER prompt\nread MARKER.txt\nrun MARKER => MARKER failed
        steer no, wrong MARKER\nworker MARKER :: MARKER brief :: MARKER report :: 9000\nsay MARKER reply
        raw {\"type\": \"custom-title\", \"customTitle\": \"MARKER title\", \"gitBranch\": \"MARKER\"}
        command /MARKER MARKER\nplan MARKER => rejected: MARKER\nyou thanks\nsay Done.\nyou go on\nsay Done.";
    let file =
        Script::new("MARKER", "/MARKER/<b>MARKER-project", millis(START)).play(script).jsonl().to_owned();
    GetShared { filter: all_dates(), name_projects }.answer(&mut load(&[("MARKER.jsonl", file)]))
}

#[test]
fn a_marker_in_every_text_reaches_neither_file() {
    let Shared { summary, json, html } = shared(false);
    assert_eq!(summary.pushback, Rate { hits: 2, of: 3 });
    assert!(!json.contains("MARKER") && !html.contains("MARKER"));
    assert_eq!(Summary::read(&json), Ok(summary));
}

#[test]
fn project_names_are_shared_on_request_and_stay_text() {
    let Shared { json, html, .. } = shared(true);
    assert_eq!((json.matches("MARKER").count(), html.matches("MARKER").count()), (1, 1));
    assert!(html.contains("&lt;b&gt;MARKER-project"));
}

#[test]
fn the_first_version_still_opens_and_a_bad_file_is_refused() {
    let kept = include_str!("../../../tests/fixtures/stored/summary-v1.json");
    assert_eq!(Summary::read(kept).unwrap().pushback, Rate { hits: 31, of: 100 });
    assert!(Summary::read(&kept.replace("\"version\": 1", "\"version\": 2")).unwrap_err().contains("newer"));
    assert!(Summary::read(&kept.replace("\"hits\": 31", "\"hits\": 310")).unwrap_err().contains("damaged"));
    assert!(Summary::read(&kept.repeat(3_000)).unwrap_err().contains("not a Debrief summary"));
    assert!(Summary::read("[]").unwrap_err().contains("not a Debrief summary"));
}
