//! Puts every prompt before the gate, and decides which are promoted.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::classify::{GateClass, GateInput, GateVerdict};
use crate::corpus::{Corpus, Turn};
use crate::workspace::Workspace;

const TURNS_AT_ONCE: usize = 1_000;

/// The gate's verdict as it is logged: thousandths, and a class unless the message skipped the gate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score(pub u16, pub Option<GateClass>);

impl Score {
    pub fn value(self) -> f64 {
        f64::from(self.0) / 1000.0
    }

    pub fn reaches(self, threshold: f64) -> bool {
        self.1.is_some() && self.value() >= threshold
    }
}

impl From<Option<GateVerdict>> for Score {
    fn from(verdict: Option<GateVerdict>) -> Self {
        verdict.map_or(Self::default(), |verdict| Self((verdict.score * 1000.0) as u16, Some(verdict.class)))
    }
}

/// The bundled model's score for each of the corpus's turns, worked out when it is first asked for.
pub struct Scores(Vec<OnceLock<Option<Score>>>);

impl Scores {
    pub fn new(corpus: &Corpus) -> Self {
        Self(vec![OnceLock::new(); corpus.turns.len()])
    }

    /// Scores a few more turns. False if there were none left.
    pub fn advance(&self, corpus: &Corpus) -> bool {
        let left = corpus.turns.iter().zip(&self.0).filter(|(_, score)| score.get().is_none());
        let scored: Vec<_> = left.take(TURNS_AT_ONCE).map(|(turn, _)| self.of(turn, corpus)).collect();
        !scored.is_empty()
    }

    pub fn of(&self, turn: &Turn, corpus: &Corpus) -> Option<Score> {
        let judged = || input(corpus, turn).map(|input| input.judge().into());
        *self.0[corpus.place_of(turn)].get_or_init(|| judged().or_else(|| turn.remembered.as_ref()?.gate))
    }
}

/// All that the gate sees of a turn. `None` once its words are gone.
pub fn input(corpus: &Corpus, turn: &Turn) -> Option<GateInput> {
    let earlier = corpus.before(turn);
    let prompt = |turn: Option<&Turn>| turn.map(|turn| corpus.prompt(turn)).unwrap_or_default();
    turn.has_text()
        .then(|| GateInput::new(&prompt(earlier.first()), &prompt(earlier.last()), &corpus.prompt(turn)))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// `None` if the gate in use has not judged it.
    pub score: Option<Score>,
    pub is_promoted: bool,
}

impl Standing {
    /// For each of the corpus's turns.
    pub fn of_all(workspace: &Workspace, threshold: f64) -> Vec<Self> {
        let sessions = workspace.corpus().turns.chunk_by(|one, next| one.session == next.session);
        sessions.flat_map(|turns| Self::of_turns(turns, workspace, threshold)).collect()
    }

    /// For a session's turns, from its first.
    pub fn of_turns(turns: &[Turn], workspace: &Workspace, threshold: f64) -> Vec<Self> {
        let settings = workspace.settings();
        let mut resting = 0_u32;
        let standing = |turn: &Turn| {
            let score = match workspace.gate_score(turn) {
                Some(Score(_, Some(_))) if settings.is_gate_local() => {
                    workspace.local_answers().gate(turn.id)
                }
                bundled => bundled,
            };
            let is_promoted = resting == 0 && score.is_some_and(|score| score.reaches(threshold));
            let is_passed_over =
                is_promoted && !workspace.book().encounters_of(turn.id).any(|it| it.clicks > 0);
            resting = if is_passed_over { settings.gate_cooldown } else { resting.saturating_sub(1) };
            Self { score, is_promoted }
        };
        turns.iter().map(standing).collect()
    }
}
