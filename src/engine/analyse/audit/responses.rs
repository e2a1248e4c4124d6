//! The checks on the agent's responses: cache spikes, mere lookups, and claims that it took back.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::phrases::{self, Phrases};
use super::steps::{Deed, Steps};
use super::tools::{NO_CALLS, OPAQUE};
use super::{Check, Hit};
use crate::corpus::Session;
use crate::event::{Event, EventKind, Millis, Response, Tokens};
use crate::settings::Settings;
use crate::stats::median;
use crate::text::{count_words, counted, grouped};

const NO_USAGE: &str = "its token usage is not recorded";
/// The shortest life of a cached prompt.
const CACHE_MINUTES: Millis = 5;

fn responses(events: &[Event]) -> impl Iterator<Item = (usize, &Response)> + Clone {
    events.iter().enumerate().filter_map(|(index, event)| Some((index, event.response()?)))
}

fn lacks(events: &[Event], count: fn(Tokens) -> u64) -> bool {
    events.iter().any(Event::is_work) && responses(events).all(|(_, r)| count(r.tokens()) == 0)
}

pub(super) fn cache_spikes(session: &Session, settings: &Settings) -> Check {
    let events = &session.events;
    if !session.agent.records().cache_creation {
        return Check::blind("this format does not record cache creation");
    } else if lacks(events, Tokens::total) {
        return Check::blind(NO_USAGE);
    } else if lacks(events, Tokens::prompt) {
        return Check::blind("its responses' input is not recorded");
    }
    let usual = median(responses(events).map(|(_, response)| response.tokens().cache_creation)).unwrap_or(0);
    let mut check = Check::default();
    let mut previous = None;
    for (index, response) in responses(events) {
        let created = response.tokens().cache_creation;
        if created >= settings.spike_tokens && created as f64 >= usual as f64 * settings.spike_factor {
            let cause =
                previous.map_or(", as the session opened".to_owned(), |from| cause(&events[from..=index]));
            let (size, median) = (grouped(created), grouped(usual));
            let note = format!("Wrote {size} tokens to the cache, against a median of {median}{cause}");
            // A session's first prompt has to be written once.
            check.hits.push(Hit::new(index, note, previous.map_or(0, |_| created.saturating_sub(usual))));
        }
        previous = Some(index);
    }
    check
}

/// What emptied the cache between the two responses at the ends of `between`, if that shows.
fn cause(between: &[Event]) -> String {
    let (first, last) = (&between[0], &between[between.len() - 1]);
    let minutes = last.at().zip(first.at()).map_or(0, |(now, then)| (now - then) / 60_000);
    if between.iter().any(|event| event.kind == EventKind::Compaction) {
        ", after a compaction".to_owned()
    } else if minutes >= CACHE_MINUTES {
        format!(", after a pause of {}", counted(minutes as usize, "minute"))
    } else if first.response().map(|r| &r.model) != last.response().map(|r| &r.model) {
        ", after a change of model".to_owned()
    } else {
        String::new()
    }
}

pub(super) fn lookups(steps: &Steps, session: &Session, settings: &Settings) -> Check {
    if !session.agent.records().tool_calls {
        return Check::blind(NO_CALLS);
    } else if !session.agent.records().tokens || lacks(steps.events, Tokens::total) {
        return Check::blind(NO_USAGE);
    }
    let is_small =
        |model: &str| model.split(['-', '/']).any(|part| settings.small_models.iter().any(|s| s == part));
    let looks_up = |event: usize| {
        let step = steps.steps.binary_search_by_key(&event, |step| step.event).map(|at| &steps.steps[at]);
        let is_lookup = |deed: &Deed| matches!(deed, Deed::Read { .. } | Deed::Lookup);
        step.is_ok_and(|step| !step.deeds.is_empty() && step.deeds.iter().all(is_lookup))
    };
    let mut check = Check { hits: Vec::new(), blind: steps.has_opaque.then_some(OPAQUE) };
    // A quarter of all responses may be hits, so they share their few notes. A small model's has none.
    let mut notes: FxHashMap<_, Option<Arc<str>>> = FxHashMap::default();
    for work in work_by_response(steps.events).chunk_by(|a, b| a.0 == b.0) {
        let Some(response) = steps.events[work[0].0].response() else { continue };
        let calls =
            || work.iter().map(|&(_, event)| event).filter(|&event| steps.events[event].call().is_some());
        let words = || work.iter().filter_map(|&(_, event)| steps.events[event].prose()).map(count_words);
        if let Some(first) = calls().next()
            && calls().all(looks_up)
            && words().sum::<u32>() <= settings.lookup_words
        {
            let note =
                notes.entry((&*response.model, calls().count())).or_insert_with_key(|&(model, calls)| {
                    let note =
                        || format!("{model} made {} and nothing else", counted(calls, "lookup")).into();
                    (!is_small(model)).then(note)
                });
            check.hits.extend(note.clone().map(|note| Hit::new(first, note, 0)));
        }
    }
    check
}

/// The index of each piece of prose and each call, after that of the response which it was part of.
///
/// Some formats write a response's usage with its first record, and some in a record after its last.
fn work_by_response(events: &[Event]) -> Vec<(usize, usize)> {
    let shares_a_record = |at: usize| at > 0 && events[at - 1].place == events[at].place;
    let first = responses(events).next().map_or(0, |(index, _)| index);
    let usage_trails =
        events[..first].iter().any(Event::is_work) && !responses(events).any(|(at, _)| shares_a_record(at));
    let (mut owned, mut waiting, mut latest) = (Vec::new(), Vec::new(), None);
    for (index, event) in events.iter().enumerate() {
        if !usage_trails && !shares_a_record(index) {
            owned.extend(waiting.drain(..).filter_map(|work| Some((latest?, work))));
        }
        if event.is_work() {
            waiting.push(index);
        } else if event.response().is_some() {
            latest = Some(index);
            if usage_trails {
                owned.extend(waiting.drain(..).map(|work| (index, work)));
            }
        }
    }
    owned.extend(waiting.into_iter().filter(|_| !usage_trails).filter_map(|work| Some((latest?, work))));
    owned
}

pub(super) fn retractions(events: &[Event], retractions: &Phrases) -> Check {
    let hit = |(index, event): (usize, &Event)| {
        let prose = event.prose()?;
        let folded = phrases::folded(prose);
        let (_, place) = retractions.find(&folded).find(|(_, place)| !phrases::is_quoted(&folded, place))?;
        Some(Hit::new(index, phrases::quote(prose, &place), 0))
    };
    Check { hits: events.iter().enumerate().filter_map(hit).collect(), blind: None }
}
