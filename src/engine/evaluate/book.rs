//! The person's judgements in memory: a mirror of what is stored, changed only by the writes that change the store.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::label::{Consent, Excerpt, Freeze, Label, LabelSet, Opinion, Sample, Seen};
use crate::attribution::{Attribution, Review};
use crate::corpus::OwnedExchange;
use crate::event::Millis;
use crate::id::Id;
use crate::second_opinion::{Encounter, GateLabel, Shadow};
use crate::stored::{Gone, Record, Stored, Write, kind_of};
use crate::trial::{Trial, TrialRun};

/// Every key of a [`Book`] starts with one of these.
pub const KEY_PREFIXES: [&str; 3] = ["label", "panel", "trial"];

#[derive(Default)]
pub struct Book {
    pub labels: BTreeMap<Id, Label>,
    pub excerpts: BTreeMap<Id, Excerpt>,
    pub opinions: BTreeMap<(Id, Id), Opinion>,
    pub samples: BTreeMap<Millis, Sample>,
    pub freezes: BTreeMap<LabelSet, Freeze>,
    pub seen: BTreeMap<LabelSet, Seen>,
    consent: BTreeMap<(), Consent>,
    pub attributions: BTreeMap<Id, Attribution>,
    pub reviews: BTreeMap<(Id, Id), Review>,
    pub trials: BTreeMap<Id, Trial>,
    pub runs: BTreeMap<(Id, Id), TrialRun>,
    pub encounters: BTreeMap<(Id, bool), Encounter>,
    pub gate_labels: BTreeMap<Id, GateLabel>,
    pub shadows: BTreeMap<Id, Shadow>,
    /// The full words of rows that were imported during this visit. They are never stored.
    pub imported_words: FxHashMap<Id, OwnedExchange>,
}

/// A record, and where it stands in the book and in the store.
pub trait Entry: Record {
    type Slot: Ord;

    fn slot(&self) -> Self::Slot;
    fn key(&self) -> String;
    fn shelf(book: &mut Book) -> &mut BTreeMap<Self::Slot, Self>;
}

macro_rules! entries {
    ($($type:ident in $shelf:ident, |$entry:pat_param| $slot:expr => $slot_type:ty, $name:expr;)*) => {
        $(impl Stored for $type {}

        impl Entry for $type {
            type Slot = $slot_type;

            fn slot(&self) -> $slot_type {
                let $entry = self;
                $slot
            }

            fn key(&self) -> String {
                let $entry = self;
                format!("{}/{}", Self::KIND, $name)
            }

            fn shelf(book: &mut Book) -> &mut BTreeMap<$slot_type, Self> {
                &mut book.$shelf
            }
        })*

        impl Book {
            pub(crate) fn forget(&mut self, gone: &Gone) {
                $(self.$shelf.retain(|_, entry| entry.forget(gone));)*
            }

            fn read(&mut self, key: &str, json: &str) -> Result<(), String> {
                match kind_of(key) {
                    $($type::KIND => $type::from_json(json).map(|entry| self.shelve(entry)),)*
                    _ => Ok(()),
                }
            }
        }
    };
}

entries! {
    Label in labels, |label| label.id => Id, label.id;
    Excerpt in excerpts, |excerpt| excerpt.id => Id, excerpt.id;
    Opinion in opinions, |it| (it.id, Id::of(&it.labeller)) => (Id, Id), format!("{}/{}", it.id, it.labeller);
    Sample in samples, |sample| sample.at => Millis, sample.at;
    Freeze in freezes, |freeze| freeze.set => LabelSet, freeze.set;
    Seen in seen, |seen| seen.set => LabelSet, seen.set;
    Consent in consent, |_| () => (), "excerpts";
    Attribution in attributions, |it| it.id => Id, it.id;
    Review in reviews, |it| (it.attribution.id, Id::of(&it.reviewer)) => (Id, Id), format!("{}/{}", it.attribution.id, it.reviewer);
    Trial in trials, |trial| trial.id => Id, trial.id;
    TrialRun in runs, |run| (run.trial, run.id()) => (Id, Id), format!("{}/{}", run.trial, run.id());
    Encounter in encounters, |it| (it.id, it.is_active) => (Id, bool), format!("{}/{}", it.id, it.is_active);
    GateLabel in gate_labels, |label| label.id => Id, label.id;
    Shadow in shadows, |shadow| shadow.id => Id, shadow.id;
}

impl Record for Label {
    const KIND: &str = "label";

    fn turn(&self) -> Option<Id> {
        Some(self.id)
    }
}

impl Record for Excerpt {
    const KIND: &str = "label-excerpt";

    fn turn(&self) -> Option<Id> {
        Some(self.id)
    }
}

impl Record for Opinion {
    const KIND: &str = "label-opinion";

    fn turn(&self) -> Option<Id> {
        Some(self.id)
    }
}

impl Record for Sample {
    const KIND: &str = "label-sample";

    fn forget(&mut self, gone: &Gone) -> bool {
        self.turns.retain(|(turn, _)| !gone.turns.contains(turn));
        true
    }
}

impl Record for Freeze {
    const KIND: &str = "label-freeze";
}

impl Record for Seen {
    const KIND: &str = "label-seen";
}

impl Record for Consent {
    const KIND: &str = "label-consent";

    fn outranks(&self, _restored: &Self) -> bool {
        true
    }
}

impl Book {
    /// Replaces what is held with what is stored. Returns a sentence for each entry that could not be read.
    pub fn load(&mut self, entries: &[(String, String)]) -> Vec<String> {
        let mut imported_words = std::mem::take(self).imported_words;
        let read = |(key, json): &(String, String)| {
            self.read(key, json).err().map(|cause| format!("The stored entry {key} {cause}."))
        };
        let problems = entries.iter().filter_map(read).collect();
        imported_words.retain(|id, _| self.labels.contains_key(id));
        self.imported_words = imported_words;
        problems
    }

    pub(crate) fn put<E: Entry>(&mut self, entry: E) -> Write {
        let write = Write::put((entry.key(), entry.to_json()));
        self.shelve(entry);
        write
    }

    pub(crate) fn remove<E: Entry>(&mut self, slot: &E::Slot) -> Option<Write> {
        E::shelf(self).remove(slot).map(|entry| Write::delete(entry.key()))
    }

    fn shelve<E: Entry>(&mut self, entry: E) {
        E::shelf(self).insert(entry.slot(), entry);
    }

    /// `None` until the person has been asked.
    pub fn keeps_excerpts(&self) -> Option<bool> {
        self.consent.get(&()).map(|consent| consent.keep_excerpts)
    }

    pub fn in_set(&self, set: LabelSet) -> impl Iterator<Item = &Label> {
        self.labels.values().filter(move |label| label.set == set)
    }

    pub fn opinions_on(&self, id: Id) -> impl Iterator<Item = &Opinion> {
        under(&self.opinions, id)
    }

    pub fn reviews_of(&self, turn: Id) -> impl Iterator<Item = &Review> {
        under(&self.reviews, turn)
    }

    pub fn runs_of(&self, trial: Id) -> impl Iterator<Item = &TrialRun> {
        under(&self.runs, trial)
    }

    pub fn encounters_of(&self, turn: Id) -> impl Iterator<Item = &Encounter> {
        self.encounters.range((turn, false)..=(turn, true)).map(|(_, encounter)| encounter)
    }

    pub fn newest_sample(&self) -> Option<&Sample> {
        self.samples.values().next_back()
    }

    /// The turns that are kept for the newest test, each with its set and weight.
    pub fn drawn(&self) -> FxHashMap<Id, (LabelSet, f64)> {
        let samples = self.newest_sample().into_iter();
        samples
            .flat_map(|it| it.turns.iter().map(|&(id, weight)| (id, (LabelSet::Test(it.at), weight))))
            .collect()
    }
}

fn under<T>(shelf: &BTreeMap<(Id, Id), T>, id: Id) -> impl Iterator<Item = &T> {
    shelf.range((id, Id(0))..=(id, Id(u64::MAX))).map(|(_, entry)| entry)
}

/// The SHA-256 of one line, `ID REACTION`, for each label, in the order of the ids.
pub fn sha256<'a>(labels: impl Iterator<Item = &'a Label>) -> String {
    let mut lines: Vec<_> = labels.map(|label| format!("{} {}\n", label.id, label.reaction.key())).collect();
    lines.sort_unstable();
    crate::id::sha256(lines.concat())
}
