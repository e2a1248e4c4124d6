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
        let settings = workspace.own_settings();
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
    /// Of the gate, as chosen from the prompts on show.
    Threshold(f64),
    /// Replaces all settings with those in a stored or imported file.
    Load(String),
    Reset,
}

impl Query for ChangeSettings {
    /// The JSON to store, if any. Or else a message, and then nothing has changed.
    type Answer = Result<Option<String>, String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let shown = self.applied_to(workspace.settings())?;
        let own = workspace.own_settings();
        let is_about_sample =
            workspace.is_sample && matches!(self, Self::Dismiss { .. } | Self::Threshold(_));
        let own = if is_about_sample { own.clone() } else { self.applied_to(own)? };
        workspace.set_settings(shown)?;
        let json = (!is_about_sample).then(|| own.to_json());
        workspace.settings_outside_sample = Some(own).filter(|own| own != workspace.settings());
        Ok(json)
    }
}

impl ChangeSettings {
    fn applied_to(&self, before: &Settings) -> Result<Settings, String> {
        Ok(match self {
            Self::Field { key, typed } => before.with_field(key, typed)?,
            Self::Threshold(threshold) => before.with_field("gate_threshold", &threshold.to_string())?,
            Self::Detector(detector) => Settings { detector: detector.clone(), ..before.clone() },
            Self::Dismiss { nudge, dismissed } => {
                let mut settings = before.clone();
                settings.dismissed_nudges.retain(|key| key != nudge.key());
                settings.dismissed_nudges.extend(dismissed.then(|| nudge.key().to_owned()));
                settings
            }
            Self::Load(json) => Settings::from_json(json)?,
            Self::Reset => Settings::default(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::empty;
    use crate::view::load::{Clear, LoadSample};

    #[test]
    fn what_is_chosen_about_the_sample_goes_with_it() {
        let mut workspace = empty();
        workspace.set_settings(Settings::default()).unwrap();
        LoadSample.answer(&mut workspace);
        let dismiss = ChangeSettings::Dismiss { nudge: NudgeId::LongReplies, dismissed: true };
        assert_eq!(dismiss.answer(&mut workspace), Ok(None));
        assert_eq!(ChangeSettings::Threshold(0.9).answer(&mut workspace), Ok(None));
        let typed = ChangeSettings::Field { key: "idle_minutes".into(), typed: "7".into() };
        assert_eq!(typed.answer(&mut workspace), Ok(Some(r#"{"version":1,"idle_minutes":7}"#.into())));
        assert_eq!(
            (workspace.settings().gate_threshold, workspace.settings().dismissed_nudges.len()),
            (0.9, 1)
        );
        Clear.answer(&mut workspace);
        assert_eq!(*workspace.settings(), Settings { idle_minutes: 7, ..Settings::default() });
    }
}
