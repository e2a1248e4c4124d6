//! What the files yielded: what was counted, and what was set aside as machine text or as replay.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::corpus::{Corpus, Replayed};
use crate::event::{EventKind, NoiseReason, Role, Tokens};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    pub sessions: usize,
    /// Scripted runs, and sessions of nothing but local commands.
    pub sessions_without_turns: usize,
    pub turns: usize,
    pub messages: usize,
    pub worker_threads: usize,
    pub housekeeping_threads: usize,
    pub machine_text: BTreeMap<NoiseReason, usize>,
    pub replayed: Replayed,
    pub responses: usize,
    pub tokens: Tokens,
}

impl Census {
    pub fn of(corpus: &Corpus) -> Self {
        let mut census = Self { turns: corpus.turns.len(), replayed: corpus.replayed, ..Self::default() };
        for session in &corpus.sessions {
            census.sessions += usize::from(!session.turns.is_empty());
            census.sessions_without_turns +=
                usize::from(session.turns.is_empty() && !session.events.is_empty());
            for thread in session.side_threads.iter().filter(|thread| !thread.events.is_empty()) {
                census.worker_threads += usize::from(matches!(thread.role, Role::Worker { .. }));
                census.housekeeping_threads += usize::from(matches!(thread.role, Role::Housekeeping { .. }));
            }
            for event in session.all_events() {
                match &event.kind {
                    EventKind::Human(_) => census.messages += 1,
                    EventKind::Noise(noise) => *census.machine_text.entry(noise.reason).or_default() += 1,
                    EventKind::Response(response) => {
                        census.responses += 1;
                        census.tokens += response.tokens();
                    }
                    _ => {}
                }
            }
        }
        census
    }
}
