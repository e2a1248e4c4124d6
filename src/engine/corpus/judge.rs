//! Puts each of the person's reactions, with the words around it, before the detector.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::session::{SharedEvents, joined};
use super::{Corpus, Steer, Turn, TurnText, segment};
use crate::classify::{Detector, Exchange, Verdict};
use crate::event::{Action, Event, Role, Thread};
use crate::{mask, text};

/// How much of the agent's prose a classifier sees before a message, and after it.
const PREV_CHARS: usize = 400;
const NEXT_CHARS: usize = 300;

/// An [`Exchange`] that owns its words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnedExchange {
    pub text: String,
    pub prev: String,
    pub prev_user: String,
    pub next: String,
}

/// A turn, and the events that it is a part of.
type TurnIn<'a> = (&'a [Event], &'a TurnText);

/// Gives a part of a text.
type Quote = fn(&str, Range<usize>) -> Cow<str>;

const AS_WRITTEN: Quote = |text, part| text[part].into();

impl OwnedExchange {
    pub fn as_exchange(&self) -> Exchange<'_> {
        Exchange { text: &self.text, prev: &self.prev, prev_user: &self.prev_user, next: &self.next }
    }

    fn of_reaction((events, turn): TurnIn, (later_events, following): TurnIn, quote: Quote) -> Self {
        Self {
            text: joined(later_events, &following.prompts).into(),
            prev: prose_before(&events[turn.events.clone()], quote),
            prev_user: joined(events, &turn.prompts).into(),
            next: prose_after(&later_events[following.events.clone()], quote),
        }
    }

    fn of_steer((events, turn): TurnIn, steer: usize) -> Self {
        Self {
            text: joined(events, &[steer]).into(),
            prev: prose_before(&events[turn.events.start..steer], AS_WRITTEN),
            prev_user: joined(events, &turn.prompts).into(),
            next: prose_after(&events[steer..turn.events.end], AS_WRITTEN),
        }
    }

    fn judge(&self, detector: &Detector) -> Verdict {
        detector.judge(&self.as_exchange())
    }
}

/// The verdicts on one file's messages, made before the other files are known. It must not outlive the file.
///
/// A message is known by its address, since a thread that assembling changes in any way is a copy, and is judged anew.
pub struct EarlyVerdicts(FxHashMap<usize, Verdict>);

impl EarlyVerdicts {
    pub fn of(threads: &[Thread<SharedEvents>], detector: &Detector) -> Self {
        let mut verdicts = FxHashMap::default();
        for Thread { events, .. } in threads.iter().filter(|thread| thread.role == Role::Main) {
            let turns = segment::cut(events);
            let reactions = turns.array_windows().map(|[turn, following]| {
                let exchange = OwnedExchange::of_reaction((events, turn), (events, following), AS_WRITTEN);
                (following.events.start, exchange)
            });
            let steers = turns.iter().flat_map(|turn| {
                segment::steers(events, turn).map(move |at| (at, OwnedExchange::of_steer((events, turn), at)))
            });
            let exchanges = reactions.chain(steers);
            verdicts.extend(exchanges.map(|(at, exchange)| (address(&events[at]), exchange.judge(detector))));
        }
        Self(verdicts)
    }

    pub fn on(&self, message: &Event) -> Option<Verdict> {
        self.0.get(&address(message)).copied()
    }
}

fn address(event: &Event) -> usize {
    std::ptr::from_ref(event).addr()
}

impl Corpus {
    /// Gives a verdict to every next prompt and every steer. `early` has those that `detector` gave already.
    pub fn judge(&mut self, detector: &Detector, early: impl Fn(&Event) -> Option<Verdict> + Sync) {
        let verdicts = crate::parallel::map(&self.turns, |turn| {
            let own @ (events, _) = self.in_events(turn);
            let steers = turn.steers.iter().map(|&Steer { event, .. }| {
                early(&events[event]).unwrap_or_else(|| OwnedExchange::of_steer(own, event).judge(detector))
            });
            let reaction = self.following(turn).map(|following| {
                let next @ (events, text) = self.in_events(following);
                let judged = || OwnedExchange::of_reaction(own, next, AS_WRITTEN).judge(detector);
                early(&events[text.events.start]).unwrap_or_else(judged)
            });
            (reaction, steers.collect::<Vec<_>>())
        });
        for (turn, (reaction, steers)) in self.turns.iter_mut().zip(verdicts) {
            turn.reaction = reaction;
            for (steer, verdict) in turn.steers.iter_mut().zip(steers) {
                steer.verdict = Some(verdict);
            }
        }
    }

    /// The person's reaction to `turn`, if they gave one.
    pub fn exchange(&self, turn: &Turn) -> Option<OwnedExchange> {
        self.quoted(turn, AS_WRITTEN)
    }

    /// As [`Corpus::exchange`], with the agent's prose masked before it is cut, while its secrets are whole.
    pub fn exchange_with_masked_prose(&self, turn: &Turn) -> Option<OwnedExchange> {
        self.quoted(turn, mask::part)
    }

    fn quoted(&self, turn: &Turn, quote: Quote) -> Option<OwnedExchange> {
        Some(OwnedExchange::of_reaction(self.in_events(turn), self.in_events(self.following(turn)?), quote))
    }

    fn in_events<'a>(&'a self, turn: &'a Turn) -> TurnIn<'a> {
        (&self.session_of(turn).events, &turn.text)
    }
}

/// The end of what the person had read, which may be a plan or a question.
fn prose_before(events: &[Event], quote: Quote) -> String {
    fn shown(event: &Event) -> Option<&str> {
        match event.call().map(|call| &call.action) {
            Some(Action::Plan { text } | Action::Question { text }) => Some(text),
            _ => event.prose(),
        }
    }
    let mut parts =
        up_to(PREV_CHARS, events.iter().rev().filter_map(|event| shown(event)), text::tail, quote);
    parts.reverse();
    parts.join("\n")
}

fn prose_after(events: &[Event], quote: Quote) -> String {
    up_to(NEXT_CHARS, events.iter().filter_map(|event| event.prose()), text::head, quote).join("\n")
}

/// As many of `texts` as fit in `chars`, the last one cut by `cut`.
fn up_to<'a>(
    mut chars: usize,
    texts: impl Iterator<Item = &'a str>,
    cut: fn(&str, usize) -> &str,
    quote: Quote,
) -> Vec<Cow<'a, str>> {
    let take = |text: &'a str| {
        let part = (chars > 0).then(|| cut(text, chars))?;
        chars = chars.saturating_sub(part.chars().count() + 1);
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Some(quote(text, start..start + part.len()))
    };
    texts.map_while(take).collect()
}
