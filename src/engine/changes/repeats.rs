//! Which turns said a followed instruction again.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Measure;
use crate::analyse::rules::Signature;
use crate::corpus::Turn;
use crate::id::Id;
use crate::workspace::Workspace;

type TurnIds = Arc<FxHashSet<Id>>;

/// By signature. Finding the turns reads every message.
#[derive(Default)]
pub struct RepeatCache(Mutex<FxHashMap<Id, TurnIds>>);

/// Each instruction's id, with the loaded turns that say it.
pub struct Repeats(Vec<(Id, TurnIds)>);

impl Repeats {
    /// Of every instruction that a change follows.
    pub fn of(workspace: &Workspace) -> Self {
        let signatures = workspace.shown_changes().iter().filter_map(|change| match &change.measure {
            Measure::SaidAgain(signature) => Some(signature),
            _ => None,
        });
        let mut followed: Vec<_> = signatures.map(|it| (it.id(), turns_saying(it, workspace))).collect();
        followed.sort_by_key(|&(id, _)| id);
        followed.dedup_by_key(|&mut (id, _)| id);
        Self(followed)
    }

    pub(super) fn of_one(signature: &Signature, workspace: &Workspace) -> Self {
        Self(vec![(signature.id(), turns_saying(signature, workspace))])
    }

    /// What history keeps, so that the measure outlives the words.
    pub fn of_turn(&self, turn: &Turn) -> Vec<(Id, bool)> {
        match &turn.remembered {
            Some(remembered) if !turn.has_text() => remembered.repeats.clone(),
            _ => self.0.iter().map(|(id, turns)| (*id, turns.contains(&turn.id))).collect(),
        }
    }

    /// `None` for a turn whose words were gone before the instruction was followed.
    pub(super) fn said_in(&self, turn: &Turn) -> Option<bool> {
        let (followed, _) = self.0.first()?;
        self.of_turn(turn).into_iter().find(|(id, _)| id == followed).map(|(_, said)| said)
    }
}

fn turns_saying(signature: &Signature, workspace: &Workspace) -> TurnIds {
    let find = || {
        let hearts = workspace.words().hearts.iter();
        let saying = hearts.filter(|heart| heart.may_instruct() && signature.matches(&heart.message().text));
        Arc::new(saying.filter_map(|heart| Some(workspace.corpus().turns[heart.entry.turn?].id)).collect())
    };
    Arc::clone(
        workspace
            .repeat_cache()
            .0
            .lock()
            .expect("a panic ends the program")
            .entry(signature.id())
            .or_insert_with(find),
    )
}
