//! What is worked out from the files: when first asked for, or before that in spare moments.

use std::sync::OnceLock;

use super::Workspace;
use crate::analyse::audit::{Audit, AuditStart};
use crate::analyse::rules::{Sayings, SayingsStart};
use crate::analyse::words::{Words, WordsStart};
use crate::changes::RepeatCache;
use crate::corpus::{Corpus, Turn};
use crate::evaluate::cases;
use crate::second_opinion::{Score, Scores};

/// All of it is dropped when a file or a setting changes.
#[derive(Default)]
pub(super) struct Derived {
    corpus: OnceLock<Corpus>,
    audit: OnceLock<Audit>,
    audit_start: AuditStart,
    words: OnceLock<Words>,
    words_start: WordsStart,
    sayings: OnceLock<Sayings>,
    sayings_start: SayingsStart,
    cases: cases::Cache,
    repeats: RepeatCache,
    gate: OnceLock<Scores>,
}

impl Workspace {
    pub fn corpus(&self) -> &Corpus {
        self.derived.corpus.get_or_init(|| self.assemble())
    }

    pub fn audit(&self) -> &Audit {
        self.derived.audit.get_or_init(|| self.derived.audit_start.finish(self))
    }

    pub fn words(&self) -> &Words {
        self.derived
            .words
            .get_or_init(|| self.derived.words_start.finish(self.corpus(), &self.settings, &self.zone))
    }

    pub fn sayings(&self) -> &Sayings {
        self.derived.sayings.get_or_init(|| self.derived.sayings_start.finish(self.words(), &self.settings))
    }

    /// The bundled model's. `None` for a stored turn that it never saw.
    pub fn gate_score(&self, turn: &Turn) -> Option<Score> {
        self.scores().of(turn, self.corpus())
    }

    fn scores(&self) -> &Scores {
        self.derived.gate.get_or_init(|| Scores::new(self.corpus()))
    }

    pub(crate) fn repeat_cache(&self) -> &RepeatCache {
        &self.derived.repeats
    }

    pub(crate) fn case_cache(&self) -> &cases::Cache {
        &self.derived.cases
    }

    /// Does a moment's work on what the first visit to a page would wait for. False once there is none left.
    pub fn prepare(&self) -> bool {
        let Derived { audit, audit_start, words, words_start, sayings, sayings_start, .. } = &self.derived;
        if words.get().is_none() {
            if !words_start.advance(self.corpus(), &self.zone) {
                self.words();
            }
        } else if sayings.get().is_none() {
            if !sayings_start.advance(self.words(), &self.settings) {
                self.sayings();
            }
        } else if audit.get().is_none() {
            if !audit_start.advance(self) {
                self.audit();
            }
        } else {
            return self.words().advance_habits() || self.scores().advance(self.corpus());
        }
        true
    }

    /// One pass over the turns and the messages. Nothing is assembled or judged again.
    pub(super) fn refresh_verdicts(&mut self) {
        let Some(mut corpus) = self.derived.corpus.take() else { return };
        self.overrule(&mut corpus);
        if self.derived.words.get_mut().is_some_and(|words| words.mark_corrections(&corpus)) {
            (self.derived.sayings, self.derived.sayings_start) = Default::default();
        }
        self.derived.corpus = corpus.into();
    }
}
