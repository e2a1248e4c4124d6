//! The stored form of one session. `docs/stored-data.md` describes it, and its only texts are names of the
//! project, the models and the classifiers.

use std::sync::Arc;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize, Serializer};

use crate::changes::Repeats;
use crate::classify::{Judge, Reaction, Theme, Verdict};
use crate::corpus::{Corpus, Gap, Remembered, RememberedSession, Session, Turn, Worker};
use crate::day::Day;
use crate::event::{Agent, Millis, Report, Tokens};
use crate::id::Id;
use crate::second_opinion::Score;
use crate::stored::{Gone, Record, Stored};
use crate::workspace::Workspace;

const MINUTE_MS: f64 = 60_000.0;
/// The bits of [`TurnRow::flags`].
const ASKS: u8 = 1;
const REJECTED: u8 = 2;
const DECLINED_ONLY: u8 = 4;
const INTERRUPTED: u8 = 8;
const APPROVED: u8 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionRecord {
    pub session: Id,
    agent: Agent,
    sid: String,
    pub project: String,
    /// Rows point into these three lists.
    models: Vec<String>,
    classifiers: Vec<Arc<str>>,
    verdicts: Vec<VerdictRecord>,
    pub turns: Vec<TurnRow>,
    workers: Vec<WorkerRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct VerdictRecord {
    reaction: Reaction,
    blind: Reaction,
    theme: Option<Theme>,
    blind_theme: Option<Theme>,
    judge: Judge,
}

/// Written as an array of its fields, which is a third of an object's size.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct TurnRow {
    pub id: Id,
    pub at: Option<Millis>,
    model: Option<usize>,
    /// Of the prompt, the reply, and the reply's code.
    words: [u32; 3],
    tool_calls: u32,
    subagents: u32,
    active_ms: Option<u64>,
    tokens: [u64; 4],
    flags: u8,
    classifier: usize,
    reaction: Option<usize>,
    steers: Vec<usize>,
    repeats: Vec<(Id, bool)>,
    gate: Option<Score>,
}

impl Serialize for TurnRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { id, at, model, words, tool_calls, subagents, active_ms, tokens, flags, .. } = self;
        let Self { classifier, reaction, steers, repeats, gate, .. } = self;
        (
            id, at, model, words, tool_calls, subagents, active_ms, tokens, flags, classifier, reaction,
            steers, repeats, gate,
        )
            .serialize(serializer)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct WorkerRecord {
    key: Id,
    turn: Option<Id>,
    at: Option<Millis>,
    completed: bool,
    partial: bool,
    report_words: u32,
    budget: Option<u64>,
    peak_context: Option<u64>,
    gaps: Option<Vec<Gap>>,
    followup_calls: u32,
}

impl Stored for SessionRecord {}

impl Record for SessionRecord {
    const KIND: &str = "history";

    fn read(json: &str) -> Result<Self, String> {
        // A returning visitor waits for this, so today's version is read without a tree of values between.
        let is_current = json.starts_with(&format!("{{\"version\":{},", Self::UPGRADES.len() + 1));
        let direct = is_current.then(|| serde_json::from_str(json).ok()).flatten();
        let record = direct.map_or_else(|| Self::from_json(json), Ok)?;
        let is_sound = |row: &TurnRow| {
            row.model.is_none_or(|model| model < record.models.len())
                && row.classifier < record.classifiers.len()
                && row.reaction.iter().chain(&row.steers).all(|&verdict| verdict < record.verdicts.len())
        };
        if record.turns.iter().all(is_sound) { Ok(record) } else { Err("has a damaged turn".to_owned()) }
    }

    fn forget(&mut self, gone: &Gone) -> bool {
        self.turns.retain(|row| !gone.turns.contains(&row.id));
        !gone.sessions.contains(&self.session) && gone.project.as_ref() != Some(&self.project)
    }
}

impl SessionRecord {
    pub fn new(
        workspace: &Workspace,
        session: &Session,
        workers: &[&Worker],
        classifier: &str,
        repeats: &Repeats,
    ) -> Self {
        let corpus = workspace.corpus();
        // Some formats name a session after its file.
        let is_opaque = session.sid().bytes().all(|byte| byte.is_ascii_hexdigit());
        let mut record = Self {
            session: session.key,
            agent: session.agent,
            sid: if is_opaque { session.sid().to_owned() } else { session.key.to_string()[..8].to_owned() },
            project: session.project.clone(),
            models: Vec::new(),
            classifiers: Vec::new(),
            verdicts: Vec::new(),
            turns: Vec::new(),
            workers: workers.iter().map(|worker| WorkerRecord::new(corpus, worker)).collect(),
        };
        for turn in corpus.turns_of(session) {
            record.add(turn, turn.classifier(classifier), repeats.of_turn(turn), workspace.gate_score(turn));
        }
        record
    }

    fn add(&mut self, turn: &Turn, classifier: &str, repeats: Vec<(Id, bool)>, gate: Option<Score>) {
        let mut verdict = |&Verdict { reaction, blind, theme, blind_theme, judge, .. }: &Verdict| {
            let verdict = VerdictRecord { reaction, blind, theme, blind_theme, judge };
            place_in(&mut self.verdicts, |known| *known == verdict, || verdict)
        };
        let flag = |is_set: bool, bit: u8| if is_set { bit } else { 0 };
        let Tokens { input, output, cache_read, cache_creation } = turn.tokens;
        self.turns.push(TurnRow {
            id: turn.id,
            at: turn.at,
            model: (turn.model.as_ref())
                .map(|model| place_in(&mut self.models, |known| known == model, || model.clone())),
            words: [turn.user_words, turn.reply_words, turn.code_words],
            tool_calls: turn.tool_calls,
            subagents: turn.subagents,
            active_ms: turn.minutes.map(|minutes| (minutes * MINUTE_MS).round() as u64),
            tokens: [input, output, cache_read, cache_creation],
            flags: flag(turn.asks, ASKS)
                | flag(turn.rejected, REJECTED)
                | flag(turn.declined_only, DECLINED_ONLY)
                | flag(turn.interrupted, INTERRUPTED)
                | flag(turn.approved, APPROVED),
            classifier: place_in(&mut self.classifiers, |known| **known == *classifier, || classifier.into()),
            reaction: turn.detected().as_ref().map(&mut verdict),
            steers: turn.steer_verdicts().map(&mut verdict).collect(),
            repeats,
            gate,
        });
    }

    pub fn recall(&self, zone: &TimeZone) -> RememberedSession<'_> {
        RememberedSession {
            key: self.session,
            agent: self.agent,
            sid: &self.sid,
            project: &self.project,
            turns: self
                .turns
                .iter()
                .zip(1..)
                .map(|(row, number)| self.recall_turn(row, number, zone))
                .collect(),
            workers: self.workers.iter().map(|worker| (worker.turn, worker.recall(zone))).collect(),
        }
    }

    fn recall_turn(&self, row: &TurnRow, number: u32, zone: &TimeZone) -> Turn {
        let verdict = |&place: &usize| {
            let VerdictRecord { reaction, blind, theme, blind_theme, judge } = self.verdicts[place];
            Verdict { blind, blind_theme, ..Verdict::certain(reaction, theme, judge) }
        };
        let [user_words, reply_words, code_words] = row.words;
        let [input, output, cache_read, cache_creation] = row.tokens;
        Turn {
            id: row.id,
            number,
            at: row.at,
            day: row.at.map(|at| Day::of(at, zone)),
            model: row.model.map(|place| self.models[place].clone()),
            user_words,
            reply_words,
            code_words,
            tool_calls: row.tool_calls,
            subagents: row.subagents,
            minutes: row.active_ms.map(|active| active as f64 / MINUTE_MS),
            tokens: Tokens { input, output, cache_read, cache_creation },
            asks: row.flags & ASKS != 0,
            rejected: row.flags & REJECTED != 0,
            declined_only: row.flags & DECLINED_ONLY != 0,
            interrupted: row.flags & INTERRUPTED != 0,
            approved: row.flags & APPROVED != 0,
            reaction: row.reaction.as_ref().map(verdict),
            remembered: Some(Remembered {
                classifier: Arc::clone(&self.classifiers[row.classifier]),
                steers: row.steers.iter().map(verdict).collect(),
                repeats: row.repeats.clone(),
                gate: row.gate,
            }),
            ..Turn::default()
        }
    }
}

impl WorkerRecord {
    fn new(corpus: &Corpus, worker: &Worker) -> Self {
        Self {
            key: worker.key,
            turn: worker.turn.map(|turn| corpus.turns[turn].id),
            at: worker.at,
            completed: worker.status == Report::COMPLETED,
            partial: worker.partial,
            report_words: worker.report_words,
            budget: worker.budget,
            peak_context: worker.peak_context,
            gaps: worker.gaps.clone(),
            followup_calls: worker.followup_calls,
        }
    }

    fn recall(&self, zone: &TimeZone) -> Worker {
        Worker {
            key: self.key,
            native_id: None,
            session: 0,
            turn: None,
            launch: usize::MAX,
            at: self.at,
            day: self.at.map(|at| Day::of(at, zone)),
            description: "Stored worker".into(),
            brief: None,
            report: "".into(),
            status: if self.completed { Report::COMPLETED } else { "unfinished" }.to_owned(),
            report_words: self.report_words,
            partial: self.partial,
            budget: self.budget,
            peak_context: self.peak_context,
            gaps: self.gaps.clone(),
            followup_calls: self.followup_calls,
        }
    }
}

/// Where the item is in a short list, to which it is added if need be.
fn place_in<T>(list: &mut Vec<T>, is_item: impl Fn(&T) -> bool, item: impl FnOnce() -> T) -> usize {
    list.iter().position(is_item).unwrap_or_else(|| {
        list.push(item());
        list.len() - 1
    })
}
