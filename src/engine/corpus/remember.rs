//! Merges stored history into the corpus, by turn id. Of two versions of a turn, the fuller wins.

use std::mem::take;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::segment::turn_id;
use super::{Corpus, Session, SharedEvents, Turn, Worker};
use crate::classify::Verdict;
use crate::event::{Agent, Thread};
use crate::id::Id;
use crate::second_opinion::Score;

/// What history keeps of a turn in place of its words.
#[derive(Clone, Debug)]
pub struct Remembered {
    /// The [`Detector::id`](crate::classify::Detector::id) that gave its verdicts.
    pub classifier: Arc<str>,
    pub steers: Vec<Verdict>,
    /// For each instruction that was being followed, whether the turn said it again.
    pub repeats: Vec<(Id, bool)>,
    pub gate: Option<Score>,
}

pub struct RememberedSession<'a> {
    pub key: Id,
    pub agent: Agent,
    pub sid: &'a str,
    pub project: &'a str,
    pub turns: Vec<Turn>,
    /// Each with the id of the turn that launched it.
    pub workers: Vec<(Option<Id>, Worker)>,
}

impl Corpus {
    /// `threads` are those that the corpus was assembled from.
    pub fn remember<'a>(
        &mut self,
        stored: impl Iterator<Item = RememberedSession<'a>>,
        threads: impl Iterator<Item = &'a Thread<SharedEvents>>,
    ) {
        let mut stored = stored.peekable();
        if stored.peek().is_none() {
            return;
        }
        let mut places = self.sessions.iter().zip(0..).map(|(session, place)| (session.key, place)).collect();
        let mut known_workers: FxHashSet<Id> = self.workers.iter().map(|worker| worker.key).collect();
        let mut threads_of: FxHashMap<Id, Vec<_>> = FxHashMap::default();
        for thread in threads {
            threads_of.entry(Session::key_of(thread.agent, &thread.session)).or_default().push(thread);
        }
        for mut session in stored {
            let is_recut =
                threads_of.get(&session.key).is_some_and(|own| self.drop_former_turns(&mut session, own));
            for mut turn in take(&mut session.turns) {
                match self.by_id.get(&turn.id) {
                    Some(&known) if !is_recut => keep_fuller(&mut self.turns[known], turn),
                    Some(_) => {}
                    None => {
                        turn.session = self.session_place(&session, &mut places);
                        self.by_id.insert(turn.id, self.turns.len());
                        self.turns.push(turn);
                    }
                }
            }
            for (turn, worker) in take(&mut session.workers) {
                let turn = turn.and_then(|id| self.by_id.get(&id).copied());
                // A worker moves with its turn, and gets a new key there.
                let has_moved =
                    turn.is_some_and(|turn| self.session_of(&self.turns[turn]).key != session.key);
                if !has_moved && known_workers.insert(worker.key) {
                    let session = self.session_place(&session, &mut places);
                    self.workers.push(Worker { session, turn, ..worker });
                }
            }
        }
        self.regroup();
        self.index();
    }

    /// A prompt in the files can stop being a turn: by a setting, or as a fork's copy. The files then overrule.
    fn drop_former_turns(&self, stored: &mut RememberedSession, threads: &[&Thread<SharedEvents>]) -> bool {
        let is_unknown = |turn: &Turn| !self.by_id.contains_key(&turn.id);
        if !stored.turns.iter().any(is_unknown) {
            return false;
        }
        let events = threads.iter().flat_map(|thread| thread.events.iter());
        let in_files: FxHashSet<Id> = events.filter_map(|event| turn_id(stored.agent, event)).collect();
        let before = stored.turns.len();
        stored.turns.retain(|turn| !(is_unknown(turn) && in_files.contains(&turn.id)));
        stored.turns.len() < before
    }

    fn session_place(&mut self, stored: &RememberedSession, places: &mut FxHashMap<Id, usize>) -> usize {
        *places.entry(stored.key).or_insert_with(|| {
            let mut session = Session::new(stored.agent, stored.sid);
            (session.key, session.project) = (stored.key, stored.project.to_owned());
            session.name = session.plain_name();
            self.sessions.push(session);
            self.sessions.len() - 1
        })
    }

    /// Puts each session's turns together again, and follows them with every index that points at one.
    fn regroup(&mut self) {
        let mut order: Vec<usize> = (0..self.turns.len()).collect();
        order.sort_by_key(|&index| (self.turns[index].session, self.turns[index].number));
        let mut moved_to = vec![0; order.len()];
        order.iter().enumerate().for_each(|(new, &old)| moved_to[old] = new);
        self.turns = order.iter().map(|&old| take(&mut self.turns[old])).collect();
        self.workers.iter_mut().for_each(|worker| worker.turn = worker.turn.map(|old| moved_to[old]));
        let mut first = 0;
        for (place, session) in self.sessions.iter_mut().enumerate() {
            let own = self.turns[first..].iter_mut().take_while(|turn| turn.session == place);
            let (mut count, mut last_event) = (0, 0);
            for turn in own {
                count += 1;
                turn.number = count;
                turn.text.following = turn.text.following.map(|old| moved_to[old]);
                if !turn.has_text() {
                    (turn.text.events, turn.text.answer_end) = (last_event..last_event, last_event);
                }
                last_event = turn.text.events.end;
            }
            session.turns = first..first + count as usize;
            first = session.turns.end;
        }
    }
}

/// On a tie the known one stays, so that files overrule history.
fn keep_fuller(known: &mut Turn, stored: Turn) {
    let fullness = |turn: &Turn| {
        let steps = turn.tool_calls as usize + turn.steer_verdicts().count();
        (turn.reaction.is_some(), steps, turn.approved, turn.rejected || turn.interrupted, turn.has_reply())
    };
    if fullness(&stored) > fullness(known) {
        let (text, steers) = (take(&mut known.text), take(&mut known.steers));
        *known = Turn { session: known.session, number: known.number, text, steers, ..stored };
    }
}
