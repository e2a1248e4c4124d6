//! Puts each of the person's reactions, with the words around it, before the detector.

use super::{Corpus, Turn};
use crate::classify::{Detector, Exchange, Judge, Reaction, Verdict};
use crate::event::{Action, Event};
use crate::text;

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

impl OwnedExchange {
    pub fn as_exchange(&self) -> Exchange<'_> {
        Exchange { text: &self.text, prev: &self.prev, prev_user: &self.prev_user, next: &self.next }
    }

    fn judge(&self, detector: &Detector) -> Verdict {
        if self.text.is_empty() {
            return Verdict::certain(Reaction::Neutral, None, Judge::NoWords);
        }
        detector.judge(&self.as_exchange())
    }
}

impl Corpus {
    /// Gives a verdict to every next prompt and every steer.
    pub fn judge(&mut self, detector: &Detector) {
        let verdicts = crate::parallel::map(&self.turns, |turn| {
            let steers =
                turn.steers.iter().map(|steer| self.steer_exchange(turn, steer.event).judge(detector));
            (self.exchange(turn).map(|exchange| exchange.judge(detector)), steers.collect::<Vec<_>>())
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
        let following = self.following(turn)?;
        Some(OwnedExchange {
            text: self.prompt(following),
            prev: prose_before(&self.session_of(turn).events[turn.text.events.clone()]),
            prev_user: self.prompt(turn),
            next: prose_after(&self.session_of(following).events[following.text.events.clone()]),
        })
    }

    fn steer_exchange(&self, turn: &Turn, steer: usize) -> OwnedExchange {
        let session = self.session_of(turn);
        OwnedExchange {
            text: session.joined(&[steer]).into(),
            prev: prose_before(&session.events[turn.text.events.start..steer]),
            prev_user: self.prompt(turn),
            next: prose_after(&session.events[steer..turn.text.events.end]),
        }
    }
}

/// The end of what the person had read, which may be a plan or a question.
fn prose_before(events: &[Event]) -> String {
    fn shown(event: &Event) -> Option<&str> {
        match event.call().map(|call| &call.action) {
            Some(Action::Plan { text } | Action::Question { text }) => Some(text),
            _ => event.prose(),
        }
    }
    let mut parts = up_to(PREV_CHARS, events.iter().rev().filter_map(|event| shown(event)), text::tail);
    parts.reverse();
    parts.join("\n")
}

fn prose_after(events: &[Event]) -> String {
    up_to(NEXT_CHARS, events.iter().filter_map(|event| event.prose()), text::head).join("\n")
}

/// As many of `texts` as fit in `chars`, the last one cut by `cut`.
fn up_to<'a>(
    mut chars: usize,
    texts: impl Iterator<Item = &'a str>,
    cut: fn(&str, usize) -> &str,
) -> Vec<&'a str> {
    let take = |text| {
        let part = (chars > 0).then(|| cut(text, chars))?;
        chars = chars.saturating_sub(part.chars().count() + 1);
        Some(part)
    };
    texts.map_while(take).collect()
}
