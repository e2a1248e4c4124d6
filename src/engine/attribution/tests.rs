//! Causes and rework, through the edits and queries that the page sends.

use super::*;
use crate::evaluate;
use crate::stats::Rate;
use crate::testing::{all_dates, play};
use crate::view::Query;
use crate::view::causes::{CauseCard, GetCauseCard};
use crate::workspace::Workspace;

const SCRIPT: &str = "you add a cart\nread cart.ts\nedit cart.ts\nwait 120\nrun npm test\nsay Added.
    you now style it\nedit cart.css\nrun cat cart.css\nwait 60\nsay Styled.
    you no, that's wrong\nedit basket.ts\nsay Redone.\nyou that's wrong too\nsay Fixed.";

fn apply(workspace: &mut Workspace, edit: Edit) -> Result<(), String> {
    evaluate::Edit::Cause(edit).apply(workspace).map(drop)
}

fn card(workspace: &mut Workspace, place: usize) -> CauseCard {
    GetCauseCard { filter: all_dates(), place: Some(place) }.answer(workspace).card.unwrap()
}

fn misunderstood(workspace: &Workspace) -> Attribution {
    let turns = &workspace.corpus().turns;
    Attribution {
        id: turns[1].id,
        primary: Cause::IntentMisunderstanding,
        secondary: vec![Cause::IntentChange],
        discarded: vec![turns[0].id, turns[1].id],
        conditions: [true; 4],
        minutes: 3.0,
        units: 3,
    }
}

fn summary(workspace: &Workspace) -> Summary {
    Summary::of(&workspace.corpus().turns, workspace.book())
}

#[test]
fn a_card_offers_each_earlier_turns_minutes_and_units_and_guesses_no_cause() {
    let card = card(&mut play(SCRIPT), 1);
    let work: Vec<_> = card.earlier.iter().map(|turn| (turn.minutes, turn.units)).collect();
    assert_eq!(work, [(Some(2.0), 2), (Some(1.0), 1)]);
    assert_eq!(card.saved, None);
}

#[test]
fn rework_counts_only_with_all_four_conditions() {
    let mut workspace = play(SCRIPT);
    let whole = misunderstood(&workspace);
    apply(&mut workspace, Edit::Save(Attribution { conditions: [true, true, false, true], ..whole.clone() }))
        .unwrap();
    assert_eq!(
        (summary(&workspace).rework_minutes, summary(&workspace).attributed),
        (0.0, Rate { hits: 1, of: 2 })
    );
    apply(&mut workspace, Edit::Save(whole)).unwrap();
    assert_eq!((summary(&workspace).rework_minutes, summary(&workspace).rework_units), (3.0, 3));
}

#[test]
fn an_account_that_breaks_the_protocol_is_refused() {
    let mut workspace = play(SCRIPT);
    let sound = misunderstood(&workspace);
    apply(&mut workspace, Edit::Save(sound.clone())).unwrap();
    let later = workspace.corpus().turns[2].id;
    for (broken, words) in [
        (Attribution { secondary: vec![Cause::ToolError], ..sound.clone() }, "causal order"),
        (Attribution { primary: Cause::ExecutionError, ..sound.clone() }, "only where"),
        (Attribution { discarded: Vec::new(), ..sound.clone() }, "Mark the turns"),
        (Attribution { id: later, ..sound }, "already counted"),
    ] {
        assert!(apply(&mut workspace, Edit::Save(broken)).unwrap_err().contains(words), "{words}");
    }
}

#[test]
fn a_disputed_account_counts_once_it_is_adjudicated() {
    let (mut mine, mut theirs) = (play(SCRIPT), play(SCRIPT));
    let own = misunderstood(&mine);
    let slip = Attribution { primary: Cause::ExecutionError, conditions: [false; 4], ..own.clone() };
    apply(&mut theirs, Edit::Save(slip)).unwrap();
    apply(&mut mine, Edit::Save(own.clone())).unwrap();
    let import = Edit::ImportReview { name: "ben.jsonl".into(), jsonl: export(theirs.book()) };
    apply(&mut mine, import.clone()).unwrap();
    assert_eq!((summary(&mine).disputed, summary(&mine).rework_minutes), (vec![own.id], 0.0));
    assert_eq!(card(&mut mine, 1).disputes[0].reviewer, "ben");

    apply(&mut mine, Edit::Save(own)).unwrap();
    apply(&mut mine, import).unwrap();
    let settled = summary(&mine);
    assert_eq!((settled.disputed.len(), settled.rework_minutes), (0, 3.0));
    assert_eq!(settled.agreement, Rate { hits: 0, of: 1 });
}

#[test]
fn two_reviewers_whose_files_have_the_usual_name_stay_two() {
    let mut workspace = play(SCRIPT);
    for cause in ["tool_error", "execution_error", "tool_error"] {
        let jsonl = format!(r#"{{"id": "00000000000000aa", "primary": "{cause}"}}"#);
        apply(&mut workspace, Edit::ImportReview { name: FILE_NAME.into(), jsonl }).unwrap();
    }
    let reviews = workspace.book().reviews.values().map(|it| (&*it.reviewer, it.attribution.primary));
    let expected = [("causes", Cause::ToolError), ("causes 2", Cause::ExecutionError)];
    assert_eq!(reviews.collect::<std::collections::BTreeMap<_, _>>(), expected.into());
}

#[test]
fn a_bad_review_names_its_line_and_changes_nothing() {
    let mut workspace = play(SCRIPT);
    let jsonl = "{\"id\":\"00000000000000aa\",\"primary\":\"tool_error\"}\n{\"id\":\"00000000000000ab\",\"primary\":\"luck\"}";
    let refusal = apply(&mut workspace, Edit::ImportReview { name: "ben.jsonl".into(), jsonl: jsonl.into() });
    assert!(refusal.unwrap_err().starts_with("ben.jsonl, line 2: gives \"primary\" as \"luck\""));
    assert!(workspace.book().reviews.is_empty());
}
