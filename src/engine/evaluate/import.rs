//! Takes a file of labelled rows into the book: all of it or none, and never over a label that is there.

use std::collections::BTreeSet;

use super::book::Book;
use super::label::{Label, Opinion};
use super::rows::{self, Row};
use crate::event::Millis;
use crate::id::Id;
use crate::stored::Write;
use crate::text::{counted, numbered_to_fit, without_extension};

/// What the page calls everyone's exports, without and with text.
pub const FILE_NAMES: [&str; 2] = ["labels.jsonl", "labels-with-text.jsonl"];

pub struct Import {
    pub writes: Vec<Write>,
    pub ids: Vec<Id>,
    pub summary: String,
}

pub fn read(
    book: &mut Book,
    name: &str,
    jsonl: &str,
    is_teammates: bool,
    now: Millis,
) -> Result<Import, String> {
    let refuse = |cause: String| format!("{name}{cause} Nothing was imported.");
    let rows = rows::parse(jsonl, now).map_err(|cause| refuse(format!("{cause}.")))?;
    // A file that contradicts the person's labels is a second opinion on all the turns that it shares with them.
    let contradicts =
        |row: &Row| book.labels.get(&row.label.id).is_some_and(|known| known.reaction != row.label.reaction);
    let is_second_opinion = rows.iter().any(contradicts);
    let (drawn, sender) = (book.drawn(), sender(book, name, &rows));
    let (mut labels, mut opinions, mut words) = (Vec::new(), Vec::new(), Vec::new());
    let mut first_rows = BTreeSet::new();
    for Row { line, mut label, words: row_words, .. } in rows {
        let (id, known) = (label.id, book.labels.get(&label.id));
        let is_repeat = !first_rows.insert(id);
        let is_anothers = label.labeller.is_some() && known.is_some_and(|it| it.labeller != label.labeller);
        if is_teammates || is_repeat || is_anothers || (known.is_some() && is_second_opinion) {
            let labeller = label.labeller.unwrap_or_else(|| sender.clone());
            let earlier =
                book.opinions.get(&(id, Id::of(&labeller))).filter(|it| it.reaction == label.reaction);
            let settled_from = earlier.and_then(|earlier| earlier.settled_from);
            opinions.push(Opinion { id, labeller, reaction: label.reaction, settled_from });
            continue;
        }
        words.extend(row_words.map(|words| (id, words)));
        if known.is_none() {
            if let Some(&(set, weight)) = drawn.get(&id) {
                label = Label { set, weight: Some(weight), ..label };
            }
            book.check_open(label.set).map_err(|cause| refuse(format!(", line {line}: {cause}")))?;
            labels.push(label);
        }
    }
    let summary = match (counted(labels.len(), "new label"), opinions.len()) {
        (new, 0) => format!("Imported {new}."),
        (_, others) if labels.is_empty() => {
            format!("Imported {} to compare with yours.", counted(others, "label"))
        }
        (new, others) => format!("Imported {new}, and {others} to compare with yours."),
    };
    let ids = words.iter().map(|&(id, _)| id).chain(labels.iter().map(|label| label.id));
    let ids = ids.collect::<BTreeSet<_>>().into_iter().collect();
    book.imported_words.extend(words);
    let mut writes: Vec<_> = labels.into_iter().map(|label| book.put(label)).collect();
    writes.extend(opinions.into_iter().map(|opinion| book.put(opinion)));
    Ok(Import { writes, ids, summary })
}

/// Who labelled the rows that do not say. The page's own name for the file tells no two people apart, so that
/// counts as someone's only if it repeats all that they said.
fn sender(book: &Book, file_name: &str, rows: &[Row]) -> String {
    let said: BTreeSet<_> = rows.iter().map(|row| (row.label.id, row.label.reaction)).collect();
    numbered_to_fit(without_extension(file_name), |name| {
        let mut theirs = book.opinions.values().filter(|opinion| opinion.labeller == *name);
        !FILE_NAMES.contains(&file_name)
            || theirs.all(|opinion| said.contains(&(opinion.id, opinion.reaction)))
    })
}
