//! What the page keeps in the browser. The engine says what to write, and the page only moves the entries.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Query;
use crate::backup::{self, Stock};
use crate::day::Day;
use crate::history::{self, Deletion, Target};
use crate::stored::{Entry, Stored, Write};
use crate::workspace::Workspace;

/// Replaces the history and its deletions with these stored entries.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LoadHistory(pub Vec<Entry>);

impl Query for LoadHistory {
    /// Whether anything changed.
    type Answer = bool;

    fn answer(self, workspace: &mut Workspace) -> bool {
        let mut changed = false;
        workspace.change_history(|history| {
            changed = history.load(&self.0);
            changed
        });
        changed
    }
}

/// What must be written for storage to hold the sessions from this place on, or a part of them.
/// [`NoteSaved`] follows once it is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetUnsaved(pub usize);

impl Query for GetUnsaved {
    /// With the place of the next part.
    type Answer = (Vec<Write>, Option<usize>);

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let (unsaved, writes, next) = history::unsaved(workspace, self.0);
        workspace.change_history(|history| {
            history.expect(unsaved);
            false
        });
        (writes, next)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NoteSaved;

impl Query for NoteSaved {
    type Answer = ();

    fn answer(self, workspace: &mut Workspace) {
        workspace.change_history(|history| {
            history.note_saved();
            false
        });
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetHistory;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HistoryView {
    pub turns: usize,
    /// The first and the last day with a stored turn.
    pub days: Option<(Day, Day)>,
    /// Each stored or loaded project, with its turns. The sample has none.
    pub projects: Vec<(String, usize)>,
    pub deletions: Vec<DeletionRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeletionRow {
    pub key: String,
    pub day: Day,
    pub is_project: bool,
    pub sessions: usize,
    pub turns: usize,
}

impl Query for GetHistory {
    type Answer = HistoryView;

    fn answer(self, workspace: &mut Workspace) -> HistoryView {
        let history = workspace.history();
        let times = || history.records().flat_map(|record| &record.turns).filter_map(|turn| turn.at);
        let day = |at| Day::of(at, &workspace.zone);
        let mut projects: BTreeMap<&String, usize> = BTreeMap::new();
        for session in workspace.corpus().sessions.iter().filter(|_| !workspace.is_sample) {
            *projects.entry(&session.project).or_default() += session.turns.len();
        }
        let row = |(key, deletion): (&String, &Deletion)| DeletionRow {
            key: key.clone(),
            day: deletion.day,
            is_project: deletion.is_project,
            sessions: deletion.sessions.len(),
            turns: deletion.turns.len(),
        };
        let mut deletions: Vec<_> = history.deletions().map(row).collect();
        deletions.sort_by_key(|row| std::cmp::Reverse(row.day));
        HistoryView {
            turns: history.records().map(|record| record.turns.len()).sum(),
            days: times().min().map(day).zip(times().max().map(day)),
            projects: projects.into_iter().map(|(name, turns)| (name.clone(), turns)).collect(),
            deletions,
        }
    }
}

/// Removes a session or a project from every view at once. `stored` is all that storage holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Delete {
    pub target: Target,
    pub stored: Vec<Entry>,
}

impl Query for Delete {
    type Answer = Vec<Write>;

    fn answer(self, workspace: &mut Workspace) -> Vec<Write> {
        let deletion = Deletion::of(&self.target, workspace);
        let Some(deletion) = deletion.filter(|_| !workspace.is_sample) else { return Vec::new() };
        let mut gone = Deletion::gone([&deletion]);
        if let Target::Project(name) = self.target {
            gone.project = Some(name);
        }
        let mut writes = backup::forget(&self.stored, &gone);
        writes.push(Write::put((deletion.key(), deletion.to_json())));
        // Storage may refuse the writes, and the labels must leave the views all the same.
        workspace.change_book(|book| book.forget(&gone));
        workspace.changes.forget(&gone);
        workspace.change_history(|history| {
            history.change_deletions(|all| drop(all.insert(deletion.key(), deletion)));
            true
        });
        writes
    }
}

/// Lets the sessions of the deletion with this key be read again.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LetBack(pub String);

impl Query for LetBack {
    type Answer = Vec<Write>;

    fn answer(self, workspace: &mut Workspace) -> Vec<Write> {
        workspace.change_history(|history| {
            history.change_deletions(|all| drop(all.remove(&self.0)));
            true
        });
        vec![Write::delete(self.0)]
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TakeStock(pub Vec<Entry>);

impl Query for TakeStock {
    type Answer = Stock;

    fn answer(self, _: &mut Workspace) -> Stock {
        Stock::of(&self.0)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MakeBackup(pub Vec<Entry>);

impl Query for MakeBackup {
    /// The file's name and content.
    type Answer = (String, String);

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let name = format!("debrief-backup-{}.json", workspace.today());
        (name, backup::write(&self.0, workspace.now.as_millisecond()))
    }
}

/// Changes nothing itself.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanRestore {
    pub file: String,
    pub stored: Vec<Entry>,
}

impl Query for PlanRestore {
    /// What the file holds and how to store it, or else words that follow the file's name.
    type Answer = Result<(Stock, Vec<Write>), String>;

    fn answer(self, _: &mut Workspace) -> Self::Answer {
        let entries = backup::read(&self.file)?;
        Ok((Stock::of(&entries), backup::restore(entries, &self.stored)))
    }
}
