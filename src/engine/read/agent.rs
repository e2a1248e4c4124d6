//! The agents whose transcripts are read, and what each one's format records.

use serde::{Deserialize, Serialize};

use crate::event::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Agent {
    ClaudeCode,
    Codex,
    #[serde(rename = "openclaw")]
    OpenClaw,
    Pi,
    Qoder,
    GeminiCli,
    QwenCode,
    CopilotCli,
    Cursor,
    Aider,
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
    pub const ALL: &[Self] = &[
        Self::ClaudeCode,
        Self::Codex,
        Self::OpenClaw,
        Self::Pi,
        Self::Qoder,
        Self::GeminiCli,
        Self::QwenCode,
        Self::CopilotCli,
        Self::Cursor,
        Self::Aider,
    ];

    /// The name in files and URLs. Ids are made from it, so it never changes.
    pub fn key(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::OpenClaw => "openclaw",
            Self::Pi => "pi",
            Self::Qoder => "qoder",
            Self::GeminiCli => "gemini-cli",
            Self::QwenCode => "qwen-code",
            Self::CopilotCli => "copilot-cli",
            Self::Cursor => "cursor",
            Self::Aider => "aider",
        }
    }

    /// The agent whose records it writes. A file that has left its folder may pass for that one's, so they share ids.
    pub fn family(self) -> Self {
        match self {
            Self::OpenClaw => Self::Pi,
            Self::Qoder => Self::ClaudeCode,
            own => own,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::OpenClaw => "OpenClaw",
            Self::Pi => "pi",
            Self::Qoder => "Qoder",
            Self::GeminiCli => "Gemini CLI",
            Self::QwenCode => "Qwen Code",
            Self::CopilotCli => "Copilot CLI",
            Self::Cursor => "Cursor",
            Self::Aider => "Aider",
        }
    }

    /// `at`, unless the format has only days, so that its times are stand-ins which must not be shown.
    pub fn true_time(self, at: Option<Millis>) -> Option<Millis> {
        at.filter(|_| self.records().times)
    }

    pub fn records(self) -> Recorded {
        let all = Recorded::EVERYTHING;
        let untimed =
            Recorded { times: false, cache_creation: false, rejections: false, workers: false, ..all };
        match self {
            Self::ClaudeCode | Self::CopilotCli => all,
            Self::Codex | Self::GeminiCli => Recorded { cache_creation: false, ..all },
            Self::OpenClaw => Recorded { rejections: false, ..all },
            Self::Pi => Recorded { rejections: false, workers: false, ..all },
            Self::Qoder => Recorded { tokens: false, cache_creation: false, rejections: false, ..all },
            Self::QwenCode => Recorded { cache_creation: false, interrupts: false, ..all },
            Self::Cursor => Recorded { models: false, tokens: false, tool_results: false, ..untimed },
            Self::Aider => Recorded { tool_calls: false, tool_results: false, ..untimed },
        }
    }
}
