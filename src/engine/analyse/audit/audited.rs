//! A session's flags and tokens under a filter, and the order in which sessions deserve a look.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Audit, Check, Flag, Gravity, Hit, Signal, Spending, Usage, Value};
use crate::analyse::Scope;
use crate::analyse::stuck::{self, StuckRun};
use crate::corpus::{Session, Turn};
use crate::settings::Settings;
use crate::stats::Rate;
use crate::text::counted;

pub struct Audited<'a> {
    pub session: &'a Session,
    /// Those in scope, as are the hits.
    pub turns: Vec<&'a Turn>,
    /// In the order of [`Flag::ALL`].
    pub findings: [Finding<'a>; Flag::ALL.len()],
    pub intervention_commands: usize,
    pub stuck: Vec<StuckRun>,
    pub spending: Spending<'a>,
}

pub struct Finding<'a> {
    pub flag: Flag,
    pub value: Value,
    /// Empty unless the value is yes.
    pub hits: Vec<&'a Hit>,
    blind: Option<&'static str>,
}

impl Audit {
    /// Each session that has a turn or spent a token in `scope`, in the corpus's order.
    pub fn spending<'a>(&'a self, scope: &Scope<'a>) -> Vec<Spending<'a>> {
        let mut has_turn = vec![false; self.sessions.len()];
        scope.turns.iter().for_each(|turn| has_turn[turn.session] = true);
        let model = scope.filter.model.as_ref();
        let counts = |row: &&Usage| scope.window.contains(row.day) && model.is_none_or(|it| *it == row.model);
        let sessions = scope.corpus.sessions.iter().zip(&self.sessions).zip(has_turn);
        let admitted = sessions.filter(|((session, _), _)| scope.filter.admits(session));
        let spending = admitted.filter_map(|((session, evidence), has_turn)| {
            let usage: Vec<_> = evidence.usage.iter().filter(counts).collect();
            (has_turn || !usage.is_empty()).then(|| Spending::new(session, usage, evidence))
        });
        spending.collect()
    }

    /// The sessions of [`Audit::spending`], with their flags.
    pub fn within<'a>(&'a self, scope: &Scope<'a>) -> Vec<Audited<'a>> {
        let mut turns = vec![Vec::new(); self.sessions.len()];
        scope.turns.iter().for_each(|&turn| turns[turn.session].push(turn));
        let mut is_in_scope = vec![false; scope.corpus.turns.len()];
        scope.turns.iter().for_each(|turn| is_in_scope[scope.corpus.place_of(turn)] = true);
        let any_model = scope.filter.model.is_none();
        let counts = |hit: &&Hit| {
            any_model && scope.window.days.is_none()
                || hit.turn.map_or(any_model && scope.window.contains(hit.day), |turn| is_in_scope[turn])
        };
        let audited = |spending: Spending<'a>| {
            let place = scope.corpus.place_of_session(spending.session);
            let (turns, checks) = (std::mem::take(&mut turns[place]), &self.sessions[place].checks);
            let hits = |flag: Flag| checks[flag as usize].hits.iter().filter(counts);
            Audited {
                session: spending.session,
                findings: Flag::ALL.map(|flag| {
                    Finding::new(flag, &checks[flag as usize], hits(flag).collect(), scope.settings)
                }),
                intervention_commands: count(hits(Flag::MustAutomate), |signal| signal == Signal::Command),
                stuck: stuck::runs(turns.iter().copied(), scope.settings),
                turns,
                spending,
            }
        };
        self.spending(scope).into_iter().map(audited).collect()
    }
}

fn count<'a>(hits: impl Iterator<Item = &'a Hit>, wanted: fn(Signal) -> bool) -> usize {
    hits.flat_map(|hit| &hit.signals).filter(|&&signal| wanted(signal)).count()
}

impl<'a> Finding<'a> {
    fn new(flag: Flag, check: &Check, mut hits: Vec<&'a Hit>, settings: &Settings) -> Self {
        let shown = |wanted| count(hits.iter().copied(), wanted);
        let is_raised = match flag {
            Flag::MustAutomate => {
                shown(|signal| signal == Signal::Command) >= settings.automate_commands
                    || shown(Signal::is_intervention) >= settings.automate_interventions
                    || shown(|signal| signal == Signal::Resend) > 0
            }
            _ => !hits.is_empty(),
        };
        hits.retain(|_| is_raised);
        let value = match check.blind {
            _ if is_raised => Value::Yes,
            Some(_) => Value::Unchecked,
            None => Value::No,
        };
        Self { flag, value, hits, blind: check.blind }
    }

    pub fn wasted(&self) -> u64 {
        // The other flags have most of the hits, and no estimate to add.
        let hits = if self.flag.estimates_waste() { &self.hits[..] } else { &[] };
        hits.iter().fold(0, |sum, hit| sum.saturating_add(hit.wasted))
    }

    /// The reason for the value, in words that quote nothing from the transcript.
    pub fn rationale(&self) -> String {
        let (noun, predicate) = (self.flag.noun(), self.flag.predicate());
        match (self.value, self.blind) {
            (Value::Unchecked, Some(cause)) => format!("Could not tell: {cause}."),
            (Value::Yes, _) => format!("{} {predicate}{}.", counted(self.hits.len(), noun), self.kinds()),
            _ if self.flag == Flag::MustAutomate => "You did not have to step in repeatedly.".to_owned(),
            _ => format!("No {noun} {predicate}."),
        }
    }

    /// " (shouting ×2, re-sent ×1)", or nothing.
    fn kinds(&self) -> String {
        let mut counts: BTreeMap<Signal, usize> = BTreeMap::new();
        self.hits.iter().flat_map(|hit| &hit.signals).for_each(|&kind| *counts.entry(kind).or_default() += 1);
        let kinds: Vec<_> = counts.iter().map(|(kind, count)| format!("{} ×{count}", kind.name())).collect();
        if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) }
    }
}

impl Audited<'_> {
    pub fn finding(&self, flag: Flag) -> &Finding<'_> {
        &self.findings[flag as usize]
    }

    pub fn wasted(&self) -> u64 {
        self.findings.iter().fold(0, |sum, finding| sum.saturating_add(finding.wasted()))
    }

    /// That of its gravest flag, and high if it got stuck. `None` if nothing is raised.
    pub fn gravity(&self, background: &[Flag]) -> Option<Gravity> {
        let raised = self.findings.iter().filter(|finding| finding.value == Value::Yes);
        let flags = raised.map(|finding| finding.flag.gravity_among(background));
        flags.chain(self.stuck.first().map(|_| Gravity::High)).min()
    }
}

impl Flag {
    pub fn gravity_among(self, background: &[Self]) -> Gravity {
        if background.contains(&self) { Gravity::Background } else { self.gravity() }
    }
}

/// The flags that nearly every long session raises. What made the person step in is never background.
pub fn background(sessions: &[Audited], settings: &Settings) -> Vec<Flag> {
    let is_usual = |&flag: &Flag| {
        let long = sessions.iter().filter(|audited| audited.turns.len() >= settings.long_session_turns);
        let raised: Rate = long.map(|audited| audited.finding(flag).value == Value::Yes).collect();
        raised.of >= settings.background_min_sessions && raised.at_least(settings.background_share)
    };
    Flag::ALL.into_iter().filter(|flag| flag.gravity() != Gravity::High).filter(is_usual).collect()
}

/// The gravest first. Among equals, those that were stuck for longest, and then those that wasted most.
pub fn ranked<'a>(mut sessions: Vec<Audited<'a>>, background: &[Flag]) -> Vec<Audited<'a>> {
    sessions.sort_by_cached_key(|audited| {
        let gravity = audited.gravity(background);
        let stuck: u32 = audited.stuck.iter().map(|run| run.pushed_back).sum();
        let must_automate = audited.finding(Flag::MustAutomate).value == Value::Yes;
        let last = audited.turns.last().and_then(|turn| turn.at);
        (gravity.is_none(), gravity, Reverse((stuck, must_automate, audited.wasted(), last)))
    });
    sessions
}
