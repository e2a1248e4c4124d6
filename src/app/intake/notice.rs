//! What to tell the person about a drop that gave less than they hoped.

use debrief::read::Fate;

/// How many files are named. Sources lists them all.
const NAMED: usize = 3;

/// `unread` holds the files that gave no transcript.
pub fn of(transcripts: usize, mut unread: Vec<(String, Fate)>) -> Option<String> {
    if transcripts > 0 {
        unread.retain(|(_, fate)| matches!(fate, Fate::Failed(_)));
    }
    let opening = match (transcripts, unread.len()) {
        (0, 0) => "No transcripts found: there were no files in it.",
        (0, _) => "No transcripts found.",
        (_, 0) => return None,
        (_, 1) => "One file could not be read.",
        (_, _) => "Some files could not be read.",
    };
    let mut notice = opening.to_owned();
    let mut by_path = std::collections::BTreeMap::new();
    by_path.extend(unread);
    for (path, fate) in by_path.iter().take(NAMED) {
        if let Some(cause) = fate.cause() {
            notice += &format!(" {path} {cause}.");
        }
    }
    if by_path.len() > NAMED {
        notice += &format!(" Sources lists {} more.", by_path.len() - NAMED);
    }
    Some(notice)
}
