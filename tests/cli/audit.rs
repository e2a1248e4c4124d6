//! `audit.json` from `debrief scan`.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Scratch, conversation};

const WORKER_FILE: &str = "projects/shop/one/subagents/agent-a1.jsonl";

#[test]
fn a_workers_file_modified_since_the_scan_began_is_unchecked() {
    let spending =
        |text: String| text.replace(r#""message":{"#, r#""message":{"usage":{"input_tokens":10},"#);
    let worker = conversation("work", 1, &["Survey the code", "All fine."]).replace(r#""work""#, r#""one""#);
    let scratch = Scratch::new();
    scratch.write("projects/shop/one.jsonl", spending(conversation("one", 1, &["Add a footer", "Added."])));
    scratch.write(WORKER_FILE, spending(worker));
    let session = || {
        scratch.run("scan --root projects --out report");
        scratch.json("report/audit.json")["sessions"][0].take()
    };
    let settled = session();
    assert_eq!(
        (&settled["totals"]["combined_total"], &settled["flags"][8]["value"]),
        (&20.into(), &"no".into())
    );

    let file = File::options().append(true).open(scratch.path(WORKER_FILE)).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(600)).unwrap();
    let changing = session();
    assert_eq!(changing["totals"]["total"], 10);
    assert!(changing["totals"]["combined_total"].is_null());
    assert_eq!(changing["flags"][8]["value"], "unchecked");
    assert_eq!(changing["subagents"]["unchecked_files"][0], WORKER_FILE);
}
