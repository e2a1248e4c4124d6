//! Names each session: by the best of its titles, or else by its opening words.

use rustc_hash::FxHashMap;

use super::session::{Session, as_shown};
use super::{project, segment};
use crate::event::{Event, Title};
use crate::{mask, parallel};

const NAME_CHARS: usize = 40;

/// Each title comes with the place of its session.
pub fn name<'a>(sessions: &mut [Session], titles: impl Iterator<Item = (usize, &'a Title)>) {
    let mut best: FxHashMap<usize, &Title> = FxHashMap::default();
    for (place, title) in titles.filter(|(_, title)| !title.text.trim().is_empty()) {
        let known = best.entry(place).or_insert(title);
        if known.rank <= title.rank {
            *known = title;
        }
    }
    let places: Vec<usize> = (0..sessions.len()).collect();
    let names = parallel::map(&places, |place| match best.get(place) {
        Some(title) => mask::excerpt(&title.text, 3 * NAME_CHARS),
        None => mask::excerpt(&opening_words(&sessions[*place].events).unwrap_or_default(), NAME_CHARS),
    });
    for (session, name) in sessions.iter_mut().zip(names) {
        session.name = name;
        if session.project.is_empty() {
            project::UNKNOWN.clone_into(&mut session.project);
        }
    }
}

fn opening_words(events: &[Event]) -> Option<String> {
    (0..events.len())
        .find(|&index| segment::opens_turn(events, index))
        .and_then(|index| as_shown(&events[index]))
}
