//! `debrief trial`.

use debrief::trial::{Plan, Results};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::Scratch;

/// One task, whose rework falls from 40 minutes to `treated`.
fn results(task: &str, stratum: &str, treated: u32) -> String {
    let run = |arm, minutes| json!({"task": task, "stratum": stratum, "arm": arm, "rework_minutes": minutes});
    format!("{}\n{}\n", run("baseline", 40), run("treatment", treated))
}

fn printed(arguments: &str, file: &str) -> String {
    String::from_utf8(Scratch::new().write("cart.jsonl", file).run(arguments).stdout).unwrap()
}

fn refusal(file: &str) -> String {
    Scratch::new().write("cart.jsonl", file).error("trial cart.jsonl")
}

#[test]
fn the_verdict_gives_each_metric_against_its_threshold() {
    for (treated, reduction, status) in [(20, 0.5, "pass"), (36, 0.1, "fail")] {
        let verdict = printed("trial cart.jsonl", &results("cart", "unformed", treated));
        let verdict: Value = serde_json::from_str(&verdict).unwrap();
        let rework = &verdict["metrics"][0];
        assert_eq!((&rework["name"], &rework["status"]), (&json!("rework_reduction"), &json!(status)));
        assert!((rework["value"].as_f64().unwrap() - reduction).abs() < 1e-9, "{rework}");
        assert_eq!(verdict["pass"], false, "the other metrics were not measured");
    }
}

#[test]
fn names_stay_text_in_the_markdown_report() {
    let name = "<img src=x> ![a](b) | `c`\n# d";
    let report = printed("trial cart.jsonl --markdown", &results(name, name, 20));
    assert!(report.starts_with("# cart\n"), "{report}");
    let mut text = String::new();
    for event in Parser::new_ext(&report, Options::ENABLE_TABLES) {
        match event {
            Event::Text(part) => text += &part,
            Event::Html(_) | Event::InlineHtml(_) | Event::Code(_) | Event::Start(Tag::Image { .. }) => {
                panic!("{event:?} in {report}")
            }
            _ => {}
        }
    }
    assert!(text.contains(&name.replace('\n', " ")), "{report}");
}

#[test]
fn a_bad_run_is_named_by_file_and_line() {
    let file = results("cart", "unformed", 20).replace("treatment", "control");
    let cause = "gives \"arm\" as \"control\", not baseline or treatment";
    assert_eq!(refusal(&file), format!("debrief: cart.jsonl, line 2: {cause}\n"));
    assert_eq!(refusal(""), "debrief: cart.jsonl holds no runs\n");
}

#[test]
fn a_plan_that_changed_after_it_was_frozen_is_refused() {
    let Results { plan, runs } = Results::read(&results("cart", "unformed", 20)).unwrap();
    let digest = plan.digest();
    let frozen = Results { plan: Plan { sha256: Some(digest.clone()), ..plan }, runs }.write();
    assert!(printed("trial cart.jsonl", &frozen).contains(&digest));
    assert!(refusal(&frozen.replace("0.25", "0.05")).contains("changed after it was frozen"));
}

#[test]
fn a_trial_past_its_limit_of_tasks_is_refused() {
    let file: String = (0..=2_000).map(|task| results(&task.to_string(), "unformed", 20)).collect();
    assert!(refusal(&file).contains("line 4001: is past the 2000 tasks"));
}
