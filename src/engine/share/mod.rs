//! A summary for teammates. It is built up from numbers, never stripped down from something that held text, so
//! a new field of the corpus is private by default.

mod report;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::analyse::Filter;
use crate::analyse::breakdown;
use crate::analyse::calibration::Calibration;
use crate::analyse::nudges::{NudgeId, nudges};
use crate::analyse::overall::Overall;
use crate::analyse::workers::WorkerFigures;
use crate::changes::{Estimate, Measure};
use crate::corpus::Mark;
use crate::event::Agent;
use crate::id::Id;
use crate::stats::{Rate, percent_range, round_to};
use crate::stored::{LARGEST_SMALL_IMPORT, Stored};
use crate::text::grouped;
use crate::workspace::Workspace;
pub use report::html;

const FORMAT: &str = "debrief-summary";
const MOST_PROJECTS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    format: String,
    /// It was made from the sample.
    pub invented: bool,
    /// The first and the last day with a turn, as `YYYY-MM-DD`.
    pub days: Option<(String, String)>,
    pub agents: Vec<Agent>,
    /// A hash of each classifier that judged these turns. Rates from different ones do not compare.
    pub classifiers: Vec<Id>,
    pub sessions: usize,
    pub turns: usize,
    pub pushback: Rate,
    /// At 95%, resampling sessions.
    pub pushback_interval: Option<(f64, f64)>,
    pub corrected: Rate,
    pub stopped: Rate,
    pub asked_for_more: Rate,
    pub median_reply_words: Option<u32>,
    pub target_reply_words: u32,
    pub median_tool_calls: Option<u32>,
    pub unfinished_workers: Rate,
    pub nudges: Vec<NudgeId>,
    /// Pushback in equal runs of days, by each one's first day.
    pub over_time: Vec<(String, Rate)>,
    /// Pushback in the busiest projects. They are numbered, unless the person chose to name them.
    pub projects: Vec<(String, Rate)>,
}

impl Stored for Summary {}

impl Summary {
    pub fn of(workspace: &Workspace, filter: &Filter, name_projects: bool) -> Self {
        let scope = workspace.scope(filter);
        let (overall, calibration) = (Overall::of(scope.corpus, &scope.turns), Calibration::of(&scope));
        let sessions = scope.by_session();
        let by_session: Vec<Rate> = sessions
            .iter()
            .map(|(_, turns)| turns.iter().filter_map(|turn| turn.pushback()).collect())
            .collect();
        let share = |marks: &[Mark]| {
            let answered = scope.turns.iter().map(|turn| turn.mark()).filter(|&mark| mark != Mark::Open);
            answered.map(|mark| marks.contains(&mark)).collect()
        };
        let days = scope.turns.iter().filter_map(|turn| turn.day);
        let current = workspace.detector().id();
        let projects = breakdown::by_project(&scope).into_iter().take(MOST_PROJECTS).zip(1..);
        let project = |(group, number): (breakdown::Group, u32)| {
            (if name_projects { group.label } else { format!("Project {number}") }, group.pushback)
        };
        Self {
            format: FORMAT.to_owned(),
            invented: workspace.is_sample,
            days: days
                .clone()
                .min()
                .zip(days.max())
                .map(|(first, last)| (first.to_string(), last.to_string())),
            agents: distinct(sessions.iter().map(|(session, _)| session.agent)),
            classifiers: distinct(scope.turns.iter().map(|turn| Id::of(turn.classifier(&current)))),
            sessions: sessions.len(),
            turns: overall.turns,
            pushback: overall.pushback(),
            pushback_interval: Estimate::of(&by_session)
                .map(Estimate::interval)
                .map(|(low, high)| (round_to(low, 4), round_to(high, 4))),
            corrected: share(&[Mark::Correction]),
            stopped: share(&[Mark::Reject, Mark::Interrupt]),
            asked_for_more: share(&[Mark::More]),
            median_reply_words: overall.reply_words_p50,
            target_reply_words: calibration.target_reply_words,
            median_tool_calls: overall.tools_per_turn_p50,
            unfinished_workers: WorkerFigures::of(&scope.workers).partial,
            nudges: nudges(&scope, &calibration).iter().map(|nudge| nudge.id).collect(),
            over_time: (breakdown::over_time(&scope).iter())
                .filter(|period| period.pushback.of > 0)
                .map(|period| (period.first.to_string(), period.pushback))
                .collect(),
            projects: projects.map(project).collect(),
        }
    }

    /// The error holds words that follow the file's name.
    pub fn read(file: &str) -> Result<Self, String> {
        if file.len() > LARGEST_SMALL_IMPORT || !file.contains(FORMAT) {
            return Err("is not a Debrief summary".to_owned());
        }
        let summary = Self::from_json(file)?;
        let Self { pushback, corrected, stopped, asked_for_more, unfinished_workers, .. } = summary;
        let listed = summary.over_time.iter().chain(&summary.projects).map(|&(_, rate)| rate);
        let mut rates = listed.chain([pushback, corrected, stopped, asked_for_more, unfinished_workers]);
        let is_sound = rates.all(|rate| rate.hits <= rate.of)
            && summary.pushback_interval.is_none_or(|(low, high)| 0.0 <= low && low <= high && high <= 1.0);
        if is_sound { Ok(summary) } else { Err("is damaged: it holds a rate that cannot be".to_owned()) }
    }

    /// Each figure's name and value, the same in the preview, the report and the team's table.
    pub fn rows(&self) -> Vec<(String, String)> {
        let unknown = || "not recorded".to_owned();
        let number = |number: Option<u32>| number.map_or_else(unknown, |number| grouped(number.into()));
        let list = |items: Vec<&str>| if items.is_empty() { "none".to_owned() } else { items.join("; ") };
        let rows = [
            ("Dates", self.days.as_ref().map_or_else(unknown, |(first, last)| format!("{first} to {last}"))),
            ("Agents", list(self.agents.iter().map(|agent| agent.name()).collect())),
            ("Sessions", grouped(self.sessions as u64)),
            ("Turns", grouped(self.turns as u64)),
            ("Pushback", cite(self.pushback)),
            ("Its 95% interval", self.pushback_interval.map_or("too few sessions".to_owned(), percent_range)),
            ("Corrected", cite(self.corrected)),
            ("Stopped", cite(self.stopped)),
            ("Asked for more", cite(self.asked_for_more)),
            ("Median reply, in words", number(self.median_reply_words)),
            ("Target reply, in words", number(Some(self.target_reply_words))),
            ("Median tool calls in a turn", number(self.median_tool_calls)),
            ("Unfinished workers", cite(self.unfinished_workers)),
            ("Rules worth adding", list(self.nudges.iter().map(|&id| Measure::for_nudge(id).0).collect())),
        ];
        rows.map(|(name, value)| (name.to_owned(), value)).into()
    }
}

/// "31% (128 of 412)".
pub fn cite(rate: Rate) -> String {
    match rate.of {
        0 => "none to count".to_owned(),
        of => format!("{} ({} of {})", rate.percent(), grouped(rate.hits as u64), grouped(of as u64)),
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
