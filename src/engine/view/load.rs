//! What is loaded, and orders to change that.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Query;
use crate::analyse::{Filter, Window};
use crate::day::Day;
use crate::event::Agent;
use crate::read::read_bytes;
use crate::sample;
use crate::workspace::Workspace;

/// Forgets every file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Clear;

impl Query for Clear {
    type Answer = ();

    fn answer(self, workspace: &mut Workspace) {
        workspace.clear();
    }
}

/// Replaces whatever is loaded with an invented month of work that ends today.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LoadSample;

impl Query for LoadSample {
    type Answer = ();

    fn answer(self, workspace: &mut Workspace) {
        workspace.clear();
        workspace.is_sample = true;
        workspace.invent_change();
        workspace.invent_trial();
        for (path, bytes) in sample::files(workspace.now, &workspace.zone) {
            read_bytes(&path, &bytes).into_iter().for_each(|reading| workspace.add(reading));
        }
        sample::label(workspace);
    }
}

/// Does a moment's work on what the first visit to a page would wait for.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Prepare;

impl Query for Prepare {
    /// Whether there may be more.
    type Answer = bool;

    fn answer(self, workspace: &mut Workspace) -> bool {
        workspace.prepare()
    }
}

/// What the filter bar offers, and the days that its filter comes to.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetChoices(pub Filter);

/// Each choice has its number of turns over all dates, the busiest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub window: Window,
    pub today: Day,
    pub turns_in_scope: usize,
    pub turns: usize,
    /// The turns in scope that are known only from stored history.
    pub without_text: usize,
    /// The first and the last day with a turn.
    pub days: Option<(Day, Day)>,
    pub projects: Vec<(String, usize)>,
    pub agents: Vec<(Agent, usize)>,
    pub models: Vec<(String, usize)>,
}

impl Query for GetChoices {
    type Answer = Choices;

    fn answer(self, workspace: &mut Workspace) -> Choices {
        let scope = workspace.scope(&self.0);
        let corpus = scope.corpus;
        let days = corpus.turns.iter().filter_map(|turn| turn.day);
        let sessions = || corpus.sessions.iter().filter(|session| !session.turns.is_empty());
        Choices {
            window: scope.window,
            today: workspace.today(),
            turns_in_scope: scope.turns.len(),
            turns: corpus.turns.len(),
            without_text: scope.turns.iter().filter(|turn| !turn.has_text()).count(),
            days: days.clone().min().zip(days.max()),
            projects: busiest(sessions().map(|session| (&session.project, session.turns.len()))),
            agents: busiest(sessions().map(|session| (&session.agent, session.turns.len()))),
            models: busiest(corpus.turns.iter().filter_map(|turn| Some((turn.model.as_ref()?, 1)))),
        }
    }
}

fn busiest<'a, K: Ord + Clone + 'a>(counts: impl Iterator<Item = (&'a K, usize)>) -> Vec<(K, usize)> {
    let mut totals: BTreeMap<&K, usize> = BTreeMap::new();
    counts.for_each(|(key, count)| *totals.entry(key).or_default() += count);
    let mut totals: Vec<_> = totals.into_iter().map(|(key, total)| (key.clone(), total)).collect();
    totals.sort_by_key(|&(_, total)| Reverse(total));
    totals
}
