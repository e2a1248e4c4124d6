//! Labelled rows as JSON Lines, for the page's import and export and for `debrief eval`.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::cases;
use super::label::{Choice, Label, LabelSet};
use crate::corpus::OwnedExchange;
use crate::event::Millis;
use crate::id::Id;
use crate::json_rows::{self, Fields};
use crate::workspace::Workspace;
use crate::{export, text};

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
    let (mut repeats, mut earlier) = (FxHashMap::default(), FxHashMap::default());
    let rows = json_rows::read(jsonl, |line, fields| {
        let row = read(line, &fields, now, &mut repeats)?;
        let Label { id, reaction, labeller, .. } = &row.label;
        let (first, said) = *earlier.entry((*id, labeller.clone())).or_insert((line, *reaction));
        if said == *reaction { Ok(row) } else { Err(format!("gives the turn of line {first} another label")) }
    })?;
    if rows.is_empty() { Err(" holds no labelled rows".into()) } else { Ok(rows) }
}

fn read(line: usize, fields: &Fields, now: Millis, repeats: &mut FxHashMap<Id, u64>) -> Result<Row, String> {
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
        weight: if set.drawn_at().is_some() { fields.number("weight", 1.0..=1e9)? } else { None },
        gate: fields.one_of("gate", ["none", "choice", "coverage"])?,
        lang: name("lang")?,
        labeller: name("labeller")?,
        ..Label::new(id, choice, set, fields.time("labelled")?.unwrap_or(now))
    };
    Ok(Row { line, label, names_set: named.is_some(), words })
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
        if let Some(words) = with_text.then(|| cases::masked_words(workspace, label.id)).flatten() {
            let OwnedExchange { text, prev, prev_user, next } = words;
            for (key, words) in [("text", text), ("prev", prev), ("prev_user", prev_user), ("next", next)] {
                row[key] = words.into();
            }
        }
        row.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        row
    };
    let mut labels: Vec<_> = workspace.book().labels.values().collect();
    labels.sort_by_key(|label| label.at);
    export::json_lines(labels.into_iter().map(row))
}
