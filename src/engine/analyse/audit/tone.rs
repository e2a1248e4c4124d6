//! What the person's messages show: frustration, and the times that they had to step in.
//!
//! Only their own words count. Pasted logs, code and quotations do not shout or swear.

use rustc_hash::FxHashMap;

use super::phrases::{self, Phrases};
use super::{Check, Hit};
use crate::analyse::words::is_chore;
use crate::classify::prose::{self, Piece};
use crate::event::{Event, EventKind, Form, Message, Millis};
use crate::settings::Settings;
use crate::{mask, text};

const QUOTED_CHARS: usize = 170;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signal {
    Shouting,
    Profanity,
    QuestionMarks,
    Waiting,
    ToldYou,
    Accusation,
    Blame,
    Restating,
    DemandsProof,
    Resend,
    /// An intervention command, which is no sign of frustration.
    Command,
}

use Signal::*;

/// The kinds that phrases show, in the order of [`Tone::new`]'s lists.
const PHRASED: [Signal; 7] = [Profanity, Waiting, ToldYou, Accusation, Blame, Restating, DemandsProof];

impl Signal {
    pub fn name(self) -> &'static str {
        match self {
            Shouting => "shouting",
            Profanity => "profanity",
            QuestionMarks => "question marks",
            Waiting => "waiting",
            ToldYou => "told-you",
            Accusation => "accusation",
            Blame => "blame",
            Restating => "restating",
            DemandsProof => "demanding proof",
            Resend => "re-sent",
            Command => "intervention command",
        }
    }

    pub fn is_intervention(self) -> bool {
        matches!(self, ToldYou | Accusation | Blame | Restating | DemandsProof)
    }
}

pub struct Tone<'a> {
    settings: &'a Settings,
    phrases: Phrases,
}

impl<'a> Tone<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let phrases = Phrases::new(&[
            &settings.profanity_phrases,
            &settings.waiting_phrases,
            &settings.told_you_phrases,
            &settings.accusation_phrases,
            &settings.blame_phrases,
            &settings.restating_phrases,
            &settings.proof_phrases,
        ]);
        Self { settings, phrases }
    }

    /// The checks for frustration and for interventions, on a main thread.
    pub(super) fn checks(&self, events: &[Event]) -> [Check; 2] {
        let [mut frustration, mut interventions] = <[Check; 2]>::default();
        let mut last_sent: FxHashMap<&str, Option<Millis>> = FxHashMap::default();
        for (index, event) in events.iter().enumerate() {
            if event.kind == EventKind::ApiError {
                last_sent.clear();
            }
            let Some(message) = event.message().filter(|message| message.form != Form::Shell) else {
                continue;
            };
            let (mut signals, quote) = self.signals(&message.text);
            if matches!(message.form, Form::Prompt | Form::Steer | Form::Feedback)
                && let Some(earlier) = last_sent.insert(&message.text, event.at())
            {
                match self.is_resend(&message.text, event.at().zip(earlier).map(|(now, then)| now - then)) {
                    Some(is_resend) => signals.extend(is_resend.then_some(Resend)),
                    None => frustration.blind = Some("a message was repeated, and no times are recorded"),
                }
            }
            let hit = |signals: Vec<Signal>| {
                let note =
                    (!signals.is_empty()).then(|| quote.clone().unwrap_or_else(|| opening(message)))?;
                Some(Hit { signals, ..Hit::new(index, note, 0) })
            };
            let steps_in =
                signals.iter().copied().filter(|&signal| signal.is_intervention() || signal == Resend);
            let command = self.is_intervention_command(&message.form).then_some(Command);
            interventions.hits.extend(hit(steps_in.chain(command).collect()));
            frustration.hits.extend(hit(signals));
        }
        interventions.blind = frustration.blind;
        [frustration, interventions]
    }

    /// The kinds that a text shows, with the words around the first phrase.
    fn signals(&self, message: &str) -> (Vec<Signal>, Option<String>) {
        let words = own_words(message, self.settings.tone_chars);
        let folded = phrases::folded(&words);
        let found: Vec<_> =
            self.phrases.find(&folded).filter(|(_, place)| !phrases::is_quoted(&folded, place)).collect();
        let mut signals: Vec<_> = found.iter().map(|&(list, _)| PHRASED[list]).collect();
        signals.extend(self.shouts(&words).then_some(Shouting));
        signals.extend(self.asks_loudly(&words).then_some(QuestionMarks));
        signals.sort_unstable();
        signals.dedup();
        (signals, found.first().map(|(_, place)| phrases::quote(&words, place)))
    }

    /// A line of nothing but marks, among other lines, is part of a traceback.
    fn asks_loudly(&self, words: &str) -> bool {
        if words.matches('?').count() + words.matches('？').count() < self.settings.question_marks {
            return false;
        }
        let is_typed = |line: &&str| line.contains(char::is_alphabetic) || line.len() == words.trim().len();
        let mut runs =
            words.lines().filter(is_typed).flat_map(|line| line.split(|c| !matches!(c, '?' | '？')));
        runs.any(|run| run.chars().count() >= self.settings.question_marks)
    }

    /// A sentence mostly in capitals, with an everyday word in it, so that names and acronyms are not enough.
    fn shouts(&self, words: &str) -> bool {
        let is_heading = |line: &&str| line.starts_with(['#', '*', '-']) || line.ends_with(':');
        let lines = words.lines().filter(|line| !is_heading(line));
        let sentences = lines.flat_map(|line| line.split(['.', '!', '?', ',']));
        // Two capitals are the least that can shout, and most sentences have one.
        let may_be_capital = |byte: &u8| byte.is_ascii_uppercase() || !byte.is_ascii();
        let may_shout = |sentence: &&str| sentence.bytes().filter(may_be_capital).count() > 1;
        sentences.filter(may_shout).any(|sentence| {
            let all = || sentence.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
            let is_loud = |word: &&str| word.chars().all(|c| c.is_uppercase() || matches!(c, '\'' | '’'));
            let loud = all().filter(is_loud).count();
            let is_everyday =
                |word: &str| self.settings.shouted_words.iter().any(|w| w.eq_ignore_ascii_case(word));
            let is_whole_message = || !words.contains(char::is_lowercase) && words.contains('!');
            loud * 2 > all().count()
                && (loud >= self.settings.shouting_words || is_whole_message())
                && all().filter(is_loud).any(is_everyday)
        })
    }

    /// `None` if only the missing time could tell.
    fn is_resend(&self, text: &str, gap: Option<Millis>) -> Option<bool> {
        let settings = self.settings;
        let opens =
            |probe: &String| text.get(..probe.len()).is_some_and(|own| own.eq_ignore_ascii_case(probe));
        if text.chars().count() < settings.resend_chars
            || is_chore(text)
            || settings.probe_openings.iter().any(opens)
        {
            return Some(false);
        }
        let soonest = Millis::from(settings.resend_min_seconds) * 1000;
        gap.map(|gap| (soonest..=Millis::from(settings.resend_max_minutes) * 60_000).contains(&gap))
    }

    fn is_intervention_command(&self, form: &Form) -> bool {
        let Form::Command(name) = form else { return false };
        // A plugin's command is written `/plugin:name`.
        let names = [name.trim_start_matches('/'), name.rsplit(':').next().unwrap_or_default()];
        self.settings.intervention_commands.iter().any(|known| names.contains(&known.trim_start_matches('/')))
    }
}

/// The start of what the person typed themselves, line by line.
fn own_words(message: &str, chars: usize) -> String {
    let mut words = String::new();
    for piece in prose::pieces(message) {
        if let Piece::Prose(line) = piece {
            words.extend([text::head(line, chars), "\n"]);
        }
        if words.len() >= chars && text::head(&words, chars).len() < words.len() {
            break;
        }
    }
    text::head(&words, chars).to_owned()
}

fn opening(message: &Message) -> String {
    let words = mask::excerpt(&message.text, QUOTED_CHARS);
    match &message.form {
        Form::Command(name) => format!("{name} {words}").trim_end().to_owned(),
        _ => words,
    }
}
