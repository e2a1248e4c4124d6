//! Settings as a person edits and saves them: checked field by field, and stored as differences from the defaults.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{SPECS, Settings};
use crate::classify::Detector;
use crate::local_model::Address;
use crate::stored::{self, Stored};

pub(super) struct Spec {
    pub group: &'static str,
    pub key: &'static str,
    pub kind: Kind,
    pub label: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// A whole number within these bounds.
    Whole(u64, u64),
    Number(f64, f64),
    /// A number from 0 to 1.
    Share,
    /// `true` or `false`.
    Switch,
    /// A list of texts, one to a line.
    Lines,
    Text,
    /// Of a server on this machine.
    Address,
}

/// One setting, with its values as they are typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub group: String,
    pub key: String,
    pub label: String,
    pub kind: Kind,
    pub value: String,
    pub default: String,
}

/// The settings that differ from the defaults, so that the rest follow later releases.
#[derive(Serialize, Deserialize)]
struct Changes(Map<String, Value>);

impl Stored for Changes {}

impl Settings {
    pub fn fields(&self) -> Vec<Field> {
        let (values, defaults) = (self.values(), Self::default().values());
        let field = |spec: &Spec| Field {
            group: spec.group.to_owned(),
            key: spec.key.to_owned(),
            label: spec.label.to_owned(),
            kind: spec.kind,
            value: as_typed(&values[spec.key]),
            default: as_typed(&defaults[spec.key]),
        };
        SPECS.iter().map(field).collect()
    }

    /// These settings with one field changed, or a message to show at that field.
    pub fn with_field(&self, key: &str, typed: &str) -> Result<Self, String> {
        let kind = spec(key)?.kind;
        let value = match kind {
            Kind::Lines => typed.lines().map(str::trim).filter(|line| !line.is_empty()).collect(),
            Kind::Text | Kind::Address => typed.trim().into(),
            Kind::Switch => typed.trim().parse::<bool>().map_or(Value::Null, Value::from),
            _ => typed.trim().parse::<f64>().map_or(Value::Null, Value::from),
        };
        let mut values = self.values();
        values.insert(key.to_owned(), kind.check(value).map_err(|wanted| format!("Enter {wanted}."))?);
        stored::from_object(values).map_err(|error| error.to_string())
    }

    pub fn to_json(&self) -> String {
        let mut values = self.values();
        let defaults = Self::default().values();
        values.retain(|key, value| defaults[key] != *value);
        if let Some(Value::Object(detector)) = values.get_mut("detector") {
            detector.retain(|key, value| defaults["detector"][key] != *value);
        }
        Changes(values).to_json()
    }

    /// The error holds words that follow the file's name.
    pub fn from_json(json: &str) -> Result<Self, String> {
        let Changes(mut values) = Changes::from_json(json)?;
        for (key, value) in values.iter_mut().filter(|(key, _)| *key != "detector") {
            let kind = spec(key)?.kind;
            *value = kind
                .check(value.clone())
                .map_err(|wanted| format!("gives {key} as {value}, not {wanted}"))?;
        }
        let settings: Self = stored::from_object(values)
            .map_err(|error| format!("has a bad value under \"detector\": {error}"))?;
        Detector::new(&settings.detector).map_err(|error| format!("has a bad phrase rule: {error}"))?;
        Ok(settings)
    }

    fn values(&self) -> Map<String, Value> {
        let Ok(Value::Object(values)) = serde_json::to_value(self) else {
            unreachable!("a struct is an object")
        };
        values
    }
}

fn spec(key: &str) -> Result<&'static Spec, String> {
    SPECS.iter().find(|spec| spec.key == key).ok_or_else(|| format!("has the unknown setting \"{key}\""))
}

fn as_typed(value: &Value) -> String {
    match value {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"),
        Value::String(text) => text.clone(),
        _ => value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string()),
    }
}

impl Kind {
    /// The value in the form that its field takes, or else words for what is wanted.
    fn check(self, value: Value) -> Result<Value, String> {
        let within = |low: f64, high: f64| value.as_f64().filter(|number| (low..=high).contains(number));
        let is_text = |line: &Value| line.as_str().is_some_and(|line| !line.trim().is_empty());
        match self {
            Self::Whole(low, high) => within(low as f64, high as f64)
                .filter(|number| number.fract() == 0.0)
                .map(|number| Value::from(number as u64))
                .ok_or_else(|| format!("a whole number from {low} to {high}")),
            Self::Number(low, high) => {
                within(low, high).map(Value::from).ok_or_else(|| format!("a number from {low} to {high}"))
            }
            Self::Share => Self::Number(0.0, 1.0).check(value),
            Self::Switch if value.is_boolean() => Ok(value),
            Self::Switch => Err("true or false".to_owned()),
            Self::Lines if value.as_array().is_some_and(|lines| lines.iter().all(is_text)) => Ok(value),
            Self::Lines => Err("a list of texts, none of them empty".to_owned()),
            Self::Text if value.is_string() => Ok(value),
            Self::Text => Err("a text".to_owned()),
            Self::Address if value.as_str().and_then(Address::parse).is_some() => Ok(value),
            Self::Address => Err(Address::WANTED.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_accepted_as_typed() {
        let defaults = Settings::default();
        for field in defaults.fields() {
            assert_eq!(
                defaults.with_field(&field.key, &field.value).as_ref(),
                Ok(&defaults),
                "{}",
                field.key
            );
        }
    }

    #[test]
    fn only_changes_are_saved_and_they_come_back() {
        let settings = Settings::default().with_field("tolerance", " 0.4 ").unwrap();
        assert_eq!(settings.to_json(), r#"{"version":1,"tolerance":0.4}"#);
        assert_eq!(Settings::from_json(&settings.to_json()), Ok(settings));
    }

    #[test]
    fn a_whole_number_may_have_a_point() {
        let read =
            |words| Settings::from_json(&format!(r#"{{"detector": {{"short_question_words": {words}}}}}"#));
        assert_eq!(read("6.0").unwrap().detector.short_question_words, 6);
        assert!(read("6.5").is_err());
        assert!(read("6, \"clasifier\": 1").unwrap_err().contains("clasifier"));
    }

    #[test]
    fn a_bad_value_is_named() {
        let typed = |key, text| Settings::default().with_field(key, text).unwrap_err();
        assert_eq!(typed("tolerance", "25"), "Enter a number from 0 to 1.");
        assert_eq!(typed("window_days", "1.5"), "Enter a whole number from 1 to 36500.");
        let loaded = |json| Settings::from_json(json).unwrap_err();
        assert_eq!(
            loaded(r#"{"tolerance": "wide"}"#),
            r#"gives tolerance as "wide", not a number from 0 to 1"#
        );
        assert_eq!(loaded(r#"{"tolerence": 0.1}"#), r#"has the unknown setting "tolerence""#);
    }
}
