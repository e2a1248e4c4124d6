//! Labelling and scoring, through the queries that the page sends.

mod files;
mod labelling;
mod scoring;

use std::collections::BTreeMap;

use super::queue::Queue;
use super::{Choice, Edit, Edited, LabelSet};
use crate::classify::Reaction;
use crate::history::tests::Browser;
use crate::id::Id;
use crate::testing::{all_dates, load, sessions_apart};
use crate::view::Query;
use crate::view::labels::{Card, DealCards, LoadLabels};
use crate::workspace::Workspace;

/// The phrase rules find the first correction, and miss the second.
const SESSION: &str = "you add a cart\nsay Added.\nyou that's wrong\nsay Fixed.\n\
    you the totals belong on the left\nsay Moved.\nyou ship it\nsay Shipped.\nyou now the footer\nsay Done.";

fn sessions(count: i64) -> Workspace {
    load(&sessions_apart(count, SESSION))
}

/// A tab of the page, and the store as it has written it.
struct Tab {
    workspace: Workspace,
    store: BTreeMap<String, String>,
}

impl Tab {
    fn new(workspace: Workspace) -> Self {
        Self { workspace, store: BTreeMap::new() }
    }

    fn ask<Q: Query>(&mut self, query: Q) -> Q::Answer {
        let answer = crate::view::answer(&mut self.workspace, &crate::view::encode(&query).unwrap());
        postcard::from_bytes(&answer.unwrap()).unwrap()
    }

    fn edit(&mut self, edit: Edit) -> Result<Edited, String> {
        let edited = edit.apply(&mut self.workspace)?;
        let mut browser = Browser(std::mem::take(&mut self.store));
        browser.apply(edited.writes.clone());
        self.store = browser.0;
        Ok(edited)
    }

    fn id(&self, turn: usize) -> Id {
        self.workspace.corpus().turns[turn].id
    }

    fn label(&mut self, id: Id, reaction: Reaction) -> Result<Edited, String> {
        self.edit(Edit::Label { id, choice: Some(Choice { reaction, theme: None }), set: LabelSet::Dev })
    }

    fn import(&mut self, jsonl: &str, is_teammates: bool) -> Result<Edited, String> {
        self.edit(Edit::Import { name: "ben.jsonl".into(), jsonl: jsonl.into(), is_teammates })
    }

    fn deal(&mut self, queue: Queue) -> Vec<Card> {
        self.ask(DealCards { queue, filter: all_dates(), dealt: Vec::new(), count: 1000 })
    }

    /// Gives each card of `queue` its true label.
    fn label_all(&mut self, queue: Queue) {
        for card in self.deal(queue) {
            let is_correction = card.message.contains("wrong") || card.message.contains("totals");
            self.label(card.id, if is_correction { Reaction::Correction } else { Reaction::Neutral })
                .unwrap();
        }
    }

    /// The same store in a new visit, with these files.
    fn reopen(&self, workspace: Workspace) -> Self {
        let mut tab = Self { workspace, store: self.store.clone() };
        assert_eq!(tab.ask(LoadLabels(self.store.clone().into_iter().collect())), [""; 0]);
        tab
    }

    fn pushbacks(&self) -> usize {
        self.workspace.scope(&all_dates()).pushback().hits
    }
}
