//! Reading and changing the settings.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::analyse::nudges::NudgeId;
use crate::classify::{DetectorSettings, PhraseRule};
use crate::settings::{Field, Settings};
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetSettings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettingsView {
    pub fields: Vec<Field>,
    pub detector: DetectorSettings,
    /// The phrase rules as they are shipped.
    pub default_rules: Vec<PhraseRule>,
    /// How many settings differ from their defaults. A list of rules is one.
    pub changed: usize,
    /// What an export holds.
    pub json: String,
}

impl Query for GetSettings {
    type Answer = SettingsView;

    fn answer(self, workspace: &mut Workspace) -> SettingsView {
        let settings = workspace.settings();
        let (fields, detector, usual) = (settings.fields(), &settings.detector, DetectorSettings::default());
        let differences = fields.iter().map(|field| field.value != field.default).chain([
            detector.classifier != usual.classifier,
            detector.short_question_words != usual.short_question_words,
            detector.built_in_rules.is_some(),
            !detector.own_rules.is_empty(),
        ]);
        SettingsView {
            changed: differences.filter(|&differs| differs).count(),
            fields,
            detector: settings.detector.clone(),
            default_rules: PhraseRule::built_in(),
            json: settings.to_json(),
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum ChangeSettings {
    Field {
        key: String,
        typed: String,
    },
    Detector(DetectorSettings),
    Dismiss {
        nudge: NudgeId,
        dismissed: bool,
    },
    /// Replaces all settings with those in a stored or imported file.
    Load(String),
    Reset,
}

impl Query for ChangeSettings {
    /// The JSON to store, or else a message, and then nothing has changed.
    type Answer = Result<String, String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let mut settings = workspace.settings().clone();
        match self {
            Self::Field { key, typed } => settings = settings.with_field(&key, &typed)?,
            Self::Detector(detector) => settings.detector = detector,
            Self::Dismiss { nudge, dismissed } => {
                settings.dismissed_nudges.retain(|key| key != nudge.key());
                settings.dismissed_nudges.extend(dismissed.then(|| nudge.key().to_owned()));
            }
            Self::Load(json) => settings = Settings::from_json(&json)?,
            Self::Reset => settings = Settings::default(),
        }
        workspace.set_settings(settings)?;
        Ok(workspace.settings().to_json())
    }
}
