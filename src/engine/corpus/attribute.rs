//! Applies the person's own word, in the settings, on which messages are theirs.

use std::sync::Arc;

use super::session::SharedEvents;
use crate::event::{Event, EventKind, Form, Message, Noise, NoiseReason};
use crate::settings::Settings;

pub fn attributed(events: &SharedEvents, settings: &Settings) -> SharedEvents {
    if events.iter().all(|event| other_kind(event, settings).is_none()) {
        return Arc::clone(events);
    }
    let each = |event: &Event| match other_kind(event, settings) {
        Some(kind) => Event::new(event.id(), event.at(), event.place, kind),
        None => event.clone(),
    };
    events.iter().map(each).collect()
}

fn other_kind(event: &Event, settings: &Settings) -> Option<EventKind> {
    let is_automated = |text: &str| settings.automated_prefixes.iter().any(|prefix| text.starts_with(prefix));
    match &event.kind {
        EventKind::Human(message)
            if matches!(message.form, Form::Prompt | Form::Steer) && is_automated(&message.text) =>
        {
            let (text, wakes) = (message.text.as_str().into(), message.form == Form::Prompt);
            Some(EventKind::Noise(Noise { reason: NoiseReason::Scheduled, text, wakes }))
        }
        EventKind::Noise(Noise { reason: NoiseReason::Scripted, text, .. })
            if settings.count_scripted_prompts && !is_automated(text) =>
        {
            Some(EventKind::Human(Box::new(Message { form: Form::Prompt, text: text.to_string() })))
        }
        _ => None,
    }
}
