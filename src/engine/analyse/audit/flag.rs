//! The flags, their answers, and the words for them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flag {
    Frustration,
    MustAutomate,
    RedundantReads,
    RecurringFailures,
    UnverifiedEdits,
    CacheSpikes,
    Lookups,
    SelfRetraction,
    SubagentThrash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Yes,
    No,
    /// Nothing was found, but the check could not see everything.
    Unchecked,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gravity {
    /// The person had to step in.
    High,
    /// The work may be wrong.
    Medium,
    /// It only cost tokens.
    Low,
    /// Nearly every long session raises it, so it tells none apart.
    Background,
}

use Flag::*;

impl Flag {
    pub const ALL: [Self; 9] = [
        Frustration,
        MustAutomate,
        RedundantReads,
        RecurringFailures,
        UnverifiedEdits,
        CacheSpikes,
        Lookups,
        SelfRetraction,
        SubagentThrash,
    ];

    /// The name in `audit.json`.
    pub fn key(self) -> &'static str {
        match self {
            Frustration => "frustration-signals",
            MustAutomate => "intervention-must-automate",
            RedundantReads => "redundant-reads",
            RecurringFailures => "recurring-failure-signatures",
            UnverifiedEdits => "no-verify-edit-streak",
            CacheSpikes => "cache-creation-spikes",
            Lookups => "model-tier-candidates",
            SelfRetraction => "self-retraction",
            SubagentThrash => "subagent-thrash",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Frustration => "Frustration",
            MustAutomate => "Stepped in repeatedly",
            RedundantReads => "Re-read files",
            RecurringFailures => "Same error again",
            UnverifiedEdits => "Untested edits",
            CacheSpikes => "Cache spikes",
            Lookups => "Only looked things up",
            SelfRetraction => "Took back a claim",
            SubagentThrash => "Subagent thrash",
        }
    }

    /// What one hit is.
    pub fn noun(self) -> &'static str {
        match self {
            Frustration => "message",
            MustAutomate => "intervention",
            RedundantReads => "read",
            RecurringFailures => "error",
            UnverifiedEdits => "edit streak",
            CacheSpikes => "response",
            Lookups => "response",
            SelfRetraction => "reply",
            SubagentThrash => "subagent step",
        }
    }

    /// Words that follow a count of [`Flag::noun`].
    pub fn predicate(self) -> &'static str {
        match self {
            Frustration => "showed your frustration",
            MustAutomate => "called for a rule or a command",
            RedundantReads => "fetched an unchanged part of a file again",
            RecurringFailures => "came from a tool that had already failed that way",
            UnverifiedEdits => "ended with no test, build, lint or run",
            CacheSpikes => "wrote far more to the cache than the session usually does",
            Lookups => "only looked things up, which a smaller model could do",
            SelfRetraction => "took back something that the agent had said",
            SubagentThrash => "re-read a file, repeated an error or left edits untested",
        }
    }

    /// Whether its hits carry an estimate of wasted tokens.
    pub fn estimates_waste(self) -> bool {
        matches!(self, RedundantReads | RecurringFailures | CacheSpikes | SubagentThrash)
    }

    pub fn gravity(self) -> Gravity {
        match self {
            Frustration | MustAutomate => Gravity::High,
            RecurringFailures | UnverifiedEdits | SelfRetraction => Gravity::Medium,
            RedundantReads | CacheSpikes | Lookups | SubagentThrash => Gravity::Low,
        }
    }
}
