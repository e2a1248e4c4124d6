//! What outranks the detector, or changes it: the person's labels, the model adapted to them, and a local model.

use rustc_hash::FxHashMap;

use super::Workspace;
use crate::corpus::Corpus;
use crate::evaluate::adaptation::Learnt;
use crate::evaluate::{Book, Relabelling};
use crate::id::Id;
use crate::local_model::Answers;

#[derive(Default)]
pub(super) struct Labelling {
    own: Book,
    /// Labels on sample data, which go when it does.
    on_sample: Book,
    relabellings: FxHashMap<Id, Vec<Relabelling>>,
    pub learnt: Learnt,
    pub local_answers: Answers,
}

impl Workspace {
    pub fn book(&self) -> &Book {
        if self.is_sample { &self.labelling.on_sample } else { &self.labelling.own }
    }

    pub(crate) fn change_labels<T>(&mut self, change: impl FnOnce(&mut Book) -> T) -> T {
        let outcome = self.change_book(change);
        self.refresh_verdicts();
        outcome
    }

    /// For a change that moves no verdict.
    pub(crate) fn change_book<T>(&mut self, change: impl FnOnce(&mut Book) -> T) -> T {
        change(if self.is_sample { &mut self.labelling.on_sample } else { &mut self.labelling.own })
    }

    /// Those of one turn in this tab, the latest last.
    pub(crate) fn relabellings(&mut self, turn: Id) -> &mut Vec<Relabelling> {
        self.labelling.relabellings.entry(turn).or_default()
    }

    /// See [`Book::load`].
    pub fn load_labels(&mut self, entries: &[(String, String)]) -> Vec<String> {
        let problems = self.labelling.own.load(entries);
        self.refresh_verdicts();
        problems
    }

    pub fn local_answers(&self) -> &Answers {
        &self.labelling.local_answers
    }

    pub fn change_local_answers<T>(&mut self, change: impl FnOnce(&mut Answers) -> T) -> T {
        let outcome = change(&mut self.labelling.local_answers);
        self.refresh_verdicts();
        outcome
    }

    pub fn learnt(&self) -> &Learnt {
        &self.labelling.learnt
    }

    pub fn set_learnt(&mut self, learnt: Learnt) {
        if self.detector.is_adapted() || learnt.adaptation.is_some() {
            self.set_detector(self.detector.clone().with_adaptation(learnt.adaptation.clone()));
        }
        self.labelling.learnt = learnt;
    }

    /// Drops all that came from the files that were loaded.
    pub(super) fn clear_labelling(&mut self) {
        self.set_learnt(Learnt::default());
        self.labelling = Labelling { own: std::mem::take(&mut self.labelling.own), ..Labelling::default() };
    }

    pub(super) fn overrule(&self, corpus: &mut Corpus) {
        let (labels, answers) = (&self.book().labels, self.local_answers());
        for turn in &mut corpus.turns {
            let Some(detected) = turn.detected() else { continue };
            let verdict = match labels.get(&turn.id) {
                Some(label) => label.overrule(detected),
                None => answers.combine(turn.id, detected, &self.settings),
            };
            turn.reaction = Some(verdict);
            turn.overruled = Some(detected).filter(|&detected| detected != verdict);
        }
    }
}
