//! Collects one thread's events, and gives each its id, time and place.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::event::{Action, Event, EventKind, Form, Message, Millis, Noise, NoiseReason, Place, Response};
use crate::id::Id;
use crate::read::format::timestamp;
use crate::read::json::Json;

#[derive(Default)]
pub struct Track {
    pub cwd: Option<String>,
    pub events: Vec<Event>,
    /// Where in `events` each response is.
    responses: FxHashMap<Id, usize>,
    launches: FxHashSet<Id>,
}

impl Track {
    pub fn writer(&mut self, record: Json, place: Place) -> Writer<'_> {
        let uuid = record.get("forkedFrom").get("messageUuid").or(record.get("uuid"));
        let id = uuid.str().map(|uuid| Id::of(&*uuid));
        Writer { track: self, id, at: timestamp(record.get("timestamp")), place, written: 0 }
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
        self.track.events.push(Event { id, at: self.at, place: self.place, kind });
    }

    pub fn human(&mut self, form: Form, text: &str) {
        self.push(EventKind::Human(Message { form, text: text.trim().to_owned() }));
    }

    pub fn noise(&mut self, reason: NoiseReason, text: &str, wakes: bool) {
        self.push(EventKind::Noise(Noise { reason, text: text.trim().to_owned(), wakes }));
    }

    /// One response is written over several lines, and the last has the fullest usage.
    pub fn response(&mut self, response: Response) {
        let events = &mut self.track.events;
        let index = *self.track.responses.entry(response.id).or_insert(events.len());
        match events.get_mut(index).map(|event| &mut event.kind) {
            Some(EventKind::Response(known)) if known.tokens.total() > response.tokens.total() => {}
            Some(known) => *known = EventKind::Response(response),
            None => {
                let kind = EventKind::Response(response);
                events.push(Event { id: None, at: self.at, place: self.place, kind });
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
