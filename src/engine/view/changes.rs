//! The person's changes, and whether each helped.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::Query;
use crate::analyse::rules::{Signature, rules};
use crate::analyse::{Dates, Filter};
use crate::changes::{
    Adopted, BeforeAfter, Change, Comparison, Facet, Measure, Outcome, Suggestion, suggestions,
};
use crate::day::Day;
use crate::history::readable;
use crate::id::Id;
use crate::stats::Rate;
use crate::stored::{Entry, Stored, Write};
use crate::workspace::Workspace;

const SUGGESTIONS: usize = 6;

/// Replaces the person's changes with these stored entries.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LoadChanges(pub Vec<Entry>);

impl Query for LoadChanges {
    type Answer = ();

    fn answer(self, workspace: &mut Workspace) {
        workspace.changes.own = readable(&self.0).into_values().collect();
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListChanges;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeList {
    /// Newest first.
    pub rows: Vec<ChangeRow>,
    pub suggestions: Vec<Suggestion>,
    /// What the form for a new one starts with.
    pub blank: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeRow {
    pub change: Change,
    pub before: Rate,
    pub after: Rate,
    pub outcome: Outcome,
}

impl Query for ListChanges {
    type Answer = ChangeList;

    fn answer(self, workspace: &mut Workspace) -> ChangeList {
        let row = |change: &Change| {
            let Comparison { first, second, outcome, .. } = BeforeAfter::of(change, workspace).comparison;
            ChangeRow { change: change.clone(), before: first.rate, after: second.rate, outcome }
        };
        let mut suggestions = suggestions(workspace);
        suggestions.truncate(SUGGESTIONS);
        let rows = newest_first(workspace).into_iter().map(row).collect();
        ChangeList { rows, suggestions, blank: Change::blank(workspace) }
    }
}

/// The change with this id, or else the newest.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetChange(pub Option<Id>);

impl Query for GetChange {
    type Answer = Option<(Change, BeforeAfter)>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let changes = newest_first(workspace);
        let &change = changes.iter().find(|change| Some(change.id) == self.0).or(changes.first())?;
        Some((change.clone(), BeforeAfter::of(change, workspace)))
    }
}

fn newest_first(workspace: &Workspace) -> Vec<&Change> {
    let mut changes: Vec<_> = workspace.shown_changes().iter().collect();
    changes.sort_by_key(|change| (Reverse(change.day), &change.name, change.id));
    changes
}

/// Replaces the change with this id, or adds a new one. A newly chosen measure is frozen as of its day.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SaveChange(pub Change);

impl Query for SaveChange {
    /// Its id and what to store, or else a message, and then nothing has changed.
    type Answer = Result<(Id, Vec<Write>), String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let mut change = self.0;
        change.check()?;
        change.name = change.name.trim().to_owned();
        let known = workspace.shown_changes().iter().find(|known| known.id == change.id);
        if known.is_none_or(|known| discriminant(&known.measure) != discriminant(&change.measure)) {
            let days = workspace.settings().change_period_days as i32;
            let until_then = change.filter(Dates::Between(change.day + -days, change.day));
            change.measure = change.measure.frozen(&workspace.scope(&until_then));
        }
        Ok(keep(change, workspace))
    }
}

/// "I added this rule", said while `filter` was on show.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Adopt {
    pub rule: Adopted,
    pub filter: Filter,
}

impl Query for Adopt {
    type Answer = (Id, Vec<Write>);

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let new = Change::adopting(&self.rule, &self.filter, workspace);
        // After a first click, an instruction would get the next number for its name.
        let is_same = |it: &&Change| {
            (it.rule, it.day, it.filter(Dates::All)) == (new.rule, new.day, new.filter(Dates::All))
        };
        let known = workspace.shown_changes().iter().find(is_same).cloned();
        keep(known.unwrap_or(new), workspace)
    }
}

fn keep(mut change: Change, workspace: &mut Workspace) -> (Id, Vec<Write>) {
    if change.id == Id::default() {
        // A second click, or the same click in another tab, gives the same change.
        change.id = Id::of(change.to_json());
    }
    let write = (!workspace.is_sample).then(|| Write::put((change.key(), change.to_json())));
    let (id, changes) = (change.id, workspace.shown_changes_mut());
    changes.retain(|known| known.id != id);
    changes.push(change);
    (id, Vec::from_iter(write))
}

/// The latest change that adopted `rule` for all that is on show.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FindAdopted {
    pub rule: Adopted,
    pub filter: Filter,
}

impl Query for FindAdopted {
    type Answer = Option<(Id, Day)>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let covers = |change: &Change| {
            (change.project.is_none() || change.project == self.filter.project)
                && (change.agent.is_none() || change.agent == self.filter.agent)
                && (change.model.is_none() || change.model == self.filter.model)
        };
        let mut changes = newest_first(workspace).into_iter();
        changes
            .find(|change| self.rule.is_followed_by(change) && covers(change))
            .map(|change| (change.id, change.day))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RemoveChange(pub Id);

impl Query for RemoveChange {
    type Answer = Vec<Write>;

    fn answer(self, workspace: &mut Workspace) -> Vec<Write> {
        let is_stored = !workspace.is_sample;
        let removed = workspace.shown_changes_mut().extract_if(.., |change| change.id == self.0);
        removed.filter(|_| is_stored).map(|change| Write::delete(change.key())).collect()
    }
}

/// Two models, agents or projects. For a name that is not in scope, the busiest other one stands in.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CompareGroups {
    pub filter: Filter,
    pub facet: Facet,
    pub names: [String; 2],
    pub measure: Measure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Groups {
    /// The busiest first.
    pub choices: Vec<String>,
    /// `None` with fewer than two choices.
    pub compared: Option<([String; 2], Comparison)>,
}

impl Query for CompareGroups {
    type Answer = Groups;

    fn answer(self, workspace: &mut Workspace) -> Groups {
        let scope = workspace.scope(&self.filter);
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let names = scope.turns.iter().filter_map(|turn| self.facet.of(turn, scope.corpus));
        names.for_each(|name| *counts.entry(name).or_default() += 1);
        let mut choices: Vec<&str> = counts.keys().copied().collect();
        choices.sort_by_key(|name| Reverse(counts[name]));
        let choose = |wanted: &str, taken: &str| {
            let mut free = choices.iter().copied().filter(|&name| name != taken);
            free.clone().find(|&name| name == wanted).or(free.next())
        };
        let [first, second] = &self.names;
        let names = choose(first, if first == second { "" } else { second })
            .and_then(|first| Some([first, choose(second, first)?]));
        let measure = self.measure.clone().frozen(&scope);
        let compare = |names: [&str; 2]| {
            (
                names.map(str::to_owned),
                Comparison::between(&measure, &scope.turns, self.facet, names, workspace),
            )
        };
        Groups {
            compared: names.map(compare),
            choices: choices.iter().map(|&name| name.to_owned()).collect(),
        }
    }
}

/// A followed instruction in the person's own words, while those are loaded. They are never stored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct QuoteInstruction(pub Signature);

impl Query for QuoteInstruction {
    type Answer = Option<String>;

    fn answer(self, workspace: &mut Workspace) -> Option<String> {
        let (rules, _) = rules(workspace.sayings(), workspace.words(), &workspace.scope(&Dates::All.into()));
        rules.into_iter().find(|rule| rule.signature.overlaps(&self.0)).map(|rule| rule.text)
    }
}
