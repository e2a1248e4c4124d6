//! The envelope of everything that is stored or imported: JSON with an integer version.

use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::event::Millis;
use crate::id::Id;

/// The largest file that is imported, in bytes.
pub const LARGEST_IMPORT: usize = 256_000_000;
/// The same for settings and summaries, which are a few kilobytes. Parsed JSON can take 40 times its size.
pub const LARGEST_SMALL_IMPORT: usize = 2_000_000;

/// Words that follow the name of an imported file.
pub const NOT_UTF_8: &str = "is not UTF-8 text: save it again in that encoding";

/// Turns the JSON of one version into that of the next.
pub type Upgrade = fn(&mut Map<String, Value>);

/// A JSON object that must open in every later release.
pub trait Stored: Serialize + DeserializeOwned {
    /// The first takes version 1 to 2, and so on. Each needs a kept file of its old version in a test.
    const UPGRADES: &[Upgrade] = &[];

    fn to_json(&self) -> String {
        let mut object = Map::from_iter([("version".to_owned(), Value::from(Self::UPGRADES.len() + 1))]);
        if let Ok(Value::Object(fields)) = serde_json::to_value(self) {
            object.extend(fields);
        }
        Value::Object(object).to_string()
    }

    /// The error holds words that follow the file's name. With no version, it is the first.
    fn from_json(json: &str) -> Result<Self, String> {
        let json = json.trim_start_matches('\u{feff}');
        let mut object: Map<_, _> =
            serde_json::from_str(json).map_err(|error| format!("is not a JSON object: {error}"))?;
        let version = object.shift_remove("version").map_or(Some(1.0), |version| version.as_f64());
        let version = version.filter(|version| *version >= 1.0 && version.fract() == 0.0);
        let version = version.ok_or("has a \"version\" that is not a whole number from 1 up")?;
        let upgrades = Self::UPGRADES.get(version as usize - 1..);
        for upgrade in upgrades.ok_or("was saved by a newer version of Debrief")? {
            upgrade(&mut object);
        }
        from_object(object).map_err(|error| format!("has a bad value: {error}"))
    }
}

/// A tool that keeps every number as a float may have written 6 as 6.0.
pub fn from_object<T: DeserializeOwned>(object: Map<String, Value>) -> serde_json::Result<T> {
    let mut value = Value::Object(object);
    T::deserialize(&value).or_else(|_| {
        make_whole(&mut value);
        T::deserialize(&value)
    })
}

fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|&it| it as i64 as f64 == it);
            whole.into_iter().for_each(|whole| *number = (whole as i64).into());
        }
        _ => {}
    }
}

/// What the browser keeps under the key `KIND` or `KIND/…`. Each is listed in `backup/kinds.rs`, so that
/// backups and deletion cover it.
pub trait Record: Stored {
    const KIND: &str;

    /// Reads a stored value, and refuses one that is damaged or newer.
    fn read(json: &str) -> Result<Self, String> {
        Self::from_json(json)
    }

    /// Whether it stays when a backup has `restored` in its place.
    fn outranks(&self, _restored: &Self) -> bool {
        false
    }

    /// The turn that it is deleted with.
    fn turn(&self) -> Option<Id> {
        None
    }

    /// Removes what it says about deleted things, and returns whether anything is left to keep.
    fn forget(&mut self, gone: &Gone) -> bool {
        self.turn().is_none_or(|turn| !gone.turns.contains(&turn))
    }
}

/// What the person has deleted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gone {
    pub sessions: FxHashSet<Id>,
    pub turns: FxHashSet<Id>,
    /// The hash of a project's name, and the first and last moment of what was deleted in it.
    pub spans: Vec<(Id, Millis, Millis)>,
    /// Known only while a project is being deleted, since its name is not kept.
    pub project: Option<String>,
}

/// A stored key and its JSON.
pub type Entry = (String, String);

pub fn kind_of(key: &str) -> &str {
    key.split_once('/').map_or(key, |(kind, _)| kind)
}

/// A change that the page must make to its storage. No JSON deletes the key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Write {
    pub key: String,
    pub json: Option<String>,
}

impl Write {
    pub fn put((key, json): Entry) -> Self {
        Self { key, json: Some(json) }
    }

    pub fn delete(key: String) -> Self {
        Self { key, json: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Note {
        title: String,
    }

    impl Stored for Note {
        const UPGRADES: &[Upgrade] = &[|note| {
            let name = note.remove("name").unwrap_or_default();
            note.insert("title".into(), name);
        }];
    }

    #[test]
    fn an_old_version_is_upgraded_and_a_newer_one_refused() {
        let note = Note::from_json("\u{feff}{\"version\": 1, \"name\": \"cart\"}").unwrap();
        assert_eq!(note.to_json(), r#"{"version":2,"title":"cart"}"#);
        assert_eq!(Note::from_json(&note.to_json()), Ok(note));
        assert!(Note::from_json(r#"{"version": 3}"#).unwrap_err().contains("newer"));
    }

    #[test]
    fn a_version_is_a_whole_number_however_it_is_spelled() {
        let read = |version| Note::from_json(&format!(r#"{{"version": {version}, "title": "cart"}}"#));
        assert_eq!(read("2.0"), Ok(Note { title: "cart".into() }));
        for version in ["0", "1.5", "\"2\""] {
            assert!(read(version).unwrap_err().contains("not a whole number"), "{version}");
        }
    }
}
