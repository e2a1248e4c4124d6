//! Gathers threads into sessions, giving each event to the one session where it first happened.
//!
//! Resumed, branched and copied sessions repeat history. A repeat is known by the event's id or, where a
//! fork made new ids, by a message's time and text together. Text alone never counts.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::attribute::attributed;
use super::session::{Session, SharedEvents, SideThread};
use super::{naming, project, segment};
use crate::event::{Agent, Event, EventKind, Millis, Noise, NoiseReason, Role, Thread, Title, Titled};
use crate::id::Id;
use crate::parallel;
use crate::repeats::Repeats;
use crate::settings::Settings;

/// What was left out because it was already counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replayed {
    pub messages: usize,
    pub responses: usize,
    /// Replies, tool calls and the rest.
    pub other_events: usize,
}

pub fn sessions(
    mut threads: Vec<&Thread<SharedEvents>>,
    titles: &[&Title],
    settings: &Settings,
) -> (Vec<Session>, Replayed) {
    threads.sort_by_cached_key(|thread| precedence(thread));
    let events = parallel::map(&threads, |thread| attributed(&thread.events, settings));
    let mut ledger = Ledger::new(repeats(&threads, titles));
    for (thread, events) in threads.into_iter().zip(&events) {
        ledger.add(thread, events);
    }
    let titled: Vec<_> = titles.iter().filter_map(|&title| Some((ledger.titled(title)?, title))).collect();
    let Ledger { mut sessions, piles, replayed, .. } = ledger;
    for (pile, events) in piles.iter().zip(parallel::map(&piles, Pile::shared)) {
        let session = &mut sessions[pile.session];
        match pile.role {
            Role::Main => session.events = events,
            role => session.side_threads.push(SideThread { role: role.clone(), events }),
        }
    }
    naming::name(&mut sessions, titled.into_iter());
    (sessions, replayed)
}

/// Originals come before their copies: a copy starts no earlier, and goes on for longer.
fn precedence(thread: &Thread<SharedEvents>) -> impl Ord {
    let standing = match thread.role {
        Role::Main => 0,
        Role::Worker { relayed: false, .. } => 1,
        Role::Worker { relayed: true, .. } => 2,
        Role::Housekeeping { .. } | Role::Totals | Role::History => 3,
    };
    let mut times = thread.events.iter().filter_map(Event::at);
    let (first, last) = (times.next().unwrap_or(Millis::MAX), times.next_back());
    (standing, thread.is_fork, first, last, thread.events.len(), thread.agent, &thread.session, &thread.role)
}

/// The keys that will be looked up after they were filed.
fn repeats(threads: &[&Thread<SharedEvents>], titles: &[&Title]) -> Repeats {
    let mut repeats = Repeats::with_room(threads.iter().map(|thread| thread.events.len()).sum());
    threads.iter().for_each(|thread| keys(thread).for_each(|key| repeats.note(key)));
    titles.iter().flat_map(|title| title_keys(title)).for_each(|key| repeats.note(key));
    repeats
}

/// The events that one thread of one session owns.
struct Pile<'a> {
    session: usize,
    role: &'a Role,
    events: Vec<&'a Event>,
    /// The first thread that was meant for it, which is usually all that it holds.
    source: Option<&'a SharedEvents>,
}

impl Pile<'_> {
    fn shared(&self) -> SharedEvents {
        let is_whole = |source: &&SharedEvents| {
            source.len() == self.events.len()
                && source.iter().zip(&self.events).all(|(a, b)| std::ptr::eq(a, *b))
        };
        self.source
            .filter(is_whole)
            .map_or_else(|| self.events.iter().copied().cloned().collect(), Arc::clone)
    }
}

/// Where an event was filed.
#[derive(Clone, Copy)]
struct Owner {
    pile: usize,
    index: usize,
}

type Moment = (Millis, Discriminant<EventKind>);

struct Ledger<'a> {
    sessions: Vec<Session>,
    piles: Vec<Pile<'a>>,
    /// The pile of each session's main thread.
    mains: Vec<usize>,
    /// The other piles, by session and [`side_id`].
    sides: FxHashMap<(usize, &'a str), usize>,
    by_native_id: FxHashMap<(Agent, &'a str), usize>,
    repeats: Repeats,
    /// By their [`keys`], but only those among `repeats`.
    events: FxHashMap<Id, Owner>,
    /// The session of each of the person's messages, by a hash of its time and text.
    messages: FxHashMap<(Agent, Id), usize>,
    /// The workers whose own file is here.
    worker_files: FxHashSet<(Agent, &'a str)>,
    replayed: Replayed,
}

impl<'a> Ledger<'a> {
    fn new(repeats: Repeats) -> Self {
        let (sessions, piles, mains, sides, by_native_id, events, messages, worker_files, replayed) =
            Default::default();
        Self {
            sessions,
            piles,
            mains,
            sides,
            by_native_id,
            repeats,
            events,
            messages,
            worker_files,
            replayed,
        }
    }

    /// `events` are the thread's, [`attributed`].
    fn add(&mut self, thread: &'a Thread<SharedEvents>, events: &'a SharedEvents) {
        let session = self.session_for(thread);
        let pile = self.pile_for(session, &thread.role);
        self.piles[pile].source.get_or_insert(events);
        self.piles[pile].events.reserve(events.len());
        let is_main = thread.role == Role::Main;
        let superseded = self.is_superseded(thread);
        let forked =
            if is_main { self.forked_moments(thread.agent, events, session) } else { FxHashMap::default() };
        // The end of the history that this thread opens with, until it has a turn of its own.
        let mut copied_up_to = None;
        let mut has_own_turn = !is_main;
        let mut resumed = None;

        for (key, event) in keys(thread).zip(events.iter()) {
            let known = self.owner(key);
            if event.response().is_none() {
                let twin = || forked.get(&(event.at()?, discriminant(&event.kind))).copied();
                if let Some(owner) = known.or_else(twin) {
                    self.replayed.messages += usize::from(event.message().is_some());
                    self.replayed.other_events += usize::from(event.message().is_none());
                    copied_up_to = Some(owner).filter(|owner| self.piles[owner.pile].session != session);
                    continue;
                }
                if superseded {
                    continue;
                }
            } else if let Some(owner) = known {
                self.keep_fuller_usage(owner, event);
                continue;
            }
            if !has_own_turn {
                resumed = copied_up_to.take().map_or(resumed, |owner| self.ends_at(owner));
                has_own_turn = segment::may_open_turn(event);
                if let Some(earlier) = resumed.filter(|_| has_own_turn) {
                    self.sessions[earlier].resumed_as.get_or_insert(session);
                }
            }
            // A copy that was made in mid-turn finishes the original's turn.
            let home = resumed.filter(|_| !has_own_turn).map_or(pile, |earlier| self.mains[earlier]);
            self.file(thread.agent, key, event, home);
        }
    }

    fn session_for(&mut self, thread: &'a Thread<SharedEvents>) -> usize {
        let index = *self.by_native_id.entry((thread.agent, &thread.session)).or_insert(self.sessions.len());
        if index == self.sessions.len() {
            self.sessions.push(Session::new(thread.agent, &thread.session));
            let main = self.new_pile(index, &Role::Main);
            self.mains.push(main);
        }
        if self.sessions[index].project.is_empty() {
            self.sessions[index].cwd = thread.cwd.clone().unwrap_or_default();
            self.sessions[index].project =
                thread.cwd.as_deref().and_then(project::name).unwrap_or("").to_owned();
        }
        index
    }

    fn pile_for(&mut self, session: usize, role: &'a Role) -> usize {
        if *role == Role::Main {
            return self.mains[session];
        }
        let pile = *self.sides.entry((session, side_id(role))).or_insert(self.piles.len());
        if pile == self.piles.len() { self.new_pile(session, role) } else { pile }
    }

    fn new_pile(&mut self, session: usize, role: &'a Role) -> usize {
        self.piles.push(Pile { session, role, events: Vec::new(), source: None });
        self.piles.len() - 1
    }

    /// Whether the thread only holds excerpts of a worker whose own file is here.
    fn is_superseded(&mut self, thread: &'a Thread<SharedEvents>) -> bool {
        let Role::Worker { id, relayed } = &thread.role else { return false };
        if !relayed {
            self.worker_files.insert((thread.agent, id));
        }
        *relayed && self.worker_files.contains(&(thread.agent, id))
    }

    fn owner(&self, key: Id) -> Option<Owner> {
        self.repeats.may_hold(key).then(|| self.events.get(&key).copied())?
    }

    /// The events of each session that `events` copied under new ids.
    fn forked_moments(&self, agent: Agent, events: &[Event], session: usize) -> FxHashMap<Moment, Owner> {
        let origin = |event: &Event| {
            let origin = *self.messages.get(&(agent, time_and_text(event)?))?;
            let is_new = event.id().is_none_or(|id| self.owner(key_of(agent, id)).is_none());
            (is_new && origin != session).then(|| self.mains[origin])
        };
        let mut origins: Vec<usize> = events.iter().filter_map(origin).collect();
        origins.dedup();
        let moments = |pile: usize| {
            self.piles[pile].events.iter().enumerate().filter_map(move |(index, event)| {
                Some(((event.at()?, discriminant(&event.kind)), Owner { pile, index }))
            })
        };
        origins.into_iter().flat_map(moments).collect()
    }

    fn keep_fuller_usage(&mut self, owner: Owner, response: &'a Event) {
        self.replayed.responses += 1;
        let usage = |event: &Event| event.response().map(|response| response.tokens().total());
        let known = &mut self.piles[owner.pile].events[owner.index];
        if usage(response) > usage(known) {
            *known = response;
        }
    }

    /// The owner's session, if the conversation goes no further there.
    fn ends_at(&self, owner: Owner) -> Option<usize> {
        let Pile { session, role, events, .. } = &self.piles[owner.pile];
        let goes_on = events[owner.index + 1..].iter().any(|event| event.is_work());
        (**role == Role::Main && !goes_on).then_some(*session)
    }

    fn file(&mut self, agent: Agent, key: Id, event: &'a Event, pile: usize) {
        let Pile { session, events, .. } = &mut self.piles[pile];
        if self.repeats.may_hold(key) {
            self.events.insert(key, Owner { pile, index: events.len() });
        }
        if let Some(echo) = time_and_text(event) {
            self.messages.entry((agent, echo)).or_insert(*session);
        }
        events.push(event);
    }

    /// The session that `title` names.
    fn titled(&self, title: &Title) -> Option<usize> {
        match &title.of {
            Titled::Session(agent, id) => self.by_native_id.get(&(*agent, id.as_str())).copied(),
            Titled::OwnerOf(_) => {
                title_keys(title).find_map(|key| self.owner(key)).map(|owner| self.piles[owner.pile].session)
            }
        }
    }
}

/// For each event, what every copy of it shares.
fn keys(thread: &Thread<SharedEvents>) -> impl Iterator<Item = Id> {
    let positions = Session::key_of(thread.agent, &thread.session).and(side_id(&thread.role));
    let ids = (0..).zip(thread.events.iter());
    ids.map(move |(position, event)| {
        key_of(thread.agent, event.id().unwrap_or_else(|| positions.nth(position)))
    })
}

/// The keys that the event of a [`Titled::OwnerOf`] may have.
fn title_keys(title: &Title) -> impl Iterator<Item = Id> {
    let id = if let Titled::OwnerOf(id) = title.of { Some(id) } else { None };
    Agent::ALL.iter().filter_map(move |&agent| Some(key_of(agent, id?)))
}

/// Ids are hashes already.
fn key_of(agent: Agent, id: Id) -> Id {
    Id(id.0.wrapping_add(agent as u64))
}

fn side_id(role: &Role) -> &str {
    match role {
        Role::Main | Role::History => "",
        Role::Totals => "totals",
        Role::Worker { id, .. } | Role::Housekeeping { id } => id,
    }
}

fn time_and_text(event: &Event) -> Option<Id> {
    let text = match &event.kind {
        EventKind::Human(message) if !message.text.is_empty() => message.text.as_str(),
        EventKind::Noise(Noise { reason: NoiseReason::PlanHandoff, text, .. }) => text,
        _ => return None,
    };
    Some(Id::of(text).nth(event.at()? as u64))
}
