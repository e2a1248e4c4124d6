//! Gathers threads into sessions, giving each event to the one session where it first happened.
//!
//! Resumed, branched and copied sessions repeat history. A repeat is known by the event's id or, where a
//! fork made new ids, by a message's time and text together. Text alone never counts.

use std::mem::{Discriminant, discriminant};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::attribute::attributed;
use super::pile::Pile;
use super::session::{Session, SharedEvents, SideThread};
use super::{naming, project, segment};
use crate::event::{Agent, Event, EventKind, Millis, Noise, NoiseReason, Role, Thread, Title, Titled};
use crate::id::Id;
use crate::settings::Settings;
use crate::{parallel, repeats};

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
    drop_stray_workers(&mut threads);
    threads.sort_by_cached_key(|thread| precedence(thread));
    let surveys = parallel::map(&threads, |thread| Survey::of(thread, settings));
    let titled_keys: Vec<_> = titles.iter().flat_map(|title| title_keys(title)).collect();
    let repeats = repeats::among(surveys.iter().map(|survey| &survey.keys[..]).chain([&titled_keys[..]]));
    let mut ledger = Ledger { repeats, ..Ledger::default() };
    for (thread, survey) in threads.into_iter().zip(&surveys) {
        ledger.add(thread, survey);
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

/// Taken out of its folder, a worker's file can pass for a session of the person's.
fn drop_stray_workers(threads: &mut Vec<&Thread<SharedEvents>>) {
    let workers: FxHashSet<_> = (threads.iter().copied())
        .filter(|thread| {
            matches!(thread.role, Role::Worker { relayed: false, .. })
                && thread.session != side_id(&thread.role)
        })
        .map(|thread| (thread.agent, side_id(&thread.role)))
        .collect();
    threads
        .retain(|thread| thread.role != Role::Main || !workers.contains(&(thread.agent, &*thread.session)));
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

/// What one pass over a thread tells the ledger, which then need not look at most threads again.
struct Survey {
    /// The thread's, [`attributed`].
    events: SharedEvents,
    /// For each event, what every copy of it shares.
    keys: Vec<Id>,
    /// Each of the person's messages: its position, and a hash of its time and text.
    messages: Vec<(usize, Id)>,
}

impl Survey {
    fn of(thread: &Thread<SharedEvents>, settings: &Settings) -> Self {
        let events = attributed(&thread.events, settings);
        let positions = Session::key_of(thread.agent, &thread.session).and(side_id(&thread.role));
        let key = |(at, event): (u64, &Event)| {
            key_of(thread.agent, event.id().unwrap_or_else(|| positions.nth(at)))
        };
        let messages = events.iter().enumerate().filter_map(|(at, event)| Some((at, time_and_text(event)?)));
        Self { keys: (0..).zip(events.iter()).map(key).collect(), messages: messages.collect(), events }
    }
}

/// Where an event was filed.
#[derive(Clone, Copy)]
struct Owner {
    pile: usize,
    index: usize,
}

type Moment = (Millis, Discriminant<EventKind>);

#[derive(Default)]
struct Ledger<'a> {
    sessions: Vec<Session>,
    piles: Vec<Pile<'a>>,
    /// The pile of each session's main thread.
    mains: Vec<usize>,
    /// The other piles, by session and [`side_id`].
    sides: FxHashMap<(usize, &'a str), usize>,
    /// By the agent's [family](Agent::family), as are the workers' files.
    by_native_id: FxHashMap<(Agent, &'a str), usize>,
    /// The keys that will be looked up after they were filed.
    repeats: FxHashSet<Id>,
    /// By their keys, but only those among `repeats`.
    events: FxHashMap<Id, Owner>,
    /// The session of each of the person's messages, by a hash of its time and text.
    messages: FxHashMap<(Agent, Id), usize>,
    /// The workers whose own file is here.
    worker_files: FxHashSet<(Agent, &'a str)>,
    replayed: Replayed,
}

impl<'a> Ledger<'a> {
    fn add(&mut self, thread: &'a Thread<SharedEvents>, survey: &'a Survey) {
        let Survey { events, keys, messages } = survey;
        let session = self.session_for(thread);
        let pile = self.pile_for(session, &thread.role);
        self.piles[pile].offer_source(events);
        let is_main = thread.role == Role::Main;
        let superseded = self.is_superseded(thread);
        let forked =
            if is_main { self.forked_moments(thread.agent, survey, session) } else { FxHashMap::default() };
        if !superseded && forked.is_empty() && !keys.iter().any(|key| self.repeats.contains(key)) {
            messages.iter().for_each(|&(_, message)| self.note_message(thread.agent, message, session));
            return self.piles[pile].extend(events);
        }
        // The end of the history that this thread opens with, until it has a turn of its own.
        let mut copied_up_to = None;
        let mut has_own_turn = !is_main;
        let mut resumed = None;

        for (&key, event) in keys.iter().zip(events.iter()) {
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
        let family = thread.agent.family();
        let index = *self.by_native_id.entry((family, &thread.session)).or_insert(self.sessions.len());
        if index == self.sessions.len() {
            self.sessions.push(Session::new(thread.agent, &thread.session));
            let main = self.new_pile(index, &Role::Main);
            self.mains.push(main);
        }
        if thread.agent != family {
            self.sessions[index].agent = thread.agent;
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
        self.piles.push(Pile::new(session, role));
        self.piles.len() - 1
    }

    /// Whether the thread only holds excerpts of a worker whose own file is here.
    fn is_superseded(&mut self, thread: &'a Thread<SharedEvents>) -> bool {
        let Role::Worker { id, relayed } = &thread.role else { return false };
        if !relayed {
            self.worker_files.insert((thread.agent.family(), id));
        }
        *relayed && self.worker_files.contains(&(thread.agent.family(), id))
    }

    fn owner(&self, key: Id) -> Option<Owner> {
        self.events.get(&key).copied()
    }

    /// The events of each session that the surveyed thread copied under new ids.
    fn forked_moments(&self, agent: Agent, survey: &Survey, session: usize) -> FxHashMap<Moment, Owner> {
        let origin = |&(at, message): &(usize, Id)| {
            let origin = *self.messages.get(&(agent, message))?;
            let is_new = survey.events[at].id().is_none_or(|id| self.owner(key_of(agent, id)).is_none());
            (is_new && origin != session).then(|| self.mains[origin])
        };
        let mut origins: Vec<usize> = survey.messages.iter().filter_map(origin).collect();
        origins.dedup();
        let moments = |pile: usize| {
            self.piles[pile].events().enumerate().filter_map(move |(index, event)| {
                Some(((event.at()?, discriminant(&event.kind)), Owner { pile, index }))
            })
        };
        origins.into_iter().flat_map(moments).collect()
    }

    fn keep_fuller_usage(&mut self, owner: Owner, response: &'a Event) {
        self.replayed.responses += 1;
        let usage = |event: &Event| event.response().map(|response| response.tokens().total());
        let pile = &mut self.piles[owner.pile];
        if usage(response) > pile.events().nth(owner.index).and_then(usage) {
            pile.replace(owner.index, response);
        }
    }

    /// The owner's session, if the conversation goes no further there.
    fn ends_at(&self, owner: Owner) -> Option<usize> {
        let pile = &self.piles[owner.pile];
        let goes_on = pile.events().skip(owner.index + 1).any(Event::is_work);
        (*pile.role == Role::Main && !goes_on).then_some(pile.session)
    }

    fn file(&mut self, agent: Agent, key: Id, event: &'a Event, pile: usize) {
        if self.repeats.contains(&key) {
            self.events.insert(key, Owner { pile, index: self.piles[pile].len() });
        }
        if let Some(message) = time_and_text(event) {
            self.note_message(agent, message, self.piles[pile].session);
        }
        self.piles[pile].extend(std::slice::from_ref(event));
    }

    fn note_message(&mut self, agent: Agent, time_and_text: Id, session: usize) {
        self.messages.entry((agent, time_and_text)).or_insert(session);
    }

    /// The session that `title` names.
    fn titled(&self, title: &Title) -> Option<usize> {
        match &title.of {
            Titled::Session(agent, id) => self.by_native_id.get(&(agent.family(), id.as_str())).copied(),
            Titled::OwnerOf(_) => {
                title_keys(title).find_map(|key| self.owner(key)).map(|owner| self.piles[owner.pile].session)
            }
        }
    }
}

/// The keys that the event of a [`Titled::OwnerOf`] may have.
fn title_keys(title: &Title) -> impl Iterator<Item = Id> {
    let id = if let Titled::OwnerOf(id) = title.of { Some(id) } else { None };
    Agent::ALL.iter().filter_map(move |&agent| Some(key_of(agent, id?)))
}

/// Ids are hashes already.
fn key_of(agent: Agent, id: Id) -> Id {
    Id(id.0.wrapping_add(agent.family() as u64))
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
