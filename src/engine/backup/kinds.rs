//! Every kind of record that the browser keeps.

use crate::attribution::{Attribution, Review};
use crate::changes::Change;
use crate::evaluate::{Consent, Excerpt, Freeze, Label, Opinion, Sample, Seen};
use crate::history::{Deletion, SessionRecord};
use crate::second_opinion::{Encounter, GateLabel, Shadow};
use crate::settings::Settings;
use crate::stored::{Gone, Record, kind_of};
use crate::trial::{Trial, TrialRun};

pub const KINDS: &[Kind] = &[
    kind::<SessionRecord>("session record"),
    kind::<Change>("change"),
    kind::<Deletion>("deletion"),
    kind::<Label>("label"),
    kind::<Excerpt>("excerpt"),
    kind::<Opinion>("teammate's label"),
    kind::<Sample>("test sample"),
    kind::<Freeze>("frozen set"),
    kind::<Seen>("seen set"),
    kind::<Consent>("excerpt choice"),
    kind::<Attribution>("cause"),
    kind::<Review>("reviewer's cause"),
    kind::<Trial>("trial"),
    kind::<TrialRun>("trial run"),
    kind::<Encounter>("panel offer"),
    kind::<GateLabel>("gate label"),
    kind::<Shadow>("shadow panel"),
    Kind {
        name: "settings",
        noun: "settings file",
        check: check_settings,
        respell: |json| Some(Settings::from_json(json).ok()?.to_json()),
        outranks: |_, _| false,
        forget: |_, _| Forgotten::Nothing,
    },
];

pub struct Kind {
    pub name: &'static str,
    /// What to call one record.
    pub noun: &'static str,
    pub check: fn(&str) -> Result<(), String>,
    /// The same record as Debrief would write it.
    pub respell: fn(&str) -> Option<String>,
    /// See [`Record::outranks`].
    pub outranks: fn(&str, &str) -> bool,
    pub forget: fn(&str, &Gone) -> Forgotten,
}

/// How much of a record a deletion takes.
pub enum Forgotten {
    Nothing,
    /// Holds the JSON that is left.
    Part(String),
    All,
}

impl Kind {
    pub fn of(key: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == kind_of(key))
    }
}

const fn kind<R: Record>(noun: &'static str) -> Kind {
    Kind {
        name: R::KIND,
        noun,
        check: |json| R::read(json).map(drop),
        respell: |json| Some(R::read(json).ok()?.to_json()),
        outranks: |old, new| R::read(old).is_ok_and(|old| R::read(new).is_ok_and(|new| old.outranks(&new))),
        forget: forget::<R>,
    }
}

fn forget<R: Record>(json: &str, gone: &Gone) -> Forgotten {
    let Ok(mut record) = R::read(json) else { return Forgotten::Nothing };
    let before = record.to_json();
    if !record.forget(gone) {
        return Forgotten::All;
    }
    Some(record.to_json()).filter(|after| *after != before).map_or(Forgotten::Nothing, Forgotten::Part)
}

fn check_settings(json: &str) -> Result<(), String> {
    crate::classify::Detector::new(&Settings::from_json(json)?.detector).map(drop)
}
