//! Labelled rows as JSON Lines, for the page's import and export and for `debrief eval`.

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::cases;
use super::label::{Choice, Label, LabelSet};
use crate::corpus::OwnedExchange;
use crate::event::Millis;
use crate::id::Id;
use crate::workspace::Workspace;
use crate::{export, mask, text};

const THEMES: &str = "visible, length, misread, ignored, overreach, incomplete, doubt, tweak or other";
const NAME_CHARS: usize = 60;

#[derive(Debug)]
pub struct Row {
    pub line: usize,
    pub label: Label,
    /// Without one, the label is in the dev set.
    pub names_set: bool,
    pub words: Option<OwnedExchange>,
}

/// The error holds words that follow the file's name. Rows that give no time are labelled `now`.
pub fn parse(jsonl: &str, now: Millis) -> Result<Vec<Row>, String> {
    let mut rows = Vec::new();
    let mut repeats = FxHashMap::default();
    let mut earlier = FxHashMap::default();
    for (line, record) in (1..).zip(jsonl.lines()) {
        let record = record.trim_start_matches('\u{feff}').trim();
        if record.is_empty() {
            continue;
        }
        let row = read(line, record, now, &mut repeats).map_err(|cause| format!(", line {line}: {cause}"))?;
        let Label { id, reaction, labeller, .. } = &row.label;
        let (first, said) = *earlier.entry((*id, labeller.clone())).or_insert((line, *reaction));
        if said != *reaction {
            return Err(format!(", line {line}: gives the turn of line {first} another label"));
        }
        rows.push(row);
    }
    if rows.is_empty() { Err(" holds no labelled rows".into()) } else { Ok(rows) }
}

fn read(line: usize, record: &str, now: Millis, repeats: &mut FxHashMap<Id, u64>) -> Result<Row, String> {
    let fields = match serde_json::from_str(record) {
        Ok(Value::Object(fields)) => Fields(fields),
        Ok(_) => return Err("is not a JSON object; the file needs one object on each line".into()),
        Err(error) if error.is_eof() => return Err("ends mid-record; each row needs one whole line".into()),
        Err(error) => return Err(format!("is not valid JSON at column {}", error.column())),
    };
    let reaction = fields.word("label", "correction, more or neutral")?.ok_or("has no \"label\"")?;
    let choice = Choice { reaction, theme: fields.word("theme", THEMES)? };
    let context = |key| fields.text(key).map(Option::unwrap_or_default);
    let (prev, prev_user, next) = (context("prev")?, context("prev_user")?, context("next")?);
    let words = fields.text("text")?.map(|text| OwnedExchange { text, prev, prev_user, next });
    // Other tools number their rows in their own ways, and those ids name no turn.
    let turn = fields.0.get("id").and_then(Value::as_str).filter(|id| id.len() == 16);
    let id = match (turn.and_then(|id| id.parse().ok()), &words) {
        (Some(id), _) => id,
        (None, Some(words)) => {
            let id = Id::of("row").and(&words.text).and(&words.prev);
            id.nth(*repeats.entry(id).and_modify(|count| *count += 1).or_default())
        }
        (None, None) => return Err("has neither \"text\" nor a turn's \"id\" of 16 hex digits".into()),
    };
    let named = fields.one_of("set", ["dev", "holdout", "test"])?;
    let set = match named.as_deref() {
        Some("test") => fields.time("drawn")?.map_or(LabelSet::IMPORTED_TEST, LabelSet::Test),
        Some("holdout") => LabelSet::Holdout,
        _ => LabelSet::Dev,
    };
    let name = |key| Ok::<_, String>(fields.filled(key)?.map(|name| text::excerpt(&name, NAME_CHARS)));
    let label = Label {
        weight: if set.drawn_at().is_some() { fields.weight()? } else { None },
        gate: fields.one_of("gate", ["none", "choice", "coverage"])?,
        lang: name("lang")?,
        labeller: name("labeller")?,
        ..Label::new(id, choice, set, fields.time("labelled")?.unwrap_or(now))
    };
    Ok(Row { line, label, names_set: named.is_some(), words })
}

/// A field that is null is missing.
struct Fields(Map<String, Value>);

impl Fields {
    fn text(&self, key: &str) -> Result<Option<String>, String> {
        match self.0.get(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.clone())),
            Some(_) => Err(self.wrong(key, "text in quotes")),
        }
    }

    fn filled(&self, key: &str) -> Result<Option<String>, String> {
        Ok(self.text(key)?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
    }

    fn word<T: DeserializeOwned>(&self, key: &str, wanted: &str) -> Result<Option<T>, String> {
        let parse = |word: String| serde_json::from_value(word.to_lowercase().into());
        let word = self.filled(key).map_err(|_| self.wrong(key, wanted))?;
        word.map(parse).transpose().map_err(|_| self.wrong(key, wanted))
    }

    fn one_of(&self, key: &str, words: [&str; 3]) -> Result<Option<String>, String> {
        let wanted = || format!("{}, {} or {}", words[0], words[1], words[2]);
        match self.filled(key).map(|word| word.map(|word| word.to_lowercase())) {
            Ok(word) if word.as_deref().is_none_or(|word| words.contains(&word)) => Ok(word),
            _ => Err(self.wrong(key, &wanted())),
        }
    }

    fn time(&self, key: &str) -> Result<Option<Millis>, String> {
        let time: Option<String> = self.filled(key)?;
        let parse = |time: String| time.parse().map(jiff::Timestamp::as_millisecond);
        time.map(parse).transpose().map_err(|_| self.wrong(key, "a time such as 2026-03-10T09:00:00Z"))
    }

    fn weight(&self) -> Result<Option<f64>, String> {
        let weight = self.0.get("weight").filter(|weight| !weight.is_null());
        let check = |weight: &Value| weight.as_f64().filter(|weight| (1.0..=1e9).contains(weight));
        weight
            .map(|weight| check(weight).ok_or_else(|| self.wrong("weight", "a number of turns")))
            .transpose()
    }

    fn wrong(&self, key: &str, wanted: &str) -> String {
        format!("gives \"{key}\" as {}, not {wanted}", text::excerpt(&self.0[key].to_string(), 40))
    }
}

/// The person's labels, oldest first. Any text has its secrets masked.
pub fn write(workspace: &Workspace, with_text: bool) -> String {
    let time = |at| jiff::Timestamp::from_millisecond(at).ok().map(|time| time.to_string());
    let row = |label: &Label| {
        let mut row = json!({
            "id": label.id,
            "label": label.reaction,
            "theme": label.theme,
            "gate": label.gate,
            "lang": label.lang,
            "set": label.set.name(),
            "labeller": label.labeller,
            "labelled": time(label.at),
            "drawn": label.set.drawn_at().and_then(time),
            "weight": label.weight,
        });
        if let Some(words) = with_text.then(|| cases::words(workspace, label.id)).flatten() {
            let OwnedExchange { text, prev, prev_user, next } = &words;
            for (key, words) in [("text", text), ("prev", prev), ("prev_user", prev_user), ("next", next)] {
                row[key] = mask::secrets(words).into();
            }
        }
        row.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        row
    };
    let mut labels: Vec<_> = workspace.labels().labels.values().collect();
    labels.sort_by_key(|label| label.at);
    export::json_lines(labels.into_iter().map(row))
}
