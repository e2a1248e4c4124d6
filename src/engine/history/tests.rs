//! History, through the queries that the page asks.

use std::collections::BTreeMap;

use crate::analyse::Filter;
use crate::classify::{PhraseRule, Reaction};
use crate::corpus::Mark;
use crate::export::Export;
use crate::read::read_bytes;
use crate::stored::{Entry, Write};
use crate::testing::{all_dates, empty, play, transcript};
use crate::view::Query;
use crate::view::changes::LoadChanges;
use crate::view::load::LoadSample;
use crate::view::overview::GetOverview;
use crate::view::session::GetSession;
use crate::view::storage::{GetUnsaved, LoadHistory, NoteSaved};
use crate::workspace::Workspace;

const START: &str = "you add a cart\nedit cart.ts\nsay Added.";
const WHOLE: &str = "you add a cart\nedit cart.ts\nsay Added.
    you no, that's wrong\nrun npm test\nsteer no, wrong file\nwait 90\nsay Fixed. Shall I push?
    you now the checkout\nworker look :: Stay under 50k tokens of context :: Found it. :: 70000\ninterrupt";

/// Stands in for the browser's storage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Browser(pub BTreeMap<String, String>);

impl Browser {
    pub fn entries(&self) -> Vec<Entry> {
        self.0.clone().into_iter().collect()
    }

    pub fn apply(&mut self, writes: Vec<Write>) {
        for Write { key, json } in writes {
            self.0.remove(&key);
            self.0.extend(json.map(|json| (key, json)));
        }
    }

    pub fn save(&mut self, workspace: &mut Workspace) {
        let mut next = Some(0);
        while let Some(first) = next {
            let writes;
            (writes, next) = GetUnsaved(first).answer(workspace);
            self.apply(writes);
            NoteSaved.answer(workspace);
        }
    }

    /// Opens the page, drops these transcripts, and saves.
    pub fn visit(&mut self, files: &[&str]) -> Workspace {
        let mut workspace = empty();
        LoadHistory(self.entries()).answer(&mut workspace);
        LoadChanges(self.entries()).answer(&mut workspace);
        for (index, file) in files.iter().enumerate() {
            read_bytes(&format!("{index}.jsonl"), file.as_bytes())
                .into_iter()
                .for_each(|read| workspace.add(read));
        }
        self.save(&mut workspace);
        workspace
    }
}

pub fn marks(workspace: &Workspace) -> Vec<Mark> {
    workspace.corpus().turns.iter().map(|turn| turn.mark()).collect()
}

#[test]
fn a_returning_visitor_sees_the_same_overview_and_no_text() {
    let mut browser = Browser::default();
    let mut first = browser.visit(&[&transcript("one", WHOLE)]);
    let mut second = browser.visit(&[]);
    assert_eq!(GetOverview(all_dates()).answer(&mut second), GetOverview(all_dates()).answer(&mut first));
    assert_eq!(second.corpus().workers[0].over_budget(), Some(true));
    let key = second.corpus().sessions[0].key;
    let session = GetSession { key, around: None, page_size: 10 }.answer(&mut second).unwrap();
    assert_eq!(session.turns.rows.iter().map(|turn| turn.prompt.as_str()).collect::<Vec<_>>(), ["", "", ""]);
    let stored = format!("{browser:?}");
    for word in ["cart", "wrong", "npm", "Fixed", "Found", "look", "/home"] {
        assert!(!stored.contains(word), "{word} is in {stored}");
    }
}

#[test]
fn history_changes_no_export_of_the_same_files() {
    let (mut browser, file) = (Browser::default(), transcript("one", WHOLE));
    let exports = |workspace: &Workspace| {
        [Export::Report, Export::TurnsCsv].map(|e| e.write(workspace, &Filter::default()))
    };
    browser.visit(&[&file]);
    assert_eq!(exports(&browser.visit(&[&file])), exports(&play(WHOLE)));
}

#[test]
fn only_what_changed_is_saved() {
    let mut browser = Browser::default();
    let mut workspace =
        browser.visit(&[&transcript("one", START), &transcript("two", "you hello\nsay Hello.")]);
    assert_eq!(GetUnsaved(0).answer(&mut workspace), (Vec::new(), None));
    let before = browser.clone();
    browser.visit(&[]);
    assert_eq!(browser, before);
    browser.visit(&[&transcript("one", WHOLE)]);
    assert_eq!(browser.0.len(), 2);
    assert_eq!(browser.0.keys().filter(|&key| before.0.contains_key(key)).count(), 1);
}

#[test]
fn a_long_history_is_saved_in_parts_and_loses_nothing() {
    let mut workspace =
        crate::testing::load(&crate::testing::sessions_apart(5, &"you go\nsay Done.\n".repeat(400)));
    assert_eq!(GetUnsaved(0).answer(&mut workspace).1, Some(3));
    let mut browser = Browser::default();
    browser.save(&mut workspace);
    assert_eq!((browser.visit(&[]).corpus().turns.len(), browser.0.len()), (2_000, 5));
}

#[test]
fn the_fuller_version_of_a_turn_wins_in_either_order() {
    for scripts in [[START, WHOLE], [WHOLE, START]] {
        let mut browser = Browser::default();
        browser.visit(&[&transcript("one", scripts[0])]);
        let workspace = browser.visit(&[&transcript("one", scripts[1])]);
        assert_eq!(marks(&workspace), [Mark::Correction, Mark::Correction, Mark::Interrupt]);
        assert_eq!(workspace.corpus().prompt(&workspace.corpus().turns[0]), "add a cart");
        assert_eq!(marks(&browser.visit(&[])), marks(&workspace));
    }
}

#[test]
fn an_approved_plan_stays_approved_when_its_file_is_also_dropped_alone() {
    let planning = transcript("one", "you plan it\nplan # Cart => rejected\ninterrupt");
    let hand_off = transcript("two", "wait 9\nyou Implement the following plan:\\n\\n# Cart\nsay Done.");
    let (alone, both) = (&[&*planning][..], &[&*planning, &hand_off][..]);
    for drops in [[alone, both], [both, alone]] {
        let mut browser = Browser::default();
        drops.into_iter().for_each(|files| drop(browser.visit(files)));
        assert_eq!(marks(&browser.visit(&[])), [Mark::Open, Mark::Open]);
    }
}

#[test]
fn two_tabs_that_save_one_session_lose_nothing() {
    let mut browser = Browser::default();
    browser.save(&mut play(WHOLE));
    browser.save(&mut play(START));
    assert_eq!(browser.0.len(), 2);
    assert_eq!(marks(&browser.visit(&[])), marks(&play(WHOLE)));
    assert_eq!(browser.0.len(), 1);
}

#[test]
fn a_record_that_cannot_be_read_is_left_alone() {
    for bad in [r#"{"version":99}"#, "{\"version\":1,\"session\""] {
        let (mut browser, file) = (Browser::default(), transcript("one", WHOLE));
        browser.visit(&[&file]);
        browser.0.values_mut().for_each(|json| *json = bad.to_owned());
        browser.visit(&[&file]);
        assert_eq!(browser.0.values().filter(|json| *json == bad).count(), 1);
        assert_eq!(browser.visit(&[]).corpus().turns.len(), 3);
    }
}

#[test]
fn a_prompt_that_is_no_longer_a_turn_leaves_history() {
    let mut browser = Browser::default();
    let mut workspace =
        browser.visit(&[&transcript("one", "you add a cart\nsay Added.\nyou Tick\nsay Idle.")]);
    let mut settings = workspace.settings().clone();
    settings.automated_prefixes.push("Tick".to_owned());
    workspace.set_settings(settings).unwrap();
    browser.save(&mut workspace);
    assert_eq!(marks(&browser.visit(&[])), [Mark::Open]);
}

#[test]
fn a_fork_that_was_stored_before_its_origin_is_counted_once() {
    let (mut browser, fork) =
        (Browser::default(), transcript("two", &format!("{WHOLE}\nwait 9\nyou go on\nsay Done.")));
    browser.visit(&[&fork]);
    browser.visit(&[&fork, &transcript("one", WHOLE)]);
    assert_eq!(browser.visit(&[]).corpus().turns.len(), 4);
}

#[test]
fn a_stored_turn_keeps_the_classifier_that_judged_it() {
    let mut browser = Browser::default();
    let earlier = browser.visit(&[&transcript("one", WHOLE)]).detector().id();
    let mut workspace = browser.visit(&[&transcript("two", WHOLE)]);
    change_classifier(&mut workspace);
    browser.save(&mut workspace);
    let (later, reloaded) = (workspace.detector().id(), browser.visit(&[]));
    let judged_by =
        |id: &str| reloaded.corpus().turns.iter().filter(|turn| turn.classifier("") == id).count();
    assert_eq!((judged_by(&earlier), judged_by(&later)), (3, 3));
}

pub fn change_classifier(workspace: &mut Workspace) {
    let mut settings = workspace.settings().clone();
    let any_rule = PhraseRule::built_in().remove(0);
    settings.detector.own_rules.push(PhraseRule {
        pattern: "hmm".into(),
        reaction: Reaction::Correction,
        ..any_rule
    });
    workspace.set_settings(settings).unwrap();
}

#[test]
fn the_sample_is_neither_stored_nor_mixed_with_history() {
    let mut workspace = Browser::default().visit(&[&transcript("one", WHOLE)]);
    let own = workspace.corpus().turns[0].id;
    LoadSample.answer(&mut workspace);
    assert!(workspace.corpus().turn(own).is_none());
    assert_eq!(GetUnsaved(0).answer(&mut workspace), (Vec::new(), None));
    workspace.clear();
    assert_eq!(workspace.corpus().turns.len(), 3);
}

/// A visit after one stored number was replaced.
fn visit_with(number: &str, extreme: impl ToString) -> Workspace {
    let mut browser = Browser::default();
    browser.visit(&[&transcript("one", WHOLE)]);
    browser.0.values_mut().for_each(|json| *json = json.replace(number, &extreme.to_string()));
    browser.visit(&[])
}

#[test]
fn a_time_that_cannot_be_is_still_exported() {
    let workspace = visit_with("1773133200000", i64::MIN);
    assert!(Export::TurnsJsonl.write(&workspace, &all_dates()).contains("1970-01-01T00:00:00Z"));
}

#[test]
fn the_longest_reply_has_a_bin() {
    let workspace = visit_with("[3,1,0]", format!("[3,{},0]", u32::MAX));
    let bins = crate::analyse::breakdown::reply_lengths(&workspace.scope(&all_dates()), u32::MAX);
    assert_eq!(bins.iter().map(|bin| bin.count).sum::<usize>(), 2);
}

#[test]
fn the_largest_context_is_over_budget() {
    let workspace = visit_with(":70000", format!(":{}", u64::MAX));
    let faults = crate::analyse::workers::faults(&workspace.corpus().workers[0], workspace.settings());
    assert_eq!(faults[0], format!("over budget: {}k of 50k context", u64::MAX / 1000));
}
