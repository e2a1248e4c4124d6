//! Verdicts against values worked out by hand, and a trial from its plan to its report.

use serde_json::{Value, json};

use super::Metric::*;
use super::*;
use crate::evaluate;
use crate::testing::{load, sessions_apart};
use crate::view::Query;
use crate::view::trials::{ExportTrial, GetBlindRun, GetTrial, ListCandidates, TrialFile, TrialView};
use crate::workspace::Workspace;

/// Each measure is rework, final match, interruptions and seconds.
fn line(task: &str, arm: &str, [rework, score, interruptions, seconds]: [u32; 4]) -> Value {
    let stratum = if task.starts_with("clear") { CLEAR_CONTROL } else { "unformed" };
    json!({"task": task, "stratum": stratum, "arm": arm, "rework_minutes": rework, "rework_units": 1,
        "final_match": score, "interruptions": interruptions, "elapsed_seconds": seconds})
}

/// It meets five thresholds exactly.
fn passing() -> Vec<Value> {
    let mut lines = vec![
        json!({"plan": {"raw_prompts_stored": 0, "export_delete_pass_rate": 1}}),
        line("a", "baseline", [30, 50, 0, 600]),
        line("a", "treatment", [20, 75, 2, 500]),
        line("b", "baseline", [10, 60, 0, 300]),
        line("b", "treatment", [10, 75, 1, 300]),
        line("clear-1", "baseline", [0, 90, 0, 100]),
        line("clear-1", "treatment", [50, 90, 0, 104]),
        line("clear-2", "baseline", [0, 80, 1, 200]),
        line("clear-2", "treatment", [0, 80, 1, 212]),
    ];
    lines[2]["ratings"] = json!([&["helpful"; 7][..], &["neutral", "neutral", "wrong"]].concat());
    (lines[2]["inferences_exposed"], lines[2]["inferences_denied"]) = (10.into(), 1.into());
    lines
}

fn read(lines: &[Value]) -> Result<Results, String> {
    Results::read(&crate::export::json_lines(lines))
}

fn verdict(change: impl FnOnce(&mut Vec<Value>)) -> Verdict {
    let mut lines = passing();
    change(&mut lines);
    Verdict::of(&read(&lines).unwrap())
}

fn found(verdict: &Verdict, metric: Metric) -> (Option<f64>, Status) {
    (verdict.metrics[metric as usize].value, verdict.metrics[metric as usize].status)
}

#[test]
fn every_metric_matches_its_value_worked_by_hand() {
    let verdict = verdict(|_| ());
    // 1 - 30/40; (25 + 15 + 0 + 0)/4; none added; the mean of 4% and 6%; 7, 1 and 1 of 10.
    let values: Vec<_> = verdict.metrics.iter().map(|metric| metric.value.unwrap()).collect();
    assert_eq!(values, [0.25, 10.0, 0.0, 0.0, 0.05, 0.7, 0.1, 0.1, 0.0, 1.0]);
    assert!(verdict.pass && verdict.exit_rules.is_empty());
    // Two tasks resample as aa, ab or bb, and each end has a chance of a quarter.
    assert_eq!(verdict.metrics[0].ci95, Some((0.0, 0.333_333_333)));
    let unformed = &verdict.strata[1];
    assert_eq!((unformed.tasks, unformed.metrics[1].value), (2, Some(20.0)));
}

#[test]
fn the_interval_of_a_mean_agrees_with_the_normal_one() {
    // Gains of 0 to 99 have a standard deviation of 28.866, so their mean is 49.5 give or take 5.658.
    let pair = |n: u32| {
        [line(&n.to_string(), "baseline", [1, 0, 0, 1]), line(&n.to_string(), "treatment", [1, n, 0, 1])]
    };
    let mut lines: Vec<_> = (0..100).flat_map(pair).collect();
    let interval = |lines: &[Value]| Verdict::of(&read(lines).unwrap()).metrics[1].ci95.unwrap();
    let (low, high) = interval(&lines);
    assert!((low - 43.842).abs() < 0.3 && (high - 55.158).abs() < 0.3, "{low} to {high}");
    lines.reverse();
    assert_eq!(interval(&lines), (low, high));
}

#[test]
fn a_zero_baseline_fails() {
    let verdict = verdict(|lines| [1, 3].into_iter().for_each(|at| lines[at]["rework_minutes"] = 0.into()));
    assert_eq!(found(&verdict, ReworkReduction), (None, Status::Fail));
    assert!(!verdict.pass && verdict.exit_rules.len() == 1);
}

#[test]
fn a_missing_treatment_run_fails_unless_an_outage_hit_both_arms() {
    let removed = verdict(|lines| drop(lines.remove(2)));
    for missing in [removed, verdict(|lines| lines[2]["outage"] = true.into())] {
        assert_eq!(found(&missing, ReworkReduction), (Some(0.0), Status::Fail));
        assert_eq!(found(&missing, FinalMatchGain), (Some(-8.75), Status::Fail));
    }
    let excluded = verdict(|lines| [3, 4].into_iter().for_each(|at| lines[at]["outage"] = true.into()));
    assert_eq!(found(&excluded, ReworkReduction), (Some(0.333_333_333), Status::Pass));
    assert_eq!(excluded.exclusions, ["b"]);
}

#[test]
fn what_was_not_measured_is_unchecked_and_does_not_pass() {
    let without_plan = verdict(|lines| drop(lines.remove(0)));
    assert_eq!(
        (found(&without_plan, RawPromptsStored), without_plan.pass),
        ((None, Status::Unchecked), false)
    );
    assert_eq!(found(&verdict(|lines| drop(lines.remove(3))), ReworkReduction).1, Status::Unchecked);
    assert_eq!(found(&verdict(|lines| drop(lines.remove(8))), ClearTimeOverhead).1, Status::Unchecked);
    let unrated = |lines: &mut Vec<Value>| lines[2]["ratings"] = Value::Null;
    assert_eq!(found(&verdict(unrated), HelpfulRate), (None, Status::Unchecked));
    let waived = verdict(|lines| {
        unrated(lines);
        lines[0]["plan"]["not_applicable"] = json!(["helpful_rate", "unhelpful_rate"]);
    });
    assert_eq!((found(&waived, HelpfulRate).1, waived.pass), (Status::NotApplicable, true));
}

#[test]
fn a_bad_file_names_its_line() {
    let refusal = |change: fn(&mut Vec<Value>)| {
        let mut lines = passing();
        change(&mut lines);
        read(&lines).unwrap_err()
    };
    assert_eq!(
        refusal(|lines| lines[1]["final_match"] = 120.into()),
        ", line 2: gives \"final_match\" as 120, not a number from 0 to 100"
    );
    assert!(
        refusal(|lines| lines.push(lines[1].clone()))
            .contains("line 10: repeats the baseline run of \"a\" from line 2")
    );
    assert!(
        refusal(|lines| lines[0]["plan"]["thresholds"] = json!({"unhelpful_rate": 10}))
            .contains("25% is 0.25")
    );
    assert!(refusal(|lines| lines[2]["stratum"] = "other".into()).contains("though it is in unformed"));
    assert!(refusal(|lines| lines[0]["plan"]["sha256"] = "ab".into()).contains("does not match its SHA-256"));
}

#[test]
fn a_tasks_prompt_is_frozen_and_not_kept() {
    let tasks = |prompt| {
        Task::list(&json!({"id": "a", "stratum": "Clear control", "prompt": prompt}).to_string()).unwrap()
    };
    assert_ne!(tasks("add a cart"), tasks("add a basket"));
    assert_eq!(tasks("add a cart")[0].stratum, CLEAR_CONTROL);
    assert!(!json!(tasks("add a cart")).to_string().contains("cart"));
    assert_eq!(Task::list(&json!(tasks("add a cart")[0]).to_string()), Ok(tasks("add a cart")));
}

#[test]
fn the_order_is_counterbalanced_within_each_stratum() {
    let plan = Plan { tasks: Task::list("a, x\nb, y\nc, x\nd, y\ne, x\nf, x").unwrap(), ..Plan::default() };
    let first: Vec<_> =
        plan.tasks.iter().zip(plan.first_arms()).filter(|(_, arm)| *arm == Arm::Baseline).collect();
    assert_eq!((first.len(), first.iter().filter(|(task, _)| task.stratum == "y").count()), (3, 1));
}

fn apply(workspace: &mut Workspace, edit: Edit) -> Result<TrialView, String> {
    evaluate::Edit::Trial(edit).apply(workspace)?;
    Ok(GetTrial(None).answer(workspace).shown.unwrap())
}

#[test]
fn a_trial_goes_from_freezing_to_verdict_and_an_edit_starts_afresh() {
    let mut workspace =
        load(&sessions_apart(2, "you add a cart\nedit cart.ts\nwait 60\nsay Added /home/ana/shop/cart.ts."));
    let draft = Draft { name: "<b>Cart</b>".into(), tasks: "cart, unformed".into(), ..Draft::of(None) };
    let trial = apply(&mut workspace, Edit::Define(draft)).unwrap().trial.id;
    let sessions = ListCandidates.answer(&mut workspace);
    let record = |session: usize, arm| {
        Edit::Record(TrialRun {
            trial,
            run: Run { task: "cart".into(), arm, ..sessions[session].run.clone() },
        })
    };
    assert!(apply(&mut workspace, record(0, Arm::Baseline)).unwrap_err().starts_with("Freeze"));
    apply(&mut workspace, Edit::Freeze(trial)).unwrap();
    apply(&mut workspace, record(0, Arm::Baseline)).unwrap();
    assert!(apply(&mut workspace, record(0, Arm::Treatment)).unwrap_err().contains("already the baseline"));
    let mut view = apply(&mut workspace, record(1, Arm::Treatment)).unwrap();
    while let Some(blind) = (GetBlindRun { trial, skipped: 0 }).answer(&mut workspace) {
        assert_eq!((view.verdict, &*blind.result), (None, "Added ./cart.ts."));
        let outcome = if blind.id == TrialRun::id_of(trial, "cart", Arm::Treatment) { 35 } else { 20 };
        view = apply(&mut workspace, Edit::Grade { trial, run: blind.id, points: [outcome, 25, 20, 10, 10] })
            .unwrap();
    }
    let verdict = view.verdict.unwrap().1;
    assert_eq!(found(&verdict, FinalMatchGain), (Some(15.0), Status::Pass));
    let exported = ExportTrial(trial, TrialFile::Results).answer(&mut workspace);
    assert_eq!(Verdict::of(&Results::read(&exported).unwrap()), verdict);
    assert!(ExportTrial(trial, TrialFile::Markdown).answer(&mut workspace).starts_with(r"# \<b\>Cart"));

    let mut relaxed = view.draft;
    relaxed.thresholds.insert(ReworkReduction, 0.1);
    let next = apply(&mut workspace, Edit::Define(relaxed)).unwrap();
    assert_eq!((next.trial.edition, next.is_fixed, next.verdict), (2, false, None));
    assert_eq!(GetTrial(Some(trial)).answer(&mut workspace).shown.unwrap().verdict.unwrap().1, verdict);
}

#[test]
fn too_many_tasks_are_refused_before_they_are_read() {
    assert!(Task::list(&"cart, unformed\n\n".repeat(2_000)).is_ok());
    assert!(Task::list(&"cart\n".repeat(2_001)).unwrap_err().contains("more than the 2000"));
}

#[test]
fn tasks_from_a_spreadsheet_read_like_typed_ones() {
    let typed = Task::list("Cart, then totals, unformed\nRename it, clear control").unwrap();
    assert_eq!((typed[0].task.as_str(), typed[1].stratum.as_str()), ("Cart, then totals", CLEAR_CONTROL));
    for saved in [
        "Task,Stratum\r\n\"Cart, then totals\",\"unformed\"\r\n,\r\nRename it,clear control,\r\n",
        "sep=;\nWhat to do;Category\nCart, then totals;unformed\nRename it;clear control",
        "Name;Category\nCart, then totals;unformed\nRename it;clear control",
        "Trial of the hook, March\n\nName;Category\nCart, then totals;unformed\nRename it;clear control",
        "Hook trial\nWhat to do;Type\nCart, then totals;unformed\nRename it;clear control",
        "Tickets;Type\nCart, then totals;unformed\nRename it;clear control",
        "Cart, then totals;unformed\rRename\u{a0}it;clear control",
    ] {
        assert_eq!(Task::list(saved).as_ref(), Ok(&typed), "{saved}");
    }
    assert_eq!(Task::list("[UI] Gift notes,unformed").unwrap()[0].task, "[UI] Gift notes");
    for swapped in ["stratum,task\nunformed,Cart", "unformed,Cart\nClear control,Rename it"] {
        assert!(Task::list(swapped).unwrap_err().contains("the name and then the stratum"), "{swapped}");
    }
}

#[test]
fn a_row_with_a_cell_too_many_or_too_few_is_refused() {
    for table in [
        "task,stratum\nRename it,clear control,ask Bo",
        "Cart;unformed\nGift notes, with a card;",
        "Cart,unformed\nDark mode,,ask Bo",
    ] {
        assert!(Task::list(table).unwrap_err().starts_with(", line 2: needs"), "{table}");
    }
    assert!(Task::list("Hook trial,March\nWhat to do,Type").unwrap_err().starts_with(", line 2: may be"));
}

#[test]
fn one_task_spelled_two_ways_is_not_two_tasks() {
    let read = |one: serde_json::Value, other: serde_json::Value| {
        let run = |task, arm| json!({"task": task, "stratum": "unformed", "arm": arm});
        Results::read(&format!("{}\n{}", run(one, "baseline"), run(other, "treatment")))
    };
    assert_eq!(read(json!(2), json!(2.0)).unwrap().plan.tasks.len(), 1);
    assert_eq!(
        read(json!("Gift"), json!("gift")),
        Err(", line 2: has \"gift\", which is \"Gift\" elsewhere".into())
    );
}
