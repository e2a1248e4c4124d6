//! Changes that the transcripts show: an edit to the agent's instructions, or a model's first day.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Change;
use crate::corpus::{Corpus, Session, Turn};
use crate::day::Day;
use crate::event::{Action, Status};
use crate::id::Id;
use crate::workspace::Workspace;

const INSTRUCTION_FILES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];
/// Where those files speak for all projects, unless the folder is inside one.
const HOME_FOLDERS: [&str; 2] = [".claude", ".codex"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub change: Change,
    /// The turn that shows it.
    pub turn: Id,
}

/// Newest first, without those that are already followed.
pub fn suggestions(workspace: &Workspace) -> Vec<Suggestion> {
    let corpus = workspace.corpus();
    let mut found: BTreeMap<(Reverse<Day>, String, Option<&String>), Id> = BTreeMap::new();
    for turn in corpus.oldest_first() {
        let (Some(day), session) = (turn.day, corpus.session_of(turn)) else { continue };
        for (file, is_shared) in edited_instructions(session, turn) {
            let project = (!is_shared).then_some(&session.project);
            found.entry((Reverse(day), format!("Edited {file}"), project)).or_insert(turn.id);
        }
    }
    for (model, turn) in new_models(corpus, workspace.settings().change_min_turns) {
        found.extend(turn.day.map(|day| ((Reverse(day), format!("Started using {model}"), None), turn.id)));
    }
    let suggestions = found.into_iter().map(|((Reverse(day), name, project), turn)| Suggestion {
        change: Change { day, name, project: project.cloned(), ..Change::blank(workspace) },
        turn,
    });
    let is_followed = |new: &Change| {
        let covers = |known: &Change| known.project.is_none() || known.project == new.project;
        workspace.shown_changes().iter().any(|known| known.day == new.day && covers(known))
    };
    suggestions.filter(|suggestion| !is_followed(&suggestion.change)).collect()
}

/// Each file's name, and whether it speaks for all projects.
fn edited_instructions(session: &Session, turn: &Turn) -> Vec<(&'static str, bool)> {
    let events = &session.events[turn.text.events.clone()];
    let succeeded = |call: Id| {
        let mut outcomes = events.iter().filter_map(|event| event.outcome());
        outcomes.find(|outcome| outcome.call == call).is_none_or(|outcome| outcome.status == Status::Done)
    };
    let mut edited = Vec::new();
    for call in events.iter().filter_map(|event| event.call()) {
        let Action::Edit { paths } = &call.action else { continue };
        for path in paths {
            let mut parts = path.rsplit(['/', '\\']);
            let name = parts.next().unwrap_or_default();
            if let Some(&file) = INSTRUCTION_FILES.iter().find(|&&file| file == name)
                && succeeded(call.id)
            {
                let in_home_folder = parts.next().is_some_and(|folder| HOME_FOLDERS.contains(&folder));
                edited.push((
                    file,
                    in_home_folder && parts.next().is_some_and(|parent| parent != session.project),
                ));
            }
        }
    }
    edited
}

/// The first turn of each model that came after `enough` turns, and then answered as many itself.
fn new_models(corpus: &Corpus, enough: usize) -> Vec<(&String, &Turn)> {
    let mut totals: BTreeMap<&String, usize> = BTreeMap::new();
    corpus
        .turns
        .iter()
        .filter_map(|turn| turn.model.as_ref())
        .for_each(|model| *totals.entry(model).or_default() += 1);
    let mut seen = BTreeSet::new();
    let answered = corpus.oldest_first().filter_map(|turn| Some((turn.model.as_ref()?, turn)));
    let firsts = answered.enumerate().filter(|&(_, (model, _))| seen.insert(model));
    firsts
        .filter(|&(earlier, (model, _))| earlier >= enough && totals[model] >= enough)
        .map(|(_, first)| first)
        .collect()
}
