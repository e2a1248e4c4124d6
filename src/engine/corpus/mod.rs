//! Every file's threads, assembled into sessions, turns and workers. Replayed history is removed here, once,
//! and the result does not depend on the order in which files arrived.

mod attribute;
mod brief;
mod forget;
mod history;
mod judge;
mod naming;
mod pile;
mod project;
mod remember;
mod replay;
mod segment;
mod session;
#[cfg(test)]
mod tests;
mod turn;
mod worker;

use std::borrow::Cow;

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use crate::event::{Recorded, Role, Thread, Title};
use crate::id::Id;
use crate::settings::Settings;
use crate::stored::Gone;
pub use history::LoggedPrompt;
pub use judge::{EarlyVerdicts, OwnedExchange};
pub use remember::{Remembered, RememberedSession};
pub use replay::Replayed;
pub use session::{Session, SharedEvent, SharedEvents, SideThread};
pub use turn::{Mark, Steer, Turn, TurnText};
pub use worker::{Gap, Worker};

#[derive(Default)]
pub struct Corpus {
    /// Some have no turn: scripted runs, and workers whose parent's file is missing.
    pub sessions: Vec<Session>,
    /// Grouped by session, and in the session's order.
    pub turns: Vec<Turn>,
    pub workers: Vec<Worker>,
    /// Prompts that only a prompt log remembers, oldest first. They have no reply, and are in no rate.
    pub history: Vec<LoggedPrompt>,
    pub replayed: Replayed,
    /// Indices into `turns`, oldest first.
    timeline: Vec<usize>,
    by_id: FxHashMap<Id, usize>,
}

impl Corpus {
    /// The turns have no verdicts until [`Corpus::judge`] is called.
    pub fn assemble(
        threads: Vec<&Thread<SharedEvents>>,
        titles: &[&Title],
        gone: &Gone,
        settings: &Settings,
        zone: &TimeZone,
    ) -> Self {
        let (logs, threads) = threads.into_iter().partition(|thread| thread.role == Role::History);
        let (mut sessions, mut replayed) = replay::sessions(threads, titles, settings);
        let mut history = history::prompts(logs, &sessions, settings, zone, &mut replayed);
        history.retain(|prompt| !forget::is_deleted(prompt, gone));
        forget::remove(&mut sessions, gone);
        let turns = segment::turns(&mut sessions, settings, zone);
        let workers = worker::workers(&sessions, &turns, zone);
        let mut corpus = Self { sessions, turns, workers, history, replayed, ..Self::default() };
        corpus.index();
        corpus
    }

    fn index(&mut self) {
        self.timeline = (0..self.turns.len()).collect();
        self.timeline.sort_by_key(|&index| self.turns[index].at);
        self.by_id = self.turns.iter().enumerate().map(|(index, turn)| (turn.id, index)).collect();
    }

    pub fn oldest_first(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.timeline.iter().map(|&index| &self.turns[index])
    }

    pub fn turn(&self, id: Id) -> Option<&Turn> {
        self.by_id.get(&id).map(|&index| &self.turns[index])
    }

    /// Into [`Corpus::turns`], of which `turn` is one.
    pub fn place_of(&self, turn: &Turn) -> usize {
        self.session_of(turn).turns.start + turn.number as usize - 1
    }

    /// Into [`Corpus::sessions`], of which `session` is one.
    pub fn place_of_session(&self, session: &Session) -> usize {
        self.sessions.element_offset(session).expect("it is one of the corpus's")
    }

    /// The turns of its session that came before `turn`.
    pub fn before(&self, turn: &Turn) -> &[Turn] {
        &self.turns[self.session_of(turn).turns.start..self.place_of(turn)]
    }

    pub fn session(&self, key: Id) -> Option<&Session> {
        self.sessions.iter().find(|session| session.key == key)
    }

    pub fn session_of(&self, turn: &Turn) -> &Session {
        &self.sessions[turn.session]
    }

    /// What the format of the turn's transcript can show.
    pub fn records(&self, turn: &Turn) -> Recorded {
        self.session_of(turn).agent.records()
    }

    pub fn turns_of(&self, session: &Session) -> &[Turn] {
        &self.turns[session.turns.clone()]
    }

    /// The person's words that opened `turn`.
    pub fn prompt(&self, turn: &Turn) -> String {
        session::joined(&self.session_of(turn).events, &turn.text.prompts).into()
    }

    /// How the prompt is shown: a command keeps its name, and a prompt with no words says what it was.
    pub fn prompt_as_shown(&self, turn: &Turn) -> String {
        let events = &self.session_of(turn).events;
        let shown: Vec<_> =
            turn.text.prompts.iter().filter_map(|&at| session::as_shown(&events[at])).collect();
        shown.join("\n\n")
    }

    /// What the agent said after its last tool call.
    pub fn reply(&self, turn: &Turn) -> Cow<'_, str> {
        session::joined(&self.session_of(turn).events, &turn.text.reply)
    }

    /// The turn whose prompt is the person's reaction to `turn`.
    pub fn following(&self, turn: &Turn) -> Option<&Turn> {
        turn.text.following.map(|index| &self.turns[index])
    }
}
