//! Whether a change helped: the same measure before and after it, or between two groups of turns.

mod before_after;
mod compare;
mod interval;
mod measure;
mod repeats;
mod suggest;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::analyse::nudges::NudgeId;
use crate::analyse::rules::Signature;
use crate::analyse::{Dates, Filter};
use crate::day::Day;
use crate::event::Agent;
use crate::id::Id;
use crate::stored::{Gone, Record, Stored};
use crate::workspace::Workspace;
pub use before_after::{BeforeAfter, Placebo, Point};
pub use compare::{Comparison, Facet, Outcome, Side};
pub use interval::{Difference, Estimate, MIN_SESSIONS};
pub use measure::Measure;
pub use repeats::{RepeatCache, Repeats};
pub use suggest::{Suggestion, suggestions};

const NAME_CHARS: usize = 120;
const MOST_DAYS_LEFT_OUT: u32 = 365;
/// The years 2000 to 2099.
const DAYS: std::ops::Range<Day> = Day(10_957)..Day(47_482);
/// The sample's rule was adopted this many days ago.
const EXAMPLE_AGE: i32 = 14;

/// Something that the person did on one day, and the measure that it should lower.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub id: Id,
    pub day: Day,
    pub name: String,
    /// The scope. `None` takes in all.
    pub project: Option<String>,
    pub agent: Option<Agent>,
    pub model: Option<String>,
    pub measure: Measure,
    /// The days before it that prompted it. They are no fair baseline, since a bad week is followed by a better one.
    pub days_left_out: u32,
    /// The [`Adopted::id`] of the rule that it came from.
    pub rule: Option<Id>,
}

impl Stored for Change {}

impl Record for Change {
    const KIND: &str = "change";

    fn read(json: &str) -> Result<Self, String> {
        let change = Self::from_json(json)?;
        change.check().map_err(|cause| format!("is not valid. {}", cause.trim_end_matches('.')))?;
        Ok(change)
    }

    fn forget(&mut self, gone: &Gone) -> bool {
        gone.project.is_none() || self.project != gone.project
    }
}

/// A rule that the person can say they added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Adopted {
    Nudge(NudgeId),
    /// Something that they kept saying.
    Instruction(Signature),
}

impl Adopted {
    pub fn id(&self) -> Id {
        match self {
            Self::Nudge(nudge) => Id::of(nudge.key()),
            Self::Instruction(signature) => signature.id(),
        }
    }

    /// An instruction's signature grows as more transcripts say it.
    pub fn is_followed_by(&self, change: &Change) -> bool {
        match (self, &change.measure) {
            (Self::Instruction(said), Measure::SaidAgain(followed)) => said.overlaps(followed),
            _ => change.rule == Some(self.id()),
        }
    }
}

impl Change {
    /// A change today, in all projects, that should lower pushback.
    pub fn blank(workspace: &Workspace) -> Self {
        Self {
            id: Id::default(),
            day: workspace.today(),
            name: String::new(),
            project: None,
            agent: None,
            model: None,
            measure: Measure::Pushback,
            days_left_out: workspace.settings().window_days.min(MOST_DAYS_LEFT_OUT),
            rule: None,
        }
    }

    /// The person added `rule` today, after seeing it under `filter`.
    pub fn adopting(rule: &Adopted, filter: &Filter, workspace: &Workspace) -> Self {
        let scope = workspace.scope(filter);
        let followed =
            workspace.shown_changes().iter().filter(|it| matches!(it.measure, Measure::SaidAgain(_)));
        let numbered = format!("repeated instruction {}", followed.count() + 1);
        let (name, measure) = match rule {
            Adopted::Nudge(nudge) => Measure::for_nudge(*nudge),
            Adopted::Instruction(said) => (&*numbered, Measure::SaidAgain(said.clone())),
        };
        let Filter { project, agent, model, .. } = filter.clone();
        let usual = Self {
            name: format!("Rule: {name}"),
            project,
            agent,
            model,
            measure: measure.frozen(&scope),
            rule: Some(rule.id()),
            ..Self::blank(workspace)
        };
        // A window that holds nearly everything was not singled out for being bad.
        let seen = scope.window.days.and_then(|(first, _)| u32::try_from(usual.day - first).ok());
        let wider = seen.filter(|&days| days > usual.days_left_out && days <= MOST_DAYS_LEFT_OUT);
        let wider = wider.map(|days_left_out| Self { days_left_out, ..usual.clone() });
        wider.filter(|change| before_after::has_baseline(change, workspace)).unwrap_or(usual)
    }

    pub fn key(&self) -> String {
        format!("{}/{}", Self::KIND, self.id)
    }

    /// Its scope, over `dates`.
    pub fn filter(&self, dates: Dates) -> Filter {
        Filter { dates, project: self.project.clone(), agent: self.agent, model: self.model.clone() }
    }

    pub fn check(&self) -> Result<(), String> {
        Err(match self.name.trim().chars().count() {
            0 => "Give the change a name.".to_owned(),
            chars if chars > NAME_CHARS => format!("Keep the name to {NAME_CHARS} characters."),
            _ if !DAYS.contains(&self.day) => "Give a date between the years 2000 and 2099.".to_owned(),
            _ if self.days_left_out > MOST_DAYS_LEFT_OUT => {
                format!("Leave out at most {MOST_DAYS_LEFT_OUT} days.")
            }
            _ => return Ok(()),
        })
    }
}

/// The person's changes, and apart from them those that were tried on the sample.
#[derive(Default)]
pub struct Changes {
    pub own: Vec<Change>,
    invented: Vec<Change>,
}

impl Changes {
    pub fn forget(&mut self, gone: &Gone) {
        self.own.retain_mut(|change| change.forget(gone));
    }
}

impl Workspace {
    /// The changes that belong with what is loaded.
    pub fn shown_changes(&self) -> &[Change] {
        if self.is_sample { &self.changes.invented } else { &self.changes.own }
    }

    pub fn shown_changes_mut(&mut self) -> &mut Vec<Change> {
        if self.is_sample { &mut self.changes.invented } else { &mut self.changes.own }
    }

    /// Gives the sample the rule that its story adopts.
    pub fn invent_change(&mut self) {
        let rule = Adopted::Nudge(NudgeId::VerifyVisible);
        let (name, measure) = Measure::for_nudge(NudgeId::VerifyVisible);
        self.changes.invented = vec![Change {
            id: rule.id(),
            day: self.today() + -EXAMPLE_AGE,
            name: format!("Rule: {name} (invented)"),
            measure,
            rule: Some(rule.id()),
            ..Change::blank(self)
        }];
    }
}
