//! A turn: a prompt, the agent's work on it, and how the person took the answer.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Remembered;
use crate::classify::{Detector, Reaction, Theme, Verdict};
use crate::day::Day;
use crate::event::{Millis, Tokens};
use crate::id::Id;

/// Numbers only. Every figure is made from these, and `text` says where the words are.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    /// A hash of the agent and the first prompt's native id, or else of the session and the turn's position.
    pub id: Id,
    /// Into [`Corpus::sessions`](super::Corpus::sessions).
    pub session: usize,
    /// The turn's place in its session, counted from 1.
    pub number: u32,
    pub at: Option<Millis>,
    pub day: Option<Day>,
    /// The model of the last response.
    pub model: Option<String>,
    pub user_words: u32,
    /// Prose after the last tool call. Zero means that there was no final reply.
    pub reply_words: u32,
    pub code_words: u32,
    pub tool_calls: u32,
    pub subagents: u32,
    /// Idle time is left out. `None` where the format has no times.
    pub minutes: Option<f64>,
    /// Of the main thread, up to the next turn.
    pub tokens: Tokens,
    /// The reply ends in a question.
    pub asks: bool,
    pub rejected: bool,
    /// Nothing was rejected but a plan or a question.
    pub declined_only: bool,
    /// A plan was approved. Without the file that it was handed on to, that looks like a rejection.
    pub approved: bool,
    pub interrupted: bool,
    pub steers: Vec<Steer>,
    /// The verdict on the next prompt, kept even where a rejection or an interrupt came first.
    pub reaction: Option<Verdict>,
    /// The detector's verdict, where a label or a local model has replaced it in `reaction`.
    pub overruled: Option<Verdict>,
    pub text: TurnText,
    /// Present where the numbers and verdicts come from stored history.
    pub remembered: Option<Remembered>,
}

/// Something that the person typed while the turn ran.
#[derive(Clone, Debug)]
pub struct Steer {
    /// Into the session's events.
    pub event: usize,
    pub verdict: Option<Verdict>,
}

/// Where a turn's words are, as indices into its session's events.
#[derive(Clone, Debug, Default)]
pub struct TurnText {
    /// Up to the next turn.
    pub events: Range<usize>,
    /// Where the answer to the person ends. Later events answer a notification or a schedule.
    pub answer_end: usize,
    pub prompts: Vec<usize>,
    pub reply: Vec<usize>,
    /// The turn whose prompt reacts to this one, into [`Corpus::turns`](super::Corpus::turns).
    pub following: Option<usize>,
}

/// How a turn ended, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Reject,
    Interrupt,
    Correction,
    More,
    Neutral,
    /// The person has not answered.
    Open,
}

impl Mark {
    pub const ALL: [Self; 6] =
        [Self::Reject, Self::Interrupt, Self::Correction, Self::More, Self::Neutral, Self::Open];

    pub fn is_pushback(self) -> bool {
        self <= Self::Correction
    }
}

impl From<Reaction> for Mark {
    fn from(reaction: Reaction) -> Self {
        match reaction {
            Reaction::Correction => Self::Correction,
            Reaction::More => Self::More,
            Reaction::Neutral => Self::Neutral,
        }
    }
}

impl Turn {
    /// A rejection, an interrupt or the next prompt's reaction, whichever applies first. Steers do not count.
    pub fn next(&self) -> Mark {
        self.ending(|verdict| verdict.reaction)
    }

    /// As [`Turn::next`], but a correcting steer is a correction: stepping in sooner must not look better.
    pub fn mark(&self) -> Mark {
        self.mark_by(|verdict| verdict.reaction)
    }

    /// As [`Turn::mark`], judged without the agent's following words.
    pub fn blind_mark(&self) -> Mark {
        self.mark_by(|verdict| verdict.blind)
    }

    /// `None` for a turn that the person has not answered, which is in no rate.
    pub fn pushback(&self) -> Option<bool> {
        Some(self.mark()).filter(|&mark| mark != Mark::Open).map(Mark::is_pushback)
    }

    /// What the next prompt's correction was about, or else a steer's.
    pub fn theme(&self) -> Option<Theme> {
        self.reaction.iter().chain(self.steer_verdicts()).find_map(|verdict| verdict.theme)
    }

    /// As [`Turn::theme`], of the corrections that stand without the agent's following words.
    pub fn blind_theme(&self) -> Option<Theme> {
        self.reaction.iter().chain(self.steer_verdicts()).find_map(|verdict| verdict.blind_theme)
    }

    /// The detector's own verdict on the next prompt, whatever overrules it.
    pub fn detected(&self) -> Option<Verdict> {
        self.overruled.or(self.reaction)
    }

    pub fn has_reply(&self) -> bool {
        self.reply_words > 0
    }

    /// False for a turn that is known only from stored history.
    pub fn has_text(&self) -> bool {
        !self.text.prompts.is_empty()
    }

    /// The id of the detector that gave its verdicts, where `current` is that of today's.
    pub fn classifier<'a>(&'a self, current: &'a str) -> &'a str {
        self.remembered.as_ref().map_or(current, |remembered| &remembered.classifier)
    }

    /// As [`Turn::classifier`], of its blind verdicts.
    pub fn blind_classifier<'a>(&'a self, current: &'a str) -> &'a str {
        Detector::blind_id(self.classifier(current))
    }

    fn ending(&self, reaction: fn(&Verdict) -> Reaction) -> Mark {
        match &self.reaction {
            _ if self.rejected => Mark::Reject,
            _ if self.interrupted => Mark::Interrupt,
            Some(verdict) => reaction(verdict).into(),
            None => Mark::Open,
        }
    }

    fn mark_by(&self, reaction: fn(&Verdict) -> Reaction) -> Mark {
        let steered = self.steer_verdicts().any(|verdict| reaction(verdict) == Reaction::Correction);
        self.ending(reaction).min(if steered { Mark::Correction } else { Mark::Open })
    }

    pub fn steer_verdicts(&self) -> impl Iterator<Item = &Verdict> {
        let own = self.steers.iter().filter(|_| self.remembered.is_none());
        own.filter_map(|steer| steer.verdict.as_ref()).chain(self.remembered.iter().flat_map(|r| &r.steers))
    }
}
