//! Messages that arrive while the agent works. They never become user records: newer versions save
//! them as attachments, and older ones only in the queue's log.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::notification;
use super::user::{self, Sent};
use crate::event::{Event, EventKind, Form, Millis, NoiseReason};
use crate::id::Id;
use crate::read::json::Json;
use crate::read::track::Writer;

pub fn attachment(attachment: Json, out: &mut Writer) {
    if !attachment.get("type").is("queued_command") {
        return;
    }
    let sent = Sent::peel(attachment.get("prompt"));
    let mode = attachment.get("commandMode");
    let flagged = attachment.get("isMeta").is_true() || mode.exists() && !mode.is("prompt");
    let reason = user::machine_origin(attachment).or(user::machine_opening(&sent.text));
    match reason.or(flagged.then_some(NoiseReason::Notification)) {
        Some(reason) => user::machine(reason, &sent.text, false, out),
        None if sent.is_empty() => {}
        None => out.human(Form::Steer, &sent.text),
    }
    sent.write_wrappers(out);
}

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Queued>,
    /// Steers known only from the log: how many events preceded the enqueueing, and the steer's own index.
    inferred: Vec<(usize, usize)>,
}

struct Queued {
    /// Empty if it is not the person's.
    text: String,
    at: Option<Millis>,
    events_before: usize,
}

impl Queue {
    pub fn operation(&mut self, record: Json, out: &mut Writer) {
        let content = record.get("content");
        let text = Sent::peel(content).text;
        let by_person = user::machine_opening(&text).is_none();
        match &*record.get("operation").text() {
            "enqueue" => {
                if !by_person {
                    // Some workers' reports are found nowhere else.
                    out.id = Some(log_id(out.at, &text));
                    notification::reports(&text, out);
                }
                let text = if by_person { text } else { String::new() };
                self.waiting.push_back(Queued { text, at: out.at, events_before: out.events().len() });
            }
            "dequeue" => drop(self.waiting.pop_front()),
            "remove" => {
                let named =
                    |queued: &Queued| if by_person { queued.text == text } else { queued.text.is_empty() };
                let index = if content.exists() {
                    self.waiting.iter().position(named)
                } else {
                    // A notice can stay in the log's queue for good, and a command waits for the turn's end.
                    let is_steer = |queued: &Queued| !queued.text.is_empty() && !queued.text.starts_with('/');
                    self.waiting.iter().position(is_steer).or(Some(0))
                };
                if let Some(queued) = index.and_then(|index| self.waiting.remove(index)) {
                    self.deliver(queued, out);
                }
            }
            "popAll" => self.waiting.clear(),
            _ => {}
        }
    }

    fn deliver(&mut self, Queued { text, at, events_before }: Queued, out: &mut Writer) {
        if !text.is_empty() {
            self.inferred.push((events_before, out.events().len()));
            (out.id, out.at) = (Some(log_id(at, &text)), at);
            out.human(Form::Steer, &text);
        }
    }

    /// Drops each inferred steer that the file also holds as a record, or that repeats one still in the queue.
    pub fn drop_echoes(&self, events: &mut Vec<Event>) {
        let inferred: FxHashSet<usize> = self.inferred.iter().map(|&(_, index)| index).collect();
        let is_echo = |&&(enqueued, index): &&(usize, usize)| {
            let EventKind::Human(steer) = &events[index].kind else { return false };
            let same = |other: usize| match &events[other].kind {
                EventKind::Human(message) => match &message.form {
                    Form::Command(name) => steer.text.starts_with(name),
                    _ => message.text == steer.text,
                },
                EventKind::Noise(noise) => *noise.text == steer.text,
                _ => false,
            };
            // Its record comes before the person's next prompt, or is that prompt.
            let is_prompt =
                |event: &Event| event.message().is_some_and(|message| message.form == Form::Prompt);
            let end =
                events[index..].iter().position(is_prompt).map_or(events.len(), |after| index + after + 1);
            let start = events[..enqueued].iter().rposition(is_prompt).map_or(0, |prompt| prompt + 1);
            (enqueued..end).any(|other| !inferred.contains(&other) && same(other))
                || (start..index).any(|other| inferred.contains(&other) && same(other))
        };
        let echoes: FxHashSet<usize> =
            self.inferred.iter().filter(is_echo).map(|&(_, index)| index).collect();
        let mut indices = 0..;
        events.retain(|_| indices.next().is_some_and(|index| !echoes.contains(&index)));
    }
}

/// The log's records have no uuid.
fn log_id(at: Option<Millis>, text: &str) -> Id {
    Id::of(text).nth(at.unwrap_or(0) as u64)
}
