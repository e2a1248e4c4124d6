//! Nudges for a session that is running: the prompt on its way is the reaction to the last reply.
//!
//! They reach the agent as added context, so they state facts. An order there can pass for an injection.

use super::calibration::band;
use crate::classify::Theme;
use crate::corpus::{Turn, Worker};
use crate::event::{Event, EventKind, Form, Message, Millis, Role};
use crate::id::Id;
use crate::read::{Reading, read_bytes};
use crate::settings::Settings;
use crate::stats::median;
use crate::text::counted;
use crate::workspace::Workspace;

/// How many workers' own files are opened for one prompt.
const WORKER_FILES: usize = 4;

/// A prompt on its way to Claude Code.
pub struct Incoming<'a> {
    pub prompt: &'a str,
    /// The transcript's file name, and its last bytes.
    pub name: &'a str,
    pub tail: &'a [u8],
    /// The tail begins in the middle of the transcript, and so perhaps of a line and a turn.
    pub is_cut: bool,
    /// The length of reply that the person wants, in words.
    pub target: u32,
}

/// The lines to print, the most pressing first. `worker_tail` gives the end of the file of the worker with an id.
pub fn nudges(
    incoming: &Incoming,
    workspace: &mut Workspace,
    worker_tail: impl Fn(&str) -> Option<Vec<u8>>,
) -> Vec<String> {
    let Some(reading) = with_prompt(incoming, workspace.now.as_millisecond()) else { return Vec::new() };
    workspace.add(reading);
    let (corpus, settings) = (workspace.corpus(), workspace.settings());
    // The settings may say that the prompt is automated, and it then opens no turn.
    let Some((opened, earlier)) = corpus.turns.split_last() else { return Vec::new() };
    let events = &corpus.session_of(opened).events;
    let is_reaction = opened.text.prompts.iter().any(|&at| events[at].id() == Some(incoming_id()));
    let Some(last) = earlier.last().filter(|_| is_reaction) else { return Vec::new() };

    let replies: Vec<_> = earlier.iter().rev().filter(|turn| turn.has_reply()).collect();
    let since = workspace.now.as_millisecond() - Millis::from(settings.hook_worker_minutes) * 60_000;
    let recent: Vec<_> = corpus.workers.iter().rev().filter(|worker| worker.at >= Some(since)).collect();
    let lines = [
        correction(last, incoming.target),
        stop(last, settings),
        long_replies(&replies, incoming.target, settings),
        questions(&replies, settings),
    ];
    let workers = std::iter::once_with(|| troubled_worker(&recent, &worker_tail));
    lines.into_iter().chain(workers).flatten().take(settings.hook_lines).collect()
}

fn incoming_id() -> Id {
    Id::of("the incoming prompt")
}

/// The transcript, ending in the prompt exactly once. `None` if the prompt is not the person's.
fn with_prompt(incoming: &Incoming, now: Millis) -> Option<Reading> {
    // The reader knows machine text and envelopes, so the prompt goes through it too.
    let record = serde_json::json!({"type": "user", "message": {"content": incoming.prompt}}).to_string();
    let sent = read_bytes("prompt.jsonl", record.as_bytes()).pop()?.threads.pop()?;
    let prompt = sent.events.into_iter().find(|event| event.message().is_some())?;
    let text = &prompt.message()?.text;

    let whole_lines = if incoming.is_cut { memchr::memchr(b'\n', incoming.tail)? + 1 } else { 0 };
    let mut reading = read_bytes(incoming.name, &incoming.tail[whole_lines..]).pop()?;
    let events = &mut reading.threads.iter_mut().find(|thread| thread.role == Role::Main)?.events;
    let answered = events.iter().rposition(Event::is_work)? + 1;
    let mut unanswered = events.split_off(answered);
    if unanswered.iter().filter_map(Event::noise).any(|noise| *noise.text == **text) {
        return None;
    }
    unanswered.retain(|event| event.message().is_none_or(|message| message.text != *text));
    events.extend(unanswered);
    if incoming.is_cut {
        // Stands for the prompt that the cut took away, so that what is left of its turn is still a turn.
        let kind = EventKind::Human(Box::new(Message { form: Form::Prompt, text: String::new() }));
        events.insert(0, Event::new(None, events[0].at(), events[0].place, kind));
    }
    events.push(Event::new(Some(incoming_id()), Some(now), prompt.place, prompt.kind));
    Some(reading)
}

fn correction(last: &Turn, target: u32) -> Option<String> {
    match last.reaction?.theme? {
        Theme::Visible => Some(
            "The user reports that the last result does not work or show for them. \
             They value a fix that was seen working, with a word on how it was checked."
                .to_owned(),
        ),
        Theme::Length => {
            let length = counted(last.reply_words as usize, "word");
            // A target that the reply already met would ask for more.
            let wanted =
                if last.reply_words > target { format!("about {target}") } else { "fewer".to_owned() };
            Some(format!(
                "The user found the last reply ({length}) too long. They prefer {wanted} words, answer first."
            ))
        }
        _ => None,
    }
}

fn stop(last: &Turn, settings: &Settings) -> Option<String> {
    let is_stopped = last.interrupted || last.rejected && !last.declined_only;
    (is_stopped && last.tool_calls >= settings.hook_stop_tools).then(|| {
        let calls = counted(last.tool_calls as usize, "tool call");
        format!("The user stopped the last turn after {calls}. A one-line status during long runs helps them follow.")
    })
}

/// `replies` are the newest first.
fn long_replies(replies: &[&Turn], target: u32, settings: &Settings) -> Option<String> {
    let recent = &replies[..replies.len().min(settings.hook_replies)];
    let words = median(recent.iter().map(|turn| turn.reply_words))?;
    (recent.len() >= settings.hook_min_replies && words > band(target, settings).1).then(|| {
        let replies = counted(recent.len(), "reply");
        format!("The last {replies} had a median of {words} words. The user prefers about {target}.")
    })
}

fn questions(replies: &[&Turn], settings: &Settings) -> Option<String> {
    let recent = &replies[..replies.len().min(settings.hook_question_replies)];
    let asking = recent.iter().filter(|turn| turn.asks).count();
    (recent.first()?.asks && asking >= settings.hook_questions).then(|| {
        let replies = counted(recent.len(), "reply");
        format!("{asking} of the last {replies} ended in a question. A sensible default, stated, saves the user a turn.")
    })
}

/// Its description is left out: words from the transcript must not come back as the system's.
fn troubled_worker(recent: &[&Worker], worker_tail: &impl Fn(&str) -> Option<Vec<u8>>) -> Option<String> {
    if recent.iter().any(|worker| worker.partial) {
        return Some(
            "A recent subagent did not finish its task. Smaller tasks finish more often.".to_owned(),
        );
    }
    let peak_in_own_file = |worker: &Worker| {
        let readings = read_bytes("worker.jsonl", &worker_tail(worker.native_id.as_ref()?)?);
        let events = readings.iter().flat_map(|reading| &reading.threads).flat_map(|thread| &thread.events);
        events.filter_map(|event| Some(event.response()?.context())).max()
    };
    let budgeted = recent.iter().filter_map(|worker| Some((worker, worker.budget?)));
    let (peak, budget) = budgeted.enumerate().find_map(|(rank, (worker, budget))| {
        let is_over = |peak: &u64| *peak > budget;
        let looked_up = || (rank < WORKER_FILES).then(|| peak_in_own_file(worker))?.filter(is_over);
        Some((worker.peak_context.filter(is_over).or_else(looked_up)?, budget))
    })?;
    let (peak, budget) = super::workers::overrun_in_thousands(peak, budget);
    Some(format!(
        "A recent subagent used {peak}k tokens of context, over its budget of {budget}k. Narrower briefs stay within it."
    ))
}

#[cfg(test)]
mod tests;
