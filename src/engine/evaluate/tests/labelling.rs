//! Labels in the figures and in the store, and the queues.

use serde_json::Value;

use super::*;
use crate::classify::{Judge, Theme};
use crate::corpus::Mark;
use crate::evaluate::sha256;
use crate::export::Export;
use crate::testing::{empty, play};
use crate::view::load::Prepare;
use crate::view::load::{Clear, LoadSample};

#[test]
fn a_label_overrules_the_detector_except_in_comparisons() {
    let mut tab = Tab::new(sessions(1));
    let (id, turns) = (tab.id(1), tab.workspace.corpus().turns.as_ptr());
    tab.label(id, Reaction::Correction).unwrap();
    let turn = tab.workspace.corpus().turn(id).unwrap();
    assert_eq!((turn.mark(), turn.blind_mark()), (Mark::Correction, Mark::Neutral));
    assert_eq!(
        (turn.reaction.unwrap().judge, turn.detected().unwrap().reaction),
        (Judge::Label, Reaction::Neutral)
    );
    assert_eq!(tab.workspace.corpus().turns.as_ptr(), turns, "the corpus was assembled again");
    assert_eq!((tab.pushbacks(), tab.reopen(sessions(1)).pushbacks()), (2, 2));

    tab.edit(Edit::Label { id, choice: None, set: LabelSet::Dev }).unwrap();
    assert_eq!((tab.pushbacks(), tab.store.len()), (1, 0));
}

#[test]
fn no_text_is_stored_until_the_person_agrees_and_then_it_is_masked() {
    let mut tab =
        Tab::new(play("you log in\nsay Done.\nyou use password=tulip-garden-9 for the orchid shop"));
    let stored = |tab: &Tab| tab.store.values().cloned().collect::<String>();
    assert!(tab.label(tab.id(0), Reaction::Neutral).unwrap().asks_about_excerpts);
    assert!(!stored(&tab).contains("orchid"));

    assert!(!tab.edit(Edit::KeepExcerpts(true)).unwrap().asks_about_excerpts);
    assert!(stored(&tab).contains("password=[masked] for the orchid"));
    assert_eq!(crate::evaluate::cases::of_set(&tab.reopen(empty()).workspace, LabelSet::Dev).len(), 1);

    tab.edit(Edit::KeepExcerpts(false)).unwrap();
    assert!(!tab.label(tab.id(0), Reaction::More).unwrap().asks_about_excerpts);
    assert!(!stored(&tab).contains("orchid"));
}

#[test]
fn a_secret_is_masked_though_the_context_ends_inside_it() {
    let reply = format!("say Set API_KEY={} now.", "tulip9".repeat(80));
    let mut tab = Tab::new(play(&format!("you log in\n{reply}\nyou that's wrong\nsay Fixed.")));
    tab.edit(Edit::KeepExcerpts(true)).unwrap();
    tab.label(tab.id(0), Reaction::Correction).unwrap();
    for text in [format!("{:?}", tab.store), crate::evaluate::rows::write(&tab.workspace, true)] {
        assert!(text.contains("[masked] now.") && !text.contains("tulip"), "{text}");
    }
}

#[test]
fn labels_on_sample_data_are_never_stored_or_mixed() {
    let mut tab = Tab::new(sessions(1));
    let own = tab.id(1);
    tab.label(own, Reaction::Correction).unwrap();
    tab.ask(LoadSample);
    assert!(!tab.workspace.book().labels.contains_key(&own));
    assert_eq!(tab.label(tab.id(0), Reaction::More), Ok(Edited::default()));
    assert_eq!(tab.workspace.corpus().turns[0].reaction.unwrap().judge, Judge::Label);
    tab.ask(Clear);
    assert_eq!(tab.workspace.book().labels.keys().collect::<Vec<_>>(), [&own]);
}

#[test]
fn the_first_stored_version_opens_and_a_damaged_entry_costs_only_itself() {
    let entry = |line| serde_json::from_str(line).map(|(key, json): (String, Value)| (key, json.to_string()));
    let kept = include_str!("../../../../tests/fixtures/labels-v1.jsonl");
    let mut entries: Vec<_> = kept.lines().map(entry).collect::<Result<_, _>>().unwrap();
    entries.push(("label/00000000000000a3".into(), r#"{"version": 99}"#.into()));
    let mut workspace = empty();
    assert_eq!(
        workspace.load_labels(&entries),
        ["The stored entry label/00000000000000a3 was saved by a newer version of Debrief."]
    );
    let (book, test) = (workspace.book(), LabelSet::Test(1_773_133_300_000));
    assert_eq!(book.labels[&Id(0xa1)].theme, Some(Theme::Visible));
    assert_eq!(book.drawn()[&Id(0xa2)], (test, 12.5));
    assert_eq!(book.freezes[&test].sha256, sha256(book.in_set(test)));
    assert_eq!(book.excerpts[&Id(0xa1)].text, "the cart is still empty");
    assert_eq!(book.opinions_on(Id(0xa1)).next().unwrap().settled_from, Some(Reaction::Neutral));
    assert!(book.seen.contains_key(&LabelSet::Holdout) && book.keeps_excerpts() == Some(true));
}

#[test]
fn a_frozen_set_takes_no_change_until_it_is_unfrozen() {
    let mut tab = Tab::new(sessions(1));
    tab.label(tab.id(0), Reaction::Correction).unwrap();
    tab.edit(Edit::Freeze(LabelSet::Dev)).unwrap();
    assert!(tab.label(tab.id(0), Reaction::More).unwrap_err().contains("frozen"));
    assert!(tab.import(r#"{"text": "ok", "label": "neutral"}"#, false).unwrap_err().contains("line 1"));
    tab.edit(Edit::Unfreeze(LabelSet::Dev)).unwrap();
    assert!(tab.label(tab.id(1), Reaction::More).is_ok());
}

#[test]
fn test_cards_are_blind_and_their_turns_reach_no_other_queue_or_set() {
    let mut tab = Tab::new(sessions(40));
    let labelled = tab.id(0);
    tab.label(labelled, Reaction::Correction).unwrap();
    tab.edit(Edit::Draw { seed: 1 }).unwrap();
    let (test, others) = (tab.deal(Queue::Test), tab.deal(Queue::Uncertain));
    assert_eq!((test.len(), others.len()), (100, 59));
    assert!(test.iter().all(|card| card.hints.is_none() && card.id != labelled));
    assert!(others.iter().all(|card| card.hints.is_some() && test.iter().all(|it| it.id != card.id)));

    tab.label(test[0].id, Reaction::More).unwrap();
    assert!(matches!(tab.workspace.book().labels[&test[0].id].set, LabelSet::Test(_)));
    assert_eq!(tab.deal(Queue::Test)[..], test[1..]);
}

#[test]
fn the_queues_put_doubt_first_and_hold_only_disagreements() {
    let mut tab = Tab::new(empty());
    tab.ask(LoadSample);
    let lead = |card: &Card| {
        let mut chances = card.hints.as_ref()?.model.chances?;
        chances.sort_by(f32::total_cmp);
        Some(chances[2] - chances[1])
    };
    let leads: Vec<_> = tab.deal(Queue::Uncertain).iter().filter_map(lead).collect();
    assert!(leads.len() > 50 && leads.is_sorted());
    let disputed: Vec<_> = tab.deal(Queue::Disagree).into_iter().filter_map(|card| card.hints).collect();
    assert!(!disputed.is_empty() && disputed.iter().all(|hints| hints.model.reaction != hints.rules));
}

#[test]
fn undo_keeps_what_another_tab_labelled() {
    let (mut tab, mut other) = (Tab::new(sessions(1)), Tab::new(sessions(1)));
    let id = tab.id(0);
    let mut hear_of = |tab: &mut Tab, reaction| {
        other.label(id, reaction).unwrap();
        tab.ask(LoadLabels(other.store.clone().into_iter().collect()));
    };
    let undo = |tab: &mut Tab| {
        let is_done = tab.edit(Edit::Undo { id, dealt_with: None, set: LabelSet::Dev }).is_ok();
        (is_done, tab.workspace.book().labels.get(&id).map(|label| label.reaction))
    };
    hear_of(&mut tab, Reaction::More);
    tab.label(id, Reaction::Correction).unwrap();
    assert_eq!(undo(&mut tab), (true, Some(Reaction::More)));
    tab.label(id, Reaction::Correction).unwrap();
    hear_of(&mut tab, Reaction::Neutral);
    assert_eq!(undo(&mut tab), (false, Some(Reaction::Neutral)));
}

#[test]
fn rules_and_words_follow_a_label_whether_or_not_they_were_prepared() {
    let files = |tab: &Tab| {
        [Export::Rules, Export::Proof, Export::Audit].map(|it| it.write(&tab.workspace, &all_dates()))
    };
    let (mut prepared, mut plain) = (Tab::new(sessions(300)), Tab::new(sessions(300)));
    let steps = std::iter::repeat_with(|| prepared.ask(Prepare)).take_while(|&has_more| has_more).count();
    assert!(steps > 6, "{steps}");
    let before = files(&prepared);
    for tab in [&mut prepared, &mut plain] {
        tab.label_all(Queue::Uncertain);
    }
    prepared.ask(Prepare);
    assert_eq!(files(&prepared), files(&plain));
    assert_ne!(files(&prepared), before);
    let corrections = |tab: &Tab| Vec::from_iter(tab.workspace.words().hearts.iter().map(|it| it.corrects));
    assert_eq!(corrections(&prepared), corrections(&plain));
}
