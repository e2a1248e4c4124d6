//! What is stored about the gate: the log, the person's labels and their shadow panels. None of it is text.

use serde::{Deserialize, Serialize};

use super::precision::Bands;
use super::{Score, Standing};
use crate::classify::GateClass;
use crate::corpus::Turn;
use crate::event::Millis;
use crate::id::Id;
use crate::stored::Record;
use crate::stored::Write;
use crate::workspace::Workspace;

/// A panel that stays open for longer was left, not read.
const LONGEST_DWELL_MS: u32 = 30 * 60_000;

/// What the person did with one turn's offer, in one of its two states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encounter {
    pub id: Id,
    pub is_active: bool,
    /// When it was first seen.
    pub at: Millis,
    pub score: Option<Score>,
    pub prompt_words: u32,
    pub clicks: u32,
    pub is_declined: bool,
    pub dwell_ms: u64,
}

/// Whether a prompt deserved a panel, in the person's judgement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateLabel {
    pub id: Id,
    pub class: Option<GateClass>,
    /// Those that it was drawn by.
    pub bands: Bands,
}

/// Whether a panel's split on a low-scoring prompt would have changed the person's next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shadow {
    pub id: Id,
    pub mattered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Saw,
    Clicked,
    Declined,
    /// Milliseconds with the panel open.
    Dwelt(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Each is a turn, whether its offer was active, and what the person did.
    Log(Vec<(Id, bool, Response)>),
    Label(Id, Option<GateClass>),
    Unlabel(Id),
    Shadow(Shadow),
}

impl Edit {
    pub(crate) fn apply(self, workspace: &mut Workspace) -> Vec<Write> {
        match self {
            Self::Log(responses) => {
                responses.into_iter().filter_map(|response| log(response, workspace)).collect()
            }
            Self::Label(id, class) => {
                let bands = Bands::in_use(workspace);
                vec![workspace.change_book(|book| book.put(GateLabel { id, class, bands }))]
            }
            Self::Unlabel(id) => Vec::from_iter(workspace.change_book(|book| book.remove::<GateLabel>(&id))),
            Self::Shadow(shadow) => vec![workspace.change_book(|book| book.put(shadow))],
        }
    }
}

fn log((id, is_active, response): (Id, bool, Response), workspace: &mut Workspace) -> Option<Write> {
    let known = workspace.book().encounters.get(&(id, is_active)).cloned();
    let first = |turn: &Turn| Encounter {
        id,
        is_active,
        at: workspace.now.as_millisecond(),
        score: Standing::of_turns(std::slice::from_ref(turn), workspace, 1.0)[0].score,
        prompt_words: turn.user_words,
        clicks: 0,
        is_declined: false,
        dwell_ms: 0,
    };
    let mut encounter = known.clone().or_else(|| workspace.corpus().turn(id).map(first))?;
    match response {
        Response::Saw => {}
        Response::Clicked => encounter.clicks = encounter.clicks.saturating_add(1),
        Response::Declined => encounter.is_declined = true,
        Response::Dwelt(ms) => {
            encounter.dwell_ms = encounter.dwell_ms.saturating_add(ms.min(LONGEST_DWELL_MS).into())
        }
    }
    (known.as_ref() != Some(&encounter)).then(|| workspace.change_book(|book| book.put(encounter)))
}

impl Record for Encounter {
    const KIND: &str = "panel-log";

    fn turn(&self) -> Option<Id> {
        Some(self.id)
    }
}

impl Record for GateLabel {
    const KIND: &str = "label-gate";

    fn turn(&self) -> Option<Id> {
        Some(self.id)
    }
}

impl Record for Shadow {
    const KIND: &str = "panel-shadow";

    fn turn(&self) -> Option<Id> {
        Some(self.id)
    }
}
