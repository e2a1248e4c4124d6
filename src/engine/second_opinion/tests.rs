//! The gate over whole sessions, its log, and the figures that check it.

use serde_json::json;

use super::log::Log;
use super::precision::{Case, Estimate, Sample, recommend};
use super::*;
use crate::classify::GateClass;
use crate::evaluate;
use crate::history::tests::Browser;
use crate::id::Id;
use crate::local_model::{Server, Subject};
use crate::settings::Settings;
use crate::stats::{Rate, round_to};
use crate::testing::{all_dates, play, transcript};
use crate::view::gate::{GetGate, GetGateChecks};
use crate::view::panel::GetBrief;
use crate::view::{Query, Slice};
use crate::workspace::Workspace;

const REVIEW: &str =
    "you Review the whole checkout flow for security holes and edge cases. What am I missing?";

fn apply(workspace: &mut Workspace, edit: Edit) {
    evaluate::Edit::Gate(edit).apply(workspace).unwrap();
}

fn scores(workspace: &Workspace) -> Vec<Option<Score>> {
    workspace.corpus().turns.iter().map(|turn| workspace.gate_score(turn)).collect()
}

/// At a threshold that any prompt reaches, unless it skips the gate.
fn promoted(workspace: &Workspace) -> Vec<bool> {
    Standing::of_all(workspace, 0.0).iter().map(|standing| standing.is_promoted).collect()
}

#[test]
fn changing_every_reply_changes_no_verdict() {
    let prompts =
        ["you add a cart", REVIEW, "you Should we use Postgres or SQLite here?", "you why does it fail?"];
    let scores = |work: &str| scores(&play(&prompts.map(|prompt| format!("{prompt}\n{work}\n")).concat()));
    let loud = "run npm test => Should we review this, or audit it?\nplan Weigh the trade-offs\nsay Which is best? Review it.";
    assert_eq!(scores("say Done."), scores(loud));
    assert!(scores(loud)[1].unwrap().0 > scores(loud)[3].unwrap().0);
}

#[test]
fn a_short_message_skips_the_gate_unless_it_has_a_marker() {
    let skips = |prompt| !promoted(&play(&format!("you {prompt}\nsay Done.")))[0];
    assert_eq!(
        ["commit it", "is that safe?", "redis or postgres", "review it"].map(skips),
        [true, false, false, false]
    );
}

#[test]
fn a_promotion_that_is_not_taken_rests_the_gate_for_two_turns() {
    let mut workspace = play(&format!("{REVIEW}\nsay Done.\n").repeat(5));
    assert_eq!(promoted(&workspace), [true, false, false, true, false]);
    let first = workspace.corpus().turns[0].id;
    apply(&mut workspace, Edit::Log(vec![(first, true, Response::Clicked)]));
    assert_eq!(promoted(&workspace), [true, true, false, false, true]);
}

#[test]
fn verdicts_outlive_the_transcripts() {
    let mut browser = Browser::default();
    let first =
        scores(&browser.visit(&[&transcript("one", &format!("{REVIEW}\nsay Done.\nyou ok\nsay Good."))]));
    assert_eq!(scores(&browser.visit(&[])), first);
    assert!(first[0].unwrap().0 > 0);
}

#[test]
fn precision_and_misses_are_reweighted_for_the_sampling() {
    let band = |score, weight, worthy: usize| {
        (0..10).map(move |n| Case {
            turn: Id(u64::from(score) + n as u64),
            score: Score(score, Some(GateClass::Choice)),
            is_worthy: n < worthy,
            weight,
        })
    };
    // Ten labels each from bands of 20, 80 and 900 prompts.
    let cases: Vec<_> = band(900, 2.0, 9).chain(band(520, 8.0, 4)).chain(band(100, 90.0, 1)).collect();
    let estimate = Estimate::of(&cases, 0.5);
    // (18 + 32) / 100, where the plain share is 13 of 20. The sample is worth 100² / 680 = 14.7 cases.
    let (precision, (low, high)) = estimate.precision.unwrap();
    assert_eq!((precision, round_to(low, 3), round_to(high, 3)), (0.5, 0.272, 0.728));
    assert_eq!((estimate.promoted.len(), estimate.missed, estimate.missed_labels), (20, 90.0, vec![Id(100)]));
    assert_eq!((recommend(&cases, 0.6), recommend(&cases, 0.95)), (Some(0.55), None));
}

/// Thirty prompts that skip the gate, and three that score high.
fn mixed() -> Workspace {
    let mut workspace =
        play(&(format!("{REVIEW}\nsay Done.\n") + &"you commit it\nsay Done.\n".repeat(10)).repeat(3));
    workspace.set_settings(Settings { gate_threshold: 0.05, ..workspace.settings().clone() }).unwrap();
    workspace
}

#[test]
fn the_queue_takes_the_bands_in_turn_and_each_label_stands_for_its_band() {
    let mut workspace = mixed();
    let queue: Vec<_> =
        Sample::of(&workspace).queue(4, &[]).iter().map(|turn| (turn.id, turn.user_words > 2)).collect();
    assert_eq!(queue.iter().filter(|(_, is_review)| *is_review).count(), 2);
    let missed = queue.iter().find(|(_, is_review)| !is_review).unwrap().0;
    for (id, is_review) in queue {
        apply(&mut workspace, Edit::Label(id, (is_review || id == missed).then_some(GateClass::Coverage)));
    }
    let estimate = GetGateChecks(None).answer(&mut workspace).accuracy.estimate.unwrap();
    assert_eq!((estimate.precision.unwrap().0, estimate.missed), (1.0, 15.0));
}

#[test]
fn shadow_panels_are_drawn_from_below_the_threshold() {
    let mut workspace = mixed();
    let offered = GetGateChecks(None).answer(&mut workspace).to_shadow;
    assert!(offered.iter().all(|prompt| prompt.text == "commit it"));
    apply(&mut workspace, Edit::Shadow(Shadow { id: offered[0].id, mattered: true }));
    let checks = GetGateChecks(None).answer(&mut workspace);
    assert_eq!(
        (checks.below, checks.mattered, checks.to_shadow[0].id),
        (30, Rate { hits: 1, of: 1 }, offered[1].id)
    );
}

#[test]
fn lift_compares_prompts_of_like_length() {
    let offers = |is_active, prompt_words, taken: u32, all| {
        (0..all).map(move |n| {
            let clicks = u32::from(n < taken);
            Encounter {
                id: Id(0),
                is_active,
                at: 0,
                score: None,
                prompt_words,
                clicks,
                is_declined: false,
                dwell_ms: 0,
            }
        })
    };
    let all: Vec<_> =
        [offers(true, 5, 1, 10), offers(false, 5, 0, 90), offers(true, 80, 18, 30), offers(false, 80, 5, 10)]
            .into_iter()
            .flatten()
            .collect();
    // Unmatched it would be 19/40 - 5/100. Matched, both lengths gain 0.1, with a variance of
    // (0.011574 + 0.000117) / 16 + (0.007538 + 0.020833) * 9 / 16 = 0.016690.
    let lift = Log::of(&all.iter().collect::<Vec<_>>()).lift.unwrap();
    assert_eq!([lift.value, lift.low, lift.high].map(|value| round_to(value, 3)), [0.1, -0.153, 0.353]);
}

#[test]
fn a_brief_stands_alone_and_offers_the_thing_to_review() {
    let key = format!("sk-{}", "a1".repeat(12));
    let mut workspace = play(&format!(
        "you add a cart with {key}\nplan Add it\nread a.ts\nedit cart.ts\nsay Added.\nyou review this\nsay Fine."
    ));
    let brief = GetBrief::OfTurn(workspace.corpus().turns[1].id).answer(&mut workspace);
    assert!(brief.text.contains("add a cart with [masked]") && brief.text.ends_with("review this\n```\n"));
    let titles: Vec<_> = brief.attachments.iter().map(|attachment| &*attachment.title).collect();
    assert_eq!(
        titles,
        [
            "Turn 1, the reply",
            "Turn 1, the plan",
            "Turn 1, a.ts, as read",
            "Turn 1, edit to cart.ts",
            "Turn 2, the reply"
        ]
    );
}

#[test]
fn a_local_gate_leaves_a_prompt_unchecked_until_it_has_answered() {
    let mut workspace = play(&format!("{REVIEW}\nsay Done.\nyou ok\nsay Good."));
    workspace
        .set_settings(Settings { chat_enabled: true, gate_by_chat: true, ..workspace.settings().clone() })
        .unwrap();
    let figures = |workspace: &mut Workspace| {
        let view = GetGate { filter: all_dates(), threshold: None, slice: Slice { offset: 0, limit: 5 } }
            .answer(workspace);
        (view.turns, view.unchecked)
    };
    assert_eq!(figures(&mut workspace), (Rate { hits: 0, of: 1 }, 1));
    let calls = Server::Gate.plan(&workspace, &Subject::Turns(all_dates())).unwrap();
    let [(id, request)] = &calls[..] else { panic!("{calls:?}") };
    assert!(request.body.contains("checkout flow") && !request.body.contains("Done."));
    let choice = json!({"message": {"content": "2"}, "logprobs": {"content": [{"top_logprobs": [{"token": "2", "logprob": 0}]}]}});
    let reply = json!({"choices": [choice]}).to_string();
    workspace.change_local_answers(|answers| answers.record(Server::Gate, *id, &reply)).unwrap();
    assert_eq!(figures(&mut workspace), (Rate { hits: 1, of: 2 }, 0));
}
