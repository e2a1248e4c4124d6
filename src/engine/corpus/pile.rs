//! The events that one thread of one session owns. Usually they are just one file's, and are not copied.

use std::sync::Arc;

use super::session::SharedEvents;
use crate::event::{Event, Role};

pub struct Pile<'a> {
    pub session: usize,
    pub role: &'a Role,
    /// The first thread that was meant for it.
    source: Option<&'a SharedEvents>,
    /// The start of `source`, for as long as the pile follows it.
    opening: &'a [Event],
    rest: Vec<&'a Event>,
}

impl<'a> Pile<'a> {
    pub fn new(session: usize, role: &'a Role) -> Self {
        Self { session, role, source: None, opening: &[], rest: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.opening.len() + self.rest.len()
    }

    pub fn events(&self) -> impl Iterator<Item = &'a Event> {
        self.opening.iter().chain(self.rest.iter().copied())
    }

    pub fn offer_source(&mut self, thread: &'a SharedEvents) {
        self.source.get_or_insert(thread);
    }

    pub fn extend(&mut self, events: &'a [Event]) {
        let (source, followed) = (self.source.map_or(&[][..], |source| source), self.opening.len());
        match source.get(followed..followed + events.len()) {
            Some(next) if self.rest.is_empty() && std::ptr::eq(next, events) => {
                self.opening = &source[..followed + events.len()];
            }
            _ => self.rest.extend(events),
        }
    }

    pub fn replace(&mut self, index: usize, event: &'a Event) {
        if index < self.opening.len() {
            self.rest.splice(..0, std::mem::take(&mut self.opening));
        }
        self.rest[index - self.opening.len()] = event;
    }

    pub fn shared(&self) -> SharedEvents {
        let whole = self.source.filter(|source| self.rest.is_empty() && source.len() == self.opening.len());
        whole.map_or_else(|| self.events().cloned().collect(), Arc::clone)
    }
}
