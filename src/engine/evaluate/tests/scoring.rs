//! Scores, adaptation and the corrected rate.

use serde_json::json;

use super::*;
use crate::analyse::Filter;
use crate::classify::{Classifier, PhraseRule};
use crate::evaluate::cases::Contender;
use crate::evaluate::comparison::{Behind, Column};
use crate::history::tests::Browser;
use crate::settings::Settings;
use crate::stats::Rate;
use crate::view::Slice;
use crate::view::evaluate::{GetCorrectedRate, GetEvaluation, ListCases, TryRules};
use crate::view::labels::Adapt;

fn column(tab: &mut Tab, set: Option<LabelSet>, contender: Contender) -> Column {
    tab.ask(GetEvaluation(set)).columns.into_iter().find(|column| column.contender == contender).unwrap()
}

#[test]
fn classifiers_are_scored_on_their_own_verdicts_and_not_on_the_labels() {
    let mut tab = Tab::new(sessions(10));
    tab.label_all(Queue::Uncertain);
    let combined = column(&mut tab, None, Contender::Combined).scores.unwrap();
    assert_eq!(
        (combined.accuracy, combined.recall[0]),
        (Rate { hits: 30, of: 40 }, Rate { hits: 10, of: 20 })
    );
    let baseline = column(&mut tab, None, Contender::AlwaysNeutral);
    assert_eq!((baseline.difference.wins, baseline.difference.losses, baseline.is_noise), (0, 10, false));
    assert_eq!(column(&mut tab, None, Contender::D1).scores, None);

    let curve = tab.ask(GetEvaluation(None)).curve;
    assert_eq!((curve[0].precision, curve[0].recall), (Rate { hits: 20, of: 40 }, Rate { hits: 20, of: 20 }));
    assert!(curve.is_sorted_by(|low, high| low.recall.hits >= high.recall.hits));
}

#[test]
fn a_test_sets_mistakes_open_only_once_it_is_marked_as_seen() {
    let mut tab = Tab::new(sessions(5));
    tab.edit(Edit::Draw { seed: 1 }).unwrap();
    tab.label_all(Queue::Test);
    let (set, contender) = (tab.ask(GetEvaluation(None)).set, Contender::Combined);
    let total = |tab: &mut Tab, verdict| {
        let behind = Behind::Cells { contender, label: Some(Reaction::Correction), verdict: Some(verdict) };
        tab.ask(ListCases { set, behind, slice: Slice { offset: 0, limit: 1 } }).map(|cases| cases.total)
    };
    assert_eq!((total(&mut tab, Reaction::Correction), total(&mut tab, Reaction::Neutral)), (Some(5), None));
    tab.edit(Edit::MarkSeen(set)).unwrap();
    assert_eq!(total(&mut tab, Reaction::Neutral), Some(5));
}

#[test]
fn an_edit_to_the_rules_shows_what_it_fixes_and_breaks_and_is_then_in_sample() {
    let mut tab = Tab::new(sessions(2));
    tab.label_all(Queue::Uncertain);
    let before = tab.workspace.settings().detector.clone();
    let mut after = before.clone();
    after.own_rules.push(PhraseRule::new(r"\bthe\b", Reaction::Correction, None));
    let effect = tab.ask(TryRules { before, after: after.clone() }).unwrap();
    assert_eq!((effect.fixed.total, effect.broken.total, effect.dev_rows), (2, 2, 8));
    assert_eq!(effect.broken.rows[0].message, "now the footer");

    assert!(!column(&mut tab, None, Contender::Combined).is_in_sample);
    tab.workspace.set_settings(Settings { detector: after, ..Settings::default() }).unwrap();
    assert!(column(&mut tab, None, Contender::Combined).is_in_sample);
}

#[test]
fn only_dev_labels_adapt_the_model() {
    for (set, adapts) in [("dev", true), ("holdout", false), ("test", false)] {
        let mut workspace = crate::testing::play("you add a cart\nsay Added.\nyou pineapple for the basket");
        workspace.set_settings(Settings::default()).unwrap();
        assert_eq!(workspace.settings().detector.classifier, Classifier::Model);
        let mut tab = Tab::new(workspace);
        // This person has a word of their own for "wrong".
        let row = |n| {
            let (word, label) =
                if n % 2 == 0 { ("pineapple", "correction") } else { ("go ahead", "neutral") };
            format!("{}\n", json!({"text": format!("{word} for the item {n}"), "label": label, "set": set}))
        };
        tab.import(&(0..80).map(row).collect::<String>(), false).unwrap();
        assert_eq!((tab.pushbacks(), tab.ask(Adapt), tab.ask(Adapt)), (0, adapts, false));
        assert_eq!(tab.pushbacks(), usize::from(adapts));
        assert_eq!(column(&mut tab, None, Contender::AdaptedModel).is_in_sample, adapts);
    }
}

#[test]
fn only_the_random_sample_corrects_the_rate() {
    let mut tab = Tab::new(sessions(200));
    for turn in (1..200).step_by(5) {
        tab.label(tab.id(turn), Reaction::Correction).unwrap();
    }
    assert_eq!(tab.ask(GetCorrectedRate(all_dates())), None);

    tab.edit(Edit::Draw { seed: 1 }).unwrap();
    tab.label_all(Queue::Test);
    let answer = tab.ask(GetCorrectedRate(all_dates())).unwrap();
    let (low, high) = answer.corrected.interval;
    assert!(answer.corrected.uncorrected.value().unwrap() < low && low < 0.5 && 0.5 < high, "{answer:?}");
    let elsewhere = Filter { project: Some("garden".into()), ..all_dates() };
    assert!(!answer.ignores_filter && tab.ask(GetCorrectedRate(elsewhere)).unwrap().ignores_filter);
}

#[test]
fn with_every_turn_labelled_the_corrected_rate_is_exact() {
    let mut tab = Tab::new(sessions(6));
    tab.edit(Edit::Draw { seed: 1 }).unwrap();
    tab.label_all(Queue::Test);
    let corrected = tab.ask(GetCorrectedRate(all_dates())).unwrap().corrected;
    assert_eq!((corrected.rate, corrected.interval), (0.5, (0.5, 0.5)));
}

#[test]
fn stored_history_gives_the_corrected_rate_of_its_transcripts() {
    let steered = SESSION.replace("say Moved.", "run npm test\nsteer no, wrong file\nsay Moved.");
    let (mut browser, mut tab) = (Browser::default(), Tab::new(load(&sessions_apart(60, &steered))));
    tab.edit(Edit::Draw { seed: 1 }).unwrap();
    tab.label_all(Queue::Test);
    browser.save(&mut tab.workspace);
    let with_text = tab.ask(GetCorrectedRate(all_dates())).unwrap();
    assert_eq!(tab.reopen(browser.visit(&[])).ask(GetCorrectedRate(all_dates())), Some(with_text));
}

#[test]
fn labels_of_one_reaction_teach_nothing() {
    let mut tab = Tab::new(sessions(10));
    let before = tab.deal(Queue::Uncertain);
    before.iter().take(25).for_each(|card| drop(tab.label(card.id, Reaction::Correction).unwrap()));
    assert!(before.len() >= 25 && !tab.ask(Adapt) && !tab.workspace.detector().is_adapted());
}
