//! The corrections to attribute, one at a time, and what the attributions add up to.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Query;
use super::turns::TurnRow;
use crate::analyse::{Filter, audit};
use crate::attribution::{self, Attribution, Review, Summary};
use crate::corpus::Turn;
use crate::id::Id;
use crate::text::excerpt;
use crate::workspace::Workspace;

/// How far back discarded work can be marked.
const EARLIER_TURNS: usize = 12;
const PROMPT_CHARS: usize = 140;

/// The turn at this place among those that were pushed back on, newest first. With no place, the first that has
/// no cause.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetCauseCard {
    pub filter: Filter,
    pub place: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CauseQueue {
    pub card: Option<CauseCard>,
    pub place: usize,
    pub total: usize,
    /// The next places after this one, wrapping round, that have no cause and that are in dispute.
    pub next_open: Option<usize>,
    pub next_disputed: Option<usize>,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CauseCard {
    pub turn: TurnRow,
    /// Oldest first, and ending with the turn itself.
    pub earlier: Vec<Work>,
    pub saved: Option<Attribution>,
    pub disputes: Vec<Review>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub id: Id,
    pub number: u32,
    pub prompt: String,
    pub minutes: Option<f64>,
    pub units: u32,
    /// Another correction already counts it as thrown away.
    pub is_taken: bool,
}

impl Query for GetCauseCard {
    type Answer = CauseQueue;

    fn answer(self, workspace: &mut Workspace) -> CauseQueue {
        let (scope, book) = (workspace.scope(&self.filter), workspace.book());
        let has_cause = |turn: &Turn| book.attributions.contains_key(&turn.id);
        let is_wanted = |turn: &&Turn| turn.has_text() && (turn.mark().is_pushback() || has_cause(turn));
        let queue: Vec<_> = scope.turns.iter().rev().copied().filter(is_wanted).collect();
        let place = self.place.or_else(|| queue.iter().position(|turn| !has_cause(turn))).unwrap_or(0);
        let next = |test: &dyn Fn(&Turn) -> bool| {
            (1..=queue.len()).map(|step| (place + step) % queue.len()).find(|&place| test(queue[place]))
        };
        CauseQueue {
            card: queue.get(place).map(|turn| card(turn, workspace)),
            place,
            total: queue.len(),
            next_open: next(&|turn| !has_cause(turn)),
            next_disputed: next(&|turn| attribution::disputes(turn.id, book).next().is_some()),
            summary: Summary::of(scope.turns.iter().copied(), book),
        }
    }
}

fn card(turn: &Turn, workspace: &Workspace) -> CauseCard {
    let (corpus, book) = (workspace.corpus(), workspace.book());
    let session = corpus.session_of(turn);
    let others = book.attributions.values().filter(|other| other.id != turn.id);
    let taken: FxHashSet<&Id> = others.flat_map(|other| &other.discarded).collect();
    let work = |earlier: &Turn| Work {
        id: earlier.id,
        number: earlier.number,
        prompt: excerpt(&corpus.prompt_as_shown(earlier), PROMPT_CHARS),
        minutes: earlier.minutes,
        units: audit::action_units(earlier, session, workspace.settings()),
        is_taken: taken.contains(&earlier.id),
    };
    let before = corpus.before(turn);
    CauseCard {
        turn: TurnRow::new(corpus, turn),
        earlier: before[before.len().saturating_sub(EARLIER_TURNS)..]
            .iter()
            .chain([turn])
            .map(work)
            .collect(),
        saved: book.attributions.get(&turn.id).cloned(),
        disputes: attribution::disputes(turn.id, book).cloned().collect(),
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportCauses;

impl Query for ExportCauses {
    type Answer = String;

    fn answer(self, workspace: &mut Workspace) -> String {
        attribution::export(workspace.book())
    }
}
