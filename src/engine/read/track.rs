//! Collects one thread's events, and gives each its id, time and place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::json::Json;
use super::{Agent, tools};
use crate::event::{
    Action, Call, Event, EventKind, Form, Message, Millis, Noise, NoiseReason, Outcome, Place, Report,
    Response, Role, Status, Thread, Tokens,
};
use crate::id::Id;

#[derive(Default)]
pub struct Track {
    pub cwd: Option<String>,
    pub events: Vec<Event>,
    /// Where in `events` each response is.
    responses: FxHashMap<Id, usize>,
    launches: FxHashSet<Id>,
}

impl Track {
    /// `id` is the record's, and must be equal in every copy of it.
    pub fn writer(&mut self, id: Option<Id>, at: Option<Millis>, place: Place) -> Writer<'_> {
        Writer { track: self, id, at, place, written: 0 }
    }

    /// `None` if nothing happened.
    pub fn into_thread(self, agent: Agent, session: &str, role: Role) -> Option<Thread> {
        let Self { cwd, events, .. } = self;
        (!events.is_empty()).then(|| Thread { cwd, events, ..Thread::new(agent, session.to_owned(), role) })
    }
}

/// Writes the events of one record.
pub struct Writer<'a> {
    track: &'a mut Track,
    pub id: Option<Id>,
    pub at: Option<Millis>,
    pub place: Place,
    written: u64,
}

impl Writer<'_> {
    /// The record's first event takes the record's own id.
    pub fn push(&mut self, kind: EventKind) {
        let id = self.id.map(|id| if self.written == 0 { id } else { id.nth(self.written) });
        self.written += 1;
        if let EventKind::Call(call) = &kind
            && matches!(call.action, Action::Worker { .. })
        {
            self.track.launches.insert(call.id);
        }
        self.track.events.push(Event::new(id, self.at, self.place, kind));
    }

    pub fn human(&mut self, form: Form, text: &str) {
        self.push(EventKind::Human(Box::new(Message { form, text: text.trim().to_owned() })));
    }

    pub fn noise(&mut self, reason: NoiseReason, text: &str, wakes: bool) {
        self.push(EventKind::Noise(Noise { reason, text: text.trim().into(), wakes }));
    }

    /// Writes machine text that rides along with a message, unless it is blank.
    pub fn aside(&mut self, reason: NoiseReason, text: &str) {
        if !text.trim().is_empty() {
            self.noise(reason, text, false);
        }
    }

    /// Writes a response whose usage is final, and whose prompt is the whole context.
    pub fn usage(&mut self, id: Id, model: &str, tokens: Tokens) {
        self.response(id, Response::new(model, tokens, tokens.prompt()));
    }

    /// Writes nothing for a blank text.
    pub fn prose(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.push(EventKind::Prose(text.trim().to_owned()));
        }
    }

    pub fn call(&mut self, id: Id, tool: &str, input: Json) {
        self.push(EventKind::Call(Call { id, tool: tool.into(), action: tools::action(tool, input) }));
    }

    pub fn outcome(&mut self, call: Id, status: Status, output: Json) {
        self.push(EventKind::Outcome(Outcome { call, status, bytes: output.raw().len() as u32 }));
    }

    pub fn report(&mut self, worker: Option<String>, call: Option<Id>, status: &str, text: &str) {
        let (status, text) = (status.to_owned(), text.trim().into());
        let report = Report { worker, call, status, text, context: None, handed_back: false };
        self.push(EventKind::Report(Box::new(report)));
    }

    /// One response is written over several lines, and the last has the fullest usage.
    pub fn response(&mut self, id: Id, response: Response) {
        let events = &mut self.track.events;
        let index = *self.track.responses.entry(id).or_insert(events.len());
        match events.get_mut(index).map(|event| &mut event.kind) {
            Some(EventKind::Response(known)) if known.tokens().total() <= response.tokens().total() => {
                *known = response
            }
            Some(_) => {}
            None => {
                // Inverted, since it may be the id of its own record.
                let kind = EventKind::Response(response);
                events.push(Event::new(Some(Id(!id.0)), self.at, self.place, kind));
            }
        }
    }

    /// Whether `call` launched a worker.
    pub fn is_launch(&self, call: Id) -> bool {
        self.track.launches.contains(&call)
    }

    pub fn events(&self) -> &[Event] {
        &self.track.events
    }
}
