//! Cuts each session's events into turns, and measures them.

use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;

use super::session::{Session, joined};
use super::turn::{Steer, Turn, TurnText};
use crate::day::Day;
use crate::event::{Action, Agent, Event, EventKind, Form, Millis, NoiseReason, Status};
use crate::id::Id;
use crate::settings::Settings;
use crate::{parallel, text};

const MINUTE: Millis = 60_000;

pub fn turns(sessions: &mut [Session], settings: &Settings, zone: &TimeZone) -> Vec<Turn> {
    let approved_in = |session: &Session| {
        let noises = session.events.iter().filter_map(Event::noise);
        Vec::from_iter(noises.filter(|it| it.reason == NoiseReason::PlanHandoff).map(|it| plan_id(&it.text)))
    };
    let approved_plans = parallel::map(sessions, approved_in).into_iter().flatten().collect();
    let rules = Rules { approved_plans, idle: Millis::from(settings.idle_minutes) * MINUTE };

    let cuts = parallel::map(sessions, |session| cut(&session.events));
    let mut turns = Vec::with_capacity(cuts.iter().map(Vec::len).sum());
    for (place, (session, cuts)) in sessions.iter_mut().zip(cuts).enumerate() {
        session.turns = turns.len()..turns.len() + cuts.len();
        turns.extend(unmeasured(session, place, cuts));
    }
    parallel::change(&mut turns, |turn| {
        turn.day = turn.at.map(|at| Day::of(at, zone));
        measure(turn, &sessions[turn.session], &rules);
    });
    link(&mut turns, sessions);
    turns
}

fn unmeasured(session: &Session, place: usize, cuts: Vec<TurnText>) -> impl Iterator<Item = Turn> {
    let mut latest = session.events.iter().find_map(|event| event.at());
    (1..).zip(cuts).map(move |(number, text): (u32, TurnText)| {
        let prompt = &session.events[text.events.start];
        let id = turn_id(session.agent, prompt).unwrap_or(session.key.nth(number.into()));
        latest = prompt.at().or(latest);
        Turn { id, session: place, number, at: latest, text, ..Turn::default() }
    })
}

/// The id of a turn that `prompt` opens, if the format gives the prompt an id.
pub(super) fn turn_id(agent: Agent, prompt: &Event) -> Option<Id> {
    prompt.id().map(|native| Id::of(agent.family().key()).nth(native.0))
}

struct Rules {
    /// Approving a plan with a fresh context is logged as a rejection, and then as a hand-off of that plan.
    approved_plans: FxHashSet<Id>,
    idle: Millis,
}

fn plan_id(plan: &str) -> Id {
    Id::of(plan.trim())
}

pub(super) fn may_open_turn(event: &Event) -> bool {
    match &event.kind {
        EventKind::Human(message) => matches!(message.form, Form::Prompt | Form::Command(_)),
        EventKind::Noise(noise) => noise.reason == NoiseReason::PlanHandoff,
        _ => false,
    }
}

/// A command opens a turn only if it set the model to work.
pub(super) fn opens_turn(events: &[Event], index: usize) -> bool {
    if !events[index].message().is_some_and(|message| matches!(message.form, Form::Command(_))) {
        return may_open_turn(&events[index]);
    }
    let shows_work = |event: &Event| event.is_work() || event.kind == EventKind::Interrupt;
    let mut later = events[index + 1..].iter();
    later.find(|event| shows_work(event) || wakes(event) || may_open_turn(event)).is_some_and(shows_work)
}

fn wakes(event: &Event) -> bool {
    event.noise().is_some_and(|noise| noise.wakes)
}

/// How far the agent is with its answer.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Waiting,
    Working,
    /// It has spoken or was stopped, and may be done.
    Paused,
    Done,
}

pub(super) fn cut(events: &[Event]) -> Vec<TurnText> {
    let mut turns: Vec<TurnText> = Vec::new();
    let mut phase = Phase::Done;
    for (index, event) in events.iter().enumerate() {
        let opens = opens_turn(events, index);
        // Prompts in a row are one turn.
        if opens && phase != Phase::Waiting {
            turns.push(TurnText { events: index..index, ..TurnText::default() });
            phase = Phase::Waiting;
        }
        let Some(turn) = turns.last_mut() else { continue };
        turn.events.end = index + 1;
        match &event.kind {
            _ if opens => turn.prompts.push(index),
            _ if phase == Phase::Done => continue,
            EventKind::Prose(_) => {
                turn.reply.push(index);
                phase = Phase::Paused;
            }
            EventKind::Call(_) => {
                turn.reply.clear();
                phase = Phase::Working;
            }
            EventKind::Interrupt => phase = Phase::Paused,
            EventKind::Stop if phase != Phase::Waiting => phase = Phase::Done,
            EventKind::Noise(noise) if noise.wakes && phase == Phase::Paused => phase = Phase::Done,
            _ => {}
        }
        if phase != Phase::Done {
            turn.answer_end = index + 1;
        }
    }
    turns
}

fn measure(turn: &mut Turn, session: &Session, rules: &Rules) {
    let whole = &session.events[turn.text.events.clone()];
    let answer = &session.events[turn.text.events.start..turn.text.answer_end];
    let reply = joined(&session.events, &turn.text.reply);
    turn.user_words = text::count_words(&joined(&session.events, &turn.text.prompts));
    (turn.reply_words, turn.code_words) = text::count_prose_and_code(&reply);
    turn.asks = text::ends_in_question(&reply);
    for call in answer.iter().filter_map(|event| event.call()) {
        turn.tool_calls += 1;
        turn.subagents += u32::from(matches!(call.action, Action::Worker { .. }));
    }
    turn.minutes = active_minutes(answer, rules.idle).filter(|_| session.agent.records().times);
    turn.tokens = whole.iter().filter_map(|event| Some(event.response()?.tokens())).sum();
    let mut models = answer.iter().rev().filter_map(|event| Some(&event.response()?.model));
    turn.model = models.find(|model| !model.is_empty()).map(|model| model.to_string());
    turn.steers = steers(&session.events, &turn.text).map(|event| Steer { event, verdict: None }).collect();
    find_stops(turn, whole, rules);
}

/// Where the person typed while the turn ran.
pub(super) fn steers(events: &[Event], turn: &TurnText) -> impl Iterator<Item = usize> {
    turn.events.clone().filter(|&index| {
        events[index].message().is_some_and(|message| matches!(message.form, Form::Steer | Form::Feedback))
    })
}

/// From the prompt to the last thing that the agent did, less any gap longer than `idle`.
fn active_minutes(answer: &[Event], idle: Millis) -> Option<f64> {
    let is_agents =
        |event: &&Event| event.is_work() || event.outcome().is_some() || event.response().is_some();
    let mut times =
        answer.first().into_iter().chain(answer.iter().filter(is_agents)).filter_map(|event| event.at());
    let (mut latest, mut active) = (times.next()?, 0);
    for at in times {
        if (0..=idle).contains(&(at - latest)) {
            active += at - latest;
        }
        latest = latest.max(at);
    }
    Some(active as f64 / MINUTE as f64)
}

fn find_stops(turn: &mut Turn, events: &[Event], rules: &Rules) {
    let (mut refused_a_tool, mut just_approved) = (false, false);
    for (index, event) in events.iter().enumerate() {
        match &event.kind {
            EventKind::Outcome(outcome) if outcome.status == Status::Rejected => {
                let mut calls = events[..index].iter().rev().filter_map(|event| event.call());
                let action = calls.find(|call| call.id == outcome.call).map(|call| &call.action);
                let next = events.get(index + 1).and_then(|event| event.message());
                let has_feedback = next.is_some_and(|message| message.form == Form::Feedback);
                just_approved = !has_feedback
                    && matches!(action, Some(Action::Plan { text }) if rules.approved_plans.contains(&plan_id(text)));
                turn.rejected |= !just_approved;
                turn.approved |= just_approved;
                refused_a_tool |= !matches!(action, Some(Action::Plan { .. } | Action::Question { .. }));
            }
            EventKind::Interrupt => turn.interrupted |= !just_approved,
            EventKind::Call(_) => just_approved = false,
            _ => {}
        }
    }
    turn.declined_only = turn.rejected && !refused_a_tool;
}

/// Points each turn at the one whose prompt reacts to it. A plan hand-off is no reaction.
fn link(turns: &mut [Turn], sessions: &[Session]) {
    for session in sessions {
        let resumed = session.resumed_as.and_then(|later| sessions[later].turns.clone().next());
        for (index, next) in session.turns.clone().zip(session.turns.clone().skip(1).chain(resumed)) {
            let events = &sessions[turns[next].session].events;
            let by_person = turns[next].text.prompts.iter().any(|&prompt| events[prompt].message().is_some());
            turns[index].text.following = by_person.then_some(next);
        }
    }
}
