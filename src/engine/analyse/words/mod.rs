//! What the person really typed (the hearts), apart from all that a machine wrote in their name (the heads).
//!
//! The readers have already told the two apart, by structure. Here each heart gets its kind and its flags,
//! which mark it and never delete it.

mod anatomy;
mod chore;
mod habit;
pub mod portrait;
pub mod proof;
mod template;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::OnceLock;

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Scope;
use crate::classify::{Reaction, Verdict};
use crate::corpus::{Corpus, Session, SharedEvent};
use crate::day::Day;
use crate::event::{Agent, Form, Message, Millis, Noise};
use crate::parallel::HeadStart;
use crate::settings::Settings;
use crate::text::{command, count_words};
pub(crate) use anatomy::Anatomy;
pub use chore::is_chore;
pub use habit::{Habit, Habits};

/// How many are read in one spare moment.
pub(crate) const HEARTS_AT_ONCE: usize = 1_000;
const SESSIONS_AT_ONCE: usize = 1_000;

#[derive(Default)]
pub struct Words {
    /// Oldest first, as are the heads.
    pub hearts: Vec<Heart>,
    pub heads: Vec<Entry>,
    origins: Vec<Origin>,
    habits: OnceLock<Vec<Habits>>,
    habits_start: HeadStart<Habits>,
}

/// The session that a text belongs to.
pub struct Origin {
    pub agent: Agent,
    pub session: String,
    pub project: String,
}

/// A text in the user's role, and where it stands.
pub struct Entry {
    pub event: SharedEvent,
    /// Into [`Corpus::sessions`], or past their end for a prompt that only a log holds. See [`Words::origin`].
    pub origin: usize,
    pub day: Option<Day>,
    /// The turn that it opens or lies in, into [`Corpus::turns`].
    pub turn: Option<usize>,
}

/// A message that the person sent.
pub struct Heart {
    pub entry: Entry,
    pub kind: Kind,
    /// Boilerplate that an integration or a script sends for them.
    pub template: bool,
    pub chore: bool,
    /// Of a relay, only those that they typed.
    pub words: u32,
    pub opens_turn: bool,
    /// It was judged a correction, or it came with a rejection.
    pub corrects: bool,
    /// Into its turn's steers.
    steer: Option<usize>,
    /// These two repeat the message, which is slow to reach for every heart.
    is_blank: bool,
    is_answer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Prompt,
    /// Mostly a pasted block: their behaviour, but not their prose.
    Relay,
    /// A slash command, or a shell command run through the agent.
    Slash,
}

/// Words that are under way.
#[derive(Default)]
pub struct WordsStart(HeadStart<(Vec<Heart>, Vec<Entry>)>);

impl WordsStart {
    /// Reads a few more sessions. False if there were none left.
    pub fn advance(&self, corpus: &Corpus, zone: &TimeZone) -> bool {
        self.0.advance(&corpus.sessions, SESSIONS_AT_ONCE, |session| hearts_and_heads(session, corpus, zone))
    }

    pub fn finish(&self, corpus: &Corpus, settings: &Settings, zone: &TimeZone) -> Words {
        let mut words = Words::default();
        let texts = self.0.finish(&corpus.sessions, |session| hearts_and_heads(session, corpus, zone));
        for (session, (hearts, heads)) in corpus.sessions.iter().zip(texts) {
            let (agent, project) = (session.agent, session.project.clone());
            words.origins.push(Origin { agent, session: session.native_id.clone(), project });
            words.hearts.extend(hearts);
            words.heads.extend(heads);
        }
        words.add_history(corpus, Millis::from(settings.idle_minutes) * 60_000);
        words.hearts.sort_by_cached_key(|heart| heart.entry.event.at());
        words.heads.sort_by_cached_key(|head| head.event.at());

        let templates = template::find(&words.hearts, &corpus.sessions, settings.template_min_sessions);
        for (heart, template) in words.hearts.iter_mut().zip(templates) {
            heart.template = template && heart.kind != Kind::Slash && !heart.chore;
        }
        words.mark_corrections(corpus);
        words
    }
}

fn hearts_and_heads(session: &Session, corpus: &Corpus, zone: &TimeZone) -> (Vec<Heart>, Vec<Entry>) {
    let origin = corpus.place_of_session(session);
    let (turns, mut hearts, mut heads) = (corpus.turns_of(session), Vec::new(), Vec::new());
    let events = session.threads().flat_map(|thread| (0..thread.len()).map(move |index| (thread, index)));
    for (position, (thread, index)) in events.enumerate() {
        let event = &thread[index];
        if event.message().is_none() && event.noise().is_none() {
            continue;
        }
        let shared = SharedEvent::new(thread, index);
        let nth = turns.partition_point(|turn| turn.text.events.end <= position);
        let turn = turns.get(nth).filter(|turn| turn.text.events.contains(&position));
        let index = session.turns.start + nth;
        let day = event.at().map(|at| Day::of(at, zone)).or(turn.and_then(|turn| turn.day));
        let entry = Entry { event: shared, origin, day, turn: turn.map(|_| index) };
        if event.message().is_none() {
            heads.push(entry);
            continue;
        }
        let opens_turn = turn.is_some_and(|turn| turn.text.prompts.binary_search(&position).is_ok());
        let steer = turn.and_then(|turn| turn.steers.binary_search_by_key(&position, |it| it.event).ok());
        hearts.push(Heart { opens_turn, steer, ..Heart::of(entry) });
    }
    (hearts, heads)
}

impl Words {
    /// Follows the corpus's verdicts, which a label can change. Returns whether any heart did.
    pub fn mark_corrections(&mut self, corpus: &Corpus) -> bool {
        let is_correction =
            |verdict: Option<Verdict>| verdict.is_some_and(|it| it.reaction == Reaction::Correction);
        let mut opens_with_one = vec![false; corpus.turns.len()];
        let corrected = corpus.turns.iter().filter(|turn| is_correction(turn.reaction));
        corrected.filter_map(|turn| turn.text.following).for_each(|next| opens_with_one[next] = true);
        let mut has_changed = false;
        for heart in &mut self.hearts {
            let is_judged_one = |turn: usize| {
                let steer = heart.steer.and_then(|steer| corpus.turns[turn].steers[steer].verdict);
                heart.opens_turn && opens_with_one[turn] || is_correction(steer)
            };
            let corrects =
                heart.message().form == Form::Feedback || heart.entry.turn.is_some_and(is_judged_one);
            has_changed |= std::mem::replace(&mut heart.corrects, corrects) != corrects;
        }
        has_changed
    }

    /// The log has no sessions, so the prompts of one project with no idle gap between them stand for one.
    fn add_history(&mut self, corpus: &Corpus, idle: Millis) {
        let mut sittings = FxHashMap::<&str, (usize, Millis)>::default();
        for prompt in &corpus.history {
            let at = prompt.event.at().unwrap_or_default();
            let sitting = sittings
                .get(prompt.project.as_str())
                .filter(|(_, latest)| at.saturating_sub(*latest) <= idle);
            let origin = sitting.map_or(self.origins.len(), |&(origin, _)| origin);
            if origin == self.origins.len() {
                let session = format!("history-{}", prompt.event.id().unwrap_or_default());
                self.origins.push(Origin { agent: prompt.agent, session, project: prompt.project.clone() });
            }
            sittings.insert(&prompt.project, (origin, at));
            self.hearts.push(Heart::of(Entry {
                event: prompt.event.clone(),
                origin,
                day: prompt.day,
                turn: None,
            }));
        }
    }

    pub fn origin(&self, entry: &Entry) -> &Origin {
        &self.origins[entry.origin]
    }

    /// Each heart's habits, in the hearts' order.
    pub fn habits(&self) -> &[Habits] {
        self.habits.get_or_init(|| self.habits_start.finish(&self.hearts, Heart::habits))
    }

    /// Finds the habits of a few more hearts. False if there were none left.
    pub fn advance_habits(&self) -> bool {
        self.habits.get().is_none() && self.habits_start.advance(&self.hearts, HEARTS_AT_ONCE, Heart::habits)
    }

    /// Whether the scope's filter selects this text.
    pub fn is_in(&self, entry: &Entry, scope: &Scope) -> bool {
        let (origin, filter) = (self.origin(entry), &scope.filter);
        scope.window.contains(entry.day)
            && filter.project.as_ref().is_none_or(|project| *project == origin.project)
            && filter.agent.is_none_or(|agent| agent == origin.agent)
            && (filter.model.is_none()
                || entry.turn.is_some_and(|turn| scope.corpus.turns[turn].model == filter.model))
    }

    /// With each one's place in [`Words::hearts`].
    pub fn hearts_in<'a>(&'a self, scope: &Scope) -> Vec<(usize, &'a Heart)> {
        self.hearts.iter().enumerate().filter(|(_, heart)| self.is_in(&heart.entry, scope)).collect()
    }

    /// With each one's place in [`Words::heads`].
    pub fn heads_in<'a>(&'a self, scope: &Scope) -> Vec<(usize, &'a Entry, &'a Noise)> {
        let heads = self.heads.iter().enumerate().filter(|(_, head)| self.is_in(head, scope));
        heads.filter_map(|(index, head)| Some((index, head, head.event.noise()?))).collect()
    }
}

impl Heart {
    fn of(entry: Entry) -> Self {
        let message = entry.event.message().expect("a heart is made from a message");
        let (kind, chore, words) = read(message);
        let (is_blank, is_answer) = (message.text.is_empty(), message.form == Form::Answer);
        let (steer, template, opens_turn, corrects) = Default::default();
        Self { entry, kind, template, chore, words, opens_turn, corrects, steer, is_blank, is_answer }
    }

    fn habits(&self) -> Habits {
        Habits::of(&self.message().text)
    }

    pub fn message(&self) -> &Message {
        self.entry.event.message().expect("a heart is made from a message")
    }

    /// In full, as it was typed.
    pub fn text(&self) -> Cow<'_, str> {
        let Message { form, text } = self.message();
        match form {
            Form::Command(name) if text.is_empty() => name.into(),
            Form::Command(name) => format!("{name} {text}").into(),
            Form::Shell => format!("!{text}").into(),
            _ => text.into(),
        }
    }

    /// Their own prose, with nothing pasted and no boilerplate: what `cut.md` holds.
    pub fn is_prose(&self) -> bool {
        self.kind == Kind::Prompt && !self.template && !self.is_blank
    }

    /// They composed it to tell the agent something.
    pub fn is_brief(&self) -> bool {
        self.kind != Kind::Slash && !self.template && !self.chore && !self.is_blank
    }

    /// Whether rules are looked for in it. An answer to the agent's question is not the person's own idea.
    pub fn may_instruct(&self) -> bool {
        self.is_brief() && !self.is_answer
    }

    /// Whether the person corrected or stopped the turn that this opened, if they answered it at all.
    pub fn pushback(&self, corpus: &Corpus) -> Option<bool> {
        let turn = &corpus.turns[self.entry.turn.filter(|_| self.opens_turn)?];
        // Prompts in a row open one turn, which must count once.
        let last = &corpus.session_of(turn).events[*turn.text.prompts.last()?];
        turn.pushback().filter(|_| std::ptr::eq(last, &*self.entry.event))
    }
}

/// A message's kind, whether it is a chore, and how many words were typed.
fn read(message: &Message) -> (Kind, bool, u32) {
    let text = message.text.as_str();
    // Some formats log a command as plain text. "/README" is more likely a file.
    let is_usual = |name: &str| name.is_ascii() && name.as_bytes()[1].is_ascii_lowercase();
    let is_command = text == "/" || command(text).is_some_and(|(name, _)| is_usual(name));
    if is_command || matches!(message.form, Form::Command(_) | Form::Shell) {
        return (Kind::Slash, false, count_words(text));
    }
    let anatomy = Anatomy::of(text);
    if anatomy.is_relay {
        (Kind::Relay, false, anatomy.own.iter().map(|line| count_words(line)).sum())
    } else {
        (Kind::Prompt, is_chore(text), count_words(text))
    }
}
