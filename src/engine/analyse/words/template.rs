//! Finds boilerplate by its repetition, never by its tone.
//!
//! - A form: most of a message is lines that other sessions hold too, digits aside.
//! - A scripted copy: one message opens session after session, each in a folder of its own, and the agent
//!   never has anything to do. The same script sent the rest of those sessions, the idle ones that open with
//!   the same three words, and those in time-stamped folders that open so too or belong to that project.
//! - A series of runs: the program that named such a folder, by a time and a word, named the others with that word.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Heart;
use crate::corpus::Session;
use crate::id::Id;
use crate::parallel;

/// Shorter lines, such as a lone brace, recur by chance.
const LINE_BYTES: usize = 12;
/// A person may well repeat a line or two. That is a rule, and not a form.
const FORM_LINES: usize = 3;
const FORM_BYTES: usize = 200;
const FORM_SHARE: f64 = 0.6;
/// A person also starts a few projects with the same words, so a script must have started more.
const SCRIPT_FACTOR: usize = 2;
/// Anything shorter is a time's `T` or `Z`, or part of a hash.
const SERIES_WORD_BYTES: usize = 3;

/// Whether each heart is a template.
pub fn find(hearts: &[Heart], sessions: &[Session], min_sessions: usize) -> Vec<bool> {
    let lines = parallel::map(hearts, |heart| lines(&heart.message().text));
    let mut spread: FxHashMap<Id, usize> = FxHashMap::default();
    let mut counted = FxHashSet::default();
    for (heart, lines) in hearts.iter().zip(&lines) {
        for &(line, _) in lines.iter().filter(|(line, _)| counted.insert((*line, heart.entry.origin))) {
            *spread.entry(line).or_default() += 1;
        }
    }
    let is_form = |lines: &[(Id, usize)]| {
        let shared = lines.iter().filter(|(line, _)| spread[line] >= min_sessions).map(|line| line.1);
        let (bytes, all) = (shared.clone().sum::<usize>(), lines.iter().map(|line| line.1).sum::<usize>());
        shared.count() >= FORM_LINES && bytes >= FORM_BYTES && bytes as f64 >= FORM_SHARE * all as f64
    };
    let scripted = scripted_sessions(hearts, sessions, SCRIPT_FACTOR * min_sessions);
    hearts
        .iter()
        .zip(&lines)
        .map(|(heart, lines)| scripted.contains(&heart.entry.origin) || is_form(lines))
        .collect()
}

/// The hash and the size of each line of a message that is long enough to be a form.
fn lines(text: &str) -> Vec<(Id, usize)> {
    if text.len() < FORM_BYTES {
        return Vec::new();
    }
    let without_digits = |line: &str| {
        line.split(|c: char| c.is_ascii_digit()).filter(|part| !part.is_empty()).fold(Id::default(), Id::and)
    };
    let lines = text.lines().map(str::trim).filter(|line| line.len() >= LINE_BYTES);
    lines.map(|line| (without_digits(line), line.len())).collect()
}

fn scripted_sessions(hearts: &[Heart], sessions: &[Session], min_copies: usize) -> FxHashSet<usize> {
    let mut openings = FxHashMap::default();
    for heart in hearts.iter().filter(|heart| !heart.message().text.is_empty()) {
        openings.entry(heart.entry.origin).or_insert(heart.message().text.as_str());
    }
    let opened = || openings.iter().filter_map(|(&index, &text)| Some((index, sessions.get(index)?, text)));
    let is_idle = |session: &Session| {
        session.agent.records().tool_calls && session.events.iter().all(|event| event.call().is_none())
    };
    let mut folders = FxHashMap::<&str, FxHashSet<&str>>::default();
    for (_, session, text) in opened().filter(|(_, session, _)| is_idle(session)) {
        folders.entry(text).or_default().extend(Some(session.cwd.as_str()).filter(|cwd| !cwd.is_empty()));
    }
    let probes =
        || opened().filter(|(.., text)| folders.get(text).is_some_and(|folders| folders.len() >= min_copies));
    let frames: FxHashSet<_> = probes().map(|(.., text)| frame(text)).collect();
    let probed: FxHashSet<_> = probes().map(|(_, session, _)| session.project.as_str()).collect();
    let is_scripted = |session: &Session, text| {
        let opens_alike = frames.contains(frame(text));
        opens_alike && is_idle(session)
            || (opens_alike || probed.contains(session.project.as_str()))
                && time_stamped(&session.cwd).is_some()
    };
    let scripted = opened().filter(|&(_, session, text)| is_scripted(session, text));
    let known_series: FxHashSet<_> = scripted.filter_map(|(_, session, _)| series(&session.cwd)).collect();
    let is_in_series = |session: &Session| series(&session.cwd).is_some_and(|it| known_series.contains(&it));
    let found = opened().filter(|&(_, session, text)| is_scripted(session, text) || is_in_series(session));
    found.map(|(index, ..)| index).collect()
}

/// The first three words, after which a script may vary its message.
fn frame(text: &str) -> &str {
    text.match_indices([' ', ':']).nth(2).map_or(text, |(end, _)| &text[..end])
}

/// The name in a folder's path that holds a date and a time, as that of one run of a program does.
fn time_stamped(folder: &str) -> Option<&str> {
    let mut names = folder.split(['/', '\\']);
    names.find(|name| name.bytes().filter(u8::is_ascii_digit).count() >= "YYYYMMDDhhmm".len())
}

/// What the folders of one program's runs share: the first word of the time-stamped name, and where it stands.
fn series(folder: &str) -> Option<(usize, &str)> {
    let name = time_stamped(folder)?;
    let word = name.split(|c: char| !c.is_alphabetic()).find(|word| word.len() >= SERIES_WORD_BYTES)?;
    Some((name.find(word)?, word))
}
