//! Which of a scope's turns lie behind a figure.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Scope;
use super::nudges::{self, NudgeId};
use crate::classify::Theme;
use crate::corpus::{Mark, Turn};
use crate::day::Day;
use crate::id::Id;

/// The turns that pass every test. With no test, all of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pick(pub Vec<Test>);

/// Ranges include both ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    /// The denominator of the pushback rate.
    Answered,
    PushedBack,
    /// Rejected or interrupted.
    Stopped,
    /// See [`Turn::mark`].
    Mark(Mark),
    /// See [`Turn::next`].
    Next(Mark),
    DeclinedOnly,
    Theme(Theme),
    Days(Day, Day),
    ReplyWords(u32, u32),
    ToolCalls(u32, u32),
    WithCode,
    Timed,
    Project(String),
    Model(String),
    Session(Id),
    Nudge(NudgeId),
    Turns(Vec<Id>),
}

impl From<Test> for Pick {
    fn from(test: Test) -> Self {
        Self(vec![test])
    }
}

impl Pick {
    pub fn and(mut self, test: Test) -> Self {
        self.0.push(test);
        self
    }

    /// Oldest first.
    pub fn turns<'a>(&self, scope: &Scope<'a>) -> Vec<&'a Turn> {
        let mut turns = scope.turns.clone();
        for test in &self.0 {
            let listed: FxHashSet<Id> = match test {
                Test::Turns(ids) => ids.iter().copied().collect(),
                Test::Nudge(id) => nudges::turns_behind(*id, scope).iter().map(|turn| turn.id).collect(),
                _ => FxHashSet::default(),
            };
            turns.retain(|turn| match test {
                Test::Answered => turn.pushback().is_some(),
                Test::PushedBack => turn.mark().is_pushback(),
                Test::Stopped => turn.rejected || turn.interrupted,
                Test::Mark(mark) => turn.mark() == *mark,
                Test::Next(mark) => turn.next() == *mark,
                Test::DeclinedOnly => turn.declined_only,
                Test::Theme(theme) => turn.theme() == Some(*theme),
                Test::Days(first, last) => turn.day.is_some_and(|day| (*first..=*last).contains(&day)),
                Test::ReplyWords(low, high) => (*low..=*high).contains(&turn.reply_words),
                Test::ToolCalls(low, high) => {
                    scope.corpus.records(turn).tool_calls && (*low..=*high).contains(&turn.tool_calls)
                }
                Test::WithCode => turn.code_words > 0,
                Test::Timed => turn.minutes.is_some(),
                Test::Project(project) => scope.corpus.session_of(turn).project == *project,
                Test::Model(model) => turn.model.as_ref() == Some(model),
                Test::Session(key) => scope.corpus.session_of(turn).key == *key,
                Test::Nudge(_) | Test::Turns(_) => listed.contains(&turn.id),
            });
        }
        turns
    }
}
