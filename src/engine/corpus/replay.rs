//! Gathers threads into sessions, giving each event to the one session where it first happened.
//!
//! Resumed, branched and copied sessions repeat history. A repeat is known by the event's id or, where a
//! fork made new ids, by a message's time and text together. Text alone never counts.

use std::collections::hash_map::Entry;
use std::mem::{Discriminant, discriminant};
use std::num::NonZeroU32;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::session::{Session, SharedEvent, SideThread, as_shown};
use super::{project, segment};
use crate::event::{
    Agent, Event, EventKind, Form, Message, Millis, Noise, NoiseReason, Role, Thread, Title, TitleRank,
    Titled,
};
use crate::id::Id;
use crate::settings::Settings;
use crate::{mask, parallel};

const NAME_CHARS: usize = 40;

/// What was left out because it was already counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replayed {
    pub messages: usize,
    pub responses: usize,
    /// Replies, tool calls and the rest.
    pub other_events: usize,
}

pub fn sessions(
    mut threads: Vec<&Thread<SharedEvent>>,
    titles: &[&Title],
    settings: &Settings,
) -> (Vec<Session>, Replayed) {
    threads.sort_by_cached_key(|thread| precedence(thread));
    let mut ledger = Ledger::default();
    ledger.events.reserve(threads.iter().map(|thread| thread.events.len()).sum());
    for thread in threads {
        ledger.add(thread, settings);
    }
    ledger.name_sessions(titles);
    (ledger.sessions, ledger.replayed)
}

/// Originals come before their copies: a copy starts no earlier, and goes on for longer.
fn precedence(thread: &Thread<SharedEvent>) -> impl Ord {
    let standing = match thread.role {
        Role::Main => 0,
        Role::Worker { relayed: false, .. } => 1,
        Role::Worker { relayed: true, .. } => 2,
        Role::Housekeeping { .. } | Role::History => 3,
    };
    let mut times = thread.events.iter().filter_map(|event| event.at);
    let (first, last) = (times.next().unwrap_or(Millis::MAX), times.next_back());
    (standing, thread.is_fork, first, last, thread.events.len(), thread.agent, &thread.session, &thread.role)
}

/// Where an event was filed.
#[derive(Clone, Copy)]
struct Owner {
    session: u32,
    /// Counted from 1.
    side_thread: Option<NonZeroU32>,
    index: u32,
}

type Moment = (Millis, Discriminant<EventKind>);

#[derive(Default)]
struct Ledger {
    sessions: Vec<Session>,
    by_native_id: FxHashMap<(Agent, String), usize>,
    /// By [`key_of`]. It has an entry for every event, so each byte of one counts.
    events: FxHashMap<Id, Owner>,
    /// The person's messages, by a hash of their time and text.
    messages: FxHashMap<(Agent, Id), Owner>,
    /// The workers whose own file is here.
    worker_files: FxHashSet<(Agent, String)>,
    replayed: Replayed,
}

impl Ledger {
    fn add(&mut self, thread: &Thread<SharedEvent>, settings: &Settings) {
        let session = self.session_for(thread);
        let side_thread = self.side_thread_for(session, &thread.role);
        let superseded = self.is_superseded(thread);
        let forked =
            if side_thread.is_none() { self.forked_moments(thread, session) } else { FxHashMap::default() };
        let positions = self.sessions[session].key.and(side_id(&thread.role));
        // The end of the history that this thread opens with, until it has a turn of its own.
        let mut copied_up_to = None;
        let mut has_own_turn = side_thread.is_some();
        let mut resumed = None;

        for (position, event) in (0..).zip(&thread.events) {
            let key = match event.response() {
                Some(response) => key_of(thread.agent, Id(!response.id.0)),
                None => key_of(thread.agent, event.id.unwrap_or_else(|| positions.nth(position))),
            };
            if event.response().is_none() {
                let twin = || forked.get(&(event.at?, discriminant(&event.kind)));
                if let Some(&owner) = self.events.get(&key).or_else(twin) {
                    let is_message = event.message().is_some();
                    *if is_message {
                        &mut self.replayed.messages
                    } else {
                        &mut self.replayed.other_events
                    } += 1;
                    copied_up_to = Some(owner).filter(|owner| owner.session as usize != session);
                    continue;
                }
                if superseded {
                    continue;
                }
            } else if self.is_known_response(key, event) {
                continue;
            }
            let event = attributed(event, settings);
            if !has_own_turn {
                resumed = copied_up_to.take().map_or(resumed, |owner| self.ends_at(owner));
                has_own_turn = segment::may_open_turn(&event);
                if let Some(earlier) = resumed.filter(|_| has_own_turn) {
                    self.sessions[earlier].resumed_as.get_or_insert(session);
                }
            }
            // A copy that was made in mid-turn finishes the original's turn.
            let home = resumed.filter(|_| !has_own_turn).unwrap_or(session);
            self.file(thread.agent, key, event, home, side_thread);
        }
    }

    fn session_for(&mut self, thread: &Thread<SharedEvent>) -> usize {
        let index = *self.by_native_id.entry((thread.agent, thread.session.clone())).or_insert_with(|| {
            self.sessions.push(Session::new(thread.agent, &thread.session));
            self.sessions.len() - 1
        });
        if self.sessions[index].project.is_empty() {
            self.sessions[index].cwd = thread.cwd.clone().unwrap_or_default();
            self.sessions[index].project =
                thread.cwd.as_deref().and_then(project::name).unwrap_or("").to_owned();
        }
        index
    }

    fn side_thread_for(&mut self, session: usize, role: &Role) -> Option<NonZeroU32> {
        if *role == Role::Main {
            return None;
        }
        let threads = &mut self.sessions[session].side_threads;
        let known = threads.iter().position(|thread| side_id(&thread.role) == side_id(role));
        let place = known.unwrap_or_else(|| {
            threads.push(SideThread { role: role.clone(), events: Vec::new() });
            threads.len() - 1
        });
        NonZeroU32::new(place as u32 + 1)
    }

    /// Whether the thread only holds excerpts of a worker whose own file is here.
    fn is_superseded(&mut self, thread: &Thread<SharedEvent>) -> bool {
        let Role::Worker { id, relayed } = &thread.role else { return false };
        let key = (thread.agent, id.clone());
        if !relayed {
            self.worker_files.insert(key);
            return false;
        }
        self.worker_files.contains(&key)
    }

    /// The events of each session that `thread` copied under new ids.
    fn forked_moments(&self, thread: &Thread<SharedEvent>, session: usize) -> FxHashMap<Moment, Owner> {
        let mut origins: Vec<u32> = (thread.events.iter())
            .filter(|event| event.id.is_none_or(|id| !self.events.contains_key(&key_of(thread.agent, id))))
            .filter_map(|event| self.messages.get(&(thread.agent, time_and_text(event)?)))
            .map(|owner| owner.session)
            .filter(|&origin| origin as usize != session)
            .collect();
        origins.dedup();
        let moments = |session: u32| {
            (0..).zip(&self.sessions[session as usize].events).filter_map(move |(index, event)| {
                Some(((event.at?, discriminant(&event.kind)), Owner { session, side_thread: None, index }))
            })
        };
        origins.into_iter().flat_map(moments).collect()
    }

    /// Also keeps the fuller usage of the two.
    fn is_known_response(&mut self, key: Id, event: &SharedEvent) -> bool {
        let Some(&owner) = self.events.get(&key) else { return false };
        self.replayed.responses += 1;
        let usage = |event: &Event| event.response().map(|response| response.tokens.total());
        let known = &mut self.events_of(owner.session as usize, owner.side_thread)[owner.index as usize];
        if usage(event) > usage(known) {
            *known = Arc::clone(event);
        }
        true
    }

    /// The owner's session, if the conversation goes no further there.
    fn ends_at(&self, owner: Owner) -> Option<usize> {
        let later = self.sessions[owner.session as usize].events.get(owner.index as usize + 1..)?;
        let goes_on =
            later.iter().any(|event| matches!(event.kind, EventKind::Prose(_) | EventKind::Call(_)));
        (owner.side_thread.is_none() && !goes_on).then_some(owner.session as usize)
    }

    fn file(
        &mut self,
        agent: Agent,
        key: Id,
        event: SharedEvent,
        session: usize,
        side_thread: Option<NonZeroU32>,
    ) {
        let index = self.events_of(session, side_thread).len() as u32;
        let owner = Owner { session: session as u32, side_thread, index };
        self.events.insert(key, owner);
        if let Some(echo) = time_and_text(&event) {
            self.messages.entry((agent, echo)).or_insert(owner);
        }
        self.events_of(session, side_thread).push(event);
    }

    fn events_of(&mut self, session: usize, side_thread: Option<NonZeroU32>) -> &mut Vec<SharedEvent> {
        let session = &mut self.sessions[session];
        match side_thread {
            Some(number) => &mut session.side_threads[number.get() as usize - 1].events,
            None => &mut session.events,
        }
    }

    fn name_sessions(&mut self, titles: &[&Title]) {
        let mut best: FxHashMap<usize, (TitleRank, &str)> = FxHashMap::default();
        for title in titles.iter().filter(|title| !title.text.trim().is_empty()) {
            let session = match &title.of {
                Titled::Session(agent, id) => self.by_native_id.get(&(*agent, id.clone())).copied(),
                Titled::OwnerOf(id) => Agent::ALL
                    .iter()
                    .find_map(|&agent| Some(self.events.get(&key_of(agent, *id))?.session as usize)),
            };
            match session.map(|session| best.entry(session)) {
                Some(Entry::Occupied(known)) if known.get().0 > title.rank => {}
                Some(entry) => drop(entry.insert_entry((title.rank, &title.text))),
                None => {}
            }
        }
        let places: Vec<usize> = (0..self.sessions.len()).collect();
        let names = parallel::map(&places, |place| match best.get(place) {
            Some((_, title)) => mask::excerpt(title, 3 * NAME_CHARS),
            None => {
                mask::excerpt(&opening_words(&self.sessions[*place].events).unwrap_or_default(), NAME_CHARS)
            }
        });
        for (session, name) in self.sessions.iter_mut().zip(names) {
            session.name = name;
            if session.project.is_empty() {
                project::UNKNOWN.clone_into(&mut session.project);
            }
        }
    }
}

/// Ids are hashes already. A response's is inverted first, since it may be that of its own record.
fn key_of(agent: Agent, id: Id) -> Id {
    Id(id.0.wrapping_add(agent as u64))
}

fn side_id(role: &Role) -> &str {
    match role {
        Role::Main | Role::History => "",
        Role::Worker { id, .. } | Role::Housekeeping { id } => id,
    }
}

fn opening_words(events: &[SharedEvent]) -> Option<String> {
    (0..events.len())
        .find(|&index| segment::opens_turn(events, index))
        .and_then(|index| as_shown(&events[index]))
}

fn time_and_text(event: &Event) -> Option<Id> {
    let text = match &event.kind {
        EventKind::Human(Message { text, .. }) if !text.is_empty() => text,
        EventKind::Noise(Noise { reason: NoiseReason::PlanHandoff, text, .. }) => text,
        _ => return None,
    };
    Some(Id::of(text).nth(event.at? as u64))
}

/// Applies the person's own word on which messages are theirs.
pub(super) fn attributed(event: &SharedEvent, settings: &Settings) -> SharedEvent {
    let is_automated = |text: &str| settings.automated_prefixes.iter().any(|prefix| text.starts_with(prefix));
    let kind = match &event.kind {
        EventKind::Human(Message { form: form @ (Form::Prompt | Form::Steer), text })
            if is_automated(text) =>
        {
            EventKind::Noise(Noise {
                reason: NoiseReason::Scheduled,
                text: text.clone(),
                wakes: *form == Form::Prompt,
            })
        }
        EventKind::Noise(Noise { reason: NoiseReason::Scripted, text, .. })
            if settings.count_scripted_prompts && !is_automated(text) =>
        {
            EventKind::Human(Message { form: Form::Prompt, text: text.clone() })
        }
        _ => return Arc::clone(event),
    };
    Arc::new(Event { kind, id: event.id, at: event.at, place: event.place })
}
