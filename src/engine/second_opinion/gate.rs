//! Puts every prompt before the gate, and decides which are promoted.

use serde::{Deserialize, Serialize};

use crate::classify::{GateClass, GateInput, GateVerdict};
use crate::corpus::{Corpus, Turn};
use crate::parallel;
use crate::workspace::Workspace;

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

/// The bundled model's score for each of the corpus's turns.
pub struct Scores(pub Vec<Option<Score>>);

impl Scores {
    pub fn of(corpus: &Corpus) -> Self {
        Self(parallel::map(&corpus.turns, |turn| Self::of_turn(corpus, turn)))
    }

    fn of_turn(corpus: &Corpus, turn: &Turn) -> Option<Score> {
        input(corpus, turn).map(|input| input.judge().into()).or_else(|| turn.remembered.as_ref()?.gate)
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
        let (corpus, scores) = (workspace.corpus(), &workspace.gate_scores().0);
        let mut standings = vec![Self { score: None, is_promoted: false }; scores.len()];
        for session in &corpus.sessions {
            let bundled = scores[session.turns.clone()].iter().copied();
            let own = Self::in_order(corpus.turns_of(session).iter().zip(bundled), workspace, threshold);
            standings[session.turns.clone()].copy_from_slice(&own);
        }
        standings
    }

    /// For a session's turns from its first, without judging any other.
    pub fn of_turns(turns: &[Turn], workspace: &Workspace) -> Vec<Self> {
        let scored = turns.iter().map(|turn| (turn, Scores::of_turn(workspace.corpus(), turn)));
        Self::in_order(scored, workspace, workspace.settings().gate_threshold)
    }

    fn in_order<'a>(
        bundled: impl Iterator<Item = (&'a Turn, Option<Score>)>,
        workspace: &Workspace,
        threshold: f64,
    ) -> Vec<Self> {
        let settings = workspace.settings();
        let mut resting = 0_u32;
        let standing = |(turn, bundled): (&Turn, Option<Score>)| {
            let score = match bundled {
                Some(Score(_, Some(_))) if settings.is_gate_local() => {
                    workspace.local_answers().gate(turn.id)
                }
                bundled => bundled,
            };
            let is_promoted = resting == 0 && score.is_some_and(|score| score.reaches(threshold));
            let is_passed_over =
                is_promoted && !workspace.labels().encounters_of(turn.id).any(|it| it.clicks > 0);
            resting = if is_passed_over { settings.gate_cooldown } else { resting.saturating_sub(1) };
            Self { score, is_promoted }
        };
        bundled.map(standing).collect()
    }
}
