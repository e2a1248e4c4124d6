//! Saving, importing and exporting attributions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Attribution, Review};
use crate::evaluate::Book;
use crate::id::Id;
use crate::json_rows::{self, Fields, needed};
use crate::stored::Write;
use crate::{export, text};

/// What the page calls everyone's export.
pub const FILE_NAME: &str = "causes.jsonl";
const CAUSES: &str =
    "tool_error, execution_error, intent_misunderstanding, intent_change or no_material_error";
const NAME_CHARS: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// It also adjudicates any review that disputes the person's earlier account.
    Save(Attribution),
    Remove(Id),
    /// A second reviewer's export. They are known by the file's name.
    ImportReview {
        name: String,
        jsonl: String,
    },
}

impl Edit {
    /// What an import is about to do, which is not plain to see afterwards.
    pub(crate) fn summary(&self, book: &Book) -> Option<String> {
        let Self::ImportReview { name, jsonl } = self else { return None };
        let rows = read_all(jsonl).ok()?;
        let reviewer = reviewer(book, name, &rows);
        let shared = rows.iter().filter(|row| book.attributions.contains_key(&row.id)).count();
        let replaces = |row: &&Attribution| {
            book.reviews.get(&(row.id, Id::of(&reviewer))).is_some_and(|known| known.attribution != **row)
        };
        let replaced = match rows.iter().filter(replaces).count() {
            0 => String::new(),
            count => format!(
                " {count} replaced earlier ones: if this is someone else, rename the file and import both again."
            ),
        };
        Some(format!(
            "Imported {} as {reviewer}’s, {shared} on turns that you judged too.{replaced}",
            text::counted(rows.len(), "cause")
        ))
    }

    /// The error is a sentence, and then nothing has changed.
    pub(crate) fn apply(self, book: &mut Book) -> Result<Vec<Write>, String> {
        match self {
            Self::Save(attribution) => save(attribution, book),
            Self::Remove(id) => Ok(Vec::from_iter(book.remove::<Attribution>(&id))),
            Self::ImportReview { name, jsonl } => {
                let rows = read_all(&jsonl);
                let rows = rows.map_err(|cause| format!("{name}{cause}. Nothing was imported."))?;
                if rows.is_empty() {
                    return Err(format!("{name} holds no causes."));
                }
                let reviewer = reviewer(book, &name, &rows);
                let review = |attribution: Attribution| {
                    let known = book.reviews.get(&(attribution.id, Id::of(&reviewer)));
                    let settled_from =
                        known.filter(|it| it.attribution == attribution).and_then(|it| it.settled_from);
                    book.put(Review { reviewer: reviewer.clone(), attribution, settled_from })
                };
                Ok(rows.into_iter().map(review).collect())
            }
        }
    }
}

/// A file with the page's own name counts as someone's only if it repeats all that they said.
fn reviewer(book: &Book, file_name: &str, rows: &[Attribution]) -> String {
    let said: BTreeMap<_, _> = rows.iter().map(|row| (row.id, row)).collect();
    text::numbered_to_fit(&text::excerpt(text::without_extension(file_name), NAME_CHARS), |name| {
        let theirs = book.reviews.values().filter(|review| review.reviewer == *name);
        file_name != FILE_NAME || theirs.map(|it| &it.attribution).all(|it| said.get(&it.id) == Some(&it))
    })
}

fn save(attribution: Attribution, book: &mut Book) -> Result<Vec<Write>, String> {
    attribution.check()?;
    let others = book.attributions.values().filter(|other| other.id != attribution.id);
    if others.flat_map(|other| &other.discarded).any(|turn| attribution.discarded.contains(turn)) {
        return Err("One of those turns is already counted under another correction.".into());
    }
    let mut settled = Vec::new();
    if let Some(before) = book.attributions.get(&attribution.id) {
        let disputing = book.reviews_of(before.id).filter(|review| review.disputes(before));
        settled.extend(disputing.map(|it| Review { settled_from: Some(before.primary), ..it.clone() }));
    }
    let mut writes: Vec<_> = settled.into_iter().map(|review| book.put(review)).collect();
    writes.push(book.put(attribution));
    Ok(writes)
}

fn read_all(jsonl: &str) -> Result<Vec<Attribution>, String> {
    json_rows::read_distinct(jsonl, "turn", |row: &Attribution| row.id, read)
}

fn read(fields: &Fields) -> Result<Attribution, String> {
    let attribution = Attribution {
        id: needed("id", fields.get("id", "a turn's id of 16 hex digits")?)?,
        primary: needed("primary", fields.word("primary", CAUSES)?)?,
        secondary: fields.get("secondary", &format!("a list of {CAUSES}"))?.unwrap_or_default(),
        discarded: fields.get("discarded", "a list of turns' ids")?.unwrap_or_default(),
        conditions: fields.get("conditions", "four of true or false")?.unwrap_or_default(),
        minutes: fields.number("minutes", 0.0..=1e6)?.unwrap_or_default(),
        units: fields.count("units")?.unwrap_or_default(),
    };
    attribution.check().map_err(|cause| format!("is not valid. {}", cause.trim_end_matches('.')))?;
    Ok(attribution)
}

pub fn export(book: &Book) -> String {
    export::json_lines(book.attributions.values())
}
