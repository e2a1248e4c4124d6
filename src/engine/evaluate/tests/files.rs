//! Import and export.

use super::*;
use crate::evaluate::agreement::Agreement;
use crate::evaluate::{cases, rows};
use crate::stats::Rate;
use crate::testing::empty;

#[test]
fn an_export_comes_back_whole_in_another_browser() {
    let mut tab = Tab::new(sessions(30));
    tab.label(tab.id(1), Reaction::Correction).unwrap();
    tab.edit(Edit::Draw { seed: 1 }).unwrap();
    tab.label_all(Queue::Test);
    let jsonl = rows::write(&tab.workspace, false);
    assert!(!jsonl.contains("totals") && rows::write(&tab.workspace, true).contains("totals"));

    let mut other = Tab::new(sessions(30));
    assert_eq!(other.import(&jsonl, false).unwrap().summary.unwrap(), "Imported 101 new labels.");
    assert_eq!(other.workspace.book().labels, tab.workspace.book().labels);
    assert_eq!(other.import(&jsonl, false).unwrap().writes, []);
}

#[test]
fn rows_with_only_text_are_scored_however_they_were_saved() {
    let jsonl = "\u{feff}{\"text\": \"ok\", \"prev\": \"Done.\", \"label\": \"neutral\", \"added\": 1}\r\n\r\n\
        {\"text\": \"ok\", \"prev\": \"Done.\", \"label\": \" More\", \"theme\": null, \"id\": 7}\r\n";
    let mut tab = Tab::new(empty());
    assert!(tab.import(jsonl, false).unwrap().asks_about_excerpts);
    assert_eq!(cases::of_set(&tab.workspace, LabelSet::Dev).len(), 2);
    assert!(!tab.store.values().any(|json| json.contains("Done.")));
}

#[test]
fn a_bad_row_gives_its_line_and_cause_and_nothing_is_imported() {
    let good = r#"{"id": "00000000000000a1", "label": "more"}"#;
    for (bad, cause) in [
        (
            r#"{"text": "x", "label": "angry"}"#,
            r#"gives "label" as "angry", not correction, more or neutral"#,
        ),
        (r#"{"text": "x"}"#, r#"has no "label""#),
        (r#"{"label": "more", "id": "7"}"#, r#"has neither "text" nor a turn's "id" of 16 hex digits"#),
        (r#"{"text": 5, "label": "more"}"#, r#"gives "text" as 5, not text in quotes"#),
        (
            r#"{"text": "x", "label": "more", "set": "train"}"#,
            r#"gives "set" as "train", not dev, holdout or test"#,
        ),
        (r#"{"text": "x", "lab"#, "ends mid-record; each row needs one whole line"),
        (r#"{"id": "00000000000000a1", "label": "neutral"}"#, "gives the turn of line 1 another label"),
    ] {
        let mut tab = Tab::new(empty());
        let refusal = tab.import(&format!("{good}\n\n{bad}\n"), false).unwrap_err();
        assert_eq!(refusal, format!("ben.jsonl, line 3: {cause}. Nothing was imported."));
        assert!(tab.workspace.book().labels.is_empty());
    }
}

#[test]
fn a_teammates_labels_give_agreement_and_a_queue_and_overwrite_nothing() {
    for is_teammates in [true, false] {
        let (mut tab, mut bens) = (Tab::new(sessions(1)), Tab::new(sessions(1)));
        tab.label_all(Queue::Uncertain);
        bens.label_all(Queue::Uncertain);
        let id = tab.id(1);
        bens.label(id, Reaction::Neutral).unwrap();
        tab.import(&rows::write(&bens.workspace, false), is_teammates).unwrap();
        let agreement = |tab: &Tab| {
            let Agreement { agreed, kappa, unsettled, .. } =
                Agreement::with_each_teammate(tab.workspace.book()).remove(0);
            (agreed, kappa.unwrap().0, unsettled)
        };
        assert_eq!((agreement(&tab), tab.pushbacks()), ((Rate { hits: 3, of: 4 }, 0.5, 1), 2));
        assert_eq!(tab.deal(Queue::Settle)[0].opinions, [("ben".to_owned(), Reaction::Neutral)]);

        let choice = Choice { reaction: Reaction::Neutral, theme: None };
        tab.edit(Edit::Settle { id, choice, is_settled: true }).unwrap();
        assert_eq!((agreement(&tab), tab.pushbacks()), ((Rate { hits: 3, of: 4 }, 0.5, 0), 1));
        assert_eq!(tab.deal(Queue::Settle), []);
    }
}

#[test]
fn two_teammates_whose_files_have_the_usual_name_stay_two() {
    let mut tab = Tab::new(empty());
    let row = |id: u64, label| format!("{{\"id\": \"{}\", \"label\": \"{label}\"}}\n", Id(id));
    let (ana, bo) = (row(1, "more"), row(1, "neutral"));
    for jsonl in [ana.clone(), bo.clone(), ana + &row(2, "more"), bo] {
        tab.edit(Edit::Import { name: "labels.jsonl".into(), jsonl, is_teammates: true }).unwrap();
    }
    let opinions = tab.workspace.book().opinions.values().map(|it| (it.id.0, &*it.labeller, it.reaction));
    let mut opinions: Vec<_> = opinions.collect();
    opinions.sort();
    let (more, neutral) = (Reaction::More, Reaction::Neutral);
    assert_eq!(opinions, [(1, "labels", more), (1, "labels 2", neutral), (2, "labels", more)]);
}
