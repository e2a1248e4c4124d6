//! The agents whose transcripts are read, and what each one's format records.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Agent {
    ClaudeCode,
}

/// What a format can show. Anything else reads "not recorded", never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorded {
    /// Each event's own time, and so the length of a turn.
    pub times: bool,
    pub models: bool,
    pub tokens: bool,
    pub cache_creation: bool,
    pub tool_calls: bool,
    pub tool_results: bool,
    pub rejections: bool,
    pub interrupts: bool,
    pub workers: bool,
}

impl Recorded {
    const EVERYTHING: Self = Self {
        times: true,
        models: true,
        tokens: true,
        cache_creation: true,
        tool_calls: true,
        tool_results: true,
        rejections: true,
        interrupts: true,
        workers: true,
    };
}

impl Agent {
    pub const ALL: &[Self] = &[Self::ClaudeCode];

    /// The name in files and URLs. Ids are made from it, so it never changes.
    pub fn key(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
        }
    }

    pub fn records(self) -> Recorded {
        match self {
            Self::ClaudeCode => Recorded::EVERYTHING,
        }
    }
}
