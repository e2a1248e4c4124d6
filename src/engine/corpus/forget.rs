//! Takes what the person deleted out of the sessions, before they are cut into turns.

use super::history::{LoggedPrompt, NEARLY};
use super::segment::{may_open_turn, turn_id};
use super::session::Session;
use crate::event::Event;
use crate::id::Id;
use crate::stored::Gone;

pub fn remove(sessions: &mut Vec<Session>, gone: &Gone) {
    if gone.sessions.is_empty() {
        return;
    }
    let is_kept = |session: &Session| !gone.sessions.contains(&session.key);
    let mut places = 0..;
    let moved_to: Vec<_> = sessions.iter().map(|session| is_kept(session).then(|| places.next())?).collect();
    sessions.retain(is_kept);
    for session in sessions {
        session.resumed_as = session.resumed_as.and_then(|later| moved_to[later]);
        remove_replayed_turns(session, gone);
    }
}

/// A log of prompts outlives the transcripts, and knows a prompt only by its project and time.
pub fn is_deleted(prompt: &LoggedPrompt, gone: &Gone) -> bool {
    let (project, at) = (Id::of(&prompt.project), prompt.event.at().unwrap_or_default());
    gone.spans
        .iter()
        .any(|&(known, first, last)| known == project && first <= at.saturating_add(NEARLY) && at <= last)
}

/// Once a deleted session's own file is gone, a session that resumed it would own its turns.
fn remove_replayed_turns(session: &mut Session, gone: &Gone) {
    let agent = session.agent;
    let mut is_deleted = false;
    let mut in_opening_prompts = false;
    let is_kept = |event: &&Event| {
        let opens = may_open_turn(event);
        if opens && !(in_opening_prompts && is_deleted) {
            is_deleted = turn_id(agent, event).is_some_and(|id| gone.turns.contains(&id));
        }
        in_opening_prompts = opens;
        !is_deleted
    };
    let kept: Vec<_> = session.events.iter().filter(is_kept).collect();
    if kept.len() < session.events.len() {
        session.events = kept.into_iter().cloned().collect();
        // Its name may have come from a deleted prompt.
        session.name = session.plain_name();
    }
}
