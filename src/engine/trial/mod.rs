//! Frozen trials: the same tasks run with and without a change, judged by thresholds that were fixed first.

mod edit;
mod file;
mod measure;
mod metric;
mod plan;
mod report;
mod run;
mod table;
#[cfg(test)]
mod tests;
mod verdict;

use serde::{Deserialize, Serialize};

use crate::event::Millis;
use crate::id::Id;
use crate::stored::{Gone, Record};
pub use edit::{Draft, Edit};
pub use file::Results;
pub use measure::{Measured, Status};
pub use metric::Metric;
pub use plan::{CLEAR_CONTROL, Plan, Task};
pub use report::markdown;
pub use run::{Arm, RUBRIC, Rating, Run};
pub use verdict::{Stratum, TaskResult, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub id: Id,
    pub name: String,
    /// Counted from 1. An edit to a frozen plan starts the next.
    pub edition: u32,
    /// When it was made, and then when it was frozen.
    pub at: Millis,
    pub plan: Plan,
}

/// Each run is stored apart, so that two tabs never overwrite each other's grades.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialRun {
    pub trial: Id,
    pub run: Run,
}

impl TrialRun {
    /// It names the run to a grader, and gives away neither task nor arm.
    pub fn id(&self) -> Id {
        Self::id_of(self.trial, &self.run.task, self.run.arm)
    }

    pub fn id_of(trial: Id, task: &str, arm: Arm) -> Id {
        trial.and(task).nth(arm as u64)
    }
}

impl Record for Trial {
    const KIND: &str = "trial";

    fn outranks(&self, restored: &Self) -> bool {
        let is_measured = self.plan.raw_prompts_stored.or(self.plan.export_delete_pass_rate).is_some();
        self.plan.sha256.is_some() && (is_measured || restored.plan.sha256.is_none())
    }
}

impl Record for TrialRun {
    const KIND: &str = "trial-run";

    fn outranks(&self, restored: &Self) -> bool {
        self.run.final_match.is_some() && restored.run.final_match != self.run.final_match
    }

    /// Its measures stay, or deleting a session would change the verdict.
    fn forget(&mut self, gone: &Gone) -> bool {
        self.run.session.take_if(|session| gone.sessions.contains(session));
        true
    }
}
