//! Labels with their words, and what each classifier makes of them.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::label::{Excerpt, Label, LabelSet};
use crate::classify::{Classifier, Judge, Reaction, Verdict};
use crate::corpus::OwnedExchange;
use crate::id::Id;
use crate::local_model::Server;
use crate::mask;
use crate::workspace::Workspace;

/// The classifiers that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contender {
    AlwaysNeutral,
    PhraseRules,
    BundledModel,
    AdaptedModel,
    D1,
    Chat,
    /// What the figures use: the person's rules, then the chosen classifier, then d1.
    Combined,
}

impl Contender {
    pub const ALL: [Self; 7] = [
        Self::AlwaysNeutral,
        Self::PhraseRules,
        Self::BundledModel,
        Self::AdaptedModel,
        Self::D1,
        Self::Chat,
        Self::Combined,
    ];
}

pub struct Case<'a> {
    pub label: &'a Label,
    pub words: OwnedExchange,
    pub rules: Verdict,
    pub bundled: Verdict,
    /// On a row that it learnt from, this is the verdict of a fold that had not seen the row.
    pub adapted: Option<Verdict>,
    /// The verdict in use, before d1.
    pub detected: Verdict,
    pub combined: Verdict,
    d1: Option<Reaction>,
    chat: Option<Reaction>,
}

impl Case<'_> {
    pub fn by(&self, contender: Contender) -> Option<Reaction> {
        match contender {
            Contender::AlwaysNeutral => Some(Reaction::Neutral),
            Contender::PhraseRules => Some(self.rules.reaction),
            Contender::BundledModel => Some(self.bundled.reaction),
            Contender::AdaptedModel => self.adapted.map(|verdict| verdict.reaction),
            Contender::D1 => self.d1,
            Contender::Chat => self.chat,
            Contender::Combined => Some(self.combined.reaction),
        }
    }

    /// The model's chance that this is a correction, in whole percent, rounded down.
    pub fn correction_percent(&self) -> u8 {
        let verdict = if self.detected.chances.is_some() { self.detected } else { self.bundled };
        let certain = f32::from(verdict.reaction == Reaction::Correction);
        (verdict.chances.map_or(certain, |chances| chances[Reaction::Correction as usize]) * 100.0) as u8
    }
}

/// A label's words: from the transcripts, or else an import of this visit, or else a kept excerpt.
pub fn words(workspace: &Workspace, id: Id) -> Option<OwnedExchange> {
    let (corpus, book) = (workspace.corpus(), workspace.book());
    (corpus.turn(id).and_then(|turn| corpus.exchange(turn)))
        .or_else(|| book.imported_words.get(&id).cloned())
        .or_else(|| book.excerpts.get(&id).map(Excerpt::words))
}

/// As [`words`], to be stored or exported.
pub fn masked_words(workspace: &Workspace, id: Id) -> Option<OwnedExchange> {
    let corpus = workspace.corpus();
    let loaded = corpus.turn(id).and_then(|turn| corpus.exchange_with_masked_prose(turn));
    let OwnedExchange { text, prev, prev_user, next } = loaded.or_else(|| words(workspace, id))?;
    let [text, prev, prev_user, next] = [text, prev, prev_user, next].map(|it| mask::secrets(&it).into());
    Some(OwnedExchange { text, prev, prev_user, next })
}

/// The labels of `set` whose words are at hand.
pub fn with_words(workspace: &Workspace, set: LabelSet) -> Vec<(&Label, OwnedExchange)> {
    workspace.book().in_set(set).filter_map(|label| Some((label, words(workspace, label.id)?))).collect()
}

pub fn of_set(workspace: &Workspace, set: LabelSet) -> Vec<Case<'_>> {
    judge(workspace, with_words(workspace, set))
}

/// The verdicts of the phrase rules, the bundled model and the detector, by a hash of the words.
#[derive(Default)]
pub struct Cache(Mutex<FxHashMap<Id, [Verdict; 3]>>);

pub(super) fn hash(words: &OwnedExchange) -> Id {
    Id::of(&words.text).and(&words.prev).and(&words.prev_user).and(&words.next)
}

pub fn judge<'a>(workspace: &Workspace, rows: Vec<(&'a Label, OwnedExchange)>) -> Vec<Case<'a>> {
    let (detector, settings, answers) =
        (workspace.detector(), workspace.settings(), workspace.local_answers());
    let is_plain = settings.detector.own_rules.is_empty() && !detector.is_adapted();
    let mut cache = workspace.case_cache().0.lock().expect("a panic ends the program");
    let missing: Vec<_> =
        rows.iter().map(|(_, words)| words).filter(|it| !cache.contains_key(&hash(it))).collect();
    cache.extend(crate::parallel::map(&missing, |words| {
        let exchange = words.as_exchange();
        let (rules, bundled) = (detector.by_phrase_rules(&exchange), detector.by_bundled_model(&exchange));
        let detected = match settings.detector.classifier {
            Classifier::Model if is_plain => bundled,
            _ => detector.judge(&exchange),
        };
        (hash(words), [rules, bundled, detected])
    }));
    let case = |(label, words): (&'a Label, OwnedExchange)| {
        let [rules, bundled, mut detected] = cache[&hash(&words)];
        let held_out = workspace.learnt().held_out.get(&label.id).copied();
        // A rule that decides for the bundled model decides for the adapted one too.
        let held_out = held_out.map(|verdict| if bundled.judge == Judge::Model { verdict } else { bundled });
        let mut adapted = held_out;
        if detected.judge == Judge::AdaptedModel {
            detected = *adapted.get_or_insert(detected);
        } else if detector.is_adapted() {
            adapted.get_or_insert_with(|| detector.by_adapted_model(&words.as_exchange()));
        }
        let combined = answers.combine(label.id, detected, settings);
        let [d1, chat] = [Server::D1, Server::Chat].map(|it| Some(answers.get(it, label.id)?.reaction));
        Case { label, words, rules, bundled, adapted, detected, combined, d1, chat }
    };
    rows.into_iter().map(case).collect()
}
