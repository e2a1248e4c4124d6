//! A session: the person's conversation with an agent, and the threads that it spawned.

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::event::{Agent, Event, EventKind, Form, NoiseReason, Role};
use crate::id::{Id, uuid_time};
use crate::text;

/// A thread that repeats no other is shared with its file, so that the corpus is small and cheap to assemble again.
pub type SharedEvents = Arc<[Event]>;

/// One of [`SharedEvents`], which it keeps alive.
#[derive(Clone)]
pub struct SharedEvent {
    thread: SharedEvents,
    index: usize,
}

impl SharedEvent {
    pub fn new(thread: &SharedEvents, index: usize) -> Self {
        Self { thread: Arc::clone(thread), index }
    }
}

impl Deref for SharedEvent {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.thread[self.index]
    }
}

pub struct Session {
    /// A hash of the agent's [family](Agent::family) and the full native id.
    pub key: Id,
    pub agent: Agent,
    pub native_id: String,
    pub name: String,
    pub project: String,
    /// The folder that it worked in. Empty if none is recorded.
    pub cwd: String,
    /// The main thread, without the history that another session owns.
    pub events: SharedEvents,
    pub side_threads: Vec<SideThread>,
    /// Into [`Corpus::turns`](super::Corpus::turns).
    pub turns: Range<usize>,
    /// The session that copied all of this one and carried on.
    pub(super) resumed_as: Option<usize>,
}

/// A worker's or a housekeeping call's events.
pub struct SideThread {
    pub role: Role,
    pub events: SharedEvents,
}

impl Session {
    pub(super) fn new(agent: Agent, native_id: &str) -> Self {
        Self {
            key: Self::key_of(agent, native_id),
            agent,
            native_id: native_id.to_owned(),
            name: String::new(),
            project: String::new(),
            cwd: String::new(),
            events: SharedEvents::default(),
            side_threads: Vec::new(),
            turns: 0..0,
            resumed_as: None,
        }
    }

    pub fn key_of(agent: Agent, native_id: &str) -> Id {
        Id::of(agent.family().key()).and(native_id)
    }

    /// Eight characters of the native id, for display only.
    pub fn sid(&self) -> &str {
        // Such an id opens with its time, which sessions of the same minute share.
        let cut = if uuid_time(&self.native_id).is_some() { text::tail } else { text::head };
        cut(&self.native_id, 8)
    }

    /// A name that quotes nobody.
    pub(super) fn plain_name(&self) -> String {
        format!("Session {}", self.sid())
    }

    /// A session with no turn has no name of its own.
    pub fn name_or_sid(&self) -> String {
        if self.name.is_empty() { self.plain_name() } else { self.name.clone() }
    }

    /// The main thread, and then each side thread.
    pub fn threads(&self) -> impl Iterator<Item = &SharedEvents> {
        std::iter::once(&self.events).chain(self.side_threads.iter().map(|thread| &thread.events))
    }

    pub fn all_events(&self) -> impl Iterator<Item = &Event> {
        self.threads().flat_map(|events| events.iter())
    }
}

impl SideThread {
    pub fn worker_id(&self) -> Option<&str> {
        if let Role::Worker { id, .. } = &self.role { Some(id) } else { None }
    }
}

/// The person's or the agent's words in some of `events`, as paragraphs.
pub(super) fn joined<'a>(events: &'a [Event], indices: &[usize]) -> Cow<'a, str> {
    let words = |&index: &usize| {
        let event = &events[index];
        event.prose().or(event.message().map(|message| message.text.as_str()))
    };
    let paragraphs = indices.iter().filter_map(words).filter(|words| !words.is_empty()).map(Cow::from);
    paragraphs.reduce(|text, paragraph| text + "\n\n" + paragraph).unwrap_or_default()
}

/// How an event that opens a turn is shown.
pub(super) fn as_shown(event: &Event) -> Option<String> {
    match &event.kind {
        EventKind::Human(message) => Some(match &message.form {
            Form::Command(name) => format!("{name} {}", message.text).trim_end().to_owned(),
            _ if message.text.is_empty() => "(an image)".to_owned(),
            _ => message.text.clone(),
        }),
        EventKind::Noise(noise) if noise.reason == NoiseReason::PlanHandoff => {
            let title = noise.text.lines().find_map(|line| line.strip_prefix('#')).unwrap_or_default();
            Some(format!("(approved plan) {}", title.trim_start_matches('#').trim()).trim_end().to_owned())
        }
        _ => None,
    }
}
